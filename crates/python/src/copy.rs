//! The plain part of a snapshot: lists, tuples and dicts, copied and watched at native speed.

use pyo3::exceptions::PyRecursionError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::guard::Guard;

/// Data that is nested deeper most likely holds itself.
const DEEPEST: usize = 100;

/// Whether some keys are all scalars or tuples of them, and so need no copy and no check.
#[pyfunction]
pub fn are_plain(keys: &Bound<'_, PyAny>) -> PyResult<bool> {
    for key in keys.try_iter()? {
        if !is_plain(&key?) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_plain(value: &Bound<'_, PyAny>) -> bool {
    let is_flat = |tuple: &Bound<'_, PyTuple>| tuple.iter_borrowed().all(|item| is_scalar(&item));
    is_scalar(value) || value.cast_exact::<PyTuple>().is_ok_and(is_flat)
}

/// A snapshot's copy of a value. Its `copy_other` is asked for whatever is not plain.
#[pyfunction]
pub fn copy_data<'py>(
    snapshot: &Bound<'py, PyAny>,
    value: Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = snapshot.py();
    let copier = Copier {
        snapshot,
        guard: snapshot.getattr(intern!(py, "guard"))?.cast_into()?,
        copies: snapshot.getattr(intern!(py, "copies"))?.cast_into()?,
        originals: snapshot.getattr(intern!(py, "originals"))?.cast_into()?,
    };
    copier.copy(value, 0)
}

struct Copier<'a, 'py> {
    snapshot: &'a Bound<'py, PyAny>,
    guard: Bound<'py, Guard>,
    /// Each by the address of the other.
    copies: Bound<'py, PyDict>,
    originals: Bound<'py, PyDict>,
}

impl<'py> Copier<'_, 'py> {
    fn copy(&self, value: Bound<'py, PyAny>, depth: usize) -> PyResult<Bound<'py, PyAny>> {
        if is_plain(&value) {
            return Ok(value);
        }
        if let Some(copy) = self.copies.get_item(value.as_ptr().addr())? {
            return Ok(copy);
        }
        if depth > DEEPEST {
            return Err(PyRecursionError::new_err(()));
        }
        let py = value.py();
        let copy = |item| self.copy(item, depth + 1);
        let all =
            |items: &mut dyn Iterator<Item = _>| items.map(copy).collect::<PyResult<Vec<_>>>();
        let copy = if let Ok(list) = value.cast_exact::<PyList>() {
            self.guard.borrow_mut().watch_items(value.clone())?;
            PyList::new(py, all(&mut list.iter())?)?.into_any()
        } else if let Ok(tuple) = value.cast_exact::<PyTuple>() {
            PyTuple::new(py, all(&mut tuple.iter())?)?.into_any()
        } else if let Ok(dict) = value.cast_exact::<PyDict>() {
            self.guard.borrow_mut().watch_items(value.clone())?;
            let values = dict.call_method0(intern!(py, "values"))?;
            self.guard.borrow_mut().watch_items(values)?;
            let new = PyDict::new(py);
            for (key, item) in dict.copy()? {
                new.set_item(copy(key)?, copy(item)?)?;
            }
            new.into_any()
        } else {
            return (self.snapshot).call_method1(intern!(py, "copy_other"), (value,));
        };
        self.copies.set_item(value.as_ptr().addr(), &copy)?;
        self.originals.set_item(copy.as_ptr().addr(), value)?;
        Ok(copy)
    }
}

fn is_scalar(value: &Bound<'_, PyAny>) -> bool {
    value.is_exact_instance_of::<PyInt>()
        || value.is_exact_instance_of::<PyString>()
        || value.is_exact_instance_of::<PyBool>()
        || value.is_none()
        || (value.cast_exact::<PyFloat>()).is_ok_and(|number| !number.value().is_nan())
}
