//! Recurrences at run time: their memos, and when they go to the compiler.
//!
//! A call from outside a recurrence is a *root*; every call, root or not, is a *visit*.

mod automatic;
mod cache;
mod describe;
mod driven;
mod hand_made;
mod logged;
mod numbers;
mod obstacle;
mod offer;
mod replay;
mod root;
mod seeds;
mod snapshot;
mod store;
mod tally;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use subproblem_syntax::Name;

pub(crate) use cache::{Cache, cache, cache_attribute, home_made_cache, lru_cache};

pub use hand_made::HandMadeMemo;
pub use numbers::Types;

use crate::life::Life;
use crate::seam::{Compiler, Eagerness};
use crate::value::tracked::Moment;
use crate::{Args, ErrorKind, Function, Interpreter, Result, Tracked, Value};
use automatic::Automatic;
use store::{Memo, Slot};

/// What a recursive or cached function remembers.
pub(crate) struct Recurrence {
    pub(crate) kind: Kind,
    state: RefCell<State>,
    /// Changed when the cache is cleared, which is a change of data for its callers.
    cleared: Rc<Tracked<()>>,
}

pub(crate) enum Kind {
    Automatic(RefCell<Automatic>),
    Cache(Cache),
    HandMade(hand_made::HandMade),
}

#[derive(Default)]
struct State {
    memo: Memo,
    life: Life<replay::Debt>,
    /// The count of alarms at which its debts were last found to need no paying for a visit.
    quiet_at: Option<u64>,
    /// The first use in this generation. Entries are stale if data has changed since.
    born: Option<Moment>,
    hits: u64,
    misses: u64,
    /// Whether `hits` may differ from Python's.
    counts_lost: bool,
    /// Whether a root is running.
    active: bool,
    /// The most roots that have been running at one of its visits, since its own began.
    most_roots: usize,
    /// Its position among the tallies, from its first call on.
    tally: usize,
    offering: offer::Offering,
}

impl Recurrence {
    pub(crate) fn automatic() -> Self {
        Self::new(Kind::Automatic(RefCell::default()))
    }

    fn new(kind: Kind) -> Self {
        Self {
            kind,
            state: RefCell::default(),
            cleared: Rc::default(),
        }
    }

    /// Whether the program can tell which states have been reached.
    fn is_visible(&self) -> bool {
        match &self.kind {
            Kind::Automatic(_) => false,
            Kind::Cache(_) => true,
            Kind::HandMade(hand_made) => hand_made.address().is_some(),
        }
    }

    /// Whether a call that is abandoned leaves traces, so that it can only be offered at its start.
    fn cannot_be_overtaken(&self) -> bool {
        self.is_bounded() || matches!(&self.kind, Kind::HandMade(it) if it.pattern.stores_early)
    }

    fn is_indexed_by_hand(&self) -> bool {
        matches!(&self.kind, Kind::HandMade(hand_made) if !hand_made.pattern.probe.is_dict)
    }

    fn is_bounded(&self) -> bool {
        matches!(&self.kind, Kind::Cache(cache) if cache.limit.is_some())
    }
}

/// What the interpreter knows of all its recurrences together.
#[derive(Default)]
pub(crate) struct Recurrences {
    pub(crate) compiler: Option<(Box<dyn Compiler>, Eagerness)>,
    /// The running roots, outermost first.
    roots: Vec<root::Running>,
    /// The functions that have compiled code.
    compiled: Vec<Rc<Function>>,
    tallies: tally::Tallies,
    /// The root that an [`ErrorKind::Overtaken`] is on its way to, and its answer.
    overtaken: Option<(usize, Value)>,
    cycle: Option<describe::Cycle>,
    replaying: bool,
    /// How many debts have been paid.
    replays: u64,
    /// Whether a hand-made memo has been stored to at a negative index, since a call last looked.
    pub(crate) memo_has_wrapped: bool,
    /// The names of all hand-made memos.
    pub(crate) memo_names: FxHashSet<Name>,
    /// The functions whose hand-made memo may be owed entries, and can be named elsewhere.
    lent: Vec<Rc<Function>>,
    /// The address of a value that the call being made is given by one of `memo_names`.
    pub(crate) named_argument: Option<usize>,
}

/// What a memo says to a call.
enum Lookup {
    Hit(Value),
    Miss(Ticket),
}

/// Where the result of a call is to be stored.
#[derive(Clone, Copy)]
struct Ticket {
    generation: u64,
    entry: Option<u32>,
}

