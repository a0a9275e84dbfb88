//! Writes the kernel of a plan.
//!
//! The formula is evaluated over [`Val`]s. Outside a vector loop every value is the same in all
//! lanes and branches are real. Inside one, a *chunk* of a few vectors is evaluated at once: a
//! branch on data becomes a mask, and anything that the chunk can't do exactly makes it *bail* to
//! the scalar code for the same cells.

mod affine;
mod approximate;
mod arithmetic;
mod bits;
mod circle;
mod conditions;
mod control;
mod counts;
mod division;
mod elementary;
mod far;
mod in_place;
mod infinity;
mod loops;
mod members;
mod memory;
mod nest;
mod peel;
mod stages;
mod straddle;
mod sweep;
mod tallies;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use subproblem_recurrence::Array;

use self::affine::Affine;
use crate::Vectorised;
use crate::encoding::Encoding;
use crate::formula::{Formula, Node, NodeId, Step};
use crate::kernel::{Address, BlockId, Builder, Lane, Op, Status, Value, VectorOp, WIDEST_VECTOR};
use crate::layout::View;
use crate::plan::{Plan, Program};
use crate::ranges::Range;
use crate::survey::Survey;

/// Kernels with more instructions take longer to compile than they are likely to save.
const MOST_INSTRUCTIONS: usize = 12_000;

/// The plan needs something that its lanes or its kind of loop can't do.
#[derive(Clone, Copy, Debug)]
pub struct Unfit;

type Emitted<T> = Result<T, Unfit>;

/// One vector for each place in the chunk.
type Vectors = SmallVec<[Value; 4]>;

#[derive(Clone, Debug)]
enum Val {
    Int(Affine),
    /// The same float in every lane.
    Float(Value),
    /// Ints or floats, as the node's range says.
    Lanes(Vectors),
}

/// The vectors being evaluated.
#[derive(Clone)]
struct Chunk {
    /// The index of the first lane.
    index: Value,
    /// Where each vector starts, from `index`.
    offsets: SmallVec<[i64; 4]>,
    /// The number of indexes that the whole round of the loop covers.
    span: i64,
    bail: BlockId,
    /// The indexes to store, from the first up to the second, if its one vector has others too that
    /// must be left as they are.
    stored: Option<(Value, Value)>,
    /// The lanes that are really on this path, if not all are.
    mask: Option<Vectors>,
    /// Whether the index is the position in the row.
    along_row: bool,
    /// Whether the step being emitted is in a loop that the lanes go round together.
    is_in_loop: bool,
    /// The most rounds of all such loops.
    rounds: f64,
}

/// What one attempt at a kernel does, where only an earlier attempt can show what it should.
#[derive(Clone, Copy)]
struct Choices {
    /// Keeps the mirror from the first store on.
    mirrors: bool,
    /// Gives guards in loops a masked copy.
    straddles: bool,
    /// Has a chunk's lanes leave a loop together, or else bail.
    stops_together: bool,
}

struct Emitter<'a> {
    kernel: Builder,
    formula: &'a Formula,
    survey: &'a Survey,
    arrays: &'a [Array],
    plan: &'a Plan,
    encoding: &'a Encoding,
    choices: Choices,
    values: Vec<Option<Val>>,
    /// The labels of branches whose outcome the loop around them has settled.
    assumed: Vec<(NodeId, bool)>,
    /// The coordinates of the cell being computed.
    position: Vec<Affine>,
    chunk: Option<Chunk>,
    /// Whether the step being emitted has been hoisted above one that may fault.
    is_speculative: bool,
    /// Where a cell goes when it faults, and when it is out of range.
    fault: BlockId,
    overflow: BlockId,
    /// Scalars that a chunk has loaded, which it may as well load again into every lane.
    loaded: FxHashMap<Value, Address>,
    views: Vec<View>,
    uses_mirror: bool,
    /// Whether a store has been emitted that leaves the mirror out.
    skips_mirror: bool,
    gathers_cells: bool,
    /// While the last stage of some cells is emitted, the rounds that are left to it.
    near_rounds: Option<far::NearRounds>,
    scalar_share: f64,
}

