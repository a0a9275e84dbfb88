//! An instance in the solvers' own terms: classes, each of which is set to one position.
//!
//! Every total of weights or of values is at most 2¹²³, so sums of a few cannot overflow.

use std::cmp::Reverse;
use std::iter::zip;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Constraints, Group, Limit};
use crate::knapsack::Item;
use crate::knapsack::word::Word;
use crate::{Error, Result};

/// A float holds any count up to this exactly.
const MOST_COPIES: u128 = 1 << 53;

/// How many better options each option of a group is compared with. One is enough for one limit.
const RIVALS: usize = 64;

/// One decision, whose positions run from 0 to `last`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Class {
    /// Its first column.
    pub first: usize,
    pub last: i64,
    /// Whether a position picks one of several columns, and not so many copies of one.
    pub is_choice: bool,
}

impl Class {
    /// The column that a position takes, and how many copies of it.
    #[inline]
    pub fn at(&self, position: i64) -> (usize, i64) {
        if self.is_choice {
            (self.first + position as usize, 1)
        } else {
            (self.first, position)
        }
    }

    pub fn columns(&self) -> Range<usize> {
        self.first..self.at(self.last).0 + 1
    }
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub classes: Vec<Class>,
    /// One for each row. A row is a limit that can bind.
    pub capacities: Vec<i128>,
    /// One for each column, in multiples of `value_unit`.
    pub values: Vec<i128>,
    pub value_unit: u128,
    /// Column after column.
    weights: Vec<i128>,
    /// The equal items that make up each column, with their copies. Choosing nothing has none.
    sources: Vec<Vec<(usize, u128)>>,
}

impl Model {
    /// It is `None` if a group that requires an item has none that fits.
    pub fn new(items: &[Item], capacity: u128, constraints: &Constraints) -> Result<Option<Self>> {
        let weights = items.iter().map(|item| item.weight).collect();
        let first = Limit { weights, capacity };
        let limits: Vec<&Limit> = [&first].into_iter().chain(&constraints.limits).collect();
        let mut builder = Builder::new(items, limits)?;
        let ungrouped = ungrouped(items.len(), &constraints.groups)?;
        builder.add_ungrouped(&ungrouped)?;
        let is_possible = (constraints.groups.iter()).all(|group| builder.add_group(group));
        is_possible.then(|| builder.finish()).transpose()
    }

    pub fn rows(&self) -> usize {
        self.capacities.len()
    }

    pub fn weights(&self, column: usize) -> &[i128] {
        &self.weights[column * self.rows()..][..self.rows()]
    }

    /// The number of items in one copy of a column.
    pub fn size(&self, column: usize) -> i128 {
        (!self.sources[column].is_empty()).into()
    }

    /// The most that the values, or the weights of any row, can total.
    pub fn largest_total(&self) -> i128 {
        let rows = (0..self.rows()).map(|row| self.total(|column| self.weights(column)[row]));
        rows.fold(self.total(|column| self.values[column]), i128::max)
    }

    /// The most that a measure of the columns can total.
    pub fn total(&self, measure: impl Fn(usize) -> i128) -> i128 {
        let most = |class: &Class| {
            let largest = class.columns().map(&measure).max().unwrap_or(0);
            largest.saturating_mul(class.at(class.last).1.into())
        };
        self.classes.iter().map(most).fold(0, i128::saturating_add)
    }

    /// The same model with a further row: `sign` times the number of items is at most `capacity`.
    pub fn with_count_row(&self, sign: i128, capacity: i128) -> Self {
        let extended = |column| {
            let weights = self.weights(column).iter().copied();
            weights.chain([sign * self.size(column)])
        };
        Self {
            weights: (0..self.values.len()).flat_map(extended).collect(),
            capacities: [&self.capacities[..], &[capacity]].concat(),
            ..self.clone()
        }
    }

    /// Puts the columns in this order, which must keep each within its class.
    pub fn reorder(&mut self, order: &[usize]) {
        let weights = order.iter().flat_map(|&column| self.weights(column));
        self.weights = weights.copied().collect();
        self.values = order.iter().map(|&column| self.values[column]).collect();
        let take = |&column: &usize| std::mem::take(&mut self.sources[column]);
        self.sources = order.iter().map(take).collect();
    }

