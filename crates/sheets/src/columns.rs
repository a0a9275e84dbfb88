//! A column of numbers: its decimal mark, its unit and its values.

use serde_json::Number;

use crate::Remark;
use crate::header::{Header, Role, without_brackets};
use crate::numerals::{DecimalMark, Numeral};
use crate::remark::quoted;
use crate::table::{Kind, Origin, Row};
use crate::units::{self, Units};

/// The headings of a column that gives each row's unit.
const UNIT_HEADINGS: [&str; 9] = [
    "unit", "units", "uom", "einheit", "currency", "ccy", "währung", "devise", "moneda",
];

/// Numbers with a unit and numbers without are taken to be in different units if all of one kind
/// are this many times all of the other.
const SUSPICIOUS_RATIO: f64 = 20.0;

pub(crate) struct Column {
    pub role: Role,
    pub place: usize,
    /// What its heading and any row of units say.
    declared: Units,
    /// An unknown word in its heading's brackets, which is probably a unit too.
    bracketed: Option<String>,
    /// One for each row, where the cell looks like a number.
    numerals: Vec<Option<Numeral>>,
}

/// How a sheet writes its numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notation {
    pub mark: DecimalMark,
    /// Whether the user or some number showed the mark.
    pub is_shown: bool,
}

/// Asks which decimal mark a text has.
pub(crate) fn unclear(remark: Remark) -> Remark {
    let remark = remark.text(
        " could be a decimal or a number in the thousands; say which mark is the decimal one with",
    );
    remark.option("decimal-mark", &["point", "comma"])
}

impl Column {
    pub fn new(
        (role, place): (Role, usize),
        header: &Header,
        units_row: Option<&Row>,
        rows: &[Row],
    ) -> Self {
        let mut declared = Units::mentioned(header.row.cell(place));
        declared.complete(&Units::mentioned(
            units_row.map_or("", |row| row.cell(place)),
        ));
        let bracketed =
            units::bracketed(header.row.cell(place)).filter(|_| declared == Units::default());
        let numerals = rows
            .iter()
            .map(|row| Numeral::new(row.cell(place)))
            .collect();
        Self {
            role,
            place,
            declared,
            bracketed,
            numerals,
        }
    }

    /// The number in a row, if it is well formed.
    pub fn read(&self, rows: &[Row], index: usize, mark: DecimalMark) -> Option<Number> {
        let is_text = rows[index].kind(self.place) == Kind::Text;
        self.numerals[index]
            .as_ref()?
            .read(if is_text { mark } else { DecimalMark::Point })
    }

    /// Whether a row's number could count things, as `3` and `3 pcs` do and `3 kg` and `3k` don't.
    pub fn is_count(&self, index: usize) -> bool {
        let unit = self.numerals[index]
            .as_ref()
            .and_then(|numeral| numeral.units.measure.as_deref());
        unit.is_none_or(|unit| {
            ["x", "pc", "pcs", "ea", "stk"].contains(&unit.to_lowercase().as_str())
        })
    }

    /// The number of an item.
    pub fn require(&self, rows: &[Row], index: usize, mark: DecimalMark) -> Result<Number, Remark> {
        let (row, word) = (&rows[index], self.role.word());
        let cell = row.cell(self.place);
        let fault = match self.read(rows, index, mark) {
            Some(number) if self.role == Role::Amount || !number.as_str().starts_with('-') => {
                return Ok(number);
            }
            Some(_) => format!("the {word} {} is negative", quoted(cell)),
            None if cell.is_empty() => format!("this row has no {word}"),
            None if row.kind(self.place) == Kind::Unsaved => {
                let message = format!(
                    "the file lacks the result of {}; open it in a spreadsheet program and save it",
                    quoted(cell)
                );
                return Err(Remark::at(row.line, message));
            }
            None => format!("the {word} {} is not a number", quoted(cell)),
        };
        let remark = Remark::at(row.line, fault + "; correct it, or leave the row out with");
        Err(remark.option("skip-rows", &[&row.line.to_string()]))
    }

