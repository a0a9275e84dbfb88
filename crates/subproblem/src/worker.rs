//! Runs a job on a thread of its own, while the calling thread keeps it within the limits.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use subproblem_limits::{Ceiling, Halt, Limits};

use crate::session::Session;
use crate::{Error, ErrorKind, Options, Progress};

/// Enough to parse and compile the most deeply nested source. Only touched pages take memory.
pub(crate) const STACK_BYTES: usize = 64 << 20;

/// The time between checks, in which a program can touch some ten megabytes.
const TICK: Duration = Duration::from_millis(5);

/// How long a halted worker has to say where it was. One that takes longer is in a step that can't
/// be cut short, such as a read or a huge product, and is left to stop by itself after that step.
const GRACE: Duration = Duration::from_secs(1);

/// How far past the memory limit a halted worker may go before its grace ends, if that is no more
/// than an eighth of the limit.
const MEMORY_GRACE: usize = 64 << 20;

/// What a worker maps before it runs anything: its stack, and the heap that glibc reserves for it.
const STARTING_BYTES: usize = STACK_BYTES + (64 << 20);

/// With less memory than this under a limit of the system's, not even the parser is sure to finish.
const LEAST_MEMORY: usize = 8 << 20;

/// The lowest cap on what this process may map, named as in "the address-space limit of 512 MB".
#[doc(hidden)]
pub fn mapping_limit() -> Option<String> {
    let caps = Ceiling::all().into_iter().filter(Ceiling::counts_mappings);
    caps.min_by_key(Ceiling::room).map(|cap| cap.to_string())
}

/// The limits that the options ask for, or those that the system has room for.
pub(crate) fn limits(options: &Options) -> Result<Limits, Error> {
    let threads = options
        .threads
        .or_else(|| thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let limits = Limits::within_system(options.memory_limit, threads, STARTING_BYTES);
    match limits.ceiling() {
        Some(ceiling) if limits.memory() < LEAST_MEMORY => Err(Error::beneath(ceiling)),
        _ => Ok(limits),
    }
}

/// The options from which a halt's message is made.
fn under(limits: &Limits, options: &Options) -> Options {
    Options {
        ceiling: limits.ceiling(),
        ..options.clone()
    }
}

pub(crate) fn run<T: Send + 'static>(
    options: &Options,
    job: impl FnOnce(&mut Session) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let (sender, receiver) = mpsc::channel();
    let limits = spawn(options, move |session| {
        // The answer leaves before the session is dropped, so nobody waits for memos to be freed.
        let _ = sender.send(job(session));
    })?;
    wait(&receiver, &limits, options)
}

/// Starts a thread that does `work` in a new session.
pub(crate) fn spawn(
    options: &Options,
    work: impl FnOnce(&mut Session) + Send + 'static,
) -> Result<Limits, Error> {
    let limits = limits(options)?;
    let (worker_limits, options) = (limits.clone(), under(&limits, options));
    thread::Builder::new()
        .name("subproblem".into())
        .stack_size(STACK_BYTES)
        .spawn(move || {
            let metered = || work(&mut Session::new(worker_limits.clone(), options));
            worker_limits.meter().measure(metered);
        })
        .map_err(|error| {
            Error::new(
                ErrorKind::Internal,
                format!("cannot start a thread: {error}"),
            )
        })?;
    Ok(limits)
}

/// Waits for a worker's answer, and meanwhile keeps the worker within the limits.
pub(crate) fn wait<T>(
    answer: &Receiver<Result<T, Error>>,
    limits: &Limits,
    options: &Options,
) -> Result<T, Error> {
    let mut watchdog = Watchdog::new(limits.clone(), options);
    loop {
        match answer.recv_timeout(TICK) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => watchdog.check()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::new(
                    ErrorKind::Internal,
                    "the engine failed; this is a bug in subproblem",
                ));
            }
        }
    }
}

struct Watchdog<'a> {
    limits: Limits,
    options: &'a Options,
    started: Instant,
    /// The least that the process has held since the start, which is not this run's doing.
    baseline: usize,
    /// Likewise for the worker's meter.
    metered_baseline: isize,
    halted: Option<Instant>,
}

impl<'a> Watchdog<'a> {
    fn new(limits: Limits, options: &'a Options) -> Self {
        Self {
            metered_baseline: limits.meter().read().unwrap_or(0),
            limits,
            options,
            started: Instant::now(),
            baseline: resident_bytes(),
            halted: None,
        }
    }

    /// Halts the run if it must end, and fails once the worker is not worth waiting for.
    fn check(&mut self) -> Result<(), Error> {
        let progress = self.progress();
        let Err(halt) = self.limits.check() else {
            if let Some(halt) = self.reason_to_halt(&progress) {
                self.limits.halt(halt);
            }
            return Ok(());
        };
        let waited = self.halted.get_or_insert_with(Instant::now).elapsed();
        let memory = self.limits.memory();
        let excess = MEMORY_GRACE.min(memory / 8);
        if waited < GRACE && progress.memory < memory.saturating_add(excess) {
            return Ok(());
        }
        if let Some(stdout) = &self.options.stdout {
            stdout.flush_if_idle();
        }
        Err(Error::halted(halt, &under(&self.limits, self.options)))
    }

    /// The growth of the process, or of the worker's own memory if that is known to be less. A limit
    /// of the system's is on the whole process, whichever thread takes the memory.
    fn memory(&mut self) -> usize {
        let resident = resident_bytes();
        self.baseline = self.baseline.min(resident);
        let growth = resident - self.baseline;
        match (self.limits.meter().read(), self.limits.ceiling()) {
            (Some(metered), None) => {
                self.metered_baseline = self.metered_baseline.min(metered);
                growth.min(metered.abs_diff(self.metered_baseline))
            }
            _ => growth,
        }
    }

    fn progress(&mut self) -> Progress {
        Progress {
            elapsed: self.started.elapsed() + self.options.time_spent,
            states: self.limits.states(),
            forecast: self.limits.forecast(),
            memory: self.memory(),
        }
    }

    fn reason_to_halt(&self, progress: &Progress) -> Option<Halt> {
        let Options {
            time_limit,
            observer,
            ..
        } = self.options;
        if progress.memory > self.limits.memory() {
            Some(Halt::Memory)
        } else if time_limit.is_some_and(|limit| progress.elapsed >= limit) {
            Some(Halt::Time)
        } else if observer
            .as_ref()
            .is_some_and(|observe| observe(progress).is_break())
        {
            Some(Halt::Interrupted)
        } else {
            None
        }
    }
}

impl Drop for Watchdog<'_> {
    /// If the observer panics, the worker must not run on unwatched.
    fn drop(&mut self) {
        if thread::panicking() {
            self.limits.halt(Halt::Interrupted);
        }
    }
}

fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}
