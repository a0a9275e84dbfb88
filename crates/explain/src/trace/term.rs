//! How the values of one state's body were computed from its calls.

use std::cmp::Ordering;
use std::rc::Rc;

use subproblem_interpreter::Value;
use subproblem_syntax::{BinaryOp, CompareOp, Span, UnaryOp};

use super::naming::{Origin, Passes, Role};
use super::ways::shunned_by;
use crate::model::{Combine, StateId};

/// An index into [`Terms`].
pub type TermId = usize;

/// A value and, if it depends on a call, how.
#[derive(Clone, Default)]
pub struct Tagged {
    pub value: Value,
    pub term: Option<TermId>,
    pub origin: Origin,
}

impl From<Value> for Tagged {
    fn from(value: Value) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }
}

/// One operation, at least one of whose operands depends on a call.
pub struct Term {
    pub kind: Kind,
    pub operands: Vec<Tagged>,
    pub span: Span,
}

/// The operations that are told apart.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// The call with this index in [`Terms::calls`].
    Call(u32),
    Unary(UnaryOp),
    /// Any operator but `+` on numbers, which is a [`Combine::Sum`].
    Binary(BinaryOp),
    Compare(CompareOp),
    Fold(Combine),
    Tuple,
    List,
    /// A set, a view or an iterator of these items, or of some of them.
    Items,
    /// A sorted list of these items, whose first is their max or their min.
    Sorted(Combine),
    /// An option, then the key that it is compared by, which a function of this name gave.
    Keyed(Rc<str>),
    /// An object, then an index.
    Item,
    /// A plain value, then the test that led to it.
    Because,
    /// Any other function of the operands, with its name.
    Apply(Rc<str>),
}

/// The calls that one state makes, and the operations on their results.
#[derive(Default)]
pub struct Terms {
    terms: Vec<Term>,
    pub calls: Vec<StateId>,
    /// The tagged result of each call.
    pub results: Vec<Tagged>,
    pub passes: Passes,
}

impl Terms {
    pub fn get(&self, tagged: &Tagged) -> Option<&Term> {
        self.terms.get(tagged.term?)
    }

    pub fn kind(&self, tagged: &Tagged) -> Option<&Kind> {
        self.get(tagged).map(|term| &term.kind)
    }

    /// Whether some fold of this kind has several operands that depend on calls.
    pub fn has_fold_of_several(&self, combine: Combine) -> bool {
        let is_wanted = |term: &Term| {
            term.kind == Kind::Fold(combine)
                && term
                    .operands
                    .iter()
                    .filter(|o| o.term.is_some())
                    .nth(1)
                    .is_some()
        };
        self.terms.iter().any(is_wanted)
    }

    /// Records a call, and tags its value.
    pub fn call(&mut self, state: StateId, value: Value, span: Span) -> Tagged {
        let kind = Kind::Call(self.calls.len() as u32);
        self.calls.push(state);
        let mut result = self.add(value, kind, Vec::new(), span);
        (result.origin.text, result.origin.pass) = (span, self.passes.current);
        self.results.push(result.clone());
        result
    }

    /// Turns an operation into a call of a state, wherever it is used. Gives the operation itself.
    pub fn cut(&mut self, operation: &Tagged, state: StateId) -> Tagged {
        let span = self
            .get(operation)
            .map_or_else(Span::default, |term| term.span);
        let term = self.call(state, operation.value.clone(), span).term;
        if let Some((call, own)) = term.zip(operation.term) {
            self.terms.swap(call, own);
        }
        Tagged {
            term,
            ..operation.clone()
        }
    }

    /// The id that the next operation will have.
    pub fn next_id(&self) -> TermId {
        self.terms.len()
    }

    /// Tags a value as the result of an operation, if any operand is tagged.
    pub fn derive(
        &mut self,
        value: Value,
        kind: Kind,
        operands: Vec<Tagged>,
        span: Span,
    ) -> Tagged {
        match operands.iter().any(|operand| operand.term.is_some()) {
            true => self.add(value, kind, operands, span),
            false => value.into(),
        }
    }

