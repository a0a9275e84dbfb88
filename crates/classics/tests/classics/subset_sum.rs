//! Subset sum, against a count of the ways to make every total.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use subproblem_classics::Error;
use subproblem_classics::subset_sum::{Matches, solve};

use crate::support::budget;

/// Solves, and checks that every list of indexes adds up to what it claims.
fn solved(nums: &[i128], target: i128, limit: usize) -> Matches {
    let found = solve(nums, target, limit, &budget()).unwrap();
    let misses = found
        .below
        .iter()
        .chain(&found.above)
        .map(|miss| (&miss.indexes, miss.total));
    for (indexes, total) in found
        .matches
        .iter()
        .map(|indexes| (indexes, target))
        .chain(misses)
    {
        assert!(indexes.is_sorted_by(|a, b| a < b) && indexes.iter().all(|&at| nums[at] != 0));
        assert_eq!(indexes.iter().map(|&at| nums[at]).sum::<i128>(), total);
    }
    assert_eq!(
        BTreeSet::from_iter(&found.matches).len(),
        found.matches.len()
    );
    found
}

fn nearest(found: &Matches) -> [Option<i128>; 2] {
    [&found.below, &found.above].map(|miss| miss.as_ref().map(|miss| miss.total))
}

fn check(nums: &[i128], dice: &mut SmallRng) {
    let mut ways = BTreeMap::from([(0, 1_usize)]);
    for num in nums.iter().filter(|&&num| num != 0) {
        for (total, count) in ways.clone() {
            let entry = ways.entry(total + num).or_insert(0);
            *entry = count.saturating_add(*entry);
        }
    }
    let totals: Vec<i128> = ways.keys().copied().collect();
    for round in 0..12 {
        let reach = if round % 2 == 0 {
            totals.len()
        } else {
            totals.len().min(40)
        };
        let target = totals[dice.random_range(0..reach)] + [0, 0, -1, 1, 7][round % 5];
        let limit = [1, 3, 50][round % 3];
        let (found, count) = (
            solved(nums, target, limit),
            ways.get(&target).map_or(0, |&count| count),
        );
        let context = format!("{nums:?} {target} {limit}");
        assert_eq!(
            (found.matches.len(), found.has_more),
            (count.min(limit), Some(count > limit)),
            "{context}"
        );
        let expected = [
            ways.range(..target).next_back(),
            ways.range(target..).next(),
        ]
        .map(|miss| miss.map(|(&total, _)| total).filter(|_| count == 0));
        assert_eq!(nearest(&found), expected, "{context}");
    }
}

#[test]
fn few_amounts_of_any_size_and_sign() {
    let mut dice = SmallRng::seed_from_u64(1);
    for round in 0..1200 {
        let most = [2, 9, 100, 5000, 1 << 62, 1 << 120][round % 6];
        let (least, unit) = ([0, -most][round / 6 % 2], [1, 1, 3][round / 12 % 3]);
        let nums: Vec<i128> = (0..round % 11)
            .map(|_| unit * dice.random_range(least..=most))
            .collect();
        check(&nums, &mut dice);
    }
}

#[test]
fn many_small_amounts() {
    let mut dice = SmallRng::seed_from_u64(2);
    for round in 0..60 {
        let (least, most) = [(1, 3), (5, 7), (-6, 9), (20, 22), (1, 40)][round % 5];
        let nums: Vec<i128> = (0..20 + round)
            .map(|_| dice.random_range(least..=most))
            .collect();
        check(&nums, &mut dice);
    }
}

#[test]
fn amounts_with_gaps_between_their_totals() {
    let mut dice = SmallRng::seed_from_u64(3);
    for round in 0..12 {
        let mut roll = |most| dice.random_range(0..=most);
        let amount = |at| match round % 4 {
            0 => 100_000 + roll(12),
            1 => 10_000 * roll(40) + 9_999,
            2 => 10_000 * roll(20) + if at < 2 { roll(9999) } else { 9_950 },
            _ => 10_000 * roll(40) + if at < 3 { roll(9999) } else { 0 },
        };
        let nums: Vec<i128> = (0..60).map(amount).collect();
        check(&nums, &mut dice);
    }
}

