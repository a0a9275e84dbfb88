//! Workbooks in the `.xlsx` and `.ods` formats.

use std::fmt::Display;
use std::io::{self, BufReader, Cursor, Read};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::Remark;
use crate::header::Search;
use crate::remark::{listed, quoted};
use crate::table::{Kind, Origin, Row, Table};

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// That of an `.xls` file, and of a workbook with a password.
const COMPOUND_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

const MOST_UNPACKED_BYTES: u64 = 64 << 20;
/// Of all the sheets that are read, counting the gaps between cells.
const MOST_CELLS: usize = 2_000_000;

/// The digits that spreadsheet programs show. The rest are the noise of binary fractions.
const SIGNIFICANT_DIGITS: usize = 15;

const SUMMARY_FUNCTIONS: [&str; 6] = ["SUM", "AVERAGE", "MEDIAN", "MIN(", "MAX(", "COUNT"];

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// Whether a file starts as a workbook does, and so is not text.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(COMPOUND_SIGNATURE)
}

/// The sheet that was asked for, or else the only visible one with the columns.
pub(crate) fn read(bytes: &[u8], search: &Search) -> Result<Table, Remark> {
    let mut book = open(bytes)?;
    let names = candidates(&book, search.options.sheet.as_deref())?;
    let mut allowance = MOST_CELLS;
    let mut sheets = Vec::new();
    for name in names {
        let rows = rows(&mut book, &name, &mut allowance)?;
        sheets.extend((!rows.is_empty()).then_some((name, rows)));
    }
    let mut notes = Vec::new();
    if sheets.len() > 1 {
        if sheets.iter().any(|(_, rows)| search.header(rows).is_ok()) {
            sheets.retain(|(_, rows)| search.header(rows).is_ok());
        }
        let names = listed(sheets.iter().map(|(name, _)| quoted(name)));
        if sheets.len() > 1 {
            let message =
                format!("the items could be on any of the sheets {names}; choose one with");
            return Err(Remark::new(message).option("sheet", &[]));
        }
        notes.push(Remark::new(format!(
            "read the sheet {names}, since no other has the columns"
        )));
    }
    let (_, rows) = sheets
        .pop()
        .ok_or_else(|| Remark::new("the sheet is empty"))?;
    Ok(Table {
        origin: Origin::Workbook,
        rows,
        notes,
    })
}

fn damaged(error: impl Display) -> Remark {
    Remark::new(format!(
        "this cannot be read as an .xlsx or .ods workbook: {error}"
    ))
}

fn too_large(limit: String) -> Remark {
    Remark::new(format!(
        "the workbook is over the limit of {limit}; \
         copy the items to a new one, or save them as CSV"
    ))
}

fn spend(allowance: &mut usize, cells: usize) -> Result<(), Remark> {
    let left = allowance.checked_sub(cells);
    *allowance = left.ok_or_else(|| too_large(format!("{MOST_CELLS} cells")))?;
    Ok(())
}

/// Opens a workbook, once it is known not to swell beyond the limits.
fn open(bytes: &[u8]) -> Result<Book<'_>, Remark> {
    if bytes.starts_with(COMPOUND_SIGNATURE) {
        return Err(Remark::new(
            "this is an old .xls workbook, or one with a password; save it as .xlsx without one",
        ));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut allowance = MOST_UNPACKED_BYTES;
    for index in 0..archive.len() {
        // The size that a part declares may be false.
        let part = archive.by_index(index).map_err(damaged)?;
        let size = match part.size() {
            size if size > allowance => size,
            _ => io::copy(&mut part.take(allowance + 1), &mut io::sink()).map_err(damaged)?,
        };
        let left = allowance.checked_sub(size);
        allowance =
            left.ok_or_else(|| too_large(format!("{} MB unpacked", MOST_UNPACKED_BYTES >> 20)))?;
    }
    match archive.by_name("content.xml") {
        Ok(content) => {
            check_repeats(content)?;
            Ods::new(Cursor::new(bytes))
                .map(Sheets::Ods)
                .map_err(damaged)
        }
        Err(_) => Xlsx::new(Cursor::new(bytes))
            .map(Sheets::Xlsx)
            .map_err(damaged),
    }
}

/// Measures the tables of an `.ods` file. A few bytes can repeat a cell a billion times, and the
/// library makes every table into a full rectangle as it opens the file.
fn check_repeats(content: impl Read) -> Result<(), Remark> {
    let attribute = |tag: &BytesStart, name: &str| {
        let value = tag.try_get_attribute(name).ok().flatten()?.value;
        Some(value.parse::<u32>().map_or(1, |count| count as usize))
    };
    let (mut reader, mut buffer) = (
        quick_xml::Reader::from_reader(BufReader::new(content)),
        Vec::new(),
    );
    let mut allowance = MOST_CELLS;
    let (mut row, mut column, mut width, mut area) = (0_usize, 0_usize, 0, 0);
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(()),
            _ => continue,
        };
        match tag.name().0 {
            "table:table" => (row, width, area) = (0, 0, 0),
            "table:table-row" => {
                row =
                    row.saturating_add(attribute(&tag, "table:number-rows-repeated").unwrap_or(1));
                column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                column = column
                    .saturating_add(attribute(&tag, "table:number-columns-repeated").unwrap_or(1));
                let is_content = |key: &str| key.contains("value") || key.ends_with("formula");
                if tag
                    .attributes()
                    .flatten()
                    .any(|each| is_content(each.key.0))
                {
                    width = column.max(width);
                    let before = std::mem::replace(&mut area, row.saturating_mul(width));
                    spend(&mut allowance, area - before)?;
                }
            }
            _ => {}
        }
    }
}

