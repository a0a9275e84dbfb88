//! The ways in which evaluation stops without a value.

use std::fmt;

use subproblem_limits::Halt;
use subproblem_syntax::{self as syntax, Span};

use crate::{ExceptionKind, Value};

/// A visitor to the playground has not installed our package.
const USE_PYTHON: &str = match cfg!(target_family = "wasm") {
    true => "run the program with Python itself, since the playground has only a part of it",
    false => {
        "run the script with Python, and have its recursion use `from subproblem import cache`"
    }
};

/// The result of evaluating anything.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What stopped evaluation, and where. It is one word, so that results stay small.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    span: Option<Span>,
    state: Option<String>,
    hint: Option<String>,
}

/// The kinds of [`Error`]. A program can catch only an exception.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ErrorKind {
    /// The program raised.
    #[error("{0}")]
    Exception(Exception),
    /// The text was not accepted.
    #[error("{0}")]
    Syntax(syntax::ErrorKind),
    /// The program needs something outside the subset, named as in "the module `os`".
    #[error("{0} is not supported")]
    Unsupported(String),
    /// A limit was reached.
    #[error("{0}")]
    Halt(Halt),
    /// A state depends on itself. The list starts and ends with it; a long middle is one `...`.
    #[error("a state depends on itself: {}", .0.join(" -> "))]
    Cycle(Vec<String>),
    /// The program called `sys.exit` with this status.
    #[error("the program exited with status {0}")]
    Exit(i32),
    /// Compiled code has answered a call that was being interpreted. It never leaves this crate.
    #[error("the interpreted call was overtaken")]
    Overtaken,
}

/// A Python exception. It displays as the last line of a traceback.
#[derive(Clone, Debug)]
pub struct Exception {
    /// Its class, or the nearest built-in ancestor of that.
    pub kind: ExceptionKind,
    /// Its `str`.
    pub message: String,
    /// Its instance, if the program has made or caught it.
    pub instance: Option<Value>,
}

impl fmt::Display for Exception {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let instance = self.instance.as_ref();
        out.write_str(instance.map_or(self.kind.name(), Value::type_name))?;
        if !self.message.is_empty() {
            write!(out, ": {}", self.message)?;
        }
        Ok(())
    }
}

macro_rules! shorthands {
    ($($name:ident => $kind:ident,)*) => {$(
        #[doc = concat!("Raises `", stringify!($kind), "`.")]
        #[cold]
        pub fn $name(message: impl Into<String>) -> Self {
            Self::raise(ExceptionKind::$kind, message)
        }
    )*};
}

impl Error {
    /// Raises a built-in exception.
    #[cold]
    pub fn raise(kind: ExceptionKind, message: impl Into<String>) -> Self {
        Self::from(ErrorKind::Exception(Exception {
            kind,
            message: message.into(),
            instance: None,
        }))
    }

    shorthands! {
        attribute_error => AttributeError,
        index_error => IndexError,
        overflow => OverflowError,
        type_error => TypeError,
        value_error => ValueError,
        zero_division => ZeroDivisionError,
    }

    /// Refuses a construct, named so that "is not supported" can follow.
    #[cold]
    pub fn unsupported(construct: impl Into<String>) -> Self {
        ErrorKind::Unsupported(construct.into()).into()
    }

    /// Refuses a part of the standard library, and says how to have it all the same.
    #[cold]
    pub fn only_in_cpython(construct: impl Into<String>) -> Self {
        Self::unsupported(construct).advising(USE_PYTHON)
    }

    /// Refuses a way of reading a file.
    #[cold]
    pub fn without_files(construct: &str) -> Self {
        Self::unsupported(construct).advising(format!(
            "send the file to standard input and read `sys.stdin`, or {USE_PYTHON}"
        ))
    }

    /// Adds advice.
    pub fn advising(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// What happened.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// Whether it is an exception that `except kind` would catch.
    pub fn is(&self, kind: ExceptionKind) -> bool {
        matches!(self.kind(), ErrorKind::Exception(raised) if raised.kind.is_subclass(kind))
    }

    /// The innermost piece of source that was running.
    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    /// The innermost state of a recurrence that was being solved, such as `go(6)`.
    pub fn state(&self) -> Option<&str> {
        self.0.state.as_deref()
    }

    /// Advice that is no part of Python's message, such as "did you mean `total`?".
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// Sets the span, unless an inner one is known.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Sets the state.
    pub fn in_state(mut self, state: String) -> Self {
        self.0.state = Some(state);
        self
    }

    /// Suggests the closest of `known` to a name that was not found, if any is close.
    pub fn suggesting<'a>(mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let distance = |other: &str| strsim::osa_distance(name, other);
        let others = known.into_iter().filter(|other| *other != name);
        let closest = others.min_by_key(|other| distance(other));
        self.0.hint = closest
            .filter(|other| distance(other) <= name.chars().count() / 3)
            .map(|other| format!("did you mean `{other}`?"))
            .or(self.0.hint.take());
        self
    }
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Details {
            kind,
            span: None,
            state: None,
            hint: None,
        }))
    }
}

impl From<Halt> for Error {
    #[cold]
    fn from(halt: Halt) -> Self {
        ErrorKind::Halt(halt).into()
    }
}

impl From<syntax::Error> for Error {
    fn from(error: syntax::Error) -> Self {
        Self::from(ErrorKind::Syntax(error.kind)).at(error.span)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::raise(ExceptionKind::OSError, error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(out)
    }
}

impl std::error::Error for Error {}
