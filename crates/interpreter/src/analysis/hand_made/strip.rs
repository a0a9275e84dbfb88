//! Replacing the memo's entry with a variable, while checking that what is stored is returned.

use std::mem;

use subproblem_syntax::{Argument, Constant, Expr, ExprKind, Name, Node, Place, Stmt, StmtKind};
use subproblem_syntax::{Target, TargetKind, Variable};

use super::entry::{Entry, Reader, assignment, assignments};
use super::{count, mentions};

pub(super) struct Stripped {
    pub(super) body: Vec<Stmt>,
    pub(super) result: Name,
    pub(super) stores_early: bool,
    /// Whether it never returns without a store.
    pub(super) always_stores: bool,
}

/// Something that is known to equal the entry.
#[derive(Clone, PartialEq)]
enum Twin {
    Variable(Variable),
    Constant(Constant),
}

/// What is known of the entry at a point that can be reached.
#[derive(Clone, Default, PartialEq)]
struct Knowledge {
    may_be_stored: bool,
    must_be_stored: bool,
    /// What equals it on every path that has stored it.
    twins: Vec<Twin>,
}

/// The knowledge at a point, or none if the point cannot be reached.
type Point = Option<Knowledge>;

fn join(left: Point, right: Point) -> Point {
    let (Some(left), Some(right)) = (&left, &right) else {
        return left.or(right);
    };
    let allows = |side: &Knowledge, twin: &Twin| !side.may_be_stored || side.twins.contains(twin);
    let candidates = if left.may_be_stored {
        &left.twins
    } else {
        &right.twins
    };
    Some(Knowledge {
        may_be_stored: left.may_be_stored || right.may_be_stored,
        must_be_stored: left.must_be_stored && right.must_be_stored,
        twins: candidates
            .iter()
            .filter(|it| allows(right, it))
            .cloned()
            .collect(),
    })
}

pub(super) fn strip(reader: &Reader<'_>, entry: &Entry, mut body: Vec<Stmt>) -> Option<Stripped> {
    let mut name = String::from("result");
    while mentions(&reader.function.body, &name) > 0 {
        name.push('_');
    }
    let result = Variable {
        name: name.into(),
        place: Place::Local(reader.function.locals.len() as u32),
    };
    let replacer = Replacer {
        reader,
        entry,
        result: &result,
    };
    replacer.block(&mut body);
    let mut checker = Checker {
        function: &reader.function.name,
        result: &result,
        jumps: None,
        is_sound: true,
        stores_early: false,
        always_stores: true,
    };
    let end = checker.block(&body, Some(Knowledge::default()));
    let stores = assignments(&body, &result.name);
    if !checker.is_sound || stores == 0 || end.is_some_and(|it| it.may_be_stored) {
        return None;
    }
    let (stores_early, always_stores) = (checker.stores_early, checker.always_stores);
    let is_read = mentions(&body, &result.name) > stores
        || count(
            &body,
            |it| matches!(it, Node::Stmt(it) if updates(it, &result)),
        ) > 0;
    tidy(&mut body, &result, is_read);
    Some(Stripped {
        body,
        result: result.name,
        stores_early,
        always_stores,
    })
}

pub(super) fn is_variable(target: &Target, variable: &Variable) -> bool {
    matches!(&target.kind, TargetKind::Name(it) if it == variable)
}

fn updates(stmt: &Stmt, variable: &Variable) -> bool {
    matches!(&stmt.kind, StmtKind::AugAssign(target, ..) if is_variable(target, variable))
}

fn blocks(stmt: &mut Stmt) -> Vec<&mut Vec<Stmt>> {
    match &mut stmt.kind {
        StmtKind::If(branches, otherwise) => (branches
            .iter_mut()
            .map(|it| &mut it.body)
            .chain([otherwise]))
        .collect(),
        StmtKind::While {
            body, otherwise, ..
        }
        | StmtKind::For {
            body, otherwise, ..
        } => {
            vec![body, otherwise]
        }
        _ => Vec::new(),
    }
}

/// It knows the usual places for an entry. One that it leaves elsewhere makes the proof fail.
struct Replacer<'a> {
    reader: &'a Reader<'a>,
    entry: &'a Entry,
    result: &'a Variable,
}

