//! Plain data: what is known about a run. It refers to no interpreter, so anything can draw it.

mod datum;
mod graph;
mod summary;
mod template;

pub use datum::Datum;
pub use graph::{
    Alternative, Combine, Graph, Meaning, Outcome, Rule, Signature, Solution, State, StateId, Step,
};
pub use summary::{
    Case, Complexity, Cost, Explanation, FunctionSummary, Order, Pattern, Repeat, Warning,
};
pub use template::{Piece, Template};
