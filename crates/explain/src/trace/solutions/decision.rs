//! The first best choice of one state: traced, or taken from another with the same signature.
//!
//! A *lesson* says how to read a choice from compiled code's account of a state. It is learnt from a
//! traced state whose account shows that choice in exactly one way. The 2nd, 4th, 8th, … states with
//! the signature are traced too, and if one disagrees, nothing that the lesson said is kept.

use std::rc::Rc;

use subproblem_interpreter::{Function, Result, Value, deep};
use subproblem_syntax::Name;

use super::{Cursor, Search};
use crate::guide::Account;
use crate::model::{Combine, StateId};
use crate::trace::naming::Label;
use crate::trace::ways::{Standing, Ways};

/// The name under which an option's title is given.
pub const OPTION: &str = "option";

/// What a traced state chose.
#[derive(Default)]
pub struct Decision {
    label: Label,
    option: Option<u32>,
    /// As [`Choice::chosen`](crate::Choice::chosen).
    pub chosen: Vec<(Name, Value)>,
    pub line: u32,
    /// The states that the option goes on to.
    callees: Vec<StateId>,
    is_tied: bool,
    /// Whether it adds up ways, and so prefers none.
    is_sum: bool,
    /// Whether a solution needs more of it than its callees' whole values.
    is_special: bool,
}

impl Decision {
    /// The one state that a solution goes on to.
    pub fn successor(&self) -> Option<StateId> {
        let is_plain = self.callees.len() == 1 && !self.is_sum && !self.is_special;
        self.callees.first().copied().filter(|_| is_plain)
    }
}

/// Where a part of a choice is found.
#[derive(Clone)]
pub enum Source {
    /// At this position among the account's variables.
    Variable(usize),
    Title(Value),
}

#[derive(Clone)]
pub struct Lesson {
    pub parts: Vec<(Name, Source)>,
    pub line: u32,
    /// The position of the successor among the account's calls.
    pub successor: Option<usize>,
}

/// What is known of one signature.
#[derive(Clone, Default)]
pub struct Knowledge {
    lesson: Option<Lesson>,
    /// How many states the lesson has met.
    met: u64,
    is_refuted: bool,
}

/// A lesson has turned out wrong.
pub struct Refuted;

impl Knowledge {
    /// The lesson for the next state, unless that must be traced.
    #[inline]
    pub fn next(&mut self) -> Option<&Lesson> {
        let lesson = self.lesson.as_ref()?;
        self.met += 1;
        (!self.met.is_power_of_two()).then_some(lesson)
    }
}

fn is_same(a: &Value, b: &Value) -> bool {
    a.is(b) || a.same_key(b)
}

fn sole(mut positions: impl Iterator<Item = usize>) -> Option<usize> {
    positions.next().filter(|_| positions.next().is_none())
}

/// Whether a value says that no choice works.
#[inline]
pub fn is_impossible(value: &Value) -> bool {
    match value.plain() {
        Value::None | Value::Bool(false) => true,
        Value::Float(number) => number.is_infinite(),
        _ => false,
    }
}

