//! The lists, sets and dicts that a function builds for its own use.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use subproblem_recurrence::{Number, ScratchOp, Sequences};

/// A list of numbers. In a map, each has a key.
#[derive(Default)]
pub struct Scratch {
    items: Vec<Number>,
    keys: IndexSet<i64, FxBuildHasher>,
}

impl Scratch {
    /// Roughly the memory held.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<Number>() + self.keys.capacity() * 3 * size_of::<i64>()
    }

    /// The result of an operation, unless it faults.
    #[inline(always)]
    pub fn apply(
        &mut self,
        op: ScratchOp,
        operands: &[Number],
        sequences: &mut Sequences,
    ) -> Option<Number> {
        let first = operands.first().map_or(0, |operand| operand.bits());
        let position = usize::try_from(first)
            .ok()
            .filter(|&position| position < self.items.len());
        let int = |value| Some(Number::Int(value));
        match op {
            ScratchOp::Length => return int(self.items.len() as i64),
            ScratchOp::Get => return Some(self.items[position?]),
            ScratchOp::Key => return int(*self.keys.get_index(position?)?),
            ScratchOp::Find => {
                return int(self.keys.get_index_of(&first).map_or(-1, |at| at as i64));
            }
            ScratchOp::Entry => {
                let (position, is_new) = self.keys.insert_full(first);
                if is_new {
                    self.items.push(*operands.get(1)?);
                }
                return int(position as i64);
            }
            ScratchOp::Remove => {
                self.keys.shift_remove_index(position?);
                return Some(self.items.remove(position?));
            }
            ScratchOp::Intern => return int(sequences.intern(&self.items)),
            ScratchOp::Locate => return int(sequences.locate(&self.items).unwrap_or(-1)),
            ScratchOp::Clear => {
                self.items.clear();
                self.keys.clear();
            }
            ScratchOp::Set => self.items[position?] = *operands.get(1)?,
            ScratchOp::Push => self.items.push(*operands.first()?),
            ScratchOp::Sort => self.items.sort_by_key(|item| item.bits()),
            ScratchOp::Reverse => self.items.reverse(),
        }
        int(0)
    }
}
