//! A column of groups, in which a slip would change the answer unseen.

use std::collections::HashMap;

use serde_json::Value;

use crate::header::fold;
use crate::items::is_void;
use crate::remark::{listed, quoted};
use crate::{BlankGroup, Remark};

/// Where groups have this many items on average, a group of one may be a misspelling.
const ROOMY: usize = 3;

/// What spellings of one group share.
fn key(cell: &str) -> String {
    fold(cell)
        .trim_matches(|c: char| c.is_control() || ".*\" ".contains(c))
        .to_owned()
}

/// Each item's group as it is first spelled, or null, given each item's line and cell.
pub(crate) fn read(
    cells: &[(usize, &str)],
    blank: Option<BlankGroup>,
    notes: &mut Vec<Remark>,
) -> Result<Value, Remark> {
    let mut spellings = HashMap::new();
    let mut groups: Vec<Option<&str>> = Vec::new();
    let (mut first_blank, mut is_outline) = (None, true);
    for &(line, cell) in cells {
        let above = groups.last().copied().flatten();
        groups.push(if is_void(cell) {
            first_blank = first_blank.or(above.map(|_| line));
            above.filter(|_| blank == Some(BlankGroup::Above) && cell.is_empty())
        } else {
            let group = Some(*spellings.entry(key(cell)).or_insert(cell));
            is_outline &= above != group;
            group
        });
    }
    // Where a group is never named twice running, it may be named only on its first row.
    if let (None, true, Some(line)) = (blank, is_outline, first_blank) {
        let message = "this row's group is blank, which could mean the group above or no group; \
                       say which with";
        return Err(Remark::at(line, message).option("blank-group", &["above", "none"]));
    }

    let mut sizes: HashMap<Option<&str>, usize> = HashMap::new();
    groups
        .iter()
        .for_each(|&group| *sizes.entry(group).or_default() += 1);
    if let (None, Some(loose)) = (blank, sizes.get(&None)) {
        notes.push(Remark::new(format!(
            "items with no group, which may be chosen freely: {loose}"
        )));
    }
    let is_odd = |group: &&str| {
        let is_lone = sizes[&Some(*group)] == 1 && groups.len() >= ROOMY * sizes.len();
        is_lone
            || (group.contains('/')
                && group
                    .split('/')
                    .any(|part| spellings.contains_key(&key(part))))
    };
    let mut odd: Vec<&str> = spellings.values().copied().filter(is_odd).collect();
    odd.sort_unstable();
    if !odd.is_empty() {
        let odd = listed(odd.into_iter().map(quoted));
        notes.push(Remark::new(format!(
            "each of these is read as a group of its own: {odd}"
        )));
    }
    Ok(groups.into())
}
