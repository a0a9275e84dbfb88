//! A kernel's instructions.

use smallvec::{SmallVec, smallvec};
use subproblem_recurrence::Elementary;

use super::{Lane, Value, WIDEST_VECTOR};

/// `base + index × lane.bytes() + displacement`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    /// An address.
    pub base: Value,
    /// In elements.
    pub index: Option<Value>,
    /// In bytes.
    pub displacement: i32,
    /// The type of the elements.
    pub lane: Lane,
}

/// A condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// Signed `<` on scalars.
    Less(Value, Value),
    /// Unsigned `<` on scalars.
    Below(Value, Value),
    /// `==` on scalars.
    Equal(Value, Value),
    /// Whether any bit of a vector is set.
    Any(Value),
}

/// An instruction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The kernel's pointer.
    Arguments,
    /// A scalar constant.
    Int(i64),
    /// An operation on two scalars.
    Scalar(ScalarOp, Value, Value),
    /// The number of set bits in a scalar.
    BitCount(Value),
    /// The first scalar if the test holds, and the second if not.
    Select(Test, Value, Value),
    /// One integer, sign-extended.
    Load(Address),
    /// Stores one integer, truncated.
    Store(Address, Value),
    /// A vector constant. A narrower vector takes the first bytes.
    Constant([u8; WIDEST_VECTOR]),
    /// A scalar in every lane: truncated for an integer lane, converted for a float one.
    Splat(Lane, Value),
    /// One element in every lane.
    LoadSplat(Address),
    /// Stores a vector's first float.
    StoreFirst(Address, Value),
    /// A vector, from any alignment.
    LoadVector(Address),
    /// Stores a vector, at any alignment.
    StoreVector(Address, Value),
    /// The 32- or 64-bit elements at an address plus each of a vector's indexes.
    Gather(Lane, Value, Value),
    /// An operation on each pair of lanes.
    Vector(VectorOp, Lane, Value, Value),
    /// Shifts each lane of 16 bits or more by a scalar that is less than its size.
    Shift(ShiftOp, Lane, Value, Value),
    /// A mask, the lanes to take where it is set, and those to take where it is clear.
    Blend(Value, Value, Value),
    /// The wrapping absolute value of each integer lane of up to 32 bits.
    Absolute(Lane, Value),
    /// The lanes in the opposite order.
    Reverse(Lane, Value),
    /// Converts 32-bit integers to floats.
    ToFloats(Value),
    /// A function of double floats, in the lanes of a mask. The other lanes get anything.
    Apply(Elementary, [Value; Elementary::MOST_OPERANDS], Value),
}

/// An operation on two scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarOp {
    /// Wrapping `+`.
    Add,
    /// Wrapping `-`.
    Subtract,
    /// Wrapping `*`.
    Multiply,
    /// The high half of the unsigned product.
    MultiplyHigh,
    /// Unsigned division, by anything but zero.
    Divide,
    /// `&`
    And,
    /// `|`
    Or,
    /// `^`
    Xor,
    /// `<<`, by the count modulo 64.
    ShiftLeft,
    /// Signed `>>`, by the count modulo 64.
    ShiftRight,
}

/// An operation on each pair of lanes. Comparisons give masks: all ones or all zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VectorOp {
    /// Any lane.
    Add,
    /// Any lane.
    Subtract,
    /// Any lane but `I8` and `I64`.
    Multiply,
    /// The 64-bit products of the unsigned low halves of `I64` lanes.
    MultiplyHalves,
    /// Floats.
    Divide,
    /// The second if it is less, and the first if not. Any lane but `I64`.
    Min,
    /// The second if it is greater, and the first if not. Any lane but `I64`.
    Max,
    /// Integers of up to 32 bits.
    MinUnsigned,
    /// On bits.
    And,
    /// `first & !second`, on bits.
    AndNot,
    /// On bits.
    Or,
    /// On bits.
    Xor,
    /// Any lane.
    Less,
    /// Floats.
    LessOrEqual,
    /// Any lane.
    Equal,
}

/// A shift of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShiftOp {
    /// `<<`
    Left,
    /// Unsigned `>>`.
    Right,
    /// Signed `>>`. Not for `I64`.
    RightSigned,
}

impl Address {
    pub(crate) fn displaced(self, elements: i64) -> Self {
        Self {
            displacement: self.displacement + (elements * self.lane.bytes() as i64) as i32,
            ..self
        }
    }
}

impl Test {
    /// The values that it reads.
    pub fn operands(self) -> SmallVec<[Value; 4]> {
        match self {
            Self::Less(a, b) | Self::Below(a, b) | Self::Equal(a, b) => smallvec![a, b],
            Self::Any(mask) => smallvec![mask],
        }
    }
}

impl Op {
    /// The values that it reads.
    pub fn operands(&self) -> SmallVec<[Value; 4]> {
        let of = |address: Address| [address.base].into_iter().chain(address.index);
        match *self {
            Self::Arguments | Self::Int(_) | Self::Constant(_) => smallvec![],
            Self::BitCount(a)
            | Self::Splat(_, a)
            | Self::Absolute(_, a)
            | Self::Reverse(_, a)
            | Self::ToFloats(a) => {
                smallvec![a]
            }
            Self::Scalar(_, a, b)
            | Self::Gather(_, a, b)
            | Self::Vector(_, _, a, b)
            | Self::Shift(_, _, a, b) => smallvec![a, b],
            Self::Apply(_, [a, b, c], mask) => smallvec![a, b, c, mask],
            Self::Blend(mask, a, b) => smallvec![mask, a, b],
            Self::Select(test, a, b) => test.operands().into_iter().chain([a, b]).collect(),
            Self::Load(address) | Self::LoadSplat(address) | Self::LoadVector(address) => {
                of(address).collect()
            }
            Self::Store(address, value)
            | Self::StoreFirst(address, value)
            | Self::StoreVector(address, value) => of(address).chain([value]).collect(),
        }
    }

    /// Whether it writes to memory, and gives no value.
    pub fn is_store(&self) -> bool {
        matches!(
            self,
            Self::Store(..) | Self::StoreFirst(..) | Self::StoreVector(..)
        )
    }

    pub(super) fn is_pure(&self) -> bool {
        !self.is_store()
            && !matches!(
                self,
                Self::Load(_) | Self::LoadSplat(_) | Self::LoadVector(_) | Self::Gather(..)
            )
    }

    pub(super) fn gives_vector(&self) -> bool {
        !matches!(
            self,
            Self::Arguments
                | Self::Int(_)
                | Self::Scalar(..)
                | Self::BitCount(_)
                | Self::Select(..)
                | Self::Load(_)
        )
    }
}

impl ScalarOp {
    /// The result, or `None` for a division by zero.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::MultiplyHigh => ((u128::from(a as u64) * u128::from(b as u64)) >> 64) as i64,
            Self::Divide => (a as u64).checked_div(b as u64)? as i64,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
        })
    }
}
