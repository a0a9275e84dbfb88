//! What a sheet is read for, and what its user has said about it.

use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Deserialize;

use crate::{DecimalMark, Remark};

/// The problem whose items a sheet holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// Weights and values, and perhaps quantities and groups.
    Knapsack,
    /// One column of amounts, which may be negative.
    SubsetSum,
}

impl Question {
    /// The question that a problem of this name asks, if it can be asked of a sheet.
    pub fn of(problem: &str) -> Option<Self> {
        match problem {
            "knapsack" => Some(Self::Knapsack),
            "subset-sum" => Some(Self::SubsetSum),
            _ => None,
        }
    }

    /// The argument that [`Sheet::read_limit`](crate::Sheet::read_limit) reads.
    pub fn limit(self) -> &'static str {
        match self {
            Self::Knapsack => "capacity",
            Self::SubsetSum => "target",
        }
    }
}

/// Settles what a sheet leaves open. A column is named by its heading, in any letter case.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The sheet of a workbook, by name or by its number from 1.
    pub sheet: Option<String>,
    /// The encoding of a text file, such as `windows-1252`. The default is UTF-8.
    pub encoding: Option<String>,
    /// The column of names.
    pub name_column: Option<String>,
    /// The column of weights: one for each limit.
    pub weight_column: Vec<String>,
    /// The column of values.
    pub value_column: Option<String>,
    /// The column of quantities.
    pub quantity_column: Option<String>,
    /// The column of groups. Without it there are none.
    pub group_column: Option<String>,
    /// The column of amounts, for a subset sum.
    pub amount_column: Option<String>,
    /// The decimal mark, where the numbers leave it in doubt.
    pub decimal_mark: Option<DecimalMark>,
    /// What an empty cell in the column of groups means, where that is in doubt.
    pub blank_group: Option<BlankGroup>,
    /// Rows that are not items.
    pub skip_rows: Lines,
    /// Rows that are items, even if they look like totals.
    pub keep_rows: Lines,
}

/// What an empty cell in the column of groups means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BlankGroup {
    /// The group of the row above, as under a merged cell.
    Above,
    /// No group.
    None,
}

/// Lines of a text file or rows of a workbook, counting from 1: `4,9`, `20-25`, `20-` or `all`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Lines(Vec<RangeInclusive<usize>>);

impl Lines {
    pub(crate) fn contains(&self, line: usize) -> bool {
        self.0.iter().any(|range| range.contains(&line))
    }
}

impl FromStr for Lines {
    type Err = Remark;

    fn from_str(text: &str) -> Result<Self, Remark> {
        let range = |part: &str| {
            let part = if part == "all" { "1-" } else { part };
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let last = if last.is_empty() {
                usize::MAX
            } else {
                last.trim().parse().ok()?
            };
            Some(first.trim().parse().ok()?..=last).filter(|range| !range.is_empty())
        };
        let parts = text
            .split(',')
            .map(str::trim)
            .filter(|part| !part.is_empty());
        let ranges = parts.map(range).collect::<Option<_>>();
        ranges
            .map(Self)
            .ok_or_else(|| Remark::new("expected line numbers, such as 4,9 or 20-25, or all"))
    }
}

impl TryFrom<String> for Lines {
    type Error = Remark;

    fn try_from(text: String) -> Result<Self, Remark> {
        text.parse()
    }
}
