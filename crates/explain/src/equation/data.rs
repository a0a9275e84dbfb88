//! The data that a recurrence reads, as far as bounds on its state can depend on it.

use subproblem_syntax::{BinaryOp, UnaryOp};

use super::{Head, Reading, Sym};

/// A copy of a value.
#[derive(Clone, Debug)]
pub enum Data {
    Int(i64),
    Flag(bool),
    /// A list, a tuple, a range or a set.
    Items(Vec<Data>),
    /// The values of a dict, and whether its keys are just the numbers from 0 up.
    Mapping(Vec<Data>, bool),
    /// A string of this length.
    Text(usize),
    /// Another collection of this length.
    Sized(usize),
    None,
    Other,
}

impl Data {
    pub fn int(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            Self::Flag(value) => Some(i64::from(*value)),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Data]> {
        match self {
            Self::Items(items) => Some(items),
            _ => None,
        }
    }

    /// What subscripts of it can give.
    pub fn values(&self) -> Option<&[Data]> {
        match self {
            Self::Mapping(values, _) => Some(values),
            _ => self.items(),
        }
    }

    pub fn length(&self) -> Option<i64> {
        match self {
            Self::Items(items) | Self::Mapping(items, _) => Some(items.len() as i64),
            Self::Sized(length) | Self::Text(length) => Some(*length as i64),
            _ => None,
        }
    }
}

impl Reading<'_> {
    /// The data that an expression names in this run.
    pub fn data(&self, sym: &Sym) -> Option<&Data> {
        match sym.head {
            Head::Index => {
                let index = usize::try_from(self.evaluate(&sym.args[1], &[])?).ok()?;
                self.data(&sym.args[0])?.items()?.get(index)
            }
            _ if self.is_constant(sym) => self.recurrence.data.get(&sym.to_string()),
            _ => None,
        }
    }

    /// The value of an integer expression in the call from outside that has these arguments.
    pub fn evaluate(&self, sym: &Sym, root: &[Option<i64>]) -> Option<i64> {
        let arg = |index: usize| self.evaluate(&sym.args[index], root);
        let all = |args: &[Sym]| -> Option<Vec<i64>> {
            match args {
                [items] => self.data(items)?.items()?.iter().map(Data::int).collect(),
                _ => args.iter().map(|arg| self.evaluate(arg, root)).collect(),
            }
        };
        match (&sym.head, sym.as_call()) {
            (Head::Int(value), _) => Some(*value),
            (Head::Param(slot, _) | Head::Entry(slot), _) if *slot < root.len() => root[*slot],
            (Head::Unary(UnaryOp::Neg), _) => arg(0)?.checked_neg(),
            (Head::Binary(op), _) => arithmetic(*op, arg(0)?, arg(1)?),
            (_, Some(("len", [items]))) => self.data(items)?.length(),
            (_, Some(("min", args))) => all(args)?.into_iter().min(),
            (_, Some(("max", args))) => all(args)?.into_iter().max(),
            (_, Some(("sum", args @ [_]))) => all(args)?.into_iter().try_fold(0, i64::checked_add),
            _ => self.data(sym)?.int(),
        }
    }
}

fn arithmetic(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::FloorDiv if right > 0 => Some(left.div_euclid(right)),
        BinaryOp::Mod if right > 0 => Some(left.rem_euclid(right)),
        BinaryOp::Pow => left.checked_pow(right.try_into().ok()?),
        BinaryOp::Shl => left.checked_mul(2i64.checked_pow(right.try_into().ok()?)?),
        BinaryOp::Shr => left.checked_shr(right.try_into().ok()?),
        _ => None,
    }
}
