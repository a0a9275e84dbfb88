//! Why a program was refused or did not finish.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use subproblem_interpreter as vm;
use subproblem_limits::{Ceiling, Halt};
use subproblem_syntax::{self as syntax, SourceMap};

use crate::Options;

/// The playground's limit is fixed.
const MEMORY_HINT: &str = match cfg!(target_family = "wasm") {
    true => "check that every path reaches a base case",
    false => "check that every path reaches a base case, or raise the limit",
};

/// What went wrong, and where. It displays as one line; [`Error::render`] adds the source.
///
/// ```
/// use subproblem::{Call, ErrorKind, Options, Program};
///
/// let program = Program::new("share.py", "def share(n):\n    return 60 // n\n")?;
/// let error = program.run(&Call::expression("share(0)"), &Options::new()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Raised);
/// assert_eq!(error.exception(), Some("ZeroDivisionError"));
/// assert_eq!(error.location().unwrap().to_string(), "share.py:2:12");
/// assert!(error.render().contains("2 |     return 60 // n"));
/// # Ok::<(), subproblem::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    location: Option<Location>,
    state: Option<String>,
    hint: Option<String>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not valid Python.
    Syntax,
    /// The program is outside the supported subset of Python, or too long or too deeply nested.
    Unsupported,
    /// The values of a [`Call`](crate::Call) don't fit the function's parameters.
    Arguments,
    /// The program raised an exception.
    Raised,
    /// A state depends on itself.
    Cycle,
    /// The program called `sys.exit` with this status. A script that exits with 0 has succeeded.
    Exited(i32),
    /// The time limit was reached.
    TimeLimit,
    /// The memory limit was reached.
    MemoryLimit,
    /// [`Options::on_progress`] asked the run to stop.
    Cancelled,
    /// The engine itself failed.
    Internal,
}

/// A place in a program. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The program's name, or `<call>`.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    line_text: String,
    highlight: Range<usize>,
}

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place. For an exception, the last line of Python's traceback.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The class of the exception that was raised, such as `IndexError`.
    pub fn exception(&self) -> Option<&str> {
        let class = self.message().split(':').next();
        class.filter(|_| self.kind() == ErrorKind::Raised)
    }

    /// The source to blame.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The state of a recurrence that was being solved, such as `go(6)`.
    pub fn state(&self) -> Option<&str> {
        self.0.state.as_deref()
    }

    /// Advice on how to mend it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The whole message, with its place, its source line and any advice, as plain text.
    pub fn render(&self) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(self.message()));
        if let Some(location) = self.location() {
            group = group.element(
                Snippet::source(&location.line_text)
                    .path(&location.file)
                    .line_start(location.line)
                    .annotation(AnnotationKind::Primary.span(location.highlight.clone())),
            );
        }
        let state = self
            .state()
            .map(|state| Level::NOTE.message(format!("while solving {state}")));
        let hint = self.0.hint.as_ref().map(|hint| Level::HELP.message(hint));
        Renderer::plain().render(&[group.elements(state).elements(hint)])
    }

    pub(crate) fn with_hint(mut self, hint: String) -> Self {
        self.0.hint = Some(hint);
        self
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            location: None,
            state: None,
            hint: None,
        }))
    }

    pub(crate) fn halted(halt: Halt, options: &Options) -> Self {
        match (halt, options.time_limit) {
            (Halt::Interrupted, _) => Self::new(ErrorKind::Cancelled, halt.to_string()),
            (Halt::Time, None) => Self::new(ErrorKind::TimeLimit, halt.to_string()),
            (Halt::Time, Some(limit)) => {
                let message = format!("the time limit of {} s was reached", limit.as_secs_f64());
                Self::new(ErrorKind::TimeLimit, message)
            }
            (Halt::Memory, _) if let Some(ceiling) = options.ceiling => Self::beneath(ceiling),
            (Halt::Memory, _) => {
                let message = format!(
                    "the memory limit of {} MB was reached",
                    options.memory_limit >> 20
                );
                Self::new(ErrorKind::MemoryLimit, message)
            }
        }
    }

    /// The error of a run that has stopped short of a limit of the system's.
    pub(crate) fn beneath(ceiling: Ceiling) -> Self {
        let message = format!("{ceiling} leaves too little memory for this run");
        Self::new(ErrorKind::MemoryLimit, message)
    }

    /// Copies out of the interpreter's error all that must outlive the interpreter.
    pub(crate) fn describe(error: &vm::Error, sources: &SourceMap, options: &Options) -> Self {
        let of_kind = |kind| Self::new(kind, error.to_string());
        let Self(mut details) = match error.kind() {
            vm::ErrorKind::Halt(halt) => Self::halted(*halt, options),
            vm::ErrorKind::Exception(_) => of_kind(ErrorKind::Raised),
            vm::ErrorKind::Syntax(syntax::ErrorKind::Invalid(_)) => of_kind(ErrorKind::Syntax),
            vm::ErrorKind::Syntax(_) | vm::ErrorKind::Unsupported(_) => {
                of_kind(ErrorKind::Unsupported)
            }
            vm::ErrorKind::Cycle(_) => of_kind(ErrorKind::Cycle),
            vm::ErrorKind::Exit(status) => of_kind(ErrorKind::Exited(*status)),
            _ => of_kind(ErrorKind::Internal),
        };
        details.location = error.span().map(|span| Location::new(sources.locate(span)));
        details.state = error.state().map(str::to_owned);
        details.hint = error.hint().map(str::to_owned);
        if details.kind == ErrorKind::MemoryLimit && details.state.is_some() {
            details.hint = Some(MEMORY_HINT.into());
        }
        if details
            .message
            .starts_with("SyntaxError: invalid character")
        {
            details.hint = (details.location.as_ref()).and_then(|it| plain_spelling(it.text()));
        }
        Self(details)
    }
}

/// Advice on a character that a word processor or a web page has put in place of Python's.
fn plain_spelling(text: &str) -> Option<String> {
    let plain = match text.chars().next()? {
        '“' | '”' | '„' | '″' => "straight quotes, `\"`,",
        '‘' | '’' | '′' | '´' => "straight quotes, `'`,",
        '−' | '–' | '—' => "`-`",
        '×' | '·' => "`*`",
        '÷' => "`/`",
        '≤' => "`<=`",
        '≥' => "`>=`",
        '≠' => "`!=`",
        '∞' => "`float(\"inf\")`",
        space if space.is_whitespace() => "an ordinary space",
        _ => return None,
    };
    Some(format!("type {plain} instead"))
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.location() {
            write!(formatter, "{location}: ")?;
        }
        formatter.write_str(self.message())?;
        match self.state() {
            Some(state) => write!(formatter, " (while solving {state})"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

impl Location {
    /// The part of the line that is to blame, from [`Location::column`] on.
    pub fn text(&self) -> &str {
        self.line_text
            .get(self.highlight.clone())
            .unwrap_or_default()
    }

    fn new(location: syntax::Location<'_>) -> Self {
        Self {
            file: location.file.to_owned(),
            line: location.line,
            column: location.column,
            line_text: location.line_text.to_owned(),
            highlight: location.highlight,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}