impl Replacer<'_> {
    fn block(&self, body: &mut [Stmt]) {
        for stmt in body {
            match &mut stmt.kind {
                StmtKind::Assign(targets, value) => {
                    targets.iter_mut().for_each(|it| self.target(it));
                    self.expr(value);
                }
                StmtKind::AugAssign(target, _, value) => {
                    self.target(target);
                    self.expr(value);
                }
                StmtKind::Return(Some(value)) => self.expr(value),
                StmtKind::If(branches, _) => {
                    branches.iter_mut().for_each(|it| self.expr(&mut it.test))
                }
                _ => {}
            }
            blocks(stmt).into_iter().for_each(|body| self.block(body));
        }
    }

    fn target(&self, target: &mut Target) {
        if let TargetKind::Subscript(container, key) = &target.kind
            && self.reader.entry(container, key).as_ref() == Some(self.entry)
        {
            target.kind = TargetKind::Name(self.result.clone());
        }
    }

    fn expr(&self, expr: &mut Expr) {
        if self.reader.read(expr).as_ref() == Some(self.entry) {
            expr.kind = ExprKind::Name(self.result.clone());
        }
        let children: Vec<&mut Expr> = match &mut expr.kind {
            ExprKind::Unary(_, operand) => vec![operand],
            ExprKind::Binary(_, left, right) => vec![left, right],
            ExprKind::Bool(_, operands) => operands.iter_mut().collect(),
            ExprKind::Compare(first, links) => {
                (links.iter_mut().map(|(_, it)| it).chain([&mut **first])).collect()
            }
            ExprKind::If {
                test,
                then,
                otherwise,
            } => vec![test, then, otherwise],
            ExprKind::Call(call) => (call.arguments.iter_mut())
                .filter_map(|argument| match argument {
                    Argument::Positional(value) => Some(value),
                    _ => None,
                })
                .collect(),
            _ => Vec::new(),
        };
        children.into_iter().for_each(|child| self.expr(child));
    }
}

struct Checker<'a> {
    function: &'a str,
    result: &'a Variable,
    /// The knowledge at the `break`s and `continue`s of the innermost loop.
    jumps: Point,
    is_sound: bool,
    stores_early: bool,
    always_stores: bool,
}

