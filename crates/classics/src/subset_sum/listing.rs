//! The exact search: list the sums of two parts of the numbers, and match them up.
//!
//! With sorted lists, the parts are two halves. With bit sets they are the greedy choice, from the
//! smallest number up, and the rest, and a match is an exchange between them. The greedy choice is
//! short by less than the largest number, m. If any exchange makes that up, or comes nearest, one
//! of at most m numbers each way does: ordered well, its running balance stays within m of zero and
//! need never repeat. A longer exchange is such a one plus balanced ones that are no longer, and
//! each of those gives a further match. So for k matches, sums beyond k m² don't matter.

use std::cmp::Ordering;

use super::bit_sets::BitSet;
use super::meet_in_the_middle::SortedList;
use super::sums::{Run, Sums};
use crate::budget::Meter;
use crate::{Budget, Result};

/// Lists of indexes, each ascending. The nearest are given only if there is no match.
#[derive(Default)]
pub(super) struct Found {
    pub matches: Vec<Vec<usize>>,
    pub below: Option<Vec<usize>>,
    pub above: Option<Vec<usize>>,
}

impl Found {
    pub fn matches(matches: Vec<Vec<usize>>) -> Self {
        Self {
            matches,
            ..Self::default()
        }
    }

    pub fn nearest(below: Option<Vec<usize>>, above: Option<Vec<usize>>) -> Self {
        Self {
            below,
            above,
            ..Self::default()
        }
    }
}

pub(super) struct Listing<'a> {
    nums: &'a [u128],
    target: u128,
    wanted: usize,
    /// The indexes of the numbers that a match or a nearest total could use, smallest first.
    order: Vec<usize>,
    /// How many of those the greedy choice takes, and their sum.
    greedy: usize,
    greedy_sum: u128,
    /// No greater total is of interest.
    ceiling: u128,
}

impl<'a> Listing<'a> {
    pub fn new(nums: &'a [u128], target: u128, wanted: usize) -> Self {
        let mut order: Vec<usize> = (0..nums.len()).filter(|&index| nums[index] > 0).collect();
        order.sort_by_key(|&index| nums[index]);
        let (mut greedy, mut greedy_sum) = (0, 0);
        while let Some(&index) = order.get(greedy)
            && greedy_sum + nums[index] <= target
        {
            (greedy, greedy_sum) = (greedy + 1, greedy_sum + nums[index]);
        }
        let fitting = order.partition_point(|&index| nums[index] <= target);
        let next = order.get(greedy).map(|&index| greedy_sum + nums[index]);
        let alone = order.get(fitting).map(|&index| nums[index]);
        let ceiling = next.into_iter().chain(alone).min().unwrap_or(target);
        order.retain(|&index| nums[index] <= ceiling);
        Self {
            nums,
            target,
            wanted,
            order,
            greedy,
            greedy_sum,
            ceiling,
        }
    }

    /// About the work of [`Self::run`], or more.
    pub fn steps(&self) -> u128 {
        bit_set_steps(&self.sides()).min(list_steps(&self.halves()))
    }

