//! The content of a set, in the order in which it iterates.
//!
//! Where the hashes of the members are the same in every run of CPython, so is their order, and
//! answers may depend on it. Such a set is kept in [`Slots`]. The order of a set of strings or
//! objects changes from run to run in CPython; here it is the order of insertion.

use std::rc::Rc;

use super::slots::{Slots, bit_of};
use super::{Set, Table, Value, mix};
use crate::Result;

/// The members of a `set` or a `frozenset`. `clone` keeps their order; Python's copy may not.
///
/// Every method that takes a key raises `TypeError` if the key is unhashable.
#[derive(Clone)]
pub struct Members {
    layout: Layout,
    removals: u64,
}

#[derive(Clone)]
enum Layout {
    Hashed(Slots),
    /// Adding a key with a [`Value::fixed_hash`] turns it into the other.
    Listed(Table<()>),
}

impl Default for Members {
    fn default() -> Self {
        Self::new(Layout::Hashed(Slots::default()))
    }
}

/// Keeps the order of the keys, as a copy of a set that lives outside the interpreter must.
impl From<Table<()>> for Members {
    fn from(keys: Table<()>) -> Self {
        if keys.is_empty() {
            return Self::default();
        }
        Self::new(Layout::Listed(keys))
    }
}

#[inline]
fn hash_of(key: &Value) -> Result<i64> {
    match key.fixed_hash() {
        Some(hash) => Ok(hash),
        None => Ok(key.key_hash()? as i64),
    }
}

impl Members {
    fn new(layout: Layout) -> Self {
        Self {
            layout,
            removals: 0,
        }
    }

    /// The set that these items give when they are added one by one.
    pub fn of(items: impl IntoIterator<Item = Value>) -> Result<Self> {
        let mut members = Self::default();
        items.into_iter().try_for_each(|key| members.insert(key))?;
        Ok(members)
    }

    /// The frozenset that CPython's compiler makes of a display of constants. It builds it twice.
    pub fn of_constants(items: impl IntoIterator<Item = Value>) -> Result<Self> {
        Self::of(Self::of(items)?.keys().cloned())
    }

    /// The content of a new [`Value::Set`] or [`Value::FrozenSet`].
    pub fn shared(self) -> Rc<Set> {
        Rc::new(Set::new(self))
    }

