//! Finds the max, the min or the `or` that a program spells out with `if`.

use subproblem_interpreter::{Result, Value};
use subproblem_syntax::{
    BoolOp, CompareOp, Expr, ExprKind, Node, Span, Stmt, StmtKind, Target, TargetKind, UnaryOp,
};

use super::naming::{Role, assignments, has_expr, reads};
use super::term::{Kind, Tagged};
use super::walker::Walker;
use crate::model::Combine;

/// What a formula shows for a key that is no function of the program's.
const UNNAMED_KEY: &str = "…";

/// A comparison by size in which a call's result took part.
#[derive(Clone)]
pub struct Contest<'a> {
    sides: [(&'a Expr, Tagged); 2],
    /// The side that the operator claims is the greater.
    claimed: usize,
    holds: bool,
}

/// An assignment that replaces the best so far if a candidate has won a contest with it.
pub struct Attempt<'a> {
    statement: Span,
    target: &'a Target,
    combine: Combine,
    best: Tagged,
    /// What was compared: for the best so far, and for the candidate.
    keys: [Tagged; 2],
    /// How the keys come from the values, unless they are the values.
    key_name: Option<&'static str>,
}

/// How a comparison inside a condition bears on whether a branch runs.
struct Bearing {
    /// Whether it is its holding, and not its failing, that leads to the branch.
    leads_there: bool,
    /// Whether a later part of the condition could still keep the branch from running.
    is_provisional: bool,
}

impl Bearing {
    fn of(mut test: &Expr, side: Span, mut leads_there: bool) -> Option<Self> {
        let mut is_provisional = false;
        loop {
            test = match &test.kind {
                ExprKind::Unary(UnaryOp::Not, operand) => {
                    leads_there = !leads_there;
                    operand
                }
                ExprKind::Bool(op, operands) => {
                    let at = operands.iter().position(|o| o.span.contains(side))?;
                    is_provisional |=
                        at + 1 < operands.len() && (*op == BoolOp::And) == leads_there;
                    &operands[at]
                }
                ExprKind::Compare(..) => {
                    return Some(Self {
                        leads_there,
                        is_provisional,
                    });
                }
                _ => return None,
            };
        }
    }
}

impl<'a> Walker<'a> {
    /// Evaluates a condition.
    pub fn test(&mut self, test: &'a Expr) -> Result<(Tagged, bool)> {
        self.contests.clear();
        let value = self.expr(test)?;
        let holds = self.vm.truth(&value.value)?;
        // One frame fills a whole table, so earlier tests may be about other cells.
        if self.tracer.watches_tables() && self.guard.is_none() {
            self.tests.clear();
        }
        if value.term.is_some() {
            self.tests.push(value.clone());
        }
        Ok((value, holds))
    }

