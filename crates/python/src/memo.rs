//! The Python memo: what `functools.lru_cache` does, at any depth, with ways out to the engine.
//!
//! A subclass in Python supplies them, and each returns `None` or its answer in a tuple.
//!
//! - `_overtake(key, mark, calls_per_root)` may answer a running [root](crate::roots).
//! - `_consult(key)` may answer a miss, while the memo has debts or has asked to be consulted.
//! - `_confirm(key, value)` is told of a call that began before the newest debt, and ends after it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering::Relaxed};

use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyInt, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit, create_exception, intern};
use subproblem_interpreter::life::Creditor;

use crate::life::{Account, SharedLife, event_named};
use crate::roots::{self, Overtaken};
use crate::{depth, key};

create_exception!(
    subproblem._native,
    Overdue,
    PyException,
    "A replica has made all the calls that it was allowed."
);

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

/// What a look-up gives.
enum Found<'py> {
    Value(Bound<'py, PyAny>),
    /// With the key.
    Nothing(Bound<'py, PyAny>),
}

/// A function and the results of its calls.
#[pyclass(frozen, subclass, module = "subproblem._native")]
pub struct Memo {
    #[pyo3(get, name = "_function")]
    function: Py<PyAny>,
    /// With a bound, an `OrderedDict` whose first entry is the least recently used.
    #[pyo3(get, name = "_entries")]
    entries: Py<PyDict>,
    #[pyo3(get, name = "_bound")]
    bound: Option<usize>,
    /// A replica has no roots, and raises `Overdue` when its fuel runs out.
    is_replica: bool,
    life: SharedLife,
    /// How many debts it has taken on, and whether any stands.
    debts_taken: Count,
    is_owed: AtomicBool,
    wants_next_miss: AtomicBool,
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
    /// The roots that are running, on all threads.
    running: Count,
    /// The first root since it was cleared, and the one that has made all the entries since it began,
    /// by their places in the order of all roots. Zero is none, and -1 is one before any.
    first_root: Count,
    sole_root: Count,
}

#[pymethods]
impl Memo {
    /// Without `levels`, it is a replica.
    #[new]
    fn new(
        py: Python<'_>,
        function: Py<PyAny>,
        bound: Option<usize>,
        allowance: i64,
        levels: Option<usize>,
    ) -> PyResult<Self> {
        static ORDERED: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let entries = match bound {
            Some(_) => (ORDERED.import(py, "collections", "OrderedDict")?.call0()?).cast_into()?,
            None => PyDict::new(py),
        };
        Ok(Self {
            function,
            entries: entries.unbind(),
            bound,
            is_replica: levels.is_none(),
            life: SharedLife::default(),
            debts_taken: Count::default(),
            is_owed: false.into(),
            wants_next_miss: false.into(),
            hits: Count::default(),
            misses: Count::default(),
            allowance: Count(allowance.into()),
            fuel: Count(allowance.into()),
            levels: levels.unwrap_or(usize::MAX).into(),
            deepest: usize::MAX.into(),
            roots: Count::default(),
            subject: 0.into(),
            running: Count::default(),
            first_root: Count::default(),
            sole_root: Count::default(),
        })
    }

    #[pyo3(signature = (*args, **keywords))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        args: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        match Self::look_up(this, args, keywords)? {
            Found::Value(value) => Ok(value),
            Found::Nothing(key) => Self::miss(this, &key, args, keywords),
        }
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
        for debt in self.life.lock().debts() {
            visit.call(&**debt)?;
        }
        visit.call(&self.entries)
    }

    /// Enters a result, as the end of a call does. A bounded cache's debt keeps all its entries.
    fn _store(&self, key: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, entries) = (key.py(), self.entries.bind(key.py()));
        let Some(bound) = self.bound else {
            return entries.set_item(key, value);
        };
        if self.is_owed.load(Relaxed) || entries.contains(key)? {
            return Ok(());
        }
        if entries.len() >= bound {
            entries.call_method1(intern!(py, "popitem"), (false,))?;
        }
        entries.as_any().set_item(key, value)
    }

    /// Pays the debts that an event calls in, and gives those that still stand. A debt has no bearing
    /// on a call if it doesn't know all its `subjects`.
    fn _meet(&self, event: &str, subjects: &Bound<'_, PyAny>) -> PyResult<Vec<Py<PyAny>>> {
        let (life, event) = (&self.life, event_named(event)?);
        let standing = Account {
            life,
            subjects,
            event,
        }
        .meet(event)?;
        Ok((standing.iter().map(|debt| debt.clone_ref(subjects.py()))).collect())
    }

    fn _debts(&self, py: Python<'_>) -> Vec<Py<PyAny>> {
        let life = self.life.lock();
        life.debts().iter().map(|debt| debt.clone_ref(py)).collect()
    }

    fn _generation(&self) -> u64 {
        self.life.lock().generation()
    }

    fn _owe(&self, debt: Py<PyAny>) {
        self.life.lock().owe(Arc::new(debt));
        self.debts_taken.add(1);
        self.is_owed.store(true, Relaxed);
        self.sole_root.set(0);
    }

    /// Strikes off a debt that is being paid, so that entries may come from anywhere.
    fn _strike(&self, debt: &Bound<'_, PyAny>) {
        let struck = self.life.lock().strike(|other| other.is(debt));
        (self.is_owed).store(!self.life.lock().debts().is_empty(), Relaxed);
        self.sole_root.set(0);
        self.first_root.set(-1);
        drop(struck);
    }

    /// How many of the entries were there before a root began, if that is known and they come first.
    /// `size` is the root's own mark, if it is this memo's.
    fn _entries_before(&self, py: Python<'_>, start: i64, size: Option<usize>) -> Option<usize> {
        let is_alone = self.sole_root.get() == start;
        let is_younger = self.size(py) == 0 || self.first_root.get() >= start;
        match size {
            Some(size) => (is_alone && (size == 0 || self.bound.is_none())).then_some(size),
            None => (is_younger && !self.is_owed.load(Relaxed)).then_some(0),
        }
    }

    /// The hits and the misses.
    fn _counts(&self) -> (i64, i64) {
        (self.hits.get(), self.misses.get())
    }

    fn _add_counts(&self, hits: i64, misses: i64) {
        self.hits.add(hits);
        self.misses.add(misses);
    }

    /// Whether Python is running its function, on any thread.
    fn _is_running(&self) -> bool {
        self.running.get() > 0
    }

    fn _allowance(&self) -> i64 {
        self.allowance.get()
    }

    fn _forget(&self, py: Python<'_>, allowance: i64, levels: usize) -> PyResult<()> {
        let cancelled = self.life.lock().clear();
        self.is_owed.store(false, Relaxed);
        self._refuel(allowance);
        self.levels.store(levels, Relaxed);
        for count in [&self.hits, &self.misses, &self.first_root, &self.sole_root] {
            count.set(0);
        }
        drop(cancelled);
        (self.entries.call_method0(py, intern!(py, "clear"))).map(drop)
    }

    fn _refuel(&self, allowance: i64) {
        self.allowance.set(allowance);
        self.fuel.set(allowance);
        self.levels.store(usize::MAX, Relaxed);
        self.deepest.store(usize::MAX, Relaxed);
        self.roots.set(0);
    }

    /// Says whether it did.
    fn _want_next_miss(&self, wants: bool) -> bool {
        self.wants_next_miss.swap(wants, Relaxed)
    }
}

