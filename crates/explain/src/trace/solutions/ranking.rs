//! The K best solutions, by the lazy algorithm of Huang and Chiang (2005).
//!
//! The best value of any part is known from the run, so a state is traced only when a solution
//! passes through it. That is sound if a better part never makes a worse whole, which is checked for
//! each operation that is met.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use subproblem_interpreter::{Result, Value, deep};
use subproblem_syntax::BinaryOp;

use super::{Cursor, Opened, Search};
use crate::model::Combine;
use crate::trace::term::{as_float, order};
use crate::trace::ways::{Measure, Operation, Standing, Ways};

const NO_EXTREME: &str = "the answer is no max or min";

/// One solution of a choice or of an operation.
#[derive(Clone)]
struct Derivation {
    value: Value,
    /// What it is compared by.
    key: Value,
    sense: Combine,
    /// For a choice, the way and its rank. For an operation, the rank of each part.
    ranks: Vec<usize>,
}

impl Ord for Derivation {
    /// The better is the greater, and of two that tie, the one that comes first in the program.
    fn cmp(&self, other: &Self) -> Ordering {
        let by_key = order(&self.key, &other.key).unwrap_or(Ordering::Equal);
        let by_merit = match self.sense {
            Combine::Max => by_key,
            _ => by_key.reverse(),
        };
        by_merit.then_with(|| other.ranks.cmp(&self.ranks))
    }
}

impl PartialOrd for Derivation {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Derivation {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Derivation {}

#[derive(Default)]
struct Ranking {
    found: Vec<Derivation>,
    frontier: BinaryHeap<Derivation>,
    /// How many of `found` have put their successors on the frontier.
    advanced: usize,
}

/// What has been ranked so far, by the address of its ways. Those live as long as the search.
#[derive(Default)]
pub struct Rankings {
    by_ways: FxHashMap<*const Ways, Ranking>,
    kept: Vec<Opened>,
    measures_length: bool,
}

impl Rankings {
    fn ranks(&self, ways: &Ways, rank: usize) -> &[usize] {
        &self.by_ways[&std::ptr::from_ref(ways)].found[rank].ranks
    }

    pub fn ranks_of_parts(&self, ways: &Ways, rank: usize) -> Vec<usize> {
        match rank {
            0 => Vec::new(),
            _ => self.ranks(ways, rank).to_vec(),
        }
    }

    pub fn way_taken(&self, choice: &Ways, rank: usize) -> (usize, usize) {
        let ranks = self.ranks(choice, rank);
        (ranks[0], ranks[1])
    }
}

impl Search<'_> {
    /// Finds whether the answer is a max or a min, and says whether there is anything to rank.
    pub(super) fn prepare_ranking(&mut self, drivers: &Opened) -> Result<bool> {
        let Some(steps) = self.follow(drivers, 0)? else {
            return Ok(false);
        };
        for step in &steps {
            let opened = self.open(step.state)?;
            self.rankings.measures_length |= opened.is_some_and(
                |opened| matches!(&opened.detail.ways, Ways::One(c) if c.measure == Measure::Length),
            );
        }
        if self.sense.is_none() && !self.forks.is_empty() {
            self.object(NO_EXTREME);
        }
        Ok(self.found.objection.is_none())
    }

    fn object(&mut self, reason: &str) -> Option<Value> {
        self.found.objection.get_or_insert_with(|| reason.into());
        None
    }

    /// The value of the solution with this rank from a place on, if there are so many.
    pub(super) fn ranked(&mut self, cursor: Cursor, rank: usize) -> Result<Option<Value>> {
        match cursor.ways {
            Ways::End(value) => Ok((rank == 0).then(|| value.clone())),
            Ways::Refusal => Ok(None),
            Ways::Worst(combine) if rank > 0 || self.sense == Some(*combine) => Ok(None),
            Ways::Worst(_) => Ok(self.object("an option is itself infinite")),
            Ways::Call(call) => {
                let state = cursor.calls[*call as usize];
                if rank == 0 {
                    return Ok(Some(
                        self.tracer.recorder.borrow().node(state).value.clone(),
                    ));
                }
                let Some(opened) = self.open(state)? else {
                    return Ok(None);
                };
                if rank == 1 {
                    self.rankings.kept.push(opened.clone());
                }
                deep(|| self.ranked(opened.cursor(None), rank))
            }
            Ways::Again => Ok(self.object("one result is used twice")),
            Ways::Item(..) | Ways::Tuple(..) => Ok(self.object("its states give tuples")),
            Ways::All(_, value, _) if rank == 0 => Ok(Some(value.clone())),
            Ways::All(..) | Ways::One(_) => deep(|| self.extend_ranking(cursor, rank)),
        }
    }