    pub fn note_contest(&mut self, op: CompareOp, sides: [(&'a Expr, Tagged); 2], holds: bool) {
        let claimed = match op {
            CompareOp::Gt | CompareOp::Ge => 0,
            CompareOp::Lt | CompareOp::Le => 1,
            _ => return,
        };
        if sides.iter().any(|(_, side)| side.term.is_some()) {
            self.contests.push(Contest {
                sides,
                claimed,
                holds,
            });
        }
    }

    fn letters(&self, span: Span) -> impl Iterator<Item = char> {
        let text = self.vm.sources().text(span);
        text.chars().filter(|letter| !letter.is_whitespace())
    }

    /// Whether a side of a comparison is written as the source at `span` is.
    fn is_same(&self, side: &Expr, span: Span) -> bool {
        let terms = |span| {
            let letters: String = self.letters(span).collect();
            let mut terms: Vec<String> = letters.split('+').map(str::to_owned).collect();
            terms.sort_unstable();
            terms
        };
        match &side.kind {
            ExprKind::Named(variable, _) => self.letters(span).eq(variable.name.chars()),
            ExprKind::Binary(..) => terms(side.span) == terms(span),
            _ => self.letters(side.span).eq(self.letters(span)),
        }
    }

    /// Recognises `if candidate > best: best = candidate`, just after its test. `body` is the
    /// branch for when the test is `wanted`, and it `runs` or not.
    pub fn note_attempts(&mut self, test: &Expr, body: &'a [Stmt], wanted: bool, runs: bool) {
        if self.contests.is_empty() {
            return;
        }
        let assigned = |stmt: &'a Stmt| match &stmt.kind {
            StmtKind::Assign(targets, value) => (targets.iter())
                .flat_map(|target| assignments(target, value))
                .map(|(target, value)| (stmt.span, target, value))
                .collect(),
            _ => Vec::new(),
        };
        let assigned: Vec<_> = body.iter().flat_map(assigned).collect();
        let found = self.contests.iter().rev().find_map(|contest| {
            let is_best = |&side: &usize| {
                let mut all = assigned.iter();
                all.any(|(_, target, value)| self.key_name(contest, side, target, value).is_some())
            };
            Some((contest.clone(), (0..2).find(is_best)?))
        });
        let Some((contest, side)) = found else {
            return;
        };
        let Some(bearing) = Bearing::of(test, contest.sides[side].0.span, wanted) else {
            return;
        };
        if runs != (contest.holds == bearing.leads_there) || !runs && bearing.is_provisional {
            return;
        }
        self.contests.clear();
        for (statement, target, value) in assigned {
            let Some(mut best) = self.peek_target(target) else {
                continue;
            };
            if !best.origin.is_known() {
                best.origin.text = target.span;
            }
            let key_name = self.key_name(&contest, side, target, value);
            let attempt = Attempt {
                statement,
                target,
                combine: match (contest.claimed == side) == bearing.leads_there {
                    true => Combine::Min,
                    false => Combine::Max,
                },
                best,
                keys: [side, 1 - side].map(|side| contest.sides[side].1.clone()),
                key_name: key_name.unwrap_or(Some(UNNAMED_KEY)),
            };
            if runs {
                self.attempts.push(attempt);
            } else if attempt.key_name.is_none() {
                let candidate = attempt.keys[1].clone();
                self.settle(attempt, candidate, false);
            } else if let Some(candidate) = self.peek(value) {
                self.settle(attempt, candidate, false);
            }
        }
    }

    /// How a side of a contest comes from a target, if it does and `value` is the candidate.
    fn key_name(
        &self,
        contest: &Contest,
        side: usize,
        target: &Target,
        value: &Expr,
    ) -> Option<Option<&'static str>> {
        let (best, candidate) = (contest.sides[side].0, contest.sides[1 - side].0);
        if self.is_same(best, target.span) {
            return self.is_same(candidate, value.span).then_some(None);
        }
        let TargetKind::Name(variable) = &target.kind else {
            return None;
        };
        let is_own = |part: &Expr| self.is_same(part, target.span);
        let name = match &best.kind {
            _ if reads(value, variable) || reads(candidate, variable) => return None,
            ExprKind::Subscript(object, _) | ExprKind::Attribute(object, _) if is_own(object) => {
                UNNAMED_KEY
            }
            ExprKind::Call(call) if call.arguments.iter().any(|given| is_own(given.value())) => {
                match &call.callee.kind {
                    ExprKind::Name(function) if &*function.name == "len" => "len",
                    _ => UNNAMED_KEY,
                }
            }
            _ => return None,
        };
        Some(Some(name))
    }

    /// Tags what a statement has just assigned, if it was a better candidate.
    pub fn settle_attempts(&mut self, statement: Span) {
        while let Some(at) = self.attempts.iter().position(|a| a.statement == statement) {
            let attempt = self.attempts.remove(at);
            let candidate = match attempt.key_name {
                None => Some(attempt.keys[1].clone()),
                Some(_) => self.peek_target(attempt.target),
            };
            if let Some(candidate) = candidate {
                self.settle(attempt, candidate, true);
            }
        }
    }

    /// Tags the best so far with the candidate, whether that won, tied or lost.
    fn settle(&mut self, attempt: Attempt<'a>, candidate: Tagged, has_won: bool) {
        let expected = if has_won { &candidate } else { &attempt.best };
        let now = self.peek_target(attempt.target).map(|now| now.value);
        let is_expected = |now: &Value| now.is(&expected.value) || now.same_key(&expected.value);
        let Some(now) = now.filter(is_expected) else {
            return;
        };
        let mut options = vec![attempt.best, candidate];
        let is_result = |option: &Tagged| {
            let terms = &self.tracer.activation().terms;
            terms
                .kind(option)
                .is_some_and(|kind| *kind != Kind::Because)
        };
        if let Some(name) = attempt.key_name {
            if !options.iter().any(is_result) {
                return;
            }
            options = self.with_keys(attempt.combine, options, attempt.keys.into(), name);
        }
        let best = self.derive(now, Kind::Fold(attempt.combine), options, attempt.statement);
        match &attempt.target.kind {
            TargetKind::Name(variable) => self.tag(variable.place, best),
            TargetKind::Subscript(object, index) => {
                if let (Ok(object), Ok(index)) = (self.expr(object), self.expr(index)) {
                    self.tracer.store(&object.value, &index.value, best);
                }
            }
            _ => {}
        }
    }

    /// Options that are compared by their keys. The best so far of such a choice has its own.
    pub fn with_keys(
        &self,
        combine: Combine,
        options: Vec<Tagged>,
        keys: Vec<Tagged>,
        name: &str,
    ) -> Vec<Tagged> {
        if options.iter().chain(&keys).all(|part| part.term.is_none()) {
            return options;
        }
        let terms = &mut self.tracer.activation().terms;
        let keyed = |(option, key)| terms.keyed(combine, option, key, name);
        options.into_iter().zip(keys).map(keyed).collect()
    }

