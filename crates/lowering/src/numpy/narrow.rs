//! Arithmetic in fewer than 64 bits. The IR computes in 64, so each result is rounded to `float32`,
//! or is checked to fit its int.
//!
//! Rounding twice is harmless here: for `+`, `-`, `*` and `/`, a double has more than twice the
//! bits of a single. Python's own operand is converted first, as NumPy converts it.

use subproblem_interpreter::Dtype;
use subproblem_recurrence::{BinaryOp, Builtin, Comparison, Elementary, Type};

use super::origins::{Origin, Origins};
use crate::scalar::Scalar;

/// Whether `float32` holds whatever this may be, or NumPy would not convert it to one.
fn needs_no_rounding(origin: Origin) -> bool {
    match (origin, origin.number()) {
        (_, Some(number)) => f64::from(number.float() as f32) == number.float(),
        (Origin::Plain(of), _) => of.within(Type::BOOL | Type::INFINITY),
        _ => true,
    }
}

fn is_single(origins: &Origins) -> bool {
    origins
        .iter()
        .all(|origin| origin.dtype() == Some(Dtype::Float32))
}

/// Whether these can be compared with each other as they are.
pub fn are_comparable(candidates: &Origins) -> bool {
    !candidates.has(Dtype::Float32) || candidates.iter().all(needs_no_rounding)
}

/// Which sides of a comparison are rounded first, unless that varies.
pub fn rounded_sides([left, right]: [&Origins; 2]) -> Option<[bool; 2]> {
    let is_rounded = |own: &Origins, other: &Origins| match other.has(Dtype::Float32)
        && !own.iter().all(needs_no_rounding)
    {
        true => (is_single(other) && !own.has_numpy()).then_some(true),
        false => Some(false),
    };
    Some([is_rounded(left, right)?, is_rounded(right, left)?])
}

/// A comparison of two numbers, each with what it may be, unless its precision varies.
pub fn compare(comparison: Comparison, [left, right]: [(Scalar, Origins); 2]) -> Option<Scalar> {
    let [first, second] = rounded_sides([&left.1, &right.1])?;
    let convert = |side, is_rounded| if is_rounded { single(side) } else { side };
    Some(convert(left.0, first).compare(comparison, convert(right.0, second)))
}

/// Whether an operation is rounded to `float32`, unless that varies. One that is may also give a base
/// case's float, as `0.9 * 0.0` does, which rounding leaves alone. One that is not may also add a
/// `float32` to a base case's zero, which needs no rounding.
pub fn is_rounded(op: BinaryOp, operands: [&Origins; 2], results: &Origins) -> Option<bool> {
    use BinaryOp::{Add, Divide, Multiply, Power, Subtract};
    let is_unchanged = |origin: Origin| {
        origin.dtype().is_none()
            && origin.type_of().within(Type::FLOAT)
            && needs_no_rounding(origin)
    };
    let overflows = |origin: Origin| {
        (origin.number()).is_some_and(|n| n.float().is_finite() && (n.float() as f32).is_infinite())
    };
    let others = || {
        results
            .iter()
            .filter(|origin| origin.dtype() != Some(Dtype::Float32))
    };
    let is_zero = |origin: Origin| origin.number().is_some_and(|n| n.float() == 0.0);
    let is_double = |a: Origin, b: Origin| {
        let results = Origins::from(a).binary(op, &b.into());
        is_zero(a) || is_zero(b) || results.is_ok_and(|results| !results.has(Dtype::Float32))
    };
    let [left, right] = operands;
    match op {
        _ if !results.has(Dtype::Float32) => Some(false),
        Add | Subtract | Multiply if others().all(is_unchanged) => {
            (!operands.iter().any(|side| side.iter().any(overflows))).then_some(true)
        }
        Add | Subtract => {
            (left.iter().all(|a| right.iter().all(|b| is_double(a, b)))).then_some(false)
        }
        Divide | Power => is_single(results).then_some(true),
        _ => None,
    }
}

pub fn single(number: Scalar) -> Scalar {
    Scalar::builtin(Builtin::Elementary(Elementary::Single), [number])
}

/// A number that faults unless it fits each narrow int among `results`.
pub fn checked(number: Scalar, results: &Origins) -> Scalar {
    let dtypes = results.iter().filter_map(Origin::dtype);
    let narrow = dtypes
        .filter_map(Dtype::int_format)
        .filter(|&(bits, _)| bits < 64);
    narrow.fold(number, |number, (bits, is_signed)| {
        Scalar::builtin(Builtin::Fits(bits, is_signed, number.of), [number])
    })
}

/// An operation on two numbers, each with what it may be.
pub fn binary(op: BinaryOp, operands: [(Scalar, Origins); 2], results: &Origins) -> Scalar {
    let is_rounded = is_rounded(op, [&operands[0].1, &operands[1].1], results) == Some(true);
    let [left, right] = operands.map(|(number, origins)| match is_rounded {
        true if !origins.iter().all(needs_no_rounding) => single(number),
        // NumPy raises for an int of Python's that the other operand's type can't hold.
        false if origins.has_plain() || origins.has(Dtype::Int64) => checked(number, results),
        _ => number,
    });
    match (is_rounded, op) {
        (true, BinaryOp::Power) => {
            Scalar::builtin(Builtin::Elementary(Elementary::SinglePower), [left, right])
        }
        (true, _) => single(left.binary(op, right)),
        (false, _) => checked(left.binary(op, right), results),
    }
}
