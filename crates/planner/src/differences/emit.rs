//! Writes the kernel that takes some steps along one band.
//!
//! **Every address follows from the band and the step alone**, and the step is clamped to the band's
//! length, so each access lies in the part of the buffer that [`Stripes`] gives it. A lane that is
//! before the first column or past the last computes rubbish, but keeps its differences down, and
//! hands over only to a lane, or a byte of the border, that is outside the grid too.

use super::cell::{CellFunction, Term, TermId};
use super::circuit::{Circuit, Literal};
use super::stripes::Stripes;
use crate::formula::Op as Operator;
use crate::kernel::{
    Address, Argument, Builder, Kernel, Lane, Op, ScalarOp, ShiftOp, Status, Test, Value, VectorOp,
    WIDEST_VECTOR,
};

struct Emitter<'a> {
    kernel: Builder,
    function: &'a CellFunction<'a>,
    circuit: Option<&'a Circuit>,
    stripes: &'a Stripes,
    buffer: Value,
    band: Value,
}

pub fn emit(function: &CellFunction, circuit: Option<&Circuit>, stripes: &Stripes) -> Kernel {
    let mut kernel = Builder::new(stripes.vector_bytes);
    let arguments = [
        Argument::Cells,
        Argument::FirstLayer,
        Argument::TileStart,
        Argument::TileEnd,
    ];
    let [buffer, band, start, end] = arguments.map(|argument| kernel.argument(argument, 0));
    let band = kernel.immediate(ScalarOp::Multiply, band, stripes.band_bytes() as i64);
    let band = kernel.immediate(ScalarOp::Add, band, stripes.band(0) as i64);
    let band = kernel.scalar(ScalarOp::Add, buffer, band);
    let (zero, steps) = (kernel.int(0), kernel.int(stripes.steps() as i64));
    let bounds = (kernel.max(start, zero), kernel.min(end, steps));
    let mut emitter = Emitter {
        kernel,
        function,
        circuit,
        stripes,
        buffer,
        band,
    };
    let (steps, step, _) = emitter.kernel.begin_counted(bounds, &[]);
    emitter.step_with_or_without_mask(step);
    let mut kernel = emitter.kernel;
    kernel.end_counted(steps, 1, Some(Vec::new()));
    let done = kernel.exit(Status::Done);
    kernel.jump(done, &[]);
    kernel.finish()
}

fn at(base: Value, displacement: isize) -> Address {
    Address {
        base,
        index: None,
        displacement: i32::try_from(displacement).expect("the sides of a grid are limited"),
        lane: Lane::I8,
    }
}

