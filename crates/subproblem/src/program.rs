//! A program, and the way to run it.

use std::sync::Arc;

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
        })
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
        if options.solutions > 0 {
            return self.run_with_solutions(call, options);
        }
        let (program, call) = (self.clone(), call.clone());
        worker::run(options, move |session| {
            let value = session.execute(&program, &call)?;
            session.outcome(&value)
        })
    }
}
