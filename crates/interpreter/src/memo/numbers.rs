//! Values that differ and yet are one key: `1`, `True` and `1.0`; `0.0` and `-0.0`; a tuple and a
//! named one; and tuples, sets and records that hold those.
//!
//! The first such key decides the entry. Compiled code neither sees the entries nor makes any, so
//! each cache notes what it is passed, by the interpreter and by compiled code.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::Recurrence;
use crate::life::Event;
use crate::value::mix;
use crate::{Args, CacheDoubt, Function, Interpreter, Result, Value, deep};

const MOST_SAMPLES: usize = 64;

#[derive(Default)]
pub(super) struct Numbers {
    /// A parameter's slot and a value that it has had, for each way of typing its numbers.
    samples: Vec<(usize, Types, Value)>,
    /// The last positional arguments that were noted, with `None` for any that holds no number.
    last: Vec<Value>,
    /// Why the samples don't tell which entries a key could find.
    doubt: Option<CacheDoubt>,
}

/// The types within a value. Equal values with equal `Types` differ in no type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Types {
    /// It equals no value of another type.
    Absent,
    /// It is a tuple that holds no number.
    Words,
    /// All its numbers are bools.
    Bools,
    /// All are ints.
    Ints,
    /// All are floats.
    Floats,
    /// A hash of which is where.
    Mixed(u64),
    /// The same, for a value that is or holds a record, a set, or a complex or NumPy number.
    Boxed(u64),
}

impl Types {
    /// Those of a value, at any depth.
    pub fn of(value: &Value) -> Self {
        let boxed = |outer: u64, inner: Self| Self::Boxed(mix(outer, inner.word()));
        match value {
            Value::Bool(_) => Self::Bools,
            Value::Int(_) | Value::Big(_) => Self::Ints,
            Value::Float(_) => Self::Floats,
            Value::Complex(_) => boxed(u64::MAX, Self::Absent),
            Value::Tuple(items) if items.is_empty() => Self::Absent,
            Value::Tuple(items) => deep(|| Self::of_items(items.iter())),
            Value::FrozenSet(set) => match deep(|| Self::of_items(set.borrow().keys())) {
                Self::Words => Self::Absent,
                items => boxed(0, items),
            },
            Value::Instance(instance) => instance.fields().map_or(Self::Absent, |fields| {
                boxed(Rc::as_ptr(&instance.class).addr() as u64, Self::of(&fields))
            }),
            _ => (value.as_numpy_number()).map_or(Self::Absent, |(dtype, _)| {
                boxed(dtype as u64 + 1, Self::Absent)
            }),
        }
    }

    fn of_items<'a>(items: impl Iterator<Item = &'a Value>) -> Self {
        let (mut common, mut is_uniform, mut is_boxed, mut hash) = (Self::Words, true, false, 0);
        let typed = items.map(Self::of);
        for types in typed.filter(|types| !matches!(types, Self::Absent | Self::Words)) {
            is_uniform &= common == Self::Words || common == types;
            is_boxed |= matches!(types, Self::Boxed(_));
            common = types;
            hash = mix(hash, types.word());
        }
        match (is_boxed, is_uniform) {
            (true, _) => Self::Boxed(hash),
            (false, true) => common,
            (false, false) => Self::Mixed(hash),
        }
    }

    fn word(self) -> u64 {
        FxBuildHasher.hash_one(self)
    }
}

/// Why a key may equal another in a way that no sample shows, if it may.
fn doubt_of(value: &Value) -> Option<CacheDoubt> {
    match value {
        Value::Float(number) => {
            (*number == 0.0 && number.is_sign_negative()).then_some(CacheDoubt::MinusZero)
        }
        Value::Complex(_) => Some(CacheDoubt::Complex),
        Value::Tuple(items) => deep(|| items.iter().find_map(doubt_of)),
        Value::FrozenSet(set) => deep(|| set.borrow().keys().find_map(doubt_of)),
        Value::Instance(instance) => instance.fields().as_ref().and_then(doubt_of),
        _ => (value.as_numpy_number()).and_then(|(_, number)| doubt_of(number)),
    }
}

/// Whether noting `new` is sure to add nothing to having noted `old`.
#[inline]
fn is_like(new: &Value, old: &Value) -> bool {
    match new {
        Value::Int(_) | Value::Big(_) => matches!(old, Value::Int(_) | Value::Big(_)),
        Value::Bool(_) => matches!(old, Value::Bool(_)),
        Value::Float(_) => matches!(old, Value::Float(_)) && doubt_of(new).is_none(),
        Value::Complex(_) => matches!(old, Value::Complex(_)),
        Value::Tuple(_) | Value::FrozenSet(_) => new.is(old),
        Value::Instance(instance) => new.is(old) || !instance.class.is_dataclass(),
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
                self.doubt = Some(CacheDoubt::TooManyTypes);
            }
            if !matches!(types, Types::Absent | Types::Bools | Types::Ints)
                && let Some(doubt) = doubt_of(value)
            {
                self.doubt = Some(doubt);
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
            true => self.meet(function, it, Event::Read),
            false => Ok(()),
        }
    }
}

impl Function {
    /// Notes that this function may be called with values of these types. Says whether one may find
    /// an entry that was made for another type, as none could before.
    pub fn note_passed(&self, slots: &[Value]) -> bool {
        let cache = self.recurrence.as_ref();
        cache.is_some_and(|cache| cache.state.borrow_mut().offering.numbers.note(slots))
    }

    /// Why [`Function::numbers_passed`] doesn't tell which entries a key could find, if it doesn't.
    pub fn key_doubt(&self) -> Option<CacheDoubt> {
        let cache = self.recurrence.as_ref()?;
        cache.state.borrow().offering.numbers.doubt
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
