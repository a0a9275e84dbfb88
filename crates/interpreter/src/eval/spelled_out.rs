//! The body of a comprehension's outermost loop as statements, which is how the compiler takes it.

use subproblem_syntax::{Argument, BinaryOp, Branch, Call, Collection, CompareOp, Comprehension};
use subproblem_syntax::{Expr, ExprKind, Reducer, Stmt, StmtKind, Target, TargetKind, UnaryOp};
use subproblem_syntax::{Span, Variable};

use crate::loops::{RESULT, SPARE, hidden};

/// What is done with the items of a comprehension.
#[derive(Clone, Copy)]
pub(super) enum Consumer {
    Collect(Collection),
    Reduce(Reducer),
}

/// Statements that give each item to the variable [`RESULT`]. `any` and `all` leave it alone, and
/// `return` at the item that decides them.
pub(super) fn body(items: &Comprehension, consumer: Consumer) -> Vec<Stmt> {
    let speller = Speller(items.element.span);
    let mut body = speller.innermost(items, consumer);
    for (depth, clause) in items.clauses.iter().enumerate().rev() {
        for test in clause.conditions.iter().rev() {
            body = vec![speller.when(test.clone(), body)];
        }
        if depth > 0 {
            body = vec![speller.statement(StmtKind::For {
                target: clause.target.clone(),
                iterable: clause.iterable.clone(),
                body,
                otherwise: Vec::new(),
            })];
        }
    }
    body
}

/// Makes nodes that all have one span.
struct Speller(Span);

impl Speller {
    fn innermost(&self, items: &Comprehension, consumer: Consumer) -> Vec<Stmt> {
        let element = items.element.clone();
        let (result, kept) = (self.name(hidden(RESULT)), self.name(hidden(SPARE)));
        let set_result = |value| self.assign(TargetKind::Name(hidden(RESULT)), value);
        let keep = |value| self.assign(TargetKind::Name(hidden(SPARE)), value);
        let stop_if = |test| vec![self.when(test, vec![self.statement(StmtKind::Return(None))])];
        match consumer {
            Consumer::Collect(Collection::List) => vec![self.call(result, "append", element)],
            Consumer::Collect(Collection::Set) => vec![self.call(result, "add", element)],
            Consumer::Collect(Collection::Dict) => {
                let store = self.assign(TargetKind::Subscript(result.into(), kept.into()), element);
                items
                    .key
                    .clone()
                    .map(keep)
                    .into_iter()
                    .chain([store])
                    .collect()
            }
            Consumer::Reduce(Reducer::Sum) => {
                let sum = ExprKind::Binary(BinaryOp::Add, result.into(), element.into());
                vec![set_result(self.expr(sum))]
            }
            Consumer::Reduce(reducer @ (Reducer::Min | Reducer::Max)) => {
                let op = match reducer {
                    Reducer::Min => CompareOp::Lt,
                    _ => CompareOp::Gt,
                };
                let wins = self.expr(ExprKind::Compare(kept.clone().into(), vec![(op, result)]));
                vec![keep(element), self.when(wins, vec![set_result(kept)])]
            }
            Consumer::Reduce(Reducer::Any) => stop_if(element),
            Consumer::Reduce(Reducer::All) => {
                stop_if(self.expr(ExprKind::Unary(UnaryOp::Not, element.into())))
            }
        }
    }

    fn statement(&self, kind: StmtKind) -> Stmt {
        Stmt { kind, span: self.0 }
    }

    fn expr(&self, kind: ExprKind) -> Expr {
        Expr { kind, span: self.0 }
    }

    fn name(&self, variable: Variable) -> Expr {
        self.expr(ExprKind::Name(variable))
    }

    fn assign(&self, kind: TargetKind, value: Expr) -> Stmt {
        let target = Target { kind, span: self.0 };
        self.statement(StmtKind::Assign(vec![target], value))
    }

    fn when(&self, test: Expr, body: Vec<Stmt>) -> Stmt {
        self.statement(StmtKind::If(vec![Branch { test, body }], Vec::new()))
    }

    fn call(&self, receiver: Expr, method: &str, argument: Expr) -> Stmt {
        let call = Call {
            callee: self.expr(ExprKind::Attribute(receiver.into(), method.into())),
            arguments: vec![Argument::Positional(argument)],
        };
        self.statement(StmtKind::Expr(self.expr(ExprKind::Call(call.into()))))
    }
}
