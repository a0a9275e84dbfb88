//! What the captured data really holds.

use std::cell::RefCell;

use num_integer::gcd;
use rustc_hash::FxHashMap;
use subproblem_recurrence::{Array, ArrayId};

use crate::interval::Interval;
use crate::linear::Linear;

/// Rows this short are usually records, whose fields have ranges of their own.
const WIDEST_RECORD: i64 = 8;

/// The elements that a load may read.
#[derive(Clone, Copy)]
pub struct Column {
    pub values: Interval,
    /// Each value minus its own offset, which orders jumps such as `f(next[i])`.
    pub leads: Interval,
}

/// The arrays, with each column scanned at most once.
pub struct Data<'a> {
    pub arrays: &'a [Array],
    columns: RefCell<FxHashMap<(ArrayId, i64, i64), Column>>,
}

impl<'a> Data<'a> {
    pub fn new(arrays: &'a [Array]) -> Self {
        Self {
            arrays,
            columns: RefCell::default(),
        }
    }

    pub fn column(&self, array: ArrayId, offset: Option<&Linear>) -> Column {
        let Array::Ints(values) = &self.arrays[array.0] else {
            return Column {
                values: Interval::ALL,
                leads: Interval::ALL,
            };
        };
        let step = offset.map_or(1, |offset| {
            offset.terms.iter().fold(0, |step, term| gcd(step, term.1))
        });
        let (step, first) = match offset {
            Some(offset) if (2..=WIDEST_RECORD).contains(&step) => {
                (step, offset.constant.rem_euclid(step.into()) as i64)
            }
            _ => (1, 0),
        };
        *self
            .columns
            .borrow_mut()
            .entry((array, step, first))
            .or_insert_with(|| {
                let read = values.reader();
                let offsets = (first as usize..values.len()).step_by(step as usize);
                let values = span(offsets.clone().map(&read));
                // A lead that saturated is too large to be kept.
                let leads = span(offsets.map(|offset| read(offset).saturating_sub(offset as i64)));
                Column {
                    values,
                    leads: if leads.magnitude() < 1 << 40 {
                        leads
                    } else {
                        Interval::ALL
                    },
                }
            })
    }
}

fn span(values: impl Iterator<Item = i64>) -> Interval {
    let (low, high) = values.fold((i64::MAX, i64::MIN), |(low, high), value| {
        (low.min(value), high.max(value))
    });
    Interval {
        low: low.into(),
        high: high.into(),
    }
}
