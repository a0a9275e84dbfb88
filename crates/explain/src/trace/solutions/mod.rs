//! Lists, counts, ranks and draws the ways to the answer, tracing only the states that it needs.
//!
//! A solution takes one way at each [`Ways::One`] that it meets, and every part of a
//! [`Ways::All`]. All four jobs read the same trees, so they agree on what a solution is.

mod chain;
mod counting;
mod decision;
mod narrowing;
mod ranking;
mod roots;
mod table;

use std::rc::Rc;

use dashu_int::UBig;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rustc_hash::FxHashMap;
use subproblem_interpreter::{Interpreter, Result, Value, deep};
use subproblem_syntax::Span;

pub use self::decision::OPTION;
pub use self::table::Table;
use super::Tracer;
use super::naming::Label;
use super::recorder::Detail;
use super::term::is_true;
use super::ways::{Choice, Gap, Standing, Way, Ways};
use crate::guide::Guide;
use crate::model::{Combine, StateId};

/// The most steps in all the solutions together.
const MOST_STEPS: usize = 1_000_000;
/// Beyond this many steps, a state that recurs within a solution is solved as it was before.
const MOST_STEPS_APART: usize = 20_000;

/// What is asked about the solutions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// Which of them to list.
    pub listing: Listing,
    /// The most to list.
    pub limit: usize,
    /// Whether to count all that reach the answer.
    pub count: bool,
}

/// Which solutions are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Listing {
    /// Those that reach the answer, in the program's order.
    #[default]
    Exact,
    /// Those of a max or a min, the best first, whether or not they reach the answer.
    Best,
    /// Random draws among those that reach the answer, from this seed.
    Sample(u64),
}

/// One step of a solution, in the recorder's numbering of the states.
pub struct Taken {
    pub state: StateId,
    pub parent: Option<u32>,
    pub option: Option<u32>,
    pub label: Label,
    /// What the solution is worth from here on, where that is not the state's value.
    pub value: Option<Value>,
    /// The steps between this one and the next that compiled code has followed.
    pub skipped: Vec<crate::Choice>,
}

/// The outcome of a search for solutions.
#[derive(Default)]
pub struct Found {
    pub solutions: Vec<Vec<Taken>>,
    /// The value of each, for [`Listing::Best`].
    pub values: Vec<Value>,
    pub count: Option<UBig>,
    /// Whether there is no count because the program keeps only some of the ways to a yes.
    pub has_only_witnesses: bool,
    /// Whether some state of a sum is not worth the number of its solutions.
    pub has_weights: bool,
    /// Whether the drivers' max or min picked a value that comes from no state.
    pub has_plain_winner: bool,
    /// Whether there are more than these.
    pub has_more: bool,
    /// Whether the search stopped at [`MOST_STEPS`].
    pub is_too_long: bool,
    /// Whether it stopped because a state's data has changed since it was solved.
    pub is_stale: bool,
    /// The first place that was not followed exactly.
    pub gap: Option<Gap>,
    /// Why the solutions can't be ranked.
    pub objection: Option<String>,
}

/// A traced state, or the drivers.
#[derive(Clone)]
struct Opened {
    detail: Rc<Detail>,
    calls: Rc<[StateId]>,
}

/// A place in the ways of a state.
#[derive(Clone, Copy)]
struct Cursor<'w> {
    ways: &'w Ways,
    calls: &'w [StateId],
    /// The item that is wanted, if the value is a tuple.
    item: Option<u32>,
}

impl Opened {
    fn cursor(&self, item: Option<u32>) -> Cursor<'_> {
        Cursor {
            ways: &self.detail.ways,
            calls: &self.calls,
            item,
        }
    }
}

impl<'w> Cursor<'w> {
    fn at(self, ways: &'w Ways) -> Self {
        Self { ways, ..self }
    }

