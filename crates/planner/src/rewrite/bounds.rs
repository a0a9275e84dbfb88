//! The words that a routine computes with, and interval arithmetic on them.

use super::term::Operator;

/// The word for `inf`. Its negation is `-inf`.
pub const INFINITY: i64 = i64::MAX;
/// The word that marks a cell that faulted.
pub const POISON: i64 = i64::MIN;
/// No finite value has a larger magnitude, so the sum of two never wraps.
pub const LARGEST: i64 = (1 << 62) - 1;

/// The values that a term may have. An end may be an infinity. An end at [`LARGEST`] also stands for
/// all that is past it, which faults if it is evaluated but may be reasoned about before that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The least.
    pub low: i64,
    /// The greatest.
    pub high: i64,
}

impl Bounds {
    /// Any int that a routine can hold.
    pub const FINITE: Self = Self::new(-LARGEST, LARGEST);
    /// Those, and the infinities.
    pub const EXTENDED: Self = Self::new(-INFINITY, INFINITY);
    /// A truth value.
    pub const BIT: Self = Self::new(0, 1);

    /// From `low` to `high`, inclusive.
    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    /// One value.
    pub const fn point(value: i64) -> Self {
        Self::new(value, value)
    }

    /// Whether each of these values is one of `other`.
    pub fn within(self, other: Self) -> bool {
        self.low >= other.low && self.high <= other.high
    }

    /// Whether no value is an infinity.
    pub fn is_finite(self) -> bool {
        self.within(Self::FINITE)
    }

    /// Whether no value is an infinity, or past [`LARGEST`].
    pub(super) fn is_exact(self) -> bool {
        self.low > -LARGEST && self.high < LARGEST
    }

    /// Whether no value is greater than any of `other`.
    pub(super) fn is_at_most(self, other: Self) -> bool {
        self.high < other.low || self.high == other.low && self.high.abs() != LARGEST
    }

    /// The bounds of the finite values.
    pub fn finite(self) -> Self {
        Self::clamped(self.low.into(), self.high.into())
    }

    /// The bounds of the negated values.
    pub fn negated(self) -> Self {
        Self::new(-self.high, -self.low)
    }

    /// The values that are in both. If there are none, nothing is evaluated with them, so any will do.
    pub fn meet(self, other: Self) -> Self {
        let low = self.low.max(other.low);
        if low <= self.high.min(other.high) {
            Self::new(low, self.high.min(other.high))
        } else {
            Self::point(0)
        }
    }

    /// The values that are in either, and those between.
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The number of values, if they are finite.
    pub(super) fn size(self) -> i64 {
        self.high.saturating_sub(self.low).saturating_add(1)
    }

    pub(super) fn clamped(low: i128, high: i128) -> Self {
        let clamp = |end: i128| end.clamp((-LARGEST).into(), LARGEST.into()) as i64;
        Self::new(clamp(low), clamp(high))
    }
}

impl Operator {
    /// The bounds of the result, given that one past [`LARGEST`] faults.
    pub fn bounds(self, a: Bounds, b: Bounds) -> Bounds {
        let (low, high) = self.unclamped(a.finite(), b.finite());
        let mut finite = Bounds::clamped(low, high);
        if !a.finite().hull(b.finite()).is_exact() {
            finite = finite.hull(self.past_largest(a.finite(), b.finite()));
        }
        match self {
            Self::Min => Bounds::new(a.low.min(b.low), a.high.min(b.high)),
            Self::Max => Bounds::new(a.low.max(b.low), a.high.max(b.high)),
            Self::Add => {
                let either = a.hull(b);
                let end = |end: i64, finite| if end.abs() == INFINITY { end } else { finite };
                finite.hull(Bounds::new(
                    end(either.low, finite.low),
                    end(either.high, finite.high),
                ))
            }
            _ => finite,
        }
    }

