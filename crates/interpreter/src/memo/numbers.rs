//! Numbers that differ and yet are one key: `1`, `True` and `1.0`, or `0.0` and `-0.0`.
//!
//! The first such key decides the entry. Compiled code neither sees the entries nor makes any, so
//! each cache notes what it is passed, by the interpreter and by compiled code. That outlasts a
//! clearing, since the entries of its callers may.

use std::rc::Rc;

use super::Recurrence;
use crate::value::mix;
use crate::{Args, Function, Interpreter, Result, Value, deep};

const MOST_SAMPLES: usize = 64;

#[derive(Default)]
pub(super) struct Numbers {
    /// A parameter's slot and a value that it has had, for each way of typing its numbers.
    samples: Vec<(usize, Types, Value)>,
    /// The last positional arguments that were noted, with `None` for any that holds no number.
    last: Vec<Value>,
    /// Why the samples don't tell which entries a key could find.
    pub(super) doubt: Option<&'static str>,
}

/// The types of the numbers in a value. Equal values with equal `Types` differ in no type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Types {
    /// It holds no number.
    Absent,
    /// All are bools.
    Bools,
    /// All are ints.
    Ints,
    /// All are floats.
    Floats,
    /// A hash of which is where.
    Mixed(u64),
}

impl Types {
    /// Those of a number, or of the numbers at any depth in a tuple.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Bools,
            Value::Int(_) | Value::Big(_) => Self::Ints,
            Value::Float(_) => Self::Floats,
            Value::Tuple(items) => deep(|| Self::of_items(items)),
            _ => Self::Absent,
        }
    }

    fn of_items(items: &[Value]) -> Self {
        let (mut common, mut is_uniform, mut hash) = (Self::Absent, true, 0);
        for types in items.iter().map(Self::of).filter(|it| *it != Self::Absent) {
            is_uniform &= common == Self::Absent || common == types;
            common = types;
            let word = match types {
                Self::Mixed(inner) => inner,
                _ => 1 + u64::from(types == Self::Ints) + 2 * u64::from(types == Self::Floats),
            };
            hash = mix(hash, word);
        }
        if is_uniform {
            common
        } else {
            Self::Mixed(hash)
        }
    }
}

fn has_minus_zero(value: &Value) -> bool {
    match value {
        Value::Float(number) => *number == 0.0 && number.is_sign_negative(),
        Value::Tuple(items) => deep(|| items.iter().any(has_minus_zero)),
        _ => false,
    }
}

/// Whether noting `new` is sure to add nothing to having noted `old`.
#[inline]
fn is_like(new: &Value, old: &Value) -> bool {
    match new {
        Value::Int(_) | Value::Big(_) => matches!(old, Value::Int(_) | Value::Big(_)),
        Value::Bool(_) => matches!(old, Value::Bool(_)),
        Value::Float(_) => matches!(old, Value::Float(_)) && !has_minus_zero(new),
        Value::Tuple(_) => new.is(old),
        _ => true,
    }
}

impl Numbers {
    /// Notes the values of the parameters, and says whether one may find an entry that was made for
    /// another, as none could before.
    fn note(&mut self, slots: &[Value]) -> bool {
        let mut is_news = false;
        for (slot, value) in slots.iter().enumerate() {
            let types = Types::of(value);
            let known = || self.samples.iter().filter(|it| it.0 == slot);
            let is_new = types != Types::Absent && !known().any(|it| it.1 == types);
            is_news |= is_new && known().next().is_some();
            if is_new && self.samples.len() < MOST_SAMPLES {
                let is_big = matches!(value, Value::Big(_));
                let sample = if is_big { Value::Int(0) } else { value.clone() };
                self.samples.push((slot, types, sample));
            } else if is_new {
                self.doubt = Some("has keys with numbers of too many types");
            }
            if !matches!(types, Types::Absent | Types::Bools | Types::Ints) && has_minus_zero(value)
            {
                self.doubt = Some("has had an entry for `-0.0`, which `0.0` would find");
                is_news = true;
            }
        }
        is_news
    }

    /// Whether any parameter has had numbers of unlike types.
    pub(super) fn are_mixed(&self) -> bool {
        let slots = || self.samples.iter().map(|it| it.0).enumerate();
        slots().any(|(at, slot)| slots().take(at).any(|(_, earlier)| earlier == slot))
    }
}

impl Interpreter {
    /// Notes a call's numbers. If they are new, the cache gets the entries that it is owed.
    #[inline]
    pub(super) fn note_numbers(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        args: Args<'_>,
    ) -> Result<()> {
        let is_known = |last: &[Value]| {
            let is_as_long = args.keywords.is_empty() && args.len() == last.len();
            is_as_long && args.iter().zip(last).all(|(new, old)| is_like(new, old))
        };
        if self.recurrences.compiler.is_none()
            || !it.is_visible()
            || is_known(&it.state.borrow().offering.numbers.last)
        {
            return Ok(());
        }
        self.note_other_numbers(function, it, args)
    }

    #[inline(never)]
    fn note_other_numbers(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        args: Args<'_>,
    ) -> Result<()> {
        // Arguments that can't be bound will raise in their turn.
        let bound =
            (!function.takes_as_given(args)).then(|| function.bind(args).unwrap_or_default());
        let mut state = it.state.borrow_mut();
        let numbers = &mut state.offering.numbers;
        let is_news = numbers.note(bound.as_deref().unwrap_or(args.positional));
        let kept = |value: &Value| match is_like(value, &Value::None) {
            true => Value::None,
            false => value.clone(),
        };
        numbers.last.clear();
        numbers.last.extend(args.iter().map(kept));
        drop(state);
        match is_news {
            true => self.settle(function, it),
            false => Ok(()),
        }
    }
}

impl Function {
    /// Notes that compiled code may call this function with numbers of these types.
    pub fn note_passed(&self, slots: &[Value]) {
        if let Some(it) = &self.recurrence {
            it.state.borrow_mut().offering.numbers.note(slots);
        }
    }

    /// For each parameter's slot, a number or a tuple for each way in which it has been typed. A
    /// cache may hold an entry for one that an equal value of other types would find.
    pub fn numbers_passed(&self) -> Vec<(usize, Value)> {
        let Some(it) = self.recurrence.as_ref().filter(|it| it.is_visible()) else {
            return Vec::new();
        };
        let samples = &it.state.borrow().offering.numbers.samples;
        samples.iter().map(|it| (it.0, it.2.clone())).collect()
    }
}
