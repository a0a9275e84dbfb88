//! Translates the IR's expressions.

use subproblem_recurrence::{
    Array, BinaryOp, Builtin, Comparison, Elementary, Expr, FunctionId, Number, Type, UnaryOp,
};

use super::builder::{Builder, Built, Slots, Typed};
use super::{LARGEST_FLOOR, LARGEST_SQUARE, Node, NodeId, Op, Unary};
use crate::Construct;

/// Whether a value of this type may be a finite float.
pub fn may_be_real(kind: Type) -> bool {
    Type::FLOAT.within(kind)
}

fn may_be_int(kind: Type) -> bool {
    !kind.within(Type::FLOAT)
}

/// Whether a condition only asks if any of some variables has a type.
fn only_asks_types(condition: &Expr) -> bool {
    match condition {
        Expr::Or(a, b) => only_asks_types(a) && only_asks_types(b),
        Expr::Builtin(Builtin::Is(_), operands) => matches!(operands[..], [Expr::Local(_)]),
        _ => false,
    }
}

/// The `n` of `isqrt(n)`, or of `int(sqrt(n))` in any spelling.
fn square_under(expr: &Expr) -> Option<&Expr> {
    let root = match expr {
        Expr::Builtin(Builtin::Isqrt, operands) => return operands.first(),
        Expr::Builtin(Builtin::Floor, operands) => operands.first()?,
        Expr::Unary(UnaryOp::ToInt, operand) => operand,
        _ => return None,
    };
    let square = match root {
        Expr::Builtin(Builtin::Elementary(Elementary::Sqrt), operands) => operands.first()?,
        Expr::Binary(BinaryOp::Power, base, power)
            if **power == Expr::Constant(Number::Float(0.5)) =>
        {
            base
        }
        _ => return None,
    };
    match square {
        Expr::Unary(UnaryOp::ToFloat, square) => Some(square),
        _ => Some(square),
    }
}

/// The type of a sum, difference or product. The range analysis rules out `inf - inf`.
fn arithmetic_type(a: Type, b: Type) -> Type {
    let int = if may_be_int(a) && may_be_int(b) {
        Type::INT
    } else {
        Type::NEVER
    };
    match a | b {
        both if both.is_integral() => int,
        both if may_be_real(both) => int | Type::FLOAT,
        _ => int | Type::INFINITY,
    }
}

