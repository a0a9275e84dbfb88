//! Turns the versions of cells into states. A cell that is built up by several writes is one state.

use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_interpreter::{Interpreter, Result, Value, deep};

use super::headings::Naming;
use super::source::place_variable;
use super::{Ledger, Version, too_large};
use crate::model::{Combine, Pattern, StateId};
use crate::trace::Tracer;
use crate::trace::naming::Passes;
use crate::trace::recorder::{Answer, Traced};
use crate::trace::shape::{Manner, Shaper};
use crate::trace::term::{Kind, Tagged, TermId, Terms};

/// The most operations in the formulas of all the cells.
const MOST_TERMS: usize = 8_000_000;

/// A table, and one of the times that it is filled.
type Problem = (usize, usize);

struct Builder<'a> {
    ledger: &'a Ledger,
    terms: &'a Terms,
    passes: &'a Passes,
    /// For each version, its state if it is one. Any other is written into the formula that reads it.
    states: Vec<Option<StateId>>,
    /// The version whose formula is being copied.
    reader: Option<&'a Version>,
    budget: usize,
}

impl Version {
    fn problem(&self) -> Problem {
        (self.row.table, self.row.problem)
    }
}

impl Ledger {
    /// The problems whose cells go into a result, at any remove.
    fn reached(&self, terms: &Terms, result: &Tagged) -> FxHashSet<Problem> {
        let (mut pending, mut seen) = (vec![result], FxHashSet::default());
        let mut reached = FxHashSet::default();
        while let Some(value) = pending.pop() {
            let Some(term) = terms.get(value).filter(|_| seen.insert(value.term)) else {
                continue;
            };
            if let Kind::Call(call) = term.kind {
                let version = &self.versions[terms.calls[call as usize] as usize];
                reached.insert(version.problem());
                pending.push(&version.value);
            }
            pending.extend(&term.operands);
        }
        reached
    }

    /// Of those, the ones that are worth showing, with the other tables of the same functions.
    fn shown(&self, mut reached: FxHashSet<Problem>) -> FxHashSet<Problem> {
        let plan = |table: usize| &self.tables[table].plan;
        // Beside a real table, plain variables are a helper's arithmetic.
        if reached.iter().any(|&(table, _)| !plan(table).is_scalar()) {
            reached.retain(|&(table, _)| !plan(table).is_scalar());
        }
        let is_beside = |&own: &usize| {
            let mut others = reached.iter().map(|&(table, _)| table);
            !plan(own).is_scalar()
                && others.clone().all(|other| other != own)
                && others.any(|other| plan(other).function.id == plan(own).function.id)
        };
        let latest = |table: usize| (table, self.tables[table].problems.len() - 1);
        let beside: Vec<Problem> = (0..self.tables.len())
            .filter(is_beside)
            .map(latest)
            .collect();
        reached.extend(beside);
        reached
    }

    /// A read of the cell that was computed last, in the table with the deepest loops.
    fn last_cell(&self, terms: &mut Terms) -> Option<Tagged> {
        let computed = (self.versions.iter().zip(0..)).filter(|(own, _)| own.value.term.is_some());
        let depth = |version: &Version| self.tables[version.row.table].plan.headers.len();
        let (version, id) = computed.max_by_key(|(version, _)| depth(version))?;
        Some(terms.call(id, version.value.value.clone(), version.span?))
    }

    /// For each version, whether it goes into another cell or into the run's result.
    fn read_by_others(&self, terms: &Terms, result: &Tagged) -> Result<Vec<bool>> {
        let (mut is_read, mut budget) = (vec![false; self.versions.len()], MOST_TERMS);
        let readers = self
            .versions
            .iter()
            .map(|version| (Some(version.cell), &version.value));
        for (cell, value) in readers.chain([(None, result)]) {
            let (mut pending, mut seen) = (vec![value], FxHashSet::default());
            while let Some(value) = pending.pop() {
                budget = budget.checked_sub(1).ok_or_else(too_large)?;
                let Some(term) = terms.get(value).filter(|_| seen.insert(value.term)) else {
                    continue;
                };
                if let Kind::Call(call) = term.kind {
                    let read = terms.calls[call as usize] as usize;
                    is_read[read] |= Some(self.versions[read].cell) != cell;
                }
                pending.extend(&term.operands);
            }
        }
        Ok(is_read)
    }

