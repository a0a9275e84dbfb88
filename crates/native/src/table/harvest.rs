//! The cells of a driver's roots, taken from a rolling table as it passes them.
//!
//! `sum(f(n, k) for k in range(n))` wants one cell of each layer, and so no layer need be kept.

use subproblem_planner::{Cell, Roots};

use super::{Failure, Filler, Storage};

/// There may be this many roots, and one for every so many cells of the table.
const MOST_ROOTS: f64 = 1e6;
const LEAST_CELLS_PER_ROOT: f64 = 1024.0;

pub struct Harvest {
    roots: Roots,
    cells: Vec<Cell>,
}

impl Harvest {
    /// Whether some roots are few enough.
    pub(super) fn suits(filler: &Filler, roots: &Roots) -> bool {
        let most = MOST_ROOTS.min(filler.plan.cells / LEAST_CELLS_PER_ROOT);
        filler.plan.layout.extents.len() > 1 && (roots.count() <= most || filler.tuning.harvests)
    }

    /// Fills a rolling table from the start, and also says whether a cell overflowed.
    pub(super) fn gather(
        filler: &mut Filler,
        rolling: &mut Storage,
        roots: &Roots,
    ) -> Result<(Self, bool), Failure> {
        let with_layer = |place| (filler.plan.coordinate(0, &roots.state_at(place)), place);
        let mut wanted: Vec<_> = (0..roots.count() as usize).map(with_layer).collect();
        wanted.sort_unstable();
        let (mut cells, mut overflowed) = (vec![Cell::Poison; wanted.len()], false);
        for (layer, place) in wanted {
            if rolling.held.end <= layer {
                overflowed |= filler.fill(rolling, layer + 1, None)?;
            }
            cells[place] = filler.read(rolling, layer, &roots.state_at(place));
        }
        // Other states that are asked for later rely on no layer failing.
        overflowed |= filler.fill_all(rolling)?;
        let roots = roots.clone();
        Ok((Self { roots, cells }, overflowed))
    }

    pub(super) fn get(&self, state: &[i64]) -> Option<Cell> {
        Some(self.cells[self.roots.place_of(state)?])
    }
}
