//! Summaries of aligned blocks of positions, each made when a range first holds all of its block.

use std::ops::Range;

/// The smallest block has two to this power positions.
const LEAST_BITS: u32 = 4;

/// A block of two to the power `bits` positions.
#[derive(Clone, Copy)]
pub struct Block {
    start: usize,
    bits: u32,
}

/// A part of a range.
pub enum Part<'a, T> {
    Position(usize),
    Summary(&'a T),
}

pub struct Blocks<T> {
    /// For each size of block, smallest first, the summaries that have been made.
    levels: Vec<Vec<Option<T>>>,
}

impl<T> Default for Blocks<T> {
    fn default() -> Self {
        Self { levels: Vec::new() }
    }
}

impl<T> Blocks<T> {
    pub fn clear(&mut self) {
        self.levels.iter_mut().for_each(Vec::clear);
    }

    /// Visits O(log n) parts that make up a range. `summarise` makes a block's summary from its parts.
    pub fn visit(
        &mut self,
        range: Range<usize>,
        summarise: &impl Fn(&mut dyn Iterator<Item = Part<T>>) -> T,
        mut visit: impl FnMut(Part<T>),
    ) {
        let mut start = range.start;
        while start < range.end {
            let bits = start.trailing_zeros().min((range.end - start).ilog2());
            if bits < LEAST_BITS {
                (start..start + (1 << bits))
                    .map(Part::Position)
                    .for_each(&mut visit);
            } else {
                let block = Block { start, bits };
                self.make(block, summarise);
                self.get(block)
                    .map(Part::Summary)
                    .into_iter()
                    .for_each(&mut visit);
            }
            start += 1 << bits;
        }
    }

    fn get(&self, block: Block) -> Option<&T> {
        let level = self.levels.get((block.bits - LEAST_BITS) as usize)?;
        level.get(block.start >> block.bits)?.as_ref()
    }

    fn make(&mut self, block: Block, summarise: &impl Fn(&mut dyn Iterator<Item = Part<T>>) -> T) {
        if self.get(block).is_some() {
            return;
        }
        let Block { start, bits } = block;
        let summary = if bits == LEAST_BITS {
            summarise(&mut (start..start + (1 << bits)).map(Part::Position))
        } else {
            let halves = [start, start + (1 << (bits - 1))].map(|start| Block {
                start,
                bits: bits - 1,
            });
            halves
                .into_iter()
                .for_each(|half| self.make(half, summarise));
            summarise(
                &mut halves
                    .into_iter()
                    .filter_map(|half| self.get(half))
                    .map(Part::Summary),
            )
        };
        let (level, index) = ((bits - LEAST_BITS) as usize, start >> bits);
        if self.levels.len() <= level {
            self.levels.resize_with(level + 1, Vec::new);
        }
        let level = &mut self.levels[level];
        if level.len() <= index {
            level.resize_with(index + 1, || None);
        }
        level[index] = Some(summary);
    }
}
