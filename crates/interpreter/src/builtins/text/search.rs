//! The methods of `str` that look into a string or take it apart.

use super::classes::{self, is_cased, is_line_break, is_space};
use super::{text, this};
use crate::builtins::{flag, given, index_or};
use crate::{Args, Builtin, Error, Interpreter, Result, Slice, Value, width};

pub static METHODS: &[Builtin] = table! {
    "startswith"(2..=4) => |_, args| {
        has_affix(args, "startswith", |text, affix| text.starts_with(affix))
    },
    "endswith"(2..=4) => |_, args| has_affix(args, "endswith", |text, affix| text.ends_with(affix)),
    "count"(2..=4) => count,
    "find"(2..=4) => |_, args| Ok(find(args, Side::Left)?.unwrap_or(Value::Int(-1))),
    "rfind"(2..=4) => |_, args| Ok(find(args, Side::Right)?.unwrap_or(Value::Int(-1))),
    "index"(2..=4) => |_, args| find(args, Side::Left)?.ok_or_else(not_found),
    "rindex"(2..=4) => |_, args| find(args, Side::Right)?.ok_or_else(not_found),
    "split"(1..=3, "sep", "maxsplit") => |vm, args| split(vm, args, Side::Left),
    "rsplit"(1..=3, "sep", "maxsplit") => |vm, args| split(vm, args, Side::Right),
    "splitlines"(1..=2, "keepends") => split_lines,
    "partition"(2..=2) => |_, args| partition(args, Side::Left),
    "rpartition"(2..=2) => |_, args| partition(args, Side::Right),
    "isdigit"(1..=1) => |_, args| all(args, classes::is_digit),
    "isnumeric"(1..=1) => |_, args| all(args, classes::is_numeric),
    "isdecimal"(1..=1) => |_, args| all(args, |c| Ok(classes::is_decimal(c))),
    "isalpha"(1..=1) => |_, args| all(args, |c| Ok(classes::is_letter(c))),
    "isalnum"(1..=1) => |_, args| all(args, |c| Ok(classes::is_letter(c) || c.is_numeric())),
    "isspace"(1..=1) => |_, args| all(args, |c| Ok(is_space(c))),
    "islower"(1..=1) => |_, args| all_cased(args, char::is_lowercase),
    "isupper"(1..=1) => |_, args| all_cased(args, char::is_uppercase),
    "istitle"(1..=1) => is_title,
    "isascii"(1..=1) => |_, args| Ok(this(args)?.is_ascii().into()),
    "isprintable"(1..=1) => |_, args| Ok(this(args)?.chars().all(classes::is_printable).into()),
};

/// The end from which a string is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

fn not_found() -> Error {
    Error::value_error("substring not found")
}

/// The part of the receiver between the optional bounds `args[2..]`, and the position of its first
/// character. There is none, not even an empty one, if the bounds cross.
fn window<'a>(args: Args<'a>) -> Result<Option<(&'a str, usize)>> {
    let (whole, length) = (this(args)?, args[0].length().unwrap_or(0));
    let bound = |position: usize| args.get(position).cloned().unwrap_or_default();
    let slice = Slice {
        start: bound(2),
        stop: bound(3),
        step: Value::None,
    };
    // Positions are clamped to the length, which would hide a start that is beyond it.
    let beyond = slice
        .start
        .as_big()
        .is_some_and(|start| start > length.into());
    let positions = slice.positions(length)?;
    let (start, stop) = (positions.start as usize, positions.stop as usize);
    let offset = |position: usize| match whole.len() == length {
        true => position,
        false => whole
            .char_indices()
            .nth(position)
            .map_or(whole.len(), |(at, _)| at),
    };
    Ok((!beyond && start <= stop).then(|| (&whole[offset(start)..offset(stop)], start)))
}

