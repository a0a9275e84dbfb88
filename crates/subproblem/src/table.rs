//! The value and the best choice of each state that a call reaches.

#[cfg(not(target_family = "wasm"))]
mod csv;

use subproblem_explain::{self as explain, CellKind, Cells};
use subproblem_interpreter::{self as vm, Interpreter};

use crate::Value;
use crate::value::convert;

/// The states of one recurrence, a row for each, as [`Options::tables`](crate::Options::tables) asks
/// for them. A state comes after those that it calls.
///
/// ```
/// use subproblem::{Call, Options, Program, Value};
///
/// let source = "
/// def fewest(amount):
///     return 1 + min(fewest(amount - coin) for coin in (1, 3, 4) if coin <= amount) if amount else 0
/// ";
/// let program = Program::new("coins.py", source)?;
/// let outcome = program.run(&Call::expression("fewest(6)"), &Options::new().tables())?;
///
/// let table = &outcome.tables[0];
/// assert_eq!(table.arguments[0].get(6), Some(Value::Int(6)));
/// assert_eq!(table.values.get(6), Some(Value::Int(2)));
/// assert_eq!((&*table.choices[0].name, table.choices[0].get(6)), ("coin", Some(Value::Int(3))));
/// # Ok::<(), subproblem::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// The recurrence's name.
    pub function: String,
    /// Its arguments, without `self`, a hand-made memo or data that is passed down unchanged.
    pub arguments: Vec<Column>,
    /// Its results. The column is named `value`.
    pub values: Column,
    /// A column for each name in [`Step::choice`](crate::Step::choice). A state has no choice if it
    /// is a base case, adds up its options, or has no solution.
    pub choices: Vec<Column>,
}

/// One cell for each row of a [`Table`].
#[derive(Clone, Debug)]
pub struct Column {
    /// The program's name for it. A choice that is named as an argument is, or `value`, gets a `_`.
    pub name: String,
    /// For the Python package. It may change in any release.
    #[doc(hidden)]
    pub cells: Cells<Value>,
}

impl Column {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.cells.rows()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value in a row, unless it has none.
    pub fn get(&self, row: usize) -> Option<Value> {
        Some(match (row < self.len()).then(|| self.cells.cell(row))? {
            (CellKind::Missing, _) => return None,
            (CellKind::Bool, word) => Value::Bool(word != 0),
            (CellKind::Int, word) => Value::Int(word),
            (CellKind::Float, word) => Value::Float(f64::from_bits(word as u64)),
            (CellKind::Other, word) => self.cells.others[word as usize].clone(),
        })
    }

    /// The value in each row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<Value>> {
        (0..self.len()).map(|row| self.get(row))
    }
}

impl Table {
    /// The arguments, the values and then the choices. No two have one name.
    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        (self.arguments.iter().chain([&self.values])).chain(&self.choices)
    }

    pub(crate) fn export(vm: &mut Interpreter, table: explain::Table) -> vm::Result<Self> {
        let mut taken: Vec<String> = Vec::new();
        let mut column = |mut name: String, mut cells: Cells| -> vm::Result<Column> {
            while taken.contains(&name) {
                name.push('_');
            }
            taken.push(name.clone());
            let others = std::mem::take(&mut cells.others).into_iter();
            let others = others.map(|other| convert::export(vm, &other));
            let cells = cells.with_others(others.collect::<vm::Result<_>>()?);
            Ok(Column { name, cells })
        };
        let values = column("value".to_owned(), table.values)?;
        let arguments = table.arguments.into_iter();
        let arguments = arguments.map(|(name, cells)| column(name, cells));
        let arguments = arguments.collect::<vm::Result<_>>()?;
        let choices = table.choices.into_iter();
        let choices = choices.map(|(name, cells)| column(name.to_string(), cells));
        Ok(Self {
            function: table.function,
            arguments,
            values,
            choices: choices.collect::<vm::Result<_>>()?,
        })
    }
}
