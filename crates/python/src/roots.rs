//! The *roots* that are running on a thread: for each memo, its outermost call.
//!
//! When a memo's fuel runs out, each root is offered to the engine. If one is answered, the calls
//! inside it are unwound.

use std::cell::RefCell;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;
use pyo3::{create_exception, intern};

use crate::memo::Memo;

create_exception!(
    subproblem,
    Overtaken,
    PyBaseException,
    "Unwinds calls that the engine has answered."
);

/// How many of the innermost roots are looked at. A function that defines a new memo at each level
/// of its own recursion has as many roots as levels.
const NEAREST_ROOTS: usize = 16;

/// Counts the roots that have begun, on all threads.
static STARTS: AtomicI64 = AtomicI64::new(0);

struct Root {
    memo: Py<Memo>,
    key: Py<PyAny>,
    /// Its place in the order of all roots.
    start: i64,
    /// The number of entries when it began.
    size: usize,
    is_offered: bool,
    answer: Option<Py<PyAny>>,
}

thread_local! {
    static ROOTS: RefCell<Vec<Root>> = const { RefCell::new(Vec::new()) };
}

/// Begins a root, unless the memo has one. It gives the root's place in the order of all.
pub fn begin(memo: &Bound<'_, Memo>, key: &Bound<'_, PyAny>) -> Option<i64> {
    ROOTS.with_borrow_mut(|roots| {
        let mut nearest = roots.iter().rev().take(NEAREST_ROOTS);
        if nearest.any(|root| root.memo.is(memo)) {
            return None;
        }
        // Only the holder of the GIL gets here, so this needs no atomic addition.
        let start = STARTS.load(Relaxed) + 1;
        STARTS.store(start, Relaxed);
        roots.push(Root {
            memo: memo.clone().unbind(),
            key: key.clone().unbind(),
            start,
            size: memo.get().size(memo.py()),
            is_offered: false,
            answer: None,
        });
        Some(start)
    })
}

/// Ends a root, and gives the engine's answer to it. Greenlets may end theirs in any order.
pub fn end(start: i64) -> Option<Py<PyAny>> {
    let root = ROOTS.with_borrow_mut(|roots| {
        let position = roots.iter().rposition(|root| root.start == start)?;
        Some(roots.remove(position))
    });
    root?.answer
}

/// Offers each root, outermost first, and unwinds to the first that is answered. `fresh` is the one
/// that has not yet run, if any. Unless `is_final`, they may be offered again, and so may one whose
/// memo says `NotImplemented`.
pub fn offer(
    py: Python<'_>,
    fresh: Option<i64>,
    calls_per_root: i64,
    is_final: bool,
) -> PyResult<()> {
    let count = ROOTS.with_borrow(Vec::len);
    for position in count.saturating_sub(NEAREST_ROOTS)..count {
        let offer = ROOTS.with_borrow_mut(|roots| {
            let root = roots.get_mut(position).filter(|root| !root.is_offered)?;
            root.is_offered = is_final;
            let mark = (Some(root.start) != fresh).then_some((root.start, root.size));
            let call = (root.key.clone_ref(py), mark, calls_per_root);
            Some((root.memo.clone_ref(py), call))
        });
        let Some((memo, call)) = offer else { continue };
        let answer = memo.bind(py).call_method1(intern!(py, "_overtake"), call)?;
        if answer.is(py.NotImplemented()) {
            ROOTS.with_borrow_mut(|roots| roots[position].is_offered = false);
        } else if !answer.is_none() {
            let answer = answer.get_item(0)?.unbind();
            ROOTS.with_borrow_mut(|roots| roots[position].answer = Some(answer));
            return Err(Overtaken::new_err(()));
        }
    }
    Ok(())
}
