//! Tuned solvers for classic dynamic-programming problems, and a closure memoiser.
//!
//! Each problem is a module with a `solve` function, which gives the answer and the choices that
//! reach it. An instance with no solution is `None`. An argument that breaks the problem's rules,
//! or an instance beyond the [`Budget`], is an [`Error`]. No sum or count overflows.
//!
//! ```
//! use subproblem_classics::{Budget, coin_change};
//!
//! let change = coin_change::solve(&[7, 11, 997], 10_u64.pow(18), &Budget::default())?;
//! assert_eq!(change.map(|change| change.coins[0].0), Some(997));
//! # Ok::<(), subproblem_classics::Error>(())
//! ```
//!
//! For a recurrence of your own, see [`memo`].

pub mod coin_change;
pub mod count_vowels_permutation;
pub mod dungeon_game;
pub mod grid_traveler;
pub mod knapsack;
pub mod knight_dialer;
pub mod knight_probability;
pub mod longest_increasing_subsequence;
pub mod memo;
pub mod minimum_cost_for_tickets;
pub mod minimum_falling_path_sum;
pub mod minimum_refueling_stops;
pub mod partition_equal_subset_sum;
pub mod rod_cutting;
pub mod soup_servings;
pub mod subset_sum;
pub mod triangle;
pub mod two_keys_keyboard;
pub mod unique_paths_ii;
pub mod ways_to_stay;

mod budget;
mod count;
mod descent;
mod error;
mod exact_fill;
mod grid;
mod number_theory;
mod walks;

pub use budget::Budget;
pub use count::{CONTEST_MODULUS, Count};
pub use descent::Descent;
pub use error::{Error, Result};
pub use grid::Cell;
