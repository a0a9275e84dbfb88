//! The linear relaxation, solved by a dual simplex method with generalised upper bounds.
//!
//! Put a price of at least 0 on each row, and call a position's value less the price of its
//! weights its *profit*. No packing is worth more than the price of all the room plus the best
//! profit of each class. That holds for any prices, so [`Relaxation::bound`] is sound however
//! inexact the simplex method is: it only has to allow for its own rounding.
//!
//! Each class rests on a most profitable position, its *key*. The basis has one entry for each row,
//! however many classes there are, and a step passes every change of key that lowers the bound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::zip;

use super::basis::{Basis, Entry, dot};
use super::domain::{Domain, Span};
use super::model::{Class, Model};

/// Less than this counts as nothing. Each row is scaled so that its largest weight is about 1.
const TOLERANCE: f64 = 1e-9;

/// The steps allowed for each row, which ends any cycling.
const STEPS_PER_ROW: usize = 40;

/// A class that the relaxation leaves between positions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    pub class: usize,
    /// The last position of the lower part.
    pub after: i64,
    pub is_nearer_upper: bool,
}

/// Where, along a step, a position overtakes its class's key: the distance as bits, which sort as
/// the numbers do, then the class and the position.
type Breakpoint = Reverse<(u64, usize, i64)>;

pub(super) struct Relaxation {
    pub basis: Basis,
    /// The columns looked at so far.
    pub work: usize,
    classes: Vec<Class>,
    values: Vec<f64>,
    weights: Vec<f64>,
    scales: Vec<f64>,
    keys: Vec<i64>,
    /// The profit of a copy of each column of the open classes, as last computed.
    profits: Vec<f64>,
    /// The room that the keys leave.
    residual: Vec<f64>,
    direction: Vec<f64>,
    column: Vec<f64>,
    breakpoints: Vec<Breakpoint>,
}

impl Relaxation {
    pub fn new(model: &Model) -> Self {
        let (rows, columns) = (model.rows(), 0..model.values.len());
        let scale = |row: usize| {
            let weights = (columns.clone()).map(|column| model.weights(column)[row].unsigned_abs());
            1.0 / weights.fold(1, u128::max).next_power_of_two() as f64
        };
        let scales: Vec<f64> = (0..rows).map(scale).collect();
        let weights = (columns.clone()).flat_map(|column| zip(model.weights(column), &scales));
        Self {
            basis: Basis::diagonal(vec![0.0; rows], Entry::Slack),
            work: 0,
            classes: model.classes.clone(),
            values: model.values.iter().map(|&value| value as f64).collect(),
            weights: weights.map(|(&weight, by)| weight as f64 * by).collect(),
            keys: vec![0; model.classes.len()],
            profits: vec![0.0; columns.len()],
            residual: vec![0.0; rows],
            direction: vec![0.0; rows],
            column: vec![0.0; rows],
            breakpoints: Vec::new(),
            scales,
        }
    }

    #[inline]
    fn weights(&self, column: usize) -> &[f64] {
        &self.weights[column * self.scales.len()..][..self.scales.len()]
    }

    /// The profit of a copy of a column at the present prices.
    #[inline]
    pub fn profit(&self, column: usize) -> f64 {
        self.values[column] - dot(&self.basis.prices, self.weights(column))
    }

    /// Moves the prices towards the least bound on the open classes, or until it is below `needed`.
    pub fn optimise(&mut self, domain: &Domain, needed: f64) {
        self.retire_ties(domain);
        let mut estimate = self.bound(domain);
        self.find_residual(domain);
        let goal = needed - TOLERANCE * (1.0 + needed.abs());
        for _ in 0..STEPS_PER_ROW * self.scales.len() {
            if estimate < goal {
                return;
            }
            let Some((place, share)) = self.leaving() else {
                return;
            };
            estimate -= self.step(domain, place, share, estimate - goal);
        }
    }

    fn retire_ties(&mut self, domain: &Domain) {
        for entry in &mut self.basis.entries {
            if let Entry::Tie { class, key, other } = *entry {
                let (span, (low, high)) = (domain.spans[class], (key.min(other), key.max(other)));
                let is_inside = span.0 <= low && high <= span.1;
                if !is_inside {
                    *entry = Entry::Stale;
                }
            }
        }
    }

