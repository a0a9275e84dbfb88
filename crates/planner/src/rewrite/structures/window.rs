//! The least of a window, as two stacks that meet at a pivot: O(1) amortised while both ends move
//! one way, and O(log n) from blocks if they don't.

use std::ops::Range;

use super::blocks::{Blocks, Part};
use super::{Entries, INFINITY, Structure};

/// Each question earns this many entries of rebuilding. A sliding window needs about one.
const ALLOWANCE: isize = 8;

#[derive(Default)]
pub struct Window {
    pivot: usize,
    /// Element `k` is the least of the `k + 1` entries before the pivot.
    before: Vec<i64>,
    /// Element `k` is the least of the `k + 1` entries from the pivot on.
    after: Vec<i64>,
    /// The entries that may still be dropped from the stacks.
    credit: isize,
    /// The longest range so far, which may be dropped once for nothing.
    longest: usize,
    blocks: Option<Box<Blocks<i64>>>,
}

impl Structure for Window {
    fn clear(&mut self) {
        self.before.clear();
        self.after.clear();
        (self.credit, self.longest, self.blocks) = (0, 0, None);
    }

    #[inline]
    fn reduce(&mut self, entries: Entries, range: Range<usize>, _: [i64; 2]) -> i64 {
        self.credit += ALLOWANCE;
        if (self.pivot < range.start || range.end < self.pivot) && !self.move_pivot(&range) {
            return self.least_of_blocks(entries, range);
        }
        let pivot = self.pivot;
        let before = least(&mut self.before, pivot - range.start, |at| {
            entries.value(pivot - 1 - at)
        });
        let after = least(&mut self.after, range.end - pivot, |at| {
            entries.value(pivot + at)
        });
        before.min(after)
    }
}

/// The least of the first `count` values, whose running least is kept in `stack`.
#[inline]
fn least(stack: &mut Vec<i64>, count: usize, value: impl Fn(usize) -> i64) -> i64 {
    if count <= stack.len() {
        return count.checked_sub(1).map_or(INFINITY, |last| stack[last]);
    }
    let mut least = stack.last().copied().unwrap_or(INFINITY);
    for at in stack.len()..count {
        least = least.min(value(at));
        stack.push(least);
    }
    least
}

impl Window {
    /// Moves the pivot to the end of the range that it has not passed, unless that has been too costly.
    #[cold]
    fn move_pivot(&mut self, range: &Range<usize>) -> bool {
        let dropped = self.before.len() + self.after.len();
        self.longest = self.longest.max(dropped);
        if self.credit + (self.longest as isize) < dropped as isize {
            return false;
        }
        self.credit -= dropped as isize;
        self.pivot = if self.pivot < range.start {
            range.end
        } else {
            range.start
        };
        self.before.clear();
        self.after.clear();
        true
    }

    #[inline(never)]
    fn least_of_blocks(&mut self, entries: Entries, range: Range<usize>) -> i64 {
        let value = |part: Part<i64>| match part {
            Part::Position(position) => entries.value(position),
            Part::Summary(&least) => least,
        };
        let mut least = INFINITY;
        let blocks = self.blocks.get_or_insert_default();
        blocks.visit(
            range,
            &|parts| parts.map(value).fold(INFINITY, i64::min),
            |part| least = least.min(value(part)),
        );
        least
    }
}
