//! The type of each operation. Where Python's result lies outside it, the operation faults: so do
//! `inf - inf`, `inf * 0`, `inf % m` and `2 ** -1`.

use crate::{Array, BinaryOp, Builtin, Expr, Function, Recurrence, ScratchOp, Type, UnaryOp};

impl Type {
    fn has_integers(self) -> bool {
        self.overlaps(Self::BOOL | Self::INT)
    }

    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NEVER }
    }
}

impl UnaryOp {
    /// The type of the result.
    pub fn result(self, operand: Type) -> Type {
        let integer = Type::INT.when(operand.has_integers());
        match self {
            Self::Negate | Self::Abs => integer | (operand & Type::FLOAT),
            Self::Invert | Self::BitCount => integer,
            Self::Not | Self::ToBool => Type::BOOL,
            Self::ToInt => Type::INT,
            Self::ToFloat if operand == Type::INFINITY => operand,
            Self::ToFloat => Type::FLOAT,
        }
    }
}

impl BinaryOp {
    /// The type of the result.
    pub fn result(self, left: Type, right: Type) -> Type {
        if left == Type::NEVER || right == Type::NEVER {
            return Type::NEVER;
        }
        let integer = Type::INT.when(left.has_integers() && right.has_integers());
        let either = left | right;
        match self {
            Self::Add | Self::Subtract | Self::Multiply => integer | (either & Type::FLOAT),
            Self::Divide => Type::FLOAT,
            Self::FloorDivide | Self::Remainder | Self::Power => {
                integer | Type::FLOAT.when(Type::FLOAT.within(either))
            }
            Self::ShiftLeft | Self::ShiftRight => integer,
            Self::BitAnd | Self::BitOr | Self::BitXor => {
                Type::BOOL.when((left & right).overlaps(Type::BOOL))
                    | integer.when(either.overlaps(Type::INT))
            }
            Self::Min | Self::Max => either,
        }
    }
}

impl Builtin {
    /// The type of the result.
    pub fn result(self) -> Type {
        match self {
            Self::Is(_) | Self::Speculate => Type::BOOL,
            Self::Object(class, ScratchOp::Get) => class.holds,
            Self::Narrow(of)
            | Self::Mark(_, of)
            | Self::Stripped(_, of)
            | Self::Ask(_, of)
            | Self::Fits(.., of) => of,
            Self::Elementary(_) => Type::FLOAT,
            Self::Item | Self::Scratch(_, ScratchOp::Get | ScratchOp::Remove) => Type::ANY,
            _ => Type::INT,
        }
    }
}

impl Recurrence {
    /// Everything that an expression in `function` may give.
    pub fn type_of(&self, function: &Function, expr: &Expr) -> Type {
        let of = |expr| self.type_of(function, expr);
        match expr {
            Expr::Constant(number) => number.type_of(),
            Expr::Local(local) => function.locals[local.0].holds,
            Expr::Unary(op, operand) => op.result(of(operand)),
            Expr::Binary(op, left, right) => op.result(of(left), of(right)),
            Expr::Compare(..) => Type::BOOL,
            Expr::And(left, right) | Expr::Or(left, right) | Expr::Select(_, left, right) => {
                of(left) | of(right)
            }
            Expr::Position(..) => Type::INT,
            Expr::Load(array, _) => match self.arrays[array.0] {
                Array::Ints(_) => Type::INT,
                Array::Floats(_) => Type::FLOAT,
            },
            Expr::Call(callee, _) => self.functions[callee.0].result,
            Expr::Builtin(builtin, _) => builtin.result(),
        }
    }
}