    /// The units of the items at some indexes, which must all agree with each other and the heading.
    pub fn units(
        &self,
        rows: &[Row],
        items: &[usize],
        mark: DecimalMark,
        notes: &mut Vec<Remark>,
    ) -> Result<Units, Remark> {
        let word = self.role.word();
        let mut heading = self.declared.clone();
        heading.measure = heading.measure.or(self.bracketed.clone());
        let (mut seen, mut seen_on) = (Units::default(), 0);
        // The least and the greatest of the numbers without a measure, and of those with one.
        let mut ranges = [(f64::INFINITY, 0.0); 2];
        let mut examples = [None; 2];
        for &index in items {
            let (Some(Numeral { units, .. }), line) = (&self.numerals[index], rows[index].line)
            else {
                continue;
            };
            let conflict = (units
                .conflict(&heading)
                .map(|pair| (pair, "its heading".to_owned())))
            .or_else(|| {
                units
                    .conflict(&seen)
                    .map(|pair| (pair, format!("line {seen_on}")))
            });
            if let Some(((own, other), source)) = conflict {
                let message = format!(
                    "this {word} is in {own}, but {source} has {other}; units are not converted"
                );
                return Err(Remark::at(line, message));
            }
            if seen == Units::default() {
                seen_on = line;
            }
            seen.complete(units);
            let kind = usize::from(units.measure.is_some());
            examples[kind].get_or_insert(&rows[index]);
            let size = self
                .read(rows, index, mark)
                .and_then(|number| number.as_f64());
            if let Some(size) = size.map(f64::abs).filter(|&size| size > 0.0) {
                ranges[kind] = (size.min(ranges[kind].0), size.max(ranges[kind].1));
            }
        }
        if let ([Some(bare), Some(marked)], Some(unit), None) =
            (examples, &seen.measure, &heading.measure)
        {
            let [(bare_least, bare_most), (least, most)] = ranges;
            let are_apart =
                least > SUSPICIOUS_RATIO * bare_most || bare_least > SUSPICIOUS_RATIO * most;
            let (cell, other) = (
                quoted(marked.cell(self.place)),
                quoted(bare.cell(self.place)),
            );
            if bare_most > 0.0
                && (are_apart || !units::is_measure(unit) || units::is_multiplier(unit))
            {
                let message = format!(
                    "the {word} {cell} is not a number like {other} on line {}; \
                     write all in one unit, and put that in the heading",
                    bare.line
                );
                return Err(Remark::at(marked.line, message));
            }
            notes.push(Remark::new(format!(
                "took each {word} with no unit, such as {other}, to be in {unit}"
            )));
        }
        seen.complete(&self.declared);
        Ok(seen)
    }

    /// Gives each number the unit that a column of units has for it.
    fn add_units(&mut self, rows: &[Row], place: usize) {
        for (numeral, row) in std::iter::zip(&mut self.numerals, rows) {
            if let Some(numeral) = numeral {
                let cell = row.cell(place);
                numeral.units.complete(&Units::mentioned(cell));
                if is_code(cell) && !units::is_measure(cell) {
                    numeral
                        .units
                        .currency
                        .get_or_insert_with(|| cell.to_owned());
                }
            }
        }
    }

    /// Whether a number is in a currency in which `1,500` is never one and a half.
    fn has_point_currency(&self, numeral: &Numeral) -> bool {
        let currency = numeral
            .units
            .currency
            .as_ref()
            .or(self.declared.currency.as_ref());
        currency.is_some_and(|currency| {
            ["$", "£", "¥", "₹", "₩"]
                .iter()
                .any(|sign| units::agree(sign, currency))
        })
    }