    fn extend_ranking(&mut self, cursor: Cursor, rank: usize) -> Result<Option<Value>> {
        let address = std::ptr::from_ref(cursor.ways);
        let mut ranking = match self.rankings.by_ways.remove(&address) {
            Some(ranking) => ranking,
            None => self.start_ranking(cursor),
        };
        while ranking.found.len() <= rank {
            if let Some(last) = ranking.found.get(ranking.advanced).cloned() {
                ranking.advanced += 1;
                ranking.frontier.extend(self.successors(cursor, &last)?);
            }
            match ranking.frontier.pop() {
                Some(next) => ranking.found.push(next),
                None => break,
            }
        }
        let value = ranking.found.get(rank).map(|found| found.value.clone());
        self.rankings.by_ways.insert(address, ranking);
        Ok(value)
    }

    /// The first that is found is always the solution that `--solutions` lists first.
    fn start_ranking(&mut self, cursor: Cursor) -> Ranking {
        let mut ranking = Ranking::default();
        match cursor.ways {
            Ways::All(_, value, parts) => {
                let best = self.derivation(value.clone(), vec![0; parts.len()]);
                ranking.found.push(best);
            }
            Ways::One(_) if self.sense.is_none() => drop(self.object(NO_EXTREME)),
            Ways::One(choice) if self.sense != Some(choice.combine) => {
                self.object("its choices are not all of a max, or all of a min");
            }
            Ways::One(choice) if choice.measure == Measure::Other => {
                self.object("its options are compared by a key other than `len`");
            }
            Ways::One(choice) => {
                for (at, way) in choice.ways.iter().enumerate() {
                    let derivation = self.derivation(way.value.clone(), vec![at, 0]);
                    match way.standing {
                        Standing::Won if ranking.found.is_empty() => ranking.found.push(derivation),
                        _ if matches!(way.ways, Ways::Refusal) => {}
                        _ => ranking.frontier.push(derivation),
                    }
                }
            }
            _ => {}
        }
        ranking
    }

    fn derivation(&self, value: Value, ranks: Vec<usize>) -> Derivation {
        let length = value.length().filter(|_| self.rankings.measures_length);
        Derivation {
            key: length.map_or_else(|| value.clone(), Value::from),
            value,
            sense: self.sense.unwrap_or(Combine::Max),
            ranks,
        }
    }

    /// The solutions that differ from one by the next best of a single part.
    fn successors(&mut self, cursor: Cursor, last: &Derivation) -> Result<Vec<Derivation>> {
        let mut successors = Vec::new();
        match cursor.ways {
            Ways::One(choice) => {
                let ranks = vec![last.ranks[0], last.ranks[1] + 1];
                let value = self.ranked(cursor.at(&choice.ways[ranks[0]].ways), ranks[1])?;
                successors.extend(value.map(|value| self.derivation(value, ranks)));
            }
            Ways::All(operation, _, parts) => {
                // Only the last part that has moved, and those after it, move on. So each list of
                // ranks has one predecessor.
                let first = last.ranks.iter().rposition(|&rank| rank > 0).unwrap_or(0);
                for (at, part) in parts.iter().enumerate().skip(first) {
                    let mut ranks = last.ranks.clone();
                    ranks[at] += 1;
                    if self.ranked(cursor.at(part), ranks[at])?.is_some() {
                        let value = self.combine(cursor, *operation, &ranks, at)?;
                        successors.extend(value.map(|value| self.derivation(value, ranks)));
                    }
                }
            }
            _ => {}
        }
        Ok(successors)
    }

    /// The value of an operation on parts of these ranks, if it never falls as part `moved` rises.
    fn combine(
        &mut self,
        cursor: Cursor,
        operation: Operation,
        ranks: &[usize],
        moved: usize,
    ) -> Result<Option<Value>> {
        let mut values = Vec::new();
        for (part, &rank) in cursor.parts().into_iter().zip(ranks) {
            let Some(value) = self.ranked(part, rank)? else {
                return Ok(None);
            };
            values.push(value);
        }
        let is_natural = |value: &Value| as_float(value).is_some_and(|number| number >= 0.0);
        let others_are_natural =
            (values.iter().enumerate()).all(|(at, value)| at == moved || is_natural(value));
        let is_monotone = match operation {
            Operation::Binary(BinaryOp::Add) | Operation::Clamp(_) => true,
            Operation::Binary(BinaryOp::Sub) => moved == 0,
            Operation::Binary(BinaryOp::Mul) => others_are_natural,
            Operation::Binary(BinaryOp::Div | BinaryOp::FloorDiv) => {
                moved == 0 && others_are_natural
            }
            _ => false,
        };
        if !is_monotone {
            return Ok(self.object("a better result of a call need not give a better option"));
        }
        let mut total = values.remove(0);
        for value in values {
            total = match operation {
                Operation::Binary(op) => self.vm.binary(op, &total, &value)?,
                _ => {
                    let is_greater = order(&value, &total) == Some(Ordering::Greater);
                    let wins = is_greater == (operation == Operation::Clamp(Combine::Max));
                    if wins { value } else { total }
                }
            };
        }
        Ok(Some(total))
    }
}
