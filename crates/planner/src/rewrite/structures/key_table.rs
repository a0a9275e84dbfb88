//! The reduction of the entries with one key, in O(1) while the range only grows.

use std::ops::Range;

use subproblem_recurrence::Keys;

use super::{Entries, POISON, Structure, growth};

#[derive(Default)]
pub struct KeyTable {
    range: Range<usize>,
    keys: Keys,
    /// The reduction for each key, by its position.
    reductions: Vec<i64>,
}

impl Structure for KeyTable {
    fn clear(&mut self) {
        *self = Self::default();
    }

    fn reduce(
        &mut self,
        entries: Entries,
        range: Range<usize>,
        arguments @ [key, _]: [i64; 2],
    ) -> i64 {
        let Some(added) = growth(&self.range, &range) else {
            self.clear();
            return self.reduce(entries, range, arguments);
        };
        for position in added {
            let Some(slot) = self.keys.enter(entries.extra(position)) else {
                return POISON;
            };
            let value = entries.value(position);
            match self.reductions.get_mut(slot) {
                Some(held) => *held = entries.combine(*held, value),
                None => self.reductions.push(value),
            }
        }
        self.range = range;
        (self.keys.find(key)).map_or(entries.identity(), |slot| self.reductions[slot])
    }
}
