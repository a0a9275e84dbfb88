//! Explanations, solutions and tables of a script's call.

use std::collections::HashMap;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyInt, PyList, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, ffi, intern};
use subproblem::embedding::Setup;
use subproblem::{Call, Error, Options, Program, Step, Strategy, Value};
use subproblem_interpreter::{Dialect, NumPyTypes};

use crate::datum::Import;
use crate::engine::{EngineError, Settings, detached};
use crate::script::{FILE, Script};
use crate::table::Table;

/// Why a traced state may differ from the compiled one, though a script's data never changes.
const WIDENED: &str = "tracing can't follow a float that one of NumPy's ints widens; use `int()`";

/// The value of a call, and its explanation as text, as a page and as JSON.
#[pyfunction]
pub fn explain<'py>(
    py: Python<'py>,
    script: &Script,
    call: &str,
    settings: Settings,
) -> PyResult<(Bound<'py, PyAny>, String, String, String)> {
    let (explanation, page) = study(py, script, call, &settings, |program, call, options| {
        let explanation = program.explain(call, &options.solutions(1))?;
        let page = explanation.html();
        Ok((explanation, page))
    })?;
    let json = serde_json::to_string(&explanation);
    let json = json.map_err(|error| PyValueError::new_err(error.to_string()))?;
    let value = to_python(py, &explanation.outcome().value)?;
    Ok((value, explanation.to_string(), page, json))
}

/// Up to `limit` solutions of a call: the `best`, those drawn from a `seed`, or else the first that
/// reach its value.
#[pyfunction]
pub fn solutions<'py>(
    py: Python<'py>,
    script: &Script,
    call: &str,
    settings: Settings,
    limit: usize,
    best: bool,
    seed: Option<u64>,
) -> PyResult<Vec<Vec<Bound<'py, PyAny>>>> {
    let outcome = study(py, script, call, &settings, |program, call, options| {
        let options = match seed {
            Some(seed) => options.sample(limit, seed),
            None if best => options.best(limit),
            None => options.solutions(limit),
        };
        program.run(call, &options)
    })?;
    if let (true, Some(note)) = (outcome.solutions.is_empty(), outcome.solutions_note) {
        let note = match script.0.traced_types {
            NumPyTypes::Floats if note.starts_with("The data changed") => WIDENED.to_owned(),
            _ => note,
        };
        return Err(EngineError::new_err(("unsupported", note, None::<usize>)));
    }
    let class = py.import("subproblem")?.getattr("Step")?;
    let mut names = HashMap::new();
    let mut name = |text| -> Bound<'py, PyString> {
        names
            .entry(text)
            .or_insert_with(|| PyString::new(py, text))
            .clone()
    };
    let (mut ways, _pause) = (Vec::new(), CollectorPause::new(py));
    let new = class.getattr("__new__")?;
    for way in &outcome.solutions {
        let mut steps = Vec::with_capacity(way.len());
        for Step {
            function,
            args,
            value,
            choice,
            ..
        } in way
        {
            let chosen = PyDict::new(py);
            for (key, value) in choice {
                chosen.set_item(name(key), to_python(py, value)?)?;
            }
            let args = PyTuple::new(py, items(py, args)?)?;
            let step = new.call1((&class,))?;
            step.setattr(intern!(py, "function"), name(function))?;
            step.setattr(intern!(py, "args"), args)?;
            step.setattr(intern!(py, "value"), to_python(py, value)?)?;
            step.setattr(intern!(py, "choice"), chosen)?;
            steps.push(step);
        }
        ways.push(steps);
    }
    Ok(ways)
}

/// Keeps the cycle collector from searching many new objects again and again. No Python code may run
/// while this lives, so that no other thread can see it.
struct CollectorPause<'py> {
    was_enabled: bool,
    _attached: Python<'py>,
}

#[expect(unsafe_code, reason = "PyO3 does not wrap the collector's switch")]
impl<'py> CollectorPause<'py> {
    fn new(py: Python<'py>) -> Self {
        Self {
            // SAFETY: the thread is attached.
            was_enabled: unsafe { ffi::PyGC_Disable() } != 0,
            _attached: py,
        }
    }
}

#[expect(unsafe_code, reason = "as above")]
impl Drop for CollectorPause<'_> {
    fn drop(&mut self) {
        if self.was_enabled {
            // SAFETY: the thread is still attached.
            unsafe { ffi::PyGC_Enable() };
        }
    }
}

/// The value and the best choice of each state that a call reaches.
#[pyfunction]
pub fn table(py: Python<'_>, script: &Script, call: &str, settings: Settings) -> PyResult<Table> {
    let outcome = study(py, script, call, &settings, |program, call, options| {
        program.run(call, &options.tables())
    })?;
    if outcome.tables.is_empty() {
        return Err(EngineError::new_err((
            "unsupported",
            "it has no states",
            None::<usize>,
        )));
    }
    Ok(Table::new(outcome.tables, settings.memory_limit))
}

/// The number of ways of reaching the value of a call.
#[pyfunction]
pub fn count_solutions<'py>(
    py: Python<'py>,
    script: &Script,
    call: &str,
    settings: Settings,
) -> PyResult<Bound<'py, PyAny>> {
    let outcome = study(py, script, call, &settings, |program, call, options| {
        program.run(call, &options.count_solutions())
    })?;
    if let (None, Some(note)) = (&outcome.solution_count, outcome.solutions_note) {
        return Err(EngineError::new_err(("unsupported", note, None::<usize>)));
    }
    to_python(py, &outcome.solution_count.unwrap_or(Value::Int(0)))
}

fn study<T: Send>(
    py: Python<'_>,
    script: &Script,
    call: &str,
    settings: &Settings,
    work: impl FnOnce(&Program, &Call, Options) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let (signals, parts) = (settings.signals(py), Arc::clone(&script.0));
    let (options, numpy_types) = (settings.options(&signals), parts.traced_types);
    // The interpreter can't tell NumPy's ints, which may widen a float32, so compiled code checks it.
    let options = match numpy_types {
        NumPyTypes::Floats => options.strategy(Strategy::Table),
        _ => options,
    };
    let dialect = Dialect {
        numpy_types,
        ..parts.dialect
    };
    detached(py, &signals, || {
        let program = Program::new(FILE, &parts.text)?;
        let call = Setup::before(Call::expression(call), dialect, move |vm| {
            if parts.takes_lists {
                parts.accept_lists(vm)?;
            }
            parts.install(&mut Import::new(vm, numpy_types))
        });
        work(&program, &call, options)
    })
}

/// An instance or a function comes back as its `repr`.
pub fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::Int(number) => number.into_bound_py_any(py),
        Value::BigInt(number) => {
            let digits = number.to_string().parse::<dashu_int::IBig>();
            let number = digits.map_err(|error| PyValueError::new_err(error.to_string()))?;
            py.get_type::<PyInt>().call1((format!("{number:x}"), 16))
        }
        Value::Float(number) => number.into_bound_py_any(py),
        Value::Str(text) | Value::Other(text) => text.into_bound_py_any(py),
        Value::List(all) => PyList::new(py, items(py, all)?).map(Bound::into_any),
        Value::Tuple(all) => PyTuple::new(py, items(py, all)?).map(Bound::into_any),
        Value::Set(all) | Value::FrozenSet(all) => {
            PyFrozenSet::new(py, items(py, all)?).map(Bound::into_any)
        }
        _ => py.None().into_bound_py_any(py),
    }
}

fn items<'py>(py: Python<'py>, values: &[Value]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    values.iter().map(|value| to_python(py, value)).collect()
}
