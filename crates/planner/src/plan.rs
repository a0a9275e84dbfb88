//! The ways to fill a table, cheapest first.

use subproblem_recurrence::{Array, Number, Type};

use crate::cost::{self, Costs};
use crate::encoding::{Encoder, Encoding};
use crate::formula::{Formula, NodeId, Step};
use crate::interval::Interval;
use crate::kernel::{CHUNK_VECTORS, Kernel, Lane, Op};
use crate::layout::{FIRST_LEVEL, Layout, View};
use crate::order::Order;
use crate::{Decline, Outline, Tuning, Vectorised, emit, exact, stages};

/// A failed speculation on 16 bits costs a compilation, so the plan must take this many nanoseconds.
const WORTH_SPECULATING: f64 = 2e6;
/// A table of this many bytes is outside the nearer caches.
const WORTH_HALVING: f64 = 4e6;
/// The longest that a cell may take, in nanoseconds, since it can't be interrupted.
const SLOWEST_CELL: f64 = 2e8;
/// A row of this many vectors repays aligning its stores, unrolling a loop that only fills it, and
/// the care that its ends need if it is filled in place.
pub(crate) const LONG_ROW: i64 = 16;
/// The longest loop whose rounds are sorted into near and far.
const MOST_LISTED_ROUNDS: i64 = 1 << 16;

/// An order, a lane and a kind of loop.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) order: Order,
    pub(crate) encoding: Encoding,
    pub(crate) vectorised: Vectorised,
    /// The reductions that are vectorised, by their counters.
    pub(crate) vector_loops: Vec<NodeId>,
    /// The loop whose far callees the vectors take, [in a stage](crate::stages) of their own.
    pub(crate) far_loop: Option<NodeId>,
    pub(crate) vector_bytes: usize,
    /// Whether a test wants its kind of loop, whatever that costs.
    pub(crate) is_forced: bool,
    /// The most cells of a row that may be computed before any of them is stored.
    pub(crate) reach: i64,
    /// Whether a cell that faults or overflows is marked, in place of ending the run.
    pub poisons: bool,
    /// Where the cells lie.
    pub layout: Layout,
    /// The number of cells in the region, estimated if there are many rows.
    pub cells: f64,
    /// The predicted time.
    pub nanoseconds: f64,
}

/// A kernel, with what it needs.
#[derive(Clone, Debug)]
pub struct Program {
    /// The code.
    pub kernel: Kernel,
    /// The copies of the data, in the order of the kernel's arguments.
    pub views: Vec<View>,
    /// Whether it keeps a transposed copy of the table.
    pub uses_mirror: bool,
    /// The most cells that it can address.
    pub most_cells: usize,
    /// The part of the work that its vectors are expected to leave to scalar code.
    pub(crate) scalar_share: f64,
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// An int or a bool.
    Int(i64),
    /// A float, or an int held as one.
    Float(f64),
    /// The cell faulted or overflowed, or needs one that did.
    Poison,
}

/// The plans that have not been tried yet.
pub struct Plans {
    /// Cheapest last. A plan that has been emitted is ranked by a better estimate.
    queue: Vec<(Plan, Option<Program>)>,
    /// The lane of the plan last taken, and whether its cells could be infinite.
    taken: Option<(Lane, bool)>,
    tuning: Tuning,
}

