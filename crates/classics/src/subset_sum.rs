//! Which of some amounts add up to exactly a target.

mod bit_sets;
mod bounds;
mod cores;
pub(crate) mod differencing;
mod listing;
mod meet_in_the_middle;
mod short;
mod sums;

use std::collections::BTreeSet;

use num_integer::gcd;

use crate::budget::bytes_of;
use crate::{Budget, Error, Result};
use bounds::Bounds;
use listing::{Found, Listing};

/// The most that the amounts may total, ignoring signs.
const LARGEST_TOTAL: u128 = 1 << 126;

/// A listing of fewer steps than this takes about a millisecond, and is run without guessing first.
const CHEAP: u128 = 1 << 20;

/// About the steps that differencing takes when it fails.
const DIFFERENCING_STEPS: u128 = 1 << 26;

/// How often differencing may fail to find a further match before it is given up.
const MOST_FAILURES: usize = 4;

/// What is known of the ways to make a target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matches {
    /// Different choices that add up to the target, each as ascending indexes.
    pub matches: Vec<Vec<usize>>,
    /// Whether there are others. It is `None` only if the search was `stopped`.
    pub has_more: Option<bool>,
    /// If nothing matches, the greatest total that is less than the target.
    pub below: Option<Nearest>,
    /// If nothing matches, the least total that is greater than the target.
    pub above: Option<Nearest>,
    /// The limit that ended the search for further matches.
    pub stopped: Option<Error>,
}

/// A total that misses the target, and one way to make it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nearest {
    /// The sum of the amounts at `indexes`.
    pub total: i128,
    /// Ascending.
    pub indexes: Vec<usize>,
}

/// Lists up to `limit` choices of `nums` that add up to `target`, or else the nearest totals.
///
/// Equal amounts at different indexes make different matches. An amount of 0 is never chosen.
/// Choosing nothing matches a target of 0, and is listed last. Matches of one or two amounts are
/// listed before any longer ones and, among up to 2,000 amounts, so are those of three.
///
/// - Recurrence: `can(i, lacking) = can(i + 1, lacking - nums[i]) or can(i + 1, lacking)`.
/// - Constraints: `limit` is at least 1, and the amounts total at most 2¹²⁶, ignoring signs.
/// - Complexity: for n amounts up to m, O(n log n) when matches are plentiful. Otherwise the lesser
///   of O(2^(n/2)) and O(n min(target, limit m²) / 64).
///
/// # Errors
///
/// The arguments break those constraints, or the budget ran out before any match was found.
///
/// ```
/// use subproblem_classics::{Budget, subset_sum};
///
/// let found = subset_sum::solve(&[40, 25, -10, 70], 55, 5, &Budget::default())?;
/// assert_eq!((found.matches, found.has_more), (vec![vec![0, 1, 2]], Some(false)));
///
/// let found = subset_sum::solve(&[40, 25, -10, 70], 50, 5, &Budget::default())?;
/// assert_eq!(found.below.map(|nearest| nearest.total), Some(40));
/// # Ok::<(), subproblem_classics::Error>(())
/// ```
pub fn solve(nums: &[i128], target: i128, limit: usize, budget: &Budget) -> Result<Matches> {
    crate::error::require_positive("solutions", limit as u64)?;
    let sizes = nums.iter().map(|num| num.unsigned_abs());
    if sizes.clone().fold(0, u128::saturating_add) > LARGEST_TOTAL {
        let reason = "must total at most 2^126 (about 10^38), ignoring signs";
        return Err(Error::invalid("nums", reason));
    }
    budget.admit(nums.len() as u128, bytes_of::<[u128; 4]>(nums.len()))?;

    // Totals are measured from the nearer extreme: the sum of the negative amounts, or that of the
    // positive ones. Every change from there is in one direction, so only sizes matter.
    let extreme = |sign| nums.iter().filter(|num| num.signum() == sign).sum::<i128>();
    let (least, most) = (extreme(-1), extreme(1));
    let is_from_least = target.abs_diff(least) <= target.abs_diff(most);
    let (origin, sign) = if is_from_least {
        (least, -1)
    } else {
        (most, 1)
    };
    let chosen = |changed: Vec<usize>| {
        let mut is_chosen: Vec<bool> = nums.iter().map(|num| num.signum() == sign).collect();
        changed
            .into_iter()
            .for_each(|index| is_chosen[index] ^= true);
        (0..nums.len())
            .filter(|&index| is_chosen[index])
            .collect::<Vec<usize>>()
    };
    let (found, stopped) = if (least..=most).contains(&target) {
        let sizes: Vec<u128> = sizes.collect();
        search(
            &sizes,
            target.abs_diff(origin),
            limit.saturating_add(1),
            budget,
        )?
    } else {
        (Found::nearest(Some(Vec::new()), Some(Vec::new())), None)
    };

    budget
        .check_memory(bytes_of::<usize>(found.matches.len()) * chosen(Vec::new()).len() as u128)?;
    let mut matches: Vec<Vec<usize>> = found.matches.into_iter().map(chosen).collect();
    if matches.len() > limit {
        // The answer stands without them, so a limit only ends the search for them.
        matches.extend(short::matches(nums, target, limit, budget).unwrap_or_default());
    }
    matches.sort_by(|a, b| (a.is_empty(), a.len(), a).cmp(&(b.is_empty(), b.len(), b)));
    matches.dedup();
    let has_more = stopped.is_none().then_some(matches.len() > limit);
    matches.truncate(limit);
    let misses = [found.below, found.above].into_iter().flatten().map(chosen);
    let misses = misses.map(|indexes| Nearest {
        total: indexes.iter().map(|&index| nums[index]).sum(),
        indexes,
    });
    let (mut below, mut above): (Vec<_>, Vec<_>) = misses.partition(|miss| miss.total < target);
    Ok(Matches {
        matches,
        has_more,
        below: below.pop(),
        above: above.pop(),
        stopped,
    })
}

