//! The `table` strategy: a plan's kernel, with its cells and its copies of the data.
//!
//! **The kernel is run only on layers whose whole window is held**, and on buffers of the sizes that
//! its plan states. With the planner's checker, that keeps each of its accesses in bounds.

#![allow(unsafe_code)]

mod buffer;
mod checkpoints;
pub mod differences;
mod harvest;
mod wavefront;

use std::ops::Range;

use subproblem_limits::{Halt, Limits};
use subproblem_planner::kernel::{Argument, Kernel};
use subproblem_planner::{Cell, Plan, Program, Roots, Tiling, Tuning, View};
use subproblem_recurrence::{Array, Extremum};

pub use self::buffer::Buffer;
use self::checkpoints::Checkpoints;
use self::harvest::Harvest;
use self::wavefront::Wavefront;
use crate::backend::{Extent, Runnable, Untranslated};

/// Starting threads and handing tiles between them pays only for this much work, in nanoseconds.
const WORTH_THREADS: f64 = 1e7;
/// Beyond this, touching every layer's memory costs more than computing the layers again.
const CHEAP_TO_KEEP: f64 = 64e6;
/// The part of the memory limit that cells may take. The data and the program need the rest.
const SHARE_OF_MEMORY: f64 = 0.95;
/// The cells between two slides of the window, where tests ask for small tiles.
const SMALL_SLIDE: i64 = 100;

/// Why a table was not filled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// A cell faulted, perhaps one that the recursion never reaches.
    Fault,
    /// A cell did not fit its lane.
    Overflow,
    /// The cells don't fit in memory, or the kernel could not be translated.
    Unavailable,
    Halt(Halt),
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

fn runnable(kernel: Kernel, tuning: Tuning) -> Result<Runnable, Failure> {
    Runnable::new(kernel, tuning).map_err(|error| {
        // A user gets another plan. A test must hear of it.
        let is_testing = cfg!(debug_assertions) || tuning.checks_registers;
        assert!(
            !is_testing || matches!(error, Untranslated::NoRoom),
            "{error}"
        );
        Failure::Unavailable
    })
}

/// Cells in memory, with the layers that they hold.
struct Storage {
    cells: Buffer,
    mirror: Option<Buffer>,
    /// The layers that there is room for.
    capacity: i64,
    /// The kernel's [`Argument::Placement`].
    placement: i64,
    held: Range<i64>,
}

/// Copies of the data, which a later table of the same recurrence can use again.
#[derive(Default)]
pub struct Views(Vec<(View, Buffer)>);

/// A kernel with its data.
struct Filler {
    plan: Plan,
    code: Runnable,
    views: Views,
    uses_mirror: bool,
    most_cells: usize,
    tuning: Tuning,
    limits: Limits,
}

pub struct Table {
    filler: Filler,
    storage: Storage,
    checkpoints: Option<Checkpoints>,
    harvest: Option<Harvest>,
    /// Whether a cell was poisoned because it overflowed.
    pub overflowed: bool,
}

impl Table {
    /// Fills a table for some roots.
    pub fn new(
        (plan, program): (Plan, Program),
        (arrays, spare): (&[Array], Views),
        roots: &Roots,
        tuning: Tuning,
        limits: &Limits,
    ) -> Result<Self, Failure> {
        let filler = Filler::new((plan, program), (arrays, spare), tuning, limits)?;
        let layout = &filler.plan.layout;
        let rolling = if tuning.small_tiles && layout.extents.len() == 1 {
            layout
                .window
                .map_or(i64::MAX, |window| window + SMALL_SLIDE)
        } else {
            layout.rolling_layers()
        };
        let first_needed = filler.plan.first_root_layer(roots);
        let keeps_needed = layout.extents[0] - first_needed <= layout.last_layers_held();
        let mut table = Self {
            storage: filler.storage(rolling)?,
            filler,
            checkpoints: None,
            harvest: None,
            overflowed: false,
        };
        if keeps_needed {
            table.overflowed = table.filler.fill_all(&mut table.storage)?;
        } else if !table.filler.is_cheap_to_keep() && Harvest::suits(&table.filler, roots) {
            let (harvest, overflowed) =
                Harvest::gather(&mut table.filler, &mut table.storage, roots)?;
            (table.harvest, table.overflowed) = (Some(harvest), overflowed);
        } else {
            table.keep_every_layer()?;
        }
        Ok(table)
    }

    pub fn into_views(self) -> Views {
        self.filler.views
    }

    /// The number of cells in its region.
    pub fn cells(&self) -> u64 {
        (self.filler.plan.cells + 0.5) as u64
    }

