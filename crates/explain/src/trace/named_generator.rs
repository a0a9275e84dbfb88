//! Follows a generator expression that gets a name before a builtin goes through it.
//!
//! The variable holds the interpreter's generator, and the walker keeps its own beside it. **The name
//! is read at most once each time that it is assigned**, so only one of the two ever runs.

use subproblem_interpreter::Result;
use subproblem_syntax::{
    Call, Expr, ExprKind, Node, Place, Span, Stmt, StmtKind, Target, TargetKind, Variable,
};

use super::builtins::consumes;
use super::iteration::Generator;
use super::walker::Walker;

/// The variable that an expression is.
fn variable_of(expr: &Expr) -> Option<&Variable> {
    match &expr.kind {
        ExprKind::Name(variable) => Some(variable),
        _ => None,
    }
}

/// The call in some statements that has a variable as an argument, outside any loop or branch.
fn call_with<'a>(variable: &Variable, statements: &'a [Stmt]) -> Option<(&'a Call, usize, Span)> {
    let mut found = None;
    for statement in statements {
        Node::Stmt(statement).walk(&mut |node| match node {
            Node::Stmt(Stmt { kind, .. }) => matches!(
                kind,
                StmtKind::Return(_) | StmtKind::Assign(..) | StmtKind::AugAssign(..)
            ),
            Node::Expr(Expr { kind, span, .. }) => {
                if let ExprKind::Call(call) = kind {
                    let mut arguments = call.arguments.iter();
                    let at = arguments.position(|own| variable_of(own.value()) == Some(variable));
                    found = found.or(at.map(|at| (&**call, at, *span)));
                }
                !matches!(kind, ExprKind::Comprehension(..) | ExprKind::Reduce(_))
            }
            Node::Target(_) | Node::Function(_) => false,
        });
    }
    found
}

impl<'a> Walker<'a> {
    /// Runs a statement that names a generator for a builtin in the `rest` of its block. Returns
    /// false, having done nothing, for any other statement.
    pub(super) fn name_generator(&mut self, statement: &'a Stmt, rest: &'a [Stmt]) -> Result<bool> {
        let StmtKind::Assign(targets, value) = &statement.kind else {
            return Ok(false);
        };
        let (
            [
                target @ Target {
                    kind: TargetKind::Name(variable),
                    ..
                },
            ],
            ExprKind::Generator(function, iterable),
        ) = (&targets[..], &value.kind)
        else {
            return Ok(false);
        };
        let Some((call, position, span)) = call_with(variable, rest) else {
            return Ok(false);
        };
        let mut mentions = 0;
        Node::Function(self.frame.function().written()).walk(&mut |node| {
            mentions += usize::from(match node {
                Node::Expr(expr) => variable_of(expr) == Some(variable),
                Node::Target(Target {
                    kind: TargetKind::Name(own),
                    ..
                }) => own == variable,
                _ => false,
            });
            true
        });
        let is_consumed = matches!(variable.place, Place::Local(_))
            && mentions == 2
            && variable_of(&call.callee).is_some()
            && (self.vm.eval(&mut self.frame, &call.callee))
                .is_ok_and(|callee| consumes(&callee, call, position));
        if is_consumed {
            let generator = self.generator(function, iterable, span)?;
            let untraced = generator.untraced(self.vm)?;
            self.assign(target, untraced.into())?;
            self.named_generators.insert(variable.place, generator);
        }
        Ok(is_consumed)
    }

    /// The generator that an argument names.
    pub(super) fn take_generator(&mut self, argument: &Expr) -> Option<Generator<'a>> {
        self.named_generators.remove(&variable_of(argument)?.place)
    }
}
