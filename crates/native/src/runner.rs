//! Runs a recurrence with the best strategy allowed.
//!
//! A table is fastest by far when the recursion fills it, and hopeless when it doesn't, and only
//! running the recursion shows which. So top-down goes first, for a small part of the time that the
//! table is predicted to take. Times here are predicted, never measured, so the choice is repeatable.

mod bottom_up;
mod by_fields;

use dashu_int::IBig;
use subproblem_limits::{Halt, Limits};
use subproblem_planner::rewrite::{Obstacle, Shortcut};
use subproblem_planner::{Decline, Fields, Tuning};
use subproblem_recurrence::{Extremum, FunctionId, Number, Origin, Recurrence, Sequences};

use self::bottom_up::BottomUp;
use self::by_fields::ByFields;
use crate::memo::{BuildError, Memo, Oracle, State, Stop};

/// A way of running a recurrence. A later one is higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strategy {
    /// Top-down.
    Memo,
    /// Bottom-up.
    Table,
    /// By a power of the step.
    Jump,
}

/// How a call ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// With a number that fits a word.
    Number(Number),
    /// With an int that may not fit a word.
    Big(IBig),
    /// With a fault: only the interpreter can say what Python does.
    Fault,
    /// With states that each need the next. The last is the first again.
    Cycle(Vec<State>),
    /// With the end of the run.
    Halt(Halt),
}

/// What kept a function from running faster.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Hindrance {
    /// It has no table, and top-down has done so much work in its place.
    #[error("{0}")]
    NoTable(Decline, u64),
    /// Its table runs a loop as it is written.
    #[error("its loop has no shortcut: {0}")]
    NoShortcut(Obstacle),
}

/// Top-down takes some tenths of a second for this much work.
const MUCH_WORK: u64 = 1 << 25;

impl Hindrance {
    /// Whether a table would have saved much time.
    pub fn is_costly(&self) -> bool {
        match self {
            Self::NoTable(Decline::TooSparse(_) | Decline::TooSmall, _) | Self::NoShortcut(_) => {
                false
            }
            Self::NoTable(_, work) => *work >= MUCH_WORK,
        }
    }

    /// The source to blame, unless that is the function as a whole.
    pub fn origin(&self) -> Option<Origin> {
        match self {
            Self::NoTable(decline, _) => decline.origin(),
            Self::NoShortcut(_) => None,
        }
    }
}

/// How a function of the recurrence has been run.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The strategy that gave the answers.
    pub strategy: Strategy,
    /// The states that were solved.
    pub states: u64,
    /// Why no higher strategy was used, if one was allowed, or why a table took no shortcut.
    pub reason: Option<Hindrance>,
    /// What stood for the function's loops.
    pub shortcuts: Vec<Shortcut>,
}

/// What a runner may do.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    /// The highest strategy allowed.
    pub highest: Strategy,
    /// Whether to use it however small the input.
    pub insists: bool,
    /// Whether an int that leaves a machine word must fault, even on the way to one that fits.
    pub keeps_to_words: bool,
    /// Switches for tests.
    pub tuning: Tuning,
}

/// The time that a unit of top-down work takes, in nanoseconds.
const WORK_NANOSECONDS: f64 = 40.0;
/// Top-down has this long before a table is even planned.
const WARM_UP: f64 = 5e5;

/// The top-down strategy, and how much longer it may run before a table is considered again.
struct TopDown {
    memo: Memo,
    allowance: f64,
    /// How many calls it has answered.
    answers: u64,
    oracle: Option<Box<Oracle<'static>>>,
}

impl TopDown {
    fn spent(&self) -> f64 {
        self.memo.work() as f64 * WORK_NANOSECONDS
    }

    /// Gives up, with `None`, when the allowance has been spent.
    fn call(&mut self, arguments: &[Number]) -> Option<Outcome> {
        let budget = ((self.allowance - self.spent()) / WORK_NANOSECONDS) as u64;
        if budget == 0 {
            return None;
        }
        let budget = self.allowance.is_finite().then_some(budget);
        match (self.memo).call_with_oracle(arguments, budget, self.oracle.as_deref_mut()) {
            Ok(number) => {
                self.answers += 1;
                Some(Outcome::Number(number))
            }
            Err(Stop::Budget) => None,
            Err(Stop::Fault) => Some(Outcome::Fault),
            Err(Stop::Cycle(states)) => Some(Outcome::Cycle(states)),
            Err(Stop::Halt(halt)) => Some(Outcome::Halt(halt)),
        }
    }

    fn finish(&mut self, arguments: &[Number]) -> Outcome {
        let allowance = std::mem::replace(&mut self.allowance, f64::INFINITY);
        let outcome = self.call(arguments);
        self.allowance = allowance;
        outcome.unwrap_or(Outcome::Fault)
    }
}

/// The tables that a recurrence may have.
enum Tables {
    /// None, and why not, unless only top-down is allowed.
    None(Option<Decline>),
    OfNumbers(BottomUp),
    OfTuples(ByFields),
}

