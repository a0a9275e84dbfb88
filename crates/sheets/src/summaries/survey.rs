//! Compares each row with the blocks of others that it might sum or average.

use std::collections::HashMap;

use super::labels::{self, Label};
use super::tally::{Figures, Fit, Shown, Tally};
use super::{Entry, Evidence};
use crate::Lines;
use crate::columns::Column;
use crate::header::fold;
use crate::items::Body;
use crate::numerals::places;

/// How many gaps and summaries a block may reach back over, unless it reaches to the end.
const MOST_OPEN_BLOCKS: usize = 32;

/// An item is seldom near the sum of so many others.
const MANY_ROWS: f64 = 4.0;

/// So many digits of one row seldom match by chance.
const TELLING_DIGITS: usize = 3;

/// An average in the midst of the items counts if so few sheets would have one by chance; or so
/// few, if it also shows more decimal places than its neighbours.
const RARE: f64 = 0.005;
const FAIRLY_RARE: f64 = 0.05;

pub(super) struct Survey {
    entries: Vec<Entry>,
    /// The size of the last digit that each column shows.
    steps: Vec<f64>,
    has_names: bool,
}

impl Survey {
    pub fn new(body: &Body, names: Option<usize>, kept: &Lines) -> Self {
        let rows = body.rows;
        let entry = |(index, label): (usize, Label)| {
            let shown = |column: &Column| {
                let number = column.read(rows, index, body.mark)?;
                Some(Shown {
                    value: number.as_f64()?,
                    step: 0.1_f64.powi(places(&number)),
                })
            };
            let quantity = body.quantities.as_ref().and_then(shown);
            Entry {
                label: if kept.contains(rows[index].line) {
                    Label::Kept
                } else {
                    label
                },
                figures: Figures {
                    numbers: body.measures.iter().map(shown).collect(),
                    quantity: quantity.map_or(1.0, |quantity| quantity.value),
                },
                follows_gap: index > 0 && rows[index - 1].end(body.origin) < rows[index].line,
                evidence: Evidence::None,
            }
        };
        let mut entries: Vec<Entry> = labels::all(body, names)
            .into_iter()
            .enumerate()
            .map(entry)
            .collect();
        // Where every row has a gap before it, the gaps mean nothing.
        if entries.iter().skip(1).all(|entry| entry.follows_gap) {
            entries
                .iter_mut()
                .for_each(|entry| entry.follows_gap = false);
        }
        let step = |column: usize| {
            let items = entries.iter().filter(|entry| entry.is_item());
            items
                .filter_map(|entry| Some(entry.figures.numbers[column]?.step))
                .fold(1.0, f64::min)
        };
        let steps = (0..body.measures.len()).map(step).collect();
        Self {
            entries,
            steps,
            has_names: names.is_some(),
        }
    }

    /// Gives each row its evidence.
    pub fn run(mut self, body: &Body, names: Option<usize>) -> Vec<Entry> {
        // A summary that is found changes the blocks of the others.
        for _ in 0..2 {
            let before = self.item_count();
            self.compare_with_blocks((0..body.rows.len()).collect());
            self.compare_with_blocks((0..body.rows.len()).rev().collect());
            self.compare_with_the_rest();
            if self.item_count() == self.entries.len() {
                break;
            }
            // Where there is one summary, there are likely to be more.
            let faint = self
                .entries
                .iter_mut()
                .filter(|entry| entry.evidence == Evidence::Faint);
            faint.for_each(|entry| entry.evidence = Evidence::Total);
            if self.item_count() == before {
                break;
            }
        }
        if let Some(names) = names {
            self.compare_with_categories(body, names);
        }
        self.entries
    }

    fn item_count(&self) -> usize {
        self.entries.iter().filter(|entry| entry.is_item()).count()
    }

    fn raise(&mut self, index: usize, evidence: Evidence) {
        self.entries[index].evidence = evidence.max(self.entries[index].evidence);
    }

