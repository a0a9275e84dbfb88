//! The identity of a NaN.
//!
//! Containers try `is` before `==`, so a NaN is found in a list only if it is the very object. Our
//! floats have no address: each new NaN has a serial number in its payload, and `is` compares bits.

use std::cell::Cell;

use super::Value;
use crate::stack::deep;

/// A quiet NaN with a payload bit that neither arithmetic nor compiled code sets by itself.
const MARKED: u64 = 0x7ffc_0000_0000_0000;
const SERIAL_BITS: u64 = (1 << 50) - 1;

/// `math.nan`, which is one object.
pub(crate) const MATH_NAN: Value = Value::Float(f64::from_bits(MARKED));

thread_local! {
    static LAST_SERIAL: Cell<u64> = const { Cell::new(0) };
}

/// A NaN of the same sign that is no other.
#[cold]
pub(super) fn another(nan: f64) -> f64 {
    LAST_SERIAL.set(LAST_SERIAL.get() + 1);
    f64::from_bits(MARKED | LAST_SERIAL.get() & SERIAL_BITS).copysign(nan)
}

impl Value {
    /// Whether it is a NaN or a tuple that holds one, so that a copy of it is unequal to it.
    pub fn holds_nan(&self) -> bool {
        match self {
            Self::Float(number) => number.is_nan(),
            Self::Tuple(items) => deep(|| items.iter().any(Self::holds_nan)),
            _ => false,
        }
    }
}
