//! The names through which a function can reach data.

use subproblem_syntax::{self as syntax, ExprKind, GlobalId, Name, Node, Place};
use subproblem_syntax::{CompareOp, Expr, Import, StmtKind, TargetKind, Variable};

/// The globals and attributes that a function, or one inside it, reads or writes.
pub(crate) struct Mentions {
    /// Sorted.
    pub(crate) globals: Vec<GlobalId>,
    pub(crate) attributes: Vec<Name>,
    /// Whether it has `id`, or `is` between objects.
    pub(crate) compares_identity: bool,
}

impl Mentions {
    pub(crate) fn of(function: &syntax::Function) -> Self {
        let (mut globals, mut attributes) = (Vec::new(), Vec::new());
        let mut compares_identity = false;
        Node::Function(function).walk(&mut |node| {
            compares_identity |= reveals_identity(node);
            if let Some(Place::Global(id)) = variable_of(node).map(|variable| variable.place) {
                globals.push(id);
            }
            attributes.extend(attribute_of(node).cloned());
            true
        });
        globals.sort_unstable();
        globals.dedup();
        attributes.sort_unstable();
        attributes.dedup();
        Self {
            globals,
            attributes,
            compares_identity,
        }
    }
}

/// Whether a node itself can tell two equal objects apart.
fn reveals_identity(node: Node<'_>) -> bool {
    let Node::Expr(expr) = node else { return false };
    let is_object = |operand: &Expr| !matches!(operand.kind, ExprKind::Constant(_));
    match &expr.kind {
        ExprKind::Name(variable) => {
            &*variable.name == "id" && matches!(variable.place, Place::Global(_))
        }
        ExprKind::Compare(first, links) => {
            let lefts = std::iter::once(&**first).chain(links.iter().map(|(_, right)| right));
            lefts.zip(links).any(|(left, (op, right))| {
                matches!(op, CompareOp::Is | CompareOp::IsNot)
                    && is_object(left)
                    && is_object(right)
            })
        }
        _ => false,
    }
}

/// The variable that a node itself reads or binds.
pub(crate) fn variable_of(node: Node<'_>) -> Option<&Variable> {
    match node {
        Node::Expr(expr) => match &expr.kind {
            ExprKind::Name(variable) | ExprKind::Named(variable, _) => Some(variable),
            _ => None,
        },
        Node::Target(target) => match &target.kind {
            TargetKind::Name(variable) => Some(variable),
            _ => None,
        },
        Node::Stmt(stmt) => match &stmt.kind {
            StmtKind::Def { variable, .. }
            | StmtKind::Import(Import::Module(_, variable) | Import::Member(_, _, variable)) => {
                Some(variable)
            }
            StmtKind::Class(class) => Some(&class.variable),
            _ => None,
        },
        Node::Function(_) => None,
    }
}

/// The attribute that a node itself reads or sets.
pub(crate) fn attribute_of(node: Node<'_>) -> Option<&Name> {
    match node {
        Node::Expr(expr) => match &expr.kind {
            ExprKind::Attribute(_, name) => Some(name),
            ExprKind::Call(call) => call.probed_attribute(),
            _ => None,
        },
        Node::Target(target) => match &target.kind {
            TargetKind::Attribute(_, name) => Some(name),
            _ => None,
        },
        _ => None,
    }
}