    /// Compares each row with the blocks that end just before it, in this order.
    fn compare_with_blocks(&mut self, order: Vec<usize>) {
        let empty = Tally::new(self.steps.len());
        let mut blocks = vec![empty.clone()];
        // The label of the last summary, and the number of items since.
        let mut last_summary = None;
        for (place, &index) in order.iter().enumerate() {
            let next = order.get(place + 1).copied();
            let precedes_gap = next.is_some_and(|next| self.entries[index.max(next)].follows_gap);
            for block in blocks.iter().filter(|block| block.rows > 0.0) {
                let is_at_end =
                    precedes_gap || next.is_none_or(|next| !self.entries[next].is_item());
                let mut evidence = self.judge(index, block, is_at_end);
                // An average stands next to its block's total, on either side.
                let is_next_total =
                    |next| block.rows > 2.0 && self.judge(next, block, false) == Evidence::Total;
                if evidence < Evidence::Average
                    && self.judge(index, block, true) == Evidence::Average
                    && (matches!(last_summary, Some((_, 0)))
                        || next.is_some_and(is_next_total)
                        || self.is_rare_average(index, block))
                {
                    evidence = Evidence::Average;
                }
                // Equal items are common, so a plain name repeats one only after another such name.
                let may_repeat = self.entries[index].label <= Label::Missing
                    || last_summary == Some((Label::Plain, 1));
                if evidence != Evidence::Repeat || may_repeat {
                    self.raise(index, evidence);
                }
            }
            let entry = &self.entries[index];
            if entry.is_item() {
                blocks
                    .iter_mut()
                    .for_each(|block| block.add(&entry.figures, 1.0));
            }
            last_summary = match entry.is_item() {
                true => last_summary.map(|(label, items)| (label, items + 1)),
                false => Some((entry.label, 0)),
            };
            if (precedes_gap || !entry.is_item() || entry.evidence == Evidence::Faint)
                && blocks.last().is_some_and(|block| block.rows > 0.0)
            {
                if blocks.len() == MOST_OPEN_BLOCKS {
                    blocks.remove(1);
                }
                blocks.push(empty.clone());
            }
        }
    }

    /// Compares each row with all the others, among which sorting may have put it.
    fn compare_with_the_rest(&mut self) {
        let mut all = Tally::new(self.steps.len());
        self.entries
            .iter()
            .filter(|entry| entry.is_item())
            .for_each(|entry| all.add(&entry.figures, 1.0));
        for index in 0..self.entries.len() {
            let entry = &self.entries[index];
            if entry.is_item() {
                all.add(&entry.figures, -1.0);
            }
            let mut evidence = Evidence::None;
            if all.rows >= 2.0 {
                evidence = self.judge(index, &all, false);
                let as_last = self.judge(index, &all, true);
                if (as_last == Evidence::Total && all.rows >= MANY_ROWS)
                    || (as_last == Evidence::Average && self.is_rare_average(index, &all))
                {
                    evidence = as_last;
                }
            }
            let is_outermost = index == 0 || index + 1 == self.entries.len();
            if is_outermost
                && all.rows > 2.0
                && self.digits(index) >= TELLING_DIGITS
                && self.judge(index, &all.clone().halved(), false) == Evidence::Total
            {
                evidence = Evidence::Total;
            }
            self.raise(index, evidence);
            if self.entries[index].is_item() {
                all.add(&self.entries[index].figures, 1.0);
            }
        }
    }

    /// Compares each row with the items that have its name in another column.
    fn compare_with_categories(&mut self, body: &Body, names: usize) {
        let is_other = |&column: &usize| {
            column != names && body.measures.iter().all(|own| own.place != column)
        };
        for column in (0..body.header.row.cells.len()).filter(is_other) {
            let mut categories: HashMap<String, Tally> = HashMap::new();
            for (row, entry) in
                std::iter::zip(body.rows, &self.entries).filter(|(_, entry)| entry.is_item())
            {
                let category = row.cell(column);
                if category.contains(char::is_alphabetic) && category != row.cell(names) {
                    let tally = categories
                        .entry(fold(category))
                        .or_insert_with(|| Tally::new(self.steps.len()));
                    tally.add(&entry.figures, 1.0);
                }
            }
            for (index, row) in body
                .rows
                .iter()
                .enumerate()
                .filter(|_| !categories.is_empty())
            {
                if let Some(tally) = categories.get(&labels::subject(row.cell(names))) {
                    self.raise(index, self.judge(index, tally, true));
                }
            }
        }
    }

