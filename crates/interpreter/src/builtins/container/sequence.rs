//! What lists, tuples, strings and deques have in common.

use super::deque;
use crate::builtins::for_each;
use crate::{Args, Builtin, Error, Interpreter, List, Result, Slice, Value, width};

pub static METHODS: &[Builtin] = table! {
    "count"(2..=2) => count,
    "index"(2..=4) => index,
};

pub fn is_sequence(value: &Value) -> bool {
    matches!(
        value,
        Value::List(_) | Value::Tuple(_) | Value::Str(_) | Value::Deque(_)
    )
}

/// A sequence of the same type as `model`, which is no string.
fn like(model: &Value, items: Vec<Value>) -> Value {
    match model {
        Value::List(_) => Value::list(items),
        Value::Deque(model) => deque::bounded(items, model.borrow().limit),
        _ => Value::tuple(items),
    }
}

pub fn concatenate(vm: &mut Interpreter, left: &Value, right: &Value) -> Result<Value> {
    if std::mem::discriminant(left) != std::mem::discriminant(right) {
        let (kind, found) = (left.type_name(), right.type_name());
        return Err(Error::type_error(format!(
            "can only concatenate {kind} (not \"{found}\") to {kind}"
        )));
    }
    if let (Some(left), Some(right)) = (left.as_str(), right.as_str()) {
        vm.reserve(left.len() + right.len(), 1)?;
        return Ok([left, right].concat().into());
    }
    let length = vm.len(left)? + vm.len(right)?;
    vm.reserve(length, size_of::<Value>())?;
    Ok(match (left, right) {
        (Value::Tuple(a), Value::Tuple(b)) => Value::tuple(a.iter().chain(b.iter()).cloned()),
        (Value::List(a), Value::List(b)) => match List::deferred_sum(a, b) {
            Some(sum) => Value::List(sum.into()),
            None => Value::list([&a.borrow()[..], &b.borrow()[..]].concat()),
        },
        _ => like(left, [vm.collect(left)?, vm.collect(right)?].concat()),
    })
}

pub fn repeat(vm: &mut Interpreter, sequence: &Value, times: &Value) -> Result<Value> {
    if !matches!(times, Value::Int(_) | Value::Bool(_) | Value::Big(_)) {
        let found = times.type_name();
        return Err(Error::type_error(format!(
            "can't multiply sequence by non-int of type '{found}'"
        )));
    }
    let times = width::count(times.to_index()?);
    if let Some(text) = sequence.as_str() {
        vm.reserve(times, text.len())?;
        return Ok(text.repeat(times).into());
    }
    let items = vm.collect(sequence)?;
    vm.reserve(times, size_of_val(&items[..]))?;
    let mut repeated = Vec::with_capacity(items.len() * times);
    match &items[..] {
        [] => {}
        [only] => repeated.resize(times, only.clone()),
        _ => (0..times).for_each(|_| repeated.extend_from_slice(&items)),
    }
    Ok(like(sequence, repeated))
}

pub fn count(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    if let (Value::Range(range), Some(number)) = (&args[0], args[1].as_int()) {
        return Ok(Value::Int(range.contains(number).into()));
    }
    let mut count = 0_usize;
    for_each(vm, &args[0], |vm, item| {
        count += usize::from(vm.equal(&item, &args[1])?);
        Ok(())
    })?;
    Ok(count.into())
}

/// Where `args[1]` first is in `args[0]`, between the bounds that follow them, if any.
pub fn position(vm: &mut Interpreter, args: Args<'_>) -> Result<Option<usize>> {
    let bound = |position: usize| args.get(position).cloned().unwrap_or_default();
    let slice = Slice {
        start: bound(2),
        stop: bound(3),
        step: Value::None,
    };
    let window = slice.positions(vm.len(&args[0])?)?;
    for position in window.start as usize..window.stop as usize {
        vm.poll()?;
        if let Some(item) = args[0].item_at(position)
            && vm.equal(&item, &args[1])?
        {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

fn index(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    if let (Value::Range(range), Some(number), 2) = (&args[0], args[1].as_int(), args.len()) {
        if !range.contains(number) {
            return Err(absent(vm, &args[0], &args[1]));
        }
        let steps = number.abs_diff(range.start) / range.step.unsigned_abs();
        return Ok(dashu_int::IBig::from(steps).into());
    }
    match (position(vm, args)?, &args[0]) {
        (Some(position), _) => Ok(position.into()),
        (None, Value::Tuple(_)) => Err(Error::value_error("tuple.index(x): x not in tuple")),
        (None, sequence) => Err(absent(vm, sequence, &args[1])),
    }
}

pub fn absent(vm: &mut Interpreter, sequence: &Value, item: &Value) -> Error {
    match vm.repr(item) {
        Ok(shown) => Error::value_error(format!("{shown} is not in {}", sequence.type_name())),
        Err(error) => error,
    }
}

/// Where `insert` puts an item: an index out of bounds means the nearer end.
pub fn insertion_point(index: &Value, length: usize) -> Result<usize> {
    let (index, length) = (index.to_index()?, length as i64);
    Ok((if index < 0 { index + length } else { index }).clamp(0, length) as usize)
}