    /// The places that a solution goes on to from here, unless this is a call or a choice.
    fn parts(self) -> Vec<Self> {
        let whole = |ways| Self {
            ways,
            item: None,
            ..self
        };
        match (self.ways, self.item) {
            (Ways::All(_, _, parts), _) => parts.iter().map(whole).collect(),
            (Ways::Item(at, inner), _) => vec![Self {
                item: Some(*at),
                ..whole(inner)
            }],
            (Ways::Tuple(items, _), Some(at)) => Vec::from_iter(items.get(at as usize).map(whole)),
            (Ways::Tuple(items, all), None) => all.iter().map(|&at| whole(&items[at])).collect(),
            _ => Vec::new(),
        }
    }
}

/// A state, and the item of its value that is wanted.
type Goal = (StateId, Option<u32>);

struct Search<'a> {
    tracer: &'a Rc<Tracer>,
    vm: &'a mut Interpreter,
    listing: Listing,
    found: Found,
    steps_left: usize,
    /// Whether the outermost choice is a max or a min, once one has been met.
    sense: Option<Combine>,
    /// Whether the current solution has met a value that stands for "impossible".
    is_hopeless: bool,
    /// At each fork of the current solution, the way taken and how many there are.
    forks: Vec<(usize, usize)>,
    forks_passed: usize,
    /// For states whose count is 0, whether that is a remainder of some ways.
    alive: FxHashMap<StateId, bool>,
    counts: FxHashMap<Goal, UBig>,
    rankings: ranking::Rankings,
    random: SmallRng,
    /// Whether draws are in proportion to the values, which are chances.
    is_weighted: bool,
    /// What may skip along the solution, if just one is wanted.
    guide: Option<&'a mut (dyn Guide + 'static)>,
    /// The loops of which only some rounds need be traced.
    wide_loops: Rc<[Span]>,
}

impl Tracer {
    pub fn solutions(
        self: &Rc<Self>,
        vm: &mut Interpreter,
        wanted: Wanted,
        guide: Option<&mut (dyn Guide + 'static)>,
    ) -> Result<Found> {
        let seed = match wanted.listing {
            Listing::Sample(seed) => seed,
            _ => 0,
        };
        let mut search = Search::new(self, vm, seed);
        search.guide = guide.filter(|_| (wanted.listing, wanted.limit) == (Listing::Exact, 1));
        if search.guide.is_some() && !wanted.count {
            search.wide_loops = narrowing::wide_loops(search.vm);
        }
        search.found.count = wanted.count.then_some(UBig::ZERO);
        if let Some(drivers) = search.drivers()? {
            search.run(&drivers, wanted)?;
        }
        Ok(search.found)
    }
}

impl<'a> Search<'a> {
    fn new(tracer: &'a Rc<Tracer>, vm: &'a mut Interpreter, seed: u64) -> Self {
        Self {
            tracer,
            vm,
            listing: Listing::Exact,
            found: Found::default(),
            steps_left: MOST_STEPS,
            sense: None,
            is_hopeless: false,
            forks: Vec::new(),
            forks_passed: 0,
            alive: FxHashMap::default(),
            counts: FxHashMap::default(),
            rankings: ranking::Rankings::default(),
            random: SmallRng::seed_from_u64(seed),
            is_weighted: false,
            guide: None,
            wide_loops: Rc::default(),
        }
    }

    fn run(&mut self, drivers: &Opened, wanted: Wanted) -> Result<()> {
        if wanted.count {
            self.found.has_only_witnesses = self.asks_whether(&drivers.calls)?;
            self.found.count = match self.found.has_only_witnesses {
                true => None,
                false => Some(self.count(drivers.cursor(None))?),
            };
        }
        if wanted.listing == Listing::Best && !self.prepare_ranking(drivers)? {
            return Ok(());
        }
        self.listing = wanted.listing;
        self.found.has_more = true;
        while self.found.has_more && self.found.solutions.len() < wanted.limit {
            let rank = self.found.values.len();
            let value = match self.listing {
                Listing::Best => self.ranked(drivers.cursor(None), rank)?,
                _ => Some(Value::None),
            };
            let steps = match value {
                Some(_) => self.follow(drivers, rank)?,
                None => None,
            };
            let Some(steps) = steps else {
                self.found.has_more = false;
                break;
            };
            if !steps.is_empty() || self.listing != Listing::Exact {
                self.found.solutions.push(steps);
            }
            match self.listing {
                Listing::Best => self.found.values.extend(value),
                Listing::Exact => self.found.has_more = self.take_next_fork(),
                Listing::Sample(_) => {}
            }
        }
        Ok(())
    }

