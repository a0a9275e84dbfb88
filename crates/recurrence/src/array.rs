//! Captured data, flattened.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use crate::Number;

/// A rectangular nested list is one array in row-major order. Clones share it.
#[derive(Clone, Debug, PartialEq)]
pub enum Array {
    /// Ints; also characters, as code points.
    Ints(Arc<Elements<i64>>),
    /// Floats.
    Floats(Arc<Elements<f64>>),
}

/// The numbers of an array. If they are packed, a slice of them is made only when one is asked for.
#[derive(Default)]
pub struct Elements<T> {
    packed: Option<Packed>,
    words: OnceLock<Vec<T>>,
}

/// Numbers that are read where they lie, at their own width and in the machine's order of bytes.
#[derive(Clone)]
pub struct Packed {
    /// They never change.
    pub bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    /// The part of them that the numbers fill.
    pub part: Range<usize>,
    /// The bytes of one number.
    pub width: usize,
    /// Whether an int has a sign.
    pub is_signed: bool,
}

/// What an array may hold.
pub trait Element: Copy {
    /// The packed number at an offset.
    fn unpack(bytes: &[u8], format: (usize, bool), offset: usize) -> Self;
}

#[inline]
fn nth<const WIDTH: usize>(bytes: &[u8], offset: usize) -> [u8; WIDTH] {
    bytes.as_chunks().0[offset]
}

impl Element for i64 {
    #[inline]
    fn unpack(bytes: &[u8], format: (usize, bool), offset: usize) -> Self {
        match format {
            (1, true) => i8::from_ne_bytes(nth(bytes, offset)).into(),
            (2, true) => i16::from_ne_bytes(nth(bytes, offset)).into(),
            (4, true) => i32::from_ne_bytes(nth(bytes, offset)).into(),
            (1, false) => bytes[offset].into(),
            (2, false) => u16::from_ne_bytes(nth(bytes, offset)).into(),
            (4, false) => u32::from_ne_bytes(nth(bytes, offset)).into(),
            _ => Self::from_ne_bytes(nth(bytes, offset)),
        }
    }
}

impl Element for f64 {
    #[inline]
    fn unpack(bytes: &[u8], (width, _): (usize, bool), offset: usize) -> Self {
        match width {
            4 => f32::from_ne_bytes(nth(bytes, offset)).into(),
            _ => Self::from_ne_bytes(nth(bytes, offset)),
        }
    }
}

impl Packed {
    /// The bytes of the numbers.
    pub fn content(&self) -> &[u8] {
        &(*self.bytes).as_ref()[self.part.clone()]
    }
}

impl<T: Element> Elements<T> {
    /// How many there are.
    pub fn len(&self) -> usize {
        match &self.packed {
            Some(packed) => packed.part.len() / packed.width,
            None => self.words.get().map_or(0, Vec::len),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Gives the number at an offset that is in bounds.
    #[inline]
    pub fn reader(&self) -> impl Fn(usize) -> T + Clone {
        let packed = (self.packed.as_ref()).map(|it| (it.content(), (it.width, it.is_signed)));
        let words = self.words.get().map_or(&[][..], Vec::as_slice);
        move |offset| match packed {
            Some((bytes, format)) => T::unpack(bytes, format, offset),
            None => words[offset],
        }
    }

    /// The number at an offset.
    #[inline]
    pub fn get(&self, offset: usize) -> Option<T> {
        (offset < self.len()).then(|| self.reader()(offset))
    }
}

impl<T: Element> Deref for Elements<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        (self.words).get_or_init(|| (0..self.len()).map(self.reader()).collect())
    }
}

impl<T> From<Packed> for Elements<T> {
    fn from(packed: Packed) -> Self {
        let (packed, words) = (Some(packed), OnceLock::new());
        Self { packed, words }
    }
}

impl<T> FromIterator<T> for Elements<T> {
    fn from_iter<I: IntoIterator<Item = T>>(numbers: I) -> Self {
        let (packed, words) = (None, Vec::from_iter(numbers).into());
        Self { packed, words }
    }
}

impl<T: Element + PartialEq> PartialEq for Elements<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Element + fmt::Debug> fmt::Debug for Elements<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

impl Array {
    /// The number of elements.
    pub fn len(&self) -> usize {
        match self {
            Self::Ints(items) => items.len(),
            Self::Floats(items) => items.len(),
        }
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The element at an offset.
    pub fn get(&self, offset: usize) -> Option<Number> {
        match self {
            Self::Ints(items) => items.get(offset).map(Number::Int),
            Self::Floats(items) => items.get(offset).map(Number::Float),
        }
    }

    /// Its elements, if they are packed.
    pub fn packed(&self) -> Option<&Packed> {
        match self {
            Self::Ints(items) => items.packed.as_ref(),
            Self::Floats(items) => items.packed.as_ref(),
        }
    }
}
