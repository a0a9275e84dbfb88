//! The Python memo: what `functools.cache` does, at any depth, with two ways out to the engine.
//!
//! A subclass in Python supplies them. `_consult(key)` may answer a miss in place of the function.
//! `_overtake(key, mark, calls_per_root)` is called when the fuel runs out, and may answer a
//! *root*, the outermost running call of a memo; the calls inside that root are then unwound. Each
//! returns `None`, or its answer in a tuple.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::{PyBaseException, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyInt, PyList, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit, create_exception, intern};

use crate::sweep::Sweep;
use crate::{depth, key};

create_exception!(
    subproblem,
    Overtaken,
    PyBaseException,
    "Unwinds calls that the engine has answered."
);

/// How many of the innermost roots are looked at. A function that defines a new memo at each level
/// of its own recursion has as many roots as levels.
const NEAREST_ROOTS: usize = 16;

struct Root {
    memo: Py<Memo>,
    key: Py<PyAny>,
    /// The size of the memo and its era when the call began, unless another root was running.
    mark: Option<(usize, i64)>,
    is_offered: bool,
    answer: Option<Py<PyAny>>,
}

thread_local! {
    static ROOTS: RefCell<Vec<Root>> = const { RefCell::new(Vec::new()) };
}

/// A count that only the holder of the GIL touches, so it needs no atomic addition.
#[derive(Default)]
struct Count(AtomicI64);

impl Count {
    fn get(&self) -> i64 {
        self.0.load(Relaxed)
    }

    fn set(&self, value: i64) {
        self.0.store(value, Relaxed);
    }

    fn add(&self, change: i64) {
        self.set(self.get().saturating_add(change));
    }
}

/// A function and the results of its calls.
#[pyclass(frozen, subclass, module = "subproblem._native")]
pub struct Memo {
    #[pyo3(get, name = "_function")]
    function: Py<PyAny>,
    entries: Py<PyDict>,
    /// More entries. The lock is never held while Python code runs.
    sweep: Mutex<Option<Arc<Sweep>>>,
    has_sweep: AtomicBool,
    hits: Count,
    misses: Count,
    /// The calls that may be made before the engine is asked, and how many of them are left.
    allowance: Count,
    fuel: Count,
    /// The levels below a root at which the fuel runs out at once, and the thread's depth there.
    /// Each holds only until the engine is next asked.
    levels: AtomicUsize,
    deepest: AtomicUsize,
    /// The roots that have begun since the fuel was last full.
    roots: Count,
    /// The address of the last root's first argument, if that is an object such as `self`.
    subject: AtomicUsize,
    consults: AtomicBool,
    /// The roots that are running, on all threads.
    running: Count,
    /// Moves on whenever entries may have come from anywhere but the one running root.
    era: Count,
}

#[pymethods]
impl Memo {
    #[new]
    fn new(py: Python<'_>, function: Py<PyAny>, allowance: i64, levels: usize) -> Self {
        Self {
            function,
            entries: PyDict::new(py).unbind(),
            sweep: Mutex::default(),
            has_sweep: false.into(),
            hits: Count::default(),
            misses: Count::default(),
            allowance: Count(allowance.into()),
            fuel: Count(allowance.into()),
            levels: levels.into(),
            deepest: usize::MAX.into(),
            roots: Count::default(),
            subject: 0.into(),
            consults: false.into(),
            running: Count::default(),
            era: Count::default(),
        }
    }

