//! A table from argument lists to results, with no allocation for each entry.

use std::num::NonZeroU32;
use std::rc::Rc;

use hashbrown::HashTable;

use crate::value::mix;
use crate::value::tracked::Moment;
use crate::{Builtin, Value, deep, width};

/// Stands between the positional and the keyword arguments in a key.
pub(super) static KEYWORDS: Builtin = Builtin::new("keywords", 0..=0, |_, _| Ok(Value::None));

const MOST_PARTS: usize = 1024;

const DIRECT_SLOTS_FOR_AN_ENTRY: usize = 4;

#[derive(Default)]
pub(super) struct Memo {
    /// Half of each hash, so that growing needs no key, and the entry's number.
    index: HashTable<(u32, u32)>,
    keys: Vec<Value>,
    entries: Vec<Entry>,
    /// The entries of some keys that are one small int, by that int. It spares two cache misses.
    direct: Vec<Option<NonZeroU32>>,
}

struct Entry {
    /// Its key ends here, and starts where the one before ends.
    end: usize,
    slot: Slot,
}

pub(super) enum Slot {
    Vacant,
    /// Being computed, since this moment.
    Running(Moment),
    Done(Value),
}

/// Spreads half a hash over a whole one.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Memo {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The number of the entry for a key, which is vacant if it is new.
    #[inline]
    pub(super) fn entry(
        &mut self,
        hash: u64,
        key: &[Value],
        same: impl Fn(&Value, &Value) -> bool,
    ) -> u32 {
        let lone = match *key {
            [Value::Int(number)] => width::position(number),
            _ => usize::MAX,
        };
        if let Some(Some(next)) = self.direct.get(lone) {
            return next.get() - 1;
        }
        let entry = self
            .find(hash, key, same)
            .unwrap_or_else(|| self.append(hash, key));
        if lone < DIRECT_SLOTS_FOR_AN_ENTRY * self.len() {
            self.direct.resize(self.direct.len().max(lone + 1), None);
            self.direct[lone] = NonZeroU32::new(entry + 1);
        }
        entry
    }

    /// Adds a vacant entry, whether or not the key has one.
    pub(super) fn append(&mut self, hash: u64, key: &[Value]) -> u32 {
        let (hash, entry) = (hash as u32, self.entries.len() as u32);
        self.keys.extend_from_slice(key);
        self.entries.push(Entry {
            end: self.keys.len(),
            slot: Slot::Vacant,
        });
        (self.index).insert_unique(widen(hash), (hash, entry), |&(hash, _)| widen(hash));
        entry
    }

    #[inline]
    pub(super) fn find(
        &self,
        hash: u64,
        key: &[Value],
        same: impl Fn(&Value, &Value) -> bool,
    ) -> Option<u32> {
        let matches = |known: &[Value]| {
            known.len() == key.len() && known.iter().zip(key).all(|(a, b)| same(a, b))
        };
        let found = self.index.find(widen(hash as u32), |&(known, entry)| {
            known == hash as u32 && matches(self.key(entry))
        });
        found.map(|&(_, entry)| entry)
    }

    #[inline]
    pub(super) fn key(&self, entry: u32) -> &[Value] {
        let before = entry.checked_sub(1);
        let start = before.map_or(0, |before| self.entries[before as usize].end);
        &self.keys[start..self.entries[entry as usize].end]
    }

    #[inline]
    pub(super) fn slot(&mut self, entry: u32) -> &mut Slot {
        &mut self.entries[entry as usize].slot
    }

    /// The arguments of every entry.
    pub(super) fn arguments(&self) -> &[Value] {
        &self.keys
    }

    /// Forgets every entry but the first `length`.
    pub(super) fn truncate(&mut self, length: usize) {
        self.index.retain(|(_, entry)| (*entry as usize) < length);
        self.entries.truncate(length);
        self.direct.clear();
        (self.keys).truncate(self.entries.last().map_or(0, |last| last.end));
    }
}

/// A hash for [`indistinguishable`] keys, or none if one has a mutable part that `known` rejects.
#[inline]
pub(super) fn exact_hash(key: &[Value], known: &impl Fn(&Value) -> bool) -> Option<u64> {
    key.iter().try_fold(0, |hash, value| {
        let word = match value {
            Value::Int(number) => *number as u64,
            // A large tuple is data that is passed along, so it is known by its address.
            Value::Tuple(items) if is_small(value, &|_| true) => exact_hash(items, known)?,
            _ if is_plain(value) => value.key_hash().ok()?,
            _ if known(value) => value.address()? as u64,
            _ => return None,
        };
        Some(mix(hash, word))
    })
}

/// Whether no program could tell the two apart, unlike `1` and `True`, or `0.0` and `-0.0`.
#[inline]
pub(super) fn indistinguishable(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Big(a), Value::Big(b)) => a == b,
        (Value::Range(a), Value::Range(b)) => a == b,
        (Value::Complex(a), Value::Complex(b)) => {
            [a.real, a.imag].map(f64::to_bits) == [b.real, b.imag].map(f64::to_bits)
        }
        (Value::Tuple(a), Value::Tuple(b)) if !Rc::ptr_eq(a, b) => {
            let mut pairs = a.iter().zip(b.iter());
            a.len() == b.len() && deep(|| pairs.all(|(a, b)| indistinguishable(a, b)))
        }
        (Value::FrozenSet(_), Value::FrozenSet(_)) if is_plain(left) && is_plain(right) => {
            left.same_key(right) && left.iterates_like(right)
        }
        _ => left.is(right),
    }
}

/// Whether a value is immutable, and holds nothing that needs a closer look.
pub(super) fn is_plain(value: &Value) -> bool {
    match value {
        Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Big(_) => true,
        Value::Str(_) | Value::Range(_) | Value::Builtin(_) | Value::Module(_) => true,
        Value::Complex(_) => true,
        Value::FrozenSet(set) => set.borrow().keys().all(is_made_of_ints_and_text),
        _ => false,
    }
}

fn is_made_of_ints_and_text(value: &Value) -> bool {
    match value {
        Value::Tuple(items) => deep(|| items.iter().all(is_made_of_ints_and_text)),
        _ => matches!(value, Value::Int(_) | Value::Str(_)),
    }
}

/// Whether two callers can be given the same value without their noticing.
///
/// A value with very many parts is said not to be, since looking would cost more than it saves.
pub(super) fn is_shareable(value: &Value) -> bool {
    is_small(value, &is_plain)
}

/// Whether a value holds few tuples and no long one, and all its other parts pass a test.
fn is_small(value: &Value, test: &dyn Fn(&Value) -> bool) -> bool {
    fn within(value: &Value, test: &dyn Fn(&Value) -> bool, budget: &mut usize) -> bool {
        let Value::Tuple(items) = value else {
            return test(value);
        };
        // Each level of nesting costs extra, since hashing looks again at every level.
        budget.checked_sub(items.len() + 16).is_some_and(|left| {
            *budget = left;
            items.iter().all(|item| within(item, test, budget))
        })
    }
    within(value, test, &mut { MOST_PARTS })
}
