//! The simplex method's basis: the prices, and the conditions that fix them.

use std::iter::zip;

/// A condition that the prices satisfy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entry {
    /// This row's price is 0.
    Slack(usize),
    /// Two positions of a class are equally profitable, so the relaxation may mix them.
    Tie { class: usize, key: i64, other: i64 },
    /// A tie of which a branch has removed one side. It leaves the basis unless its share is 0.
    Stale,
}

/// What a child starts from.
#[derive(Clone, Debug)]
pub(super) struct Basis {
    pub prices: Vec<f64>,
    pub entries: Vec<Entry>,
    /// Row after row.
    pub inverse: Vec<f64>,
}

impl Basis {
    pub fn diagonal(prices: Vec<f64>, entry: fn(usize) -> Entry) -> Self {
        let rows = prices.len();
        let cells = (0..rows * rows).map(|cell| f64::from(cell % (rows + 1) == 0));
        Self {
            prices,
            entries: (0..rows).map(entry).collect(),
            inverse: cells.collect(),
        }
    }

    pub fn row(&self, place: usize) -> &[f64] {
        &self.inverse[place * self.prices.len()..][..self.prices.len()]
    }

    /// The places of a class's ties.
    pub fn ties(&self, of: usize) -> impl Iterator<Item = usize> {
        let is_tie = move |entry| matches!(entry, Entry::Tie { class, .. } if class == of);
        (0..self.entries.len()).filter(move |&place| is_tie(self.entries[place]))
    }

    pub fn pivot(&mut self, place: usize, entry: Entry, column: &[f64]) {
        let rows = column.len();
        let divisor = dot(self.row(place), column);
        for cell in &mut self.inverse[place * rows..][..rows] {
            *cell /= divisor;
        }
        for other in (0..rows).filter(|&other| other != place) {
            let factor = dot(self.row(other), column);
            for row in 0..rows {
                self.inverse[other * rows + row] -= factor * self.inverse[place * rows + row];
            }
        }
        self.entries[place] = entry;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.inverse[..]) + size_of_val(&self.entries[..]) + size_of::<Self>()
    }
}

#[inline]
pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    zip(left, right).map(|(left, right)| left * right).sum()
}
