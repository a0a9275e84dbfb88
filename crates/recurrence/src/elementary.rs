//! The functions from floats to a float. Each gives the very bits that Python's does, mostly by
//! calling the same routine of the C library.

use std::sync::OnceLock;

/// How near to Python's the floats of a recurrence must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Floats {
    /// The same, to the last bit.
    #[default]
    Exact,
    /// Each power, exponential, logarithm and length may be four units off in its last place.
    Close,
}

/// A function of one to three floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[expect(missing_docs, reason = "the others have their names in `math`")]
pub enum Elementary {
    Sqrt,
    Exp,
    Expm1,
    Log,
    Log2,
    Log10,
    Log1p,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    /// `x ** y`
    Power,
    /// `x ** y` on two `float32`.
    SinglePower,
    /// C's `hypot`, which NumPy calls.
    Hypot,
    /// `math.hypot` of three coordinates, which CPython computes itself.
    Norm,
    /// The nearest `float32`.
    Single,
    /// A routine of the embedder's on two operands. The third is its number.
    Foreign,
}

/// Calls the routine that has a number.
type Foreign = fn(usize, f64, f64) -> f64;

static FOREIGN: OnceLock<Foreign> = OnceLock::new();

/// The functions of `math` that do nothing but call the C library.
const IN_MATH: [(&str, Elementary); 17] = [
    ("sqrt", Elementary::Sqrt),
    ("exp", Elementary::Exp),
    ("expm1", Elementary::Expm1),
    ("log", Elementary::Log),
    ("log2", Elementary::Log2),
    ("log10", Elementary::Log10),
    ("log1p", Elementary::Log1p),
    ("sin", Elementary::Sin),
    ("cos", Elementary::Cos),
    ("tan", Elementary::Tan),
    ("asin", Elementary::Asin),
    ("acos", Elementary::Acos),
    ("atan", Elementary::Atan),
    ("atan2", Elementary::Atan2),
    ("sinh", Elementary::Sinh),
    ("cosh", Elementary::Cosh),
    ("tanh", Elementary::Tanh),
];

impl Elementary {
    /// The most operands that any takes.
    pub const MOST_OPERANDS: usize = 3;

    /// The one that `math` has under this name.
    pub fn in_math(name: &str) -> Option<Self> {
        IN_MATH.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    /// Says, once and for all, how [`Self::Foreign`] is computed.
    pub fn set_foreign(call: Foreign) {
        FOREIGN.get_or_init(|| call);
    }

    /// The number of its operands.
    pub fn arity(self) -> usize {
        match self {
            Self::Norm | Self::Foreign => 3,
            Self::Power | Self::SinglePower | Self::Hypot | Self::Atan2 => 2,
            _ => 1,
        }
    }

    /// Whether it faults unless its result is finite. Python raises for most such results.
    pub fn must_be_finite(self) -> bool {
        self != Self::Single
    }

    /// Its value. Operands beyond its arity are ignored.
    // Out of line, the operands go through memory, and a load that spans two stores triples `exp`'s time.
    #[inline(always)]
    pub fn at(self, [x, y, z]: [f64; Self::MOST_OPERANDS]) -> f64 {
        match self {
            Self::Sqrt => x.sqrt(),
            Self::Exp => x.exp(),
            Self::Expm1 => x.exp_m1(),
            Self::Log => x.ln(),
            Self::Log2 => x.log2(),
            Self::Log10 => x.log10(),
            Self::Log1p => x.ln_1p(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
            Self::Atan2 => x.atan2(y),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
            Self::Power => x.powf(y),
            Self::SinglePower => (x as f32).powf(y as f32).into(),
            Self::Hypot => x.hypot(y),
            Self::Norm => norm([x, y, z]),
            Self::Single => f64::from(x as f32),
            Self::Foreign => (FOREIGN.get()).map_or(f64::NAN, |call| call(z as usize, x, y)),
        }
    }

    /// Its value, unless it faults.
    pub fn apply(self, operands: impl IntoIterator<Item = f64>) -> Option<f64> {
        let mut operands = operands.into_iter();
        let value = self.at(std::array::from_fn(|_| operands.next().unwrap_or(0.0)));
        (value.is_finite() || !self.must_be_finite()).then_some(value)
    }
}

/// The correctly rounded length of a vector, or NaN if CPython's might be another.
///
/// Both correct a square root by a residual that has about 100 good bits. So they agree unless the
/// true length all but lies halfway between two floats.
#[inline(never)]
fn norm(coordinates: [f64; 3]) -> f64 {
    /// Between these, neither the sum of the squares nor its rounding error leaves the normal floats.
    const SAFE_SUMS: std::ops::Range<f64> = 1e-250..1e250;
    /// The part of a correction that is in doubt.
    const DOUBT: f64 = 1.0 / (1u64 << 40) as f64;
    let (mut sum, mut error) = (0.0, 0.0);
    for coordinate in coordinates {
        let square = coordinate * coordinate;
        let after = sum + square;
        let part = after - sum;
        error += (sum - (after - part)) + (square - part) + coordinate.mul_add(coordinate, -square);
        sum = after;
    }
    if !SAFE_SUMS.contains(&sum) {
        return if coordinates == [0.0; 3] {
            0.0
        } else {
            f64::NAN
        };
    }
    let root = sum.sqrt();
    let correction = (root.mul_add(-root, sum) + error) / (2.0 * root);
    let length = root + correction * (1.0 + DOUBT);
    let is_sure = length == root + correction * (1.0 - DOUBT);
    if is_sure { length } else { f64::NAN }
}