pub fn emit(
    formula: &Formula,
    survey: &Survey,
    arrays: &[Array],
    plan: &Plan,
) -> Result<Program, Unfit> {
    let attempt = |(straddles, stops_together)| {
        let choices = Choices {
            mirrors: false,
            straddles,
            stops_together,
        };
        emit_with(formula, survey, arrays, plan, choices).ok()
    };
    // A masked copy may need what the lanes can't do, or make the kernel too long.
    let (mut may_straddle, mut may_stop) = (false, false);
    formula.body.visit(&mut |step| {
        if let (Step::Loop(repeat), Vectorised::Cells) = (step, plan.vectorised) {
            may_straddle = true;
            may_stop |= repeat.stop.is_some();
        }
    });
    let mut attempts = (may_stop.then_some((false, true)).into_iter())
        .chain(may_straddle.then_some((true, false)))
        .chain([(false, false)]);
    attempts.find_map(attempt).ok_or(Unfit)
}

fn emit_with(
    formula: &Formula,
    survey: &Survey,
    arrays: &[Array],
    plan: &Plan,
    choices: Choices,
) -> Result<Program, Unfit> {
    let mut kernel = Builder::new(plan.vector_bytes);
    let (fault, overflow, done) = (
        kernel.exit(Status::Fault),
        kernel.exit(Status::Overflow),
        kernel.exit(Status::Done),
    );
    let mut emitter = Emitter {
        kernel,
        formula,
        survey,
        arrays,
        plan,
        encoding: &plan.encoding,
        choices,
        values: vec![None; formula.nodes.len()],
        assumed: Vec::new(),
        position: Vec::new(),
        chunk: None,
        is_speculative: false,
        fault,
        overflow,
        loaded: FxHashMap::default(),
        views: Vec::new(),
        uses_mirror: choices.mirrors,
        skips_mirror: false,
        gathers_cells: false,
        near_rounds: None,
        scalar_share: 0.0,
    };
    emitter.nest()?;
    // The first read of the mirror may come after a store, as where a row is written out.
    if emitter.uses_mirror && emitter.skips_mirror {
        return emit_with(
            formula,
            survey,
            arrays,
            plan,
            Choices {
                mirrors: true,
                ..choices
            },
        );
    }
    emitter.kernel.jump(done, &[]);
    let Emitter {
        kernel,
        views,
        uses_mirror,
        gathers_cells,
        scalar_share,
        ..
    } = emitter;
    let most_cells = if gathers_cells {
        plan.encoding.lane.as_int().capacity() as usize
    } else {
        usize::MAX
    };
    Ok(Program {
        kernel: kernel.finish(),
        views,
        uses_mirror,
        most_cells,
        scalar_share,
    })
}

fn ensure(condition: bool) -> Emitted<()> {
    condition.then_some(()).ok_or(Unfit)
}

