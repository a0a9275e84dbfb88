//! Matches of one, two or three amounts, which are likelier than long ones to be what was meant.

use crate::{Budget, Result};

/// The search for three takes time that is quadratic in the number of amounts.
const MOST_AMOUNTS_FOR_THREE: usize = 2000;

/// Up to `wanted` of them, the shortest first. The amounts total at most 2¹²⁶, ignoring signs, and
/// the target lies between their least and greatest totals.
pub(super) fn matches(
    nums: &[i128],
    target: i128,
    wanted: usize,
    budget: &Budget,
) -> Result<Vec<Vec<usize>>> {
    let mut sorted: Vec<(i128, usize)> = nums
        .iter()
        .copied()
        .zip(0..)
        .filter(|&(num, _)| num != 0)
        .collect();
    sorted.sort_unstable();
    let count = sorted.len();
    let for_three = if count <= MOST_AMOUNTS_FOR_THREE {
        count
    } else {
        0
    };
    // All but the last amount of a match, as places in `sorted`.
    let ones = (0..count).map(|first| [Some(first), None]);
    let twos = (0..for_three)
        .flat_map(|first| (first + 1..count).map(move |second| [Some(first), Some(second)]));

    let (mut matches, mut meter) = (Vec::new(), budget.meter());
    for start in [[None, None]].into_iter().chain(ones).chain(twos) {
        meter.spend(1)?;
        let start = start.into_iter().flatten();
        let lacking = target - start.clone().map(|place| sorted[place].0).sum::<i128>();
        let later = &sorted[start.clone().next_back().map_or(0, |place| place + 1)..];
        let later = &later[later.partition_point(|&(num, _)| num < lacking)..];
        for &(_, last) in later.iter().take_while(|&&(num, _)| num == lacking) {
            let mut indexes: Vec<usize> = start
                .clone()
                .map(|place| sorted[place].1)
                .chain([last])
                .collect();
            indexes.sort_unstable();
            matches.push(indexes);
            if matches.len() == wanted {
                return Ok(matches);
            }
        }
    }
    Ok(matches)
}
