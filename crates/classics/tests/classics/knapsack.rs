mod generator;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use generator::{CLASSES, Instance, noisy_groups};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use subproblem_classics::knapsack::{Item, Packing, pack, solve};
use subproblem_classics::{Budget, Error};

/// Solves an instance, checks that the packing is real, and returns its value.
fn optimum(weights: &[u64], values: &[u64], capacity: u64) -> u128 {
    let packing = solve(weights, values, capacity, &Budget::default()).unwrap();
    assert_valid(&packing, weights, values, &vec![1; weights.len()], capacity);
    assert_eq!(packing.upper_bound, packing.value);
    packing.value
}

fn assert_optimal(
    instance: &Instance,
    oracle: fn(&[u64], &[u64], u64) -> u128,
    class: &str,
    seed: u64,
) {
    let (weights, values) = (&instance.weights, &instance.values);
    let expected = oracle(weights, values, instance.capacity);
    let found = optimum(weights, values, instance.capacity);
    assert_eq!(found, expected, "{class} {seed}");
}

fn assert_valid(packing: &Packing, weights: &[u64], values: &[u64], limits: &[u64], capacity: u64) {
    let chosen = || std::iter::zip(&packing.items, &packing.counts);
    let total = |numbers: &[u64]| -> u128 {
        chosen()
            .map(|(&item, count)| u128::from(numbers[item]) * count)
            .sum()
    };
    assert!(packing.items.is_sorted_by(|first, second| first < second));
    assert!(chosen().all(|(&item, count)| (1..=limits[item].into()).contains(count)));
    assert_eq!(
        (total(weights), total(values)),
        (packing.weight, packing.value)
    );
    assert!(packing.weight <= capacity.into());
}

fn plain_table(weights: &[u64], values: &[u64], capacity: u64) -> u128 {
    let mut best = vec![0; capacity as usize + 1];
    for (&weight, &value) in std::iter::zip(weights, values) {
        let mut room = best.len();
        while room > weight as usize {
            room -= 1;
            let with = best[room - weight as usize] + u128::from(value);
            if with > best[room] {
                best[room] = with;
            }
        }
    }
    best[capacity as usize]
}

/// Keeps every packing that no other dominates, with no bound.
fn plain_list(weights: &[u64], values: &[u64], capacity: u64) -> u128 {
    let mut packings = vec![(0, 0)];
    for (&weight, &value) in std::iter::zip(weights, values) {
        let with = packings.iter().map(|old| (old.0 + weight, old.1 + value));
        let with: Vec<(u64, u64)> = with.filter(|new| new.0 <= capacity).collect();
        packings.extend(with);
        packings.sort();
        packings.dedup_by(|heavier, lighter| heavier.1 <= lighter.1);
    }
    packings[packings.len() - 1].1.into()
}

/// Tries every subset of each half, with no bound.
fn exhaustive(weights: &[u64], values: &[u64], capacity: u64) -> u128 {
    let subsets = |parity: usize| {
        let mut subsets = vec![(0_u128, 0_u128)];
        for item in (parity..weights.len()).step_by(2) {
            for index in 0..subsets.len() {
                let (weight, value) = subsets[index];
                subsets.push((
                    weight + u128::from(weights[item]),
                    value + u128::from(values[item]),
                ));
            }
        }
        subsets.retain(|&(weight, _)| weight <= capacity.into());
        subsets.sort_unstable();
        subsets
    };
    let mut second = subsets(1);
    for index in 1..second.len() {
        second[index].1 = second[index].1.max(second[index - 1].1);
    }
    let completed = subsets(0).into_iter().map(|(weight, value)| {
        let fitting = second.partition_point(|other| weight + other.0 <= capacity.into());
        value + second[fitting - 1].1
    });
    completed.max().unwrap()
}

/// `KNAPSACK_ROUNDS=100` makes the random tests a hundred times as long.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let rounds = std::env::var("KNAPSACK_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    0..count * rounds
}

fn items(instance: &Instance) -> Vec<Item> {
    std::iter::zip(&instance.weights, &instance.values)
        .map(|(&weight, &value)| Item::new(weight.into(), value.into()))
        .collect()
}

#[test]
fn the_best_rate_is_not_always_packed() {
    assert_eq!(optimum(&[4, 3, 3], &[5, 3, 3], 6), 6);
}

#[test]
fn a_weightless_item_fits_no_capacity() {
    assert_eq!(optimum(&[0, 1], &[7, 9], 0), 7);
}

