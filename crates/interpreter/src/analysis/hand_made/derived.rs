//! A parameter that the key leaves out because it follows from the key, as `k` does in
//! `f(i + 1, j, k + 1)` and `f(i, j + 1, k + 1)`.
//!
//! The text only suggests a formula. It is checked at each root and, unless it is proven, in every
//! call, interpreted or compiled. So a wrong guess costs speed and never an answer.

use std::collections::BTreeMap;

use subproblem_syntax::{BinaryOp, Constant, Expr, ExprKind, Name, UnaryOp};

use super::entry::Reader;
use crate::Value;

/// The search tries five coefficients for each parameter of the key.
const MOST_KEYED: usize = 5;

/// The guess that `parameter` less the sum of `terms` is the same in all the calls under a root.
#[derive(Clone)]
pub(crate) struct Derivation {
    pub(crate) parameter: usize,
    pub(super) terms: Vec<Term>,
    /// Whether each call adds only constants to these parameters, which proves the guess for ints.
    pub(super) is_proven: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) slot: usize,
    pub(super) measure: Measure,
    /// 1 or -1.
    pub(super) sign: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Value,
    BitCount,
    /// The bit count of a mask whose bits are flipped. It is taken to go up, until
    /// [`Derivation::at_root`] knows better.
    FlippedBitCount,
}

/// A sum of variables and of a constant, which has no name.
type Linear = BTreeMap<Option<Name>, i64>;

impl Derivation {
    /// A formula for `parameter` that each call seems to keep. A call has an argument for each slot.
    pub(super) fn guess(
        reader: &Reader<'_>,
        calls: &[Vec<Option<&Expr>>],
        keyed: &[usize],
        parameter: usize,
    ) -> Option<Self> {
        let mut candidates = vec![Vec::new()];
        for &slot in keyed.iter().take(MOST_KEYED) {
            let is_flipped = |call: &Vec<Option<&Expr>>| {
                matches!(
                    call[slot],
                    Some(Expr {
                        kind: ExprKind::Binary(BinaryOp::BitXor, ..),
                        ..
                    })
                )
            };
            let bits = if calls.iter().any(is_flipped) {
                Measure::FlippedBitCount
            } else {
                Measure::BitCount
            };
            let terms = [
                (Measure::Value, 1),
                (Measure::Value, -1),
                (bits, 1),
                (bits, -1),
            ];
            let longer = candidates.iter().flat_map(|known: &Vec<Term>| {
                terms.map(|(measure, sign)| {
                    [
                        &known[..],
                        &[Term {
                            slot,
                            measure,
                            sign,
                        }],
                    ]
                    .concat()
                })
            });
            candidates.extend(longer.collect::<Vec<_>>());
        }
        let own = Term {
            slot: parameter,
            measure: Measure::Value,
            sign: -1,
        };
        candidates.into_iter().find_map(|terms| {
            let mut is_proven = true;
            for call in calls {
                let mut total = Linear::new();
                for term in terms.iter().chain([&own]) {
                    let argument = call[term.slot]?;
                    is_proven &=
                        term.measure == Measure::Value && term.is_shifted(reader, argument);
                    add(&mut total, term.step(reader, argument)?, term.sign)?;
                }
                total.is_empty().then_some(())?;
            }
            Some(Self {
                parameter,
                terms,
                is_proven,
            })
        })
    }

    /// The guess for a root. Flipping the bits of a mask that is not empty most likely clears them.
    pub(crate) fn at_root(&self, arguments: &[Value]) -> Self {
        let mut derivation = self.clone();
        for term in &mut derivation.terms {
            if term.measure == Measure::FlippedBitCount && arguments[term.slot].as_int() != Some(0)
            {
                term.sign = -term.sign;
            }
        }
        derivation
    }

    /// What must be the same in every call, if all that it is made of are small ints.
    pub(crate) fn offset(&self, arguments: &[Value]) -> Option<i64> {
        let int = |slot: usize| match arguments[slot] {
            Value::Int(int) => Some(int),
            _ => None,
        };
        self.terms
            .iter()
            .try_fold(int(self.parameter)?, |offset, term| {
                let measured = match term.measure {
                    Measure::Value => int(term.slot)?,
                    _ => int(term.slot)?.unsigned_abs().count_ones().into(),
                };
                offset.checked_sub(measured.checked_mul(term.sign)?)
            })
    }
}

impl Term {
    fn is_own(&self, reader: &Reader<'_>, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Name(name) if reader.parameter(name) == Some(self.slot))
    }

    /// Whether an argument is its parameter, give or take a constant.
    fn is_shifted(&self, reader: &Reader<'_>, argument: &Expr) -> bool {
        match &argument.kind {
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, left, right) => {
                self.is_own(reader, left)
                    && matches!(right.kind, ExprKind::Constant(Constant::Int(_)))
            }
            _ => self.is_own(reader, argument),
        }
    }

    /// How much its measure seems to grow when its parameter is given `argument`.
    fn step(&self, reader: &Reader<'_>, argument: &Expr) -> Option<Linear> {
        let is_own = |expr: &Expr| self.is_own(reader, expr);
        let bits = match (self.measure, &argument.kind) {
            (Measure::Value, _) => {
                let name = reader.function.locals[self.slot].clone();
                let mut step = linear(argument)?;
                return add(&mut step, [(Some(name), 1)].into(), -1).map(|()| step);
            }
            _ if is_own(argument) => return Some(Linear::new()),
            (_, ExprKind::Binary(op, left, right)) if is_own(left) || is_own(right) => match op {
                BinaryOp::BitOr | BinaryOp::BitXor | BinaryOp::Add => 1,
                BinaryOp::BitAnd | BinaryOp::Sub => -1,
                _ => return None,
            },
            _ => return None,
        };
        Some([(None, bits)].into())
    }
}

fn linear(expr: &Expr) -> Option<Linear> {
    let mut sum = Linear::new();
    match &expr.kind {
        ExprKind::Constant(Constant::Int(constant)) => {
            add(&mut sum, [(None, *constant)].into(), 1)?
        }
        ExprKind::Name(variable) => add(&mut sum, [(Some(variable.name.clone()), 1)].into(), 1)?,
        // The items of one list pass for each other, which is good enough for a guess.
        ExprKind::Subscript(items, _) => sum = linear(items)?,
        ExprKind::Unary(UnaryOp::Neg, operand) => add(&mut sum, linear(operand)?, -1)?,
        ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right) => {
            sum = linear(left)?;
            add(
                &mut sum,
                linear(right)?,
                if *op == BinaryOp::Add { 1 } else { -1 },
            )?;
        }
        _ => return None,
    }
    Some(sum)
}

/// Adds a multiple of `other`, and drops what cancels.
fn add(sum: &mut Linear, other: Linear, times: i64) -> Option<()> {
    for (name, coefficient) in other {
        let total = sum.entry(name).or_default();
        *total = total.checked_add(coefficient.checked_mul(times)?)?;
    }
    sum.retain(|_, coefficient| *coefficient != 0);
    Some(())
}
