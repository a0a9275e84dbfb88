//! Tells the items from the rows that sum or average them.
//!
//! There are two kinds of evidence: a row's [`Label`], and whether its numbers add up. A row with
//! both is skipped. A row with one is in doubt, and the user is asked. Numbers can add up by chance,
//! so a row is compared only with the blocks that a person would sum: those that reach from it to
//! an end of the sheet, a gap or another summary; all the other rows; and a category that it names.

mod labels;
mod tally;

use std::collections::HashMap;

use crate::columns::Column;
use crate::header::fold;
use crate::items::Body;
use crate::numerals::places;
use crate::remark::{listed, quoted, skipped};
use crate::{Lines, Remark};
use labels::Label;
use tally::{Figures, Fit, Shown, Tally};

/// How many gaps and summaries a block may reach back over, unless it reaches to the end.
const MOST_OPEN_BLOCKS: usize = 32;

/// An item is seldom near the sum of so many others.
const MANY_ROWS: f64 = 4.0;

/// So many digits seldom match by chance, even among many rows; and so many, in one row.
const TELLING_DIGITS: usize = 6;
const FAIRLY_TELLING_DIGITS: usize = 3;

/// How a row's numbers stand to a block, from the weakest evidence to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    /// It is of about the size of the block's sum, and ends it.
    Large,
    /// It repeats the block's only row.
    Repeat,
    Average,
    Total,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Item,
    Summary,
    Doubtful(&'static str),
}

impl Verdict {
    fn new(label: Label, evidence: Evidence) -> Self {
        const UNMATCHED: &str = "is named like a total or an average, but is not that of any rows";
        match (label, evidence) {
            (Label::Kept | Label::Serial, _) => Self::Item,
            (Label::Formula, _) => Self::Summary,
            (Label::Summary | Label::EndsInTotal, Evidence::None | Evidence::Large) => {
                Self::Doubtful(UNMATCHED)
            }
            (Label::Summary | Label::EndsInTotal, _)
            | (Label::Mentions, Evidence::Total | Evidence::Repeat)
            | (Label::Missing, Evidence::Total) => Self::Summary,
            (Label::Footer, _) => Self::Doubtful("is named like a figure about the items"),
            (_, Evidence::Total | Evidence::Repeat) => {
                Self::Doubtful("has the total of other rows")
            }
            (_, Evidence::Average) => Self::Doubtful("has the average of other rows"),
            (Label::Mentions | Label::Missing, Evidence::Large) => {
                Self::Doubtful("may be a total that is out of date")
            }
            _ => Self::Item,
        }
    }
}

struct Entry {
    label: Label,
    figures: Figures,
    /// Whether a blank row, a title or a repeated header comes just before it.
    follows_gap: bool,
    evidence: Evidence,
}

impl Entry {
    fn verdict(&self) -> Verdict {
        // With such a name and without a weight or a value, it cannot be an item.
        if self.label <= Label::Footer && self.figures.numbers.contains(&None) {
            return Verdict::Summary;
        }
        Verdict::new(self.label, self.evidence)
    }

    fn is_item(&self) -> bool {
        self.verdict() == Verdict::Item
    }
}