    /// Adds so many `times` a position's weights to the `room` in each row, and gives its value.
    pub fn release(&self, class: usize, position: i64, times: i128, room: &mut [i128]) -> i128 {
        let (column, copies) = self.classes[class].at(position);
        for (room, weight) in zip(room, self.weights(column)) {
            *room += times * i128::from(copies) * weight;
        }
        i128::from(copies) * self.values[column]
    }

    /// The items that some positions take, in order, each with its copies.
    pub fn copies(&self, positions: &[i64]) -> Vec<(usize, u128)> {
        let mut taken = Vec::new();
        for (class, &position) in zip(&self.classes, positions) {
            let (column, copies) = class.at(position);
            let mut wanted = copies.unsigned();
            for &(item, available) in &self.sources[column] {
                let copies = wanted.min(available);
                wanted -= copies;
                taken.extend((copies > 0).then_some((item, copies)));
            }
        }
        taken.sort_unstable();
        taken
    }
}

/// The items that are in no group.
fn ungrouped(count: usize, groups: &[Group]) -> Result<Vec<usize>> {
    let mut is_grouped = vec![false; count];
    for &member in groups.iter().flat_map(|group| &group.members) {
        let fault = match is_grouped
            .get_mut(member)
            .map(|seen| std::mem::replace(seen, true))
        {
            Some(false) => continue,
            Some(true) => format!("name the item at index {member} twice"),
            None => format!("name index {member}, but there are {count} items"),
        };
        return Err(Error::invalid("groups", fault));
    }
    Ok((0..count).filter(|&item| !is_grouped[item]).collect())
}

struct Builder<'a> {
    items: &'a [Item],
    limits: Vec<&'a Limit>,
    classes: Vec<Class>,
    sources: Vec<Vec<(usize, u128)>>,
}

impl<'a> Builder<'a> {
    fn new(items: &'a [Item], limits: Vec<&'a Limit>) -> Result<Self> {
        if let Some(limit) = limits
            .iter()
            .find(|limit| limit.weights.len() != items.len())
        {
            let (expected, found) = (items.len(), limit.weights.len());
            let reason = format!("must number {expected} in each limit, but one has {found}");
            return Err(Error::invalid("weights", reason));
        }
        Ok(Self {
            items,
            limits,
            classes: Vec::new(),
            sources: Vec::new(),
        })
    }

    fn weights(&self, item: usize) -> impl Iterator<Item = u128> {
        self.limits.iter().map(move |limit| limit.weights[item])
    }

    /// The most copies of an item that fit, however many there are.
    fn room_for(&self, item: usize) -> u128 {
        let fitting = |limit: &&Limit| limit.capacity.checked_div(limit.weights[item]);
        let fitting = self.limits.iter().filter_map(fitting);
        fitting.min().unwrap_or(Item::UNLIMITED)
    }

    /// Makes a class of each set of equal items, so that no search tells them apart.
    fn add_ungrouped(&mut self, ungrouped: &[usize]) -> Result<()> {
        let mut class_of = FxHashMap::default();
        for &index in ungrouped {
            let (item, room) = (self.items[index], self.room_for(index));
            let copies = item.quantity.min(room);
            if item.value == 0 || copies == 0 {
                continue;
            }
            let measures: Vec<u128> = self.weights(index).chain([item.value]).collect();
            let class = *class_of.entry(measures).or_insert(self.classes.len());
            if class == self.classes.len() {
                self.add_class(false, vec![Vec::new()]);
            }
            let class = &mut self.classes[class];
            let total = copies.saturating_add(class.last.unsigned()).min(room);
            if total > MOST_COPIES {
                let reason = format!("let over 2^53 copies of the item at index {index} fit");
                return Err(Error::invalid("quantities", reason));
            }
            class.last = total as i64;
            self.sources[class.first].push((index, copies));
        }
        Ok(())
    }

