//! Slips with loops and tables that the source shows: a `return` that is indented too far, and rows
//! that are all one list.

use subproblem_syntax::{
    BinaryOp, Expr, ExprKind, Function, Node, SourceMap, Span, Stmt, StmtKind, Target, TargetKind,
};

/// A loop that never starts a second pass, since the first one returns.
pub struct SinglePass<'a> {
    pub each: &'a Stmt,
    /// The last `return` of its body.
    pub exit: Span,
}

/// The loops of a function, but not of those within it, that return in their first pass.
pub fn single_passes(function: &Function) -> Vec<SinglePass<'_>> {
    let mut found = Vec::new();
    Node::Function(function).walk(&mut |node| {
        if let Node::Stmt(each) = node
            && let StmtKind::For { body, .. } | StmtKind::While { body, .. } = &each.kind
            && !body.iter().any(may_continue)
        {
            found.extend(sure_return(body).map(|exit| SinglePass { each, exit }));
        }
        !matches!(node, Node::Function(inner) if inner.id != function.id)
    });
    found
}

/// The last `return` of a block, if it has one on every path.
fn sure_return(body: &[Stmt]) -> Option<Span> {
    body.iter().find_map(|stmt| match &stmt.kind {
        StmtKind::Return(_) => Some(stmt.span),
        StmtKind::If(branches, otherwise) => sure_return(otherwise)
            .filter(|_| branches.iter().all(|arm| sure_return(&arm.body).is_some())),
        _ => None,
    })
}

/// Whether a statement has a `continue` for the loop around it.
fn may_continue(stmt: &Stmt) -> bool {
    let mut found = false;
    Node::Stmt(stmt).walk(&mut |node| {
        let Node::Stmt(stmt) = node else {
            return true;
        };
        match &stmt.kind {
            StmtKind::Continue => found = true,
            StmtKind::For { otherwise, .. } | StmtKind::While { otherwise, .. } => {
                found |= otherwise.iter().any(may_continue);
                return false;
            }
            _ => {}
        }
        true
    });
    found
}

/// The expressions such as `[[0] * n] * m` in a file, where the rows are then written into.
pub fn shared_rows(file: &Function, sources: &SourceMap) -> Vec<Span> {
    let mut found = Vec::new();
    Node::Function(file).walk(&mut |node| {
        if let Node::Function(scope) = node {
            node.walk(&mut |node| {
                if let Node::Stmt(stmt) = node
                    && let StmtKind::Assign(targets, value) = &stmt.kind
                    && let Some(span) = repeated_row(value)
                    && (targets.iter()).any(|t| fills_rows(scope, sources.text(t.span), sources))
                {
                    found.push(span);
                }
                !matches!(node, Node::Function(inner) if inner.id != scope.id)
            });
        }
        true
    });
    found
}

/// The items of the list that `[...] * n` or `n * [...]` repeats.
fn repeated(expr: &Expr) -> Option<&[Expr]> {
    let ExprKind::Binary(BinaryOp::Mul, left, right) = &expr.kind else {
        return None;
    };
    match (&left.kind, &right.kind) {
        (ExprKind::List(items), _) | (_, ExprKind::List(items)) => Some(items),
        _ => None,
    }
}

/// The outermost part of an expression that repeats a list or a dict.
fn repeated_row(value: &Expr) -> Option<Span> {
    let is_row = |item: &Expr| {
        repeated(item).is_some()
            || matches!(
                item.kind,
                ExprKind::List(_) | ExprKind::Dict(_) | ExprKind::Comprehension(..)
            )
    };
    let mut found = None;
    Node::Expr(value).walk(&mut |node| {
        if let Node::Expr(expr) = node
            && repeated(expr).is_some_and(|items| items.iter().any(is_row))
        {
            found.get_or_insert(expr.span);
        }
        true
    });
    found
}

/// Whether a function writes into the rows of a table, and does not replace them one by one.
fn fills_rows(scope: &Function, table: &str, sources: &SourceMap) -> bool {
    let (mut fills, mut replaces) = (false, false);
    Node::Function(scope).walk(&mut |node| {
        if let Node::Target(Target {
            kind: TargetKind::Subscript(object, index),
            ..
        }) = node
        {
            let rest = sources.text(object.span).strip_prefix(table);
            fills |= rest.is_some_and(|rest| rest.starts_with('['));
            replaces |= rest == Some("") && !matches!(index.kind, ExprKind::Constant(_));
        }
        true
    });
    fills && !replaces
}