fn candidates(book: &Book, wanted: Option<&str>) -> Result<Vec<String>, Remark> {
    let sheets = book.sheets_metadata().iter();
    let sheets = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let visible = sheets
        .clone()
        .filter(|sheet| sheet.visible == SheetVisible::Visible);
    let Some(wanted) = wanted else {
        return Ok(visible.map(|sheet| sheet.name.clone()).collect());
    };
    let folded = |name: &str| name.trim().to_lowercase();
    let named = sheets
        .clone()
        .find(|sheet| folded(&sheet.name) == folded(wanted));
    let numbered = || {
        visible
            .clone()
            .nth(wanted.parse::<usize>().ok()?.checked_sub(1)?)
    };
    let sheet = named.or_else(numbered).ok_or_else(|| {
        let names = listed(sheets.clone().map(|sheet| quoted(&sheet.name)));
        Remark::new(format!(
            "there is no sheet {}; name one of {names} with",
            quoted(wanted)
        ))
        .option("sheet", &[])
    })?;
    Ok(vec![sheet.name.clone()])
}

/// A cell's row and column from 0, its value and its formula.
type Cell = ((u32, u32), Data, Option<String>);

/// The cells that are not empty, in order.
fn cells(book: &mut Book, name: &str, allowance: usize) -> Result<Vec<Cell>, Remark> {
    let mut cells = Vec::new();
    if let Sheets::Xlsx(book) = book {
        // One at a time, since a stray cell far away would make a rectangle vast.
        let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
        let mut allowance = allowance;
        while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
            let value = Data::from(cell.value);
            if value != Data::Empty || cell.formula.is_some() {
                spend(&mut allowance, 1)?;
                cells.push((cell.pos, value, cell.formula));
            }
        }
        cells.sort_by_key(|cell| cell.0);
        cells.dedup_by_key(|cell| cell.0);
        return Ok(cells);
    }
    let values = book.worksheet_range(name).map_err(damaged)?;
    let formulas = book.worksheet_formula(name).map_err(damaged)?;
    let (top, left) = values.start().unwrap_or_default();
    for (row, column, value) in values.cells() {
        let place = (top + row as u32, left + column as u32);
        let formula = formulas
            .get_value(place)
            .filter(|formula| !formula.is_empty());
        if *value != Data::Empty || formula.is_some() {
            cells.push((place, value.clone(), formula.cloned()));
        }
    }
    Ok(cells)
}

fn rows(book: &mut Book, name: &str, allowance: &mut usize) -> Result<Vec<Row>, Remark> {
    let cells = cells(book, name, *allowance)?;
    // Some libraries write 0 for the result of every formula, and leave the work to the next reader.
    let results = || {
        cells
            .iter()
            .filter(|cell| cell.2.is_some())
            .map(|cell| &cell.1)
    };
    let has_placeholders =
        results().count() > 1 && results().all(|value| *value == Data::Float(0.0));
    let mut rows = Vec::new();
    for cells in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
        let mut row = Row {
            line: cells[0].0.0 as usize + 1,
            ..Row::default()
        };
        for ((_, column), value, formula) in cells {
            spend(allowance, *column as usize + 1 - row.kinds.len())?;
            while row.kinds.len() < *column as usize {
                row.cells.push_field("");
                row.kinds.push(Kind::Text);
            }
            let is_unsaved = formula.is_some() && (*value == Data::Empty || has_placeholders);
            row.cells.push_field(&match formula {
                Some(formula) if is_unsaved => format!("={formula}"),
                _ => text(value),
            });
            row.kinds.push(match (value, formula) {
                (_, Some(formula)) if is_summary(formula, *column) => Kind::Summary,
                _ if is_unsaved => Kind::Unsaved,
                (Data::Float(_) | Data::Int(_), _) => Kind::Number,
                _ => Kind::Text,
            });
        }
        rows.extend((row.filled() > 0).then_some(row));
    }
    Ok(rows)
}

fn text(value: &Data) -> String {
    match value {
        Data::Float(number) if number.fract() != 0.0 => {
            let rounded = format!("{number:.*e}", SIGNIFICANT_DIGITS - 1);
            rounded.parse().unwrap_or(*number).to_string()
        }
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let date = format!("{year}-{month:02}-{day:02}");
            let serial = moment.as_f64();
            if moment.is_duration() || serial < 1.0 {
                format!(
                    "{}:{minute:02}:{second:02}",
                    serial as u64 * 24 + u64::from(hour)
                )
            } else if serial.fract() == 0.0 {
                date
            } else {
                format!("{date} {hour:02}:{minute:02}:{second:02}")
            }
        }
        value => value.to_string().trim().to_owned(),
    }
}

/// Whether a formula is a sum or the like over a range of its own column, on its own sheet.
fn is_summary(formula: &str, column: u32) -> bool {
    let formula = formula.trim_start_matches("of:").to_uppercase();
    let formula = formula
        .replace("[.", "")
        .replace(":.", ":")
        .replace(['$', '=', ' '], "");
    let formula = formula.trim_start_matches("ROUND(");
    let mut letters = String::new();
    let mut rest = column + 1;
    while let Some(less) = rest.checked_sub(1) {
        letters.insert(0, char::from(b'A' + (less % 26) as u8));
        rest = less / 26;
    }
    let is_own = |end: &str| end.trim_end_matches(|c: char| c.is_ascii_digit()) == letters;
    let is_own_range = |term: &str| {
        term.split_once(':')
            .is_some_and(|(from, to)| is_own(from) && is_own(to))
    };
    let is_over_own = formula.split(['(', ')', ']', ',', ';']).any(is_own_range);
    formula.starts_with("SUBTOTAL(")
        || (is_over_own
            && SUMMARY_FUNCTIONS
                .iter()
                .any(|name| formula.starts_with(name)))
}
