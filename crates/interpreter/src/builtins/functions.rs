//! The builtin functions that give one value.

use std::slice;

use subproblem_syntax::{BinaryOp, CompareOp, UnaryOp};

use super::container::sort;
use super::modules::system;
use super::number::{self, integer, round};
use super::text::{format, repr, text};
use super::{MANY, flag, given, keyed, required, types};
use crate::{Args, Builtin, Error, ExceptionKind, Interpreter, Result, Value};

pub(super) static FUNCTIONS: &[Builtin] = table! {
    "abs"(1..=1) => abs,
    "all"(1..=1) => |vm, args| Ok((!finds(vm, &args[0], false)?).into()),
    "any"(1..=1) => |vm, args| Ok(finds(vm, &args[0], true)?.into()),
    "ascii"(1..=1) => |vm, args| Ok(repr::ascii(vm, &args[0])?.into()),
    "bin"(1..=1) => |vm, args| in_base(vm, &args[0], "#b"),
    "callable"(1..=1) => |_, args| Ok(is_callable(&args[0]).into()),
    "chr"(1..=1) => |_, args| Ok(character(&args[0])?.into()),
    "divmod"(2..=2) => divmod,
    "exit"(0..=1) => system::exit,
    "format"(1..=2) => format::builtin,
    "getattr"(2..=3) => |vm, args| attribute_or(vm, args, args.get(2)),
    "hasattr"(2..=2) => has_attribute,
    "hash"(1..=1) => |_, args| Ok(hash(&args[0])?.into()),
    "hex"(1..=1) => |vm, args| in_base(vm, &args[0], "#x"),
    "id"(1..=1) => id,
    "input"(0..=1) => system::input,
    "isinstance"(2..=2) => |_, args| Ok(types::is_instance(&args[0], &args[1])?.into()),
    "issubclass"(2..=2) => |_, args| Ok(types::is_subclass(&args[0], &args[1])?.into()),
    "len"(1..=1) => |vm, args| vm.length_of(&args[0]),
    "max"(1..=MANY, "key", "default") => |vm, args| extreme(vm, args, "max", CompareOp::Gt),
    "min"(1..=MANY, "key", "default") => |vm, args| extreme(vm, args, "min", CompareOp::Lt),
    "oct"(1..=1) => |vm, args| in_base(vm, &args[0], "#o"),
    "open"(0..=MANY, "**") => system::open,
    "ord"(1..=1) => ord,
    "pow"(0..=3, "base", "exp", "mod") => pow,
    "print"(0..=MANY, "sep", "end", "file", "flush") => system::print,
    "quit"(0..=1) => system::exit,
    "repr"(1..=1) => |vm, args| Ok(vm.repr(&args[0])?.into()),
    "round"(0..=2, "number", "ndigits") => round::builtin,
    "sorted"(1..=1, "key", "reverse") => sorted,
    "sum"(1..=2, "start") => sum,
};

pub(super) fn abs(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    match &args[0] {
        Value::Float(float) => Ok(float.abs().into()),
        Value::Complex(number) => number::complex::abs(number),
        Value::Int(0..) => Ok(args[0].clone()),
        row if row.array_dtype().is_some() => {
            vm.call(&super::NUMPY.member("absolute").unwrap_or_default(), &args)
        }
        int if number::is_number(int.plain()) => {
            let negative = vm.less(int, &Value::Int(0))?;
            vm.unary(if negative { UnaryOp::Neg } else { UnaryOp::Pos }, int)
        }
        other => vm.call_special(other, "__abs__", &[])?.ok_or_else(|| {
            Error::type_error(format!(
                "bad operand type for abs(): '{}'",
                other.type_name()
            ))
        }),
    }
}

