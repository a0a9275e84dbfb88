//! Finds the variables that some statements change.

use subproblem_syntax::{Expr, ExprKind, Node, Stmt, StmtKind, Target, TargetKind, Variable};

/// The variable and the method of a statement such as `options.append(x)`.
pub(super) fn changed_by_call(expr: &Expr) -> Option<(&Variable, &str)> {
    let ExprKind::Call(call) = &expr.kind else {
        return None;
    };
    let ExprKind::Attribute(object, method) = &call.callee.kind else {
        return None;
    };
    match &object.kind {
        ExprKind::Name(variable) => Some((variable, method)),
        _ => None,
    }
}

/// The variable whose contents a target such as `grid[r][c]` changes.
pub(super) fn container(target: &Target) -> Option<&Variable> {
    let (TargetKind::Subscript(object, _) | TargetKind::Attribute(object, _)) = &target.kind else {
        return None;
    };
    let mut object = &**object;
    loop {
        match &object.kind {
            ExprKind::Name(variable) => return Some(variable),
            ExprKind::Subscript(inner, _) | ExprKind::Attribute(inner, _) => object = inner,
            _ => return None,
        }
    }
}

pub(super) fn only_appended(variable: &Variable, body: &[Stmt]) -> bool {
    let (mut mentions, mut appends) = (0, 0);
    for stmt in body {
        Node::Stmt(stmt).walk(&mut |node| {
            match node {
                Node::Expr(expr) if changed_by_call(expr) == Some((variable, "append")) => {
                    appends += 1;
                }
                Node::Expr(Expr {
                    kind: ExprKind::Name(name),
                    ..
                })
                | Node::Target(Target {
                    kind: TargetKind::Name(name),
                    ..
                }) => {
                    mentions += usize::from(name == variable);
                }
                _ => {}
            }
            true
        });
    }
    mentions == appends
}

/// Whether a statement changes a variable only by assigning to its items.
pub(super) fn only_stored_in(variable: &Variable, stmt: &Stmt) -> bool {
    let mut is_changed = false;
    Node::Stmt(stmt).walk(&mut |node| {
        is_changed |= match node {
            Node::Target(target) => matches!(&target.kind, TargetKind::Name(name) if name == variable),
            Node::Expr(expr) => matches!(&expr.kind, ExprKind::Named(name, _) if name == variable),
            Node::Stmt(stmt) => matches!(&stmt.kind, StmtKind::Expr(call) if changed_by_call(call).is_some_and(|(name, _)| name == variable)),
            Node::Function(_) => false,
        };
        true
    });
    !is_changed
}

/// The function's own variables that statements assign to or change in place.
pub fn assigned(body: &[Stmt]) -> Vec<&Variable> {
    let mut found = Vec::new();
    for stmt in body {
        Node::Stmt(stmt).walk(&mut |node| {
            let variable = match node {
                Node::Target(Target {
                    kind: TargetKind::Name(variable),
                    ..
                })
                | Node::Expr(Expr {
                    kind: ExprKind::Named(variable, _),
                    ..
                }) => Some(variable),
                Node::Target(target) => container(target),
                Node::Stmt(Stmt {
                    kind: StmtKind::Expr(expr),
                    ..
                }) => changed_by_call(expr).map(|(variable, _)| variable),
                _ => None,
            };
            found.extend(variable.filter(|variable| !found.contains(variable)));
            !matches!(node, Node::Function(_))
        });
    }
    found
}
