//! A row of one of NumPy's arrays that is read where it lies, at its own width.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Dtype, Value, Wrapped, Wrapper};

/// Reads are noted in blocks of this many bytes.
const BLOCK: usize = 64;
const BLOCKS_IN_WORD: usize = u64::BITS as usize;

/// Bytes that never change, and that another thread may have made, with a note of those that have been
/// read. One thread at a time may use the notes.
pub struct SharedBytes {
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    /// A bit for each block that any call may depend on, such as those that lowering has looked at.
    seen: Vec<AtomicU64>,
    /// One for each that compiled code has read since [`Self::take_reads`].
    loaded: Vec<AtomicU64>,
}

impl SharedBytes {
    /// Takes the bytes, of which none has been read.
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Arc<Self> {
        let words = bytes.as_ref().len().div_ceil(BLOCK * BLOCKS_IN_WORD);
        let [seen, loaded] = [(); 2].map(|()| (0..words).map(|_| AtomicU64::new(0)).collect());
        let bytes = Box::new(bytes);
        Arc::new(Self {
            bytes,
            seen,
            loaded,
        })
    }

    /// The parts on which all that has been computed since the last call of this may depend.
    pub fn take_reads(&self) -> impl Iterator<Item = Range<usize>> {
        let length = self.as_ref().len();
        let words = self.seen.iter().zip(&self.loaded).enumerate();
        words.flat_map(move |(word, (seen, loaded))| {
            let mut bits = seen.load(Relaxed) | loaded.load(Relaxed);
            loaded.store(0, Relaxed);
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
                let start = (word * BLOCKS_IN_WORD + bit) * BLOCK;
                Some(start..length.min(start + BLOCK))
            })
        })
    }
}

/// These reads are not noted.
impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }
}

#[inline]
fn mark(bits: &[AtomicU64], part: &Range<usize>) {
    for block in part.start / BLOCK..part.end.div_ceil(BLOCK) {
        let word = &bits[block / BLOCKS_IN_WORD];
        word.store(word.load(Relaxed) | 1 << (block % BLOCKS_IN_WORD), Relaxed);
    }
}

/// Numbers of one type, end to end.
#[derive(Clone)]
pub struct PackedRow {
    /// Their type.
    pub dtype: Dtype,
    /// The whole array.
    pub bytes: Arc<SharedBytes>,
    /// The part of those bytes that is this row.
    pub part: Range<usize>,
    /// Whether the interpreter gets its items with their type.
    pub is_typed: bool,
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
        mark(&self.bytes.seen, &self.part);
        let bytes = &(*self.bytes).as_ref()[self.part.clone()];
        let items = bytes.chunks_exact(self.dtype.width());
        items.map(|item| self.dtype.read(item).unwrap_or_default())
    }

    /// The item at a position.
    pub fn item(&self, position: usize) -> Option<Value> {
        let place = self.place(position)?;
        mark(&self.bytes.seen, &place);
        let item = self.dtype.read(&(*self.bytes).as_ref()[place])?;
        Some(match self.is_typed {
            true => Value::numpy_number(self.dtype, item),
            false => item,
        })
    }

    /// Notes that compiled code reads an item, if there is one at this position. A lasting read
    /// counts for every later call too.
    #[inline]
    pub fn note_read(&self, position: usize, is_lasting: bool) -> Option<()> {
        let SharedBytes { seen, loaded, .. } = &*self.bytes;
        let notes = if is_lasting { seen } else { loaded };
        self.place(position).map(|place| mark(notes, &place))
    }

    #[inline]
    fn place(&self, position: usize) -> Option<Range<usize>> {
        let width = self.dtype.width();
        let start = self.part.start.checked_add(position.checked_mul(width)?)?;
        (start < self.part.end).then(|| start..start + width)
    }

    /// One row of the items of all these, if they lie end to end.
    pub fn joined(rows: &[Self]) -> Option<Self> {
        let follows =
            |a: &Self, b: &Self| Arc::ptr_eq(&a.bytes, &b.bytes) && a.part.end == b.part.start;
        let (first, last) = (rows.first()?, rows.last()?);
        rows.is_sorted_by(follows).then(|| Self {
            part: first.part.start..last.part.end,
            ..first.clone()
        })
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
    /// The row that this is, if it is a packed one.
    #[inline]
    pub fn as_packed_row(&self) -> Option<&PackedRow> {
        match self {
            Self::Wrapped(wrapped) if let Wrapper::Row(row) = &wrapped.wrapper => Some(row),
            _ => None,
        }
    }
}