/// Whether some item has this truth value.
fn finds(vm: &mut Interpreter, iterable: &Value, truth: bool) -> Result<bool> {
    let mut items = vm.iterate(iterable)?;
    while let Some(item) = items.next(vm)? {
        if vm.truth(&item)? == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

fn in_base(vm: &mut Interpreter, int: &Value, spec: &str) -> Result<Value> {
    if let (Value::Int(small @ 0..), "#b") = (int, spec) {
        return Ok(format!("{small:#b}").into());
    }
    Ok(format::format(vm, &number::to_integer(int)?.into(), spec)?.into())
}

pub(super) fn is_callable(value: &Value) -> bool {
    matches!(
        value,
        Value::Builtin(_) | Value::Function(_) | Value::Method(_) | Value::Class(_)
    ) || value.special("__call__").is_some()
}

pub(super) fn character(code: &Value) -> Result<char> {
    match code.to_index()? {
        code @ 0..0x11_0000 => {
            char::from_u32(code as u32).ok_or_else(|| Error::unsupported("a surrogate in a string"))
        }
        _ => Err(Error::value_error("chr() arg not in range(0x110000)")),
    }
}

fn ord(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    Err(Error::type_error(match &args[0] {
        Value::Str(text) | Value::Bytes(text) if text.len() == 1 => {
            return Ok(Value::Int(text.char_at(0) as i64));
        }
        Value::Str(text) | Value::Bytes(text) => format!(
            "ord() expected a character, but string of length {} found",
            text.len()
        ),
        other => format!(
            "ord() expected string of length 1, but {} found",
            other.type_name()
        ),
    }))
}

fn divmod(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    if args.iter().any(|it| matches!(it, Value::Instance(_))) {
        return Err(Error::unsupported("`divmod` of an instance"));
    } else if !args.iter().all(number::is_number) {
        let (left, right) = (args[0].type_name(), args[1].type_name());
        let message = format!("unsupported operand type(s) for divmod(): '{left}' and '{right}'");
        return Err(Error::type_error(message));
    }
    if args.iter().any(|it| matches!(it, Value::Float(_))) && !vm.truth(&args[1])? {
        return Err(Error::zero_division("float divmod()"));
    }
    let quotient = vm.binary(BinaryOp::FloorDiv, &args[0], &args[1])?;
    Ok(Value::tuple([
        quotient,
        vm.binary(BinaryOp::Mod, &args[0], &args[1])?,
    ]))
}

fn pow(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (base, exponent) = (required(args, 0, "base")?, required(args, 1, "exp")?);
    let Some(modulus) = given(args.either(2, "mod")) else {
        return vm.binary(BinaryOp::Pow, base, exponent);
    };
    match [base, exponent, modulus].map(Value::as_big) {
        [Some(base), Some(exponent), Some(modulus)] => {
            Ok(integer::modular_power(vm, base, exponent, modulus)?.into())
        }
        _ => Err(Error::type_error(
            "pow() 3rd argument not allowed unless all arguments are integers",
        )),
    }
}

fn attribute_or(vm: &mut Interpreter, args: Args<'_>, default: Option<&Value>) -> Result<Value> {
    match (vm.attribute(&args[0], text(&args[1])?), default) {
        (Err(error), Some(default)) if error.is(ExceptionKind::AttributeError) => {
            Ok(default.clone())
        }
        (found, _) => found,
    }
}

fn has_attribute(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let absent = Value::list(Vec::new());
    Ok((!attribute_or(vm, args, Some(&absent))?.is(&absent)).into())
}

/// CPython's hash where that is the same in every run, and any valid one where it is not.
fn hash(value: &Value) -> Result<i64> {
    match value {
        _ if let Some(hash) = value.fixed_hash() => Ok(hash),
        Value::Str(text) | Value::Bytes(text) if text.is_empty() => Ok(0),
        _ if value.special("__hash__").is_some() => Err(Error::unsupported(
            "`hash` of an object that defines `__hash__`",
        )),
        _ => Ok((value.key_hash()? >> 1) as i64),
    }
}

fn id(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    vm.has_compared_copies |= vm.tells_from_copy(&args[0]);
    match &args[0] {
        Value::None => Ok(Value::Int(8)),
        other => other
            .address()
            .map(Value::from)
            .ok_or_else(|| Error::unsupported("`id` of a number")),
    }
}

/// `min` and `max`: the first item that no other `beats`.
fn extreme(vm: &mut Interpreter, args: Args<'_>, name: &str, beats: CompareOp) -> Result<Value> {
    if let ([Value::Int(a), Value::Int(b)], []) = (args.positional, args.keywords) {
        return Ok(Value::Int(if beats == CompareOp::Gt {
            *a.max(b)
        } else {
            *a.min(b)
        }));
    }
    let (key, default) = (given(args.keyword("key")), args.keyword("default"));
    let mut best: Option<(Value, Value)> = None;
    let mut consider = |vm: &mut Interpreter, item: Value| {
        let rank = keyed(vm, key, &item)?;
        if best
            .as_ref()
            .map_or(Ok(true), |(top, _)| vm.compare(beats, &rank, top))?
        {
            best = Some((rank, item));
        }
        Ok(())
    };
    match args.positional {
        [iterable] => super::for_each(vm, iterable, consider)?,
        _ if default.is_some() => {
            let message =
                format!("Cannot specify a default for {name}() with multiple positional arguments");
            return Err(Error::type_error(message));
        }
        items => items
            .iter()
            .try_for_each(|item| consider(vm, item.clone()))?,
    }
    let empty = || Error::value_error(format!("{name}() arg is an empty sequence"));
    best.map(|(_, item)| item)
        .or_else(|| default.cloned())
        .ok_or_else(empty)
}

fn sorted(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut items = vm.collect(&args[0])?;
    let reverse = flag(vm, args.keyword("reverse"))?;
    sort::sort(vm, &mut items, given(args.keyword("key")), reverse)?;
    Ok(Value::list(items))
}

fn sum(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let start = args.either(1, "start").unwrap_or(&Value::Int(0));
    if start.as_str().is_some() {
        return Err(Error::type_error(
            "sum() can't sum strings [use ''.join(seq) instead]",
        ));
    }
    if let (&Value::Int(start), Value::List(items)) = (start, &args[0]) {
        let add = |total: i64, item: &Value| total.checked_add(item.as_int()?);
        if let Some(total) = items.borrow().iter().try_fold(start, add) {
            vm.poll()?;
            return Ok(Value::Int(total));
        }
    }
    if vm.dialect.summation != crate::Summation::Plain {
        let items = vm.collect(&args[0])?;
        return vm.compensated_sum(start, items);
    }
    fold(vm, BinaryOp::Add, start, &args[0])
}

/// Combines `start` with each item in turn.
pub(super) fn fold(
    vm: &mut Interpreter,
    op: BinaryOp,
    start: &Value,
    iterable: &Value,
) -> Result<Value> {
    let mut total = start.clone();
    super::for_each(vm, iterable, |vm, item| {
        total = vm.binary(op, &total, &item)?;
        Ok(())
    })?;
    Ok(total)
}

/// Whether an item passes the predicate of `filter`, which may be `None`.
pub(super) fn passes(vm: &mut Interpreter, predicate: &Value, item: &Value) -> Result<bool> {
    let verdict = match predicate {
        Value::None => return vm.truth(item),
        _ => vm.call(predicate, slice::from_ref(item))?,
    };
    vm.truth(&verdict)
}
