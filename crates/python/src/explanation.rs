//! Explanations and solutions of a script's call.

use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyInt, PyList, PyTuple};
use subproblem::embedding::Setup;
use subproblem::{Call, Error, Options, Program, Step, Value};

use crate::datum::Import;
use crate::engine::{EngineError, Settings, detached};
use crate::script::{FILE, Script};
use crate::signals::Signals;

/// A step's function, arguments, value and choice.
type StepRow<'py> = (
    String,
    Vec<Bound<'py, PyAny>>,
    Bound<'py, PyAny>,
    Bound<'py, PyDict>,
);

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
) -> PyResult<Vec<Vec<StepRow<'py>>>> {
    let outcome = study(py, script, call, &settings, |program, call, options| {
        let options = match seed {
            Some(seed) => options.sample(limit, seed),
            None if best => options.best(limit),
            None => options.solutions(limit),
        };
        program.run(call, &options)
    })?;
    if let (true, Some(note)) = (outcome.solutions.is_empty(), outcome.solutions_note) {
        return Err(EngineError::new_err(("unsupported", note, None::<usize>)));
    }
    let row = |step: &Step| {
        let value = to_python(py, &step.value)?;
        let choice = PyDict::new(py);
        for (name, chosen) in &step.choice {
            choice.set_item(name, to_python(py, chosen)?)?;
        }
        Ok((step.function.clone(), items(py, &step.args)?, value, choice))
    };
    let ways = outcome.solutions.iter();
    ways.map(|way| way.iter().map(row).collect()).collect()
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
    let (signals, parts) = (Signals::new(), Arc::clone(&script.0));
    let (options, takes_lists) = (settings.options(&signals), parts.takes_lists);
    detached(py, &signals, || {
        let program = Program::new(FILE, &parts.text)?;
        let call = Setup::before(Call::expression(call), parts.dialect, move |vm| {
            if takes_lists {
                parts.accept_lists(vm)?;
            }
            parts.install(&mut Import::new(vm, false))
        });
        work(&program, &call, options)
    })
}

/// An instance or a function comes back as its `repr`.
fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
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