impl Checker<'_> {
    fn block(&mut self, body: &[Stmt], point: Point) -> Point {
        body.iter()
            .fold(point, |point, stmt| self.statement(stmt, point?))
    }

    fn statement(&mut self, stmt: &Stmt, mut known: Knowledge) -> Point {
        match &stmt.kind {
            StmtKind::If(branches, otherwise) => {
                let mut end = None;
                for branch in branches {
                    self.evaluate(Node::Expr(&branch.test), &mut known);
                    end = join(end, self.block(&branch.body, Some(known.clone())));
                }
                join(end, self.block(otherwise, Some(known)))
            }
            StmtKind::While {
                test,
                body,
                otherwise,
            } => self.repeat(&[Node::Expr(test)], body, otherwise, known),
            StmtKind::For {
                target,
                iterable,
                body,
                otherwise,
            } => self.repeat(
                &[Node::Expr(iterable), Node::Target(target)],
                body,
                otherwise,
                known,
            ),
            StmtKind::Break | StmtKind::Continue => {
                self.jumps = join(self.jumps.take(), Some(known));
                None
            }
            StmtKind::Return(value) => {
                self.evaluate(Node::Stmt(stmt), &mut known);
                self.always_stores &= known.must_be_stored;
                let returned = value.as_ref().and_then(twin);
                self.is_sound &=
                    !known.may_be_stored || returned.is_some_and(|it| known.twins.contains(&it));
                None
            }
            StmtKind::Try(_) => {
                self.is_sound = false;
                None
            }
            _ => Some(self.simple(stmt, known)),
        }
    }

    fn simple(&mut self, stmt: &Stmt, mut known: Knowledge) -> Knowledge {
        self.evaluate(Node::Stmt(stmt), &mut known);
        let mut twins = vec![Twin::Variable(self.result.clone())];
        match &stmt.kind {
            StmtKind::Assign(targets, value)
                if targets.iter().any(|it| is_variable(it, self.result)) =>
            {
                twins.extend(twin(value).filter(|_| targets.len() == 1));
                twins.extend(targets.iter().filter_map(|target| match &target.kind {
                    TargetKind::Name(it) => twin_variable(it),
                    _ => None,
                }));
            }
            _ if updates(stmt, self.result) => self.is_sound &= known.must_be_stored,
            _ => return known,
        }
        Knowledge {
            may_be_stored: true,
            must_be_stored: true,
            twins,
        }
    }

    fn repeat(
        &mut self,
        head: &[Node<'_>],
        body: &[Stmt],
        otherwise: &[Stmt],
        known: Knowledge,
    ) -> Point {
        let outer = self.jumps.take();
        let mut known = known;
        loop {
            let start = known.clone();
            head.iter()
                .for_each(|node| self.evaluate(*node, &mut known));
            let end = self.block(body, Some(known.clone()));
            known = join(join(Some(known), end), self.jumps.take())?;
            if known == start {
                break;
            }
        }
        self.jumps = outer;
        join(self.block(otherwise, Some(known.clone())), Some(known))
    }

    /// Accounts for the reads, calls and assignments to other variables in a node.
    fn evaluate(&mut self, node: Node<'_>, known: &mut Knowledge) {
        use crate::analysis::mentions::{attribute_of, variable_of};
        node.walk(&mut |node| {
            let is_read = matches!(node, Node::Expr(it) if matches!(it.kind, ExprKind::Name(_)));
            let name = variable_of(node).map(|it| &it.name).or(attribute_of(node));
            let may_recurse = name.is_some_and(|it| &**it == self.function) || is_open_call(node);
            self.stores_early |= known.may_be_stored && may_recurse;
            match variable_of(node) {
                Some(it) if it == self.result => self.is_sound &= !is_read || known.must_be_stored,
                Some(it) if !is_read => known
                    .twins
                    .retain(|twin| *twin != Twin::Variable(it.clone())),
                _ => {}
            }
            true
        });
    }
}

/// Whether a node is a call that may lead to some recursion, and so may be overtaken.
fn is_open_call(node: Node<'_>) -> bool {
    let Node::Expr(Expr {
        kind: ExprKind::Call(call),
        ..
    }) = node
    else {
        return false;
    };
    !matches!(&call.callee.kind, ExprKind::Name(it) if ["abs", "len", "max", "min"].contains(&&*it.name))
}

fn twin(expr: &Expr) -> Option<Twin> {
    match &expr.kind {
        ExprKind::Name(variable) => twin_variable(variable),
        ExprKind::Constant(Constant::Float(_)) => None,
        ExprKind::Constant(constant) => Some(Twin::Constant(constant.clone())),
        _ => None,
    }
}

/// Only a slot is safe from assignments in other functions.
fn twin_variable(variable: &Variable) -> Option<Twin> {
    matches!(variable.place, Place::Local(_)).then(|| Twin::Variable(variable.clone()))
}

/// Turns `result = x; return result` into `return x`, and drops stores that nothing reads.
fn tidy(body: &mut Vec<Stmt>, result: &Variable, is_read: bool) {
    for mut stmt in mem::take(body) {
        blocks(&mut stmt)
            .into_iter()
            .for_each(|inner| tidy(inner, result, is_read));
        let stored = |stmt: &Stmt| {
            assignment(stmt)
                .filter(|it| it.0 == result)
                .map(|it| it.1.clone())
        };
        if !is_read && stored(&stmt).is_some_and(|value| twin(&value).is_some()) {
            continue;
        }
        match &mut stmt.kind {
            StmtKind::Assign(targets, _) if !is_read && targets.len() > 1 => {
                targets.retain(|target| !is_variable(target, result));
            }
            StmtKind::Return(Some(value)) if twin(value) == twin_variable(result) => {
                if let Some(last) = body.last_mut()
                    && let Some(value) = stored(last)
                {
                    last.kind = StmtKind::Return(Some(value));
                    continue;
                }
            }
            _ => {}
        }
        body.push(stmt);
    }
}
