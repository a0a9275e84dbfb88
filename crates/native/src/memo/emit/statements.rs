//! Statements.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use subproblem_recurrence::{Builtin, Effects, Expr, Extremum, Local, Statement, Type};

use super::{Choice, Emitter, Exits};
use crate::memo::machine::{self, Machine};

/// The most rounds that may pass between two looks at the limits.
const MOST_PREPAID: i64 = 1 << 25;

impl Emitter<'_, '_> {
    pub(super) fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(_, Expr::Call(callee, arguments)) if self.is_scouting => {
                let arguments = self.each(arguments);
                self.prefetch(*callee, &arguments);
            }
            Statement::Assign(local, value) => {
                let value = self.expr(value);
                self.write(self.locals[local.0], value);
            }
            Statement::If(Expr::Builtin(Builtin::Speculate, _), fast, slow) => {
                self.speculate(fast, slow);
            }
            Statement::If(condition, yes, no) => {
                let [then, otherwise, done] = [(); 3].map(|()| self.builder.create_block());
                self.branch(condition, then, otherwise);
                self.builder.switch_to_block(then);
                self.block(yes);
                self.jump(done, otherwise);
                self.block(no);
                self.jump(done, done);
            }
            Statement::For {
                counter,
                start,
                stop,
                step,
                body,
            } => {
                let ends = [start, stop].map(|end| self.integer(end));
                self.with_views(statement, |this| {
                    this.counted_loop(*counter, ends, *step, |this| {
                        this.pay(None);
                        this.block(body);
                    });
                });
            }
            Statement::Loop(body) => self.with_views(statement, |this| {
                let [next, done] = [(); 2].map(|()| this.builder.create_block());
                this.jump(next, next);
                this.pay(None);
                this.round(Exits { next, done }, |this| this.block(body));
                this.builder.switch_to_block(done);
            }),
            Statement::Break => self.leave(self.loops.last().map_or(self.fail, |to| to.done)),
            Statement::Continue => self.leave(self.loops.last().map_or(self.fail, |to| to.next)),
            Statement::Choose {
                target,
                extremum,
                body,
                empty,
            } => self.choose(*target, *extremum, body, empty),
            Statement::Yield(candidate) => self.offer(candidate),
            Statement::Return(value) => {
                let value = self.expr(value);
                let word = self.encode(value, self.function.result);
                self.builder.ins().jump(self.exit, &[word.into()]);
                let unreachable = self.builder.create_block();
                self.builder.switch_to_block(unreachable);
            }
            Statement::Fault => self.leave(self.fail),
        }
    }

    fn speculate(&mut self, fast: &[Statement], slow: &[Statement]) {
        let Some((repetition, prelude)) = fast.split_last() else {
            return self.block(slow);
        };
        let [lost, done] = [(); 2].map(|()| self.builder.create_block());
        let fail = std::mem::replace(&mut self.fail, lost);
        self.block(prelude);
        match repetition {
            Statement::For {
                counter,
                start,
                stop,
                step,
                body,
            } if !Effects::of(body).has_break => {
                let ends = [start, stop].map(|end| self.integer(end));
                let rounds = self.short_count(ends, *step);
                self.fail = fail;
                self.pay(Some(rounds));
                self.with_views(repetition, |this| {
                    this.counted_loop(*counter, ends, *step, |this| this.block(body));
                });
            }
            _ => {
                self.fail = fail;
                self.statement(repetition);
            }
        }
        self.builder.set_cold_block(lost);
        self.jump(done, lost);
        self.block(slow);
        self.jump(done, done);
    }

    /// About how many rounds a loop has. It faults if they are too many to pay for at once.
    fn short_count(&mut self, [start, stop]: [Value; 2], step: i64) -> Value {
        let (low, high) = if step > 0 {
            (start, stop)
        } else {
            (stop, start)
        };
        let high = self.builder.ins().smax(low, high);
        let distance = self.builder.ins().isub(high, low);
        let rounds =
            (self.builder.ins()).ushr_imm_u(distance, i64::from(step.unsigned_abs().ilog2()));
        let is_long = self.test(IntCC::UnsignedGreaterThan, rounds, MOST_PREPAID);
        self.fault_if(is_long);
        rounds
    }

    fn counted_loop(
        &mut self,
        counter: Local,
        [start, stop]: [Value; 2],
        step: i64,
        body: impl FnOnce(&mut Self),
    ) {
        let [head, next, done] = [(); 3].map(|()| self.builder.create_block());
        let position = self.builder.append_block_param(head, I64);
        let before = if step > 0 {
            IntCC::SignedLessThan
        } else {
            IntCC::SignedGreaterThan
        };
        let is_inside = self.builder.ins().icmp(before, start, stop);
        (self.builder.ins()).brif(is_inside, head, &[start.into()], done, &[]);

        self.builder.switch_to_block(head);
        let value = self.plain(Type::INT, position);
        self.write(self.locals[counter.0], value);
        self.round(Exits { next, done }, body);

        self.builder.switch_to_block(next);
        let stride = self.constant(step);
        let following = self.builder.ins().iadd(position, stride);
        if step.unsigned_abs() > 1 {
            let has_wrapped = self.builder.ins().icmp(before, following, position);
            self.leave_if(has_wrapped, done);
        }
        let is_inside = self.builder.ins().icmp(before, following, stop);
        (self.builder.ins()).brif(is_inside, head, &[following.into()], done, &[]);
        self.builder.switch_to_block(done);
    }

    fn round(&mut self, exits: Exits, body: impl FnOnce(&mut Self)) {
        self.loops.push(exits);
        body(self);
        self.loops.pop();
        self.builder.ins().jump(exits.next, &[]);
    }

    /// Takes the fuel for some rounds, or for one.
    fn pay(&mut self, rounds: Option<Value>) {
        if self.is_scouting {
            return;
        }
        let rounds = rounds.unwrap_or_else(|| self.constant(1));
        let amount = self.builder.ins().ineg(rounds);
        let [refuel, paid] = [(); 2].map(|()| self.builder.create_block());
        let fuel = self.count(offset_of!(Machine, fuel), amount);
        let is_empty = self.test(IntCC::SignedLessThan, fuel, 0);
        self.builder.ins().brif(is_empty, refuel, &[], paid, &[]);
        self.builder.set_cold_block(refuel);
        self.builder.switch_to_block(refuel);
        let granted = self.call_helper(machine::refuel as *const (), &[]);
        self.builder.ins().brif(granted, paid, &[], self.fail, &[]);

        self.builder.switch_to_block(paid);
    }

    fn choose(
        &mut self,
        target: Local,
        extremum: Extremum,
        body: &[Statement],
        empty: &[Statement],
    ) {
        let target = self.locals[target.0];
        let best = self.place(target.of);
        let found = self.builder.declare_var(I8);
        let (zero, no) = (self.constant(0), self.flag(false));
        let unread = self.tagged(best.of, zero, zero);
        self.write(best, unread);
        self.builder.def_var(found, no);
        self.choices.push(Choice {
            extremum,
            best,
            found,
        });
        self.block(body);
        self.choices.pop();

        let [none, done] = [(); 2].map(|()| self.builder.create_block());
        let found = self.builder.use_var(found);
        self.proceed_if(found, none);
        let winner = self.read(best);
        self.write(target, winner);
        self.jump(done, none);
        self.block(empty);
        self.jump(done, done);
    }

    fn offer(&mut self, candidate: &Expr) {
        let candidate = self.expr(candidate);
        let Some(&choice) = self.choices.last() else {
            return self.leave(self.fail);
        };
        let best = self.read(choice.best);
        let found = self.builder.use_var(choice.found);
        let better = self.extremum(choice.extremum, best, candidate);
        let winner = match choice.best.of {
            Type::FLOAT => self.either(Type::FLOAT, found, |_| better, |_| candidate),
            _ => self.select(found, better, candidate),
        };
        self.write(choice.best, winner);
        let yes = self.flag(true);
        self.builder.def_var(choice.found, yes);
    }
}
