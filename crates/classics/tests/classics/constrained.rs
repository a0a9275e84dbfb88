//! The knapsack with groups and several limits, against a table of every reachable load.

use std::collections::HashMap;
use std::iter::zip;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use subproblem_classics::knapsack::{Constraints, Item, Packing, pack_within};
use subproblem_classics::{Budget, Error};

use crate::support::budget;

#[derive(Debug)]
struct Instance {
    /// A row for each item.
    weights: Vec<Vec<u128>>,
    values: Vec<u128>,
    quantities: Vec<u64>,
    capacities: Vec<u128>,
    /// The members of each, and whether one is required.
    groups: Vec<(Vec<usize>, bool)>,
}

impl Instance {
    fn random(seed: u64, count: usize, limits: usize, range: u128) -> Self {
        let mut dice = SmallRng::seed_from_u64(seed);
        let mut roll = |most: u128| dice.random_range(0..=most);
        let (correlation, has_copies, group_count) =
            (roll(3), roll(2) == 0, roll(2) * roll(count as u128 / 4));
        let weights: Vec<Vec<u128>> = (0..count)
            .map(|_| (0..limits).map(|_| roll(range)).collect())
            .collect();
        let value = |row: &Vec<u128>| match correlation {
            0 => roll(range),
            1 => row.iter().sum::<u128>() + roll(range / 4),
            2 => row.iter().sum::<u128>() + range / 10,
            _ => row[0],
        };
        let values = weights.iter().map(value).collect();
        let mut groups: Vec<(Vec<usize>, bool)> = (0..group_count)
            .map(|_| (Vec::new(), roll(2) > 0))
            .collect();
        for item in 0..count {
            if let Some((members, _)) = groups.get_mut(roll(group_count) as usize) {
                members.push(item);
            }
        }
        groups.retain(|(members, _)| !members.is_empty());
        Self {
            quantities: (0..count)
                .map(|_| if has_copies { roll(3) as u64 } else { 1 })
                .collect(),
            capacities: (0..limits)
                .map(|_| roll(range * count as u128 / 3))
                .collect(),
            weights,
            values,
            groups,
        }
    }

    fn pack(&self, budget: &Budget) -> Result<Option<Packing>, Error> {
        let item = |at: usize| {
            Item::new(self.weights[at][0], self.values[at]).with_quantity(self.quantities[at])
        };
        let items: Vec<Item> = (0..self.values.len()).map(item).collect();
        let mut constraints = Constraints::default();
        for (limit, &capacity) in self.capacities.iter().enumerate().skip(1) {
            constraints = constraints.limit(self.weights.iter().map(|row| row[limit]), capacity);
        }
        for (members, is_required) in self.groups.clone() {
            constraints = match is_required {
                true => constraints.one_of(members),
                false => constraints.at_most_one_of(members),
            };
        }
        let packing = pack_within(&items, self.capacities[0], &constraints, budget)?;
        packing
            .iter()
            .for_each(|packing| self.assert_valid(packing));
        Ok(packing)
    }

    fn assert_valid(&self, packing: &Packing) {
        let copies = || {
            zip(
                packing.items.iter().copied(),
                packing.counts.iter().copied(),
            )
        };
        let total = |measure: &dyn Fn(usize) -> u128| {
            copies()
                .map(|(at, count)| measure(at) * count)
                .sum::<u128>()
        };
        assert!(packing.items.is_sorted_by(|a, b| a < b));
        assert!(copies().all(|(at, count)| (1..=self.quantities[at].into()).contains(&count)));
        assert_eq!(total(&|at| self.values[at]), packing.value);
        assert_eq!(total(&|at| self.weights[at][0]), packing.weight);
        for (limit, &capacity) in self.capacities.iter().enumerate() {
            assert!(total(&|at| self.weights[at][limit]) <= capacity, "{self:?}");
        }
        for (members, is_required) in &self.groups {
            let taken = total(&|at| members.contains(&at).into());
            assert!(taken == 1 || (taken == 0 && !is_required), "{self:?}");
        }
    }

