//! Operators on terms.

use subproblem_interpreter::Value;
use subproblem_recurrence::{BinaryOp, Comparison, Type, UnaryOp};
use subproblem_syntax::{self as syntax, BoolOp, CompareOp};

use crate::data::Class;
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::term::{Container, Kind, Term};

impl Lowerer<'_> {
    /// The term, which faults if it is `None`.
    pub fn present(&mut self, term: Term) -> Lower<Term> {
        match term {
            Term::Known(Value::None) => Err(self.fault()),
            Term::Optional(is_none, present) => {
                self.fault_if(is_none)?;
                Ok(Term::clone(&present))
            }
            term => Ok(term),
        }
    }

    /// The number in a term that `purpose` needs to be one.
    pub fn number(&mut self, term: Term, purpose: &'static str) -> Lower<Scalar> {
        match self.present(term)? {
            Term::Number(number) => Ok(number),
            Term::Known(Value::Big(_)) => Err(self.refuse(Cause::BigInteger)),
            Term::Known(Value::Instance(instance)) => {
                Err(self.refuse(Cause::Object((*instance.class.name).into())))
            }
            other => {
                self.refuse_array(&other)?;
                Err(self.refuse(Cause::Operands(purpose)))
            }
        }
    }

    /// A number that is truthy exactly when the term is.
    pub fn truth(&mut self, term: Term) -> Lower<Scalar> {
        if let Term::Number(number) = term {
            return Ok(number);
        }
        let term = self.settle(term);
        match (self.class(&term), term) {
            (_, Term::Known(Value::None)) => Ok(false.into()),
            (_, Term::Chosen(_, found)) => Ok(found),
            (_, Term::Optional(is_none, present)) => {
                let is_present = is_none.negated().into();
                let truth = self.short_circuit(BoolOp::And, is_present, |this| {
                    Ok(this.truth(Term::clone(&present))?.into())
                })?;
                self.truth(truth)
            }
            (_, Term::Char(_) | Term::Closure(_)) | (Some(Class::Objects | Class::Records), _) => {
                Ok(true.into())
            }
            (_, term) => {
                self.refuse_array(&term)?;
                self.length(term)
            }
        }
    }

    pub fn unary(&mut self, op: syntax::UnaryOp, operand: Term) -> Lower<Term> {
        if op == syntax::UnaryOp::Not {
            return Ok(self.truth(operand)?.negated().into());
        }
        if self.is_array(&operand) {
            let row = vec![self.settle(operand)];
            return self.broadcast(row, move |this, item| this.unary(op, item[0].clone()));
        }
        let operand = self.number(operand, "a sign")?;
        Ok(Term::Number(match op {
            syntax::UnaryOp::Neg => operand.unary(UnaryOp::Negate),
            syntax::UnaryOp::Invert => operand.unary(UnaryOp::Invert),
            _ => operand * 1,
        }))
    }

    pub fn binary(&mut self, op: syntax::BinaryOp, left: Term, right: Term) -> Lower<Term> {
        use syntax::BinaryOp::*;
        let (left, right) = (self.present(left)?, self.present(right)?);
        if self.is_array(&left) || self.is_array(&right) {
            return self.array_operator(op, left, right);
        }
        if let Some(set) = self.combine_bits(op, &left, &right)? {
            return Ok(set);
        }
        let kinds = [&left, &right].map(|it| self.kind(it).filter(|&kind| kind != Kind::Range));
        let op = match (op, kinds) {
            (Add, [Some(first), Some(second)]) if first == second => {
                return self.concatenate(left, right);
            }
            (Mul, [Some(_), None]) => return self.replicate(left, right),
            (Mul, [None, Some(_)]) => return self.replicate(right, left),
            (Add, _) => BinaryOp::Add,
            (Sub, _) => BinaryOp::Subtract,
            (Mul, _) => BinaryOp::Multiply,
            (Div, _) => BinaryOp::Divide,
            (FloorDiv, _) => BinaryOp::FloorDivide,
            (Mod, _) => BinaryOp::Remainder,
            (Pow, _) => BinaryOp::Power,
            (Shl, _) => BinaryOp::ShiftLeft,
            (Shr, _) => BinaryOp::ShiftRight,
            (BitAnd, _) => BinaryOp::BitAnd,
            (BitOr, _) => BinaryOp::BitOr,
            (BitXor, _) => BinaryOp::BitXor,
            (MatMul, _) => return Err(self.refuse(Cause::Construct("`@`"))),
        };
        let left = self.number(left, "this operator")?;
        let right = self.number(right, "this operator")?;
        Ok(Term::Number(match op {
            BinaryOp::Power => self.power(left, right),
            _ => left.binary(op, right),
        }))
    }

    /// `base ** exponent`, as a product or a shift where that is the same.
    pub fn power(&mut self, base: Scalar, exponent: Scalar) -> Scalar {
        match (base.int(), exponent.int()) {
            (None, Some(times @ (2 | 3))) if base.of.is_integral() => {
                let base = self.steady(base);
                (1..times).fold(base.clone(), |product, _| product * &base)
            }
            (Some(2), None) if exponent.of.is_integral() => {
                Scalar::from(1).binary(BinaryOp::ShiftLeft, exponent)
            }
            _ => base.binary(BinaryOp::Power, exponent),
        }
    }

    /// A comparison, which gives a bool.
    pub fn compare(&mut self, op: CompareOp, left: Term, right: Term) -> Lower<Scalar> {
        if let Some(holds) = self.compare_bits(op, &left, &right)? {
            return Ok(holds);
        }
        let comparison = match op {
            CompareOp::Is => return self.is(left, right),
            CompareOp::IsNot => return self.is(left, right).map(Scalar::negated),
            CompareOp::In => return self.contains(right, left),
            CompareOp::NotIn => return self.contains(right, left).map(Scalar::negated),
            CompareOp::Eq => Comparison::Equal,
            CompareOp::Ne => Comparison::NotEqual,
            CompareOp::Lt => Comparison::Less,
            CompareOp::Le => Comparison::LessOrEqual,
            CompareOp::Gt => Comparison::Greater,
            CompareOp::Ge => Comparison::GreaterOrEqual,
        };
        if let Some((left, right)) = comparable(&left, &right) {
            return Ok(self.compare_numbers(left, comparison, right));
        }
        let (left, right) = (self.settle(left), self.settle(right));
        if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            self.require_plain(&left);
            self.require_plain(&right);
        }
        match comparison {
            Comparison::Equal => self.equal(left, right),
            Comparison::NotEqual => self.equal(left, right).map(Scalar::negated),
            _ => self.order(op, comparison, left, right),
        }
    }

    fn is(&mut self, left: Term, right: Term) -> Lower<Scalar> {
        let (left, right) = (self.settle(left), self.settle(right));
        match (&left, &right) {
            (other, Term::Known(Value::None)) | (Term::Known(Value::None), other) => {
                Ok(is_none(other))
            }
            (Term::Number(a), Term::Number(b)) if (a.of | b.of) == Type::BOOL => {
                self.require_plain(&left);
                self.require_plain(&right);
                Ok(a.clone().equals(b))
            }
            _ if self.is_object(&left) && self.is_object(&right) => self.equal(left, right),
            _ => Err(self.refuse(Cause::Identity)),
        }
    }

    fn is_object(&mut self, term: &Term) -> bool {
        match term {
            Term::Optional(_, present) => self.is_object(present),
            _ => self.class(term) == Some(Class::Objects),
        }
    }

    /// `left == right`, for settled terms. As an item of a container, a NaN equals the very object
    /// that it is, which only the interpreter knows.
    fn equal(&mut self, left: Term, right: Term) -> Lower<Scalar> {
        if let Some((left, right)) = comparable(&left, &right) {
            if Type::FLOAT.within(left.of) && Type::FLOAT.within(right.of) {
                self.fault_if(left.clone().compare(Comparison::NotEqual, &left))?;
            }
            return Ok(left.equals(right));
        }
        let kinds = [self.kind(&left), self.kind(&right)];
        match (&left, &right, kinds) {
            (Term::Optional(absent, present), other, _)
            | (other, Term::Optional(absent, present), _) => {
                let equal = self.either(
                    absent.clone(),
                    |_| Ok(is_none(other).into()),
                    |this| Ok(this.equal(Term::clone(present), other.clone())?.into()),
                )?;
                self.truth(equal)
            }
            (.., [Some(first), Some(second)]) if first == second => {
                self.equal_sequences(left, right)
            }
            _ if self.is_object(&left) && self.is_object(&right) => {
                let shapes = [self.shape_of(&left)?, self.shape_of(&right)?];
                let shape = self.store.data.join(&shapes[0], &shapes[1]);
                let shape = shape.and_then(|shape| self.store.data.key_shape(&shape));
                let shape = self.accept(shape)?;
                let left = self.disassemble(left, &shape)?.remove(0);
                Ok(left.equals(self.disassemble(right, &shape)?.remove(0)))
            }
            _ if self.is_plain(&left) && self.is_plain(&right) => {
                // NumPy compares one of its numbers with each item of a sequence.
                if kinds.iter().any(Option::is_some) {
                    self.require_plain(&left);
                    self.require_plain(&right);
                }
                Ok((left.is_none() && right.is_none()).into())
            }
            _ => Err(self.refuse(Cause::Operands("`==`"))),
        }
    }

    /// Whether a value is unequal to all those of other types.
    fn is_plain(&mut self, term: &Term) -> bool {
        matches!(term, Term::Number(_) | Term::Known(Value::None))
            || self.kind(term).is_some()
            || self.is_object(term)
    }

    fn equal_sequences(&mut self, left: Term, right: Term) -> Lower<Scalar> {
        if let Some(left) = self.word_handle(&left)
            && let Some(right) = self.word_handle(&right)
        {
            return Ok(left.equals(right));
        }
        let equal = match (self.few_items(&left)?, self.few_items(&right)?) {
            (Some(left), Some(right)) if left.len() != right.len() => return Ok(false.into()),
            (Some(left), Some(right)) => {
                let mut pairs = left.into_iter().zip(right);
                pairs.try_fold(Scalar::from(true).into(), |all, (left, right)| {
                    self.short_circuit(BoolOp::And, all, |this| Ok(this.equal(left, right)?.into()))
                })?
            }
            _ => self.call_prelude("equal", vec![left, right])?,
        };
        self.truth(equal)
    }

    fn order(
        &mut self,
        op: CompareOp,
        comparison: Comparison,
        left: Term,
        right: Term,
    ) -> Lower<Scalar> {
        let (left, right) = (self.present(left)?, self.present(right)?);
        if let Some((left, right)) = comparable(&left, &right) {
            return Ok(self.compare_numbers(left, comparison, right));
        }
        let kind = self.kind(&left).filter(|&kind| kind != Kind::Range);
        if kind.is_none() || kind != self.kind(&right) {
            return Err(self.refuse(Cause::Operands("ordering")));
        }
        let holds = match (self.few_items(&left)?, self.few_items(&right)?) {
            (Some(left), Some(right)) => self.order_fields(op, &left, &right)?,
            // The bool would have the type of the first items that differ.
            _ if self.facts.dialect().has_numpy
                && !self.frame.is_prelude()
                && kind != Some(Kind::Str) =>
            {
                return Err(self.refuse(Cause::Operands("ordering")));
            }
            _ => {
                let sign = self.call_prelude("order", vec![left, right])?;
                self.compare(op, sign, Scalar::from(0).into())?.into()
            }
        };
        self.truth(holds)
    }

    fn order_fields(&mut self, op: CompareOp, left: &[Term], right: &[Term]) -> Lower<Term> {
        let ([a, more_left @ ..], [b, more_right @ ..]) = (left, right) else {
            let [left, right] = [left, right].map(|rest| Scalar::from(rest.len() as i64).into());
            return self.compare(op, left, right).map(Term::Number);
        };
        let is_tie = self.equal(a.clone(), b.clone())?;
        self.at(self.span(), |this| {
            this.either(
                is_tie,
                |this| this.order_fields(op, more_left, more_right),
                |this| this.compare(op, a.clone(), b.clone()).map(Term::Number),
            )
        })
    }

    /// `item in container`
    fn contains(&mut self, container: Term, item: Term) -> Lower<Scalar> {
        let container = self.present(container)?;
        let (container, item) = (self.settle(container), self.settle(item));
        let kind = self.kind(&container);
        match (&container, self.class(&container)) {
            (&Term::Scratch(scratch), _) if scratch.container != Container::List => {
                return Ok(self.find_key(scratch, item)?.at_least(0));
            }
            (_, Some(Class::Sets | Class::Dicts | Class::Counters | Class::DefaultDicts)) => {
                return self.has_key(container, item);
            }
            (Term::Sequence(view), _) if view.kind == Kind::Collection => {
                self.require_hashable(&item)?;
            }
            _ => {}
        }
        let is_text = kind == Some(Kind::Str) && item.code_point().is_none();
        let found = match (&item, self.few_items(&container)?) {
            _ if is_text => self.call_prelude("has_text", vec![container, item])?,
            (Term::Number(number), _) if kind == Some(Kind::Range) && number.of.is_integral() => {
                let range = self.sequence(container)?;
                let number = self.mark(crate::numpy::Mark::Plain, number.clone());
                let distance = self.steady(number - &range.start);
                let steps = self.steady(distance.clone().floor_divide(&range.step));
                let is_on_step = (steps.clone() * &range.step).equals(distance);
                let is_inside = steps.clone().at_least(0).and(steps.below(range.length));
                is_inside.and(is_on_step).into()
            }
            (_, Some(members)) => {
                (members.into_iter()).try_fold(Scalar::from(false).into(), |any, member| {
                    let test = |this: &mut Self| Ok(this.equal(item.clone(), member)?.into());
                    self.short_circuit(BoolOp::Or, any, test)
                })?
            }
            _ => self.call_prelude("has_item", vec![container, item])?,
        };
        self.truth(found)
    }
}

/// The numbers that compare as two terms do.
fn comparable(left: &Term, right: &Term) -> Option<(Scalar, Scalar)> {
    match (left, right) {
        (Term::Number(left), Term::Number(right)) => Some((left.clone(), right.clone())),
        _ => left.code_point().zip(right.code_point()),
    }
}

fn is_none(term: &Term) -> Scalar {
    match term {
        Term::Optional(is_none, _) => is_none.clone(),
        _ => term.is_none().into(),
    }
}
