//! The methods of `str` that make another string.

use super::bytes::{bytes, check_encoding};
use super::classes::{is_cased, is_space};
use super::{template, text, this};
use crate::builtins::container::dict;
use crate::builtins::functions::character;
use crate::builtins::{MANY, given, index_or};
use crate::{Args, Builtin, Error, ExceptionKind, Interpreter, Result, Table, Value, width};

pub static METHODS: &[Builtin] = table! {
    "join"(2..=2) => join,
    "strip"(1..=2) => |_, args| Ok(this(args)?.trim_matches(strippable(args)?).into()),
    "lstrip"(1..=2) => |_, args| Ok(this(args)?.trim_start_matches(strippable(args)?).into()),
    "rstrip"(1..=2) => |_, args| Ok(this(args)?.trim_end_matches(strippable(args)?).into()),
    "replace"(3..=4) => replace,
    "lower"(1..=1) => |_, args| Ok(this(args)?.to_lowercase().into()),
    "upper"(1..=1) => |_, args| Ok(this(args)?.to_uppercase().into()),
    "swapcase"(1..=1) => |_, args| recase(args, |_, c| c.is_lowercase()),
    "capitalize"(1..=1) => |_, args| recase(args, |before, _| before.is_none()),
    "title"(1..=1) => |_, args| recase(args, |before, _| !before.is_some_and(is_cased)),
    "removeprefix"(2..=2) => |_, args| {
        Ok(this(args)?.strip_prefix(text(&args[1])?).unwrap_or(this(args)?).into())
    },
    "removesuffix"(2..=2) => |_, args| {
        Ok(this(args)?.strip_suffix(text(&args[1])?).unwrap_or(this(args)?).into())
    },
    "ljust"(2..=3) => |vm, args| justify(vm, args, |_, _| 0),
    "rjust"(2..=3) => |vm, args| justify(vm, args, |padding, _| padding),
    "center"(2..=3) => |vm, args| {
        justify(vm, args, |padding, width| padding / 2 + (padding & width & 1))
    },
    "zfill"(2..=2) => zero_fill,
    "expandtabs"(1..=2, "tabsize") => expand_tabs,
    "encode"(1..=3, "encoding", "errors") => |_, args| {
        check_encoding(args)?;
        bytes(this(args)?.as_bytes())
    },
    "translate"(2..=2) => translate,
    "format"(1..=MANY, "**") => template::format,
};

/// `str.maketrans`
pub static MAKE_TRANSLATION: Builtin = Builtin::new("maketrans", 1..=3, make_translation);

/// Appends to a string, unless that would pass the memory limit.
pub fn append(vm: &Interpreter, whole: &mut String, part: &str) -> Result<()> {
    vm.reserve(whole.len() + part.len(), 1)?;
    whole.push_str(part);
    Ok(())
}

/// `count` copies of a character, unless that would pass the memory limit.
pub fn run_of(vm: &Interpreter, fill: char, count: usize) -> Result<String> {
    vm.reserve(count, 2 * fill.len_utf8())?;
    Ok(fill.to_string().repeat(count))
}

fn join(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    if !args[1].is_iterable() {
        return Err(Error::type_error("can only join an iterable"));
    }
    let (separator, mut joined) = (this(args)?, String::new());
    for (position, item) in vm.collect(&args[1])?.iter().enumerate() {
        let part = item.as_str().ok_or_else(|| {
            let found = item.type_name();
            Error::type_error(format!(
                "sequence item {position}: expected str instance, {found} found"
            ))
        })?;
        joined.push_str(if position > 0 { separator } else { "" });
        append(vm, &mut joined, part)?;
    }
    Ok(joined.into())
}

fn strippable<'a>(args: Args<'a>) -> Result<impl Fn(char) -> bool + 'a> {
    let chosen = given(args.positional.get(1)).map(text).transpose()?;
    Ok(move |c| chosen.map_or_else(|| is_space(c), |chosen| chosen.contains(c)))
}