fn has_affix(args: Args<'_>, name: &str, test: fn(&str, &str) -> bool) -> Result<Value> {
    let affixes = match &args[1] {
        Value::Tuple(affixes) => affixes,
        _ => &args[1..2],
    };
    let window = window(args)?;
    for affix in affixes {
        let affix = affix.as_str().ok_or_else(|| {
            let found = affix.type_name();
            Error::type_error(format!(
                "{name} first arg must be str or a tuple of str, not {found}"
            ))
        })?;
        if window.is_some_and(|(part, _)| test(part, affix)) {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

fn count(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let needle = text(&args[1])?;
    Ok(window(args)?
        .map_or(0, |(part, _)| part.matches(needle).count())
        .into())
}

fn find(args: Args<'_>, side: Side) -> Result<Option<Value>> {
    let needle = text(&args[1])?;
    Ok(window(args)?.and_then(|(part, start)| {
        let at = if side == Side::Left {
            part.find(needle)
        } else {
            part.rfind(needle)
        };
        Some((start + part[..at?].chars().count()).into())
    }))
}

fn separator(value: &Value) -> Result<&str> {
    Some(text(value)?)
        .filter(|text| !text.is_empty())
        .ok_or_else(|| Error::value_error("empty separator"))
}

fn strings<'a>(vm: &Interpreter, pieces: impl Iterator<Item = &'a str>) -> Result<Vec<Value>> {
    let mut strings = Vec::new();
    for piece in pieces {
        vm.poll()?;
        vm.push(&mut strings, piece.into())?;
    }
    Ok(strings)
}

fn split(vm: &mut Interpreter, args: Args<'_>, side: Side) -> Result<Value> {
    let whole = this(args)?;
    let cuts = width::natural(index_or(args.either(2, "maxsplit"), -1)?);
    let most = cuts.map_or(usize::MAX, |cuts| cuts.saturating_add(1));
    let mut pieces = match (
        given(args.either(1, "sep")).map(separator).transpose()?,
        side,
    ) {
        (Some(separator), Side::Left) => strings(vm, whole.splitn(most, separator))?,
        (Some(separator), Side::Right) => strings(vm, whole.rsplitn(most, separator))?,
        (None, _) => strings(vm, words(whole, most, side))?,
    };
    if side == Side::Right {
        pieces.reverse();
    }
    Ok(Value::list(pieces))
}

/// At most so many words, of which the last is all that remains.
fn words(mut rest: &str, most: usize, side: Side) -> impl Iterator<Item = &str> {
    (1..=most).map_while(move |number| {
        let (trimmed, cut);
        if side == Side::Left {
            trimmed = rest.trim_start_matches(is_space);
            cut = trimmed.split_once(is_space);
        } else {
            trimmed = rest.trim_end_matches(is_space);
            cut = trimmed
                .rsplit_once(is_space)
                .map(|(before, word)| (word, before));
        }
        let word;
        (word, rest) = cut.filter(|_| number < most).unwrap_or((trimmed, ""));
        (!word.is_empty()).then_some(word)
    })
}

fn split_lines(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (mut rest, keep_ends) = (this(args)?, flag(vm, args.either(1, "keepends"))?);
    let lines = std::iter::from_fn(|| {
        let end = rest.find(is_line_break).unwrap_or(rest.len());
        let width = if rest[end..].starts_with("\r\n") {
            2
        } else {
            1
        };
        let line;
        (line, rest) = rest.split_at(rest.ceil_char_boundary(end + width));
        (!line.is_empty()).then(|| if keep_ends { line } else { &line[..end] })
    });
    strings(vm, lines).map(Value::list)
}

fn partition(args: Args<'_>, side: Side) -> Result<Value> {
    let (whole, separator) = (this(args)?, separator(&args[1])?);
    let around = |(before, after)| [before, separator, after];
    let parts = match side {
        Side::Left => whole.split_once(separator).map_or([whole, "", ""], around),
        Side::Right => whole.rsplit_once(separator).map_or(["", "", whole], around),
    };
    Ok(Value::tuple(parts.map(Value::from)))
}

fn all(args: Args<'_>, test: fn(char) -> Result<bool>) -> Result<Value> {
    let whole = this(args)?;
    let failure = whole
        .chars()
        .map(test)
        .find(|verdict| !matches!(verdict, Ok(true)));
    failure.unwrap_or(Ok(!whole.is_empty())).map(Value::Bool)
}

fn all_cased(args: Args<'_>, test: fn(char) -> bool) -> Result<Value> {
    let mut cased = this(args)?.chars().filter(|&c| is_cased(c)).peekable();
    Ok((cased.peek().is_some() && cased.all(test)).into())
}

fn is_title(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut words = this(args)?
        .split(|c| !is_cased(c))
        .filter(|word| !word.is_empty())
        .peekable();
    let is_titled = |word: &str| {
        word.char_indices()
            .all(|(at, c)| c.is_lowercase() == (at > 0))
    };
    Ok((words.peek().is_some() && words.all(is_titled)).into())
}
