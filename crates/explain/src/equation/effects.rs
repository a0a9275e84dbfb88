//! Whether a function's source shows any effect.

use subproblem_syntax::{ExprKind, Function, Node, Place, StmtKind, TargetKind};

use super::changes::assigned;

/// Whether a function changes only variables and containers of its own, and calls nothing just for
/// its effect. What its helpers do is not looked into.
pub fn is_pure(function: &Function) -> bool {
    let is_own = |place: Place| matches!(place, Place::Local(_) | Place::Cell(_));
    let mut rebound = Vec::new();
    let mut is_quiet = true;
    Node::Function(function).walk(&mut |node| {
        match node {
            Node::Target(target) => match &target.kind {
                TargetKind::Name(variable) => rebound.push(variable),
                TargetKind::Attribute(..) => is_quiet = false,
                _ => {}
            },
            Node::Stmt(stmt) => {
                if let StmtKind::Expr(expr) = &stmt.kind
                    && let ExprKind::Call(call) = &expr.kind
                {
                    is_quiet &= is_method_of_variable(&call.callee.kind);
                }
            }
            Node::Function(inner) => return inner.id == function.id,
            Node::Expr(expr) => {
                if let ExprKind::Named(variable, _) = &expr.kind {
                    rebound.push(variable);
                }
            }
        }
        true
    });
    // A variable that is changed but never bound here holds somebody else's container.
    let changed = assigned(&function.body);
    is_quiet
        && changed
            .iter()
            .all(|variable| is_own(variable.place) && rebound.contains(variable))
}

fn is_method_of_variable(callee: &ExprKind) -> bool {
    matches!(callee, ExprKind::Attribute(object, _) if matches!(object.kind, ExprKind::Name(_)))
}
