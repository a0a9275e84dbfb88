//! Runs a function's statements on symbols, to find what it returns and when.

use subproblem_syntax::{
    BinaryOp, BoolOp, Branch, CompareOp, Constant, Expr, ExprKind, Span, Stmt, StmtKind, Target,
    TargetKind, Variable,
};

use super::changes::{assigned, changed_by_call, container, only_appended, only_stored_in};
use super::fold::{accumulate, merge};
use super::lift::{Lifter, Scope};
use super::sym::{Head, Sym};
use super::{Return, Store};

/// A value with more parts than this is known by its variable's name.
const LARGEST_VALUE: usize = 300;

/// Which variables are replaced with their values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Substitution {
    None,
    /// Those that are worked out from others, as `n = len(a)` is. An input keeps its name.
    Sizes,
    All,
}

/// Reads the statements of one function.
pub struct Flow<'a> {
    pub lifter: Lifter<'a>,
    pub returns: Vec<Return>,
    pub stores: Vec<Store>,
    substitution: Substitution,
    /// The part of the context that the earlier returns do not already imply.
    shown: Vec<Sym>,
    /// Whether the innermost loop has an exit that no clause describes.
    irregular: bool,
    /// Whether a recurrence may have been called on the way here.
    called: bool,
    /// Whether a subscript may have been assigned to on the way here.
    has_stored: bool,
}

impl<'a> Flow<'a> {
    pub fn new(lifter: Lifter<'a>, substitution: Substitution) -> Self {
        Self {
            lifter,
            returns: Vec::new(),
            stores: Vec::new(),
            substitution,
            shown: Vec::new(),
            irregular: false,
            called: false,
            has_stored: false,
        }
    }

    /// Runs statements, and says whether control can reach their end.
    pub fn block(&mut self, body: &[Stmt]) -> bool {
        for (index, stmt) in body.iter().enumerate() {
            if let Some((branch, clause)) = skip_rest(stmt) {
                let kept = &branch.body[..branch.body.len() - 1];
                let test = self.lift(&branch.test);
                let rest = |flow: &mut Self| flow.block(&body[index + 1..]);
                return self.fork(test, |flow| flow.block(kept), rest, clause);
            }
            if !self.statement(stmt) {
                return false;
            }
        }
        true
    }

    fn lift(&mut self, expr: &Expr) -> Sym {
        let before = self.lifter.sites.len();
        let value = self.lifter.lift(expr);
        self.called |= self.lifter.sites.len() > before;
        value
    }

