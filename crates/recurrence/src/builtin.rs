//! The operations beyond arithmetic: library functions, sequences and scratch containers.

use crate::{AliasClass, Elementary, FunctionId, Type};

/// An operation on a list of operands. One that Python would refuse faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// Whether the operand's Python type is `bool`, `int` or `float`, as the type says.
    Is(Type),
    /// The operand, which faults unless it has this type.
    Narrow(Type),
    /// A note that lowering leaves on the operand for its own analysis, and the type that it gives.
    /// A finished recurrence has none.
    Mark(u16, Type),
    /// `x.bit_length()`
    BitLength,
    /// `math.gcd(a, b)`
    Gcd,
    /// `math.comb(n, k)`
    Comb,
    /// `math.perm(n, k)`
    Perm,
    /// `math.isqrt(n)`
    Isqrt,
    /// `pow(base, exponent, modulus)`
    PowerModulo,
    /// A function of floats.
    Elementary(Elementary),
    /// The operand, which faults if it is an int that does not fit so many bits, signed or not.
    /// The type is the operand's.
    Fits(u8, bool, Type),
    /// `math.floor(x)`
    Floor,
    /// `math.ceil(x)`
    Ceil,
    /// The handle of a new sequence of the operands.
    Pack,
    /// The one handle of the sequence of the operands.
    Intern,
    /// As [`Builtin::Intern`], but -1 if that sequence has no handle yet.
    Locate,
    /// The length of a sequence.
    Length,
    /// The item of a sequence at a position.
    Item,
    /// The one handle of the part of a sequence with a given start and length.
    Slice,
    /// An operation on a container that lives as long as the current call.
    Scratch(ScratchId, ScratchOp),
    /// The handle of a new, empty object in the [`Heap`](crate::Heap). The operands include every
    /// handle that the code still needs.
    New(AliasClass),
    /// An operation on the object whose handle is the first operand. `Get` and `Set` take a
    /// subscript, which may be negative. `Entry` takes only a key, and a new one's item is pushed.
    Object(AliasClass, ScratchOp),
    /// Appends to an object, a given number of times, one item.
    Repeat(AliasClass),
    /// Appends to an object the items of another, from a position and of a given number.
    Copy(AliasClass),
    /// The condition of an `If` whose arms do the same. The first is one statement after some
    /// assignments that change no object. If one of those faults, the second arm runs instead.
    Speculate,
    /// What the code's caller gives for one of the functions, with a type, on these arguments.
    Ask(FunctionId, Type),
    /// Runs some rounds of a loop in vectors. Only a back end makes this, and numbers the loops.
    Strip(usize),
    /// One of the further results of the last [`Builtin::Strip`], and its type.
    Stripped(usize, Type),
}

/// One of a function's scratch containers, which are numbered from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScratchId(pub usize);

/// An operation on a scratch container: a list of numbers, each with an int key if it is a map.
/// Those that only change the container give zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScratchOp {
    /// Empties it. This comes before any other operation.
    Clear,
    /// The number of items.
    Length,
    /// The item at a position.
    Get,
    /// Replaces the item at a position.
    Set,
    /// Appends an item to a list.
    Push,
    /// Removes the item at a position, with its key, and gives it.
    Remove,
    /// Sorts a list of ints.
    Sort,
    /// Reverses a list.
    Reverse,
    /// The position of a key, or -1.
    Find,
    /// The position of a key, which is appended with the given item if it is new.
    Entry,
    /// The key at a position.
    Key,
    /// As [`Builtin::Intern`], for the items.
    Intern,
    /// As [`Builtin::Locate`], for the items.
    Locate,
}

impl Builtin {
    /// The ints that pass [`Builtin::Fits`].
    pub fn fitting(bits: u8, is_signed: bool) -> std::ops::Range<i64> {
        let first = if is_signed { -1 << (bits - 1) } else { 0 };
        first..first + (1 << bits)
    }
}