    fn neighbours(&self, index: usize) -> impl Iterator<Item = &Figures> {
        let entries = [index.checked_sub(1), Some(index + 1)]
            .into_iter()
            .filter_map(|at| self.entries.get(at?));
        entries
            .filter(|entry| entry.is_item())
            .map(|entry| &entry.figures)
    }

    /// Whether chance would seldom put one of the sheet's rows so near a block's average.
    fn is_rare_average(&self, index: usize, block: &Tally) -> bool {
        let figures = &self.entries[index].figures;
        let finest = |figures: &Figures| {
            figures
                .numbers
                .iter()
                .flatten()
                .map(|number| number.step)
                .fold(1.0, f64::min)
        };
        let is_finer = self
            .neighbours(index)
            .all(|other| finest(figures) < finest(other));
        block.chance_of_average(figures) * self.entries.len() as f64
            <= if is_finer { FAIRLY_RARE } else { RARE }
    }

    fn digits(&self, index: usize) -> usize {
        self.entries[index]
            .figures
            .numbers
            .iter()
            .flatten()
            .map(Shown::digits)
            .sum()
    }

    /// The less that a row's label and place say, the better its numbers must match.
    fn judge(&self, index: usize, block: &Tally, is_at_end: bool) -> Evidence {
        let Entry { label, figures, .. } = &self.entries[index];
        let fits = block.fits(figures, &self.steps);
        let Some(as_total) = fits.clone().map(|[total, _]| total).min() else {
            return Evidence::None;
        };
        let as_either = fits
            .clone()
            .map(|[total, average]| total.max(average))
            .min()
            .unwrap_or(Fit::Far);
        if *label <= Label::EndsInTotal {
            return if as_either >= Fit::Rounded {
                Evidence::Total
            } else {
                Evidence::None
            };
        }
        let numbers = figures.numbers.iter().flatten();
        let columns = numbers.clone().zip(fits.map(|[total, _]| total));
        let mut sums = columns.filter(|(number, _)| number.value != 0.0);
        if is_at_end
            && block.rows > 2.0
            && numbers.clone().count() > 1
            && sums
                .clone()
                .any(|(number, fit)| fit == Fit::Exact && number.value > block.rows)
        {
            // One column is summed, whatever the others hold.
            return Evidence::Total;
        }
        if as_either == Fit::Far || sums.clone().next().is_none() {
            return Evidence::None;
        }
        if block.rows == 1.0 {
            return if as_total == Fit::Exact {
                Evidence::Repeat
            } else {
                Evidence::None
            };
        }
        let stands_out = is_at_end || *label <= Label::Missing;
        let is_long = |number: &Shown| number.value.abs() >= 10.0 * number.step;
        let is_total = if numbers.clone().count() > 1 {
            let enough = if stands_out { Fit::Close } else { Fit::Exact };
            as_total >= Fit::Close
                || (as_total >= Fit::Rounded
                    && sums.any(|(number, fit)| fit >= enough && is_long(number)))
        } else {
            let has_cents = numbers.clone().any(|number| number.step < 1.0);
            (as_total == Fit::Exact
                && (self.has_names || stands_out || block.rows > 2.0 || has_cents))
                || (as_total == Fit::Close && (stands_out || has_cents))
        };
        let has_twin = || {
            self.neighbours(index)
                .any(|other| other.numbers == figures.numbers)
        };
        let is_alone = numbers.clone().count() == 1;
        let is_telling_average =
            || !is_alone || *label <= Label::Missing || block.chance_of_average(figures) <= RARE;
        if is_total
            && !stands_out
            && (block.rows == 2.0 || is_alone)
            && !numbers.clone().any(is_long)
        {
            Evidence::Faint
        } else if is_total || (as_total >= Fit::Rough && stands_out && block.rows >= MANY_ROWS) {
            Evidence::Total
        } else if as_either >= Fit::Close && stands_out && !has_twin() && is_telling_average() {
            Evidence::Average
        } else if as_total >= Fit::Comparable && is_at_end {
            Evidence::Large
        } else {
            Evidence::None
        }
    }
}
