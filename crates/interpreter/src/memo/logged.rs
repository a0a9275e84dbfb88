//! The calls in a log, in the order in which each first came.
//!
//! A loop mostly calls with ints that move by fixed steps. Such a *progression* is kept as one entry,
//! so that a million calls take no more room or hashing than one.

use super::cache::flatten;
use super::store::{KEYWORDS, Memo, Slot, exact_hash, indistinguishable};
use crate::{Args, Builtin, Keyword, Result, Value};

/// Stands in a key between the first call of a progression, and its steps and length.
static STEPS: Builtin = Builtin::new("steps", 0..=0, |_, _| Ok(Value::None));

/// Fewer calls than this are kept one by one, where a repeat of any of them is found again.
const SHORTEST_PROGRESSION: i64 = 8;

#[derive(Default)]
pub(super) struct Roots {
    /// Each distinct call or progression, with the number of times that it came.
    closed: Memo,
    /// The latest calls, which come after those.
    open: Progression,
}

#[derive(Default)]
struct Progression {
    first: Vec<Value>,
    /// What each call adds to each int. They are set by the second call.
    steps: Vec<i64>,
    length: i64,
}

impl Progression {
    /// Takes a call, if it is the next.
    #[inline]
    fn take(&mut self, key: &[Value]) -> bool {
        if self.length == 0 || key.len() != self.first.len() {
            return false;
        }
        let mut parts = self.first.iter().zip(key).zip(&mut self.steps);
        let is_next = parts.all(|((first, part), step)| match (first, part) {
            (Value::Int(first), Value::Int(part)) => {
                if self.length == 1 {
                    *step = part.wrapping_sub(*first);
                }
                first.wrapping_add(step.wrapping_mul(self.length)) == *part
            }
            _ => indistinguishable(first, part),
        });
        self.length += i64::from(is_next);
        is_next
    }

    fn keys(&self) -> impl Iterator<Item = Vec<Value>> {
        (0..self.length).map(|index| {
            let parts = self.first.iter().zip(&self.steps);
            let moved = parts.map(|(first, step)| match first {
                Value::Int(first) => Value::Int(first.wrapping_add(step.wrapping_mul(index))),
                _ => first.clone(),
            });
            moved.collect()
        })
    }

    fn as_key(&self) -> Vec<Value> {
        let numbers = self.steps.iter().chain([&self.length]);
        let rest = [Value::Builtin(&STEPS)].into_iter();
        let rest = rest.chain(numbers.map(|&number| Value::Int(number)));
        self.first.iter().cloned().chain(rest).collect()
    }

    /// The reverse of [`Self::as_key`]. Any other key is one call.
    fn of_key(key: &[Value]) -> Self {
        let mut parts = key.split(|part| part.is(&Value::Builtin(&STEPS)));
        let first = parts.next().unwrap_or_default().to_vec();
        let numbers = parts.next().unwrap_or_default().iter();
        let mut steps: Vec<i64> = numbers.filter_map(Value::as_int).collect();
        let length = steps.pop().unwrap_or(1);
        steps.resize(first.len(), 0);
        Self {
            first,
            steps,
            length,
        }
    }
}

impl Roots {
    pub(super) fn is_empty(&self) -> bool {
        self.closed.len() == 0 && self.open.length == 0
    }

    /// Adds a call. If the order of all the calls matters, a repeat is kept apart from the first.
    #[inline]
    pub(super) fn add(&mut self, args: Args<'_>, is_ordered: bool) {
        let key = flatten(args);
        if !self.open.take(&key) {
            self.close(is_ordered);
            self.open.first.extend_from_slice(&key);
            self.open.steps.resize(key.len(), 0);
            self.open.length = 1;
        }
    }