    /// A proven bound on the value of the open classes. It rests each on its best position.
    pub fn bound(&mut self, domain: &Domain) -> f64 {
        let (mut bound, mut magnitude) = (0.0, 0.0);
        for ((price, scale), &room) in zip(zip(&self.basis.prices, &self.scales), &domain.room) {
            bound += price * scale * room as f64;
            magnitude += price * scale * (room as f64).abs();
        }
        // No scaled weight is above 1, so this is at least the price of any column.
        let dearest: f64 = self.basis.prices.iter().sum();
        for &index in domain.open() {
            let (class, (low, high)) = (self.classes[index], domain.spans[index]);
            let (first, (last, most)) = (class.at(low).0, class.at(high));
            let (mut best, mut largest) = (first, 0.0);
            for column in first..last + 1 {
                self.profits[column] = self.profit(column);
                largest = self.values[column].max(largest);
                if self.profits[column] > self.profits[best] {
                    best = column;
                }
            }
            self.keys[index] = match class.is_choice {
                true => (best - class.first) as i64,
                false if self.profits[best] > 0.0 => high,
                false => low,
            };
            bound += self.profits[best] * class.at(self.keys[index]).1 as f64;
            magnitude += (largest + dearest) * most as f64;
            self.work += last + 1 - first;
        }
        // Each term passes through fewer roundings than this, of half an epsilon each. The other
        // half covers the differences of profits that `narrowed` takes.
        let roundings = domain.open().len() + 2 * self.scales.len() + 8;
        let bound = bound + magnitude * roundings as f64 * f64::EPSILON;
        if bound.is_finite() { bound } else { f64::MAX }
    }

    /// Just after [`Self::bound`]: a class's span, less the ends that would lower the bound by
    /// more than `slack`.
    pub fn narrowed(&self, index: usize, (mut low, mut high): Span, slack: f64) -> Span {
        let class = self.classes[index];
        if class.is_choice {
            let profit = |position| self.profits[class.at(position).0];
            let is_hopeless = |position| profit(self.keys[index]) - profit(position) > slack;
            while is_hopeless(low) {
                low += 1;
            }
            while is_hopeless(high) {
                high -= 1;
            }
            return (low, high);
        }
        let profit = self.profits[class.first];
        if profit.abs() * (high - low) as f64 > slack {
            let reach = ((slack / profit.abs()) as i64).min(high - low);
            if profit > 0.0 {
                low = high - reach;
            } else {
                high = low + reach;
            }
        }
        (low, high)
    }

    fn find_residual(&mut self, domain: &Domain) {
        for entry in &self.basis.entries {
            if let Entry::Tie { class, key, .. } = *entry {
                self.keys[class] = key;
            }
        }
        for ((residual, scale), &room) in zip(zip(&mut self.residual, &self.scales), &domain.room) {
            *residual = room as f64 * scale;
        }
        for &class in domain.open() {
            let (column, copies) = self.classes[class].at(self.keys[class]);
            let weights = &self.weights[column * self.scales.len()..];
            for (residual, weight) in zip(&mut self.residual, weights) {
                *residual -= weight * copies as f64;
            }
        }
    }

    fn share(&self, place: usize) -> f64 {
        dot(self.basis.row(place), &self.residual)
    }

    /// The entry whose share is the furthest from what it may be, by the steepest edge.
    fn leaving(&mut self) -> Option<(usize, f64)> {
        let places = 0..self.scales.len();
        for place in places.clone() {
            if let Entry::Tie { class, .. } = self.basis.entries[place] {
                let shares = self.basis.ties(class).map(|place| self.share(place));
                if shares.sum::<f64>() > 1.0 && self.share(place) > 0.0 {
                    self.swap_key(place);
                }
            }
        }
        let error = |place: usize| {
            let (share, row) = (self.share(place), self.basis.row(place));
            let is_stale = self.basis.entries[place] == Entry::Stale;
            let error = if is_stale { share.abs() } else { -share };
            (error / dot(row, row).sqrt(), place, share)
        };
        let worst = places.map(error).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (worst.0 > TOLERANCE).then_some((worst.1, worst.2))
    }

