//! Infinities in integer lanes, and in the check of a cell's range.
//!
//! In an integer lane an infinity is the value just past the lane's capacity, so it orders as it
//! should. **A finite value that shares a node with one is within that capacity**, so an infinity
//! is told by equality, and a sum is put back to it afterwards.

use super::{Emitted, Emitter, Val, ensure};
use crate::formula::{NodeId, Op};
use crate::kernel::{Lane, Test, Value, VectorOp};

impl Emitter<'_> {
    /// A sum or a difference in integer lanes, with an operand that may be infinite.
    pub(super) fn saturated(&mut self, op: Op, a: NodeId, b: NodeId) -> Emitted<Val> {
        // A large constant that stands in for an infinity changes when it is added to.
        ensure(self.encoding.infinities_are_real)?;
        let lane = self.encoding.lane;
        // For each infinity that an operand may be: the operand, its value, and the result.
        let mut cases = Vec::new();
        for (at, operand) in [a, b].into_iter().enumerate() {
            let is_negated = op == Op::Subtract && at == 1;
            let sides = [false, true]
                .into_iter()
                .filter(|&above| self.range(operand).has_infinity(above));
            cases.extend(
                sides.map(|above| (at, lane.infinity(above), lane.infinity(above != is_negated))),
            );
        }
        if self.is_uniform(a) && self.is_uniform(b) {
            let operands = [self.scalar(a)?, self.scalar(b)?];
            let mut sum = self.on_scalars(op, operands[0], operands[1])?;
            for (at, infinity, result) in cases {
                let (infinity, result) = (self.kernel.int(infinity), self.kernel.int(result));
                sum = (self.kernel).select(Test::Equal(operands[at], infinity), result, sum);
            }
            return Ok(self.int(sum));
        }
        let sums = self.operands(a, b, false)?.into_iter().map(|(x, y)| {
            let mut sum = self.lanewise(op, lane, x, y)?;
            for &(at, infinity, result) in &cases {
                let (infinity, result) = (self.filled(lane, infinity), self.filled(lane, result));
                let is_infinite = self.vector(VectorOp::Equal, lane, [x, y][at], infinity);
                sum = self.mix(is_infinite, result, sum);
            }
            Ok(sum)
        });
        Ok(Val::Lanes(sums.collect::<Emitted<_>>()?))
    }

    /// Cells as the check of one side should see them: an infinity that they may hold there passes,
    /// and no finite cell moves inwards.
    pub(super) fn without_infinity(&mut self, cells: Value, above: bool) -> Value {
        let (lane, cell) = (self.encoding.lane, self.encoding.cell);
        let infinity = match lane {
            _ if !cell.has_infinity(above) => return cells,
            Lane::F32 | Lane::F64 => {
                let infinity = if above {
                    f64::INFINITY
                } else {
                    f64::NEG_INFINITY
                };
                self.constant(lane, |_| lane.encode_float(infinity))
            }
            Lane::I64 => self.filled(lane, lane.infinity(above)),
            // Here the infinity is at the end of the lane's range, or next to it, so it can wrap.
            Lane::I8 | Lane::I16 | Lane::I32 => {
                let outwards = self.filled(lane, if above { 1 } else { -2 });
                return self.vector(VectorOp::Add, lane, cells, outwards);
            }
        };
        let is_infinite = self.vector(VectorOp::Equal, lane, cells, infinity);
        self.vector(VectorOp::AndNot, lane, cells, is_infinite)
    }

    /// As [`Self::without_infinity`], for one integer cell.
    pub(super) fn scalar_without_infinity(&mut self, cell: Value, above: bool) -> Value {
        if !self.encoding.cell.has_infinity(above) {
            return cell;
        }
        let infinity = self.kernel.int(self.encoding.lane.infinity(above));
        let bound = self.kernel.int(self.cell_bound(above));
        self.kernel.select(Test::Equal(cell, infinity), bound, cell)
    }
}
