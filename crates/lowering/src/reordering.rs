//! Whether the items of a list may be made as they are used, and so after code that follows them.

use subproblem_syntax::{Argument, Expr, ExprKind, Function, Node, Place, TargetKind};

use crate::lowerer::Lowerer;

/// Builtins that change nothing, whatever they are given.
const INERT: [&str; 9] = [
    "abs", "float", "int", "len", "max", "min", "ord", "range", "sum",
];

impl Lowerer<'_> {
    /// Notes the making of an inner function or a generator.
    pub fn note_function(&mut self, function: &Function) {
        Node::Function(function).walk(&mut |node| {
            let assigned = match node {
                Node::Target(target) if let TargetKind::Name(it) = &target.kind => it,
                Node::Expr(expr) if let ExprKind::Named(it, _) = &expr.kind => it,
                _ => return true,
            };
            self.has_shared_variable |= matches!(assigned.place, Place::Free(_));
            true
        });
    }

    /// Whether there is anything that a call could change.
    fn has_state(&self) -> bool {
        self.is_in_loop() || self.scratch_count > 0 || self.has_shared_variable
    }

    /// Whether some code gives the same results in any order.
    pub fn may_reorder(&mut self, parts: &[Node]) -> bool {
        let has_state = self.has_state();
        let may_insert = match self.is_in_loop() {
            true => self.facts.classes.has_default_dicts(),
            false => self.scratch_count > 0,
        };
        let mut acts = false;
        for part in parts {
            part.walk(&mut |node| {
                if let Node::Expr(Expr { kind, .. }) = node {
                    acts |= match kind {
                        ExprKind::Named(..) => true,
                        ExprKind::Subscript(..) => may_insert,
                        ExprKind::Call(call) if has_state => {
                            let name = self.builtin_called(&call.callee);
                            !name.is_some_and(|name| INERT.contains(&name))
                                || call.arguments.iter().any(is_opaque_key)
                        }
                        _ => false,
                    };
                }
                !acts
            });
        }
        !acts
    }

    /// Whether a list may be made after the other arguments of the call that goes through it.
    pub fn may_follow(&mut self, list: &Expr, arguments: &[Argument]) -> bool {
        let values = arguments.iter().map(Argument::value);
        let has_state = self.has_state();
        let parts: Vec<Node> = values.clone().chain([list]).map(Node::Expr).collect();
        values.clone().all(is_literal)
            || !(has_state && arguments.iter().any(is_opaque_key)) && self.may_reorder(&parts)
    }
}

/// Whether an expression is a constant, or a list of them.
pub fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(_, operand) => is_literal(operand),
        ExprKind::List(items) => items.iter().all(is_literal),
        kind => matches!(kind, ExprKind::Constant(_)),
    }
}

/// Whether an argument is a `key` whose code is not written there.
fn is_opaque_key(argument: &Argument) -> bool {
    matches!(argument, Argument::Keyword(name, key)
        if &**name == "key" && !matches!(key.kind, ExprKind::Lambda(_)))
}
