//! `round`, which works on the exact value and sends a tie to the even neighbour.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::{float, to_integer};
use crate::builtins::{given, required};
use crate::{Args, Error, Interpreter, Result, Value};

/// No float has a digit this far from the point.
const FLOAT_PLACES: i64 = 1100;

pub fn builtin(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let places = given(args.either(1, "ndigits"))
        .map(to_integer)
        .transpose()?;
    let places = places.map(|places| {
        places
            .clamp(i32::MIN.into(), i32::MAX.into())
            .to_f64()
            .value() as i64
    });
    match (required(args, 0, "number")?, places) {
        (Value::Float(value), None) => float::truncate(value.round_ties_even()),
        (Value::Float(value), Some(_)) if !value.is_finite() => Ok((*value).into()),
        (Value::Float(value), Some(places)) => {
            let (top, bottom) = float::to_ratio(*value);
            let (top, bottom) = round_ratio(top, bottom, places.clamp(-FLOAT_PLACES, FLOAT_PLACES));
            match float::from_ratio(&top, &bottom).copysign(*value) {
                rounded if rounded.is_finite() => Ok(rounded.into()),
                _ => Err(Error::overflow("rounded value too large to represent")),
            }
        }
        (Value::Instance(_), _) => Err(Error::unsupported("`round` of an instance")),
        (other, places) => {
            let int = other.as_big().ok_or_else(|| {
                Error::type_error(format!(
                    "type {} doesn't define __round__ method",
                    other.type_name()
                ))
            })?;
            let places = places.unwrap_or(0).clamp(-(int.bit_len() as i64) - 2, 0);
            Ok(round_ratio(int, IBig::ONE, places).0.into())
        }
    }
}

/// A fraction rounded to so many decimal places, which may be negative.
fn round_ratio(top: IBig, bottom: IBig, places: i64) -> (IBig, IBig) {
    let ten_to = |exponent: i64| IBig::from(10).pow(exponent.max(0) as usize);
    let (up, down) = (ten_to(places), ten_to(-places));
    let units = float::nearest(
        &(&top * &up).unsigned_abs(),
        &(bottom * &down).unsigned_abs(),
    );
    (IBig::from_parts(top.sign(), units) * down, up)
}
