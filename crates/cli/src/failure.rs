//! The ways in which a command fails, and their exit statuses.

use std::io;

use subproblem::ErrorKind;

use crate::input::InputError;
use crate::output;

pub const SUCCESS: i32 = 0;

/// The documented exit statuses, other than success.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// The program raised, went round a cycle, or failed a test.
    Failed = 1,
    /// Bad usage, bad input or an unsupported construct.
    Refused = 2,
    /// A time or memory limit.
    Limit = 3,
    /// Ctrl-C, as shells report it.
    Interrupted = 130,
}

impl From<ErrorKind> for Status {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Syntax | ErrorKind::Unsupported | ErrorKind::Arguments => Self::Refused,
            ErrorKind::TimeLimit | ErrorKind::MemoryLimit => Self::Limit,
            ErrorKind::Cancelled => Self::Interrupted,
            _ => Self::Failed,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Words on the command line that parse, but make no sense together.
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Program(#[from] subproblem::Error),
    #[error(transparent)]
    Classic(#[from] subproblem::catalogue::Error),
    /// The user has already been told.
    #[error("the command failed")]
    Reported(Status),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    pub fn status(&self) -> Status {
        match self {
            Self::Program(error) => error.kind().into(),
            Self::Classic(error) => error.kind().into(),
            Self::Reported(status) => *status,
            Self::Input(InputError::TimeLimit { .. }) => Status::Limit,
            Self::Usage(_) | Self::Input(_) | Self::Output(_) => Status::Refused,
        }
    }

    /// Tells the user, and gives the process's exit status.
    pub fn report(&self) -> i32 {
        match self {
            // A reader such as `head` has all that it wants.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return SUCCESS;
            }
            Self::Program(_) if crate::watch::pipe_is_closed() => return SUCCESS,
            Self::Program(error) => output::note(error.render()),
            Self::Reported(_) => {}
            _ => output::note(format_args!("error: {self}")),
        }
        self.status() as i32
    }
}
