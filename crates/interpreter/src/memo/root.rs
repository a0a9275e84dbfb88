//! Calls into a recurrence from outside it.

use std::rc::Rc;

use super::{Kind, Recurrence};
use crate::call::Arguments;
use crate::life::Event;
use crate::value::tracked::Moment;
use crate::{Args, ErrorKind, Function, Interpreter, Keyword, Result, Value};

/// A root that is being interpreted, and may yet be offered.
pub(super) struct Running {
    pub(super) function: Rc<Function>,
    pub(super) positional: Arguments,
    pub(super) keywords: Vec<Keyword>,
    pub(super) started: Moment,
    pub(super) offered: bool,
    /// The recurrences that are not to be offered until it ends, because it faulted.
    pub(super) blocked: Vec<Rc<Function>>,
}

/// How far a memo had got.
struct Mark {
    /// The number of roots that were running.
    roots: usize,
    generation: u64,
    replays: u64,
    entries: usize,
    hits: u64,
    misses: u64,
    interpreted: u64,
}

impl Interpreter {
    #[inline(never)]
    pub(super) fn call_root(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        args: Args<'_>,
    ) -> Result<Value> {
        let tally = self.recurrences.tallies.position(function);
        it.state.borrow_mut().tally = tally;
        // This counts the references to the memo, so it comes before any copy of the arguments.
        if let Kind::HandMade(hand_made) = &it.kind {
            self.start_hand_made(function, it, hand_made, args)?;
        }
        let bound;
        let slots = if function.takes_as_given(args) {
            args.positional
        } else {
            bound = function.bind(args)?;
            &bound
        };
        if let Kind::Automatic(watch) = &it.kind {
            self.start_automatic(it, watch, slots);
        }
        self.solve_root(function, it, args, slots)
    }

    fn solve_root(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        args: Args<'_>,
        slots: &[Value],
    ) -> Result<Value> {
        if self.recurrences.roots.is_empty() {
            self.rounds.set(0);
        }
        self.note_numbers(function, it, args)?;
        let mut blocked = Vec::new();
        let (answer, offered) = self.offer_at_start(function, it, args, slots, &mut blocked)?;
        if let Some(value) = answer {
            return Ok(value);
        }
        // `f(1, True)` must find what compiled code has answered for `f(1, 1)`, and `memo[-1]` what
        // it has for the last index. A dict of the program's own shows the order of its entries.
        if it.state.borrow().offering.numbers.are_mixed() || function.hand_made().is_some() {
            self.meet(function, it, Event::Read)?;
        }
        let mark = self.mark(it);
        self.recurrences.roots.push(Running {
            function: Rc::clone(function),
            positional: args.iter().cloned().collect(),
            keywords: args.keywords.to_vec(),
            started: Moment::now(),
            offered,
            blocked,
        });
        it.state.borrow_mut().active = true;
        let result = self.visit(function, it, args);
        it.state.borrow_mut().active = false;
        if let Some(root) = self.recurrences.roots.pop() {
            super::offer::unblock(&root.blocked);
        }
        result.or_else(|error| {
            let is_mine = |(root, _): &mut (usize, Value)| {
                *root == mark.roots && matches!(error.kind(), ErrorKind::Overtaken)
            };
            let (_, value) = self.recurrences.overtaken.take_if(is_mine).ok_or(error)?;
            self.roll_back(it, &mark);
            Ok(value)
        })
    }

    fn mark(&mut self, it: &Recurrence) -> Mark {
        let interpreted = self.tally(it).interpreted;
        let mut state = it.state.borrow_mut();
        state.most_roots = 0;
        Mark {
            roots: self.recurrences.roots.len(),
            generation: state.life.generation(),
            replays: self.recurrences.replays,
            entries: state.memo.len(),
            hits: state.hits,
            misses: state.misses,
            interpreted,
        }
    }

    /// Undoes the start of a root that compiled code then answered, so that none is counted twice.
    /// All its entries stay if a replay would not make some of them again: those of a debt that was
    /// paid meanwhile, or those beneath an entry that stays, at which the replay would stop.
    fn roll_back(&mut self, it: &Recurrence, mark: &Mark) {
        self.tally(it).interpreted = mark.interpreted;
        let outer = self.recurrences.roots.iter();
        let called_outer = (outer.filter_map(|root| root.function.recurrence.as_deref()))
            .any(|outer| outer.state.borrow().most_roots > mark.roots);
        let mut state = it.state.borrow_mut();
        let is_beneath_partner = called_outer || state.most_roots > mark.roots + 1;
        // A miss that added no entry filled an older one, which an abandoned call had left vacant.
        let filled_older = matches!(it.kind, Kind::Cache(_))
            && state.misses + mark.entries as u64 != mark.misses + state.memo.len() as u64;
        if self.recurrences.replays != mark.replays || is_beneath_partner || filled_older {
            state.counts_lost = true;
        } else if state.life.generation() == mark.generation {
            state.memo.truncate(mark.entries);
            (state.hits, state.misses) = (mark.hits, mark.misses);
        }
    }
}
