//! The loops over a tile's coordinates, and the scalar code for one cell.

use super::memory::combine;
use super::sweep::Job;
use super::{Affine, Emitted, Emitter, Val};
use crate::Vectorised;
use crate::kernel::{Argument, Builder, Lane, Op, ScalarOp, Test, Value, VectorOp};

/// Rows this short are written out cell by cell, which folds the tests on their flags.
const MOST_UNROLLED: i64 = 3;

impl Emitter<'_> {
    /// Emits the loop over the next coordinate, and all that is inside it.
    pub(super) fn nest(&mut self) -> Emitted<()> {
        let (order, level) = (&self.plan.order, self.position.len());
        if level == order.depth() {
            return self.cell();
        }
        let (start, end) = self.bounds(level);
        let innermost = level + 1 == order.depth();
        if let Some(counter) = self.plan.far_loop {
            return self.far_and_near(counter, (start, end));
        }
        if innermost && self.plan.vectorised == Vectorised::Cells {
            return self.sweep(&Job::Cells, (start, end), &[]).map(drop);
        }
        if innermost && level > 0 && order.extents[level] <= MOST_UNROLLED {
            return (0..order.extents[level])
                .try_for_each(|column| self.cell_if_inside(column, start, end));
        }
        self.counted((start, end), &[], &mut |this, index, _, _| {
            let next = this.kernel.block();
            this.kernel.enter();
            if level == 0 && order.fixed_bits > 0 {
                let ones = (1 << order.fixed_bits) - 1;
                let test = Test::Equal(
                    this.kernel.immediate(ScalarOp::And, index, ones),
                    this.kernel.int((order.extents[0] - 1) & ones),
                );
                this.kernel.jump_if(test, false, next, &[]);
            }
            this.within(Affine::of(index, &this.kernel), Self::nest)?;
            this.kernel.jump(next, &[]);
            this.kernel.leave();
            this.kernel.begin(next, &[]);
            Ok(Some(Vec::new()))
        })?;
        Ok(())
    }

    /// Runs `emit` with one more coordinate.
    pub(super) fn within<T>(
        &mut self,
        coordinate: Affine,
        emit: impl FnOnce(&mut Self) -> Emitted<T>,
    ) -> Emitted<T> {
        self.position.push(coordinate);
        let result = emit(self);
        self.position.pop();
        result
    }

    fn cell_if_inside(&mut self, column: i64, start: Value, end: Value) -> Emitted<()> {
        let (next, index) = (self.kernel.block(), self.kernel.int(column));
        self.kernel.enter();
        self.kernel
            .leave_if(Test::Less(index, start), true, next, &[]);
        self.kernel
            .leave_if(Test::Less(index, end), false, next, &[]);
        self.within(Affine::constant(column), Self::cell)?;
        self.kernel.jump(next, &[]);
        self.kernel.leave();
        self.kernel.begin(next, &[]);
        Ok(())
    }

    /// The values of a coordinate that are inside both the region and the tile.
    fn bounds(&mut self, level: usize) -> (Value, Value) {
        let order = &self.plan.order;
        let mut argument = |argument: Argument| {
            let value = self.kernel.argument(argument, 0);
            Affine::of(value, &self.kernel)
        };
        let (mut starts, mut ends) = (
            vec![Affine::constant(0)],
            vec![Affine::constant(order.extents[level])],
        );
        if level == 0 {
            starts.push(argument(Argument::FirstLayer));
            ends.push(argument(Argument::EndLayer));
            // The cells before a stage's callees are done.
            starts.extend((self.plan.layout.stage_width).map(|_| argument(Argument::TileStart)));
        } else if level == self.plan.layout.tiled_level && self.plan.layout.is_tiled() {
            let [start, end, skew, first] = [
                Argument::TileStart,
                Argument::TileEnd,
                Argument::Skew,
                Argument::FirstLayer,
            ]
            .map(argument);
            let (skew, layers) = (
                skew.emit(&mut self.kernel),
                self.position[0].add(-1, &first).emit(&mut self.kernel),
            );
            let slip = Affine::of(
                self.kernel.scalar(ScalarOp::Multiply, skew, layers),
                &self.kernel,
            );
            starts.push(start.add(-1, &slip));
            ends.push(end.add(-1, &slip));
        }
        let outer = [&self.position[..], &[Affine::default()]].concat();
        for constraint in order.constraints_at(level) {
            let (rest, factor) = (combine(constraint, &outer), constraint.coefficient(level));
            let whole = if factor.abs() == 1 {
                rest
            } else {
                self.scalar_quotient(&rest, true, factor.abs())
            };
            if factor > 0 {
                starts.push(whole.scaled(-1))
            } else {
                ends.push(whole.plus(1))
            }
        }
        // Constants first, so that they fold into one.
        let mut tightest =
            |mut bounds: Vec<Affine>, pick: fn(&mut Builder, Value, Value) -> Value| {
                bounds.sort_by_key(|bound| bound.as_constant().is_none());
                let first = bounds[0].emit(&mut self.kernel);
                bounds[1..].iter().fold(first, |tightest, bound| {
                    let bound = bound.emit(&mut self.kernel);
                    pick(&mut self.kernel, tightest, bound)
                })
            };
        (tightest(starts, Builder::max), tightest(ends, Builder::min))
    }

    pub(super) fn bind_parameters(&mut self) -> Emitted<()> {
        let plan = self.plan;
        plan.order
            .parameters
            .iter()
            .enumerate()
            .try_for_each(|(node, form)| self.set(node, Val::Int(combine(form, &self.position))))
    }

    /// Computes and stores the cell at the current position.
    pub(super) fn cell(&mut self) -> Emitted<()> {
        let next = self.kernel.block();
        if self.plan.poisons {
            (self.fault, self.overflow) = (self.kernel.block(), self.kernel.block());
        }
        self.kernel.enter();
        self.bind_parameters()?;
        if self.plan.layout.stage_width.is_some() {
            self.early_stage(next)?;
        }
        if self.steps(&self.formula.body.steps)? {
            let value =
                self.converted(self.formula.body.results[0], self.encoding.lane.is_float())?;
            self.check_range(&value);
            self.store(&value)?;
            self.kernel.jump(next, &[]);
        }
        self.kernel.leave();
        if self.plan.poisons {
            self.poison()?;
            self.kernel.jump(next, &[]);
        }
        self.kernel.begin(next, &[]);
        Ok(())
    }

    fn poison(&mut self) -> Emitted<()> {
        let lane = self.encoding.lane;
        self.kernel.enter_barrier();
        self.kernel.begin(self.overflow, &[]);
        let one = self.kernel.int(1);
        self.kernel.emit(Op::Store(
            self.kernel.slot(Argument::Overflowed, 0, Lane::I64),
            one,
        ));
        self.kernel.jump(self.fault, &[]);
        self.kernel.leave();
        self.kernel.enter_barrier();
        self.kernel.begin(self.fault, &[]);
        let poison = if lane.is_float() {
            Val::Float(self.constant(lane, |_| lane.encode_float(f64::NAN)))
        } else {
            Val::Int(Affine::constant(lane.poison()))
        };
        self.store(&poison)?;
        self.kernel.leave();
        Ok(())
    }

    /// The bound on the cells below, or above.
    pub(super) fn cell_bound(&self, above: bool) -> i64 {
        let assumed = self.encoding.cell.ints;
        (if above { assumed.high } else { assumed.low }) as i64
    }

    pub(super) fn overflow_if_beyond(&mut self, cells: Value, above: bool) {
        let lane = self.encoding.lane;
        let bound = self.filled(lane, self.cell_bound(above));
        let (less, greater) = if above {
            (bound, cells)
        } else {
            (cells, bound)
        };
        let beyond = self.vector(VectorOp::Less, lane, less, greater);
        self.kernel
            .leave_if(Test::Any(beyond), true, self.overflow, &[]);
    }

    fn check_range(&mut self, value: &Val) {
        for above in self.encoding.checked_sides() {
            match value {
                Val::Int(value) => {
                    let value = value.emit(&mut self.kernel);
                    let value = self.scalar_without_infinity(value, above);
                    let bound = self.kernel.int(self.cell_bound(above));
                    let test = if above {
                        Test::Less(bound, value)
                    } else {
                        Test::Less(value, bound)
                    };
                    self.kernel.leave_if(test, true, self.overflow, &[]);
                }
                &Val::Float(value) => {
                    let finite = self.without_infinity(value, above);
                    self.overflow_if_beyond(finite, above);
                }
                Val::Lanes(_) => {}
            }
        }
    }
}
