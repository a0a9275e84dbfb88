//! One interpreter, set up for one run. It lives on the worker's thread.

use std::io::BufReader;

use subproblem_explain::guide::Guide;
use subproblem_interpreter::{self as vm, Args, ExceptionKind, Interpreter, builtins};
use subproblem_limits::{Instant, Limits};

use crate::call::Arguments;
use crate::streams::Shared;
use crate::value::convert;
use crate::{Call, Error, ErrorKind, Options, Outcome, Program, Report};

/// What messages call the text of a call.
const CALL_NAME: &str = "<call>";

pub(crate) struct Session {
    pub vm: Interpreter,
    /// Holds what the program prints, unless the options have a place for it.
    pub printed: Shared<Vec<u8>>,
    /// Compiled code's side of tracing, unless nothing is compiled.
    pub guide: Option<Box<dyn Guide>>,
    options: Options,
    started: Instant,
}

impl Session {
    pub fn new(limits: Limits, options: Options) -> Self {
        let printed = Shared::new(Box::default());
        let mut vm = Interpreter::new(limits);
        #[cfg(not(target_family = "wasm"))]
        let guide = crate::compiler::install(&mut vm, &options);
        #[cfg(target_family = "wasm")]
        let guide = None;
        match &options.stdout {
            Some(writer) => vm.set_stdout(Box::new(writer.clone())),
            None => vm.set_stdout(Box::new(printed.clone())),
        }
        if let Some(writer) = &options.stderr {
            vm.set_stderr(Box::new(writer.clone()));
        }
        if let Some(reader) = &options.stdin {
            vm.set_stdin(Box::new(BufReader::new(reader.clone())));
        }
        Self {
            vm,
            printed,
            guide,
            options,
            started: Instant::now(),
        }
    }

    /// A fresh interpreter under the same limits, with no compiler and no streams.
    pub fn another(&self) -> Self {
        let options = self.options.silenced().strategy(crate::Strategy::Interpret);
        Self::new(self.vm.limits().clone(), options)
    }

    /// Runs the program's top level and then the call.
    pub fn execute(&mut self, program: &Program, call: &Call) -> Result<vm::Value, Error> {
        program.connect(&mut self.vm);
        let Some(expression) = &call.expression else {
            if call.arguments.is_some() {
                return Err(Error::new(
                    ErrorKind::Arguments,
                    "a script takes no arguments",
                ));
            }
            return self.run_as_main(program).map(|()| vm::Value::None);
        };
        #[cfg(not(target_family = "wasm"))]
        if let Some(setup) = &call.setup {
            self.vm.set_dialect(setup.dialect);
        }
        // A slip in the call should not have to wait for a slow top level.
        let code =
            self.attempt(|vm| Ok(vm.module_mut().parse_expression(CALL_NAME, expression)?))?;
        self.attempt(|vm| vm.run_file(program.name(), program.source()))?;
        #[cfg(not(target_family = "wasm"))]
        if let Some(setup) = &call.setup {
            self.attempt(|vm| setup.apply(vm))?;
        }
        let value = self.attempt(|vm| vm.run_text(&code))?;
        match &call.arguments {
            Some(arguments) => self.call(&value, arguments),
            None => Ok(value),
        }
    }

    fn run_as_main(&mut self, program: &Program) -> Result<(), Error> {
        self.vm.set_global("__name__", "__main__".into());
        match self.attempt(|vm| vm.run_file(program.name(), program.source())) {
            Err(error) if error.kind() == ErrorKind::Exited(0) => Ok(()),
            result => result,
        }
    }

    fn call(&mut self, callee: &vm::Value, arguments: &Arguments) -> Result<vm::Value, Error> {
        let result = convert::import_arguments(arguments).and_then(|(positional, keywords)| {
            let args = Args {
                positional: &positional,
                keywords: &keywords,
            };
            self.vm.call_with(callee, args)
        });
        let flushed = self.attempt(|vm| Ok(vm.stdout().flush()?));
        let value = result.map_err(|error| {
            // With no place in the source, it was raised before the function's body began.
            if error.is(ExceptionKind::TypeError) && error.span().is_none() {
                return Error::new(ErrorKind::Arguments, error.to_string());
            }
            self.describe(&error)
        })?;
        flushed.map(|()| value)
    }

    /// The public form of a run's result.
    pub fn outcome(&mut self, value: &vm::Value) -> Result<Outcome, Error> {
        let seconds = self.started.elapsed().as_secs_f64();
        Ok(Outcome {
            repr: self.attempt(|vm| builtins::repr(vm, value))?,
            value: self.attempt(|vm| convert::export(vm, value))?,
            printed: self.printed.take_text(),
            seconds,
            functions: self.reports(),
            loops: (self.vm.loop_reports().iter())
                .map(|report| crate::LoopReport::new(report, self.vm.sources()))
                .collect(),
            solutions: Vec::new(),
            solution_values: None,
            solution_count: None,
            solutions_text: String::new(),
            solutions_note: None,
            tables: Vec::new(),
        })
    }

    pub fn reports(&self) -> Vec<Report> {
        let reports = self.vm.reports().into_iter();
        reports
            .map(|report| Report::new(report, self.vm.sources()))
            .collect()
    }

    /// Takes a step in the interpreter, and gives its error the public form.
    pub fn attempt<T>(
        &mut self,
        step: impl FnOnce(&mut Interpreter) -> vm::Result<T>,
    ) -> Result<T, Error> {
        step(&mut self.vm).map_err(|error| self.describe(&error))
    }

    /// As [`Self::attempt`], for a step that may use the guide.
    pub fn attempt_guided<T>(
        &mut self,
        step: impl FnOnce(&mut Interpreter, Option<&mut (dyn Guide + 'static)>) -> vm::Result<T>,
    ) -> Result<T, Error> {
        step(&mut self.vm, self.guide.as_deref_mut()).map_err(|error| self.describe(&error))
    }

    fn describe(&self, error: &vm::Error) -> Error {
        Error::describe(error, self.vm.sources(), &self.options)
    }
}
