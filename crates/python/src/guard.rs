//! Tells whether data is still as it was. Each call from outside pays for this, so it is native.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyList, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit, ffi, intern};
use subproblem_interpreter::SharedBytes;

use crate::datum::{has_bytes, is_numpy_number};
use crate::engine::Engine;

/// Each watch keeps what it saw alive, so an equal address means the same object.
enum Watch {
    List(Py<PyList>, Vec<Py<PyAny>>),
    Items(Py<PyAny>, Vec<Py<PyAny>>),
    /// A mapping, a key, and its value unless it had none.
    Entry(Py<PyAny>, Py<PyAny>, Option<Py<PyAny>>),
    Attribute(Py<PyAny>, Py<PyString>, Py<PyAny>),
    /// An array, and a copy of it whose base is `bytes`.
    Array(Py<PyAny>, Py<PyAny>),
    /// A function of no arguments, and what it gave.
    Reading(Py<PyAny>, Py<PyAny>),
}

/// A set of observations of live data.
#[pyclass(module = "subproblem._native")]
#[derive(Default)]
pub struct Guard {
    watches: Vec<Watch>,
    /// What a check costs, in items of a list.
    #[pyo3(get)]
    cost: usize,
    /// The part of that which is for the numbers of contiguous arrays.
    #[pyo3(get)]
    array_cost: usize,
}

/// What a watch costs, and what an item costs that only an iterator gives, in items of a list.
const WATCH_COST: usize = 8;
const ITERATED_COST: usize = 8;

/// The bytes of a reading that cost as much as an item.
const BYTES_PER_ITEM: usize = 16;

impl Guard {
    fn add(&mut self, watch: Watch, items: usize) {
        self.cost += WATCH_COST + items;
        self.watches.push(watch);
    }

    /// Watches what a function gives, which is about so many bytes.
    pub fn watch_reading(&mut self, read: Bound<'_, PyAny>, bytes: usize) -> PyResult<()> {
        let value = read.call0()?.unbind();
        self.add(Watch::Reading(read.unbind(), value), bytes / BYTES_PER_ITEM);
        Ok(())
    }
}

#[pymethods]
impl Guard {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Watches what iterating over a container gives.
    pub fn watch_items(&mut self, container: Bound<'_, PyAny>) -> PyResult<()> {
        let items = container.try_iter()?.map(|item| item.map(Bound::unbind));
        let items: Vec<_> = items.collect::<PyResult<_>>()?;
        let count = items.len();
        match container.cast_exact::<PyList>() {
            Ok(list) => self.add(Watch::List(list.clone().unbind(), items), count),
            Err(_) => self.add(
                Watch::Items(container.unbind(), items),
                ITERATED_COST * count,
            ),
        }
        Ok(())
    }

    /// Watches the value of a key, or its absence.
    fn watch_entry(&mut self, mapping: Bound<'_, PyAny>, key: Py<PyAny>) {
        let value = mapping.get_item(&key).ok().map(Bound::unbind);
        self.add(Watch::Entry(mapping.unbind(), key, value), 0);
    }

    fn watch_attribute(&mut self, owner: Bound<'_, PyAny>, name: Py<PyString>) -> PyResult<()> {
        let value = owner.getattr(&name)?.unbind();
        self.add(Watch::Attribute(owner.unbind(), name, value), 0);
        Ok(())
    }

