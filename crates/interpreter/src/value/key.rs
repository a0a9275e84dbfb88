//! Hashing and equality of keys, which never run the program's code.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use dashu_int::IBig;
use rustc_hash::FxBuildHasher;

use super::{Instance, Range, Value};
use crate::stack::deep;
use crate::{Error, Result};

/// Folds a word into a hash, so that every bit of the word affects every bit of the result.
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x2d35_8dcc_aa6c_78a5) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl Value {
    /// A hash under which equal keys agree. It is not the number that Python's `hash` gives.
    #[inline]
    pub fn key_hash(&self) -> Result<u64> {
        match self.as_int() {
            Some(number) => Ok(mix(0, number as u64)),
            None => self.compound_hash(),
        }
    }

    fn compound_hash(&self) -> Result<u64> {
        Ok(match self {
            Self::Str(text) | Self::Bytes(text) => text.hash(),
            Self::Big(number) => FxBuildHasher.hash_one(number),
            Self::Float(number) if number.fract() == 0.0 => {
                Self::from(whole_part(*number)).key_hash()?
            }
            Self::Float(number) => mix(1, number.to_bits()),
            Self::Complex(number) => match number.as_real() {
                Some(real) => real.key_hash()?,
                // Adding zero gives the two zeros one sign.
                None => mix(mix(7, (number.real + 0.0).to_bits()), number.imag.to_bits()),
            },
            Self::Tuple(items) => items.iter().try_fold(2, |hash, item| -> Result<u64> {
                Ok(match item.as_int() {
                    Some(number) => mix(hash, mix(0, number as u64)),
                    None => mix(hash, deep(|| item.compound_hash())?),
                })
            })?,
            Self::FrozenSet(set) => set.borrow().key_hash(),
            Self::Range(range) => mix(4, range.len() as u64),
            Self::Method(method) => mix(5, method.callable.key_hash()?),
            Self::List(_)
            | Self::Dict(_)
            | Self::View(_)
            | Self::Set(_)
            | Self::Deque(_)
            | Self::Slice(_) => return Err(self.unhashable()),
            Self::Instance(instance) if compares_by_value(instance) => {
                self.instance_hash(instance)?
            }
            _ if let Some((_, number)) = self.as_numpy_number() => number.key_hash()?,
            _ => mix(6, self.address().unwrap_or(0) as u64),
        })
    }

    fn instance_hash(&self, instance: &Instance) -> Result<u64> {
        let class = &instance.class;
        let frozen = class.as_dataclass().is_some_and(|options| options.frozen);
        if class.lookup("__hash__").is_some() || frozen && class.lookup("__eq__").is_some() {
            return Err(Error::unsupported(
                "a key whose class defines both `__eq__` and `__hash__`",
            ));
        }
        match instance.fields() {
            Some(fields) if frozen => fields.key_hash(),
            _ => Err(self.unhashable()),
        }
    }

    fn unhashable(&self) -> Error {
        let kind = self.type_name();
        let error = Error::type_error(format!("unhashable type: '{kind}'"));
        let frozen = match self {
            Self::List(_) | Self::Deque(_) => "tuple(x)",
            Self::Set(_) => "frozenset(x)",
            Self::Dict(_) => "frozenset(x.items())",
            _ => return error,
        };
        error.advising(format!(
            "a {kind} can change, so it can't be a key or a member of a set. In place of a {kind} \
             `x`, use `{frozen}`"
        ))
    }

    /// Whether two hashable values are the same key of a dict, as `1`, `1.0` and `True` are.
    #[inline]
    pub fn same_key(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            _ => self.is(other) || self.same_compound_key(other),
        }
    }

    fn same_compound_key(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tuple(a), Self::Tuple(b)) => {
                a.len() == b.len() && deep(|| a.iter().zip(b.iter()).all(|(a, b)| a.same_key(b)))
            }
            (Self::FrozenSet(a), Self::FrozenSet(b)) => {
                self.length() == other.length() && deep(|| a.borrow().is_subset(&b.borrow()))
            }
            (Self::Complex(a), Self::Complex(b)) => **a == **b,
            (Self::Complex(number), other) | (other, Self::Complex(number)) => {
                number.as_real().is_some_and(|real| real.same_key(other))
            }
            (Self::Range(a), Self::Range(b)) => same_items(a, b),
            (Self::Method(a), Self::Method(b)) => {
                a.receiver.is(&b.receiver) && a.callable.is(&b.callable)
            }
            _ if let Some((_, number)) = self.as_numpy_number() => number.same_key(other),
            _ if let Some((_, number)) = other.as_numpy_number() => self.same_key(number),
            _ if let Some(fields) = self.record_fields() => fields.same_key(other),
            _ if let Some(fields) = other.record_fields() => self.same_key(&fields),
            (Self::Instance(a), Self::Instance(b)) if std::rc::Rc::ptr_eq(&a.class, &b.class) => {
                (a.fields().zip(b.fields())).is_some_and(|(a, b)| a.same_key(&b))
            }
            _ => order_numbers(self, other) == Some(Some(Ordering::Equal)),
        }
    }
}

fn compares_by_value(instance: &Instance) -> bool {
    instance.class.as_dataclass().is_some() || instance.class.lookup("__eq__").is_some()
}

fn same_items(a: &Range, b: &Range) -> bool {
    a.count() == b.count() && (0..a.len().min(2)).all(|position| a.at(position) == b.at(position))
}

/// The exact order of two numbers: `None` if either is not one, and `Some(None)` for a NaN.
pub(crate) fn order_numbers(left: &Value, right: &Value) -> Option<Option<Ordering>> {
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
        return Some(Some(a.cmp(&b)));
    }
    Some(match (left, right) {
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (Value::Big(a), Value::Big(b)) => Some(a.cmp(b)),
        (_, Value::Float(b)) => order_int_and_float(left, *b)?,
        (Value::Float(a), _) => order_int_and_float(right, *a)?.map(Ordering::reverse),
        (Value::Big(a), _) => Some(IBig::cmp(a, &right.as_big()?)),
        (_, Value::Big(b)) => Some(left.as_big()?.cmp(b)),
        _ => return None,
    })
}

fn order_int_and_float(int: &Value, float: f64) -> Option<Option<Ordering>> {
    if let Some(exact) = int.as_int().filter(|int| int.unsigned_abs() <= 1 << 53) {
        return Some((exact as f64).partial_cmp(&float));
    }
    // So large an int cannot equal the whole part of a float that has a fraction.
    let int = int.as_big()?;
    Some(if float.is_finite() {
        Some(int.cmp(&whole_part(float)))
    } else {
        0.0.partial_cmp(&float)
    })
}

fn whole_part(finite: f64) -> IBig {
    if finite.abs() < 9e18 {
        return IBig::from(finite as i64);
    }
    let bits = finite.to_bits();
    let mantissa = (bits & ((1 << 52) - 1) | 1 << 52) as i64;
    let exponent = (bits >> 52 & 0x7ff) as usize - 1075;
    IBig::from(mantissa * finite.signum() as i64) << exponent
}
