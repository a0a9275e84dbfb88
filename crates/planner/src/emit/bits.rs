//! Tables of bools packed eight to a byte, where each bit of a vector is a lane.
//!
//! A value and a mask are then the same thing. A chunk starts on a byte boundary, so a callee at any
//! distance is two loads shifted together.

use super::{Affine, Emitted, Emitter, Unfit, Val, ensure};
use crate::formula::{NodeId, Op};
use crate::interval::Interval;
use crate::kernel::{self, Address, Lane, ScalarOp, ShiftOp, Value, VectorOp};

impl Emitter<'_> {
    pub(super) fn is_packed(&self) -> bool {
        self.plan.layout.packed
    }

    /// Whether a node is always 0 or 1. A packed lane has no room for an infinity.
    pub(super) fn is_bit(&self, node: NodeId) -> bool {
        let range = self.range(node);
        range.ints.within(Interval::BIT) && !range.is_infinite()
    }

    pub(super) fn on_bits(&mut self, op: Op, a: Value, b: Value) -> Emitted<Value> {
        let (op, a, b) = match op {
            Op::And | Op::Min => (VectorOp::And, a, b),
            Op::Or | Op::Max => (VectorOp::Or, a, b),
            Op::Xor => (VectorOp::Xor, a, b),
            Op::Less => (VectorOp::AndNot, b, a),
            Op::Equal => {
                let ones = self.filled(Lane::I8, -1);
                (
                    VectorOp::Xor,
                    a,
                    self.vector(VectorOp::Xor, Lane::I8, b, ones),
                )
            }
            _ => return Err(Unfit),
        };
        Ok(self.vector(op, Lane::I8, a, b))
    }

    /// The lanes of `yes` where a mask is set, and of `no` elsewhere.
    pub(super) fn mix(&mut self, mask: Value, yes: Value, no: Value) -> Value {
        if !self.is_packed() {
            return self.kernel.emit(kernel::Op::Blend(mask, yes, no));
        }
        let yes = self.vector(VectorOp::And, Lane::I8, yes, mask);
        let no = self.vector(VectorOp::AndNot, Lane::I8, no, mask);
        self.vector(VectorOp::Or, Lane::I8, yes, no)
    }

    /// The byte that holds a cell for the chunk's first index, and the cell's place in it.
    pub(super) fn byte_and_bit(&mut self, offset: &Affine) -> Emitted<(Affine, Value)> {
        ensure(matches!(offset.stride, 0 | 1))?;
        let base = offset.base().emit(&mut self.kernel);
        let mut byte = self.scalar_quotient(&offset.base(), true, 8);
        if offset.stride == 1 {
            let index = Affine::of(self.chunk()?.index, &self.kernel);
            byte = byte.add(1, &self.scalar_quotient(&index, false, 8));
        }
        Ok((byte, self.kernel.immediate(ScalarOp::And, base, 7)))
    }

    pub(super) fn read_bit(&mut self, address: Address, bit: Value) -> Val {
        let byte = self.kernel.emit(kernel::Op::Load(address));
        let shifted = self.kernel.scalar(ScalarOp::ShiftRight, byte, bit);
        let value = self.kernel.immediate(ScalarOp::And, shifted, 1);
        self.int(value)
    }

    pub(super) fn read_bits(&mut self, address: Address, bit: Value) -> Emitted<Val> {
        let rest = Affine::constant(8)
            .add(-1, &Affine::of(bit, &self.kernel))
            .emit(&mut self.kernel);
        let vectors = self.chunk()?.offsets.into_iter().map(|at| {
            let [low, high] =
                [(0, ShiftOp::Right, bit), (1, ShiftOp::Left, rest)].map(|(byte, op, count)| {
                    let bytes = self
                        .kernel
                        .emit(kernel::Op::LoadVector(address.displaced(at / 8 + byte)));
                    self.kernel
                        .emit(kernel::Op::Shift(op, Lane::I64, bytes, count))
                });
            self.vector(VectorOp::Or, Lane::I8, low, high)
        });
        Ok(Val::Lanes(vectors.collect()))
    }

    /// The byte at an address with one bit replaced.
    pub(super) fn with_bit(&mut self, address: Address, bit: Value, value: Value) -> Value {
        let byte = self.kernel.emit(kernel::Op::Load(address));
        let old = self.kernel.scalar(ScalarOp::ShiftRight, byte, bit);
        let change = self.kernel.scalar(ScalarOp::Xor, old, value);
        let change = self.kernel.immediate(ScalarOp::And, change, 1);
        let change = self.kernel.scalar(ScalarOp::ShiftLeft, change, bit);
        self.kernel.scalar(ScalarOp::Xor, byte, change)
    }
}
