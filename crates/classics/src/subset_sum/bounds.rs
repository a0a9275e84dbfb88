//! Totals that cannot be made, by the count of the amounts and by a remainder.
//!
//! A total of k amounts lies between the k smallest and the k largest. If most amounts leave one
//! remainder, as prices that end in .99 do, it also leaves k times that, but for what the
//! exceptions can add.

use num_integer::gcd;

/// The largest modulus whose remainders are tabulated.
const LARGEST_MODULUS: u128 = 1 << 20;

/// How many amounts are asked for a common remainder at once, and how often.
const SAMPLE_SIZE: usize = 8;
const SAMPLES: usize = 32;

/// The work allowed for tabulating remainders, in cells.
const MOST_CELLS: usize = 1 << 26;

pub(super) struct Bounds {
    /// The indexes of the amounts above 0, smallest first.
    pub order: Vec<usize>,
    /// The sum of the first so many of those.
    prefixes: Vec<u128>,
    remainders: Remainders,
}

impl Bounds {
    pub fn new(sizes: &[u128], target: u128) -> Self {
        let mut order: Vec<usize> = (0..sizes.len()).filter(|&index| sizes[index] > 0).collect();
        order.sort_by_key(|&index| sizes[index]);
        let mut prefixes = vec![0];
        for &index in &order {
            prefixes.push(prefixes[prefixes.len() - 1] + sizes[index]);
        }
        let fitting = order
            .iter()
            .map(|&index| sizes[index])
            .take_while(|&size| size <= target);
        let pattern = common_remainder(&fitting.collect::<Vec<_>>());
        let remainders =
            pattern.and_then(|(modulus, usual)| Remainders::new(sizes, &order, modulus, usual));
        Self {
            order,
            prefixes,
            remainders: remainders.unwrap_or_else(Remainders::trivial),
        }
    }

    /// Places in `order` whose amounts can add every remainder that any can.
    pub fn exceptions(&self) -> &[usize] {
        &self.remainders.exceptions
    }

    /// The sum of so many amounts in order, from a place.
    pub fn window(&self, start: usize, count: usize) -> u128 {
        self.prefixes[start + count] - self.prefixes[start]
    }

    /// The least and the greatest total of so many amounts.
    fn range(&self, count: usize) -> (u128, u128) {
        (
            self.prefixes[count],
            self.window(self.order.len() - count, count),
        )
    }

    /// The numbers of amounts that could make a total, ascending.
    pub fn counts(&self, total: u128) -> Vec<usize> {
        let is_possible = |&count: &usize| {
            let (least, most) = self.range(count);
            (least..=most).contains(&total) && self.remainders.gaps(total, count).0 == 0
        };
        (0..=self.order.len()).filter(is_possible).collect()
    }

    /// No total lies above this and at or below the target.
    pub fn at_most(&self, target: u128) -> u128 {
        let greatest = |count| {
            let (least, most) = self.range(count);
            let total = target.min(most);
            total
                .checked_sub(self.remainders.gaps(total, count).0)
                .filter(|&total| total >= least)
        };
        (0..=self.order.len())
            .filter_map(greatest)
            .max()
            .unwrap_or(0)
    }

    /// No total lies below this and at or above the target, which is at most the sum of all.
    pub fn at_least(&self, target: u128) -> u128 {
        let lowest = |count| {
            let (least, most) = self.range(count);
            let total = target.max(least);
            Some(total + self.remainders.gaps(total, count).1).filter(|&total| total <= most)
        };
        (0..=self.order.len())
            .filter_map(lowest)
            .min()
            .unwrap_or(target)
    }
}

/// The modulus and the remainder that samples of the amounts most often share.
fn common_remainder(sizes: &[u128]) -> Option<(u128, u128)> {
    let stride = sizes.len().div_ceil(SAMPLE_SIZE);
    let pattern = |start: usize| {
        let sample = sizes[start..].iter().step_by(stride);
        let modulus = sample.fold(0, |modulus, size| gcd(size - sizes[start], modulus));
        (2..=LARGEST_MODULUS)
            .contains(&modulus)
            .then(|| (modulus, sizes[start] % modulus))
    };
    let starts = (0..stride).step_by(stride.div_ceil(SAMPLES).max(1));
    let mut patterns: Vec<(u128, u128)> = starts.filter_map(pattern).collect();
    patterns.sort_unstable();
    let commonest = patterns
        .chunk_by(|a, b| a == b)
        .max_by_key(|same| same.len());
    commonest.map(|same| same[0])
}

struct Remainders {
    modulus: u128,
    usual: u128,
    /// What the exceptions can add to a total's remainder, ascending from 0 to the modulus.
    additions: Vec<u128>,
    exceptions: Vec<usize>,
}

impl Remainders {
    fn trivial() -> Self {
        Self {
            modulus: 1,
            usual: 0,
            additions: vec![0, 1],
            exceptions: Vec::new(),
        }
    }

    /// An amount that adds no new remainder only permutes them, and goes on doing so whatever is
    /// added later, so it is no exception.
    fn new(sizes: &[u128], order: &[usize], modulus: u128, usual: u128) -> Option<Self> {
        let mut made = vec![false; modulus as usize];
        made[0] = true;
        let mut adds_none = made.clone();
        let (mut exceptions, mut cells) = (Vec::new(), 0);
        for (place, &index) in order.iter().enumerate() {
            let addition = ((sizes[index] + modulus - usual) % modulus) as usize;
            if adds_none[addition] {
                continue;
            }
            cells += made.len();
            if cells > MOST_CELLS {
                return None;
            }
            let mut next = made.clone();
            next.rotate_right(addition);
            if next == made {
                adds_none[addition] = true;
            } else {
                std::iter::zip(&mut made, next).for_each(|(made, next)| *made |= next);
                exceptions.push(place);
            }
        }
        let additions = (0..=modulus)
            .filter(|addition| made[(addition % modulus) as usize])
            .collect();
        Some(Self {
            modulus,
            usual,
            additions,
            exceptions,
        })
    }

    /// How far down and up from a total the nearest are whose remainder so many amounts can leave.
    fn gaps(&self, total: u128, count: usize) -> (u128, u128) {
        let needed = (total + count as u128 * (self.modulus - self.usual)) % self.modulus;
        match self.additions.binary_search(&needed) {
            Ok(_) => (0, 0),
            Err(next) => (
                needed - self.additions[next - 1],
                self.additions[next] - needed,
            ),
        }
    }
}