/// The indexes of the rows that are items.
pub(crate) fn items(
    body: &Body,
    kept: &Lines,
    notes: &mut Vec<Remark>,
) -> Result<Vec<usize>, Remark> {
    let names = body.header.labels(body.rows);
    let mut survey = Survey::new(body, names, kept);
    // A summary that is found changes the blocks of the others.
    for _ in 0..2 {
        let before = survey.item_count();
        survey.compare_with_blocks((0..body.rows.len()).collect());
        survey.compare_with_blocks((0..body.rows.len()).rev().collect());
        survey.compare_with_the_rest();
        if survey.item_count() == before {
            break;
        }
    }
    names
        .into_iter()
        .for_each(|names| survey.compare_with_categories(body, names));

    let verdicts: Vec<Verdict> = survey.entries.iter().map(Entry::verdict).collect();
    let lines = |test: &dyn Fn(usize) -> bool| -> Vec<usize> {
        (0..verdicts.len())
            .filter(|&index| test(index))
            .map(|index| body.rows[index].line)
            .collect()
    };
    let doubt = |(index, verdict): (usize, &Verdict)| match verdict {
        Verdict::Doubtful(reason) => Some((&body.rows[index], *reason)),
        _ => None,
    };
    if let Some((row, reason)) = verdicts.iter().enumerate().find_map(doubt) {
        let name = names
            .map(|column| row.cell(column))
            .filter(|name| !name.is_empty());
        let doubtful = lines(&|index| matches!(verdicts[index], Verdict::Doubtful(_)));
        return Err(refusal(name, reason, &doubtful));
    }
    let summaries = lines(&|index| verdicts[index] == Verdict::Summary);
    notes.extend(skipped(
        &summaries,
        ["is a summary of other rows", "are summaries of other rows"],
    ));
    let coincidences = lines(&|index| {
        (survey.entries[index].label, survey.entries[index].evidence)
            == (Label::Serial, Evidence::Total)
    });
    if !coincidences.is_empty() {
        let lines = listed(coincidences);
        notes.push(Remark::new(format!(
            "read line {lines} as an item, by its name, though other rows add up to it"
        )));
    }
    Ok((0..verdicts.len())
        .filter(|&index| verdicts[index] == Verdict::Item)
        .collect())
}

fn refusal(name: Option<&str>, reason: &str, lines: &[usize]) -> Remark {
    let subject = name.map_or("this row".into(), quoted);
    let others = match &lines[1..] {
        [] => String::new(),
        [line] => format!(", and line {line} is in doubt too"),
        others => format!(", and lines {} are in doubt too", listed(others)),
    };
    let all: Vec<String> = lines.iter().take(100).map(usize::to_string).collect();
    let all = all.join(",");
    Remark::at(
        lines[0],
        format!("{subject} {reason}{others}; say what is no item with"),
    )
    .option("skip-rows", &[&all])
    .text(", or what is one with")
    .option("keep-rows", &[&all])
}

struct Survey {
    entries: Vec<Entry>,
    /// The size of the last digit that each column shows.
    steps: Vec<f64>,
    has_names: bool,
}

impl Survey {
    fn new(body: &Body, names: Option<usize>, kept: &Lines) -> Self {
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
                    && (matches!(last_summary, Some((_, 0))) || next.is_some_and(is_next_total))
                    && self.judge(index, block, true) == Evidence::Average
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
            if (precedes_gap || !entry.is_item())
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
                    || (as_last == Evidence::Average && self.digits(index) >= TELLING_DIGITS)
                {
                    evidence = as_last;
                }
            }
            let is_outermost = index == 0 || index + 1 == self.entries.len();
            if is_outermost
                && all.rows > 2.0
                && self.digits(index) >= FAIRLY_TELLING_DIGITS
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
        let mut numbers = figures.numbers.iter().flatten();
        if as_either == Fit::Far || numbers.clone().all(|number| number.value == 0.0) {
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
        let is_total = if numbers.clone().count() > 1 {
            let is_telling = |(number, [total, _]): (&Shown, [Fit; 2])| {
                total == Fit::Exact && number.value >= 10.0 * number.step
            };
            as_total >= Fit::Close
                || (as_total >= Fit::Rounded && numbers.zip(fits).any(is_telling))
        } else {
            let has_cents = numbers.any(|number| number.step < 1.0);
            (as_total == Fit::Exact
                && (self.has_names || stands_out || block.rows > 2.0 || has_cents))
                || (as_total == Fit::Close && (stands_out || has_cents))
        };
        let is_like = |other: Option<usize>| {
            other
                .and_then(|at| self.entries.get(at))
                .is_some_and(|other| other.is_item() && other.figures.numbers == figures.numbers)
        };
        if is_total || (as_total >= Fit::Rough && stands_out && block.rows >= MANY_ROWS) {
            Evidence::Total
        } else if as_either >= Fit::Close
            && stands_out
            && !is_like(index.checked_sub(1))
            && !is_like(Some(index + 1))
        {
            Evidence::Average
        } else if as_total >= Fit::Comparable && is_at_end {
            Evidence::Large
        } else {
            Evidence::None
        }
    }
}
