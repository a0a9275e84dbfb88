//! How the rows are shared among the lanes, and where everything lies in the kernel's one buffer.
//!
//! The rows are cut into *bands*, and a band into one *stripe* of `height` rows for each lane. At
//! step t, lane k goes down column t − k of its stripe. So the difference across that it starts from
//! is the one that lane k − 1 ended with a step earlier, and within a step no lane needs another.
//! Rows past the end of the grid repeat the first, and nothing reads what they give.
//!
//! | Part | For each | Holds |
//! | --- | --- | --- |
//! | Borders | plane across | A byte for each column: the difference that the band above left. A bit is the byte's highest. |
//! | Columns | plane of a test, and one that marks real columns | A lane for each column, last first |
//! | Hand-over | band and plane across | A vector whose last byte enters lane 0, then what each lane ended with |
//! | Records | band and row of a stripe | The planes down, then those of the tests |

use super::Means;
use crate::layout::FIRST_LEVEL;

/// The vectors that a step may keep in registers. Two sets of lanes side by side hide each other's
/// latency, if both fit.
const SPARE_REGISTERS: usize = 10;
/// The instructions that a step's hand-over is worth, for each plane across, since it stalls.
const HAND_OVER: usize = 60;
/// The rows of a stripe where tests ask for small tiles.
const SMALL_HEIGHT: usize = 2;
/// Stripes are not made shorter than this to give each thread a band.
const LEAST_SHARED_HEIGHT: usize = 16;

/// A small number for each row or column. Plane k holds its kth group of `lane_bits` bits.
pub struct Field {
    pub codes: Vec<u32>,
    pub planes: usize,
}

pub struct Stripes {
    /// The differences along the top border.
    pub across: Field,
    /// The differences down the left border, then the tests.
    pub row_fields: Vec<Field>,
    /// All ones, then the tests.
    pub column_fields: Vec<Field>,
    /// 1 or 8.
    pub lane_bits: usize,
    pub vector_bytes: usize,
    /// The vectors that lie side by side.
    pub vectors: usize,
    pub height: usize,
    pub bands: usize,
}

fn planes(fields: &[Field]) -> usize {
    fields.iter().map(|field| field.planes).sum()
}

impl Stripes {
    pub fn new(
        [across, down]: [Field; 2],
        tests: Vec<[Field; 2]>,
        lane_bits: usize,
        means: Means,
    ) -> Self {
        let (rows, real) = (down.codes.len(), vec![u32::MAX; across.codes.len()]);
        let mut row_fields = vec![down];
        let mut column_fields = vec![Field {
            codes: real,
            planes: 1,
        }];
        for [of_rows, of_columns] in tests {
            row_fields.push(of_rows);
            column_fields.push(of_columns);
        }
        let registers = across.planes + planes(&column_fields[1..]);
        let mut stripes = Self {
            across,
            row_fields,
            column_fields,
            lane_bits,
            vector_bytes: means.vector_bytes,
            vectors: if 2 * registers <= SPARE_REGISTERS {
                2
            } else {
                1
            },
            height: 0,
            bands: 0,
        };
        let tallest = match means.tuning.small_tiles {
            true => SMALL_HEIGHT,
            false => (FIRST_LEVEL as usize / stripes.record_bytes()).max(1),
        };
        let total = rows.div_ceil(stripes.lanes());
        let teams = means.threads.min(total / LEAST_SHARED_HEIGHT).max(1);
        stripes.height = total.div_ceil(total.div_ceil(tallest).next_multiple_of(teams));
        stripes.bands = total.div_ceil(stripes.height);
        stripes
    }

    pub fn columns(&self) -> usize {
        self.across.codes.len()
    }

    /// The bytes of one plane of all the lanes.
    pub fn plane_bytes(&self) -> usize {
        self.vectors * self.vector_bytes
    }

    pub fn lanes(&self) -> usize {
        8 * self.plane_bytes() / self.lane_bits
    }

    pub fn steps(&self) -> usize {
        self.columns() + self.lanes() - 1
    }

    /// The size of a border, or of a plane of the columns: a byte for each that a lane may be at,
    /// and one that a load of bits may straddle.
    fn line_bytes(&self) -> usize {
        (self.steps() + self.lanes() + 1).next_multiple_of(self.vector_bytes)
    }

