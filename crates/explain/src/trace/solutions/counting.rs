//! Counts the solutions by a dynamic program over the states, and draws among them by those counts.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use rand::Rng;
use subproblem_interpreter::{Result, Value, deep};

use super::{Cursor, Goal, Search};
use crate::model::{Combine, Pattern, StateId};
use crate::trace::term::as_float;
use crate::trace::ways::{Way, Ways};

/// With more states than this, a formula that was traced only to be counted is not kept.
const MOST_FORMULAS_KEPT: usize = 100_000;

impl Search<'_> {
    /// Whether these roots only say if there is a way. Their program need not look at every one.
    pub(super) fn asks_whether(&mut self, roots: &[StateId]) -> Result<bool> {
        for &root in roots {
            let is_flag = matches!(
                self.tracer.recorder.borrow().node(root).value,
                Value::Bool(_)
            );
            let is_any =
                |ways: &Ways| matches!(ways, Ways::One(one) if one.combine == Combine::Any);
            if !is_flag
                && !self
                    .open(root)?
                    .is_some_and(|root| is_any(&root.detail.ways))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a state belongs to a sum of ways, and is worth neither 0 nor its `count` of them.
    fn has_weight(&mut self, state: StateId, count: &UBig) -> bool {
        let mut recorder = self.tracer.recorder.borrow_mut();
        let node = recorder.node(state);
        let (worth, recurrence) = (as_float(&node.value), node.recurrence);
        worth.is_some_and(|worth| worth != 0.0)
            && !node
                .value
                .plain()
                .same_key(&IBig::from(count.clone()).into())
            && recorder.manner(self.vm, recurrence).pattern == Some(Pattern::Count)
    }

    /// The number of solutions from a place on.
    pub(super) fn count(&mut self, cursor: Cursor) -> Result<UBig> {
        deep(|| match cursor.ways {
            Ways::Call(call) => self.count_state((cursor.calls[*call as usize], cursor.item)),
            Ways::Worst(combine) if self.sense == Some(*combine) => Ok(UBig::ZERO),
            Ways::One(choice) => match &self.live(cursor, choice)?[..] {
                [] => Ok(UBig::ONE),
                live => (live.iter()).try_fold(UBig::ZERO, |sum, way| {
                    Ok(sum + self.count(cursor.at(&way.ways))?)
                }),
            },
            _ => (cursor.parts().into_iter())
                .try_fold(UBig::ONE, |product, part| Ok(product * self.count(part)?)),
        })
    }

    fn count_state(&mut self, goal: Goal) -> Result<UBig> {
        if let Some(known) = self.counts.get(&goal) {
            return Ok(known.clone());
        }
        let was_traced = self.tracer.recorder.borrow().node(goal.0).detail.is_some();
        let Some(opened) = self.open(goal.0)? else {
            return Ok(UBig::ZERO);
        };
        if !was_traced && self.counts.len() > MOST_FORMULAS_KEPT {
            self.tracer.recorder.borrow_mut().nodes[goal.0 as usize].detail = None;
        }
        let count = self.count(opened.cursor(goal.1))?;
        self.found.has_weights = self.found.has_weights || self.has_weight(goal.0, &count);
        self.counts.insert(goal, count.clone());
        Ok(count)
    }

    /// The index of a random way: by its chance, or else by how many solutions it has.
    pub(super) fn draw(
        &mut self,
        cursor: Cursor,
        combine: Combine,
        live: &[&Way],
    ) -> Result<usize> {
        if self.is_weighted && combine == Combine::Sum {
            let chance = |way: &&Way| as_float(&way.value).unwrap_or(0.0).max(0.0);
            let mut rest = self.random.random::<f64>() * live.iter().map(chance).sum::<f64>();
            let is_drawn = |way: &&Way| {
                rest -= chance(way);
                rest < 0.0
            };
            return Ok(live.iter().position(is_drawn).unwrap_or(live.len() - 1));
        }
        let mut totals: Vec<UBig> = Vec::new();
        for way in live {
            let count = self.count(cursor.at(&way.ways))?;
            totals.push(count + totals.last().unwrap_or(&UBig::ZERO));
        }
        let drawn = self.random_below(&totals[live.len() - 1]);
        Ok(totals.iter().position(|total| drawn < *total).unwrap_or(0))
    }

    fn random_below(&mut self, limit: &UBig) -> UBig {
        let mut bytes = vec![0; limit.bit_len().div_ceil(8)];
        loop {
            self.random.fill(&mut bytes[..]);
            let drawn = UBig::from_le_bytes(&bytes) >> (8 * bytes.len() - limit.bit_len());
            if drawn < *limit || limit.is_zero() {
                return drawn;
            }
        }
    }
}
