//! How a solution that passes through a state can go on.

use subproblem_interpreter::{Value, deep};
use subproblem_syntax::{BinaryOp, Span};

use super::naming::Label;
use super::shape::{Followed, Modulus, Shaper, Sums, modulus_of};
use super::term::{Kind, Tagged, Term, as_float, is_true};
use crate::model::Combine;

/// Below this modulus, a count of 0 is looked into. Above it, that would seldom repay the search.
const SMALL_MODULUS: i64 = 1 << 24;
/// A literal of this size stands for infinity.
const LEAST_SENTINEL: f64 = 9_999.0;
/// Functions that use all of their operands. Any other may be picking one of them.
const ARITHMETIC: [&str; 17] = [
    "abs", "pow", "gcd", "lcm", "len", "int", "float", "bool", "round", "str", "sum", "join",
    "list", "tuple", "ceil", "floor", "format",
];

/// A state's value, as a tree of choices over its calls.
pub enum Ways {
    /// A value that depends on no call.
    End(Value),
    /// A value that stands for the worst that a max or a min can get, such as infinity.
    Worst(Combine),
    /// A value such as -1 that is given because no call would do.
    Refusal,
    /// The call with this index.
    Call(u32),
    /// A call or a choice that the solution has followed already.
    Again,
    /// Each of these, which the operation combines into the value.
    All(Operation, Value, Vec<Ways>),
    /// One of these.
    One(Choice),
    /// One item of a tuple.
    Item(u32, Box<Ways>),
    /// The items of a tuple, and those to follow when it is used whole.
    Tuple(Vec<Ways>, Vec<usize>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Binary(BinaryOp),
    /// A max or a min that only limits a value.
    Clamp(Combine),
    Other,
}

pub struct Choice {
    pub combine: Combine,
    pub measure: Measure,
    pub ways: Vec<Way>,
}

/// What the options of a max or a min are compared by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Value,
    Length,
    Other,
}

/// One option of a [`Choice`].
pub struct Way {
    /// Its index among the options of the state's rule, if it is one of them.
    pub option: Option<u32>,
    pub label: Label,
    pub value: Value,
    pub standing: Standing,
    pub ways: Ways,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Won,
    Lost,
    /// A count of 0 that is a remainder, and so may stand for some ways or for none.
    Doubtful,
}

/// A place where solutions could not be followed exactly.
#[derive(Clone, Copy)]
pub enum Gap {
    /// Several results go into something that may use only one of them.
    Opaque(Span),
    /// A result is dropped that may be an option.
    Dropped(Span),
}

impl Ways {
    fn calls(&self, found: &mut Vec<u32>) {
        match self {
            Self::Call(call) => found.push(*call),
            Self::Item(_, inner) => inner.calls(found),
            Self::All(_, _, parts) | Self::Tuple(parts, _) => {
                parts.iter().for_each(|part| deep(|| part.calls(found)));
            }
            Self::One(choice) => choice.ways.iter().for_each(|way| way.ways.calls(found)),
            _ => {}
        }
    }

    fn chooses(&self) -> bool {
        match self {
            Self::One(_) => true,
            Self::Item(_, inner) => inner.chooses(),
            Self::All(_, _, parts) => parts.iter().any(|part| deep(|| part.chooses())),
            _ => false,
        }
    }
}

/// The kind of choice that is sure to shun a value, if it stands for infinity.
pub fn shunned_by(value: &Value, is_literal: bool) -> Option<Combine> {
    let number = as_float(value)?;
    let is_extreme = number.is_infinite() || is_literal && number.abs() >= LEAST_SENTINEL;
    let combine = if number > 0.0 {
        Combine::Min
    } else {
        Combine::Max
    };
    is_extreme.then_some(combine)
}

impl<'a> Shaper<'a> {
    /// The ways of a value that is a state's whole result, or a whole option.
    pub(super) fn whole_ways(&mut self, value: &'a Tagged, sums_choose: bool) -> Ways {
        let is_decided = self.terms.kind(value) == Some(&Kind::Because);
        if value.term.is_none() || is_decided {
            let is_literal = value.origin.is_literal;
            let is_negative = value.value.as_int().is_some_and(i64::is_negative);
            match shunned_by(&value.value, is_literal) {
                Some(combine) if self.sums != Sums::Ways => return Ways::Worst(combine),
                _ if is_decided && is_literal && is_negative => return Ways::Refusal,
                _ if is_decided && !is_true(&value.value) => {}
                _ => return self.ways(value, None, sums_choose),
            }
            return Ways::End(value.value.clone());
        }
        self.ways(value, None, sums_choose)
    }

