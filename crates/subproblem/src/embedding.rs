//! Internal to subproblem: what the Python package needs beyond the public library.
//!
//! Any of it may change in any release.

use std::fmt;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use subproblem_interpreter::seam::{Compiled, Compiler, Eagerness, Offer, Outcome, Progress};
use subproblem_interpreter::{self as vm, Interpreter, Reason};
use subproblem_limits::{Halt, Limits};

use crate::compiler::NativeCompiler;
use crate::session::Session;
use crate::{Call, Error, Options, Report, worker};

/// How long either side looks for the other's message before it sleeps. Waking a thread takes
/// about as long, which would be most of the time of a driver that makes many small calls.
const SPIN: Duration = Duration::from_micros(40);

type Job = Box<dyn FnOnce(&mut Session) + Send>;
type Step = dyn Fn(&mut Interpreter) -> vm::Result<()> + Send + Sync;

/// A step between a program's top level and its call.
#[derive(Clone)]
pub struct Setup(Arc<Step>);

impl Setup {
    /// Has `call` take `step` before it is evaluated.
    pub fn before(
        mut call: Call,
        step: impl Fn(&mut Interpreter) -> vm::Result<()> + Send + Sync + 'static,
    ) -> Call {
        call.setup = Some(Self(Arc::new(step)));
        call
    }

    pub(crate) fn apply(&self, vm: &mut Interpreter) -> vm::Result<()> {
        self.0(vm)
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Setup")
    }
}

/// An interpreter that keeps its code and its memos between jobs. A halt ends it for good.
pub struct Resident {
    jobs: Sender<Job>,
    limits: Limits,
    options: Options,
}

/// A job that has been started.
#[must_use]
pub struct Pending<T>(Receiver<Result<T, Error>>);

impl Resident {
    /// Starts its thread, which ends when this is dropped.
    pub fn start(options: Options) -> Result<Self, Error> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let limits = worker::spawn(&options, move |session| {
            while let Some(job) = poll(&queue).or_else(|| queue.recv().ok()) {
                job(session);
            }
        })?;
        Ok(Self {
            jobs,
            limits,
            options,
        })
    }

    /// Does a job in the interpreter.
    pub fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Interpreter) -> vm::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        self.finish(self.begin(job))
    }

    /// Starts a job. Nothing keeps it within the limits until [`Self::finish`] is called.
    pub fn begin<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Interpreter) -> vm::Result<T> + Send + 'static,
    ) -> Pending<T> {
        self.submit(|session| session.attempt(job))
    }

    /// Waits for a job.
    pub fn finish<T>(&self, Pending(answer): Pending<T>) -> Result<T, Error> {
        poll(&answer).unwrap_or_else(|| worker::wait(&answer, &self.limits, &self.options))
    }

    /// The work of all the jobs so far.
    pub fn reports(&self) -> Result<Vec<Report>, Error> {
        self.finish(self.submit(|session| Ok(session.reports())))
    }

    /// From now on, compiles a recurrence at its first call, which is known to be large.
    pub fn compile_at_once(&self) -> Result<(), Error> {
        let compiler = NativeCompiler::new(&self.options);
        self.run(move |vm| {
            vm.set_compiler(Box::new(compiler), Eagerness::AtOnce);
            Ok(())
        })
    }

    /// From now on, cancels any recurrence that native code can't solve within 64 bits.
    pub fn keep_to_words(&self) -> Result<(), Error> {
        let compiler = NativeCompiler::new(&self.options);
        self.run(move |vm| {
            let compiler = WordsOnly(compiler, vm.limits().clone());
            vm.set_compiler(Box::new(compiler), Eagerness::AtOnce);
            Ok(())
        })
    }

    fn submit<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Session) -> Result<T, Error> + Send + 'static,
    ) -> Pending<T> {
        let (sender, answer) = mpsc::sync_channel(1);
        // If the worker has gone, so has the sender, and waiting says so.
        let _ = self.jobs.send(Box::new(move |session| {
            let _ = sender.send(job(session));
        }));
        Pending(answer)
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

/// A compiler, or its code, that halts the run where the interpreter would have taken over.
struct WordsOnly<T>(T, Limits);

impl Compiler for WordsOnly<NativeCompiler> {
    fn compile(&mut self, offer: &Offer<'_>) -> Result<Box<dyn Compiled>, Reason> {
        let code = self.0.compile(offer);
        let code = code.inspect_err(|_| self.1.halt(Halt::Interrupted))?;
        Ok(Box::new(WordsOnly(code, self.1.clone())))
    }
}

impl Compiled for WordsOnly<Box<dyn Compiled>> {
    fn call(&mut self, arguments: &[vm::Value]) -> Outcome {
        match self.0.call(arguments) {
            Outcome::Value(vm::Value::Big(_)) | Outcome::Interpret(_) | Outcome::Declined(_) => {
                self.1.halt(Halt::Interrupted);
                Outcome::Halted(Halt::Interrupted)
            }
            outcome => outcome,
        }
    }

    fn progress(&self) -> Vec<Progress> {
        self.0.progress()
    }
}
