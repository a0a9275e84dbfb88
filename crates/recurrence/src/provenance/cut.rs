//! Ends a probe's loops early, for a caller that knows the value and wants the first round to reach it.

use super::{CALLEE, int};
use crate::{BinaryOp, Builtin, Expr, FunctionId, Statement, Type};

/// What a probe that has been cut asks for the most rounds of a loop.
pub const ROUNDS: FunctionId = FunctionId(2);

/// Limits each outermost loop that asks for a callee.
pub fn cut_loops(block: &mut [Statement]) {
    for statement in block {
        let mut calls = false;
        statement
            .walk(&mut |expr| calls |= matches!(expr, Expr::Builtin(Builtin::Ask(CALLEE, _), _)));
        if let Statement::For {
            start, stop, step, ..
        } = statement
            && calls
        {
            let binary = |op, left: Expr, right: Expr| Expr::Binary(op, left.into(), right.into());
            let rounds = Expr::Builtin(Builtin::Ask(ROUNDS, Type::INT), Vec::new());
            let distance = binary(BinaryOp::Multiply, rounds, int(*step));
            let nearer = if *step > 0 {
                BinaryOp::Min
            } else {
                BinaryOp::Max
            };
            *stop = binary(
                nearer,
                stop.clone(),
                binary(BinaryOp::Add, start.clone(), distance),
            );
        } else {
            (statement.blocks_mut().into_iter()).for_each(|inner| cut_loops(inner));
        }
    }
}
