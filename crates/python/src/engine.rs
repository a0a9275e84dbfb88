//! A live engine, which keeps its compiled code and its tables between calls.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use subproblem::embedding::{
    Rejection, RejectionKind, Resident, Solver, Verdict, has_only_int_keys,
};
use subproblem::{Error, ErrorKind, Options, Strategy};
use subproblem_interpreter::{
    self as vm, Args, Function, Interpreter, Keyword, NumPyTypes, SharedBytes, Value,
};

use crate::datum::{Builder, Datum, Export, Import, Reader, global};
use crate::key;
use crate::script::{FILE, Script, function, functions};
use crate::signals::Signals;

create_exception!(
    subproblem._native,
    EngineError,
    PyException,
    "The engine gave no answer. Its arguments are a kind, a message and a line of the script."
);

/// The options of the decorator that concern the engine.
#[derive(FromPyObject)]
pub struct Settings {
    strategy: String,
    floats: String,
    threads: usize,
    pub memory_limit: usize,
    progress: Py<PyAny>,
}

impl Settings {
    pub fn signals(&self, py: Python<'_>) -> Signals {
        Signals::with_audience(self.progress.clone_ref(py))
    }

    pub fn options(&self, signals: &Signals) -> Options {
        let signals = signals.clone();
        let options = Options::new()
            .close_floats(self.floats == "close")
            .threads(self.threads)
            .memory_limit(self.memory_limit)
            .on_progress(move |progress| match signals.tick(Some(progress)) {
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

/// Whether the system caps what this process may map.
#[pyfunction]
pub fn has_mapping_limit() -> bool {
    subproblem::mapping_limit().is_some()
}

/// Runs the engine without the GIL.
pub fn detached<T: Send>(
    py: Python<'_>,
    signals: &Signals,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    let result = py.detach(work);
    signals.check(py)?;
    result.map_err(|error| {
        let kind = match error.kind() {
            ErrorKind::Raised | ErrorKind::Arguments => "raised",
            ErrorKind::Cycle => "cycle",
            ErrorKind::MemoryLimit => "memory",
            ErrorKind::Syntax | ErrorKind::Unsupported => "unsupported",
            _ => "failed",
        };
        let place = error.location().filter(|place| place.file == FILE);
        let line = place.map(|place| place.line);
        EngineError::new_err((kind, error.message().to_owned(), line))
    })
}

/// The positional and the keyword arguments of a call.
type Arguments<T> = (Vec<T>, Vec<(String, T)>);

/// A call on its way to the engine.
struct Call(Arguments<Datum>);

impl Call {
    fn read<'py>(call: Arguments<Bound<'py, PyAny>>, reader: &mut Reader<'py>) -> PyResult<Self> {
        let mut read = |argument: &Bound<'py, PyAny>| {
            reader.read(argument).map_err(|error| {
                let py = argument.py();
                let message = format!("an argument can't be copied: {}", error.value(py));
                match error.is_instance_of::<PyValueError>(py) {
                    true => EngineError::new_err(("failed", message, None::<usize>)),
                    false => error,
                }
            })
        };
        let positional = call.0.iter().map(&mut read).collect::<PyResult<_>>()?;
        let keywords = (call.1.into_iter()).map(|(name, value)| Ok((name, read(&value)?)));
        Ok(Self((positional, keywords.collect::<PyResult<_>>()?)))
    }

    fn import(&self, vm: &mut Interpreter) -> vm::Result<(Vec<Value>, Vec<Keyword>)> {
        let (Self((positional, keywords)), mut import) = (self, Import::new(vm, NumPyTypes::All));
        let positional = import.values(positional)?;
        let keyword =
            |(name, value): &(String, _)| Ok((name.as_str().into(), import.value(value)?));
        Ok((
            positional,
            keywords.iter().map(keyword).collect::<vm::Result<_>>()?,
        ))
    }
}

fn as_args((positional, keywords): &(Vec<Value>, Vec<Keyword>)) -> Args<'_> {
    Args {
        positional,
        keywords,
    }
}

fn raise(rejection: Rejection) -> PyErr {
    let kind = match rejection.kind {
        RejectionKind::Unsupported => "unsupported",
        RejectionKind::NotCompiled => "not compiled",
        RejectionKind::Fault => "fault",
        RejectionKind::Cycle => "cycle",
        RejectionKind::HiddenEffect => "hidden effect",
    };
    EngineError::new_err((kind, rejection.message, rejection.line))
}

/// A script that is ready for calls. Its owner must keep them from overlapping, and must pass the
/// `Program` that the script was made from.
#[pyclass(frozen, module = "subproblem._native")]
pub struct Engine {
    /// Present until it is dropped.
    resident: Option<Resident>,
    /// The globals that hold the functions.
    names: Arc<[String]>,
    /// The bytes of the script's arrays.
    pub arrays: Arc<[Arc<SharedBytes>]>,
    loose: Mutex<Vec<String>>,
    signals: Signals,
    process: u32,
}

#[pymethods]
impl Engine {
    /// An engine is made either to solve or to run. One that notes its reads solves only top-down.
    #[new]
    fn new(
        py: Python<'_>,
        script: &Script,
        settings: Settings,
        runs: bool,
        notes_reads: bool,
    ) -> PyResult<Self> {
        let (signals, parts) = (settings.signals(py), Arc::clone(&script.0));
        let options = settings.options(&signals);
        let interpreter = match runs {
            true => options.clone(),
            false => options.clone().strategy(Strategy::Interpret),
        };
        let resident = detached(py, &signals, || {
            let resident = Resident::start(options, &interpreter)?;
            resident.run(move |vm, solver| {
                solver.notes_reads = notes_reads;
                vm.set_dialect(parts.dialect);
                vm.run_file(FILE, &parts.text)?;
                parts.install(&mut Import::new(vm, NumPyTypes::All))
            })?;
            Ok(resident)
        })?;
        Ok(Self {
            resident: Some(resident),
            names: Arc::clone(&script.0.functions),
            arrays: Arc::clone(&script.0.arrays),
            loose: Mutex::default(),
            signals,
            process: std::process::id(),
        })
    }

