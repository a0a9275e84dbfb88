//! Making up a total exactly from unlimited pieces, which coin change and rod cutting share.
//!
//! One size of piece, the *base*, is the most economical. Every other piece has a *loss*: how much
//! worse it is than as much of the base. A fill is some other pieces whose sum has the total's
//! remainder modulo the base, topped up with the base, and the best fill has the least loss.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

use num_integer::gcd;
use rustc_hash::FxHashMap;

use crate::{Budget, Result};

/// Up to this base, a table of all the remainders takes well under a second a piece.
const LARGEST_TABLED_BASE: u64 = 1 << 24;

const UNREACHED: u128 = u128::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) size: u64,
    pub(crate) loss: u128,
}

/// How many pieces of each size are used.
pub(crate) type Counts = BTreeMap<u64, u64>;

/// Finds the fill of least loss, if there is one. `base` is positive, and no size passes `total`.
pub(crate) fn fill(
    base: u64,
    pieces: &[Piece],
    total: u64,
    budget: &Budget,
) -> Result<Option<Counts>> {
    let divisor = pieces
        .iter()
        .fold(base, |divisor, piece| gcd(divisor, piece.size));
    if !total.is_multiple_of(divisor) {
        return Ok(None);
    }
    let scaled = |piece: &Piece| Piece {
        size: piece.size / divisor,
        ..*piece
    };
    let search = Search {
        base: base / divisor,
        pieces: pieces
            .iter()
            .filter(|piece| !piece.size.is_multiple_of(base))
            .map(scaled)
            .collect(),
        total: total / divisor,
        budget,
    };
    let unscaled = |counts: Counts| {
        counts
            .into_iter()
            .map(|(size, n)| (size * divisor, n))
            .collect()
    };
    Ok(search.run()?.map(unscaled))
}

struct Search<'a> {
    base: u64,
    pieces: Vec<Piece>,
    total: u64,
    budget: &'a Budget,
}

/// The best known way to some sum or remainder.
#[derive(Clone, Copy)]
struct Label {
    loss: u128,
    /// The size of its last piece.
    last: u64,
}

impl Label {
    const START: Self = Self { loss: 0, last: 0 };

    fn then(self, piece: &Piece) -> Self {
        Self {
            loss: self.loss.saturating_add(piece.loss),
            last: piece.size,
        }
    }
}

impl Search<'_> {
    fn run(&self) -> Result<Option<Counts>> {
        let table_bytes = u128::from(self.base) * size_of::<Label>() as u128;
        if self.base <= LARGEST_TABLED_BASE && self.budget.check_memory(table_bytes).is_ok() {
            // The pieces of the best way to the remainder may add up to more than a small total.
            if let Some(counts) = self.top_up(self.by_remainders()?) {
                return Ok(Some(counts));
            }
        }
        Ok(self.by_sums()?.and_then(|counts| self.top_up(counts)))
    }

    fn top_up(&self, mut counts: Counts) -> Option<Counts> {
        let spend = |left: u64, (&size, &count)| left.checked_sub(u64::checked_mul(size, count)?);
        let left = counts.iter().try_fold(self.total, spend)?;
        if left > 0 {
            counts.insert(self.base, left / self.base);
        }
        Some(counts)
    }

    /// The least loss to the total's remainder, whatever the sum, by Böcker and Lipták's round
    /// robin. The sizes have no common divisor, so every remainder is reached.
    fn by_remainders(&self) -> Result<Counts> {
        let base = self.base as usize;
        self.budget
            .admit(2 * base as u128 * self.pieces.len() as u128, 0)?;
        let mut meter = self.budget.meter();
        let mut labels = vec![
            Label {
                loss: UNREACHED,
                last: 0
            };
            base
        ];
        labels[0] = Label::START;
        for piece in &self.pieces {
            let stride = (piece.size % self.base) as usize;
            if labels[stride].loss <= piece.loss {
                continue;
            }
            meter.spend(base)?;
            let cycles = gcd(self.base, stride as u64) as usize;
            for mut from in 0..cycles {
                // Two laps include a whole one that starts from the cycle's least label.
                for _ in 0..2 * base / cycles {
                    let to = if from + stride >= base {
                        from + stride - base
                    } else {
                        from + stride
                    };
                    let label = labels[from].then(piece);
                    if label.loss < labels[to].loss {
                        labels[to] = label;
                    }
                    from = to;
                }
            }
        }

        let mut counts = Counts::new();
        let mut remainder = self.total % self.base;
        while remainder != 0 {
            let size = labels[remainder as usize].last;
            *counts.entry(size).or_default() += 1;
            remainder = (remainder + self.base - size % self.base) % self.base;
        }
        Ok(counts)
    }

    /// The textbook table in order of sum, but with only the sums that lose less than each smaller
    /// one of their remainder. The others are that smaller sum and some of the base.
    fn by_sums(&self) -> Result<Option<Counts>> {
        // Two hash tables and a heap, each of which may have just doubled.
        const BYTES_PER_SUM: u128 = 256;
        let mut meter = self.budget.meter();
        let mut labels = FxHashMap::from_iter([(0, Label::START)]);
        let mut least_losses: FxHashMap<u64, u128> = FxHashMap::default();
        let mut pending = BinaryHeap::from([Reverse(0)]);
        let (mut best_sum, mut best_loss) = (None, UNREACHED);
        while let Some(Reverse(sum)) = pending.pop() {
            meter.spend(1 + self.pieces.len())?;
            self.budget
                .check_memory(labels.len() as u128 * BYTES_PER_SUM)?;
            let is_useful = |least_losses: &FxHashMap<u64, u128>, sum: u64, loss: u128| {
                loss < best_loss
                    && least_losses
                        .get(&(sum % self.base))
                        .is_none_or(|&least| loss < least)
            };
            let label = labels[&sum];
            if !is_useful(&least_losses, sum, label.loss) {
                labels.remove(&sum);
                continue;
            }
            if (self.total - sum).is_multiple_of(self.base) {
                (best_sum, best_loss) = (Some(sum), label.loss);
                continue;
            }
            least_losses.insert(sum % self.base, label.loss);
            for piece in self
                .pieces
                .iter()
                .filter(|piece| piece.size <= self.total - sum)
            {
                let (next_sum, next) = (sum + piece.size, label.then(piece));
                if !is_useful(&least_losses, next_sum, next.loss) {
                    continue;
                }
                match labels.entry(next_sum) {
                    Entry::Occupied(known) if known.get().loss <= next.loss => {}
                    Entry::Occupied(mut known) => *known.get_mut() = next,
                    Entry::Vacant(unknown) => {
                        unknown.insert(next);
                        pending.push(Reverse(next_sum));
                    }
                }
            }
        }
        Ok(best_sum.map(|sum| pieces_of(sum, &labels)))
    }
}

fn pieces_of(mut sum: u64, labels: &FxHashMap<u64, Label>) -> Counts {
    let mut counts = Counts::new();
    while sum > 0 {
        let size = labels[&sum].last;
        *counts.entry(size).or_default() += 1;
        sum -= size;
    }
    counts
}