    /// The number of members.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.layout {
            Layout::Hashed(slots) => slots.len(),
            Layout::Listed(table) => table.len(),
        }
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The members, in Python's order.
    pub fn keys(&self) -> impl Iterator<Item = &Value> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.advance(&mut cursor))
    }

    /// Whether the key is a member.
    #[inline]
    pub fn contains(&self, key: &Value) -> Result<bool> {
        match &self.layout {
            Layout::Hashed(slots) => Ok(slots.contains(hash_of(key)?, key)),
            Layout::Listed(table) => table.contains(key),
        }
    }

    /// Adds a key, unless an equal one is there.
    pub fn insert(&mut self, key: Value) -> Result<()> {
        match (key.fixed_hash(), &mut self.layout) {
            (Some(hash), _) => self.hashed()?.insert(hash, key),
            (None, Layout::Listed(table)) => _ = table.insert(key, ())?,
            (None, Layout::Hashed(slots)) if slots.len() > 0 => slots.insert(hash_of(&key)?, key),
            (None, layout) => {
                let mut table = Table::default();
                table.insert(key, ())?;
                *layout = Layout::Listed(table);
            }
        }
        Ok(())
    }

    /// Removes a key, and says whether it was there.
    pub fn remove(&mut self, key: &Value) -> Result<bool> {
        let was_there = match &mut self.layout {
            Layout::Hashed(slots) => slots.remove(hash_of(key)?, key),
            Layout::Listed(table) => table.remove(key)?.is_some(),
        };
        self.removals += u64::from(was_there);
        Ok(was_there)
    }

    /// Python's `set.copy`.
    pub fn copy(&self) -> Self {
        let Layout::Hashed(slots) = &self.layout else {
            return self.clone();
        };
        let mut copy = Slots::default();
        copy.merge(slots);
        Self::new(Layout::Hashed(copy))
    }

    /// Whether every member is also in `other`.
    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        match self.as_bits().zip(other.as_bits()) {
            Some((part, whole)) => part & !whole == 0,
            None => self.len() <= other.len() && self.keys().all(|key| other.has_member(key)),
        }
    }

    /// Whether no member is also in `other`.
    #[inline]
    pub fn is_disjoint(&self, other: &Self) -> bool {
        match self.as_bits().zip(other.as_bits()) {
            Some((left, right)) => left & right == 0,
            None if self.len() > other.len() => !other.keys().any(|key| self.has_member(key)),
            None => !self.keys().any(|key| other.has_member(key)),
        }
    }

    /// As [`Members::contains`], for a member of another set, which must be hashable.
    pub(crate) fn has_member(&self, key: &Value) -> bool {
        self.contains(key).unwrap_or(false)
    }

    /// The first member at or after `cursor`, which moves past it.
    #[inline]
    pub(crate) fn advance(&self, cursor: &mut usize) -> Option<&Value> {
        match &self.layout {
            Layout::Hashed(slots) => slots.advance(cursor),
            Layout::Listed(table) => table.advance(cursor).map(|(key, ())| key),
        }
    }

    /// How many members it has lost. While this and its length stay the same, no member moves.
    pub(crate) fn removals(&self) -> u64 {
        self.removals
    }

    /// Whether a cursor meets what CPython's would, even after members have come and gone.
    pub(crate) fn has_slots(&self) -> bool {
        matches!(self.layout, Layout::Hashed(_))
    }

    /// Adds the members of another set.
    pub(crate) fn merge(&mut self, other: &Self) -> Result<()> {
        match &other.layout {
            _ if other.is_empty() => {}
            Layout::Hashed(slots) => self.hashed()?.merge(slots),
            Layout::Listed(table) => table.keys().try_for_each(|key| self.insert(key.clone()))?,
        }
        Ok(())
    }

    /// Makes room for the `count` keys of a dict, which CPython does before it adds them.
    pub(crate) fn reserve(&mut self, count: usize) {
        if let Layout::Hashed(slots) = &mut self.layout {
            slots.reserve(count);
        }
    }

    /// What CPython does after it has removed the members of another set.
    pub(crate) fn tidy(&mut self) {
        if let Layout::Hashed(slots) = &mut self.layout {
            slots.tidy();
        }
    }

    pub(crate) fn pop(&mut self) -> Option<Value> {
        self.removals += u64::from(!self.is_empty());
        match &mut self.layout {
            Layout::Hashed(slots) => slots.pop(),
            Layout::Listed(table) => table.pop_first().map(|(key, ())| key),
        }
    }

    /// Takes other members, but remembers where [`Members::pop`] had got to.
    pub(crate) fn replace(&mut self, other: Self) {
        self.removals += self.len() as u64;
        match (&mut self.layout, other.layout) {
            (Layout::Hashed(slots), Layout::Hashed(other)) => slots.replace(other),
            (layout, other) => *layout = other,
        }
    }

    /// A hash under which equal sets agree.
    pub(super) fn key_hash(&self) -> u64 {
        let hashes = self.keys().map(|key| key.key_hash().unwrap_or(0));
        let sum = || crate::deep(|| hashes.fold(0, u64::wrapping_add));
        mix(3, self.as_bits().unwrap_or_else(sum))
    }

    /// The members as bits, if all are in `range(64)`.
    #[inline]
    fn as_bits(&self) -> Option<u64> {
        match &self.layout {
            Layout::Hashed(slots) => slots.as_bits(),
            Layout::Listed(table) => {
                (table.keys().map(bit_of)).try_fold(0, |bits, bit| (bit != 0).then_some(bits | bit))
            }
        }
    }

    #[inline]
    fn hashed(&mut self) -> Result<&mut Slots> {
        if let Layout::Listed(table) = &self.layout {
            let mut slots = Slots::default();
            for key in table.keys() {
                slots.insert(hash_of(key)?, key.clone());
            }
            self.layout = Layout::Hashed(slots);
        }
        match &mut self.layout {
            Layout::Hashed(slots) => Ok(slots),
            Layout::Listed(_) => unreachable!("it has just been hashed"),
        }
    }
}

impl Value {
    /// Whether CPython could iterate over two equal sets in one order.
    pub(crate) fn iterates_like(&self, other: &Self) -> bool {
        let (Self::FrozenSet(left), Self::FrozenSet(right)) = (self, other) else {
            return true;
        };
        let (left, right) = (left.borrow(), right.borrow());
        let mut pairs = left.keys().zip(right.keys());
        pairs.all(|(a, b)| a.same_key(b) || a.fixed_hash().and(b.fixed_hash()).is_none())
    }
}