#[test]
fn totals_may_pass_64_bits() {
    assert_eq!(optimum(&[1, 1, 1], &[1 << 62, 1 << 62, 1], 2), 1 << 63);
    let most = u64::MAX;
    assert_eq!(
        optimum(&[most / 2, most / 2, most], &[most; 3], most),
        2 * u128::from(most)
    );
}

#[test]
fn equal_items_with_an_odd_capacity() {
    assert_eq!(optimum(&[2; 60], &[2; 60], 61), 60);
    assert_eq!(optimum(&vec![2; 20_000], &vec![2; 20_000], 20_001), 20_000);
}

#[test]
fn nothing_or_everything() {
    assert_eq!(optimum(&[], &[], 5), 0);
    assert_eq!(optimum(&[1, 2, 3], &[4, 5, 6], u64::MAX), 15);
    assert_eq!(optimum(&[7, 8], &[4, 5], 6), 0);
}

#[test]
fn bad_arguments_are_named() {
    let budget = Budget::default();
    let refusals = [
        ("values", solve(&[1, 2], &[1], 3, &budget)),
        (
            "quantities",
            pack(&[Item::new(0, 1).unlimited()], 3, &budget),
        ),
        ("values", pack(&[Item::new(1, u128::MAX); 2], 3, &budget)),
        (
            "weights",
            pack(&[Item::new(1, 1).unlimited()], u128::MAX, &budget),
        ),
    ];
    for (name, refusal) in refusals {
        assert!(matches!(refusal, Err(Error::Invalid { argument, .. }) if argument == name));
    }
}

#[test]
fn every_class_matches_the_plain_table() {
    for class in &CLASSES {
        for seed in seeds(12) {
            let range = if class.name == "similar-weights" {
                10
            } else {
                500
            };
            let instance = class.generate(10 + seed as usize * 7 % 90, range, seed);
            assert_optimal(&instance, plain_table, class.name, seed);
        }
    }
}

#[test]
fn noisy_groups_match_the_plain_list() {
    for seed in seeds(12) {
        let capacity = [50_000, 1_000_000, 1 << 33][seed as usize % 3];
        let instance = noisy_groups(60, capacity, 3 + seed as usize % 5, seed);
        assert_optimal(&instance, plain_list, "noisy-groups", seed);
    }
}

#[test]
fn groups_of_any_size_and_slope_match_the_plain_list() {
    for seed in seeds(12) {
        let random = &mut SmallRng::seed_from_u64(seed);
        let sizes: Vec<u64> = (0..random.random_range(2..6))
            .map(|_| random.random_range(0..12) * 1_000_000 + random.random_range(0..2) * 700)
            .collect();
        let noise: [u64; 2] = [(); 2].map(|()| [3, 30, 300][random.random_range(0..3)]);
        let item = |_| {
            let size = sizes[random.random_range(0..sizes.len())];
            (
                size + random.random_range(1..=noise[0]),
                3 * size + random.random_range(1..=noise[1]),
            )
        };
        let (weights, values): (Vec<u64>, Vec<u64>) = (0..50).map(item).unzip();
        let capacity = weights[..random.random_range(5..25)].iter().sum::<u64>();
        let expected = plain_list(&weights, &values, capacity);
        assert_eq!(optimum(&weights, &values, capacity), expected, "{seed}");
    }
}

#[test]
fn the_dense_table_takes_over_when_states_do_not_fit() {
    for seed in seeds(8) {
        // Only the poor odd items can fill the capacity, so the bounds prune next to nothing.
        let random = &mut SmallRng::seed_from_u64(seed);
        let mut weights: Vec<u64> = (0..60).map(|_| 2 * random.random_range(1..1000)).collect();
        let unit = [100, 1 << 40][seed as usize % 2];
        let mut values: Vec<u64> = (weights.iter())
            .map(|weight| weight * unit + random.random_range(0..3))
            .collect();
        weights.extend([1, 3]);
        values.extend([unit / 2, 5 * unit / 2]);
        let budget = Budget::default().with_memory_limit(400_000);
        let packing = solve(&weights, &values, 20_001, &budget).unwrap();
        assert_valid(&packing, &weights, &values, &[1; 62], 20_001);
        assert_eq!(
            packing.value,
            plain_table(&weights, &values, 20_001),
            "{seed}"
        );
    }
}

#[test]
fn large_numbers_match_exhaustive_search() {
    for class in &CLASSES {
        for seed in seeds(6) {
            let range = [1 << 20, 1 << 40, 1 << 52][seed as usize % 3];
            let mut instance = class.generate(24, range, seed);
            if seed % 2 == 1 {
                instance
                    .values
                    .iter_mut()
                    .for_each(|value| *value *= 1 << 9);
            }
            assert_optimal(&instance, exhaustive, class.name, seed);
        }
    }
}

