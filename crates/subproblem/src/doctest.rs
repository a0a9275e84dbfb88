//! Runs the examples in a program's docstrings, as Python's `doctest` does.

mod matching;
mod parse;

use std::sync::Arc;

use subproblem_syntax::{Function, FunctionKind, Node, Span};

use self::parse::Written;
use crate::session::Session;
use crate::{Error, ErrorKind, Options, Program, Report, worker};

/// The results of a program's doctest examples.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tests {
    /// The examples that ran, in the order of their lines.
    pub examples: Vec<Example>,
    /// The recurrences that ran, over all the examples.
    pub functions: Vec<Report>,
}

/// One `>>>` example, and what it gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Example {
    /// The line of its `>>>`, from 1.
    pub line: usize,
    /// Its code, without prompts.
    pub source: String,
    /// The output that the docstring gives.
    pub expected: String,
    /// What it printed, with the `repr` of each expression statement that is not `None`.
    pub actual: String,
    /// What stopped it, which may be an exception that it was expected to raise.
    pub error: Option<Error>,
    /// Whether it gave what was expected.
    pub passed: bool,
}

impl Program {
    /// Runs the doctest examples of the module, and of its functions, classes and methods.
    ///
    /// As in Python, the top level runs once, and each docstring gets its own copy of the globals.
    /// The limits apply to the whole: an example that reaches one is the last to run.
    ///
    /// ```
    /// use subproblem::{Options, Program};
    ///
    /// let source = "def double(n):\n  '''\n  >>> double(4)\n  9\n  '''\n  return 2 * n\n";
    /// let tests = Program::new("double.py", source)?.test(&Options::new())?;
    /// assert!(!tests.examples[0].passed);
    /// assert_eq!(tests.examples[0].actual, "8\n");
    /// # Ok::<(), subproblem::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the top level fails, or an example is malformed. A failing example is not an error.
    pub fn test(&self, options: &Options) -> Result<Tests, Error> {
        let program = self.clone();
        let mut options = options.clone();
        options.stdout = None;
        worker::run(&options, move |session| {
            let mut examples = run_docstrings(session, &program)?;
            examples.sort_by_key(|example| example.line);
            let functions = session.reports();
            Ok(Tests {
                examples,
                functions,
            })
        })
    }
}

fn run_docstrings(session: &mut Session, program: &Program) -> Result<Vec<Example>, Error> {
    program.connect(&mut session.vm);
    let code = session.attempt(|vm| {
        Ok(vm
            .module_mut()
            .parse_file(program.name(), program.source())?)
    })?;
    session.attempt(|vm| vm.run_text(&code))?;
    session.printed.take_text();
    let names = session.vm.module_mut().globals().to_vec();
    let globals: Vec<_> = names
        .iter()
        .filter_map(|name| Some((name, session.vm.global(name)?)))
        .collect();

    let mut examples = Vec::new();
    for (docstring, span) in docstrings(&code) {
        session.vm.module_mut().start_namespace();
        for (name, value) in &globals {
            session.vm.set_global(name, value.clone());
        }
        let first_line = session.vm.sources().locate(span).line;
        let written = parse::examples(&docstring, first_line).map_err(|error| {
            Error::new(ErrorKind::Syntax, format!("{}:{error}", program.name()))
        })?;
        for example in written
            .into_iter()
            .filter(|example| !example.directives.skip)
        {
            examples.push(run_example(session, program, example));
            if session.vm.poll().is_err() {
                return Ok(examples);
            }
        }
    }
    Ok(examples)
}

/// In Python's order, which is by name. It matters, because examples share the module's caches.
fn docstrings(module: &Function) -> Vec<(Arc<str>, Span)> {
    let mut owners = Vec::new();
    Node::Function(module).walk(&mut |node| match node {
        Node::Function(owner) => {
            owners.extend(owner.docstring.as_ref().map(|docstring| (owner, docstring)));
            // Python can't reach the docstring of a function that is nested in another.
            matches!(owner.kind, FunctionKind::TopLevel | FunctionKind::Class)
        }
        _ => true,
    });
    owners.sort_by_key(|(owner, _)| (owner.kind != FunctionKind::TopLevel, &owner.qualified_name));
    owners
        .into_iter()
        .map(|(_, docstring)| docstring.clone())
        .collect()
}

fn run_example(session: &mut Session, program: &Program, written: Written) -> Example {
    let result =
        session.attempt(|vm| vm.run_example(program.name(), written.line, &written.source));
    let mut actual = session.printed.take_text();
    if !actual.is_empty() && !actual.ends_with('\n') {
        actual.push('\n');
    }
    let error = result.err();
    let passed = match &error {
        None => written
            .directives
            .output_matches(&written.expected, &actual),
        Some(error) => (written.directives).error_matches(&written.expected, error),
    };
    Example {
        line: written.line,
        source: written.source,
        expected: written.expected,
        actual,
        error,
        passed,
    }
}
