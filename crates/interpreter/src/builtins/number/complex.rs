//! The type `complex`: its constructor, operators and text.

use subproblem_syntax::BinaryOp;

use super::{is_number, to_float};
use crate::builtins::text::repr;
use crate::{Args, Builtin, Complex, Error, Interpreter, Result, Value};

pub static METHODS: &[Builtin] = table! {
    "conjugate"(1..=1) => |_, args| {
        to_complex(&args[0]).map(|number| Complex::new(number.real, -number.imag).into())
    },
};

/// Whether one is complex, and the other is a number of any kind.
pub fn are_operands(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Complex(_), Value::Complex(_)) => true,
        (Value::Complex(_), other) | (other, Value::Complex(_)) => is_number(other),
        _ => false,
    }
}

fn to_complex(value: &Value) -> Result<Complex> {
    match value {
        Value::Complex(number) => Ok(**number),
        _ => Ok(Complex::new(to_float(value)?, 0.0)),
    }
}

pub fn construct(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let first = args.either(0, "real").unwrap_or(&Value::Int(0));
    if first.as_str().is_some() {
        return Err(Error::unsupported("`complex` of a string"));
    }
    let mut number = to_complex(first)?;
    if let Some(second) = args.either(1, "imag") {
        // Adding the zero part of a real argument would lose the sign of another zero.
        let turned = to_complex(second)?;
        if let Value::Complex(_) = second {
            number.real -= turned.imag;
        }
        number.imag = match first {
            Value::Complex(_) => turned.real + number.imag,
            _ => turned.real,
        };
    }
    Ok(number.into())
}

/// `left op right` for any two numbers, as complex ones; none if those lack the operator.
pub fn binary(op: BinaryOp, left: &Value, right: &Value) -> Result<Option<Value>> {
    let (a, b) = (to_complex(left)?, to_complex(right)?);
    let result = match op {
        BinaryOp::Add => Complex::new(a.real + b.real, a.imag + b.imag),
        BinaryOp::Sub => Complex::new(a.real - b.real, a.imag - b.imag),
        BinaryOp::Mul => a.times(b),
        BinaryOp::Div => {
            (a.over(b)).ok_or_else(|| Error::zero_division("complex division by zero"))?
        }
        BinaryOp::Pow => match a.power(b) {
            None => return Err(Error::zero_division("0.0 to a negative or complex power")),
            Some(power) if power.real.is_infinite() || power.imag.is_infinite() => {
                return Err(Error::overflow("complex exponentiation"));
            }
            Some(power) => power,
        },
        _ => return Ok(None),
    };
    Ok(Some(result.into()))
}

pub fn abs(number: &Complex) -> Result<Value> {
    let size = number.real.hypot(number.imag);
    if size.is_infinite() && number.real.is_finite() && number.imag.is_finite() {
        return Err(Error::overflow("absolute value too large"));
    }
    Ok(size.into())
}

pub fn repr(number: &Complex) -> String {
    let [real, imag] = [number.real, number.imag].map(repr::float);
    let [real, imag] = [&real, &imag].map(|text| text.strip_suffix(".0").unwrap_or(text));
    match (real, imag.starts_with('-')) {
        ("0", _) => format!("{imag}j"),
        (_, true) => format!("({real}{imag}j)"),
        (_, false) => format!("({real}+{imag}j)"),
    }
}
