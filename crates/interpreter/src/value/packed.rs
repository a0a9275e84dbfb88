//! A row of one of NumPy's arrays that is read where it lies, at its own width.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::{Dtype, Value, Wrapped, Wrapper};

/// Bytes that never change, and that another thread may have made.
pub type SharedBytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// Numbers of one type, end to end.
#[derive(Clone)]
pub struct PackedRow {
    /// Their type.
    pub dtype: Dtype,
    /// The whole array.
    pub bytes: SharedBytes,
    /// The part of those bytes that is this row.
    pub part: Range<usize>,
}

impl Dtype {
    /// The bytes that a number takes.
    pub fn width(self) -> usize {
        match (self, self.int_format()) {
            (_, Some((bits, _))) => usize::from(bits / 8),
            (Self::Bool, _) => 1,
            (Self::Float32, _) => 4,
            _ => 8,
        }
    }

    /// The plain number that some bytes start with.
    #[inline]
    fn read(self, bytes: &[u8]) -> Option<Value> {
        Some(match self {
            Self::Bool => Value::Bool(*bytes.first()? != 0),
            Self::Int8 => Value::Int(i8::from_ne_bytes(*bytes.first_chunk()?).into()),
            Self::Int16 => Value::Int(i16::from_ne_bytes(*bytes.first_chunk()?).into()),
            Self::Int32 => Value::Int(i32::from_ne_bytes(*bytes.first_chunk()?).into()),
            Self::Int64 => Value::Int(i64::from_ne_bytes(*bytes.first_chunk()?)),
            Self::UInt8 => Value::Int((*bytes.first()?).into()),
            Self::UInt16 => Value::Int(u16::from_ne_bytes(*bytes.first_chunk()?).into()),
            Self::UInt32 => Value::Int(u32::from_ne_bytes(*bytes.first_chunk()?).into()),
            Self::Float32 => Value::Float(f32::from_ne_bytes(*bytes.first_chunk()?).into()),
            Self::Float64 => Value::Float(f64::from_ne_bytes(*bytes.first_chunk()?)),
        })
    }
}

impl PackedRow {
    /// The number of its items.
    pub fn count(&self) -> usize {
        self.part.len() / self.dtype.width()
    }

    /// Its items, as plain numbers.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Value> {
        let bytes = &(*self.bytes).as_ref()[self.part.clone()];
        let items = bytes.chunks_exact(self.dtype.width());
        items.map(|item| self.dtype.read(item).unwrap_or_default())
    }

    pub(crate) fn item(&self, position: usize) -> Option<Value> {
        let bytes = &(*self.bytes).as_ref()[self.part.clone()];
        (self.dtype).read(bytes.get(position.checked_mul(self.dtype.width())?..)?)
    }
}

impl From<PackedRow> for Value {
    fn from(row: PackedRow) -> Self {
        Self::Wrapped(Rc::new(Wrapped {
            wrapper: Wrapper::Row(Box::new(row)),
            inner: Self::None,
        }))
    }
}

impl Value {
    /// The row that this is, if it is a packed one. Only lowering can do all that a list can with it.
    #[inline]
    pub fn as_packed_row(&self) -> Option<&PackedRow> {
        match self {
            Self::Wrapped(wrapped) if let Wrapper::Row(row) = &wrapped.wrapper => Some(row),
            _ => None,
        }
    }
}
