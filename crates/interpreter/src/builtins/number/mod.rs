//! Arithmetic on ints and floats, exactly as CPython does it.

pub(super) mod complex;
pub(super) mod float;
pub(super) mod integer;
pub(super) mod methods;
pub(super) mod parse;
pub(super) mod round;

use dashu_int::IBig;
use subproblem_syntax::BinaryOp;

use crate::{Error, Interpreter, Result, Value};

pub(super) fn is_number(value: &Value) -> bool {
    matches!(
        value,
        Value::Int(_) | Value::Float(_) | Value::Bool(_) | Value::Big(_)
    )
}

/// An argument that must be an int, of any size.
pub(super) fn to_integer(value: &Value) -> Result<IBig> {
    value
        .as_big()
        .map_or_else(|| value.to_index().map(IBig::from), Ok)
}

/// An argument that must be a number, as the nearest float.
pub(super) fn to_float(value: &Value) -> Result<f64> {
    match value.plain() {
        Value::Float(float) => Ok(*float),
        Value::Big(int) => float::from_integer(int),
        Value::Instance(_) if value.special("__float__").is_some() => Err(Error::unsupported(
            format!("a `{}` in place of a float", value.type_name()),
        )),
        _ => value.as_int().map(|int| int as f64).ok_or_else(|| {
            Error::type_error(format!("must be real number, not {}", value.type_name()))
        }),
    }
}

/// `left op right` for two numbers; none if their types lack the operator.
pub(super) fn binary(
    vm: &mut Interpreter,
    op: BinaryOp,
    left: &Value,
    right: &Value,
) -> Result<Option<Value>> {
    use BinaryOp::{BitAnd, BitOr, BitXor, MatMul, Shl, Shr};
    match (op, left, right) {
        (BitAnd, Value::Bool(a), Value::Bool(b)) => Ok(Some(Value::Bool(a & b))),
        (BitOr, Value::Bool(a), Value::Bool(b)) => Ok(Some(Value::Bool(a | b))),
        (BitXor, Value::Bool(a), Value::Bool(b)) => Ok(Some(Value::Bool(a ^ b))),
        (_, Value::Float(_), _) | (_, _, Value::Float(_)) => {
            if matches!(op, Shl | Shr | BitAnd | BitOr | BitXor | MatMul) {
                return Ok(None);
            }
            let (a, b) = (to_float(left)?, to_float(right)?);
            if op == BinaryOp::Pow && a.is_finite() && a < 0.0 && b.fract().abs() > 0.0 {
                return complex::binary(op, left, right);
            }
            Ok(float::binary(op, a, b)?.map(Value::from))
        }
        // Borrowing a big operand saves copying it.
        (_, Value::Big(a), Value::Big(b)) => integer::binary(vm, op, a, b),
        (_, Value::Big(a), _) => integer::binary(vm, op, a, &to_integer(right)?),
        (_, _, Value::Big(b)) => integer::binary(vm, op, &to_integer(left)?, b),
        _ => integer::binary(vm, op, &to_integer(left)?, &to_integer(right)?),
    }
}
