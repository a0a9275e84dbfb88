//! Decides, call by call, when to build a table or to jump, and keeps what was built.

mod shortcuts;
mod sweep;

use std::time::Duration;

use dashu_int::IBig;
use smallvec::SmallVec;
use subproblem_limits::{Halt, Limits};
use subproblem_planner::rewrite::{Names, Rewrite, Wanted};
use subproblem_planner::{
    Cell, Decline, Differences, ExactTable, Formula, Jumps, Means, Outline, Plans, Roots,
};
use subproblem_recurrence::{Array, Number, Recurrence};

use self::shortcuts::Shortcuts;
use super::{Outcome, Policy, Strategy, TopDown};
use crate::backend;
use crate::shortcut::ShortcutTable;
use crate::table::{Failure, Table, Views, differences};

/// Planning and compiling a table takes about this long, in nanoseconds.
const PREPARATION: f64 = 1e6;
/// The part of a table's time that top-down is given first, to show that the table is sparse.
const PROBE: f64 = 0.02;
/// A table that is insisted on is probed only if it would take this long.
const WORTH_PROBING: f64 = 2e7;
/// The time for which top-down can run in each byte of memory, at the least.
const NANOSECONDS_PER_BYTE: f64 = 0.2;
/// How many times the work so far a table may cost that reaches past the states asked for: if it
/// goes to the end of the data, so that it will be the last, and if not.
const FAR_RATIO: f64 = 64.0;
const NEAR_RATIO: f64 = 8.0;
/// A driver that keeps leaving its tables behind is served top-down.
const MOST_TABLES: usize = 48;
/// An exact cell is only a few times as quick as an interpreted one. So the earlier exact tables of a
/// driver may have had this many times the cells of the next, and then the interpreter takes over.
const EXACT_RATIO: f64 = 2.0;
/// The time of an exact cell, in nanoseconds, while its number is short.
const EXACT_CELL: f64 = 200.0;
/// Fewer cells than this are not worth counting.
const FEW_CELLS: f64 = 1e5;
/// A jump across fewer layers saves nothing.
const SHORTEST_JUMP: i64 = 2048;
/// Deriving a jump from a long loop is slow, so one is tried only against shortcuts that take this long.
const WORTH_A_LONG_STEP: f64 = 5e9;
/// The time allowed for a jump where there is no table to compare it with.
const LONGEST_JUMP: f64 = 1e11;

enum Cells {
    Words(Box<Table>),
    Exact(ExactTable),
    /// With the number of its cells.
    Shortcut(ShortcutTable, u64),
}

impl Cells {
    /// The cell of a state in the region, if that is one word and is at hand.
    #[inline]
    fn word(&mut self, state: &[i64]) -> Option<Cell> {
        match self {
            Self::Words(table) => table.get(state).ok(),
            Self::Shortcut(table, _) => table.get(state),
            Self::Exact(_) => None,
        }
    }
}

/// How a table is to be filled.
enum Method {
    Plain(Plans),
    Shortcut(Box<Rewrite>),
}

/// A table that has been planned but not filled.
struct Proposal {
    roots: Roots,
    outline: Outline,
    method: Method,
    nanoseconds: f64,
    cells: f64,
}

pub struct BottomUp {
    formula: Formula,
    arrays: Vec<Array>,
    /// The recurrence, while [`Formula::unrolled`] is still worth a try.
    source: Option<Box<Recurrence>>,
    policy: Policy,
    limits: Limits,
    /// Every state that has been asked for.
    roots: Option<Roots>,
    table: Option<(Outline, Cells)>,
    /// The answer for a root that was found from differences, and the table that was not filled.
    deferred: Option<(Number, Proposal)>,
    jumps: Jumps,
    tables: usize,
    /// The predicted time of the tables so far.
    spent: f64,
    /// The cells of the exact tables so far.
    exact_cells: f64,
    /// Whether the values have been seen to outgrow machine words.
    overflows: bool,
    /// The highest strategy that has given an answer, and its states.
    pub used: Option<(Strategy, u64)>,
    /// Why the last call had no table.
    pub decline: Decline,
    pub shortcuts: Shortcuts,
}

