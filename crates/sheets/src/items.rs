//! From the rows below a header to a problem's arguments.

use serde_json::{Map, Value};

use crate::columns::{self, Column, Notation};
use crate::header::{Header, Role, Search, fold};
use crate::numerals::{DASHES, DecimalMark, is_number};
use crate::options::{Options, Question};
use crate::remark::{MOST_SUGGESTED, listed, quoted, skipped};
use crate::table::{DELIMITERS, Origin, Row, Table};
use crate::units::{self, Units};
use crate::{Remark, Sheet, groups, headings, summaries};

const UNLIMITED: [&str; 5] = ["unlimited", "inf", "infinite", "infinity", "∞"];

/// What a column of stock says in words of an item that cannot be had.
const UNAVAILABLE: [&str; 7] = [
    "no",
    "n",
    "false",
    "none",
    "out of stock",
    "sold out",
    "nein",
];

pub(crate) fn read(table: Table, search: &Search) -> Result<Sheet, Remark> {
    let Table {
        origin,
        mut rows,
        mut notes,
    } = table;
    let options = search.options;
    let (header, start) = search.header(&rows)?;
    rows.drain(..start);
    let has_units_row = rows.first().is_some_and(|row| is_units_row(&header, row));
    let units_row = has_units_row.then(|| rows.remove(0));
    let rows = with_numbers(rows, &header, origin, options, &mut notes)?;

    let column = |found| Column::new(found, &header, units_row.as_ref(), &rows);
    let mut measures: Vec<Column> = header.measures().map(column).collect();
    let quantities = (header.column(Role::Quantity)).map(|place| column((Role::Quantity, place)));
    columns::apply_unit_columns(&mut measures, &header, &rows);
    let notation = match options.decimal_mark {
        Some(mark) => Notation {
            mark,
            is_shown: true,
        },
        None => columns::infer_notation(
            &measures.iter().chain(&quantities).collect::<Vec<_>>(),
            &rows,
            origin,
        )?,
    };
    let body = Body {
        header: &header,
        origin,
        rows: &rows,
        measures,
        quantities,
        mark: notation.mark,
    };
    let mut items = summaries::items(&body, &options.keep_rows, &mut notes)?;
    body.check_availability(&items)?;
    let losses = body.remove_losses(&mut items);
    notes.extend(skipped(
        &losses,
        ["has a negative value", "have negative values"],
    ));
    let arguments = body.arguments(&items, search, &mut notes)?;
    if items.is_empty() && losses.is_empty() {
        notes.push(Remark::new("there are no items below the header"));
    }
    let mut units = Vec::new();
    for column in &body.measures {
        let found = column.units(&rows, &items, notation.mark, &mut notes)?;
        units.extend((column.role != Role::Value).then_some(found));
    }

    let mut items = items.into_iter().peekable();
    let rows = rows
        .into_iter()
        .enumerate()
        .filter_map(|(index, row)| items.next_if_eq(&index).map(|_| row));
    Ok(Sheet {
        rows: rows.collect(),
        header,
        origin,
        notation,
        units,
        arguments,
        notes,
    })
}

/// Whether a cell is empty, or has the dash that accountants write for nothing.
pub(crate) fn is_void(cell: &str) -> bool {
    let rest = cell.trim_matches(|c: char| DASHES.contains(&c) || c.is_whitespace() || c == ':');
    rest.is_empty() || (rest.len() < cell.len() && units::is_currency(rest))
}

pub(crate) fn is_unlimited(cell: &str) -> bool {
    UNLIMITED.contains(&cell.to_lowercase().as_str())
}

fn is_units_row(header: &Header, row: &Row) -> bool {
    let cells = header.measures().map(|(_, column)| row.cell(column));
    !cells.clone().any(|cell| cell.contains(char::is_numeric))
        && cells
            .clone()
            .any(|cell| Units::mentioned(cell) != Units::default())
}