    /// The runs in the greedy choice and those outside it, each with the most that need move.
    fn sides(&self) -> [(Vec<Run<'_>>, u128); 2] {
        let largest = self.order.last().map_or(0, |&index| self.nums[index]);
        let exchanges = self.wanted as u128 - u128::from(self.greedy_sum == self.target);
        let reach = largest.saturating_mul(largest).saturating_mul(exchanges);
        let (inside, outside) = self.order.split_at(self.greedy);
        [(inside, self.greedy_sum), (outside, self.ceiling)]
            .map(|(indexes, most)| (Run::all(self.nums, indexes), most.min(reach)))
    }

    /// Two lists of runs with about as many sums. The largest come first, since few of them fit.
    fn halves(&self) -> [Vec<Run<'_>>; 2] {
        let (mut halves, mut bits) = ([Vec::new(), Vec::new()], [0.0, 0.0]);
        for run in Run::all(self.nums, &self.order).into_iter().rev() {
            let half = usize::from(bits[1] < bits[0]);
            bits[half] += (run.indexes.len() as f64 + 1.0).log2();
            halves[half].push(run);
        }
        halves
    }

    /// Finds `wanted` matches, or all that there are, by whichever search should be faster.
    pub fn run(&self, budget: &Budget) -> Result<Found> {
        let (sides, halves) = (self.sides(), self.halves());
        let bytes = BitSet::bytes(sides[0].1) + BitSet::bytes(sides[1].1);
        let mut meter = budget.meter();
        if budget.check_memory(bytes).is_ok() && bit_set_steps(&sides) <= list_steps(&halves) {
            budget.admit(bit_set_steps(&sides), bytes)?;
            let removable = BitSet::new(&sides[0].0, sides[0].1 as usize, budget)?;
            let addable = BitSet::new(&sides[1].0, sides[1].1 as usize, budget)?;
            let kept = removable.ascending().map(|sum| self.greedy_sum - sum);
            self.pair(
                addable.ascending(),
                kept,
                &mut meter,
                |added, kept, wanted, meter| {
                    let removals = removable.subsets(self.greedy_sum - kept, wanted, meter)?;
                    let additions = addable.subsets(added, wanted, meter)?;
                    join(
                        &self.order[..self.greedy],
                        &removals,
                        &additions,
                        wanted,
                        meter,
                    )
                },
            )
        } else {
            let left = SortedList::new(&halves[0], self.ceiling, 0, budget)?;
            let right = SortedList::new(&halves[1], self.ceiling, left.ascending().len(), budget)?;
            self.pair(
                left.ascending(),
                right.ascending().rev(),
                &mut meter,
                |low, high, wanted, meter| {
                    let (lows, highs) = (
                        left.subsets(low, wanted, meter)?,
                        right.subsets(high, wanted, meter)?,
                    );
                    join(&[], &lows, &highs, wanted, meter)
                },
            )
        }
    }

    /// Walks two lists of sums towards each other. `subsets` gives the ways to make a pair.
    fn pair(
        &self,
        mut rising: impl Iterator<Item = u128>,
        mut falling: impl Iterator<Item = u128>,
        meter: &mut Meter,
        subsets: impl Fn(u128, u128, usize, &mut Meter) -> Result<Vec<Vec<usize>>>,
    ) -> Result<Found> {
        let mut matches = Vec::new();
        let (mut below, mut above) = (None, None);
        let (mut next_low, mut next_high) = (rising.next(), falling.next());
        while let (Some(low), Some(high)) = (next_low, next_high) {
            meter.spend(1)?;
            let total = low + high;
            match total.cmp(&self.target) {
                Ordering::Less => {
                    if below.is_none_or(|(best, _)| total > best) {
                        below = Some((total, low));
                    }
                    next_low = rising.next();
                }
                Ordering::Greater => {
                    if above.is_none_or(|(best, _)| total < best) {
                        above = Some((total, low));
                    }
                    next_high = falling.next();
                }
                Ordering::Equal => {
                    matches.extend(subsets(low, high, self.wanted - matches.len(), meter)?);
                    next_low = rising.next().filter(|_| matches.len() < self.wanted);
                }
            }
        }
        if !matches.is_empty() {
            return Ok(Found::matches(matches));
        }
        let mut one = |pair: Option<(u128, u128)>| match pair {
            Some((total, low)) => subsets(low, total - low, 1, meter).map(|mut ways| ways.pop()),
            None => Ok(None),
        };
        Ok(Found::nearest(one(below)?, one(above)?))
    }
}

fn bit_set_steps(sides: &[(Vec<Run>, u128); 2]) -> u128 {
    let steps = sides
        .iter()
        .map(|(runs, limit)| BitSet::steps(runs, *limit));
    steps.fold(0, u128::saturating_add)
}

fn list_steps([left, right]: &[Vec<Run>; 2]) -> u128 {
    SortedList::steps(left).saturating_add(SortedList::steps(right))
}

/// Up to `wanted` unions of `base` with one subset from each list. An index met twice is left out.
fn join(
    base: &[usize],
    firsts: &[Vec<usize>],
    seconds: &[Vec<usize>],
    wanted: usize,
    meter: &mut Meter,
) -> Result<Vec<Vec<usize>>> {
    let pairs = firsts
        .iter()
        .flat_map(|first| seconds.iter().map(move |second| (first, second)));
    let union = |(first, second): (&Vec<usize>, &Vec<usize>)| {
        let mut indexes = [base, first, second].concat();
        indexes.sort_unstable();
        let indexes: Vec<usize> = (indexes.chunk_by(usize::eq))
            .filter_map(|same| (same.len() == 1).then_some(same[0]))
            .collect();
        meter.hold(&indexes).map(|()| indexes)
    };
    pairs.take(wanted).map(union).collect()
}