    /// Fills the table again, either whole or with checkpoints to recompute any layer from.
    fn keep_every_layer(&mut self) -> Result<(), Failure> {
        let layout = &self.filler.plan.layout;
        if layout.extents.len() > 1 && !self.filler.is_cheap_to_keep() && self.checkpoints.is_none()
        {
            let (checkpoints, overflowed) =
                Checkpoints::record(&mut self.filler, &mut self.storage)?;
            (self.checkpoints, self.overflowed) = (Some(checkpoints), overflowed);
            return Ok(());
        }
        let mut whole = self.filler.storage(layout.extents[0])?;
        self.overflowed = self.filler.fill_all(&mut whole)?;
        (self.storage, self.checkpoints) = (whole, None);
        Ok(())
    }

    /// The cell of a state in the region. A layer that was forgotten is computed again.
    pub fn get(&mut self, state: &[i64]) -> Result<Cell, Failure> {
        if let Some(cell) = self.harvest.as_ref().and_then(|harvest| harvest.get(state)) {
            return Ok(cell);
        }
        let layer = self.filler.plan.coordinate(0, state);
        if !self.storage.held.contains(&layer)
            && self
                .checkpoints
                .as_ref()
                .is_none_or(Checkpoints::has_been_wasteful)
        {
            // Checkpoints that have cost too much still serve if the whole table doesn't fit.
            match self.keep_every_layer() {
                Err(Failure::Unavailable) if self.checkpoints.is_some() => {}
                result => result?,
            }
        }
        let storage = match &mut self.checkpoints {
            Some(checkpoints) if !self.storage.held.contains(&layer) => {
                checkpoints.around(&mut self.filler, state)?
            }
            _ => &self.storage,
        };
        Ok(self.filler.read(storage, layer, state))
    }
}

/// Fills a table without keeping it, and gives `visit` the best cell of each row within a box.
pub fn scan(
    planned: (Plan, Program),
    arrays: &[Array],
    wanted: (&Roots, Extremum),
    (tuning, limits): (Tuning, &Limits),
    visit: &mut impl FnMut(Cell),
) -> Result<(), Failure> {
    let mut filler = Filler::new(planned, (arrays, Views::default()), tuning, limits)?;
    let layout = filler.plan.layout.clone();
    let mut storage = filler.storage(layout.rolling_layers())?;
    for layer in 0..layout.extents[0] {
        filler.fill(&mut storage, layer + 1, Some(0..layout.columns()))?;
        let bytes = &storage.cells.bytes()[filler.layer_bytes(&storage, layer)];
        filler.plan.scan((layer, bytes), wanted, visit);
    }
    Ok(())
}

impl Filler {
    fn new(
        (plan, program): (Plan, Program),
        (arrays, Views(mut spare)): (&[Array], Views),
        tuning: Tuning,
        limits: &Limits,
    ) -> Result<Self, Failure> {
        tuning.print("plan", &plan);
        let code = runnable(program.kernel, tuning)?;
        let mut views = Vec::new();
        spare.retain(|(view, _)| program.views.contains(view));
        for view in program.views {
            if let Some(at) = spare.iter().position(|(known, _)| *known == view) {
                views.push(spare.swap_remove(at));
                continue;
            }
            let mut buffer = Buffer::new(view.length(arrays) * view.lane.bytes(), tuning.guard)?;
            view.fill(arrays, buffer.bytes_mut());
            views.push((view, buffer));
        }
        Ok(Self {
            code,
            plan,
            views: Views(views),
            uses_mirror: program.uses_mirror,
            most_cells: program.most_cells,
            tuning,
            limits: limits.clone(),
        })
    }

    /// Room for `layers` layers: all of them, or else a power of two unless there is one dimension.
    fn storage(&self, layers: i64) -> Result<Storage, Failure> {
        let layout = &self.plan.layout;
        let capacity = layers.min(layout.extents[0]);
        let mirrored = if self.uses_mirror {
            layout.extents[1] as f64 * layout.mirror_stride() as f64
        } else {
            0.0
        };
        let cells = mirrored.max(layout.bytes(capacity) * 8.0 / layout.cell_bits() as f64);
        let bytes = cells * layout.cell_bits() as f64 / 8.0;
        if cells > self.most_cells as f64
            || bytes * if self.uses_mirror { 2.0 } else { 1.0 }
                > self.limits.memory() as f64 * SHARE_OF_MEMORY
        {
            return Err(Failure::Unavailable);
        }
        let buffer = || Buffer::new(bytes as usize, self.tuning.guard);
        let placement = match layout.extents.len() {
            1 => 0,
            _ if capacity == layout.extents[0] => -1,
            _ => capacity - 1,
        };
        Ok(Storage {
            cells: buffer()?,
            mirror: self.uses_mirror.then(buffer).transpose()?,
            capacity,
            placement,
            held: 0..0,
        })
    }