    #[pyo3(signature = (*args, **keywords))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        args: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, memo) = (this.py(), this.get());
        if memo.has_sweep.load(Relaxed) {
            let sweep = memo.sweep().clone();
            if let Some(value) = sweep.and_then(|sweep| sweep.next(py)) {
                memo.hits.add(1);
                return Ok(value);
            }
        }
        let entries = memo.entries.bind(py);
        let mut key = key::of(args, keywords)?;
        let mut found = match entries.get_item(&key) {
            Err(error) if error.is_instance_of::<PyTypeError>(py) => {
                key = this.call_method1(intern!(py, "_pin"), (&key,))?;
                entries.get_item(&key)?
            }
            found => found?,
        };
        if found.is_none() && memo.has_sweep.load(Relaxed) {
            found = memo._entries(py)?.get_item(&key)?;
        }
        memo.fuel.add(-1);
        if let Some(value) = found {
            memo.hits.add(1);
            // A scan over earlier states makes all its misses on the way down, and then only hits.
            if memo.fuel.get() < 0 {
                offer_roots(py, memo)?;
            }
            return Ok(value);
        }
        let body = || memo.function.bind(py).call(args, keywords);
        let value = depth::descend(py, || Self::miss(this, &key, args, body))?;
        entries.set_item(&key, &value)?;
        Ok(value)
    }

    fn __get__<'py>(
        this: &Bound<'py, Self>,
        instance: &Bound<'py, PyAny>,
        _owner: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        static METHOD: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        if instance.is_none() {
            return Ok(this.clone().into_any());
        }
        let method = METHOD.import(this.py(), "types", "MethodType")?;
        method.call1((this, instance))
    }

    /// Every cycle through a memo also passes a dict or a function, which the collector can clear.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.function)?;
        if let Some(sweep) = &*self.sweep() {
            sweep.traverse(&visit)?;
        }
        visit.call(&self.entries)
    }

    #[getter]
    fn _entries<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.follow_sweep(py, None)?;
        Ok(self.entries.bind(py).clone())
    }

    /// The entries that have come since a root's mark, if that root has made them all.
    fn _entries_since<'py>(
        &self,
        py: Python<'py>,
        mark: Option<(usize, i64)>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let items = self._entries(py)?.items();
        let first = mark
            .filter(|mark| mark.1 == self.era.get())
            .map_or(items.len(), |mark| mark.0);
        Ok(items.iter().skip(first).collect())
    }

    /// Adds entries, except where one came first, and counts those that are new.
    fn _adopt(&self, entries: &Bound<'_, PyDict>) -> PyResult<usize> {
        let (own, mut count) = (self._entries(entries.py())?, 0);
        for (key, value) in entries {
            self.era.add(1);
            count += usize::from(own.set_default(key, value)?);
        }
        Ok(count)
    }

    /// Takes the values of the calls that a loop, running in `frame`, is about to make.
    fn _expect(
        &self,
        keys: Py<PyAny>,
        values: &Bound<'_, PyList>,
        frame: Py<PyAny>,
    ) -> PyResult<()> {
        self.follow_sweep(values.py(), Some(Sweep::new(keys, values, frame).into()))
    }

    /// The hits and the misses.
    fn _counts(&self) -> (i64, i64) {
        (self.hits.get(), self.misses.get())
    }

    fn _allowance(&self) -> i64 {
        self.allowance.get()
    }

    fn _forget(&self, py: Python<'_>, allowance: i64, levels: usize) {
        self._refuel(allowance);
        self.levels.store(levels, Relaxed);
        self.hits.set(0);
        self.misses.set(0);
        self.replace_sweep(None);
        self.era.add(1);
        self.entries.bind(py).clear();
    }

    fn _refuel(&self, allowance: i64) {
        self.allowance.set(allowance);
        self.fuel.set(allowance);
        self.levels.store(usize::MAX, Relaxed);
        self.deepest.store(usize::MAX, Relaxed);
        self.roots.set(0);
    }

    fn _set_consults(&self, consults: bool) {
        self.consults.store(consults, Relaxed);
    }
}

impl Memo {
    fn sweep(&self) -> MutexGuard<'_, Option<Arc<Sweep>>> {
        self.sweep.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn replace_sweep(&self, sweep: Option<Arc<Sweep>>) -> Option<Arc<Sweep>> {
        self.has_sweep.store(sweep.is_some(), Relaxed);
        std::mem::replace(&mut self.sweep(), sweep)
    }

    /// Enters the answers of the last sweep, if there is one.
    fn follow_sweep(&self, py: Python<'_>, next: Option<Arc<Sweep>>) -> PyResult<()> {
        if let Some(sweep) = self.replace_sweep(next) {
            self.misses.add(sweep.enter(self.entries.bind(py))?);
            self.era.add(1);
        }
        Ok(())
    }

