//! The code of a cell that is filled [in stages](crate::stages).
//!
//! An early stage runs only the way to the loop, and the rounds whose callees are in the tile. The
//! last stage runs the whole body, and its loop carries on from what the cell holds.

use super::conditions::Condition;
use super::sweep::Job;
use super::{Affine, Emitted, Emitter, Unfit, ensure};
use crate::formula::{Loop, Op, Reduction, Step};
use crate::interval::Interval;
use crate::kernel::{self, Address, Argument, BlockId, Test, Value};
use crate::stages;

impl Emitter<'_> {
    /// Runs an early stage and goes on to the `next` cell, unless the stage is the cell's last.
    pub(super) fn early_stage(&mut self, next: BlockId) -> Emitted<()> {
        // Code for a table of bools relies on every cell holding one.
        ensure(!self.encoding.cell.ints.within(Interval::BIT))?;
        let cell = self.position[0].emit(&mut self.kernel);
        let end = self.kernel.argument(Argument::TileEnd, 0);
        let [early, last] = self.kernel.fork(Test::Less(cell, end));
        let values = self.values.clone();
        self.kernel.enter_barrier();
        self.kernel.begin(early, &[]);
        let from_call = self.formula.call_dependents();
        if self.way_to_loop(&self.formula.body.steps, &from_call, next)? {
            self.kernel.jump(next, &[]);
        }
        self.kernel.leave();
        self.values = values;
        self.kernel.begin(last, &[]);
        Ok(())
    }

    /// No call outside the loop can be made yet. If the way or the rounds need one, it has no value
    /// and the plan is unfit. Returns whether the end can be reached.
    fn way_to_loop(&mut self, steps: &[Step], from_call: &[bool], next: BlockId) -> Emitted<bool> {
        let counter = self.plan.vector_loops[0];
        let has_loop =
            |step: &Step| step.any(|it| matches!(it, Step::Loop(it) if it.counter == counter));
        let at = steps.iter().position(has_loop).ok_or(Unfit)?;
        for step in &steps[..at] {
            let needs_call = step.any(|inner| self.formula.is_call(inner))
                || self.inputs(step).into_iter().any(|input| from_call[input]);
            if needs_call {
                ensure(!self.may_fault(step))?;
            } else if !self.step(step)? {
                return Ok(false);
            }
        }
        match &steps[at] {
            Step::Loop(repeat) if repeat.counter == counter => {
                self.early_rounds(repeat).map(|()| true)
            }
            Step::Branch(branch) => {
                let outcome = branch.arms[1].steps.iter().any(has_loop);
                let known = self.survey.outcomes[branch.label].map(Condition::Known);
                match known.map_or_else(|| self.condition(branch.condition), Ok)? {
                    Condition::Known(known) => ensure(known == outcome)?,
                    Condition::Uniform(test) => _ = self.kernel.jump_if(test, !outcome, next, &[]),
                    _ => return Err(Unfit),
                }
                self.way_to_loop(&branch.arms[usize::from(outcome)].steps, from_call, next)
            }
            _ => Err(Unfit),
        }
    }

    fn early_rounds(&mut self, repeat: &Loop) -> Emitted<()> {
        let (job, (_, count)) = self.rounds(repeat)?;
        let (start, end) = (
            self.first_round(&job)?,
            self.round_at(&job, Argument::TileEnd)?,
        );
        let end = self.kernel.min(end, count);
        let (address, so_far) = self.reduction_so_far(&job)?;
        let so_far = self.sweep(&job, (start, end), &[so_far])?[0];
        self.keep(address, so_far);
        Ok(())
    }

    /// The first index of the last stage, and the value that its loop starts from.
    pub(super) fn last_stage(&mut self, job: &Job, initial: Value) -> Emitted<(Value, Value)> {
        let (_, reduction) = sole_reduction(job)?;
        let (address, so_far) = self.reduction_so_far(job)?;
        let mut total = match address.lane {
            lane if lane.is_float() => self.lanewise(reduction.op, lane, initial, so_far)?,
            _ => self.on_scalars(reduction.op, initial, so_far)?,
        };
        if let Some(modulus) = reduction.modulus {
            total = self.scalar_remainder(&Affine::of(total, &self.kernel), Interval::ALL, modulus);
        }
        Ok((self.first_round(job)?, total))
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

    /// Where the reduction of the earlier stages' terms is kept, and its value.
    fn reduction_so_far(&mut self, job: &Job) -> Emitted<(Address, Value)> {
        let (repeat, Reduction { op, modulus }) = sole_reduction(job)?;
        let carry = repeat.carries[0].current;
        let (lane, ints) = (self.lane(self.is_float(carry)), self.range(carry).ints);
        // A sum of terms is the difference between two of the carry's values.
        ensure(op != Op::Add || modulus.is_some() || ints.high - ints.low <= lane.capacity())?;
        let address = self.own_address(lane)?;
        let is_first = self.is_first_stage();
        let [later, first] = self.kernel.fork(is_first);
        let join = self.kernel.block();
        self.kernel.enter_barrier();
        self.kernel.begin(first, &[]);
        let identity = match (op, lane.is_float()) {
            (Op::Min, true) => self.constant(lane, |_| lane.encode_float(f64::INFINITY)),
            (Op::Max, true) => self.constant(lane, |_| lane.encode_float(f64::NEG_INFINITY)),
            (_, true) => self.filled(lane, 0),
            (Op::Min | Op::Max, false) => self.kernel.int(lane.infinity(op == Op::Min)),
            (_, false) => self.kernel.int(if op == Op::And { -1 } else { 0 }),
        };
        self.kernel.jump(join, &[identity]);
        self.kernel.leave();
        self.kernel.enter_barrier();
        self.kernel.begin(later, &[]);
        let kept = self.kernel.emit(match lane.is_float() {
            true => kernel::Op::LoadSplat(address),
            false => kernel::Op::Load(address),
        });
        self.kernel.jump(join, &[kept]);
        self.kernel.leave();
        Ok((address, self.kernel.begin(join, &[kept])[0]))
    }

    fn keep(&mut self, address: Address, so_far: Value) {
        self.kernel.emit(match address.lane.is_float() {
            true => kernel::Op::StoreFirst(address, so_far),
            false => kernel::Op::Store(address, so_far),
        });
    }
}

fn sole_reduction<'r>(job: &Job<'r>) -> Emitted<(&'r Loop, Reduction)> {
    match job {
        Job::Rounds {
            repeat, reductions, ..
        } if reductions.len() == 1 => Ok((repeat, reductions[0])),
        _ => Err(Unfit),
    }
}
