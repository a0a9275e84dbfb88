//! Frozensets of small ints, as the bits of one word.
//!
//! Bit `n` is set if `n` is a member; any member outside `range(63)` faults. The word does not say
//! in which order Python would iterate, so such a set is never a result, and only
//! [`orderless`](crate::orderless) code iterates over it. A loop of the program's leaves its
//! variables to the interpreter, so it makes none.

use subproblem_interpreter::Value;
use subproblem_recurrence::{BinaryOp, Type, UnaryOp};
use subproblem_syntax::{self as syntax, CompareOp, Expr};

use crate::data::{Class, Data, Question};
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::{Container, Kind, Term};

/// The word of a set or a frozenset, if it has one.
pub fn bits_in(set: &Value) -> Option<i64> {
    let (Value::Set(members) | Value::FrozenSet(members)) = set else {
        return None;
    };
    members
        .borrow()
        .keys()
        .try_fold(0, |bits, member| match member {
            Value::Int(position @ 0..63) => Some(bits | 1 << position),
            _ => None,
        })
}

/// The word of a frozenset, if it has one.
pub fn frozen_bits_in(value: &Value) -> Option<i64> {
    bits_in(value).filter(|_| matches!(value, Value::FrozenSet(_)))
}

impl Data {
    /// Whether every value of this shape is a frozenset that has a word.
    pub fn fits_bits(&self, shape: &Shape) -> bool {
        match shape {
            Shape::Known(value) => frozen_bits_in(value).is_some(),
            Shape::Entry(column) => {
                self.class(*column) == Class::Sets
                    && (self.values(*column).iter().flatten())
                        .all(|set| frozen_bits_in(set).is_some())
            }
            _ => *shape == Shape::Bits,
        }
    }
}