/// A compiled recurrence, which keeps its results between calls.
pub struct Runner {
    top_down: TopDown,
    tables: Tables,
    functions: u64,
}

impl Runner {
    /// Prepares to run a recurrence.
    pub fn new(
        mut recurrence: Recurrence,
        policy: Policy,
        limits: &Limits,
    ) -> Result<Self, BuildError> {
        policy.tuning.print("recurrence", &recurrence);
        let top_down = TopDown {
            memo: Memo::new(&recurrence, limits)?,
            allowance: if policy.insists { 0.0 } else { WARM_UP },
            answers: 0,
            oracle: None,
        };
        let functions = recurrence.functions.len() as u64;
        let tables = if policy.highest == Strategy::Memo {
            Ok(Tables::None(None))
        } else if let Some(split) = ByFields::new(&mut recurrence, policy, limits) {
            split.map(Tables::OfTuples)
        } else {
            BottomUp::new(&mut recurrence, policy, limits).map(Tables::OfNumbers)
        };
        Ok(Self {
            top_down,
            tables: tables.unwrap_or_else(|decline| Tables::None(Some(decline))),
            functions,
        })
    }

    /// Gives top-down what answers its code's questions.
    pub fn set_oracle(&mut self, oracle: Option<Box<Oracle<'static>>>) {
        self.top_down.oracle = oracle;
    }

    /// Calls the first function.
    pub fn call(&mut self, arguments: &[Number]) -> Outcome {
        let outcome = match &mut self.tables {
            Tables::OfNumbers(bottom_up) => bottom_up.call(arguments, &mut self.top_down),
            Tables::OfTuples(by_fields) => by_fields.call(arguments, &mut self.top_down),
            Tables::None(_) => Ok(self.top_down.finish(arguments)),
        };
        outcome.unwrap_or_else(Outcome::Halt)
    }

    /// The result of a later function that has the first's type, if the table that they share has it.
    pub fn partner_value(&mut self, function: FunctionId, arguments: &[Number]) -> Option<Number> {
        match &mut self.tables {
            Tables::OfNumbers(bottom_up) => bottom_up.partner_value(function.0, arguments),
            _ => None,
        }
    }

    /// The least or the greatest result of the first function over a box, if a table can give it.
    pub fn sweep(
        &mut self,
        corners: [&[Number]; 2],
        extremum: Extremum,
    ) -> Result<Option<Number>, Halt> {
        match &mut self.tables {
            Tables::OfNumbers(bottom_up) => bottom_up.sweep(corners, extremum),
            _ => Ok(None),
        }
    }

    /// Gives the values of the states that one state calls, sooner than [`Self::call`] would.
    pub fn callees_of(
        &mut self,
        caller: &[Number],
    ) -> impl FnMut(&[Number]) -> Option<Number> + use<'_> {
        // A region holds every callee of its states.
        let mut is_covered =
            matches!(&self.tables, Tables::OfNumbers(table) if table.covers(caller));
        move |arguments| {
            if is_covered
                && let Tables::OfNumbers(bottom_up) = &mut self.tables
                && let Some(value) = bottom_up.covered_value(arguments)
            {
                return Some(value);
            }
            is_covered = false;
            match self.call(arguments) {
                Outcome::Number(value) => Some(value),
                _ => None,
            }
        }
    }

    /// How one of the functions has been run so far.
    pub fn report(&self, function: FunctionId) -> Report {
        let top_down = |reason: Option<&Decline>| Report {
            strategy: Strategy::Memo,
            states: self.top_down.memo.states_of(function),
            reason: reason.map(|why| Hindrance::NoTable(why.clone(), self.top_down.memo.work())),
            shortcuts: Vec::new(),
        };
        // Functions that call each other share one table equally, and so do fields.
        let (bottom_up, planes) = match &self.tables {
            Tables::OfNumbers(bottom_up) => (bottom_up, self.functions),
            Tables::OfTuples(split) => (&split.table, split.fields.count() as u64),
            Tables::None(decline) => return top_down(decline.as_ref()),
        };
        let Some((strategy, states)) = bottom_up.used else {
            return top_down(Some(&bottom_up.decline));
        };
        let mut shortcuts = bottom_up.shortcuts.taken.clone();
        shortcuts.retain(|taken| taken.origin.is_none_or(|origin| origin.0 == function));
        if let Tables::OfTuples(_) = self.tables {
            for (_, counter) in shortcuts.iter_mut().flat_map(|taken| &mut taken.origin) {
                *counter = Fields::original(*counter);
            }
        }
        Report {
            strategy,
            states: states.div_ceil(planes),
            reason: (bottom_up.shortcuts.obstacle.clone())
                .filter(|_| strategy == Strategy::Table)
                .map(Hindrance::NoShortcut),
            shortcuts,
        }
    }

    /// The sequences whose handles are arguments and results.
    pub fn sequences(&mut self) -> &mut Sequences {
        self.top_down.memo.sequences()
    }
}