    /// Each solution takes the same ways as the one before, up to its last fork that has another.
    fn take_next_fork(&mut self) -> bool {
        let is_spent = |(taken, count): &mut (usize, usize)| *taken + 1 == *count;
        while self.forks.pop_if(is_spent).is_some() {}
        self.forks.last_mut().map(|fork| fork.0 += 1).is_some()
    }

    /// A state's ways and calls, for which it is traced if need be.
    fn open(&mut self, state: StateId) -> Result<Option<Opened>> {
        self.vm.poll()?;
        let is_traced = self.tracer.recorder.borrow().node(state).detail.is_some();
        if !is_traced && !self.expand_narrowly(state)? {
            self.found.is_stale = true;
        }
        let recorder = self.tracer.recorder.borrow();
        let node = recorder.node(state);
        let known = node.detail.clone().zip(node.calls.clone());
        Ok(known.map(|(detail, calls)| {
            self.found.gap = self.found.gap.or(detail.gap);
            Opened { detail, calls }
        }))
    }

    fn is_alive(&mut self, state: StateId) -> Result<bool> {
        if is_true(&self.tracer.recorder.borrow().node(state).value) {
            return Ok(true);
        }
        if let Some(&known) = self.alive.get(&state) {
            return Ok(known);
        }
        let alive = match self.open(state)? {
            Some(opened) => !opened.calls.is_empty() && self.leads_on(opened.cursor(None))?,
            None => false,
        };
        self.alive.insert(state, alive);
        Ok(alive)
    }

    fn leads_on(&mut self, cursor: Cursor) -> Result<bool> {
        deep(|| match cursor.ways {
            Ways::Call(call) => self.is_alive(cursor.calls[*call as usize]),
            Ways::End(value) => Ok(is_true(value)),
            Ways::One(choice) => (choice.ways.iter()).try_fold(false, |any, way| {
                Ok(any || self.leads_on(cursor.at(&way.ways))?)
            }),
            _ => (cursor.parts().into_iter())
                .try_fold(true, |all, part| Ok(all && self.leads_on(part)?)),
        })
    }

