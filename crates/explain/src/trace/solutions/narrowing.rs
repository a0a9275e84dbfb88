//! Traces a state whose loop took a shortcut, without going through all of that loop.
//!
//! One solution needs only the first round that reaches the state's value, or that adds to its count.
//! **A trace that skips rounds is kept only if it gives the state's value**, or some part of a count.

use std::rc::Rc;

use subproblem_interpreter::{Interpreter, Result};
use subproblem_syntax::Span;

use super::Search;
use crate::model::{Pattern, StateId};
use crate::trace::iteration::{Cut, Rounds};

/// The rounds that are tried first, and the factor by which those grow.
const FIRST_ROUNDS: usize = 2;
const GROWTH: usize = 4;

/// The loops of a run that took a shortcut.
pub fn wide_loops(vm: &Interpreter) -> Rc<[Span]> {
    let shortcuts = vm.reports().into_iter().flat_map(|report| report.shortcuts);
    shortcuts.map(|shortcut| shortcut.span).collect()
}

impl Search<'_> {
    /// As [`Tracer::expand`](crate::trace::Tracer::expand), with as few rounds as will do.
    pub(super) fn expand_narrowly(&mut self, state: StateId) -> Result<bool> {
        if self.wide_loops.is_empty() {
            return self.tracer.expand(self.vm, state);
        }
        let mut recorder = self.tracer.recorder.borrow_mut();
        let node = recorder.node(state);
        let ((function, slots), value, recurrence) =
            (node.call(), node.value.clone(), node.recurrence);
        let is_count = match recorder.manner(self.vm, recurrence).pattern {
            Some(Pattern::Count) => Some(true),
            Some(Pattern::Maximize | Pattern::Minimize) => Some(false),
            _ => None,
        };
        drop(recorder);
        let Some(is_count) = is_count else {
            return self.tracer.expand(self.vm, state);
        };
        let (tracer, loops) = (self.tracer, &self.wide_loops);
        let expand = |vm: &mut Interpreter, rounds: Rounds| {
            tracer.cut.replace(Some(Cut {
                loops: Rc::clone(loops),
                rounds,
                is_count,
                has_skipped: false,
            }));
            let agrees = tracer.expand(vm, state);
            let has_skipped = tracer.cut.take().is_some_and(|cut| cut.has_skipped);
            agrees.map(|agrees| (agrees || !has_skipped).then_some(agrees))
        };
        let mut rounds = FIRST_ROUNDS;
        loop {
            if let Some(agrees) = expand(self.vm, Rounds::First(rounds))? {
                return Ok(agrees);
            }
            if let Some(guide) = self
                .guide
                .as_mut()
                .filter(|_| rounds == FIRST_ROUNDS && !is_count)
                && let Some(winner) = guide.winner(&function, &function.offered(&slots), &value)?
                && let Some(agrees) = expand(self.vm, Rounds::Only(winner))?
            {
                return Ok(agrees);
            }
            rounds = rounds.saturating_mul(GROWTH);
        }
    }
}
