//! Tags a plain value with the tests of results that led the program to it.

use subproblem_interpreter::Value;
use subproblem_syntax::{Span, UnaryOp};

use super::term::{Kind, Tagged, is_true};
use super::walker::Walker;
use crate::equation::opposite;
use crate::model::Combine;

impl Walker<'_> {
    /// A plain value, with what some conditions showed.
    pub(super) fn because(&self, value: Tagged, tests: Vec<Tagged>, span: Span) -> Tagged {
        let fact = |test: Tagged| {
            if is_true(&test.value) {
                return test;
            }
            let (kind, operands) = match self.tracer.activation().terms.get(&test) {
                Some(term) => (Some(term.kind.clone()), term.operands.clone()),
                None => (None, Vec::new()),
            };
            match kind {
                Some(Kind::Compare(op)) => {
                    self.derive(true.into(), Kind::Compare(opposite(op)), operands, span)
                }
                _ => self.derive(true.into(), Kind::Unary(UnaryOp::Not), vec![test], span),
            }
        };
        let mut facts: Vec<Tagged> = tests.into_iter().map(fact).collect();
        let reason = match facts.len() {
            1 => facts.remove(0),
            _ => self.derive(true.into(), Kind::Fold(Combine::All), facts, span),
        };
        let origin = value.origin.clone();
        let decided = self.derive(
            value.value.clone(),
            Kind::Because,
            vec![value, reason],
            span,
        );
        Tagged { origin, ..decided }
    }

    /// Tags a plain value with the conditions that led to it. `True` after `if f(x):` is the `or`
    /// of every such condition so far.
    pub fn decided(&mut self, value: Tagged, span: Span) -> Tagged {
        // Code that walks back through a table tests its cells, but computes nothing from them.
        let is_walking = self.tracer.watches_tables() && !value.origin.is_literal;
        if value.term.is_some() || self.tests.is_empty() || is_walking {
            return value;
        }
        let Value::Bool(truth) = value.value else {
            let guard = self.guard.clone().map(|guard| vec![guard]);
            return self.because(value, guard.unwrap_or_else(|| self.tests.clone()), span);
        };
        let any = self.tests.iter().any(|test| is_true(&test.value));
        let negated = |test: &Tagged| {
            let activation = self.tracer.activation();
            let not = activation
                .terms
                .get(test)
                .filter(|term| term.kind == Kind::Unary(UnaryOp::Not));
            not.map(|term| term.operands[0].clone())
        };
        let disjunction = || {
            self.derive(
                any.into(),
                Kind::Fold(Combine::Any),
                self.tests.clone(),
                span,
            )
        };
        let mut verdict = match self.tests.iter().map(negated).collect() {
            _ if any == truth => disjunction(),
            Some(operands) => self.derive(value.value, Kind::Fold(Combine::All), operands, span),
            None => self.derive(
                value.value,
                Kind::Unary(UnaryOp::Not),
                vec![disjunction()],
                span,
            ),
        };
        verdict.origin.text = span;
        verdict.origin.pass = self.tracer.activation().terms.passes.current;
        verdict
    }
}
