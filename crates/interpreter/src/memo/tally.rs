//! The work done for each definition, and the reports made from it.

use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_syntax::{self as syntax, FunctionId};

use super::Recurrence;
use super::snapshot::Snapshot;
use crate::seam::{Eagerness, Progress};
use crate::{Cause, Function, Interpreter, Reason, Report, Shortcut, Strategy, Value};

/// What a definition may spend before it has earned anything.
const FIRST_CREDIT: i64 = 1 << 16;

/// How far it may overdraw when the user has asked for compiled code, however small the calls.
const EAGER_OVERDRAFT: i64 = 1 << 22;

/// The calls that must be interpreted for each one's worth of time spent on snapshots.
pub(super) const SNAPSHOT_PRICE: i64 = 8;

#[derive(Clone)]
pub(super) struct Tally {
    syntax: Arc<syntax::Function>,
    /// Each interpreted call earns one, and snapshots and compilations spend it. So a program that
    /// keeps changing its data loses only a fixed share of its time to them.
    pub(super) credit: i64,
    pub(super) interpreted: u64,
    has_run: bool,
    /// Whether compiled work had to be done again, to fill a memo that the program then read.
    was_refilled: bool,
    /// Why something was interpreted although there is a compiler.
    fallback: Option<Reason>,
    compiled: Vec<(Strategy, u64, Option<Reason>)>,
    shortcuts: Vec<Shortcut>,
}

#[derive(Clone, Default)]
pub(super) struct Tallies {
    all: Vec<Tally>,
    positions: FxHashMap<FunctionId, usize>,
}

impl Tally {
    pub(super) fn fall_back(&mut self, reason: Reason) {
        self.fallback.get_or_insert(reason);
    }

    pub(super) fn note_refilled(&mut self, reason: Option<Reason>) {
        (self.was_refilled, self.fallback) = (true, reason);
    }

    fn report(self, has_compiler: bool) -> Report {
        let compiled: u64 = self.compiled.iter().map(|(_, states, _)| states).sum();
        let best = self
            .compiled
            .into_iter()
            .max_by_key(|(_, states, _)| *states);
        let is_small = || Cause::FewCalls.at(self.syntax.span);
        let (strategy, states, reason) = match best {
            _ if self.was_refilled => (
                Strategy::Interpret,
                compiled.max(self.interpreted),
                self.fallback,
            ),
            Some((strategy, _, reason))
                if self.fallback.is_none() || compiled > self.interpreted =>
            {
                (strategy, compiled, reason)
            }
            _ => {
                let reason = self.fallback.or_else(|| has_compiler.then(is_small));
                (Strategy::Interpret, self.interpreted, reason)
            }
        };
        Report {
            name: self.syntax.name.clone(),
            span: self.syntax.span,
            strategy,
            states,
            reason,
            shortcuts: self.shortcuts,
        }
    }
}

impl Tallies {
    /// Where the tally of a function that is being called is.
    pub(super) fn position(&mut self, function: &Function) -> usize {
        let position = self.find(function);
        self.all[position].has_run = true;
        position
    }

    pub(super) fn of(&mut self, function: &Function) -> &mut Tally {
        let position = self.find(function);
        &mut self.all[position]
    }

    fn find(&mut self, function: &Function) -> usize {
        *self
            .positions
            .entry(function.written().id)
            .or_insert_with(|| {
                self.all.push(Tally {
                    syntax: Arc::clone(function.written()),
                    credit: FIRST_CREDIT,
                    interpreted: 0,
                    has_run: false,
                    was_refilled: false,
                    fallback: None,
                    compiled: Vec::new(),
                    shortcuts: Vec::new(),
                });
                self.all.len() - 1
            })
    }

    pub(super) fn add(&mut self, progress: Vec<Progress>) {
        for (position, done) in progress.into_iter().enumerate() {
            if done.function.recurrence.is_none() || position > 0 && done.states == 0 {
                continue;
            }
            let tally = self.of(&done.function);
            tally.has_run = true;
            for shortcut in done.shortcuts {
                let is_same =
                    |known: &Shortcut| (known.name, known.span) == (shortcut.name, shortcut.span);
                if !tally.shortcuts.iter().any(is_same) {
                    tally.shortcuts.push(shortcut);
                }
            }
            match tally.compiled.iter_mut().find(|it| it.0 == done.strategy) {
                Some((_, states, _)) => *states = states.saturating_add(done.states),
                None => tally
                    .compiled
                    .push((done.strategy, done.states, done.reason)),
            }
        }
    }
}

impl Index<usize> for Tallies {
    type Output = Tally;

    fn index(&self, position: usize) -> &Tally {
        &self.all[position]
    }
}

impl IndexMut<usize> for Tallies {
    fn index_mut(&mut self, position: usize) -> &mut Tally {
        &mut self.all[position]
    }
}

impl Interpreter {
    /// The recurrences that have run, in the order of their first call.
    pub fn reports(&self) -> Vec<Report> {
        let mut tallies = self.recurrences.tallies.clone();
        let compiled = self.recurrences.compiled.iter();
        for recurrence in compiled.filter_map(|it| it.recurrence.as_ref()) {
            tallies.add(recurrence.progress());
        }
        let has_compiler = self.recurrences.compiler.is_some();
        let ran = tallies.all.into_iter().filter(|tally| tally.has_run);
        ran.map(|tally| tally.report(has_compiler)).collect()
    }

    /// Whether any recurrence or loop has run in compiled code.
    pub fn has_compiled(&self) -> bool {
        let is_compiled = |report: &Report| report.strategy > Strategy::Interpret;
        self.reports().iter().any(is_compiled)
            || (self.loops.reports.iter()).any(|report| report.compiled_rounds > 0)
    }

    /// The tally of a recurrence that has been called.
    #[inline]
    pub(super) fn tally(&mut self, it: &Recurrence) -> &mut Tally {
        &mut self.recurrences.tallies[it.state.borrow().tally]
    }

    pub(super) fn can_pay(&mut self, it: &Recurrence) -> bool {
        let overdraft = match self.recurrences.compiler {
            Some((_, Eagerness::AtOnce)) => EAGER_OVERDRAFT,
            _ => 0,
        };
        self.tally(it).credit + overdraft >= 0
    }

    /// Takes a snapshot, and charges for it.
    pub(super) fn snapshot(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        data: Vec<Value>,
    ) -> Snapshot {
        let snapshot = Snapshot::of(function, data);
        self.tally(it).credit -= SNAPSHOT_PRICE * snapshot.cost;
        snapshot
    }
}
