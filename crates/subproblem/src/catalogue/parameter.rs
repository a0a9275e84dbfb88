//! What a problem's arguments are, and how each kind is read.

use std::fmt::{self, Display};

use serde_json::{Value, json};

use super::error::excerpt;
use super::{Error, number};

/// An argument that a problem takes. `Display` gives its name, in brackets if it is optional.
#[derive(Debug)]
pub struct Parameter {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
    /// The value when none is given, in the notation of the command line.
    pub(super) default: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Natural,
    Naturals,
    Integer,
    Integers,
    /// Rows of integers.
    Grid,
    /// Rows of 0 and 1.
    Obstacles,
    Pairs,
    Modulus,
    Keypad,
    /// Optional, read by the problem's own code, and unknown to its recurrence.
    SolverOnly,
}

impl Parameter {
    pub(super) const fn new(name: &'static str, kind: Kind) -> Self {
        Self {
            name,
            kind,
            default: None,
        }
    }

    pub(super) const fn or(mut self, default: &'static str) -> Self {
        self.default = Some(default);
        self
    }

    /// Its name, in camel case.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it must be given.
    pub fn is_required(&self) -> bool {
        self.default.is_none() && self.kind != Kind::SolverOnly
    }

    /// Puts a value into plain JSON: `10**3` becomes 1000, and a lone number a list if one is due.
    pub(super) fn tidy(&self, mut value: Value) -> Value {
        if !matches!(self.kind, Kind::Keypad | Kind::SolverOnly) {
            number::evaluate_all(&mut value);
        }
        match (self.kind, value) {
            (Kind::Naturals | Kind::Integers, number @ Value::Number(_)) => json!([number]),
            (_, value) => value,
        }
    }

    /// The value as the recurrence takes it.
    pub(super) fn for_recurrence(&self, value: &Value) -> Result<Value, Error> {
        let place = &self.name;
        Ok(match self.kind {
            Kind::Natural => json!(u64::read(value, place)?),
            Kind::Naturals => json!(Vec::<u64>::read(value, place)?),
            Kind::Integer => json!(i64::read(value, place)?),
            Kind::Integers => json!(Vec::<i64>::read(value, place)?),
            Kind::Grid => json!(Vec::<Vec<i64>>::read(value, place)?),
            Kind::Obstacles => {
                let rows = Vec::<Vec<bool>>::read(value, place)?.into_iter();
                rows.map(|row| row.into_iter().map(u8::from).collect::<Value>())
                    .collect()
            }
            Kind::Pairs => json!(Vec::<[u64; 2]>::read(value, place)?),
            Kind::Modulus => json!(Option::<u64>::read(value, place)?),
            Kind::Keypad => json!(Keypad::read(value, place)?.0),
            Kind::SolverOnly => {
                let reason = "is taken only by the tuned solver, not by the recurrence";
                return Err(Error::invalid(place, reason));
            }
        })
    }
}

impl Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_required() {
            write!(formatter, "{}", self.name)
        } else {
            write!(formatter, "[{}]", self.name)
        }
    }
}

/// A type that an argument can be read as. `place` is what an error calls the value.
pub(super) trait Read: Sized {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error>;
}

pub(super) fn expected(what: impl Display, value: &Value, place: &dyn Display) -> Error {
    Error::invalid(place, format!("must be {what}, but is {}", excerpt(value)))
}

fn integer<T: TryFrom<i128>>(
    value: &Value,
    place: &dyn Display,
    least: i128,
    most: i128,
) -> Result<T, Error> {
    let whole = match value {
        Value::Number(number) => number::whole(number.as_str()),
        // Only an expression that is too large to evaluate is still text.
        Value::String(text) => number::evaluate(text),
        _ => None,
    };
    let Some(whole) = whole else {
        if value.is_array() {
            return Err(expected("one number, with no commas in it", value, place));
        }
        return Err(expected("a whole number", value, place));
    };
    T::try_from(whole).map_err(|_| match (whole < least, least) {
        (true, 0) => expected("0 or more", value, place),
        (true, _) => expected(format_args!("at least {least}"), value, place),
        (false, _) => expected(format_args!("at most {most}"), value, place),
    })
}

impl Read for u64 {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        integer(value, place, 0, Self::MAX.into())
    }
}

impl Read for i64 {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        integer(value, place, Self::MIN.into(), Self::MAX.into())
    }
}

impl Read for bool {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        match (value.as_bool(), u64::read(value, &"")) {
            (Some(flag), _) => Ok(flag),
            (_, Ok(bit @ (0 | 1))) => Ok(bit == 1),
            _ => Err(expected("0 or 1", value, place)),
        }
    }
}

impl<T: Read> Read for Option<T> {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        match value {
            Value::Null => Ok(None),
            Value::String(word) if word.eq_ignore_ascii_case("none") => Ok(None),
            value => T::read(value, place).map(Some),
        }
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        let Value::Array(items) = value else {
            return Err(expected(
                "a list, with commas between its items",
                value,
                place,
            ));
        };
        let read = |(index, item)| T::read(item, &format_args!("{place}[{index}]"));
        items.iter().enumerate().map(read).collect()
    }
}

impl<T: Read, const LENGTH: usize> Read for [T; LENGTH] {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        let wrong_length = |_| expected(format_args!("a list of {LENGTH} numbers"), value, place);
        Vec::read(value, place)?.try_into().map_err(wrong_length)
    }
}

/// The rows of a keypad, given as `123/456`, as a list of rows, or as a list of lists of keys.
pub(super) struct Keypad(pub(super) Vec<String>);

impl Read for Keypad {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        let rows = match value {
            Value::Array(_) => Vec::<KeypadRow>::read(value, place)?
                .into_iter()
                .map(|row| row.0)
                .collect(),
            _ => KeypadRow::read(value, place)?
                .0
                .split('/')
                .map(str::to_owned)
                .collect(),
        };
        Ok(Self(rows))
    }
}

struct KeypadRow(String);

impl Read for KeypadRow {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        Ok(Self(match value {
            Value::String(keys) => keys.clone(),
            Value::Number(keys) => keys.to_string(),
            _ => Vec::<char>::read(value, place)?.into_iter().collect(),
        }))
    }
}

impl Read for char {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        let label = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        match label.as_str() {
            "" | "null" | "-1" => Ok(' '),
            label => label
                .parse()
                .map_err(|_| expected("one character, or null for a gap", value, place)),
        }
    }
}
