//! Functions of floats, which must give the C library's bits and mostly avoid its cost.
//!
//! A term that depends on one integer alone, such as `u ** j` or `log(p[i])`, is computed once for
//! each value of it. A square is a product, except where `pow` might round otherwise.

use std::sync::Arc;

use subproblem_recurrence::{Array, Elementary, Floats};

use super::approximate::FIRST_WHOLE;
use super::{Emitted, Emitter, Val, Vectors, ensure};
use crate::cost;
use crate::formula::{Node, NodeId, Op};
use crate::kernel::{self, Argument, Lane, Test, Value, VectorOp};
use crate::layout::Source;

/// A table of terms this short is always worth making, and none is longer than that.
const FEW_TERMS: i128 = 64;
const MOST_TERMS: i128 = 1 << 24;

/// Whether the error of the C library's `pow` is known. Up to 2.27, glibc's is correctly rounded.
/// Since then it errs by at most 0.511 + 1.5 × 2^-15 × |ln result| units in the last place (ULP).
const POW_IS_BOUNDED: bool = cfg!(all(target_os = "linux", target_env = "gnu"));
/// For results between these, that is below 0.52 ULP.
const ORDINARY_SQUARES: [f64; 2] = [1e-60, 1e60];
/// So `pow` gives the nearest float whenever that is within 0.48 ULP of the true square. An error
/// that is magnified by this, and still rounds away, is that small (Ziv's rounding test).
const MAGNIFICATION: f64 = 0.5 / 0.48;
/// Keeps the first 26 bits of a significand, whose square is exact.
const HIGH_HALF: i64 = -1 << 27;

pub type Operands = [Value; Elementary::MOST_OPERANDS];