    fn add(&mut self, value: Value, kind: Kind, operands: Vec<Tagged>, span: Span) -> Tagged {
        self.terms.push(Term {
            kind,
            operands,
            span,
        });
        let term = Some(self.terms.len() - 1);
        Tagged {
            term,
            ..value.into()
        }
    }

    /// An option with its key, unless it is the best so far of a choice that has keys already.
    pub fn keyed(&mut self, combine: Combine, option: Tagged, key: Tagged, name: &str) -> Tagged {
        let so_far = self.get(&option).filter(|t| t.kind == Kind::Fold(combine));
        if so_far.is_some_and(|fold| fold.operands.iter().any(|o| self.key_name(o).is_some())) {
            return option;
        }
        let is_plain = option.term.is_none() && key.term.is_some();
        let origin = if is_plain { &key } else { &option }.origin.clone();
        let (value, span) = (option.value.clone(), origin.text);
        let keyed = self.add(value, Kind::Keyed(name.into()), vec![option, key], span);
        Tagged { origin, ..keyed }
    }

    pub fn key_name(&self, option: &Tagged) -> Option<&str> {
        match self.kind(option)? {
            Kind::Keyed(name) => Some(name),
            _ => None,
        }
    }

    pub fn key<'t>(&'t self, option: &'t Tagged) -> &'t Tagged {
        match self.get(option) {
            Some(term) if matches!(term.kind, Kind::Keyed(_)) => &term.operands[1],
            _ => option,
        }
    }

    /// For each operand of a fold, whether it is the best or ties with it, is a witness, or adds
    /// something to a sum.
    pub fn winners(&self, combine: Combine, operands: &[&Tagged], result: &Value) -> Vec<bool> {
        let wanted = match combine {
            Combine::Max => Ordering::Greater,
            Combine::Min => Ordering::Less,
            _ => return operands.iter().map(|o| is_true(&o.value)).collect(),
        };
        let keys = || operands.iter().map(|operand| &self.key(operand).value);
        let best = match operands.iter().any(|o| self.key_name(o).is_some()) {
            true => keys().reduce(|a, b| if order(b, a) == Some(wanted) { b } else { a }),
            false => Some(result),
        };
        let wins = |(operand, key): (&&Tagged, _)| match best.and_then(|best| order(key, best)) {
            Some(ordering) => ordering.is_eq(),
            None => operand.value.is(result),
        };
        operands.iter().zip(keys()).map(wins).collect()
    }

    /// The tagged items of a collection, if it still holds just those.
    pub fn items(&self, sequence: &Tagged) -> Option<&[Tagged]> {
        if let Some(term) = self.get(sequence).filter(|term| term.kind == Kind::Items) {
            return Some(&term.operands);
        }
        let term = self
            .get(sequence)
            .filter(|term| matches!(term.kind, Kind::List | Kind::Tuple))?;
        let is_there = |(at, item): (usize, &Tagged)| {
            sequence
                .value
                .item_at(at)
                .is_some_and(|there| there.is(&item.value))
        };
        let is_current = sequence.value.length() == Some(term.operands.len())
            && term.operands.iter().enumerate().all(is_there);
        is_current.then_some(&term.operands)
    }

