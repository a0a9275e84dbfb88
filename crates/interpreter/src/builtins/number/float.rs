//! Arithmetic on floats, and exact conversions between floats and integers.

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use subproblem_syntax::BinaryOp;

use crate::{Error, Result, Value};

/// The power of two of the smallest positive float.
const LEAST_EXPONENT: i64 = -1074;

pub(super) fn binary(op: BinaryOp, a: f64, b: f64) -> Result<Option<f64>> {
    let by_zero = |message| Err(Error::zero_division(message));
    Ok(Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div if b == 0.0 => return by_zero("float division by zero"),
        BinaryOp::FloorDiv if b == 0.0 => return by_zero("float floor division by zero"),
        BinaryOp::Mod if b == 0.0 => return by_zero("float modulo"),
        BinaryOp::Div => a / b,
        BinaryOp::FloorDiv => floor_divide(a, b).0,
        BinaryOp::Mod => floor_divide(a, b).1,
        BinaryOp::Pow => power(a, b)?,
        _ => return Ok(None),
    }))
}

/// The quotient is derived from the exact remainder, so that the two agree.
fn floor_divide(a: f64, b: f64) -> (f64, f64) {
    let mut remainder = a % b;
    let mut quotient = (a - remainder) / b;
    if remainder == 0.0 {
        remainder = 0_f64.copysign(b);
    } else if (b < 0.0) != (remainder < 0.0) {
        remainder += b;
        quotient -= 1.0;
    }
    if quotient == 0.0 {
        return (0_f64.copysign(a / b), remainder);
    }
    let floor = quotient.floor();
    (
        if quotient - floor > 0.5 {
            floor + 1.0
        } else {
            floor
        },
        remainder,
    )
}

pub(super) fn power(base: f64, exponent: f64) -> Result<f64> {
    let result = base.powf(exponent);
    if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(result)
    } else if base == 0.0 {
        Err(Error::zero_division(
            "0.0 cannot be raised to a negative power",
        ))
    } else {
        Err(Error::overflow("(34, 'Numerical result out of range')"))
    }
}

pub fn from_integer(int: &IBig) -> Result<f64> {
    Some(from_ratio(int, &IBig::ONE))
        .filter(|float| float.is_finite())
        .ok_or_else(|| Error::overflow("int too large to convert to float"))
}

/// The float nearest to a fraction whose denominator is not zero; infinite if it is too large.
pub fn from_ratio(numerator: &IBig, denominator: &IBig) -> f64 {
    let (top, bottom) = (numerator.unsigned_abs(), denominator.unsigned_abs());
    let magnitude = if top.bit_len() <= 53 && bottom.bit_len() <= 53 {
        top.to_f64().value() / bottom.to_f64().value()
    } else {
        let mut exponent = top.bit_len() as i64 - bottom.bit_len() as i64;
        let (scaled_top, scaled_bottom) = divided_by_power(&top, &bottom, exponent);
        exponent -= i64::from(scaled_top < scaled_bottom);
        let last_place = (exponent - 52).max(LEAST_EXPONENT);
        let (top, bottom) = divided_by_power(&top, &bottom, last_place);
        let mantissa = nearest(&top, &bottom).to_f64().value();
        if top.is_zero() {
            0.0
        } else {
            mantissa * 2_f64.powf(last_place as f64)
        }
    };
    if numerator.sign() == denominator.sign() {
        magnitude
    } else {
        -magnitude
    }
}

fn divided_by_power(top: &UBig, bottom: &UBig, exponent: i64) -> (UBig, UBig) {
    (
        top << (-exponent).max(0) as usize,
        bottom << exponent.max(0) as usize,
    )
}

/// The integer nearest to a fraction; the even one in a tie.
pub fn nearest(top: &UBig, bottom: &UBig) -> UBig {
    let (quotient, remainder) = top.div_rem(bottom);
    let twice = remainder << 1;
    let rounds_up = twice > *bottom || twice == *bottom && quotient.bit(0);
    quotient + UBig::from(u8::from(rounds_up))
}

/// A finite float as `mantissa * 2 ** exponent`, where the mantissa is odd or both are zero.
pub fn decompose(finite: f64) -> (i64, i64) {
    let bits = finite.to_bits();
    let (biased, fraction) = ((bits >> 52 & 0x7ff) as i64, (bits & ((1 << 52) - 1)) as i64);
    let mantissa = if biased == 0 {
        fraction
    } else {
        fraction | 1 << 52
    };
    if mantissa == 0 {
        return (0, 0);
    }
    let zeros = mantissa.trailing_zeros();
    let exponent = biased.max(1) - 1 + LEAST_EXPONENT + i64::from(zeros);
    ((mantissa >> zeros) * finite.signum() as i64, exponent)
}

/// A finite float as a fraction in lowest terms.
pub fn to_ratio(finite: f64) -> (IBig, IBig) {
    let (mantissa, exponent) = decompose(finite);
    (
        IBig::from(mantissa) << exponent.max(0) as usize,
        IBig::ONE << (-exponent).max(0) as usize,
    )
}

/// `int(float)`
pub fn truncate(float: f64) -> Result<Value> {
    if float.abs() < 9e18 {
        Ok(Value::Int(float as i64))
    } else if float.is_nan() {
        Err(Error::value_error("cannot convert float NaN to integer"))
    } else if float.is_infinite() {
        Err(Error::overflow("cannot convert float infinity to integer"))
    } else {
        Ok(to_ratio(float).0.into())
    }
}
