//! What the problems about a list of items share: names, and lists that go with the items.

use std::fmt::Display;

use serde_json::Value;

use super::error::excerpt;
use super::parameter::Read;
use super::{Arguments, Error};

/// Reads an optional list with an entry for each of `count` items. If `may_repeat`, a lone value
/// stands for all.
pub(super) fn read_list<T: Read + Clone>(
    arguments: &Arguments,
    name: &str,
    (items, count): (&str, usize),
    may_repeat: bool,
) -> Result<Option<Vec<T>>, Error> {
    let list: Vec<T> = match arguments.get(name) {
        None | Some(Value::Null) => return Ok(None),
        Some(Value::Array(_)) => arguments.read(name)?,
        Some(_) => vec![arguments.read(name)?; if may_repeat { count } else { 1 }],
    };
    check_length(name, list.len(), (items, count))?;
    Ok(Some(list))
}

pub(super) fn check_length(
    name: impl Display,
    length: usize,
    (items, count): (&str, usize),
) -> Result<(), Error> {
    if length == count {
        return Ok(());
    }
    let reason = format!("must be as long as `{items}` ({count}), but has length {length}");
    Err(Error::invalid(name, reason))
}

#[derive(Clone)]
pub(super) struct Name(pub String);

impl Name {
    pub fn on_one_line(&self) -> String {
        self.0.replace(['\n', '\t'], " ")
    }
}

impl Read for Name {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        match value {
            Value::String(name) => Ok(Self(name.clone())),
            Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err(Error::invalid(
                place,
                format!("must be text, but is {}", excerpt(value)),
            )),
        }
    }
}

/// What the items are called, if the user has said.
pub(super) struct Names(Option<Vec<Name>>);

impl Names {
    pub fn read(arguments: &Arguments, items: (&str, usize)) -> Result<Self, Error> {
        read_list(arguments, "names", items, false).map(Self)
    }

    pub fn get(&self, index: usize) -> String {
        match &self.0 {
            Some(names) => names[index].on_one_line(),
            None => format!("item {index}"),
        }
    }

    /// An object with the `items` and, if there are any, their `names`.
    pub fn json(&self, items: &[usize]) -> Value {
        let mut object = serde_json::json!({"items": items});
        if let Some(names) = &self.0 {
            object["names"] = items.iter().map(|&item| names[item].0.as_str()).collect();
        }
        object
    }

    /// Named items are somebody's own list, which is of no use cut short.
    pub fn outline(
        &self,
        headline: String,
        lines: impl ExactSizeIterator<Item = String>,
    ) -> String {
        match self.0 {
            Some(_) => lines.fold(headline, |list, line| list + "\n  " + &line),
            None => super::drawing::outline(headline, lines),
        }
    }
}
