//! Turns the versions of cells into states.
//!
//! A cell that is built up by several writes is one state. But if a cell is overwritten after
//! another has read it, as in a rolling row, the table is *layered*: the pass of the outermost loop
//! becomes one more index, which gives back the full table that the program saves itself.

use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_interpreter::{Interpreter, Result, Value, deep};
use subproblem_syntax::Name;

use super::{Layer, Ledger, Plan, Row, Version, too_large};
use crate::model::{Combine, Pattern, StateId};
use crate::trace::Tracer;
use crate::trace::recorder::{Heading, Traced};
use crate::trace::shape::{Manner, Shaper};
use crate::trace::term::{Kind, Tagged, TermId, Terms};

/// The most operations in the formulas of all the cells.
const MOST_TERMS: usize = 8_000_000;

/// A loop that counts up from 0. Its layers count from 1, since the start would otherwise be -1.
const FROM_ZERO: (i64, i64) = (0, 1);

struct Builder<'a> {
    ledger: &'a Ledger,
    terms: &'a Terms,
    /// For each version, its state if it is one. Any other is written into the formula that reads it.
    states: Vec<Option<StateId>>,
    budget: usize,
}

/// How the states of one table are named.
struct Naming {
    is_layered: bool,
    /// How many of the last subscripts tell its cells apart.
    indexes: usize,
    /// The value of the first index in each layer, if the loop's variable can serve.
    first_layer: Option<(i64, i64)>,
}

impl Ledger {
    fn row(&self, version: &Version) -> &Row {
        &self.rows[&version.cell.0]
    }

    fn path(&self, version: &Version) -> Vec<Value> {
        [
            &self.row(version).path[..],
            std::slice::from_ref(&version.index),
        ]
        .concat()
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

    fn naming(&self, table: usize, is_read: &[bool]) -> Naming {
        let (mut is_layered, mut lengths) = (false, FxHashSet::default());
        // For each path, its row and whether another cell has read it.
        let mut paths: FxHashMap<Option<u64>, (usize, bool)> = FxHashMap::default();
        let versions = self.versions.iter().zip(is_read);
        for (version, &is_read) in versions.filter(|(v, _)| self.row(v).table == table) {
            let path = self.path(version);
            lengths.insert(path.len());
            let earlier = paths.insert(
                Value::tuple(path).key_hash().ok(),
                (version.cell.0, is_read),
            );
            is_layered |= earlier.is_some_and(|(row, was_read)| was_read || row != version.cell.0);
        }
        let items = &self.layers[table];
        let number = |at: usize| items.get(at).and_then(Value::as_int);
        let step = number(1)
            .zip(number(0))
            .and_then(|(b, a)| b.checked_sub(a))
            .unwrap_or(1);
        let counts = self.plans[table]
            .headers
            .first()
            .is_some_and(|header| header.contains("range(") && !header.starts_with("for _ "));
        let is_regular = |first: &i64| {
            counts
                && step.abs() == 1
                && (0..items.len()).all(|at| number(at) == Some(first + step * at as i64))
        };
        Naming {
            is_layered: is_layered || lengths.len() > 1,
            indexes: lengths.into_iter().min().unwrap_or(1),
            first_layer: number(0).filter(is_regular).map(|first| (first, step)),
        }
    }
}

impl Naming {
    fn arguments(&self, mut path: Vec<Value>, layer: Layer) -> Vec<Value> {
        path.drain(..path.len() - self.indexes);
        let (first, step) = self
            .first_layer
            .filter(|&first| first != FROM_ZERO)
            .unwrap_or((1, 1));
        let layer = Value::Int(first + step * (i64::from(layer) - 1));
        path.splice(0..0, self.is_layered.then_some(layer));
        path
    }

