//! The least or the greatest cell of a box of states, a layer at a time.

use subproblem_recurrence::Extremum;

use crate::kernel::Lane;
use crate::plan::Plan;
use crate::{Cell, Roots};

impl Plan {
    /// Whether its cells are plain numbers in rows, none of which is poison.
    pub fn can_be_scanned(&self) -> bool {
        let layout = &self.layout;
        layout.extents.len() > 1 && !self.poisons && !layout.packed && layout.fixed_bits == 0
    }

    /// Gives `visit` the best cell of each row of a layer, among those in a box within the region.
    pub fn scan(
        &self,
        (layer, bytes): (i64, &[u8]),
        (roots, extremum): (&Roots, Extremum),
        visit: &mut impl FnMut(Cell),
    ) {
        let (extents, lane) = (&self.layout.extents, self.encoding.lane);
        let last = extents.len() - 1;
        let mut point = vec![0; extents.len()];
        point[0] = layer;
        for mut row in 0..extents[1..last].iter().product() {
            let mut start = 0;
            for level in (1..last).rev() {
                (row, point[level]) = (row / extents[level], row % extents[level]);
                start += point[level] * self.layout.strides[level];
            }
            let (mut low, mut high) = (0, i128::from(extents[last]) - 1);
            for (parameter, side) in self.order.parameters.iter().zip(&roots.sides) {
                let (base, slope) = (
                    parameter.at(&point),
                    i128::from(parameter.coefficient(last)),
                );
                let (least, most) = match slope {
                    ..0 => (base - side.high, base - side.low),
                    _ => (side.low - base, side.high - base),
                };
                if slope != 0 {
                    low = low.max(-(-least).div_euclid(slope.abs()));
                    high = high.min(most.div_euclid(slope.abs()));
                } else if least > 0 || most < 0 {
                    high = -1;
                }
            }
            if low <= high {
                let [from, to] =
                    [low, high + 1].map(|at| (start + at as i64) as usize * lane.bytes());
                visit(self.cell_of(best_bits(lane, &bytes[from..to], extremum)));
            }
        }
    }
}

/// The bits of the best of some cells, or of a NaN if there is one.
fn best_bits(lane: Lane, cells: &[u8], extremum: Extremum) -> i64 {
    fn best<T: Ord + Into<i64>, const SIZE: usize>(
        cells: &[u8],
        extremum: Extremum,
        decode: impl Fn([u8; SIZE]) -> T,
    ) -> i64 {
        let numbers = cells.as_chunks().0.iter().copied().map(decode);
        let best = match extremum {
            Extremum::Min => numbers.reduce(T::min),
            Extremum::Max => numbers.reduce(T::max),
        };
        best.map_or(0, T::into)
    }
    match lane {
        Lane::I8 => best(cells, extremum, i8::from_le_bytes),
        Lane::I16 => best(cells, extremum, i16::from_le_bytes),
        Lane::I32 => best(cells, extremum, i32::from_le_bytes),
        Lane::I64 => best(cells, extremum, i64::from_le_bytes),
        Lane::F32 | Lane::F64 => {
            let better = |best: i64, next: i64| {
                let [old, new] = [best, next].map(|bits| lane.decode_float(bits));
                let beats = if extremum == Extremum::Min {
                    new < old
                } else {
                    new > old
                };
                if beats || new.is_nan() { next } else { best }
            };
            let all = cells
                .chunks_exact(lane.bytes())
                .map(|cell| lane.decode_bits(cell));
            all.reduce(better).unwrap_or(0)
        }
    }
}
