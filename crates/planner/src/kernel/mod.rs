//! The machine-level form of a table's loops: scalar and vector instructions in basic blocks.
//!
//! A kernel fills one tile of a table. Each back end translates it almost one to one, so the choice
//! of instructions, the hoisting and the sharing are all done here, once.
//!
//! Scalars are 64-bit integers that wrap. There are no scalar floats: a float that is the same in
//! every lane serves as one.

mod builder;
mod op;
mod print;

pub(crate) use builder::Builder;
pub use op::{Address, Op, ScalarOp, ShiftOp, Test, VectorOp};

/// The result of an instruction, or a block's parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub u32);

impl Value {
    /// The result of [`Op::Arguments`], which is every kernel's first instruction.
    pub const ARGUMENTS: Self = Self(0);
}

/// The position of a block in [`Kernel::blocks`].
pub type BlockId = usize;

/// A function of one pointer, to its [`Argument`]s, that returns a [`Status`].
#[derive(Clone, Debug)]
pub struct Kernel {
    /// The entry is first, every block is reachable, and each comes after its dominators. The
    /// targets of a branch have no parameters and no other predecessor.
    pub blocks: Vec<Block>,
    /// Whether each value is a vector.
    pub is_vector: Vec<bool>,
    /// The size of a vector: a power of two, from 16 to [`WIDEST_VECTOR`].
    pub vector_bytes: usize,
}

/// A basic block.
#[derive(Clone, Debug)]
pub struct Block {
    /// Set by the jumps to it.
    pub parameters: Vec<Value>,
    /// Each with its result, which a store leaves unused.
    pub instructions: Vec<(Value, Op)>,
    /// Where it goes next.
    pub end: End,
    /// Whether it runs rarely, and belongs out of the way.
    pub cold: bool,
}

/// The last instruction of a block.
#[derive(Clone, Debug)]
pub enum End {
    /// Goes to a block with values for its parameters.
    Jump(BlockId, Vec<Value>),
    /// Goes to the first block if the test holds, and to the second if not.
    Branch(Test, BlockId, BlockId),
    /// Leaves the kernel.
    Return(Status),
}

impl End {
    /// The blocks that may run next.
    pub fn successors(&self) -> Vec<BlockId> {
        match *self {
            Self::Jump(target, _) => vec![target],
            Self::Branch(_, yes, no) => vec![yes, no],
            Self::Return(_) => vec![],
        }
    }
}

/// How a kernel ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The tile is filled.
    Done,
    /// A cell faulted.
    Fault,
    /// A cell was outside the range that its lane was chosen for.
    Overflow,
}

/// The 64-bit slots that a kernel's pointer leads to.
#[derive(Clone, Copy, Debug)]
pub enum Argument {
    /// The address of the first cell.
    Cells,
    /// The address of the first cell of the transposed copy.
    Mirror,
    /// The number of cells held.
    Length,
    /// Combined with a layer's number by `&`, gives its place. With one dimension, is added to it.
    Placement,
    /// The first layer to fill.
    FirstLayer,
    /// The layer to stop before.
    EndLayer,
    /// The first value of the tiled coordinate to fill in the first layer.
    TileStart,
    /// The value to stop before.
    TileEnd,
    /// How far the tile moves back with each layer.
    Skew,
    /// Set to 1 when a cell is poisoned because it overflowed.
    Overflowed,
    /// The first of the slots that the kernel may use as it likes. They hold one vector.
    Scratch = 10,
    /// The address of the first view of the data; the others follow.
    Views = 10 + (WIDEST_VECTOR / Argument::SLOT_BYTES) as isize,
}

impl Argument {
    /// The size of a slot.
    pub const SLOT_BYTES: usize = 8;

    /// Every argument, in the order of their slots.
    const ALL: [Self; 12] = [
        Self::Cells,
        Self::Mirror,
        Self::Length,
        Self::Placement,
        Self::FirstLayer,
        Self::EndLayer,
        Self::TileStart,
        Self::TileEnd,
        Self::Skew,
        Self::Overflowed,
        Self::Scratch,
        Self::Views,
    ];
}