#[test]
fn a_long_ledger_is_settled_at_any_target() {
    let mut dice = SmallRng::seed_from_u64(4);
    let cents: Vec<i128> = (0..10_000)
        .map(|_| dice.random_range(1..=1_000_000))
        .collect();
    let vast: Vec<i128> = (0..3000)
        .map(|_| dice.random_range(1..=1_i128 << 60))
        .collect();
    for (nums, target) in [
        (&cents, 615_992),
        (&cents, 123_456_789),
        (&cents, 2_500_000_001),
        (&vast, 1 << 69),
    ] {
        let found = solved(nums, target, 3);
        assert_eq!((found.matches.len(), found.has_more), (3, Some(true)));
    }
    let mut round: Vec<i128> = cents.iter().map(|amount| amount / 100 * 100).collect();
    round.extend([1_025, 77_750]);
    assert_eq!(solved(&round, 1_000_000_075, 1).has_more, Some(true));
    assert_eq!(
        nearest(&solved(&round, 1_000_000_060, 1)),
        [Some(1_000_000_050), Some(1_000_000_075)]
    );
}

#[test]
fn long_ledgers_with_a_pattern_are_settled() {
    let mut dice = SmallRng::seed_from_u64(5);
    let prices: [i128; 5] = std::array::from_fn(|_| dice.random_range(1..=1_000_000));
    for pattern in 0..4 {
        let mut roll = |least, most| dice.random_range(least..=most);
        let amount = |at: usize| match pattern {
            0 => 100 * roll(1, 9999) + 99,
            1 => 5 * roll(1, 200_000) + i128::from(at == 7),
            2 => [roll(100, 200), roll(990_000, 1_000_000)][at % 2],
            _ => prices[at % 5],
        };
        let nums: Vec<i128> = (0..10_000).map(amount).collect();
        for count in [200, 3333] {
            assert_eq!(
                solved(&nums, nums[..count].iter().sum(), 2).has_more,
                Some(true)
            );
        }
    }
}

#[test]
fn choosing_nothing_is_the_last_match_for_zero() {
    assert_eq!(solved(&[5, 2, -5], 0, 9).matches, [vec![0, 2], vec![]]);
    assert_eq!(solved(&[5, 2, -5], 0, 1).matches, [vec![0, 2]]);
}

#[test]
fn the_shortest_matches_come_first() {
    let nums: Vec<i128> = (1..=60).chain([150, 1000, -821]).collect();
    assert_eq!(solved(&nums, 150, 1).matches, [vec![60]]);
    let lengths: Vec<usize> = solved(&nums, 179, 4).matches.iter().map(Vec::len).collect();
    assert_eq!(lengths, [2, 2, 3, 3]);
}

#[test]
fn limits_are_errors() {
    let nums: Vec<i128> = (0..70)
        .map(|power| 3_i128.pow(power) % (1 << 100) + (1 << 100))
        .collect();
    let small = budget().with_memory_limit(1 << 20);
    let outcome = solve(&nums, nums.iter().sum::<i128>() / 2, 1, &small);
    assert!(
        matches!(outcome, Err(Error::MemoryLimit { .. })),
        "{outcome:?}"
    );
    assert!(matches!(
        solve(&[1; 90], 45, usize::MAX, &small),
        Err(Error::MemoryLimit { .. })
    ));
    assert!(matches!(
        solve(&[i128::MAX, 1], 1, 1, &small),
        Err(Error::Invalid { .. })
    ));
    assert!(matches!(
        solve(&[1], 1, 0, &small),
        Err(Error::Invalid { .. })
    ));
}
