//! The numbers that CPython's `hash` gives, on which the order of a set depends.

use dashu_int::IBig;

use super::Value;
use crate::builtins::decompose;
use crate::stack::deep;

/// A number's hash is its residue modulo this Mersenne prime, so that equal numbers agree.
const MODULUS: i64 = (1 << MODULUS_BITS) - 1;
const MODULUS_BITS: i64 = 61;

const HASH_OF_INFINITY: i64 = 314_159;
const HASH_OF_IMAGINARY_UNIT: i64 = 1_000_003;

impl Value {
    /// CPython's hash, if it is the same in every run. That of a string depends on a random seed,
    /// and that of `None`, a NaN or an object on an address. Equal values give the same result.
    #[inline]
    pub fn fixed_hash(&self) -> Option<i64> {
        match self.as_int() {
            Some(int @ 0..MODULUS) => Some(int),
            Some(int) => Some(of_residue(int % MODULUS)),
            None => self.compound_fixed_hash(),
        }
    }

    fn compound_fixed_hash(&self) -> Option<i64> {
        match self {
            Self::Big(int) => i64::try_from(&**int % IBig::from(MODULUS))
                .ok()
                .map(of_residue),
            Self::Float(float) => of_float(*float),
            Self::Complex(number) => {
                let turned = of_float(number.imag)?.wrapping_mul(HASH_OF_IMAGINARY_UNIT);
                Some(of_residue(of_float(number.real)?.wrapping_add(turned)))
            }
            Self::Tuple(items) => deep(|| of_tuple(items)),
            Self::FrozenSet(set) => deep(|| of_frozenset(set.borrow().keys())),
            Self::Range(range) if range.len() > 1 => of_tuple(&[
                dashu_int::IBig::from(range.count()).into(),
                range.start.into(),
                range.step.into(),
            ]),
            Self::Instance(instance) => {
                let class = &instance.class;
                let is_custom = class
                    .lookup("__eq__")
                    .or(class.lookup("__hash__"))
                    .is_some();
                let is_frozen = class.as_dataclass()?.frozen;
                (is_frozen && !is_custom).then(|| instance.fields()?.fixed_hash())?
            }
            _ => None,
        }
    }
}

/// No hash is -1, which means an error in C.
fn of_residue(residue: i64) -> i64 {
    if residue == -1 { -2 } else { residue }
}

fn of_float(float: f64) -> Option<i64> {
    if !float.is_finite() {
        return (!float.is_nan()).then(|| HASH_OF_INFINITY * float.signum() as i64);
    }
    // 2 ** MODULUS_BITS is 1 under the modulus, so any exponent can be reduced to a shift.
    let (mantissa, exponent) = decompose(float);
    let scaled = i128::from(mantissa) << exponent.rem_euclid(MODULUS_BITS);
    Some(of_residue((scaled % i128::from(MODULUS)) as i64))
}

/// A variant of xxHash over the hashes of the items.
fn of_tuple(items: &[Value]) -> Option<i64> {
    const PRIMES: [u64; 3] = [
        0x9e37_79b1_85eb_ca87,
        0xc2b2_ae3d_27d4_eb4f,
        0x27d4_eb2f_1656_67c5,
    ];
    let mut state = PRIMES[2];
    for item in items {
        let lane = (item.fixed_hash()? as u64).wrapping_mul(PRIMES[1]);
        state = state
            .wrapping_add(lane)
            .rotate_left(31)
            .wrapping_mul(PRIMES[0]);
    }
    let state = state.wrapping_add(items.len() as u64 ^ PRIMES[2] ^ 3_527_539) as i64;
    Some(if state == -1 { 1_546_275_796 } else { state })
}

/// The exclusive or of the members' scrambled hashes, scrambled again. The constants are CPython's.
fn of_frozenset<'a>(members: impl Iterator<Item = &'a Value>) -> Option<i64> {
    let (mut state, mut count) = (0, 0_u64);
    for member in members {
        let hash = member.fixed_hash()? as u64;
        state ^= (hash ^ 89_869_747 ^ hash << 16).wrapping_mul(3_644_798_167);
        count += 1;
    }
    state ^= (count + 1).wrapping_mul(1_927_868_237);
    state ^= state >> 11 ^ state >> 25;
    let state = state.wrapping_mul(69_069).wrapping_add(907_133_923) as i64;
    Some(if state == -1 { 590_923_713 } else { state })
}
