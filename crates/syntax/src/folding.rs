//! The expressions that CPython 3.11's compiler folds into constants.

use crate::{BinaryOp, Constant, Expr, ExprKind};

/// A set display with no more items than this is built item by item, even if all are constants.
pub const UNFOLDED_SET_ITEMS: usize = 2;

/// A power or a shift that may have more bits than this is left for run time.
const MOST_FOLDED_BITS: i64 = 128;

impl Expr {
    /// If CPython folds it into a constant, a text that only equal constants share.
    pub fn folded(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Constant(constant) => Some(format!("{constant:?}")),
            ExprKind::Tuple(items) => {
                let items: Option<Vec<_>> = items.iter().map(Self::folded).collect();
                Some(format!("({})", items?.join(",")))
            }
            _ => self.folded_number(),
        }
    }

    fn folded_number(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Constant(
                Constant::Int(_)
                | Constant::BigInt(_)
                | Constant::Float(_)
                | Constant::Imaginary(_),
            ) => self.folded(),
            ExprKind::Unary(op, operand) => Some(format!("{op:?}[{}]", operand.folded_number()?)),
            ExprKind::Binary(op, left, right) if !is_too_large(*op, left, right) => {
                let (right, left) = (right.folded_number()?, left.folded_number()?);
                Some(format!("{op:?}[{left},{right}]"))
            }
            _ => None,
        }
    }
}

fn is_too_large(op: BinaryOp, left: &Expr, right: &Expr) -> bool {
    let (ExprKind::Constant(Constant::Int(left)), ExprKind::Constant(Constant::Int(right))) =
        (&left.kind, &right.kind)
    else {
        return false;
    };
    let bits = i64::from(u64::BITS - left.unsigned_abs().leading_zeros());
    match op {
        BinaryOp::Pow => bits.saturating_mul(*right) > MOST_FOLDED_BITS,
        BinaryOp::Shl => bits.saturating_add(*right) > MOST_FOLDED_BITS,
        _ => false,
    }
}