    /// Evaluates an expression that the program does not, if that can have no effect.
    pub(super) fn peek(&mut self, expr: &'a Expr) -> Option<Tagged> {
        let was_peeking = std::mem::replace(&mut self.is_peeking, true);
        let value = Self::is_harmless(expr).then(|| self.expr(expr).ok());
        self.is_peeking = was_peeking;
        value?
    }

    fn is_harmless(expr: &Expr) -> bool {
        !has_expr(Node::Expr(expr), |kind| {
            !matches!(
                kind,
                ExprKind::Name(_)
                    | ExprKind::Constant(_)
                    | ExprKind::Unary(..)
                    | ExprKind::Binary(..)
                    | ExprKind::Tuple(_)
                    | ExprKind::List(_)
                    | ExprKind::Subscript(..)
                    | ExprKind::Slice { .. }
            )
        })
    }

    /// What a target holds now.
    fn peek_target(&mut self, target: &'a Target) -> Option<Tagged> {
        match &target.kind {
            TargetKind::Name(variable) => self.read(variable),
            TargetKind::Subscript(object, index) => {
                let object = match &object.kind {
                    ExprKind::Name(variable) => self.read(variable),
                    _ => self.peek(object),
                }?;
                let index = self.peek(index)?;
                let is_there = match &object.value {
                    Value::Dict(dict) => dict.borrow().table.contains(&index.value).ok()?,
                    other => matches!(other, Value::List(_)),
                };
                is_there.then(|| self.item(object, index, target.span).ok())?
            }
            _ => None,
        }
    }

    /// Evaluates an expression that may name the winner of the last comparison of two options.
    pub fn chosen(&mut self, expr: &'a Expr) -> Result<Tagged> {
        let is_option = |side: &Tagged| side.term.is_some() || side.origin.role != Role::Option;
        let is_between_options = |c: &&Contest| c.sides.iter().all(|(_, side)| is_option(side));
        let contest = self.contests.last().filter(is_between_options).cloned();
        let value = self.expr(expr)?;
        Ok(self.winner(contest, expr, value))
    }

    fn winner(&mut self, contest: Option<Contest>, expr: &Expr, value: Tagged) -> Tagged {
        let Some(Contest {
            sides,
            claimed,
            holds,
        }) = contest
        else {
            return value;
        };
        let is_it = |(side, tagged): &(&Expr, Tagged)| {
            tagged.value.is(&value.value) && self.is_same(side, expr.span)
        };
        let Some(side) = sides.iter().position(is_it) else {
            return value;
        };
        self.contests.clear();
        let combine = if (side == claimed) == holds {
            Combine::Max
        } else {
            Combine::Min
        };
        self.derive(
            value.value,
            Kind::Fold(combine),
            sides.map(|(_, side)| side).into(),
            expr.span,
        )
    }

    pub fn conditional(
        &mut self,
        test: &'a Expr,
        arms: [&'a Expr; 2],
        span: Span,
    ) -> Result<Tagged> {
        let (test, holds) = self.test(test)?;
        let is_between_arms = |contest: &Contest| {
            let is_side = |arm: &&Expr| contest.sides.iter().any(|s| self.is_same(s.0, arm.span));
            arms.iter().all(is_side)
        };
        let contest = self.contests.last().cloned().filter(is_between_arms);
        let arm = arms[usize::from(!holds)];
        if let Some(best) = self.best_by_length(arms, holds, span) {
            return Ok(best);
        }
        let value = self.expr(arm)?;
        let mut value = self.winner(contest, arm, value);
        if value.term.is_some() {
            return Ok(value);
        }
        let is_call = |kind: &ExprKind| matches!(kind, ExprKind::Call(_) | ExprKind::Subscript(..));
        if value.origin.is_literal && has_expr(Node::Expr(arms[usize::from(holds)]), is_call) {
            value.origin.role = Role::Placeholder;
        }
        Ok(self.because(value, vec![test], span))
    }

    /// Recognises `a if len(a) > len(b) else b`, just after its test.
    fn best_by_length(&mut self, arms: [&'a Expr; 2], holds: bool, span: Span) -> Option<Tagged> {
        let contest = self
            .contests
            .last()
            .filter(|last| last.holds == holds)?
            .clone();
        let measures = |side: &Expr, arm: &Expr| {
            self.letters(side.span)
                .eq("len(".chars().chain(self.letters(arm.span)).chain([')']))
        };
        let first = (0..2).find(|&at| {
            measures(contest.sides[at].0, arms[0]) && measures(contest.sides[1 - at].0, arms[1])
        })?;
        let options = vec![self.peek(arms[0])?, self.peek(arms[1])?];
        let value = options[usize::from(!holds)].value.clone();
        let combine = if first == contest.claimed {
            Combine::Max
        } else {
            Combine::Min
        };
        let keys = [first, 1 - first].map(|at| contest.sides[at].1.clone());
        let options = self.with_keys(combine, options, keys.into(), "len");
        Some(self.derive(value, Kind::Fold(combine), options, span))
    }
}
