//! Recognises the `min` or the `max` of a recurrence over a box of its states, as in
//! `max(f(i, j) for i in range(n) for j in range(m))`. Compiled code can take it as it fills a table.
//!
//! The box is read ahead, so its expressions are evaluated here only on values that run no code.

use std::rc::Rc;

use subproblem_syntax::{
    Argument, BinaryOp, Expr, ExprKind, Reducer, Reduction, TargetKind, Variable,
};

use super::{Frame, Operand, Translator};
use crate::ops::quick_int;
use crate::seam::Sweep;
use crate::{Function, Interpreter, Value, builtins};

/// An expression that is the same for every item.
enum Steady {
    Leaf(Operand),
    Arithmetic(BinaryOp, Box<[Self; 2]>),
    Item(Box<[Self; 2]>),
    /// A call that may turn out to be of `len` or `range`.
    Call(Operand, Vec<Self>),
}

pub(super) struct WrittenSweep {
    callee: Operand,
    /// Each argument, or the range of the loop variable that it is.
    arguments: Vec<Steady>,
    /// The positions of the loop variables among those, outermost first.
    loops: Vec<usize>,
    is_max: bool,
}

impl Steady {
    fn peek(&self, vm: &mut Interpreter, frame: &mut Frame) -> Option<Value> {
        match self {
            Self::Leaf(operand) => operand.get(vm, frame).ok(),
            Self::Arithmetic(op, pair) => {
                let [left, right] = [pair[0].peek(vm, frame)?, pair[1].peek(vm, frame)?];
                quick_int(*op, left.as_int()?, right.as_int()?).map(Value::Int)
            }
            Self::Item(pair) => {
                let position = pair[1].peek(vm, frame)?.as_int()?;
                pair[0].peek(vm, frame)?.item_at(position.try_into().ok()?)
            }
            Self::Call(callee, operands) => {
                let callee = callee.get(vm, frame).ok()?;
                let operands = operands.iter().map(|operand| operand.peek(vm, frame));
                let operands: Vec<_> = operands.collect::<Option<_>>()?;
                let is = |name| builtins::lookup(name).is_some_and(|own| own.is(&callee));
                let is_safe = is("len") && operands.iter().all(|it| it.length().is_some())
                    || is("range") && operands.iter().all(|it| it.as_int().is_some());
                is_safe.then(|| vm.call(&callee, &operands).ok())?
            }
        }
    }
}

impl WrittenSweep {
    /// The recurrence and the box, if the reduction turns out to be a sweep that is worth trying.
    pub(super) fn prepare(
        &self,
        vm: &mut Interpreter,
        frame: &mut Frame,
    ) -> Option<(Rc<Function>, Sweep)> {
        let Value::Function(function) = self.callee.get(vm, frame).ok()? else {
            return None;
        };
        vm.can_drive(&function).then_some(())?;
        let first = self.arguments.iter().map(|it| it.peek(vm, frame));
        let mut first: Vec<_> = first.collect::<Option<_>>()?;
        let mut last = first.clone();
        for &slot in &self.loops {
            let Value::Range(range) = &first[slot] else {
                return None;
            };
            (range.step == 1 && range.start < range.stop).then_some(())?;
            (last[slot], first[slot]) = (Value::Int(range.stop - 1), Value::Int(range.start));
        }
        let sweep = Sweep {
            corners: [first, last],
            loops: self.loops.clone(),
            is_max: self.is_max,
        };
        vm.expect_sweep(&function, &sweep)
            .then_some((function, sweep))
    }
}

impl Translator<'_> {
    pub(super) fn sweep(&mut self, reduction: &Reduction) -> Option<WrittenSweep> {
        let (clauses, element) = (&reduction.items.clauses, &reduction.items.element);
        let (Reducer::Min | Reducer::Max, ExprKind::Call(call)) =
            (reduction.reducer, &element.kind)
        else {
            return None;
        };
        let variables = clauses.iter().map(|clause| match &clause.target.kind {
            TargetKind::Name(variable) if clause.conditions.is_empty() => Some(variable),
            _ => None,
        });
        let variables: Vec<_> = variables.collect::<Option<_>>()?;
        let (mut arguments, mut loops) = (Vec::new(), vec![None; clauses.len()]);
        for (slot, argument) in call.arguments.iter().enumerate() {
            let Argument::Positional(argument) = argument else {
                return None;
            };
            let is_it =
                |own: &&Variable| matches!(&argument.kind, ExprKind::Name(name) if name == *own);
            let expr = match variables.iter().position(is_it) {
                Some(level) if loops[level].replace(slot).is_some() => return None,
                Some(level) => &clauses[level].iterable,
                None => argument,
            };
            arguments.push(self.steady(expr, &variables)?);
        }
        Some(WrittenSweep {
            callee: self.steady_name(&call.callee, &variables)?,
            arguments,
            loops: loops.into_iter().collect::<Option<_>>()?,
            is_max: reduction.reducer == Reducer::Max,
        })
    }

    fn steady_name(&mut self, expr: &Expr, variables: &[&Variable]) -> Option<Operand> {
        matches!(&expr.kind, ExprKind::Name(name) if !variables.contains(&name))
            .then(|| self.operand(expr))
    }

    fn steady(&mut self, expr: &Expr, variables: &[&Variable]) -> Option<Steady> {
        let mut pair = |left, right| {
            Some(Box::new([
                self.steady(left, variables)?,
                self.steady(right, variables)?,
            ]))
        };
        Some(match &expr.kind {
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), left, right) => {
                Steady::Arithmetic(*op, pair(left, right)?)
            }
            ExprKind::Subscript(object, index) => Steady::Item(pair(object, index)?),
            ExprKind::Constant(_) => Steady::Leaf(self.operand(expr)),
            ExprKind::Call(call) => {
                let operands = call.arguments.iter().map(|argument| match argument {
                    Argument::Positional(operand) => self.steady(operand, variables),
                    _ => None,
                });
                let operands = operands.collect::<Option<_>>()?;
                Steady::Call(self.steady_name(&call.callee, variables)?, operands)
            }
            _ => Steady::Leaf(self.steady_name(expr, variables)?),
        })
    }
}
