//! Rows that are filled over those of the layer before.
//!
//! **Each cell is stored once**, since computing it again would read what it has overwritten. So a
//! vector that overlaps its neighbours leaves their lanes as they are. The kernel also fills tables
//! that keep more layers, where [`Argument::Placement`] is not zero.

use super::memory::combine;
use super::peel::Item;
use super::sweep::Segment;
use super::{Affine, Emitted, Emitter, Vectors};
use crate::formula::{Node, Step};
use crate::kernel::{Argument, Op, Test, VectorOp};

impl Emitter<'_> {
    /// What to store for a chunk: its new cells, and the present ones in any lane that is not its own.
    pub(super) fn among_the_others(&mut self, mut cells: Vectors) -> Emitted<Vectors> {
        let chunk = self.chunk()?;
        let Some((first, end)) = chunk.stored else {
            return Ok(cells);
        };
        let lane = self.lane(false);
        let places = self.constant(lane, |at| lane.encode_int(at));
        let [before_first, before_end] = [first, end].map(|bound| {
            let index = Affine::of(chunk.index, &self.kernel);
            let place = self.splat(lane, &Affine::of(bound, &self.kernel).add(-1, &index));
            self.vector(VectorOp::Less, lane, places, place)
        });
        let is_own = self.vector(VectorOp::AndNot, lane, before_end, before_first);
        let address = self.own_address(self.encoding.lane)?;
        let present = self.kernel.emit(Op::LoadVector(address));
        cells[0] = self.mix(is_own, cells[0], present);
        Ok(cells)
    }

    /// Passes over a segment whose cells are copies of those that they would overwrite.
    pub(super) fn skip_copy(&mut self, kept: &[Item], segment: &Segment) {
        if self.plan.layout.is_in_place && self.is_copy(kept) {
            let placement = self.kernel.argument(Argument::Placement, 0);
            let test = Test::Equal(placement, self.kernel.int(0));
            let nothing = segment.scalar_until(segment.end, segment.end);
            self.kernel.jump_if(test, true, segment.rest, &nothing);
        }
    }

    fn is_copy(&self, kept: &[Item]) -> bool {
        let result = self.result_after(kept);
        let Node::Call(arguments) = &self.formula.nodes[result] else {
            return false;
        };
        let arguments: Option<Vec<Affine>> = arguments.iter().map(|&it| self.affine(it)).collect();
        let is_just_before = |arguments: Vec<Affine>| {
            let coordinates = self.plan.order.coordinates.iter().zip(&self.position);
            coordinates.enumerate().all(|(level, (form, own))| {
                let change = combine(form, &arguments).add(-1, own);
                change.as_constant() == Some(if level == 0 { -1 } else { 0 })
            })
        };
        let does_no_more = |item: &Item| match *item {
            Item::Step(step) => matches!(step, Step::Let(_)),
            Item::Bind(..) => true,
            Item::Loop(..) => false,
        };
        arguments.is_some_and(is_just_before)
            && self.encoding.ranges.reduced[result].is_none()
            && kept.iter().all(does_no_more)
    }
}