impl BottomUp {
    /// Takes the recurrence's arrays, unless no table can hold it.
    pub fn new(
        recurrence: &mut Recurrence,
        policy: Policy,
        limits: &Limits,
    ) -> Result<Self, Decline> {
        let (formula, names) = (Formula::new(recurrence)?, Names::new(recurrence));
        policy.tuning.print("formula", &formula);
        let source = formula.has_short_loop().then(|| recurrence.clone().into());
        let arrays = std::mem::take(&mut recurrence.arrays);
        let (limits, decline) = (limits.clone(), Decline::TooSmall);
        Ok(Self {
            formula,
            arrays,
            source,
            policy,
            limits,
            roots: None,
            table: None,
            deferred: None,
            jumps: Jumps::default(),
            tables: 0,
            spent: 0.0,
            exact_cells: 0.0,
            overflows: false,
            used: None,
            decline,
            shortcuts: Shortcuts::new(names),
        })
    }

    pub fn call(&mut self, arguments: &[Number], top_down: &mut TopDown) -> Result<Outcome, Halt> {
        self.call_in_plane(arguments, 0, top_down)
    }

    /// As [`Self::call`]. The formula's parameters beyond the arguments have the value `plane`.
    #[inline]
    pub fn call_in_plane(
        &mut self,
        arguments: &[Number],
        plane: i64,
        top_down: &mut TopDown,
    ) -> Result<Outcome, Halt> {
        let Some(mut state) = self.state_of(arguments) else {
            return Ok(top_down.finish(arguments));
        };
        state
            .iter_mut()
            .skip(arguments.len())
            .for_each(|index| *index = plane);
        if let Some((answer, proposal)) = &self.deferred
            && proposal.roots == Roots::new(&state)
        {
            return Ok(Outcome::Number(*answer));
        }
        // Differences keep no cells, so a walk back from the root needs the table after all.
        if let Some((_, proposal)) = self
            .deferred
            .take_if(|(_, table)| table.outline.contains(&state))
        {
            self.fill(proposal)?;
        }
        let had_shortcuts = self.has_shortcut_table();
        let covered = self.holds(&state);
        if covered && let Some(outcome) = self.look_up(&state)? {
            return Ok(outcome);
        }
        // A state that shortcuts did not settle gets a plain table.
        let covered = covered && had_shortcuts == self.has_shortcut_table();
        self.roots
            .get_or_insert_with(|| Roots::new(&state))
            .include(&state);
        let mut outcome = None;
        if !covered && !self.overflows {
            // Once a jump has answered, the next root is likely to be as deep.
            let has_jumped = matches!(self.used, Some((Strategy::Jump, _)));
            outcome = if has_jumped {
                None
            } else {
                top_down.call(arguments)
            };
            if outcome.is_none() && self.tables < MOST_TABLES {
                outcome = self.with_words(&state, arguments, top_down)?;
            }
        }
        if outcome.is_none() && !self.overflows {
            outcome = Some(top_down.finish(arguments));
        }
        match outcome {
            Some(Outcome::Fault) | None => Ok(self
                .with_exact_integers(&state)?
                .unwrap_or_else(|| outcome.unwrap_or_else(|| top_down.finish(arguments)))),
            Some(outcome) => Ok(outcome),
        }
    }

    #[inline]
    fn state_of(&self, arguments: &[Number]) -> Option<SmallVec<[i64; 4]>> {
        let mut state = SmallVec::from_elem(0, self.formula.parameters());
        for (index, argument) in state.iter_mut().zip(arguments) {
            *index = argument.integer()?;
        }
        Some(state)
    }

