//! What each operation gives on numbers that fit a word. `None` is a fault.

use std::cmp::Ordering;

use num_integer::gcd;

use crate::{BinaryOp, Builtin, Comparison, Number, Type, UnaryOp};

/// Ints up to this size are floats exactly.
const EXACT: u64 = 1 << 53;

impl Number {
    /// The nearest float.
    pub fn float(self) -> f64 {
        match self {
            Self::Float(value) => value,
            _ => self.bits() as f64,
        }
    }

    fn exact_float(self) -> Option<f64> {
        let rounds = self.integer().is_some_and(|n| n.unsigned_abs() > EXACT);
        (!rounds).then(|| self.float())
    }

    fn rounded(self, round: fn(f64) -> f64) -> Option<Self> {
        let Self::Float(value) = self else {
            return Some(Self::Int(self.bits()));
        };
        let whole = round(value);
        (whole.abs() < i64::MAX as f64).then_some(Self::Int(whole as i64))
    }

    fn order(self, other: Self) -> Option<Ordering> {
        match (self.integer(), other.integer()) {
            (Some(left), Some(right)) => Some(left.cmp(&right)),
            // Rounding an int can create a tie, but can't reverse an order.
            _ => match self.float().partial_cmp(&other.float())? {
                Ordering::Equal => self.exact_float()?.partial_cmp(&other.exact_float()?),
                order => Some(order),
            },
        }
    }
}

impl UnaryOp {
    /// The result, unless the operation faults.
    pub fn apply(self, operand: Number) -> Option<Number> {
        Some(match (self, operand) {
            (Self::Not, _) => Number::Bool(!operand.is_truthy()),
            (Self::ToBool, _) => Number::Bool(operand.is_truthy()),
            (Self::ToInt, _) => operand.rounded(f64::trunc)?,
            (Self::ToFloat, _) => Number::Float(operand.float()),
            (Self::Negate, Number::Float(value)) => Number::Float(-value),
            (Self::Abs, Number::Float(value)) => Number::Float(value.abs()),
            (Self::Negate, _) => Number::Int(operand.bits().checked_neg()?),
            (Self::Abs, _) => Number::Int(operand.bits().checked_abs()?),
            (Self::Invert, _) => Number::Int(!operand.integer()?),
            (Self::BitCount, _) => {
                Number::Int(operand.integer()?.unsigned_abs().count_ones().into())
            }
        })
    }
}

impl Comparison {
    /// The result, unless the comparison faults.
    pub fn apply(self, left: Number, right: Number) -> Option<bool> {
        let order = left.order(right)?;
        Some(match self {
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
        })
    }
}

impl BinaryOp {
    /// The result, unless the operation faults.
    pub fn apply(self, left: Number, right: Number) -> Option<Number> {
        let expected = self.result(left.type_of(), right.type_of());
        let result = match (self, left.integer().zip(right.integer())) {
            (Self::Min, _) if right.order(left)?.is_lt() => right,
            (Self::Max, _) if right.order(left)?.is_gt() => right,
            (Self::Min | Self::Max, _) => left,
            (Self::Divide, Some(_)) => {
                Number::Float(self.on_floats(left.exact_float()?, right.exact_float()?)?)
            }
            (_, Some((a, b))) if expected == Type::BOOL => Number::Bool(self.on_ints(a, b)? != 0),
            (_, Some((a, b))) => Number::Int(self.on_ints(a, b)?),
            (_, None) => Number::Float(self.on_floats(left.float(), right.float())?),
        };
        result.type_of().within(expected).then_some(result)
    }

