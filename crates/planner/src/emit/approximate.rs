//! Functions of floats in vector arithmetic, for a program that lets their last bits differ.
//!
//! **Each result is within four units in the last place of the C library's.** An approximation covers
//! a stated range of operands, and the library gets the lanes outside it, so the faults are the same.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use subproblem_recurrence::Elementary;

use super::Emitter;
use super::elementary::Operands;
use crate::kernel::VectorOp::{Add, And, Divide, Less, Multiply, Or, Subtract};
use crate::kernel::{Lane, ShiftOp, Value, VectorOp};

const SIGNIFICAND_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const EXPONENT_BIAS: f64 = (f64::MAX_EXP - 1) as f64;
/// From here on consecutive floats are consecutive integers, in value and in bits.
pub const FIRST_WHOLE: f64 = (1u64 << SIGNIFICAND_BITS) as f64;

/// ln 2 in two parts. The first is short, so its product with any exponent is exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() >> 32 << 32);
const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.319_046_813_846_299_6e-17;

/// Up to this size, an exponential is a normal float.
const LARGEST_EXPONENT: f64 = 708.0;
/// The terms of each series. The first that is left out is below 2^-55 of the sum.
const EXP_TERMS: i32 = 14;
const LOG_TERMS: i32 = 10;
/// Between these, a sum of squares has lost nothing to overflow or underflow.
const SAFE_SUMS: [f64; 2] = [1e-250, 1e250];

impl Emitter<'_> {
    /// An approximation, and the mask of the lanes for which it holds.
    pub(super) fn approximate(&mut self, function: Elementary, at: Operands) -> Option<[Value; 2]> {
        Some(match function {
            Elementary::Exp => {
                let holds = self.between(at[0], [-LARGEST_EXPONENT, LARGEST_EXPONENT]);
                [self.exp(at[0]), holds]
            }
            Elementary::Log => {
                let holds = self.between(at[0], [f64::MIN_POSITIVE, f64::MAX]);
                [self.log(at[0]), holds]
            }
            Elementary::Norm | Elementary::Hypot => {
                let mut sum = self.floats(Multiply, at[0], at[0]);
                for &coordinate in &at[1..function.arity()] {
                    let square = self.floats(Multiply, coordinate, coordinate);
                    sum = self.floats(Add, sum, square);
                }
                let root = self.call_library(Elementary::Sqrt, [sum; 3], None);
                [root, self.between(sum, SAFE_SUMS)]
            }
            _ => return None,
        })
    }

    pub(super) fn floats(&mut self, op: VectorOp, a: Value, b: Value) -> Value {
        self.vector(op, Lane::F64, a, b)
    }

    /// An operation whose second operand is a constant.
    pub(super) fn by(&mut self, op: VectorOp, a: Value, b: f64) -> Value {
        let b = self.constant(Lane::F64, |_| b.to_le_bytes());
        self.floats(op, a, b)
    }

    /// The mask of the lanes that are strictly between two floats.
    pub(super) fn between(&mut self, x: Value, [low, high]: [f64; 2]) -> Value {
        let low = self.constant(Lane::F64, |_| low.to_le_bytes());
        let (is_above, is_below) = (self.floats(Less, low, x), self.by(Less, x, high));
        self.floats(And, is_above, is_below)
    }

    /// A polynomial by Horner's rule, from its highest coefficient down.
    fn polynomial(&mut self, x: Value, mut coefficients: impl Iterator<Item = f64>) -> Value {
        let highest = coefficients.next().unwrap_or_default();
        let highest = self.constant(Lane::F64, |_| highest.to_le_bytes());
        coefficients.fold(highest, |sum, coefficient| {
            let product = self.floats(Multiply, sum, x);
            self.by(Add, product, coefficient)
        })
    }

    /// 2^k × exp(r), where k is whole and r is at most ln 2 / 2 in size.
    fn exp(&mut self, x: Value) -> Value {
        let scaled = self.by(Multiply, x, LOG2_E);
        let anchored = self.by(Add, scaled, 1.5 * FIRST_WHOLE);
        let k = self.by(Subtract, anchored, 1.5 * FIRST_WHOLE);
        let r = [LN_2_HIGH, LN_2_LOW].into_iter().fold(x, |rest, part| {
            let taken = self.by(Multiply, k, part);
            self.floats(Subtract, rest, taken)
        });
        let factorial = |n| (1..=n).map(f64::from).product::<f64>();
        let series = self.polynomial(r, (0..EXP_TERMS).rev().map(|n| 1.0 / factorial(n)));
        let exponent = self.shifted(ShiftOp::Left, Lane::I64, anchored, SIGNIFICAND_BITS);
        self.vector(Add, Lane::I64, series, exponent)
    }

    /// k × ln 2 + 2 atanh((m - 1) / (m + 1)), where x is 2^k × m and m is between √½ and √2.
    fn log(&mut self, x: Value) -> Value {
        let (least, one) = (FRAC_1_SQRT_2.to_bits() as i64, 1f64.to_bits() as i64);
        let [carry, significand, least] = [one - least, (1 << SIGNIFICAND_BITS) - 1, least]
            .map(|bits| self.filled(Lane::I64, bits));
        let raised = self.vector(Add, Lane::I64, x, carry);
        let exponent = self.shifted(ShiftOp::Right, Lane::I64, raised, SIGNIFICAND_BITS);
        let anchored = self.by(Or, exponent, FIRST_WHOLE);
        let k = self.by(Subtract, anchored, FIRST_WHOLE + EXPONENT_BIAS);
        let fraction = self.floats(And, raised, significand);
        let m = self.vector(Add, Lane::I64, fraction, least);
        let (less, more) = (self.by(Subtract, m, 1.0), self.by(Add, m, 1.0));
        let s = self.floats(Divide, less, more);
        // Since 2s = (m - 1) × (1 - s), the largest term is exact.
        let square = self.floats(Multiply, s, s);
        let coefficients = (1..=LOG_TERMS).rev().map(|n| 2.0 / f64::from(2 * n + 1));
        let series = self.polynomial(square, coefficients);
        let tail = self.floats(Multiply, series, square);
        let excess = self.floats(Subtract, less, tail);
        let correction = self.floats(Multiply, s, excess);
        let logarithm = self.floats(Subtract, less, correction);
        [LN_2_LOW, LN_2_HIGH]
            .into_iter()
            .fold(logarithm, |sum, part| {
                let term = self.by(Multiply, k, part);
                self.floats(Add, sum, term)
            })
    }
}