    /// Exchanges a tie's position with its class's key, so that the old key's share can be seen.
    fn swap_key(&mut self, place: usize) {
        let Entry::Tie { class, key, other } = self.basis.entries[place] else {
            return;
        };
        let rows = self.scales.len();
        for row in 0..rows {
            let cells = self.basis.ties(class).map(|tie| self.basis.row(tie)[row]);
            self.basis.inverse[place * rows + row] = -cells.sum::<f64>();
        }
        for entry in &mut self.basis.entries {
            match entry {
                Entry::Tie {
                    class: of,
                    key: old,
                    other: tied,
                } if *of == class => {
                    *old = other;
                    *tied = if *tied == other { key } else { *tied };
                }
                _ => {}
            }
        }
        self.find_column(class, other);
        self.move_key(class, other);
    }

    /// Sets `column` to the weights of a position less those of its class's key.
    fn find_column(&mut self, class: usize, position: i64) {
        let [(to, added), (from, removed)] =
            [position, self.keys[class]].map(|position| self.classes[class].at(position));
        for row in 0..self.scales.len() {
            self.column[row] =
                self.weights(to)[row] * added as f64 - self.weights(from)[row] * removed as f64;
        }
    }

    /// Moves a key, after [`Self::find_column`].
    fn move_key(&mut self, class: usize, position: i64) {
        self.keys[class] = position;
        zip(&mut self.residual, &self.column).for_each(|(room, weight)| *room -= weight);
    }

    /// The first position to overtake a class's key as the prices move in `direction`.
    #[inline]
    fn breakpoint(&self, index: usize, (low, high): Span) -> Option<Breakpoint> {
        let (class, key) = (self.classes[index], self.keys[index]);
        let line = |column| {
            (
                self.profit(column),
                -dot(&self.direction, self.weights(column)),
            )
        };
        let (profit, rise) = line(class.at(key).0);
        let crossing = |lag: f64, gain: f64, position| {
            let distance = if lag > 0.0 { lag / gain } else { 0.0 };
            (gain > TOLERANCE).then_some(Reverse((distance.to_bits(), index, position)))
        };
        if class.is_choice {
            let overtakes = |position| {
                let (own_profit, own_rise) = line(class.at(position).0);
                crossing(profit - own_profit, own_rise - rise, position)
            };
            (low..high + 1).filter_map(overtakes).max()
        } else if key == low {
            crossing(-profit, rise, high)
        } else {
            crossing(profit, -rise, low)
        }
    }

    /// Releases an entry, moves the prices while the bound falls, and gives how far it fell.
    fn step(&mut self, domain: &Domain, place: usize, share: f64, enough: f64) -> f64 {
        let row = self.basis.row(place);
        let factor = -share.signum() / dot(row, row).sqrt();
        zip(&mut self.direction, row).for_each(|(along, cell)| *along = cell * factor);
        self.basis.entries[place] = Entry::Stale;

        let falling = (0..self.scales.len()).filter(|&row| self.direction[row] < -TOLERANCE);
        let walls = falling.map(|row| (self.basis.prices[row] / -self.direction[row], row));
        let wall = walls.min_by(|a, b| a.0.total_cmp(&b.0));
        let mut breakpoints = std::mem::take(&mut self.breakpoints);
        breakpoints.clear();
        for &class in domain.open() {
            let (low, high) = domain.spans[class];
            self.work += self.classes[class].at(high).0 + 1 - self.classes[class].at(low).0;
            breakpoints.extend(self.breakpoint(class, (low, high)));
        }
        let mut breakpoints = BinaryHeap::from(breakpoints);

        let (mut slope, mut travelled, mut fall) = (share * factor, 0.0, 0.0);
        let entering = loop {
            let next = (breakpoints.pop())
                .map(|Reverse((bits, class, position))| (f64::from_bits(bits), class, position))
                .filter(|next| wall.is_none_or(|wall| next.0 < wall.0));
            // With nothing ahead the relaxation is infeasible, and the bound falls without end.
            let endless = travelled + 2.0 * ((enough - fall).max(0.0) + 1.0) / -slope;
            let stop = next.map(|next| next.0).or(wall.map(|wall| wall.0));
            let reached = stop.unwrap_or(endless).max(travelled);
            fall -= slope * (reached - travelled);
            travelled = reached;
            let Some((_, class, other)) = next else {
                break wall.map(|(_, row)| Entry::Slack(row));
            };
            self.find_column(class, other);
            slope -= dot(&self.direction, &self.column);
            if slope >= -TOLERANCE || self.basis.ties(class).next().is_some() {
                let key = self.keys[class];
                break Some(Entry::Tie { class, key, other });
            }
            self.move_key(class, other);
            breakpoints.extend(self.breakpoint(class, domain.spans[class]));
        };
        self.breakpoints = breakpoints.into_vec();

        for (price, along) in zip(&mut self.basis.prices, &self.direction) {
            *price = (*price + travelled * along).max(0.0);
        }
        if let Some(Entry::Slack(row)) = entering {
            self.column.fill(0.0);
            (self.column[row], self.basis.prices[row]) = (1.0, 0.0);
        }
        match entering {
            Some(entry) => self.basis.pivot(place, entry, &self.column),
            None => self.basis = Basis::diagonal(self.basis.prices.clone(), |_| Entry::Stale),
        }
        fall
    }