    fn parameters(&self, plan: &Plan) -> Vec<String> {
        let mut names = plan.indexes.clone();
        while names.len() < self.indexes {
            names.push(format!("index {}", names.len() + 1));
        }
        names.drain(..names.len() - self.indexes);
        let variable = self
            .first_layer
            .and_then(|_| plan.headers[0].split(' ').nth(1));
        let layer = variable
            .filter(|name| !names.iter().any(|own| own == name))
            .unwrap_or("pass");
        let is_shifted = self.first_layer == Some(FROM_ZERO) && layer != "pass";
        let layer = format!("{layer}{}", if is_shifted { " + 1" } else { "" });
        names.splice(0..0, self.is_layered.then_some(layer));
        names
    }
}

impl Builder<'_> {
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
            return Ok(known.clone());
        }
        self.budget = self.budget.checked_sub(1).ok_or_else(too_large)?;
        let mut copy = match term.kind {
            Kind::Call(call) => {
                let version = self.terms.calls[call as usize] as usize;
                match self.states[version] {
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
        copy.origin = value.origin.clone();
        done.insert(id, copy.clone());
        Ok(copy)
    }

    fn formula(&mut self, value: &Tagged) -> Result<(Terms, Tagged)> {
        let mut terms = Terms::default();
        let result = self.copy(value, &mut terms, &mut FxHashMap::default())?;
        Ok((terms, result))
    }
}

/// The variable in an index such as `i` or `i + 1`. It says which cell it is, and makes no choice.
fn place_variable(index: &str) -> Option<Name> {
    let mut words = index
        .split(['+', '-'])
        .map(|word| word.trim_matches([' ', '(', ')']));
    let variable = words.next()?;
    words
        .all(|word| word.parse::<u32>().is_ok())
        .then(|| variable.into())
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

impl Tracer {
    /// Records the cells as states. Gives the run's result in terms of those.
    pub(in crate::trace) fn record_tables(
        &self,
        vm: &Interpreter,
        ledger: Ledger,
        all: &mut Terms,
        result: &Tagged,
    ) -> Result<(Terms, Tagged)> {
        let is_read = ledger.read_by_others(all, result)?;
        let namings: Vec<Naming> = (0..ledger.plans.len())
            .map(|table| ledger.naming(table, &is_read))
            .collect();
        let place = |version: &Version| {
            (
                version.cell,
                namings[ledger.row(version).table]
                    .is_layered
                    .then_some(version.layer),
            )
        };
        let last: FxHashMap<_, usize> = ledger.versions.iter().map(place).zip(0..).collect();
        let mut kept: Vec<usize> = (0..ledger.versions.len())
            .filter(|&id| {
                is_read[id]
                    || ledger.versions[id].span.is_some()
                        && last[&place(&ledger.versions[id])] == id
            })
            .collect();
        // What a cell starts with was there before anything of its layer was written.
        kept.sort_by_key(|&id| ledger.versions[id].span.is_some() || ledger.versions[id].layer > 0);
        let mut passes = std::mem::take(&mut all.passes);
        let mut builder = Builder {
            ledger: &ledger,
            terms: all,
            states: vec![None; ledger.versions.len()],
            budget: MOST_TERMS,
        };
        for (&id, state) in kept.iter().zip(0..) {
            builder.states[id] = Some(state);
        }
        let versions = || kept.iter().map(|&id| &ledger.versions[id]);
        let mut formulas = versions()
            .map(|version| builder.formula(&version.value))
            .collect::<Result<Vec<_>>>()?;
        let mut answer = builder.formula(result)?;

        let mut recorder = self.recorder.borrow_mut();
        let (mut used, mut tables) = (Vec::new(), Vec::new());
        for (table, (plan, naming)) in ledger.plans.iter().zip(&namings).enumerate() {
            let own: Vec<usize> = (versions().zip(0..))
                .filter(|(v, _)| ledger.row(v).table == table)
                .map(|(_, at)| at)
                .collect();
            if own.is_empty() {
                continue;
            }
            let mut seen: FxHashMap<Option<u64>, i64> = FxHashMap::default();
            let numbered = |&at: &usize| {
                let version = &ledger.versions[kept[at]];
                let arguments = naming.arguments(ledger.path(version), version.layer);
                let times = seen
                    .entry(Value::tuple(arguments.clone()).key_hash().ok())
                    .or_default();
                *times += 1;
                (at, arguments, *times)
            };
            let mut cells: Vec<_> = own.iter().map(numbered).collect();
            let mut parameters = naming.parameters(plan);
            if cells.iter().any(|(.., times)| *times > 1) {
                parameters.push("version".to_owned());
                cells
                    .iter_mut()
                    .for_each(|(_, arguments, times)| arguments.push((*times).into()));
            }
            let manner = Manner::of(pattern(own.iter().map(|&at| &formulas[at].0)));
            passes.hidden = parameters
                .iter()
                .flat_map(|name| name.split(','))
                .filter_map(place_variable)
                .collect();
            let meaning = |name: &String| {
                ledger.meanings[table]
                    .iter()
                    .find(|(own, _)| own == name)
                    .map(|own| own.1.clone())
            };
            let meanings = parameters
                .iter()
                .map(|name| meaning(name).unwrap_or_default())
                .collect();
            let heading = Heading {
                meanings,
                name: plan.name.clone(),
                line: plan.line,
                parameters,
                is_table: true,
                is_layered: naming.is_layered,
                ..Heading::default()
            };
            let recurrence = recorder.add_table(heading, manner);
            for (at, arguments, _) in cells {
                vm.poll()?;
                let (version, (terms, value)) = (&ledger.versions[kept[at]], &mut formulas[at]);
                let first_line = || plan.cases.first().map_or(plan.line, |case| case.line);
                std::mem::swap(&mut terms.passes, &mut passes);
                let shaper = Shaper::new(terms, vm.sources(), manner, self.keeps_losers);
                let mut shape = shaper.shape(value, version.span.unwrap_or(plan.function.span));
                std::mem::swap(&mut terms.passes, &mut passes);
                shape.rule.line = version.span.map_or_else(first_line, |_| shape.rule.line);
                let traced = Traced {
                    calls: std::mem::take(&mut terms.calls),
                    shape: Some(shape),
                };
                used.push((at, recurrence, arguments, traced));
            }
            tables.push(table);
        }
        used.sort_by_key(|(at, ..)| *at);
        for (at, recurrence, arguments, traced) in used {
            let version = &ledger.versions[kept[at]];
            let state = recorder.add_node(
                &ledger.row(version).function,
                recurrence,
                arguments,
                &version.value.value,
                0,
            );
            recorder.fill(state, traced);
        }
        let plans = ledger
            .plans
            .into_iter()
            .enumerate()
            .filter(|(at, _)| tables.contains(at));
        recorder.tables = plans.map(|(_, plan)| plan).collect();
        answer.0.passes = passes;
        Ok(answer)
    }
}
