//! Where cells and data lie in memory, and the tiles in which a table is filled.

use subproblem_recurrence::{Array, ArrayId, Element, Elements};

use crate::kernel::{CACHE_LINE, Lane};
use crate::order::{Order, layers_for};

/// The bytes that a tile may touch to stay in the first-level cache, and in the second.
pub(crate) const FIRST_LEVEL: i64 = 24 << 10;
const SECOND_LEVEL: i64 = 384 << 10;
/// A kernel returns about this often, which is when limits are checked.
const TILE_NANOSECONDS: f64 = 2e6;
const LAYERS_IN_TILE: i64 = 64;
/// The most layers in a tile that is a whole band.
const LAYERS_IN_BAND: f64 = 1e6;
/// A row of a tile must take this many nanoseconds, and have this many cells, to hide the cost of
/// starting it. A coordinate with no more values is never cut.
const LEAST_ROW_NANOSECONDS: f64 = 200.0;
const LEAST_ROW_CELLS: i64 = 32;
/// A tile is at least this many times as wide as the skew.
const LEAST_SKEWS_IN_TILE: i64 = 4;
/// With several threads, a band has this many tiles for each, and is skewed across at most one part
/// in that many of the table.
const TILES_FOR_A_THREAD: i64 = 4;
const BANDS_ACROSS: i64 = 8;
/// Rows of fewer cache lines are not padded.
const LEAST_PADDED_LINES: i64 = 8;
/// No memory holds a layer of this many cells.
const MOST_CELLS_IN_LAYER: i64 = 1 << 40;
/// The cells that a table of one dimension fills between two slides of its window.
const CELLS_BETWEEN_SLIDES: i64 = 1 << 16;
/// Tests cut a table into this many tiles across, each with as many layers, or with one dimension
/// into tiles of a prime length.
const SMALL_TILES: i64 = 3;
const SMALL_TILE_CELLS: i64 = 97;
/// The cells in a band of a table that is filled in stages. They all read the same callees, and the
/// next band waits for their last stage.
const CELLS_IN_STAGED_BAND: i64 = 512;
/// Layers that are sets are cut into at least this many bands, so that many have the same size.
const LEAST_BANDS_OF_SETS: i64 = 64;

/// The arrangement of a table's cells.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The number of values of each coordinate.
    pub extents: Vec<i64>,
    /// The cells between one value of each coordinate and the next.
    pub strides: Vec<i64>,
    /// How many layers back a callee may be, if older layers can be forgotten.
    pub window: Option<i64>,
    /// The coordinate that tiles cut: the first long one after the layer's. Its values are *columns*.
    pub tiled_level: usize,
    /// How far a callee's column may be from its caller's, in the ways that tiles must
    /// allow for: ahead, and also behind if layers are overwritten.
    pub skew: i64,
    /// Whether a callee may be in its caller's layer.
    pub calls_within_layer: bool,
    /// The low bits of a layer's number that are the same in every layer that is used, and so are
    /// left out of its address.
    pub fixed_bits: u32,
    /// The type of a cell.
    pub lane: Lane,
    /// Whether the cells are bools, eight to a byte. Rows and tiles then start on byte boundaries.
    pub packed: bool,
    /// Whether a rolling table holds one layer, and fills each in the place of the one before.
    pub is_in_place: bool,
    /// With one dimension, the callees in a stage if cells are filled [in stages](crate::stages).
    /// The columns are then the callees.
    pub(crate) stage_width: Option<i64>,
    layers_are_sets: bool,
    tiled: bool,
}

/// A skewed tiling: parallelograms of `layers` layers and `width` columns,
/// which start earlier in each layer by the layout's skew. So a tile needs only tiles that are no
/// later in either direction.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    /// The layers in a band of tiles.
    pub layers: i64,
    /// `None` if a tile is the whole band.
    pub width: Option<i64>,
    /// Whether a band needs only those whose numbers have some of its bits, and not all before it.
    pub bands_are_sets: bool,
}

impl Tiling {
    /// Bands that each need the one before.
    pub fn new(layers: i64, width: Option<i64>) -> Self {
        Self {
            layers,
            width,
            bands_are_sets: false,
        }
    }
}

/// Long rows start on a cache line, an odd number of lines apart, so that they share no cache set.
fn padded(cells: i64, lane: Lane) -> i64 {
    let per_line = (CACHE_LINE / lane.bytes()) as i64;
    if cells < LEAST_PADDED_LINES * per_line {
        cells
    } else {
        (((cells + per_line - 1) / per_line) | 1) * per_line
    }
}

