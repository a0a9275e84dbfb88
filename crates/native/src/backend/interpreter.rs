//! Runs a kernel one instruction at a time, as an oracle for the emitter and the other back ends.
//!
//! **What it guarantees.** If [`run`] returns, every load lay within one buffer or its padding, and
//! every store lay within a writable buffer proper. It panics on any other access.
//!
//! The kernel is never shown a real address. Each buffer gets a *segment* of an imaginary address
//! space, far from all others, so that no stray offset can land in a neighbour and pass for valid.

use subproblem_planner::kernel::{
    Address, Argument, End, Kernel, Lane, Op, PADDING, ShiftOp, Status, Test, Value, VectorOp,
    WIDEST_VECTOR,
};

use super::Extent;

/// Segment `n` starts at `(n + 1) << SEGMENT_BITS`. The arguments are segment zero.
const SEGMENT_BITS: u32 = 52;

type Vector = [u8; WIDEST_VECTOR];

struct Segment {
    start: *mut u8,
    bytes: usize,
    padding: usize,
    is_writable: bool,
}

struct Interpreter<'a> {
    kernel: &'a Kernel,
    segments: Vec<Segment>,
    scalars: Vec<i64>,
    vectors: Vec<Vector>,
}

fn segment_start(segment: usize) -> i64 {
    (segment as i64 + 1) << SEGMENT_BITS
}

/// # Safety
/// Each extent must describe a live buffer, with its padding, that nothing else is using.
pub unsafe fn run(kernel: &Kernel, arguments: &mut [i64], extents: &[Extent]) -> Status {
    let mut shown = arguments.to_vec();
    let mut buffers = Vec::new();
    for extent in extents {
        buffers.push(Segment {
            start: std::ptr::with_exposed_provenance_mut(arguments[extent.slot] as usize),
            bytes: extent.bytes,
            padding: PADDING,
            is_writable: extent.slot < Argument::Views as usize,
        });
        shown[extent.slot] = segment_start(buffers.len());
    }
    let slots = Segment {
        bytes: size_of_val(&shown[..]),
        start: shown.as_mut_ptr().cast(),
        padding: 0,
        is_writable: true,
    };
    let status = Interpreter {
        kernel,
        segments: [slots].into_iter().chain(buffers).collect(),
        scalars: vec![0; kernel.is_vector.len()],
        vectors: vec![[0; WIDEST_VECTOR]; kernel.is_vector.len()],
    }
    .run();
    arguments[Argument::Overflowed as usize] = shown[Argument::Overflowed as usize];
    status
}

