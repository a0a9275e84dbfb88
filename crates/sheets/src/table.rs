//! Rows of cells, and how a text file is cut into them.

use std::cmp::Reverse;

use csv::StringRecord;
use encoding_rs::{Encoding, UTF_8};

use crate::Remark;
use crate::header::{MOST_TITLE_ROWS, Search};
use crate::remark::quoted;

/// The first wins a tie, since it leaves a lone column of `1,234.50` whole.
pub(crate) const DELIMITERS: [u8; 4] = [b'\t', b',', b';', b'|'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Text { delimiter: u8 },
    Workbook,
}

/// What a workbook knows of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    /// Its text has a decimal point, whatever the sheet displays.
    Number,
    /// A formula that sums or averages cells of its own column.
    Summary,
    /// A formula whose result the file lacks.
    Unsaved,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub line: usize,
    pub cells: StringRecord,
    /// Empty for a text file.
    pub kinds: Vec<Kind>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    pub fn kind(&self, column: usize) -> Kind {
        self.kinds.get(column).copied().unwrap_or(Kind::Text)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The line after its last.
    pub fn end(&self, origin: Origin) -> usize {
        let breaks = self.cells.as_slice().matches('\n').count();
        self.line
            + 1
            + if origin == Origin::Workbook {
                0
            } else {
                breaks
            }
    }
}

pub(crate) struct Table {
    pub origin: Origin,
    /// Those that are not blank.
    pub rows: Vec<Row>,
    pub notes: Vec<Remark>,
}

/// A file's text, with line feeds for line breaks. A byte-order mark overrides the `encoding`.
///
/// # Errors
///
/// If the encoding is unknown, or the bytes are not in it.
pub fn decode(bytes: &[u8], encoding: Option<&str>) -> Result<String, Remark> {
    let encoding = match encoding {
        None => UTF_8,
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            let message = format!("there is no encoding called {}; try", quoted(label));
            Remark::new(message).option("encoding", &["windows-1252", "shift_jis"])
        })?,
    };
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if !is_malformed {
        return Ok(text);
    }
    let before = text.split(char::REPLACEMENT_CHARACTER).next();
    let line = 1 + before.unwrap_or_default().matches('\n').count();
    let message = format!(
        "this is not {} text; save it as UTF-8, or name its encoding, such as",
        encoding.name()
    );
    Err(Remark::at(line, message)
        .option("encoding", &["windows-1252"])
        .text(" for Excel's CSV in Western languages"))
}

/// Cuts text at the delimiter that gives the likeliest header.
pub(crate) fn read(text: &str, search: &Search) -> Table {
    let rank = |delimiter: &u8| {
        let top: Vec<Row> = rows(text, *delimiter).take(MOST_TITLE_ROWS).collect();
        Reverse(search.best_row(&top).map(|(rank, _)| rank))
    };
    let delimiter = DELIMITERS.into_iter().min_by_key(rank).unwrap_or(b',');
    Table {
        origin: Origin::Text { delimiter },
        rows: rows(text, delimiter).collect(),
        notes: Vec::new(),
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    // A flexible reader of text in memory has no way to fail.
    let rows = reader.into_records().flatten().filter_map(|cells| {
        // The position is where reading began, before any empty lines.
        let position = cells.position()?;
        let rest = text.as_bytes().get(position.byte() as usize..)?;
        let skipped = rest.iter().take_while(|&&byte| byte == b'\n').count();
        let line = position.line() as usize + skipped;
        Some(Row {
            line,
            cells,
            kinds: Vec::new(),
        })
    });
    rows.filter(|row| row.filled() > 0)
}
