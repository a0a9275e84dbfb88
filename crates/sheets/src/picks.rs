//! The chosen rows, as a file that a spreadsheet program can open safely.

use std::borrow::Cow;
use std::path::Path;

use serde_json::Value;

use crate::header::Role;
use crate::numerals::is_number;
use crate::table::Origin;
use crate::{Remark, Sheet};

/// What makes a spreadsheet program take a cell for a formula.
const FORMULA_STARTS: [char; 10] = ['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'];

/// Checks a path for [`Sheet::picks`] to be written to, before the work of solving.
///
/// # Errors
///
/// If it is the `input` itself, or is named as a workbook or as standard output.
pub fn check_output(output: &Path, input: &Path) -> Result<(), Remark> {
    let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
    if output
        .canonicalize()
        .is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output))
    {
        Err(Remark::new(
            "this is the sheet that is read; write the chosen rows to another file",
        ))
    } else if output == "-"
        || ["xlsx", "xlsm", "xls", "ods"]
            .iter()
            .any(|&other| extension == other)
    {
        Err(Remark::new(
            "the chosen rows are written as a CSV file, so give it a name such as picks.csv",
        ))
    } else {
        Ok(())
    }
}

impl Sheet {
    /// The header and the rows that an answer's `solution` chooses, with all their columns, as CSV.
    ///
    /// A last column `Chosen` has the copies of each item, if the sheet has quantities, and `Match`
    /// numbers the matches, if several are listed. A cell that starts like a formula gets a `'`.
    pub fn picks(&self, solution: &Value) -> String {
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let (matches, counts) = (list(&solution["matches"]), list(&solution["counts"]));
        let (extra, picks): (_, Vec<(Value, Value)>) = if matches.len() > 1 {
            let numbered = (1..)
                .zip(matches)
                .flat_map(|(number, found): (usize, Value)| {
                    list(&found["items"])
                        .into_iter()
                        .map(move |item| (item, number.into()))
                });
            (Some("Match"), numbered.collect())
        } else {
            let counts = counts.into_iter().chain(std::iter::repeat(Value::Null));
            let picks = list(&solution["items"]).into_iter().zip(counts).collect();
            (
                self.arguments
                    .contains_key("quantities")
                    .then_some("Chosen"),
                picks,
            )
        };
        let picks = picks.iter().filter_map(|(item, extra)| {
            let item = item.as_u64()? as usize;
            let group = self
                .arguments
                .get("groups")
                .and_then(|groups| groups[item].as_str());
            Some((self.rows.get(item)?, group, extra.to_string()))
        });
        let header = (&self.header.row, None, extra.unwrap_or_default().to_owned());
        let rows: Vec<_> = [header].into_iter().chain(picks).collect();
        let width = rows
            .iter()
            .map(|(row, ..)| row.cells.len())
            .max()
            .unwrap_or(0);

        let delimiter = match self.origin {
            Origin::Text { delimiter: b';' } => b';',
            _ => b',',
        };
        let mut writer = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .from_writer(Vec::new());
        let groups = self.header.column(Role::Group);
        for (row, group, last) in rows {
            // The row above, which named a blank cell's group, may not be chosen.
            let cell = |column: usize| match row.cell(column) {
                "" if Some(column) == groups => group.unwrap_or_default(),
                cell => cell,
            };
            let cells = (0..width).map(|column| inert(cell(column)).into_owned());
            writer
                .write_record(cells.chain(extra.map(|_| last)))
                .expect("rows of one width can be written to memory");
        }
        let text = String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned();
        // Without a byte-order mark, Excel reads the text in a legacy encoding.
        if text.is_ascii() {
            text
        } else {
            format!("\u{feff}{text}")
        }
    }
}

/// A cell's text, with a `'` before it if a spreadsheet program would take it for a formula.
pub fn inert(cell: &str) -> Cow<'_, str> {
    if cell.starts_with(FORMULA_STARTS) && !is_number(cell) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}