impl Builder<'_> {
    pub fn expression(&mut self, expr: &Expr, slots: &Slots) -> Built<Typed> {
        self.spend()?;
        let (origins, function) = (&self.recurrence.origins, FunctionId(self.function));
        let origin = || origins.of_expression(function, expr);
        let value = (self.translate(expr, slots)).map_err(|decline| decline.within(origin))?;
        if matches!(expr, Expr::Call(..) | Expr::Load(..)) {
            self.formula.sources.insert(value.node, origin());
        }
        self.formula.has_floats |= !value.kind.is_integral();
        Ok(value)
    }

    fn translate(&mut self, expr: &Expr, slots: &Slots) -> Built<Typed> {
        let typed = |node, kind| Ok(Typed { node, kind });
        let function = &self.recurrence.functions[self.function];
        if let Some(square) = square_under(expr)
            && self.recurrence.type_of(function, square).is_integral()
        {
            let square = self.expression(square, slots)?;
            self.require_within(square, 0..LARGEST_SQUARE)?;
            let root = Node::Unary(Unary::SquareRoot, self.integral(square)?);
            return typed(self.evaluate(root, true), Type::INT);
        }
        match expr {
            Expr::Constant(Number::Bool(value)) => typed(self.int((*value).into()), Type::BOOL),
            Expr::Constant(Number::Int(value)) => typed(self.int(*value), Type::INT),
            Expr::Constant(Number::Float(value)) => typed(
                self.float(*value),
                if value.is_infinite() {
                    Type::INFINITY
                } else {
                    Type::FLOAT
                },
            ),
            Expr::Local(local) => Ok(slots[local.0].ok_or(Construct::PartlySetVariable)?),
            Expr::Unary(op, a) => {
                let a = self.expression(a, slots)?;
                self.unary(*op, a)
            }
            Expr::Binary(op, a, b) => {
                let (a, b) = (self.expression(a, slots)?, self.expression(b, slots)?);
                self.arithmetic(*op, a, b)
            }
            Expr::Compare(comparison, a, b) => {
                let (a, b) = (self.expression(a, slots)?, self.expression(b, slots)?);
                typed(self.compare(*comparison, a, b), Type::BOOL)
            }
            Expr::And(a, b) | Expr::Or(a, b) => {
                let (a, goes_on) = (self.expression(a, slots)?, matches!(expr, Expr::And(..)));
                one(self.branch(a.node, &mut |this, truthy| {
                    Ok(vec![Some(if truthy == goes_on {
                        this.expression(b, slots)?
                    } else {
                        a
                    })])
                }))
            }
            // A cell doesn't show whether it is a float, and is the same number either way. The
            // maximum has the range of both.
            Expr::Select(condition, converted, value)
                if only_asks_types(condition)
                    && matches!(&**converted, Expr::Unary(UnaryOp::ToFloat, same) if same == value) =>
            {
                let (value, float) = (
                    self.expression(value, slots)?,
                    self.expression(converted, slots)?,
                );
                typed(
                    self.binary(Op::Max, value.node, float.node),
                    value.kind | float.kind,
                )
            }
            Expr::Select(condition, yes, no) => {
                one(self.test(condition, slots, &mut |this, truthy| {
                    Ok(vec![Some(
                        this.expression(if truthy { yes } else { no }, slots)?,
                    )])
                }))
            }
            Expr::Position(subscript, length) => {
                let (subscript, length) = (
                    self.integer(subscript, slots)?,
                    self.integer(length, slots)?,
                );
                if let Some(known) = self
                    .scope
                    .positions
                    .iter()
                    .find(|known| known.0 == [subscript, length])
                {
                    return Ok(known.1);
                }
                let position = self.position(subscript, length)?;
                self.scope.positions.push(([subscript, length], position));
                Ok(position)
            }
            Expr::Load(array, offset) => {
                let offset = self.integer(offset, slots)?;
                let is_ints = matches!(self.recurrence.arrays[array.0], Array::Ints(_));
                typed(
                    self.load(*array, offset),
                    if is_ints { Type::INT } else { Type::FLOAT },
                )
            }
            Expr::Call(function, arguments) => self.call(*function, arguments, slots),
            Expr::Builtin(Builtin::Narrow(kind), operands) => {
                let value = self.expression(&operands[0], slots)?;
                if value.kind.within(*kind) {
                    Ok(value)
                } else {
                    Err(Construct::VaryingType.into())
                }
            }
            Expr::Builtin(Builtin::Elementary(function), operands) => {
                let operands = (operands.iter())
                    .map(|operand| Ok(self.expression(operand, slots)?.node))
                    .collect::<Built<_>>()?;
                typed(self.elementary(*function, operands), Type::FLOAT)
            }
            &Expr::Builtin(Builtin::Fits(bits, is_signed, _), ref operands) => {
                let value = self.expression(&operands[0], slots)?;
                self.require_within(value, Builtin::fitting(bits, is_signed))?;
                Ok(value)
            }
            Expr::Builtin(builtin @ (Builtin::Floor | Builtin::Ceil), operands) => {
                let value = self.expression(&operands[0], slots)?;
                Ok(self.rounded(value, *builtin == Builtin::Ceil))
            }
            Expr::Builtin(Builtin::Scratch(list, op), operands) => {
                self.list_operation((*list, *op), operands, slots)
            }
            Expr::Builtin(..) => Err(Construct::Builtin.into()),
        }
    }

    pub fn integer(&mut self, expr: &Expr, slots: &Slots) -> Built<NodeId> {
        let value = self.expression(expr, slots)?;
        self.integral(value)
    }

    fn integral(&self, value: Typed) -> Built<NodeId> {
        if self.formula.integral[value.node] {
            Ok(value.node)
        } else {
            Err(Construct::IntegerOperationOnFloat.into())
        }
    }

    /// Branches on a condition one comparison at a time, so that each arm knows why it runs.
    pub fn test(
        &mut self,
        condition: &Expr,
        slots: &Slots,
        arm: &mut dyn FnMut(&mut Self, bool) -> Built<Slots>,
    ) -> Built<Slots> {
        match condition {
            Expr::Unary(UnaryOp::Not, inner) => {
                self.test(inner, slots, &mut |this, truthy| arm(this, !truthy))
            }
            Expr::Unary(UnaryOp::ToBool, inner) => self.test(inner, slots, arm),
            Expr::And(a, b) | Expr::Or(a, b) => {
                let goes_on = matches!(condition, Expr::And(..));
                self.test(a, slots, &mut |this, truthy| {
                    if truthy == goes_on {
                        this.test(b, slots, arm)
                    } else {
                        arm(this, truthy)
                    }
                })
            }
            _ => {
                let value = self.expression(condition, slots)?;
                self.branch(value.node, arm)
            }
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[Expr], slots: &Slots) -> Built<Typed> {
        let mut state = arguments
            .iter()
            .map(|argument| self.integer(argument, slots))
            .collect::<Built<Vec<_>>>()?;
        let functions = &self.recurrence.functions;
        if functions.len() > 1 {
            state.resize(self.formula.parameters - 1, self.int(0));
            state.push(self.int(function.0 as i64));
        }
        self.called = true;
        let integral = functions
            .iter()
            .all(|function| function.result.is_integral());
        Ok(Typed {
            node: self.evaluate(Node::Call(state), integral),
            kind: functions[function.0].result,
        })
    }

    fn position(&mut self, subscript: NodeId, length: NodeId) -> Built<Typed> {
        let zero = self.int(0);
        let negative = self.binary(Op::Less, subscript, zero);
        let inside = self.binary(Op::Less, subscript, length);
        self.require(inside, true);
        one(self.branch(negative, &mut |this, wraps| {
            let mut node = subscript;
            if wraps {
                node = this.binary(Op::Add, subscript, length);
                let outside = this.binary(Op::Less, node, zero);
                this.require(outside, false);
            }
            Ok(vec![Some(Typed {
                node,
                kind: Type::INT,
            })])
        }))
    }

    fn compare(&mut self, comparison: Comparison, a: Typed, b: Typed) -> NodeId {
        let real = may_be_real(a.kind | b.kind);
        let (op, a, b, truthy) = match comparison {
            Comparison::Less => (Op::Less, a, b, true),
            Comparison::Greater => (Op::Less, b, a, true),
            Comparison::LessOrEqual if real => (Op::LessOrEqual, a, b, true),
            Comparison::GreaterOrEqual if real => (Op::LessOrEqual, b, a, true),
            Comparison::LessOrEqual => (Op::Less, b, a, false),
            Comparison::GreaterOrEqual => (Op::Less, a, b, false),
            Comparison::Equal => (Op::Equal, a, b, true),
            Comparison::NotEqual => (Op::Equal, a, b, false),
        };
        let node = self.binary(op, a.node, b.node);
        self.truth(node, truthy)
    }

    fn unary(&mut self, op: UnaryOp, a: Typed) -> Built<Typed> {
        let (node, kind) = match op {
            UnaryOp::Not | UnaryOp::ToBool => {
                (self.truth(a.node, op == UnaryOp::ToBool), Type::BOOL)
            }
            UnaryOp::ToInt if !self.formula.integral[a.node] => {
                let zero = self.int(0);
                let is_negative = self.binary(Op::Less, a.node, zero);
                return one(self.branch(is_negative, &mut |this, is_negative| {
                    Ok(vec![Some(this.rounded(a, is_negative))])
                }));
            }
            UnaryOp::ToInt => (self.integral(a)?, Type::INT),
            UnaryOp::ToFloat => (
                self.evaluate(Node::Unary(Unary::ToFloat, a.node), false),
                Type::FLOAT,
            ),
            UnaryOp::Invert => {
                let (ones, a) = (self.int(-1), self.integral(a)?);
                (self.binary(Op::Subtract, ones, a), Type::INT)
            }
            UnaryOp::Negate if may_be_int(a.kind) || !may_be_real(a.kind) => {
                self.formula.has_loose_zeros |= may_be_real(a.kind);
                let zero = self.int(0);
                (
                    self.binary(Op::Subtract, zero, a.node),
                    arithmetic_type(a.kind, a.kind),
                )
            }
            UnaryOp::Negate => {
                let minus_one = self.float(-1.0);
                (self.binary(Op::Multiply, a.node, minus_one), Type::FLOAT)
            }
            UnaryOp::Abs if !may_be_real(a.kind) => {
                let negated = self.unary(UnaryOp::Negate, a)?;
                (self.binary(Op::Max, a.node, negated.node), negated.kind)
            }
            // Of two zeros the first is kept, and a difference from 0 is never -0.0.
            UnaryOp::Abs => {
                let zero = self.int(0);
                let negated = self.binary(Op::Subtract, zero, a.node);
                (
                    self.binary(Op::Max, negated, a.node),
                    arithmetic_type(a.kind, a.kind),
                )
            }
            UnaryOp::BitCount => {
                let a = self.integral(a)?;
                self.require_at_least(a, 0);
                (
                    self.evaluate(Node::Unary(Unary::BitCount, a), true),
                    Type::INT,
                )
            }
        };
        Ok(Typed { node, kind })
    }

    fn require_at_least(&mut self, value: NodeId, least: i64) {
        let least = self.int(least);
        let below = self.binary(Op::Less, value, least);
        self.require(below, false);
    }

    /// The floor of a number, or its ceiling.
    fn rounded(&mut self, value: Typed, is_upwards: bool) -> Typed {
        let mut node = value.node;
        if !self.formula.integral[node] {
            let [least, zero, greatest] =
                [-LARGEST_FLOOR, 0, LARGEST_FLOOR].map(|int| self.int(int));
            for (less, greater) in [(least, node), (node, greatest)] {
                let is_inside = self.binary(Op::Less, less, greater);
                self.require(is_inside, true);
            }
            let mirrored = |this: &mut Self, node| match is_upwards {
                true => this.binary(Op::Subtract, zero, node),
                false => node,
            };
            node = mirrored(self, node);
            node = self.evaluate(Node::Unary(Unary::Floor, node), true);
            node = mirrored(self, node);
        }
        Typed {
            node,
            kind: Type::INT,
        }
    }

    /// Faults unless a value is in a range or is infinite.
    fn require_within(&mut self, value: Typed, range: std::ops::Range<i64>) -> Built<()> {
        let (first, last) = (self.int(range.start), self.int(range.end - 1));
        let sides = [
            (value.node, first, f64::NEG_INFINITY),
            (last, value.node, f64::INFINITY),
        ];
        for (less, greater, infinity) in sides {
            let is_outside = self.binary(Op::Less, less, greater);
            if value.kind.is_integral() {
                self.require(is_outside, false);
                continue;
            }
            self.branch(is_outside, &mut |this, is_outside| {
                if is_outside {
                    let infinity = this.float(infinity);
                    let is_infinite = this.binary(Op::Equal, value.node, infinity);
                    this.require(is_infinite, true);
                }
                Ok(Slots::new())
            })?;
        }
        Ok(())
    }

    fn elementary(&mut self, function: Elementary, operands: Vec<NodeId>) -> NodeId {
        let constants = operands
            .iter()
            .map(|&node| self.formula.nodes[node].number());
        let constants: Option<Vec<f64>> = constants.collect();
        if let Some(value) = constants.and_then(|constants| function.apply(constants)) {
            return self.float(value);
        }
        let result = self.evaluate(Node::Apply(function, operands), false);
        if function.must_be_finite() {
            // An infinity or a NaN, less itself, is a NaN.
            let nothing = self.binary(Op::Subtract, result, result);
            self.require(nothing, false);
        }
        result
    }

    fn arithmetic(&mut self, op: BinaryOp, a: Typed, b: Typed) -> Built<Typed> {
        let number = arithmetic_type(a.kind, b.kind);
        let (op, kind) = match op {
            BinaryOp::Add => (Op::Add, number),
            BinaryOp::Subtract => (Op::Subtract, number),
            BinaryOp::Multiply => {
                self.formula.has_loose_zeros |= may_be_real(number)
                    && may_be_int(number)
                    && !self.is_positive(a)
                    && !self.is_positive(b);
                (Op::Multiply, number)
            }
            BinaryOp::Min => (Op::Min, a.kind | b.kind),
            BinaryOp::Max => (Op::Max, a.kind | b.kind),
            BinaryOp::Divide => {
                return Ok(Typed {
                    node: self.divide(a.node, b.node),
                    kind: Type::FLOAT,
                });
            }
            BinaryOp::Power => return self.power(a, b),
            _ => return self.integer_arithmetic(op, a, b),
        };
        Ok(Typed {
            node: self.binary(op, a.node, b.node),
            kind,
        })
    }

    fn is_positive(&self, value: Typed) -> bool {
        self.formula.int(value.node).is_some_and(|value| value > 0)
    }

    fn divide(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let constant = match self.formula.nodes[b] {
            Node::Int(value) => value as f64,
            Node::Float(bits) => f64::from_bits(bits),
            _ => 0.0,
        };
        // The reciprocal of a power of two is exact, so the product rounds as the quotient does.
        if (0..32).any(|exponent| constant == (1u64 << exponent) as f64) {
            let reciprocal = self.float(1.0 / constant);
            return self.binary(Op::Multiply, a, reciprocal);
        }
        if constant == 0.0 {
            self.require(b, true);
        }
        self.binary(Op::Divide, a, b)
    }

    fn power(&mut self, base: Typed, exponent: Typed) -> Built<Typed> {
        let kind = BinaryOp::Power.result(base.kind, exponent.kind);
        // Ranges follow the square of what may be an int, so that a float holds it exactly.
        if kind == Type::FLOAT || may_be_real(kind) && self.formula.int(exponent.node) == Some(2) {
            let node = self.elementary(Elementary::Power, vec![base.node, exponent.node]);
            return Ok(Typed { node, kind });
        }
        let one = Typed {
            node: self.int(1),
            kind: Type::INT,
        };
        match (
            self.formula.int(self.integral(base)?),
            self.formula.int(exponent.node),
        ) {
            (_, Some(times @ 0..=4)) => (0..times).try_fold(one, |product, _| {
                self.arithmetic(BinaryOp::Multiply, product, base)
            }),
            (Some(2), _) => self.integer_arithmetic(BinaryOp::ShiftLeft, one, exponent),
            _ => Err(Construct::Power.into()),
        }
    }

    fn integer_arithmetic(&mut self, op: BinaryOp, a: Typed, b: Typed) -> Built<Typed> {
        let (mut x, mut y) = (self.integral(a)?, self.integral(b)?);
        // A divisor must be positive, and a negation seldom is.
        if let (BinaryOp::FloorDivide, Some(size)) = (op, self.formula.negation(y)) {
            let zero = self.int(0);
            (x, y) = (self.binary(Op::Subtract, zero, x), size);
        }
        let bools = if Type::BOOL.within(a.kind) && Type::BOOL.within(b.kind) {
            a.kind | b.kind
        } else {
            Type::INT
        };
        let (op, kind) = match op {
            BinaryOp::BitAnd => (Op::And, bools),
            BinaryOp::BitOr => (Op::Or, bools),
            BinaryOp::BitXor => (Op::Xor, bools),
            BinaryOp::FloorDivide => (Op::FloorDivide, Type::INT),
            BinaryOp::Remainder => (Op::Remainder, Type::INT),
            BinaryOp::ShiftLeft => (Op::ShiftLeft, Type::INT),
            BinaryOp::ShiftRight => (Op::ShiftRight, Type::INT),
            _ => return Err(Construct::Operation.into()),
        };
        match op {
            Op::FloorDivide | Op::Remainder
                if self.formula.int(y).is_some_and(|divisor| divisor <= 0) =>
            {
                return Err(Construct::NonPositiveDivisor.into());
            }
            Op::FloorDivide | Op::Remainder => self.require_at_least(y, 1),
            Op::ShiftLeft | Op::ShiftRight => {
                self.require_at_least(y, 0);
                let limit = self.int(63);
                let short = self.binary(Op::Less, y, limit);
                self.require(short, true);
            }
            _ => {}
        }
        Ok(Typed {
            node: self.binary(op, x, y),
            kind,
        })
    }
}

fn one(slots: Built<Slots>) -> Built<Typed> {
    Ok(slots?[0].expect("both arms give a value"))
}
