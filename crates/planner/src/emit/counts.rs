//! Loops whose number of rounds changes along a row, as in `range(min(stock, room // weight) + 1)`.
//!
//! **The count must only rise, or only fall, with the index.** Then it is the same between any two
//! indexes where it is, and a search finds how far a segment can go with one count.

use super::peel::{Item, Way};
use super::{Emitted, Emitter, Unfit, ensure};
use crate::formula::{Loop, Node, NodeId, Op, Step};
use crate::kernel::{Lane, ScalarOp, Test, Value};

/// Vectors that leave more of a row than this to scalar code are not worth emitting.
const MOST_SCALAR_SHARE: f64 = 0.5;

impl Emitter<'_> {
    pub(super) fn most_rounds(&self, repeat: &Loop) -> f64 {
        self.survey.bounds[repeat.count].high.max(0) as f64
    }

    /// Notes that up to this many cells of each row will be left to the scalar code.
    pub(super) fn expect_scalar_cells(&mut self, cells: f64) -> Emitted<()> {
        let share = cells / self.row_length();
        self.scalar_share = self.scalar_share.max(share);
        ensure(share < MOST_SCALAR_SHARE || self.plan.is_forced)
    }

    /// Ends a way's segment where a loop's count changes, and gives the count its one value there.
    /// Returns false if it changes at every index, so that the scalar code has been given them all.
    pub(super) fn steady_count(&mut self, repeat: &Loop, way: &mut Way) -> Emitted<bool> {
        let (start, end) = (way.segment.start, way.segment.end);
        if self.affine(repeat.count).is_some() {
            self.expect_scalar_cells(self.most_rounds(repeat))?;
            (self.kernel).jump(way.segment.rest, &way.segment.scalar_until(start, end));
            return Ok(false);
        }
        self.expect_scalar_cells(self.most_rounds(repeat) * self.width() as f64)?;
        self.direction(repeat.count, &mut way.kept)?;
        let count = self.count_at(repeat.count, start)?;

        // The count is the first one at `same`, and is not at `other`. The last index is tried first.
        let last = self.kernel.immediate(ScalarOp::Add, end, -1);
        let found = self.kernel.block();
        self.kernel.enter();
        let (search, bounds) = self.kernel.enter_loop(&[start, end, last]);
        let is_same = Test::Equal(self.count_at(repeat.count, bounds[2])?, count);
        let same = self.kernel.select(is_same, bounds[2], bounds[0]);
        let other = self.kernel.select(is_same, bounds[1], bounds[2]);
        let sum = self.kernel.scalar(ScalarOp::Add, same, other);
        let middle = self.kernel.immediate(ScalarOp::ShiftRight, sum, 1);
        (self.kernel).jump_if(
            Test::Less(same, middle),
            true,
            search,
            &[same, other, middle],
        );
        self.kernel.jump(found, &[other]);
        (0..2).for_each(|_| self.kernel.leave());
        way.segment.end = self.kernel.begin(found, &[end])[0];
        self.set(repeat.count, self.int(count)).map(|()| true)
    }

    /// 1 if a node only rises with the index, -1 if it only falls, and 0 if it is uniform. The steps
    /// that compute it leave the vector loop, which is unfit if it has another use for them.
    fn direction(&self, node: NodeId, kept: &mut Vec<Item>) -> Emitted<i64> {
        let range = self.range(node);
        ensure(!self.is_float(node) && !range.is_infinite())?;
        if let Some(affine) = self.affine(node) {
            return Ok(affine.stride.signum());
        }
        let Node::Binary(op, a, b) = self.formula.nodes[node] else {
            return Err(Unfit);
        };
        self.fits(node, Lane::I64)?;
        ensure(self.encoding.ranges.reduced[node].is_none())?;
        kept.retain(|item| !matches!(item, Item::Step(Step::Let(step)) if *step == node));
        let (left, right) = match (op, self.direction(a, kept)?, self.direction(b, kept)?) {
            (Op::Add | Op::Min | Op::Max, left, right) => (left, right),
            (Op::Subtract, left, right) => (left, -right),
            (Op::FloorDivide | Op::ShiftRight, left, 0) => (left, 0),
            _ => return Err(Unfit),
        };
        ensure(left * right >= 0)?;
        Ok((left + right).signum())
    }

    fn count_at(&mut self, node: NodeId, index: Value) -> Emitted<Value> {
        match (self.affine(node), &self.formula.nodes[node]) {
            (Some(affine), _) => Ok(affine.at(index, &self.kernel).emit(&mut self.kernel)),
            (None, &Node::Binary(op, a, b)) => {
                let (a, b) = (self.count_at(a, index)?, self.count_at(b, index)?);
                self.on_scalars(op, a, b)
            }
            _ => Err(Unfit),
        }
    }
}
