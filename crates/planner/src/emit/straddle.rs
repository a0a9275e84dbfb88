//! Guards on the index inside a loop, such as `k != last` or `weights[k] <= room`.
//!
//! Outside a loop a guard changes its outcome once in a row, so peeling takes it out. Inside one it
//! changes at another place in each round, and nearly every chunk would straddle one such place and
//! bail. So the round that straddles takes both arms under a mask, and the others take one. Beyond
//! the last such place, as once the room exceeds every weight, a copy of the loop has no guard.

use super::control::{Passed, Shape};
use super::{Affine, Emitted, Emitter, Vectors};
use crate::formula::{Branch, Loop, NodeId, Op, Step};
use crate::interval::Interval;
use crate::kernel::{BlockId, Test, Value, VectorOp};

/// A sum of a few terms below this can be rearranged without overflowing.
const LARGEST_TERM: i128 = 1 << 50;

impl Emitter<'_> {
    /// A gap that is positive only where every round takes the arm of a guard that has the calls,
    /// with the label and the outcome of that guard, if it is so in most of a row.
    pub(super) fn passed_guard(&self, repeat: &Loop) -> Option<(Affine, (NodeId, bool))> {
        let has_call = |arm| self.formula.has_call(arm);
        let branch = repeat.body.steps.iter().find_map(|step| match step {
            Step::Branch(branch) if branch.arms.iter().any(has_call) => Some(branch),
            _ => None,
        })?;
        let (Op::Less, a, b) = self.formula.comparison(branch.condition) else {
            return None;
        };
        let (forms, outcome) = (&self.survey.forms, has_call(&branch.arms[1]));
        let excess = forms[b].as_ref()?.subtract(forms[a].as_ref()?)?;
        let margin = if outcome {
            excess
        } else {
            excess.negated().plus(1)
        };
        let (mut gap, mut varying) = (Affine::default(), Interval::point(margin.constant));
        for &(symbol, factor) in &margin.terms {
            let term = Interval::apply(
                Op::Multiply,
                self.survey.bounds[symbol],
                Interval::point(factor.into()),
            );
            (term.magnitude() < LARGEST_TERM).then_some(())?;
            match self.affine(symbol).filter(|_| symbol < repeat.counter) {
                Some(value) => gap = gap.add(factor, &value),
                None => varying = Interval::apply(Op::Add, varying, term),
            }
        }
        let pays =
            2.0 * ((varying.high - varying.low) as f64) < self.row_length() || self.plan.is_forced;
        let is_open = self.survey.outcomes[branch.label].is_none();
        (pays && is_open && gap.stride.abs() == 1 && varying.magnitude() < LARGEST_TERM)
            .then(|| (gap.plus(varying.low as i64), (branch.label, outcome)))
    }

    /// Whether a branch on a moving gap is worth a masked copy, and can have one.
    pub(super) fn may_straddle(&self, branch: &Branch, gap: &Affine) -> bool {
        // Where a chunk straddles zero, no lane's gap is further from it than the chunk is long.
        let fits = |span: i64| {
            i128::from(gap.stride.abs() * (span - 1)) <= self.lane(false).capacity() + 1
        };
        let chunk = self.chunk.as_ref();
        branch.arms.iter().any(|arm| self.formula.has_call(arm))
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