impl Search<'_> {
    /// The state of a call whose value is known.
    pub(super) fn state_of(
        &mut self,
        function: &Rc<Function>,
        slots: Vec<Value>,
        value: &Value,
    ) -> Result<StateId> {
        let mut recorder = self.tracer.recorder.borrow_mut();
        if !recorder.knows(function) {
            recorder.meet(self.vm, function, &slots, Default::default())?;
        }
        recorder.record(self.vm, function, &slots, value, None)
    }

    /// What a state chose, unless it can't be traced. A formula that is made for this is not kept.
    pub(super) fn decide(&mut self, state: StateId) -> Result<Option<Decision>> {
        let was_traced = self.tracer.recorder.borrow().node(state).detail.is_some();
        let Some(opened) = self.open(state)? else {
            return Ok(None);
        };
        let (mut decision, detail) = (Decision::default(), &opened.detail);
        decision.follow(opened.cursor(None));
        let is_refusal = matches!(detail.ways, Ways::Refusal | Ways::Worst(_));
        if decision.label.is_empty() && !decision.is_sum && !is_refusal {
            decision.label = detail.label.clone();
        }
        let title = decision.label.title(self.vm.sources());
        decision.chosen = decision.label.variables.clone();
        (decision.chosen).extend(title.map(|title| (OPTION.into(), title.into())));
        let mut recorder = self.tracer.recorder.borrow_mut();
        let rule = &recorder.rules[detail.rule as usize];
        let option = decision.option.and_then(|at| rule.options.get(at as usize));
        decision.line = option.map_or(rule.line, |option| option.line);
        if !was_traced {
            recorder.nodes[state as usize].detail = None;
        }
        Ok(Some(decision))
    }

    /// Learns from a traced state, or checks what has been learnt.
    pub(super) fn learn(
        &self,
        knowledge: &mut Knowledge,
        account: &Account,
        decision: &Decision,
    ) -> std::result::Result<(), Refuted> {
        let is_comparable = account.signature.is_some_and(|signature| {
            (signature.takes_first_of_tie || !decision.is_tied)
                && (signature.is_from_call || decision.callees.is_empty())
        });
        if knowledge.is_refuted || !is_comparable {
            return Ok(());
        }
        let recorder = self.tracer.recorder.borrow();
        let is_successor = |at: usize| {
            decision.successor().is_some_and(|state| {
                let node = recorder.node(state);
                let slots = node.function.offered(&node.slots);
                let mut pairs = slots.iter().zip(&account.calls[at]);
                Rc::ptr_eq(&node.function, &account.function) && pairs.all(|(a, b)| is_same(a, b))
            })
        };
        let holds = |at: usize, (name, value): &(Name, Value)| {
            account.variables[at].0 == *name && is_same(&account.variables[at].1, value)
        };
        if let Some(lesson) = &knowledge.lesson {
            let agrees = |((name, source), part): (&(Name, Source), &(Name, Value))| match source {
                Source::Variable(at) => holds(*at, part),
                Source::Title(title) => *name == part.0 && is_same(title, &part.1),
            };
            if lesson.parts.len() == decision.chosen.len()
                && lesson.parts.iter().zip(&decision.chosen).all(agrees)
                && lesson.successor.is_none_or(is_successor)
            {
                return Ok(());
            }
            (knowledge.lesson, knowledge.is_refuted) = (None, true);
            return Err(Refuted);
        }
        let part = |(index, part): (usize, &(Name, Value))| {
            let source = match index < decision.label.variables.len() {
                true => Source::Variable(sole(
                    (0..account.variables.len()).filter(|&at| holds(at, part)),
                )?),
                false => Source::Title(part.1.clone()),
            };
            Some((part.0.clone(), source))
        };
        let parts: Option<_> = decision.chosen.iter().enumerate().map(part).collect();
        let successor = sole((0..account.calls.len()).filter(|&at| is_successor(at)));
        knowledge.met = 1;
        knowledge.lesson =
            (parts.filter(|_| successor.is_some() || account.calls.is_empty())).map(|parts| {
                Lesson {
                    parts,
                    line: decision.line,
                    successor,
                }
            });
        Ok(())
    }
}

impl Decision {
    fn follow(&mut self, cursor: Cursor) {
        match cursor.ways {
            Ways::Call(call) => {
                self.is_special |= cursor.item.is_some();
                self.callees.push(cursor.calls[*call as usize]);
            }
            Ways::Worst(_) => self.is_special = true,
            Ways::One(choice) if choice.combine == Combine::Sum => self.is_sum = true,
            Ways::One(choice) => {
                let mut winners = (choice.ways.iter()).filter(|way| way.standing == Standing::Won);
                if let Some(way) = winners.next() {
                    self.is_tied |= winners.next().is_some();
                    self.option = way.option.or(self.option);
                    self.label.refine(&way.label);
                    deep(|| self.follow(cursor.at(&way.ways)));
                }
            }
            _ => (cursor.parts().into_iter()).for_each(|part| deep(|| self.follow(part))),
        }
    }
}