    fn ways(&mut self, value: &'a Tagged, modulus: Modulus<'a>, sums_choose: bool) -> Ways {
        self.budget = self.budget.saturating_sub(1);
        let Some(term) = self.terms.get(value).filter(|_| self.budget > 0) else {
            return Ways::End(value.value.clone());
        };
        let operands = self.operands(value, modulus);
        let operation = match &term.kind {
            Kind::Call(call) if self.followed.insert(Followed::Call(*call)) => {
                return Ways::Call(*call);
            }
            Kind::Call(_) => return Ways::Again,
            Kind::Keyed(_) => {
                let bearer = operands.iter().find(|operand| operand.term.is_some());
                return self.whole_ways(bearer.unwrap_or(&operands[0]), false);
            }
            Kind::Item if operands[1].term.is_none() => match position(operands[0], operands[1]) {
                Some(at) => return Ways::Item(at, Box::new(self.ways(operands[0], None, false))),
                None => Operation::Other,
            },
            Kind::Tuple | Kind::List if !self.is_driver => return self.tuple(&operands),
            Kind::Fold(Combine::Sum) if !sums_choose || !self.has_ways(&operands) => {
                Operation::Binary(BinaryOp::Add)
            }
            Kind::Fold(combine) if self.is_clamp(term, &operands) => Operation::Clamp(*combine),
            Kind::Fold(Combine::All | Combine::Any) if !is_true(&value.value) => {
                return Ways::End(value.value.clone());
            }
            Kind::Fold(Combine::All) => Operation::Other,
            // A best value that is used twice, as in `side * side`, is still chosen once.
            Kind::Fold(Combine::Max | Combine::Min)
                if !self.followed.insert(Followed::Choice(value.term)) =>
            {
                return Ways::Again;
            }
            Kind::Fold(combine) => return self.one_of(value, *combine, &operands, modulus),
            Kind::Binary(op) => Operation::Binary(*op),
            _ => Operation::Other,
        };
        let counts = sums_choose
            && matches!(
                term.kind,
                Kind::Fold(Combine::Sum)
                    | Kind::Binary(BinaryOp::Mod | BinaryOp::Mul | BinaryOp::Div)
            );
        let before = self.followed.len();
        let part = |operand| deep(|| self.ways(operand, modulus_of(term), counts));
        let parts = operands.into_iter().map(part).collect();
        if self.followed.len() > before + 1 && is_opaque(term) && !self.is_driver {
            self.gap = Some(Gap::Opaque(term.span));
        }
        Ways::All(operation, value.value.clone(), parts)
    }

    fn one_of(
        &mut self,
        fold: &'a Tagged,
        combine: Combine,
        operands: &[&'a Tagged],
        modulus: Modulus,
    ) -> Ways {
        let is_choice = self.terms.get(fold).is_some_and(|t| self.is_choice(t));
        let is_sum = combine == Combine::Sum;
        let wraps_often = (modulus.and_then(Value::as_int)).is_some_and(|m| m < SMALL_MODULUS);
        let keeps_losers = self.keeps_losers && matches!(combine, Combine::Max | Combine::Min);
        let winners = self.terms.winners(combine, operands, &fold.value);
        let mut ways = Vec::new();
        for (at, (&operand, won)) in operands.iter().zip(winners).enumerate() {
            let standing = match won {
                true => Standing::Won,
                false if is_sum && wraps_often && operand.term.is_some() => Standing::Doubtful,
                false if keeps_losers => Standing::Lost,
                false => continue,
            };
            let before = self.followed.len();
            ways.push(Way {
                option: is_choice.then_some(at as u32),
                label: self.label(operands, at),
                value: operand.value.clone(),
                standing,
                ways: deep(|| self.whole_ways(operand, is_sum)),
            });
            self.followed.truncate(before);
        }
        let measure = match operands.iter().find_map(|o| self.terms.key_name(o)) {
            None => Measure::Value,
            Some(_)
                if operands
                    .iter()
                    .all(|o| self.terms.key(o).value.is(&o.value)) =>
            {
                Measure::Value
            }
            Some("len") => Measure::Length,
            Some(_) => Measure::Other,
        };
        Ways::One(Choice {
            combine,
            measure,
            ways,
        })
    }

    /// Used whole, a tuple is followed by its first item that makes a choice. The others, such as
    /// the route that goes with a cost, count only if they bring in calls of their own.
    fn tuple(&mut self, items: &[&'a Tagged]) -> Ways {
        let before = self.followed.len();
        let part = |item: &&'a Tagged| {
            let ways = deep(|| self.ways(item, None, self.sums == Sums::Ways));
            self.followed.truncate(before);
            ways
        };
        let parts: Vec<Ways> = items.iter().map(part).collect();
        let (mut whole, mut covered) = (Vec::new(), Vec::new());
        let first = parts.iter().position(Ways::chooses);
        for at in first.into_iter().chain(0..parts.len()) {
            let mut calls = Vec::new();
            parts[at].calls(&mut calls);
            if !whole.contains(&at) && calls.iter().all(|call| !covered.contains(call)) {
                whole.push(at);
                covered.extend(calls);
            }
        }
        self.followed
            .extend(covered.into_iter().map(Followed::Call));
        Ways::Tuple(parts, whole)
    }
}

fn position(sequence: &Tagged, index: &Tagged) -> Option<u32> {
    let at = index.value.as_int()?;
    let from_start = if at < 0 {
        at + sequence.value.length()? as i64
    } else {
        at
    };
    from_start.try_into().ok()
}

fn is_opaque(term: &Term) -> bool {
    match &term.kind {
        Kind::Apply(name) => !ARITHMETIC.contains(&&**name),
        kind => matches!(kind, Kind::Sorted(_) | Kind::Items),
    }
}
