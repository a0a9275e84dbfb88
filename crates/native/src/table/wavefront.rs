//! Runs a kernel over some layers, tile by tile, on one thread or several.
//!
//! Tile `(band, column)` needs only the tiles that are no later in both. Each thread takes the next
//! band and stays behind the thread that has the band before it. Where bands are sets, they are taken
//! by size, and each waits for those that lack one of its members.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering};

use subproblem_limits::Limits;
use subproblem_planner::Tiling;
use subproblem_planner::kernel::{Argument, Status};

use super::Failure;
use crate::address_space;
use crate::backend::{Extent, Runnable};

/// The bands whose progress is tracked at once: a power of two.
const BANDS_AT_ONCE: i64 = 4096;
/// How often a thread looks for the tile that it needs before it yields the processor.
const SPINS: u64 = 200;
/// A helper's stack, in bytes. A kernel has one small frame.
const HELPER_STACK: usize = 256 << 10;

/// An atomic on a cache line of its own.
#[repr(align(64))]
#[derive(Default)]
struct Progress(AtomicI64);

pub struct Wavefront<'a> {
    pub code: &'a Runnable,
    /// The kernel's arguments, but for the tile.
    pub arguments: &'a [i64],
    pub extents: &'a [Extent],
    pub tiling: Tiling,
    pub skew: i64,
    /// The columns to cover.
    pub columns: Range<i64>,
    pub threads: usize,
    pub cells_in_layer: f64,
    pub limits: &'a Limits,
}

struct Team {
    layers: Range<i64>,
    /// The bands, each after all that it needs, and how many have been taken.
    bands: Vec<i64>,
    taken: AtomicUsize,
    /// For each band, the first column of tiles that it has not finished.
    progress: Vec<Progress>,
    failure: OnceLock<Failure>,
    overflowed: AtomicBool,
}

impl Wavefront<'_> {
    /// Fills some layers, and says whether a cell was poisoned because it overflowed.
    ///
    /// # Safety
    /// The arguments must be right for the code, and the layers of the window before these must
    /// be held.
    pub unsafe fn fill(&self, layers: Range<i64>) -> Result<bool, Failure> {
        let (mut overflowed, step) = (false, self.tiling.layers * BANDS_AT_ONCE);
        for first in layers.clone().step_by(step as usize) {
            let layers = first..layers.end.min(first + step);
            let bands = (layers.end - first + self.tiling.layers - 1) / self.tiling.layers;
            let progress = (0..bands).map(|_| Progress::default()).collect();
            let mut in_order: Vec<i64> = (0..bands).collect();
            if self.tiling.bands_are_sets {
                assert_eq!(first % step, 0);
                in_order.sort_by_key(|band| band.count_ones());
            }
            let team = Team {
                layers,
                bands: in_order,
                taken: AtomicUsize::new(0),
                progress,
                failure: OnceLock::new(),
                overflowed: AtomicBool::new(false),
            };
            let work = || {
                // SAFETY: passed on to the caller.
                if let Err(failure) = unsafe { self.work(&team) } {
                    let _ = team.failure.set(failure);
                }
            };
            std::thread::scope(|scope| {
                for _ in 1..self.threads.min(bands as usize) {
                    // If no thread can be had, the others take its bands.
                    if self.code.is_shareable() && address_space::has_headroom() {
                        let helper = std::thread::Builder::new().stack_size(HELPER_STACK);
                        let _ = helper.spawn_scoped(scope, work);
                    }
                }
                work();
            });
            team.failure.into_inner().map_or(Ok(()), Err)?;
            overflowed |= team.overflowed.into_inner();
        }
        Ok(overflowed)
    }

    /// # Safety
    /// As for [`Self::fill`].
    unsafe fn work(&self, team: &Team) -> Result<(), Failure> {
        let mut arguments = self.arguments.to_vec();
        let skew = if self.tiling.width.is_some() && (self.tiling.layers > 1 || self.threads > 1) {
            self.skew
        } else {
            0
        };
        let width = self
            .tiling
            .width
            .unwrap_or(self.columns.end - self.columns.start);
        while let Some(&band) = team.bands.get(team.taken.fetch_add(1, Ordering::Relaxed)) {
            let progress = &team.progress[band as usize];
            let first = team.layers.start + band * self.tiling.layers;
            let end = team.layers.end.min(first + self.tiling.layers);
            let (slip, last_slip) = (
                skew * (first - team.layers.start),
                skew * (end - 1 - team.layers.start),
            );
            for column in
                slip / width..=(self.columns.end - self.columns.start - 1 + last_slip) / width
            {
                self.wait(team, band, column)?;
                let start = self.columns.start + column * width - slip;
                arguments[Argument::FirstLayer as usize..=Argument::Skew as usize]
                    .copy_from_slice(&[first, end, start, start + width, skew]);
                // SAFETY: every tile that this one reads is finished. The tiles that other threads
                // are filling are in earlier bands and later columns, or the reverse, so the skew
                // keeps what they write apart from what this one uses.
                match unsafe { self.code.run(&mut arguments, self.extents) } {
                    Status::Done => progress.0.store(column + 1, Ordering::Release),
                    Status::Fault => return Err(Failure::Fault),
                    Status::Overflow => return Err(Failure::Overflow),
                }
            }
            progress.0.store(i64::MAX, Ordering::Release);
            self.limits
                .add_states(((end - first) as f64 * self.cells_in_layer) as u64);
        }
        team.overflowed.fetch_or(
            arguments[Argument::Overflowed as usize] != 0,
            Ordering::Relaxed,
        );
        Ok(())
    }

    /// Waits until the bands that one needs have finished a column.
    fn wait(&self, team: &Team, band: i64, column: i64) -> Result<(), Failure> {
        let has_finished =
            |band: i64| team.progress[band as usize].0.load(Ordering::Acquire) > column;
        for spins in 0u64.. {
            let ready = match self.tiling.bands_are_sets {
                true => (0..BANDS_AT_ONCE.ilog2())
                    .all(|bit| band >> bit & 1 == 0 || has_finished(band ^ (1 << bit))),
                false => band == 0 || has_finished(band - 1),
            };
            self.limits.check()?;
            if let Some(&failure) = team.failure.get() {
                return Err(failure);
            }
            match spins {
                _ if ready => break,
                0..SPINS => std::hint::spin_loop(),
                _ => std::thread::yield_now(),
            }
        }
        Ok(())
    }
}
