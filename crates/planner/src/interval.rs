//! Interval arithmetic on integers.

use crate::formula::{LARGEST_SQUARE, Op};

/// Stands for "no bound". Sums of two such bounds still fit an `i128`.
pub const UNBOUNDED: i128 = 1 << 100;

/// The integers from `low` to `high`; none if `low > high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const EMPTY: Self = Self {
        low: UNBOUNDED,
        high: -UNBOUNDED,
    };
    pub const ALL: Self = Self {
        low: -UNBOUNDED,
        high: UNBOUNDED,
    };
    pub const BIT: Self = Self { low: 0, high: 1 };

    /// A bound that is out of all proportion becomes no bound, so arithmetic never narrows one.
    pub fn new(low: i128, high: i128) -> Self {
        const LARGE: i128 = UNBOUNDED >> 2;
        Self {
            low: if low < -LARGE {
                -UNBOUNDED
            } else {
                low.min(LARGE)
            },
            high: if high > LARGE {
                UNBOUNDED
            } else {
                high.max(-LARGE)
            },
        }
    }

    pub fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_bounded(self) -> bool {
        self.low > -UNBOUNDED && self.high < UNBOUNDED
    }

    pub fn as_point(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn within(self, other: Self) -> bool {
        self.is_empty() || (self.low >= other.low && self.high <= other.high)
    }

    pub fn negated(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
        }
    }

    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                low: self.low.min(other.low),
                high: self.high.max(other.high),
            },
        }
    }

    pub fn meet(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    /// The floors of the roots of those members that the formula lets have one.
    pub fn square_roots(self) -> Self {
        let root = |square: i128| square.clamp(0, LARGEST_SQUARE.into()).isqrt();
        Self::new(root(self.low), root(self.high))
    }

    pub fn magnitude(self) -> i128 {
        if self.is_empty() {
            0
        } else {
            self.low.abs().max(self.high.abs())
        }
    }

    /// The results of `op` on members of two intervals. The formula requires that a divisor is
    /// positive and that a shift is from 0 to 62 before it uses them.
    pub fn apply(op: Op, a: Self, b: Self) -> Self {
        let b = match op {
            Op::FloorDivide | Op::Remainder => b.meet(Self::new(1, UNBOUNDED)),
            Op::ShiftLeft | Op::ShiftRight => b.meet(Self::new(0, 62)),
            _ => b,
        };
        if a.is_empty() || b.is_empty() {
            return Self::EMPTY;
        }
        let corners = |f: fn(i128, i128) -> i128| {
            let values = [
                f(a.low, b.low),
                f(a.low, b.high),
                f(a.high, b.low),
                f(a.high, b.high),
            ];
            Self::new(
                values.into_iter().fold(i128::MAX, i128::min),
                values.into_iter().fold(i128::MIN, i128::max),
            )
        };
        let keep_unbounded = |result: Self| Self {
            low: if a.low == -UNBOUNDED {
                a.low
            } else {
                result.low
            },
            high: if a.high == UNBOUNDED {
                a.high
            } else {
                result.high
            },
        };
        match op {
            Op::Add => Self::new(a.low + b.low, a.high + b.high),
            Op::Subtract => Self::new(a.low - b.high, a.high - b.low),
            Op::Multiply => corners(i128::saturating_mul),
            Op::ShiftLeft => corners(|x, count| x.saturating_mul(1 << count)),
            Op::FloorDivide => keep_unbounded(corners(i128::div_euclid)),
            Op::ShiftRight => keep_unbounded(corners(|x, count| x >> count)),
            Op::Remainder if a.low >= 0 => Self::new(0, a.high.min(b.high - 1)),
            Op::Remainder => Self::new(0, b.high - 1),
            Op::Min => Self::new(a.low.min(b.low), a.high.min(b.high)),
            Op::Max => Self::new(a.low.max(b.low), a.high.max(b.high)),
            Op::Less | Op::LessOrEqual | Op::Equal => Self::BIT,
            Op::And if a.low >= 0 && b.low >= 0 => Self::new(0, a.high.min(b.high)),
            Op::And if a.low >= 0 => Self::new(0, a.high),
            Op::And if b.low >= 0 => Self::new(0, b.high),
            Op::ClearBit if a.low >= 0 => Self::new(0, a.high),
            Op::And | Op::Or | Op::Xor | Op::SetBit | Op::ClearBit => {
                let ones = ((a.magnitude().max(b.magnitude()) + 1) as u128).next_power_of_two()
                    as i128
                    - 1;
                Self::new(if a.low >= 0 && b.low >= 0 { 0 } else { !ones }, ones)
            }
            Op::Divide => Self::EMPTY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_lie_in_the_interval() {
        use Op::*;
        let intervals: Vec<_> = (-5..6)
            .flat_map(|low| (low..6).map(move |high| Interval::new(low, high)))
            .collect();
        for op in [
            Add,
            Subtract,
            Multiply,
            FloorDivide,
            Remainder,
            ShiftLeft,
            ShiftRight,
            And,
            Or,
            Xor,
            Min,
            Max,
        ] {
            for (&a, &b) in intervals
                .iter()
                .flat_map(|a| intervals.iter().map(move |b| (a, b)))
            {
                let result = Interval::apply(op, a, b);
                for (x, y) in (a.low..=a.high).flat_map(|x| (b.low..=b.high).map(move |y| (x, y))) {
                    if let Some(value) = op.apply(x as i64, y as i64) {
                        assert!(
                            result.contains(value.into()),
                            "{op:?} {x} {y} is outside {result:?}"
                        );
                    }
                }
            }
        }
    }
}
