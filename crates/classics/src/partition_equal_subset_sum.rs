//! Whether numbers can be split into two halves of equal sum.

use num_integer::gcd;

use crate::budget::bytes_of;
use crate::subset_sum::differencing;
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
    let nums: Vec<u128> = nums.iter().map(|num| (num / divisor).into()).collect();
    Ok(differencing::split(&nums, budget)?.map(|sides| {
        let (first, second) = (0..nums.len()).partition(|&index| sides[index] == sides[0]);
        let sum = nums.iter().sum::<u128>() / 2 * u128::from(divisor);
        Halves { sum, first, second }
    }))
}