    /// The ways of a choice that reach its value.
    fn live<'w>(&mut self, cursor: Cursor, choice: &'w Choice) -> Result<Vec<&'w Way>> {
        if matches!(choice.combine, Combine::Max | Combine::Min) {
            self.sense.get_or_insert(choice.combine);
        }
        // To tell a count of 0 from a multiple of the modulus takes every state below it.
        let is_won = |way: &Way| way.standing == Standing::Won;
        let skips_doubts = !self.wide_loops.is_empty() && choice.ways.iter().any(is_won);
        let mut live = Vec::new();
        for way in &choice.ways {
            let is_live = match way.standing {
                Standing::Doubtful if !skips_doubts => self.leads_on(cursor.at(&way.ways))?,
                standing => standing == Standing::Won,
            };
            live.extend(is_live.then_some(way));
        }
        Ok(live)
    }

    /// The next solution, which has this rank if they are ranked.
    fn follow(&mut self, drivers: &Opened, rank: usize) -> Result<Option<Vec<Taken>>> {
        let mut steps: Vec<Taken> = Vec::new();
        (self.forks_passed, self.is_hopeless) = (0, false);
        let mut pending = Vec::new();
        self.enter(drivers.cursor(None), rank, None, &mut pending)?;
        let mut stack = vec![(None, pending.into_iter(), self.forks_passed)];
        // The states whose solution had no fork. If one recurs, it is not written out again.
        let mut settled: FxHashMap<(Goal, usize), u32> = FxHashMap::default();
        let mut calls = 0;
        while let Some((caller, callees, forks_before)) = stack.last_mut() {
            let parent = caller.map(|(_, step)| step);
            let Some((goal, rank)) = callees.next() else {
                if *forks_before == self.forks_passed || steps.len() > MOST_STEPS_APART {
                    settled.extend(*caller);
                }
                stack.pop();
                continue;
            };
            self.found.is_too_long = self.steps_left == 0;
            let Some(opened) = self.open(goal.0)?.filter(|_| self.steps_left > 0) else {
                return Ok(None);
            };
            self.steps_left -= 1;
            let cursor = opened.cursor(goal.1);
            let mut step = Taken {
                state: goal.0,
                parent,
                option: None,
                label: Label::default(),
                skipped: Vec::new(),
                value: match rank {
                    0 => None,
                    _ => self.ranked(cursor, rank)?,
                },
            };
            if let Some(&earlier) = settled.get(&(goal, rank)) {
                let earlier = &steps[earlier as usize];
                (step.option, step.label) = (earlier.option, earlier.label.clone());
            } else {
                let (mut callees, forks_before) = (Vec::new(), self.forks_passed);
                self.enter(cursor, rank, Some(&mut step), &mut callees)?;
                if step.label.is_empty() {
                    step.label = opened.detail.label.clone();
                }
                calls += opened.calls.len();
                if let [((next, None), _)] = &mut callees[..]
                    && calls > chain::CALLS_BEFORE_SKIPPING
                    && settled.is_empty()
                    && self.wide_loops.is_empty()
                    && let Some(guide) = self.guide.take()
                    && let Some(chain) = self.skip(guide, *next)?
                {
                    (step.skipped, *next) = chain;
                }
                let own = ((goal, rank), steps.len() as u32);
                stack.push((Some(own), callees.into_iter(), forks_before));
            }
            steps.push(step);
        }
        Ok((!self.is_hopeless).then_some(steps))
    }

    /// Makes the choices of one step, and lists the calls that it goes on to with their ranks.
    fn enter(
        &mut self,
        cursor: Cursor,
        rank: usize,
        mut step: Option<&mut Taken>,
        callees: &mut Vec<(Goal, usize)>,
    ) -> Result<()> {
        match cursor.ways {
            Ways::Call(call) => callees.push(((cursor.calls[*call as usize], cursor.item), rank)),
            Ways::Worst(combine) => self.is_hopeless |= self.sense == Some(*combine),
            Ways::One(choice) => {
                if let Some((way, rank)) = self.choose(cursor, choice, rank)? {
                    if let Some(step) = &mut step {
                        step.option = way.option.or(step.option);
                        step.label.refine(&way.label);
                    }
                    deep(|| self.enter(cursor.at(&way.ways), rank, step, callees))?;
                }
            }
            _ => {
                let ranks = self.rankings.ranks_of_parts(cursor.ways, rank);
                for (at, part) in cursor.parts().into_iter().enumerate() {
                    let rank = ranks.get(at).copied().unwrap_or(0);
                    deep(|| self.enter(part, rank, step.as_deref_mut(), callees))?;
                }
            }
        }
        Ok(())
    }

    /// The way to take at a choice, and the rank of the solution to take within it.
    fn choose<'w>(
        &mut self,
        cursor: Cursor,
        choice: &'w Choice,
        rank: usize,
    ) -> Result<Option<(&'w Way, usize)>> {
        let live = self.live(cursor, choice)?;
        let at = match self.listing {
            Listing::Best if rank > 0 => {
                let (way, rank) = self.rankings.way_taken(cursor.ways, rank);
                return Ok(Some((&choice.ways[way], rank)));
            }
            _ if live.len() < 2 => 0,
            Listing::Best => 0,
            Listing::Sample(_) => {
                self.forks_passed += 1;
                self.draw(cursor, choice.combine, &live)?
            }
            Listing::Exact => {
                if self.forks_passed == self.forks.len() {
                    self.forks.push((0, live.len()));
                }
                self.forks_passed += 1;
                self.forks[self.forks_passed - 1].0
            }
        };
        Ok(live.get(at).map(|way| (*way, 0)))
    }
}
