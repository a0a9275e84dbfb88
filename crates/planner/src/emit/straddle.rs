//! Guards on the index inside a loop, such as `k != last` or `weights[k] <= room`.
//!
//! Outside a loop a guard changes its outcome once in a row, so peeling takes it out. Inside one it
//! changes at another place in each round, and nearly every chunk would straddle one such place and
//! bail. So the round that straddles takes both arms under a mask, and the others take one.

use super::control::{Passed, Shape};
use super::{Affine, Emitted, Emitter, Vectors};
use crate::formula::{Branch, NodeId};
use crate::kernel::{BlockId, Test, Value, VectorOp};

impl Emitter<'_> {
    /// Whether a branch on a moving gap is worth a masked copy, and can have one.
    pub(super) fn may_straddle(&self, branch: &Branch, gap: &Affine) -> bool {
        let mut has_call = false;
        for arm in &branch.arms {
            arm.visit(&mut |step| has_call |= self.formula.is_call(step));
        }
        // Where a chunk straddles zero, no lane's gap is further from it than the chunk is long.
        let fits = |span: i64| {
            i128::from(gap.stride.abs() * (span - 1)) <= self.lane(false).capacity() + 1
        };
        let chunk = self.chunk.as_ref();
        has_call
            && self.choices.straddles
            && !self.is_packed()
            && chunk.is_some_and(|chunk| chunk.is_in_loop && fits(chunk.span))
    }

    /// A branch on whether a gap is zero, if `equality`, or else on whether it is positive.
    pub(super) fn straddling_branch(
        &mut self,
        branch: &Branch,
        gap: &Affine,
        equality: bool,
    ) -> Emitted<bool> {
        let targets: Vec<Passed> = branch
            .merges
            .iter()
            .map(|&merge| (merge, Shape::Lanes))
            .collect();
        let (join, mut packed) = (self.kernel.block(), None);
        let busy = branch.arms[1].steps.len() >= branch.arms[0].steps.len();
        self.kernel.enter();
        for outcome in if equality {
            vec![false]
        } else {
            vec![busy, !busy]
        } {
            // Every lane has the outcome if the test has it.
            let test = match equality {
                true => self.meets_zero(gap)?,
                false => self.extremes(gap)?[usize::from(!outcome)].is_positive(&mut self.kernel),
            };
            let arm = self.whole_arm(branch, (test, outcome), &targets, join)?;
            packed = packed.or(arm);
        }
        self.kernel.enter_barrier();
        let masks = self.gap_masks(gap, equality)?;
        if self.masked_branch(branch, &masks)? {
            packed = Some(self.pass_to(join, &targets, &branch.merges)?);
        }
        self.kernel.leave();
        self.kernel.leave();
        let Some(packed) = packed else {
            return Ok(false);
        };
        let parameters = self.kernel.begin(join, &packed);
        self.unpack(&targets, &parameters).map(|()| true)
    }

    /// Takes an arm in every lane if a test has its outcome, and otherwise carries on.
    fn whole_arm(
        &mut self,
        branch: &Branch,
        (test, outcome): (Test, bool),
        targets: &[Passed],
        join: BlockId,
    ) -> Emitted<Option<Vec<Value>>> {
        let (starts, arm) = (self.kernel.fork(test), &branch.arms[usize::from(outcome)]);
        self.kernel.enter();
        self.kernel.begin(starts[usize::from(outcome)], &[]);
        let packed = match self.steps(&arm.steps)? {
            true => Some(self.pass_to(join, targets, &arm.results)?),
            false => None,
        };
        self.kernel.leave();
        self.kernel.begin(starts[usize::from(!outcome)], &[]);
        Ok(packed)
    }

    fn pass_to(
        &mut self,
        join: BlockId,
        targets: &[Passed],
        sources: &[NodeId],
    ) -> Emitted<Vec<Value>> {
        let values = self.pack(targets, sources.iter().copied())?;
        self.kernel.jump(join, &values);
        Ok(values)
    }

    fn gap_masks(&mut self, gap: &Affine, equality: bool) -> Emitted<Vectors> {
        let (lane, gaps) = (self.lane(false), self.spread_out(gap)?);
        let op = if equality {
            VectorOp::Equal
        } else {
            VectorOp::Less
        };
        let zero = self.filled(lane, 0);
        Ok(gaps
            .into_iter()
            .map(|gap| self.vector(op, lane, zero, gap))
            .collect())
    }
}