    /// Whether a state is in the region of the table.
    pub fn covers(&self, arguments: &[Number]) -> bool {
        (self.state_of(arguments)).is_some_and(|state| self.holds(&state))
    }

    fn holds(&self, state: &[i64]) -> bool {
        (self.table.as_ref()).is_some_and(|(outline, _)| outline.contains(state))
    }

    /// The value of a state that is known to be in that region, if a cell of one word settles it.
    pub fn covered_value(&mut self, arguments: &[Number]) -> Option<Number> {
        let state = self.state_of(arguments)?;
        let cell = self.table.as_mut()?.1.word(&state)?;
        self.formula.typed(&self.arrays, &state, cell)
    }

    /// The value of a state of one of several functions with the first's type, if the table has it.
    pub fn partner_value(&mut self, function: usize, arguments: &[Number]) -> Option<Number> {
        let mut state = self.state_of(arguments)?;
        *state.last_mut()? = function as i64;
        match &mut self.table {
            Some((outline, Cells::Words(table))) if outline.contains(&state) => {
                let value = self.formula.sole_value(table.get(&state).ok()?);
                // A cell may have lost the sign of a zero.
                value.filter(|&value| value != Number::Float(0.0))
            }
            _ => None,
        }
    }

    fn has_shortcut_table(&self) -> bool {
        matches!(self.table, Some((_, Cells::Shortcut(..))))
    }

    fn record(&mut self, strategy: Strategy, states: u64) {
        self.used = self.used.max(Some((strategy, states)));
    }

    /// The answer for a state in the table's region, if its cell settles it.
    fn look_up(&mut self, state: &[i64]) -> Result<Option<Outcome>, Halt> {
        let (outcome, cells) = match &mut self.table {
            Some((_, Cells::Words(table))) => {
                let cell = match table.get(state) {
                    Ok(cell) => cell,
                    Err(Failure::Halt(halt)) => return Err(halt),
                    Err(_) => {
                        self.decline = Decline::TooLarge(table.cells() as f64);
                        (self.table, self.tables) = (None, MOST_TABLES);
                        return Ok(None);
                    }
                };
                self.overflows |= cell == Cell::Poison && table.overflowed;
                (
                    self.formula
                        .typed(&self.arrays, state, cell)
                        .map(Outcome::Number),
                    table.cells(),
                )
            }
            Some((_, Cells::Shortcut(..))) => {
                let Some((cell, cells)) = self.shortcut_cell(state)? else {
                    return Ok(None);
                };
                let number = self.formula.typed(&self.arrays, state, cell);
                (number.map(Outcome::Number), cells)
            }
            Some((_, Cells::Exact(table))) if table.holds(state) => {
                let filled = table.filled;
                (
                    table.get(state).and_then(|value| self.exact(state, value)),
                    filled,
                )
            }
            _ => {
                self.table = None;
                return Ok(None);
            }
        };
        match outcome {
            Some(_) => self.record(Strategy::Table, cells),
            None => self.decline = Decline::Unsettled,
        }
        Ok(outcome)
    }

    fn exact(&self, state: &[i64], value: IBig) -> Option<Outcome> {
        match i64::try_from(&value) {
            Ok(word) => self
                .formula
                .typed(&self.arrays, state, Cell::Int(word))
                .map(Outcome::Number),
            Err(_) => Some(Outcome::Big(value)),
        }
    }

    /// Jumps, if that beats a rival that takes so many nanoseconds.
    fn jump(&mut self, state: &[i64], rival: f64) -> Result<Option<Outcome>, Halt> {
        let (shortest, nanoseconds) = if self.policy.tuning.jump {
            (0, LONGEST_JUMP)
        } else {
            (SHORTEST_JUMP, rival)
        };
        let allowed = self.policy.highest == Strategy::Jump && !self.policy.keeps_to_words;
        let jumped = allowed
            .then(|| {
                self.jumps.jump(
                    &self.formula,
                    &self.arrays,
                    state,
                    (shortest, nanoseconds),
                    &self.limits,
                )
            })
            .flatten();
        self.limits.check()?;
        let Some(jumped) = jumped else {
            return Ok(None);
        };
        self.record(Strategy::Jump, jumped.states);
        self.spent += jumped.nanoseconds;
        Ok(Some(i64::try_from(&jumped.value).map_or_else(
            |_| Outcome::Big(jumped.value),
            |word| Outcome::Number(Number::Int(word)),
        )))
    }