impl Lowerer<'_> {
    /// `frozenset(items)`
    pub fn frozenset(&mut self, items: Option<&Term>) -> Lower<Term> {
        if self.is_in_loop() {
            return Err(self.refuse(Cause::Call("frozenset".into())));
        }
        let bits = items.map_or(Ok(0.into()), |items| self.bits_of(items.clone()));
        bits.map(Term::Bits)
    }

    /// The word of the set of any iterable's items.
    pub fn bits_of(&mut self, items: Term) -> Lower<Scalar> {
        let bit = |this: &mut Self, member: Term| {
            let position = this.number(member, "a member of a frozenset")?;
            Ok(Scalar::from(1).binary(BinaryOp::ShiftLeft, position.narrow(Type::INT)))
        };
        match (&items, self.class(&items)) {
            (Term::Bits(bits), _) => Ok(bits.clone()),
            (Term::Known(set), _) if let Some(bits) = bits_in(set) => Ok(bits.into()),
            (Term::Entry(column, position), Some(Class::Sets)) => {
                let bits = self.ask(*column, position.clone(), Question::Bits)?;
                self.number(bits, "a frozenset")
            }
            _ if let Some(members) = items.fields() => {
                members.iter().try_fold(Scalar::from(0), |bits, member| {
                    Ok(bits.binary(BinaryOp::BitOr, bit(self, member.clone())?))
                })
            }
            _ => {
                let (bits, items) = (self.variable("", Type::INT), self.in_any_order(items)?);
                self.set(bits, Scalar::from(0));
                self.each(items, &mut |this, member| {
                    let more = this.get(bits).binary(BinaryOp::BitOr, bit(this, member)?);
                    this.set(bits, more);
                    Ok(())
                })?;
                Ok(self.keep("", self.get(bits)))
            }
        }
    }

    /// `left op {items}`, which needs no set of the items if `left` has a word.
    pub fn with_set_display(
        &mut self,
        op: syntax::BinaryOp,
        left: &Expr,
        display: &Expr,
        items: &[Expr],
    ) -> Lower<Term> {
        let left = self.expr(left)?;
        let left = self.settle(left);
        let right = match self.has_bits(&left) {
            true => self
                .display(Kind::Tuple, items)
                .and_then(|items| self.frozenset(Some(&items))),
            false => self.expr(display),
        }?;
        self.binary(op, left, right)
    }

    /// `left op right`, if that is a frozenset with a word.
    pub fn combine_bits(
        &mut self,
        op: syntax::BinaryOp,
        left: &Term,
        right: &Term,
    ) -> Lower<Option<Term>> {
        use syntax::BinaryOp::{BitAnd, BitOr, BitXor, Sub};
        let method = match op {
            BitOr => "union",
            BitAnd => "intersection",
            Sub => "difference",
            BitXor => "symmetric_difference",
            _ => return Ok(None),
        };
        match self.is_set(right) {
            true => self.method_of_bits(left, method, right),
            false => Ok(None),
        }
    }

    /// `receiver.method(argument)`, if the receiver has a word.
    pub fn method_of_bits(
        &mut self,
        receiver: &Term,
        method: &str,
        argument: &Term,
    ) -> Lower<Option<Term>> {
        let combine: fn(Scalar, Scalar) -> Term = match method {
            "union" => |a, b| Term::Bits(a.binary(BinaryOp::BitOr, b)),
            "intersection" => |a, b| Term::Bits(a.binary(BinaryOp::BitAnd, b)),
            "difference" => |a, b| Term::Bits(without(a, b)),
            "symmetric_difference" => |a, b| Term::Bits(a.binary(BinaryOp::BitXor, b)),
            "isdisjoint" => |a, b| a.binary(BinaryOp::BitAnd, b).equals(0).into(),
            "issubset" => |a, b| without(a, b).equals(0).into(),
            "issuperset" => |a, b| without(b, a).equals(0).into(),
            _ => return Ok(None),
        };
        let makes_set = !method.starts_with("is");
        let is_any_set = !makes_set && self.is_set(receiver) && self.has_bits(argument);
        if !is_any_set && !self.has_bits(receiver) || makes_set && self.is_in_loop() {
            return Ok(None);
        }
        // These take no more of a stream's items than they need.
        let lazy = match method {
            "isdisjoint" => Some("has_none_of"),
            "issuperset" => Some("has_all_of"),
            "intersection" => Some("common_members"),
            _ => None,
        };
        if let (Some(name), Term::Stream(_)) = (lazy, argument) {
            let arguments = vec![receiver.clone(), argument.clone()];
            return self.call_prelude(name, arguments).map(Some);
        }
        let [left, right] = self.both_bits(receiver, argument)?;
        Ok(Some(combine(left, right)))
    }

    /// A comparison, if it needs the word of a set.
    pub fn compare_bits(
        &mut self,
        op: CompareOp,
        left: &Term,
        right: &Term,
    ) -> Lower<Option<Scalar>> {
        if let (CompareOp::In | CompareOp::NotIn, Term::Bits(bits)) = (op, right) {
            let member = self.integer(left.clone())?;
            let found = self.call_prelude("has_bit", vec![member.into(), bits.clone().into()])?;
            let found = self.truth(found)?;
            return Ok(Some(if op == CompareOp::In {
                found
            } else {
                found.negated()
            }));
        }
        let has_word = self.is_set(left)
            && self.is_set(right)
            && (self.has_bits(left) || self.has_bits(right));
        if !has_word
            || matches!(
                op,
                CompareOp::In | CompareOp::NotIn | CompareOp::Is | CompareOp::IsNot
            )
        {
            return Ok(None);
        }
        let [left, right] = self.both_bits(left, right)?;
        let is_equal = left.clone().equals(&right);
        let is_subset = without(left.clone(), right.clone()).equals(0);
        let is_superset = without(right, left).equals(0);
        Ok(Some(match op {
            CompareOp::Eq => is_equal,
            CompareOp::Ne => is_equal.negated(),
            CompareOp::Le => is_subset,
            CompareOp::Ge => is_superset,
            CompareOp::Lt => is_subset.and(is_equal.negated()),
            _ => is_superset.and(is_equal.negated()),
        }))
    }

    fn both_bits(&mut self, left: &Term, right: &Term) -> Lower<[Scalar; 2]> {
        let [left, right] = [left, right].map(|set| self.settle(set.clone()));
        let left = self.bits_of(left)?;
        let left = self.steady(left);
        let right = self.bits_of(right)?;
        Ok([left, self.steady(right)])
    }

    fn has_bits(&mut self, term: &Term) -> bool {
        match term {
            Term::Known(value) => frozen_bits_in(value).is_some(),
            Term::Entry(column, _) => self.store.data.fits_bits(&Shape::Entry(*column)),
            _ => matches!(term, Term::Bits(_)),
        }
    }

    fn is_set(&mut self, term: &Term) -> bool {
        match term {
            Term::Bits(_) => true,
            Term::Scratch(scratch) => scratch.container == Container::Set,
            _ => self.class(term) == Some(Class::Sets),
        }
    }
}

fn without(bits: Scalar, unwanted: Scalar) -> Scalar {
    bits.binary(BinaryOp::BitAnd, unwanted.unary(UnaryOp::Invert))
}