    fn is_cheap_to_keep(&self) -> bool {
        let layout = &self.plan.layout;
        layout.bytes(layout.extents[0]) <= CHEAP_TO_KEEP.min(self.limits.memory() as f64 / 2.0)
            && !self.tuning.small_tiles
    }

    /// The cell of a state in a layer that is held.
    fn read(&self, storage: &Storage, layer: i64, state: &[i64]) -> Cell {
        (self.plan).read(
            &storage.cells.bytes()[self.layer_bytes(storage, layer)],
            state,
        )
    }

    /// Where a layer lies among a storage's bytes.
    fn layer_bytes(&self, storage: &Storage, layer: i64) -> Range<usize> {
        let layout = &self.plan.layout;
        let place = if layout.extents.len() == 1 {
            layer + storage.placement
        } else {
            (layer & storage.placement) >> layout.fixed_bits
        };
        let size = (layout.strides[0] * layout.cell_bits() / 8) as usize;
        place as usize * size..(place as usize + 1) * size
    }

    fn fill_all(&mut self, storage: &mut Storage) -> Result<bool, Failure> {
        let (layers, window) = (
            self.plan.layout.extents[0],
            self.plan.layout.window.unwrap_or(0),
        );
        if self.plan.layout.extents.len() > 1 {
            return self.fill(storage, layers, None);
        }
        // One dimension stays contiguous: when the cells run out, the window slides to the front.
        let mut overflowed = self.fill(storage, storage.capacity, None)?;
        while storage.held.end < layers {
            let kept = storage.held.end - window..storage.held.end;
            let bytes = self.layer_bytes(storage, kept.start).start
                ..self.layer_bytes(storage, kept.end).start;
            storage.cells.bytes_mut().copy_within(bytes, 0);
            (storage.placement, storage.held) = (-kept.start, kept);
            overflowed |= self.fill(
                storage,
                layers.min(storage.held.start + storage.capacity),
                None,
            )?;
        }
        Ok(overflowed)
    }

    /// Carries on from the last layer held, up to `end`, over all columns or just some.
    fn fill(
        &mut self,
        storage: &mut Storage,
        end: i64,
        columns: Option<Range<i64>>,
    ) -> Result<bool, Failure> {
        let mut arguments = vec![0; Argument::Views as usize];
        arguments.resize(arguments.len() + self.views.0.len(), 0);
        let mirror = (storage.mirror.as_mut()).map(|mirror| (Argument::Mirror as usize, mirror));
        let buffers = [(Argument::Cells as usize, &mut storage.cells)].into_iter();
        let views =
            (Argument::Views as usize..).zip(self.views.0.iter_mut().map(|(_, buffer)| buffer));
        let mut extents = Vec::new();
        for (slot, buffer) in buffers.chain(mirror).chain(views) {
            arguments[slot] = buffer.address();
            let bytes = buffer.bytes().len();
            extents.push(Extent { slot, bytes });
        }
        let (plan, layout) = (&self.plan, &self.plan.layout);
        arguments[Argument::Length as usize] =
            (storage.cells.bytes().len() / layout.lane.bytes()) as i64;
        arguments[Argument::Placement as usize] = storage.placement;
        let threads = if plan.nanoseconds > WORTH_THREADS || self.tuning.small_tiles {
            self.limits.threads()
        } else {
            1
        };
        let mut tiling = layout.tiling(
            plan.nanoseconds / plan.cells.max(1.0),
            threads,
            self.tuning.small_tiles,
        );
        if columns.is_some() {
            tiling = Tiling::new(tiling.layers, None);
        }
        let columns = columns.unwrap_or(0..layout.columns());
        let threads = threads.min(layout.useful_threads(tiling, self.tuning.small_tiles));
        let wavefront = Wavefront {
            code: &self.code,
            arguments: &arguments,
            extents: &extents,
            tiling,
            skew: layout.skew,
            columns,
            threads,
            cells_in_layer: plan.cells / layout.extents[0] as f64,
            limits: &self.limits,
        };
        assert!(
            end <= layout.extents[0]
                && (layout.extents.len() > 1 || end + storage.placement <= storage.capacity)
        );
        // SAFETY: the buffers are those that the kernel's program asks for, and `storage` has room
        // for a window of layers, which it holds. The planner's checker has shown that each callee
        // lies in the region, within that window.
        let overflowed = unsafe { wavefront.fill(storage.held.end..end) }?;
        storage.held = storage.held.start.max(end - storage.capacity)..end;
        Ok(overflowed)
    }
}
