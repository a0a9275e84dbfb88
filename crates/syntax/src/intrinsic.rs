//! The functions that stand in the tree for syntax that has no node of its own.

/// A builtin that the tree calls through a global. No program can spell its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// Shows the value of an expression statement in a doctest example, and keeps it in `_`.
    Display,
    /// The length of a value that a sequence pattern can match, and -1 for any other.
    SequenceLength,
    /// Refuses a `with` statement that has been reached.
    With,
}

impl Intrinsic {
    /// The name of its global.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Display => "<display>",
            Self::SequenceLength => "<sequence length>",
            Self::With => "<with>",
        }
    }
}
