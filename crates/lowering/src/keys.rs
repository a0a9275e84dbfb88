//! Equal keys of unlike types, between this code and the other calls of the same caches.

use rustc_hash::FxHashMap;
use subproblem_interpreter::{Types, Value};
use subproblem_recurrence::Type;

use crate::data::Data;
use crate::facts::{Facts, Meeting};
use crate::numpy::dtypes_within;
use crate::refusal::{Cause, Refusal};
use crate::shape::Shape;
use crate::term::{Kind, number_in};

const TYPES: [Type; 3] = [Type::BOOL, Type::INT, Type::FLOAT];

/// Which of some frozen values stands for them all. If they have several types, any key differs in
/// type from one of these two.
#[derive(Clone, Copy)]
enum Pick {
    First,
    /// The first whose types are not the first's, if there is one.
    Unlike,
}

const PICKS: [Pick; 2] = [Pick::First, Pick::Unlike];

/// Tuples are followed as deep as a shape can be.
const DEEPEST: usize = 6;

/// Widens numeric parameters to the types of the entries that a cache may already hold, and says
/// whether any grew. Unlike types within tuples are refused.
pub fn meet_earlier_calls(facts: &mut Facts, data: &mut Data) -> Result<bool, Refusal> {
    for (function, owner) in facts.functions.clone().iter().enumerate() {
        for (slot, earlier) in owner.numbers_passed() {
            let meeting = Meeting::Parameter { function, slot };
            let shape = facts.shape(meeting);
            let earlier = earlier.plain().clone();
            if number_in(&earlier).is_none() {
                let is_mistaken = |pick| may_be_mistaken((&shape, pick), earlier.clone(), data);
                if PICKS.into_iter().any(is_mistaken) {
                    return Err(facts.refusal(function, Cause::EqualArguments));
                }
            } else if shape.any(&|it| matches!(it, Shape::Number(_))) {
                // This fails if the numbers are within a tuple, which can't meet such an entry.
                let _ = facts.widen(meeting, &Shape::of_value(&earlier), data);
            }
        }
    }
    Ok(facts.has_grown)
}

/// Whether a tuple of this shape may equal one that has the types of `earlier`, and differ from it.
fn may_be_mistaken((shape, pick): (&Shape, Pick), earlier: Value, data: &mut Data) -> bool {
    let own = TYPES.map(|preferred| sample(shape, (preferred, pick), data, DEEPEST));
    // No shape holds both a record or a set and a value that equals it. NumPy's types are followed.
    let is_boxed = |value: &Value| {
        matches!(Types::of(value), Types::Boxed(_)) && !dtypes_within(value).has_numpy()
    };
    let is_other = |own: &Value| {
        number_in(own).is_none() && ![Types::Absent, Types::of(&earlier)].contains(&Types::of(own))
    };
    if is_boxed(&earlier) || own.iter().any(is_boxed) {
        return own.iter().any(is_other);
    }
    let is_unlike = |own: &Value| {
        matches!(own, Value::Tuple(_))
            && ![Types::Absent, Types::of(&earlier)].contains(&Types::of(own))
    };
    own.iter().all(is_unlike)
        && !(data.join(shape, &Shape::Known(earlier)))
            .is_ok_and(|both| both == *shape || !both.is_ambiguous())
}

/// Whether a key is picked from frozen values of which two may be equal and of unlike types. The
/// code knows those by position, and so would give each an entry of its own.
pub fn picks_unlike_keys(shape: &Shape, data: &Data) -> bool {
    shape.any(&|part| {
        let (Shape::Entry(column) | Shape::View(_, column)) = part else {
            return false;
        };
        let values = data.values(*column);
        let mut first_types = FxHashMap::default();
        values.iter().flatten().any(|value| {
            let types = Types::of(value);
            let hash = (types != Types::Absent).then(|| value.key_hash().ok());
            (hash.flatten()).is_some_and(|hash| *first_types.entry(hash).or_insert(types) != types)
        })
    })
}

/// Tells each cache the types that this code passes to it, since its entries are owed to the cache.
pub fn note_own_calls(facts: &Facts, data: &mut Data) {
    for (function, owner) in facts.functions.iter().enumerate() {
        for variant in TYPES
            .into_iter()
            .flat_map(|preferred| PICKS.map(|pick| (preferred, pick)))
        {
            let shapes = facts.parameters(function).into_iter();
            let samples = shapes.map(|shape| sample(&shape, variant, data, DEEPEST));
            owner.note_passed(&samples.collect::<Vec<_>>());
        }
    }
}

/// A value with numbers where this shape has them, of the preferred type where they may be.
fn sample(shape: &Shape, variant: (Type, Pick), data: &mut Data, depth: usize) -> Value {
    let (preferred, pick) = variant;
    match shape {
        Shape::Known(value) => value.clone(),
        Shape::Optional(present) => sample(present, variant, data, depth),
        Shape::Number(holds) if preferred == Type::BOOL && Type::BOOL.within(*holds) => {
            false.into()
        }
        Shape::Number(holds) if holds.within(Type::BOOL) => false.into(),
        Shape::Number(holds) if preferred == Type::FLOAT && Type::FLOAT.within(*holds) => {
            0.0.into()
        }
        Shape::Number(holds) if Type::INT.within(*holds) => Value::Int(0),
        Shape::Number(_) => 0.0.into(),
        _ if depth > 0 && data.kind(shape) == Some(Kind::Tuple) => {
            let fields = data.fields(shape).ok().flatten();
            let items = fields.unwrap_or_else(|| data.item_shape(shape).into_iter().collect());
            let items = items
                .iter()
                .map(|item| sample(item, variant, data, depth - 1));
            Value::tuple(items.collect::<Vec<_>>())
        }
        Shape::Entry(column) => {
            let values = data.values(*column);
            let mut typed =
                (values.iter().flatten()).filter(|value| Types::of(value) != Types::Absent);
            let first = typed.next();
            let unlike = match pick {
                Pick::First => None,
                Pick::Unlike => typed.find(|value| Some(Types::of(value)) != first.map(Types::of)),
            };
            unlike.or(first).cloned().unwrap_or_default()
        }
        _ => Value::None,
    }
}