    fn propose(&mut self, roots: Roots) -> Result<Proposal, Decline> {
        let outline = Outline::new(&self.formula, &self.arrays, &roots)?;
        let plain = self.plan_plain_table(&outline);
        let rival = plain
            .as_ref()
            .map_or(f64::INFINITY, |&(_, nanoseconds, _)| nanoseconds);
        let (method, nanoseconds, cells) =
            match self.plan_shortcuts(&outline, Wanted::Roots(&roots), rival) {
                Some(rewrite) => {
                    let (nanoseconds, cells) = (rewrite.nanoseconds, rewrite.cells);
                    (Method::Shortcut(Box::new(rewrite)), nanoseconds, cells)
                }
                None if plain.is_err() && !outline.has_calls() => return Err(Decline::TooSmall),
                None => plain?,
            };
        Ok(Proposal {
            roots,
            outline,
            method,
            nanoseconds,
            cells,
        })
    }

    /// The plans, with the time and the cells of the best.
    fn plan_plain_table(&self, outline: &Outline) -> Result<(Method, f64, f64), Decline> {
        let (formula, tuning) = (&self.formula, self.policy.tuning);
        let vector_bytes = backend::vector_bytes(tuning.back_end);
        let mut plans = Plans::new(formula, outline, tuning, vector_bytes, self.limits.memory())?;
        let best = plans
            .best(formula, outline, &self.arrays)
            .ok_or(Decline::TooWide)?;
        let (nanoseconds, cells) = (best.nanoseconds, best.cells);
        Ok((Method::Plain(plans), nanoseconds, cells))
    }

    /// A table for the states asked for, and for those that a driver is likely to ask for next,
    /// with the part of its time that must have been spent before it is built.
    fn best_proposal(&mut self, roots: &Roots, spent: f64) -> Result<(Proposal, f64), Decline> {
        if !roots.is_single() {
            let [near, far] = roots.grown(&self.formula, &self.arrays);
            if far != near
                && let Ok(proposal) = self.propose(far)
                && proposal.nanoseconds <= FAR_RATIO * (spent + PREPARATION)
            {
                return Ok((proposal, 0.0));
            }
            if let Ok(proposal) = self.propose(near) {
                return Ok((proposal, 1.0 / NEAR_RATIO));
            }
        }
        Ok((self.propose(roots.clone())?, PROBE))
    }

