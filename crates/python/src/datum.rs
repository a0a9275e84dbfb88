//! Data on its way between CPython and the engine, which run on different threads.
//!
//! An object whose identity matters has a *twin* on the other side, and both have one number. It
//! travels whole the first time, and by that number from then on. So rows that are one list stay one
//! list, and an argument that is passed down unchanged is known again.

mod engine_side;
mod numpy;
mod pandas;
mod python_side;
mod ufunc;

use std::sync::Arc;

use dashu_int::IBig;
use subproblem_interpreter::{Dtype, Pandas, Range, SharedBytes};

pub use engine_side::{Export, Import, global};
pub use numpy::{has_bytes, is_numpy_number, longest_dot, numpy_function};
pub use pandas::watch_pandas;
pub use python_side::{Builder, Reader};

/// Keeps the recursions here, and the dropping of a datum, within a small stack.
const DEEPEST: usize = 200;

pub enum Datum {
    None,
    Bool(bool),
    Int(i64),
    Big(Box<IBig>),
    Float(f64),
    Str(Box<str>),
    Range(Box<Range>),
    Tuple(Vec<Datum>),
    /// A named tuple, and the global that holds its class.
    Record(Box<(String, Vec<Datum>)>),
    List(Vec<Datum>),
    /// Lists of nothing but small ints, or floats, which are the commonest large data.
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    Set(Vec<Datum>),
    FrozenSet(Vec<Datum>),
    Dict(Vec<(Datum, Datum)>),
    Counter(Vec<(Datum, Datum)>),
    /// One of NumPy's numbers, by the plain one that it equals.
    NumPy(Dtype, Box<Datum>),
    Array(Box<Array>),
    /// A Series or a DataFrame, and what it holds.
    Pandas(Pandas, Box<Datum>),
    /// A global of the program, which is how data refers to a function or an instance.
    Global(Box<str>),
    /// The content of an object that gets the next number, once all within it have theirs.
    NewTwin(Box<Datum>),
    Twin(usize),
}

/// One of NumPy's arrays.
pub struct Array {
    dtype: Dtype,
    shape: Vec<usize>,
    /// Its numbers in row-major order, each at its own width.
    bytes: Arc<SharedBytes>,
}