    /// Adds the calls of a sweep after its first, as a progression for each run of its inner loop.
    pub(super) fn add_sweep(&mut self, sweep: &crate::seam::Sweep) {
        let Some((&inner, outer)) = sweep.loops.split_last() else {
            return;
        };
        for mut row in 0..outer.iter().map(|&slot| sweep.side(slot)).product() {
            let (mut first, skipped) = (sweep.corners[0].clone(), i64::from(row == 0));
            let mut advance =
                |slot: usize, by| first[slot] = Value::Int(first[slot].as_int().unwrap_or(0) + by);
            advance(inner, skipped);
            for &slot in outer.iter().rev() {
                advance(slot, row % sweep.side(slot));
                row /= sweep.side(slot);
            }
            self.close(false);
            self.open = Progression {
                steps: (0..first.len())
                    .map(|slot| i64::from(slot == inner))
                    .collect(),
                first,
                length: sweep.side(inner) - skipped,
            };
        }
    }

    fn close(&mut self, is_ordered: bool) {
        let Self { closed, open } = self;
        let mut count = |key: &[Value]| {
            let entry = if is_ordered {
                closed.append(crate::value::mix(0, closed.len() as u64), key)
            } else {
                let hash = exact_hash(key, &|_| true).unwrap_or(0);
                closed.entry(hash, key, indistinguishable)
            };
            match closed.slot(entry) {
                Slot::Done(Value::Int(times)) => *times += 1,
                slot => *slot = Slot::Done(Value::Int(1)),
            }
        };
        match open.length {
            1 => count(&open.first),
            ..SHORTEST_PROGRESSION => open.keys().for_each(|key| count(&key)),
            _ => count(&open.as_key()),
        }
        open.first.clear();
        open.steps.clear();
        open.length = 0;
    }

    /// Makes each call as many times as it came.
    pub(super) fn replay(
        mut self,
        is_ordered: bool,
        mut call: impl FnMut(Args<'_>) -> Result<Value>,
    ) -> Result<()> {
        self.close(is_ordered);
        for entry in 0..self.closed.len() as u32 {
            let times = match self.closed.slot(entry) {
                Slot::Done(Value::Int(times)) => *times,
                _ => 0,
            };
            for key in Progression::of_key(self.closed.key(entry)).keys() {
                let mut parts = key.split(|part| part.is(&Value::Builtin(&KEYWORDS)));
                let positional = parts.next().unwrap_or_default();
                let keywords: Vec<Keyword> = (parts.next().unwrap_or_default().chunks(2))
                    .map(|pair| (pair[0].as_str().unwrap_or_default().into(), pair[1].clone()))
                    .collect();
                let args = Args {
                    positional,
                    keywords: &keywords,
                };
                for _ in 0..times {
                    call(args)?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replayed(calls: &[[i64; 2]], is_ordered: bool) -> (usize, Vec<[i64; 2]>) {
        let (mut roots, mut made) = (Roots::default(), Vec::new());
        for &[row, column] in calls {
            let key = [row.into(), "text".into(), column.into()];
            roots.add(Args::new(&key), is_ordered);
        }
        let entries = roots.closed.len();
        let note = |args: Args<'_>| {
            assert_eq!(args[1].as_str(), Some("text"));
            made.push([0, 2].map(|slot| args[slot].as_int().unwrap()));
            Ok(Value::None)
        };
        assert!(roots.replay(is_ordered, note).is_ok());
        (entries, made)
    }

    #[test]
    fn progressions_give_back_their_calls() {
        let grid = (0..30).flat_map(|row| (0..100).rev().map(move |column| [row, 3 * column]));
        let odd = [[i64::MIN, 0], [i64::MAX, 0], [5, 5], [7, 1], [2, 2]];
        let calls: Vec<_> = grid.chain(odd).collect();
        for is_ordered in [false, true] {
            let (entries, made) = replayed(&calls, is_ordered);
            assert!(entries <= 30 + odd.len());
            assert_eq!(made, calls);
        }
    }

    #[test]
    fn repeats_keep_their_number() {
        let mut calls: Vec<_> = (0..5000).map(|turn| [turn % 50, 0]).collect();
        assert_eq!(replayed(&calls, true).1, calls);
        let (entries, mut made) = replayed(&calls, false);
        made.sort_unstable();
        calls.sort_unstable();
        assert_eq!((entries, made), (1, calls));
    }
}
