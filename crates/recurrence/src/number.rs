//! The values of the IR and their types.

use std::ops::{BitAnd, BitOr};

/// A Python number that fits a machine word. Generated code reads it: a word with the position of
/// its variant, then the value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u64)]
pub enum Number {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(f64),
}

impl Number {
    /// The narrowest type that holds this number.
    #[inline]
    pub fn type_of(self) -> Type {
        match self {
            Self::Bool(_) => Type::BOOL,
            Self::Int(_) => Type::INT,
            Self::Float(value) if value.is_infinite() => Type::INFINITY,
            Self::Float(_) => Type::FLOAT,
        }
    }

    /// The value of an int or a bool.
    #[inline]
    pub fn integer(self) -> Option<i64> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value),
            Self::Float(_) => None,
        }
    }

    /// Python's `bool(self)`.
    #[inline]
    pub fn is_truthy(self) -> bool {
        match self {
            Self::Float(value) => value != 0.0,
            _ => self.bits() != 0,
        }
    }

    /// The machine word that holds the value.
    #[inline]
    pub fn bits(self) -> i64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value,
            Self::Float(value) => value.to_bits() as i64,
        }
    }
}

/// The kinds of number that an expression may give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u8);

impl Type {
    /// No value: the expression always faults.
    pub const NEVER: Self = Self(0);
    /// `True` or `False`.
    pub const BOOL: Self = Self(1);
    /// Any `int`.
    pub const INT: Self = Self(2);
    /// The floats `inf` and `-inf`.
    pub const INFINITY: Self = Self(4);
    /// Any `float`, the infinities included.
    pub const FLOAT: Self = Self(12);

    /// Any number.
    pub const ANY: Self = Self(15);

    /// Whether some value is of both types.
    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether equal values of this type are also of the same Python type.
    pub fn is_unambiguous(self) -> bool {
        self.within(Self::BOOL | Self::INFINITY)
            || self.within(Self::INT | Self::INFINITY)
            || self.within(Self::FLOAT)
    }

    /// Whether every value of this type is also one of `other`.
    pub fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether every value of this type is an int or a bool.
    pub fn is_integral(self) -> bool {
        self.within(Self::BOOL | Self::INT)
    }
}

impl BitOr for Type {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Type {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
