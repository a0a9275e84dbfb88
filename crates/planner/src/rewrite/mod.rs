//! Shortcuts: tables whose cells share the work of their loops.
//!
//! A loop that takes the least, the greatest or the sum of some terms is brought to one normal form:
//!
//! ```text
//! combine(B(i), reduce of A(j) over the j in range(i) whose key(j) lies in keys(i))
//! ```
//!
//! Here `i` is the *moving* parameter, `j` is the loop's *position*, and every other parameter is
//! *context*. An *entry* `A(j)` is the same for each `i`, so it is computed once, by the first cell
//! whose range covers it, and a *structure* reduces the entries. No order of the ranges is assumed:
//! a structure answers any range exactly, and is only slower on those that it was not made for.
//!
//! | Step | File |
//! | --- | --- |
//! | The formula becomes polynomials | `translate`, `algebra` |
//! | Running totals become prefix sums, and flags become extrema | `totals`, `flags` |
//! | The position is chosen | `frame` |
//! | Conditions cut the range into pieces | `pieces`, `boundary` |
//! | Each piece gets the normal form | `normal` |
//! | That is checked | `checker` |
//! | Entries are stored and reduced | `entries`, `coverage`, `structures` |
//! | A split of an interval gets Knuth's bounds | `knuth` |
//!
//! The result is a [`Routine`], which keeps the law of the IR: a cell holds Python's value or is
//! poison. So it may evaluate a term that the source skips, but it skips none that may fault.

mod algebra;
mod assignments;
mod boundary;
mod bounds;
mod checker;
mod coverage;
mod entries;
mod flags;
mod frame;
mod grid;
mod knuth;
mod lesson;
mod loops;
mod normal;
mod obstacle;
mod pieces;
mod routine;
mod structures;
mod term;
mod totals;
mod translate;

use subproblem_recurrence::Array;

pub use self::bounds::{Bounds, INFINITY, LARGEST, POISON};
pub use self::grid::Grid;
pub use self::lesson::{Names, Shortcut};
pub use self::obstacle::Obstacle;
pub use self::routine::{Buffer, CELLS, Habit, Routine, Statement, Sweep};
pub use self::structures::{Blueprint, Question, Structures};
pub use self::term::{AtomId, BufferId, Kind, Monomial, Operator, Term, Terms, Traits, Variable};
use self::translate::Rewriter;
use crate::formula::Formula;
use crate::interval::Interval;
use crate::order::Order;
use crate::{Outline, Roots};

/// A table may take one part in this many of the memory limit, where it can forget layers.
const MEMORY_SHARE: f64 = 2.0;
const WORD_BYTES: f64 = size_of::<i64>() as f64;

/// What is to be rewritten.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The body.
    pub formula: &'a Formula,
    /// Its data.
    pub arrays: &'a [Array],
    /// Its region and orders.
    pub outline: &'a Outline,
    /// What the source calls things.
    pub names: &'a Names,
    /// The states that must still be held at the end.
    pub wanted: Wanted<'a>,
    /// The memory limit, in bytes.
    pub memory: usize,
    /// Whether to rewrite even a short loop.
    pub forced: bool,
}

/// The cells that are read once a table has been filled.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// Those of a box of states.
    Roots(&'a Roots),
    /// That of one state, and of as many others as fit. A walk back asks for this.
    Around(&'a [i64]),
}

/// A way to fill a table with shortcuts.
pub struct Rewrite {
    /// The code.
    pub routine: Routine,
    /// Where the cells lie.
    pub grid: Grid,
    /// What it does in place of loops.
    pub shortcuts: Vec<Shortcut>,
    /// The number of cells, estimated if there are many rows.
    pub cells: f64,
    /// The predicted time.
    pub nanoseconds: f64,
}

impl Rewrite {
    /// The quickest rewrite. The error is `None` if no loop is long enough to want one.
    pub fn new(request: Request) -> Result<Self, Option<Obstacle>> {
        let (mut best, mut obstacle) = (None::<Self>, None);
        if !loops::has_long_loop(request) {
            return Err(None);
        }
        for order in &request.outline.orders {
            match Self::in_order(request, order) {
                Ok(rewrite)
                    if best
                        .as_ref()
                        .is_some_and(|best| best.nanoseconds <= rewrite.nanoseconds) => {}
                Ok(rewrite) => best = Some(rewrite),
                Err(found) => obstacle = obstacle.or(found),
            }
        }
        best.ok_or(obstacle)
    }

    /// Roots that span their whole layers, and a little more. A caller that asks for one state of a
    /// layer often goes on to ask for the others.
    pub fn whole_layers(&self, roots: &Roots) -> Roots {
        let mut wider = roots.clone();
        for level in self.grid.levels.iter().skip(1) {
            let side = &mut wider.sides[level.parameter];
            *side = side.hull(Interval::new(
                level.values.low.into(),
                i128::from(level.values.high) + 1,
            ));
        }
        wider
    }

    fn in_order(request: Request, order: &Order) -> Result<Self, Option<Obstacle>> {
        let mut grid = Grid::new(order).ok_or(None)?;
        keep_layers(request, order, &mut grid);
        let (mut rewrite, has_shrinking_range) = Rewriter::rewrite(request, order, grid.clone())?;
        // Where no cell needs another in its row, the row can be filled from either end.
        if has_shrinking_range && order.along_row.is_empty() && order.depth() > 1 {
            grid.levels[order.depth() - 1].descends ^= true;
            if let Ok((reversed, _)) = Rewriter::rewrite(request, order, grid)
                && reversed.nanoseconds < rewrite.nanoseconds
            {
                rewrite = reversed;
            }
        }
        let words = rewrite
            .routine
            .buffers
            .iter()
            .map(|buffer| buffer.length as f64);
        let bytes = words.sum::<f64>() * WORD_BYTES;
        if bytes > request.memory as f64 {
            return Err(Some(Obstacle::Memory));
        }
        rewrite.nanoseconds += bytes * crate::cost::FRESH_BYTE;
        Ok(rewrite)
    }
}

/// Decides how many layers are filled, and how many of those are kept.
fn keep_layers(request: Request, order: &Order, grid: &mut Grid) {
    let Some(window) = order.window() else { return };
    let power_above = |layers: i64| (layers as u64).next_power_of_two() as i64;
    let affordable = request.memory as f64 / MEMORY_SHARE / WORD_BYTES / grid.layer_length();
    let fitting = power_above(affordable as i64 + 1) / 2;
    let wanted = match request.wanted {
        Wanted::Roots(roots) => {
            let ends = [true, false].map(|is_low| {
                let end = |side: &Interval| if is_low { side.low } else { side.high } as i64;
                grid.layer(&roots.sides.iter().map(end).collect::<Vec<_>>())
            });
            // A root that is forgotten for want of room has the table filled again.
            match grid.layers() - ends[0].min(ends[1]) {
                layers if layers as f64 <= affordable => layers,
                _ => fitting,
            }
        }
        Wanted::Around(_) if grid.layers() as f64 <= affordable => return,
        Wanted::Around(state) => {
            grid.filled = grid.layer(state) + 1;
            fitting
        }
    };
    grid.kept = power_above(wanted.max(window + 1)).min(grid.layers());
}

/// The ints of an array of the data, or of a table that follows it.
pub fn elements<'a>(arrays: &'a [Array], tables: &'a [Vec<i64>], array: usize) -> &'a [i64] {
    match arrays.get(array) {
        Some(Array::Ints(values)) => values,
        Some(Array::Floats(_)) => &[],
        None => &tables[array - arrays.len()],
    }
}
