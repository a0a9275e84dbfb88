//! Tables of which a loop keeps only the latest cells, in plain variables: `a, b = b, a + b`.
//!
//! A variable is a table if each pass computes it from its own earlier values, and something else
//! reads it. A variable that only takes over another's old value holds an earlier cell of that table.

use std::sync::Arc;

use indexmap::IndexMap;
use subproblem_syntax::{ExprKind, Function, Node, Stmt, StmtKind, Variable};

use super::writes::{Write, Writes};
use super::{Layer, Plan};
use crate::trace::naming::Origin;
use crate::trace::term::{Kind, Tagged, is_number};
use crate::trace::walker::Walker;

/// What a variable holds at some point of a pass.
#[derive(Clone, PartialEq)]
enum Holds<'a> {
    /// What this variable had when the pass began.
    Old(&'a str),
    /// What the write with this index computed.
    New(usize),
}

/// The outcome of one pass for a variable that it assigns to.
struct Outcome<'a> {
    variable: &'a Variable,
    holds: Holds<'a>,
    /// The names whose values at the start of the pass go into it.
    inputs: Vec<&'a str>,
    last_write: &'a Write<'a>,
}

/// One pass of a loop, with its variables in the order of their last writes.
#[derive(Default)]
struct Pass<'a>(IndexMap<&'a str, Outcome<'a>>);

impl<'a> Pass<'a> {
    fn of(each: &Stmt, writes: &'a Writes) -> Self {
        let mut pass = Self::default();
        let inside = (writes.all.iter().enumerate()).filter(|(_, w)| each.span.contains(w.span));
        let inside: Vec<_> = inside.collect();
        for statement in inside.chunk_by(|a, b| a.1.span == b.1.span) {
            let outcomes = statement
                .iter()
                .filter_map(|&(at, write)| pass.outcome(each, at, write));
            for outcome in outcomes.collect::<Vec<_>>() {
                pass.0.shift_remove(&*outcome.variable.name);
                pass.0.insert(&outcome.variable.name, outcome);
            }
        }
        pass
    }

    fn outcome(&self, each: &Stmt, at: usize, write: &'a Write) -> Option<Outcome<'a>> {
        let is_sure = write.context.loops.last()?.span == each.span
            && !(write.context.tests.iter()).any(|(test, _)| each.span.contains(test.span));
        let is_fresh = is_sure && !write.is_update;
        let reads = write.reads.iter().chain((!is_fresh).then_some(&write.name));
        let inputs = |name: &'a String| match self.0.get(name.as_str()) {
            Some(known) => known.inputs.clone(),
            None => vec![name.as_str()],
        };
        let mut inputs: Vec<&str> = reads.flat_map(inputs).collect();
        inputs.sort_unstable();
        inputs.dedup();
        let holds = match &write.value.kind {
            ExprKind::Name(other) if is_fresh => (self.0.get(&*other.name))
                .map_or(Holds::Old(&other.name), |known| known.holds.clone()),
            _ => Holds::New(at),
        };
        Some(Outcome {
            variable: write.variable?,
            holds,
            inputs,
            last_write: write,
        })
    }

    /// Whether a variable's value goes into its own, some passes later.
    fn is_fed_back(&self, name: &str) -> bool {
        let (mut reached, mut next) = (self.0[name].inputs.clone(), 0);
        while let Some(&input) = reached.get(next) {
            for further in self.0.get(input).iter().flat_map(|known| &known.inputs) {
                reached.extend((!reached.contains(further)).then_some(further));
            }
            next += 1;
        }
        reached.contains(&name)
    }

    /// The variable under whose name a variable's value was computed, and how many passes ago.
    fn source(&self, mut name: &'a str) -> Option<(&'a str, Layer)> {
        for lag in 0..self.0.len() as Layer {
            match &self.0.get(name)?.holds {
                Holds::Old(other) => name = other,
                new => return Some((self.0.iter().rfind(|(_, own)| own.holds == *new)?.0, lag)),
            }
        }
        None
    }

    /// Whether a variable's value at the start of a pass goes into another variable.
    fn is_read_by_another(&self, name: &str) -> bool {
        (self.0.iter()).any(|(other, outcome)| *other != name && outcome.inputs.contains(&name))
    }
}