    /// The cells of text that have a point or a comma, with what each could mean.
    fn marked<'a>(
        &'a self,
        rows: &'a [Row],
    ) -> impl Iterator<Item = (&'a Row, &'a Numeral, [bool; 2])> {
        std::iter::zip(rows, &self.numerals).filter_map(|(row, numeral)| {
            let numeral = numeral
                .as_ref()
                .filter(|numeral| numeral.has_mark() && row.kind(self.place) == Kind::Text)?;
            Some((
                row,
                numeral,
                numeral.readings().map(|reading| reading.is_some()),
            ))
        })
    }

    /// A number such as `1.500` that may well be in the thousands, even among decimal points:
    /// it is money, or its column has whole numbers that would be of its size only then.
    fn likely_thousands<'a>(&'a self, rows: &'a [Row]) -> Option<&'a Row> {
        if self
            .marked(rows)
            .any(|(_, _, readings)| readings != [true, true])
        {
            return None;
        }
        let mut whole = self
            .numerals
            .iter()
            .flatten()
            .filter(|numeral| !numeral.has_mark());
        let has_hundreds = whole.any(|numeral| numeral.digits.len() == 3);
        let is_likely = |(_, numeral, _): &(&Row, &Numeral, _)| {
            let is_money = numeral.units.currency.is_some() || self.declared.currency.is_some();
            numeral.digits.contains('.') && (is_money || has_hundreds)
        };
        self.marked(rows).find(is_likely).map(|(row, ..)| row)
    }
}

/// Whether a cell looks like the code of a currency.
fn is_code(cell: &str) -> bool {
    cell.len() == 3 && cell.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// Applies each column of units to the nearest column of numbers, to its left if there is one.
pub(crate) fn apply_unit_columns(columns: &mut [Column], header: &Header, rows: &[Row]) {
    let is_unit_column =
        |&place: &usize| UNIT_HEADINGS.contains(&without_brackets(header.row.cell(place)).as_str());
    for place in header.unused().filter(is_unit_column) {
        // A column that also has `box` or `each` says how things are sold.
        let mut cells = rows
            .iter()
            .map(|row| row.cell(place))
            .filter(|cell| !cell.is_empty());

        if cells.all(|cell| units::is_known(cell) || is_code(cell)) {
            let nearest = columns
                .iter_mut()
                .min_by_key(|column| (column.place.abs_diff(place), column.place > place));
            nearest
                .into_iter()
                .for_each(|column| column.add_units(rows, place));
        }
    }
}

/// The decimal mark that the numbers themselves show.
pub(crate) fn infer_notation(
    columns: &[&Column],
    rows: &[Row],
    origin: Origin,
) -> Result<Notation, Remark> {
    let (mut point, mut comma, mut doubt, mut has_points) = (None, None, None, false);
    for column in columns {
        for (row, numeral, readings) in column.marked(rows) {
            let witness = match readings {
                [true, false] => &mut point,
                [false, true] => &mut comma,
                // Where commas separate the cells, points seldom separate thousands.
                [true, true]
                    if origin == (Origin::Text { delimiter: b',' })
                        && numeral.digits.contains('.') =>
                {
                    has_points = true;
                    continue;
                }
                [true, true]
                    if numeral.digits.contains(',') && column.has_point_currency(numeral) =>
                {
                    &mut point
                }
                [true, true] => &mut doubt,
                [false, false] => continue,
            };
            witness.get_or_insert((row.line, quoted(row.cell(column.place))));
        }
    }
    let likely = |column: &&Column| {
        let row = column.likely_thousands(rows)?;
        // Another column's decimal points outweigh anything but a currency written after `1.500`.
        let cell = row.cell(column.place);
        (point.is_none() || cell.ends_with('€')).then(|| (row.line, quoted(cell)))
    };
    let doubt = doubt
        .filter(|_| point.is_none())
        .or(columns.iter().find_map(likely));
    match (point, comma, doubt) {
        (Some((point_line, point)), Some((line, comma)), _) => {
            let message = format!(
                "{comma} has a decimal comma, but {point} on line {point_line} has a decimal \
                 point; use one of them throughout"
            );
            Err(Remark::at(line, message))
        }
        (None, Some(_), _) => Ok(Notation {
            mark: DecimalMark::Comma,
            is_shown: true,
        }),
        (_, None, Some((line, cell))) => Err(unclear(Remark::at(line, cell))),
        (point, None, None) => Ok(Notation {
            mark: DecimalMark::Point,
            is_shown: point.is_some() || has_points,
        }),
    }
}
