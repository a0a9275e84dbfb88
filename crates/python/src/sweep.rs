//! The answers to the calls that a loop over a `range` is about to make.
//!
//! Most drivers read each answer once. Entering them in the memo's dict would take longer than the
//! engine takes to find them, so that is put off until something else needs it.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyRange, PyRangeMethods, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};

pub struct Sweep {
    /// Gives the keys of the calls that have been made, when iterated.
    keys: Py<PyAny>,
    /// The arguments of each call, with `None` for the loop's variable.
    template: Py<PyTuple>,
    start: isize,
    step: isize,
    values: Py<PyList>,
    /// The items that the loop had left at the start, and a function that counts those it has now.
    length: usize,
    left: Py<PyAny>,
}

impl Sweep {
    /// `keys` is a `Ahead` of `_loops.py`.
    pub fn new(keys: Bound<'_, PyAny>, values: Py<PyList>) -> PyResult<Self> {
        let py = keys.py();
        let range: Bound<'_, PyRange> = keys.getattr(intern!(py, "range"))?.extract()?;
        Ok(Self {
            template: keys.getattr(intern!(py, "template"))?.extract()?,
            length: keys.getattr(intern!(py, "length"))?.extract()?,
            left: keys.getattr(intern!(py, "left"))?.unbind(),
            keys: keys.unbind(),
            start: range.start()?,
            step: range.step()?,
            values,
        })
    }

    /// The value of a call that is plainly one of the loop's. An equal call may not be found.
    pub fn get<'py>(&self, args: &Bound<'py, PyTuple>) -> Option<Bound<'py, PyAny>> {
        let template = self.template.bind(args.py());
        if args.len() != template.len() {
            return None;
        }
        let mut variable = None;
        for (argument, fixed) in args.iter_borrowed().zip(template.iter_borrowed()) {
            let expected = match fixed.is_none() {
                true => *variable.get_or_insert(argument),
                false => fixed,
            };
            if !argument.is(expected) {
                return None;
            }
        }
        let number: isize = variable?.cast_exact::<PyInt>().ok()?.extract().ok()?;
        let offset = number.checked_sub(self.start)?;
        if offset.checked_rem(self.step)? != 0 {
            return None;
        }
        let position = usize::try_from(offset / self.step).ok()?;
        // An exception may have ended the loop, and then the data is free to change.
        let left: usize = self.left.bind(args.py()).call0().ok()?.extract().ok()?;
        (position + left < self.length).then_some(())?;
        self.values.bind(args.py()).get_item(position).ok()
    }

    /// Enters the answers of the calls made, and counts those that are new.
    pub fn enter(&self, entries: &Bound<'_, PyDict>) -> PyResult<i64> {
        let (py, mut count) = (entries.py(), 0);
        for (key, value) in self.keys.bind(py).try_iter()?.zip(self.values.bind(py)) {
            count += i64::from(entries.set_default(key?, value)?);
        }
        Ok(count)
    }

    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.keys)?;
        visit.call(&self.template)?;
        visit.call(&self.left)?;
        visit.call(&self.values)
    }
}
