//! Lets Python code recurse through a memo at any depth.
//!
//! Two things stop CPython: the machine's stack, which is grown here in segments, and its own counts
//! of nested calls, on which a thread gets credit.
//!
//! **The invariant.** Those counts are all that keeps some other runaway recursion on a segment. So a
//! loan only makes good what the levels have used: it never raises the calls left above [`HEADROOM`],
//! which [`RED_ZONE`] holds, and it is taken back on the way up.

use std::cell::Cell;
use std::ffi::c_int;

use pyo3::exceptions::{PyMemoryError, PyRecursionError};
use pyo3::prelude::*;
use pyo3::{ffi, intern};

/// The levels between one loan of credit and the next.
const STRIDE: usize = 32;

/// The nested calls that each level may make on its way to the next: helpers, generators, builtins.
const CALLS_PER_LEVEL: usize = 24;

/// The calls that are left after a loan: a stride's, and Python's usual limit for whatever it calls.
const HEADROOM: usize = STRIDE * CALLS_PER_LEVEL + 1000;

/// The stack that a level, and whatever it calls besides a memo, may count on.
const RED_ZONE: usize = 2 << 20;

/// The first levels run wherever their caller does, so that a small call never needs a segment.
const UNCHECKED_LEVELS: usize = 8;

const SEGMENT: usize = 32 << 20;

/// A recursion that needs more stack than this most likely has no base case.
const MOST_STACK: usize = 4 << 30;

#[derive(Default)]
struct Descent {
    depth: Cell<usize>,
    /// The loan that the next stride needs, once that has been measured from the running one.
    next_loan: Cell<Option<Loan>>,
    /// The address of the frame in which the running stride began.
    stride_frame: Cell<usize>,
    segments: Cell<usize>,
    /// Where segments can't be used, the lowest address of the thread's own stack that may be.
    floor: Cell<Option<usize>>,
}

/// Credit on the count of C calls, and on that of Python's frames, which has been apart since 3.12.
#[derive(Clone, Copy)]
struct Loan {
    calls: usize,
    frames: usize,
}

thread_local! {
    static DESCENT: Descent = Descent::default();
}

/// The levels that are running on this thread.
#[inline]
pub fn current() -> usize {
    DESCENT.with(|descent| descent.depth.get())
}

/// Runs one level of a recursion.
#[inline(always)]
pub fn descend<T>(py: Python<'_>, level: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    let result = match DESCENT.with(Descent::enter) {
        true => level(),
        false => DESCENT.with(|descent| descent.with_room(py, level)),
    };
    DESCENT.with(Descent::leave);
    result
}

impl Descent {
    /// Counts a level, and says whether it can run as things are.
    #[inline]
    fn enter(&self) -> bool {
        let depth = self.depth.get() + 1;
        self.depth.set(depth);
        let has_room = || stacker::remaining_stack().is_some_and(|bytes| bytes >= RED_ZONE);
        depth < UNCHECKED_LEVELS || !depth.is_multiple_of(STRIDE) && has_room()
    }

    #[inline]
    fn leave(&self) {
        self.depth.set(self.depth.get() - 1);
        if self.depth.get() == 0 {
            self.next_loan.set(None);
        }
    }

    #[inline(never)]
    fn with_room<T>(&self, py: Python<'_>, level: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
        if !self.depth.get().is_multiple_of(STRIDE) {
            return self.on_enough_stack(py, level);
        }
        let (loan, frame) = (self.next_loan.take(), running_frame(py));
        let loan = loan.unwrap_or_else(|| Loan {
            calls: HEADROOM - calls_left(py),
            frames: self.frames_in_stride(frame.clone()),
        });
        let outer_frame = (self.stride_frame).replace(frame.as_ref().map_or(0, address));
        leave_calls(py, loan.calls);
        move_frame_limit(py, loan.frames as i64);
        let result = self.on_enough_stack(py, level);
        move_frame_limit(py, -(loan.frames as i64));
        enter_calls(py, loan.calls);
        self.stride_frame.set(outer_frame);
        self.next_loan.set(Some(loan));
        result
    }

    /// The frames that the running stride has used. The first stride is allowed all that it may use.
    fn frames_in_stride(&self, frame: Option<Bound<'_, PyAny>>) -> usize {
        const MOST: usize = STRIDE * CALLS_PER_LEVEL;
        if frame.is_some() && self.depth.get() == STRIDE {
            return MOST;
        }
        let frames = std::iter::successors(frame, |frame| {
            frame.getattr(intern!(frame.py(), "f_back")).ok()
        });
        let frames = frames.take(MOST);
        (frames.take_while(|frame| address(frame) != self.stride_frame.get())).count()
    }