impl Interpreter {
    #[inline(never)]
    pub(crate) fn call_function(
        &mut self,
        function: &Rc<Function>,
        args: Args<'_>,
    ) -> Result<Value> {
        match &function.recurrence {
            None => self.run(function, args),
            Some(it) if it.state.borrow().active => self.visit(function, it, args),
            Some(it) => self.call_root(function, it, args),
        }
    }

    /// This frame is on the stack once for each level, so the work is in `begin` and `finish`.
    #[inline]
    fn visit(&mut self, function: &Rc<Function>, it: &Recurrence, args: Args<'_>) -> Result<Value> {
        match self.begin(function, it, args)? {
            Lookup::Hit(value) => Ok(value),
            Lookup::Miss(ticket) => {
                let result = self.run(function, args);
                self.finish(function, it, args, ticket, result)
            }
        }
    }

    #[inline(never)]
    fn begin(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        args: Args<'_>,
    ) -> Result<Lookup> {
        self.meet_run(function, it)?;
        self.note_numbers(function, it, args)?;
        if self.is_worth_offering(it) {
            self.offer_running_roots()?;
        }
        let mut is_new = true;
        let lookup = match &it.kind {
            Kind::HandMade(hand_made) => {
                self.check_derived(function, it, args)?;
                is_new = hand_made.note_call(args);
                it.state.borrow().unrecorded()
            }
            Kind::Automatic(watch) => self.look_up_automatic(function, it, watch, args)?,
            Kind::Cache(cache) => (self.look_up_cached(function, it, cache, args))
                .map_err(|error| cache::naming_argument(error, function, args))?,
        };
        let mut state = it.state.borrow_mut();
        let tally = &mut self.recurrences.tallies[state.tally];
        tally.credit += 1;
        state.offering.work += 1;
        state.most_roots = state.most_roots.max(self.recurrences.roots.len());
        if let Lookup::Hit(_) = lookup {
            state.hits += 1;
        } else {
            state.misses += 1;
            tally.interpreted += u64::from(is_new && !self.recurrences.replaying);
            if state.misses.is_multiple_of(1024) {
                self.limits().add_states(1024);
            }
        }
        Ok(lookup)
    }

    #[inline(never)]
    fn finish(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        args: Args<'_>,
        ticket: Ticket,
        result: Result<Value>,
    ) -> Result<Value> {
        if std::mem::take(&mut self.recurrences.memo_has_wrapped) && it.is_indexed_by_hand() {
            self.doubt_wrapped_memo(function, it);
        }
        let value = match result {
            Ok(value) => value,
            Err(error) => {
                it.state.borrow_mut().fill(ticket, Slot::Vacant);
                if let Kind::HandMade(hand_made) = &it.kind {
                    hand_made.note_failure();
                }
                return Err(match error.kind() {
                    ErrorKind::Overtaken => error,
                    _ => self.describe_failure(function, args, ticket, error),
                });
            }
        };
        match &it.kind {
            Kind::Automatic(watch) => self.store_automatic(it, watch, ticket, &value),
            Kind::Cache(cache) => cache.store(it, args, ticket, &value)?,
            Kind::HandMade(_) => {}
        }
        Ok(value)
    }
}

impl State {
    /// Empties the memo, and returns what it held so that it can be dropped after the borrow.
    fn forget(&mut self) -> (Memo, Vec<replay::Debt>) {
        self.offering.numbers = numbers::Numbers::default();
        self.born = None;
        (self.hits, self.misses, self.counts_lost) = (0, 0, false);
        (std::mem::take(&mut self.memo), self.life.clear())
    }

    /// Marks an entry as running.
    fn start(&mut self, entry: u32) -> Lookup {
        *self.memo.slot(entry) = Slot::Running(Moment::now());
        Lookup::Miss(Ticket {
            generation: self.life.generation(),
            entry: Some(entry),
        })
    }

    fn unrecorded(&self) -> Lookup {
        Lookup::Miss(Ticket {
            generation: self.life.generation(),
            entry: None,
        })
    }

    /// Sets the ticket's entry, if it still exists.
    fn fill(&mut self, ticket: Ticket, slot: Slot) -> bool {
        let entry = ticket
            .entry
            .filter(|_| ticket.generation == self.life.generation());
        entry.map(|entry| *self.memo.slot(entry) = slot).is_some()
    }
}
