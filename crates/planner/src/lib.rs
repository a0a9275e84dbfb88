//! Internal to subproblem: the order, region, lanes and loops of a table.
//!
//! A recurrence becomes a [`Formula`]. For a box of root states, an [`Outline`] finds the region
//! that they reach and the orders in which it can be filled. Each order, lane and kind of vector
//! loop makes a [`Plan`], and each plan a [`Program`] for a back end to translate. The strategies
//! that need integers of any size, [`Jumps`] and [`ExactTable`], evaluate the formula directly. A grid
//! whose neighbours are close can instead be filled by its [`Differences`].

mod checker;
mod cost;
mod decline;
mod density;
mod differences;
mod emit;
mod encoding;
mod exact;
mod extreme;
mod fields;
mod formula;
mod interval;
pub mod kernel;
mod layout;
mod linear;
mod order;
mod outline;
mod plan;
mod prover;
mod ranges;
mod ranks;
mod region;
pub mod rewrite;
mod roots;
mod stages;
pub mod strips;
mod survey;
mod tuning;

pub use decline::{Construct, Decline};
pub use differences::{Differences, Means};
pub use exact::{ExactTable, Jumped, Jumps};
pub use fields::Fields;
pub use formula::Formula;
pub use layout::{Layout, Tiling, View};
pub use outline::Outline;
pub use plan::{Cell, Plan, Plans, Program};
pub use roots::Roots;
pub use tuning::{BackEnd, Guard, Slicing, Tuning, Vectorised};