/// The rows that have something in a column of numbers.
fn with_numbers(
    rows: Vec<Row>,
    header: &Header,
    origin: Origin,
    options: &Options,
    notes: &mut Vec<Remark>,
) -> Result<Vec<Row>, Remark> {
    let mut lengths: Vec<usize> = rows.iter().map(|row| row.cells.len()).collect();
    lengths.sort_unstable();
    let usual_length = lengths
        .get(lengths.len().saturating_sub(1) / 2)
        .copied()
        .unwrap_or(0);
    let (mut kept, mut void) = (Vec::new(), Vec::new());
    for row in rows {
        let mut columns = header.measures().map(|(_, column)| column);
        let is_header = columns.clone().all(|column| {
            row.cell(column) == header.row.cell(column) && !is_number(row.cell(column))
        });
        if is_header || options.skip_rows.contains(row.line) {
            continue;
        }
        if origin != Origin::Workbook {
            check_quotes(&row, header)?;
        }
        if columns.all(|column| is_void(row.cell(column))) {
            check_split(&row, header, origin)?;
            void.push(row.line);
            continue;
        }
        if origin != Origin::Workbook {
            check_width(&row, header, usual_length)?;
        }
        kept.push(row);
    }
    let lack = match header.column(Role::Amount) {
        Some(_) => "no amount",
        None => "no weight and no value",
    };
    notes.extend(skipped(
        &void,
        [&format!("has {lack}"), &format!("have {lack}")],
    ));
    Ok(kept)
}

/// Whether a line of text has the delimiters and digits of an item.
fn is_like_item(line: &str, header: &Header) -> bool {
    let delimiters = line.bytes().filter(|byte| DELIMITERS.contains(byte));
    delimiters.count() + 1 >= header.row.cells.len() && line.contains(|c: char| c.is_ascii_digit())
}

/// A quote that is never closed swallows the rows below it.
fn check_quotes(row: &Row, header: &Header) -> Result<(), Remark> {
    let holds_rows = |cell: &&str| cell.lines().skip(1).any(|line| is_like_item(line, header));
    let Some(cell) = row.cells.iter().find(holds_rows) else {
        return Ok(());
    };
    let start = quoted(cell.lines().next().unwrap_or_default());
    Err(Remark::at(
        row.line,
        format!("the quote before {start} is not closed on its line"),
    ))
}

/// A row with another delimiter than the header's is one cell, which would pass for a title.
fn check_split(row: &Row, header: &Header, origin: Origin) -> Result<(), Remark> {
    let cell = row.cell(0);
    let has_number = |&delimiter: &u8| {
        let cells = cell.split(char::from(delimiter));
        cells.clone().count() == header.row.cells.len() && cells.skip(1).any(is_number)
    };
    if origin == Origin::Workbook || row.filled() > 1 || !DELIMITERS.iter().any(has_number) {
        return Ok(());
    }
    let message = format!(
        "{} is not divided into cells as the header is; correct it, or leave it out with",
        quoted(cell)
    );
    Err(Remark::at(row.line, message).option("skip-rows", &[&row.line.to_string()]))
}

/// A delimiter within a cell moves the later cells into the wrong columns.
fn check_width(row: &Row, header: &Header, usual_length: usize) -> Result<(), Remark> {
    let expected = header.row.cells.len();
    let found = (0..row.cells.len())
        .rfind(|&column| !row.cell(column).is_empty())
        .map_or(0, |last| last + 1);
    // Even within the header's width, `1,500` may have pushed a number into an unused column.
    let is_split = |column: usize| {
        let (first, second) = (row.cell(column), row.cell(column + 1));
        (row.cells.len() > expected || second.len() == 3) && is_number(&format!("{first},{second}"))
    };
    let has_spilled = row.cells.len() > usual_length
        && header
            .unused()
            .any(|column| column + 1 == found && is_number(row.cell(column)))
        && header.measures().any(|(_, column)| is_split(column));
    let fault = match found > expected {
        true => format!("this row has {found} cells, but the header has {expected}"),
        false if has_spilled => format!(
            "this row has {} cells, but most have {usual_length}",
            row.cells.len()
        ),
        false => return Ok(()),
    };
    Err(Remark::at(
        row.line,
        fault + "; put quotes round a name or a number that has the delimiter in it",
    ))
}

/// The rows that have numbers, some of which may be totals.
pub(crate) struct Body<'a> {
    pub header: &'a Header,
    pub origin: Origin,
    pub rows: &'a [Row],
    pub measures: Vec<Column>,
    pub quantities: Option<Column>,
    pub mark: DecimalMark,
}