impl Plans {
    /// Every plan whose cells fit in `memory` bytes, for vectors of `vector_bytes` bytes.
    pub fn new(
        formula: &Formula,
        outline: &Outline,
        tuning: Tuning,
        vector_bytes: usize,
        memory: usize,
    ) -> Result<Self, Decline> {
        let encoder = Encoder::new(formula, &outline.survey);
        let lanes = Lane::ALL
            .into_iter()
            .filter(|lane| lane.bytes() >= tuning.least_lane);
        let encodings: Vec<Encoding> = lanes.flat_map(|lane| encoder.encodings(lane)).collect();
        if encodings.is_empty() {
            return Err(Decline::TooWide);
        }
        let (mut queue, mut fewest) = (Vec::new(), f64::INFINITY);
        for order in outline.orders.iter().chain(&outline.orders_in_place) {
            let census = order.census();
            let share = 0.5f64.powi(order.fixed_bits as i32);
            let census = (census.0 * share, census.1 * share);
            fewest = fewest.min(census.1);
            for encoding in &encodings {
                let Some(layout) = Layout::new(order, encoding.lane, tuning.small_tiles) else {
                    continue;
                };
                if layout.bytes(layout.rolling_layers()) > memory as f64 {
                    continue;
                }
                let scalar = Plan {
                    order: order.clone(),
                    encoding: encoding.clone(),
                    vectorised: Vectorised::Not,
                    vector_loops: Vec::new(),
                    far_loop: None,
                    vector_bytes,
                    is_forced: tuning.vectorised.is_some(),
                    reach: i64::MAX,
                    poisons: false,
                    layout,
                    cells: census.1,
                    nanoseconds: 0.0,
                };
                for mut plan in scalar.variants(formula, outline, tuning) {
                    plan.nanoseconds = plan.predict(formula, outline, census.0);
                    let is_idle = encoding.is_speculative()
                        && encoding.lane == Lane::I16
                        && plan.nanoseconds < WORTH_SPECULATING;
                    if plan.nanoseconds / plan.cells < SLOWEST_CELL
                        && (!is_idle || tuning.vectorised.is_some())
                    {
                        queue.push((plan, None));
                    }
                }
            }
        }
        if queue.is_empty() {
            Err(Decline::TooLarge(fewest))
        } else {
            Ok(Self {
                queue,
                taken: None,
                tuning,
            })
        }
    }

    /// The cheapest plan that can be emitted.
    pub fn best(
        &mut self,
        formula: &Formula,
        outline: &Outline,
        arrays: &[Array],
    ) -> Option<&Plan> {
        loop {
            let wanted = self.tuning.vectorised;
            let rank = |plan: &Plan| match wanted {
                Some(wanted) => (
                    plan.vectorised != wanted,
                    plan.poisons,
                    plan.layout.cell_bits(),
                    plan.nanoseconds as u64,
                ),
                None => (false, false, 0, plan.nanoseconds as u64),
            };
            self.queue.sort_by_key(|(plan, _)| {
                std::cmp::Reverse((
                    rank(plan),
                    plan.layout.lane.bytes(),
                    plan.layout.lane.is_float(),
                ))
            });
            let (mut plan, program) = self.queue.pop()?;
            if program.is_some() {
                self.queue.push((plan, program));
                return self.queue.last().map(|(plan, _)| plan);
            }
            if let Ok(program) = emit::emit(formula, &outline.survey, arrays, &plan) {
                plan.refine(&program, arrays);
                self.queue.push((plan, Some(program)));
            }
        }
    }

    /// Removes the plan that [`Self::best`] gave.
    pub fn take(&mut self) -> Option<(Plan, Program)> {
        let (plan, program) = self.queue.pop()?;
        self.taken = Some((plan.encoding.lane, plan.encoding.cell.is_infinite()));
        Some((plan, program?))
    }

    /// Drops the plans whose cells hold no more than those of the plan last taken, which overflowed.
    pub fn widen(&mut self) {
        let Some((lane, had_infinities)) = self.taken else {
            return;
        };
        self.retain(|plan| {
            plan.poisons
                || plan.encoding.lane.capacity() > lane.capacity()
                || (plan.encoding.cell.is_infinite() && !had_infinities)
        });
    }

    /// Drops the plans that fail this test.
    pub fn retain(&mut self, keep: impl Fn(&Plan) -> bool) {
        self.queue.retain(|(plan, _)| keep(plan));
    }
}

impl Plan {
    /// The cells in a vector.
    pub(crate) fn width(&self) -> i64 {
        8 * self.vector_bytes as i64 / self.layout.cell_bits()
    }

