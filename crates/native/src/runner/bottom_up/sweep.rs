//! The least or the greatest result over a box of states, taken from their table.

use subproblem_limits::Halt;
use subproblem_planner::{Cell, Outline, Plans, Roots};
use subproblem_recurrence::{Extremum, Number};

use super::{BottomUp, MOST_TABLES, Method};
use crate::runner::Strategy;
use crate::table::{self, Failure};

/// A table with more cells than this for each state of the box may be sparse.
const MOST_CELLS_PER_ROOT: f64 = 16.0;
/// The cells that are read between two looks at the limits.
const CELLS_BETWEEN_CHECKS: u64 = 1 << 16;

/// The best of some cells, in any order.
struct Best {
    extremum: Extremum,
    so_far: Option<Number>,
    /// Whether each cell has shown its value.
    is_settled: bool,
}

impl Best {
    fn new(extremum: Extremum) -> Self {
        Self {
            extremum,
            so_far: None,
            is_settled: true,
        }
    }

    #[inline]
    fn offer(&mut self, value: Option<Number>) {
        self.is_settled &= value.is_some();
        let wins = match (value, self.so_far, self.extremum) {
            (Some(Number::Int(new)), Some(Number::Int(old)), Extremum::Min) => new < old,
            (Some(Number::Int(new)), Some(Number::Int(old)), Extremum::Max) => new > old,
            (Some(new), Some(old), _) => self.extremum.beats().apply(new, old) == Some(true),
            _ => true,
        };
        if wins {
            self.so_far = value;
        }
    }

    /// Of two zeros, Python keeps the first in the order of its calls, which is not known here.
    fn value(&self) -> Option<Number> {
        (self.so_far).filter(|&best| self.is_settled && best != Number::Float(0.0))
    }
}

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
        let sides =
            (first.iter().zip(&last)).map(|(first, last)| first.abs_diff(*last) as f64 + 1.0);
        let is_line = sides.clone().filter(|&side| side > 1.0).count() <= 1;
        if (is_line || self.has_shortcut_table()) && self.holds(&first) && self.holds(&last) {
            return self.read_box([&first, &last], extremum);
        }
        let mut roots = Roots::new(&first);
        roots.include(&last);
        let most_cells = sides.product::<f64>() * MOST_CELLS_PER_ROOT;
        if self.tables == 0 {
            self.formula.rank_compared_data(&mut self.arrays);
        }
        let proposal = self.propose(roots).ok();
        let Some(mut proposal) = proposal.filter(|proposal| proposal.cells <= most_cells) else {
            return Ok(None);
        };
        if let Method::Plain(plans) = &mut proposal.method
            && first.len() > 1
        {
            let best = self.scan(plans, (&proposal.outline, &proposal.roots), extremum)?;
            return Ok(
                best.inspect(|_| self.record(Strategy::Table, proposal.cells.round() as u64))
            );
        }
        if self.overflows || self.tables >= MOST_TABLES {
            return Ok(None);
        }
        self.tables += 1;
        self.fill(proposal)?;
        self.read_box([&first, &last], extremum)
    }

    /// Reads each state from the table that is held, if that has them all.
    fn read_box(
        &mut self,
        [first, last]: [&[i64]; 2],
        extremum: Extremum,
    ) -> Result<Option<Number>, Halt> {
        // A table that has forgotten the layers at either end is filled again.
        for end in [first, last] {
            if !self.holds(end) || self.look_up(end)?.is_none() {
                return Ok(None);
            }
        }
        let Some((outline, cells)) = &mut self.table else {
            return Ok(None);
        };
        let (mut state, mut best) = (first.to_vec(), Best::new(extremum));
        for count in 0.. {
            if count % CELLS_BETWEEN_CHECKS == 0 {
                self.limits.check()?;
            }
            let cell = outline
                .contains(&state)
                .then(|| cells.word(&state))
                .flatten();
            best.offer(cell.and_then(|cell| self.formula.sole_value(cell)));
            let axis = (0..state.len()).rfind(|&axis| state[axis] < last[axis]);
            let Some(axis) = axis.filter(|_| best.is_settled) else {
                break;
            };
            state[axis] += 1;
            (axis + 1..state.len()).for_each(|inner| state[inner] = first[inner]);
        }
        self.limits.check().map(|()| best.value())
    }

    /// Takes the best of each layer as it is filled, and keeps no table.
    fn scan(
        &self,
        plans: &mut Plans,
        (outline, roots): (&Outline, &Roots),
        extremum: Extremum,
    ) -> Result<Option<Number>, Halt> {
        plans.retain(|plan| plan.can_be_scanned());
        while plans
            .best(&self.formula, outline, &self.arrays)
            .is_some_and(|plan| plan.can_be_scanned())
            && let Some(planned) = plans.take()
        {
            let mut best = Best::new(extremum);
            let mut visit = |cell: Cell| best.offer(self.formula.sole_value(cell));
            let means = (self.policy.tuning, &self.limits);
            match table::scan(planned, &self.arrays, (roots, extremum), means, &mut visit) {
                Ok(()) => return Ok(best.value()),
                Err(Failure::Halt(halt)) => return Err(halt),
                Err(Failure::Overflow) => plans.widen(),
                Err(Failure::Fault | Failure::Unavailable) => break,
            }
        }
        Ok(None)
    }
}
