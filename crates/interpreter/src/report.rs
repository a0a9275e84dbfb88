//! What a run tells about its recurrences.

use std::rc::Rc;

use subproblem_syntax::{Name, Span};

/// A way of solving a recurrence, from the lowest to the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strategy {
    /// Evaluated here.
    Interpret,
    /// Native code, top-down.
    Memo,
    /// Native code, bottom-up.
    Table,
    /// A linear step raised to a power.
    Jump,
}

impl Strategy {
    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Interpret => "interpret",
            Self::Memo => "memo",
            Self::Table => "table",
            Self::Jump => "jump",
        }
    }
}

/// Why a recurrence did not get a higher strategy.
#[derive(Clone, Debug)]
pub struct Reason {
    /// What is in the way.
    pub cause: Cause,
    /// The source to blame, which is the definition if no part of it is.
    pub span: Span,
}

/// What is in the way of a higher strategy. It shows as a clause in lower case.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Cause {
    /// The run is too short to pay for compiling.
    #[error("interpreting so few calls is quicker than compiling")]
    FewCalls,
    /// The running call has changed data, or used input or output.
    #[error("it has side effects")]
    SideEffects,
    /// A debt has been paid because its data changed.
    #[error("its data changed while its cache had entries")]
    DataChanged,
    /// It reaches something whose changes can't be watched.
    #[error("it can reach an iterator or the memo of another function")]
    Unwatchable,
    /// A cache that it reaches may disagree with compiled code.
    #[error("the cache of `{0}` {1}")]
    Cache(Name, CacheDoubt),
    /// Its hand-made memo may be more than a cache.
    #[error("the memo `{0}` {1}")]
    Memo(Name, MemoDoubt),
    /// The key of its hand-made memo lacks an argument that matters.
    #[error("the key of `{0}` leaves out `{1}`")]
    KeyOmits(Name, Name),
    /// The compiler's own reason, whose type the interpreter doesn't know.
    #[error("{0}")]
    Compiler(Rc<dyn std::error::Error>),
}

/// Why a cache may disagree with compiled code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum CacheDoubt {
    #[error(
        "has entries from before its data changed, or before a cache that it calls was cleared"
    )]
    Stale,
    #[error("has keys with numbers of too many types")]
    TooManyTypes,
    #[error("has had an entry for `-0.0`, which `0.0` would find")]
    MinusZero,
    #[error("has had an entry for a complex number, which a real one may find")]
    Complex,
    #[error("is hand-made, and is filled by another recursion")]
    FilledByAnother,
    #[error("would keep traces of the calls made so far")]
    KeepsTraces,
}

/// Why a hand-made memo may be more than a cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum MemoDoubt {
    #[error("has entries from calls that failed")]
    FailedCalls,
    #[error("is not the same in every call")]
    Varies,
    #[error("is also used outside the function")]
    UsedOutside,
    #[error("is not empty but for a few base cases")]
    NotEmpty,
    #[error("is also held by something else")]
    Shared,
    #[error("is given a negative index, which shares an entry with the far end")]
    Wraps,
    #[error("has a key that can't be hashed")]
    Unhashable,
}

impl Cause {
    /// The reason that blames `span` for this.
    pub fn at(self, span: Span) -> Reason {
        Reason { cause: self, span }
    }
}

impl Reason {
    /// A reason of the compiler's.
    pub fn of_compiler(cause: impl std::error::Error + 'static, span: Span) -> Self {
        Cause::Compiler(Rc::new(cause)).at(span)
    }

    /// The compiler's reason, if this is one and has that type.
    pub fn downcast<T: std::error::Error + 'static>(&self) -> Option<&T> {
        match &self.cause {
            Cause::Compiler(cause) => cause.downcast_ref(),
            _ => None,
        }
    }
}

/// What stood for a loop, in a table whose cells shared its work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shortcut {
    /// Such as "prefix sums".
    pub name: &'static str,
    /// The loop.
    pub span: Span,
    /// The loop's term, split into the reductions that were shared, as Python.
    pub splits: Vec<String>,
    /// The complexity with the loop.
    pub before: String,
    /// The complexity with the shortcut.
    pub after: String,
}

/// How one recurrence was solved, summed over every function that its definition made.
#[derive(Clone, Debug)]
pub struct Report {
    /// The function's name.
    pub name: Name,
    /// Its definition.
    pub span: Span,
    /// The strategy that solved the most states.
    pub strategy: Strategy,
    /// The states solved.
    pub states: u64,
    /// What kept it from a higher strategy.
    pub reason: Option<Reason>,
    /// The shortcuts that its tables took.
    pub shortcuts: Vec<Shortcut>,
}
