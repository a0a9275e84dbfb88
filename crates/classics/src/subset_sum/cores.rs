//! Finds matches where they are plentiful, by a large neighbourhood search. It starts from a choice
//! that nearly adds up, searches exactly among a few amounts, the *core*, with all the others left
//! as they are, and moves to the nearest total found.

use std::collections::BTreeSet;

use super::bounds::Bounds;
use super::listing::Listing;
use crate::{Budget, Error, Result};

/// The binary logarithm of the number of choices in a core, and how many such cores may find
/// nothing new, from each start.
const SCHEDULE: [(usize, usize); 4] = [(24, 4), (24, 40), (32, 6), (40, 2)];

/// The search may fail for this part of the work of the exact one that it might save.
const SHARE_OF_PATIENCE: u128 = 4;

/// What choosing a core costs for each amount, in steps of a bit set.
const STEPS_PER_AMOUNT: u128 = 16;

/// How many amounts a start has more than the fewest that could do, or less than the most.
const LEEWAY: usize = 8;

/// Adds to `matches`, until there are `wanted` or the schedule is done.
pub(super) fn guess(
    sizes: &[u128],
    bounds: &Bounds,
    target: u128,
    wanted: usize,
    patience: u128,
    matches: &mut BTreeSet<Vec<usize>>,
    budget: &Budget,
) -> Result<()> {
    let sorted: Vec<u128> = bounds.order.iter().map(|&index| sizes[index]).collect();
    let mut walks: Vec<Walk> = starting_counts(bounds, target)
        .map(|count| Walk::new(bounds, &sorted, target, count))
        .collect();
    let mut patience = patience / SHARE_OF_PATIENCE;
    let mut meter = budget.meter();
    for (bits, most_failures) in SCHEDULE {
        for walk in &mut walks {
            let mut failures = 0;
            while failures < most_failures && matches.len() < wanted {
                let before = matches.len();
                let Step { found, steps } = match walk.step(bits, wanted - before, patience, budget)
                {
                    // The exact search may need less memory.
                    Ok(None) | Err(Error::MemoryLimit { .. }) => return Ok(()),
                    outcome => outcome?.unwrap_or_default(),
                };
                for places in found {
                    let mut indexes: Vec<usize> =
                        places.iter().map(|&place| bounds.order[place]).collect();
                    indexes.sort_unstable();
                    meter.hold(&indexes)?;
                    matches.insert(indexes);
                }
                if matches.len() == before {
                    (failures, patience) = (failures + 1, patience - steps);
                }
            }
        }
    }
    Ok(())
}

/// Numbers of amounts that leave room to move either way: near the fewest, the middle and the most.
fn starting_counts(bounds: &Bounds, target: u128) -> impl Iterator<Item = usize> {
    let counts = bounds.counts(target);
    let (fewest, most) = (
        counts.first().map_or(0, |&count| count),
        counts.last().map_or(0, |&count| count),
    );
    let middle = fewest.midpoint(most);
    let aims = [
        middle.min(fewest + LEEWAY),
        middle,
        middle.max(most.saturating_sub(LEEWAY)),
    ];
    let nearest = |aim: usize| {
        counts
            .iter()
            .copied()
            .min_by_key(|count| count.abs_diff(aim))
    };
    BTreeSet::from_iter(aims.into_iter().filter_map(nearest)).into_iter()
}

/// The matches in one core, as lists of places, and the work of finding them.
#[derive(Default)]
struct Step {
    found: Vec<Vec<usize>>,
    steps: u128,
}

/// A choice among the amounts, which are known by their places in order of size.
struct Walk<'a> {
    sorted: &'a [u128],
    exceptions: &'a [usize],
    target: u128,
    is_chosen: Vec<bool>,
    /// The state of a generator of numbers that look random, and are the same on every run.
    dice: u64,
    is_next_local: bool,
}

impl<'a> Walk<'a> {
    /// Chooses `count` of `count + 1` neighbours, which miss the target by less than the gap
    /// between two of them.
    fn new(bounds: &'a Bounds, sorted: &'a [u128], target: u128, count: usize) -> Self {
        let fits = |&first: &usize| bounds.window(first, count) <= target;
        let first = (0..=sorted.len() - count)
            .take_while(fits)
            .last()
            .unwrap_or(0);
        let last = first + count;
        let fits_without = |&hole: &usize| bounds.window(first, count + 1) - sorted[hole] <= target;
        let hole = (first..last)
            .take_while(|_| last < sorted.len())
            .find(fits_without);
        let is_chosen = |place| (first..=last).contains(&place) && place != hole.unwrap_or(last);
        Self {
            is_chosen: (0..sorted.len()).map(is_chosen).collect(),
            exceptions: bounds.exceptions(),
            dice: count as u64,
            is_next_local: false,
            sorted,
            target,
        }
    }

