//! The base cases with which a body starts. A table may leave these outside its bounds.

use std::sync::Arc;

use subproblem_syntax::{BoolOp, Branch, Expr, ExprKind, Function, Stmt, StmtKind};

use super::{Lifter, Program, Recurrence, Sym, mentions};

/// The tests and the values of a statement of the form `if test: return value`, or a chain of them.
fn exit(stmt: &Stmt) -> Option<Vec<(&Expr, &Expr)>> {
    let StmtKind::If(branches, otherwise) = &stmt.kind else {
        return None;
    };
    let arms = branches.iter().map(|branch| match &branch.body[..] {
        [only] => Some((&branch.test, returned(only)?)),
        _ => None,
    });
    otherwise.is_empty().then(|| arms.collect())?
}

fn returned(stmt: &Stmt) -> Option<&Expr> {
    match &stmt.kind {
        StmtKind::Return(value) => value.as_ref(),
        _ => None,
    }
}

/// The conditions of the leading exits that make no call.
pub(super) fn conditions(program: &Program, recurrence: &Recurrence) -> Vec<Sym> {
    let condition = |stmt: &Stmt| {
        let mut lifter = Lifter::new(program);
        lifter.enter(&recurrence.function);
        let mut tests = Vec::new();
        for (test, value) in exit(stmt)? {
            tests.push(lifter.lift(test));
            lifter.lift(value);
        }
        (lifter.sites.is_empty()).then(|| Sym::join(BoolOp::Or, tests))
    };
    let body = recurrence.function.body.iter();
    body.map_while(condition).collect()
}

/// The same function, with an exit in place of each `return base if test else ...`.
pub fn with_exits(function: &Arc<Function>) -> Arc<Function> {
    let Some(pair) = split_last(function) else {
        return Arc::clone(function);
    };
    let mut function = Function::clone(function);
    function.body.pop();
    function.body.extend(pair);
    with_exits(&Arc::new(function))
}

fn split_last(function: &Function) -> Option<[Stmt; 2]> {
    let (last, earlier) = function.body.split_last()?;
    let ExprKind::If {
        test,
        then,
        otherwise,
    } = &returned(last)?.kind
    else {
        return None;
    };
    let statement = |kind| Stmt {
        kind,
        span: last.span,
    };
    let giving = |value: &Expr| statement(StmtKind::Return(Some(value.clone())));
    let branch = Branch {
        test: Expr::clone(test),
        body: vec![giving(then)],
    };
    let pair = [
        statement(StmtKind::If(vec![branch], Vec::new())),
        giving(otherwise),
    ];
    let is_base =
        mentions(&pair[..1], &function.name) == 0 && mentions(&pair[1..], &function.name) > 0;
    (is_base && earlier.iter().all(|stmt| exit(stmt).is_some())).then_some(pair)
}
