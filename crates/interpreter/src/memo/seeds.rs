//! What a hand-made memo holds before its first call.

use std::rc::Rc;

use subproblem_syntax::Constant;

use crate::analysis::{Pattern, Seed};
use crate::{DictKind, Interpreter, Value};

/// With more entries than this, the memo is a table of data, and not a list of base cases.
const MOST_SEEDS: usize = 16;

#[derive(Default)]
pub(super) struct Contents {
    pub(super) seeds: Vec<Seed>,
    /// The least length of a list at each depth.
    pub(super) shape: Vec<usize>,
    /// The number of values looked at.
    pub(super) size: usize,
}

impl Interpreter {
    /// Reads a memo, and says whether it has the form that the look-up expects.
    pub(super) fn read_memo(
        &mut self,
        pattern: &Pattern,
        memo: &Value,
        contents: &mut Contents,
    ) -> bool {
        match memo {
            Value::None => pattern.makes_its_own,
            _ if pattern.probe.is_dict => self.read_dict(pattern, memo, contents).is_some(),
            _ => self
                .read_list(pattern, memo, &mut Vec::new(), contents)
                .is_some(),
        }
    }

    fn read_dict(
        &mut self,
        pattern: &Pattern,
        memo: &Value,
        contents: &mut Contents,
    ) -> Option<()> {
        let Value::Dict(dict) = memo else { return None };
        let mapping = dict.borrow();
        let can_be_seeded = pattern.spelled.is_empty() && mapping.table.len() <= MOST_SEEDS;
        let is_ordinary = pattern.depth() == 1
            && match mapping.kind {
                DictKind::Plain => true,
                DictKind::Default(_) | DictKind::Counter => !pattern.probe.catches_miss,
                DictKind::Ordered => false,
            };
        (is_ordinary && (can_be_seeded || mapping.table.is_empty())).then_some(())?;
        for (key, value) in mapping.table.iter() {
            let key = match (key, pattern.tuple_length()) {
                (Value::Tuple(parts), Some(length)) if parts.len() == length && length > 0 => {
                    parts.iter().map(constant).collect::<Option<_>>()?
                }
                (_, None) => vec![constant(key)?],
                _ => return None,
            };
            if self.is_hit(pattern, value)? {
                let value = constant(value)?;
                contents.seeds.push(Seed { key, value });
            }
        }
        Some(())
    }

    fn read_list(
        &mut self,
        pattern: &Pattern,
        memo: &Value,
        key: &mut Vec<Constant>,
        contents: &mut Contents,
    ) -> Option<()> {
        let Value::List(list) = memo else { return None };
        let (items, depth) = (list.borrow(), key.len());
        // Rows that are one list, as `[[-1] * n] * m` makes them, share their entries.
        (pattern.tuple_length().is_none() && (depth == 0 || Rc::strong_count(list) == 1))
            .then_some(())?;
        contents
            .shape
            .resize(contents.shape.len().max(depth + 1), usize::MAX);
        contents.shape[depth] = contents.shape[depth].min(items.len());
        contents.size += items.len();
        let mut miss: Option<&Value> = None;
        for (position, item) in items.iter().enumerate() {
            if miss.is_some_and(|miss| miss.is(item)) {
                continue;
            }
            key.push(Constant::Int(position as i64));
            if key.len() < pattern.depth() {
                self.read_list(pattern, item, key, contents)?;
            } else if self.is_hit(pattern, item)? {
                let (key, value) = (key.clone(), constant(item)?);
                contents.seeds.push(Seed { key, value });
                (contents.seeds.len() <= MOST_SEEDS).then_some(())?;
            } else {
                miss = Some(item);
            }
            key.pop();
        }
        Some(())
    }

    fn is_hit(&mut self, pattern: &Pattern, value: &Value) -> Option<bool> {
        constant(value)?;
        let answer = match &pattern.probe.comparison {
            Some((op, other)) => self.compare(*op, value, &Value::of_constant(other)?),
            None if pattern.probe.asks_truth => self.truth(value),
            None => Ok(true),
        };
        Some(answer.ok()? == pattern.probe.hit)
    }
}

fn constant(value: &Value) -> Option<Constant> {
    Some(match value {
        Value::None => Constant::None,
        Value::Bool(truth) => Constant::Bool(*truth),
        Value::Int(number) => Constant::Int(*number),
        Value::Float(number) if !number.is_nan() => Constant::Float(*number),
        Value::Str(text) => Constant::Str(text.as_str().into()),
        _ => return None,
    })
}
