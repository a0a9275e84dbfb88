//! Joins lowering to native code, behind the interpreter's seam for loops.

use std::collections::HashMap;

use subproblem_interpreter::loops::{Attempt, COMPILATION, Ending, LoopCompiler, Running};
use subproblem_interpreter::{Reason, Result};
use subproblem_lowering::{Lessons, LoopInterface, Refusal, lower_loop};
use subproblem_native::{Procedure, Tuning};

use crate::compiler::Setback;

/// The interpreted rounds that take about as long as starting a run.
const START: u64 = 16;
/// The bytes of a heap that can be copied in and out in the time of one interpreted round.
const BYTES_IN_A_ROUND: u64 = 32;
/// The compiled rounds that take about as long as one interpreted round, at worst.
const SPEED_UP: u64 = 16;

pub(crate) struct NativeLoops {
    /// By id.
    loops: HashMap<usize, NativeLoop>,
    tuning: Tuning,
}

#[derive(Default)]
struct NativeLoop {
    code: Option<Code>,
    lessons: Lessons,
}

struct Code {
    procedure: Procedure,
    interface: LoopInterface,
}

/// Why a run left the program's data as it was.
enum Failure {
    /// The code was not made for this data.
    Unfit,
    /// It faulted in this round of the outermost loop.
    Fault(u64, Setback),
}

impl NativeLoops {
    pub fn new(tuning: Tuning) -> Self {
        let loops = HashMap::new();
        Self { loops, tuning }
    }
}

impl LoopCompiler for NativeLoops {
    fn run(&mut self, running: &mut Running<'_>) -> Result<Attempt> {
        let native = self.loops.entry(running.code.id).or_default();
        let mut attempt = Attempt {
            ending: Ending::Paused,
            rounds: 0,
            overhead: START,
        };
        attempt.ending = native.run(running, self.tuning, &mut attempt)?;
        Ok(attempt)
    }
}

impl NativeLoop {
    fn run(
        &mut self,
        running: &mut Running<'_>,
        tuning: Tuning,
        attempt: &mut Attempt,
    ) -> Result<Ending> {
        loop {
            let is_new = self.code.is_none();
            let mut code = match self.code.take() {
                Some(code) => code,
                None => {
                    attempt.overhead += COMPILATION;
                    match Code::new(running, &self.lessons, tuning) {
                        Ok(code) => code,
                        Err(reason) => return Ok(Ending::Stopped(reason)),
                    }
                }
            };
            let known = self.lessons.clone();
            let ending = match code.run(running, u64::MAX, &mut self.lessons, attempt)? {
                Ok(ending) => ending,
                Err(Failure::Unfit) if !is_new => continue,
                Err(Failure::Fault(..)) if self.lessons != known => continue,
                Err(Failure::Unfit) if self.lessons.is_wide != known.is_wide => continue,
                Err(Failure::Unfit) => {
                    Ending::Stopped(Reason::of_compiler(Setback::NoForm, running.code.span))
                }
                Err(Failure::Fault(round, setback)) => {
                    if round > running.position {
                        // Should this fail too, the interpreter goes on from where it was.
                        let _ = code.run(running, round, &mut self.lessons, attempt)?;
                    }
                    let refusal = code.interface.rare_refusal().map(reason);
                    let fault = || Reason::of_compiler(setback, running.code.span);
                    Ending::Stopped(refusal.unwrap_or_else(fault))
                }
            };
            self.code = Some(code).filter(|code| code.interface.is_reusable());
            return Ok(ending);
        }
    }
}

impl Code {
    fn new(running: &Running<'_>, lessons: &Lessons, tuning: Tuning) -> Result<Self, Reason> {
        let (recurrence, interface) = lower_loop(running, lessons).map_err(|it| reason(&it))?;
        let procedure = Procedure::new(recurrence, tuning, running.limits());
        Ok(Self {
            procedure: procedure.map_err(|error| Reason::of_compiler(error, running.code.span))?,
            interface,
        })
    }

    /// Runs the rounds before `pause`, and gives the program their effects if all goes well.
    fn run(
        &mut self,
        running: &mut Running<'_>,
        pause: u64,
        lessons: &mut Lessons,
        attempt: &mut Attempt,
    ) -> Result<Result<Ending, Failure>> {
        self.procedure.clear();
        let ending = self.run_on_copy(running, pause, lessons, attempt);
        lessons.is_wide |= self.procedure.memory().0.is_too_narrow != 0;
        self.procedure.clear();
        ending
    }

    fn run_on_copy(
        &mut self,
        running: &mut Running<'_>,
        pause: u64,
        lessons: &mut Lessons,
        attempt: &mut Attempt,
    ) -> Result<Result<Ending, Failure>> {
        let Self {
            procedure,
            interface,
        } = self;
        let (heap, sequences) = procedure.memory();
        let imported = interface.import(running, pause, heap, sequences);
        attempt.overhead += (heap.bytes() + sequences.bytes()) as u64 / BYTES_IN_A_ROUND;
        let imported = match imported {
            Ok(imported) => imported,
            Err(unfit) => {
                lessons.varying.extend(unfit.changed);
                return Ok(Err(Failure::Unfit));
            }
        };
        interface.announce(running, &imported)?;
        let (mut error, mut setback) = (None, Setback::Fault);
        let (result, rounds) = procedure.run(&mut |function, words, sequences| {
            let answer = interface.answer(running, (function, words), sequences, lessons);
            if matches!(answer, Ok(None)) {
                setback = Setback::Unanswered;
            }
            answer.map_err(|cause| error = Some(cause)).ok().flatten()
        });
        error.map_or(Ok(()), Err)?;
        running.limits().check()?;
        let (heap, sequences) = procedure.memory();
        let Ok(result) = result else {
            attempt.overhead += rounds / SPEED_UP;
            return Ok(Err(Failure::Fault(interface.round(heap), setback)));
        };
        if interface.exports_nan(&imported, heap) {
            attempt.overhead += rounds / SPEED_UP;
            return Ok(Err(Failure::Fault(running.position, Setback::Nan)));
        }
        attempt.rounds += rounds;
        interface
            .export(running, imported, result, heap, sequences)
            .map(Ok)
    }
}

fn reason(refusal: &Refusal) -> Reason {
    Reason::of_compiler(refusal.clone(), refusal.span)
}
