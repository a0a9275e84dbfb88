//! The package's side of [the life of a cache](subproblem_interpreter::life). A debt is a `Debt` of
//! `python/subproblem`, which says how it stands and pays itself.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use subproblem_interpreter::life::{Creditor, Event, Life, Standing};

pub type Debt = Arc<Py<PyAny>>;

/// A cache's life. The lock is never held while Python code runs.
#[derive(Default)]
pub struct SharedLife(Mutex<Life<Debt>>);

impl SharedLife {
    pub fn lock(&self) -> MutexGuard<'_, Life<Debt>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A cache at an event.
pub struct Account<'a, 'py> {
    pub life: &'a SharedLife,
    /// The objects in the key of the call at hand.
    pub subjects: &'a Bound<'py, PyAny>,
    pub event: Event,
}

impl Creditor for Account<'_, '_> {
    type Debt = Debt;
    type Error = PyErr;

    fn with_life<T>(&mut self, act: impl FnOnce(&mut Life<Debt>) -> T) -> T {
        act(&mut self.life.lock())
    }

    fn standing(&mut self, debt: &Debt) -> PyResult<Option<Standing>> {
        let py = self.subjects.py();
        let occasion = (self.subjects, self.event == Event::Ask);
        let standing = debt.call_method1(py, intern!(py, "standing"), occasion)?;
        let standing: Option<(bool, bool, bool)> = standing.extract(py)?;
        Ok(standing.map(|(is_intact, is_ordered, is_shared)| Standing {
            is_intact,
            is_ordered,
            is_shared,
        }))
    }

    fn pay(&mut self, debt: &Debt) -> PyResult<()> {
        let py = self.subjects.py();
        debt.call_method0(py, intern!(py, "pay")).map(drop)
    }
}

pub fn event_named(name: &str) -> PyResult<Event> {
    Ok(match name {
        "ask" => Event::Ask,
        "compile" => Event::Compile { is_ordered: false },
        "compile ordered" => Event::Compile { is_ordered: true },
        "read" => Event::Read,
        "clear" => Event::Clear,
        _ => return Err(PyValueError::new_err(format!("no event `{name}`"))),
    })
}
