//! An open-addressed table that puts each member in the slot that CPython 3.11's set would.
//!
//! A set iterates in the order of its slots. So that order is CPython's as long as the probe
//! sequence, the moments of growth and the reuse of freed slots all are: none is ours to tune.

use std::mem;

use super::Value;

const LEAST_SLOTS: usize = 8;
/// How many slots after each one of the probe sequence are tried too, if all of them exist.
const LINEAR_PROBES: usize = 9;
/// How many more bits of the hash each step of the probe sequence brings in.
const PERTURB_SHIFT: u32 = 5;
/// A table with more members than this doubles when it is full. A smaller one quadruples.
const LARGE: usize = 50_000;

#[derive(Clone, Default)]
enum Slot {
    #[default]
    Unused,
    /// A search goes on past it.
    Freed,
    Member(i64, Value),
}

#[derive(Clone, Default)]
pub(super) struct Slots {
    /// A power of two of them. None stands for [`LEAST_SLOTS`] unused ones.
    slots: Vec<Slot>,
    members: usize,
    /// The members and the freed slots. It is below 3/5 of all, so every search ends.
    filled: usize,
    /// Where `pop` looks first.
    finger: usize,
    /// Bit `n` is set if the number `n` is a member.
    bits: u64,
}

/// The bit of a number in `range(64)`, or else zero.
#[inline]
pub(super) fn bit_of(key: &Value) -> u64 {
    let int = match key {
        Value::Float(float) if float.fract() == 0.0 => Some(*float as i64),
        Value::Complex(number) => return number.as_real().map_or(0, |real| bit_of(&real)),
        _ => key.as_int(),
    };
    match int {
        Some(int @ 0..64) => 1 << int,
        _ => 0,
    }
}

impl Slots {
    pub fn len(&self) -> usize {
        self.members
    }

    /// The members as bits, if all are in `range(64)`.
    #[inline]
    pub fn as_bits(&self) -> Option<u64> {
        (self.bits.count_ones() as usize == self.members).then_some(self.bits)
    }

    #[inline]
    pub fn contains(&self, hash: i64, key: &Value) -> bool {
        match bit_of(key) {
            0 => self.members > 0 && self.search(hash, key).is_ok(),
            bit => self.bits & bit != 0,
        }
    }

    /// Adds a key, unless an equal one is there.
    pub fn insert(&mut self, hash: i64, key: Value) {
        if self.slots.is_empty() {
            self.slots.resize(LEAST_SLOTS, Slot::Unused);
        }
        let Err(position) = self.search(hash, &key) else {
            return;
        };
        self.bits |= bit_of(&key);
        self.members += 1;
        if let Slot::Unused = mem::replace(&mut self.slots[position], Slot::Member(hash, key)) {
            self.filled += 1;
            if self.is_crowded_by(0) {
                self.regrow();
            }
        }
    }

    /// Whether the key was there.
    pub fn remove(&mut self, hash: i64, key: &Value) -> bool {
        let found = (self.members > 0).then(|| self.search(hash, key).ok());
        found.flatten().and_then(|at| self.free(at)).is_some()
    }

    pub fn pop(&mut self) -> Option<Value> {
        let (size, start) = (self.slots.len(), self.finger & self.mask());
        let mut positions = (start..size).chain(0..start.min(size));
        let position = positions.find(|&at| matches!(self.slots[at], Slot::Member(..)))?;
        self.finger = position + 1;
        self.free(position)
    }

    /// Takes the members of `other` in place of its own.
    pub fn replace(&mut self, other: Self) {
        *self = Self {
            finger: self.finger,
            ..other
        };
    }