    /// The operands of a fold, with those of the same fold inside it. `modulus` is one that is
    /// applied to the whole, and so need not be shown for the parts.
    pub fn flattened<'t>(
        &'t self,
        fold: &'t Term,
        result: &Value,
        modulus: Option<&Value>,
    ) -> Vec<&'t Tagged> {
        let mut flat = Vec::new();
        let mut pending: Vec<&Tagged> = fold.operands.iter().rev().collect();
        while let Some(operand) = pending.pop() {
            match self.get(operand) {
                Some(inner) if inner.kind == fold.kind => {
                    pending.extend(inner.operands.iter().rev())
                }
                Some(inner)
                    if fold.kind == Kind::Fold(Combine::Sum)
                        && modulus.is_some_and(|m| reduces_by(inner, m)) =>
                {
                    pending.push(&inner.operands[0]);
                }
                _ => flat.push(operand),
            }
        }
        flat.retain(|operand| operand.term.is_some() || !is_neutral(&fold.kind, &operand.value));
        if let Kind::Fold(combine @ (Combine::Max | Combine::Min)) = fold.kind {
            self.drop_stand_ins(&mut flat, combine, result);
        }
        flat
    }

    /// Drops the numbers that are no real options, unless nothing else gives the result.
    fn drop_stand_ins(&self, options: &mut Vec<&Tagged>, combine: Combine, result: &Value) {
        let role = |option: &Tagged| match option.origin.role {
            _ if self.key(option).term.is_some() => Role::Option,
            _ if shunned_by(&option.value, option.origin.is_literal) == Some(combine) => {
                Role::Placeholder
            }
            role => role,
        };
        if options.iter().all(|option| role(option) == Role::Option) {
            return;
        }
        let winners = self.winners(combine, options, result);
        let mut fates = options.iter().zip(&winners);
        let mut is_reached = fates.any(|(option, &won)| won && role(option) == Role::Option);
        let mut winners = winners.into_iter();
        options.retain(
            |option| match (role(option), winners.next() == Some(true)) {
                (Role::Option, _) => true,
                (_, true) => !std::mem::replace(&mut is_reached, true),
                (role, false) => role == Role::Start,
            },
        );
    }
}

fn reduces_by(term: &Term, modulus: &Value) -> bool {
    term.kind == Kind::Binary(BinaryOp::Mod) && term.operands[1].value.is(modulus)
}

/// Whether a value is what an accumulator starts from, and so is no real option.
fn is_neutral(fold: &Kind, value: &Value) -> bool {
    match (fold, value) {
        (Kind::Fold(Combine::Sum), Value::Int(0)) => true,
        (Kind::Fold(Combine::Sum), Value::Float(zero)) => *zero == 0.0,
        (Kind::Fold(Combine::Min), Value::Float(number)) => *number == f64::INFINITY,
        (Kind::Fold(Combine::Max), Value::Float(number)) => *number == f64::NEG_INFINITY,
        (Kind::Fold(Combine::Any), Value::Bool(truth)) => !truth,
        (Kind::Fold(Combine::All), Value::Bool(truth)) => *truth,
        _ => false,
    }
}

/// Python's truth of a built-in value. An instance counts as true, so that no code runs.
pub fn is_true(value: &Value) -> bool {
    let value = value.plain();
    match value {
        Value::None => false,
        Value::Float(number) => *number != 0.0,
        _ => value.as_int() != Some(0) && value.length() != Some(0),
    }
}

/// A number, roughly.
pub fn as_float(value: &Value) -> Option<f64> {
    let value = value.plain();
    match value {
        Value::Float(number) => Some(*number),
        Value::Big(number) => Some(number.to_f64().value().clamp(f64::MIN, f64::MAX)),
        _ => value.as_int().map(|number| number as f64),
    }
}

/// Python's order of numbers, strings and sequences of them. It runs none of the program's code.
pub fn order(a: &Value, b: &Value) -> Option<Ordering> {
    let (a, b) = (a.plain(), b.plain());
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Str(_), Value::Str(_)) => Some(a.as_str().cmp(&b.as_str())),
        (Value::Tuple(_), Value::Tuple(_)) | (Value::List(_), Value::List(_)) => {
            let pairs = (0..).map_while(|at| a.item_at(at).zip(b.item_at(at)));
            let mut orders = pairs
                .filter(|(a, b)| !a.is(b))
                .map(|(a, b)| subproblem_interpreter::deep(|| order(&a, &b)));
            let first = orders.find(|ordering| *ordering != Some(Ordering::Equal));
            first.unwrap_or(Some(a.length().cmp(&b.length())))
        }
        (Value::Float(_), _) | (_, Value::Float(_)) => as_float(a)?.partial_cmp(&as_float(b)?),
        _ => Some(a.as_big()?.cmp(&b.as_big()?)),
    }
}

pub fn is_number(value: &Value) -> bool {
    matches!(
        value.plain(),
        Value::Bool(_) | Value::Int(_) | Value::Big(_) | Value::Float(_)
    )
}
