//! How the items of a [`Heap`](crate::Heap)'s objects are kept in memory.

use crate::{Number, Type};

/// What code knows of the objects that one handle may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasClass {
    /// Operations under different ids never touch the same object in one loop.
    pub id: usize,
    /// Everything that an item may be.
    pub holds: Type,
    /// How the items are kept.
    pub format: Format,
    /// Whether an item may be the handle of an object.
    pub has_handles: bool,
}

/// The form of a cell. In a class that holds infinities, they are an int cell's least and greatest
/// values, so that cells are ordered as their numbers are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// A bool in one byte.
    Byte,
    /// An int in 32 bits, which is speculative: see [`Heap::is_too_narrow`](crate::Heap).
    Int32,
    /// An int in 64 bits.
    Int64,
    /// A float.
    Float,
    /// Any number: its bits, then 0 for a bool, 1 for an int or 2 for a float.
    Tagged,
}

impl Format {
    /// The number of different sizes.
    pub const SIZES: usize = 4;

    /// The smallest format for numbers of a type. Ints take 32 bits unless `is_wide`.
    pub fn of(holds: Type, is_wide: bool) -> Self {
        match () {
            () if holds == Type::BOOL => Self::Byte,
            () if holds == Type::FLOAT => Self::Float,
            () if !holds.within(Type::INT | Type::INFINITY) => Self::Tagged,
            () if is_wide => Self::Int64,
            () => Self::Int32,
        }
    }

    /// The size of a cell.
    #[inline]
    pub fn bytes(self) -> usize {
        [1, 4, 8, 16][self.size_index()]
    }

    /// The position of its size among the [`Format::SIZES`].
    #[inline]
    pub fn size_index(self) -> usize {
        match self {
            Self::Byte => 0,
            Self::Int32 => 1,
            Self::Int64 | Self::Float => 2,
            Self::Tagged => 3,
        }
    }

    /// The greatest value of an int cell. The least is its complement.
    #[inline]
    pub fn greatest(self) -> i64 {
        match self {
            Self::Int32 => i32::MAX.into(),
            _ => i64::MAX,
        }
    }

    /// Writes a number of type `holds` into a cell, unless it does not fit.
    #[inline(always)]
    pub(crate) fn encode(self, holds: Type, number: Number, cell: &mut [u8]) -> Option<()> {
        let (greatest, bits) = (self.greatest(), number.bits());
        let margin = i64::from(holds.overlaps(Type::INFINITY));
        let int = || match number {
            Number::Float(infinity) if infinity < 0.0 => Some(!greatest),
            Number::Float(_) => Some(greatest),
            _ => Some(bits).filter(|int| (!greatest + margin..=greatest - margin).contains(int)),
        };
        match self {
            Self::Byte => cell[0] = bits as u8,
            Self::Int32 => cell.copy_from_slice(&(int()? as i32).to_ne_bytes()),
            Self::Int64 => cell.copy_from_slice(&int()?.to_ne_bytes()),
            Self::Float => cell.copy_from_slice(&bits.to_ne_bytes()),
            Self::Tagged => {
                let tag: i64 = match number {
                    Number::Bool(_) => 0,
                    Number::Int(_) => 1,
                    Number::Float(_) => 2,
                };
                cell[..8].copy_from_slice(&bits.to_ne_bytes());
                cell[8..].copy_from_slice(&tag.to_ne_bytes());
            }
        }
        Some(())
    }

    /// The number of type `holds` in a cell.
    #[inline(always)]
    pub(crate) fn decode(self, holds: Type, cell: &[u8]) -> Number {
        let word = |at: usize| {
            cell[at..]
                .first_chunk()
                .map_or(0, |&word| i64::from_ne_bytes(word))
        };
        let float = || Number::Float(f64::from_bits(word(0) as u64));
        let int = |int: i64| match holds.overlaps(Type::INFINITY) {
            true if int == self.greatest() => Number::Float(f64::INFINITY),
            true if int == !self.greatest() => Number::Float(f64::NEG_INFINITY),
            _ => Number::Int(int),
        };
        match self {
            Self::Byte => Number::Bool(cell[0] != 0),
            Self::Int32 => int(cell
                .first_chunk()
                .map_or(0, |&half| i32::from_ne_bytes(half).into())),
            Self::Int64 => int(word(0)),
            Self::Float => float(),
            Self::Tagged => match word(8) {
                0 => Number::Bool(word(0) != 0),
                1 => Number::Int(word(0)),
                _ => float(),
            },
        }
    }
}
