//! `min` and `max`, as `Choose` wherever the candidates are numbers.

use subproblem_recurrence::{BinaryOp, Extremum, Local, Statement, Type};
use subproblem_syntax::{self as syntax, Argument, ExprKind, Node, Place, Stmt, StmtKind};
use subproblem_syntax::{TargetKind, UnaryOp, Variable};

use crate::calls::{Arguments, is_built_list};
use crate::codec::blank;
use crate::facts::Site;
use crate::lowerer::{Left, Lower, Lowerer};
use crate::scalar::Scalar;
use crate::term::{Stream, Term};

/// A `Choose` that is being lowered.
#[derive(Clone, Copy)]
pub struct Choice {
    site: Site,
    target: Local,
}

/// Statements that fill a list only to take its least or greatest item.
pub struct Collecting<'s> {
    list: &'s Variable,
    /// What the list is made as.
    first: &'s syntax::Expr,
    /// The statements from after the list is made until it is complete.
    pub filling: &'s [Stmt],
    extremum: Extremum,
    /// Whether the code copes with an empty list.
    may_be_empty: bool,
}

impl Lowerer<'_> {
    /// A call of `min` or `max`.
    pub fn extreme(&mut self, extremum: Extremum, mut arguments: Arguments) -> Lower<Term> {
        let key = arguments.take("key").filter(|key| !key.is_none());
        let default = arguments.take("default").map(|it| self.settle(it));
        let items = match <[Term; 1]>::try_from(self.positional(arguments, "min")?) {
            Ok([items]) => items,
            Err(items) if items.is_empty() || default.is_some() => return Err(self.fault()),
            Err(items) => match numbers(&items).filter(|_| key.is_none()) {
                Some(numbers) => return fold(extremum, numbers).ok_or(Left),
                None => Term::tuple(items.into_iter().map(|it| self.settle(it)).collect()),
            },
        };
        let site = self.site();
        if key.is_none() && !self.facts.general.contains(&site) {
            return self.extreme_number(site, extremum, items, default);
        }
        let has_default = Scalar::from(default.is_some()).into();
        let is_least = Scalar::from(extremum == Extremum::Min).into();
        let [key, default] = [key, default].map(|it| it.unwrap_or(Term::NONE));
        self.call_prelude("extreme", vec![items, is_least, key, has_default, default])
    }

    fn extreme_number(
        &mut self,
        site: Site,
        extremum: Extremum,
        items: Term,
        default: Option<Term>,
    ) -> Lower<Term> {
        let known = match &items {
            Term::Chosen(best, found) => {
                let otherwise = |this: &mut Self| default.ok_or_else(|| this.fault());
                return self.either(found.clone(), |_| Ok(best.clone().into()), otherwise);
            }
            Term::Known(_) => self
                .constant_items(&items)
                .filter(|items| !items.is_empty()),
            _ => items
                .fields()
                .filter(|items| !items.is_empty())
                .and_then(numbers),
        };
        if let Some(best) = known.and_then(|numbers| fold(extremum, numbers)) {
            return Ok(best);
        }
        let candidates = |this: &mut Self| this.offer_all(items);
        if default.as_ref().is_some_and(Term::is_none) && !self.facts.dialect().has_numpy {
            let is_empty = self.local("", Type::BOOL);
            self.set(is_empty, false);
            let best = self.choose(site, extremum, candidates, |this, choice| {
                this.set(choice.target, blank(this.get(choice.target).of));
                this.set(is_empty, true);
                Ok(())
            })?;
            return Ok(Term::Optional(self.get(is_empty), Term::from(best).into()));
        }
        let best = self.choose(site, extremum, candidates, |this, choice| {
            let default = default.ok_or_else(|| this.fault())?;
            let default = this.candidate(choice, default)?;
            this.set(choice.target, default);
            Ok(())
        })?;
        Ok(best.into())
    }

    fn choose(
        &mut self,
        site: Site,
        extremum: Extremum,
        candidates: impl FnOnce(&mut Self) -> Lower<()>,
        empty: impl FnOnce(&mut Self, Choice) -> Lower<()>,
    ) -> Lower<Scalar> {
        let target = self.local("", Type::NEVER);
        let choice = Choice { site, target };
        let outer = self.choice.replace(choice);
        let body = self.arm(candidates);
        self.choice = outer;
        let empty = self.arm(|this| empty(this, choice));
        self.emit(Statement::Choose {
            target,
            extremum,
            body: body.code,
            empty: empty.code,
        });
        let has_value = self.get(target).of != Type::NEVER;
        (self.scope, ()) = (body.end.filter(|_| has_value)).ok_or_else(|| self.fault())?;
        Ok(self.get(target))
    }

    pub fn offer_all(&mut self, items: Term) -> Lower<()> {
        if let Term::Stream(stream) = &items
            && let Stream::Chain(parts) = &**stream
        {
            return parts
                .iter()
                .try_for_each(|part| self.offer_all(part.clone()));
        }
        match items.fields() {
            Some(fields) => fields.iter().try_for_each(|item| self.offer(item.clone())),
            None => self.each(items, &mut |this, item| this.offer(item)),
        }
    }

    pub fn offer(&mut self, item: Term) -> Lower<()> {
        let choice = self.choice.ok_or_else(|| self.fault())?;
        let candidate = self.candidate(choice, item)?;
        self.emit(Statement::Yield(candidate.expr));
        Ok(())
    }

    fn candidate(&mut self, choice: Choice, item: Term) -> Lower<Scalar> {
        let Term::Number(number) = item else {
            self.facts.generalise(choice.site);
            self.facts.general_choices.insert(choice.site);
            return Err(self.fault());
        };
        let target = &mut self.locals[choice.target.0];
        target.holds = target.holds | number.of;
        Ok(number)
    }

    /// Lowers the making and the filling of such a list, unless its items are not numbers.
    pub fn collect_candidates(&mut self, collecting: &Collecting) -> Lower<bool> {
        let site = self.site();
        if self.facts.general.contains(&site) {
            return Ok(false);
        }
        let found = collecting.may_be_empty.then(|| self.local("", Type::BOOL));
        found.into_iter().for_each(|found| self.set(found, true));
        let candidates = |this: &mut Self| {
            let first = this.streamed(collecting.first)?;
            this.offer_all(first)?;
            this.write_variable(collecting.list, Term::Candidates)?;
            this.block(collecting.filling)
        };
        let best = self.choose(site, collecting.extremum, candidates, |this, choice| {
            let found = found.ok_or_else(|| this.fault())?;
            let holds = &mut this.locals[choice.target.0].holds;
            if *holds == Type::NEVER {
                *holds = Type::INT;
            }
            this.set(found, false);
            this.set(choice.target, blank(this.get(choice.target).of));
            Ok(())
        })?;
        let found = found.map_or(true.into(), |found| self.get(found));
        let chosen = Term::Chosen(best, found);
        self.write_variable(collecting.list, chosen).map(|()| true)
    }

    /// Whether these statements start with a list that only collects candidates.
    pub fn collecting<'s>(&mut self, statements: &'s [Stmt]) -> Option<Collecting<'s>> {
        let (first, rest) = statements
            .split_first()
            .filter(|_| self.choice.is_none() && !self.is_frame_shared())?;
        let (list, first) = new_list(first)?;
        let appends = |statement| count(statement, |node| is_append(node, list));
        let filled = rest
            .iter()
            .rposition(|statement| appends(statement) > 0)
            .map_or(0, |last| last + 1);
        let (filling, using) = rest.split_at(filled);
        let mut choices = Vec::new();
        for statement in using {
            Node::Stmt(statement).walk(&mut |node| {
                choices.extend(self.choice_from(node, list));
                !matches!(node, Node::Function(_))
            });
        }
        let total = |statements: &[Stmt], test: fn(Node, &Variable) -> bool| -> usize {
            let each = statements
                .iter()
                .map(|it| count(it, |node| test(node, list)));
            each.sum()
        };
        let tests = total(using, is_test);
        let understood = 1 + total(filling, is_append) + choices.len() + tests;
        let &(extremum, _) = choices.first()?;
        let is_next = matches!(using[0].kind, StmtKind::Return(_) | StmtKind::Assign(..));
        (understood == total(&self.frame.syntax.body, is_mention)
            && choices.iter().all(|choice| choice.0 == extremum))
        .then_some(Collecting {
            list,
            first, filling,
            extremum,
            may_be_empty: !matches!(&first.kind, ExprKind::List(items) if items.iter().any(is_plain))
                && (tests > 0 || !is_next || choices.iter().any(|choice| choice.1)),
        })
    }

    /// Lowers the making of a list that the next statement only adds up, if these start with one.
    /// Its items are then made as they are added.
    pub fn defer_summands(&mut self, statements: &[Stmt]) -> Lower<bool> {
        let ([first, next, ..], Some((list, value))) =
            (statements, statements.first().and_then(new_list))
        else {
            return Ok(false);
        };
        let mut is_summed = false;
        Node::Stmt(next).walk(&mut |node| {
            if let Some(ExprKind::Call(call)) = expression(node)
                && matches!(&call.arguments[..], [Argument::Positional(it)] if names(it, list))
            {
                is_summed |= self.builtin_called(&call.callee) == Some("sum");
            }
            is_unconditional(node)
        });
        let body = self.frame.syntax.body.iter();
        let mentions: usize = body
            .map(|it| count(it, |node| is_mention(node, list)))
            .sum();
        let is_call = |node: Node| matches!(expression(node), Some(ExprKind::Call(_)));
        if !is_summed
            || self.is_frame_shared()
            || mentions != 2
            || count(next, is_call) > 1
            || !self.may_reorder(&[first, next].map(Node::Stmt))
        {
            return Ok(false);
        }
        let items = self.streamed(value)?;
        self.write_variable(list, items).map(|()| true)
    }

    /// For `min(list)` or `max(list)`, which it is and whether it has a default.
    fn choice_from(&mut self, node: Node, list: &Variable) -> Option<(Extremum, bool)> {
        let ExprKind::Call(call) = expression(node)? else {
            return None;
        };
        let has_default = match &call.arguments[..] {
            [Argument::Positional(items)] if names(items, list) => false,
            [Argument::Positional(items), Argument::Keyword(name, _)] if names(items, list) => {
                (&**name == "default").then_some(true)?
            }
            _ => return None,
        };
        match self.builtin_called(&call.callee)? {
            "min" => Some((Extremum::Min, has_default)),
            "max" => Some((Extremum::Max, has_default)),
            _ => None,
        }
    }
}