/// The bytes in the widest vector that a kernel may have. Only its interpreter goes beyond 32.
pub const WIDEST_VECTOR: usize = 64;
/// The vectors in a chunk: enough to hide latency and loop overhead within 16 registers.
pub(crate) const CHUNK_VECTORS: usize = 4;
/// The most bytes that one load of a chunk covers. Packed cells may straddle one more byte.
pub(crate) const LONGEST_REACH: usize = CHUNK_VECTORS * WIDEST_VECTOR + 1;
pub(crate) const CACHE_LINE: usize = 64;

/// The bytes of readable memory that a kernel needs on each side of every buffer.
///
/// A load starts at most its reach from the buffer, and covers at most its reach from there, so it
/// stays within twice the longest reach. Whole cache lines keep the buffer aligned.
pub const PADDING: usize = (2 * LONGEST_REACH).next_multiple_of(CACHE_LINE);

/// The type of a vector's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// 8-bit integers.
    I8,
    /// 16-bit integers.
    I16,
    /// 32-bit integers.
    I32,
    /// Single floats, used only for small integers and infinities.
    F32,
    /// 64-bit integers.
    I64,
    /// Double floats.
    F64,
}

impl Lane {
    /// Every lane, narrowest first.
    pub const ALL: [Self; 6] = [
        Self::I8,
        Self::I16,
        Self::I32,
        Self::F32,
        Self::I64,
        Self::F64,
    ];

    /// The size of an element.
    pub fn bytes(self) -> usize {
        match self {
            Self::I8 => 1,
            Self::I16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }

    /// Whether the elements are floats.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The largest magnitude held exactly, leaving room for the infinities and for poison.
    pub(crate) fn capacity(self) -> i128 {
        match self {
            Self::F32 => (1 << 24) - 1,
            Self::F64 => (1 << 53) - 1,
            // The difference of two values must not wrap.
            Self::I64 => (1 << 62) - 2,
            _ => (1 << (8 * self.bytes() - 1)) - 2,
        }
    }

    /// The integer that stands for plus infinity, or for minus infinity.
    pub(crate) fn infinity(self, above: bool) -> i64 {
        (self.capacity() as i64 + 1) * if above { 1 } else { -1 }
    }

    /// The integer that marks a cell that faulted. Floats use NaN.
    pub(crate) fn poison(self) -> i64 {
        i64::MIN >> (64 - 8 * self.bytes())
    }

    /// The integer lane of the same size.
    pub fn as_int(self) -> Self {
        match self {
            Self::F32 => Self::I32,
            Self::F64 => Self::I64,
            int => int,
        }
    }

    /// The bytes of an element, least significant first, with `value` truncated or rounded.
    pub fn encode_int(self, value: i64) -> [u8; 8] {
        if self.is_float() {
            self.encode_float(value as f64)
        } else {
            value.to_le_bytes()
        }
    }

    /// The bits of the element that some bytes start with, sign-extended.
    pub fn decode_bits(self, bytes: &[u8]) -> i64 {
        let word = bytes.first_chunk().copied().unwrap_or_else(|| {
            let mut word = [0; 8];
            word[..self.bytes()].copy_from_slice(&bytes[..self.bytes()]);
            word
        });
        let spare = 64 - 8 * self.bytes();
        i64::from_le_bytes(word) << spare >> spare
    }

    /// The float that an element's bits stand for.
    pub fn decode_float(self, bits: i64) -> f64 {
        if self == Self::F32 {
            f32::from_bits(bits as u32).into()
        } else {
            f64::from_bits(bits as u64)
        }
    }

    /// The bytes of a float element, least significant first.
    pub fn encode_float(self, value: f64) -> [u8; 8] {
        if self == Self::F32 {
            u64::from((value as f32).to_bits()).to_le_bytes()
        } else {
            value.to_le_bytes()
        }
    }
}
