//! What WebAssembly must ask of its host: clocks, and room on the host's own stack.
//!
//! There is no second thread here to halt a run, so [`Limits::check`] watches the clock and the
//! memory itself. The host's side of all this is `playground/src/engine/instance.js`.

#![expect(unsafe_code, reason = "imports and exports are unsafe to declare")]

use std::cell::Cell;
use std::time::Duration;

use crate::{Halt, Limits};

/// The checks between two looks at the clock, each of which is a call to JavaScript.
const CHECKS_IN_A_TICK: u32 = 256;
const PAGE_BYTES: usize = 64 << 10;

// The host's stack can't be measured from here. Our own, in linear memory, grows in step with it, so
// a level weighs what it takes of that, and at least `LEAST_WEIGHT`.
const LEAST_WEIGHT: usize = 1 << 10;
/// A longer step than this is a move to another segment of our stack.
const LONGEST_STEP: usize = 256 << 10;
/// The weight that goes on an empty stack before it is set aside. A worker in Chromium has 500 kB.
const EDGE: usize = 40 * LEAST_WEIGHT;
/// A loop at the very edge would set the stack aside in each round. So each time the edge moves up
/// by a level, as far as this.
const HIGHEST_EDGE: usize = 64 * LEAST_WEIGHT;

/// The rest of a recursion, behind a pointer of one word.
type Rest<'a> = &'a mut dyn FnMut();

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn steady_milliseconds() -> f64;
    safe fn calendar_milliseconds() -> f64;
    safe fn set_aside_bytes() -> usize;
    /// Sets the host's stack aside, calls [`resume`] once with `rest`, and puts the stack back.
    fn on_empty_stack(rest: *mut ());
}

thread_local! {
    static DEADLINE: Cell<f64> = const { Cell::new(f64::INFINITY) };
    static CHECKS_LEFT: Cell<u32> = const { Cell::new(0) };
    /// The weight on the host's stack, and how much may go there.
    static LOAD: Cell<usize> = const { Cell::new(0) };
    static CAPACITY: Cell<usize> = const { Cell::new(EDGE) };
    /// Where the last level began on our own stack.
    static MARK: Cell<usize> = const { Cell::new(0) };
}

/// Stands in for `std::time::Instant`, which panics here.
#[derive(Clone, Copy, Debug)]
pub struct Instant(f64);

impl Instant {
    /// The present moment.
    pub fn now() -> Self {
        Self(steady_milliseconds())
    }

    /// The time since then.
    pub fn elapsed(&self) -> Duration {
        Duration::from_secs_f64((steady_milliseconds() - self.0).max(0.0) / 1e3)
    }
}

/// The time by the calendar's clock.
pub fn since_epoch() -> Duration {
    Duration::from_millis(calendar_milliseconds() as u64)
}

/// Halts whichever run is going on after this long.
pub fn set_time_limit(limit: Option<Duration>) {
    let allowed = limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64() * 1e3);
    DEADLINE.set(steady_milliseconds() + allowed);
}

#[inline]
pub(crate) fn watch(limits: &Limits) {
    match CHECKS_LEFT.get() {
        0 => tick(limits),
        left => CHECKS_LEFT.set(left - 1),
    }
}

/// The memory never shrinks, so a host that is to limit each run gives each a new instance.
#[cold]
fn tick(limits: &Limits) {
    CHECKS_LEFT.set(CHECKS_IN_A_TICK);
    let memory = core::arch::wasm32::memory_size::<0>() * PAGE_BYTES;
    if memory + set_aside_bytes() > limits.memory() {
        limits.halt(Halt::Memory);
    } else if steady_milliseconds() >= DEADLINE.get() {
        limits.halt(Halt::Time);
    }
}

/// Runs one level of a recursion, on an empty stack of the host's if this one has had its share.
#[inline]
pub fn level<T>(work: impl FnOnce() -> T) -> T {
    let below = (LOAD.get(), MARK.get());
    let result = if add_level() {
        work()
    } else {
        let (mut work, mut result) = (Some(work), None);
        past_the_edge(&mut || result = work.take().map(|work| work()));
        result.expect("the host resumes the recursion")
    };
    LOAD.set(below.0);
    MARK.set(below.1);
    result
}

/// Gives whether there is room for it.
#[inline(never)]
fn add_level() -> bool {
    let marker = 0_u8;
    let here = std::ptr::from_ref(&marker).addr();
    let weight = match MARK.replace(here).wrapping_sub(here) {
        step @ LEAST_WEIGHT..LONGEST_STEP => step,
        _ => LEAST_WEIGHT,
    };
    LOAD.set(LOAD.get() + weight);
    LOAD.get() <= CAPACITY.get()
}

#[cold]
#[inline(never)]
fn past_the_edge(mut rest: Rest<'_>) {
    let capacity = CAPACITY.replace(EDGE);
    LOAD.set(0);
    // SAFETY: `rest` outlives the call, and nothing else uses it meanwhile.
    unsafe { on_empty_stack((&raw mut rest).cast()) };
    CAPACITY.set((capacity + LEAST_WEIGHT).min(HIGHEST_EDGE));
}

/// Goes on with a recursion.
///
/// # Safety
///
/// `rest` must come from a call of `on_empty_stack` that has not returned.
#[unsafe(no_mangle)]
unsafe extern "C" fn resume(rest: *mut ()) {
    // SAFETY: that call's caller keeps a `Rest` there.
    unsafe { (*rest.cast::<Rest<'_>>())() }
}