impl Layout {
    /// `None` if the table is too large to be addressed.
    pub(crate) fn new(order: &Order, lane: Lane, small_tiles: bool) -> Option<Self> {
        let mut strides = vec![1i64];
        for &extent in order.extents[1..].iter().rev() {
            strides.insert(
                0,
                padded(
                    strides[0]
                        .checked_mul(extent)
                        .filter(|&cells| cells < MOST_CELLS_IN_LAYER)?,
                    lane,
                ),
            );
        }
        let window = order.window();
        // Short coordinates, such as flags, are planes that each tile covers whole. A call from one
        // plane to another in its layer must then not go ahead, into a later tile.
        let least = if small_tiles {
            SMALL_TILES
        } else {
            LEAST_ROW_CELLS
        };
        let tiled_level = (1..order.depth()).find(|&level| order.extents[level] > least);
        let tiled_level = tiled_level.filter(|&level| {
            level == 1 || !order.calls_within_layer || order.changes[level].high <= 0
        });
        let skew = tiled_level.map_or(0, |level| {
            let change = order.changes[level];
            let skew = if window.is_some() {
                change.magnitude()
            } else {
                change.high
            };
            skew.min(order.extents[level].into()) as i64
        });
        Some(Self {
            extents: order.extents.clone(),
            strides,
            window,
            skew,
            tiled_level: tiled_level.unwrap_or(1),
            calls_within_layer: order.calls_within_layer,
            fixed_bits: order.fixed_bits,
            lane,
            packed: false,
            is_in_place: order.is_in_place,
            stage_width: None,
            layers_are_sets: order.layers_are_sets,
            tiled: tiled_level.is_some(),
        })
    }

    /// The same table with a bit for each cell, if it has rows.
    pub(crate) fn packed(&self) -> Option<Self> {
        let mut strides = vec![1, 8 * padded((self.extents.last()? + 7) / 8, self.lane)];
        for &extent in self.extents.get(1..self.extents.len() - 1)?.iter().rev() {
            strides.push(strides.last()?.checked_mul(extent)?);
        }
        strides.reverse();
        let skew = if self.tiles_cut_rows() {
            (self.skew + 7) / 8 * 8
        } else {
            self.skew
        };
        Some(Self {
            strides,
            skew,
            packed: true,
            ..self.clone()
        })
    }

    /// Whether a layer's place differs from its number, so that a vector can't run across layers.
    pub(crate) fn renumbers_layers(&self) -> bool {
        self.extents.len() > 1 && (self.window.is_some() || self.fixed_bits > 0)
    }

    /// The bits in a cell.
    pub fn cell_bits(&self) -> i64 {
        if self.packed {
            1
        } else {
            8 * self.lane.bytes() as i64
        }
    }

    fn tiles_cut_rows(&self) -> bool {
        self.tiled_level + 1 == self.extents.len()
    }

    /// The number of columns.
    pub fn columns(&self) -> i64 {
        match self.stage_width {
            Some(_) => self.extents[0],
            None => self.extents.get(self.tiled_level).copied().unwrap_or(1),
        }
    }

    /// Whether a kernel can fill just some columns.
    pub fn is_tiled(&self) -> bool {
        self.tiled
    }

    /// The most threads that can be busy at once, each a few tiles behind the one before.
    pub fn useful_threads(&self, tiling: Tiling, small_tiles: bool) -> usize {
        match tiling.width {
            Some(_) if small_tiles => 2,
            Some(width) => {
                (self.columns() / (width + width / 2 + self.skew * tiling.layers)).max(1) as usize
            }
            None if tiling.bands_are_sets => (self.extents[0] / tiling.layers).isqrt() as usize,
            None => 1,
        }
    }

    /// The cells between one row of the transposed copy and the next.
    pub fn mirror_stride(&self) -> i64 {
        padded(self.extents[0], self.lane)
    }

    /// The layers that a rolling table holds at once.
    pub fn rolling_layers(&self) -> i64 {
        match self.window {
            Some(window) if self.extents.len() == 1 => {
                (2 * window + CELLS_BETWEEN_SLIDES).min(self.extents[0])
            }
            Some(_) if self.is_in_place => 1,
            Some(window) => layers_for(window),
            None => self.extents[0],
        }
    }

    /// How many of the last layers a rolling table is sure to hold when it is full.
    pub fn last_layers_held(&self) -> i64 {
        let with_window = self.window.map_or(i64::MAX, |window| window + 1);
        with_window.min(self.rolling_layers())
    }

    /// The memory that some layers take.
    pub fn bytes(&self, layers: i64) -> f64 {
        (((layers - 1) >> self.fixed_bits) + 1) as f64
            * self.strides[0] as f64
            * self.cell_bits() as f64
            / 8.0
    }

    /// Chooses tiles for a table whose cells each take about `cell_nanoseconds`.
    pub fn tiling(&self, cell_nanoseconds: f64, threads: usize, small_tiles: bool) -> Tiling {
        let tiling = self.unrounded_tiling(cell_nanoseconds, threads, small_tiles);
        if threads > 1 && self.layers_are_sets && (tiling.width.is_none() || small_tiles) {
            let most = (self.extents[0] / LEAST_BANDS_OF_SETS).max(1);
            return Tiling {
                layers: 1 << tiling.layers.min(most).ilog2(),
                width: None,
                bands_are_sets: true,
            };
        }
        // Two threads must never write to one byte.
        let unit = if self.packed && self.tiles_cut_rows() {
            8
        } else {
            1
        };
        Tiling {
            width: tiling.width.map(|width| (width + unit - 1) / unit * unit),
            ..tiling
        }
    }