    fn statement(&mut self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::Return(value) => {
                let value = value.as_ref().map_or(Sym::text("None"), |v| self.lift(v));
                self.returns.push(Return {
                    clauses: self.shown.clone(),
                    value,
                    span: stmt.span,
                    after_call: self.called,
                    after_store: self.has_stored,
                });
                return false;
            }
            StmtKind::Raise(..) => return false,
            StmtKind::Break | StmtKind::Continue => {
                self.irregular = true;
                return false;
            }
            StmtKind::If(branches, otherwise) => return self.branches(branches, otherwise),
            StmtKind::Expr(expr) => self.effect(expr, stmt.span),
            StmtKind::Assign(targets, value) => {
                let value = self.lift(value);
                for target in targets {
                    self.assign(target, value.clone(), stmt.span);
                }
            }
            StmtKind::AugAssign(target, op, value) => {
                let old = match &target.kind {
                    TargetKind::Name(variable) => self.lifter.variable(variable),
                    _ => self.lifter.target(target, None),
                };
                let value = Sym::binary(*op, old, self.lift(value));
                self.assign(target, value, stmt.span);
            }
            StmtKind::For { otherwise, .. } | StmtKind::While { otherwise, .. } => {
                self.repeat(stmt);
                // A `break` may skip the `else`, so what it assigns is not known afterwards.
                let outside = self.lifter.scope.context.clone();
                self.block(otherwise);
                self.lifter.scope.context = outside;
                self.forget(&assigned(otherwise), stmt.span);
            }
            StmtKind::Try(attempt) if self.substitution == Substitution::Sizes => {
                self.block(&attempt.body);
            }
            StmtKind::Assert(..) | StmtKind::Import(_) | StmtKind::Def { .. } => {}
            _ => drop(self.forget(&assigned(std::slice::from_ref(stmt)), stmt.span)),
        }
        true
    }

    fn forget(&mut self, variables: &[&Variable], cause: Span) -> Vec<Sym> {
        let forget = |variable: &&Variable| match self.substitution {
            Substitution::None => Sym::name(&variable.name),
            _ => self.lifter.forget(variable, Some(cause)),
        };
        variables.iter().map(forget).collect()
    }

    fn effect(&mut self, expr: &Expr, span: Span) {
        let value = self.lift(expr);
        let Some((variable, method)) = changed_by_call(expr) else {
            return;
        };
        match self.lifter.scope.values.get_mut(&variable.place) {
            Some(list) if list.head == Head::List && method == "append" => {
                list.args.extend(value.args.into_iter().skip(1));
            }
            Some(Sym {
                head: Head::Param(..),
                ..
            })
            | None => {}
            Some(_) => drop(self.forget(&[variable], span)),
        }
    }

    fn assign(&mut self, target: &Target, value: Sym, span: Span) {
        match &target.kind {
            TargetKind::Name(variable) if self.substitution == Substitution::None => {
                self.lifter.scope.values.remove(&variable.place);
            }
            TargetKind::Name(variable)
                if self.substitution == Substitution::Sizes && !is_size(&value) =>
            {
                self.set(variable, Sym::name(&variable.name), span);
            }
            TargetKind::Name(variable) => self.set(variable, value, span),
            TargetKind::Unpack(items, None) => {
                let matches = value.head == Head::Tuple && value.args.len() == items.len();
                for (index, item) in items.iter().enumerate() {
                    let part = match matches {
                        true => value.args[index].clone(),
                        false => Sym::new(Head::Index, [value.clone(), Sym::int(index as i64)]),
                    };
                    self.assign(item, part, span);
                }
            }
            _ => {
                let (cell, clauses) = (self.lifter.target(target, Some(span)), self.shown.clone());
                self.stores.push(Store {
                    cell,
                    value,
                    clauses,
                    span,
                });
                self.has_stored = true;
                if let Some(variable) = container(target)
                    && !matches!(
                        self.lifter.variable(variable).head,
                        Head::Param(..) | Head::Name(_)
                    )
                {
                    self.forget(&[variable], span);
                }
            }
        }
    }

    fn set(&mut self, variable: &Variable, value: Sym, span: Span) {
        let value = without_default_table(value);
        if value.parts().nth(LARGEST_VALUE).is_some() {
            self.forget(&[variable], span);
        } else {
            self.lifter.scope.values.insert(variable.place, value);
        }
    }

    fn branches(&mut self, branches: &[Branch], otherwise: &[Stmt]) -> bool {
        let Some((first, rest)) = branches.split_first() else {
            return self.block(otherwise);
        };
        let test = self.lift(&first.test);
        let then = |flow: &mut Self| flow.block(&first.body);
        self.fork(
            test,
            then,
            |flow| flow.branches(rest, otherwise),
            Head::Filter,
        )
    }

    /// Runs both ways of a condition, and joins what is known after them.
    fn fork(
        &mut self,
        test: Sym,
        then: impl FnOnce(&mut Self) -> bool,
        otherwise: impl FnOnce(&mut Self) -> bool,
        clause: Head,
    ) -> bool {
        let (before, shown, called) = (self.lifter.scope.clone(), self.shown.len(), self.called);
        self.lifter.scope.context.push(Sym::filter(test.clone()));
        self.shown.push(Sym::filter(test.clone()));
        let had_stored = self.has_stored;
        let then_goes_on = then(self);
        let then_stored = std::mem::replace(&mut self.has_stored, had_stored);
        self.shown.truncate(shown);
        let after_then = std::mem::replace(&mut self.lifter.scope, before.clone());
        let then_called = std::mem::replace(&mut self.called, called);

        self.lifter.scope.context.push(Sym::filter(test.negated()));
        if then_goes_on {
            self.shown.push(Sym::filter(test.negated()));
        }
        let otherwise_goes_on = otherwise(self);
        self.shown.truncate(shown);

        self.called |= then_goes_on && then_called;
        self.has_stored |= then_goes_on && then_stored;
        if then_goes_on && otherwise_goes_on {
            self.join(&test, before.context.len(), after_then, &clause);
        } else if then_goes_on {
            self.lifter.scope = after_then;
        }
        then_goes_on || otherwise_goes_on
    }

    fn join(&mut self, test: &Sym, depth: usize, mut then: Scope, clause: &Head) {
        let scope = &mut self.lifter.scope;
        let ways = [
            then.context.split_off(depth),
            scope.context.split_off(depth),
        ];
        if ways.iter().any(|way| way.len() > 1) {
            let conditions = |way: Vec<Sym>| way.into_iter().flat_map(|c| c.args).collect();
            let ways = ways.map(|way| Sym::join(BoolOp::And, conditions(way)));
            let either = Sym::join(BoolOp::Or, ways.into());
            if either.parts().nth(LARGEST_VALUE).is_none() {
                scope.context.push(Sym::filter(either));
            }
        }
        for (place, value) in then.values {
            let merged = match scope.values.remove(&place) {
                Some(other) => without_default_table(merge(test, value, other, clause.clone())),
                None => value,
            };
            let merged = match merged.parts().count() < 4 * LARGEST_VALUE {
                true => merged,
                false => {
                    self.lifter.locals.push(Some(Span::default()));
                    Sym::leaf(Head::Local(self.lifter.locals.len() - 1, "…".into()))
                }
            };
            scope.values.insert(place, merged);
        }
    }

    /// Runs a loop's body once, for any pass, and sums up what the passes do together.
    fn repeat(&mut self, stmt: &Stmt) {
        let (body, iterable) = match &stmt.kind {
            StmtKind::For { body, iterable, .. } => (body, Some(self.lift(iterable))),
            StmtKind::While { body, .. } => (body, None),
            _ => return,
        };
        let before = self.lifter.scope.clone();
        let mut variables = assigned(std::slice::from_ref(stmt));
        // A container from outside keeps its name when something is stored in it.
        variables.retain(|variable| {
            let is_foreign = matches!(
                self.lifter.variable(variable).head,
                Head::Param(..) | Head::Name(_)
            );
            !is_foreign || !only_stored_in(variable, stmt)
        });
        let carried: Vec<Sym> = (variables.iter())
            .map(|variable| match self.lifter.variable(variable) {
                list if list.head == Head::List && only_appended(variable, body) => list,
                _ => self.forget(&[variable], stmt.span).remove(0),
            })
            .collect();
        let counted = self.counters(stmt, &before);
        match (&stmt.kind, iterable) {
            (StmtKind::For { target, .. }, Some(items)) => self.lifter.enter_loop(target, items),
            (StmtKind::While { test, .. }, _) => {
                let clause = Sym::new(Head::While, [self.lift(test)]);
                self.lifter.scope.context.push(clause);
                self.lifter.loops.push(self.lifter.scope.context.clone());
            }
            _ => {}
        }
        let clause = self.lifter.scope.context[before.context.len()].clone();
        self.lifter.scope.context.extend(counted);
        self.shown.push(clause.clone());
        let outer_irregular = std::mem::take(&mut self.irregular);
        let regular = self.block(body) && !self.irregular && clause.head == Head::For;
        self.irregular = outer_irregular;
        self.shown.pop();

        let after = std::mem::replace(&mut self.lifter.scope, before.clone());
        for (variable, own) in variables.iter().zip(&carried) {
            let is_stale = |other: &Sym| matches!(other.head, Head::Local(..)) && other != own;
            let summed = (after.values.get(&variable.place))
                .filter(|updated| regular && updated.recurs())
                .filter(|updated| !carried.iter().any(|c| is_stale(c) && updated.contains(c)))
                .and_then(|updated| {
                    accumulate(&clause, &self.lifter.variable(variable), own, updated)
                });
            match summed {
                Some(value) => self.set(variable, value, stmt.span),
                None => drop(self.forget(&[variable], stmt.span)),
            }
        }
        let counted = self.counters(stmt, &before);
        self.lifter.scope.context.extend(counted);
    }

    /// What is known of `j` in and after `while j < end and ...: j += 1`.
    fn counters(&mut self, stmt: &Stmt, before: &Scope) -> Option<Sym> {
        let StmtKind::While { test, body, .. } = &stmt.kind else {
            return None;
        };
        let (last, earlier) = body.split_last()?;
        let StmtKind::AugAssign(target, BinaryOp::Add, step) = &last.kind else {
            return None;
        };
        let (TargetKind::Name(counter), ExprKind::Constant(Constant::Int(1))) =
            (&target.kind, &step.kind)
        else {
            return None;
        };
        let start = before.values.get(&counter.place)?.clone();
        if assigned(earlier).contains(&counter) {
            return None;
        }
        let now = self.lifter.variable(counter);
        let mut at_start = Lifter::new(self.lifter.program);
        at_start.scope = before.clone();
        at_start.locals = self.lifter.locals.clone();
        let first_test = at_start.lift(test);
        let mut facts = vec![Sym::compare(now.clone(), CompareOp::Ge, start.clone())];
        if !earlier.is_empty() {
            return facts.pop().map(Sym::filter);
        }
        for condition in first_test.operands(&Head::Bool(BoolOp::And)) {
            if condition.head == Head::Compare(vec![CompareOp::Lt]) && condition.args[0] == start {
                let end = Sym::call("max", condition.args.clone());
                facts.push(Sym::compare(now.clone(), CompareOp::Le, end));
            }
        }
        let moved = Sym::compare(now, CompareOp::Gt, start);
        facts.push(Sym::join(BoolOp::Or, vec![first_test.negated(), moved]));
        Some(Sym::filter(Sym::join(BoolOp::And, facts)))
    }
}

