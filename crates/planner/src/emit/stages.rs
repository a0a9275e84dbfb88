//! The code of a cell that is filled [in stages](crate::stages).
//!
//! An early stage runs only the way to the loop, and some of its rounds. The last stage runs the
//! whole body, and its loop carries on from what the cell holds.

use super::sweep::Job;
use super::{Affine, Emitted, Emitter, Unfit, ensure};
use crate::formula::{Loop, NodeId, Op, Reduction, Step};
use crate::interval::Interval;
use crate::kernel::{self, Argument, BlockId, Lane, Test, Value};
use crate::stages;

impl<'a> Emitter<'a> {
    /// Runs a stage over the callees in the tile and goes on to the `next` cell, unless the stage is
    /// the cell's last.
    pub(super) fn early_stage(&mut self, next: BlockId) -> Emitted<()> {
        let cell = self.position[0].emit(&mut self.kernel);
        let end = self.kernel.argument(Argument::TileEnd, 0);
        let [early, last] = self.kernel.fork(Test::Less(cell, end));
        let values = self.values.clone();
        self.kernel.enter_barrier();
        self.kernel.begin(early, &[]);

        // A cell that takes another way has no use for the stage. If it faults, it will do so again.
        let fault = std::mem::replace(&mut self.fault, next);
        let repeat = self.way_to_loop(&self.formula.body.steps, self.plan.vector_loops[0])?;
        self.fault = fault;
        let (job, (_, count)) = self.rounds(repeat)?;
        let (start, end) = (
            self.first_round(&job)?,
            self.round_at(&job, Argument::TileEnd)?,
        );
        let (end, is_first) = (self.kernel.min(end, count), self.is_first_stage());
        let so_far = self.reduction_so_far(repeat, is_first)?;
        let so_far = self.sweep(&job, (start, end), &[so_far])?[0];
        let address = self.own_address(self.sole_reduction(repeat)?.1)?;
        self.kernel.emit(match address.lane.is_float() {
            true => kernel::Op::StoreFirst(address, so_far),
            false => kernel::Op::Store(address, so_far),
        });

        self.kernel.jump(next, &[]);
        self.kernel.leave();
        self.values = values;
        self.kernel.begin(last, &[]);
        Ok(())
    }

