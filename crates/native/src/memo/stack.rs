//! The stack that generated code runs on. It is as large as the memory limit, and costs only the
//! pages that are touched.
//!
//! A stack is in use only during a call. Between calls it waits in a pool that all threads share,
//! so there are never more stacks than calls that once ran at the same time. The pool is emptied
//! whenever a recurrence is dropped, so no stack outlives the last of them.

use std::ops::Range;
use std::sync::Mutex;

use corosensei::stack::{DefaultStack, Stack};
use subproblem_limits::Halt;

use crate::address_space;

/// Room below the floor for one generated frame and the helpers that it calls.
const MARGIN: usize = 1 << 20;
const LARGEST: usize = 1 << 36;
/// A stack takes at most one part in this many of what a cap leaves. The memo needs the rest.
const SHARE_OF_ROOM: usize = 3;

/// The idle stacks, each with the memory limit that it was made for. Nobody waits for the lock,
/// which a fork may have left held: it is as right, only slower, to map a stack and unmap it.
static POOL: Mutex<Vec<(usize, DefaultStack)>> = Mutex::new(Vec::new());

/// Runs `work` on a large stack, and tells it which addresses it may use.
pub fn run<T>(memory: usize, work: impl FnOnce(Range<usize>) -> T) -> Result<T, Halt> {
    let idle = POOL.try_lock().ok().and_then(|mut pool| pool.pop());
    let mut stack = match idle.filter(|(made_for, _)| *made_for == memory) {
        Some((_, stack)) => stack,
        None => reserve(memory)?,
    };
    let usable = stack.limit().get() + MARGIN..stack.base().get();
    let result = corosensei::on_stack(&mut stack, || work(usable));
    if let Ok(mut pool) = POOL.try_lock() {
        pool.push((memory, stack));
    }
    Ok(result)
}

/// Gives the idle stacks back to the system.
pub fn release() {
    let idle = POOL.try_lock().map(|mut pool| std::mem::take(&mut *pool));
    drop(idle);
}

/// A system may refuse to promise more memory than it has, so ask for less until it agrees.
fn reserve(memory: usize) -> Result<DefaultStack, Halt> {
    let largest = address_space::room().map_or(LARGEST, |room| room / SHARE_OF_ROOM);
    let wanted = memory.min(largest).clamp(MARGIN, LARGEST);
    std::iter::successors(Some(wanted), |size| Some(size / 2))
        .take_while(|&size| size >= MARGIN)
        .filter_map(|size| DefaultStack::new(size + MARGIN).ok())
        .find(|_| address_space::has_headroom())
        .ok_or(Halt::Memory)
}