    /// Adds the members of `other`.
    pub fn merge(&mut self, other: &Self) {
        if other.members == 0 {
            return;
        }
        self.reserve(other.members);
        if self.filled > 0 {
            for (hash, key) in other.entries() {
                self.insert(hash, key.clone());
            }
            return;
        }
        if self.mask() == other.mask() && other.filled == other.members {
            self.slots.clone_from(&other.slots);
        } else {
            self.slots.resize(self.mask() + 1, Slot::Unused);
            for (hash, key) in other.entries() {
                self.place(hash, key.clone());
            }
        }
        (self.members, self.filled, self.bits) = (other.members, other.members, other.bits);
    }

    /// Makes room for `count` more members.
    pub fn reserve(&mut self, count: usize) {
        if self.is_crowded_by(count) {
            self.resize_above((self.members + count) * 2);
        }
    }

    /// Rebuilds the table if more than a quarter of it is freed slots.
    pub fn tidy(&mut self) {
        if self.filled - self.members > self.mask() / 4 {
            self.regrow();
        }
    }

    /// The first member at or after `cursor`, which moves past it.
    #[inline]
    pub fn advance(&self, cursor: &mut usize) -> Option<&Value> {
        loop {
            let slot = self.slots.get(*cursor)?;
            *cursor += 1;
            if let Slot::Member(_, key) = slot {
                return Some(key);
            }
        }
    }

    fn entries(&self) -> impl Iterator<Item = (i64, &Value)> {
        self.slots.iter().filter_map(|slot| match slot {
            Slot::Member(hash, key) => Some((*hash, key)),
            _ => None,
        })
    }

    fn mask(&self) -> usize {
        self.slots.len().max(LEAST_SLOTS) - 1
    }

    fn is_crowded_by(&self, count: usize) -> bool {
        (self.filled + count) * 5 >= self.mask() * 3
    }

    /// Follows the probe sequence of `hash` until `visit` gives a result.
    #[inline]
    fn probe<T>(&self, hash: i64, mut visit: impl FnMut(usize, &Slot) -> Option<T>) -> T {
        let (mask, mut perturbation) = (self.mask(), hash as u64);
        let mut start = perturbation as usize & mask;
        loop {
            let more = if start + LINEAR_PROBES <= mask {
                LINEAR_PROBES
            } else {
                0
            };
            for position in start..start + more + 1 {
                if let Some(result) = visit(position, &self.slots[position]) {
                    return result;
                }
            }
            perturbation >>= PERTURB_SHIFT;
            start = (start * 5 + 1).wrapping_add(perturbation as usize) & mask;
        }
    }

    /// The slot that holds the key, or else the one that it would take.
    #[inline]
    fn search(&self, hash: i64, key: &Value) -> Result<usize, usize> {
        let mut last_freed = None;
        self.probe(hash, |position, slot| match slot {
            Slot::Unused => Some(Err(last_freed.unwrap_or(position))),
            Slot::Member(known, member) => {
                (*known == hash && member.same_key(key)).then_some(Ok(position))
            }
            Slot::Freed => {
                last_freed = Some(position);
                None
            }
        })
    }

    /// Puts a new key in a table that has no freed slot. The caller keeps the counts.
    fn place(&mut self, hash: i64, key: Value) {
        let position = self.probe(hash, |at, slot| matches!(slot, Slot::Unused).then_some(at));
        self.slots[position] = Slot::Member(hash, key);
    }

    fn free(&mut self, position: usize) -> Option<Value> {
        let Slot::Member(_, key) = mem::replace(&mut self.slots[position], Slot::Freed) else {
            return None;
        };
        self.members -= 1;
        self.bits &= !bit_of(&key);
        Some(key)
    }

    fn regrow(&mut self) {
        self.resize_above(self.members * if self.members > LARGE { 2 } else { 4 });
    }

    fn resize_above(&mut self, count: usize) {
        let size = (count + 1).next_power_of_two().max(LEAST_SLOTS);
        for slot in mem::replace(&mut self.slots, vec![Slot::Unused; size]) {
            if let Slot::Member(hash, key) = slot {
                self.place(hash, key);
            }
        }
        self.filled = self.members;
    }
}