    /// Emits the steps that lead to a loop, and fails where they branch away from it. No call outside
    /// the loop can be made yet, so the plan is unfit if the way or the rounds need the value of one.
    pub(super) fn way_to_loop(&mut self, steps: &'a [Step], counter: NodeId) -> Emitted<&'a Loop> {
        let from_call = self.formula.call_dependents();
        let has_loop =
            |step: &Step| step.any(|it| matches!(it, Step::Loop(it) if it.counter == counter));
        let at = steps.iter().position(has_loop).ok_or(Unfit)?;
        for step in &steps[..at] {
            let needs_call = self.formula.makes_call(step)
                || self.inputs(step).into_iter().any(|input| from_call[input]);
            ensure(if needs_call {
                !self.may_fault(step)
            } else {
                self.step(step)?
            })?;
        }
        match &steps[at] {
            Step::Loop(repeat) if repeat.counter == counter => Ok(repeat),
            Step::Branch(branch) => {
                let outcome = branch.arms[1].steps.iter().any(has_loop);
                let is_sure = self.survey.outcomes[branch.label] == Some(outcome);
                ensure(is_sure || self.fail_unless(branch.condition, outcome)?)?;
                self.way_to_loop(&branch.arms[usize::from(outcome)].steps, counter)
            }
            _ => Err(Unfit),
        }
    }

    /// The first index of the last stage, and the value that its loop starts from.
    pub(super) fn last_stage(
        &mut self,
        repeat: &Loop,
        job: &Job,
        initial: Value,
    ) -> Emitted<(Value, Value)> {
        let is_first = self.is_first_stage();
        Ok((
            self.first_round(job)?,
            self.resumed(repeat, initial, is_first)?,
        ))
    }

    /// The index of the round whose callee is the column in an argument.
    fn round_at(&mut self, job: &Job, column: Argument) -> Emitted<Value> {
        let Job::Rounds {
            repeat, counter, ..
        } = job
        else {
            return Err(Unfit);
        };
        let form = stages::callee(&self.plan.order, self.survey, repeat).ok_or(Unfit)?;
        let callee = Affine::constant(form.constant as i64)
            .add(form.coefficient(0), &self.affine(0).ok_or(Unfit)?)
            .add(form.coefficient(repeat.counter), counter);
        ensure(callee.stride == 1)?;
        let column = Affine::of(self.kernel.argument(column, 0), &self.kernel);
        Ok(column.add(-1, &callee.base()).emit(&mut self.kernel))
    }

    fn is_first_stage(&mut self) -> Test {
        let start = self.kernel.argument(Argument::TileStart, 0);
        Test::Equal(start, self.kernel.int(0))
    }

    /// The first stage also has the rounds whose callees would be before the table.
    fn first_round(&mut self, job: &Job) -> Emitted<Value> {
        let (zero, start) = (self.kernel.int(0), self.round_at(job, Argument::TileStart)?);
        let (is_first, start) = (self.is_first_stage(), self.kernel.max(start, zero));
        Ok(self.kernel.select(is_first, zero, start))
    }

    /// A loop's one reduction, and the lane in which a cell can hold any part of it.
    pub(super) fn sole_reduction(&self, repeat: &Loop) -> Emitted<(Reduction, Lane)> {
        let [reduction] = self.reductions(repeat)?[..] else {
            return Err(Unfit);
        };
        let carry = repeat.carries[0].current;
        let (lane, ints) = (self.lane(self.is_float(carry)), self.range(carry).ints);
        // A sum of terms is the difference between two of the carry's values.
        let is_plain_sum = reduction.op == Op::Add && reduction.modulus.is_none();
        ensure(!is_plain_sum || ints.high - ints.low <= lane.capacity())?;
        // Code for a table of bools relies on every cell holding one.
        ensure(!self.encoding.cell.ints.within(Interval::BIT))?;
        Ok((reduction, lane))
    }

    /// The reduction of no terms: a vector in a lane of floats, and otherwise a scalar.
    pub(super) fn identity(&mut self, op: Op, lane: Lane) -> Value {
        match (op, lane.is_float()) {
            (Op::Min, true) => self.constant(lane, |_| lane.encode_float(f64::INFINITY)),
            (Op::Max, true) => self.constant(lane, |_| lane.encode_float(f64::NEG_INFINITY)),
            (_, true) => self.filled(lane, 0),
            (Op::Min | Op::Max, false) => self.kernel.int(lane.infinity(op == Op::Min)),
            (_, false) => self.kernel.int(if op == Op::And { -1 } else { 0 }),
        }
    }

    /// The reduction of the terms of a cell's earlier stages, if this is not its first.
    fn reduction_so_far(&mut self, repeat: &Loop, is_first: Test) -> Emitted<Value> {
        let (reduction, lane) = self.sole_reduction(repeat)?;
        let (address, identity) = (self.own_address(lane)?, self.identity(reduction.op, lane));
        let join = self.kernel.block();
        self.kernel.jump_if(is_first, true, join, &[identity]);
        let kept = self.kernel.emit(match lane.is_float() {
            true => kernel::Op::LoadSplat(address),
            false => kernel::Op::Load(address),
        });
        self.kernel.jump(join, &[kept]);
        Ok(self.kernel.begin(join, &[kept])[0])
    }

    /// A carry's initial value, with the terms of the earlier stages taken in.
    pub(super) fn resumed(
        &mut self,
        repeat: &Loop,
        initial: Value,
        is_first: Test,
    ) -> Emitted<Value> {
        let (Reduction { op, modulus }, lane) = self.sole_reduction(repeat)?;
        let so_far = self.reduction_so_far(repeat, is_first)?;
        if lane.is_float() {
            ensure(modulus.is_none())?;
            return self.lanewise(op, lane, initial, so_far);
        }
        let total = self.on_scalars(op, initial, so_far)?;
        Ok(modulus.map_or(total, |modulus| {
            self.scalar_remainder(&Affine::of(total, &self.kernel), Interval::ALL, modulus)
        }))
    }
}
