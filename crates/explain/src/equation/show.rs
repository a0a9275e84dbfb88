//! Prints a [`Sym`] as Python, with no more brackets than it needs.

use std::fmt;

use subproblem_syntax::{BinaryOp, BoolOp, UnaryOp};

use super::sym::{Head, Sym};

/// How tightly an expression binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Clauses,
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

impl Binding {
    /// The binding of an operator, and the least that its left and right operands may have.
    pub fn of(op: BinaryOp) -> [Self; 3] {
        use BinaryOp::*;
        match op {
            // Few readers know how the bitwise operators rank, so they get brackets to spare.
            BitOr => [Self::BitOr, Self::Sum, Self::Sum],
            BitXor => [Self::BitXor, Self::Sum, Self::Sum],
            BitAnd => [Self::BitAnd, Self::Sum, Self::Sum],
            Shl | Shr => [Self::Shift, Self::Product, Self::Product],
            Add | Sub => [Self::Sum, Self::Sum, Self::Product],
            Mul | Div | FloorDiv | Mod | MatMul => [Self::Product, Self::Product, Self::Sign],
            Pow => [Self::Power, Self::Atom, Self::Sign],
        }
    }
}

impl Sym {
    fn binding(&self) -> Binding {
        match &self.head {
            Head::Each => Binding::Clauses,
            Head::If => Binding::Conditional,
            Head::Bool(BoolOp::Or) => Binding::Or,
            Head::Bool(BoolOp::And) => Binding::And,
            Head::Unary(UnaryOp::Not) => Binding::Not,
            Head::Compare(_) => Binding::Comparison,
            Head::Binary(op) => Binding::of(*op)[0],
            Head::Unary(_) | Head::Int(..0) => Binding::Sign,
            Head::Text(text) if text.starts_with('-') => Binding::Sign,
            _ => Binding::Atom,
        }
    }

    /// The text, in brackets unless it binds at least as tightly as `least`.
    pub fn within(&self, least: Binding) -> String {
        if self.binding() < least {
            format!("({self})")
        } else {
            self.to_string()
        }
    }

    /// The text, without the brackets of a tuple, as in a target or an index.
    pub fn bare(&self) -> String {
        match self.head {
            Head::Tuple if self.args.len() > 1 => list(&self.args),
            _ => self.to_string(),
        }
    }
}

fn list(items: &[Sym]) -> String {
    joined(items, Binding::Conditional, ", ")
}

fn joined(items: &[Sym], least: Binding, separator: &str) -> String {
    let texts: Vec<String> = items.iter().map(|item| item.within(least)).collect();
    texts.join(separator)
}

/// A lone generator needs no brackets of its own.
fn enclosed(items: &[Sym]) -> String {
    match items {
        [only] => only.to_string(),
        _ => list(items),
    }
}

impl fmt::Display for Sym {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let args = &self.args;
        let arg = |index: usize, least| args[index].within(least);
        match &self.head {
            Head::Int(value) => write!(out, "{value}"),
            Head::Text(text) => out.write_str(text),
            Head::Name(name) | Head::Param(_, name) | Head::Local(_, name) => out.write_str(name),
            Head::Entry(slot) => write!(out, "argument_{slot}"),
            Head::Unary(UnaryOp::Not) => write!(out, "not {}", arg(0, Binding::BitOr)),
            Head::Unary(op) => write!(out, "{}{}", op.symbol(), arg(0, Binding::Power)),
            Head::Binary(op) => {
                let [_, left, right] = Binding::of(*op);
                write!(out, "{} {} {}", arg(0, left), op.symbol(), arg(1, right))
            }
            Head::Bool(op) => {
                out.write_str(&joined(args, Binding::Not, &format!(" {} ", op.symbol())))
            }
            Head::Compare(ops) => {
                out.write_str(&arg(0, Binding::BitOr))?;
                for (index, op) in ops.iter().enumerate() {
                    write!(out, " {} {}", op.symbol(), arg(index + 1, Binding::BitOr))?;
                }
                Ok(())
            }
            Head::If => {
                let (test, then) = (arg(0, Binding::Or), arg(1, Binding::Or));
                write!(
                    out,
                    "{then} if {test} else {}",
                    arg(2, Binding::Conditional)
                )
            }
            Head::Call => write!(out, "{}({})", arg(0, Binding::Atom), enclosed(&args[1..])),
            Head::Recur(index) => write!(out, "recurrence_{index}({})", list(args)),
            Head::Named(name) => write!(out, "({name} := {})", arg(0, Binding::Conditional)),
            Head::Keyword(name) => write!(out, "{name}={}", arg(0, Binding::Conditional)),
            Head::Starred => write!(out, "*{}", arg(0, Binding::Atom)),
            Head::Attribute(name) if matches!(args[0].head, Head::Int(_)) => {
                write!(out, "({}).{name}", args[0])
            }
            Head::Attribute(name) => write!(out, "{}.{name}", arg(0, Binding::Atom)),
            Head::Index => write!(out, "{}[{}]", arg(0, Binding::Atom), args[1].bare()),
            Head::Slice => out.write_str(&joined(args, Binding::Or, ":")),
            Head::Tuple if args.len() == 1 => write!(out, "({},)", list(args)),
            Head::Tuple => write!(out, "({})", list(args)),
            Head::List => write!(out, "[{}]", enclosed(args)),
            Head::Dict => {
                let pair = |pair: &[Sym]| joined(pair, Binding::Conditional, ": ");
                write!(
                    out,
                    "{{{}}}",
                    Vec::from_iter(args.chunks(2).map(pair)).join(", ")
                )
            }
            Head::Each => out.write_str(&joined(args, Binding::Conditional, " ")),
            Head::For => write!(out, "for {} in {}", args[0].bare(), arg(1, Binding::Or)),
            Head::Filter => write!(out, "if {}", arg(0, Binding::Or)),
            Head::While => write!(out, "while {}", arg(0, Binding::Or)),
        }
    }
}
