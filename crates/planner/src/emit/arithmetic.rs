//! Evaluates one node.

use super::{Affine, Emitted, Emitter, Unfit, Val, Vectors, ensure};
use crate::formula::{Node, NodeId, Op, Unary};
use crate::interval::Interval;
use crate::kernel::{self, Lane, ScalarOp, ShiftOp, Value, VectorOp};
use crate::layout::Source;

const HALF_WORD: Interval = Interval {
    low: 0,
    high: u32::MAX as i128,
};

impl Emitter<'_> {
    pub(super) fn evaluate(&mut self, node: NodeId) -> Emitted<()> {
        let mut value = match self.formula.nodes[node] {
            Node::Binary(op, ..) if op.is_comparison() => return Ok(()),
            Node::Binary(op, a, b) => self.binary(node, op, a, b)?,
            Node::Unary(Unary::ToFloat, a) => self.converted(a, true)?,
            Node::Unary(Unary::Floor, a) => self.floor(a)?,
            Node::Unary(Unary::SquareRoot, a) => self.square_root(a)?,
            Node::Unary(Unary::Finite(_), a) => self.value(a)?,
            Node::Unary(Unary::BitCount, a) => {
                let a = self.scalar(a)?;
                let count = self.kernel.emit(kernel::Op::BitCount(a));
                self.int(count)
            }
            Node::Apply(function, ref operands) => self.elementary(node, function, operands)?,
            Node::Load(array, offset) => self.load(node, Source::Data(array), offset, 0)?,
            Node::Call(ref arguments) => self.call(node, arguments)?,
            Node::Int(_) | Node::Float(_) | Node::Bound => return Ok(()),
        };
        if let Some((modulus, before)) = self.encoding.ranges.reduced[node] {
            self.check(node, &value)?;
            value = self.remainder(value, before, modulus)?;
        }
        self.set(node, value)
    }

    /// The result of an operation that needs no code.
    pub(super) fn folded(&self, op: Op, a: NodeId, b: NodeId) -> Option<Affine> {
        if self.range(a).is_infinite() || self.range(b).is_infinite() {
            return None;
        }
        fold(op, &self.affine(a)?, &self.affine(b)?)
    }

    fn binary(&mut self, node: NodeId, op: Op, a: NodeId, b: NodeId) -> Emitted<Val> {
        let uniform = self.is_uniform(a) && self.is_uniform(b);
        if self.is_float(node) {
            let pairs = self.operands(a, b, true)?;
            let results = pairs
                .into_iter()
                .map(|(x, y)| self.lanewise(op, self.lane(true), x, y))
                .collect::<Emitted<Vectors>>()?;
            return Ok(if uniform {
                Val::Float(results[0])
            } else {
                Val::Lanes(results)
            });
        }
        if self.range(a).is_infinite() || self.range(b).is_infinite() {
            self.fits(a, self.encoding.lane)?;
            self.fits(b, self.encoding.lane)?;
            match op {
                Op::Add | Op::Subtract => return self.saturated(op, a, b),
                _ => ensure(matches!(op, Op::Min | Op::Max))?,
            }
        }
        let (left, right) = (self.value(a)?, self.value(b)?);
        if let (Val::Int(x), Val::Int(y)) = (&left, &right)
            && let Some(folded) = fold(op, x, y)
        {
            return Ok(Val::Int(folded));
        }
        if op == Op::Remainder
            && let Some(position) = self.position_on_circle(node, a, b)?
        {
            return Ok(Val::Int(position));
        }
        match (op, self.formula.int(b)) {
            (Op::Remainder, Some(divisor)) => self.remainder(left, self.range(a).ints, divisor),
            (Op::FloorDivide, Some(divisor)) => self.quotient(left, self.range(a).ints, divisor),
            _ if uniform => {
                let (x, y) = (self.scalar(a)?, self.scalar(b)?);
                let result = self.on_scalars(op, x, y)?;
                Ok(self.int(result))
            }
            (Op::ShiftLeft | Op::ShiftRight, _) => self.shift(op, a, b),
            (Op::Multiply, _) => self.product(a, b),
            _ => {
                let pairs = self.operands(a, b, false)?;
                Ok(Val::Lanes(
                    pairs
                        .into_iter()
                        .map(|(x, y)| self.lanewise(op, self.lane(false), x, y))
                        .collect::<Emitted<_>>()?,
                ))
            }
        }
    }

    pub(super) fn on_scalars(&mut self, op: Op, a: Value, b: Value) -> Emitted<Value> {
        let op = match op {
            Op::Min => return Ok(self.kernel.min(a, b)),
            Op::Max => return Ok(self.kernel.max(a, b)),
            Op::FloorDivide | Op::Remainder => return Ok(self.divide_scalars(op, a, b)),
            Op::Add => ScalarOp::Add,
            Op::Subtract => ScalarOp::Subtract,
            Op::Multiply => ScalarOp::Multiply,
            Op::ShiftLeft => ScalarOp::ShiftLeft,
            Op::ShiftRight => ScalarOp::ShiftRight,
            Op::And => ScalarOp::And,
            Op::Or | Op::SetBit => ScalarOp::Or,
            Op::Xor | Op::ClearBit => ScalarOp::Xor,
            Op::Divide | Op::Less | Op::LessOrEqual | Op::Equal => return Err(Unfit),
        };
        Ok(self.kernel.scalar(op, a, b))
    }

    pub(super) fn lanewise(&mut self, op: Op, lane: Lane, a: Value, b: Value) -> Emitted<Value> {
        let op = match op {
            _ if self.is_packed() && !lane.is_float() => return self.on_bits(op, a, b),
            Op::Min | Op::Max if lane == Lane::I64 => {
                let (less, greater) = if op == Op::Min { (b, a) } else { (a, b) };
                let takes_second = self.vector(VectorOp::Less, lane, less, greater);
                return Ok(self.kernel.emit(kernel::Op::Blend(takes_second, b, a)));
            }
            Op::Multiply if lane == Lane::I64 => return Ok(self.multiply_words(a, b)),
            Op::Multiply if lane != Lane::I8 => VectorOp::Multiply,
            Op::Add => VectorOp::Add,
            Op::Subtract => VectorOp::Subtract,
            Op::Min => VectorOp::Min,
            Op::Max => VectorOp::Max,
            Op::Less => VectorOp::Less,
            Op::Equal => VectorOp::Equal,
            Op::Divide if lane.is_float() => VectorOp::Divide,
            Op::LessOrEqual if lane.is_float() => VectorOp::LessOrEqual,
            Op::And if !lane.is_float() => VectorOp::And,
            Op::Or | Op::SetBit if !lane.is_float() => VectorOp::Or,
            Op::Xor | Op::ClearBit if !lane.is_float() => VectorOp::Xor,
            _ => return Err(Unfit),
        };
        Ok(self.vector(op, lane, a, b))
    }

    pub(super) fn shifted(&mut self, op: ShiftOp, lane: Lane, vector: Value, count: u32) -> Value {
        let count = self.kernel.int(count.into());
        self.kernel.emit(kernel::Op::Shift(op, lane, vector, count))
    }

    /// The low 64 bits of each product, from products of halves.
    fn multiply_words(&mut self, a: Value, b: Value) -> Value {
        let lane = Lane::I64;
        let (a_high, b_high) = (
            self.shifted(ShiftOp::Right, lane, a, 32),
            self.shifted(ShiftOp::Right, lane, b, 32),
        );
        let [low, left, right] = [(a, b), (a_high, b), (a, b_high)]
            .map(|(x, y)| self.vector(VectorOp::MultiplyHalves, lane, x, y));
        let cross = self.vector(VectorOp::Add, lane, left, right);
        let cross = self.shifted(ShiftOp::Left, lane, cross, 32);
        self.vector(VectorOp::Add, lane, low, cross)
    }

    fn product(&mut self, a: NodeId, b: NodeId) -> Emitted<Val> {
        let lane = self.lane(false);
        let (varying, factor, factors) = match self.regrouped(a, b).or_else(|| self.regrouped(b, a))
        {
            Some((varying, [p, q])) => {
                let (x, y) = (self.scalar(p)?, self.scalar(q)?);
                let factor = self.kernel.scalar(ScalarOp::Multiply, x, y);
                (
                    varying,
                    Interval::apply(Op::Multiply, self.range(p).ints, self.range(q).ints),
                    self.spread_out(&Affine::of(factor, &self.kernel))?,
                )
            }
            None => (a, self.range(b).ints, self.vectors(b, false)?),
        };
        let halves = lane == Lane::I64
            && self.range(varying).ints.within(HALF_WORD)
            && factor.within(HALF_WORD);
        let products = self
            .vectors(varying, false)?
            .into_iter()
            .zip(factors)
            .map(|(x, y)| {
                if halves {
                    Ok(self.vector(VectorOp::MultiplyHalves, lane, x, y))
                } else {
                    self.lanewise(Op::Multiply, lane, x, y)
                }
            });
        Ok(Val::Lanes(products.collect::<Emitted<_>>()?))
    }

    /// In `(u * x) * v`, with `u` and `v` uniform, finds `x` and the two that can be multiplied first.
    fn regrouped(&self, product: NodeId, outer: NodeId) -> Option<(NodeId, [NodeId; 2])> {
        let Node::Binary(Op::Multiply, a, b) = self.formula.nodes[product] else {
            return None;
        };
        let (varying, inner) = if self.is_uniform(a) { (b, a) } else { (a, b) };
        let exact = self.encoding.ranges.reduced[product].is_none();
        (exact && self.is_uniform(inner) && self.is_uniform(outer))
            .then_some((varying, [inner, outer]))
    }

    fn shift(&mut self, op: Op, a: NodeId, b: NodeId) -> Emitted<Val> {
        let lane = self.lane(false);
        ensure(lane != Lane::I8 && self.range(b).ints.high < 8 * lane.bytes() as i128)?;
        let op = match op {
            Op::ShiftLeft => ShiftOp::Left,
            _ if self.range(a).ints.low >= 0 => ShiftOp::Right,
            _ if lane != Lane::I64 => ShiftOp::RightSigned,
            _ => return Err(Unfit),
        };
        let count = self.scalar(b)?;
        Ok(Val::Lanes(
            self.vectors(a, false)?
                .into_iter()
                .map(|vector| self.kernel.emit(kernel::Op::Shift(op, lane, vector, count)))
                .collect(),
        ))
    }
}

fn fold(op: Op, a: &Affine, b: &Affine) -> Option<Affine> {
    match (op, a.as_constant(), b.as_constant()) {
        (_, Some(x), Some(y)) => op.apply(x, y).map(Affine::constant),
        (Op::Add | Op::SetBit, ..) => Some(a.add(1, b)),
        (Op::Subtract | Op::ClearBit, ..) => Some(a.add(-1, b)),
        (Op::Multiply, _, Some(factor)) => Some(a.scaled(factor)),
        (Op::Multiply, Some(factor), _) => Some(b.scaled(factor)),
        (Op::ShiftLeft, _, Some(count)) => Some(a.scaled(op.apply(1, count)?)),
        _ => None,
    }
}
