//! The knapsack problem: the most valuable choice of items that fits a capacity.
//!
//! ```text
//! best(i, room) = max(best(i + 1, room), values[i] + best(i + 1, room - weights[i]))
//! ```
//!
//! The solver does not fill that table. It starts from the greedy packing and varies only the
//! items whose value per weight is near the margin, keeping the packings that no other dominates
//! and that a bound cannot rule out. Every bound is computed in exact integers.
//!
//! Most instances take O(n) time. The problem is NP-hard, and the worst case is
//! O(n · min(capacity, 2ⁿ)), so [`pack`] can stop at a limit with the best packing so far.
//!
//! [`pack_within`] adds further limits, and groups of which one item is chosen.

mod constrained;
mod cut;
mod divisibility;
mod frontier;
mod groups;
mod instance;
mod pairing;
mod queue;
mod race;
mod reduction;
mod relaxation;
mod search;
mod solver;
mod table;
mod tally;
mod trail;
mod word;

use crate::{Budget, Error, Result};
pub use constrained::{Constraints, pack_within};
use instance::{Instance, Kind, Progress};
use word::Word;

/// Something that may be packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    weight: u128,
    value: u128,
    quantity: u128,
}

impl Item {
    const UNLIMITED: u128 = u128::MAX;

    /// An item of which there is one copy.
    pub fn new(weight: u128, value: u128) -> Self {
        Self {
            weight,
            value,
            quantity: 1,
        }
    }

    /// The same item, with this many copies.
    #[must_use]
    pub fn with_quantity(self, quantity: u64) -> Self {
        let quantity = quantity.into();
        Self { quantity, ..self }
    }

    /// The same item, with as many copies as fit.
    #[must_use]
    pub fn unlimited(self) -> Self {
        let quantity = Self::UNLIMITED;
        Self { quantity, ..self }
    }

    /// The most copies that a packing has any reason to hold.
    fn useful_copies(&self, capacity: u128) -> u128 {
        if self.value == 0 || self.weight > capacity {
            0
        } else if self.quantity <= 1 || self.weight == 0 {
            self.quantity
        } else {
            self.quantity.min(capacity / self.weight)
        }
    }
}

/// A choice of items that fits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packing {
    /// The total value.
    pub value: u128,
    /// The total weight.
    pub weight: u128,
    /// The indexes of the chosen items, ascending, each once.
    pub items: Vec<usize>,
    /// How many copies of each of `items` are packed.
    pub counts: Vec<u128>,
    /// No packing is worth more. It equals `value` unless the search was `stopped`.
    pub upper_bound: u128,
    /// The limit that ended the search before this packing was proved optimal.
    pub stopped: Option<Error>,
}

/// Finds an optimal packing that uses each item at most once.
///
/// # Errors
///
/// The slices differ in length, or the budget ran out. [`pack`] returns what it has instead.
///
/// ```
/// use subproblem_classics::{Budget, knapsack};
///
/// let packing = knapsack::solve(&[4, 3, 3], &[5, 3, 3], 6, &Budget::default())?;
/// assert_eq!((packing.value, packing.items), (6, vec![1, 2]));
/// # Ok::<(), subproblem_classics::Error>(())
/// ```
pub fn solve(weights: &[u64], values: &[u64], capacity: u64, budget: &Budget) -> Result<Packing> {
    if weights.len() != values.len() {
        let (expected, found) = (weights.len(), values.len());
        let reason = format!("must be as long as `weights` ({expected}), but has length {found}");
        return Err(Error::invalid("values", reason));
    }
    let items: Vec<Item> = std::iter::zip(weights, values)
        .map(|(&weight, &value)| Item::new(weight.into(), value.into()))
        .collect();
    let packing = pack(&items, capacity.into(), budget)?;
    packing.stopped.clone().map_or(Ok(packing), Err)
}

/// Finds the best packing that the budget allows, of items that may have several copies.
///
/// The packing is optimal unless [`Packing::stopped`] says which limit ended the search.
///
/// # Errors
///
/// An unlimited item has value but no weight, or the copies that fit total more than 2¹²³ in
/// weight or in value.
///
/// ```
/// use subproblem_classics::Budget;
/// use subproblem_classics::knapsack::{Item, pack};
///
/// let items = [Item::new(5, 11).with_quantity(2), Item::new(3, 5).unlimited()];
/// let packing = pack(&items, 20, &Budget::default())?;
/// assert_eq!((packing.value, packing.counts), (37, vec![2, 3]));
/// assert!(packing.stopped.is_none());
/// # Ok::<(), subproblem_classics::Error>(())
/// ```
pub fn pack(items: &[Item], capacity: u128, budget: &Budget) -> Result<Packing> {
    let is_infinite = |item: &Item| item.weight == 0 && item.useful_copies(0) == Item::UNLIMITED;
    if let Some(index) = items.iter().position(is_infinite) {
        let reason = format!(
            "makes the value infinite: the item at index {index} is unlimited and weighs nothing"
        );
        return Err(Error::invalid("quantities", reason));
    }
    let weight = total(items, capacity, "weights", |item| item.weight)?;
    let value = total(items, capacity, "values", |item| item.value)?;
    let capacity = capacity.min(weight);
    Ok(if weight.max(value) <= i64::HEADROOM.unsigned() {
        pack_in::<i64>(items, capacity, budget)
    } else {
        pack_in::<i128>(items, capacity, budget)
    })
}

/// Adds up one measure of all the useful copies.
fn total(
    items: &[Item],
    capacity: u128,
    argument: &'static str,
    measure: impl Fn(&Item) -> u128,
) -> Result<u128> {
    let sum = items.iter().fold(0_u128, |sum, item| {
        sum.saturating_add(item.useful_copies(capacity).saturating_mul(measure(item)))
    });
    check_total(argument, sum)
}

fn check_total(argument: &'static str, sum: u128) -> Result<u128> {
    if sum > i128::HEADROOM.unsigned() {
        let reason = "must total at most 2^123 (about 10^37), counting each copy that fits";
        return Err(Error::invalid(argument, reason));
    }
    Ok(sum)
}

fn pack_in<W: Word>(items: &[Item], capacity: u128, budget: &Budget) -> Packing {
    let is_contested = |item: &&Item| item.weight > 0 && item.useful_copies(capacity) > 0;
    let kinds = items.iter().filter(is_contested).map(|item| Kind {
        weight: W::from_unsigned(item.weight),
        value: W::from_unsigned(item.value),
        count: W::from_unsigned(item.useful_copies(capacity)),
    });
    let instance = Instance {
        kinds: kinds.collect(),
        capacity: W::from_unsigned(capacity),
    };
    let mut progress = Progress::above(W::ZERO);
    let outcome = solver::solve(&instance, &mut progress, budget);
    let shortfall = match outcome {
        Ok(()) => 0,
        Err(_) => (progress.bound - progress.value).max(W::ZERO).unsigned(),
    };

    let mut packing = Packing {
        value: 0,
        weight: 0,
        items: Vec::new(),
        counts: Vec::new(),
        upper_bound: 0,
        stopped: outcome.err().filter(|_| shortfall > 0),
    };
    let mut chosen = progress.counts.into_iter().flatten();
    for (index, item) in items.iter().enumerate() {
        let count = if is_contested(&item) {
            chosen.next().map_or(0, W::unsigned)
        } else {
            item.useful_copies(capacity)
        };
        if count > 0 {
            packing.value += count * item.value;
            packing.weight += count * item.weight;
            packing.items.push(index);
            packing.counts.push(count);
        }
    }
    packing.upper_bound = packing.value + shortfall;
    packing
}
