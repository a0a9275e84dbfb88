//! Internal to subproblem: the time and memory limits of a run.
//!
//! One [`Limits`] is shared by everything that works on a run. Whoever notices that the run must
//! end calls [`Limits::halt`]; the workers poll and unwind by returning a [`Halt`].

mod ceiling;
#[cfg(target_family = "wasm")]
pub mod host;
mod meter;

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

pub use ceiling::Ceiling;
#[cfg(target_family = "wasm")]
pub use host::{Instant, since_epoch};
pub use meter::{Charge, Meter, MeteredAllocator};
#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

/// The time by the calendar's clock.
#[cfg(not(target_family = "wasm"))]
pub fn since_epoch() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Why a run ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// The time limit passed.
    #[error("the time limit was reached")]
    Time = 1,
    /// The memory limit was reached, or would be by the next allocation.
    #[error("the memory limit was reached")]
    Memory,
    /// The user asked the run to stop.
    #[error("the run was interrupted")]
    Interrupted,
}

/// A handle on the limits and the progress of a run. Clones share their state.
#[derive(Clone, Debug)]
pub struct Limits(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    halt: AtomicU8,
    stack_limit: AtomicUsize,
    memory: usize,
    ceiling: Option<Ceiling>,
    meter: Meter,
    threads: usize,
    states: AtomicU64,
    /// In seconds.
    forecast: AtomicU64,
}

impl Limits {
    /// Limits of `memory` bytes and `threads` worker threads.
    pub fn new(memory: usize, threads: usize) -> Self {
        Self::with_ceiling(memory, threads, None)
    }

    /// As [`Limits::new`], with less memory if the system has less left once `stacks` bytes are mapped.
    pub fn within_system(memory: usize, threads: usize, stacks: usize) -> Self {
        let allowance = |ceiling: &Ceiling| ceiling.allowance(stacks);
        let lowest = Ceiling::all().into_iter().min_by_key(allowance);
        let ceiling = lowest.filter(|ceiling| allowance(ceiling) < memory);
        Self::with_ceiling(ceiling.as_ref().map_or(memory, allowance), threads, ceiling)
    }

    fn with_ceiling(memory: usize, threads: usize, ceiling: Option<Ceiling>) -> Self {
        Self(Arc::new(Shared {
            halt: AtomicU8::new(0),
            stack_limit: AtomicUsize::new(0),
            memory,
            ceiling,
            meter: Meter::default(),
            threads: threads.max(1),
            states: AtomicU64::new(0),
            forecast: AtomicU64::new(0),
        }))
    }

    /// The memory limit, in bytes.
    pub fn memory(&self) -> usize {
        self.0.memory
    }

    /// The limit of the system's that decides [`Limits::memory`], if one does.
    pub fn ceiling(&self) -> Option<Ceiling> {
        self.0.ceiling
    }

    /// The count of the worker's own memory.
    pub fn meter(&self) -> &Meter {
        &self.0.meter
    }

    /// The most threads that may work at once.
    pub fn threads(&self) -> usize {
        self.0.threads
    }

    /// Asks every worker to stop. The first reason given is kept.
    pub fn halt(&self, reason: Halt) {
        let _ = self
            .0
            .halt
            .compare_exchange(0, reason as u8, Relaxed, Relaxed);
        self.0.stack_limit.store(usize::MAX, Relaxed);
    }

    /// Fails once the run has been halted. It costs one load.
    #[inline]
    pub fn check(&self) -> Result<(), Halt> {
        #[cfg(target_family = "wasm")]
        host::watch(self);
        match self.0.halt.load(Relaxed) {
            0 => Ok(()),
            1 => Err(Halt::Time),
            2 => Err(Halt::Memory),
            _ => Err(Halt::Interrupted),
        }
    }

    /// The address below which generated code must not run. Halting raises it to the maximum, so
    /// that one comparison finds both a full stack and a request to stop.
    pub fn stack_limit(&self) -> &AtomicUsize {
        &self.0.stack_limit
    }

    /// Adds to the number of solved states that the progress display shows.
    pub fn add_states(&self, count: u64) {
        self.0.states.fetch_add(count, Relaxed);
    }

    /// Says that a table which is about to be filled is predicted to take this long.
    pub fn predict(&self, time: Duration) {
        self.0.forecast.fetch_max(time.as_secs(), Relaxed);
    }

    /// The longest time that has been predicted, in whole seconds.
    pub fn forecast(&self) -> Duration {
        Duration::from_secs(self.0.forecast.load(Relaxed))
    }

    /// The states solved so far.
    pub fn states(&self) -> u64 {
        self.0.states.load(Relaxed)
    }
}