    /// The plans that differ from this scalar one in their kind of loop.
    fn variants(self, formula: &Formula, outline: &Outline, tuning: Tuning) -> Vec<Self> {
        let mut plans = Vec::new();
        // A distance that changes from row to row is tested there. Any other limits the chunk.
        let fixed = self.order.along_row.iter().filter(|call| {
            call.in_loop
                || call.distance.high < self.width().into()
                || call.distance.as_point().is_some()
        });
        let reach = fixed
            .map(|call| call.distance.low as i64)
            .fold(i64::MAX, i64::min);
        if reach > 1 && self.order.extents[self.order.depth() - 1] >= self.width() {
            plans.push(Self {
                vectorised: Vectorised::Cells,
                reach,
                ..self.clone()
            });
        }
        if self.order.is_in_place {
            // A vector that reads what the one before has stored would wait for it twice.
            let repays = reach >= 2 * self.width()
                && self.layout.bytes(2) > FIRST_LEVEL as f64
                && self.order.extents[self.order.depth() - 1] >= LONG_ROW * self.width();
            plans.retain(|_| tuning.vectorised.map_or(repays, |_| tuning.in_place));
            return plans;
        }
        let holds_bools = self.encoding.lane == Lane::I8
            && self.encoding.cell.ints.within(Interval::BIT)
            && !self.encoding.cell.is_infinite()
            && tuning.least_lane == 0;
        if let Some(layout) = self
            .layout
            .packed()
            .filter(|_| holds_bools && self.order.along_row.is_empty())
        {
            let packed = Self {
                vectorised: Vectorised::Cells,
                layout,
                ..self.clone()
            };
            plans.extend(
                (self.order.extents[self.order.depth() - 1] >= packed.width()).then_some(packed),
            );
        }
        let costs = Costs {
            formula,
            survey: &outline.survey,
            vector_loops: &[],
            width: 1.0,
        };
        let mut loops = Vec::new();
        formula.body.visit(&mut |step| {
            if let Step::Loop(repeat) = step
                && (costs.rounds(repeat) >= self.width() as f64 || tuning.vectorised.is_some())
                && formula.reductions(repeat).is_some()
            {
                loops.push(repeat);
            }
        });
        if !loops.is_empty() {
            let plan = Self {
                vectorised: Vectorised::Rounds,
                vector_loops: loops.iter().map(|repeat| repeat.counter).collect(),
                ..self.clone()
            };
            if let [repeat] = loops[..]
                && self.order.depth() == 1
                && self.layout.window.is_none()
                && stages::callee(&self.order, &outline.survey, repeat).is_some()
                && let width = stages::width(formula, repeat, self.layout.lane)
                && (costs.rounds(repeat) >= width as f64 || tuning.small_tiles)
            {
                let mut staged = plan.clone();
                staged.layout.stage_width = Some(width);
                plans.push(staged);
            }
            plans.push(plan);
        }
        if let [repeat] = loops[..]
            && self.order.depth() == 1
            && reach < CHUNK_VECTORS as i64 * self.width()
            && formula
                .int(repeat.count)
                .is_some_and(|count| count <= MOST_LISTED_ROUNDS)
        {
            let mut plan = Self {
                vectorised: Vectorised::Cells,
                far_loop: Some(repeat.counter),
                ..self.clone()
            };
            plan.order.along_row.clear();
            plans.push(plan);
        }
        if self.encoding.lane.bytes() == 8 {
            plans.push(Self {
                poisons: true,
                ..self.clone()
            });
        }
        // Scalar code is no faster in narrow lanes, so it speculates on them only to spare memory.
        let is_large = self.layout.bytes(self.layout.rolling_layers()) > WORTH_HALVING;
        let least_bytes = if is_large || tuning.vectorised.is_some() {
            4
        } else {
            8
        };
        if !self.encoding.is_speculative() || self.encoding.lane.bytes() >= least_bytes {
            plans.push(self);
        }
        plans
    }

