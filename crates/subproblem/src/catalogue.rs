//! The classic problems by name, with named arguments as people write them.
//!
//! Each problem comes twice: as a tuned solver, and as a Python recurrence for the engine. For
//! typed functions, use the `subproblem-classics` crate directly.
//!
//! ```
//! use subproblem::catalogue::{self, Budget};
//!
//! let problem = catalogue::find("coin-change")?;
//! let arguments = problem.arguments(catalogue::parse("coins = [1, 2, 5], amount = 10**18")?)?;
//! let answer = arguments.solve(&Budget::default())?;
//! assert_eq!(answer.value, 200_000_000_000_000_000_u64);
//! # Ok::<(), catalogue::Error>(())
//! ```

pub mod sheet;

mod answer;
mod arguments;
mod count;
mod decimal;
mod drawing;
mod error;
mod feasibility;
mod items;
mod knapsack;
mod maximize;
mod minimize;
mod names;
mod notation;
mod number;
mod parameter;
mod probability;
mod problem;
mod subset_sum;

pub use answer::Answer;
pub use arguments::Arguments;
pub use error::Error;
pub use notation::{parse, parse_keeping};
pub use parameter::Parameter;
pub use problem::{Pattern, Problem};
pub use subproblem_classics::Budget;

/// Values by name. A number keeps its exact text, however long.
pub type Values = serde_json::Map<String, serde_json::Value>;

static PROBLEMS: &[Problem] = &[
    knapsack::KNAPSACK,
    maximize::ROD_CUTTING,
    maximize::LONGEST_INCREASING_SUBSEQUENCE,
    minimize::COIN_CHANGE,
    minimize::DUNGEON_GAME,
    minimize::TWO_KEYS_KEYBOARD,
    minimize::TRIANGLE,
    minimize::MINIMUM_FALLING_PATH_SUM,
    minimize::MINIMUM_COST_FOR_TICKETS,
    minimize::MINIMUM_REFUELING_STOPS,
    count::GRID_TRAVELER,
    count::UNIQUE_PATHS_II,
    count::KNIGHT_DIALER,
    count::COUNT_VOWELS_PERMUTATION,
    count::WAYS_TO_STAY,
    probability::KNIGHT_PROBABILITY,
    probability::SOUP_SERVINGS,
    feasibility::PARTITION_EQUAL_SUBSET_SUM,
    subset_sum::SUBSET_SUM,
];

/// Every problem, with those of a pattern together.
pub fn problems() -> &'static [Problem] {
    PROBLEMS
}

/// The problem of this name, in any letter case and with any separators.
///
/// # Errors
///
/// If there is none. The error suggests the nearest name.
pub fn find(name: &str) -> Result<&'static Problem, Error> {
    let found = PROBLEMS
        .iter()
        .find(|problem| names::same(problem.name, name));
    found.ok_or_else(|| Error::UnknownProblem {
        name: error::excerpt(name),
        nearest: names::nearest(name, PROBLEMS.iter().map(Problem::name)),
    })
}