    fn on_enough_stack<T>(
        &self,
        py: Python<'_>,
        level: impl FnOnce() -> PyResult<T>,
    ) -> PyResult<T> {
        if stacker::remaining_stack().is_some_and(|bytes| bytes >= RED_ZONE) {
            return level();
        }
        let too_deep = |place: &str| {
            let depth = self.depth.get();
            format!("the recursion is {depth} calls deep and has filled {place}")
        };
        if self.segments.get() == 0 && may_switch_greenlets(py)? {
            return match self.has_own_stack_left(py) {
                true => level(),
                false => Err(PyRecursionError::new_err(too_deep("a greenlet's stack"))),
            };
        }
        if self.segments.get() * SEGMENT >= MOST_STACK {
            let place = format!("{} GB of stack", MOST_STACK >> 30);
            let advice = "; check that every path reaches a base case";
            return Err(PyRecursionError::new_err(too_deep(&place) + advice));
        }
        // `stacker` panics if it can't map a segment, so that is tried first.
        if memmap2::MmapMut::map_anon(SEGMENT + RED_ZONE).is_err() {
            let place = "the address space that the process is allowed (`ulimit -v`)";
            return Err(PyMemoryError::new_err(too_deep(place)));
        }
        self.segments.set(self.segments.get() + 1);
        let result = stacker::grow(SEGMENT, level);
        self.segments.set(self.segments.get() - 1);
        result
    }

    fn has_own_stack_left(&self, py: Python<'_>) -> bool {
        /// A thread's stack may be small, so less is kept back than on a segment.
        const MARGIN: usize = RED_ZONE / 8;
        let marker = 0_u8;
        let here = std::ptr::from_ref(&marker).addr();
        let floor = self.floor.get().unwrap_or_else(|| {
            let left = stacker::remaining_stack().unwrap_or(0) + extend_main_stack(py).unwrap_or(0);
            here.saturating_sub(left) + MARGIN
        });
        self.floor.set(Some(floor));
        here > floor
    }
}

/// A greenlet is switched by copying one run of the stack, which must not span two segments.
fn may_switch_greenlets(py: Python<'_>) -> PyResult<bool> {
    let modules = py.import("sys")?.getattr("modules")?;
    let Ok(greenlet) = modules.get_item("greenlet") else {
        return Ok(false);
    };
    let parent = greenlet.call_method0("getcurrent")?.getattr("parent")?;
    Ok(!parent.is_none() || modules.contains("gevent")? || modules.contains("eventlet")?)
}

/// Raises the limit on the main thread's stack, and gives the bytes gained. Linux leaves 128 MB free
/// below that stack, and reads the limit as it grows.
fn extend_main_stack(py: Python<'_>) -> PyResult<usize> {
    const LARGEST: i64 = 96 << 20;
    let thread: u32 = (py.import("_thread")?.call_method0("get_native_id")?).extract()?;
    if !cfg!(target_os = "linux") || thread != std::process::id() {
        return Ok(0);
    }
    let resource = py.import("resource")?;
    let stack = resource.getattr("RLIMIT_STACK")?;
    let (soft, hard): (i64, Bound<'_, PyAny>) =
        resource.call_method1("getrlimit", (&stack,))?.extract()?;
    if !(0..LARGEST).contains(&soft) {
        return Ok(0);
    }
    resource.call_method1("setrlimit", (stack, (LARGEST, hard)))?;
    Ok((LARGEST - soft) as usize)
}

/// How many more C calls may nest, up to [`HEADROOM`].
fn calls_left(py: Python<'_>) -> usize {
    let entered = enter_calls(py, HEADROOM);
    leave_calls(py, entered);
    entered
}

/// Counts up to so many calls as entered, and says how many the limit allowed.
#[expect(unsafe_code, reason = "PyO3 does not wrap CPython's count of calls")]
fn enter_calls(py: Python<'_>, calls: usize) -> usize {
    // SAFETY: the thread is attached, and the argument is a C string that lives for ever.
    let is_entered = |_: &usize| unsafe { ffi::Py_EnterRecursiveCall(c"".as_ptr()) } == 0;
    let entered = (0..calls).take_while(is_entered).count();
    if entered < calls {
        drop(PyErr::take(py));
    }
    entered
}

#[expect(unsafe_code, reason = "PyO3 does not wrap CPython's count of calls")]
fn leave_calls(_: Python<'_>, calls: usize) {
    for _ in 0..calls {
        // SAFETY: the thread is attached, and this only raises its count of remaining calls. The
        // stack that the count would have protected is grown by `on_enough_stack`.
        unsafe { ffi::Py_LeaveRecursiveCall() };
    }
}

fn address(object: &Bound<'_, PyAny>) -> usize {
    object.as_ptr().addr()
}

/// The frame that is calling, on a Python that counts frames apart.
#[expect(unsafe_code, reason = "PyO3 does not wrap the running frame")]
fn running_frame(py: Python<'_>) -> Option<Bound<'_, PyAny>> {
    if py.version_info() < (3, 12) {
        return None;
    }
    // SAFETY: the thread is attached, and the result is null or a borrowed reference.
    unsafe { Bound::from_borrowed_ptr_or_opt(py, ffi::PyEval_GetFrame().cast()) }
}

/// Only the limit that all threads share can raise the count of frames.
#[expect(
    unsafe_code,
    reason = "`sys.setrecursionlimit` may raise or be replaced"
)]
fn move_frame_limit(_: Python<'_>, change: i64) {
    if change == 0 {
        return;
    }
    // SAFETY: the thread is attached.
    let limit = i64::from(unsafe { ffi::Py_GetRecursionLimit() });
    if let Ok(moved @ 1..) = c_int::try_from(limit + change) {
        // SAFETY: the thread is attached, and the limit is positive.
        unsafe { ffi::Py_SetRecursionLimit(moved) };
    }
}
