//! How a program is run.

use std::fmt;
use std::io::{Read, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use subproblem_explain::{Listing, Wanted};
use subproblem_limits::Ceiling;
#[cfg(not(target_family = "wasm"))]
use subproblem_native::Tuning;
use subproblem_recurrence::Floats;

use crate::Strategy;
use crate::streams::Shared;

/// The strategy, the limits and the streams of a run. Clones share their streams.
///
/// ```
/// use std::time::Duration;
/// use subproblem::{Options, Strategy};
///
/// let options = Options::new()
///     .strategy(Strategy::Memo)
///     .time_limit(Duration::from_secs(10))
///     .memory_limit(512 << 20);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) strategy: Option<Strategy>,
    pub(crate) floats: Floats,
    #[cfg(not(target_family = "wasm"))]
    pub(crate) tuning: Tuning,
    pub(crate) solutions: Wanted,
    pub(crate) tables: bool,
    pub(crate) full_table: bool,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) memory_limit: usize,
    /// The limit of the system's that is lower, once a worker has found one.
    pub(crate) ceiling: Option<Ceiling>,
    pub(crate) time_spent: Duration,
    pub(crate) observer: Option<Arc<Observer>>,
    pub(crate) stdin: Option<Shared<dyn Read + Send>>,
    pub(crate) stdout: Option<Shared<dyn Write + Send>>,
    pub(crate) stderr: Option<Shared<dyn Write + Send>>,
}

type Observer = dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync;

/// How far a run has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The time since it started.
    pub elapsed: Duration,
    /// Roughly how many states it has solved.
    pub states: u64,
    /// The bytes that count towards its memory limit.
    pub memory: usize,
    /// The predicted time of its longest table that takes no shortcut, once that has been planned,
    /// in whole seconds on one thread.
    pub forecast: Duration,
}

impl Options {
    /// The defaults: the fastest strategy, all cores, no time limit and 2 GiB of memory.
    pub fn new() -> Self {
        Self {
            strategy: None,
            floats: Floats::Exact,
            #[cfg(not(target_family = "wasm"))]
            tuning: Tuning::default(),
            solutions: Wanted::default(),
            tables: false,
            full_table: false,
            threads: None,
            time_limit: None,
            memory_limit: 2 << 30,
            ceiling: None,
            time_spent: Duration::ZERO,
            observer: None,
            stdin: None,
            stdout: None,
            stderr: None,
        }
    }

    /// Sets the highest strategy allowed, which is then used however small the input.
    ///
    /// A function that can't have it gets the next one down, with the reason in its
    /// [`Report`](crate::Report). [`Strategy::Table`] also allows [`Strategy::Jump`].
    pub fn strategy(mut self, highest: Strategy) -> Self {
        self.strategy = Some(highest);
        self
    }

    /// Lets each square, `exp`, `log` and `hypot` in a table be up to four units in the last place
    /// from Python's, which is quicker. By default every float is Python's to the last bit.
    pub fn close_floats(mut self, allowed: bool) -> Self {
        self.floats = if allowed {
            Floats::Close
        } else {
            Floats::Exact
        };
        self
    }

    /// Forces rewrites of the table strategy, for our own tests. It may change in any release.
    #[cfg(not(target_family = "wasm"))]
    #[doc(hidden)]
    pub fn tuning(mut self, tuning: Tuning) -> Self {
        self.tuning = tuning;
        self
    }

    /// Writes each IR to the process's standard error. It may change in any release.
    #[cfg(not(target_family = "wasm"))]
    #[doc(hidden)]
    pub fn print_ir(mut self, prints: bool) -> Self {
        self.tuning.prints = prints;
        self
    }

    /// Asks for up to this many ways of reaching the answer, in
    /// [`Outcome::solutions`](crate::Outcome::solutions).
    pub fn solutions(mut self, count: usize) -> Self {
        (self.solutions.listing, self.solutions.limit) = (Listing::Exact, count);
        self
    }