    /// Tries a jump or a table of machine words, or top-down if that turns out to be quicker.
    fn with_words(
        &mut self,
        state: &[i64],
        arguments: &[Number],
        top_down: &mut TopDown,
    ) -> Result<Option<Outcome>, Halt> {
        if self.tables == 0 {
            self.formula.rank_compared_data(&mut self.arrays);
        }
        let Some(roots) = self.roots.clone() else {
            return Ok(None);
        };
        let proposal = self.best_proposal(&roots, self.spent + top_down.spent());
        // Each jump serves one call, so a driver that makes many is better off with a table.
        let rival = proposal.as_ref().map_or(LONGEST_JUMP, |(proposal, _)| {
            proposal.nanoseconds - self.spent
        });
        let is_quick = matches!(
            &proposal,
            Ok((
                Proposal {
                    method: Method::Shortcut(_),
                    ..
                },
                _
            ))
        ) && rival < WORTH_A_LONG_STEP;
        if !is_quick && let Some(outcome) = self.jump(state, rival)? {
            self.spent += PREPARATION;
            return Ok(Some(outcome));
        }
        self.tables += 1;
        if self.policy.tuning.exact
            && let Some(outcome) = self.with_exact_table(self.plan_exact_table(), state)?
        {
            return Ok(Some(outcome));
        }
        let (proposal, share) = match proposal {
            Ok(proposal) => proposal,
            Err(Decline::Unordered | Decline::Unbounded) if self.unroll(&roots) => {
                return self.with_words(state, arguments, top_down);
            }
            // A driver's first state often makes no call, which says nothing of the next.
            Err(Decline::TooSmall) if self.tables == 1 => return Ok(None),
            Err(decline) => {
                self.decline = decline;
                top_down.allowance = 4.0 * (top_down.spent() + PREPARATION);
                return Ok(None);
            }
        };
        let proposal = self.widen(proposal);
        let grid = self.plan_differences(&proposal, state);
        let nanoseconds = grid
            .as_ref()
            .map_or(proposal.nanoseconds, |grid| grid.nanoseconds);
        let is_dense = roots.is_single() && proposal.outline.is_dense(&self.formula);
        if !is_dense && (!self.policy.insists || nanoseconds > WORTH_PROBING) {
            let probe = (nanoseconds * share - self.spent)
                .min(self.limits.memory() as f64 * NANOSECONDS_PER_BYTE);
            top_down.allowance = top_down.allowance.max(probe);
            if let Some(outcome) = top_down.call(arguments) {
                self.decline = Decline::TooSparse(proposal.cells);
                return Ok(Some(outcome));
            }
        }
        if let Some(grid) = grid
            && let Some(answer) = self.with_differences(&grid, state)?
        {
            self.deferred = Some((answer, proposal));
            return Ok(Some(Outcome::Number(answer)));
        }
        let takes_shortcuts = matches!(proposal.method, Method::Shortcut(_));
        self.fill(proposal)?;
        match self.look_up(state)? {
            None if takes_shortcuts && !self.has_shortcut_table() => {
                self.with_words(state, arguments, top_down)
            }
            outcome => Ok(outcome),
        }
    }

    /// Takes the unrolled formula in place of the first, if that one has an outline.
    fn unroll(&mut self, roots: &Roots) -> bool {
        let Some(source) = self.source.take().filter(|_| self.table.is_none()) else {
            return false;
        };
        let has_outline = |formula: &Formula| Outline::new(formula, &source.arrays, roots).is_ok();
        let Some(formula) = Formula::unrolled(&source).ok().filter(has_outline) else {
            return false;
        };
        self.policy.tuning.print("formula", &formula);
        (self.formula, self.arrays) = (formula, source.arrays);
        (self.jumps, self.deferred) = (Jumps::default(), None);
        true
    }

    fn plan_differences(&self, proposal: &Proposal, state: &[i64]) -> Option<Differences> {
        let means = Means {
            vector_bytes: backend::vector_bytes(self.policy.tuning.back_end),
            threads: self.limits.threads(),
            rival: proposal.nanoseconds,
            tuning: self.policy.tuning,
        };
        let is_plain = matches!(proposal.method, Method::Plain(_));
        (is_plain && proposal.roots.is_single()).then_some(())?;
        Differences::new(&self.formula, &self.arrays, &proposal.outline, state, means)
    }

    fn with_differences(
        &mut self,
        grid: &Differences,
        state: &[i64],
    ) -> Result<Option<Number>, Halt> {
        self.spent += grid.nanoseconds + PREPARATION;
        let answer = match differences::solve(grid, self.policy.tuning, &self.limits) {
            Ok(value) => self.formula.typed(&self.arrays, state, Cell::Int(value)),
            Err(Failure::Halt(halt)) => return Err(halt),
            Err(_) => None,
        };
        Ok(answer.inspect(|_| self.record(Strategy::Table, grid.cells as u64)))
    }

