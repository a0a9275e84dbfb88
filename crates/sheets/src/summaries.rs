//! Tells the items from the rows that sum or average them.
//!
//! There are two kinds of evidence: a row's [`Label`], and whether its numbers add up. A row with
//! both is skipped. A row with one is in doubt, and the user is asked. Numbers can add up by chance,
//! so a row is compared only with the blocks that a person would sum: those that reach from it to
//! an end of the sheet, a gap or another summary; all the other rows; and a category that it names.

mod labels;
mod survey;
mod tally;

use crate::items::Body;
use crate::remark::{MOST_SUGGESTED, listed, quoted, skipped};
use crate::{Lines, Remark};
use labels::Label;
use survey::Survey;
use tally::Figures;

/// How a row's numbers stand to a block, from the weakest evidence to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    /// It is of about the size of the block's sum, and ends it.
    Large,
    /// It is the sum of a few rows, in the midst of the items, and in single digits.
    Faint,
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
    let entries = Survey::new(body, names, kept).run(body, names);

    let verdicts: Vec<Verdict> = entries.iter().map(Entry::verdict).collect();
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
        verdicts[index] == Verdict::Item
            && matches!(entries[index].evidence, Evidence::Faint | Evidence::Total)
            && entries[index].label != Label::Kept
    });
    if !coincidences.is_empty() {
        let lines = listed(coincidences);
        notes.push(Remark::new(format!(
            "read line {lines} as an item, though other rows add up to it"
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
    let all: Vec<String> = lines
        .iter()
        .take(MOST_SUGGESTED)
        .map(usize::to_string)
        .collect();
    let all = all.join(",");
    Remark::at(
        lines[0],
        format!("{subject} {reason}{others}; say what is no item with"),
    )
    .option("skip-rows", &[&all])
    .text(", or what is one with")
    .option("keep-rows", &[&all])
}
