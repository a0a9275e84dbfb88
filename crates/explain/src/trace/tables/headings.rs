//! What the cells of a table are called.
//!
//! If a cell is overwritten after another has read it, as in a rolling row, the table is *layered*:
//! the pass of the outermost loop becomes one more index, which gives back the full table that the
//! program saves itself.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_interpreter::Value;

use super::source::place_variable;
use super::{Layer, Table, Version};
use crate::text::listed;
use crate::trace::recorder::Heading;

/// A loop that counts up from 0. Its layers count from 1, since the start would otherwise be -1.
const FROM_ZERO: (i64, i64) = (0, 1);

/// How the states of one table are named.
pub struct Naming<'a> {
    table: &'a Table,
    pub is_layered: bool,
    /// How many of the last subscripts tell its cells apart.
    indexes: usize,
    /// The problems that are shown. If there are several, one more index tells them apart.
    problems: IndexSet<usize>,
    /// For each of those, the first value and the step of the outermost loop, if they all count.
    counters: Option<Vec<(i64, i64)>>,
}

impl Version {
    fn path(&self) -> Vec<Value> {
        [&self.row.path[..], std::slice::from_ref(&self.index)].concat()
    }
}

impl Table {
    /// The first value and the step of the outermost loop's variable, if it counts by ones.
    fn counter(&self, problem: usize) -> Option<(i64, i64)> {
        let header = self.plan.headers.first()?;
        let items = &self.problems[problem];
        let number = |at: usize| items.get(at).and_then(Value::as_int);
        let first = number(0)?;
        let step = number(1).map_or(Some(1), |second| second.checked_sub(first))?;
        let counts = header.contains("range(")
            && !header.starts_with("for _ ")
            && matches!(step, 1 | -1)
            && (0..items.len()).all(|at| number(at) == Some(first + step * at as i64));
        counts.then_some((first, step))
    }
}

impl<'a> Naming<'a> {
    /// From the table's versions, each with whether another cell has read it.
    pub fn of(table: &'a Table, versions: impl Iterator<Item = (&'a Version, bool)>) -> Self {
        let (mut is_layered, mut lengths) = (table.plan.is_scalar(), FxHashSet::default());
        let mut problems = IndexSet::new();
        let counter = table
            .plan
            .headers
            .first()
            .and_then(|header| header.split(' ').nth(1));
        let has_row_for_each_pass = (table.plan.indexes.iter())
            .any(|index| place_variable(index).is_some_and(|own| Some(own) == counter));
        // For each path of each problem, its row and whether another cell has read it.
        let mut paths = FxHashMap::default();
        for (version, is_read) in versions {
            let path = version.path();
            lengths.insert(path.len());
            problems.insert(version.row.problem);
            let key = (version.row.problem, Value::tuple(path).key_hash().ok());
            let earlier = paths.insert(key, (version.cell.0, is_read));
            is_layered |= earlier.is_some_and(|(row, was_read)| {
                was_read && !has_row_for_each_pass || row != version.cell.0
            });
        }
        Self {
            table,
            is_layered: is_layered || lengths.len() > 1,
            indexes: match table.plan.is_scalar() {
                true => 0,
                false => lengths.into_iter().min().unwrap_or(1),
            },
            counters: problems.iter().map(|&at| table.counter(at)).collect(),
            problems,
        }
    }

    /// The index that stands for a layer of the problem at a position.
    fn number(&self, at: usize, layer: Layer) -> i64 {
        let counter = self.counters.as_ref().map(|all| all[at]);
        let (first, step) = counter.filter(|&own| own != FROM_ZERO).unwrap_or((1, 1));
        first + step * (i64::from(layer) - 1)
    }

    pub fn arguments(&self, version: &Version) -> Vec<Value> {
        let at = self
            .problems
            .get_index_of(&version.row.problem)
            .unwrap_or(0);
        let problem = (self.problems.len() > 1).then_some(Value::from(at + 1));
        let layer = self
            .is_layered
            .then(|| self.number(at, version.layer).into());
        let mut path = version.path();
        path.splice(
            ..path.len() - self.indexes,
            problem.into_iter().chain(layer),
        );
        path
    }

    fn parameters(&self) -> Vec<String> {
        let plan = &self.table.plan;
        let written = |at: usize| {
            let from = plan.indexes.len().saturating_sub(self.indexes);
            let index = plan.indexes.get(from + at)?;
            (index.split(',').all(|part| place_variable(part).is_some())).then(|| index.clone())
        };
        let stand_in = |at: usize| match self.indexes {
            1 => "index".to_owned(),
            2 => ["row", "column"][at].to_owned(),
            _ => format!("index {}", at + 1),
        };
        let name = |at| written(at).unwrap_or_else(|| stand_in(at));
        let mut names: Vec<String> = (0..self.indexes).map(name).collect();
        let variable = (self.counters.as_ref()).and_then(|_| plan.headers[0].split(' ').nth(1));
        let layer = match variable.filter(|name| !names.iter().any(|own| own == name)) {
            Some(name) if self.counters.iter().flatten().all(|&own| own == FROM_ZERO) => {
                format!("{name} + 1")
            }
            variable => variable.unwrap_or("pass").to_owned(),
        };
        let problem = (self.problems.len() > 1).then(|| "run".to_owned());
        names.splice(
            0..0,
            problem.into_iter().chain(self.is_layered.then_some(layer)),
        );
        names
    }

    /// How the table that is shown differs from what the program keeps, in sentences.
    fn remarks(&self, have_versions: bool) -> Vec<String> {
        let plan = &self.table.plan;
        let mut remarks = Vec::new();
        if self.problems.len() > 1 {
            let times = self.problems.len();
            remarks.push(format!(
                "The loops run {times} times over, and run says which time."
            ));
        }
        if plan.is_scalar() {
            let mut variables = Vec::from_iter(&plan.variables);
            variables.sort_by_key(|(_, lag)| -lag);
            let starts = variables.iter().map(|(variable, lag)| {
                format!("{} starts as cell {}", variable.name, self.number(0, -lag))
            });
            remarks.push(format!(
                "The program keeps only the latest values, so they are shown here as a table with \
                 a cell for each pass: {}.",
                listed(&starts.collect::<Vec<_>>())
            ));
        } else if self.is_layered {
            remarks.push(
                "The program reuses its rows, so they are shown here as one table, with a row \
                 for each pass of the outer loop and one for the start. A cell that a pass leaves \
                 as it was is not repeated."
                    .to_owned(),
            );
        }
        if have_versions {
            remarks
                .push("A cell that changes after it is read has a version for each value.".into());
        }
        remarks
    }

    /// The heading, with one more index if cells `have_versions` that nothing else tells apart.
    pub fn heading(&self, have_versions: bool) -> Heading {
        let mut parameters = self.parameters();
        parameters.extend(have_versions.then(|| "version".to_owned()));
        let meaning = |name: &String| {
            let known = self.table.meanings.iter().find(|(own, _)| own == name);
            known.map(|own| own.1.clone()).unwrap_or_default()
        };
        Heading {
            name: self.table.plan.name.clone(),
            line: self.table.plan.line,
            meanings: parameters.iter().map(meaning).collect(),
            parameters,
            is_table: true,
            remarks: self.remarks(have_versions),
            ..Heading::default()
        }
    }
}