    fn on_ints(self, a: i64, b: i64) -> Option<i64> {
        let rounds_up = || Some(a.checked_rem(b)? != 0 && (a < 0) != (b < 0));
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::FloorDivide => Some(a.checked_div(b)? - i64::from(rounds_up()?)),
            Self::Remainder => Some(a.checked_rem(b)? + if rounds_up()? { b } else { 0 }),
            Self::Power => a.checked_pow(b.try_into().ok()?),
            Self::ShiftLeft => (i128::from(a) << u8::try_from(b).ok().filter(|&b| b < 64)?)
                .try_into()
                .ok(),
            Self::ShiftRight => (b >= 0).then(|| a >> b.min(63)),
            Self::BitAnd => Some(a & b),
            Self::BitOr => Some(a | b),
            Self::BitXor => Some(a ^ b),
            Self::Divide | Self::Min | Self::Max => None,
        }
    }

    fn on_floats(self, a: f64, b: f64) -> Option<f64> {
        let positive = a.is_sign_positive() && b > 0.0;
        match self {
            Self::Add => Some(a + b),
            Self::Subtract => Some(a - b),
            Self::Multiply => Some(a * b),
            Self::Divide => (b != 0.0).then(|| a / b),
            Self::Remainder => positive.then(|| a % b),
            Self::FloorDivide => {
                Some(((a - a % b) / b).round()).filter(|q| positive && *q < (EXACT >> 3) as f64)
            }
            Self::Power => Some(a.powf(b)).filter(|power| power.is_finite()),
            _ => None,
        }
    }
}

impl Builtin {
    /// The result of an operation that needs no sequence or container, unless it faults.
    pub fn apply(self, operands: &[Number]) -> Option<Number> {
        let natural = |number: &Number| u64::try_from(number.integer()?).ok();
        let magnitude = |number: &Number| Some(number.integer()?.unsigned_abs());
        let result = match (self, operands) {
            (Self::Is(class), [x]) => return Some(Number::Bool(x.type_of().overlaps(class))),
            (Self::Narrow(narrowed), &[x]) => return x.type_of().within(narrowed).then_some(x),
            (Self::Floor, [x]) => return x.rounded(f64::floor),
            (Self::Ceil, [x]) => return x.rounded(f64::ceil),
            (Self::Elementary(function), _) => {
                let floats = operands.iter().map(|operand| operand.float());
                return function.apply(floats).map(Number::Float);
            }
            (Self::Fits(bits, is_signed, _), &[x]) => {
                let fits = |int| Self::fitting(bits, is_signed).contains(&int);
                return x.integer().is_none_or(fits).then_some(x);
            }
            (Self::BitLength, [x]) => (64 - magnitude(x)?.leading_zeros()).into(),
            (Self::Isqrt, [x]) => natural(x)?.isqrt(),
            (Self::Gcd, [a, b]) => gcd(magnitude(a)?, magnitude(b)?),
            (Self::Comb, [n, k]) => comb(natural(n)?, natural(k)?)?,
            (Self::Perm, [n, k]) => perm(natural(n)?, natural(k)?)?,
            (Self::PowerModulo, [base, exponent, modulus]) => {
                let modulus = modulus.integer().filter(|&modulus| modulus > 0)?;
                let base = base.integer()?.rem_euclid(modulus);
                power_modulo(base as u64, natural(exponent)?, modulus as u64)
            }
            _ => return None,
        };
        result.try_into().ok().map(Number::Int)
    }
}

fn comb(n: u64, k: u64) -> Option<u64> {
    let Some(rest) = n.checked_sub(k) else {
        return Some(0);
    };
    (0..k.min(rest)).try_fold(1_u64, |ways, i| {
        u64::try_from(u128::from(ways) * u128::from(n - i) / u128::from(i + 1)).ok()
    })
}

fn perm(n: u64, k: u64) -> Option<u64> {
    if k > n {
        return Some(0);
    }
    (0..k).try_fold(1_u64, |ways, i| ways.checked_mul(n - i))
}

fn power_modulo(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64;
    let mut power = 1 % modulus;
    while exponent > 0 {
        if exponent & 1 == 1 {
            power = times(power, base);
        }
        base = times(base, base);
        exponent >>= 1;
    }
    power
}
