//! NumPy's arrays and numbers, as the Python package hands them over.
//!
//! An array is a list, or lists within lists, that bears its `dtype`. The interpreter reads it as
//! lists of numbers, which are plain unless [`NumPyTypes`](crate::NumPyTypes) says otherwise. Lowering
//! knows where NumPy's numbers behave otherwise than Python's.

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
    Float32,
    Float64,
}

impl Dtype {
    /// All of them, in the order of their discriminants.
    pub const ALL: [Self; 10] = [
        Self::Bool,
        Self::Int8,
        Self::Int16,
        Self::Int32,
        Self::Int64,
        Self::UInt8,
        Self::UInt16,
        Self::UInt32,
        Self::Float32,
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
            Self::Float32 => "float32",
            Self::Float64 => "float64",
        }
    }

    /// Whether its numbers are floats.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float32 | Self::Float64)
    }

    /// The bits of an int, and whether it has a sign.
    pub fn int_format(self) -> Option<(u8, bool)> {
        Some(match self {
            Self::Int8 => (8, true),
            Self::Int16 => (16, true),
            Self::Int32 => (32, true),
            Self::Int64 => (64, true),
            Self::UInt8 => (8, false),
            Self::UInt16 => (16, false),
            Self::UInt32 => (32, false),
            Self::Bool | Self::Float32 | Self::Float64 => return None,
        })
    }
}

/// An object of pandas's. It is *numbered* if its labels are its
/// positions. All but the last two hold an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are described above")]
pub enum Pandas {
    /// A Series.
    Series { is_numbered: bool },
    /// Its `iloc` or `iat`.
    Positions,
    /// The `loc` or `at` of one that is numbered.
    Labels,
    /// A DataFrame. It holds its length, a dict of its columns, and one of those that are attributes.
    Frame { is_numbered: bool },
    /// The `loc` or `at` of one that is numbered. It holds the frame.
    Cells,
}

impl Value {
    /// An object of pandas's.
    pub fn pandas(role: Pandas, inner: Self) -> Self {
        let wrapper = Wrapper::Pandas(role);
        Self::Wrapped(Rc::new(Wrapped { wrapper, inner }))
    }

    /// What an object of pandas's is, and what it holds.
    pub fn as_pandas(&self) -> Option<(Pandas, &Self)> {
        match self {
            Self::Wrapped(wrapped) => match wrapped.wrapper {
                Wrapper::Pandas(role) => Some((role, &wrapped.inner)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The length of a Series or a DataFrame.
    pub fn pandas_length(&self) -> Option<Self> {
        match self.as_pandas()? {
            (Pandas::Series { .. }, array) => array.length().map(Self::from),
            (Pandas::Frame { .. }, parts) => parts.item_at(0),
            _ => None,
        }
    }

    /// `frame[name]`
    pub fn pandas_column(&self, name: &str) -> Option<Self> {
        self.frame_entry(1, name)
    }

    fn frame_entry(&self, part: usize, name: &str) -> Option<Self> {
        let Self::Dict(columns) = self.as_pandas()?.1.item_at(part)? else {
            return None;
        };
        columns.borrow().table.get(&name.into()).ok()?.cloned()
    }

    /// An attribute of a Series or a DataFrame.
    pub(crate) fn pandas_attribute(&self, name: &str) -> Option<Self> {
        let (role, inner) = self.as_pandas()?;
        match (role, name) {
            (Pandas::Series { .. }, "values") => Some(inner.clone()),
            (Pandas::Series { .. }, "iloc" | "iat") => {
                Some(Self::pandas(Pandas::Positions, inner.clone()))
            }
            (Pandas::Series { is_numbered: true }, "loc" | "at") => {
                Some(Self::pandas(Pandas::Labels, inner.clone()))
            }
            (Pandas::Series { .. }, "shape" | "size" | "ndim") => inner.array_attribute(name),
            (Pandas::Frame { is_numbered: true }, "loc" | "at") => {
                Some(Self::pandas(Pandas::Cells, self.clone()))
            }
            (Pandas::Frame { .. }, _) => self.frame_entry(2, name),
            _ => None,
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
            _ => self.as_packed_row().map(|row| row.dtype),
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

    /// The plain number that one of NumPy's equals, and any other value as it is.
    #[inline]
    pub fn plain(&self) -> &Self {
        self.as_numpy_number().map_or(self, |(_, number)| number)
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
