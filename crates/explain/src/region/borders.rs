//! Where the base cases lie in a region, so that loops can keep them out of the innermost.

use subproblem_syntax::{BinaryOp, BoolOp, CompareOp};

use super::linear::Formula;
use super::proof::Chosen;
use super::{Loop, Search, simplified};
use crate::equation::{Head, Sym};

/// The most cells at the start of a row that are given a loop of their own.
const WIDEST_BORDER: i64 = 3;

/// For each leading base case, the part of its condition that can still hold, if any.
pub type Exits = Vec<Option<Sym>>;

/// The base cases of a table, by where they lie.
#[derive(Clone, Debug, Default)]
pub struct Borders {
    /// Within the loops.
    pub inside: Exits,
    /// The conditions that hold for whole rows, and are tested before the innermost loop.
    pub rows: Exits,
    /// The base cases with which every other row starts.
    pub start: Option<Start>,
    /// What is left for the innermost loop.
    pub interior: Exits,
    /// For each call, the base cases outside the table that it can reach.
    pub of_calls: Vec<Exits>,
}

#[derive(Clone, Debug)]
pub struct Start {
    /// The last value of the innermost axis that is a base case.
    pub last: Sym,
    /// Whether that is also the first, and every row has it.
    pub is_one_cell: bool,
    /// The conditions to test there. The last of them needs no test.
    pub exits: Exits,
}

fn ways(condition: &Option<Sym>) -> Vec<&Sym> {
    let or = Head::Bool(BoolOp::Or);
    condition.iter().flat_map(|all| all.operands(&or)).collect()
}

fn either<'a>(ways: impl IntoIterator<Item = &'a Sym>) -> Option<Sym> {
    let ways: Vec<Sym> = ways.into_iter().cloned().collect();
    (!ways.is_empty()).then(|| Sym::join(BoolOp::Or, ways))
}

fn keep(exits: &Exits, mut is_kept: impl FnMut(&Sym) -> bool) -> Exits {
    let kept = |exit| either(ways(exit).into_iter().filter(|way| is_kept(way)));
    exits.iter().map(kept).collect()
}

impl Search<'_> {
    /// `facts` hold in every cell, and `at_entry` in the outermost call. The first `outside` base
    /// cases need have no cell.
    pub(super) fn borders(
        &mut self,
        loops: &[Loop],
        chosen: &Chosen,
        [facts, at_entry]: [&[Formula]; 2],
        outside: usize,
    ) -> Borders {
        let reading = self.reading;
        let all: Exits = reading.exits.iter().cloned().map(Some).collect();
        let inside = keep(&all, |way| self.can_hold(way, facts));
        let mut of_calls = Vec::new();
        for site in &reading.sites {
            let mut known = [facts, &self.theory.context(&site.context)].concat();
            for &index in &chosen.assumptions {
                known.push(self.assumptions[index].at(reading, site, &mut self.theory));
            }
            let outside = all[..outside].to_vec();
            of_calls.push(keep(&outside, |way| {
                self.can_hold(&way.at(&site.args), &known)
            }));
        }
        let Some(inner) = loops.last() else {
            return Borders::default();
        };
        let is_of_row = |way: &Sym| {
            let is_safe = !way.has(|head| {
                matches!(
                    head,
                    Head::Index | Head::Binary(BinaryOp::Mod | BinaryOp::FloorDiv | BinaryOp::Div)
                )
            });
            let mut own = inner
                .axis
                .parts()
                .filter(|part| reading.state.contains(part));
            loops.len() > 1 && is_safe && !own.any(|parameter| way.contains(parameter))
        };
        let rest = keep(&inside, |way| !is_of_row(way));
        let mut widest = None;
        let interior = keep(&rest, |way| {
            let width = self.border_width(way, inner, facts);
            widest = widest.max(width);
            width.is_none()
        });
        let start = widest.and_then(|width| {
            let last = cell_of(inner, width - 1)?;
            let count = rest.iter().zip(&interior).rposition(|(a, b)| a != b)? + 1;
            let [low, high] = inner.ends()?;
            let is_outer = |fact: &&Formula| {
                let mut atoms = Vec::new();
                fact.atoms(&mut atoms);
                !atoms.contains(&self.theory.known(&inner.axis))
            };
            let outer: Vec<Formula> = facts
                .iter()
                .filter(is_outer)
                .chain(at_entry)
                .cloned()
                .collect();
            Some(Start {
                last,
                is_one_cell: width == 1
                    && !self.can_hold(&Sym::compare(high, CompareOp::Lt, low), &outer),
                exits: rest[..count].to_vec(),
            })
        });
        Borders {
            rows: keep(&inside, is_of_row),
            inside,
            start,
            interior,
            of_calls,
        }
    }

    fn can_hold(&mut self, condition: &Sym, facts: &[Formula]) -> bool {
        let holds = self.theory.truth(condition);
        self.theory.is_possible(&[facts, &[holds]].concat())
    }

    /// How many cells a condition holds for, if those are just the first of each row.
    fn border_width(&mut self, condition: &Sym, inner: &Loop, facts: &[Formula]) -> Option<i64> {
        let op = if inner.rises {
            CompareOp::Le
        } else {
            CompareOp::Ge
        };
        (1..=WIDEST_BORDER).find(|width| {
            cell_of(inner, width - 1).is_some_and(|last| {
                let within = Sym::compare(inner.axis.clone(), op, last);
                let differences = [
                    [condition.clone(), within.negated()],
                    [condition.negated(), within],
                ];
                !differences
                    .into_iter()
                    .any(|both| self.can_hold(&Sym::join(BoolOp::And, both.into()), facts))
            })
        })
    }
}

/// The value of a loop's axis after some steps.
fn cell_of(each: &Loop, steps: i64) -> Option<Sym> {
    let (side, steps) = match each.rises {
        true => (&each.lower, steps),
        false => (&each.upper, -steps),
    };
    let [first] = &side[..] else {
        return None;
    };
    Some(simplified(&Sym::binary(
        BinaryOp::Add,
        first.clone(),
        Sym::int(steps),
    )))
}
