//! Why a function can't be compiled.

use subproblem_syntax::{Name, Span};

/// What prevents lowering, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Refusal {
    /// What.
    pub cause: Cause,
    /// Where.
    pub span: Span,
}

/// What prevents lowering.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// A piece of the language that only the interpreter has.
    #[error("it uses {0}")]
    Construct(&'static str),
    /// A statement or a kind of function that no pure recursion needs.
    #[error("it uses {0}")]
    Statement(&'static str),
    /// A function or method that only the interpreter has, at least for these arguments.
    #[error("this call of `{0}` is not compiled")]
    Call(Name),
    /// An operation on values of a kind that it is not compiled for.
    #[error("{0} is not compiled for such values")]
    Operands(&'static str),
    /// A store to data that the function did not make.
    #[error("it changes data that outlives the call")]
    Impure,
    /// A store to a global, or to a variable of an outer function.
    #[error("it assigns to a variable that outlives the call")]
    OuterVariable,
    /// Values that have no common representation.
    #[error("it keeps values of unlike kinds in one place")]
    Mixed,
    /// A container that is changed while it may have two names.
    #[error("it shares a container that it changes")]
    Shared,
    /// A result that the caller could change.
    #[error("it returns a list")]
    MutableResult,
    /// An argument that `@cache` refuses.
    #[error("an argument is not hashable, or has an equality of its own")]
    Unhashable,
    /// States such as `f(1)` and `f(True)` that are equal but may give different results.
    #[error("the result may depend on which of two equal arguments, such as 1 and True, is given")]
    EqualArguments,
    /// An int beyond a machine word.
    #[error("it uses an integer beyond 64 bits")]
    BigInteger,
    /// An operator or a function that is given an instance of the class with this name.
    #[error("it does arithmetic on a `{0}`")]
    Object(Name),
    /// An attribute that is missing, or that only the interpreter can read.
    #[error("`{0}` is not a plain attribute")]
    Attribute(Name),
    /// `is`, on values whose identity is CPython's own affair.
    #[error("it uses `is` on values that are neither `None`, bools nor objects")]
    Identity,
    /// An operation that NumPy may do otherwise.
    #[error(transparent)]
    NumPy(#[from] crate::NumPyTrap),
    /// Code or data beyond what is worth compiling.
    #[error("its code or data is too large")]
    TooLarge,
}
