//! The hash table under dicts. It keeps insertion order and removes in constant time.

use hashbrown::HashTable;

use super::Value;
use crate::Result;

/// A map from hashable values, in insertion order.
///
/// Every method that takes a key raises `TypeError` if the key is unhashable.
#[derive(Clone)]
pub struct Table<V> {
    index: HashTable<u32>,
    /// A removed entry leaves a hole. The last entry is never one.
    entries: Vec<Option<Entry<V>>>,
    /// Everything before this position is a hole.
    first: usize,
    removals: u64,
}

#[derive(Clone)]
struct Entry<V> {
    hash: u64,
    key: Value,
    value: V,
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self {
            index: HashTable::new(),
            entries: Vec::new(),
            first: 0,
            removals: 0,
        }
    }
}

impl<V> Table<V> {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.index.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.index.is_empty()
    }

    /// The value under a key.
    pub fn get(&self, key: &Value) -> Result<Option<&V>> {
        Ok(self.find(key.key_hash()?, key))
    }

    /// Whether the key is present.
    pub fn contains(&self, key: &Value) -> Result<bool> {
        Ok(self.get(key)?.is_some())
    }

    /// Sets a key's value and returns the old one. An equal key that is present stays as it is.
    pub fn insert(&mut self, key: Value, value: V) -> Result<Option<V>> {
        let hash = key.key_hash()?;
        let present = self.position(hash, &key);
        if let Some(entry) = present.and_then(|at| self.entries[at].as_mut()) {
            return Ok(Some(std::mem::replace(&mut entry.value, value)));
        }
        if self.entries.len() > 2 * self.len() + 8 {
            self.close_holes();
        }
        self.push(Entry { hash, key, value });
        Ok(None)
    }

    /// Removes a key, and returns it as it was stored, with its value.
    pub fn remove(&mut self, key: &Value) -> Result<Option<(Value, V)>> {
        let present = self.position(key.key_hash()?, key);
        Ok(present.and_then(|at| self.remove_at(at)))
    }

    /// Removes the oldest entry.
    pub fn pop_first(&mut self) -> Option<(Value, V)> {
        self.remove_at(self.first)
    }

    /// Removes the newest entry.
    pub fn pop_last(&mut self) -> Option<(Value, V)> {
        self.remove_at(self.entries.len().checked_sub(1)?)
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        *self = Self {
            removals: self.removals + self.len() as u64,
            ..Self::default()
        };
    }

    /// How many entries it has lost. While this and its length stay the same, no entry moves.
    pub(crate) fn removals(&self) -> u64 {
        self.removals
    }

    /// The entries, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Value, &V)> {
        let entries = self.entries[self.first..].iter().flatten();
        entries.map(|entry| (&entry.key, &entry.value))
    }

    /// The keys, oldest first.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Value> {
        self.iter().map(|(key, _)| key)
    }

    /// The values, oldest first.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    /// The first entry at or after `cursor`, which moves past it.
    pub(crate) fn advance(&self, cursor: &mut usize) -> Option<(&Value, &V)> {
        *cursor = self.first.max(*cursor);
        loop {
            let slot = self.entries.get(*cursor)?;
            *cursor += 1;
            if let Some(entry) = slot {
                return Some((&entry.key, &entry.value));
            }
        }
    }

    /// The last entry before `cursor`, which moves to it.
    pub(crate) fn retreat(&self, cursor: &mut usize) -> Option<(&Value, &V)> {
        let before = &self.entries[..self.entries.len().min(*cursor)];
        *cursor = before.iter().rposition(Option::is_some)?;
        let entry = before[*cursor].as_ref()?;
        Some((&entry.key, &entry.value))
    }

    fn find(&self, hash: u64, key: &Value) -> Option<&V> {
        Some(&self.entries[self.position(hash, key)?].as_ref()?.value)
    }

    fn position(&self, hash: u64, key: &Value) -> Option<usize> {
        let matches = |entry: &Entry<V>| entry.hash == hash && entry.key.same_key(key);
        let at = self.index.find(hash, |&at| {
            self.entries[at as usize].as_ref().is_some_and(matches)
        });
        at.map(|&at| at as usize)
    }

    fn push(&mut self, entry: Entry<V>) {
        let (hash, at) = (entry.hash, self.entries.len() as u32);
        self.entries.push(Some(entry));
        self.index.insert_unique(hash, at, |&at| {
            self.entries[at as usize].as_ref().map_or(0, |old| old.hash)
        });
    }

    fn remove_at(&mut self, at: usize) -> Option<(Value, V)> {
        let entry = self.entries.get_mut(at)?.take()?;
        self.removals += 1;
        if let Ok(found) = self.index.find_entry(entry.hash, |&i| i as usize == at) {
            found.remove();
        }
        while self.entries.pop_if(|last| last.is_none()).is_some() {}
        self.first = self.first.min(self.entries.len());
        while self.entries.get(self.first).is_some_and(Option::is_none) {
            self.first += 1;
        }
        Some((entry.key, entry.value))
    }

    fn close_holes(&mut self) {
        let old = std::mem::take(self);
        self.removals = old.removals;
        for entry in old.entries.into_iter().flatten() {
            self.push(entry);
        }
    }
}
