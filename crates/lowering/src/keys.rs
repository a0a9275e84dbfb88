//! Equal keys of unlike types, between this code and the other calls of the same caches.

use subproblem_interpreter::{Types, Value};
use subproblem_recurrence::Type;

use crate::data::Data;
use crate::facts::{Facts, Meeting};
use crate::refusal::{Cause, Refusal};
use crate::shape::Shape;
use crate::term::Kind;

const TYPES: [Type; 3] = [Type::BOOL, Type::INT, Type::FLOAT];

/// Tuples are followed as deep as a shape can be.
const DEEPEST: usize = 6;

/// Widens numeric parameters to the types of the entries that a cache may already hold, and says
/// whether any grew. Unlike types within tuples are refused.
pub fn meet_earlier_calls(facts: &mut Facts, data: &mut Data) -> Result<bool, Refusal> {
    for (function, owner) in facts.functions.clone().iter().enumerate() {
        for (slot, earlier) in owner.numbers_passed() {
            let meeting = Meeting::Parameter { function, slot };
            let shape = facts.shape(meeting);
            if matches!(earlier, Value::Tuple(_)) {
                if may_be_mistaken(&shape, earlier, data) {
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
fn may_be_mistaken(shape: &Shape, earlier: Value, data: &mut Data) -> bool {
    let own = TYPES.map(|preferred| sample(shape, preferred, data, DEEPEST));
    let is_unlike = |own: &Value| {
        matches!(own, Value::Tuple(_))
            && ![Types::Absent, Types::of(&earlier)].contains(&Types::of(own))
    };
    own.iter().all(is_unlike)
        && !(data.join(shape, &Shape::Known(earlier)))
            .is_ok_and(|both| both == *shape || !both.is_ambiguous())
}

/// Tells each cache the types that this code passes to it, since its entries are owed to the cache.
pub fn note_own_calls(facts: &Facts, data: &mut Data) {
    for (function, owner) in facts.functions.iter().enumerate() {
        for preferred in TYPES {
            let shapes = facts.parameters(function).into_iter();
            let samples = shapes.map(|shape| sample(&shape, preferred, data, DEEPEST));
            owner.note_passed(&samples.collect::<Vec<_>>());
        }
    }
}

/// A value with numbers where this shape has them, of the preferred type where they may be.
fn sample(shape: &Shape, preferred: Type, data: &mut Data, depth: usize) -> Value {
    match shape {
        Shape::Known(value) => value.clone(),
        Shape::Optional(present) => sample(present, preferred, data, depth),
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
                .map(|item| sample(item, preferred, data, depth - 1));
            Value::tuple(items.collect::<Vec<_>>())
        }
        _ => Value::None,
    }
}