    fn unrounded_tiling(&self, cell_nanoseconds: f64, threads: usize, small_tiles: bool) -> Tiling {
        if small_tiles {
            let layers = match (self.extents.len(), self.stage_width) {
                (1, None) => SMALL_TILE_CELLS,
                _ => SMALL_TILES,
            };
            let is_cut = self.tiled || self.stage_width.is_some();
            return Tiling::new(layers, is_cut.then(|| self.columns() / SMALL_TILES + 1));
        }
        if self.stage_width.is_some() {
            return Tiling::new(CELLS_IN_STAGED_BAND, self.stage_width);
        }
        let layers_in = |cells: i64| {
            (TILE_NANOSECONDS / (cells as f64 * cell_nanoseconds)).clamp(1.0, LAYERS_IN_BAND) as i64
        };
        if !self.tiled {
            return Tiling::new(layers_in(self.strides[0]), None);
        }
        let (extent, in_plane) = (self.columns(), self.strides[self.tiled_level]);
        let planes: i64 = self.extents[1..self.tiled_level].iter().product();
        let column = planes * in_plane;
        let column_nanoseconds = column as f64 * cell_nanoseconds;
        let shortest = ((LEAST_ROW_NANOSECONDS / column_nanoseconds) as i64)
            .max(LEAST_ROW_CELLS / in_plane)
            .max(LEAST_SKEWS_IN_TILE * self.skew)
            .max(1);
        let bits_held = column
            * self.cell_bits()
            * self
                .window
                .map_or(self.extents[0], |_| self.rolling_layers());
        let mut width = [FIRST_LEVEL, SECOND_LEVEL]
            .map(|cache| 8 * cache / bits_held)
            .into_iter()
            .find(|&width| width >= shortest)
            .unwrap_or(shortest);
        if threads > 1 {
            width = width.min((extent / (TILES_FOR_A_THREAD * threads as i64)).max(shortest));
        }
        if width >= extent {
            let layers = layers_in(self.strides[0]);
            let width = (TILE_NANOSECONDS / column_nanoseconds).max(1.0) as i64;
            return Tiling::new(layers, (layers == 1 && width < extent).then_some(width));
        }
        // A band that is skewed far across the table leaves another thread little to do beside it.
        let most = if threads > 1 {
            (extent / (BANDS_ACROSS * self.skew).max(1)).clamp(1, LAYERS_IN_TILE)
        } else {
            LAYERS_IN_TILE
        };
        Tiling::new(layers_in(width * column).min(most), Some(width))
    }
}

/// What a view copies.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Data(ArrayId),
    /// The values of a term, computed in advance.
    Terms(std::sync::Arc<Array>),
}

impl Source {
    pub(crate) fn array<'a>(&'a self, arrays: &'a [Array]) -> &'a Array {
        match self {
            Self::Data(array) => &arrays[array.0],
            Self::Terms(terms) => terms,
        }
    }
}

/// A copy of an array in a kernel's lane, arranged so that elements `stride` apart are adjacent.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub(crate) source: Source,
    /// The type of its elements.
    pub lane: Lane,
    pub(crate) stride: i64,
}

impl View {
    /// The number of elements.
    pub fn length(&self, arrays: &[Array]) -> usize {
        self.source
            .array(arrays)
            .len()
            .next_multiple_of(self.stride.unsigned_abs() as usize)
    }

    /// Writes the elements.
    pub fn fill(&self, arrays: &[Array], bytes: &mut [u8]) {
        match (self.source.array(arrays), self.lane) {
            (Array::Floats(values), _) => self.deal(values, bytes, f64::to_le_bytes),
            (Array::Ints(values), Lane::I8) => {
                self.deal(values, bytes, |value| (value as i8).to_le_bytes())
            }
            (Array::Ints(values), Lane::I16) => {
                self.deal(values, bytes, |value| (value as i16).to_le_bytes())
            }
            (Array::Ints(values), Lane::I32) => {
                self.deal(values, bytes, |value| (value as i32).to_le_bytes())
            }
            (Array::Ints(values), _) => self.deal(values, bytes, i64::to_le_bytes),
        }
    }

    /// Deals the values like cards into `stride` hands, which lie one after another.
    fn deal<T: Element, const SIZE: usize>(
        &self,
        values: &Elements<T>,
        bytes: &mut [u8],
        encode: impl Fn(T) -> [u8; SIZE],
    ) {
        let hands = self.stride.unsigned_abs() as usize;
        let (slots, rounds) = (
            bytes.as_chunks_mut::<SIZE>().0,
            values.len().div_ceil(hands),
        );
        let (mut hand, mut round, read, count) = (0, 0, values.reader(), values.len());
        for at in 0..count {
            let from = if self.stride > 0 { at } else { count - 1 - at };
            slots[hand * rounds + round] = encode(read(from));
            (hand, round) = if hand + 1 == hands {
                (0, round + 1)
            } else {
                (hand + 1, round)
            };
        }
    }
}
