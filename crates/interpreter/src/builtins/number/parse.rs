//! The constructors `int` and `float`.

use dashu_int::{IBig, Sign, UBig};

use super::{float, is_number, to_float};
use crate::builtins::text::classes::is_space;
use crate::{Args, Error, Interpreter, Result, Value};

pub fn int(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let value = args.first().unwrap_or(&Value::Int(0));
    match (value, args.either(1, "base")) {
        (Value::Str(text) | Value::Bytes(text), base) => {
            let base = crate::builtins::index_or(base, 10)?;
            if base != 0 && !(2..=36).contains(&base) {
                return Err(Error::value_error(
                    "int() base must be >= 2 and <= 36, or 0",
                ));
            }
            match parse_int(numeral(text.as_str())?, base as u32) {
                Some(int) => Ok(int),
                None => {
                    let shown: String = vm.repr(value)?.chars().take(200).collect();
                    Err(Error::value_error(format!(
                        "invalid literal for int() with base {base}: {shown}"
                    )))
                }
            }
        }
        (_, Some(_)) => Err(Error::type_error(
            "int() can't convert non-string with explicit base",
        )),
        (Value::Float(value), _) => float::truncate(*value),
        (Value::Bool(truth), _) => Ok(Value::Int((*truth).into())),
        (Value::Int(_) | Value::Big(_), _) => Ok(value.clone()),
        _ => vm.call_special(value, "__int__", &[])?.ok_or_else(|| {
            let expected = "a string, a bytes-like object or a real number";
            Error::type_error(format!(
                "int() argument must be {expected}, not '{}'",
                value.type_name()
            ))
        }),
    }
}

pub fn float(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let value = args.first().unwrap_or(&Value::Int(0));
    match value {
        Value::Str(text) | Value::Bytes(text) => {
            match without_underscores(numeral(text.as_str())?, 10)
                .and_then(|it| it.parse::<f64>().ok())
            {
                Some(float) => Ok(Value::from(float)),
                None => Err(Error::value_error(format!(
                    "could not convert string to float: {}",
                    vm.repr(value)?
                ))),
            }
        }
        _ if is_number(value.plain()) => to_float(value).map(Value::Float),
        _ => vm.call_special(value, "__float__", &[])?.ok_or_else(|| {
            let found = value.type_name();
            Error::type_error(format!(
                "float() argument must be a string or a real number, not '{found}'"
            ))
        }),
    }
}

/// The text of a number, without the space around it.
fn numeral(text: &str) -> Result<&str> {
    if !text.is_ascii() && text.chars().any(|c| !c.is_ascii() && c.is_numeric()) {
        return Err(Error::unsupported("a number in digits other than ASCII"));
    }
    Ok(text.trim_matches(is_space))
}

fn parse_int(text: &str, base: u32) -> Option<Value> {
    if base == 10
        && let Ok(small) = text.parse()
    {
        return Some(Value::Int(small));
    }
    let sign = if text.starts_with('-') {
        Sign::Negative
    } else {
        Sign::Positive
    };
    let text = text
        .strip_prefix(['+', '-'])
        .unwrap_or(text)
        .to_ascii_lowercase();
    let prefixed = [("0b", 2), ("0o", 8), ("0x", 16)]
        .into_iter()
        .find_map(|(prefix, radix)| {
            let rest = text
                .strip_prefix(prefix)
                .filter(|_| base == 0 || base == radix)?;
            Some((rest.strip_prefix('_').unwrap_or(rest), radix))
        });
    let (digits, radix) = prefixed.unwrap_or((&text, if base == 0 { 10 } else { base }));
    let digits = without_underscores(digits, radix)?;
    if !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    let magnitude = UBig::from_str_radix(&digits, radix).ok()?;
    let looks_octal =
        base == 0 && prefixed.is_none() && digits.starts_with('0') && !magnitude.is_zero();
    (!looks_octal).then(|| IBig::from_parts(sign, magnitude).into())
}

/// Removes underscores, each of which must stand between two digits.
fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    let mut underscores = text.match_indices('_');
    let valid = underscores
        .all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit));
    valid.then(|| text.replace('_', ""))
}
