//! Skips along a long solution with compiled code, and traces only its two ends.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::{Result, Value};

use super::Search;
use super::decision::{Knowledge, Source};
use crate::Choice;
use crate::guide::{Guide, Signature};
use crate::model::StateId;

/// Tracing this many calls takes about as long as compiling a probe.
pub const CALLS_BEFORE_SKIPPING: usize = 10_000;
/// The steps at the end of a chain that are traced, to be shown.
const TAIL: usize = 8;

impl Search<'_> {
    /// The steps from a state on, for as long as each has one successor, and the state after them.
    pub(super) fn skip(
        &mut self,
        guide: &mut dyn Guide,
        start: StateId,
    ) -> Result<Option<(Vec<Choice>, StateId)>> {
        let recorder = self.tracer.recorder.borrow();
        let node = recorder.node(start);
        let (function, first_value) = (Rc::clone(&node.function), node.value.clone());
        let name: Rc<str> = recorder.name_of(node).into();
        let hidden = recorder.headings[node.recurrence as usize].hidden.clone();
        let template = node.slots.to_vec();
        drop(recorder);
        let shown: Vec<_> = (0..template.len())
            .filter(|at| !hidden.contains(at))
            .collect();
        let arguments_in = |slots: &[Value]| shown.iter().map(|&at| slots[at].clone()).collect();
        let slots_of = |arguments: &[Value]| {
            let mut slots = template.clone();
            (shown.iter().zip(arguments)).for_each(|(&at, value)| slots[at] = value.clone());
            slots
        };
        let mut known: FxHashMap<Option<Signature>, Knowledge> = FxHashMap::default();
        let (mut steps, mut arguments): (Vec<Choice>, Vec<Value>) =
            (Vec::new(), arguments_in(&template));
        while steps.len() < self.steps_left {
            let slots = slots_of(&arguments);
            let Some(account) = guide.probe(&function, &function.offered(&slots))? else {
                break;
            };
            let knowledge = known.entry(account.signature).or_default();
            let lesson = knowledge.next().and_then(|it| Some((it, it.successor?)));
            let (chosen, line, next) = if let Some((lesson, successor)) = lesson {
                let part = |(name, source): &(_, Source)| match source {
                    Source::Variable(at) => account.variables[*at].clone(),
                    Source::Title(title) => (Clone::clone(name), title.clone()),
                };
                let chosen = lesson.parts.iter().map(part).collect();
                (chosen, lesson.line, arguments_in(&account.calls[successor]))
            } else {
                let state = self.state_of(&function, slots, &account.value)?;
                let Some(decision) = self.decide(state)? else {
                    self.found.is_stale = false;
                    return Ok(None);
                };
                if self.learn(knowledge, account, &decision).is_err() {
                    return Ok(None);
                }
                let recorder = self.tracer.recorder.borrow();
                let next = decision.successor().map(|state| recorder.node(state));
                let Some(next) = next.filter(|next| Rc::ptr_eq(&next.function, &function)) else {
                    break;
                };
                (decision.chosen, decision.line, arguments_in(&next.slots))
            };
            steps.push(Choice {
                function: Rc::clone(&name),
                arguments: std::mem::replace(&mut arguments, next),
                value: account.value.clone(),
                chosen,
                line,
            });
        }
        if steps.len() < 2 * TAIL || !steps[0].value.same_key(&first_value) {
            return Ok(None);
        }
        let after = steps.split_off(steps.len() - TAIL).swap_remove(0);
        self.steps_left -= steps.len();
        let state = self.state_of(&function, slots_of(&after.arguments), &after.value)?;
        Ok(Some((steps, state)))
    }
}
