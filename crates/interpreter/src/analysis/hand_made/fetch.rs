//! Look-ups that fetch the entry first and ask afterwards, rewritten to ask first.

use subproblem_syntax::{
    Branch, CompareOp, Expr, ExprKind, Place, Stmt, StmtKind, UnaryOp, Variable,
};

use super::entry::assignment;
use super::mentions;
use super::strip::is_variable;

/// `found = memo.get(key)` and then an `if` about `found`, or the same with `:=`.
pub(super) struct Fetched<'a> {
    pub(super) variable: &'a Variable,
    /// The `if`, with what was fetched in place of the variable in its first test.
    pub(super) test: Stmt,
    /// The statements after it.
    pub(super) rest: &'a [Stmt],
}

impl<'a> Fetched<'a> {
    pub(super) fn of(first: &'a Stmt, rest: &'a [Stmt]) -> Option<Self> {
        let (stmt, rest) = match assignment(first) {
            Some(_) => rest.split_first()?,
            None => (first, rest),
        };
        let StmtKind::If(branches, otherwise) = &stmt.kind else {
            return None;
        };
        let (variable, value) = match (assignment(first), &subject(&branches[0].test).kind) {
            (Some((variable, value)), ExprKind::Name(asked)) if asked == variable => {
                (variable, value)
            }
            (None, ExprKind::Named(variable, value)) => (variable, &**value),
            _ => return None,
        };
        // In `found := memo.get(key) is not None`, the variable holds the test and not the entry.
        matches!(value.kind, ExprKind::Subscript(..) | ExprKind::Call(_)).then_some(())?;
        let mut branches = branches.clone();
        *subject_mut(&mut branches[0].test) = value.clone();
        let test = Stmt {
            kind: StmtKind::If(branches, otherwise.clone()),
            span: stmt.span,
        };
        matches!(variable.place, Place::Local(_)).then_some(Self {
            variable,
            test,
            rest,
        })
    }

    /// Whether these statements never read what the variable holds after a miss.
    pub(super) fn is_forgotten_in(&self, body: &[Stmt]) -> bool {
        is_overwritten(body, self.variable).is_some()
    }
}

/// What a test is about: `x` in `not x is None`.
fn subject(test: &Expr) -> &Expr {
    match &test.kind {
        ExprKind::Unary(UnaryOp::Not, inner) => subject(inner),
        ExprKind::Compare(left, links) if is_about_value(links) => left,
        _ => test,
    }
}

fn subject_mut(test: &mut Expr) -> &mut Expr {
    if std::ptr::eq(subject(test), test) {
        return test;
    }
    match &mut test.kind {
        ExprKind::Unary(_, inner) => subject_mut(inner),
        ExprKind::Compare(left, _) => left,
        _ => unreachable!("only these have a subject other than themselves"),
    }
}

fn is_about_value(links: &[(CompareOp, Expr)]) -> bool {
    !matches!(links[0].0, CompareOp::In | CompareOp::NotIn)
}

/// Whether every path assigns to the variable or leaves; none if one may read it first.
fn is_overwritten(body: &[Stmt], variable: &Variable) -> Option<bool> {
    for stmt in body {
        let count = mentions([stmt], &variable.name);
        match &stmt.kind {
            StmtKind::If(branches, otherwise) => {
                let blocks = || {
                    branches
                        .iter()
                        .map(|branch| &branch.body)
                        .chain([otherwise])
                };
                (mentions(blocks().flatten(), &variable.name) == count).then_some(())?;
                let ends = blocks().map(|block| is_overwritten(block, variable));
                if ends.collect::<Option<Vec<_>>>()?.into_iter().all(|is| is) {
                    return Some(true);
                }
            }
            StmtKind::Assign(targets, _)
                if count == 1 && targets.iter().any(|target| is_variable(target, variable)) =>
            {
                return Some(true);
            }
            _ if count > 0 => return None,
            StmtKind::Return(_) | StmtKind::Raise(..) => return Some(true),
            _ => {}
        }
    }
    Some(false)
}

/// `try: return memo[key]` with `except KeyError`, as `if key in memo` with `else`.
pub(super) fn asking_first(stmt: &Stmt) -> Option<Stmt> {
    let StmtKind::Try(attempt) = &stmt.kind else {
        return None;
    };
    let ([only], [handler], [], []) = (
        &attempt.body[..],
        &attempt.handlers[..],
        &attempt.otherwise[..],
        &attempt.finally[..],
    ) else {
        return None;
    };
    let (StmtKind::Return(Some(entry)), Some(class), None) =
        (&only.kind, &handler.class, &handler.variable)
    else {
        return None;
    };
    let (ExprKind::Subscript(memo, key), ExprKind::Name(class)) = (&entry.kind, &class.kind) else {
        return None;
    };
    let test = Expr {
        kind: ExprKind::Compare(key.clone(), vec![(CompareOp::In, Expr::clone(memo))]),
        span: entry.span,
    };
    let body = attempt.body.clone();
    (&*class.name == "KeyError").then(|| Stmt {
        kind: StmtKind::If(vec![Branch { test, body }], handler.body.clone()),
        span: stmt.span,
    })
}
