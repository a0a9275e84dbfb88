//! Where the Python that embeds the engine differs from CPython 3.11 with `functools`.

use subproblem_syntax::BinaryOp;

use crate::{Interpreter, Result, Value};

/// The differences. The command has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    /// How `sum` adds floats.
    pub summation: Summation,
    /// Whether a cache takes a list or an array as an argument, and keys it by its content.
    pub lists_are_keys: bool,
    /// Whether any data or argument may be NumPy's.
    pub has_numpy: bool,
    /// Which of NumPy's numbers bear their types.
    pub numpy_types: NumPyTypes,
    /// Whether the last bits of NumPy's functions may differ.
    pub is_close: bool,
    /// The longest contiguous rows whose products the BLAS adds from the left, without fusing them.
    pub longest_dot: usize,
    /// Whether the rows of all the program's own arrays are contiguous.
    pub is_contiguous: bool,
}

/// Which of NumPy's numbers bear their types. The others are Python's, which the interpreter is
/// quicker with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NumPyTypes {
    /// For compiled code alone, whose results must have them.
    #[default]
    All,
    /// For tracing a call whose rounding depends on them.
    Floats,
    /// For tracing any other call.
    None,
}

impl NumPyTypes {
    /// Whether a number of this type bears it.
    pub fn keeps(self, dtype: crate::Dtype) -> bool {
        self == Self::All || self == Self::Floats && dtype.is_float()
    }
}

/// How `sum` adds floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Summation {
    /// One addition after another, as up to 3.11.
    #[default]
    Plain,
    /// Neumaier's compensated sum, as in 3.12 and 3.13. An int that is added loses its error.
    Compensated,
    /// The same, but an int keeps its error too, as from 3.14.
    CompensatedWithInts,
}

impl Interpreter {
    /// `sum(items, start)`, under a compensated [`Summation`].
    ///
    /// CPython adds ints until something else comes, then compensates for as long as it meets floats
    /// and ints, and from then on adds plainly.
    pub(crate) fn compensated_sum(&mut self, start: &Value, items: Vec<Value>) -> Result<Value> {
        let (mut total, mut items) = (start.clone(), items.into_iter().peekable());
        while let Value::Int(_) = total
            && let Some(item) = items.next()
        {
            total = self.binary(BinaryOp::Add, &total, &item)?;
        }
        if let Value::Float(mut sum) = total {
            let keeps_int_errors = self.dialect.summation == Summation::CompensatedWithInts;
            let is_number = |item: &Value| match item {
                Value::Big(_) => keeps_int_errors,
                _ => matches!(item, Value::Float(_) | Value::Int(_) | Value::Bool(_)),
            };
            let mut error = 0.0;
            while let Some(item) = items.next_if(is_number) {
                let Value::Float(term) = self.binary(BinaryOp::Mul, &1.0.into(), &item)? else {
                    unreachable!("a float times a number is a float");
                };
                let after = sum + term;
                if keeps_int_errors || matches!(item, Value::Float(_)) {
                    error += match sum.abs() >= term.abs() {
                        true => (sum - after) + term,
                        false => (term - after) + sum,
                    };
                }
                sum = after;
            }
            let has_error = error != 0.0 && f64::is_finite(error);
            total = Value::Float(if has_error { sum + error } else { sum });
        }
        items.try_fold(total, |total, item| {
            self.binary(BinaryOp::Add, &total, &item)
        })
    }
}
