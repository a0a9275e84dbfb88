//! Python's arithmetic on words. Whatever does not fit one faults.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use subproblem_recurrence::{BinaryOp, Comparison, Elementary, Expr, Extremum, Type, UnaryOp};

use super::{Emitter, Typed};
use crate::memo::machine::{self, Operation};
use crate::memo::ranges::Range;

/// Ints up to this size are floats exactly.
const EXACT: i64 = 1 << 53;

/// A modulus of this size is taken to keep counts small, not to wrap a position round.
const LARGE_MODULUS: i64 = 10_000;

/// A sum of products whose operands have been evaluated.
enum Polynomial {
    Operand(Typed),
    Operation(BinaryOp, Box<[Polynomial; 2]>),
}

fn is_ring_operation(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply)
}

fn always_fits(op: BinaryOp, [left, right]: [Typed; 2]) -> bool {
    Range::of_operation(op, left.range, right.range).is_some_and(|all| all.within(Range::WORD))
}

fn has_product(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(BinaryOp::Multiply, ..) => true,
        Expr::Binary(op, left, right) if is_ring_operation(*op) => {
            has_product(left) || has_product(right)
        }
        _ => false,
    }
}

impl Emitter<'_, '_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: Typed) -> Typed {
        let of = op.result(operand.of);
        match op {
            UnaryOp::Not | UnaryOp::ToBool => {
                let truth = self.truth(operand);
                let flip = i64::from(op == UnaryOp::Not);
                let truth = self.builder.ins().bxor_imm_u(truth, flip);
                self.boolean(truth)
            }
            UnaryOp::ToFloat => {
                let float = self.as_float(operand);
                self.float(of, float)
            }
            _ => self.by_integrality(
                of,
                [operand, operand],
                |this| {
                    let bits = this.unary_on_int(op, operand);
                    this.plain(Type::INT, bits)
                },
                |this| {
                    let bits = match op {
                        UnaryOp::Negate => this.builder.ins().bxor_imm_s(operand.bits, i64::MIN),
                        UnaryOp::Abs => this.builder.ins().band_imm_s(operand.bits, i64::MAX),
                        _ => return this.delegate(Operation::Unary(op), &[operand], of),
                    };
                    this.plain(of & Type::FLOAT, bits)
                },
            ),
        }
    }

    fn unary_on_int(&mut self, op: UnaryOp, operand: Typed) -> Value {
        let (value, negatable) = (operand.bits, Range::new(-i64::MAX, i64::MAX));
        if matches!(op, UnaryOp::Negate | UnaryOp::Abs) && !operand.range.within(negatable) {
            let overflows = self.test(IntCC::Equal, value, i64::MIN);
            self.fault_if(overflows);
        }
        match op {
            UnaryOp::Negate => self.builder.ins().ineg(value),
            UnaryOp::Abs => self.builder.ins().iabs(value),
            UnaryOp::Invert => self.builder.ins().bnot(value),
            UnaryOp::BitCount => {
                let magnitude = self.builder.ins().iabs(value);
                self.builder.ins().popcnt(magnitude)
            }
            _ => value,
        }
    }

    /// Takes the first arm if no operand is a float, and branches only if the types don't say.
    pub(super) fn by_integrality(
        &mut self,
        of: Type,
        [left, right]: [Typed; 2],
        on_ints: impl FnOnce(&mut Self) -> Typed,
        on_floats: impl FnOnce(&mut Self) -> Typed,
    ) -> Typed {
        if (left.of | right.of).is_integral() {
            on_ints(self)
        } else if left.of.within(Type::FLOAT) || right.of.within(Type::FLOAT) {
            on_floats(self)
        } else {
            let tags = self.builder.ins().bor(left.tag, right.tag);
            let are_ints = self.test(IntCC::SignedLessThan, tags, crate::memo::word::FLOAT);
            self.either(of, are_ints, on_ints, on_floats)
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Typed, right: Typed) -> Typed {
        let of = op.result(left.of, right.of);
        let delegate = |this: &mut Self| this.delegate(Operation::Binary(op), &[left, right], of);
        match op {
            BinaryOp::Min => self.extremum(Extremum::Min, left, right),
            BinaryOp::Max => self.extremum(Extremum::Max, left, right),
            BinaryOp::Divide => self.divide(left, right),
            BinaryOp::Power => delegate(self),
            _ => self.by_integrality(
                of,
                [left, right],
                |this| {
                    let bits = this.binary_on_ints(op, [left, right]);
                    // Where a bool can result, it does so only from two bools.
                    let tag = this.builder.ins().bor(left.tag, right.tag);
                    this.tagged(of & (Type::BOOL | Type::INT), bits, tag)
                },
                |this| match is_ring_operation(op) {
                    true => this.ring_on_floats(op, left, right, of & Type::FLOAT),
                    false => delegate(this),
                },
            ),
        }
    }

    fn binary_on_ints(&mut self, op: BinaryOp, operands: [Typed; 2]) -> Value {
        let [left, right] = operands.map(|operand| operand.bits);
        match op {
            BinaryOp::BitAnd => self.builder.ins().band(left, right),
            BinaryOp::BitOr => self.builder.ins().bor(left, right),
            BinaryOp::BitXor => self.builder.ins().bxor(left, right),
            BinaryOp::FloorDivide => self.floor_divide(operands),
            BinaryOp::Remainder => {
                let quotient = self.floor_divide(operands);
                let whole = self.builder.ins().imul(quotient, right);
                self.builder.ins().isub(left, whole)
            }
            BinaryOp::ShiftLeft if always_fits(op, operands) => {
                self.builder.ins().ishl(left, right)
            }
            BinaryOp::ShiftRight if operands[1].range.within(Range::SHIFT) => {
                self.builder.ins().sshr(left, right)
            }
            BinaryOp::ShiftLeft => {
                let is_long = self.test(IntCC::UnsignedGreaterThan, right, 63);
                self.fault_if(is_long);
                let shifted = self.builder.ins().ishl(left, right);
                let restored = self.builder.ins().sshr(shifted, right);
                let has_lost = self.builder.ins().icmp(IntCC::NotEqual, restored, left);
                self.fault_if(has_lost);
                shifted
            }
            BinaryOp::ShiftRight => {
                let is_negative = self.test(IntCC::SignedLessThan, right, 0);
                self.fault_if(is_negative);
                let longest = self.constant(63);
                let distance = self.builder.ins().smin(right, longest);
                self.builder.ins().sshr(left, distance)
            }
            _ => self.ring_on_ints(op, operands, self.fail),
        }
    }

    fn ring_on_ints(&mut self, op: BinaryOp, operands: [Typed; 2], overflow: Block) -> Value {
        let [left, right] = operands.map(|operand| operand.bits);
        if always_fits(op, operands) {
            return match op {
                BinaryOp::Add => self.builder.ins().iadd(left, right),
                BinaryOp::Subtract => self.builder.ins().isub(left, right),
                _ => self.builder.ins().imul(left, right),
            };
        }
        let (result, overflows) = match op {
            BinaryOp::Add => self.builder.ins().sadd_overflow(left, right),
            BinaryOp::Subtract => self.builder.ins().ssub_overflow(left, right),
            _ => self.builder.ins().smul_overflow(left, right),
        };
        self.leave_if(overflows, overflow);
        result
    }

    fn ring_on_floats(&mut self, op: BinaryOp, left: Typed, right: Typed, of: Type) -> Typed {
        let (left, right) = (self.as_float(left), self.as_float(right));
        let result = match op {
            BinaryOp::Add => self.builder.ins().fadd(left, right),
            BinaryOp::Subtract => self.builder.ins().fsub(left, right),
            _ => self.builder.ins().fmul(left, right),
        };
        if of == Type::INFINITY {
            let is_nan = self.builder.ins().fcmp(FloatCC::Unordered, result, result);
            self.fault_if(is_nan);
        }
        self.float(of, result)
    }

    fn floor_divide(&mut self, operands: [Typed; 2]) -> Value {
        let [dividend, divisor] = operands.map(|operand| operand.bits);
        let [dividends, divisors] = operands.map(|operand| operand.range);
        if divisors.within(Range::POSITIVE) {
            let divisor = match divisors.low == divisors.high {
                true => self.constant(divisors.low as i64),
                false => {
                    self.proceed_if(divisor, self.fail);
                    divisor
                }
            };
            if dividends.within(Range::NATURAL) {
                return self.builder.ins().udiv(dividend, divisor);
            }
            // For negative x, x // d is ~(~x // d). Cranelift divides by a constant with a product.
            let sign = self.builder.ins().sshr_imm_u(dividend, 63);
            let natural = self.builder.ins().bxor(dividend, sign);
            let quotient = self.builder.ins().udiv(natural, divisor);
            return self.builder.ins().bxor(quotient, sign);
        }
        self.proceed_if(divisor, self.fail);
        let may_overflow = self.test(IntCC::Equal, dividend, i64::MIN);
        self.fault_if(may_overflow);
        let truncated = self.builder.ins().sdiv(dividend, divisor);
        let whole = self.builder.ins().imul(truncated, divisor);
        let is_inexact = self.builder.ins().icmp(IntCC::NotEqual, whole, dividend);
        let is_inexact = self.builder.ins().uextend(I64, is_inexact);
        let signs = self.builder.ins().bxor(dividend, divisor);
        let is_negative = self.builder.ins().ushr_imm_u(signs, 63);
        let excess = self.builder.ins().band(is_inexact, is_negative);
        self.builder.ins().isub(truncated, excess)
    }

    /// Whether a number is an int that a float may not hold exactly.
    fn may_round(&mut self, number: Typed) -> Value {
        let shifted = self.builder.ins().iadd_imm_s(number.bits, EXACT);
        let is_large = self.test(IntCC::UnsignedGreaterThan, shifted, 2 * EXACT);
        let is_int = self.is_class(number, Type::INT);
        self.builder.ins().band(is_large, is_int)
    }

    fn fault_if_rounded(&mut self, operands: [Typed; 2], matters: Value) {
        for operand in operands {
            if operand.of.overlaps(Type::INT) {
                let may_round = self.may_round(operand);
                let is_inexact = self.builder.ins().band(may_round, matters);
                self.fault_if(is_inexact);
            }
        }
    }

    pub(super) fn elementary(&mut self, function: Elementary, operands: &[Typed]) -> Typed {
        let floats: Vec<_> = operands.iter().map(|&it| self.as_float(it)).collect();
        let result = match function {
            Elementary::Sqrt => self.builder.ins().sqrt(floats[0]),
            Elementary::Single => {
                let single = self.builder.ins().fdemote(F32, floats[0]);
                self.builder.ins().fpromote(F64, single)
            }
            _ => {
                let mut words = vec![self.constant(function as i64)];
                for &float in floats.iter().cycle().take(Elementary::MOST_OPERANDS) {
                    words.push(self.float(Type::FLOAT, float).bits);
                }
                let bits = self.call_helper(machine::elementary as *const (), &words);
                self.float_of_bits(bits)
            }
        };
        if function.must_be_finite() {
            // An infinity or a NaN, less itself, is a NaN.
            let nothing = self.builder.ins().fsub(result, result);
            let is_nan = self
                .builder
                .ins()
                .fcmp(FloatCC::Unordered, nothing, nothing);
            self.fault_if(is_nan);
        }
        self.float(Type::FLOAT, result)
    }

    fn divide(&mut self, left: Typed, right: Typed) -> Typed {
        // Python divides two ints exactly, and rounds once.
        let tags = self.builder.ins().bor(left.tag, right.tag);
        let are_ints = self.test(IntCC::SignedLessThan, tags, crate::memo::word::FLOAT);
        self.fault_if_rounded([left, right], are_ints);
        let is_nonzero = self.truth(right);
        self.proceed_if(is_nonzero, self.fail);
        let (left, right) = (self.as_float(left), self.as_float(right));
        let quotient = self.builder.ins().fdiv(left, right);
        self.float(Type::FLOAT, quotient)
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: Typed, right: Typed) -> Value {
        let (on_ints, on_floats) = match comparison {
            Comparison::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Comparison::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Comparison::Greater => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
            Comparison::GreaterOrEqual => {
                (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual)
            }
            Comparison::Equal => (IntCC::Equal, FloatCC::Equal),
            Comparison::NotEqual => (IntCC::NotEqual, FloatCC::NotEqual),
        };
        if (left.of | right.of).is_integral() {
            return self.builder.ins().icmp(on_ints, left.bits, right.bits);
        }
        let holds = self.by_integrality(
            Type::BOOL,
            [left, right],
            |this| {
                let holds = this.builder.ins().icmp(on_ints, left.bits, right.bits);
                this.boolean(holds)
            },
            |this| {
                let (a, b) = (this.as_float(left), this.as_float(right));
                if Type::FLOAT.within(left.of | right.of) {
                    // Rounding an int can create a tie, but can't reverse an order.
                    let is_tie = this.builder.ins().fcmp(FloatCC::Equal, a, b);
                    this.fault_if_rounded([left, right], is_tie);
                }
                let holds = this.builder.ins().fcmp(on_floats, a, b);
                this.boolean(holds)
            },
        );
        self.truth(holds)
    }

    pub(super) fn extremum(&mut self, extremum: Extremum, first: Typed, second: Typed) -> Typed {
        let comparison = match extremum {
            Extremum::Min => Comparison::Less,
            Extremum::Max => Comparison::Greater,
        };
        if (first.of, second.of) == (Type::FLOAT, Type::FLOAT) {
            // Cranelift has one instruction for a selection of this form.
            let (first, second) = (self.as_float(first), self.as_float(second));
            let (less, greater) = match extremum {
                Extremum::Min => (second, first),
                Extremum::Max => (first, second),
            };
            let is_better = self.builder.ins().fcmp(FloatCC::LessThan, less, greater);
            let best = self.builder.ins().select(is_better, second, first);
            return self.float(Type::FLOAT, best);
        }
        let is_better = self.compare(comparison, second, first);
        self.select(is_better, second, first)
    }

    pub(super) fn is_modular_product(&self, dividend: &Expr, modulus: &Expr) -> bool {
        has_product(dividend) && (self.type_of(dividend) | self.type_of(modulus)) == Type::INT
    }

    /// `dividend % modulus`. If the dividend overflows, each step is redone modulo `modulus`.
    pub(super) fn modular_product(&mut self, dividend: &Expr, modulus: &Expr) -> Typed {
        let polynomial = self.polynomial(dividend);
        let modulus = self.expr(modulus);
        let result = self.place(Type::INT);
        let [overflow, done] = [(); 2].map(|()| self.builder.create_block());
        let whole = self.evaluate(&polynomial, &mut |this, op, operands| {
            let bits = this.ring_on_ints(op, operands, overflow);
            this.plain(Type::INT, bits)
        });
        let remainder = self.binary(BinaryOp::Remainder, whole, modulus);
        self.write(result, remainder);
        self.builder.set_cold_block(overflow);
        self.jump(done, overflow);
        let remainder = self.evaluate(&polynomial, &mut |this, op, [left, right]| {
            this.delegate(Operation::Modular(op), &[left, right, modulus], Type::INT)
        });
        self.write(result, remainder);
        self.jump(done, done);
        self.read(result)
    }

    /// Whether the dividend is probably a sum of a few residues, and so under three times the modulus.
    pub(super) fn is_modular_sum(&self, dividend: &Expr, modulus: &Expr) -> bool {
        // So it is in `cell += other; cell %= m`, where a cell of 32 bits holds the sum.
        let is_short = (self.ranges.of(dividend))
            .within(Range::new(i32::MIN.into(), i32::MAX.into()))
            && matches!(modulus, Expr::Constant(modulus) if modulus.bits() > (i32::MAX / 3).into());
        (is_short || matches!(dividend, Expr::Binary(BinaryOp::Add, ..)))
            && matches!(modulus, Expr::Constant(modulus) if (LARGE_MODULUS..i64::MAX / 4).contains(&modulus.bits()))
            && (self.type_of(dividend) | self.type_of(modulus)) == Type::INT
    }

    /// `dividend % modulus` by subtraction, whose latency is a quarter of that of a division by a constant.
    pub(super) fn modular_sum(&mut self, dividend: &Expr, modulus: &Expr) -> Typed {
        let is_sum = |term: &Expr| matches!(term, Expr::Binary(BinaryOp::Add, ..));
        let is_long =
            matches!(dividend, Expr::Binary(_, left, right) if is_sum(left) || is_sum(right));
        let (dividend, modulus) = (self.expr(dividend), self.expr(modulus));
        let mut rest = dividend.bits;
        for _ in 0..1 + usize::from(is_long) {
            let less = self.builder.ins().isub(rest, modulus.bits);
            rest = self.builder.ins().umin(rest, less);
        }
        // A negative dividend is left negative, unless it has wrapped, which leaves it huge.
        let is_reduced = (self.builder.ins()).icmp(IntCC::UnsignedLessThan, rest, modulus.bits);
        let divide = |this: &mut Self| {
            if let Some(block) = this.builder.current_block() {
                this.builder.set_cold_block(block);
            }
            this.binary(BinaryOp::Remainder, dividend, modulus)
        };
        self.either(
            Type::INT,
            is_reduced,
            |this| this.plain(Type::INT, rest),
            divide,
        )
    }

    fn polynomial(&mut self, expr: &Expr) -> Polynomial {
        match expr {
            Expr::Binary(op, left, right) if is_ring_operation(*op) => {
                let operands = [self.polynomial(left), self.polynomial(right)];
                Polynomial::Operation(*op, Box::new(operands))
            }
            _ => Polynomial::Operand(self.expr(expr)),
        }
    }

    fn evaluate(
        &mut self,
        polynomial: &Polynomial,
        apply: &mut impl FnMut(&mut Self, BinaryOp, [Typed; 2]) -> Typed,
    ) -> Typed {
        match polynomial {
            Polynomial::Operand(operand) => *operand,
            Polynomial::Operation(op, operands) => {
                let operands = operands.each_ref().map(|part| self.evaluate(part, apply));
                apply(self, *op, operands)
            }
        }
    }
}
