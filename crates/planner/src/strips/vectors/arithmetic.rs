//! Python's arithmetic in lanes. Whatever does not fit one is poisoned.

use subproblem_recurrence::{BinaryOp, Comparison, Expr, Number, Type, UnaryOp};

use super::{Emitter, Lanes, Range};
use crate::kernel::{Lane, Op, ShiftOp, Value, VectorOp};
use crate::strips::graph::{Id, Node};
use crate::strips::{Fold, Uniform, binary, int};

/// An optimistic kernel takes operands that are this many bits short of filling a lane, so that
/// eight of them can be added with no check.
const HEADROOM: u32 = 4;

impl Range {
    /// The range of lanes that are taken from two vectors. One is extended only if both are alike.
    pub(super) fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Bounded(first), Self::Bounded(second)) => Self::Bounded(first.max(second)),
            (Self::Extended, _) | (_, Self::Extended) => Self::Extended,
            (Self::Whole, _) | (_, Self::Whole) => Self::Whole,
            _ => Self::Inner,
        }
    }
}

impl Emitter<'_> {
    /// The lanes of a node. In float lanes, an int is the float that equals it.
    pub(super) fn number(&mut self, id: Id) -> Option<Lanes> {
        if let Some(&known) = self.numbers.get(&id) {
            return Some(known);
        }
        let (graph, of) = (self.graph, self.graph.type_of(id));
        if !self.lane.is_float() && (!self.has_ints() || Type::FLOAT.within(of)) {
            return None;
        }
        let lanes = match *graph.node(id) {
            _ if of == Type::BOOL => {
                let (mask, one) = (self.mask(id)?, self.pattern(self.lane, |_| 1));
                let value = self.bits(VectorOp::And, mask.value, one);
                self.derived(value, Range::Bounded(1), &[mask])
            }
            Node::Uniform(ref expr) => {
                let range = match *expr {
                    Expr::Constant(Number::Int(int))
                        if int.unsigned_abs() <= self.limit() as u64 =>
                    {
                        Range::Bounded(int.abs())
                    }
                    _ if of.overlaps(Type::INFINITY) => Range::Extended,
                    _ => Range::Inner,
                };
                let value = self.uniform_lanes(expr, Uniform::Lanes);
                self.derived(value, range, &[])
            }
            Node::Affine(ref start, slope) => {
                let slot = self.uniform(start, Uniform::Offset(slope, true));
                let first = self.offset(slot, slope);
                let first = self.builder.emit(Op::Splat(self.lane, first));
                let steps = self.pattern(self.lane, |index| slope * index);
                let value = self.vector(VectorOp::Add, first, steps);
                self.derived(value, Range::Inner, &[])
            }
            Node::Load(cell) => {
                let range = if of.overlaps(Type::INFINITY) {
                    Range::Extended
                } else {
                    Range::Whole
                };
                let value = self.load(cell);
                self.derived(value, range, &[])
            }
            Node::Select(condition, yes, no) => {
                let (condition, sides) =
                    (self.mask(condition)?, [self.number(yes)?, self.number(no)?]);
                let [yes, no] = self.alike(sides);
                self.select(condition, yes, no)
            }
            Node::Offer(best, candidate) => {
                let mut reductions = graph.reductions.iter();
                let reduction = reductions
                    .find(|reduction| *graph.node(reduction.old) == Node::Carried(None))?;
                let op = if reduction.outcome.fold == Fold::Min {
                    VectorOp::Min
                } else {
                    VectorOp::Max
                };
                let operands = [self.number(best)?, self.number(candidate)?];
                self.extremum(op, operands)
            }
            Node::Unary(op, operand) => self.unary(op, operand)?,
            Node::Binary(op, left, right) if self.lane.is_float() => {
                self.on_floats(op, left, right)?
            }
            Node::Binary(BinaryOp::Remainder, sum, modulus) => self.remainder(sum, modulus)?,
            Node::Binary(op, left, right) => {
                let operands = [self.number(left)?, self.number(right)?];
                self.on_ints(op, operands)?
            }
            Node::Carried(_) | Node::Compare(..) => return None,
        };
        self.numbers.insert(id, lanes);
        Some(lanes)
    }

    fn unary(&mut self, op: UnaryOp, operand: Id) -> Option<Lanes> {
        let (of, lanes) = (self.graph.type_of(operand), self.number(operand)?);
        let sign = self.constant(!self.greatest());
        let value = match op {
            UnaryOp::ToInt => return Some(lanes),
            UnaryOp::ToFloat if self.lane.is_float() => return Some(lanes),
            UnaryOp::Negate if self.lane.is_float() && of.within(Type::FLOAT) => {
                self.bits(VectorOp::Xor, lanes.value, sign)
            }
            UnaryOp::Abs if self.lane.is_float() => self.bits(VectorOp::AndNot, lanes.value, sign),
            UnaryOp::Negate | UnaryOp::Abs if self.has_ints() => {
                let zero = self.constant(0);
                let zero = self.derived(zero, Range::Bounded(0), &[]);
                let negated = self.sum(VectorOp::Subtract, [zero, lanes]);
                return Some(match op {
                    UnaryOp::Negate => negated,
                    _ => self.extremum(
                        VectorOp::Max,
                        [
                            Lanes {
                                poison: None,
                                range: negated.range,
                                ..lanes
                            },
                            negated,
                        ],
                    ),
                });
            }
            _ => return None,
        };
        Some(Lanes { value, ..lanes })
    }

    fn on_floats(&mut self, op: BinaryOp, left: Id, right: Id) -> Option<Lanes> {
        let graph = self.graph;
        let has_float = [left, right]
            .iter()
            .any(|&id| graph.type_of(id).within(Type::FLOAT));
        let [first, mut second] = [self.number(left)?, self.number(right)?];
        let op = match op {
            BinaryOp::Min => VectorOp::Min,
            BinaryOp::Max => VectorOp::Max,
            _ if !has_float => return None,
            BinaryOp::Add => VectorOp::Add,
            BinaryOp::Subtract => VectorOp::Subtract,
            BinaryOp::Multiply => VectorOp::Multiply,
            BinaryOp::Divide => match *graph.node(right) {
                // The reciprocal of a power of two is exact.
                Node::Uniform(Expr::Constant(Number::Int(divisor)))
                    if divisor > 0 && divisor.count_ones() == 1 =>
                {
                    second.value = self.constant((divisor as f64).recip().to_bits() as i64);
                    VectorOp::Multiply
                }
                _ => VectorOp::Divide,
            },
            _ => return None,
        };
        let value = self.vector(op, first.value, second.value);
        Some(self.derived(value, Range::Whole, &[first, second]))
    }

    fn on_ints(&mut self, op: BinaryOp, operands: [Lanes; 2]) -> Option<Lanes> {
        let op = match op {
            BinaryOp::Min => return Some(self.extremum(VectorOp::Min, operands)),
            BinaryOp::Max => return Some(self.extremum(VectorOp::Max, operands)),
            BinaryOp::Add => return Some(self.sum(VectorOp::Add, operands)),
            BinaryOp::Subtract => return Some(self.sum(VectorOp::Subtract, operands)),
            BinaryOp::Multiply => return Some(self.product(operands)),
            BinaryOp::BitAnd => VectorOp::And,
            BinaryOp::BitOr => VectorOp::Or,
            BinaryOp::BitXor => VectorOp::Xor,
            _ => return None,
        };
        let value = self.bits(op, operands[0].value, operands[1].value);
        Some(self.derived(value, Range::Whole, &operands))
    }

    fn poisoned(&mut self, lanes: Lanes, poison: Value, range: Range) -> Lanes {
        let poison = self.union([lanes.poison, Some(poison)]);
        Lanes {
            poison,
            range,
            ..lanes
        }
    }

    /// The mask of the lanes that hold the least or the greatest int.
    fn at_ends(&mut self, value: Value) -> Value {
        let [one, bound] = [1, !self.greatest() + 2].map(|int| self.constant(int));
        let next = self.bits(VectorOp::Add, value, one);
        self.bits(VectorOp::Less, next, bound)
    }

    /// The same numbers, in lanes that may be taken for extended.
    pub(super) fn extended(&mut self, lanes: Lanes) -> Lanes {
        if lanes.range != Range::Whole {
            return lanes;
        }
        let mistaken = self.at_ends(lanes.value);
        self.poisoned(lanes, mistaken, Range::Inner)
    }

    /// The same numbers, in lanes that can be compared.
    pub(super) fn alike(&mut self, operands: [Lanes; 2]) -> [Lanes; 2] {
        match self.has_ints() && operands.iter().any(|lanes| lanes.range == Range::Extended) {
            true => operands.map(|lanes| self.extended(lanes)),
            false => operands,
        }
    }

    fn extremum(&mut self, op: VectorOp, operands: [Lanes; 2]) -> Lanes {
        let operands @ [first, second] = self.alike(operands);
        let (a, b) = (first.value, second.value);
        let value = if self.lane == Lane::I64 {
            let (less, greater) = if op == VectorOp::Min { (b, a) } else { (a, b) };
            let second_wins = self.vector(VectorOp::Less, less, greater);
            self.builder.emit(Op::Blend(second_wins, b, a))
        } else {
            self.vector(op, a, b)
        };
        self.derived(value, first.range.with(second.range), &operands)
    }

    /// The greatest magnitude of an optimistic kernel's operands.
    fn limit(&self) -> i64 {
        1 << (8 * self.lane.bytes() as u32 - HEADROOM)
    }

    /// Poisons the lanes outside `-limit..limit`, where that is a power of two.
    fn bounded(&mut self, lanes: Lanes, limit: i64) -> Lanes {
        if matches!(lanes.range, Range::Bounded(bound) if bound <= limit) {
            return lanes;
        }
        // Adding the limit gives `0..2 * limit`, which is then moved to the least ints of the lane.
        let [shift, last] = [limit, 2 * limit - 1].map(|int| self.constant(int ^ !self.greatest()));
        let moved = self.bits(VectorOp::Add, lanes.value, shift);
        let is_outside = self.bits(VectorOp::Less, last, moved);
        self.poisoned(lanes, is_outside, Range::Bounded(limit))
    }

    /// A sum or a difference.
    fn sum(&mut self, op: VectorOp, mut operands: [Lanes; 2]) -> Lanes {
        // A running total may well be large.
        let is_total = |lanes: &Lanes| self.totals.contains(&lanes.value);
        let has_total = operands.iter().any(is_total);
        if self.is_optimistic && !has_total {
            self.has_speculated = true;
            operands = operands.map(|lanes| match lanes.range {
                Range::Bounded(_) => lanes,
                _ => self.bounded(lanes, self.limit()),
            });
        }
        let [first, second] = operands;
        let (a, b) = (first.value, second.value);
        let value = self.bits(op, a, b);
        if has_total {
            self.totals.push(value);
        }
        if let (Range::Bounded(x), Range::Bounded(y)) = (first.range, second.range)
            && let Some(bound) = x.checked_add(y).filter(|&bound| bound < self.greatest())
        {
            return self.derived(value, Range::Bounded(bound), &operands);
        }
        let changed = self.bits(VectorOp::Xor, a, value);
        let (partner, combine) = (
            self.bits(VectorOp::Xor, a, b),
            if op == VectorOp::Add {
                VectorOp::AndNot
            } else {
                VectorOp::And
            },
        );
        let overflow = self.bits(combine, changed, partner);
        let mut sum = Lanes {
            value,
            poison: Some(overflow),
            range: Range::Whole,
        };
        if operands.iter().any(|lanes| lanes.range == Range::Extended) {
            sum = self.with_infinities(op, sum, operands);
        }
        let poison = self.union([sum.poison, first.poison, second.poison]);
        Lanes { poison, ..sum }
    }

    /// Corrects a sum where an operand is infinite.
    fn with_infinities(
        &mut self,
        op: VectorOp,
        finite: Lanes,
        [first, mut second]: [Lanes; 2],
    ) -> Lanes {
        if op == VectorOp::Subtract {
            second.value = self.not(second.value);
        }
        let (mut sum, mut masks) = (self.extended(finite), Vec::new());
        for operand in [first, second]
            .into_iter()
            .filter(|lanes| lanes.range == Range::Extended)
        {
            let is_infinite = self.at_ends(operand.value);
            masks.push(is_infinite);
            let is_infinite = self.derived(is_infinite, Range::Whole, &[]);
            sum = self.select(
                is_infinite,
                Lanes {
                    poison: None,
                    ..operand
                },
                sum,
            );
        }
        if let [a, b] = masks[..] {
            let both = self.bits(VectorOp::And, a, b);
            let signs = self.bits(VectorOp::Xor, first.value, second.value);
            let is_undefined = self.bits(VectorOp::And, both, signs);
            sum = self.poisoned(sum, is_undefined, Range::Extended);
        }
        sum
    }

    fn product(&mut self, operands: [Lanes; 2]) -> Lanes {
        if self.lane == Lane::I64 {
            let [a, b] = operands.map(|lanes| lanes.value);
            let (either, distance) = (self.bits(VectorOp::Or, a, b), self.builder.int(31));
            let high = self
                .builder
                .emit(Op::Shift(ShiftOp::Right, Lane::I64, either, distance));
            let zero = self.constant(0);
            let is_large = self.bits(VectorOp::Less, zero, high);
            let value = self.bits(VectorOp::MultiplyHalves, a, b);
            let product = self.derived(value, Range::Whole, &operands);
            return self.poisoned(product, is_large, Range::Bounded(1 << 62));
        }
        // The factors share 30 bits: equally, unless one is known to be small.
        let known = operands.map(|lanes| match lanes.range {
            Range::Bounded(bound @ ..=0x8000) => Some((bound as u64).next_power_of_two().ilog2()),
            _ => None,
        });
        let first_bits = known[0].or(known[1].map(|bits| 30 - bits)).unwrap_or(15);
        let first = self.bounded(operands[0], 1 << first_bits.min(29));
        let second = self.bounded(operands[1], 1 << (30 - first_bits).min(29));
        let value = self.bits(VectorOp::Multiply, first.value, second.value);
        self.derived(value, Range::Bounded(1 << 30), &[first, second])
    }

    /// `sum % modulus`, where each term must already be below the modulus.
    fn remainder(&mut self, sum: Id, modulus: Id) -> Option<Lanes> {
        let (modulus, _) = self.graph.affine(modulus)?;
        let half = int(self.greatest() / 2);
        let is_small = Expr::Compare(Comparison::LessOrEqual, modulus.clone().into(), half.into());
        self.uniform(&is_small, Uniform::Required);
        self.residue(sum, &modulus)
    }

    fn residue(&mut self, id: Id, modulus: &Expr) -> Option<Lanes> {
        let divisor = self.uniform_lanes(modulus, Uniform::Lanes);
        let (op, left, right) = match *self.graph.node(id) {
            Node::Binary(BinaryOp::Add, left, right) => (VectorOp::Add, left, right),
            Node::Binary(BinaryOp::Subtract, left, right) => (VectorOp::Subtract, left, right),
            Node::Binary(BinaryOp::Multiply, ..) | Node::Affine(..) => return None,
            Node::Uniform(ref term) => {
                let reduced = binary(BinaryOp::Remainder, term.clone(), modulus.clone());
                let value = self.uniform_lanes(&reduced, Uniform::Lanes);
                return Some(self.derived(value, Range::Inner, &[]));
            }
            _ => {
                let (term, ones) = (self.number(id)?, self.constant(-1));
                let last = self.bits(VectorOp::Add, divisor, ones);
                let room = self.bits(VectorOp::Subtract, last, term.value);
                let is_outside = self.bits(VectorOp::Or, term.value, room);
                return Some(self.poisoned(term, is_outside, Range::Inner));
            }
        };
        let operands = [self.residue(left, modulus)?, self.residue(right, modulus)?];
        let whole = self.bits(op, operands[0].value, operands[1].value);
        let undo = if op == VectorOp::Add {
            VectorOp::Subtract
        } else {
            VectorOp::Add
        };
        let moved = self.bits(undo, whole, divisor);
        // One of the two is in range, and the other is negative or greater.
        let value = if self.lane == Lane::I32 {
            self.bits(VectorOp::MinUnsigned, whole, moved)
        } else {
            let (low, high) = if op == VectorOp::Add {
                (moved, whole)
            } else {
                (whole, moved)
            };
            let zero = self.constant(0);
            let is_negative = self.bits(VectorOp::Less, low, zero);
            self.builder.emit(Op::Blend(is_negative, high, low))
        };
        Some(self.derived(value, Range::Inner, &operands))
    }
}
