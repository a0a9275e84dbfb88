//! The knapsack with further limits, and with groups of which one item is chosen.

mod basis;
mod choices;
mod domain;
mod model;
mod relaxation;
mod rounding;
mod tree;

use super::word::Word;
use super::{Item, Packing, pack};
use crate::{Budget, Error, Result};
use choices::Choices;
use model::{Incumbent, Model};
use tree::Tree;

/// The dynamic program's head start, in states. It is enough for most instances.
const HEAD_START: usize = 1 << 20;

/// The tree search's last turn, in steps, once the dynamic program is out of memory.
const LAST_TURN: usize = 1 << 26;

/// What a packing must satisfy besides the capacity. See [`pack_within`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constraints {
    limits: Vec<Limit>,
    groups: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Limit {
    weights: Vec<u128>,
    capacity: u128,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Group {
    members: Vec<usize>,
    is_required: bool,
}

impl Constraints {
    /// Adds a limit, such as a volume, of which a copy of each item uses so much. To limit the
    /// number of copies, give each item a weight of 1.
    #[must_use]
    pub fn limit(mut self, weights: impl IntoIterator<Item = u128>, capacity: u128) -> Self {
        let weights = weights.into_iter().collect();
        self.limits.push(Limit { weights, capacity });
        self
    }

    /// Requires exactly one copy from among the items at these indexes.
    #[must_use]
    pub fn one_of(self, members: impl IntoIterator<Item = usize>) -> Self {
        self.group(members.into_iter().collect(), true)
    }

    /// Allows at most one copy from among the items at these indexes.
    #[must_use]
    pub fn at_most_one_of(self, members: impl IntoIterator<Item = usize>) -> Self {
        self.group(members.into_iter().collect(), false)
    }

    fn group(mut self, members: Vec<usize>, is_required: bool) -> Self {
        self.groups.push(Group {
            members,
            is_required,
        });
        self
    }
}

/// Finds the best packing that the budget allows, within the capacity and the `constraints`.
///
/// It is `None` if no packing has an item from every group that requires one. Otherwise it is
/// optimal unless [`Packing::stopped`] says which limit ended the search.
///
/// - Constraints: an item is in at most one group, and a limit has a weight for each item. At most
///   2⁵³ copies of an item fit.
/// - Complexity: about O(n log n) for most instances with one limit, and exponential at worst.
///
/// # Errors
///
/// As for [`pack`]; or the constraints don't suit the items; or the budget ran out before any
/// packing was found.
///
/// ```
/// use subproblem_classics::Budget;
/// use subproblem_classics::knapsack::{Constraints, Item, pack_within};
///
/// let items = [Item::new(4, 9), Item::new(2, 5), Item::new(1, 2).unlimited()];
/// let constraints = Constraints::default().one_of([0, 1]).limit([1, 1, 3], 7);
/// let packing = pack_within(&items, 5, &constraints, &Budget::default())?.unwrap();
/// assert_eq!((packing.value, packing.items), (11, vec![0, 2]));
/// # Ok::<(), subproblem_classics::Error>(())
/// ```
pub fn pack_within(
    items: &[Item],
    capacity: u128,
    constraints: &Constraints,
    budget: &Budget,
) -> Result<Option<Packing>> {
    if *constraints == Constraints::default() {
        return pack(items, capacity, budget).map(Some);
    }
    let Some(mut model) = Model::new(items, capacity, constraints)? else {
        return Ok(None);
    };
    let mut best = Incumbent::none();
    let outcome = if model.rows() == 1 && !model.classes.iter().any(|class| class.is_choice) {
        solve_plain(&model, &mut best, budget)
    } else {
        tree::order_choices(&mut model);
        solve(&model, &mut best, budget)
    };
    let stopped = outcome.err().filter(|_| !best.is_closed());
    let Some(positions) = &best.positions else {
        return stopped.map_or(Ok(None), Err);
    };
    let (chosen, counts): (Vec<usize>, Vec<u128>) = model.copies(positions).into_iter().unzip();
    let total = |measure: fn(&Item) -> u128| {
        let copies = std::iter::zip(&chosen, &counts);
        copies.map(|(&at, count)| measure(&items[at]) * count).sum()
    };
    let bound = if stopped.is_some() {
        best.bound
    } else {
        best.value
    };
    Ok(Some(Packing {
        value: total(|item| item.value),
        weight: total(|item| item.weight),
        upper_bound: bound.unsigned() * model.value_unit,
        items: chosen,
        counts,
        stopped,
    }))
}

/// Hands a model in which only one limit can bind to the solver for that.
fn solve_plain(model: &Model, best: &mut Incumbent, budget: &Budget) -> Result<()> {
    let items = model.classes.iter().map(|class| {
        let (weight, value) = (model.weights(class.first)[0], model.values[class.first]);
        Item::new(weight.unsigned(), value.unsigned()).with_quantity(class.last.unsigned_abs())
    });
    let items: Vec<Item> = items.collect();
    let packing = pack(&items, model.capacities[0].unsigned(), budget)?;
    let mut positions = vec![0; items.len()];
    for (&class, &count) in std::iter::zip(&packing.items, &packing.counts) {
        positions[class] = count as i64;
    }
    best.offer(model, &positions);
    best.tighten(packing.upper_bound as i128);
    packing.stopped.map_or(Ok(()), Err)
}

/// Closes `best` or, at a limit, leaves the best packing and bound in it.
fn solve(model: &Model, best: &mut Incumbent, budget: &Budget) -> Result<()> {
    let mut tree = Tree::new(model, best);
    if model.rows() > 1 {
        tree.advance(usize::MAX, best, budget)
    } else if model.largest_total() <= i64::HEADROOM.into() {
        race(Choices::<i64>::new(model, best), tree, best, budget)
    } else {
        race(Choices::<i128>::new(model, best), tree, best, budget)
    }
}

/// Gives each method as much work as the other. The dynamic program is the better at filling the
/// capacity exactly, and the tree at instances that turn on the number of items.
fn race<W: Word>(
    mut choices: Choices<W>,
    mut tree: Tree,
    best: &mut Incumbent,
    budget: &Budget,
) -> Result<()> {
    while !best.is_closed() {
        if let Err(error) = choices.advance(best, budget) {
            drop(choices);
            if matches!(error, Error::MemoryLimit { .. }) {
                tree.advance(tree.work() + LAST_TURN, best, budget)?;
            }
            return Err(error);
        }
        tree.advance(choices.work().saturating_sub(HEAD_START), best, budget)?;
    }
    Ok(())
}
