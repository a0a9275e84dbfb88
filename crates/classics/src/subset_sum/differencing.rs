//! Karmarkar and Karp's largest differencing heuristic, finished by an exact search.

use std::collections::BinaryHeap;

use super::listing::Listing;
use crate::{Budget, Error, Result};

/// How many differences are left to the exact search, in each attempt. More are likelier to hold a
/// split, and take longer.
const KEPT: [usize; 2] = [24, 38];

/// The side of each number in an equal split, if there is one.
pub(crate) fn split(nums: &[u128], budget: &Budget) -> Result<Option<Vec<bool>>> {
    match guess_split(nums, budget)? {
        Some(sides) => Ok(Some(sides)),
        None => split_exactly(nums, budget),
    }
}

/// The indexes of some numbers that add up to `target`. `None` proves nothing.
pub(super) fn guess(nums: &[u128], target: u128, budget: &Budget) -> Result<Option<Vec<usize>>> {
    // One more number makes the target and the rest equal, if it joins the lesser of them.
    let Some(rest) = nums.iter().sum::<u128>().checked_sub(target) else {
        return Ok(None);
    };
    let sides = guess_split(&[nums, &[rest.abs_diff(target)]].concat(), budget)?;
    Ok(sides.map(|sides| {
        let side = sides[nums.len()] == (target <= rest);
        (0..nums.len())
            .filter(|&index| sides[index] == side)
            .collect()
    }))
}

/// Half the sum, unless that is a fraction or is less than one of the numbers.
fn half_of(nums: &[u128]) -> Option<u128> {
    let total: u128 = nums.iter().sum();
    (nums.iter().all(|&num| num <= total / 2) && total.is_multiple_of(2)).then_some(total / 2)
}

fn split_exactly(nums: &[u128], budget: &Budget) -> Result<Option<Vec<bool>>> {
    let Some(half) = half_of(nums) else {
        return Ok(None);
    };
    let found = Listing::new(nums, half, 1).run(budget)?;
    Ok(found.matches.first().map(|indexes| {
        let mut sides = vec![false; nums.len()];
        indexes.iter().for_each(|&index| sides[index] = true);
        sides
    }))
}

/// `None` proves nothing.
fn guess_split(nums: &[u128], budget: &Budget) -> Result<Option<Vec<bool>>> {
    if half_of(nums).is_none() {
        return Ok(None);
    }
    for kept in KEPT.into_iter().filter(|&kept| kept < nums.len()) {
        match split_keeping(kept, nums, budget) {
            // The caller's own search may need less memory.
            Ok(None) | Err(Error::MemoryLimit { .. }) => {}
            outcome => return outcome,
        }
    }
    Ok(None)
}

fn split_keeping(kept: usize, nums: &[u128], budget: &Budget) -> Result<Option<Vec<bool>>> {
    let mut meter = budget.meter();
    let mut heap: BinaryHeap<(u128, usize)> = nums.iter().copied().zip(0..).collect();
    // Putting the two largest numbers on opposite sides leaves only their difference to place.
    let mut opposites = Vec::with_capacity(nums.len());
    while heap.len() > kept
        && let Some((largest, leader)) = heap.pop()
        && let Some((second, follower)) = heap.pop()
    {
        meter.spend(32)?;
        opposites.push((leader, follower));
        heap.push((largest - second, leader));
    }

    let (differences, leaders): (Vec<u128>, Vec<usize>) = heap.into_iter().unzip();
    let Some(leader_sides) = split_exactly(&differences, budget)? else {
        return Ok(None);
    };
    let mut sides = vec![false; nums.len()];
    for (leader, side) in leaders.into_iter().zip(leader_sides) {
        sides[leader] = side;
    }
    for (leader, follower) in opposites.into_iter().rev() {
        sides[follower] = !sides[leader];
    }
    Ok(Some(sides))
}
