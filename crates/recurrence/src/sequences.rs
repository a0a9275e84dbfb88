//! Immutable sequences of numbers, known by int handles, so that they can be states and results.

use std::hash::Hasher;
use std::mem::discriminant;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::Number;

/// A store of sequences. Handles count up from zero. Interned sequences have the same handle
/// exactly when their items have the same values and types.
#[derive(Clone, Debug, Default)]
pub struct Sequences {
    items: Vec<Number>,
    spans: Vec<Range<usize>>,
    /// The hash and the handle of each interned sequence.
    interned: HashTable<(u64, usize)>,
}

/// Where generated code finds a store's sequences, until the next one is added.
#[derive(Clone, Copy, Default)]
pub struct SequenceTable {
    /// The address of the first [`Number`].
    pub items: usize,
    /// The address of the first `Range<usize>` of items.
    pub spans: usize,
    /// The number of spans.
    pub count: usize,
}

impl Sequences {
    /// Where its parts are now.
    pub fn table(&self) -> SequenceTable {
        SequenceTable {
            items: self.items.as_ptr() as usize,
            spans: self.spans.as_ptr() as usize,
            count: self.spans.len(),
        }
    }

    /// The items of a sequence.
    pub fn get(&self, handle: i64) -> Option<&[Number]> {
        let span = self.spans.get(usize::try_from(handle).ok()?)?;
        Some(&self.items[span.clone()])
    }

    /// The handle that the next new sequence will have.
    pub fn next_handle(&self) -> i64 {
        self.spans.len() as i64
    }

    /// Stores a sequence that will not be compared by its handle.
    pub fn pack(&mut self, items: &[Number]) -> i64 {
        let start = self.items.len();
        self.items.extend_from_slice(items);
        self.spans.push(start..self.items.len());
        self.next_handle() - 1
    }

    /// The handle of a sequence that has been interned.
    pub fn locate(&self, items: &[Number]) -> Option<i64> {
        self.find(hash(items), items)
    }

    /// The one handle of a sequence.
    pub fn intern(&mut self, items: &[Number]) -> i64 {
        let hash = hash(items);
        self.find(hash, items).unwrap_or_else(|| {
            self.pack(items);
            self.index_last(hash)
        })
    }

    /// The one handle of a part of a sequence, which shares its storage.
    pub fn slice(&mut self, handle: i64, start: usize, length: usize) -> Option<i64> {
        let items = self.get(handle)?.get(start..)?.get(..length)?;
        let hash = hash(items);
        Some(self.find(hash, items).unwrap_or_else(|| {
            let first = self.spans[handle as usize].start + start;
            self.spans.push(first..first + length);
            self.index_last(hash)
        }))
    }

    /// Roughly the memory in use.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..])
            + size_of_val(&self.spans[..])
            + self.interned.capacity() * size_of::<(u64, usize)>()
    }

    fn find(&self, hash: u64, items: &[Number]) -> Option<i64> {
        let matches = |&(other, handle): &(u64, usize)| {
            other == hash && identical(&self.items[self.spans[handle].clone()], items)
        };
        let &(_, handle) = self.interned.find(hash, matches)?;
        Some(handle as i64)
    }

    fn index_last(&mut self, hash: u64) -> i64 {
        let handle = self.spans.len() - 1;
        self.interned
            .insert_unique(hash, (hash, handle), |&(hash, _)| hash);
        handle as i64
    }
}

impl PartialEq for Sequences {
    fn eq(&self, other: &Self) -> bool {
        self.spans == other.spans && identical(&self.items, &other.items)
    }
}

fn identical(left: &[Number], right: &[Number]) -> bool {
    let same =
        |(a, b): (&Number, &Number)| discriminant(a) == discriminant(b) && a.bits() == b.bits();
    left.len() == right.len() && left.iter().zip(right).all(same)
}

fn hash(items: &[Number]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_usize(items.len());
    for item in items {
        hasher.write_i64(item.bits());
    }
    hasher.finish()
}