    /// Each tie as its class, its key, its other position, that one's share, and the share that
    /// amounts to a unit of weight.
    fn mixtures(&self) -> impl Iterator<Item = (usize, i64, i64, f64, f64)> {
        let entries = self.basis.entries.iter().enumerate();
        entries.filter_map(|(place, entry)| {
            let Entry::Tie { class, key, other } = *entry else {
                return None;
            };
            let (row, share) = (self.basis.row(place), self.share(place).clamp(0.0, 1.0));
            Some((class, key, other, share, dot(row, row).sqrt()))
        })
    }

    /// Just after [`Self::optimise`]: the class that is the furthest, by weight, from a position.
    pub fn split(&self) -> Option<Split> {
        let candidates = self
            .mixtures()
            .filter_map(|(class, key, other, share, norm)| {
                let length = (other - key) as f64;
                let (after, upper_share, steps) = if self.classes[class].is_choice {
                    let upper_share = if other > key { share } else { 1.0 - share };
                    (key.min(other), upper_share, 1.0)
                } else {
                    let moved = share * length;
                    (
                        key + moved.floor() as i64,
                        moved - moved.floor(),
                        length.abs(),
                    )
                };
                let distance = upper_share.min(1.0 - upper_share) / steps / norm;
                let is_nearer_upper = upper_share > 0.5;
                (distance > TOLERANCE).then_some((
                    distance,
                    Split {
                        class,
                        after,
                        is_nearer_upper,
                    },
                ))
            });
        let furthest = candidates.max_by(|a, b| a.0.total_cmp(&b.0));
        furthest.map(|(_, split)| split)
    }

    /// Just after [`Self::optimise`]: the position of each class that is nearest to the solution.
    pub fn nearest(&self, domain: &Domain) -> Vec<i64> {
        let mut positions: Vec<i64> = domain.spans.iter().map(|span| span.0).collect();
        for &class in domain.open() {
            positions[class] = self.keys[class];
        }
        self.mixtures()
            .for_each(|(class, key, ..)| positions[class] = key);
        for (class, key, other, share, _) in self.mixtures() {
            if !self.classes[class].is_choice {
                positions[class] = key + (share * (other - key) as f64).round() as i64;
            } else if share > 0.5 {
                positions[class] = other;
            }
        }
        positions
    }

    /// Just after [`Self::optimise`]: the number of items in the solution.
    pub fn count(&self, model: &Model) -> f64 {
        let size = |class: usize, position| {
            let (column, copies) = self.classes[class].at(position);
            model.size(column) as f64 * copies as f64
        };
        let keys = (self.keys.iter().enumerate()).map(|(class, &key)| size(class, key));
        let mixed = (self.mixtures())
            .map(|(class, key, other, share, _)| share * (size(class, other) - size(class, key)));
        keys.chain(mixed).sum()
    }
}
