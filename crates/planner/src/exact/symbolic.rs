//! Evaluates the body with the clock as a symbol, into a combination of earlier states.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_int::IBig;

use super::Domain;
use crate::formula::{MOST_PARAMETERS, Op};

/// The most states in a step's window.
pub const MOST_STATES: usize = 256;

/// A state with its clock, and any parameters that it lacks, as zero.
pub type Place = [i64; MOST_PARAMETERS];

/// A state some layers behind the current one; `None` stands for the number 1.
pub type Unknown = Option<(i64, Place)>;

/// A sum of multiples of unknowns. A term stays when its factor is zero, since Python still makes
/// that call, and it may fault.
pub type Combination = BTreeMap<Unknown, IBig>;

#[derive(Clone)]
pub enum Symbolic {
    Word(i64),
    /// Its value in the current layer, and its change with each layer crossed.
    Clock {
        value: i64,
        slope: i64,
    },
    Sum {
        terms: Rc<Combination>,
        exactness: Exactness,
    },
    Opaque,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Exactness {
    Exact,
    /// Equal to the terms modulo the modulus.
    Congruent,
    /// Equal to their remainder.
    Reduced,
}

pub struct Stepper {
    pub clock: usize,
    /// The change in the clock from a layer to the one before it.
    pub direction: i64,
    pub now: i64,
    pub modulus: Option<i64>,
    /// For how many more layers every comparison so far keeps its outcome.
    pub span: i64,
    /// The calls made by the state being evaluated.
    pub calls: Vec<Unknown>,
}

impl Symbolic {
    pub fn sum(&self) -> Option<(Rc<Combination>, Exactness)> {
        match self {
            Self::Word(value) => Some((
                Rc::new([(None, IBig::from(*value))].into()),
                Exactness::Exact,
            )),
            Self::Sum { terms, exactness } => Some((terms.clone(), *exactness)),
            _ => None,
        }
    }

    fn line(&self) -> Option<(i64, i64)> {
        match *self {
            Self::Word(value) => Some((value, 0)),
            Self::Clock { value, slope } => Some((value, slope)),
            _ => None,
        }
    }
}

pub fn add_multiple(sum: &mut Combination, factor: &IBig, terms: &Combination) {
    terms
        .iter()
        .for_each(|(unknown, term)| *sum.entry(*unknown).or_default() += factor * term);
}

impl Stepper {
    /// The clock as a plain number, which holds for this layer alone.
    pub fn pinned(&mut self, value: &Symbolic) -> Symbolic {
        let &Symbolic::Clock { value, .. } = value else {
            return value.clone();
        };
        self.span = 1;
        Symbolic::Word(value)
    }

    fn on_lines(&mut self, op: Op, (a, p): (i64, i64), (b, q): (i64, i64)) -> Option<Symbolic> {
        if matches!(op, Op::Add | Op::Subtract) {
            let (value, slope) = (op.apply(a, b)?, op.apply(p, q)?);
            return Some(if slope == 0 {
                Symbolic::Word(value)
            } else {
                Symbolic::Clock { value, slope }
            });
        }
        let (gap, slope) = (b.checked_sub(a)?, q.checked_sub(p)?);
        let same_for = match op {
            Op::Less | Op::Equal if slope == 0 => i64::MAX,
            _ if slope.abs() != 1 => return None,
            Op::Less if gap > 0 && slope < 0 => gap,
            Op::Less if gap <= 0 && slope > 0 => 1i64.checked_sub(gap)?,
            Op::Equal if gap == 0 => 1,
            Op::Equal if (gap > 0) == (slope < 0) => gap.checked_abs()?,
            Op::Less | Op::Equal => i64::MAX,
            _ => return None,
        };
        self.span = self.span.min(same_for);
        op.apply(a, b).map(Symbolic::Word)
    }
}

impl Domain for Stepper {
    type Value = Symbolic;

    fn int(value: i64) -> Symbolic {
        Symbolic::Word(value)
    }

    fn word(value: &Symbolic) -> Option<i64> {
        if let Symbolic::Word(value) = value {
            Some(*value)
        } else {
            None
        }
    }

    fn binary(&mut self, op: Op, a: &Symbolic, b: &Symbolic) -> Option<Symbolic> {
        if let Some(result) = a
            .line()
            .zip(b.line())
            .and_then(|(a, b)| self.on_lines(op, a, b))
        {
            return Some(result);
        }
        let (a, b) = (&self.pinned(a), &self.pinned(b));
        if let Some((a, b)) = Self::word(a).zip(Self::word(b)) {
            return op.apply(a, b).map(Symbolic::Word);
        }
        let inexact = |all_exact: bool| {
            if all_exact {
                Exactness::Exact
            } else {
                Exactness::Congruent
            }
        };
        let (mut terms, exactness) = a
            .sum()
            .map(|(terms, exactness)| (Rc::unwrap_or_clone(terms), exactness))?;
        let exactness = match (op, Self::word(a), Self::word(b)) {
            (Op::Add | Op::Subtract, ..) => {
                let (others, other_exactness) = b.sum()?;
                add_multiple(
                    &mut terms,
                    &IBig::from(if op == Op::Add { 1 } else { -1 }),
                    &others,
                );
                inexact(exactness == Exactness::Exact && other_exactness == Exactness::Exact)
            }
            (Op::Multiply, Some(_), None) => return self.binary(op, b, a),
            (Op::Multiply | Op::ShiftLeft, _, Some(factor)) => {
                let factor = IBig::from(op.apply(1, factor)?);
                terms.values_mut().for_each(|term| *term *= &factor);
                inexact(exactness == Exactness::Exact)
            }
            (Op::Remainder, _, Some(modulus)) if self.modulus == Some(modulus) => {
                Exactness::Reduced
            }
            _ => return None,
        };
        Some(Symbolic::Sum {
            terms: Rc::new(terms),
            exactness,
        })
    }

    fn call(&mut self, arguments: &mut dyn Iterator<Item = &Symbolic>) -> Option<Symbolic> {
        let (mut place, mut lag) = (Place::default(), 0);
        for (at, argument) in arguments.enumerate() {
            match *argument {
                Symbolic::Clock { value, slope } if at == self.clock && slope == self.direction => {
                    lag = value.checked_sub(self.now)?.checked_mul(self.direction)?;
                }
                Symbolic::Word(value) if at != self.clock => place[at] = value,
                _ => return None,
            }
        }
        self.calls.push(Some((lag, place)));
        let terms = Rc::new([(Some((lag, place)), IBig::ONE)].into());
        (0..MOST_STATES as i64)
            .contains(&lag)
            .then_some(Symbolic::Sum {
                terms,
                exactness: Exactness::Exact,
            })
    }

    fn float() -> Symbolic {
        Symbolic::Opaque
    }
}