    /// Fails unless some calls of a function are pure. Later answers allow for their keys. It says
    /// whether they compute with NumPy's ints.
    fn prove<'py>(
        &self,
        program: &Bound<'py, PyAny>,
        name: String,
        calls: Vec<Arguments<Bound<'py, PyAny>>>,
    ) -> PyResult<bool> {
        let mut reader = Reader::new(program)?;
        let calls = calls.into_iter().map(|call| Call::read(call, &mut reader));
        let calls = calls.collect::<PyResult<Vec<_>>>()?;
        self.judge(program.py(), move |vm, solver| {
            let calls = calls.iter().map(|call| call.import(vm));
            let calls = calls.collect::<vm::Result<Vec<_>>>()?;
            let calls: Vec<_> = calls.iter().map(as_args).collect();
            let function = function(vm, &name)?;
            Ok(solver.prove(vm, &function, &calls))
        })
    }

    /// The value of a call, from compiled code.
    fn solve<'py>(
        &self,
        program: &Bound<'py, PyAny>,
        name: String,
        call: Arguments<Bound<'py, PyAny>>,
        is_running: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, names) = (program.py(), Arc::clone(&self.names));
        let call = Call::read(call, &mut Reader::new(program)?)?;
        let value = self.judge(py, move |vm, solver| {
            let (call, function) = (call.import(vm)?, function(vm, &name)?);
            let all = is_running.then(|| functions(vm, &names)).transpose()?;
            Ok(
                match solver.solve(vm, &function, as_args(&call), all.as_deref())? {
                    Ok(value) => Ok(Export::default().datum(&value)?),
                    Err(rejection) => Err(rejection),
                },
            )
        })?;
        let twins = Vec::new();
        Builder { py, twins }.build(&value)
    }

    /// For each function, the entries that some calls of one give its cache, unless there is a key that
    /// is not all ints, or that takes more than so many calls.
    fn replay<'py>(
        &self,
        name: String,
        keys: Vec<Bound<'py, PyAny>>,
        budget: u64,
        py: Python<'py>,
    ) -> PyResult<Option<HashMap<&str, Bound<'py, PyDict>>>> {
        let Some(calls) = keys.iter().map(key::ints_in).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let names = Arc::clone(&self.names);
        let states = self.work(py, move |vm, _| {
            let ints = |call: Vec<i64>| call.into_iter().map(Value::Int).collect();
            let calls: Vec<Vec<Value>> = calls.into_iter().map(ints).collect();
            let (root, all) = (function(vm, &name)?, functions(vm, &names)?);
            let mut states: Vec<(Vec<i64>, Vec<Datum>)> =
                all.iter().map(|_| Default::default()).collect();
            let (mut export, mut are_keys) = (Export::default(), true);
            let mut enter = |function: &Rc<Function>, slots: &[Value], value: &Value| {
                let (keys, values) =
                    &mut states[all.iter().position(|it| Rc::ptr_eq(it, function))?];
                for slot in slots {
                    let &Value::Int(int) = slot else { return None };
                    keys.push(int);
                }
                let is_new = !function.has_identity(value);
                export
                    .datum(value)
                    .ok()
                    .filter(|_| is_new)
                    .map(|value| values.push(value))
            };
            let is_whole =
                Solver::replay(vm, (&root, &calls), budget, |function, slots, value| {
                    are_keys = are_keys && enter(function, slots, value).is_some();
                })?;
            Ok((is_whole && are_keys).then_some(states))
        })?;
        let mut builder = Builder {
            py,
            twins: Vec::new(),
        };
        let entries = |(name, (keys, values)): (_, (Vec<i64>, Vec<Datum>))| {
            let (entries, width) = (PyDict::new(py), keys.len() / values.len().max(1));
            for (row, value) in values.iter().enumerate() {
                let key = key::of_ints(py, &keys[row * width..][..width])?;
                entries.set_item(key, builder.build(value)?)?;
            }
            Ok((String::as_str(name), entries))
        };
        (states.map(|states| self.names.iter().zip(states).map(entries).collect())).transpose()
    }

    /// The functions that have had keys with numbers other than ints.
    fn loose(&self) -> Vec<String> {
        self.loose
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Runs a call in the interpreter. `originals` gives the objects that the twins are copies of.
    fn run<'py>(
        &self,
        program: &Bound<'py, PyAny>,
        name: String,
        call: Arguments<Bound<'py, PyAny>>,
        originals: &Bound<'py, PyAny>,
    ) -> PyResult<Run<'py>> {
        let py = program.py();
        let call = Call::read(call, &mut Reader::new(program)?)?;
        let (value, contents, has_compiled) = self.work(py, move |vm, _| {
            let (call, callee) = (call.import(vm)?, global(vm, &name)?);
            let value = vm.call_with(&callee, as_args(&call))?;
            let mut export = Export::with_twins(vm);
            let count = export.twin_count();
            Ok((
                export.datum(&value)?,
                export.contents(count)?,
                vm.has_compiled(),
            ))
        })?;
        let printed = detached(py, &self.signals, || self.resident().printed())?;
        let twins = originals.call0()?.extract()?;
        let mut builder = Builder { py, twins };
        let value = builder.build(&value)?;
        let pair = |(number, content): &(usize, Datum)| {
            Ok([builder.twins[*number].clone(), builder.build(content)?])
        };
        let contents = contents.iter().map(pair).collect::<PyResult<_>>()?;
        Ok((value, printed, contents, has_compiled))
    }

    /// The fields of the report of each recurrence that has run.
    fn reports(&self, py: Python<'_>) -> PyResult<Vec<ReportRow>> {
        let reports = detached(py, &self.signals, || self.resident().reports())?;
        let row = |report: subproblem::Report| {
            let (strategy, shortcuts) = (report.strategy.to_string(), report.shortcuts.into_iter());
            (
                report.name,
                strategy,
                report.states,
                report.reason,
                shortcuts.map(|taken| (taken.name, taken.line)).collect(),
                report.missed_table,
            )
        };
        Ok(reports.into_iter().map(row).collect())
    }
}

/// A call's value, what it printed, each mutable twin with what it now holds, and whether anything
/// was compiled.
type Run<'py> = (Bound<'py, PyAny>, String, Vec<[Bound<'py, PyAny>; 2]>, bool);

type ReportRow = (
    String,
    String,
    u64,
    Option<String>,
    Vec<(String, usize)>,
    bool,
);

impl Engine {
    fn work<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&mut Interpreter, &mut Solver) -> vm::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        detached(py, &self.signals, || self.resident().run(job))
    }

    /// Does a job of the solver's, and notes what that has taught the caches about their keys.
    fn judge<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&mut Interpreter, &mut Solver) -> Verdict<T> + Send + 'static,
    ) -> PyResult<T> {
        let names = Arc::clone(&self.names);
        let (verdict, loose) = self.work(py, move |vm, solver| {
            let (verdict, all) = (job(vm, solver)?, functions(vm, &names)?);
            let loose = all.iter().filter(|function| !has_only_int_keys(function));
            Ok((verdict, loose.map(|loose| loose.name().into()).collect()))
        })?;
        *self.loose.lock().unwrap_or_else(PoisonError::into_inner) = loose;
        verdict.map_err(raise)
    }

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