impl Interpreter<'_> {
    fn run(&mut self) -> Status {
        let blocks = &self.kernel.blocks;
        let (mut block, mut passed) = (&blocks[0], Vec::new());
        loop {
            for (value, op) in &block.instructions {
                self.execute(*value, op);
            }
            block = match block.end {
                End::Return(status) => return status,
                End::Branch(test, yes, no) => &blocks[if self.holds(test) { yes } else { no }],
                End::Jump(target, ref arguments) => {
                    let parameters = &blocks[target].parameters;
                    assert_eq!(arguments.len(), parameters.len());
                    let read = |&value: &Value| (self.scalar(value), self.vector(value));
                    passed.extend(arguments.iter().map(read));
                    for (parameter, both) in parameters.iter().zip(passed.drain(..)) {
                        let at = parameter.0 as usize;
                        (self.scalars[at], self.vectors[at]) = both;
                    }
                    &blocks[target]
                }
            };
        }
    }

    fn scalar(&self, value: Value) -> i64 {
        self.scalars[value.0 as usize]
    }

    fn vector(&self, value: Value) -> Vector {
        self.vectors[value.0 as usize]
    }

    /// One lane of a vector: its bits, sign-extended.
    fn lane(&self, vector: Value, lane: Lane, at: usize) -> i64 {
        lane.decode_bits(&self.vectors[vector.0 as usize][at * lane.bytes()..])
    }

    /// A vector of the low bits of what `element` gives for each lane.
    fn lanes(&self, lane: Lane, element: impl Fn(usize) -> i64) -> Vector {
        let mut vector = [0; WIDEST_VECTOR];
        let slots = vector[..self.kernel.vector_bytes].chunks_mut(lane.bytes());
        for (at, slot) in slots.enumerate() {
            slot.copy_from_slice(&element(at).to_le_bytes()[..lane.bytes()]);
        }
        vector
    }

    fn holds(&self, test: Test) -> bool {
        match test {
            Test::Less(a, b) => self.scalar(a) < self.scalar(b),
            Test::Below(a, b) => (self.scalar(a) as u64) < self.scalar(b) as u64,
            Test::Equal(a, b) => self.scalar(a) == self.scalar(b),
            Test::Any(mask) => self.vector(mask)[..self.kernel.vector_bytes]
                .iter()
                .any(|&byte| byte != 0),
        }
    }

    fn address(&self, address: Address) -> i64 {
        let index = address.index.map_or(0, |index| self.scalar(index));
        let start = self.scalar(address.base);
        element(start, index, address.lane).wrapping_add(address.displacement.into())
    }

    /// The real place of some bytes, which the kernel may read or, if `writes`, write.
    fn checked(&self, address: i64, bytes: usize, writes: bool) -> *mut u8 {
        let nearest = address.wrapping_add(1 << (SEGMENT_BITS - 1)) >> SEGMENT_BITS;
        let (number, offset) = (nearest - 1, address.wrapping_sub(nearest << SEGMENT_BITS));
        let segment = (self.segments.get(number as usize))
            .unwrap_or_else(|| panic!("a kernel used the address {address:#x}, in no buffer"));
        let slack = if writes { 0 } else { segment.padding as i64 };
        assert!(
            (segment.is_writable || !writes)
                && (-slack..=segment.bytes as i64 + slack - bytes as i64).contains(&offset),
            "a kernel {} {bytes} bytes at offset {offset} of buffer {number}, which has {}",
            if writes { "wrote" } else { "read" },
            segment.bytes,
        );
        segment.start.wrapping_offset(offset as isize)
    }

    fn read(&self, address: i64, bytes: usize) -> Vector {
        let (source, mut vector) = (self.checked(address, bytes, false), [0; WIDEST_VECTOR]);
        // SAFETY: the bytes lie in a segment, which is live, and nothing else is writing them.
        vector[..bytes].copy_from_slice(unsafe { std::slice::from_raw_parts(source, bytes) });
        vector
    }

    fn load(&self, address: i64, lane: Lane) -> i64 {
        lane.decode_bits(&self.read(address, lane.bytes()))
    }

    fn write(&self, address: Address, bytes: &[u8]) {
        let target = self.checked(self.address(address), bytes.len(), true);
        // SAFETY: the bytes lie in a writable segment, which is live, and which nothing else is using.
        unsafe { target.copy_from(bytes.as_ptr(), bytes.len()) };
    }

    fn execute(&mut self, result: Value, op: &Op) {
        let result = result.0 as usize;
        self.scalars[result] = match *op {
            Op::Arguments => segment_start(0),
            Op::Int(value) => value,
            Op::Scalar(op, a, b) => {
                (op.apply(self.scalar(a), self.scalar(b))).expect("a kernel never divides by zero")
            }
            Op::BitCount(a) => self.scalar(a).count_ones().into(),
            Op::Select(test, yes, no) => self.scalar(if self.holds(test) { yes } else { no }),
            Op::Load(address) => self.load(self.address(address), address.lane),
            Op::Store(to, value) => {
                return self.write(to, &self.scalar(value).to_le_bytes()[..to.lane.bytes()]);
            }
            Op::StoreFirst(to, value) => {
                return self.write(to, &self.vector(value)[..to.lane.bytes()]);
            }
            Op::StoreVector(to, value) => {
                return self.write(to, &self.vector(value)[..self.kernel.vector_bytes]);
            }
            _ => {
                self.vectors[result] = self.vector_value(op);
                return;
            }
        };
    }

    fn vector_value(&self, op: &Op) -> Vector {
        match *op {
            Op::Constant(bytes) => bytes,
            Op::Splat(lane, value) => self.lanes(lane, |_| converted(self.scalar(value), lane)),
            Op::LoadSplat(address) => {
                let element = self.load(self.address(address), address.lane);
                self.lanes(address.lane, |_| element)
            }
            Op::LoadVector(address) => self.read(self.address(address), self.kernel.vector_bytes),
            Op::Gather(lane, base, indexes) => self.lanes(lane, |at| {
                let index = self.lane(indexes, lane, at);
                self.load(element(self.scalar(base), index, lane), lane)
            }),
            Op::Vector(op, lane, a, b) => self.lanes(lane, |at| {
                lanewise(op, lane, self.lane(a, lane, at), self.lane(b, lane, at))
            }),
            Op::Shift(op, lane, vector, count) => self.lanes(lane, |at| {
                let (bits, count) = (self.lane(vector, lane, at), self.scalar(count) as u32);
                match op {
                    ShiftOp::Left => bits.wrapping_shl(count),
                    ShiftOp::Right => unsigned(bits, lane).wrapping_shr(count) as i64,
                    ShiftOp::RightSigned => bits.wrapping_shr(count),
                }
            }),
            Op::Blend(mask, yes, no) => self.lanes(Lane::I64, |at| {
                let [mask, yes, no] = [mask, yes, no].map(|part| self.lane(part, Lane::I64, at));
                yes & mask | no & !mask
            }),
            Op::Absolute(lane, vector) => {
                self.lanes(lane, |at| self.lane(vector, lane, at).wrapping_abs())
            }
            Op::Reverse(lane, vector) => {
                let last = self.kernel.vector_bytes / lane.bytes() - 1;
                self.lanes(lane, |at| self.lane(vector, lane, last - at))
            }
            Op::Apply(function, operands, mask) => self.lanes(Lane::F64, |at| {
                let float = |operand| Lane::F64.decode_float(self.lane(operand, Lane::F64, at));
                match self.lane(mask, Lane::I64, at) {
                    0 => f64::NAN.to_bits() as i64,
                    _ => function.at(operands.map(float)).to_bits() as i64,
                }
            }),
            Op::ToFloats(ints) => self.lanes(Lane::F32, |at| {
                converted(self.lane(ints, Lane::I32, at), Lane::F32)
            }),
            _ => unreachable!("the other instructions give no vector"),
        }
    }
}

