//! A live engine, which keeps its compiled code and its tables between calls.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use pyo3::create_exception;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyTuple};
use subproblem::embedding::Resident;
use subproblem::{Error, ErrorKind, Options, Strategy};
use subproblem_interpreter::{self as vm, Args, Interpreter};

use crate::datum::{Datum, Reader, global, values};
use crate::script::{FILE, Script};
use crate::signals::Signals;

create_exception!(
    subproblem._native,
    EngineError,
    PyException,
    "The engine gave no answer. Its arguments are a kind, a message and a line of the script."
);

/// The calls that cross to the engine together. More would need fresh memory, which is slow.
const BATCH: usize = 4096;

/// The options of the decorator that concern the engine.
#[derive(FromPyObject)]
pub struct Settings {
    strategy: String,
    threads: usize,
    memory_limit: usize,
    /// Whether Python makes the first calls, so that any that the engine gets are large.
    waits: bool,
}

impl Settings {
    pub fn options(&self, signals: &Signals) -> Options {
        let signals = signals.clone();
        let options = Options::new()
            .threads(self.threads)
            .memory_limit(self.memory_limit)
            .on_progress(move |_| match signals.should_stop() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            });
        match self.strategy.as_str() {
            "interpret" => options.strategy(Strategy::Interpret),
            "memo" => options.strategy(Strategy::Memo),
            "table" => options.strategy(Strategy::Table),
            _ => options,
        }
    }
}

/// Runs the engine without the GIL.
pub fn detached<T: Send>(
    py: Python<'_>,
    signals: &Signals,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    let result = py.detach(work);
    signals.check()?;
    result.map_err(|error| {
        let kind = match error.kind() {
            ErrorKind::Raised | ErrorKind::Arguments => "raised",
            ErrorKind::Cycle => "cycle",
            ErrorKind::MemoryLimit => "memory",
            ErrorKind::Cancelled => "cancelled",
            _ => "unsupported",
        };
        let place = error.location().filter(|place| place.file == FILE);
        let line = place.map(|place| place.line);
        EngineError::new_err((kind, error.message().to_owned(), line))
    })
}

/// The arguments of some calls, end to end.
#[derive(Default)]
struct Batch {
    arguments: Vec<Datum>,
    calls: usize,
}

impl Batch {
    fn read<'py>(
        calls: &mut Bound<'py, PyIterator>,
        reader: &mut Reader<'_, 'py>,
    ) -> PyResult<Option<Self>> {
        let mut batch = Self::default();
        for call in calls.take(BATCH) {
            let call = call?;
            match call.cast_exact::<PyTuple>() {
                Ok(arguments) => {
                    for argument in arguments {
                        batch.arguments.push(reader.read(&argument)?);
                    }
                }
                Err(_) => batch.arguments.push(reader.read(&call)?),
            }
            batch.calls += 1;
        }
        Ok((batch.calls > 0).then_some(batch))
    }

    fn solve(
        &self,
        vm: &mut Interpreter,
        function: &str,
        names: &[String],
    ) -> vm::Result<Vec<Datum>> {
        let (function, all) = (global(vm, function)?, values(&self.arguments, vm)?);
        let arity = all.len() / self.calls;
        let solve = |call: usize| {
            let (positional, named) = all[call * arity..][..arity].split_at(arity - names.len());
            let keywords = names.iter().map(|name| name.as_str().into());
            let args = Args {
                positional,
                keywords: &keywords.zip(named.iter().cloned()).collect::<Vec<_>>(),
            };
            let quick = (call > 0).then(|| vm.call_unrecorded(&function, args));
            let value = quick
                .flatten()
                .map_or_else(|| vm.call_with(&function, args), Ok)?;
            Datum::of_result(&value, 0)
        };
        (0..self.calls).map(solve).collect()
    }
}

/// A script that is ready for calls. Its owner must keep them from overlapping.
#[pyclass(frozen, module = "subproblem._native")]
pub struct Engine {
    /// Present until it is dropped.
    resident: Option<Resident>,
    signals: Signals,
    process: u32,
}

#[pymethods]
impl Engine {
    /// With `words_only`, a call is cancelled unless native code solves it within 64 bits.
    #[new]
    fn new(
        py: Python<'_>,
        script: &Script,
        settings: Settings,
        words_only: bool,
    ) -> PyResult<Self> {
        let (signals, script) = (Signals::new(), Arc::clone(&script.0));
        let options = settings.options(&signals);
        let resident = detached(py, &signals, || {
            let resident = Resident::start(options)?;
            if words_only {
                resident.keep_to_words()?;
            } else if settings.waits {
                resident.compile_at_once()?;
            }
            resident.run(move |vm| {
                vm.run_file(FILE, &script.text)?;
                script.install(vm)
            })?;
            Ok(resident)
        })?;
        Ok(Self {
            resident: Some(resident),
            signals,
            process: std::process::id(),
        })
    }

    /// The values of some calls of one function, and the seconds for which the engine worked.
    ///
    /// A call is a tuple of arguments, or any other lone argument. All have as many arguments, of
    /// which the last are the values of the keywords `names`. If there are several, the cache must
    /// never meet equal keys of unlike types.
    fn call<'py>(
        &self,
        function: &str,
        calls: &Bound<'py, PyAny>,
        names: Vec<String>,
        translate: &Bound<'py, PyAny>,
    ) -> PyResult<(Bound<'py, PyList>, f64)> {
        let (py, mut reader) = (translate.py(), Reader::new(translate));
        let (values, mut seconds) = (PyList::empty(py), 0.0);
        let mut calls = calls.try_iter()?;
        let begin = |batch: Batch| {
            let (function, names) = (function.to_owned(), names.clone());
            let job = move |vm: &mut Interpreter| {
                let started = Instant::now();
                let results = batch.solve(vm, &function, &names)?;
                Ok((results, started.elapsed().as_secs_f64()))
            };
            self.resident().begin(job)
        };
        // While the engine has one batch, the one before is unpacked and the one after is read.
        let mut running = Batch::read(&mut calls, &mut reader)?.map(begin);
        while let Some(pending) = running {
            let next = Batch::read(&mut calls, &mut reader)?;
            let (results, taken) = detached(py, &self.signals, || self.resident().finish(pending))?;
            running = next.map(begin);
            for result in results {
                values.append(result.to_python(py)?)?;
            }
            seconds += taken;
        }
        Ok((values, seconds))
    }

    /// The name, strategy, states and reason of each recurrence that has run.
    fn reports(&self, py: Python<'_>) -> PyResult<Vec<ReportRow>> {
        let reports = detached(py, &self.signals, || self.resident().reports())?;
        let row = |it: subproblem::Report| (it.name, it.strategy.to_string(), it.states, it.reason);
        Ok(reports.into_iter().map(row).collect())
    }
}

type ReportRow = (String, String, u64, Option<String>);

impl Engine {
    fn resident(&self) -> &Resident {
        self.resident.as_ref().expect("only `drop` takes it")
    }
}

impl Drop for Engine {
    /// After a fork the worker is gone, perhaps holding a lock of the channel, so that is left be.
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget(self.resident.take());
        }
    }
}
