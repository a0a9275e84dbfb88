//! Complex numbers. Each operation rounds as CPython 3.11's does.

use std::rc::Rc;

use super::Value;

/// A Python `complex`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Complex {
    /// The real part.
    pub real: f64,
    /// The imaginary part.
    pub imag: f64,
}

/// A whole exponent up to this size is applied by multiplication, and any other through angles.
const LARGEST_MULTIPLIED_EXPONENT: f64 = 100.0;

impl Complex {
    pub(crate) const ZERO: Self = Self::new(0.0, 0.0);
    const ONE: Self = Self::new(1.0, 0.0);

    pub(crate) const fn new(real: f64, imag: f64) -> Self {
        Self { real, imag }
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self::new(
            self.real * other.real - self.imag * other.imag,
            self.real * other.imag + self.imag * other.real,
        )
    }

    /// The quotient by Smith's method, unless the divisor is zero.
    pub(crate) fn over(self, divisor: Self) -> Option<Self> {
        let (Self { real: a, imag: b }, Self { real: c, imag: d }) = (self, divisor);
        (divisor != Self::ZERO).then(|| {
            if c.abs() >= d.abs() {
                let ratio = d / c;
                let scale = c + d * ratio;
                Self::new((a + b * ratio) / scale, (b - a * ratio) / scale)
            } else {
                let ratio = c / d;
                let scale = c * ratio + d;
                Self::new((a * ratio + b) / scale, (b * ratio - a) / scale)
            }
        })
    }

    /// The power, unless it would divide by zero.
    pub(crate) fn power(self, exponent: Self) -> Option<Self> {
        let Self { real, imag } = exponent;
        if imag == 0.0 && real.fract() == 0.0 && real.abs() <= LARGEST_MULTIPLIED_EXPONENT {
            let power = self.whole_power(real.abs() as u32);
            return if real > 0.0 {
                Some(power)
            } else {
                Self::ONE.over(power)
            };
        } else if self == Self::ZERO {
            return (imag == 0.0 && real >= 0.0).then_some(Self::ZERO);
        }
        let (size, angle) = (self.real.hypot(self.imag), self.imag.atan2(self.real));
        let (mut length, mut phase) = (size.powf(real), angle * real);
        if imag != 0.0 {
            length /= (angle * imag).exp();
            phase += imag * size.ln();
        }
        Some(Self::new(length * phase.cos(), length * phase.sin()))
    }

    fn whole_power(self, mut exponent: u32) -> Self {
        let (mut result, mut square) = (Self::ONE, self);
        while exponent > 0 {
            if exponent & 1 == 1 {
                result = result.times(square);
            }
            (square, exponent) = (square.times(square), exponent >> 1);
        }
        result
    }

    /// The float that it equals, if there is one.
    pub(crate) fn as_real(&self) -> Option<Value> {
        (self.imag == 0.0 && !self.real.is_nan()).then_some(Value::Float(self.real))
    }
}

impl From<Complex> for Value {
    fn from(number: Complex) -> Self {
        Self::Complex(Rc::new(number))
    }
}