impl Body<'_> {
    /// A column of stock that has words is not read, so an item that it rules out would be packed.
    fn check_availability(&self, items: &[usize]) -> Result<(), Remark> {
        if self.header.column(Role::Amount).is_some() {
            return Ok(());
        }
        let heading = |column: usize| self.header.row.cell(column);
        for column in self
            .header
            .unused()
            .filter(|&column| headings::is_stock(heading(column)))
        {
            let lacking = (items.iter().map(|&index| &self.rows[index]))
                .filter(|row| UNAVAILABLE.contains(&fold(row.cell(column)).as_str()));
            if let Some(row) = lacking.clone().next() {
                let lines: Vec<String> = lacking
                    .take(MOST_SUGGESTED)
                    .map(|row| row.line.to_string())
                    .collect();
                let message = format!(
                    "{} is {}, which is no quantity; write numbers, or leave out such rows with",
                    quoted(heading(column)),
                    quoted(row.cell(column))
                );
                return Err(Remark::at(row.line, message).option("skip-rows", &[&lines.join(",")]));
            }
        }
        Ok(())
    }

    /// Removes the items of negative value, which only a group could force in, and gives their lines.
    fn remove_losses(&self, items: &mut Vec<usize>) -> Vec<usize> {
        let Some((values, weights)) = self.measures.split_last() else {
            return Vec::new();
        };
        if values.role != Role::Value || self.header.column(Role::Group).is_some() {
            return Vec::new();
        }
        let is_loss = |index: &mut usize| {
            let value = values.read(self.rows, *index, self.mark);
            value.is_some_and(|value| value.as_str().starts_with('-'))
                && weights
                    .iter()
                    .all(|column| column.require(self.rows, *index, self.mark).is_ok())
        };
        items
            .extract_if(.., is_loss)
            .map(|index| self.rows[index].line)
            .collect()
    }

    /// The arguments, from the rows at some indexes.
    fn arguments(
        &self,
        items: &[usize],
        search: &Search,
        notes: &mut Vec<Remark>,
    ) -> Result<Map<String, Value>, Remark> {
        let header = self.header;
        let mut lists = vec![Vec::new(); self.measures.len()];
        for &index in items {
            for (list, column) in std::iter::zip(&mut lists, &self.measures) {
                list.push(Value::from(column.require(self.rows, index, self.mark)?));
            }
        }
        let mut arguments = Map::new();
        let is_plain = search.question == Question::Knapsack
            && lists.len() == 2
            && header.column(Role::Group).is_none();
        let names = if is_plain {
            header.column(Role::Name)
        } else {
            header.callings(self.rows)
        };
        let name = |&index: &usize| match names.map_or("", |column| self.rows[index].cell(column)) {
            "" => format!("line {}", self.rows[index].line),
            name => name.to_owned(),
        };
        arguments.insert("names".into(), items.iter().map(name).collect());

        let last = lists.pop().unwrap_or_default().into();
        let headings = header
            .measures()
            .map(|(_, column)| header.row.cell(column).to_owned());
        match lists.len() {
            0 => None,
            1 => arguments.insert("weights".into(), lists.remove(0).into()),
            _ => arguments.insert("weights".into(), headings.zip(lists).collect()),
        };
        arguments.insert(
            if search.question == Question::Knapsack {
                "values"
            } else {
                "nums"
            }
            .into(),
            last,
        );
        if let Some(column) = &self.quantities {
            let quantities = items.iter().map(|&index| self.quantity(column, index));
            arguments.insert("quantities".into(), quantities.collect::<Result<_, _>>()?);
        }
        if let Some(column) = header.column(Role::Group) {
            let cells = items
                .iter()
                .map(|&index| (self.rows[index].line, self.rows[index].cell(column)));
            arguments.insert(
                "groups".into(),
                groups::read(
                    &cells.collect::<Vec<_>>(),
                    search.options.blank_group,
                    notes,
                )?,
            );
        }

        for &(role, column) in &header.guessed {
            let heading = quoted(header.row.cell(column));
            notes.push(Remark::new(format!(
                "took the {} from {heading}",
                role.plural()
            )));
        }
        let unused = header.unused().filter(|&column| Some(column) != names);
        let unused = listed(unused.map(|column| quoted(header.row.cell(column))));
        if !unused.is_empty() {
            let note = Remark::new(format!("columns not used: {unused}"));
            notes.push(match names {
                Some(_) => note,
                None => note
                    .text("; to name the items by one, use")
                    .option("name-column", &[]),
            });
        }
        Ok(arguments)
    }

    fn quantity(&self, column: &Column, index: usize) -> Result<Value, Remark> {
        let row = &self.rows[index];
        let cell = row.cell(column.place);
        if cell.is_empty() {
            return Ok(1.into());
        }
        if is_unlimited(cell) {
            return Ok("unlimited".into());
        }
        let is_whole = |number: f64| number.fract() == 0.0 && number >= 0.0;
        let number = column
            .read(self.rows, index, self.mark)
            .filter(|_| column.is_count(index));
        number
            .filter(|number| number.as_f64().is_some_and(is_whole))
            .map(Value::from)
            .ok_or_else(|| {
                let message = format!(
                    "the quantity {} is neither a whole number nor `unlimited`",
                    quoted(cell)
                );
                Remark::at(row.line, message)
            })
    }
}