    /// Makes a class of the members that no other is better than. Fails if there is no option.
    fn add_group(&mut self, group: &Group) -> bool {
        let is_available = |&item: &usize| self.items[item].quantity.min(self.room_for(item)) > 0;
        let mut members: Vec<usize> = group.members.iter().copied().filter(is_available).collect();
        members.retain(|&item| group.is_required || self.items[item].value > 0);
        members.sort_by_key(|&item| {
            let weight = self.weights(item).fold(0, u128::saturating_add);
            (Reverse(self.items[item].value), weight)
        });
        let mut options: Vec<Vec<(usize, u128)>> = Vec::new();
        for item in members {
            let is_lighter = |rival: &Vec<(usize, u128)>| {
                zip(self.weights(rival[0].0), self.weights(item)).all(|(rival, own)| rival <= own)
            };
            if !options.iter().rev().take(RIVALS).any(is_lighter) {
                options.push(vec![(item, 1)]);
            }
        }
        options.extend((!group.is_required).then(Vec::new));
        let is_possible = !options.is_empty();
        if is_possible {
            self.add_class(true, options);
        }
        is_possible
    }

    fn add_class(&mut self, is_choice: bool, columns: Vec<Vec<(usize, u128)>>) {
        self.classes.push(Class {
            first: self.sources.len(),
            last: columns.len() as i64 - 1,
            is_choice,
        });
        self.sources.extend(columns);
    }

    /// Drops the limits that cannot bind, and divides each row by its common factor.
    fn finish(self) -> Result<Model> {
        let mut model = Model {
            classes: self.classes,
            capacities: Vec::new(),
            values: Vec::new(),
            value_unit: 1,
            weights: Vec::new(),
            sources: self.sources,
        };
        let values: Vec<u128> = self.items.iter().map(|item| item.value).collect();
        let values = Row::new(&model, "values", &values)?;
        let mut rows = Vec::new();
        for limit in self.limits {
            let row = Row::new(&model, "weights", &limit.weights)?;
            if limit.capacity / row.unit < row.total {
                model.capacities.push((limit.capacity / row.unit) as i128);
                rows.push(row.entries);
            }
        }
        if rows.is_empty() {
            model.capacities.push(0);
            rows.push(vec![0; model.sources.len()]);
        }
        let column = |column| rows.iter().map(move |row: &Vec<i128>| row[column]);
        model.weights = (0..model.sources.len()).flat_map(column).collect();
        (model.values, model.value_unit) = (values.entries, values.unit);
        Ok(model)
    }
}

/// One measure of each column, in multiples of a common `unit`.
struct Row {
    entries: Vec<i128>,
    unit: u128,
    total: u128,
}

impl Row {
    fn new(model: &Model, argument: &'static str, of_items: &[u128]) -> Result<Self> {
        let entry = |sources: &Vec<(usize, u128)>| {
            let measure = sources.first().map_or(0, |&(item, _)| of_items[item]);
            i128::try_from(measure).unwrap_or(i128::MAX)
        };
        let entries: Vec<i128> = model.sources.iter().map(entry).collect();
        let total = model.total(|column| entries[column]).unsigned();
        crate::knapsack::check_total(argument, total)?;
        let unit = entries.iter().copied().fold(0, Word::gcd).max(1);
        Ok(Self {
            entries: entries.iter().map(|entry| entry / unit).collect(),
            unit: unit.unsigned(),
            total: total / unit.unsigned(),
        })
    }
}

/// The best packing so far, and a bound on those that beat it.
#[derive(Debug)]
pub(super) struct Incumbent {
    /// It is -1 until there is a packing.
    pub value: i128,
    pub positions: Option<Vec<i64>>,
    pub bound: i128,
}

impl Incumbent {
    pub fn none() -> Self {
        Self {
            value: -1,
            positions: None,
            bound: i128::INFINITY,
        }
    }

    /// Keeps a position for each class if, in exact arithmetic, they fit and are the best so far.
    pub fn offer(&mut self, model: &Model, positions: &[i64]) {
        let mut room = model.capacities.clone();
        let take = |(class, &position)| model.release(class, position, -1, &mut room);
        let value: i128 = positions.iter().enumerate().map(take).sum();
        if value > self.value && room.iter().all(|&room| room >= 0) {
            (self.value, self.positions) = (value, Some(positions.to_vec()));
        }
    }

    pub fn tighten(&mut self, bound: i128) {
        self.bound = self.bound.min(bound);
    }

    pub fn is_closed(&self) -> bool {
        self.bound <= self.value
    }
}