    /// The versions that become states, in the order in which they were filled.
    fn kept(&self, shown: &FxHashSet<Problem>, is_read: &[bool], namings: &[Naming]) -> Vec<usize> {
        let place = |version: &Version| {
            let is_layered = namings[version.row.table].is_layered;
            (version.cell, is_layered.then_some(version.layer))
        };
        let last: FxHashMap<_, usize> = self.versions.iter().map(place).zip(0..).collect();
        let is_kept = |&id: &usize| {
            let version = &self.versions[id];
            shown.contains(&version.problem())
                && (is_read[id] || version.span.is_some() && last[&place(version)] == id)
        };
        let mut kept: Vec<usize> = (0..self.versions.len()).filter(is_kept).collect();
        // What a cell starts with was there before anything of its layer was written.
        kept.sort_by_key(|&id| self.versions[id].span.is_some() || self.versions[id].layer > 0);
        kept
    }
}

impl<'a> Builder<'a> {
    /// Copies the operations behind a value into the terms of one state.
    fn copy(
        &mut self,
        value: &Tagged,
        into: &mut Terms,
        done: &mut FxHashMap<TermId, Tagged>,
    ) -> Result<Tagged> {
        let Some((id, term)) = value.term.zip(self.terms.get(value)) else {
            return Ok(value.clone());
        };
        if let Some(known) = done.get(&id) {
            return Ok(self.labelled(known.clone(), value));
        }
        self.budget = self.budget.checked_sub(1).ok_or_else(too_large)?;
        let copy = match term.kind {
            Kind::Call(call) => {
                let version = self.terms.calls[call as usize] as usize;
                match self.states[version] {
                    Some(state) if value.origin.is_known() => {
                        into.call(state, value.value.clone(), value.origin.text)
                    }
                    Some(state) => into.call(state, value.value.clone(), term.span),
                    None => {
                        return deep(|| {
                            self.copy(&self.ledger.versions[version].value, into, done)
                        });
                    }
                }
            }
            _ => {
                let operands = term
                    .operands
                    .iter()
                    .map(|o| deep(|| self.copy(o, into, done)));
                let operands = operands.collect::<Result<_>>()?;
                into.derive(value.value.clone(), term.kind.clone(), operands, term.span)
            }
        };
        done.insert(id, copy.clone());
        Ok(self.labelled(copy, value))
    }

    /// A copy with the origin of what it copies. An option that keeps the cell as the layer before
    /// left it does not take that pass's item, and so is not named after it.
    fn labelled(&self, mut copy: Tagged, value: &Tagged) -> Tagged {
        copy.origin = value.origin.clone();
        if let (Some(&Kind::Call(call)), Some(reader)) = (self.terms.kind(value), self.reader) {
            let read = &self.ledger.versions[self.terms.calls[call as usize] as usize];
            let plan = &self.ledger.tables[reader.row.table].plan;
            let is_same_cell = match plan.is_scalar() {
                true => read.layer + 1 == reader.layer,
                false => read.index.same_key(&reader.index) && reader.row.path.is_empty(),
            };
            let variables = || self.passes.variables(value.origin.pass);
            if is_same_cell
                && read.problem() == reader.problem()
                && variables().iter().all(|(name, _)| plan.is_placed_by(name))
            {
                copy.origin.pass = None;
            }
        }
        copy
    }

    fn formula(&mut self, reader: Option<&'a Version>, value: &Tagged) -> Result<(Terms, Tagged)> {
        self.reader = reader;
        let mut terms = Terms::default();
        let result = self.copy(value, &mut terms, &mut FxHashMap::default())?;
        Ok((terms, result))
    }
}

/// The pattern that the formulas of a table show.
fn pattern<'t>(formulas: impl Iterator<Item = &'t Terms> + Clone) -> Option<Pattern> {
    let does = |combine| {
        formulas
            .clone()
            .any(|terms| terms.has_fold_of_several(combine))
    };
    match (does(Combine::Max), does(Combine::Min)) {
        (true, true) => Some(Pattern::Other),
        (true, false) => Some(Pattern::Maximize),
        (false, true) => Some(Pattern::Minimize),
        _ => does(Combine::Sum).then_some(Pattern::Count),
    }
}

/// The arguments of some cells, and whether they needed a count of versions to tell them apart.
fn distinct(cells: impl Iterator<Item = Vec<Value>>) -> (Vec<Vec<Value>>, bool) {
    let mut seen: FxHashMap<Option<u64>, i64> = FxHashMap::default();
    let numbered = |mut arguments: Vec<Value>| {
        let key = Value::tuple(arguments.clone()).key_hash().ok();
        let times = seen.entry(key).or_default();
        *times += 1;
        arguments.push((*times).into());
        arguments
    };
    let mut cells: Vec<_> = cells.map(numbered).collect();
    let have_versions = seen.len() < cells.len();
    if !have_versions {
        cells.iter_mut().for_each(|arguments| drop(arguments.pop()));
    }
    (cells, have_versions)
}

