//! The built-in types, each of which is the builtin that constructs it.

use std::rc::Rc;

use super::container::{dict, set};
use super::modules::collections;
use super::number::{complex, parse};
use super::text::bytes::as_text;
use super::{MANY, flag};
use crate::{Args, Builtin, DictKind, Error, Interpreter, Range, Result, Slice, Value};

pub(super) static TYPES: &[Builtin] = table! {
    "int"(0..=2, "base") => parse::int,
    "bool"(0..=1) => |vm, args| Ok(flag(vm, args.first())?.into()),
    "complex"(0..=2, "real", "imag") => complex::construct,
    "dict"(0..=1, "**") => |vm, args| dict::construct(vm, DictKind::Plain, args),
    "float"(0..=1) => parse::float,
    "frozenset"(0..=1) => |vm, args| match args.first() {
        Some(frozen @ Value::FrozenSet(_)) => Ok(frozen.clone()),
        items => set::gather(vm, items).map(Value::FrozenSet),
    },
    "list"(0..=1) => |vm, args| Ok(Value::list(items(vm, args)?)),
    "range"(1..=3) => range,
    "set"(0..=1) => |vm, args| set::gather(vm, args.first()).map(Value::Set),
    "slice"(1..=3) => slice,
    "str"(0..=2) => str,
    "tuple"(0..=1) => tuple,
    "type"(1..=3) => |_, args| if args.len() == 1 { type_of(&args[0]) } else { refuse() },
};

/// The types that have no name among the builtins.
static UNNAMED: &[Builtin] = table! {
    "NoneType"(0..=0) => |_, _| Ok(Value::None),
    "function"(0..=MANY) => |_, _| refuse(),
    "generator"(0..=MANY) => |_, _| refuse(),
};

fn refuse() -> Result<Value> {
    Err(Error::unsupported("making a type or a function by a call"))
}

pub(super) fn all() -> impl Iterator<Item = &'static Builtin> {
    TYPES
        .iter()
        .chain(collections::MODULE.functions)
        .chain(UNNAMED)
}

pub(super) fn is_type(builtin: &Builtin) -> bool {
    all().any(|class| std::ptr::eq(class, builtin))
}

fn items(vm: &mut Interpreter, args: Args<'_>) -> Result<Vec<Value>> {
    args.first()
        .map_or(Ok(Vec::new()), |iterable| vm.collect(iterable))
}

fn tuple(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    Ok(match args.first() {
        Some(tuple @ Value::Tuple(_)) => tuple.clone(),
        Some(Value::List(list)) => Value::tuple(list.borrow().iter().cloned()),
        _ => Value::tuple(items(vm, args)?),
    })
}

fn str(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    Ok(match args.first() {
        Some(encoded) if args.len() == 2 => {
            as_text(encoded).ok_or_else(|| Error::type_error("only bytes can be decoded"))?
        }
        None => "".into(),
        Some(text @ Value::Str(_)) => text.clone(),
        Some(other) => vm.str(other)?.into(),
    })
}

fn range(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let bound = |position: usize, default| match args.get(position) {
        Some(Value::Big(_)) => Err(Error::unsupported("a range beyond 64 bits")),
        bound => super::index_or(bound, default),
    };
    let (start, stop) = if args.len() == 1 {
        (0, bound(0, 0)?)
    } else {
        (bound(0, 0)?, bound(1, 0)?)
    };
    match bound(2, 1)? {
        0 => Err(Error::value_error("range() arg 3 must not be zero")),
        step => Ok(Range { start, stop, step }.into()),
    }
}

fn slice(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let part = |position: usize| args.get(position).cloned().unwrap_or_default();
    let (start, stop) = if args.len() == 1 {
        (Value::None, part(0))
    } else {
        (part(0), part(1))
    };
    Ok(Value::Slice(Rc::new(Slice {
        start,
        stop,
        step: part(2),
    })))
}

pub(super) fn type_of(value: &Value) -> Result<Value> {
    if let Value::Instance(instance) = value {
        return Ok(Value::Class(Rc::clone(&instance.class)));
    }
    let name = match value {
        Value::Builtin(builtin) if is_type(builtin) => "type",
        _ => value.type_name(),
    };
    let class = all().find(|class| class.name == name).map(Value::Builtin);
    class.ok_or_else(|| Error::unsupported(format!("the type `{name}`")))
}

pub(super) fn is_instance(value: &Value, classes: &Value) -> Result<bool> {
    // Where the type has no name here, no type that a program can name describes the value either.
    let class = type_of(value).unwrap_or(Value::Builtin(&UNNAMED[1]));
    is_subclass(&class, classes)
}

pub(super) fn is_subclass(class: &Value, classes: &Value) -> Result<bool> {
    Ok(match (class, classes) {
        (_, Value::Tuple(options)) => {
            for option in options.iter() {
                if crate::deep(|| is_subclass(class, option))? {
                    return Ok(true);
                }
            }
            false
        }
        (Value::Class(class), Value::Class(other)) => class.is_subclass(other),
        (Value::Builtin(_), Value::Class(_)) => false,
        (Value::Class(_) | Value::Builtin(_), Value::Builtin(other)) if other.name == "object" => {
            true
        }
        (_, Value::Builtin(other)) if !is_type(other) => {
            return Err(Error::unsupported(format!(
                "testing for the type `{}`",
                other.name
            )));
        }
        (Value::Class(class), Value::Builtin(other)) => {
            other.name == "tuple" && super::is_record(class)
        }
        (Value::Builtin(class), Value::Builtin(other)) => {
            class.name == other.name
                || matches!(
                    (class.name, other.name),
                    ("bool", "int") | ("defaultdict" | "Counter" | "OrderedDict", "dict")
                )
        }
        _ => {
            return Err(Error::type_error(
                "isinstance() arg 2 must be a type, a tuple of types, or a union",
            ));
        }
    })
}
