//! The routines with which NumPy computes what it does not leave to the C library. The Python package
//! lends them, so that the interpreter and compiled code get NumPy's very bits.

use std::sync::OnceLock;

use crate::{Dialect, Dtype};

/// A function of one or two floats. One of `float32` rounds them first.
pub type Routine = Box<dyn Fn(f64, f64) -> f64 + Send + Sync>;

/// The functions that may have one.
pub const NAMES: [&str; 17] = [
    "exp", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "arcsin", "arccos",
    "arctan", "arctan2", "sinh", "cosh", "tanh", "hypot",
];

/// For each name, that of `float64` and then that of `float32`.
static LENT: [OnceLock<Routine>; 2 * NAMES.len()] = [const { OnceLock::new() }; 2 * NAMES.len()];

fn number(name: &str, dtype: Dtype) -> Option<usize> {
    let position = NAMES.iter().position(|own| *own == name)?;
    Some(2 * position + usize::from(dtype == Dtype::Float32))
}

/// Has a function computed by this routine from now on, unless it already has one.
pub fn lend(name: &str, dtype: Dtype, routine: Routine) {
    if let Some(number) = number(name, dtype) {
        LENT[number].get_or_init(|| routine);
    }
}

/// The number of a function's routine. Close doubles need none.
pub fn find(name: &str, dtype: Dtype, dialect: Dialect) -> Option<usize> {
    let is_needed = !dialect.is_close || dtype == Dtype::Float32;
    number(name, dtype).filter(|&number| is_needed && LENT[number].get().is_some())
}

/// What a routine gives, or NaN if there is none.
pub fn call(number: usize, x: f64, y: f64) -> f64 {
    let routine = LENT.get(number).and_then(OnceLock::get);
    routine.map_or(f64::NAN, |routine| routine(x, y))
}