    fn predict(&self, formula: &Formula, outline: &Outline, rows: f64) -> f64 {
        let width = self.width() as f64;
        let costs = Costs {
            formula,
            survey: &outline.survey,
            vector_loops: &self.vector_loops,
            width,
        };
        let mut cell = cost::CELL + costs.block(&formula.body);
        if self.encoding.early.is_some() {
            cell *= cost::EARLY_REMAINDERS;
        }
        if self.encoding.cell.is_infinite() {
            cell *= if self.encoding.lane == Lane::I64 {
                cost::WIDE_INFINITIES
            } else {
                cost::INFINITIES
            };
        }
        if self.layout.is_in_place {
            cell *= cost::IN_PLACE;
        }
        if self.layout.stage_width.is_some() {
            cell *= cost::IN_STAGES;
        }
        let work = match self.vectorised {
            Vectorised::Cells => {
                // Only lanes before the nearest callee in the row do useful work.
                let typical = self
                    .order
                    .along_row
                    .iter()
                    .map(|call| (call.distance.low + call.distance.high) as f64 / 2.0);
                let lanes = typical.fold(width.min(self.reach as f64), f64::min);
                // The last vector of a row takes as long as a full one.
                let row = self.cells / rows;
                let lanes = if row < width {
                    1.0
                } else {
                    lanes.min(row / (row / width).ceil())
                };
                // A loop in which each vector of cells reads a different row is limited by memory.
                let strides_down = self.layout.window.is_none()
                    && self.order.skewed
                    && outline.survey.sites.iter().any(|site| site.in_loop);
                rows * if self.layout.packed {
                    cost::PACKED_SWEEP
                } else {
                    cost::SWEEP
                } + self.cells * cell / lanes * if strides_down { cost::STRIDING } else { 1.0 }
            }
            _ => {
                rows * cost::ROW
                    + self.cells * cell * if self.poisons { cost::POISONING } else { 1.0 }
            }
        };
        work + self.layout.bytes(self.layout.rolling_layers()) * cost::FRESH_BYTE
    }

    /// Adds the costs that show only in the code.
    fn refine(&mut self, program: &Program, arrays: &[Array]) {
        let mut instructions = program
            .kernel
            .blocks
            .iter()
            .flat_map(|block| &block.instructions);
        if instructions.any(|(_, op)| matches!(op, Op::Gather(..))) {
            self.nanoseconds *= 1.0 + self.width() as f64 * cost::GATHERED_LANE;
        }
        self.nanoseconds *= 1.0 + program.scalar_share * self.width() as f64;
        if self.far_loop.is_some() {
            self.nanoseconds += self.cells * cost::LAST_STAGE;
        }
        let copying = |view: &View| {
            view.length(arrays) as f64
                * if view.stride.abs() == 1 {
                    cost::COPIED_ELEMENT
                } else {
                    cost::DEALT_ELEMENT
                }
        };
        self.nanoseconds += program.views.iter().map(copying).sum::<f64>();
    }

    pub(crate) fn may_mirror(&self) -> bool {
        self.vectorised == Vectorised::Rounds
            && self.order.depth() == 2
            && !self.layout.renumbers_layers()
    }

    /// A state's coordinate.
    pub fn coordinate(&self, level: usize, state: &[i64]) -> i64 {
        self.order.coordinates[level].at(state) as i64
    }

    /// The first layer that holds one of the roots.
    pub fn first_root_layer(&self, roots: &crate::Roots) -> i64 {
        let layer = &self.order.coordinates[0];
        let earliest = |(parameter, side): (usize, &Interval)| match layer.coefficient(parameter) {
            1.. => side.low as i64,
            _ => side.high as i64,
        };
        let corner: Vec<i64> = roots.sides.iter().enumerate().map(earliest).collect();
        self.coordinate(0, &corner)
    }

    /// Reads a state's cell from the bytes of its layer.
    pub fn read(&self, layer: &[u8], state: &[i64]) -> Cell {
        let (lane, strides) = (self.encoding.lane, &self.layout.strides);
        let place: i64 = (1..strides.len())
            .map(|level| self.coordinate(level, state) * strides[level])
            .sum();
        let bytes = &layer[(place * self.layout.cell_bits() / 8) as usize..];
        if self.layout.packed {
            return Cell::Int((bytes[0] >> (place % 8) & 1).into());
        }
        self.cell_of(lane.decode_bits(bytes))
    }

