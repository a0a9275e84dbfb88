//! What can be told about functions from their text alone.

mod hand_made;
mod mentions;
mod survey;

pub(crate) use hand_made::{Decorator, Derivation, Holder, Pattern, Seed};
pub(crate) use mentions::{Mentions, attribute_of, variable_of};
pub(crate) use survey::Survey;
