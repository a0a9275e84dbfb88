//! A shortcut for expressions such as `weights[i] + room % 2`, which keeps its ints in registers.
//!
//! It has no effects, so wherever it meets anything unusual it gives up and the expression is
//! evaluated again in the ordinary way.

use std::cell::Cell;

use subproblem_syntax::{Argument, BinaryOp, Constant, Expr, ExprKind, Place};

use super::{Closure, Frame, Operand, Translator};
use crate::function::Binding;
use crate::ops::quick_int;
use crate::{Value, builtins, width};

/// Each level of an expression builds a shortcut of its own, so their depth is limited.
const DEEPEST: usize = 6;

/// A shortcut that has given up this often is in code that is not about small ints.
const PATIENCE: u8 = 64;

type Integer = Box<dyn Fn(&Frame) -> Option<i64>>;

pub(super) struct Shortcut {
    integer: Integer,
    patience: Cell<u8>,
    pub(super) ordinary: Closure<Value>,
}

impl Shortcut {
    #[inline]
    pub(super) fn get(&self, frame: &Frame) -> Option<i64> {
        let left = self.patience.get().checked_sub(1)?;
        let result = (self.integer)(frame);
        if result.is_none() {
            self.patience.set(left);
        }
        result
    }
}

/// A variable that is looked at where it is, with no copy.
enum Source {
    Local(usize),
    Cell(usize),
    Free(usize),
    Global(Binding),
}

impl Source {
    #[inline]
    fn with(&self, frame: &Frame, read: impl FnOnce(&Value) -> Option<i64>) -> Option<i64> {
        let binding = match self {
            Self::Local(slot) => return read(frame.locals[*slot].as_ref()?),
            Self::Cell(index) => &frame.cells[*index],
            Self::Free(index) => &frame.function.captured[*index],
            Self::Global(binding) => binding,
        };
        read(binding.borrow().as_ref()?)
    }
}

#[inline]
fn exact_int(value: &Value) -> Option<i64> {
    match *value {
        Value::Int(number) => Some(number),
        _ => None,
    }
}

#[inline]
fn with_item(list: &Value, index: i64, read: impl FnOnce(&Value) -> Option<i64>) -> Option<i64> {
    let position =
        |length: usize| width::position(index + if index < 0 { length as i64 } else { 0 });
    match list {
        Value::List(list) => {
            let items = list.borrow();
            read(items.get(position(items.len()))?)
        }
        Value::Tuple(items) => read(items.get(position(items.len()))?),
        _ => None,
    }
}

impl Translator<'_> {
    /// Adds a shortcut to the ordinary operand for `expr`, if it may be such an int.
    pub(super) fn with_shortcut(&mut self, expr: &Expr, operand: Operand) -> Operand {
        let Operand::Computed(ordinary) = operand else {
            return operand;
        };
        match self.integer(expr, DEEPEST) {
            Some(integer) => Operand::Shortcut(Box::new(Shortcut {
                integer,
                patience: Cell::new(PATIENCE),
                ordinary,
            })),
            None => Operand::Computed(ordinary),
        }
    }

    fn integer(&mut self, expr: &Expr, depth: usize) -> Option<Integer> {
        let depth = depth.checked_sub(1)?;
        Some(match &expr.kind {
            &ExprKind::Constant(Constant::Int(number)) => Box::new(move |_| Some(number)),
            ExprKind::Name(_) => {
                let source = self.source(expr)?;
                Box::new(move |frame| source.with(frame, exact_int))
            }
            ExprKind::Binary(op, left, right) => {
                let (op, left, right) =
                    (*op, self.integer(left, depth)?, self.integer(right, depth)?);
                match op {
                    BinaryOp::Add => Box::new(move |frame| left(frame)?.checked_add(right(frame)?)),
                    BinaryOp::Sub => Box::new(move |frame| left(frame)?.checked_sub(right(frame)?)),
                    _ => Box::new(move |frame| quick_int(op, left(frame)?, right(frame)?)),
                }
            }
            ExprKind::Subscript(list, index) => self.item(list, index, depth)?,
            ExprKind::Call(call) => match &call.arguments[..] {
                [Argument::Positional(only)] => self.length(&call.callee, only)?,
                _ => return None,
            },
            _ => return None,
        })
    }

    fn item(&mut self, list: &Expr, index: &Expr, depth: usize) -> Option<Integer> {
        let index = self.integer(index, depth)?;
        let ExprKind::Subscript(grid, row) = &list.kind else {
            let list = self.source(list)?;
            return Some(Box::new(move |frame| {
                let index = index(frame)?;
                list.with(frame, |list| with_item(list, index, exact_int))
            }));
        };
        let (grid, row) = (self.source(grid)?, self.integer(row, depth)?);
        Some(Box::new(move |frame| {
            let (row, index) = (row(frame)?, index(frame)?);
            grid.with(frame, |it| {
                with_item(it, row, |it| with_item(it, index, exact_int))
            })
        }))
    }

    fn length(&mut self, callee: &Expr, container: &Expr) -> Option<Integer> {
        let is_len = matches!(&callee.kind, ExprKind::Name(it) if &*it.name == "len");
        let Some(Value::Builtin(len)) = is_len.then(|| builtins::lookup("len"))? else {
            return None;
        };
        let (callee, container) = (self.source(callee)?, self.source(container)?);
        Some(Box::new(move |frame| {
            callee.with(frame, |callee| match callee {
                Value::Builtin(builtin) if std::ptr::eq(*builtin, len) => {
                    container.with(frame, |it| {
                        it.require_positions().ok()?;
                        it.length()?.try_into().ok()
                    })
                }
                _ => None,
            })
        }))
    }

    fn source(&mut self, expr: &Expr) -> Option<Source> {
        let ExprKind::Name(variable) = &expr.kind else {
            return None;
        };
        Some(match variable.place {
            _ if self.is_memo_name(&variable.name) => return None,
            Place::Local(slot) => Source::Local(slot as usize),
            Place::Cell(index) => Source::Cell(index as usize),
            Place::Free(index) => Source::Free(index as usize),
            Place::Global(id) => Source::Global(self.vm.global_binding(id)),
        })
    }
}
