//! Evaluates a line of states, each of which may call only the one before it.

use subproblem_recurrence::Array;

use super::{Domain, Evaluator};
use crate::formula::{Formula, Op};

/// An int or an infinity, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extended {
    Below,
    Word(i64),
    Above,
}

/// The last state, with its value.
struct Previous(Option<([i64; 2], i64)>);

impl Domain for Previous {
    /// `None` for any other float.
    type Value = Option<Extended>;

    fn int(value: i64) -> Self::Value {
        Some(Extended::Word(value))
    }

    fn word(value: &Self::Value) -> Option<i64> {
        match *value {
            Some(Extended::Word(value)) => Some(value),
            _ => None,
        }
    }

    fn binary(&mut self, op: Op, a: &Self::Value, b: &Self::Value) -> Option<Self::Value> {
        let (a, b) = ((*a)?, (*b)?);
        Some(match op {
            Op::Min => Some(a.min(b)),
            Op::Max => Some(a.max(b)),
            Op::Less => Self::int((a < b).into()),
            Op::Equal => Self::int((a == b).into()),
            _ => return None,
        })
    }

    fn call(&mut self, arguments: &mut dyn Iterator<Item = &Self::Value>) -> Option<Self::Value> {
        let (state, value) = self.0?;
        arguments
            .map(Self::word)
            .eq(state.map(Some))
            .then(|| Self::int(value))
    }

    fn float() -> Self::Value {
        None
    }
}

/// The value of each state, if all are ints that fit a word.
pub fn chain(
    formula: &Formula,
    arrays: &[Array],
    states: impl Iterator<Item = [i64; 2]>,
) -> Option<Vec<i64>> {
    let mut evaluator = Evaluator::new(formula, arrays, Previous(None));
    for (value, node) in evaluator.values.iter_mut().zip(&formula.nodes) {
        match node.number() {
            Some(f64::INFINITY) => *value = Some(Extended::Above),
            Some(f64::NEG_INFINITY) => *value = Some(Extended::Below),
            _ => {}
        }
    }
    let value = |state: [i64; 2]| {
        let value = Previous::word(&evaluator.evaluate(state.map(Previous::int))?)?;
        evaluator.domain.0 = Some((state, value));
        Some(value)
    };
    states.map(value).collect()
}
