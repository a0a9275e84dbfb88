//! Takes out of a vector loop all that doesn't need to be in it.
//!
//! A guard such as `weight > room` changes its outcome at one index. So the code tests it once, at
//! the start of a *segment*, ends the segment where the outcome changes, and has a loop for each
//! outcome with no test inside. Values that are the same for all indexes are computed here too.

use super::sweep::{Job, Segment};
use super::{Affine, Emitted, Emitter, Unfit};
use crate::formula::{Branch, Loop, Node, NodeId, Op, Step};
use crate::kernel::{BlockId, ScalarOp, Test};

/// Each fork copies the loop. The arm with more calls always gets a copy, and this many others do.
/// The rest share one loop that tests its guards as it goes.
pub const SPARE_LOOPS: usize = 6;

/// A piece of the loop's body.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Step(&'a Step),
    /// Gives the first node the value of the second.
    Bind(NodeId, NodeId),
    /// A loop, with the label and the outcome of a guard in it if that is the same in every round.
    Loop(&'a Loop, Option<(NodeId, bool)>),
}

impl Item<'_> {
    pub fn has_loop(self) -> bool {
        match self {
            Self::Step(step) => step.any(|inner| matches!(inner, Step::Loop(_))),
            Self::Bind(..) => false,
            Self::Loop(..) => true,
        }
    }
}

/// One way through the forks so far.
#[derive(Clone)]
pub struct Way<'a> {
    /// What is still to be looked at, last first.
    pub pending: Vec<Item<'a>>,
    /// What stays in the loop.
    pub kept: Vec<Item<'a>>,
    pub segment: Segment,
    /// The shared loop, unless this is it. It takes the same values as the scalar loop.
    pub general: Option<BlockId>,
}

fn arm_items(branch: &Branch, outcome: bool) -> Vec<Item<'_>> {
    let arm = &branch.arms[usize::from(outcome)];
    let binds = branch
        .merges
        .iter()
        .zip(&arm.results)
        .map(|(&merge, &result)| Item::Bind(merge, result));
    arm.steps
        .iter()
        .map(Item::Step)
        .chain(binds)
        .rev()
        .collect()
}

