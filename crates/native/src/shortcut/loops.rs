//! Translates a routine's loops, with a quicker copy for what each mostly does.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use subproblem_planner::rewrite::{Bounds, Habit, Kind, Statement, Sweep, Variable};

use super::emit::{Bounded, Emitter};

impl Emitter<'_> {
    pub fn sweep(&mut self, sweep: &Sweep) {
        let [from, to] = [sweep.from, sweep.to].map(|end| self.term(end));
        let end = self.new_block();
        let is_empty =
            (self.builder.ins()).icmp(IntCC::SignedGreaterThanOrEqual, from.value, to.value);
        self.leave_if(is_empty, end);
        let bounds = self.variables[sweep.variable.0].1;
        let from = self.narrow(from, Bounds::new(bounds.low, i64::MAX));
        let to = self.narrow(to, Bounds::new(i64::MIN, bounds.high.saturating_add(1)));
        let bounds = bounds.meet(Bounds::new(from.bounds.low, to.bounds.high - 1));
        let was_cold = self.is_cold;
        if matches!(sweep.habit, Habit::OneRound) && self.is_interior && !was_cold {
            self.sole_round(sweep, [from, to], end);
        }
        let [first, last] = match sweep.descends {
            true => [to.value, from.value],
            false => [from.value, to.value],
        };
        let round = self.new_block();
        let before = self.builder.append_block_param(round, I64);
        self.builder.ins().jump(round, &[first.into()]);
        self.builder.switch_to_block(round);
        self.forget(Statement::marks(&sweep.body));
        if let Habit::Interior(interior) = &sweep.habit {
            self.scope(|this| this.interior_rounds(sweep, interior, [before, last], [round, end]));
        }
        let after = self.round(sweep, before, bounds, end);
        self.repeat_until(after, last, [round, end]);
        self.is_cold = was_cold;
        self.builder.switch_to_block(end);
    }

    /// Goes to `round` with the new count, or to `end` if that is the last.
    fn repeat_until(&mut self, count: Value, last: Value, [round, end]: [Block; 2]) {
        let is_last = self.builder.ins().icmp(IntCC::Equal, count, last);
        (self.builder.ins()).brif(is_last, end, &[], round, &[count.into()]);
    }

    /// The counter of a round and the count after it. The count is one more than the counter of a
    /// loop that descends.
    fn step(&mut self, sweep: &Sweep, before: Value) -> (Value, Value) {
        let step = if sweep.descends { -1 } else { 1 };
        let after = self.builder.ins().iadd_imm_s(before, step);
        (if sweep.descends { after } else { before }, after)
    }

    /// Emits one round, and gives the count after it.
    fn round(&mut self, sweep: &Sweep, before: Value, bounds: Bounds, end: Block) -> Value {
        let (value, after) = self.step(sweep, before);
        self.scope(|this| {
            this.set(sweep.variable, Bounded { value, bounds });
            this.block(&sweep.body);
            if this.routine.terms.as_int(sweep.until) != Some(0) {
                let next = this.new_block();
                this.branch(sweep.until, end, next);
                this.builder.switch_to_block(next);
            }
        });
        after
    }

    /// Runs the loop with no counting if it has one round. Goes on, out of the way, if it has more.
    fn sole_round(&mut self, sweep: &Sweep, [from, to]: [Bounded; 2], end: Block) {
        let others = self.builder.create_block();
        self.builder.set_cold_block(others);
        let counter = self.builder.ins().iadd_imm_s(to.value, -1);
        let has_more = (self.builder.ins()).icmp(IntCC::NotEqual, from.value, counter);
        self.leave_if(has_more, others);
        let bounds = Bounds::new(to.bounds.low.saturating_sub(1), to.bounds.high - 1);
        let bounds = (self.variables[sweep.variable.0].1.meet(bounds)).meet(from.bounds);
        let before = match sweep.descends {
            true => self.builder.ins().iadd_imm_s(from.value, 1),
            false => counter,
        };
        self.round(sweep, before, bounds, end);
        self.builder.ins().jump(end, &[]);
        self.builder.switch_to_block(others);
        self.is_cold = true;
    }

    /// Reads the elements of the data that only the outer levels name, and that are surely there.
    fn hoist_loads(&mut self, outer: &[(Variable, Bounds)]) {
        let terms = &self.routine.terms;
        for (id, atom) in terms.atoms() {
            if let (Kind::Load(array), &[index]) = (atom.kind, &atom.operands[..])
                && terms.is_polynomial_in(index, |variable| {
                    outer.iter().any(|level| level.0 == variable)
                })
            {
                let positions = Bounds::new(0, self.addresses.arrays[array].length as i64 - 1);
                if self.term(index).bounds.within(positions) {
                    self.atom(id);
                }
            }
        }
    }

    /// Runs the rounds from `before` on for as long as they are in the interior, and then goes to
    /// `round` or `end`. Goes on here if the first is not.
    fn interior_rounds(
        &mut self,
        sweep: &Sweep,
        interior: &[(Variable, Bounds)],
        [before, last]: [Value; 2],
        [round, end]: [Block; 2],
    ) {
        let Some((&(_, inside), outer)) = interior.split_last() else {
            return;
        };
        let [border, inner_round, inner_end] = [(); 3].map(|()| self.new_block());
        let (value, _) = self.step(sweep, before);
        let bounds = self.variables[sweep.variable.0].1;
        let fault = std::mem::replace(&mut self.fault, border);
        self.narrow(Bounded { value, bounds }, inside);
        for &(variable, inside) in outer {
            let value = self.variable(variable);
            let value = self.narrow(value, inside);
            self.note(variable, value);
        }
        self.fault = fault;
        self.hoist_loads(outer);
        let edge = self.int(if sweep.descends {
            inside.low
        } else {
            inside.high + 1
        });
        let inner_last = match sweep.descends {
            true => self.builder.ins().smax(last, edge),
            false => self.builder.ins().smin(last, edge),
        };
        let count = self.builder.append_block_param(inner_round, I64);
        self.builder.ins().jump(inner_round, &[before.into()]);
        self.builder.switch_to_block(inner_round);
        self.is_interior = true;
        let after = self.round(sweep, count, inside, end);
        self.is_interior = false;
        self.repeat_until(after, inner_last, [inner_round, inner_end]);
        self.builder.switch_to_block(inner_end);
        self.repeat_until(inner_last, last, [round, end]);
        self.builder.switch_to_block(border);
    }
}
