//! What a run gives back.

use std::fmt;

use serde::Serialize;
use subproblem_interpreter as vm;
use subproblem_syntax::SourceMap;

use crate::{Step, Table, Value};

/// The answer of a run, and how it was found. It serialises as `subproblem run --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The value of the call, or `None` for a script.
    pub value: Value,
    /// Python's `repr` of the value.
    #[serde(skip)]
    pub repr: String,
    /// What the program printed, unless [`Options::stdout`](crate::Options::stdout) took it.
    #[serde(skip)]
    pub printed: String,
    /// The wall time of the run, compiling included.
    pub seconds: f64,
    /// The recurrences that ran, in the order of their first call.
    pub functions: Vec<Report>,
    /// The loops that ran for long enough to be worth compiling.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub loops: Vec<LoopReport>,
    /// As many ways of reaching the answer as [`Options::solutions`](crate::Options::solutions)
    /// asked for, if there are so many. Each lists its states, caller first.
    pub solutions: Vec<Vec<Step>>,
    /// The value of each solution, if [`Options::best`](crate::Options::best) asked for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution_values: Option<Vec<Value>>,
    /// The number of ways of reaching the answer, a [`Value::Int`] or a [`Value::BigInt`], if
    /// [`Options::count_solutions`](crate::Options::count_solutions) asked for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution_count: Option<Value>,
    /// The solutions for people: each step with its source line and numbers, long runs folded.
    #[serde(skip)]
    pub solutions_text: String,
    /// Why there are fewer solutions than were asked for, unless that is all there are, or else
    /// what in the program could not be followed.
    #[serde(skip)]
    pub solutions_note: Option<String>,
    /// A table for each recurrence, the first to be called first, if
    /// [`Options::tables`](crate::Options::tables) asked for them.
    #[serde(skip)]
    pub tables: Vec<Table>,
}

/// How one recursive or cached function was solved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The function's name.
    pub name: String,
    /// The strategy that produced its answers.
    pub strategy: Strategy,
    /// The states solved. A table counts its cells, which the recursion may not all reach.
    pub states: u64,
    /// What kept it from a higher strategy, or a long loop of its table from a shortcut.
    pub reason: Option<String>,
    /// The shortcuts that lowered its complexity.
    pub shortcuts: Vec<Shortcut>,
    /// Whether it ran as [`Strategy::Memo`] for long, and only because it could have no table.
    #[serde(skip)]
    pub missed_table: bool,
}

/// What stood for a loop, in a table whose cells shared its work. It displays as a short lesson.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shortcut {
    /// Such as `"prefix sums"`. `docs/shortcuts.md` lists them.
    pub name: String,
    /// The line of the loop, from 1.
    pub line: usize,
    /// The loop's term, split into the reductions that the cells shared, as Python.
    pub splits: Vec<String>,
    /// The complexity with the loop, such as `"O(n^2)"`, where `n` stands for each size.
    pub before: String,
    /// The complexity with the shortcut.
    pub after: String,
}

impl fmt::Display for Shortcut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            name,
            line,
            before,
            after,
            ..
        } = self;
        write!(formatter, "line {line}: {name}, from {before} to {after}")?;
        (self.splits.iter()).try_for_each(|split| write!(formatter, "\n    {split}"))
    }
}

/// How one hot loop or comprehension was run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LoopReport {
    /// Where it is, as `file:line:column`.
    pub place: String,
    /// About how many rounds ran as native code, those of inner loops included.
    pub compiled_rounds: u64,
    /// Why some or all of it was interpreted.
    pub reason: Option<String>,
}

/// A way of solving a recurrence, from the lowest to the highest. All give the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Strategy {
    /// The exact interpreter, memoised.
    Interpret,
    /// Native code, top-down.
    Memo,
    /// Native code, bottom-up and vectorised.
    Table,
    /// A linear step raised to a power.
    Jump,
}

impl Report {
    pub(crate) fn new(report: vm::Report, sources: &SourceMap) -> Self {
        #[cfg(not(target_family = "wasm"))]
        let missed_table = (report.reason.as_ref().and_then(vm::Reason::downcast))
            .is_some_and(subproblem_native::Hindrance::is_costly);
        #[cfg(target_family = "wasm")]
        let missed_table = false;
        let reason = report.reason.map(|reason| located(reason, sources));
        let strategy = match report.strategy {
            vm::Strategy::Interpret => Strategy::Interpret,
            vm::Strategy::Memo => Strategy::Memo,
            vm::Strategy::Table => Strategy::Table,
            vm::Strategy::Jump => Strategy::Jump,
        };
        let shortcut = |taken: vm::Shortcut| Shortcut {
            name: taken.name.to_owned(),
            line: sources.locate(taken.span).line,
            splits: taken.splits,
            before: taken.before,
            after: taken.after,
        };
        Self {
            shortcuts: report.shortcuts.into_iter().map(shortcut).collect(),
            name: report.name.to_string(),
            strategy,
            states: report.states,
            missed_table: missed_table && strategy == Strategy::Memo,
            reason,
        }
    }
}

impl LoopReport {
    pub(crate) fn new(report: &vm::loops::LoopReport, sources: &SourceMap) -> Self {
        Self {
            place: sources.locate(report.span).to_string(),
            compiled_rounds: report.compiled_rounds,
            reason: (report.reason.clone()).map(|reason| located(reason, sources)),
        }
    }
}

fn located(reason: vm::Reason, sources: &SourceMap) -> String {
    format!("{} ({})", reason.cause, sources.locate(reason.span))
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Interpret => "interpret",
            Self::Memo => "memo",
            Self::Table => "table",
            Self::Jump => "jump",
        })
    }
}
