//! The time and memory that a solver may spend.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// With no time limit, work of more steps than this is refused: it would take a quarter of an
/// hour or more.
const STEP_LIMIT: u128 = 1_000_000_000_000;

/// More steps than any machine does in a nanosecond, so that no feasible instance is refused.
const STEPS_PER_NANOSECOND: u128 = 10;

/// Steps between readings of the clock.
const STEPS_PER_CHECK: usize = 1 << 16;

/// The time and memory that a solver may spend, and a way to stop it.
///
/// The default allows 2 GiB and has no time limit, but refuses an instance that is known at the
/// start to need over 10^12 steps. Memory counts the solver's own tables, not its input.
///
/// ```
/// use std::time::Duration;
/// use subproblem_classics::Budget;
///
/// let budget = Budget::default()
///     .with_time_limit(Duration::from_secs(5))
///     .with_memory_limit(1 << 20);
/// assert!(budget.check().is_ok());
/// assert!(budget.check_memory(1 << 21).is_err());
/// ```
#[derive(Clone)]
pub struct Budget {
    started: Instant,
    time_limit: Option<Duration>,
    memory_limit: u64,
    is_cancelled: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            started: Instant::now(),
            time_limit: None,
            memory_limit: 2 << 30,
            is_cancelled: None,
        }
    }
}

impl Budget {
    /// Allows this much time, counted from now.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.started = Instant::now();
        self.time_limit = Some(limit);
        self
    }

    /// Allows this many bytes.
    #[must_use]
    pub fn with_memory_limit(mut self, bytes: u64) -> Self {
        // No allocation may be larger, so a size within the limit always fits a `usize`.
        self.memory_limit = bytes.min(isize::MAX as u64);
        self
    }

    /// Stops the solver soon after `is_cancelled` first returns true.
    #[must_use]
    pub fn with_cancellation(
        mut self,
        is_cancelled: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Self {
        self.is_cancelled = Some(Arc::new(is_cancelled));
        self
    }

    /// The memory limit, in bytes.
    pub fn memory_limit(&self) -> u64 {
        self.memory_limit
    }

    /// Fails once the time is up or the work is cancelled. It may read the clock, so call it
    /// once in many thousands of steps.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled.as_ref().is_some_and(|ask| ask()) {
            return Err(Error::Cancelled);
        }
        match self.time_limit {
            Some(limit) if self.started.elapsed() >= limit => Err(Error::TimeLimit { limit }),
            _ => Ok(()),
        }
    }

    /// Fails if holding `bytes` in all would pass the memory limit.
    pub fn check_memory(&self, bytes: u128) -> Result<()> {
        if bytes > u128::from(self.memory_limit) {
            return Err(Error::MemoryLimit {
                needed: bytes,
                limit: self.memory_limit,
            });
        }
        Ok(())
    }

    /// Fails if work of about this many `steps` is hopeless, or if it would hold too many `bytes`.
    pub(crate) fn admit(&self, steps: u128, bytes: u128) -> Result<()> {
        self.check()?;
        self.check_memory(bytes)?;
        match self.time_limit {
            Some(limit) if steps / STEPS_PER_NANOSECOND > limit.as_nanos() => {
                Err(Error::TimeLimit { limit })
            }
            None if steps > STEP_LIMIT => Err(Error::StepLimit { steps }),
            _ => Ok(()),
        }
    }

    /// Fails if a search of unknown length holds too many `bytes` or, with no time limit, has
    /// already taken more `steps` than would have been admitted.
    pub(crate) fn admit_so_far(&self, steps: u128, bytes: u128) -> Result<()> {
        self.admit(if self.time_limit.is_some() { 0 } else { steps }, bytes)
    }

    pub(crate) fn meter(&self) -> Meter<'_> {
        Meter {
            budget: self,
            steps: 0,
            held: 0,
        }
    }
}

/// Checks a budget from an inner loop, often enough to stop promptly and at almost no cost.
pub(crate) struct Meter<'a> {
    budget: &'a Budget,
    steps: usize,
    held: u128,
}

impl Meter<'_> {
    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps < STEPS_PER_CHECK {
            return Ok(());
        }
        self.steps = 0;
        self.budget.check()
    }

    /// Counts the work and the memory of a list that is kept.
    pub(crate) fn hold<T>(&mut self, list: &[T]) -> Result<()> {
        self.held += bytes_of::<T>(list.len()) + bytes_of::<Vec<T>>(1);
        self.budget.check_memory(self.held)?;
        self.spend(list.len())
    }
}

/// The size of `count` values of type `T`.
pub(crate) fn bytes_of<T>(count: usize) -> u128 {
    count as u128 * size_of::<T>() as u128
}

impl fmt::Debug for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Budget")
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}
