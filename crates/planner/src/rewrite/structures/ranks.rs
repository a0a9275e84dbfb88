//! The reduction of the entries whose keys lie in an interval: a tree over the ranks of the keys.
//! It takes O(log n) for each question, and for each position that enters or leaves the range.

use std::ops::Range;

use super::{Entries, Structure};

/// The children of a node fill one cache line.
const FANOUT: usize = 8;

#[derive(Default)]
pub struct Ranks {
    /// The key of each position when they were last ranked. A new stamp often has the same ones.
    keys: Vec<i64>,
    /// The rank of each position. No two share one.
    ranks: Vec<usize>,
    /// For each position, how many keys are less than its own, and how many are no greater.
    ties: Vec<[usize; 2]>,
    /// The keys in order, then every `FANOUT`th of those, and so on.
    sorted: Vec<Vec<i64>>,
    /// The value at each rank whose position is in `range`, then each `FANOUT` of those reduced,
    /// and so on. It is empty until the first question.
    tree: Vec<Vec<i64>>,
    range: Range<usize>,
}

impl Structure for Ranks {
    fn clear(&mut self) {
        self.tree.clear();
    }

    fn reduce(&mut self, entries: Entries, range: Range<usize>, [low, high]: [i64; 2]) -> i64 {
        if self.tree.is_empty() {
            self.rank(entries);
            self.tree = self
                .sorted
                .iter()
                .map(|level| vec![entries.identity(); level.len()])
                .collect();
            self.range = 0..0;
        }
        let old = std::mem::replace(&mut self.range, range.clone());
        outside(&old, &range).for_each(|position| self.remove(entries, self.ranks[position]));
        outside(&range, &old).for_each(|position| self.insert(entries, position));
        let [mut start, mut end] = [low, high + 1].map(|bound| self.count_below(bound, &range));
        let mut result = entries.identity();
        for level in &self.tree {
            if start >= end {
                break;
            }
            let (inner_start, inner_end) =
                (start.next_multiple_of(FANOUT).min(end), end - end % FANOUT);
            // The last node of a level may have fewer children, and then it still stands for them.
            let inner_end = if end == level.len() && level.len() > 1 && inner_start < end {
                end
            } else {
                inner_end.max(inner_start)
            };
            let edges = level[start..inner_start]
                .iter()
                .chain(&level[inner_end..end]);
            result = edges.fold(result, |result, &value| entries.combine(result, value));
            (start, end) = (inner_start.div_ceil(FANOUT), inner_end.div_ceil(FANOUT));
        }
        result
    }
}

/// The positions of `range` that are not in `other`.
fn outside(range: &Range<usize>, other: &Range<usize>) -> impl Iterator<Item = usize> + use<> {
    (range.start..range.end.min(other.start)).chain(range.start.max(other.end)..range.end)
}

impl Ranks {
    fn rank(&mut self, entries: Entries) {
        let keys = (0..entries.blueprint.positions).map(|position| entries.extra(position));
        if keys.clone().eq(self.keys.iter().copied()) {
            return;
        }
        self.keys = keys.collect();
        let mut order: Vec<(i64, usize)> = self.keys.iter().copied().zip(0..).collect();
        order.sort_unstable_by_key(|&(key, _)| key);
        self.ranks = vec![0; order.len()];
        self.ties = vec![[0; 2]; order.len()];
        let mut below = 0;
        for tied in order.chunk_by(|first, second| first.0 == second.0) {
            for (rank, &(_, position)) in (below..).zip(tied) {
                (self.ranks[position], self.ties[position]) = (rank, [below, below + tied.len()]);
            }
            below += tied.len();
        }
        let first = order.into_iter().map(|(key, _)| key).collect();
        let sample = |level: &Vec<i64>| {
            (level.len() > 1).then(|| level.iter().copied().step_by(FANOUT).collect())
        };
        self.sorted = std::iter::successors(Some(first), sample).collect();
    }

    /// The number of keys that are less than `bound`.
    fn count_below(&self, bound: i64, range: &Range<usize>) -> usize {
        let keys = &self.sorted[0];
        if keys.last().is_none_or(|&greatest| greatest < bound) {
            return keys.len();
        }
        if keys[0] >= bound {
            return 0;
        }
        // A bound is mostly the key of the state that asks, which lies just outside the range.
        for position in [range.end, range.start.wrapping_sub(1)] {
            match self
                .keys
                .get(position)
                .and_then(|&key| bound.checked_sub(key))
            {
                Some(excess @ (0 | 1)) => return self.ties[position][excess as usize],
                _ => continue,
            }
        }
        // At each level, the last key that is less than the bound.
        let last = self.sorted.iter().rev().fold(0, |parent, level| {
            let children = &level[parent * FANOUT..level.len().min((parent + 1) * FANOUT)];
            parent * FANOUT + children.iter().filter(|&&key| key < bound).count() - 1
        });
        last + 1
    }

    fn insert(&mut self, entries: Entries, position: usize) {
        let (mut node, value) = (self.ranks[position], entries.value(position));
        for level in &mut self.tree {
            level[node] = entries.combine(level[node], value);
            node /= FANOUT;
        }
    }

    fn remove(&mut self, entries: Entries, mut node: usize) {
        let mut value = entries.identity();
        for level in &mut self.tree {
            level[node] = value;
            node /= FANOUT;
            let children = &level[node * FANOUT..level.len().min((node + 1) * FANOUT)];
            value = children.iter().fold(entries.identity(), |value, &child| {
                entries.combine(value, child)
            });
        }
    }
}
