//! Arithmetic operators: the cases that recurrences live on, then the way to all the others.

use std::slice;

use subproblem_syntax::{BinaryOp, UnaryOp};

use crate::{Interpreter, Result, Value, builtins};

/// The result for two machine numbers, where it needs no care.
#[inline(always)]
pub(crate) fn quick_binary(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    match (left, right) {
        (&Value::Int(a), &Value::Int(b)) => quick_int(op, a, b).map(Value::Int),
        (&Value::Float(a), &Value::Float(b)) => quick_float(op, a, b).map(Value::from),
        (&Value::Int(a), &Value::Float(b)) => quick_float(op, a as f64, b).map(Value::from),
        (&Value::Float(a), &Value::Int(b)) => quick_float(op, a, b as f64).map(Value::from),
        _ => None,
    }
}

#[inline(always)]
pub(crate) fn quick_int(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::FloorDiv if b > 0 => Some(a.div_euclid(b)),
        BinaryOp::Mod if b > 0 => Some(a.rem_euclid(b)),
        BinaryOp::Shl if (0..63).contains(&b) => a.checked_mul(1 << b),
        BinaryOp::Shr if b >= 0 => Some(a >> b.min(63)),
        BinaryOp::BitAnd => Some(a & b),
        BinaryOp::BitOr => Some(a | b),
        BinaryOp::BitXor => Some(a ^ b),
        _ => None,
    }
}

#[inline(always)]
fn quick_float(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    match op {
        BinaryOp::Add => Some(a + b),
        BinaryOp::Sub => Some(a - b),
        BinaryOp::Mul => Some(a * b),
        BinaryOp::Div if b != 0.0 => Some(a / b),
        _ => None,
    }
}

/// The part of an operator's special methods that they share, as in `__add__` and `__radd__`.
fn stem(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "add",
        BinaryOp::Sub => "sub",
        BinaryOp::Mul => "mul",
        BinaryOp::Div => "truediv",
        BinaryOp::FloorDiv => "floordiv",
        BinaryOp::Mod => "mod",
        BinaryOp::Pow => "pow",
        BinaryOp::Shl => "lshift",
        BinaryOp::Shr => "rshift",
        BinaryOp::BitAnd => "and",
        BinaryOp::BitOr => "or",
        BinaryOp::BitXor => "xor",
        BinaryOp::MatMul => "matmul",
    }
}

impl Interpreter {
    /// `left op right`
    pub fn binary(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
        if let Some(result) = quick_binary(op, left, right) {
            return Ok(result);
        }
        match self.overloaded(op, left, right)? {
            Some(result) => Ok(result),
            None => builtins::binary(self, op, left, right),
        }
    }

    /// The value that `left op= right` assigns.
    pub fn in_place(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
        if let Some(result) = quick_binary(op, left, right) {
            return Ok(result);
        }
        if let Some(result) = self.operator_method("i", op, left, right)? {
            return Ok(result);
        }
        // CPython's named tuples have no `__radd__` to keep a list from being extended.
        if let (BinaryOp::Add, Value::List(_) | Value::Deque(_)) = (op, left)
            && let Some(fields) = right.record_fields()
            && let Some(Value::Builtin(_)) = right.special("__radd__")
        {
            return builtins::in_place(self, op, left, &fields);
        }
        match self.overloaded(op, left, right)? {
            Some(result) => Ok(result),
            None => builtins::in_place(self, op, left, right),
        }
    }

    /// `op operand`
    pub fn unary(&mut self, op: UnaryOp, operand: &Value) -> Result<Value> {
        let method = match (op, operand) {
            (UnaryOp::Not, _) => return Ok(Value::Bool(!self.truth(operand)?)),
            (UnaryOp::Neg, &Value::Int(number)) if number != i64::MIN => {
                return Ok(Value::Int(-number));
            }
            (UnaryOp::Neg, _) => "__neg__",
            (UnaryOp::Pos, _) => "__pos__",
            (UnaryOp::Invert, _) => "__invert__",
        };
        match self.call_special(operand, method, &[])? {
            Some(result) => Ok(result),
            None => builtins::unary(self, op, operand),
        }
    }

    fn overloaded(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result<Option<Value>> {
        if right.specialises(left) {
            let name = ["__r", stem(op), "__"].concat();
            let inherited = left.special(&name).unwrap_or_default();
            if right.special(&name).is_some_and(|own| !own.is(&inherited)) {
                return self.operator_method("r", op, right, left);
            }
        }
        match self.operator_method("", op, left, right)? {
            None => self.operator_method("r", op, right, left),
            result => Ok(result),
        }
    }

    #[inline]
    fn operator_method(
        &mut self,
        prefix: &str,
        op: BinaryOp,
        receiver: &Value,
        other: &Value,
    ) -> Result<Option<Value>> {
        if !matches!(receiver, Value::Instance(_)) {
            return Ok(None);
        }
        let name = ["__", prefix, stem(op), "__"].concat();
        self.call_special(receiver, &name, slice::from_ref(other))
    }
}