impl Memo {
    pub fn size(&self, py: Python<'_>) -> usize {
        self.entries.bind(py).len()
    }

    #[inline]
    fn note_hit(&self, key: &Bound<'_, PyAny>) -> PyResult<()> {
        self.hits.add(1);
        if self.bound.is_some() {
            let py = key.py();
            (self.entries).call_method1(py, intern!(py, "move_to_end"), (key,))?;
        }
        Ok(())
    }

    /// This and the steps of a miss have frames of their own, which a deep recursion does not keep.
    #[inline(never)]
    fn look_up<'py>(
        this: &Bound<'py, Self>,
        args: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Found<'py>> {
        let (py, memo) = (this.py(), this.get());
        let entries = memo.entries.bind(py);
        let mut key = key::of(args, keywords)?;
        let found = match entries.get_item(&key) {
            Err(error) if error.is_instance_of::<PyTypeError>(py) => {
                key = this.call_method1(intern!(py, "_pin"), (&key,))?;
                entries.get_item(&key)?
            }
            found => found?,
        };
        memo.fuel.add(-1);
        if let Some(value) = found {
            memo.note_hit(&key)?;
            // A scan over earlier states makes all its misses on the way down, and then only hits.
            if memo.fuel.get() < 0 {
                memo.run_dry(py, None)?;
            }
            return Ok(Found::Value(value));
        }
        if memo.is_owed.load(Relaxed) || memo.wants_next_miss.load(Relaxed) {
            return Self::consult(this, key);
        }
        Ok(Found::Nothing(key))
    }

    #[inline(never)]
    fn consult<'py>(this: &Bound<'py, Self>, key: Bound<'py, PyAny>) -> PyResult<Found<'py>> {
        let (py, memo) = (this.py(), this.get());
        let answer = depth::descend(py, || this.call_method1(intern!(py, "_consult"), (&key,)))?;
        if !answer.is_none() {
            let value = answer.get_item(0)?;
            memo.misses.add(1);
            memo.sole_root.set(0);
            return memo._store(&key, &value).map(|()| Found::Value(value));
        }
        // A debt may have been paid.
        match memo.entries.bind(py).get_item(&key)? {
            Some(value) => memo.note_hit(&key).map(|()| Found::Value(value)),
            None => Ok(Found::Nothing(key)),
        }
    }

    #[inline(always)]
    fn miss<'py>(
        this: &Bound<'py, Self>,
        key: &Bound<'py, PyAny>,
        args: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, memo) = (this.py(), this.get());
        let (root, debts_before) = (Self::begin(this, key, args), memo.debts_taken.get());
        let result = depth::descend(py, || {
            if memo.fuel.get() < 0 || depth::current() > memo.deepest.load(Relaxed) {
                memo.run_dry(py, root)?;
            }
            memo.function.bind(py).call(args, keywords)
        });
        Self::end(this, key, (root, debts_before), result)
    }

    /// The place of a miss in the order of all roots, if it is one.
    #[inline(never)]
    fn begin(
        this: &Bound<'_, Self>,
        key: &Bound<'_, PyAny>,
        args: &Bound<'_, PyTuple>,
    ) -> Option<i64> {
        let memo = this.get();
        memo.misses.add(1);
        let root = (!memo.is_replica).then(|| roots::begin(this, key))?;
        root.inspect(|&start| memo.begin_root(start, args))
    }

    #[inline(never)]
    fn end<'py>(
        this: &Bound<'py, Self>,
        key: &Bound<'py, PyAny>,
        (root, debts_before): (Option<i64>, i64),
        result: PyResult<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, memo) = (this.py(), this.get());
        let answer = root.and_then(roots::end);
        memo.running.add(-i64::from(root.is_some()));
        let value = match (result, answer) {
            (Ok(value), _) if memo.debts_taken.get() == debts_before => value,
            (Ok(value), _) => {
                this.call_method1(intern!(py, "_confirm"), (key, &value))?;
                value
            }
            (Err(error), Some(answer)) if error.is_instance_of::<Overtaken>(py) => {
                answer.into_bound(py)
            }
            (Err(error), _) => {
                // The engine counts the calls that it overtook.
                (memo.misses).add(-i64::from(error.is_instance_of::<Overtaken>(py)));
                return Err(error);
            }
        };
        memo._store(key, &value).map(|()| value)
    }

    /// Small calls add up, as in a driver's loop, unless each is about another object.
    fn begin_root(&self, start: i64, args: &Bound<'_, PyTuple>) {
        self.running.add(1);
        (self.sole_root).set(if self.running.get() == 1 { start } else { 0 });
        if self.first_root.get() == 0 {
            (self.first_root).set(if self.size(args.py()) == 0 { start } else { -1 });
        }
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

    /// Offers the running roots. `fresh` is the one that has not yet run, if any.
    #[cold]
    #[inline(never)]
    fn run_dry(&self, py: Python<'_>, fresh: Option<i64>) -> PyResult<()> {
        if self.is_replica {
            return Err(Overdue::new_err(()));
        }
        let (calls, roots) = (self.allowance.get() + 1, self.roots.get().max(1));
        self._refuel(self.allowance.get());
        // A root that has only just begun, among many small ones, may yet turn out large.
        roots::offer(py, fresh, calls / roots, roots == 1)
    }
}
