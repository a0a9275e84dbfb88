//! The integers that the solver computes in.

use std::fmt::Debug;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Rem, Sub, SubAssign};

use dashu_int::IBig;
use dashu_int::ops::DivEuclid;

/// A signed integer, and one twice as wide in which products are exact.
pub(super) trait Word:
    Copy
    + Debug
    + Default
    + Ord
    + From<i64>
    + Into<i128>
    + Sum
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
{
    type Product: Copy + Ord + Add<Output = Self::Product> + Sub<Output = Self::Product>;

    const ZERO: Self;
    const ONE: Self;
    /// The most that an instance's weights, or its values, may total. It is a sixteenth of the
    /// type's range, so the few totals that a bound adds up cannot overflow.
    const HEADROOM: Self;
    /// Above every total and every bound.
    const INFINITY: Self;

    fn times(self, other: Self) -> Self::Product;

    /// Divides by a positive number, rounding down, and clamps to ±[`Self::INFINITY`].
    fn quotient(product: Self::Product, divisor: Self::Product) -> Self;

    /// Converts a number that is known to fit.
    fn from_unsigned(number: u128) -> Self;

    /// Rounds an estimate, saturating.
    fn from_float(number: f64) -> Self;

    fn widen(self) -> Self::Product {
        self.times(Self::ONE)
    }

    fn unsigned(self) -> u128 {
        self.into().unsigned_abs()
    }

    /// An estimate, to guide a choice. No bound rests on one.
    fn float(self) -> f64 {
        self.into() as f64
    }

    fn abs(self) -> Self {
        self.max(-self)
    }

    /// By division, which takes one step for each item of a long list with a small divisor.
    fn gcd(self, other: Self) -> Self {
        let (mut first, mut second) = (self.abs(), other.abs());
        while second != Self::ZERO && first != Self::ONE {
            (first, second) = (second, first % second);
        }
        first
    }
}

impl Word for i64 {
    type Product = i128;

    const ZERO: Self = 0;
    const ONE: Self = 1;
    const HEADROOM: Self = 1 << 59;
    const INFINITY: Self = 1 << 62;

    #[inline]
    fn times(self, other: Self) -> i128 {
        i128::from(self) * i128::from(other)
    }

    fn quotient(product: i128, divisor: i128) -> Self {
        let limit = i128::from(Self::INFINITY);
        product.div_euclid(divisor).clamp(-limit, limit) as Self
    }

    fn from_unsigned(number: u128) -> Self {
        number as Self
    }

    fn from_float(number: f64) -> Self {
        number.round() as Self
    }
}

impl Word for i128 {
    type Product = I256;

    const ZERO: Self = 0;
    const ONE: Self = 1;
    const HEADROOM: Self = 1 << 123;
    const INFINITY: Self = 1 << 126;

    #[inline]
    fn times(self, other: Self) -> I256 {
        // An unsigned product reads a negative factor as 2^128 too large.
        let (low, high) = (self as u128).carrying_mul(other as u128, 0);
        let excess = ((self >> 127) & other).wrapping_add((other >> 127) & self);
        let high = (high as i128).wrapping_sub(excess);
        I256 { high, low }
    }

    fn quotient(product: I256, divisor: I256) -> Self {
        let big = |number: I256| (IBig::from(number.high) << 128) + number.low;
        let limit = IBig::from(Self::INFINITY);
        let quotient: IBig = big(product).div_euclid(big(divisor));
        Self::try_from(quotient.clamp(-&limit, limit)).unwrap_or(Self::INFINITY)
    }

    fn from_unsigned(number: u128) -> Self {
        number as Self
    }

    fn from_float(number: f64) -> Self {
        number.round() as Self
    }
}

/// A product of two `i128`s, in two's complement. The order of the fields gives the numeric order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct I256 {
    high: i128,
    low: u128,
}

impl Add for I256 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (low, carry) = self.low.overflowing_add(other.low);
        let high = self.high + other.high + i128::from(carry);
        Self { high, low }
    }
}

impl Sub for I256 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        let (low, borrow) = self.low.overflowing_sub(other.low);
        let high = self.high - other.high - i128::from(borrow);
        Self { high, low }
    }
}