    /// Asks instead for the `count` best solutions of a max or a min, best first and optimal or not,
    /// with their values in [`Outcome::solution_values`](crate::Outcome::solution_values).
    pub fn best(mut self, count: usize) -> Self {
        (self.solutions.listing, self.solutions.limit) = (Listing::Best, count);
        self
    }

    /// Asks instead for `count` independent draws among the ways of reaching the answer: uniform,
    /// or by weight for a probability. The same `seed` gives the same draws.
    pub fn sample(mut self, count: usize, seed: u64) -> Self {
        (self.solutions.listing, self.solutions.limit) = (Listing::Sample(seed), count);
        self
    }

    /// Asks for the exact number of ways of reaching the answer, in
    /// [`Outcome::solution_count`](crate::Outcome::solution_count).
    pub fn count_solutions(mut self) -> Self {
        self.solutions.count = true;
        self
    }

    /// Has [`Program::run`](crate::Program::run) give the value and the best choice of each state that
    /// the call reaches, in [`Outcome::tables`](crate::Outcome::tables).
    pub fn tables(mut self) -> Self {
        self.tables = true;
        self
    }

    /// Has [`Program::bottom_up`](crate::Program::bottom_up) keep a whole table, and not just the
    /// layers that are still needed.
    pub fn full_table(mut self) -> Self {
        self.full_table = true;
        self
    }

    /// These options with no streams.
    pub(crate) fn silenced(&self) -> Self {
        Self {
            stdin: None,
            stdout: None,
            stderr: None,
            ..self.clone()
        }
    }

    /// Sets the most threads that may work at once. Zero means all cores.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = NonZeroUsize::new(count);
        self
    }

    /// Ends the run with [`ErrorKind::TimeLimit`](crate::ErrorKind::TimeLimit) after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Counts time that has already passed, such as a wait for input, towards the time limit.
    pub fn time_spent(mut self, spent: Duration) -> Self {
        self.time_spent = spent;
        self
    }

    /// Ends the run with [`ErrorKind::MemoryLimit`](crate::ErrorKind::MemoryLimit) if it needs
    /// more bytes than this.
    ///
    /// What is measured is the growth of the process's resident memory during the run. What other
    /// threads allocate meanwhile counts too, unless the global allocator is a
    /// [`MeteredAllocator`](crate::MeteredAllocator). Under `ulimit -v` or a cgroup's limit, the run
    /// ends short of that limit, and the error names it.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.memory_limit = bytes;
        self
    }

    /// Calls `observer` every few milliseconds, on the thread that started the run. If it breaks,
    /// the run ends with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use subproblem::{Call, ErrorKind, Options, Program};
    ///
    /// let endless = Program::new("endless.py", "while True: pass")?;
    /// let options = Options::new().on_progress(|_| ControlFlow::Break(()));
    /// let error = endless.run(&Call::script(), &options).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Cancelled);
    /// # Ok::<(), subproblem::Error>(())
    /// ```
    pub fn on_progress(
        mut self,
        observer: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// Connects `input()` and `sys.stdin`, which are otherwise empty.
    pub fn stdin(mut self, reader: impl Read + Send + 'static) -> Self {
        self.stdin = Some(Shared::new(Box::new(reader)));
        self
    }

    /// Connects `print` and `sys.stdout`, which otherwise go to
    /// [`Outcome::printed`](crate::Outcome::printed).
    pub fn stdout(mut self, writer: impl Write + Send + 'static) -> Self {
        self.stdout = Some(Shared::new(Box::new(writer)));
        self
    }

    /// Connects `sys.stderr`, which is otherwise discarded.
    pub fn stderr(mut self, writer: impl Write + Send + 'static) -> Self {
        self.stderr = Some(Shared::new(Box::new(writer)));
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Options")
            .field("strategy", &self.strategy)
            .field("threads", &self.threads)
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}
