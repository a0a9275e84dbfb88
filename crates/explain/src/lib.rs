//! Internal to subproblem: solutions, explanations and pictures.
//!
//! A [`Study`] watches a run, and reads the source of the recurrences that it meets. It gives the
//! plain data of [`model`], from which the text, the JSON and the pictures are made.

mod bottom_up;
mod cells;
pub mod dot;
mod equation;
pub mod guide;
pub mod json;
pub mod model;
mod overlap;
pub mod page;
mod region;
mod solutions;
mod study;
pub mod text;
mod trace;
mod warnings;

pub use cells::{CellKind, Cells};
pub use solutions::{Choice, Solutions};
pub use study::{BottomUp, Study};
pub use trace::{Depth, Export, Listing, Table, Wanted};