fn replace(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (whole, old, new) = (this(args)?, text(&args[1])?, text(&args[2])?);
    let most = usize::try_from(index_or(args.get(3), -1)?).unwrap_or(usize::MAX);
    vm.reserve(whole.matches(old).take(most).count(), new.len())?;
    Ok(whole.replacen(old, new, most).into())
}

/// Sets the case of each character, given the one before it.
fn recase(args: Args<'_>, is_upper: fn(Option<char>, char) -> bool) -> Result<Value> {
    let (mut result, mut before) = (String::new(), None);
    for c in this(args)?.chars() {
        // These have a title case of their own, or a lower case that depends on their neighbours.
        if c.to_uppercase().len() > 1 || matches!(c, 'Σ' | 'Ǆ'..='ǌ' | 'Ǳ'..='ǳ' | 'ა'..='ჿ')
        {
            return Err(Error::unsupported(format!("this change of case of `{c}`")));
        }
        if is_upper(before.replace(c), c) {
            result.extend(c.to_uppercase());
        } else {
            result.extend(c.to_lowercase());
        }
    }
    Ok(result.into())
}

/// The width asked for, and how many characters the receiver is short of it.
fn shortfall(args: Args<'_>) -> Result<(usize, usize)> {
    let width = width::count(args[1].to_index()?);
    Ok((width, width.saturating_sub(this(args)?.chars().count())))
}

fn justify(
    vm: &mut Interpreter,
    args: Args<'_>,
    on_left: fn(usize, usize) -> usize,
) -> Result<Value> {
    let fill = args.get(2).map_or(Ok(" "), text)?.parse();
    let fill = fill
        .map_err(|_| Error::type_error("The fill character must be exactly one character long"))?;
    let (width, padding) = shortfall(args)?;
    let left = on_left(padding, width);
    Ok([
        &run_of(vm, fill, left)?,
        this(args)?,
        &run_of(vm, fill, padding - left)?,
    ]
    .concat()
    .into())
}

fn zero_fill(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let whole = this(args)?;
    let (sign, digits) = whole.split_at(whole.starts_with(['+', '-']).into());
    Ok([sign, &run_of(vm, '0', shortfall(args)?.1)?, digits]
        .concat()
        .into())
}

fn expand_tabs(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let size = width::count(index_or(args.either(1, "tabsize"), 8)?);
    let (mut result, mut column) = (String::new(), 0_usize);
    for c in this(args)?.chars() {
        if c == '\t' {
            let spaces = column.checked_rem(size).map_or(0, |used| size - used);
            append(vm, &mut result, &run_of(vm, ' ', spaces)?)?;
        } else {
            result.push(c);
        }
        column = if matches!(c, '\t' | '\n' | '\r') {
            0
        } else {
            column + 1
        };
    }
    Ok(result.into())
}

fn code(c: char) -> Value {
    Value::Int(c as i64)
}

fn translate(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut result = String::new();
    for c in this(args)?.chars() {
        match vm.item(&args[1], &code(c)) {
            Err(error) if error.is(ExceptionKind::LookupError) => result.push(c),
            Err(error) => return Err(error),
            Ok(Value::None) => {}
            Ok(Value::Str(part)) => append(vm, &mut result, part.as_str())?,
            Ok(other) => result.push(character(&other)?),
        }
    }
    Ok(result.into())
}

fn make_translation(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut table = Table::default();
    if let [mapping] = args.positional {
        for (key, value) in dict::entries(dict::this(mapping)?) {
            let long = |_| Error::value_error("string keys in translate table must be of length 1");
            let converted = key.as_str().map(|key| key.parse().map(code).map_err(long));
            table.insert(converted.unwrap_or(Ok(key))?, value)?;
        }
        return Ok(Value::dict(table));
    }
    if args[0].length() != args[1].length() {
        return Err(Error::value_error(
            "the first two maketrans arguments must have equal length",
        ));
    }
    for (from, to) in text(&args[0])?.chars().zip(text(&args[1])?.chars()) {
        table.insert(code(from), code(to))?;
    }
    for deleted in args.get(2).map_or(Ok(""), text)?.chars() {
        table.insert(code(deleted), Value::None)?;
    }
    Ok(Value::dict(table))
}
