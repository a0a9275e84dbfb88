//! Why a recurrence gets no table.

use subproblem_recurrence::Origin;

/// The reason that a table was not used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Decline {
    /// The body has something that only the top-down strategies do, and perhaps one place to blame.
    #[error("a table can't hold {0}")]
    Unsupported(Construct, Option<Origin>),
    /// The state is empty or too large.
    #[error("a table needs a state of one to six integers")]
    Dimensions,
    /// No finite region was found.
    #[error("no bounds were found for the states that the recursion may reach")]
    Unbounded,
    /// No loop nest puts every callee first.
    #[error("no order of loops was found that solves each state after those that it needs")]
    Unordered,
    /// The values don't fit any lane.
    #[error("the values don't fit 64-bit cells")]
    TooWide,
    /// The table would not fit in memory.
    #[error("a table would be too large: about {0:.1e} cells")]
    TooLarge(f64),
    /// Top-down finished in a small part of the time that the table would take.
    #[error("a table would be too sparse: the recursion reaches few of its {0:.1e} cells")]
    TooSparse(f64),
    /// Top-down finished before a table was worth planning.
    #[error("the recursion finished before a table would have paid off")]
    TooSmall,
    /// The root's cell did not settle the answer.
    #[error("the table could not settle the answer, which faults or has an uncertain type")]
    Unsettled,
}

impl Decline {
    /// The source to blame, unless the reason lies in the recurrence as a whole.
    pub fn origin(&self) -> Option<Origin> {
        match *self {
            Self::Unsupported(_, origin) => origin,
            _ => None,
        }
    }

    /// Blames a piece of source for a construct, unless a part of that piece has been blamed.
    pub(crate) fn within(self, origin: impl FnOnce() -> Option<Origin>) -> Self {
        match self {
            Self::Unsupported(construct, None) if construct != Construct::LongBody => {
                Self::Unsupported(construct, origin())
            }
            _ => self,
        }
    }
}

/// Something that a formula can't express, or that a table can't be filled with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum Construct {
    #[error("an argument of more than one type")]
    MixedArgument,
    #[error("an argument that only counts the bits of another, without being mostly empty")]
    RedundantCount,
    #[error("a call or a subscript that depends on another call's result")]
    DependentAddress,
    #[error("a body that always fails")]
    FailingBody,
    #[error("a body this long")]
    LongBody,
    #[error("a loop whose number of rounds is not known when it starts")]
    OpenLoop,
    #[error("a step this large")]
    LargeStep,
    #[error("a loop that reuses another's counter")]
    SharedCounter,
    #[error("this kind of statement")]
    Statement,
    #[error("a variable that is set on only some paths")]
    PartlySetVariable,
    #[error("a value whose type varies")]
    VaryingType,
    #[error("a library function, a container or a sequence")]
    Builtin,
    #[error("an integer operation on a float")]
    IntegerOperationOnFloat,
    #[error("a product that may be an int or a float")]
    MixedProduct,
    #[error("a power")]
    Power,
    #[error("a divisor that is not positive")]
    NonPositiveDivisor,
    #[error("this operation")]
    Operation,
}

impl From<Construct> for Decline {
    fn from(construct: Construct) -> Self {
        Self::Unsupported(construct, None)
    }
}
