//! Whether numbers can be split into two halves of equal sum.

mod bit_sets;
mod differencing;
mod meet_in_the_middle;

use num_integer::gcd;

use crate::budget::bytes_of;
use crate::{Budget, Result};

/// Two lists of indexes, each in order, whose numbers have the same sum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Halves {
    /// The sum of each half.
    pub sum: u128,
    /// The half that holds index 0, if there are any numbers.
    pub first: Vec<usize>,
    /// The rest.
    pub second: Vec<usize>,
}

/// Splits `nums` into two halves of equal sum, or gives `None` if that can't be done.
///
/// - Recurrence: `can(i, lacking) = can(i + 1, lacking - nums[i]) or can(i + 1, lacking)`.
/// - Constraints: none.
/// - Complexity: for n numbers up to m, O(n log n) when the differencing heuristic finds a split.
///   Otherwise the lesser of O(2^(n/2)) and O(n min(sum, m²) / 64), where c equal numbers count as
///   log c.
///
/// ```
/// use subproblem_classics::{Budget, partition_equal_subset_sum};
///
/// let halves = partition_equal_subset_sum::solve(&[1, 5, 11, 5], &Budget::default())?.unwrap();
/// assert_eq!((halves.first, halves.second), (vec![0, 1, 3], vec![2]));
/// # Ok::<(), subproblem_classics::Error>(())
/// ```
pub fn solve(nums: &[u64], budget: &Budget) -> Result<Option<Halves>> {
    budget.admit(nums.len() as u128, bytes_of::<[u64; 8]>(nums.len()))?;
    let divisor = nums
        .iter()
        .fold(0, |divisor, &num| gcd(num, divisor))
        .max(1);
    let nums: Vec<u64> = nums.iter().map(|num| num / divisor).collect();
    let Some(half) = half_of(&nums) else {
        return Ok(None);
    };
    let sides = match differencing::split(&nums, budget)? {
        Some(sides) => Some(sides),
        None => split_exactly(&nums, budget)?,
    };
    Ok(sides.map(|sides| {
        let (first, second) = (0..nums.len()).partition(|&index| sides[index] == sides[0]);
        let sum = half * u128::from(divisor);
        Halves { sum, first, second }
    }))
}

/// Half the sum, unless that is a fraction or is less than one of the numbers.
fn half_of(nums: &[u64]) -> Option<u128> {
    let total: u128 = nums.iter().copied().map(u128::from).sum();
    let fits = nums.iter().all(|&num| u128::from(num) <= total / 2);
    (fits && total.is_multiple_of(2)).then_some(total / 2)
}

/// The side of each number in an equal split, by whichever search should be faster.
fn split_exactly(nums: &[u64], budget: &Budget) -> Result<Option<Vec<bool>>> {
    let Some(half) = half_of(nums) else {
        return Ok(None);
    };
    let mut order: Vec<usize> = (0..nums.len()).filter(|&index| nums[index] > 0).collect();
    order.sort_unstable_by_key(|&index| nums[index]);
    let near_greedy = bit_sets::Search::new(nums, &order, half);
    let bundles = Bundle::all(nums, &order);
    let listing_steps = meet_in_the_middle::steps(bundles.len());
    let bit_sets_fit = budget.check_memory(near_greedy.bytes()).is_ok();
    let chosen = if bit_sets_fit && near_greedy.steps() <= listing_steps {
        near_greedy.run(budget)?
    } else {
        meet_in_the_middle::find(&bundles, half, budget)?
    };
    Ok(chosen.map(|indexes| {
        let mut sides = vec![false; nums.len()];
        for index in indexes {
            sides[index] ^= true;
        }
        sides
    }))
}

/// Equal numbers that are taken or left together.
struct Bundle<'a> {
    sum: u128,
    indexes: &'a [usize],
}

impl<'a> Bundle<'a> {
    /// Bundles each run of equal numbers in 1, 2, 4 and so on, which can make up any count of them.
    fn all(nums: &[u64], sorted_indexes: &'a [usize]) -> Vec<Self> {
        let mut bundles = Vec::new();
        for mut run in sorted_indexes.chunk_by(|&a, &b| nums[a] == nums[b]) {
            let mut size = 1;
            while !run.is_empty() {
                let indexes;
                (indexes, run) = run.split_at(run.len().min(size));
                let sum = u128::from(nums[indexes[0]]) * indexes.len() as u128;
                bundles.push(Self { sum, indexes });
                size *= 2;
            }
        }
        bundles
    }
}
