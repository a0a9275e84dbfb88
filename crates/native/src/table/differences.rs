//! Runs the kernel of a grid that is filled by its differences.

use subproblem_limits::Limits;
use subproblem_planner::kernel::Argument;
use subproblem_planner::{Differences, Tiling, Tuning};

use super::buffer::Buffer;
use super::wavefront::Wavefront;
use super::{Failure, runnable};
use crate::backend::Extent;

/// The steps in a tile: enough to hide handing it to a thread, and few enough to keep one busy.
const STEPS_IN_TILE: i64 = 2048;
const STEPS_IN_SMALL_TILE: i64 = 97;
/// Below this many nanoseconds, a band is done before a thread has started.
const WORTH_THREADS: f64 = 2e6;

/// The value of the grid's root.
pub fn solve(grid: &Differences, tuning: Tuning, limits: &Limits) -> Result<i64, Failure> {
    tuning.print("plan", grid);
    let code = runnable(grid.kernel.clone(), tuning)?;
    if grid.bytes() > limits.memory() / 2 {
        return Err(Failure::Unavailable);
    }
    let mut buffer = Buffer::new(grid.bytes(), tuning.guard)?;
    grid.prepare(buffer.bytes_mut());
    let mut arguments = [0; Argument::Views as usize];
    arguments[Argument::Cells as usize] = buffer.address();
    let is_shared = grid.nanoseconds > WORTH_THREADS || tuning.small_tiles;
    let steps = if tuning.small_tiles {
        STEPS_IN_SMALL_TILE
    } else {
        STEPS_IN_TILE
    };
    let wavefront = Wavefront {
        code: &code,
        arguments: &arguments,
        extents: &[Extent {
            slot: Argument::Cells as usize,
            bytes: grid.bytes(),
        }],
        tiling: Tiling::new(1, Some(steps)),
        skew: grid.skew(),
        columns: 0..grid.steps(),
        threads: if is_shared { limits.threads() } else { 1 },
        cells_in_layer: grid.cells / grid.bands() as f64,
        limits,
    };
    // SAFETY: the buffer is the one that the kernel asks for. Bands share only the borders, and the
    // skew keeps each at bytes of them that the band above has left and the one below has not reached.
    unsafe { wavefront.fill(0..grid.bands()) }?;
    Ok(grid.root(buffer.bytes()))
}