    /// Tries each plan in turn until one fills its table.
    fn fill(&mut self, proposal: Proposal) -> Result<(), Halt> {
        let mut plans = match proposal.method {
            Method::Plain(plans) => plans,
            Method::Shortcut(rewrite) => return self.fill_by_shortcuts(proposal.outline, *rewrite),
        };
        self.shortcuts.taken.clear();
        let forecast = Duration::from_nanos(proposal.nanoseconds as u64);
        self.limits.predict(forecast);
        let mut views = match self.table.take() {
            Some((_, Cells::Words(table))) => table.into_views(),
            _ => Views::default(),
        };
        // The last resorts are scalar, and must not be far slower than what was probed for.
        let slowest = 200.0 * (proposal.nanoseconds + PREPARATION);
        while plans
            .best(&self.formula, &proposal.outline, &self.arrays)
            .is_some_and(|plan| plan.nanoseconds < slowest)
            && let Some((plan, program)) = plans.take()
        {
            self.spent += plan.nanoseconds + PREPARATION;
            match Table::new(
                (plan, program),
                (&self.arrays, std::mem::take(&mut views)),
                &proposal.roots,
                self.policy.tuning,
                &self.limits,
            ) {
                Ok(table) => {
                    self.table = Some((proposal.outline, Cells::Words(Box::new(table))));
                    break;
                }
                Err(Failure::Halt(halt)) => return Err(halt),
                Err(Failure::Fault) => {
                    self.decline = Decline::Unsettled;
                    plans.retain(|plan| plan.poisons);
                }
                Err(Failure::Overflow) => {
                    self.decline = Decline::TooWide;
                    plans.widen();
                }
                Err(Failure::Unavailable) => self.decline = Decline::TooLarge(proposal.cells),
            }
        }
        Ok(())
    }

    /// For a call that machine words could not answer.
    fn with_exact_integers(&mut self, state: &[i64]) -> Result<Option<Outcome>, Halt> {
        // An exact table has already had its say on the states that it holds.
        let is_settled =
            matches!(&self.table, Some((outline, Cells::Exact(_))) if outline.contains(state));
        if self.tables >= MOST_TABLES || is_settled || self.policy.keeps_to_words {
            return Ok(None);
        }
        self.tables += 1;
        let plan = self.plan_exact_table();
        let rival = plan
            .as_ref()
            .map_or(LONGEST_JUMP, |(_, table)| table.size * EXACT_CELL);
        let is_first = self.roots.as_ref().is_some_and(Roots::is_single);
        if is_first && let Some(outcome) = self.jump(state, rival)? {
            return Ok(Some(outcome));
        }
        self.with_exact_table(plan, state)
    }

    fn plan_exact_table(&self) -> Option<(Outline, ExactTable)> {
        let roots = self.roots.as_ref()?;
        let [near, _] = if roots.is_single() {
            [roots.clone(), roots.clone()]
        } else {
            roots.grown(&self.formula, &self.arrays)
        };
        let plan = |roots: &Roots| {
            let outline = Outline::new(&self.formula, &self.arrays, roots)?;
            ExactTable::new(&self.formula, &outline, !roots.is_single())
                .map(|table| (outline, table))
        };
        plan(&near).or_else(|_| plan(roots)).ok()
    }

    fn with_exact_table(
        &mut self,
        plan: Option<(Outline, ExactTable)>,
        state: &[i64],
    ) -> Result<Option<Outcome>, Halt> {
        let Some((outline, mut table)) = plan else {
            return Ok(None);
        };
        if self.exact_cells > EXACT_RATIO * table.size.max(FEW_CELLS) {
            self.tables = MOST_TABLES;
            return Ok(None);
        }
        self.exact_cells += table.size;
        self.table = None;
        table.fill(&self.formula, &self.arrays, &self.limits)?;
        self.table = Some((outline, Cells::Exact(table)));
        self.look_up(state)
    }
}
