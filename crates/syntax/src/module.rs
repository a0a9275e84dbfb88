//! A module: its texts, its global names, and the way in.

use std::sync::Arc;

use ruff_python_ast::PythonVersion;
use ruff_python_parser::{Mode, ParseOptions, parse_unchecked};

use crate::convert::{self, Globals, Namespace, Role};
use crate::{
    Error, ErrorKind, Function, GlobalId, Name, SourceMap, Span, diagnosis, encoding, nesting,
};

/// The longest text that is accepted, in bytes.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;

/// The greatest depth of a tree, counting statements and expressions together.
pub const MAX_NESTING: usize = 500;

/// Room to convert and drop the deepest tree that is parsed, whatever stack the caller has.
/// WebAssembly keeps most of each frame on the host's stack.
const STACK_BYTES: usize = match cfg!(target_family = "wasm") {
    true => 1 << 20,
    false => 32 << 20,
};

/// The texts and the global names of one program.
#[derive(Clone, Debug, Default)]
pub struct Module {
    sources: SourceMap,
    globals: Globals,
}

impl Module {
    /// A module with no text yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Parses a file.
    pub fn parse_file(&mut self, name: &str, text: &str) -> Result<Arc<Function>, Error> {
        self.parse(Role::File, name, 1, text)
    }

    /// Parses an expression into a function that returns its value.
    pub fn parse_expression(&mut self, name: &str, text: &str) -> Result<Arc<Function>, Error> {
        self.parse(Role::Expression, name, 1, text.trim())
    }

    /// Parses a doctest example that starts on `line` of the file `name`. Its expression
    /// statements become calls of [`Intrinsic::Display`](crate::Intrinsic::Display).
    pub fn parse_example(
        &mut self,
        name: &str,
        line: usize,
        text: &str,
    ) -> Result<Arc<Function>, Error> {
        self.parse(Role::Example, name, line, text)
    }

    fn parse(
        &mut self,
        role: Role,
        name: &str,
        line: usize,
        text: &str,
    ) -> Result<Arc<Function>, Error> {
        if text.len() > MAX_SOURCE_BYTES {
            let span = self.sources.add(name, line, "");
            return Err(Error {
                kind: ErrorKind::TooLarge,
                span,
            });
        }
        let whole = self.sources.add(name, line, text);
        let text = self.sources.text(whole);
        check_text(text, whole)?;
        if role == Role::File {
            encoding::check(text, whole)?;
        }
        stacker::maybe_grow(STACK_BYTES, STACK_BYTES, || {
            let mode = if role == Role::Expression {
                Mode::Expression
            } else {
                Mode::Module
            };
            let options = ParseOptions::from(mode).with_target_version(PythonVersion::PY311);
            let parsed = parse_unchecked(text, options);
            if let Some(first) = parsed.errors().first() {
                return Err(diagnosis::explain(first, parsed.tokens(), text, whole));
            }
            if let Some(newer) = parsed.unsupported_syntax_errors().first() {
                return Err(Error::invalid(newer.to_string(), whole.part(newer.range)));
            }
            convert::top_level(parsed.syntax(), role, text, whole, &mut self.globals)
        })
    }

    /// Every text given so far, including those that were rejected.
    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    /// The name of each [`GlobalId`]. Parsing more text only ever appends to it.
    pub fn globals(&self) -> &[Name] {
        self.globals.names()
    }

    /// The global of this name, if any text mentions it.
    pub fn global(&self, name: &str) -> Option<GlobalId> {
        self.globals.get(name)
    }

    /// The global of this name, which is added if no text mentions it yet.
    pub fn declare_global(&mut self, name: &str) -> GlobalId {
        self.globals.declare(name)
    }

    /// Whether some text uses `id`, or `is` between two values that may be tuples.
    pub fn compares_identity(&self) -> bool {
        self.globals.compares_identity
    }

    /// Whether some call in some text may have a keyword argument of this name.
    pub fn may_pass_keyword(&self, name: &Name) -> bool {
        let keywords = &self.globals.keywords;
        keywords.contains(&None) || keywords.contains(&Some(name.clone()))
    }

    /// Notes that a global is bound. Fails if a text relies on the builtin of that name.
    pub fn bind_global(&mut self, name: &str) -> bool {
        self.globals.bind(&name.into())
    }

    /// Gives the next texts the globals of another file, until [`Module::leave_namespace`].
    pub fn enter_namespace(&mut self) -> Namespace {
        self.globals.enter_namespace()
    }

    /// Goes back to the globals from before [`Module::enter_namespace`].
    pub fn leave_namespace(&mut self, outer: Namespace) {
        self.globals.leave_namespace(outer);
    }

    /// The present globals, and whether some text binds each.
    pub fn namespace(&self) -> Vec<(Name, GlobalId, bool)> {
        self.globals.namespace()
    }

    /// Gives later texts globals of their own, as `doctest` does for each docstring.
    pub fn start_namespace(&mut self) {
        self.globals.start_namespace();
    }
}

/// The checks that come before parsing.
fn check_text(text: &str, whole: Span) -> Result<(), Error> {
    let at = |offset: usize| {
        let start = whole.start + offset as u32;
        Span {
            start,
            end: start + 1,
        }
    };
    if let Some(offset) = text.find('\0') {
        return Err(Error::invalid(
            "source code cannot contain null bytes",
            at(offset),
        ));
    }
    match nesting::too_deep(text) {
        Some((limit, offset)) => Err(Error {
            kind: ErrorKind::TooDeep(limit),
            span: at(offset),
        }),
        None => Ok(()),
    }
}
