//! Internal to subproblem: a pure recursion as a small typed IR.
//!
//! A [`Recurrence`] is one or more Python functions specialised on the data that they read. Only
//! numbers are left: captured scalars are constants, and containers are flat [`Array`]s.
//!
//! **The law.** Evaluating the IR, in order, with unbounded integers, gives Python's value and type
//! or *faults*. A fault promises nothing: the caller falls back to the interpreter, which raises the
//! real exception or finds the real answer. So a back end may also fault whenever it likes, as on
//! a 64-bit overflow, but may never skip a fault or a call that evaluation reaches.

mod apply;
mod array;
mod builtin;
mod cell;
mod code;
mod effects;
mod elementary;
mod heap;
mod keys;
mod number;
mod origins;
mod print;
pub mod provenance;
mod sequences;
mod typing;
mod walk;

pub use array::{Array, Element, Elements, Packed};
pub use builtin::{Builtin, ScratchId, ScratchOp};
pub use cell::{AliasClass, Format};
pub use code::{BinaryOp, Comparison, Expr, Extremum, Local, Statement, UnaryOp};
pub use effects::Effects;
pub use elementary::{Elementary, Floats};
pub use heap::{Header, Heap};
pub use keys::Keys;
pub use number::{Number, Type};
pub use origins::{Origin, Origins};
pub use sequences::{SequenceTable, Sequences};

/// Functions that call only each other, with the data that they read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recurrence {
    /// The functions. Calls from outside enter the first.
    pub functions: Vec<Function>,
    /// The data.
    pub arrays: Vec<Array>,
    /// How the source reads each array at `{}`, for people to read. One may be empty or missing.
    pub array_names: Vec<String>,
    /// The strings, tuples and keys that the code knows by handle.
    pub sequences: Sequences,
    /// Where the code came from.
    pub origins: Origins,
    /// The one exception to the law, which the user may ask for.
    pub floats: Floats,
}

/// One function. Arguments that are passed down unchanged have become constants.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// The name in the source.
    pub name: String,
    /// The number of leading `locals` that are the state. Nearly always, each is only an int or
    /// only a bool. If not, states that compare equal share the result of the first one called.
    pub parameters: usize,
    /// The variables.
    pub locals: Vec<Variable>,
    /// Everything that the function may return.
    pub result: Type,
    /// The body. Falling off its end is a fault.
    pub body: Vec<Statement>,
}

/// A local variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// The name in the source, or empty for a temporary.
    pub name: String,
    /// Everything that the variable ever holds.
    pub holds: Type,
}

/// The position of a function in [`Recurrence::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub usize);

/// The position of an array in [`Recurrence::arrays`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayId(pub usize);