impl Emitter<'_> {
    fn vector(&mut self, op: VectorOp, a: Value, b: Value) -> Value {
        self.kernel.emit(Op::Vector(op, Lane::I8, a, b))
    }

    fn filled(&mut self, byte: i64) -> Value {
        self.kernel.emit(Op::Constant([byte as u8; WIDEST_VECTOR]))
    }

    fn load(&mut self, address: Address) -> Value {
        self.kernel.emit(Op::LoadVector(address))
    }

    /// The lanes that start `bits` bits past an address, which is less than a byte.
    fn load_lanes(&mut self, address: Address, bits: Value) -> Value {
        let low = self.load(address);
        if self.kernel.constant(bits) == Some(0) {
            return low;
        }
        let (high, eight) = (self.load(address.displaced(1)), self.kernel.int(8));
        let rest = self.kernel.scalar(ScalarOp::Subtract, eight, bits);
        let low = self
            .kernel
            .emit(Op::Shift(ShiftOp::Right, Lane::I64, low, bits));
        let high = self
            .kernel
            .emit(Op::Shift(ShiftOp::Left, Lane::I64, high, rest));
        self.vector(VectorOp::Or, low, high)
    }

    fn copy_byte(&mut self, from: Address, to: Address) {
        let byte = self.kernel.emit(Op::Load(from));
        self.kernel.emit(Op::Store(to, byte));
    }

    /// Only the steps at the two ends of a band have lanes outside the grid.
    fn step_with_or_without_mask(&mut self, step: Value) {
        let last_lane = self.stripes.lanes() - 1;
        let last_column = (self.kernel).immediate(ScalarOp::Subtract, step, last_lane as i64);
        let whole_steps = self.stripes.columns().saturating_sub(last_lane);
        let is_whole = Test::Below(last_column, self.kernel.int(whole_steps as i64));
        let (starts, join) = (self.kernel.fork(is_whole), self.kernel.block());
        for (start, is_masked) in starts.into_iter().zip([true, false]) {
            self.kernel.enter_barrier();
            self.kernel.begin(start, &[]);
            self.step(step, is_masked);
            self.kernel.jump(join, &[]);
            self.kernel.leave();
        }
        self.kernel.begin(join, &[]);
    }

    /// Takes each lane down one column of its stripe.
    fn step(&mut self, step: Value, is_masked: bool) {
        let stripes = self.stripes;
        let offsets =
            || (0..stripes.vectors).map(|vector| (vector * stripes.vector_bytes) as isize);
        let planes = || 0..stripes.across.planes;
        let (band, borders) = (
            self.band,
            self.kernel.scalar(ScalarOp::Add, self.buffer, step),
        );
        let hand_over = |plane, offset: isize| at(band, stripes.hand_over(plane) as isize + offset);
        let border = |plane, behind: usize| at(borders, (stripes.border(plane) - behind) as isize);

        planes().for_each(|plane| self.copy_byte(border(plane, 0), hand_over(plane, -1)));
        let places = || offsets().flat_map(|offset| planes().map(move |plane| (plane, offset)));
        let one_lane_back = self.kernel.int(8 - stripes.lane_bits as i64);
        let across: Vec<Value> = places()
            .map(|(plane, offset)| self.load_lanes(hand_over(plane, offset - 1), one_lane_back))
            .collect();
        let columns: Vec<_> = offsets()
            .map(|offset| self.columns(step, offset, is_masked))
            .collect();

        let [first, end] = [stripes.records(), stripes.band_bytes()]
            .map(|offset| self.kernel.immediate(ScalarOp::Add, band, offset as i64));
        let (rows, record, across) = self.kernel.begin_counted((first, end), &across);
        let mut next = Vec::new();
        for (vector, (offset, columns)) in offsets().zip(&columns).enumerate() {
            let across = &across[vector * planes().len()..][..planes().len()];
            next.extend(self.row(at(record, offset), across, columns));
        }
        let across = (self.kernel).end_counted(rows, stripes.record_bytes() as i64, Some(next));

        for ((plane, offset), value) in places().zip(across) {
            self.kernel
                .emit(Op::StoreVector(hand_over(plane, offset), value));
        }
        let (last_byte, last_lane) = (stripes.plane_bytes() as isize - 1, stripes.lanes() - 1);
        planes().for_each(|plane| {
            self.copy_byte(hand_over(plane, last_byte), border(plane, last_lane))
        });
    }

    /// The planes of the columns that one vector's lanes are at.
    fn columns(&mut self, step: Value, offset: isize, is_masked: bool) -> Columns {
        let stripes = self.stripes;
        let last = self.kernel.int(stripes.steps() as i64 - 1);
        let lane = self.kernel.scalar(ScalarOp::Subtract, last, step);
        let (byte, bits) = match stripes.lane_bits {
            8 => (lane, self.kernel.int(0)),
            _ => (
                self.kernel.immediate(ScalarOp::ShiftRight, lane, 3),
                self.kernel.immediate(ScalarOp::And, lane, 7),
            ),
        };
        let base = self.kernel.scalar(ScalarOp::Add, self.buffer, byte);
        let mut load = |plane| {
            self.load_lanes(
                at(base, stripes.column_plane(plane) as isize + offset),
                bits,
            )
        };
        let mut planes = 1..;
        Columns {
            mask: is_masked.then(|| load(0)),
            tests: (stripes.column_fields[1..].iter())
                .map(|field| planes.by_ref().take(field.planes).map(&mut load).collect())
                .collect(),
        }
    }

    /// Computes a vector of cells. Stores their differences down, and gives those across.
    fn row(&mut self, record: Address, across: &[Value], columns: &Columns) -> Vec<Value> {
        let stripes = self.stripes;
        let mut planes = (0..).map(|plane| record.displaced(plane * stripes.plane_bytes() as i64));
        let places: Vec<Address> = planes.by_ref().take(stripes.row_fields[0].planes).collect();
        // In bits a test is set where it fails, and in bytes where it holds.
        let (compare, combine) = match self.circuit {
            Some(_) => (VectorOp::Xor, VectorOp::Or),
            None => (VectorOp::Equal, VectorOp::And),
        };
        let mut tests = Vec::new();
        for column in &columns.tests {
            let mut test = None;
            for (&column, row) in column.iter().zip(&mut planes) {
                let row = self.load(row);
                let compared = self.vector(compare, row, column);
                test = Some(test.map_or(compared, |test| self.vector(combine, test, compared)));
            }
            tests.extend(test);
        }
        let down: Vec<Value> = places.iter().map(|&place| self.load(place)).collect();
        let mut leaving = match self.circuit {
            Some(circuit) => self.gates(circuit, [across, &down, &tests].concat()),
            None => self.bytes([across[0], down[0]], &tests),
        };
        for ((place, old), mut new) in places
            .into_iter()
            .zip(down)
            .zip(leaving.split_off(across.len()))
        {
            if let Some(mask) = columns.mask {
                let change = self.vector(VectorOp::Xor, old, new);
                let change = self.vector(VectorOp::And, change, mask);
                new = self.vector(VectorOp::Xor, old, change);
            }
            self.kernel.emit(Op::StoreVector(place, new));
        }
        leaving
    }

    fn gates(&mut self, circuit: &Circuit, mut signals: Vec<Value>) -> Vec<Value> {
        let inversions = circuit.inversions();
        let is_inverted = |literal: Literal| inversions[literal.signal] != literal.is_negated;
        for gate in &circuit.gates {
            let [a, b] = gate.map(|literal| signals[literal.signal]);
            signals.push(match gate.map(is_inverted) {
                [false, false] => self.vector(VectorOp::And, a, b),
                [false, true] => self.vector(VectorOp::AndNot, a, b),
                [true, false] => self.vector(VectorOp::AndNot, b, a),
                [true, true] => self.vector(VectorOp::Or, a, b),
            });
        }
        let stored = |(&output, &wanted): (&Literal, &bool)| {
            if is_inverted(output) == wanted {
                return signals[output.signal];
            }
            let ones = self.filled(-1);
            self.vector(VectorOp::Xor, signals[output.signal], ones)
        };
        circuit
            .outputs
            .iter()
            .zip(&inversions)
            .map(stored)
            .collect()
    }

    /// The transducer has shown that every value here fits a byte. A comparison is held as a mask.
    fn bytes(&mut self, [above, left]: [Value; 2], tests: &[Value]) -> Vec<Value> {
        let function = self.function;
        let mut values: Vec<Option<Value>> = vec![None; function.terms.len()];
        for id in (0..=function.result).filter(|&id| function.reads_cells(id)) {
            let mut number = |term: TermId| match (values[term], function.terms[term]) {
                (None, _) => self.by_outcomes(term, tests, 0, 1),
                (Some(mask), Term::Binary(op, ..)) if op.is_comparison() => {
                    let one = self.filled(1);
                    self.vector(VectorOp::And, mask, one)
                }
                (Some(value), _) => value,
            };
            values[id] = Some(match function.terms[id] {
                Term::Above => above,
                Term::Left => left,
                Term::Binary(op, a, b) => {
                    let (x, y) = (number(a), number(b));
                    match (op, function.terms[a], function.terms[b]) {
                        (Operator::Add, Term::Diagonal, _) => y,
                        (Operator::Add, _, Term::Diagonal) => x,
                        _ => self.vector(on_bytes(op), x, y),
                    }
                }
                Term::Select(test, yes, no) => {
                    let (yes, no) = (number(yes), number(no));
                    let mask = values[test].unwrap_or_else(|| self.by_outcomes(test, tests, 0, -1));
                    self.blend(mask, yes, no)
                }
                _ => self.filled(0),
            });
        }
        let cell = values[function.result].expect("the result reads cells");
        [left, above]
            .map(|other| self.vector(VectorOp::Subtract, cell, other))
            .into()
    }

    /// `factor` times a term that reads no cell, and so follows from the tests. The outcomes of any
    /// tests after `masks` are already chosen.
    fn by_outcomes(&mut self, term: TermId, masks: &[Value], chosen: usize, factor: i64) -> Value {
        let Some((&mask, earlier)) = masks.split_last() else {
            let mut values = Vec::new();
            self.function.apply([0; 2], chosen, &mut values);
            return self.filled(factor * values[term].expect("the transducer has evaluated it"));
        };
        let [no, yes] = [0, 1]
            .map(|bit| self.by_outcomes(term, earlier, chosen | bit << earlier.len(), factor));
        self.blend(mask, yes, no)
    }

    fn blend(&mut self, mask: Value, yes: Value, no: Value) -> Value {
        let (zero, ones) = (self.filled(0), self.filled(-1));
        match (yes, no) {
            _ if yes == no => yes,
            _ if (yes, no) == (ones, zero) => mask,
            _ if no == zero => self.vector(VectorOp::And, yes, mask),
            _ if yes == zero => self.vector(VectorOp::AndNot, no, mask),
            _ => self.kernel.emit(Op::Blend(mask, yes, no)),
        }
    }
}

/// What the lanes of one vector know of their columns.
struct Columns {
    /// The lanes that are inside the grid, if not all are.
    mask: Option<Value>,
    /// The planes of each test.
    tests: Vec<Vec<Value>>,
}

fn on_bytes(op: Operator) -> VectorOp {
    match op {
        Operator::Add => VectorOp::Add,
        Operator::Subtract => VectorOp::Subtract,
        Operator::Min => VectorOp::Min,
        Operator::Max => VectorOp::Max,
        Operator::Less => VectorOp::Less,
        Operator::Equal => VectorOp::Equal,
        Operator::And => VectorOp::And,
        Operator::Or => VectorOp::Or,
        Operator::Xor => VectorOp::Xor,
        _ => unreachable!("the function suits bytes"),
    }
}