/// Finds `wanted` matches, or all that there are, or those found before a limit was reached.
/// The target is at most the sum of the sizes.
fn search(
    sizes: &[u128],
    target: u128,
    wanted: usize,
    budget: &Budget,
) -> Result<(Found, Option<Error>)> {
    let unit = sizes.iter().fold(0, |unit, &size| gcd(size, unit));
    if unit > 1 {
        let sizes: Vec<u128> = sizes.iter().map(|size| size / unit).collect();
        if target.is_multiple_of(unit) {
            return search(&sizes, target / unit, wanted, budget);
        }
        let (mut under, _) = search(&sizes, target / unit, 1, budget)?;
        let Some(below) = under.matches.pop() else {
            return Ok((under, None));
        };
        let (mut over, _) = search(&sizes, target / unit + 1, 1, budget)?;
        return Ok((
            Found::nearest(Some(below), over.matches.pop().or(over.above)),
            None,
        ));
    }

    let listing = Listing::new(sizes, target, wanted);
    let mut guessed = BTreeSet::new();
    if listing.steps() > CHEAP {
        let bounds = Bounds::new(sizes, target);
        let guess = |total, wanted| guess(sizes, &bounds, total, wanted, listing.steps(), budget);
        let (below, above) = (bounds.at_most(target), bounds.at_least(target));
        if below == target {
            guessed = guess(target, wanted)?;
        } else if let Some(below) = guess(below, 1)?.pop_first()
            && let Some(above) = guess(above, 1)?.pop_first()
        {
            return Ok((Found::nearest(Some(below), Some(above)), None));
        }
    }
    if guessed.len() >= wanted {
        return Ok((Found::matches(guessed.into_iter().collect()), None));
    }
    match listing.run(budget) {
        Err(limit) if !guessed.is_empty() => {
            Ok((Found::matches(guessed.into_iter().collect()), Some(limit)))
        }
        outcome => Ok((outcome?, None)),
    }
}

/// Some matches, by methods that prove nothing when they fail, in well under `patience` steps.
/// A limit that is reached after the first match only ends the guessing.
fn guess(
    sizes: &[u128],
    bounds: &Bounds,
    target: u128,
    wanted: usize,
    patience: u128,
    budget: &Budget,
) -> Result<BTreeSet<Vec<usize>>> {
    let mut matches = BTreeSet::new();
    let mut outcome = cores::guess(
        sizes,
        bounds,
        target,
        wanted,
        patience,
        &mut matches,
        budget,
    );
    if outcome.is_ok() && patience > 8 * DIFFERENCING_STEPS {
        outcome = guess_by_differencing(sizes, target, wanted, &mut matches, budget);
    }
    match outcome {
        Err(limit) if matches.is_empty() => Err(limit),
        _ => Ok(matches),
    }
}

/// Finds a match, and then others that each lack one of its amounts.
fn guess_by_differencing(
    sizes: &[u128],
    target: u128,
    wanted: usize,
    matches: &mut BTreeSet<Vec<usize>>,
    budget: &Budget,
) -> Result<()> {
    let add_without = |left_out: Option<usize>,
                       matches: &mut BTreeSet<Vec<usize>>|
     -> Result<bool> {
        let is_usable =
            |&index: &usize| Some(index) != left_out && (1..=target).contains(&sizes[index]);
        let usable: Vec<usize> = (0..sizes.len()).filter(is_usable).collect();
        let nums: Vec<u128> = usable.iter().map(|&index| sizes[index]).collect();
        let found = differencing::guess(&nums, target, budget)?;
        Ok(found.is_some_and(|found| matches.insert(found.iter().map(|&at| usable[at]).collect())))
    };
    if matches.is_empty() {
        add_without(None, matches)?;
    }
    let mut failures = 0;
    for index in matches.first().cloned().unwrap_or_default() {
        if matches.len() >= wanted || failures == MOST_FAILURES {
            break;
        }
        failures += usize::from(!add_without(Some(index), matches)?);
    }
    Ok(())
}