    /// A number below `bound`, from Knuth's linear congruential generator.
    fn roll(&mut self, bound: usize) -> usize {
        self.dice = (self.dice.wrapping_mul(6_364_136_223_846_793_005))
            .wrapping_add(1_442_695_040_888_963_407);
        ((u128::from(self.dice) * bound as u128) >> 64) as usize
    }

    /// Searches one core, unless that would pass `patience`.
    fn step(
        &mut self,
        bits: usize,
        wanted: usize,
        patience: u128,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        budget.check()?;
        let core = self.core(bits);
        let mut is_kept = self.is_chosen.clone();
        core.iter().for_each(|&place| is_kept[place] = false);
        let kept: Vec<usize> = (0..is_kept.len()).filter(|&place| is_kept[place]).collect();
        let lacking = self
            .target
            .saturating_sub(kept.iter().map(|&place| self.sorted[place]).sum());
        let nums: Vec<u128> = core.iter().map(|&place| self.sorted[place]).collect();
        let listing = Listing::new(&nums, lacking, wanted);
        let steps = listing
            .steps()
            .saturating_add(self.sorted.len() as u128 * STEPS_PER_AMOUNT);
        if steps > patience {
            return Ok(None);
        }
        let found = listing.run(budget)?;
        let sum = |taken: &Vec<usize>| taken.iter().map(|&at| nums[at]).sum::<u128>();
        let candidates = found
            .matches
            .last()
            .into_iter()
            .chain(&found.below)
            .chain(&found.above);
        if let Some(nearest) = candidates.min_by_key(|taken| sum(taken).abs_diff(lacking)) {
            self.is_chosen = is_kept;
            nearest
                .iter()
                .for_each(|&at| self.is_chosen[core[at]] = true);
        }
        let whole = |taken: &Vec<usize>| {
            kept.iter()
                .copied()
                .chain(taken.iter().map(|&at| core[at]))
                .collect()
        };
        let is_match = |places: &Vec<usize>| {
            places.iter().map(|&place| self.sorted[place]).sum::<u128>() == self.target
        };
        let found = found.matches.iter().map(whole).filter(is_match).collect();
        Ok(Some(Step { found, steps }))
    }

    /// The exceptions, and then as many chosen amounts as others. Those are of any size or, every
    /// other time, of nearly one size, which gives finer steps.
    fn core(&mut self, bits: usize) -> Vec<usize> {
        let mut core: Vec<usize> = self.exceptions.iter().copied().take(bits / 2).collect();
        let mut sides = [true, false].map(|side| {
            let places = (0..self.sorted.len()).filter(|&place| self.is_chosen[place] == side);
            places.collect::<Vec<usize>>()
        });
        sides.sort_by_key(Vec::len);
        let is_local = self.is_next_local;
        self.is_next_local = !is_local;
        let is_edge = |&place: &usize| self.is_chosen[place - 1] != self.is_chosen[place];
        let edges: Vec<usize> = (1..self.sorted.len()).filter(is_edge).collect();
        let centre = edges.get(self.roll(edges.len())).map_or(0, |&edge| edge);

        let (sorted, mut bits_left) = (self.sorted, bits - core.len());
        for (sides_left, places) in [2, 1].into_iter().zip(&sides) {
            let mut runs: Vec<&[usize]> =
                places.chunk_by(|&a, &b| sorted[a] == sorted[b]).collect();
            let share = bits_left / sides_left;
            let count = share.min(runs.len());
            if is_local {
                let at = runs.partition_point(|run| run[0] < centre);
                runs.drain(..at.saturating_sub(count / 2).min(runs.len() - count));
            }
            for nth in 0..count {
                if !is_local {
                    let other = nth + self.roll(runs.len() - nth);
                    runs.swap(nth, other);
                }
                // Where there are few sizes, many copies of each make up the choices.
                let copies = runs[nth].len().min((1 << (share / count)) - 1);
                core.extend(&runs[nth][..copies]);
                bits_left -= (copies + 1).ilog2() as usize;
            }
        }
        core.sort_unstable();
        core.dedup();
        core
    }
}
