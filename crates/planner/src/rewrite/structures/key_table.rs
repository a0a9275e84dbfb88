//! The reduction of the entries with one key, in O(1) while the range only grows.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Entries, Structure, growth};

#[derive(Default)]
pub struct KeyTable {
    range: Range<usize>,
    by_key: FxHashMap<i64, i64>,
}

impl Structure for KeyTable {
    fn clear(&mut self) {
        self.range = 0..0;
        self.by_key.clear();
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
            let held = self
                .by_key
                .entry(entries.extra(position))
                .or_insert(entries.identity());
            *held = entries.combine(*held, entries.value(position));
        }
        self.range = range;
        self.by_key.get(&key).copied().unwrap_or(entries.identity())
    }
}
