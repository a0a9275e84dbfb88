//! The base cases with which a body starts. A table may leave these outside its bounds.

use std::sync::Arc;

use subproblem_syntax::{Branch, Expr, ExprKind, Function, Node, Stmt, StmtKind};

use super::{Lifter, Program, Recurrence, Sym, mentions};

/// The test and the value of a statement of the form `if test: return value`.
fn exit(stmt: &Stmt) -> Option<(&Expr, &Expr)> {
    let StmtKind::If(branches, otherwise) = &stmt.kind else {
        return None;
    };
    match (&branches[..], &otherwise[..]) {
        ([branch], []) if branch.body.len() == 1 => {
            Some((&branch.test, returned(&branch.body[0])?))
        }
        _ => None,
    }
}

fn returned(stmt: &Stmt) -> Option<&Expr> {
    match &stmt.kind {
        StmtKind::Return(value) => value.as_ref(),
        _ => None,
    }
}

/// The conditions and the values of the leading exits that make no call and assign to nothing.
pub(super) fn leading(program: &Program, recurrence: &Recurrence) -> (Vec<Sym>, Vec<Sym>) {
    let lifted = |stmt: &Stmt| {
        let mut lifter = Lifter::new(program);
        lifter.enter(&recurrence.function);
        let (test, value) = exit(stmt)?;
        let mut assigns = false;
        Node::Stmt(stmt).walk(&mut |node| {
            assigns |= matches!(node, Node::Expr(expr) if matches!(expr.kind, ExprKind::Named(..)));
            true
        });
        let pair = (lifter.lift(test), lifter.lift(value));
        (lifter.sites.is_empty() && !assigns).then_some(pair)
    };
    recurrence.function.body.iter().map_while(lifted).unzip()
}

/// The same function, with each leading base case as an `if` of its own. It may have been written
/// as part of a chain of `elif`, or as `return base if test else ...`.
pub fn with_exits(function: &Arc<Function>) -> Arc<Function> {
    let at = function
        .body
        .iter()
        .take_while(|stmt| exit(stmt).is_some())
        .count();
    let parts = function.body.get(at).and_then(split);
    let Some(parts) = parts
        .filter(|parts| exit(&parts[0]).is_some() && mentions(&parts[..1], &function.name) == 0)
    else {
        return Arc::clone(function);
    };
    let mut function = Function::clone(function);
    function.body.splice(at..=at, parts);
    with_exits(&Arc::new(function))
}

/// A statement as an `if` with no `else`, and what follows if that does not return.
fn split(stmt: &Stmt) -> Option<Vec<Stmt>> {
    let statement = |kind| Stmt {
        kind,
        span: stmt.span,
    };
    let giving = |value: &Expr| vec![statement(StmtKind::Return(Some(value.clone())))];
    let (first, rest) = match &stmt.kind {
        StmtKind::If(branches, otherwise) => match branches.split_first()? {
            (first, []) => (first.clone(), otherwise.clone()),
            (first, rest) => (
                first.clone(),
                vec![statement(StmtKind::If(rest.into(), otherwise.clone()))],
            ),
        },
        _ => match &returned(stmt)?.kind {
            ExprKind::If {
                test,
                then,
                otherwise,
            } => {
                let test = Expr::clone(test);
                (
                    Branch {
                        test,
                        body: giving(then),
                    },
                    giving(otherwise),
                )
            }
            _ => return None,
        },
    };
    Some([vec![statement(StmtKind::If(vec![first], Vec::new()))], rest].concat())
}
