//! Sums as a bit for each, which suits small numbers.

use super::sums::{Run, Sums};
use crate::{Budget, Result};

pub(super) struct BitSet<'a> {
    runs: &'a [Run<'a>],
    bits: Vec<u64>,
    /// For each sum that is made, how many runs that took.
    witnesses: Vec<u32>,
}

impl<'a> BitSet<'a> {
    pub fn steps(runs: &[Run], limit: u128) -> u128 {
        let bundles = runs.iter().flat_map(|run| run.bundles()).count();
        (limit / 64)
            .saturating_mul(bundles as u128)
            .saturating_add(limit)
    }

    pub fn bytes(limit: u128) -> u128 {
        // A bit and a 32-bit witness for each sum.
        limit.saturating_mul(33) / 8
    }

    pub fn new(runs: &'a [Run<'a>], limit: usize, budget: &Budget) -> Result<Self> {
        let words = limit / 64 + 1;
        let (bits, witnesses) = (vec![0; words], vec![0; 64 * words]);
        let mut sums = Self {
            runs,
            bits,
            witnesses,
        };
        sums.bits[0] = 1;
        let mut meter = budget.meter();
        let mut highest = 0;
        for (witness, run) in (1..).zip(runs) {
            for bundle in run.bundles().filter(|&bundle| bundle <= limit as u128) {
                highest = limit.min(highest + bundle as usize);
                meter.spend(highest / 64)?;
                sums.add(bundle as usize, highest, witness);
            }
        }
        // The last word may hold only some of the sums past the limit.
        sums.bits[words - 1] &= u64::MAX >> (63 - limit % 64);
        Ok(sums)
    }

    fn add(&mut self, amount: usize, highest: usize, witness: u32) {
        let (offset, shift) = (amount / 64, amount % 64);
        for word in (offset..highest / 64 + 1).rev() {
            if self.bits[word] == u64::MAX {
                continue;
            }
            let below = (word - offset)
                .checked_sub(1)
                .map_or(0, |below| self.bits[below]);
            let pair = u128::from(self.bits[word - offset]) << 64 | u128::from(below);
            let new = (pair << shift >> 64) as u64 & !self.bits[word];
            self.bits[word] |= new;
            for bit in ones(new) {
                self.witnesses[64 * word + bit] = witness;
            }
        }
    }

    pub fn ascending(&self) -> impl Iterator<Item = u128> {
        let words = self.bits.iter().enumerate();
        words.flat_map(|(word, &bits)| ones(bits).map(move |bit| (64 * word + bit) as u128))
    }
}

impl Sums for BitSet<'_> {
    fn runs(&self) -> &[Run<'_>] {
        self.runs
    }

    fn runs_needed(&self, sum: u128) -> Option<usize> {
        let sum = sum as usize;
        (self.bits[sum / 64] >> (sum % 64) & 1 == 1).then(|| self.witnesses[sum] as usize)
    }
}

/// The places of a word's set bits, from the lowest.
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
