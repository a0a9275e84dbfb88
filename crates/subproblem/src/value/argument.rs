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
        let argument = match lists_of_ints(text.get()) {
            Some(argument) => argument,
            None => Argument::Any(serde_json::from_str(text.get()).map_err(D::Error::custom)?),
        };
        Ok(Self(argument))
    }
}

/// The ints of a text that is known to be JSON, if it is a list of them or a list of such lists.
fn lists_of_ints(json: &str) -> Option<Argument> {
    let items = json.strip_prefix('[')?.strip_suffix(']')?.trim_ascii();
    if !items.starts_with('[') {
        return ints(items.as_bytes()).map(Argument::Ints);
    }
    let rows = items.strip_suffix(']')?.split(']').map(|row| {
        let row = row.trim_ascii_start().trim_start_matches(',');
        ints(row.trim_ascii_start().strip_prefix('[')?.as_bytes())
    });
    rows.collect::<Option<_>>().map(Argument::Rows)
}

/// The items between a list's brackets, if each has only a sign and a few digits.
fn ints(items: &[u8]) -> Option<Vec<i64>> {
    let commas = items.iter().filter(|&&byte| byte == b',').count();
    let (mut ints, mut at) = (Vec::with_capacity(commas + 1), 0);
    while let Some(&byte) = items.get(at) {
        let is_negative = match byte {
            b'-' => true,
            b'0'..=b'9' => false,
            b',' | b' ' | b'\t' | b'\r' | b'\n' => {
                at += 1;
                continue;
            }
            _ => return None,
        };
        at += usize::from(is_negative);
        let (first, mut magnitude) = (at, 0_i64);
        while let Some(digit @ b'0'..=b'9') = items.get(at) {
            magnitude = magnitude
                .wrapping_mul(10)
                .wrapping_add((digit - b'0').into());
            at += 1;
        }
        (at - first <= i64::MAX.ilog10() as usize).then_some(())?;
        ints.push(if is_negative { -magnitude } else { magnitude });
    }
    Some(ints)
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
            "[999999999999999999, -999999999999999999]",
            "[9999999999999999999]",
            "[1e2]",
            "[ [ 1 ,\n2 ] ,\t[ ] ]",
            "[1, [2]]",
            "[[[1]]]",
            "[[1], 2, [3]]",
            r#"[[1], "[2]"]"#,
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