    /// What the result may also be, where an operand may be past [`LARGEST`].
    fn past_largest(self, a: Bounds, b: Bounds) -> Bounds {
        let is_natural = a.low >= 0 && b.low >= 0;
        let either = a.hull(b);
        match self {
            Self::Less | Self::Equal => Bounds::BIT,
            Self::Remainder if b.is_exact() => Bounds::point(0),
            Self::And if a.low >= 0 && a.is_exact() || b.low >= 0 && b.is_exact() => {
                Bounds::point(0)
            }
            Self::Remainder => Bounds::new(0, LARGEST),
            Self::Add if either.low > -LARGEST => Bounds::point(LARGEST),
            Self::Add if either.high < LARGEST => Bounds::point(-LARGEST),
            _ if is_natural => Bounds::new(0, LARGEST),
            _ => Bounds::FINITE,
        }
    }

    /// Whether finite operands may give a result past [`LARGEST`].
    pub fn may_overflow(self, a: Bounds, b: Bounds) -> bool {
        let (low, high) = self.unclamped(a.finite(), b.finite());
        low < (-LARGEST).into() || high > LARGEST.into()
    }

    fn unclamped(self, a: Bounds, b: Bounds) -> (i128, i128) {
        let corners = |b: Bounds, apply: fn(i128, i128) -> i128| {
            let values = [a.low, a.high]
                .map(|x| [b.low, b.high].map(|y| apply(x.into(), y.into())))
                .into_iter()
                .flatten();
            values.fold((i128::MAX, i128::MIN), |(low, high), value| {
                (low.min(value), high.max(value))
            })
        };
        let divisor = Bounds::new(b.low.max(1), b.high.max(1));
        let is_natural = a.low >= 0 && b.low >= 0;
        match self {
            Self::Add => corners(b, |x, y| x + y),
            Self::Multiply => corners(b, |x, y| x * y),
            Self::Quotient => corners(divisor, i128::div_euclid),
            Self::Remainder if a.low >= 0 => (0, a.high.min(divisor.high - 1).into()),
            Self::Remainder => (0, (divisor.high - 1).into()),
            Self::Min => corners(b, i128::min),
            Self::Max => corners(b, i128::max),
            Self::Less | Self::Equal => (0, 1),
            Self::And if is_natural => (0, a.high.min(b.high).into()),
            Self::And if a.low >= 0 => (0, a.high.into()),
            Self::And if b.low >= 0 => (0, b.high.into()),
            Self::Or | Self::Xor if is_natural => {
                let ones = (a.high.max(b.high) as u64 + 1).next_power_of_two() - 1;
                (0, ones.into())
            }
            Self::And | Self::Or | Self::Xor => ((-LARGEST - 1).into(), LARGEST.into()),
        }
    }

    /// The result on two finite values, unless it faults.
    pub(super) fn apply(self, a: i64, b: i64) -> Option<i64> {
        let result = match self {
            Self::Add => a.checked_add(b)?,
            Self::Multiply => a.checked_mul(b)?,
            Self::Quotient => (b > 0).then(|| a.div_euclid(b))?,
            Self::Remainder => (b > 0).then(|| a.rem_euclid(b))?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Less => (a < b).into(),
            Self::Equal => (a == b).into(),
        };
        Bounds::point(result).is_finite().then_some(result)
    }
}

#[cfg(test)]
mod tests {
    use super::Operator::*;
    use super::*;

    #[test]
    fn every_result_is_within_its_bounds() {
        let ends = [-LARGEST, -9, -1, 0, 1, 2, 7, 1 << 40, LARGEST];
        let ranges =
            || (0..ends.len()).flat_map(|low| (low..ends.len()).map(move |high| (low, high)));
        let operators = [Add, Multiply, Quotient, Remainder, And, Or, Xor, Min, Max];
        for operator in operators {
            for (a, b) in ranges().flat_map(|a| ranges().map(move |b| (a, b))) {
                let [left, right] = [a, b].map(|(low, high)| Bounds::new(ends[low], ends[high]));
                let bounds = operator.bounds(left, right);
                for &x in &ends[a.0..=a.1] {
                    for &y in &ends[b.0..=b.1] {
                        match operator.apply(x, y) {
                            Some(result) => assert!(Bounds::point(result).within(bounds)),
                            None if matches!(operator, Quotient | Remainder) => assert!(y <= 0),
                            None => assert!(operator.may_overflow(left, right)),
                        }
                    }
                }
            }
        }
    }
}