    /// Watches an array, and gives a copy of it that can't change.
    fn watch_array<'py>(&mut self, array: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let bytes = array.call_method0("tobytes")?;
        let items = bytes.len()? / BYTES_PER_ITEM;
        let form = (array.getattr("shape")?, array.getattr("dtype")?, bytes);
        let copy = array.get_type().call1(form)?;
        if array
            .getattr("flags")?
            .getattr("c_contiguous")?
            .is_truthy()?
        {
            self.array_cost += items;
        }
        self.add(Watch::Array(array.unbind(), copy.clone().unbind()), items);
        Ok(copy)
    }

    /// Whether everything is as it was when it was first watched, but perhaps for the numbers of arrays.
    #[pyo3(signature = (with_numbers = true))]
    fn holds(&self, py: Python<'_>, with_numbers: bool) -> PyResult<bool> {
        for watch in &self.watches {
            if !watch.holds(py)? || with_numbers && !watch.has_numbers(py, &[])? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the numbers of arrays are as they were, as far as an engine that notes its reads has read
    /// them since this was last asked.
    fn holds_where_read(&self, py: Python<'_>, engine: &Engine) -> PyResult<bool> {
        for watch in &self.watches {
            if !watch.has_numbers(py, &engine.arrays)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        for watch in &self.watches {
            let (owner, seen) = match watch {
                Watch::List(list, items) => (list.as_any(), items.as_slice()),
                Watch::Items(container, items) => (container, items.as_slice()),
                Watch::Entry(mapping, _, value) => (mapping, value.as_slice()),
                Watch::Attribute(owner, _, value)
                | Watch::Array(owner, value)
                | Watch::Reading(owner, value) => (owner, std::slice::from_ref(value)),
            };
            visit.call(owner)?;
            seen.iter().try_for_each(|item| visit.call(item))?;
        }
        Ok(())
    }

    fn __clear__(&mut self) {
        self.watches.clear();
    }
}

impl Watch {
    fn holds(&self, py: Python<'_>) -> PyResult<bool> {
        Ok(match self {
            Self::List(list, items) => {
                has_addresses(list.bind(py), items) || has_items(list.bind(py), items)
            }
            Self::Items(container, items) => has_items(container.bind(py), items),
            Self::Entry(mapping, key, None) => !mapping.bind(py).contains(key)?,
            Self::Entry(mapping, key, Some(old)) => {
                (mapping.bind(py).get_item(key)).is_ok_and(|new| is_same(&new, old.bind(py)))
            }
            Self::Attribute(owner, name, old) => {
                (owner.bind(py).getattr(name)).is_ok_and(|new| is_same(&new, old.bind(py)))
            }
            Self::Array(array, copy) => {
                let (array, copy) = (array.bind(py), copy.bind(py));
                let has_same = |name| array.getattr(name)?.eq(copy.getattr(name)?);
                has_same(intern!(py, "dtype"))? && has_same(intern!(py, "shape"))?
            }
            Self::Reading(read, old) => is_same(&read.bind(py).call0()?, old.bind(py)),
        })
    }

    /// Whether an array has the numbers that it had: those that were read, if its copy is `noted`.
    fn has_numbers(&self, py: Python<'_>, noted: &[Arc<SharedBytes>]) -> PyResult<bool> {
        let Self::Array(array, copy) = self else {
            return Ok(true);
        };
        let (array, copy) = (array.bind(py), copy.getattr(py, intern!(py, "base"))?);
        let bytes = copy.cast_bound::<PyBytes>(py)?.as_bytes();
        let mut notes = noted
            .iter()
            .filter(|it| std::ptr::eq((***it).as_ref(), bytes))
            .peekable();
        match notes.peek() {
            Some(_) => has_bytes(array, bytes, notes.flat_map(|it| it.take_reads())),
            None => has_bytes(array, bytes, std::iter::once(0..bytes.len())),
        }
    }
}

fn has_items(container: &Bound<'_, PyAny>, items: &[Py<PyAny>]) -> bool {
    let Ok(mut present) = container.try_iter() else {
        return false;
    };
    let is_next = |old: &Py<PyAny>| {
        let new = present.next().and_then(Result::ok);
        new.is_some_and(|new| is_same(&new, old.bind(container.py())))
    };
    items.iter().all(is_next) && present.next().is_none()
}

/// Whether no program that avoids `is` and `id` could tell the two apart.
#[pyfunction]
pub fn is_same(new: &Bound<'_, PyAny>, old: &Bound<'_, PyAny>) -> bool {
    if new.is(old) || new.get_type_ptr() != old.get_type_ptr() {
        return new.is(old);
    }
    if let (Ok(new), Ok(old)) = (new.cast_exact::<PyFloat>(), old.cast_exact::<PyFloat>()) {
        return new.value().to_bits() == old.value().to_bits();
    }
    if let (Ok(new), Ok(old)) = (new.cast_exact::<PyTuple>(), old.cast_exact::<PyTuple>()) {
        let mut pairs = new.iter().zip(old);
        return new.len() == old.len()
            && pairs.all(|(new, old)| subproblem_interpreter::deep(|| is_same(&new, &old)));
    }
    let is_plain = new.is_exact_instance_of::<PyInt>()
        || new.is_exact_instance_of::<PyString>()
        || new.is_exact_instance_of::<PyBytes>();
    if is_plain {
        return new.eq(old).unwrap_or(false);
    }
    let items = numpy_item(new).zip(numpy_item(old));
    items.is_some_and(|(new, old)| is_same(&new, &old))
}

/// The plain number that one of NumPy's equals.
fn numpy_item<'py>(value: &Bound<'py, PyAny>) -> Option<Bound<'py, PyAny>> {
    is_numpy_number(&value.get_type()).ok()?.then_some(())?;
    value.call_method0(intern!(value.py(), "item")).ok()
}

/// Whether a list holds the very objects that it did. It is several times as fast as `has_items`.
#[expect(unsafe_code, reason = "PyO3 would count a reference to each item")]
fn has_addresses(list: &Bound<'_, PyList>, items: &[Py<PyAny>]) -> bool {
    let is_in_place = |(index, old): (usize, &Py<PyAny>)| {
        // SAFETY: the thread is attached and runs no Python, so the index stays in bounds. The
        // borrowed pointer is only compared.
        unsafe { ffi::PyList_GetItem(list.as_ptr(), index as isize) == old.as_ptr() }
    };
    list.len() == items.len() && items.iter().enumerate().all(is_in_place)
}
