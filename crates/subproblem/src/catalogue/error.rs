//! Why a classic problem was not solved.

use std::fmt::Display;

use crate::ErrorKind;

/// Why a classic problem was not solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No problem has this name.
    #[error("there is no problem called `{name}`{}", suggestion(*nearest))]
    #[non_exhaustive]
    UnknownProblem {
        /// The name that was given.
        name: String,
        /// What it may be a slip for.
        nearest: Option<&'static str>,
    },
    /// The problem has no argument of this name.
    #[error("there is no argument called `{name}`{}\nusage: {usage}", suggestion(*nearest))]
    #[non_exhaustive]
    UnknownArgument {
        /// The name that was given.
        name: String,
        /// What it may be a slip for.
        nearest: Option<&'static str>,
        /// The problem's name and arguments.
        usage: String,
    },
    /// Arguments that have no default were not given.
    #[error("missing `{}`\nexample: {example}", names.join("`, `"))]
    #[non_exhaustive]
    Missing {
        /// Their names.
        names: Vec<&'static str>,
        /// The problem's name and its built-in example.
        example: String,
    },
    /// An argument has the wrong form, or breaks the problem's rules.
    #[error("`{argument}` {reason}")]
    #[non_exhaustive]
    Invalid {
        /// The argument, or the place in it, such as `coins[2]`.
        argument: String,
        /// What is wrong, worded to follow that.
        reason: String,
    },
    /// Text that should be assignments is not.
    #[error("expected NAME=VALUE, but found `{0}`")]
    NotAssignment(String),
    /// A spreadsheet, or a number that is read by its conventions, is refused.
    #[error(transparent)]
    Sheet(#[from] super::sheet::Remark),
    /// The solver reached a limit, or was cancelled.
    #[error(transparent)]
    Stopped(subproblem_classics::Error),
}

impl Error {
    /// Whether the arguments were at fault, or which limit was reached.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Stopped(subproblem_classics::Error::MemoryLimit { .. }) => ErrorKind::MemoryLimit,
            Self::Stopped(subproblem_classics::Error::Cancelled) => ErrorKind::Cancelled,
            Self::Stopped(_) => ErrorKind::TimeLimit,
            _ => ErrorKind::Arguments,
        }
    }

    pub(super) fn invalid(argument: impl Display, reason: impl Into<String>) -> Self {
        Self::Invalid {
            argument: argument.to_string(),
            reason: reason.into(),
        }
    }
}

impl From<subproblem_classics::Error> for Error {
    fn from(error: subproblem_classics::Error) -> Self {
        match error {
            subproblem_classics::Error::Invalid {
                argument, reason, ..
            } => Self::invalid(argument, reason),
            error => Self::Stopped(error),
        }
    }
}

fn suggestion(nearest: Option<&str>) -> String {
    nearest.map_or(String::new(), |name| format!("; did you mean `{name}`?"))
}

/// As much of a user's text as a message should quote.
pub(super) fn excerpt(text: impl Display) -> String {
    let mut text = text.to_string();
    if let Some((end, _)) = text.char_indices().nth(60) {
        text.replace_range(end.., "...");
    }
    text
}