pub fn numbers(items: &[Term]) -> Option<Vec<Scalar>> {
    let number = |item: &Term| match item {
        Term::Number(number) => Some(number.clone()),
        _ => None,
    };
    items.iter().map(number).collect()
}

fn fold(extremum: Extremum, numbers: Vec<Scalar>) -> Option<Term> {
    let op = match extremum {
        Extremum::Min => BinaryOp::Min,
        Extremum::Max => BinaryOp::Max,
    };
    let best = numbers
        .into_iter()
        .reduce(|best, next| best.binary(op, next));
    best.map(Term::Number)
}

/// The variable and the value of `name = [...]`.
fn new_list(statement: &Stmt) -> Option<(&Variable, &syntax::Expr)> {
    let StmtKind::Assign(targets, value) = &statement.kind else {
        return None;
    };
    match (&targets[..], targets.first().map(|target| &target.kind)) {
        ([_], Some(TargetKind::Name(list))) if matches!(list.place, Place::Local(_)) => {
            is_built_list(value).then_some((list, value))
        }
        _ => None,
    }
}

/// Whether a node always evaluates its children, and only once.
fn is_unconditional(node: Node) -> bool {
    match node {
        Node::Stmt(it) => matches!(it.kind, StmtKind::Return(_) | StmtKind::Assign(..)),
        _ => matches!(expression(node), Some(ExprKind::Binary(..))),
    }
}