/// Whether a value is arithmetic on names and on the sizes of collections.
fn is_size(value: &Sym) -> bool {
    match (&value.head, value.as_call()) {
        (Head::Name(_) | Head::Param(..) | Head::Local(..), _) => true,
        (_, Some(("len" | "sum" | "max" | "min", [items]))) => {
            is_size(crate::region::collection(items))
        }
        (_, Some(("max" | "min", operands))) => are_sizes(operands),
        (Head::Binary(_), _) => are_sizes(&value.args),
        _ => false,
    }
}

fn are_sizes(operands: &[Sym]) -> bool {
    let mut named = (operands.iter()).filter(|operand| !matches!(operand.head, Head::Int(_)));
    named.clone().next().is_some() && named.all(is_size)
}

/// `{} if memo is None else memo` is just the memo, wherever it was made.
fn without_default_table(mut value: Sym) -> Sym {
    let is_given = |at: usize| {
        let (given, other) = (&value.args[at], &value.args[3 - at]);
        matches!(given.head, Head::Param(..))
            && value.args[0].contains(given)
            && other.is_new_table()
    };
    match (value.head == Head::If).then(|| (1..3).find(|&at| is_given(at))) {
        Some(Some(at)) => value.args.swap_remove(at),
        _ => value,
    }
}

/// The branch of `if test: ...; continue` or `if test: break`, and the clause that describes it.
fn skip_rest(stmt: &Stmt) -> Option<(&Branch, Head)> {
    let StmtKind::If(branches, otherwise) = &stmt.kind else {
        return None;
    };
    let ([branch], []) = (&branches[..], &otherwise[..]) else {
        return None;
    };
    match branch.body.last()?.kind {
        StmtKind::Continue => Some((branch, Head::Filter)),
        StmtKind::Break if branch.body.len() == 1 => Some((branch, Head::While)),
        _ => None,
    }
}
