//! The operators, on built-in values.

use subproblem_syntax::{BinaryOp, UnaryOp};

use super::container::{deque, dict, list, sequence, set};
use super::modules::{counter, numpy};
use super::{number, text};
use crate::{Complex, Error, Interpreter, Result, Value};

/// `left op right`, once no class of the program has claimed it.
pub fn binary(vm: &mut Interpreter, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    apply(vm, op, left, right)?.ok_or_else(|| mismatch(op.symbol(), left, right))
}

fn apply(vm: &mut Interpreter, op: BinaryOp, left: &Value, right: &Value) -> Result<Option<Value>> {
    use BinaryOp::{Add, BitAnd, BitOr, BitXor, Mod, Mul, Sub};
    if number::is_number(left) && number::is_number(right) {
        return number::binary(vm, op, left, right);
    } else if number::complex::are_operands(left, right) {
        return number::complex::binary(op, left, right);
    } else if [left, right].into_iter().any(is_numpy) {
        return numpy::binary(vm, op, left, right).map(Some);
    }
    let result = match (op, left, right) {
        (Mod, Value::Str(template), _) => text::percent::format(vm, template.as_str(), right),
        (Add, Value::Bytes(a), Value::Bytes(b)) => {
            let (a, b) = (Value::Str(a.clone()), Value::Str(b.clone()));
            sequence::concatenate(vm, &a, &b).map(|text| text::bytes::from_text(&text))
        }
        (Mul | Mod, Value::Bytes(_), _) | (Mul, _, Value::Bytes(_)) => {
            Err(Error::unsupported(format!("`{}` on bytes", op.symbol())))
        }
        (Add, ..) if sequence::is_sequence(left) => sequence::concatenate(vm, left, right),
        (Mul, ..) if sequence::is_sequence(left) => sequence::repeat(vm, left, right),
        (Mul, ..) if sequence::is_sequence(right) => sequence::repeat(vm, right, left),
        (Add | Sub | BitAnd | BitOr, ..)
            if counter::is_counter(left) && counter::is_counter(right) =>
        {
            counter::combine(vm, op, left, right)
        }
        (BitOr, Value::Dict(left), Value::Dict(right)) => dict::merged(left, right),
        (Sub | BitAnd | BitOr | BitXor, ..) if set::are_operands(left, right) => {
            set::combine(vm, op, left, right)
        }
        (BitOr, Value::Builtin(_), _) => Err(Error::unsupported("a union of types")),
        _ => return Ok(None),
    };
    result.map(Some)
}

fn is_numpy(value: &Value) -> bool {
    value.array_dtype().is_some() || value.as_numpy_number().is_some()
}

/// `left op= right`, which changes a list, set, dict or deque in place and returns it.
pub fn in_place(vm: &mut Interpreter, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    use BinaryOp::{Add, BitAnd, BitOr, BitXor, Mul, Sub};
    match (op, left, right) {
        (Add, Value::List(items), _) => list::extend(vm, items, right)?,
        (Add, Value::Deque(items), _) => deque::extend(vm, items, right)?,
        (Mul, Value::List(items), _) => {
            let repeated = sequence::repeat(vm, left, right)?;
            *items.borrow_mut() = vm.collect(&repeated)?;
        }
        (Mul, Value::Deque(_), _) => return Err(Error::unsupported("`*=` on a deque")),
        (Sub | BitAnd | BitOr | BitXor, Value::Set(items), Value::Set(_) | Value::FrozenSet(_)) => {
            set::update(vm, op, items, right)?;
        }
        (Add | Sub | BitAnd | BitOr, Value::Dict(_), Value::Dict(_))
            if counter::is_counter(left) =>
        {
            counter::combine_in_place(vm, op, left, right)?;
        }
        (BitOr, Value::Dict(entries), _) => dict::update(vm, entries, right)?,
        _ => {
            let result = apply(vm, op, left, right)?;
            return result.ok_or_else(|| mismatch(&format!("{}=", op.symbol()), left, right));
        }
    }
    Ok(left.clone())
}

/// `-x`, `+x` or `~x`, once no class of the program has claimed it.
pub fn unary(vm: &mut Interpreter, op: UnaryOp, operand: &Value) -> Result<Value> {
    Ok(match (op, operand, operand.as_big()) {
        (UnaryOp::Neg, _, Some(int)) => (-int).into(),
        (UnaryOp::Pos, _, Some(int)) => int.into(),
        (UnaryOp::Invert, _, Some(int)) => (!int).into(),
        (UnaryOp::Neg, Value::Float(float), _) => (-float).into(),
        (UnaryOp::Neg, Value::Complex(number), _) => {
            Complex::new(-number.real, -number.imag).into()
        }
        (UnaryOp::Pos, Value::Float(_) | Value::Complex(_), _) => operand.clone(),
        _ if is_numpy(operand) => numpy::unary(vm, op, operand)?,
        (UnaryOp::Pos | UnaryOp::Neg, ..) if counter::is_counter(operand) => {
            let op = if op == UnaryOp::Pos {
                BinaryOp::Add
            } else {
                BinaryOp::Sub
            };
            counter::combine(vm, op, &counter::empty(), operand)?
        }
        _ => {
            let (symbol, found) = (op.symbol(), operand.type_name());
            return Err(Error::type_error(format!(
                "bad operand type for unary {symbol}: '{found}'"
            )));
        }
    })
}

fn mismatch(symbol: &str, left: &Value, right: &Value) -> Error {
    let symbol = if symbol == "**" {
        "** or pow()"
    } else {
        symbol
    };
    let (left, right) = (left.type_name(), right.type_name());
    Error::type_error(format!(
        "unsupported operand type(s) for {symbol}: '{left}' and '{right}'"
    ))
}