impl Tracer {
    /// Records the cells as states. Gives the run's result in terms of those.
    pub(in crate::trace) fn record_tables(
        &self,
        vm: &Interpreter,
        ledger: Ledger,
        all: &mut Terms,
        mut result: Tagged,
    ) -> Result<(Terms, Tagged)> {
        let mut recorder = self.recorder.borrow_mut();
        let mut reached = ledger.reached(all, &result);
        if let Some(cell) = reached.is_empty().then(|| ledger.last_cell(all)).flatten() {
            reached = ledger.reached(all, &cell);
            (result, recorder.answer) = (cell, Answer::LastCell);
        }
        let (shown, is_read) = (ledger.shown(reached), ledger.read_by_others(all, &result)?);
        let naming = |(at, table)| {
            let versions = ledger.versions.iter().zip(is_read.iter().copied());
            let is_own =
                |version: &Version| version.row.table == at && shown.contains(&version.problem());
            Naming::of(table, versions.filter(|(version, _)| is_own(version)))
        };
        let namings: Vec<Naming> = ledger.tables.iter().enumerate().map(naming).collect();
        let kept = ledger.kept(&shown, &is_read, &namings);
        let mut passes = std::mem::take(&mut all.passes);
        let mut builder = Builder {
            ledger: &ledger,
            terms: all,
            passes: &passes,
            states: vec![None; ledger.versions.len()],
            reader: None,
            budget: MOST_TERMS,
        };
        for (&id, state) in kept.iter().zip(0..) {
            builder.states[id] = Some(state);
        }
        let versions: Vec<&Version> = kept.iter().map(|&id| &ledger.versions[id]).collect();
        let formulas = versions
            .iter()
            .map(|&own| builder.formula(Some(own), &own.value));
        let mut formulas = formulas.collect::<Result<Vec<_>>>()?;
        let mut answer = builder.formula(None, &result)?;

        let (mut states, mut used) = (Vec::new(), Vec::new());
        for (table, naming) in namings.iter().enumerate() {
            let plan = &ledger.tables[table].plan;
            let own = Vec::from_iter((0..kept.len()).filter(|&at| versions[at].row.table == table));
            used.push(!own.is_empty());
            if own.is_empty() {
                continue;
            }
            // A table that makes no choice of its own serves the others that its loop fills.
            let of_loop = (versions.iter().zip(&formulas)).filter(|(own, _)| {
                ledger.tables[own.row.table].plan.layer_loops == plan.layer_loops
            });
            let shown = pattern(own.iter().map(|&at| &formulas[at].0));
            let manner =
                Manner::of(shown.or_else(|| pattern(of_loop.map(|(_, (terms, _))| terms))));
            let (cells, have_versions) =
                distinct(own.iter().map(|&at| naming.arguments(versions[at])));
            let heading = naming.heading(have_versions);
            let indexes = heading.parameters.iter().flat_map(|name| name.split(','));
            passes.hidden = indexes.filter_map(place_variable).map(Into::into).collect();
            let recurrence = recorder.add_table(heading, manner);
            let setup = plan.cases.iter().find(|case| case.base);
            let given = || vm.sources().locate(plan.function.span).line as u32;
            let first_line = setup.map_or_else(given, |case| case.line);
            for (at, arguments) in own.into_iter().zip(cells) {
                vm.poll()?;
                let (span, (terms, value)) = (versions[at].span, &mut formulas[at]);
                std::mem::swap(&mut terms.passes, &mut passes);
                let shaper = Shaper::new(terms, vm.sources(), manner, self.keeps_losers);
                let mut shape = shaper.shape(value, span.unwrap_or(plan.function.span));
                std::mem::swap(&mut terms.passes, &mut passes);
                shape.rule.line = span.map_or(first_line, |_| shape.rule.line);
                let traced = Traced {
                    calls: std::mem::take(&mut terms.calls),
                    shape: Some(shape.into()),
                };
                states.push((at, recurrence, arguments, traced));
            }
        }
        states.sort_by_key(|(at, ..)| *at);
        for (at, recurrence, arguments, traced) in states {
            let (function, value) = (&versions[at].row.function, &versions[at].value.value);
            let state = recorder.add_node(function, recurrence, arguments, value);
            recorder.fill(state, traced);
        }
        let tables = ledger.tables.into_iter().zip(used);
        recorder.tables = tables
            .filter_map(|(table, is_used)| is_used.then_some(table.plan))
            .collect();
        answer.0.passes = passes;
        Ok(answer)
    }
}
