//! Arguments that are read from JSON, with their lists of ints kept as words.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::Value;

/// An argument for [`Call::keyword_from_json`](crate::Call::keyword_from_json), which `serde_json`
/// reads as it would a [`Value`].
///
/// A list of ints, or a list of those, is read more quickly and takes a quarter of the memory.
///
/// ```
/// use subproblem::{Call, JsonArgument};
///
/// let coins: JsonArgument = serde_json::from_str("[1, 5, 10]")?;
/// let call = Call::function("fewest").keyword_from_json("coins", coins);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct JsonArgument(pub(crate) Argument);

/// An argument of a call.
#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Ints(Vec<i64>),
    Rows(Vec<Vec<i64>>),
    Any(Value),
}

impl<'de> Deserialize<'de> for JsonArgument {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Box::<RawValue>::deserialize(deserializer)?;
        (serde_json::from_str(text.get()).map(Argument::Ints))
            .or_else(|_| serde_json::from_str(text.get()).map(Argument::Rows))
            .or_else(|_| serde_json::from_str(text.get()).map(Argument::Any))
            .map(Self)
            .map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_stands_for_the_same_value() {
        let texts = [
            "[]",
            "[1, -2]",
            "[[1], []]",
            "[1, -0]",
            "[1, 2.0]",
            "[1, true]",
            "[[1], 2]",
            "[9223372036854775808]",
            "7",
        ];
        for text in texts {
            let value = match serde_json::from_str::<JsonArgument>(text).unwrap().0 {
                Argument::Ints(ints) => ints.into(),
                Argument::Rows(rows) => rows.into(),
                Argument::Any(value) => value,
            };
            assert_eq!(
                value,
                serde_json::from_str::<Value>(text).unwrap(),
                "{text}"
            );
        }
    }
}
