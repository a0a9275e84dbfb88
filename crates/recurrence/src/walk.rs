//! Visiting every part of the code.

use crate::{Expr, Statement};

impl Expr {
    /// The expressions directly within this one, from left to right.
    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let operands: Vec<&mut Expr> = match self {
            Self::Constant(_) | Self::Local(_) => Vec::new(),
            Self::Unary(_, operand) | Self::Load(_, operand) => vec![operand],
            Self::Binary(_, left, right)
            | Self::Compare(_, left, right)
            | Self::And(left, right)
            | Self::Or(left, right)
            | Self::Position(left, right) => vec![left, right],
            Self::Select(condition, yes, no) => vec![condition, yes, no],
            Self::Call(_, operands) | Self::Builtin(_, operands) => operands.iter_mut().collect(),
        };
        operands.into_iter()
    }

    /// Visits this expression and then, from left to right, those within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Self::Constant(_) | Self::Local(_) => {}
            Self::Unary(_, operand) | Self::Load(_, operand) => operand.walk(visit),
            Self::Binary(_, left, right)
            | Self::Compare(_, left, right)
            | Self::And(left, right)
            | Self::Or(left, right)
            | Self::Position(left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Self::Select(condition, yes, no) => {
                condition.walk(visit);
                yes.walk(visit);
                no.walk(visit);
            }
            Self::Call(_, operands) | Self::Builtin(_, operands) => {
                operands.iter().for_each(|operand| operand.walk(visit));
            }
        }
    }
}

impl Statement {
    /// The expressions directly within this statement.
    pub fn operands_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Assign(_, value) | Self::Yield(value) | Self::Return(value) => vec![value],
            Self::If(condition, ..) => vec![condition],
            Self::For { start, stop, .. } => vec![start, stop],
            _ => Vec::new(),
        }
    }

    /// The blocks directly within this statement.
    pub fn blocks_mut(&mut self) -> Vec<&mut Vec<Statement>> {
        match self {
            Self::If(_, yes, no) => vec![yes, no],
            Self::For { body, .. } | Self::Loop(body) => vec![body],
            Self::Choose { body, empty, .. } => vec![body, empty],
            _ => Vec::new(),
        }
    }

    /// Visits every expression in this statement, at any depth.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        let blocks: [&[Statement]; 2] = match self {
            Self::Assign(_, value) | Self::Yield(value) | Self::Return(value) => {
                return value.walk(visit);
            }
            Self::Break | Self::Continue | Self::Fault => return,
            Self::If(condition, yes, no) => {
                condition.walk(visit);
                [yes, no]
            }
            Self::For {
                start, stop, body, ..
            } => {
                start.walk(visit);
                stop.walk(visit);
                [body, &[]]
            }
            Self::Loop(body) => [body, &[]],
            Self::Choose { body, empty, .. } => [body, empty],
        };
        for statement in blocks.into_iter().flatten() {
            statement.walk(visit);
        }
    }
}