    /// The cell whose lane holds these bits.
    pub(crate) fn cell_of(&self, bits: i64) -> Cell {
        let lane = self.encoding.lane;
        let float = match lane {
            Lane::F32 | Lane::F64 => lane.decode_float(bits),
            _ if bits == lane.infinity(true) && self.encoding.cell.plus_infinity => f64::INFINITY,
            _ if bits == lane.infinity(false) && self.encoding.cell.minus_infinity => {
                f64::NEG_INFINITY
            }
            _ if i128::from(bits).abs() > lane.capacity() => f64::NAN,
            _ => return Cell::Int(bits),
        };
        if float.is_nan() {
            Cell::Poison
        } else {
            Cell::Float(float)
        }
    }
}

impl std::fmt::Display for Plan {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (coordinate, extent) in self.order.coordinates.iter().zip(&self.order.extents) {
            writeln!(formatter, "for {coordinate} below {extent}")?;
        }
        let (layout, Interval { low, high }) = (&self.layout, self.encoding.cell.ints);
        match layout.packed {
            true => writeln!(formatter, "cells: bits")?,
            false if low > high => writeln!(formatter, "cells: {}", layout.lane)?,
            false => writeln!(formatter, "cells: {} from {low} to {high}", layout.lane)?,
        }
        writeln!(
            formatter,
            "narrowing is speculative: {}",
            self.encoding.is_speculative()
        )?;
        writeln!(
            formatter,
            "infinities: {}",
            self.encoding.cell.is_infinite()
        )?;
        writeln!(formatter, "layers held: {}", layout.rolling_layers())?;
        writeln!(formatter, "skew: {}", layout.skew)?;
        if let Some(width) = layout.stage_width {
            writeln!(formatter, "callees in a stage: {width}")?;
        }
        if self.far_loop.is_some() {
            writeln!(formatter, "far callees have a stage of their own")?;
        }
        writeln!(formatter, "vectorised: {:?}", self.vectorised)
    }
}

impl Formula {
    /// The number in a cell, if that is the same whichever state the cell is of.
    #[inline]
    pub fn sole_value(&self, cell: Cell) -> Option<Number> {
        let is_ints = self.result.within(Type::INT | Type::INFINITY);
        match cell {
            Cell::Int(value) if is_ints => Some(Number::Int(value)),
            Cell::Float(value) if value.is_infinite() || self.result.within(Type::FLOAT) => {
                Some(Number::Float(value))
            }
            Cell::Float(value) if is_ints => Some(Number::Int(value as i64)),
            _ => None,
        }
    }

    /// The Python value of a state, from its cell. `None` if the cell doesn't show its type.
    pub fn typed(&self, arrays: &[Array], state: &[i64], cell: Cell) -> Option<Number> {
        let (whole, float) = match cell {
            Cell::Poison => return None,
            Cell::Float(0.0) if self.has_loose_zeros => return None,
            Cell::Float(value) if self.result == Type::FLOAT => return Some(Number::Float(value)),
            Cell::Int(value) if self.result == Type::INT => return Some(Number::Int(value)),
            Cell::Int(value) => (Some(value), value as f64),
            Cell::Float(value) => ((value.fract() == 0.0).then_some(value as i64), value),
        };
        let sole_reading = |kind: Type| {
            let readings = [
                whole
                    .filter(|value| Type::BOOL.within(kind) && (0..=1).contains(value))
                    .map(|value| Number::Bool(value == 1)),
                whole.filter(|_| Type::INT.within(kind)).map(Number::Int),
                (matches!(cell, Cell::Float(_))
                    && (Type::FLOAT.within(kind) || float.is_infinite()))
                .then_some(Number::Float(float)),
            ];
            let mut readings = readings.into_iter().flatten();
            readings.next().filter(|_| readings.next().is_none())
        };
        sole_reading(self.result).or_else(|| {
            sole_reading(self.recursive_result).filter(|_| exact::makes_a_call(self, arrays, state))
        })
    }
}
