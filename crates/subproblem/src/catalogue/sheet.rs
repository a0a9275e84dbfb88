//! The items of a knapsack or a subset sum, from a spreadsheet.
//!
//! ```
//! use subproblem::catalogue::sheet::{Options, Question, Sheet};
//! use subproblem::catalogue::{self, Budget};
//!
//! let file = b"Invoice,Amount\nA-1,$700.50\nA-2,$20.00\nA-3,$549.50\nTotal,\"$1,270.00\"";
//! let mut sheet = Sheet::read(file, Question::SubsetSum, &Options::default())?;
//! let typed = catalogue::parse_keeping("target=1,250.00", "target")?;
//! let arguments = catalogue::find("subset-sum")?.arguments_from(&mut sheet, typed)?;
//! let answer = arguments.solve(&Budget::default())?;
//! assert_eq!(sheet.picks(&answer.solution), "Invoice,Amount\nA-1,$700.50\nA-3,$549.50\n");
//! # Ok::<(), catalogue::Error>(())
//! ```

use serde_json::Value;
pub use subproblem_sheets::*;

use super::{Arguments, Error, Problem, Values, names};

impl Problem {
    /// An instance with a sheet's items and the `given` values, which override the sheet's. A
    /// capacity or a target that is text is read as the sheet's own numbers are.
    ///
    /// # Errors
    ///
    /// If a name is unknown, or [`Sheet::read_limit`] fails.
    pub fn arguments_from(
        &'static self,
        sheet: &mut Sheet,
        mut given: Values,
    ) -> Result<Arguments, Error> {
        let limit = Question::of(self.name).map(Question::limit);
        for (name, value) in &mut given {
            if let Value::String(text) = value
                && limit.is_some_and(|limit| names::same(name, limit))
            {
                *value = sheet.read_limit(text)?;
            }
        }
        self.arguments(sheet.arguments().clone())?.with(given)
    }
}