    /// Where a border's byte for column 0 is.
    pub fn border(&self, plane: usize) -> usize {
        plane * self.line_bytes() + self.lanes()
    }

    /// Where a plane of the columns starts. Its first lane is for column `steps - 1`.
    pub fn column_plane(&self, plane: usize) -> usize {
        (self.across.planes + plane) * self.line_bytes()
    }

    pub fn band(&self, band: usize) -> usize {
        self.column_plane(planes(&self.column_fields)) + band * self.band_bytes()
    }

    /// Where, from the start of a band, a plane is handed over from one step to the next.
    pub fn hand_over(&self, plane: usize) -> usize {
        plane * (self.vector_bytes + self.plane_bytes()) + self.vector_bytes
    }

    /// Where the records start in a band.
    pub fn records(&self) -> usize {
        self.hand_over(self.across.planes) - self.vector_bytes
    }

    pub fn record_bytes(&self) -> usize {
        planes(&self.row_fields).max(1) * self.plane_bytes()
    }

    pub fn band_bytes(&self) -> usize {
        self.records() + self.height * self.record_bytes()
    }

    pub fn bytes(&self) -> usize {
        self.band(self.bands)
    }

    /// The instructions in the whole grid, where a cell takes so many beside its tests.
    pub fn instructions(&self, operations: usize) -> f64 {
        let record = self.vectors * (operations + 2 * planes(&self.row_fields));
        let step = self.height * record + HAND_OVER * self.across.planes;
        self.bands as f64 * self.steps() as f64 * step as f64
    }

    /// The bit of the buffer at which each row's first plane lies, for all the rows of all bands.
    fn row_bits(&self) -> impl Iterator<Item = usize> {
        let record_bits = 8 * self.record_bytes();
        (0..self.bands).flat_map(move |band| {
            let records = 8 * (self.band(band) + self.records());
            (0..self.lanes()).flat_map(move |lane| {
                let first = records + lane * self.lane_bits;
                (0..self.height).map(move |row| first + row * record_bits)
            })
        })
    }

    fn digit(&self, code: u32, plane: usize) -> u8 {
        (code >> (plane * self.lane_bits)) as u8 & u8::MAX >> (8 - self.lane_bits)
    }

    pub fn prepare(&self, buffer: &mut [u8]) {
        let mut put = |bit: usize, digit: u8| buffer[bit / 8] |= digit << (bit % 8);
        for plane in 0..self.across.planes {
            let first = 8 * self.border(plane) + 8 - self.lane_bits;
            for (column, &code) in self.across.codes.iter().enumerate() {
                put(first + 8 * column, self.digit(code, plane));
            }
        }
        for (at, (field, plane)) in each_plane(&self.column_fields).enumerate() {
            let first = 8 * self.column_plane(at) + (self.steps() - 1) * self.lane_bits;
            for (column, &code) in field.codes.iter().enumerate() {
                put(first - column * self.lane_bits, self.digit(code, plane));
            }
        }
        for (at, (field, plane)) in each_plane(&self.row_fields).enumerate() {
            let codes = field.codes.iter().chain(std::iter::repeat(&field.codes[0]));
            let offset = 8 * at * self.plane_bytes();
            for (bit, &code) in self.row_bits().zip(codes) {
                put(bit + offset, self.digit(code, plane));
            }
        }
    }

    /// The code of each difference down the last column that the kernel has been through.
    pub fn last_column(&self, buffer: &[u8]) -> impl Iterator<Item = u32> {
        let down = &self.row_fields[0];
        self.row_bits().take(down.codes.len()).map(move |first| {
            let digit = |plane: usize| {
                let bit = first + 8 * plane * self.plane_bytes();
                let digit = self.digit((buffer[bit / 8] >> (bit % 8)).into(), 0);
                u32::from(digit) << (plane * self.lane_bits)
            };
            (0..down.planes).map(digit).sum()
        })
    }
}

fn each_plane(fields: &[Field]) -> impl Iterator<Item = (&Field, usize)> {
    (fields.iter()).flat_map(|field| (0..field.planes).map(move |plane| (field, plane)))
}
