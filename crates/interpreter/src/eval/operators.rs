//! Operators and conditions.

use subproblem_syntax::{BinaryOp, BoolOp, CompareOp, Expr, ExprKind, Span, UnaryOp};

use super::{Located, Operand, Test, Translator};
use crate::ops::{holds, quick_binary};
use crate::{Value, deep};

/// Makes a closure of its own for each listed operator, so that its fast path has no dispatch.
macro_rules! specialise {
    ($op:ident: $kind:ident [$($variant:ident)*] => |$known:ident| $build:expr) => {
        match $op {
            $($kind::$variant => {
                let $known = || $kind::$variant;
                $build
            })*
            other => {
                let $known = move || other;
                $build
            }
        }
    };
}

impl Translator<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Expr, span: Span) -> Operand {
        let operand = self.operand(operand);
        Operand::new(move |vm, frame| {
            let operand = operand.get(vm, frame)?;
            vm.unary(op, &operand).at(span)
        })
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Operand {
        let (left, right) = (self.operand(left), self.operand(right));
        specialise!(op: BinaryOp [Add Sub Mul Mod BitAnd] => |op| arithmetic(op, left, right, span))
    }

    pub(super) fn short_circuit(&mut self, op: BoolOp, operands: &[Expr], span: Span) -> Operand {
        let mut operands: Vec<Operand> = operands.iter().map(|it| self.operand(it)).collect();
        let last = operands.pop().unwrap_or(Operand::Int(0));
        Operand::new(move |vm, frame| {
            for operand in &operands {
                let value = operand.get(vm, frame)?;
                if vm.truth(&value).at(span)? == (op == BoolOp::Or) {
                    return Ok(value);
                }
            }
            last.get(vm, frame)
        })
    }

    /// An expression of which only the truth matters.
    pub(super) fn test(&mut self, expr: &Expr) -> Test {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Compare(first, links) => self.comparison(first, links, span),
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let test = deep(|| self.test(operand));
                Box::new(move |vm, frame| Ok(!test(vm, frame)?))
            }
            ExprKind::Bool(op, operands) => {
                let decisive = *op == BoolOp::Or;
                let tests: Vec<Test> = deep(|| operands.iter().map(|it| self.test(it)).collect());
                Box::new(move |vm, frame| {
                    for test in &tests {
                        if test(vm, frame)? == decisive {
                            return Ok(decisive);
                        }
                    }
                    Ok(!decisive)
                })
            }
            _ => {
                let operand = self.operand(expr);
                Box::new(move |vm, frame| {
                    if let Some(number) = operand.peek(frame) {
                        return Ok(number != 0);
                    }
                    let value = operand.get(vm, frame)?;
                    vm.truth(&value).at(span)
                })
            }
        }
    }

    fn comparison(&mut self, first: &Expr, links: &[(CompareOp, Expr)], span: Span) -> Test {
        let first = self.operand(first);
        if let &[(op, ref second)] = links {
            let second = match op {
                CompareOp::In | CompareOp::NotIn => self.read_only(second),
                _ => self.operand(second),
            };
            return specialise!(op: CompareOp [Eq Lt Gt] => |op| compare(op, first, second, span));
        }
        let links = links.iter().map(|(op, next)| (*op, self.operand(next)));
        let links: Vec<(CompareOp, Operand)> = links.collect();
        Box::new(move |vm, frame| {
            let mut left = first.get(vm, frame)?;
            for (op, next) in &links {
                let right = next.get(vm, frame)?;
                if !vm.compare(*op, &left, &right).at(span)? {
                    return Ok(false);
                }
                left = right;
            }
            Ok(true)
        })
    }
}

fn arithmetic(
    op: impl Fn() -> BinaryOp + 'static,
    left: Operand,
    right: Operand,
    span: Span,
) -> Operand {
    Operand::new(move |vm, frame| {
        let (left, right) = (left.get(vm, frame)?, right.get(vm, frame)?);
        match quick_binary(op(), &left, &right) {
            Some(result) => Ok(result),
            None => vm.binary(op(), &left, &right).at(span),
        }
    })
}

fn compare(
    op: impl Fn() -> CompareOp + 'static,
    left: Operand,
    right: Operand,
    span: Span,
) -> Test {
    Box::new(move |vm, frame| {
        let is_membership = matches!(op(), CompareOp::In | CompareOp::NotIn);
        if !is_membership
            && let Some(a) = left.peek(frame)
            && let Some(b) = right.peek(frame)
        {
            return Ok(holds(op(), a.cmp(&b)));
        }
        match (left.get(vm, frame)?, right.get(vm, frame)?) {
            (Value::Int(a), Value::Int(b)) if !is_membership => Ok(holds(op(), a.cmp(&b))),
            (left, right) => vm.compare(op(), &left, &right).at(span),
        }
    })
}