impl Emitter<'_> {
    pub(super) fn elementary(
        &mut self,
        node: NodeId,
        function: Elementary,
        operands: &[NodeId],
    ) -> Emitted<Val> {
        ensure(self.lane(true) == Lane::F64)?;
        if let Some(value) = self.tabulated(node, function) {
            return value;
        }
        let is_uniform = operands.iter().all(|&operand| self.is_uniform(operand));
        let mut columns: Vec<Vectors> = Vec::new();
        for &operand in operands {
            columns.push(match self.converted(operand, true)? {
                Val::Float(value) if is_uniform => smallvec::smallvec![value],
                _ => self.vectors(operand, true)?,
            });
        }
        let path = (self.chunk.clone()).and_then(|chunk| chunk.mask.filter(|_| !is_uniform));
        let mut results = Vectors::new();
        for place in 0..columns[0].len() {
            let operands = std::array::from_fn(|at| columns[at % columns.len()][place]);
            let mask = path.as_ref().map(|masks| masks[place]);
            results.push(self.on_vector(node, function, operands, mask));
        }
        Ok(match is_uniform {
            true => Val::Float(results[0]),
            false => Val::Lanes(results),
        })
    }

    pub(super) fn call_library(
        &mut self,
        function: Elementary,
        at: Operands,
        mask: Option<Value>,
    ) -> Value {
        let Some(mask) = mask else {
            let all = self.filled(Lane::I64, -1);
            return self.kernel.emit(kernel::Op::Apply(function, at, all));
        };
        self.amend(at[0], mask, |this| {
            this.kernel.emit(kernel::Op::Apply(function, at, mask))
        })
    }

    /// A vector with some lanes replaced. The replacements are made only if there are such lanes.
    fn amend(
        &mut self,
        vector: Value,
        mask: Value,
        make: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let join = self.kernel.block();
        self.kernel.jump_if(Test::Any(mask), false, join, &[vector]);
        self.kernel.enter_barrier();
        let replacements = make(self);
        let amended = (self.kernel).emit(kernel::Op::Blend(mask, replacements, vector));
        self.kernel.jump(join, &[amended]);
        self.kernel.leave();
        self.kernel.begin(join, &[vector])[0]
    }

    /// A node's function on one vector. Only the lanes on the `path` matter.
    fn on_vector(
        &mut self,
        node: NodeId,
        function: Elementary,
        at: Operands,
        path: Option<Value>,
    ) -> Value {
        let estimate = match (self.formula.squared(node).is_some(), self.formula.floats) {
            (true, Floats::Close) => return self.floats(VectorOp::Multiply, at[0], at[0]),
            (true, Floats::Exact) => POW_IS_BOUNDED.then(|| self.square(at[0])),
            (false, Floats::Close) => self.approximate(function, at),
            (false, Floats::Exact) => None,
        };
        let Some([estimate, holds]) = estimate else {
            return self.call_library(function, at, path);
        };
        let path = path.unwrap_or_else(|| self.filled(Lane::I64, -1));
        let doubtful = self.floats(VectorOp::AndNot, path, holds);
        self.amend(estimate, doubtful, |this| {
            this.kernel.emit(kernel::Op::Apply(function, at, doubtful))
        })
    }

    /// `x * x`, and the lanes in which that is sure to be `pow(x, 2)`: about 24 in 25.
    fn square(&mut self, x: Value) -> [Value; 2] {
        use VectorOp::{Add, And, Equal, Multiply, Or, Subtract};
        let square = self.floats(Multiply, x, x);
        // The product's error is (high² - square) + low × (high + x), to within 2^-22 ULP.
        let high_half = self.filled(Lane::I64, HIGH_HALF);
        let high = self.floats(And, x, high_half);
        let (low, both) = (self.floats(Subtract, x, high), self.floats(Add, high, x));
        let (head, tail) = (
            self.floats(Multiply, high, high),
            self.floats(Multiply, low, both),
        );
        let shortfall = self.floats(Subtract, head, square);
        let error = self.floats(Add, shortfall, tail);
        let magnified = self.by(Multiply, error, MAGNIFICATION);
        let nudged = self.floats(Add, square, magnified);
        let is_clear = self.floats(Equal, nudged, square);
        let (is_ordinary, is_zero) = (
            self.between(square, ORDINARY_SQUARES),
            self.by(Equal, x, 0.0),
        );
        let is_sure = self.floats(And, is_clear, is_ordinary);
        [square, self.floats(Or, is_sure, is_zero)]
    }

    pub(super) fn floor(&mut self, operand: NodeId) -> Emitted<Val> {
        ensure(self.lane(true) == Lane::F64)?;
        let Val::Float(uniform) = self.converted(operand, true)? else {
            let vectors = self.vectors(operand, true)?.into_iter();
            return Ok(Val::Lanes(vectors.map(|x| self.floors(x)).collect()));
        };
        Ok(self.scalar_floor(uniform))
    }

    pub(super) fn square_root(&mut self, square: NodeId) -> Emitted<Val> {
        if !self.is_uniform(square) {
            ensure(self.lane(true) == Lane::F64)?;
            let mut roots = Vectors::new();
            for squares in self.vectors(square, true)? {
                let exact = self.call_library(Elementary::Sqrt, [squares; 3], None);
                roots.push(self.floors(exact));
            }
            return Ok(Val::Lanes(roots));
        }
        let square = self.scalar(square)?;
        let square = self.kernel.emit(kernel::Op::Splat(Lane::F64, square));
        let root = self.call_library(Elementary::Sqrt, [square; 3], None);
        Ok(self.scalar_floor(root))
    }

    fn scalar_floor(&mut self, uniform: Value) -> Val {
        let [as_float, as_int] =
            [Lane::F64, Lane::I64].map(|lane| self.kernel.slot(Argument::Scratch, 0, lane));
        let floors = self.floors(uniform);
        self.kernel.emit(kernel::Op::StoreFirst(as_float, floors));
        let floor = self.kernel.emit(kernel::Op::Load(as_int));
        self.int(floor)
    }

    /// The nearest ints, less one where those are above. A mask that is set is -1.
    fn floors(&mut self, x: Value) -> Value {
        let anchor = self.constant(Lane::F64, |_| (1.5 * FIRST_WHOLE).to_le_bytes());
        let anchored = self.floats(VectorOp::Add, x, anchor);
        let nearest = self.floats(VectorOp::Subtract, anchored, anchor);
        let is_above = self.floats(VectorOp::Less, x, nearest);
        let ints = self.vector(VectorOp::Subtract, Lane::I64, anchored, anchor);
        self.vector(VectorOp::Add, Lane::I64, ints, is_above)
    }

    /// Reads a node from a table of its values, if it depends on one integer that has few.
    fn tabulated(&mut self, node: NodeId, function: Elementary) -> Option<Emitted<Val>> {
        let index = self.formula.sole_index(node)?;
        (function != Elementary::Single && !self.range(index).is_infinite()).then_some(())?;
        // A node with a form depends on no cell, so its bounds are proved.
        self.survey.forms[index].as_ref()?;
        let bounds = self.survey.bounds[index];
        let count = bounds.high - bounds.low + 1;
        let pays =
            count as f64 <= (self.plan.cells / 2.0).max(self.plan.nanoseconds / cost::LIBRARY_CALL);
        if bounds.magnitude() > MOST_TERMS || count < 1 || count > FEW_TERMS && !pays {
            return None;
        }
        let (low, high) = (bounds.low as i64, bounds.high as i64);
        let terms = (low..=high).map(|value| self.term(node, (index, value)));
        let source = Source::Terms(Arc::new(Array::Floats(Arc::new(terms.collect()))));
        // Narrow lanes can't gather floats.
        (self.encoding.lane.bytes() == Lane::F64.bytes() || self.is_uniform(index))
            .then(|| self.load(node, source, index, low))
    }

    /// What the kernel would compute for a node, where its index has a value.
    fn term(&self, node: NodeId, at: (NodeId, i64)) -> f64 {
        let of = |operand| self.term(operand, at);
        match self.formula.nodes[node] {
            _ if node == at.0 => at.1 as f64,
            // An index has values for which no path reads the data.
            Node::Load(array, _) => (self.arrays[array.0].get(at.1 as usize))
                .map_or(f64::NAN, |element| element.float()),
            Node::Unary(_, operand) => of(operand),
            Node::Binary(op, a, b) => match (op, of(a), of(b)) {
                (Op::Add, a, b) => a + b,
                (Op::Subtract, a, b) => a - b,
                (Op::Multiply, a, b) => a * b,
                (Op::Divide, a, b) => a / b,
                (Op::Min, a, b) if b < a => b,
                (Op::Max, a, b) if b > a => b,
                (_, a, _) => a,
            },
            Node::Apply(function, ref operands) => function.at(std::array::from_fn(|place| {
                operands.get(place).map_or(0.0, |&operand| of(operand))
            })),
            ref constant => constant.number().unwrap_or(f64::NAN),
        }
    }
}
