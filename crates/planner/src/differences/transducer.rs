//! The differences that a grid can hold, and what a cell makes of each pair of them.
//!
//! ```text
//! diagonal ── across ──▶ above
//!    │                     │
//!   down              cell − across
//!    ▼                     ▼
//!  left ── cell − down ─▶ cell        (with the diagonal as zero)
//! ```

use std::collections::BTreeSet;

use super::cell::{CellFunction, operands};

/// The most differences in each direction. A set that is still growing here seldom stops.
const MOST_DIFFERENCES: usize = 100;
/// The largest magnitude of anything that a cell computes from differences.
const LARGEST: u64 = 1 << 15;

/// What one cell does.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    /// The differences across and down that enter it.
    pub entering: [i64; 2],
    /// Bit k is the outcome of test k.
    pub outcomes: usize,
    /// The cell less its diagonal neighbour.
    pub cell: i64,
}

impl Transition {
    /// The differences across and down that leave the cell.
    pub fn leaving(self) -> [i64; 2] {
        [self.cell - self.entering[1], self.cell - self.entering[0]]
    }
}

pub struct Transducer {
    /// The differences across and down, each in order. No transition leads out of them.
    pub differences: [Vec<i64>; 2],
    /// One for each pair of differences and each set of outcomes.
    pub transitions: Vec<Transition>,
    pub tests: usize,
    /// The largest magnitude of a difference, or of a value that meets a cell, in any transition.
    pub largest: i64,
}

impl Transducer {
    /// Closes the differences of the two borders under the function, if they stay few and small.
    pub fn new(function: &CellFunction, across: &[i64], down: &[i64]) -> Option<Self> {
        let mut meets_cell = vec![false; function.terms.len()];
        for id in (0..function.terms.len()).filter(|&id| function.reads_cells(id)) {
            operands(function.terms[id])
                .chain([id])
                .for_each(|term| meets_cell[term] = true);
        }
        let mut pending: BTreeSet<(usize, i64)> = BTreeSet::new();
        for (direction, border) in [across, down].into_iter().enumerate() {
            for &difference in border {
                pending.insert((direction, difference));
                (pending.len() <= 2 * MOST_DIFFERENCES).then_some(())?;
            }
        }
        let (mut seen, mut differences) = (pending.clone(), [Vec::new(), Vec::new()]);
        let (mut transitions, mut values, mut largest) = (Vec::new(), Vec::new(), 0);
        // Each pair is tried once: when the later of its two differences is taken in.
        while let Some((direction, difference)) = pending.pop_first() {
            largest = difference.unsigned_abs().max(largest);
            differences[direction].push(difference);
            (differences[direction].len() <= MOST_DIFFERENCES && largest <= LARGEST)
                .then_some(())?;
            for &other in &differences[1 - direction] {
                let mut entering = [other; 2];
                entering[direction] = difference;
                for outcomes in 0..1 << function.tests.len() {
                    function.apply(entering, outcomes, &mut values);
                    for (value, _) in values.iter().zip(&meets_cell).filter(|(_, meets)| **meets) {
                        largest = (*value)?.unsigned_abs().max(largest);
                    }
                    let cell = values[function.result].filter(|_| largest <= LARGEST)?;
                    let transition = Transition {
                        entering,
                        outcomes,
                        cell,
                    };
                    let leaving = transition.leaving().into_iter().enumerate();
                    pending.extend(leaving.filter(|&found| seen.insert(found)));
                    transitions.push(transition);
                }
            }
        }
        differences.iter_mut().for_each(|set| set.sort_unstable());
        Some(Self {
            differences,
            transitions,
            tests: function.tests.len(),
            largest: largest as i64,
        })
    }
}
