//! Constructors that fold constants and give each idiom one spelling.

use subproblem_recurrence::{Array, ArrayId, Number};

use super::builder::Builder;
use super::{Formula, Node, NodeId, Op};

impl Formula {
    /// What a node is the negation of.
    pub(super) fn negation(&self, node: NodeId) -> Option<NodeId> {
        match self.nodes[node] {
            Node::Binary(Op::Subtract, zero, operand) if self.int(zero) == Some(0) => Some(operand),
            _ => None,
        }
    }
}

impl Builder<'_> {
    pub fn binary(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        let integers = self.formula.integral[a] && self.formula.integral[b];
        if integers && let Some(simpler) = self.simplify(op, a, b) {
            return simpler;
        }
        self.evaluate(
            Node::Binary(op, a, b),
            op.is_comparison() || (integers && op != Op::Divide),
        )
    }

    fn simplify(&mut self, op: Op, a: NodeId, b: NodeId) -> Option<NodeId> {
        use Op::*;
        match (op, self.formula.int(a), self.formula.int(b)) {
            (_, Some(x), Some(y)) => Some(self.int(op.apply(x, y)?)),
            (Add | Multiply | And | Or | Xor | Equal | Min | Max, Some(_), None) => {
                Some(self.binary(op, b, a))
            }
            (Add | Subtract | ShiftLeft | ShiftRight | Or | Xor, _, Some(0))
            | (Multiply | FloorDivide, _, Some(1)) => Some(a),
            // These two give a range with a variable step the form that the survey has a lemma for.
            // The first holds because each division has required a positive divisor.
            (Subtract, Some(0), None)
                if let Node::Binary(FloorDivide, dividend, divisor) = self.formula.nodes[b]
                    && self.formula.int(divisor).is_none() =>
            {
                let (minus_one, one) = (self.int(-1), self.int(1));
                let dividend = self.binary(Subtract, minus_one, dividend);
                let quotient = self.binary(FloorDivide, dividend, divisor);
                Some(self.binary(Add, quotient, one))
            }
            (Multiply, None, None) if let Some(size) = self.formula.negation(b) => {
                let (zero, product) = (self.int(0), self.binary(Multiply, a, size));
                Some(self.binary(Subtract, zero, product))
            }
            _ => self
                .flip_known_bit(op, a, b)
                .or_else(|| self.flip_known_bit(op, b, a).filter(|_| op != Subtract)),
        }
    }

    /// `mask | bit` and its kin, where a test on the way here has shown whether the bit changes.
    fn flip_known_bit(&mut self, op: Op, mask: NodeId, operand: NodeId) -> Option<NodeId> {
        let bit = match (op, &self.formula.nodes[operand]) {
            (Op::And, &Node::Binary(Op::Subtract, ones, bit))
                if self.formula.int(ones) == Some(-1) =>
            {
                bit
            }
            (Op::And, &Node::Int(others)) => self.int(!others),
            (Op::Or | Op::Xor | Op::Add | Op::Subtract, _) => operand,
            _ => return None,
        };
        let flip = match (op, self.known_bit(mask, bit)?) {
            (Op::Or | Op::Xor | Op::Add, false) => Op::SetBit,
            (Op::And | Op::Xor | Op::Subtract, true) => Op::ClearBit,
            (Op::Or, true) | (Op::And, false) => return Some(mask),
            _ => return None,
        };
        Some(self.evaluate(Node::Binary(flip, mask, bit), true))
    }

    /// Whether `bit`, if it is a single bit, is known to be set or clear in `mask`.
    fn known_bit(&self, mask: NodeId, bit: NodeId) -> Option<bool> {
        let formula = &self.formula;
        // The position of the bit, as a node or as a number.
        let (shift, position) = match formula.nodes[bit] {
            Node::Binary(Op::ShiftLeft, one, shift) if formula.int(one) == Some(1) => {
                (Some(shift), None)
            }
            Node::Binary(Op::ShiftLeft, inner, _)
                if let Node::Binary(Op::ShiftLeft, one, _) = formula.nodes[inner]
                    && formula.int(one) == Some(1) =>
            {
                (None, None)
            }
            Node::Int(value) if value > 0 && value.count_ones() == 1 => {
                (None, Some(i64::from(value.trailing_zeros())))
            }
            _ => return None,
        };
        let is_shifted_mask = |node: NodeId| match formula.nodes[node] {
            Node::Binary(Op::ShiftRight, shifted, count) => {
                shifted == mask
                    && (Some(count) == shift
                        || (position.is_some() && formula.int(count) == position))
            }
            _ => false,
        };
        self.scope.known.iter().find_map(|&(condition, is_zero)| {
            let (Op::Equal, tested, zero) = formula.comparison(condition) else {
                return None;
            };
            let Node::Binary(Op::And, a, b) = formula.nodes[tested] else {
                return None;
            };
            let tests_bit = (a, b) == (mask, bit)
                || (b, a) == (mask, bit)
                || (formula.int(b) == Some(1) && is_shifted_mask(a));
            (formula.int(zero) == Some(0) && tests_bit).then_some(!is_zero)
        })
    }

    fn is_zero_or_one(&self, node: NodeId) -> bool {
        match self.formula.nodes[node] {
            Node::Binary(Op::And, _, one) => self.formula.int(one) == Some(1),
            Node::Binary(Op::Xor, a, one) => {
                self.formula.int(one) == Some(1) && self.is_zero_or_one(a)
            }
            Node::Binary(op, ..) => op.is_comparison(),
            _ => false,
        }
    }

    /// A comparison or a constant, and the outcome of it for which `value` is truthy.
    pub fn condition(&mut self, value: NodeId) -> (NodeId, bool) {
        let opposite = |(condition, sense): (NodeId, bool)| (condition, !sense);
        match self.formula.nodes[value] {
            Node::Int(_) => (value, true),
            Node::Binary(Op::Xor, a, _) if self.is_zero_or_one(value) => {
                opposite(self.condition(a))
            }
            Node::Binary(Op::Equal, a, b)
                if self.formula.int(b) == Some(1) && self.is_zero_or_one(a) =>
            {
                self.condition(a)
            }
            Node::Binary(Op::Less, zero, a)
                if self.formula.int(zero) == Some(0) && self.is_bit_test(a) =>
            {
                self.condition(a)
            }
            Node::Binary(op, ..) if op.is_comparison() => (value, true),
            _ => {
                let zero = self.int(0);
                (self.binary(Op::Equal, value, zero), false)
            }
        }
    }

    /// Whether a node is an `&` with one bit, so that it is never negative.
    fn is_bit_test(&self, node: NodeId) -> bool {
        let Node::Binary(Op::And, a, b) = self.formula.nodes[node] else {
            return false;
        };
        [a, b]
            .into_iter()
            .any(|operand| match self.formula.nodes[operand] {
                Node::Binary(Op::ShiftLeft, one, _) => self.formula.int(one) == Some(1),
                Node::Int(value) => value > 0,
                _ => false,
            })
    }

    /// 1 if the truth of `value` is `truthy`, and 0 if not.
    pub fn truth(&mut self, value: NodeId, truthy: bool) -> NodeId {
        let (condition, sense) = self.condition(value);
        if let Some(constant) = self.formula.int(condition) {
            return self.int(((constant != 0) == (sense == truthy)).into());
        }
        let flip = self.int((sense != truthy).into());
        self.binary(Op::Xor, condition, flip)
    }

    pub fn load(&mut self, array: ArrayId, offset: NodeId) -> NodeId {
        let data = &self.recurrence.arrays[array.0];
        let at = self
            .formula
            .int(offset)
            .and_then(|offset| usize::try_from(offset).ok());
        match at.and_then(|at| data.get(at)) {
            Some(Number::Int(value)) => self.int(value),
            Some(Number::Float(value)) => self.float(value),
            _ => self.evaluate(Node::Load(array, offset), matches!(data, Array::Ints(_))),
        }
    }
}
