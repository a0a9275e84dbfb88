//! The int keys of a map, in the order in which they came.
//!
//! The keys of a dynamic program, such as sums, mostly lie close together. While they do, a key's
//! position is read from an array, which is several times as quick as hashing it.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Keys are close together if they span no more than this many ints each, and a few besides.
const MOST_SPREAD: u64 = 8;
const SLACK: u64 = 64;
/// Stands in the array for a key that is not there.
const ABSENT: u32 = u32::MAX;

/// A set of ints, each with a position that counts up from zero.
#[derive(Default)]
pub struct Keys {
    keys: Vec<i64>,
    /// The position of each int from `first` on. It is empty if `hashed` is in use.
    dense: Vec<u32>,
    first: i64,
    hashed: HashTable<u32>,
}

fn hash(key: i64) -> u64 {
    FxBuildHasher.hash_one(key)
}

impl Keys {
    /// The keys, by position.
    #[inline]
    pub fn as_slice(&self) -> &[i64] {
        &self.keys
    }

    /// The position of a key.
    #[inline]
    pub fn find(&self, key: i64) -> Option<usize> {
        let position = match self.dense.get(self.offset(key)) {
            Some(&position) => Some(position).filter(|&position| position != ABSENT),
            None => (self.hashed)
                .find(hash(key), |&position| self.keys[position as usize] == key)
                .copied(),
        };
        position.map(|position| position as usize)
    }

    /// The position of a key, which is added if it is new, unless there are too many.
    #[inline]
    pub fn enter(&mut self, key: i64) -> Option<usize> {
        self.find(key).or_else(|| self.add(key))
    }

    fn add(&mut self, key: i64) -> Option<usize> {
        let (count, offset) = (self.keys.len(), self.offset(key));
        let position = u32::try_from(count).ok().filter(|&next| next != ABSENT)?;
        self.keys.push(key);
        match self.dense.get_mut(offset) {
            Some(slot) => *slot = position,
            None if self.hashed.is_empty() || self.hashed.len() == self.hashed.capacity() => {
                self.index_afresh();
            }
            None => self.add_hashed(position),
        }
        Some(count)
    }

    #[inline]
    fn offset(&self, key: i64) -> usize {
        usize::try_from(key.wrapping_sub(self.first) as u64).unwrap_or(usize::MAX)
    }

    fn add_hashed(&mut self, position: u32) {
        let hash_at = |position: &u32| hash(self.keys[*position as usize]);
        (self.hashed).insert_unique(hash_at(&position), position, hash_at);
    }

    /// Leaves room for the span, or the number, of the keys to grow by half at least.
    #[cold]
    fn index_afresh(&mut self) {
        let (least, greatest) = (self.keys.iter()).fold((i64::MAX, i64::MIN), |ends, &key| {
            (ends.0.min(key), ends.1.max(key))
        });
        let (span, count) = (greatest.abs_diff(least), self.keys.len());
        (self.dense, self.hashed) = Default::default();
        if span > MOST_SPREAD * count as u64 + SLACK {
            self.hashed = HashTable::with_capacity(count + count / 2);
            return (0..count as u32).for_each(|position| self.add_hashed(position));
        }
        let margin = span / 2 + MOST_SPREAD;
        self.first = least.wrapping_sub(margin as i64);
        self.dense = vec![ABSENT; (span + 2 * margin) as usize];
        for position in 0..count {
            let offset = self.offset(self.keys[position]);
            self.dense[offset] = position as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_agree_with_a_scan() {
        let patterns: [fn(i64) -> i64; 5] = [
            |turn| turn / 2,
            |turn| turn * if turn % 2 == 0 { 3 } else { -3 },
            |turn| turn * 7919 % 2003,
            |turn| turn.wrapping_mul(0x9E37_79B9_7F4A_7C15_u64 as i64),
            |turn| (i64::MAX - 300).wrapping_add(turn),
        ];
        for pattern in patterns {
            let (mut keys, mut seen) = (Keys::default(), Vec::new());
            for key in (0..3000).map(pattern) {
                for probe in [key, key.wrapping_add(1), i64::MIN] {
                    assert_eq!(keys.find(probe), seen.iter().position(|&old| old == probe));
                }
                seen.extend((!seen.contains(&key)).then_some(key));
                assert_eq!(keys.enter(key), seen.iter().position(|&old| old == key));
            }
            assert_eq!(keys.as_slice(), seen);
        }
    }
}
