//! The key of a call, which tells calls apart exactly as `functools.cache` does.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyInt, PyString, PyTuple};

/// What separates the positional arguments of a key from its names and values.
pub fn keywords_mark(py: Python<'_>) -> PyResult<&Py<PyAny>> {
    static MARK: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    MARK.get_or_try_init(py, || Ok(py.get_type::<PyAny>().call0()?.unbind()))
}

/// A lone `int` or `str` is its own key. Any other key is a tuple.
pub fn of<'py>(
    args: &Bound<'py, PyTuple>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = args.py();
    if let Some(keywords) = keywords.filter(|keywords| !keywords.is_empty()) {
        let mut parts: Vec<_> = args.iter().collect();
        parts.push(keywords_mark(py)?.bind(py).clone());
        parts.extend(keywords.iter().flat_map(<[_; 2]>::from));
        return Ok(PyTuple::new(py, parts)?.into_any());
    }
    if args.len() == 1 {
        let only = args.get_item(0)?;
        if only.is_exact_instance_of::<PyInt>() || only.is_exact_instance_of::<PyString>() {
            return Ok(only);
        }
    }
    Ok(args.clone().into_any())
}

/// The key of a call whose arguments are these, by position.
pub fn of_ints<'py>(py: Python<'py>, ints: &[i64]) -> PyResult<Bound<'py, PyAny>> {
    match ints {
        [only] => Ok(only.into_pyobject(py)?.into_any()),
        _ => PyTuple::new(py, ints).map(Bound::into_any),
    }
}

/// The inverse of [`of_ints`].
pub fn ints_in(key: &Bound<'_, PyAny>) -> Option<Vec<i64>> {
    let int = |part: &Bound<'_, PyAny>| part.cast_exact::<PyInt>().ok()?.extract().ok();
    match key.cast_exact::<PyTuple>() {
        Ok(parts) => parts.iter().map(|part| int(&part)).collect(),
        Err(_) => int(key).map(|only| vec![only]),
    }
}