impl Writes<'_> {
    /// The tables that the loops of a function keep in plain variables.
    pub(super) fn scalar_plans(&self, function: &Arc<Function>) -> Vec<Plan> {
        let mut loops: Vec<&Stmt> = (self.all.iter())
            .flat_map(|w| w.context.loops.clone())
            .collect();
        loops.sort_by_key(|each| each.span.start);
        loops.dedup_by_key(|each| each.span);
        let mut plans: Vec<Plan> = Vec::new();
        for each in loops {
            if !plans.iter().any(|plan| plan.start.contains(each.span)) {
                plans.extend(self.plans_of_loop(function, each));
            }
        }
        plans
    }

    fn plans_of_loop(&self, function: &Arc<Function>, each: &Stmt) -> Vec<Plan> {
        let (pass, steering) = (Pass::of(each, self), self.steering_names(each));
        let is_table = |name: &str| {
            pass.source(name) == Some((name, 0))
                && pass.is_fed_back(name)
                && pass.is_read_by_another(name)
        };
        let plan = |(&name, outcome): (&&str, &Outcome)| {
            let held = |(&other, own): (&&str, &Outcome)| {
                let (_, lag) = pass.source(other).filter(|(source, _)| *source == name)?;
                (lag > 0 && pass.is_read_by_another(other) || other == name)
                    .then(|| (own.variable.clone(), lag))
            };
            let variables: Vec<_> = pass.0.iter().filter_map(held).collect();
            let names: Vec<&str> = variables.iter().map(|(own, _)| &*own.name).collect();
            let steers = steering.iter().any(|own| names.contains(&own.as_str()));
            (!steers).then(|| Plan {
                function: function.clone(),
                name: name.to_owned(),
                names: Vec::new(),
                indexes: Vec::new(),
                start: each.span,
                layer_loops: vec![each.span],
                headers: vec![self.header(each)],
                line: self.sources.locate(outcome.last_write.span).line as u32,
                starts_literal: false,
                alias: None,
                cases: self.cases(&names),
                variables: variables.clone(),
            })
        };
        pass.0
            .iter()
            .filter(|(name, _)| is_table(name))
            .filter_map(plan)
            .collect()
    }

    /// The names in a loop that say where it is: those in subscripts and in the tests of a `while`.
    fn steering_names(&self, each: &Stmt) -> Vec<String> {
        let mut names = Vec::new();
        Node::Stmt(each).walk(&mut |node| {
            match node {
                Node::Stmt(Stmt {
                    kind: StmtKind::While { test, .. },
                    ..
                }) => {
                    names.extend(self.names_in(test));
                }
                Node::Expr(expr) => {
                    if let ExprKind::Subscript(_, index) = &expr.kind {
                        names.extend(self.names_in(index));
                    }
                }
                _ => {}
            }
            true
        });
        names
    }
}

impl Walker<'_> {
    /// Makes cells of what the variables of a loop's tables hold, before its first pass or after any.
    /// From here on, reading such a variable stands for a call of that cell.
    pub(in crate::trace) fn note_scalars(&mut self, each: &Stmt) {
        let tracer = self.tracer;
        let Some(ledger) = &mut *tracer.ledger.borrow_mut() else {
            return;
        };
        let mut held = Vec::new();
        for (at, table) in ledger.tables.iter().enumerate() {
            for (variable, lag) in table.plan.variables.iter() {
                let value = self
                    .read(variable)
                    .filter(|_| table.plan.start == each.span);
                let value = value.filter(|held| is_number(&held.value));
                held.extend(value.map(|value| (at, variable.place, *lag, value)));
            }
        }
        // A cell that another one reads was computed first.
        held.sort_by_key(|(_, _, lag, value)| (value.term, -lag));
        let terms = &mut tracer.activation().terms;
        for (table, place, lag, mut value) in held {
            let layer = ledger.tables[table].layer();
            if layer == 0 || lag == 0 {
                let (version, span) = (ledger.versions.len() as u32, value.origin.text);
                let is_new = layer > 0 && !matches!(terms.kind(&value), None | Some(Kind::Call(_)));
                let formula = match is_new {
                    true => terms.cut(&value, version),
                    false => {
                        let call = terms.call(version, value.value.clone(), span);
                        std::mem::replace(&mut value, call)
                    }
                };
                let span = terms.get(&formula).map_or(span, |term| term.span);
                let row = ledger.new_row(table, self.frame.function(), 0);
                ledger.add_scalar(row, layer - lag, formula, span);
            }
            let origin = Origin::default();
            self.tag(place, Tagged { origin, ..value });
        }
    }
}
