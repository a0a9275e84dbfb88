//! `bytes`, as far as reading `sys.stdin.buffer` needs them.
//!
//! Only plain ASCII text is held, on which the methods of `bytes` and of `str` agree. So a bytes
//! object is a string under another type, and borrows its methods.

use std::rc::Rc;

use crate::builtins::{names, wrong_receiver};
use crate::{Args, Builtin, Error, Interpreter, Result, Str, Value};

macro_rules! borrowed {
    ($($name:literal)*) => {
        table! {
            "decode"(1..=3, "encoding", "errors") => |_, args| {
                check_encoding(args)?;
                as_text(&args[0]).ok_or_else(|| wrong_receiver("bytes", &args[0]))
            },
            $($name(1..=4) => |vm, args| through_text(vm, $name, args),)*
        }
    };
}

pub static METHODS: &[Builtin] = borrowed! {
    "split" "strip" "rstrip" "lstrip" "splitlines" "count" "find" "rfind" "index" "startswith"
    "endswith" "replace" "lower" "upper" "isdigit" "isalpha"
};

/// A bytes object, if the subset can hold it.
pub fn bytes(content: &[u8]) -> Result<Value> {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
    match std::str::from_utf8(content) {
        Ok(text) if content.iter().all(is_plain) => Ok(Value::Bytes(Rc::new(Str::new(text)))),
        _ => Err(Error::unsupported(
            "a bytes object that is not plain ASCII text",
        )),
    }
}

/// Refuses a call of `encode` or `decode` unless its encoding is known to keep ASCII as it is.
pub fn check_encoding(args: Args<'_>) -> Result<()> {
    let name = args
        .either(1, "encoding")
        .map_or(Ok("utf-8"), super::text)?;
    match name.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "utf8" | "ascii" | "latin1" => Ok(()),
        _ => Err(Error::only_in_cpython(format!("the encoding `{name}`"))),
    }
}

/// The string with the same content as a bytes object.
pub fn as_text(value: &Value) -> Option<Value> {
    match value {
        Value::Bytes(text) => Some(Value::Str(Rc::clone(text))),
        _ => None,
    }
}

/// The result of an operation on the text of bytes, with its strings turned back into bytes.
pub fn from_text(value: &Value) -> Value {
    match value {
        Value::Str(text) => Value::Bytes(Rc::clone(text)),
        Value::List(items) => Value::list(items.borrow().iter().map(from_text).collect()),
        _ => value.clone(),
    }
}

fn through_text(vm: &mut Interpreter, name: &str, args: Args<'_>) -> Result<Value> {
    let convert = |(position, argument): (usize, &Value)| match (argument, position) {
        (Value::Str(_), _) => Err(Error::type_error(
            "a bytes-like object is required, not 'str'",
        )),
        (Value::Int(byte @ 0..128), 1) if name != "splitlines" => {
            Ok(char::from(*byte as u8).into())
        }
        (Value::Tuple(_), _) => Err(Error::unsupported("a tuple of bytes as an argument")),
        _ => Ok(as_text(argument).unwrap_or_else(|| argument.clone())),
    };
    let arguments: Vec<Value> = args
        .iter()
        .enumerate()
        .map(convert)
        .collect::<Result<_>>()?;
    let method =
        names::method(&arguments[0], name).ok_or_else(|| wrong_receiver("bytes", &args[0]))?;
    method
        .call(vm, Args::new(&arguments))
        .map(|result| from_text(&result))
}
