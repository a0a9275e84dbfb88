//! Whether a running call may be started again in compiled code.
//!
//! Lowering proves a function pure on its data as it is now, and skips the branches that this data
//! rules out. But the call may have got the data that way itself, as `if not table: fill(table)`
//! does. So the skipped code must be seen to have no side effect either, from its text alone.

use std::rc::Rc;

use subproblem_interpreter::{Function, Value, builtins};
use subproblem_lowering::Interface;
use subproblem_syntax::{BinaryOp, Expr, ExprKind, Node, Place, Stmt, StmtKind, TargetKind};

/// Builtins that change no argument.
const HARMLESS: &str = "abs all any bin bool chr divmod enumerate float int len max min ord pow range \
    reversed round sorted str sum tuple zip";

/// Whether any function of the program may have a side effect where lowering did not reach.
pub fn may_hide_effect(program: &[Rc<Function>], lowered: &Interface) -> bool {
    program.iter().any(|function| {
        let mut may_act = false;
        Node::Function(function.written()).walk(&mut |node| {
            may_act |= !lowered.has_reached(node.span()) && acts(node, function, program);
            // A call that had raised would not be running.
            !matches!(
                node,
                Node::Stmt(Stmt {
                    kind: StmtKind::Raise(..),
                    ..
                })
            )
        });
        may_act
    })
}

fn acts(node: Node<'_>, function: &Function, program: &[Rc<Function>]) -> bool {
    let is_outer = |place| matches!(place, Place::Global(_));
    match node {
        Node::Stmt(statement) => match &statement.kind {
            // Only these operators change a list or a set in place.
            StmtKind::AugAssign(_, op, value) => {
                use BinaryOp::{Add, BitAnd, BitOr, BitXor, Mul, Sub};
                let is_constant = matches!(value.kind, ExprKind::Constant(_));
                *op == Mul || !is_constant && matches!(op, Add | Sub | BitAnd | BitOr | BitXor)
            }
            StmtKind::Delete(_) | StmtKind::Import(_) => true,
            _ => false,
        },
        Node::Target(target) => match &target.kind {
            TargetKind::Name(variable) => is_outer(variable.place),
            TargetKind::Attribute(..) | TargetKind::Subscript(..) => true,
            TargetKind::Unpack(..) => false,
        },
        Node::Expr(expr) => match &expr.kind {
            ExprKind::Named(variable, _) => is_outer(variable.place),
            ExprKind::Call(call) => !is_harmless(&call.callee, function, program),
            _ => false,
        },
        Node::Function(_) => false,
    }
}

/// Whether a callee is one of the program's functions, which are searched in their turn, or a
/// builtin that changes nothing.
fn is_harmless(callee: &Expr, function: &Function, program: &[Rc<Function>]) -> bool {
    match &callee.kind {
        ExprKind::Name(variable) if matches!(variable.place, Place::Global(_)) => {
            match function.variable(variable) {
                Some(Value::Function(_)) => true,
                Some(Value::Builtin(builtin)) => {
                    let name = builtins::qualified_name(builtin);
                    HARMLESS.split(' ').any(|own| own == name) || name.starts_with("math.")
                }
                _ => false,
            }
        }
        ExprKind::Attribute(_, name) if &**name == "count" => true,
        ExprKind::Attribute(_, name) => {
            let is_builtin = |container| builtins::method(&container, name).is_some();
            let containers = [Value::list(Vec::new()), Value::dict(Default::default())];
            program.iter().any(|method| method.name() == &**name)
                && !containers.into_iter().any(is_builtin)
        }
        _ => false,
    }
}
