//! Conditions, as masks.

use subproblem_recurrence::{BinaryOp, Comparison, Expr, Type, UnaryOp};

use super::{Emitter, Lanes, Range};
use crate::kernel::{Op, VectorOp};
use crate::strips::graph::{Id, Node};
use crate::strips::{Uniform, binary};

impl Emitter<'_> {
    /// The lanes in which a node is true.
    pub(super) fn mask(&mut self, id: Id) -> Option<Lanes> {
        if let Some(&known) = self.masks.get(&id) {
            return Some(known);
        }
        let is_bool = self.graph.type_of(id) == Type::BOOL;
        let (value, operands) = match *self.graph.node(id) {
            Node::Uniform(ref expr) => (self.uniform_lanes(expr, Uniform::Truth), Vec::new()),
            Node::Load(cell) if is_bool => {
                let (cells, zero) = (self.load(cell), self.constant(0));
                (self.bits(VectorOp::Less, zero, cells), Vec::new())
            }
            Node::Unary(UnaryOp::ToBool, operand) => return self.mask(operand),
            Node::Unary(UnaryOp::Not, operand) => {
                let operand = self.mask(operand)?;
                (self.not(operand.value), vec![operand])
            }
            Node::Compare(comparison, left, right) => {
                let holds = self.compare(comparison, left, right)?;
                (holds.value, vec![holds])
            }
            Node::Select(condition, yes, no) => {
                let [condition, yes, no] = [self.mask(condition)?, self.mask(yes)?, self.mask(no)?];
                let picked = self.select(condition, yes, no);
                (picked.value, vec![picked])
            }
            Node::Binary(op, left, right) if is_bool => {
                let (left, right) = (self.mask(left)?, self.mask(right)?);
                let op = match op {
                    BinaryOp::BitAnd | BinaryOp::Min => VectorOp::And,
                    BinaryOp::BitOr | BinaryOp::Max => VectorOp::Or,
                    _ => VectorOp::Xor,
                };
                (self.bits(op, left.value, right.value), vec![left, right])
            }
            _ if is_bool => return None,
            _ => {
                let (number, zero) = (self.number(id)?, self.constant(0));
                let is_zero = self.vector(VectorOp::Equal, number.value, zero);
                (self.not(is_zero), vec![number])
            }
        };
        let mask = self.derived(value, Range::Whole, &operands);
        self.masks.insert(id, mask);
        Some(mask)
    }

    pub(super) fn select(&mut self, condition: Lanes, yes: Lanes, no: Lanes) -> Lanes {
        let mask = condition.value;
        let value = match () {
            () if mask == yes.value => self.bits(VectorOp::Or, mask, no.value),
            () if mask == no.value => self.bits(VectorOp::And, mask, yes.value),
            () => self.builder.emit(Op::Blend(mask, yes.value, no.value)),
        };
        let yes_poison = yes
            .poison
            .map(|poison| self.bits(VectorOp::And, poison, mask));
        let no_poison = no
            .poison
            .map(|poison| self.bits(VectorOp::AndNot, poison, mask));
        Lanes {
            value,
            poison: self.union([condition.poison, yes_poison, no_poison]),
            range: yes.range.with(no.range),
        }
    }

    fn compare(&mut self, comparison: Comparison, left: Id, right: Id) -> Option<Lanes> {
        let graph = self.graph;
        let (lane, [left, right]) = match (graph.affine(left), graph.affine(right)) {
            (Some((first, a)), Some((second, b))) if (a - b).abs() == 1 => (
                self.lane.as_int(),
                self.crossing(binary(BinaryOp::Subtract, second, first), a - b),
            ),
            _ if (graph.type_of(left) | graph.type_of(right)) == Type::BOOL => {
                let (left, right) = (self.mask(left)?, self.mask(right)?);
                // True is -1 in a mask, so the order is the other way round.
                (self.lane.as_int(), [right, left])
            }
            _ => {
                let operands = [self.number(left)?, self.number(right)?];
                (self.lane, self.alike(operands))
            }
        };
        let (a, b) = (left.value, right.value);
        let (op, a, b, is_negated) = match comparison {
            Comparison::Less => (VectorOp::Less, a, b, false),
            Comparison::Greater => (VectorOp::Less, b, a, false),
            Comparison::LessOrEqual if lane.is_float() => (VectorOp::LessOrEqual, a, b, false),
            Comparison::GreaterOrEqual if lane.is_float() => (VectorOp::LessOrEqual, b, a, false),
            Comparison::LessOrEqual => (VectorOp::Less, b, a, true),
            Comparison::GreaterOrEqual => (VectorOp::Less, a, b, true),
            Comparison::Equal => (VectorOp::Equal, a, b, false),
            Comparison::NotEqual => (VectorOp::Equal, a, b, true),
        };
        let holds = self.builder.emit(Op::Vector(op, lane, a, b));
        let holds = if is_negated { self.not(holds) } else { holds };
        Some(self.derived(holds, Range::Whole, &[left, right]))
    }

    /// Two vectors that compare as `slope × counter` and `bound` do, in lanes of any size.
    fn crossing(&mut self, bound: Expr, slope: i64) -> [Lanes; 2] {
        let slot = self.uniform(&bound, Uniform::Offset(-slope, false));
        let distance = self.offset(slot, -slope);
        let [least, greatest] = [-self.width(), self.width()].map(|end| self.builder.int(end));
        let distance = self.builder.max(distance, least);
        let distance = self.builder.min(distance, greatest);
        let lane = self.lane.as_int();
        [
            self.pattern(lane, |index| slope * index),
            self.builder.emit(Op::Splat(lane, distance)),
        ]
        .map(|value| self.derived(value, Range::Whole, &[]))
    }
}
