//! `template % values`

use std::slice;

use super::format::{Spec, take_any, take_count};
use super::repr;
use super::transform::append;
use crate::builtins::functions::character;
use crate::builtins::modules::record;
use crate::builtins::number::{self, float};
use crate::{Error, Interpreter, Result, Value, width};

type Values<'a> = slice::Iter<'a, Value>;

pub fn format(vm: &mut Interpreter, template: &str, operand: &Value) -> Result<Value> {
    let operand = &record::plain(operand);
    let mut values = match operand {
        Value::Tuple(items) => items.iter(),
        _ => slice::from_ref(operand).iter(),
    };
    let (mut result, mut rest) = (String::new(), template);
    while let Some((plain, after)) = rest.split_once('%') {
        result.push_str(plain);
        rest = after;
        if take_any(&mut rest, "%").is_some() {
            result.push('%');
            continue;
        }
        let named = take_named(vm, &mut rest, operand)?;
        let spec = take_spec(&mut rest, &mut values)?;
        let value = named.as_ref().map_or_else(|| next(&mut values), Ok)?;
        let shown = show(vm, spec, value)?.ok_or_else(|| {
            let (code, at) = (
                spec.notation.unwrap_or_default(),
                template.chars().count() - rest.chars().count() - 1,
            );
            Error::value_error(format!(
                "unsupported format character '{code}' ({:#x}) at index {at}",
                code as u32
            ))
        })?;
        append(vm, &mut result, &shown)?;
    }
    // Whatever can be subscripted may have been meant for named fields, and so may go unused.
    if values.next().is_some()
        && !matches!(operand, Value::Dict(_) | Value::List(_) | Value::Range(_))
    {
        return Err(Error::type_error(
            "not all arguments converted during string formatting",
        ));
    }
    Ok((result + rest).into())
}

fn next<'a>(values: &mut Values<'a>) -> Result<&'a Value> {
    values
        .next()
        .ok_or_else(|| Error::type_error("not enough arguments for format string"))
}

/// The value of a field such as `%(name)s`.
fn take_named(vm: &mut Interpreter, rest: &mut &str, operand: &Value) -> Result<Option<Value>> {
    if take_any(rest, "(").is_none() {
        return Ok(None);
    } else if !matches!(operand, Value::Dict(_)) {
        return Err(Error::type_error("format requires a mapping"));
    }
    let key;
    (key, *rest) = rest
        .split_once(')')
        .ok_or_else(|| Error::value_error("incomplete format key"))?;
    vm.item(operand, &key.into()).map(Some)
}

fn take_spec(rest: &mut &str, values: &mut Values<'_>) -> Result<Spec> {
    let flags: String = std::iter::from_fn(|| take_any(rest, "-+ #0")).collect();
    let mut take_number = |rest: &mut &str| match take_any(rest, "*") {
        Some(_) => next(values)?
            .as_int()
            .ok_or_else(|| Error::type_error("* wants int")),
        None => Ok(i64::try_from(take_count(rest)?.unwrap_or(0)).unwrap_or(i64::MAX)),
    };
    let width = take_number(rest)?;
    let precision = take_any(rest, ".").map(|_| take_number(rest)).transpose()?;
    take_any(rest, "hlL");
    let notation = take_any(rest, rest).ok_or_else(|| Error::value_error("incomplete format"))?;
    let to_left = flags.contains('-') || width < 0;
    Ok(Spec {
        align: to_left.then_some('<'),
        sign: ['+', ' '].into_iter().find(|&sign| flags.contains(sign)),
        alternate: flags.contains('#'),
        zero_padded: flags.contains('0') && !to_left,
        width: width::count(width.saturating_abs()),
        precision: precision.map(width::count),
        notation: Some(notation),
        ..Spec::default()
    })
}

/// None for an unknown notation.
fn show(vm: &mut Interpreter, mut spec: Spec, value: &Value) -> Result<Option<String>> {
    let notation = spec.notation.unwrap_or_default();
    let text = match (notation, value) {
        ('s', _) => vm.str(value)?,
        ('r', _) => vm.repr(value)?,
        ('a', _) => repr::ascii(vm, value)?,
        ('c', Value::Str(text)) if text.len() == 1 => text.as_str().to_owned(),
        ('c', Value::Int(_)) => character(value)?.to_string(),
        ('c', _) => return Err(Error::type_error("%c requires int or char")),
        ('d' | 'i' | 'u', Value::Float(value)) => return show(vm, spec, &float::truncate(*value)?),
        ('d' | 'i' | 'u' | 'o' | 'x' | 'X', _) => {
            let needed = if "diu".contains(notation) {
                "a real number"
            } else {
                "an integer"
            };
            let int = value.as_big().ok_or_else(|| {
                Error::type_error(format!(
                    "%{notation} format: {needed} is required, not {}",
                    value.type_name()
                ))
            })?;
            return spec.integer(vm, &int).map(Some);
        }
        ('e' | 'E' | 'f' | 'F' | 'g' | 'G', _) => {
            return spec.float(vm, number::to_float(value)?).map(Some);
        }
        _ => return Ok(None),
    };
    (spec.align, spec.zero_padded) = (spec.align.or(Some('>')), false);
    spec.text(vm, &text).map(Some)
}
