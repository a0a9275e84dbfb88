//! The least or the greatest result over a box of states, taken while their table is filled.

use subproblem_limits::Halt;
use subproblem_planner::{Cell, Roots};
use subproblem_recurrence::{Extremum, Number};

use super::{BottomUp, Method};
use crate::runner::Strategy;
use crate::table::{self, Failure};

/// A table with more cells than this for each state of the box may be sparse.
const MOST_CELLS_PER_ROOT: f64 = 16.0;

impl BottomUp {
    /// Gives nothing if the states must be asked for one by one.
    pub fn sweep(
        &mut self,
        corners: [&[Number]; 2],
        extremum: Extremum,
    ) -> Result<Option<Number>, Halt> {
        let [Some(first), Some(last)] = corners.map(|corner| self.state_of(corner)) else {
            return Ok(None);
        };
        let mut roots = Roots::new(&first);
        roots.include(&last);
        let sides = first
            .iter()
            .zip(&last)
            .map(|(first, last)| first.abs_diff(*last) as f64 + 1.0);
        let most_cells = sides.product::<f64>() * MOST_CELLS_PER_ROOT;
        let proposal = self.propose(roots).ok().filter(|it| it.cells <= most_cells);
        let Some(super::Proposal {
            method: Method::Plain(mut plans),
            roots,
            outline,
            cells,
            ..
        }) = proposal
        else {
            return Ok(None);
        };
        plans.retain(|plan| plan.can_be_scanned());
        while plans
            .best(&self.formula, &outline, &self.arrays)
            .is_some_and(|plan| plan.can_be_scanned())
            && let Some(planned) = plans.take()
        {
            let (mut best, mut is_settled) = (None::<Number>, true);
            let mut visit = |cell: Cell| match self.formula.sole_value(cell) {
                Some(value)
                    if best
                        .is_some_and(|best| extremum.beats().apply(value, best) != Some(true)) => {}
                value => (best, is_settled) = (value, is_settled && value.is_some()),
            };
            let means = (self.policy.tuning, &self.limits);
            match table::scan(planned, &self.arrays, (&roots, extremum), means, &mut visit) {
                // Of two zeros, Python keeps the first in the order of its calls.
                Ok(()) if !is_settled || best == Some(Number::Float(0.0)) => break,
                Ok(()) => {
                    self.record(Strategy::Table, cells.round() as u64);
                    return Ok(best);
                }
                Err(Failure::Halt(halt)) => return Err(halt),
                Err(Failure::Overflow) => plans.widen(),
                Err(Failure::Fault | Failure::Unavailable) => break,
            }
        }
        Ok(None)
    }
}