    fn optimum(&self) -> Option<u128> {
        let mut decisions: Vec<Vec<(usize, u128)>> = Vec::new();
        for (members, is_required) in &self.groups {
            let available = members.iter().filter(|&&at| self.quantities[at] > 0);
            decisions.push(
                available
                    .map(|&at| (at, 1))
                    .chain((!is_required).then_some((0, 0)))
                    .collect(),
            );
        }
        for at in 0..self.values.len() {
            if !self.groups.iter().any(|(members, _)| members.contains(&at)) {
                decisions.push(
                    (0..=self.quantities[at].into())
                        .map(|count| (at, count))
                        .collect(),
                );
            }
        }
        let mut best = HashMap::from([(self.capacities.clone(), 0)]);
        for options in decisions {
            let mut next = HashMap::new();
            for (room, value) in &best {
                for &(at, count) in &options {
                    let left = zip(room, &self.weights[at])
                        .map(|(room, weight)| room.checked_sub(weight * count));
                    if let Some(left) = left.collect::<Option<Vec<u128>>>() {
                        let entry = next.entry(left).or_insert(0);
                        *entry = (value + count * self.values[at]).max(*entry);
                    }
                }
            }
            best = next;
        }
        best.into_values().max()
    }

    fn check(&self) {
        let packing = self.pack(&budget()).unwrap();
        let found = packing.map(|packing| (packing.value, packing.upper_bound, packing.stopped));
        assert_eq!(
            found,
            self.optimum().map(|value| (value, value, None)),
            "{self:?}"
        );
    }
}

#[test]
fn small_instances_of_any_magnitude_are_optimal() {
    let ranges = [1, 4, 30, 1000, 1 << 40, 1 << 58, 1 << 110];
    for seed in 0..4000 {
        let [count, limits, range] = [11, 4, ranges.len()].map(|modulus| seed as usize % modulus);
        Instance::random(seed, count, limits + 1, ranges[range]).check();
    }
}

#[test]
fn longer_instances_with_small_weights_are_optimal() {
    for seed in 0..60 {
        Instance::random(seed, 80, 1, 60).check();
        Instance::random(seed, 30, 2, 8).check();
        Instance::random(seed, 18, 3, 4).check();
    }
}

#[test]
fn differences_too_small_for_a_float_decide() {
    for seed in 0..400 {
        let mut instance = Instance::random(seed, 9, 1 + seed as usize % 3, 3);
        let noise = Instance::random(seed + 1000, 9, 3, 3);
        let blur = |number: &mut u128, by: u128| *number = (*number << 70) + by;
        for at in 0..9 {
            blur(&mut instance.values[at], noise.values[at]);
            zip(&mut instance.weights[at], &noise.weights[at])
                .for_each(|(weight, &by)| blur(weight, by));
        }
        zip(&mut instance.capacities, noise.capacities)
            .for_each(|(capacity, by)| blur(capacity, by));
        instance.check();
    }
}

#[test]
fn a_stopped_search_gives_a_packing_and_a_true_bound() {
    let mut stops = 0;
    for seed in 0..150 {
        let instance = Instance::random(seed, 24, 1 + seed as usize % 3, 1000);
        let Some(optimum) = instance.pack(&budget()).unwrap() else {
            continue;
        };
        let checks = AtomicUsize::new(0);
        let brief =
            budget().with_cancellation(move || checks.fetch_add(1, Relaxed) >= seed as usize % 7);
        match instance.pack(&brief) {
            Ok(packing) => {
                let packing = packing.unwrap();
                assert!((packing.value..=packing.upper_bound).contains(&optimum.value));
                assert_eq!(
                    packing.stopped.is_some(),
                    packing.value < packing.upper_bound
                );
                stops += usize::from(packing.stopped.is_some());
            }
            Err(error) => assert_eq!(error, Error::Cancelled),
        }
    }
    assert!(stops > 20, "only {stops} searches were stopped");
}

#[test]
fn unlimited_items_are_held_by_any_limit() {
    let items = [Item::new(0, 3).unlimited(), Item::new(7, 5).unlimited()];
    let constraints = Constraints::default().limit([2, 1], 10_u128.pow(12));
    let packing = pack_within(&items, 7 * 10_u128.pow(11), &constraints, &budget());
    assert_eq!(
        packing.unwrap().unwrap().counts,
        [45 * 10_u128.pow(10), 10_u128.pow(11)]
    );
}

#[test]
fn constraints_must_suit_the_items() {
    let items = [Item::new(0, 1).unlimited(), Item::new(1, 1)];
    let none = Constraints::default;
    for (constraints, message) in [
        (none().limit([1], 5), "must number 2 in each limit"),
        (none().one_of([0, 2]), "name index 2"),
        (none().one_of([0]).at_most_one_of([0, 1]), "index 0 twice"),
        (none().limit([0, 1], 5), "over 2^53 copies"),
    ] {
        let error = pack_within(&items, 5, &constraints, &budget()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
