//! Gives any layer of a table that is too large to keep, as a walk back along a solution needs.
//!
//! About √n windows are saved. From the one before a state, only the cone of cells that the state
//! can depend on is computed again, and the walk goes on inside that cone.

use std::ops::Range;

use super::buffer::Buffer;
use super::{Failure, Filler, SHARE_OF_MEMORY, Storage};

/// Once this many times the whole table has been computed again, keeping it would be cheaper.
const MOST_RECOMPUTED: f64 = 3.0;
/// However narrow a layer of a cone is, starting it costs this part of a whole layer.
const LEAST_SHARE_OF_LAYER: f64 = 0.1;

pub struct Checkpoints {
    /// The layers from one to the next.
    spacing: i64,
    /// The window before each multiple of the spacing.
    windows: Buffer,
    cone: Option<Cone>,
    /// The part of the whole table's cells that has been computed again.
    recomputed: f64,
}

struct Cone {
    storage: Storage,
    /// The column at the top, and how much further it reaches in each layer below.
    centre: i64,
    spread: Option<i64>,
}

impl Cone {
    /// The columns computed in a layer, if not all were.
    fn columns(&self, top: i64, layer: i64) -> Option<Range<i64>> {
        // The margin takes in the states beside the first, which a walk compares with it.
        let reach = self.spread? * (top - layer + 2);
        Some(self.centre - reach..self.centre + reach + 1)
    }
}

fn window_before(filler: &Filler, layer: i64) -> Range<i64> {
    (layer - filler.plan.layout.window.unwrap_or(0)).max(0)..layer
}

impl Checkpoints {
    /// Fills a rolling table from the start, and also says whether a cell overflowed.
    pub(super) fn record(
        filler: &mut Filler,
        rolling: &mut Storage,
    ) -> Result<(Self, bool), Failure> {
        let layout = &filler.plan.layout;
        let (layers, window) = (layout.extents[0], layout.window.unwrap_or(0).max(1));
        // A window and the layers after it fill a rolling table exactly.
        let spacing =
            (((layers * window).isqrt() + window) as u64).next_power_of_two() as i64 - window;
        if layout.bytes(layers / spacing * window + spacing + 2 * window)
            > filler.limits.memory() as f64 * SHARE_OF_MEMORY
        {
            return Err(Failure::Unavailable);
        }
        let size = filler.layer_bytes(rolling, 0).len();
        let bytes = (layers / spacing + 1) as usize * window as usize * size;
        let (mut windows, mut overflowed) = (Buffer::new(bytes, filler.tuning.guard)?, false);
        rolling.held = 0..0;
        let places = windows.bytes_mut().chunks_mut(window as usize * size);
        for (first, place) in (0..layers).step_by(spacing as usize).zip(places) {
            for (layer, saved) in window_before(filler, first).zip(place.chunks_mut(size)) {
                saved.copy_from_slice(&rolling.cells.bytes()[filler.layer_bytes(rolling, layer)]);
            }
            overflowed |= filler.fill(rolling, layers.min(first + spacing), None)?;
        }
        Ok((
            Self {
                spacing,
                windows,
                cone: None,
                recomputed: 0.0,
            },
            overflowed,
        ))
    }

    /// Whether the states asked for have been too scattered for cones to serve them well.
    pub fn has_been_wasteful(&self) -> bool {
        self.recomputed > MOST_RECOMPUTED
    }

    /// A storage that holds a state's cell.
    pub(super) fn around(
        &mut self,
        filler: &mut Filler,
        state: &[i64],
    ) -> Result<&Storage, Failure> {
        let (layer, column) = (
            filler.plan.coordinate(0, state),
            filler
                .plan
                .coordinate(filler.plan.layout.tiled_level, state),
        );
        let holds = |cone: &Cone| {
            let held = &cone.storage.held;
            held.contains(&layer)
                && cone
                    .columns(held.end - 1, layer)
                    .is_none_or(|columns| columns.contains(&column))
        };
        let cone = match self.cone.take() {
            Some(cone) if holds(&cone) => cone,
            // Memory that has been touched once is far cheaper than fresh memory.
            stale => self.recompute(filler, stale.map(|cone| cone.storage), layer, column)?,
        };
        Ok(&self.cone.insert(cone).storage)
    }

    fn recompute(
        &mut self,
        filler: &mut Filler,
        spare: Option<Storage>,
        layer: i64,
        column: i64,
    ) -> Result<Cone, Failure> {
        let layout = filler.plan.layout.clone();
        let first = layer / self.spacing * self.spacing;
        let (window, top) = (
            window_before(filler, first),
            (first + self.spacing).min(layout.extents[0]) - 1,
        );
        let top = if self.recomputed > 1.0 {
            top
        } else {
            top.min(layer + 1)
        };
        let layers = self.spacing + layout.window.unwrap_or(0).max(1);
        let mut storage = spare.map_or_else(|| filler.storage(layers), Ok)?;
        let size = filler.layer_bytes(&storage, 0).len();
        let saved = (first / self.spacing * (layers - self.spacing)) as usize * size;
        for (layer, saved) in window
            .clone()
            .zip(self.windows.bytes()[saved..].chunks(size))
        {
            let place = filler.layer_bytes(&storage, layer);
            storage.cells.bytes_mut()[place].copy_from_slice(saved);
        }
        storage.held = window;
        let is_narrow = layout.is_tiled() && !layout.calls_within_layer && self.recomputed <= 1.0;
        let mut cone = Cone {
            storage,
            centre: column,
            spread: is_narrow.then_some(layout.skew),
        };
        for layer in first..=top {
            let columns = cone.columns(top, layer);
            let share = columns.as_ref().map_or(1.0, |columns| {
                ((columns.end - columns.start) as f64 / layout.columns() as f64)
                    .clamp(LEAST_SHARE_OF_LAYER, 1.0)
            });
            self.recomputed += share / layout.extents[0] as f64;
            filler.fill(&mut cone.storage, layer + 1, columns)?;
        }
        Ok(cone)
    }
}
