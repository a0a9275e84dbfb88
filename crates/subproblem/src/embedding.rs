//! Internal to subproblem: what the Python package needs beyond the public library.
//!
//! Any of it may change in any release.

mod effects;
mod reads;
mod solver;

use std::fmt;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use subproblem_interpreter::{self as vm, Dialect, Interpreter};
use subproblem_limits::Limits;

pub(crate) use self::reads::note_reads;
pub use self::solver::{Rejection, RejectionKind, Solver, Verdict, has_only_int_keys};
use crate::session::Session;
use crate::{Call, Error, Options, Report, worker};
pub use subproblem_explain::CellKind;
pub use subproblem_lowering::{LONGEST_DOT, LONGEST_STRIDED_DOT};
pub use subproblem_recurrence::Elementary;

/// How long either side looks for the other's message before it sleeps. Waking a thread takes
/// about as long, which would be most of the time of a driver that makes many small calls.
const SPIN: Duration = Duration::from_micros(40);

/// How long a worker waits for a job before it gives its stack back.
const IDLE: Duration = Duration::from_millis(50);

type Job = Box<dyn FnOnce(&mut Session, &mut Solver) + Send>;
type Step = dyn Fn(&mut Interpreter) -> vm::Result<()> + Send + Sync;

/// A step between a program's top level and its call.
#[derive(Clone)]
pub struct Setup {
    pub(crate) dialect: Dialect,
    step: Arc<Step>,
}

impl Setup {
    /// Has `call` read its program in `dialect`, and take `step` before it is evaluated.
    pub fn before(
        mut call: Call,
        dialect: Dialect,
        step: impl Fn(&mut Interpreter) -> vm::Result<()> + Send + Sync + 'static,
    ) -> Call {
        call.setup = Some(Self {
            dialect,
            step: Arc::new(step),
        });
        call
    }

    pub(crate) fn apply(&self, vm: &mut Interpreter) -> vm::Result<()> {
        (self.step)(vm)
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Setup")
    }
}

/// An interpreter that keeps its program and its compiled code between jobs. A halt ends it for good.
pub struct Resident {
    jobs: Sender<Job>,
    limits: Limits,
    options: Options,
}

impl Resident {
    /// Starts its thread, which ends when this is dropped. `interpreter` has the options of the
    /// interpreter's own recurrences, and `options` those of the [`Solver`] and of the limits.
    pub fn start(options: Options, interpreter: &Options) -> Result<Self, Error> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let solver_options = options.clone();
        let limits = worker::spawn(interpreter, move |session| {
            let mut solver = Solver::new(&solver_options);
            let next = || {
                let soon = poll(&queue).or_else(|| queue.recv_timeout(IDLE).ok());
                soon.or_else(|| {
                    // An idle engine should not keep a stack that may be gigabytes long.
                    subproblem_native::release_stack();
                    queue.recv().ok()
                })
            };
            while let Some(job) = next() {
                job(session, &mut solver);
            }
        })?;
        Ok(Self {
            jobs,
            limits,
            options,
        })
    }

    /// Does a job, within the limits.
    pub fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Interpreter, &mut Solver) -> vm::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        self.submit(|session, solver| session.attempt(|vm| job(vm, solver)))
    }

    /// What the jobs have printed since this was last asked.
    pub fn printed(&self) -> Result<String, Error> {
        self.submit(|session, _| Ok(session.printed.take_text()))
    }

    /// The work of all the jobs so far.
    pub fn reports(&self) -> Result<Vec<Report>, Error> {
        self.submit(|session, solver| Ok([solver.reports(&session.vm), session.reports()].concat()))
    }

    fn submit<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Session, &mut Solver) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (sender, answer) = mpsc::sync_channel(1);
        // If the worker has gone, so has the sender, and waiting says so.
        let _ = self.jobs.send(Box::new(move |session, solver| {
            let _ = sender.send(job(session, solver));
        }));
        poll(&answer).unwrap_or_else(|| worker::wait(&answer, &self.limits, &self.options))
    }
}

fn poll<T>(receiver: &Receiver<T>) -> Option<T> {
    let started = Instant::now();
    while started.elapsed() < SPIN {
        if let Ok(message) = receiver.try_recv() {
            return Some(message);
        }
        if started.elapsed() < SPIN / 4 {
            std::hint::spin_loop();
        } else {
            // The other side may be waiting for this core.
            std::thread::yield_now();
        }
    }
    None
}
