//! The kernel of a strip. A vector's lanes are rounds, in the order of a rising counter.
//!
//! Each value has a *poison*, whose sign is set in the lanes that are not Python's, as after an
//! overflow. A selection takes the poison of the side that it picks, so only what Python would have
//! computed counts. The kernel stops before it stores anything from a poisoned vector.

mod arithmetic;
mod masks;

use rustc_hash::FxHashMap;
use subproblem_recurrence::{Expr, Format, Type};

use super::graph::{Graph, Id};
use super::{Access, Fold, MOST_OPERANDS, Strip, Uniform};
use crate::kernel::{Address, Argument, Builder, Kernel, Lane, Op, ScalarOp, Status, Test};
use crate::kernel::{Value, VectorOp, WIDEST_VECTOR};

/// The slots before the accesses' addresses.
const COUNTERS: usize = 2;

/// The strip of a graph, and the operands of its builtin after the first two.
pub(super) fn strip(graph: &Graph<'_>, vector_bytes: usize) -> Option<(Strip, Vec<Expr>)> {
    let format = graph
        .cells
        .iter()
        .find(|(cell, _)| cell.stride != 0)?
        .0
        .class
        .format;
    let lane = match format {
        _ if graph
            .cells
            .iter()
            .any(|(cell, _)| cell.class.format != format) =>
        {
            return None;
        }
        Format::Byte => Lane::I8,
        Format::Int32 => Lane::I32,
        Format::Int64 => Lane::I64,
        Format::Float => Lane::F64,
        Format::Tagged => return None,
    };
    let required = graph
        .requirements
        .iter()
        .map(|expr| (expr.clone(), Uniform::Required));
    let mut uniforms: Vec<_> = required.collect();
    let mut kernel = |is_optimistic| {
        let mut emitter = Emitter {
            builder: Builder::new(vector_bytes),
            graph,
            lane,
            is_optimistic,
            has_speculated: false,
            uniforms: &mut uniforms,
            counter: Value::ARGUMENTS,
            totals: Vec::new(),
            numbers: FxHashMap::default(),
            masks: FxHashMap::default(),
        };
        emitter.whole()?;
        Some((emitter.builder.finish(), emitter.has_speculated))
    };
    let kernels: Vec<Kernel> = match kernel(true)? {
        (optimistic, true) => vec![optimistic, kernel(false)?.0],
        (exact, false) => vec![exact],
    };
    let cells = graph
        .cells
        .iter()
        .flat_map(|(cell, _)| [&cell.handle, &cell.subscript]);
    let operands: Vec<_> = cells
        .chain(uniforms.iter().map(|(expr, _)| expr))
        .cloned()
        .collect();
    let accesses = graph.cells.iter().map(|(cell, usage)| Access {
        class: cell.class,
        stride: cell.stride,
        usage: *usage,
    });
    let strip = Strip {
        kernels,
        lane,
        format,
        step: graph.step,
        accesses: accesses.collect(),
        uniforms: uniforms.iter().map(|&(_, need)| need).collect(),
        reductions: graph
            .reductions
            .iter()
            .map(|reduction| reduction.outcome.fold)
            .collect(),
    };
    let fits = COUNTERS + operands.len() <= MOST_OPERANDS
        && strip.reductions.len() <= Strip::MOST_REDUCTIONS;
    fits.then_some((strip, operands))
}

impl Strip {
    const MOST_REDUCTIONS: usize = 4;
    const VECTOR_SLOTS: usize = WIDEST_VECTOR / Argument::SLOT_BYTES;
    /// The slot of the next vector's least counter. The one to stop at follows.
    pub const COUNTER: usize = Argument::Views as usize;
    /// The slot of the first access's address. The others follow, and then the uniforms.
    pub const ADDRESSES: usize = Self::COUNTER + COUNTERS;
    /// The number of slots.
    pub const SLOTS: usize = Self::accumulator(Self::MOST_REDUCTIONS);

    /// The first slot of a reduction's vector.
    pub const fn accumulator(reduction: usize) -> usize {
        Self::COUNTER + MOST_OPERANDS + reduction * Self::VECTOR_SLOTS
    }
}

/// A vector of numbers or a mask.
#[derive(Clone, Copy)]
struct Lanes {
    value: Value,
    poison: Option<Value>,
    range: Range,
}

/// What is known of the ints in some lanes.
#[derive(Clone, Copy, PartialEq)]
enum Range {
    /// None is larger than this in magnitude, and none is the least or the greatest of the lane.
    Bounded(i64),
    /// None is the least or the greatest of the lane.
    Inner,
    /// Each is an int, even those two.
    Whole,
    /// Those two are infinities.
    Extended,
}