    #[inline]
    fn miss<'py>(
        this: &Bound<'py, Self>,
        key: &Bound<'py, PyAny>,
        args: &Bound<'py, PyTuple>,
        body: impl FnOnce() -> PyResult<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, memo) = (this.py(), this.get());
        memo.misses.add(1);
        if memo.consults.load(Relaxed) {
            let answer = this.call_method1(intern!(py, "_consult"), (key,))?;
            if !answer.is_none() {
                memo.era.add(1);
                return answer.get_item(0);
            }
        }
        let is_root = Self::begin_if_root(this, key, args);
        if depth::current() >= memo.deepest.load(Relaxed) {
            memo.fuel.set(-1);
        }
        let result = if memo.fuel.get() < 0 {
            offer_roots(py, memo).and_then(|()| body())
        } else {
            body()
        };
        let root = is_root.then(|| ROOTS.with_borrow_mut(Vec::pop)).flatten();
        memo.running.add(-i64::from(is_root));
        result.or_else(|error| {
            if !error.is_instance_of::<Overtaken>(py) {
                return Err(error);
            }
            let answer = root.and_then(|root| root.answer);
            // The engine counts the calls that it overtook.
            memo.misses.add(-i64::from(answer.is_none()));
            answer.map(|answer| answer.into_bound(py)).ok_or(error)
        })
    }

    fn begin_if_root(
        this: &Bound<'_, Self>,
        key: &Bound<'_, PyAny>,
        args: &Bound<'_, PyTuple>,
    ) -> bool {
        ROOTS.with_borrow_mut(|roots| {
            let mut nearest = roots.iter().rev().take(NEAREST_ROOTS);
            if nearest.any(|root| root.memo.is(this)) {
                return false;
            }
            let memo = this.get();
            memo.refuel_for(args);
            memo.running.add(1);
            memo.era.add(1);
            roots.push(Root {
                memo: this.clone().unbind(),
                key: key.clone().unbind(),
                mark: (memo.running.get() == 1)
                    .then(|| (memo.entries.bind(this.py()).len(), memo.era.get())),
                is_offered: false,
                answer: None,
            });
            true
        })
    }

    /// Small calls add up, as in a driver's loop, unless each is about another object.
    fn refuel_for(&self, args: &Bound<'_, PyTuple>) {
        let first = args.iter_borrowed().next();
        let subject = first.filter(|first| !first.is_instance_of::<PyInt>());
        let subject = subject.map_or(0, |subject| subject.as_ptr().addr());
        let is_new = self.subject.load(Relaxed) != subject;
        self.subject.store(subject, Relaxed);
        if is_new {
            self.fuel.set(self.allowance.get() - 1);
            self.roots.set(0);
        }
        self.roots.add(1);
        let deepest = depth::current().saturating_add(self.levels.load(Relaxed));
        self.deepest.store(deepest, Relaxed);
    }
}

/// Offers each running root, outermost first, and unwinds to the first that is answered.
#[cold]
#[inline(never)]
fn offer_roots(py: Python<'_>, exhausted: &Memo) -> PyResult<()> {
    let calls = exhausted
        .allowance
        .get()
        .saturating_sub(exhausted.fuel.get());
    let calls_per_root = calls / exhausted.roots.get().max(1);
    exhausted._refuel(exhausted.allowance.get());
    let count = ROOTS.with_borrow(Vec::len);
    for position in count.saturating_sub(NEAREST_ROOTS)..count {
        let offer = ROOTS.with_borrow_mut(|roots| {
            let root = roots.get_mut(position).filter(|root| !root.is_offered)?;
            // A root that has only just begun, among many small ones, may yet turn out large.
            root.is_offered = calls_per_root == calls;
            let call = (root.key.clone_ref(py), root.mark, calls_per_root);
            Some((root.memo.clone_ref(py), call))
        });
        let Some((memo, call)) = offer else { continue };
        let answer = memo.bind(py).call_method1(intern!(py, "_overtake"), call)?;
        if !answer.is_none() {
            let answer = answer.get_item(0)?.unbind();
            ROOTS.with_borrow_mut(|roots| roots[position].answer = Some(answer));
            return Err(Overtaken::new_err(()));
        }
    }
    Ok(())
}
