//! NumPy's arrays and numbers, as the Python package hands them over.
//!
//! An array is a list, or lists within lists, that bears its `dtype`. The interpreter reads it as
//! plain lists of plain numbers, and adds only `a[i, j]`, `shape`, `size` and `ndim`. Lowering knows
//! where NumPy's numbers behave otherwise than Python's.

use std::rc::Rc;

use super::{Tracked, Value, Wrapped, Wrapper};

/// The types of NumPy's whose every value is also one of Python's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "they are NumPy's names")]
pub enum Dtype {
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    Float64,
}

impl Dtype {
    /// All of them, in the order of their discriminants.
    pub const ALL: [Self; 9] = [
        Self::Bool,
        Self::Int8,
        Self::Int16,
        Self::Int32,
        Self::Int64,
        Self::UInt8,
        Self::UInt16,
        Self::UInt32,
        Self::Float64,
    ];

    /// What `numpy.dtype` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int8 => "int8",
            Self::Int16 => "int16",
            Self::Int32 => "int32",
            Self::Int64 => "int64",
            Self::UInt8 => "uint8",
            Self::UInt16 => "uint16",
            Self::UInt32 => "uint32",
            Self::Float64 => "float64",
        }
    }
}

impl Value {
    /// An array whose `items` are plain numbers, or are arrays of one shape.
    pub fn array(dtype: Dtype, items: Vec<Self>) -> Self {
        let mut list = Tracked::new(items);
        list.dtype = Some(dtype);
        Self::List(Rc::new(list))
    }

    /// NumPy's number that equals a plain one.
    pub fn numpy_number(dtype: Dtype, number: Self) -> Self {
        Self::Wrapped(Rc::new(Wrapped {
            wrapper: Wrapper::NumPy(dtype),
            inner: number,
        }))
    }

    /// The type of an array's numbers.
    pub fn array_dtype(&self) -> Option<Dtype> {
        match self {
            Self::List(list) => list.dtype,
            _ => None,
        }
    }

    /// The type of one of NumPy's numbers, and the plain number that it equals.
    pub fn as_numpy_number(&self) -> Option<(Dtype, &Self)> {
        match self {
            Self::Wrapped(wrapped) => match wrapped.wrapper {
                Wrapper::NumPy(dtype) => Some((dtype, &wrapped.inner)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The `shape`, `size` or `ndim` of an array.
    pub(crate) fn array_attribute(&self, name: &str) -> Option<Self> {
        self.array_dtype()?;
        let first_rows = std::iter::successors(Some(self.clone()), |row| row.item_at(0));
        let lengths = first_rows.map_while(|row| row.length());
        match name {
            "shape" => Some(Self::tuple(lengths.map(Self::from))),
            "size" => Some(lengths.product::<usize>().into()),
            "ndim" => Some(lengths.count().into()),
            _ => None,
        }
    }
}
