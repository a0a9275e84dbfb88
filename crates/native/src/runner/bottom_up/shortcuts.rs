//! Decides when a table takes shortcuts, and gives them up when they fail.

use subproblem_limits::Halt;
use subproblem_planner::rewrite::{Names, Obstacle, Request, Rewrite, Shortcut, Wanted};
use subproblem_planner::{Cell, Outline};

use super::{BottomUp, Cells, MOST_TABLES, Method, PREPARATION, Proposal};
use crate::shortcut::{Failure, ShortcutTable};

/// How many times as long a table may take for covering whole layers.
const WIDENING: f64 = 1.25;

/// What is known of a recurrence's shortcuts.
pub struct Shortcuts {
    pub names: Names,
    /// Whether they have failed, so that only plain tables are tried.
    are_given_up: bool,
    /// Those of the last table that took any, unless it failed.
    pub taken: Vec<Shortcut>,
    /// Why the last table had none, if one of its loops is long enough to want one.
    pub obstacle: Option<Obstacle>,
}

impl Shortcuts {
    pub fn new(names: Names) -> Self {
        Self {
            names,
            are_given_up: false,
            taken: Vec::new(),
            obstacle: None,
        }
    }

    fn give_up(&mut self, obstacle: Obstacle) {
        (self.are_given_up, self.obstacle) = (true, Some(obstacle));
        self.taken.clear();
    }
}

impl BottomUp {
    /// A rewrite that beats a plain table of so many nanoseconds.
    pub(super) fn plan_shortcuts(
        &mut self,
        outline: &Outline,
        wanted: Wanted,
        rival: f64,
    ) -> Option<Rewrite> {
        let forced = self.policy.tuning.shortcuts;
        if self.shortcuts.are_given_up || (rival < PREPARATION && !forced) {
            return None;
        }
        let (formula, arrays, names) = (&self.formula, &self.arrays[..], &self.shortcuts.names);
        let rewrite = Rewrite::new(Request {
            formula,
            arrays,
            outline,
            names,
            wanted,
            memory: self.limits.memory(),
            forced,
        });
        self.shortcuts.obstacle = rewrite.as_ref().err().cloned().flatten();
        rewrite
            .ok()
            .filter(|rewrite| forced || rewrite.nanoseconds < rival)
    }

    /// A proposal with shortcuts for the whole layers of its roots, if that costs little more.
    pub(super) fn widen(&mut self, proposal: Proposal) -> Proposal {
        let Method::Shortcut(rewrite) = &proposal.method else {
            return proposal;
        };
        let roots = rewrite.whole_layers(&proposal.roots);
        if roots == proposal.roots {
            return proposal;
        }
        let wider = self.propose(roots).ok();
        self.shortcuts.obstacle = None;
        let is_cheap = |wider: &Proposal| {
            matches!(wider.method, Method::Shortcut(_))
                && wider.nanoseconds < WIDENING * proposal.nanoseconds
        };
        wider.filter(is_cheap).unwrap_or(proposal)
    }

    /// Leaves a table, or else gives up shortcuts.
    pub(super) fn fill_by_shortcuts(
        &mut self,
        outline: Outline,
        rewrite: Rewrite,
    ) -> Result<(), Halt> {
        self.table = None;
        self.spent += rewrite.nanoseconds + PREPARATION;
        match ShortcutTable::fill(&rewrite.routine, rewrite.grid, &self.arrays, &self.limits) {
            Ok(table) => {
                self.limits.add_states(rewrite.cells as u64);
                self.table = Some((
                    outline,
                    Cells::Shortcut(table, rewrite.cells.round() as u64),
                ));
                self.shortcuts.taken = rewrite.shortcuts;
            }
            Err(Failure::Halt(halt)) => return Err(halt),
            Err(Failure::Refuted) => self.shortcuts.give_up(Obstacle::NotMonge),
            Err(Failure::Unavailable) => self.shortcuts.give_up(Obstacle::Memory),
        }
        Ok(())
    }

    /// The cell of a state in the region of a table with shortcuts, and the number of cells. The
    /// table is filled again if it has forgotten the cell, and dropped if the cell is poison.
    pub(super) fn shortcut_cell(&mut self, state: &[i64]) -> Result<Option<(Cell, u64)>, Halt> {
        let Some((_, Cells::Shortcut(table, cells))) = &self.table else {
            return Ok(None);
        };
        match table.get(state) {
            Some(Cell::Poison) => self.shortcuts.give_up(Obstacle::Unsettled),
            Some(cell) => return Ok(Some((cell, *cells))),
            None => {
                self.tables += 1;
                if let Some((outline, _)) = self.table.take().filter(|_| self.tables < MOST_TABLES)
                    && let Some(rewrite) =
                        self.plan_shortcuts(&outline, Wanted::Around(state), f64::INFINITY)
                {
                    self.fill_by_shortcuts(outline, rewrite)?;
                    return self.shortcut_cell(state);
                }
                self.shortcuts.give_up(Obstacle::Memory);
            }
        }
        self.table = None;
        Ok(None)
    }
}
