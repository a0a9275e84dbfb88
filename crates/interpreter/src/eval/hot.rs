//! When a loop is offered to the compiler.
//!
//! Work is counted in polls, of which an interpreted round makes about one. A loop is first offered
//! once it has cost about as much as compiling would. For as long as offers save more than they
//! cost, it is offered whenever it starts. Each loss must be matched by interpreted work, twice as
//! much as the time before, so a loop that never gains pays for only a few offers.

use std::cell::Cell;

use subproblem_syntax::{Span, Stmt};

use super::iterable::Items;
use super::{Flow, Frame, Located, Translator};
use crate::loops::{
    Attempt, COMPILATION, Ending, FIRST_PART, Head, Loop, LoopReport, RESULT, Running,
};
use crate::seam::Eagerness;
use crate::{Interpreter, Iter, Result, Value};

/// An inner loop waits this many times as long, so that the loop around it gets its offer first.
const INNER_PATIENCE: u64 = 8;

/// A loop's code, and the account of its offers.
pub(super) struct HotLoop {
    code: Loop,
    /// The work still to be interpreted before the next offer.
    wait: Cell<u64>,
    /// What offers have saved since the last loss.
    savings: Cell<u64>,
    losses: Cell<u32>,
}

/// How a loop ends if compiled code ends it.
pub(super) enum Exit {
    /// The test of a `while` has failed.
    Exhausted,
    /// The loop statement is over, with this flow.
    Left(Flow),
}

impl Translator<'_> {
    pub(super) fn hot_loop(&mut self, span: Span, head: Head, body: Vec<Stmt>) -> Box<HotLoop> {
        let id = self.vm.loops.count;
        self.vm.loops.count += 1;
        let wait = match self.vm.loops.compiler {
            None => u64::MAX,
            Some((_, Eagerness::AtOnce)) => 0,
            Some(_) if self.loop_depth > 0 => INNER_PATIENCE * COMPILATION,
            Some(_) => COMPILATION,
        };
        Box::new(HotLoop {
            code: Loop {
                id,
                span,
                head,
                body,
            },
            wait: wait.into(),
            savings: 0.into(),
            losses: 0.into(),
        })
    }

    /// Translates what is inside a loop.
    pub(super) fn in_loop<T>(&mut self, translate: impl FnOnce(&mut Self) -> T) -> T {
        self.loop_depth += 1;
        let translated = translate(self);
        self.loop_depth -= 1;
        translated
    }
}

impl Interpreter {
    /// The work so far. Reading it counts as one poll, since a recurrence may restart their count.
    #[inline]
    pub(super) fn work(&mut self) -> u64 {
        let (polls, loops) = (self.rounds.get(), &mut self.loops);
        loops.work += polls.saturating_sub(loops.polls).max(1);
        loops.polls = polls;
        loops.work
    }
}

impl HotLoop {
    /// Counts the work since `clock` was read, and says whether to offer the loop now.
    #[inline]
    pub(super) fn is_due(&self, vm: &mut Interpreter, clock: &mut u64) -> bool {
        let now = vm.work();
        let work = now - std::mem::replace(clock, now);
        self.wait.set(self.wait.get().saturating_sub(work));
        self.wait.get() == 0
    }

    /// Offers a `while` before its test.
    #[cold]
    #[inline(never)]
    pub(super) fn offer_while(
        &self,
        vm: &mut Interpreter,
        frame: &mut Frame,
    ) -> Result<Option<Exit>> {
        self.offer(vm, frame, &mut [], None, &mut 0)
    }

    /// Offers a `for` before it takes an item. A comprehension lends `result` to its code.
    #[cold]
    #[inline(never)]
    pub(super) fn offer_for(
        &self,
        vm: &mut Interpreter,
        frame: &mut Frame,
        items: &mut Items,
        result: &mut Value,
    ) -> Result<Option<Exit>> {
        if items.iter.is_spent() {
            return Ok(None);
        }
        let Some(parts) = items.parts() else {
            self.wait.set(COMPILATION);
            return Ok(None);
        };
        let mut hidden = [&[const { Value::None }; FIRST_PART], parts].concat();
        hidden[RESULT] = std::mem::take(result);
        let iter = Some(&mut items.iter);
        let exit = self.offer(vm, frame, &mut hidden, iter, &mut items.position);
        *result = hidden.swap_remove(RESULT);
        exit
    }

    fn offer(
        &self,
        vm: &mut Interpreter,
        frame: &mut Frame,
        hidden: &mut [Value],
        items: Option<&mut Iter>,
        position: &mut u64,
    ) -> Result<Option<Exit>> {
        // An observer must see the calls that compiled code would inline.
        let is_unobserved = vm.observer.is_none();
        let Some((mut compiler, eagerness)) = vm.loops.compiler.take_if(|_| is_unobserved) else {
            self.wait.set(COMPILATION);
            return Ok(None);
        };
        let mut running = Running {
            code: &self.code,
            position: *position,
            vm,
            frame,
            hidden,
            items,
        };
        let attempt = crate::deep(|| compiler.run(&mut running));
        *position = running.position;
        vm.loops.compiler = Some((compiler, eagerness));
        let attempt = attempt.at(self.code.span)?;
        vm.rounds.set(vm.rounds.get() + attempt.rounds);
        self.account(&attempt, eagerness);
        self.report(vm, &attempt);
        Ok(match attempt.ending {
            Ending::Paused | Ending::Stopped(_) => None,
            Ending::Exhausted => Some(Exit::Exhausted),
            Ending::Break => Some(Exit::Left(Flow::Next)),
            Ending::Return(value) => Some(Exit::Left(Flow::Return(value))),
        })
    }

    fn account(&self, attempt: &Attempt, eagerness: Eagerness) {
        let (gain, cost) = match (eagerness, &attempt.ending) {
            (Eagerness::WhenWorthwhile, _) => (attempt.rounds, attempt.overhead),
            (Eagerness::AtOnce, Ending::Stopped(_)) => (0, 1),
            (Eagerness::AtOnce, _) => (0, 0),
        };
        let savings = self.savings.get().saturating_add(gain);
        self.savings.set(savings.saturating_sub(cost));
        if savings < cost {
            let losses = self.losses.replace(self.losses.get() + 1);
            (self.wait).set(cost.saturating_mul(2_u64.saturating_pow(losses)));
        }
    }

    fn report(&self, vm: &mut Interpreter, attempt: &Attempt) {
        // A recurrence is compiled whole, and has a report of its own.
        if attempt.rounds == 0 && vm.is_in_recurrence() {
            return;
        }
        let (reports, span) = (&mut vm.loops.reports, self.code.span);
        let position = reports.iter().position(|report| report.span == span);
        let position = position.unwrap_or_else(|| {
            reports.push(LoopReport {
                span,
                compiled_rounds: 0,
                reason: None,
            });
            reports.len() - 1
        });
        reports[position].compiled_rounds += attempt.rounds;
        if let Ending::Stopped(reason) = &attempt.ending {
            reports[position].reason = Some(reason.clone());
        }
    }
}