fn is_plain(item: &syntax::Expr) -> bool {
    !matches!(item.kind, ExprKind::Starred(_))
}

/// The nodes that pass a test, outside inner functions.
pub fn count(statement: &Stmt, test: impl Fn(Node) -> bool) -> usize {
    let mut count = 0;
    Node::Stmt(statement).walk(&mut |node| {
        count += usize::from(test(node));
        !matches!(node, Node::Function(_))
    });
    count
}

fn expression<'s>(node: Node<'s>) -> Option<&'s ExprKind> {
    match node {
        Node::Expr(expr) => Some(&expr.kind),
        _ => None,
    }
}

fn names(expr: &syntax::Expr, variable: &Variable) -> bool {
    matches!(&expr.kind, ExprKind::Name(name) if name == variable)
}

fn is_mention(node: Node, list: &Variable) -> bool {
    match (node, expression(node)) {
        (Node::Target(target), _) => matches!(&target.kind, TargetKind::Name(it) if it == list),
        (_, Some(ExprKind::Name(it) | ExprKind::Named(it, _))) => it == list,
        _ => false,
    }
}

/// Whether this is the statement `list.append(...)` or `list.extend(...)`.
fn is_append(node: Node, list: &Variable) -> bool {
    if let Node::Stmt(statement) = node
        && let StmtKind::Expr(expr) = &statement.kind
        && let ExprKind::Call(call) = &expr.kind
        && let ExprKind::Attribute(receiver, method) = &call.callee.kind
    {
        return names(receiver, list) && matches!(&**method, "append" | "extend");
    }
    false
}

/// Whether this only asks if the list has items.
fn is_test(node: Node, list: &Variable) -> bool {
    match (node, expression(node)) {
        (Node::Stmt(statement), _) => {
            matches!(&statement.kind, StmtKind::If(branches, _) if names(&branches[0].test, list))
        }
        (_, Some(ExprKind::If { test, .. } | ExprKind::Unary(UnaryOp::Not, test))) => {
            names(test, list)
        }
        _ => false,
    }
}
