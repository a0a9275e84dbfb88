//! The answers to the calls that a loop over a `range` is about to make.
//!
//! Most drivers read each answer once. Entering them in the memo's dict would take longer than the
//! engine takes to find them, so that is put off until something else needs it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use pyo3::{PyTraverseError, PyVisit, ffi};

pub struct Sweep {
    /// Gives the keys of the calls that have been made, when iterated.
    keys: Py<PyAny>,
    values: Vec<Py<PyAny>>,
    served: AtomicUsize,
    /// The loop's own frame, which makes no other call. It is held for as long as any answer is
    /// left, so that no other frame has its address.
    frame: Mutex<Option<Py<PyAny>>>,
    address: usize,
}

impl Sweep {
    pub fn new(keys: Py<PyAny>, values: &Bound<'_, PyList>, frame: Py<PyAny>) -> Self {
        Self {
            keys,
            values: values.iter().map(Bound::unbind).collect(),
            served: 0.into(),
            address: frame.as_ptr().addr(),
            frame: Mutex::new(Some(frame)),
        }
    }

    /// The next answer, if it is the loop that calls. Once an exception has ended that, the data
    /// is free to change.
    pub fn next<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyAny>> {
        let position = self.served.load(Relaxed);
        let value = self.values.get(position)?;
        if running_frame(py) != self.address {
            return None;
        }
        self.served.store(position + 1, Relaxed);
        if position + 1 == self.values.len() {
            let frame = self.frame().take();
            drop(frame);
        }
        Some(value.bind(py).clone())
    }

    /// Enters the answers of the calls made, and counts those that are new.
    pub fn enter(&self, entries: &Bound<'_, PyDict>) -> PyResult<i64> {
        let mut count = 0;
        for (key, value) in self.keys.bind(entries.py()).try_iter()?.zip(&self.values) {
            count += i64::from(entries.set_default(key?, value)?);
        }
        Ok(count)
    }

    /// The values are numbers, strings and tuples of those, which are in no cycle.
    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.keys)?;
        visit.call(&*self.frame())
    }

    fn frame(&self) -> MutexGuard<'_, Option<Py<PyAny>>> {
        self.frame.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[expect(unsafe_code, reason = "PyO3 does not wrap the running frame")]
fn running_frame(_: Python<'_>) -> usize {
    // SAFETY: the thread is attached, and the borrowed pointer is only compared.
    unsafe { ffi::PyEval_GetFrame() }.addr()
}
