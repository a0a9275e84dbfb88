//! The builtin functions that make or advance an iterator.

use subproblem_syntax::BinaryOp;

use super::functions::passes;
use super::{MANY, flag, number, required};
use crate::{Args, Builtin, Error, ExceptionKind, Interpreter, Iter, Result, Value};

pub(super) static FUNCTIONS: &[Builtin] = table! {
    "enumerate"(0..=2, "iterable", "start") => enumerate,
    "filter"(2..=2) => |vm, args| filter(vm, args, "filter", true),
    "iter"(1..=2) => iter,
    "map"(2..=MANY) => map,
    "next"(1..=2) => next,
    "reversed"(1..=1) => reversed,
    "zip"(0..=MANY, "strict") => zip,
};

fn enumerate(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut count = Value::from(number::to_integer(
        args.either(1, "start").unwrap_or(&Value::Int(0)),
    )?);
    let mut items = vm.iterate(required(args, 0, "iterable")?)?;
    Ok(Value::iterator("enumerate", move |vm| {
        let Some(item) = items.next(vm)? else {
            return Ok(None);
        };
        let following = vm.binary(BinaryOp::Add, &count, &Value::Int(1))?;
        Ok(Some(Value::tuple([
            std::mem::replace(&mut count, following),
            item,
        ])))
    }))
}

/// The items for which a predicate gives `wanted`.
pub(super) fn filter(
    vm: &mut Interpreter,
    args: Args<'_>,
    name: &'static str,
    wanted: bool,
) -> Result<Value> {
    let (predicate, mut items) = (args[0].clone(), vm.iterate(&args[1])?);
    Ok(Value::iterator(name, move |vm| {
        while let Some(item) = items.next(vm)? {
            if passes(vm, &predicate, &item)? == wanted {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn iter(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let Some(sentinel) = args.get(1).cloned() else {
        return Ok(vm.iterate(&args[0])?.into_value());
    };
    let source = args[0].clone();
    Ok(Value::iterator("callable_iterator", move |vm| {
        let item = vm.call(&source, &[])?;
        Ok((!vm.equal(&sentinel, &item)?).then_some(item))
    }))
}

pub(super) fn iterate_all(vm: &mut Interpreter, iterables: &[Value]) -> Result<Vec<Iter>> {
    iterables
        .iter()
        .map(|iterable| vm.iterate(iterable))
        .collect()
}

/// Fills `row` with the next item of each source, as far as the first that has none.
fn next_row(vm: &mut Interpreter, sources: &mut [Iter], row: &mut Vec<Value>) -> Result<bool> {
    row.clear();
    for source in sources {
        match source.next(vm)? {
            Some(item) => row.push(item),
            None => return Ok(false),
        }
    }
    Ok(!row.is_empty())
}

fn map(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (function, mut sources) = (args[0].clone(), iterate_all(vm, &args[1..])?);
    let mut row = Vec::new();
    Ok(Value::iterator("map", move |vm| {
        if !next_row(vm, &mut sources, &mut row)? {
            return Ok(None);
        }
        match vm.call(&function, &row) {
            // As in `map(next, iterators)`.
            Err(error) if error.is(ExceptionKind::StopIteration) => Ok(None),
            item => item.map(Some),
        }
    }))
}

fn zip(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (mut sources, strict) = (iterate_all(vm, &args)?, flag(vm, args.keyword("strict"))?);
    let mut row = Vec::new();
    Ok(Value::iterator("zip", move |vm| {
        if next_row(vm, &mut sources, &mut row)? {
            return Ok(Some(Value::tuple(row.drain(..))));
        }
        if strict && !row.is_empty() {
            return Err(uneven(row.len(), "shorter"));
        }
        for (position, source) in sources.iter_mut().enumerate().skip(1) {
            if strict && source.next(vm)?.is_some() {
                return Err(uneven(position, "longer"));
            }
        }
        Ok(None)
    }))
}

fn uneven(position: usize, how: &str) -> Error {
    let others = if position == 1 {
        " 1".to_owned()
    } else {
        format!("s 1-{position}")
    };
    Error::value_error(format!(
        "zip() argument {} is {how} than argument{others}",
        position + 1
    ))
}

pub(super) fn next(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let item = match &args[0] {
        Value::Iterator(lazy) => lazy.next(vm)?,
        other => match vm.call_special(other, "__next__", &[]) {
            Ok(None) => {
                let found = other.type_name();
                return Err(Error::type_error(format!(
                    "'{found}' object is not an iterator"
                )));
            }
            Err(error) if error.is(ExceptionKind::StopIteration) && args.len() == 2 => None,
            item => item?,
        },
    };
    item.or_else(|| args.get(1).cloned())
        .ok_or_else(|| Error::raise(ExceptionKind::StopIteration, ""))
}

fn reversed(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let sequence = match &args[0] {
        Value::List(_) | Value::Tuple(_) | Value::Str(_) | Value::Bytes(_) | Value::Range(_) => {
            args[0].clone()
        }
        row if row.as_packed_row().is_some() => row.clone(),
        Value::Deque(deque) => return Ok(super::deque_iterator(deque, true)),
        Value::Dict(_) | Value::View(_) => {
            return Ok(vm.iterate(&args[0])?.backwards().into_value());
        }
        Value::Instance(_) if args[0].is_iterable() => {
            match vm.call_special(&args[0], "__reversed__", &[])? {
                Some(iterator) => return Ok(iterator),
                None => Value::list(vm.collect(&args[0])?),
            }
        }
        other => {
            return Err(Error::type_error(format!(
                "'{}' object is not reversible",
                other.type_name()
            )));
        }
    };
    let mut positions = (0..vm.len(&sequence)?).rev();
    Ok(Value::iterator("reversed", move |_| {
        Ok(positions.next().and_then(|at| sequence.item_at(at)))
    }))
}