impl Emitter<'_> {
    fn range(&self, node: NodeId) -> Range {
        self.encoding.ranges.of[node]
    }

    fn is_float(&self, node: NodeId) -> bool {
        self.range(node).real || (self.encoding.lane.is_float() && self.range(node).met_infinity)
    }

    fn lane(&self, float: bool) -> Lane {
        match self.encoding.lane {
            lane if !float => lane.as_int(),
            Lane::F32 => Lane::F32,
            _ => Lane::F64,
        }
    }

    /// The number of lanes in a vector.
    fn width(&self) -> i64 {
        self.plan.width()
    }

    /// The cells in the longest row.
    fn row_length(&self) -> f64 {
        self.plan.order.extents[self.plan.order.depth() - 1] as f64
    }

    fn fits(&self, node: NodeId, lane: Lane) -> Emitted<()> {
        let range = self.range(node);
        let infinity_survives = !range.is_infinite() || lane == self.encoding.lane;
        ensure(
            self.encoding.ranges.unreduced(node).magnitude() <= lane.capacity()
                && infinity_survives
                && (!range.real || lane == Lane::F64),
        )
    }

    /// Checks that a node's own kind of value can hold it.
    fn check(&self, node: NodeId, value: &Val) -> Emitted<()> {
        let lane = self.lane(self.is_float(node));
        match value {
            Val::Int(_) if !self.range(node).is_infinite() => self.fits(node, Lane::I64),
            Val::Lanes(_) if lane.bytes() != self.encoding.lane.bytes() => Err(Unfit),
            Val::Lanes(_) if self.is_packed() => ensure(self.is_bit(node)),
            _ => self.fits(node, lane),
        }
    }

    fn set(&mut self, node: NodeId, value: Val) -> Emitted<()> {
        self.check(node, &value)?;
        self.values[node] = Some(value);
        ensure(self.kernel.size() < MOST_INSTRUCTIONS)
    }

    /// Constants and comparisons are evaluated where they are used.
    fn value(&mut self, node: NodeId) -> Emitted<Val> {
        let value = match self.formula.nodes[node] {
            Node::Int(value) if !self.range(node).is_infinite() => {
                Val::Int(Affine::constant(value))
            }
            Node::Float(bits) if self.is_float(node) => {
                let lane = self.lane(true);
                Val::Float(self.constant(lane, |_| lane.encode_float(f64::from_bits(bits))))
            }
            Node::Int(_) | Node::Float(_) => {
                let is_above = self.range(node).plus_infinity;
                Val::Int(Affine::constant(self.encoding.lane.infinity(is_above)))
            }
            Node::Binary(op, ..) if op.is_comparison() => self.truth_value(node)?,
            _ => return self.values[node].clone().ok_or(Unfit),
        };
        self.check(node, &value)?;
        Ok(value)
    }

    /// Whether a node has a value, which is the same in every lane.
    fn is_uniform(&self, node: NodeId) -> bool {
        match (&self.formula.nodes[node], &self.values[node]) {
            (Node::Int(_) | Node::Float(_), _) => true,
            (&Node::Binary(op, a, b), _) if op.is_comparison() => {
                self.is_uniform(a) && self.is_uniform(b)
                    || self.gap(a, b).is_some_and(|gap| gap.stride == 0)
            }
            (_, Some(Val::Int(affine))) => affine.stride == 0,
            (_, value) => matches!(value, Some(Val::Float(_))),
        }
    }

    /// A node's value, if it is affine and costs no code to get.
    fn affine(&self, node: NodeId) -> Option<Affine> {
        match (self.formula.int(node), &self.values[node]) {
            (Some(constant), _) => Some(Affine::constant(constant)),
            (_, Some(Val::Int(affine))) => Some(affine.clone()),
            _ => None,
        }
    }

    /// `b - a`, if both are affine and small enough for it to be rearranged freely.
    fn gap(&self, a: NodeId, b: NodeId) -> Option<Affine> {
        let small = |node: NodeId| {
            !self.range(node).is_infinite() && self.range(node).ints.magnitude() < 1 << 59
        };
        let gap = self.affine(b)?.add(-1, &self.affine(a)?);
        (small(a) && small(b) && gap.stride.unsigned_abs() < 1 << 40).then_some(gap)
    }

    fn scalar(&mut self, node: NodeId) -> Emitted<Value> {
        match self.value(node)? {
            Val::Int(affine) if affine.stride == 0 => Ok(affine.emit(&mut self.kernel)),
            _ => Err(Unfit),
        }
    }

    fn int(&self, value: Value) -> Val {
        Val::Int(Affine::of(value, &self.kernel))
    }

    fn constant(&mut self, lane: Lane, element: impl Fn(i64) -> [u8; 8]) -> Value {
        let mut bytes = [0; WIDEST_VECTOR];
        for (at, slot) in bytes.chunks_mut(lane.bytes()).enumerate() {
            slot.copy_from_slice(&element(at as i64)[..lane.bytes()]);
        }
        self.kernel.emit(Op::Constant(bytes))
    }

    fn filled(&mut self, lane: Lane, value: i64) -> Value {
        self.constant(lane, |_| lane.encode_int(value))
    }

    fn splat(&mut self, lane: Lane, affine: &Affine) -> Value {
        if let Some(constant) = affine.as_constant() {
            return self.filled(lane, constant);
        }
        let scalar = affine.emit(&mut self.kernel);
        match self.loaded.get(&scalar) {
            Some(&address) if address.lane == lane => self.kernel.emit(Op::LoadSplat(address)),
            _ => self.kernel.emit(Op::Splat(lane, scalar)),
        }
    }

    fn vector(&mut self, op: VectorOp, lane: Lane, a: Value, b: Value) -> Value {
        self.kernel.emit(Op::Vector(op, lane, a, b))
    }

    fn chunk(&self) -> Emitted<Chunk> {
        self.chunk.clone().ok_or(Unfit)
    }

    /// An affine value in the chunk's integer lanes, wrapped to fit them.
    fn spread_out(&mut self, affine: &Affine) -> Emitted<Vectors> {
        let (chunk, lane) = (self.chunk()?, self.lane(false));
        let first = affine.at(chunk.index, &self.kernel);
        let first = self.splat(lane, &first);
        let vector = |&offset: &i64| {
            if affine.stride == 0 {
                return first;
            }
            let steps = self.constant(lane, |at| {
                lane.encode_int((at + offset).wrapping_mul(affine.stride))
            });
            self.vector(VectorOp::Add, lane, first, steps)
        };
        Ok(chunk.offsets.iter().map(vector).collect())
    }

    /// A node's value as a float, or as an int.
    fn converted(&mut self, node: NodeId, float: bool) -> Emitted<Val> {
        let value = self.value(node)?;
        if self.is_float(node) == float {
            return Ok(value);
        }
        ensure(float)?;
        self.fits(node, self.lane(true))?;
        match value {
            Val::Int(affine) if affine.stride == 0 => {
                Ok(Val::Float(self.splat(self.lane(true), &affine)))
            }
            _ => Ok(Val::Lanes(
                self.vectors(node, false)?
                    .into_iter()
                    .map(|ints| self.ints_to_floats(node, ints))
                    .collect::<Emitted<_>>()?,
            )),
        }
    }

    fn ints_to_floats(&mut self, node: NodeId, ints: Value) -> Emitted<Value> {
        if self.encoding.lane == Lane::F32 {
            return Ok(self.kernel.emit(Op::ToFloats(ints)));
        }
        // Near 1.5 × 2^52 consecutive doubles are consecutive integers, in value and in bits.
        ensure(self.lane(false) == Lane::I64 && self.range(node).ints.magnitude() < 1 << 51)?;
        let anchor = self.filled(Lane::F64, 3 << 51);
        let shifted = self.vector(VectorOp::Add, Lane::I64, ints, anchor);
        Ok(self.vector(VectorOp::Subtract, Lane::F64, shifted, anchor))
    }

    /// A node's value in each vector of the chunk.
    fn vectors(&mut self, node: NodeId, float: bool) -> Emitted<Vectors> {
        let lane = self.lane(float);
        ensure(lane.bytes() == self.encoding.lane.bytes())?;
        match self.converted(node, float)? {
            Val::Lanes(vectors) => Ok(vectors),
            Val::Float(value) => Ok(smallvec::smallvec![value; self.chunk()?.offsets.len()]),
            Val::Int(affine) if self.is_packed() => {
                ensure(affine.stride == 0 && self.is_bit(node))?;
                self.spread_out(&affine.scaled(-1))
            }
            Val::Int(affine) => {
                self.fits(node, lane)?;
                self.spread_out(&affine)
            }
        }
    }

    /// Two operands, as one pair of vectors if both are uniform floats, or one for each place.
    fn operands(
        &mut self,
        a: NodeId,
        b: NodeId,
        float: bool,
    ) -> Emitted<SmallVec<[(Value, Value); 4]>> {
        if float && self.is_uniform(a) && self.is_uniform(b) {
            let (Val::Float(a), Val::Float(b)) =
                (self.converted(a, true)?, self.converted(b, true)?)
            else {
                return Err(Unfit);
            };
            return Ok(smallvec::smallvec![(a, b)]);
        }
        Ok(self
            .vectors(a, float)?
            .into_iter()
            .zip(self.vectors(b, float)?)
            .collect())
    }
}