#[test]
fn near_ties_that_floats_cannot_tell_apart() {
    for seed in seeds(60) {
        let random = &mut SmallRng::seed_from_u64(seed);
        let size = 10_u64.pow(16 + seed as u32 % 2);
        let spread = [5, 1000, size / 2][seed as usize % 3];
        let weights: Vec<u64> = (0..22)
            .map(|_| size + random.random_range(0..spread))
            .collect();
        let values: Vec<u64> = weights
            .iter()
            .map(|weight| weight + random.random_range(0..4))
            .collect();
        let capacity = weights[..random.random_range(1..22)].iter().sum();
        let expected = exhaustive(&weights, &values, capacity);
        assert_eq!(optimum(&weights, &values, capacity), expected, "{seed}");
    }
}

#[test]
fn quantities_match_separate_copies() {
    for seed in seeds(280) {
        let random = &mut SmallRng::seed_from_u64(seed);
        let class = &CLASSES[seed as usize % CLASSES.len()];
        let instance = class.generate(
            random.random_range(1..16),
            [10, 60, 300][seed as usize % 3],
            seed,
        );
        let capacity = random.random_range(0..4000);
        let limits: Vec<u64> = (instance.weights.iter())
            .map(|_| [0, 1, 2, 7, 40, u64::MAX][random.random_range(0..6)])
            .collect();
        let items: Vec<Item> = std::iter::zip(items(&instance), &limits)
            .map(|(item, &limit)| {
                if limit == u64::MAX {
                    item.unlimited()
                } else {
                    item.with_quantity(limit)
                }
            })
            .collect();
        let packing = pack(&items, capacity.into(), &Budget::default()).unwrap();
        let Instance {
            weights, values, ..
        } = instance;
        assert_valid(&packing, &weights, &values, &limits, capacity);

        let copies = |numbers: &[u64]| -> Vec<u64> {
            let count = |item: usize| limits[item].min(capacity / weights[item]) as usize;
            (0..numbers.len())
                .flat_map(|item| vec![numbers[item]; count(item)])
                .collect()
        };
        let expected = plain_table(&copies(&weights), &copies(&values), capacity);
        assert_eq!(packing.value, expected, "{seed}");
    }
}

#[test]
fn unlimited_copies_fill_a_vast_capacity() {
    // Past a small capacity, each further 97 units hold one more of the best item.
    let (weights, values) = ([97, 89, 61, 40], [195, 178, 122, 79]);
    let items: Vec<Item> = std::iter::zip(weights, values)
        .map(|(weight, value)| Item::new(weight, value).unlimited())
        .collect();
    let value = |capacity| pack(&items, capacity, &Budget::default()).unwrap().value;
    let periods = 10_u128.pow(20);
    for small in 10_000..10_097 {
        assert_eq!(value(small + 97 * periods), value(small) + 195 * periods);
    }
}

#[test]
fn a_stopped_search_brackets_the_optimum() {
    let mut stops = 0;
    for seed in seeds(40) {
        let instance = match seed % 2 {
            0 => noisy_groups(80, 1 << 22, 7, seed),
            _ => CLASSES[seed as usize / 2 % CLASSES.len()].generate(40, 1 << 18, seed),
        };
        let Instance {
            weights,
            values,
            capacity,
        } = &instance;
        let expected = optimum(weights, values, *capacity);
        let checks = AtomicUsize::new(0);
        let cancel = move || checks.fetch_add(1, Relaxed) as u64 >= seed % 23;
        let budgets = [
            Budget::default().with_memory_limit(100 << (seed % 13)),
            Budget::default().with_cancellation(cancel),
        ];
        for budget in budgets {
            let packing = pack(&items(&instance), (*capacity).into(), &budget).unwrap();
            assert_valid(
                &packing,
                weights,
                values,
                &vec![1; weights.len()],
                *capacity,
            );
            assert!(
                (packing.value..=packing.upper_bound).contains(&expected),
                "{seed}"
            );
            assert_eq!(
                packing.stopped.is_some(),
                packing.value < packing.upper_bound
            );
            stops += usize::from(packing.stopped.is_some());
        }
    }
    assert!(stops >= 10);
}

#[test]
fn solve_returns_no_unproved_packing() {
    let Instance {
        weights,
        values,
        capacity,
    } = CLASSES[5].generate(60, 1 << 55, 1);
    let budget = Budget::default().with_memory_limit(10_000);
    let outcome = solve(&weights, &values, capacity, &budget);
    assert!(matches!(outcome, Err(Error::MemoryLimit { .. })));
}