struct Emitter<'a> {
    builder: Builder,
    graph: &'a Graph<'a>,
    lane: Lane,
    /// Whether to poison large and infinite operands of sums, which is quicker than to add them.
    is_optimistic: bool,
    has_speculated: bool,
    uniforms: &'a mut Vec<(Expr, Uniform)>,
    /// The least counter of this vector.
    counter: Value,
    /// The running totals of sums, at each step of a round.
    totals: Vec<Value>,
    numbers: FxHashMap<Id, Lanes>,
    masks: FxHashMap<Id, Lanes>,
}

impl Emitter<'_> {
    fn whole(&mut self) -> Option<()> {
        let graph = self.graph;
        let [first, end] = [0, 1].map(|offset| self.argument(Strip::COUNTER + offset));
        let mut initial = vec![first];
        for reduction in &graph.reductions {
            self.has_ints().then_some(())?;
            initial.push(self.constant(match reduction.outcome.fold {
                Fold::Min => self.greatest(),
                Fold::Max => !self.greatest(),
                Fold::Sum => 0,
            }));
        }
        let exit = self.builder.block();
        let (header, current) = self.builder.enter_loop(&initial);
        self.counter = current[0];
        for (reduction, &value) in graph.reductions.iter().zip(&current[1..]) {
            let range = if reduction.outcome.fold == Fold::Sum {
                Range::Whole
            } else {
                Range::Extended
            };
            self.totals.extend((range == Range::Whole).then_some(value));
            self.numbers.insert(
                reduction.old,
                Lanes {
                    value,
                    poison: None,
                    range,
                },
            );
        }

        let mut results = Vec::new();
        for reduction in &graph.reductions {
            results.push(self.number(reduction.new)?);
        }
        for &(cell, new) in &graph.stores {
            results.push(self.stored(cell, new)?);
        }
        let mut poison = self.poison_of(&results);
        if let Some(faults) = graph.faults {
            let faults = self.mask(faults)?;
            poison = self.union([poison, faults.poison, Some(faults.value)]);
        }
        if let Some(poison) = poison {
            let signs = self.constant(!self.greatest());
            let poisoned = self.bits(VectorOp::And, poison, signs);
            self.builder
                .leave_if(Test::Any(poisoned), true, exit, &current);
        }
        let (reduced, stored) = results.split_at(graph.reductions.len());
        for (&(cell, _), lanes) in graph.stores.iter().zip(stored) {
            let (address, value) = (self.address(cell), self.in_memory_order(cell, lanes.value));
            self.builder.emit(Op::StoreVector(address, value));
        }
        let stride = graph.step * self.width();
        let mut next = vec![self.builder.immediate(ScalarOp::Add, self.counter, stride)];
        next.extend(reduced.iter().map(|lanes| lanes.value));
        self.builder
            .jump_if(Test::Equal(next[0], end), false, header, &next);
        self.builder.jump(exit, &next);
        self.builder.leave();

        let last = self.builder.begin(exit, &initial);
        self.builder
            .emit(Op::Store(slot(Strip::COUNTER, Lane::I64), last[0]));
        for (reduction, &vector) in last[1..].iter().enumerate() {
            let address = slot(Strip::accumulator(reduction), self.lane);
            self.builder.emit(Op::StoreVector(address, vector));
        }
        let done = self.builder.exit(Status::Done);
        self.builder.jump(done, &[]);
        Some(())
    }

    fn width(&self) -> i64 {
        (self.builder.vector_bytes / self.lane.bytes()) as i64
    }

    fn has_ints(&self) -> bool {
        matches!(self.lane, Lane::I32 | Lane::I64)
    }

    /// The greatest int of the lane's size.
    fn greatest(&self) -> i64 {
        i64::MAX >> (64 - 8 * self.lane.bytes())
    }

    fn argument(&mut self, slot: usize) -> Value {
        (self.builder).argument(Argument::Views, slot - Argument::Views as usize)
    }

    /// The slot of a uniform, which is added if it is new.
    fn uniform(&mut self, expr: &Expr, need: Uniform) -> usize {
        let uniform = (expr.clone(), need);
        let position = self.uniforms.iter().position(|known| *known == uniform);
        let position = position.unwrap_or_else(|| {
            self.uniforms.push(uniform);
            self.uniforms.len() - 1
        });
        Strip::ADDRESSES + self.graph.cells.len() + position
    }

    /// One element in every lane, read before the loop.
    fn load_once(&mut self, address: Address) -> Value {
        self.builder.on_entry(Op::LoadSplat(address))
    }

    fn uniform_lanes(&mut self, expr: &Expr, need: Uniform) -> Value {
        let position = self.uniform(expr, need);
        self.load_once(slot(position, self.lane))
    }

    fn pattern(&mut self, lane: Lane, element: impl Fn(i64) -> i64) -> Value {
        let size = lane.bytes();
        let bytes =
            std::array::from_fn(|byte| lane.encode_int(element((byte / size) as i64))[byte % size]);
        self.builder.emit(Op::Constant(bytes))
    }

    /// The same bits in every lane.
    fn constant(&mut self, bits: i64) -> Value {
        self.pattern(self.lane.as_int(), |_| bits)
    }

    fn vector(&mut self, op: VectorOp, first: Value, second: Value) -> Value {
        self.builder.emit(Op::Vector(op, self.lane, first, second))
    }

    /// An operation that takes the lanes for ints.
    fn bits(&mut self, op: VectorOp, first: Value, second: Value) -> Value {
        (self.builder).emit(Op::Vector(op, self.lane.as_int(), first, second))
    }

    fn not(&mut self, value: Value) -> Value {
        let ones = self.constant(-1);
        self.bits(VectorOp::Xor, value, ones)
    }

    fn union(&mut self, poisons: impl IntoIterator<Item = Option<Value>>) -> Option<Value> {
        let mut poisons: Vec<_> = poisons.into_iter().flatten().collect();
        // Those that are known before the loop go first, so that their union is too.
        poisons.sort_by_key(|&poison| (self.builder.level(poison), poison));
        poisons.dedup();
        (poisons.into_iter()).reduce(|all, poison| self.bits(VectorOp::Or, all, poison))
    }

    fn poison_of(&mut self, operands: &[Lanes]) -> Option<Value> {
        self.union(operands.iter().map(|operand| operand.poison))
    }

    /// A value that is right wherever its operands are.
    fn derived(&mut self, value: Value, range: Range, operands: &[Lanes]) -> Lanes {
        let poison = self.poison_of(operands);
        Lanes {
            value,
            poison,
            range,
        }
    }

    fn address(&mut self, cell: usize) -> Address {
        let mut address = Address {
            base: self.argument(Strip::ADDRESSES + cell),
            index: None,
            displacement: 0,
            lane: self.lane,
        };
        match self.graph.cells[cell].0.stride {
            0 => {}
            1 => address.index = Some(self.counter),
            _ => {
                let zero = self.builder.int(0);
                address.index = Some(self.builder.scalar(ScalarOp::Subtract, zero, self.counter));
                address = address.displaced(1 - self.width());
            }
        }
        address
    }

    fn in_memory_order(&mut self, cell: usize, vector: Value) -> Value {
        match self.graph.cells[cell].0.stride {
            -1 => self.builder.emit(Op::Reverse(self.lane, vector)),
            _ => vector,
        }
    }

    fn load(&mut self, cell: usize) -> Value {
        let address = self.address(cell);
        if address.index.is_none() {
            return self.load_once(address);
        }
        let vector = self.builder.emit(Op::LoadVector(address));
        self.in_memory_order(cell, vector)
    }

    /// A node's value as a cell holds it.
    fn stored(&mut self, cell: usize, id: Id) -> Option<Lanes> {
        if self.lane == Lane::I8 {
            let (mask, one) = (self.mask(id)?, self.constant(1));
            let value = self.bits(VectorOp::And, mask.value, one);
            return Some(Lanes { value, ..mask });
        }
        let lanes = self.number(id)?;
        let has_infinities = self.graph.cells[cell]
            .0
            .class
            .holds
            .overlaps(Type::INFINITY);
        Some(if has_infinities && self.has_ints() {
            self.extended(lanes)
        } else {
            lanes
        })
    }

    /// A slot plus a multiple of the vector's least counter.
    fn offset(&mut self, slot: usize, slope: i64) -> Value {
        let start = self.argument(slot);
        let moved = self
            .builder
            .immediate(ScalarOp::Multiply, self.counter, slope.abs());
        let op = if slope < 0 {
            ScalarOp::Subtract
        } else {
            ScalarOp::Add
        };
        self.builder.scalar(op, start, moved)
    }
}

fn slot(position: usize, lane: Lane) -> Address {
    Address {
        base: Value::ARGUMENTS,
        index: None,
        displacement: (position * Argument::SLOT_BYTES) as i32,
        lane,
    }
}
