//! Reads a list of items from a spreadsheet as people keep it: CSV, `.xlsx` or `.ods`.
//!
//! A sheet is read rightly or refused. Whatever is left out gets a note, and whatever could be read
//! in two ways gets an error that names the option that settles it.
//!
//! ```
//! use subproblem_sheets::{Options, Question, Sheet};
//!
//! let file = "Item;Weight (kg);Value\nTent;2,5;90\nStove;1;35\nTotal;3,5;125";
//! let mut sheet = Sheet::read(file.as_bytes(), Question::Knapsack, &Options::default())?;
//! assert_eq!(sheet.arguments()["weights"].to_string(), "[2.5,1]");
//! assert_eq!(sheet.read_limit("3,25 kg")?.to_string(), "3.25");
//! assert!(sheet.notes()[0].to_string().starts_with("skipped line 4"));
//! # Ok::<(), subproblem_sheets::Remark>(())
//! ```

mod columns;
mod groups;
mod header;
mod headings;
mod items;
mod limit;
mod numerals;
mod options;
mod picks;
mod remark;
mod summaries;
mod table;
mod units;
mod workbook;

use serde_json::{Map, Value};

pub use numerals::DecimalMark;
pub use options::{BlankGroup, Lines, Options, Question};
pub use picks::{check_output, inert};
pub use remark::Remark;
pub use table::decode;
pub use workbook::is_workbook;

/// The size of the largest file that is read, in bytes.
pub const SIZE_LIMIT: usize = 64 << 20;

/// The items of a sheet.
#[derive(Debug)]
pub struct Sheet {
    header: header::Header,
    origin: table::Origin,
    /// One for each item.
    rows: Vec<table::Row>,
    notation: columns::Notation,
    /// The units of the weights or amounts, column by column.
    units: Vec<units::Units>,
    arguments: Map<String, Value>,
    notes: Vec<Remark>,
}

impl Sheet {
    /// Reads the contents of a file.
    ///
    /// # Errors
    ///
    /// If it is no spreadsheet, is too large, lacks a column, or could be misread.
    pub fn read(bytes: &[u8], question: Question, options: &Options) -> Result<Self, Remark> {
        if bytes.len() > SIZE_LIMIT {
            let limit = SIZE_LIMIT >> 20;
            return Err(Remark::new(format!(
                "the file is over the size limit of {limit} MB"
            )));
        }
        let search = header::Search::new(question, options)?;
        let table = match (is_workbook(bytes), &options.sheet) {
            (true, _) => workbook::read(bytes, &search)?,
            (false, None) => table::read(&decode(bytes, options.encoding.as_deref())?, &search),
            (false, Some(_)) => {
                return Err(Remark::new("this is no workbook, so it takes no").option("sheet", &[]));
            }
        };
        items::read(table, &search)
    }

    /// The problem's arguments by name, all but its `capacity` or `target`.
    pub fn arguments(&self) -> &Map<String, Value> {
        &self.arguments
    }

    /// What was left out or assumed, for the user to check.
    pub fn notes(&self) -> &[Remark] {
        &self.notes
    }
}
