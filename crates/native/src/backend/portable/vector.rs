//! Translates the operations on vectors.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self, ConstantData, InstBuilder, types};
use subproblem_planner::kernel::{Lane, Op, ShiftOp, Value, VectorOp};

use super::{BITS, Translator, flags, vector_type};

impl Translator<'_> {
    pub(super) fn constant(&mut self, bytes: &[u8]) -> ir::Value {
        let constant = self
            .builder
            .func
            .dfg
            .constants
            .insert(ConstantData::from(&bytes[..16]));
        self.builder.ins().vconst(BITS, constant)
    }

    fn shuffled(&mut self, vector: Value, source: impl Fn(usize) -> usize) -> ir::Value {
        let order: Vec<u8> = (0..16).map(|byte| source(byte) as u8).collect();
        let (order, vector) = (
            self.builder
                .func
                .dfg
                .immediates
                .push(ConstantData::from(order)),
            self.get(vector),
        );
        self.builder.ins().shuffle(vector, vector, order)
    }

    pub(super) fn vector(&mut self, op: &Op) -> ir::Value {
        match *op {
            Op::Constant(bytes) => self.constant(&bytes),
            Op::Splat(lane, value) => {
                let element = self.narrowed(value, lane);
                self.builder.ins().splat(vector_type(lane), element)
            }
            Op::LoadSplat(address) => {
                let element = self.load(vector_type(address.lane).lane_type(), address);
                self.builder.ins().splat(vector_type(address.lane), element)
            }
            Op::LoadVector(address) => self.load(vector_type(address.lane), address),
            Op::Gather(lane, base, indexes) => {
                let indexes = self.lanes(indexes, lane.as_int());
                (0..16 / lane.bytes() as u8).fold(indexes, |gathered, at| {
                    let index = self.builder.ins().extractlane(indexes, at);
                    let index = self.widened(index, lane);
                    let pointer = self.element(self.get(base), index, lane);
                    let element = self.builder.ins().load(
                        vector_type(lane.as_int()).lane_type(),
                        flags(),
                        pointer,
                        0,
                    );
                    self.builder.ins().insertlane(gathered, element, at)
                })
            }
            Op::Vector(VectorOp::MultiplyHalves, _, a, b) => {
                let [a, b] = [a, b].map(|operand| {
                    let halves = self.shuffled(operand, |byte| byte % 4 + byte / 4 % 2 * 8);
                    let halves = self.cast(halves, types::I32X4);
                    self.builder.ins().uwiden_low(halves)
                });
                self.builder.ins().imul(a, b)
            }
            Op::Vector(op, lane, a, b) => {
                let (a, b) = (self.lanes(a, lane), self.lanes(b, lane));
                if lane.is_float() {
                    self.on_floats(op, lane, a, b)
                } else {
                    self.on_ints(op, a, b)
                }
            }
            Op::Shift(op, lane, vector, count) => {
                let (vector, count) = (self.lanes(vector, lane), self.get(count));
                match op {
                    ShiftOp::Left => self.builder.ins().ishl(vector, count),
                    ShiftOp::Right => self.builder.ins().ushr(vector, count),
                    ShiftOp::RightSigned => self.builder.ins().sshr(vector, count),
                }
            }
            Op::Blend(mask, yes, no) => {
                let (mask, yes, no) = (self.get(mask), self.get(yes), self.get(no));
                self.builder.ins().bitselect(mask, yes, no)
            }
            Op::Absolute(lane, vector) => {
                let vector = self.lanes(vector, lane);
                self.builder.ins().iabs(vector)
            }
            Op::Reverse(lane, vector) => {
                self.shuffled(vector, |byte| (15 - byte) ^ (lane.bytes() - 1))
            }
            Op::Apply(function, ..) => self.elementary(function, &op.operands()),
            Op::ToFloats(ints) => {
                let ints = self.lanes(ints, Lane::I32);
                self.builder.ins().fcvt_from_sint(types::F32X4, ints)
            }
            _ => unreachable!("the other instructions give no vector"),
        }
    }

    fn on_ints(&mut self, op: VectorOp, a: ir::Value, b: ir::Value) -> ir::Value {
        let ins = self.builder.ins();
        match op {
            VectorOp::Add => ins.iadd(a, b),
            VectorOp::Subtract => ins.isub(a, b),
            VectorOp::Multiply => ins.imul(a, b),
            VectorOp::Min => ins.smin(a, b),
            VectorOp::Max => ins.smax(a, b),
            VectorOp::MinUnsigned => ins.umin(a, b),
            VectorOp::And => ins.band(a, b),
            VectorOp::AndNot => {
                let others = ins.bnot(b);
                self.builder.ins().band(a, others)
            }
            VectorOp::Or => ins.bor(a, b),
            VectorOp::Xor => ins.bxor(a, b),
            VectorOp::Less => ins.icmp(IntCC::SignedLessThan, a, b),
            VectorOp::Equal => ins.icmp(IntCC::Equal, a, b),
            VectorOp::MultiplyHalves | VectorOp::Divide | VectorOp::LessOrEqual => {
                unreachable!("not for these lanes")
            }
        }
    }

    fn on_floats(&mut self, op: VectorOp, lane: Lane, a: ir::Value, b: ir::Value) -> ir::Value {
        let ins = self.builder.ins();
        match op {
            VectorOp::Add => ins.fadd(a, b),
            VectorOp::Subtract => ins.fsub(a, b),
            VectorOp::Multiply => ins.fmul(a, b),
            VectorOp::Divide => ins.fdiv(a, b),
            VectorOp::Less => ins.fcmp(FloatCC::LessThan, a, b),
            VectorOp::LessOrEqual => ins.fcmp(FloatCC::LessThanOrEqual, a, b),
            VectorOp::Equal => ins.fcmp(FloatCC::Equal, a, b),
            VectorOp::Min | VectorOp::Max => {
                let (less, greater) = if op == VectorOp::Min { (b, a) } else { (a, b) };
                let takes_second = ins.fcmp(FloatCC::LessThan, less, greater);
                let takes_second = self.cast(takes_second, vector_type(lane));
                self.builder.ins().bitselect(takes_second, b, a)
            }
            _ => {
                let (a, b) = (self.cast(a, BITS), self.cast(b, BITS));
                self.on_ints(op, a, b)
            }
        }
    }
}