fn element(start: i64, index: i64, lane: Lane) -> i64 {
    start.wrapping_add(index.wrapping_mul(lane.bytes() as i64))
}

fn unsigned(bits: i64, lane: Lane) -> u64 {
    bits as u64 & u64::MAX >> (64 - 8 * lane.bytes())
}

/// The bits of an integer in a lane.
fn converted(value: i64, lane: Lane) -> i64 {
    match lane {
        Lane::F32 => (value as f32).to_bits().into(),
        _ => i64::from_le_bytes(lane.encode_int(value)),
    }
}

/// An operation on the bits of two lanes. Single floats are worked as doubles, which is exact for
/// one operation: a double has more than twice their precision.
fn lanewise(op: VectorOp, lane: Lane, a: i64, b: i64) -> i64 {
    let (x, y) = (lane.decode_float(a), lane.decode_float(b));
    let float = |value: f64| i64::from_le_bytes(lane.encode_float(value));
    let mask = |outcome: bool| -i64::from(outcome);
    let second_if = |outcome: bool| if outcome { b } else { a };
    match (op, lane.is_float()) {
        (VectorOp::And, _) => a & b,
        (VectorOp::AndNot, _) => a & !b,
        (VectorOp::Or, _) => a | b,
        (VectorOp::Xor, _) => a ^ b,
        (VectorOp::Add, true) => float(x + y),
        (VectorOp::Subtract, true) => float(x - y),
        (VectorOp::Multiply, true) => float(x * y),
        (VectorOp::Divide, true) => float(x / y),
        (VectorOp::Min, true) => second_if(y < x),
        (VectorOp::Max, true) => second_if(y > x),
        (VectorOp::Less, true) => mask(x < y),
        (VectorOp::LessOrEqual, true) => mask(x <= y),
        (VectorOp::Equal, true) => mask(x == y),
        (VectorOp::Add, false) => a.wrapping_add(b),
        (VectorOp::Subtract, false) => a.wrapping_sub(b),
        (VectorOp::Multiply, false) if matches!(lane, Lane::I16 | Lane::I32) => a.wrapping_mul(b),
        (VectorOp::MultiplyHalves, false) if lane == Lane::I64 => {
            (unsigned(a, Lane::I32) * unsigned(b, Lane::I32)) as i64
        }
        (VectorOp::Min, false) if lane != Lane::I64 => a.min(b),
        (VectorOp::Max, false) if lane != Lane::I64 => a.max(b),
        (VectorOp::MinUnsigned, false) if lane != Lane::I64 => second_if((b as u64) < a as u64),
        (VectorOp::Less, false) => mask(a < b),
        (VectorOp::Equal, false) => mask(a == b),
        _ => panic!("no back end has {op:?} for {lane} lanes"),
    }
}

#[cfg(test)]
mod tests {
    use subproblem_planner::kernel::Block;

    use super::*;

    const BYTES: usize = 40;

    /// Loads or stores a word at an offset from the start of the cells.
    fn access(displacement: usize, backwards: bool, writes: bool) -> Status {
        let at = |base, displacement| Address {
            base,
            index: None,
            displacement,
            lane: Lane::I64,
        };
        let cell = at(
            Value(1),
            displacement as i32 * if backwards { -1 } else { 1 },
        );
        let access = [Op::Load(cell), Op::Store(cell, Value(1))][usize::from(writes)].clone();
        let ops = [Op::Arguments, Op::Load(at(Value::ARGUMENTS, 0)), access];
        let kernel = Kernel {
            blocks: vec![Block {
                parameters: Vec::new(),
                instructions: (0..).map(Value).zip(ops).collect(),
                end: End::Return(Status::Done),
                cold: false,
            }],
            is_vector: vec![false; 3],
            vector_bytes: WIDEST_VECTOR,
        };
        let mut memory = [0u8; BYTES + 2 * PADDING];
        let mut arguments = [0; Argument::Views as usize];
        arguments[0] = (memory.as_mut_ptr().expose_provenance() + PADDING) as i64;
        let extent = Extent {
            slot: Argument::Cells as usize,
            bytes: BYTES,
        };
        // SAFETY: `memory` is the extent with its padding.
        unsafe { run(&kernel, &mut arguments, &[extent]) }
    }

    #[test]
    fn loads_may_reach_the_padding_and_stores_may_not() {
        for (last, backwards, writes) in [
            (BYTES + PADDING - 8, false, false),
            (PADDING, true, false),
            (BYTES - 8, false, true),
            (0, true, true),
        ] {
            assert_eq!(access(last, backwards, writes), Status::Done);
            assert!(std::panic::catch_unwind(|| access(last + 1, backwards, writes)).is_err());
        }
    }
}
