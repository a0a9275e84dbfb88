//! Positions that wrap round, as in `f(i + 1, (rest + digit) % modulus)`.
//!
//! Between two wraps such a position moves with the index, so its cells are adjacent and need no
//! gather. **A chunk in which it wraps bails.**

use super::{Affine, Emitted, Emitter};
use crate::formula::{Node, NodeId, Op};
use crate::interval::Interval;
use crate::kernel::Test;

/// Beyond this part of a row, the cells that are left to scalar code cost more than gathers do.
const MOST_WRAPPING_SHARE: f64 = 0.25;

impl Emitter<'_> {
    /// The remainder of `a` by `b`, if it leads to an address and seldom wraps.
    pub(super) fn position_on_circle(
        &mut self,
        node: NodeId,
        a: NodeId,
        b: NodeId,
    ) -> Emitted<Option<Affine>> {
        let chunk = self.chunk.clone().filter(|chunk| chunk.along_row);
        let dividend = self.affine(a).filter(|dividend| dividend.stride.abs() == 1);
        let (Some(chunk), Some(dividend), true) = (chunk, dividend, self.is_uniform(b)) else {
            return Ok(None);
        };
        // Each round of a loop may wrap at a place of its own, as far apart as the dividends are.
        let (row, width, dividends) = (self.row_length(), self.width() as f64, self.range(a).ints);
        let spread = ((dividends.high - dividends.low) as f64 - row).max(0.0);
        let wraps = (row / self.range(b).ints.low.max(1) as f64).ceil();
        let cells = wraps * (chunk.rounds * width).min(spread + width);
        let is_access = |node: &Node| matches!(node, Node::Call(_) | Node::Load(..));
        if !self.formula.sources_of(is_access)[node]
            || cells > MOST_WRAPPING_SHARE * row && !self.plan.is_forced
        {
            return Ok(None);
        }
        self.expect_scalar_cells(cells)?;

        // The first lane may be off the path, and so outside the dividend's range.
        let (first, divisor) = (dividend.at(chunk.index, &self.kernel), self.scalar(b)?);
        let first = match self.formula.int(b) {
            Some(divisor) => self.scalar_remainder(&first, Interval::ALL, divisor),
            None => {
                let first = first.emit(&mut self.kernel);
                self.on_scalars(Op::Remainder, first, divisor)?
            }
        };
        let first = Affine::of(first, &self.kernel);
        let last = first
            .plus(dividend.stride * (chunk.span - 1))
            .emit(&mut self.kernel);
        self.fail_if(Test::Below(last, divisor), false);
        let moved = Affine::index().add(-1, &Affine::of(chunk.index, &self.kernel));
        Ok(Some(first.add(dividend.stride, &moved)))
    }
}
