//! Sums as a sorted list, which suits few numbers: one half of Horowitz and Sahni's search.

use super::sums::{Run, Sums};
use crate::budget::bytes_of;
use crate::{Budget, Result};

/// What making and matching one sum costs, in steps of a bit set.
const STEPS_PER_SUM: u128 = 16;

/// Without padding, since the lists of these are nearly all of the memory.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Made {
    sum: u128,
    runs_needed: u32,
}

pub(super) struct SortedList<'a> {
    runs: &'a [Run<'a>],
    made: Vec<Made>,
}

impl<'a> SortedList<'a> {
    /// The work if all the sums are different.
    pub fn steps(runs: &[Run]) -> u128 {
        let counts = runs.iter().map(|run| run.indexes.len() as u128 + 1);
        counts.fold(STEPS_PER_SUM, u128::saturating_mul)
    }

    /// Lists the sums up to `limit`, while `held` others are in memory.
    pub fn new(runs: &'a [Run<'a>], limit: u128, held: usize, budget: &Budget) -> Result<Self> {
        let mut meter = budget.meter();
        let mut made = vec![Made {
            sum: 0,
            runs_needed: 0,
        }];
        for (runs_needed, run) in (1..).zip(runs) {
            for bundle in run.bundles() {
                let fitting = made.partition_point(|old| old.sum + bundle <= limit);
                budget.check_memory(bytes_of::<Made>(held + made.len() + fitting))?;
                meter.spend(made.len())?;
                merge(
                    &mut made,
                    fitting,
                    Made {
                        sum: bundle,
                        runs_needed,
                    },
                );
            }
        }
        Ok(Self { runs, made })
    }

    pub fn ascending(&self) -> impl DoubleEndedIterator<Item = u128> + ExactSizeIterator {
        self.made.iter().map(|made| made.sum)
    }
}

/// Adds the first `count` sums again with a `bundle` more, in place, from the top down.
fn merge(made: &mut Vec<Made>, mut count: usize, bundle: Made) {
    let mut old = made.len();
    made.reserve_exact(count);
    made.resize(old + count, bundle);
    // Writing stays above both places of reading, since `count <= old` and `old + count <= end`.
    let mut end = made.len();
    while count > 0 {
        let (kept, sum) = (made[old - 1], made[count - 1].sum + bundle.sum);
        end -= 1;
        made[end] = if kept.sum >= sum {
            kept
        } else {
            Made { sum, ..bundle }
        };
        old -= usize::from(kept.sum >= sum);
        count -= usize::from(kept.sum <= sum);
    }
    made.drain(old..end);
}

impl Sums for SortedList<'_> {
    fn runs(&self) -> &[Run<'_>] {
        self.runs
    }

    fn runs_needed(&self, sum: u128) -> Option<usize> {
        let place = self.made.binary_search_by_key(&sum, |made| made.sum).ok()?;
        Some(self.made[place].runs_needed as usize)
    }
}
