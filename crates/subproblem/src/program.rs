//! A program, and the way to run it.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use subproblem_interpreter::{Finder, Interpreter};
use subproblem_syntax::Module;

use crate::{Call, Error, Options, Outcome, worker};

/// The text of a Python program whose syntax has been checked.
///
/// It is cheap to clone, and may be run from any thread, however small its stack. Each run starts
/// afresh, with empty caches.
#[derive(Clone, Debug)]
pub struct Program {
    name: Arc<str>,
    source: Arc<str>,
    modules: Option<Modules>,
}

#[derive(Clone)]
struct Modules(Arc<Finder>);

// A program stays safe to unwind past: the command's finder has no state to leave half changed.
impl UnwindSafe for Modules {}
impl RefUnwindSafe for Modules {}

impl fmt::Debug for Modules {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Modules")
    }
}

impl Program {
    /// Checks `source`, which messages will call `name`. Nothing is run.
    ///
    /// # Errors
    ///
    /// If it is not valid Python, or its syntax is outside the supported subset, or a limit of
    /// the system's leaves no room to run anything.
    pub fn new(name: &str, source: &str) -> Result<Self, Error> {
        // The stack can't be mapped where the system has no room for a worker.
        worker::limits(&Options::new().threads(1))?;
        stacker::grow(worker::STACK_BYTES, || {
            let mut module = Module::new();
            let parsed = module.parse_file(name, source).map(drop);
            parsed
                .map_err(|error| Error::describe(&error.into(), module.sources(), &Options::new()))
        })?;
        Ok(Self {
            name: name.into(),
            source: source.into(),
            modules: None,
        })
    }

    /// Lets it import other files, for the command. Given a module's name, `find` gives the name and
    /// the text of its file, if there is one, or why that can't be read. It may change in any release.
    #[doc(hidden)]
    #[must_use]
    pub fn importing(
        mut self,
        find: impl Fn(&str) -> Option<Result<(String, String), String>> + Send + Sync + 'static,
    ) -> Self {
        self.modules = Some(Modules(Arc::new(find)));
        self
    }

    /// Tells an interpreter that is about to run it where its imports are.
    pub(crate) fn connect(&self, vm: &mut Interpreter) {
        if let Some(Modules(finder)) = &self.modules {
            vm.set_finder(Arc::clone(finder));
        }
    }

    /// The name that messages give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Runs the program's top level, and then the call.
    ///
    /// # Errors
    ///
    /// If the program raises, goes round a cycle, needs something unsupported or reaches a limit.
    pub fn run(&self, call: &Call, options: &Options) -> Result<Outcome, Error> {
        if options.solutions.limit > 0 || options.solutions.count || options.tables {
            return self.run_with_solutions(call, options);
        }
        let (program, call) = (self.clone(), call.clone());
        worker::run(options, move |session| {
            let value = session.execute(&program, &call)?;
            session.outcome(&value)
        })
    }
}
