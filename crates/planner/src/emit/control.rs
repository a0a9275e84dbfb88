//! Steps, and branches, which are real, selected or masked.

use super::conditions::Condition;
use super::{Affine, Emitted, Emitter, Unfit, Val, Vectors};
use crate::formula::{Block, Branch, Node, NodeId, Op, Step};
use crate::interval::Interval;
use crate::kernel::{Test, Value};

/// The largest branch whose arms are both evaluated: its steps in each, and the values that it gives.
const MOST_SELECTED_STEPS: usize = 4;
const MOST_SELECTED_VALUES: usize = 3;

/// How a value is passed from block to block.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Int { stride: i64 },
    Float,
    Lanes,
}

/// A node that is given its value by a jump.
pub type Passed = (NodeId, Shape);

impl Emitter<'_> {
    /// Returns whether the end can be reached. If not, the current block has been ended.
    pub(super) fn steps(&mut self, steps: &[Step]) -> Emitted<bool> {
        for step in steps {
            if !self.step(step)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn step(&mut self, step: &Step) -> Emitted<bool> {
        match step {
            Step::Let(node) => self.evaluate(*node).map(|()| true),
            Step::Require(node, expected) if self.require(*node, *expected)? => Ok(true),
            Step::Require(..) | Step::Fault => {
                self.kernel.jump(self.failure(), &[]);
                Ok(false)
            }
            Step::Branch(branch) => self.branch(branch),
            Step::Loop(repeat) if self.plan.vector_loops.contains(&repeat.counter) => {
                self.sweep_rounds(repeat).map(|()| true)
            }
            Step::Loop(repeat) => self.repeat(repeat).map(|()| true),
        }
    }

    pub(super) fn bind(&mut self, target: NodeId, source: NodeId) -> Emitted<()> {
        let value = self.converted(source, self.is_float(target))?;
        self.set(target, value)
    }

    pub(super) fn uniform_shape(&self, node: NodeId) -> Shape {
        if self.is_float(node) {
            Shape::Float
        } else {
            Shape::Int { stride: 0 }
        }
    }

    /// The kernel values that pass each source to its target.
    pub(super) fn pack(
        &mut self,
        targets: &[Passed],
        sources: impl IntoIterator<Item = NodeId>,
    ) -> Emitted<Vec<Value>> {
        let mut packed = Vec::new();
        for (&(target, shape), source) in targets.iter().zip(sources) {
            let float = self.is_float(target);
            if shape == Shape::Lanes {
                packed.extend(self.vectors(source, float)?);
                continue;
            }
            packed.push(match self.converted(source, float)? {
                Val::Int(affine)
                    if shape
                        == (Shape::Int {
                            stride: affine.stride,
                        }) =>
                {
                    affine.base().emit(&mut self.kernel)
                }
                Val::Float(value) => value,
                _ => return Err(Unfit),
            });
        }
        Ok(packed)
    }

    pub(super) fn unpack(&mut self, targets: &[Passed], packed: &[Value]) -> Emitted<()> {
        let mut packed = packed.iter().copied();
        for &(target, shape) in targets {
            let value = match shape {
                Shape::Lanes => {
                    Val::Lanes(packed.by_ref().take(self.chunk()?.offsets.len()).collect())
                }
                Shape::Float => Val::Float(packed.next().ok_or(Unfit)?),
                Shape::Int { stride } => Val::Int(
                    Affine::of(packed.next().ok_or(Unfit)?, &self.kernel)
                        .add(stride, &Affine::index()),
                ),
            };
            self.set(target, value)?;
        }
        Ok(())
    }

    fn take_arm(&mut self, branch: &Branch, outcome: bool) -> Emitted<bool> {
        let arm = &branch.arms[usize::from(outcome)];
        let alive = self.steps(&arm.steps)?;
        if alive {
            branch
                .merges
                .iter()
                .zip(&arm.results)
                .try_for_each(|(&merge, &result)| self.bind(merge, result))?;
        }
        Ok(alive)
    }

    fn branch(&mut self, branch: &Branch) -> Emitted<bool> {
        let assumed = self
            .assumed
            .iter()
            .find(|(label, _)| *label == branch.label);
        let assumed = assumed.map(|&(_, outcome)| outcome);
        if let Some(outcome) = self.survey.outcomes[branch.label].or(assumed) {
            return self.take_arm(branch, outcome);
        }
        match self.condition(branch.condition)? {
            Condition::Known(outcome) => self.take_arm(branch, outcome),
            Condition::Uniform(test) if self.chunk.is_none() && self.is_cheap(branch) => {
                self.selection(branch, test)
            }
            Condition::Uniform(test) => self.real_branch(branch, test, None),
            Condition::Moving { gap, equality } if self.may_straddle(branch, &gap) => {
                self.straddling_branch(branch, &gap, equality)
            }
            Condition::Moving {
                gap,
                equality: true,
            } => {
                self.bail_at_zero(&gap)?;
                self.take_arm(branch, false)
            }
            Condition::Moving {
                gap,
                equality: false,
            } => {
                // One test shows that every lane takes the busier arm. The other arm needs a second.
                let busy = branch.arms[1].steps.len() >= branch.arms[0].steps.len();
                let extremes = self.extremes(&gap)?;
                let test = extremes[usize::from(!busy)].is_positive(&mut self.kernel);
                self.real_branch(branch, test, Some((!busy, &extremes[usize::from(busy)])))
            }
            Condition::Mask(masks) => self.masked_branch(branch, &masks),
        }
    }

    /// Whether both arms are a little integer arithmetic, which costs less than a wrong prediction.
    fn is_cheap(&self, branch: &Branch) -> bool {
        let cheap = |step: &Step| match step {
            Step::Let(node) => {
                matches!(self.formula.nodes[*node], Node::Binary(op, ..) if !matches!(op, Op::FloorDivide | Op::Remainder))
            }
            _ => false,
        };
        let cheap_arm = |arm: &Block| {
            arm.steps.len() <= MOST_SELECTED_STEPS
                && arm.steps.iter().all(cheap)
                && arm.results.iter().all(|&node| !self.is_float(node))
        };
        branch.arms.iter().all(cheap_arm) && branch.merges.len() <= MOST_SELECTED_VALUES
    }

    fn selection(&mut self, branch: &Branch, test: Test) -> Emitted<bool> {
        branch
            .arms
            .iter()
            .try_for_each(|arm| self.steps(&arm.steps).map(drop))?;
        for (at, &merge) in branch.merges.iter().enumerate() {
            let (no, yes) = (
                self.scalar(branch.arms[0].results[at])?,
                self.scalar(branch.arms[1].results[at])?,
            );
            let value = self.kernel.select(test, yes, no);
            self.set(merge, self.int(value))?;
        }
        Ok(true)
    }

    /// `confirm` names an arm, and a gap whose being positive must agree with it for all lanes to.
    fn real_branch(
        &mut self,
        branch: &Branch,
        test: Test,
        confirm: Option<(bool, &Affine)>,
    ) -> Emitted<bool> {
        let starts = self.kernel.fork(test);
        let mut ends = Vec::new();
        // The busier arm comes last, where it falls through to what follows.
        let first = branch.arms[1].steps.len() < branch.arms[0].steps.len();
        for outcome in [first, !first] {
            let arm = &branch.arms[usize::from(outcome)];
            self.kernel.enter();
            self.kernel.begin(starts[usize::from(outcome)], &[]);
            if let Some((_, gap)) = confirm.filter(|confirm| confirm.0 == outcome) {
                let test = gap.is_positive(&mut self.kernel);
                self.fail_if(test, !outcome);
            }
            if self.steps(&arm.steps)? {
                ends.push((self.kernel.current(), arm));
            }
            self.kernel.leave();
        }
        let shape = |at: usize, merge: NodeId| {
            let strides: Option<Vec<i64>> = ends
                .iter()
                .map(|(_, arm)| self.stride(arm.results[at]))
                .collect();
            match strides.as_deref() {
                Some([0] | [0, 0]) => self.uniform_shape(merge),
                Some(&[stride] | &[stride, _])
                    if strides == Some(vec![stride; ends.len()]) && !self.is_float(merge) =>
                {
                    Shape::Int { stride }
                }
                _ => Shape::Lanes,
            }
        };
        let targets: Vec<Passed> = branch
            .merges
            .iter()
            .enumerate()
            .map(|(at, &merge)| (merge, shape(at, merge)))
            .collect();
        let (join, mut packed) = (self.kernel.block(), None);
        for (end, arm) in ends {
            self.kernel.enter_barrier();
            self.kernel.resume(end);
            let values = self.pack(&targets, arm.results.iter().copied())?;
            self.kernel.jump(join, &values);
            self.kernel.leave();
            packed = Some(values);
        }
        let Some(packed) = packed else {
            return Ok(false);
        };
        let parameters = self.kernel.begin(join, &packed);
        self.unpack(&targets, &parameters).map(|()| true)
    }

    fn stride(&self, node: NodeId) -> Option<i64> {
        if self.is_uniform(node) {
            Some(0)
        } else {
            self.affine(node).map(|affine| affine.stride)
        }
    }

    pub(super) fn under_mask(&mut self, mask: Option<Vectors>, steps: &[Step]) -> Emitted<bool> {
        let outer = self.chunk.clone();
        if let (Some(chunk), Some(mask)) = (&mut self.chunk, mask) {
            chunk.mask = Some(mask);
        }
        let alive = self.steps(steps);
        self.chunk = outer;
        alive
    }

    pub(super) fn masked_branch(&mut self, branch: &Branch, masks: &Vectors) -> Emitted<bool> {
        for outcome in [false, true] {
            if branch.arms[usize::from(outcome)]
                .steps
                .iter()
                .any(|step| matches!(step, Step::Fault))
            {
                let failing = self.narrowed(masks, outcome)?;
                let test = self.any(&failing);
                self.fail_if(test, true);
                let others = self.narrowed(masks, !outcome)?;
                let arm = &branch.arms[usize::from(!outcome)];
                let alive = self.under_mask(Some(others), &arm.steps)?;
                if alive {
                    branch
                        .merges
                        .iter()
                        .zip(&arm.results)
                        .try_for_each(|(&merge, &result)| self.bind(merge, result))?;
                }
                return Ok(alive);
            }
        }
        for outcome in [false, true] {
            let mask = self.narrowed(masks, outcome)?;
            if !self.under_mask(Some(mask), &branch.arms[usize::from(outcome)].steps)? {
                return Ok(false);
            }
        }
        for (at, &merge) in branch.merges.iter().enumerate() {
            let vectors = self.blend(
                merge,
                branch.condition,
                masks,
                [branch.arms[0].results[at], branch.arms[1].results[at]],
            )?;
            self.set(merge, Val::Lanes(vectors))?;
        }
        Ok(true)
    }

    fn blend(
        &mut self,
        merge: NodeId,
        condition: NodeId,
        masks: &Vectors,
        [no, yes]: [NodeId; 2],
    ) -> Emitted<Vectors> {
        let float = self.is_float(merge);
        // `a or b` and `a and b` on bools need no mask. A lane that is off the path still
        // loads 0 or 1, since a table of bools and its padding hold nothing else.
        if let (Op::Equal, tested, zero) = self.formula.comparison(condition)
            && self.formula.int(zero) == Some(0)
            && !self.encoding.is_speculative()
            && self.encoding.cell.ints.within(Interval::BIT)
            && !self.encoding.lane.is_float()
            && !self.encoding.cell.is_infinite()
            && !self.range(tested).is_infinite()
            && matches!(self.formula.nodes[tested], Node::Call(_) | Node::Bound)
            && self.range(tested).ints.within(Interval::BIT)
        {
            let is = |node: NodeId, constant: i64| {
                node == tested || self.formula.int(node) == Some(constant)
            };
            let is_cell = |node: NodeId| matches!(self.formula.nodes[node], Node::Call(_));
            let shortcut = if is(no, 1) && is_cell(yes) {
                Some((Op::Or, yes))
            } else {
                (is(yes, 0) && is_cell(no)).then_some((Op::And, no))
            };
            if let Some((op, other)) = shortcut {
                return self
                    .operands(tested, other, false)?
                    .into_iter()
                    .map(|(a, b)| self.lanewise(op, self.lane(false), a, b))
                    .collect();
            }
        }
        let pairs = self
            .vectors(yes, float)?
            .into_iter()
            .zip(self.vectors(no, float)?);
        Ok(pairs
            .zip(masks)
            .map(|((yes, no), &mask)| self.mix(mask, yes, no))
            .collect())
    }

    /// The nodes that a step reads and doesn't define.
    pub(super) fn inputs(&self, step: &Step) -> Vec<NodeId> {
        let (mut used, mut defined) = (Vec::new(), Vec::new());
        step.visit(&mut |step| {
            self.formula.flows(step, &mut |from, to| {
                used.push(from);
                defined.push(to);
            });
            match step {
                Step::Require(condition, _) | Step::Branch(Branch { condition, .. }) => {
                    used.push(*condition)
                }
                Step::Loop(repeat) => {
                    used.push(repeat.count);
                    defined.push(repeat.counter);
                }
                Step::Let(_) | Step::Fault => {}
            }
        });
        used.retain(|node| !defined.contains(node));
        used
    }
}