impl Emitter<'_> {
    pub(super) fn item(&mut self, item: Item) -> Emitted<bool> {
        match item {
            Item::Step(step) => self.step(step),
            Item::Bind(target, source) => self.bind(target, source).map(|()| true),
            Item::Loop(repeat, assumed) => {
                let depth = self.assumed.len();
                self.assumed.extend(assumed);
                self.repeat(repeat)?;
                self.assumed.truncate(depth);
                Ok(true)
            }
        }
    }

    pub(super) fn peel<'a>(
        &mut self,
        job: &Job,
        mut way: Way<'a>,
        spare: &mut usize,
    ) -> Emitted<()> {
        while let Some(item) = way.pending.pop() {
            // What follows a step that may fault was surveyed on the assumption that it didn't. So
            // a load that moves above it may stray, and a loop's count may be anything.
            let is_speculative = (way.kept.iter()).any(|kept| match kept {
                Item::Step(step) => self.may_fault(step),
                Item::Bind(..) => false,
                Item::Loop(repeat, _) => repeat.body.steps.iter().any(|step| self.may_fault(step)),
            });
            if let Item::Step(Step::Branch(branch)) = item
                && let Some(outcome) = self.survey.outcomes[branch.label]
            {
                way.pending.extend(arm_items(branch, outcome));
            } else if self.is_invariant(item) && !(is_speculative && item.has_loop()) {
                self.is_speculative = is_speculative;
                let is_alive = self.item(item)?;
                self.is_speculative = false;
                if !is_alive {
                    return Ok(());
                }
            } else if let Some((condition, arms)) =
                self.forkable(item).filter(|_| way.general.is_some())
            {
                let Some(test) = self.split(condition, &mut way, &arms)? else {
                    continue;
                };

                return self.fork(job, &way, test, arms, spare);
            } else {
                if let Item::Step(Step::Loop(repeat)) = item
                    && !self.is_uniform(repeat.count)
                    && !self.steady_count(repeat, &mut way)?
                {
                    return Ok(());
                }
                way.kept.push(item);
            }
        }
        self.segment_loops(job, &way.kept, &way.segment)
    }

    pub(super) fn may_fault(&self, step: &Step) -> bool {
        let faults = |step: &Step| match *step {
            Step::Require(condition, _) => self.survey.doubtful[condition],
            _ => matches!(step, Step::Fault),
        };
        step.any(faults)
    }

    /// Whether an item can be evaluated once for the whole segment.
    fn is_invariant(&self, item: Item) -> bool {
        match item {
            Item::Loop(..) => false,
            Item::Bind(target, source) => {
                self.is_uniform(source) || (self.affine(source).is_some() && !self.is_float(target))
            }
            Item::Step(Step::Require(condition, _)) if !self.survey.doubtful[*condition] => true,
            Item::Step(step @ Step::Let(node)) => match self.formula.nodes[*node] {
                Node::Binary(op, ..) if op.is_comparison() => true,
                Node::Binary(op, a, b) if self.folded(op, a, b).is_some() => {
                    self.encoding.ranges.reduced[*node].is_none()
                }
                _ => self
                    .inputs(step)
                    .into_iter()
                    .all(|input| self.is_uniform(input)),
            },
            Item::Step(step) => self
                .inputs(step)
                .into_iter()
                .all(|input| self.is_uniform(input)),
        }
    }

    /// The comparison that an item turns on, and what each outcome of it leaves to do.
    fn forkable<'a>(&self, item: Item<'a>) -> Option<(Fork, [Vec<Item<'a>>; 2])> {
        let moving = |a: NodeId, b: NodeId, equality: bool| {
            self.gap(a, b)
                .filter(|gap| gap.stride.abs() == 1)
                .map(|gap| Fork::Moving { gap, equality })
        };
        match item {
            Item::Step(Step::Branch(branch)) => {
                let (op, a, b) = self.formula.comparison(branch.condition);
                let fork = if self.is_uniform(branch.condition) {
                    Fork::Uniform(branch.condition)
                } else {
                    moving(a, b, op == Op::Equal)?
                };
                Some((
                    fork,
                    [false, true].map(|outcome| arm_items(branch, outcome)),
                ))
                .filter(|_| op != Op::LessOrEqual)
            }
            Item::Step(Step::Loop(repeat)) if self.is_uniform(repeat.count) => {
                let (gap, assumed) = self.passed_guard(repeat)?;
                let arms = [None, Some(assumed)].map(|assumed| vec![Item::Loop(repeat, assumed)]);
                Some((
                    Fork::Moving {
                        gap,
                        equality: false,
                    },
                    arms,
                ))
            }
            Item::Step(&Step::Let(node)) => {
                let (fork, a, b) = match self.formula.nodes[node] {
                    Node::Binary(Op::Max, a, b) => (moving(a, b, false)?, a, b),
                    Node::Binary(Op::Min, a, b) => (moving(b, a, false)?, a, b),
                    _ => return None,
                };
                Some((fork, [a, b].map(|winner| vec![Item::Bind(node, winner)])))
            }
            _ => None,
        }
    }

    /// Gives the test to fork on, or deals with the comparison without a fork.
    fn split<'a>(
        &mut self,
        fork: Fork,
        way: &mut Way<'a>,
        arms: &[Vec<Item<'a>>; 2],
    ) -> Emitted<Option<(Test, Option<Affine>)>> {
        let segment = &mut way.segment;
        let outcome = match fork {
            Fork::Uniform(node) => match self.condition(node)? {
                super::conditions::Condition::Known(outcome) => outcome,
                super::conditions::Condition::Uniform(test) => return Ok(Some((test, None))),
                _ => return Err(Unfit),
            },
            Fork::Moving {
                gap,
                equality: false,
            } => {
                let test = gap
                    .at(segment.start, &self.kernel)
                    .is_positive(&mut self.kernel);
                return Ok(Some((test, Some(gap))));
            }
            // The one index where the two are equal is left to the scalar code.
            Fork::Moving {
                gap,
                equality: true,
            } => {
                let root = gap.base().scaled(-gap.stride).emit(&mut self.kernel);
                let after = self.kernel.immediate(ScalarOp::Add, segment.start, 1);
                self.kernel.leave_if(
                    Test::Equal(segment.start, root),
                    true,
                    segment.rest,
                    &segment.scalar_until(segment.start, after),
                );
                let before_root = self.kernel.min(segment.end, root);
                segment.end =
                    self.kernel
                        .select(Test::Less(segment.start, root), before_root, segment.end);
                false
            }
        };
        way.pending.extend_from_slice(&arms[usize::from(outcome)]);
        Ok(None)
    }

    fn fork<'a>(
        &mut self,
        job: &Job,
        way: &Way<'a>,
        (test, gap): (Test, Option<Affine>),
        arms: [Vec<Item<'a>>; 2],
        spare: &mut usize,
    ) -> Emitted<()> {
        let (starts, values) = (self.kernel.fork(test), self.values.clone());
        let calls = |arm: &[Item]| {
            let mut calls = 0;
            for item in arm {
                if let Item::Step(step) = item {
                    step.visit(&mut |step| calls += usize::from(self.formula.is_call(step)));
                }
            }
            calls
        };
        let busy = calls(&arms[1]) > calls(&arms[0]) || matches!(arms[1][..], [Item::Loop(..)]);
        for outcome in [!busy, busy] {
            self.values.clone_from(&values);
            self.kernel.enter_barrier();
            self.kernel.begin(starts[usize::from(outcome)], &[]);
            let mut way = way.clone();
            way.pending.extend_from_slice(&arms[usize::from(outcome)]);
            // A falling gap stops being positive at its base; a rising one starts just past minus that.
            if let Some(gap) = gap.as_ref().filter(|gap| (gap.stride < 0) == outcome) {
                let change = if outcome {
                    gap.base()
                } else {
                    gap.base().scaled(-1).plus(1)
                }
                .emit(&mut self.kernel);
                way.segment.end = self.kernel.min(way.segment.end, change);
            }
            match way.general.filter(|_| outcome != busy && *spare == 0) {
                Some(general) => self.kernel.jump(
                    general,
                    &way.segment.scalar_until(way.segment.start, way.segment.end),
                ),
                None => {
                    *spare -= usize::from(outcome != busy);
                    self.peel(job, way, spare)?;
                }
            }
            self.kernel.leave();
        }
        Ok(())
    }
}

enum Fork {
    Uniform(NodeId),
    /// A gap that rises or falls by one with each index is positive, or is zero.
    Moving {
        gap: Affine,
        equality: bool,
    },
}
