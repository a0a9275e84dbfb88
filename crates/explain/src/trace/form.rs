//! The punctuation of formulas.

use subproblem_syntax::UnaryOp;

use super::term::Kind;
use crate::equation::Binding;
use crate::model::Combine;

/// How an operation is written.
pub struct Form {
    pub binding: Binding,
    /// The least binding of the first operand, and of the others.
    pub operands: [Binding; 2],
    pub open: String,
    pub separator: String,
    pub close: &'static str,
}

impl Form {
    pub fn of(kind: &Kind, count: usize) -> Self {
        let infix = |symbol: &str, [binding, left, right]: [Binding; 3]| Self {
            binding,
            operands: [left, right],
            open: String::new(),
            separator: format!(" {symbol} "),
            close: "",
        };
        let enclosed = |open: String, close| Self {
            binding: Binding::Atom,
            operands: [Binding::Conditional; 2],
            open,
            separator: ", ".to_owned(),
            close,
        };
        let prefix = |open: &str, binding| Self {
            binding,
            operands: [binding; 2],
            ..enclosed(open.to_owned(), "")
        };
        match kind {
            Kind::Call(_) | Kind::Keyed(_) => enclosed(String::new(), ""),
            Kind::Unary(UnaryOp::Not) => prefix("not ", Binding::Not),
            Kind::Unary(op) => prefix(op.symbol(), Binding::Sign),
            Kind::Binary(op) => infix(op.symbol(), Binding::of(*op)),
            Kind::Compare(op) => infix(
                op.symbol(),
                [Binding::Comparison, Binding::BitOr, Binding::BitOr],
            ),
            Kind::Fold(Combine::Sum) => infix("+", [Binding::Sum; 3]),
            Kind::Fold(Combine::Any) => infix("or", [Binding::Or, Binding::And, Binding::And]),
            Kind::Fold(Combine::All) => infix("and", [Binding::And, Binding::Not, Binding::Not]),
            Kind::Fold(combine) => enclosed(format!("{}(", combine.name()), ")"),
            Kind::Tuple => enclosed("(".to_owned(), if count == 1 { ",)" } else { ")" }),
            Kind::List | Kind::Items => enclosed("[".to_owned(), "]"),
            Kind::Sorted(_) => enclosed("sorted([".to_owned(), "])"),
            Kind::Item => Self {
                operands: [Binding::Atom, Binding::Clauses],
                separator: "[".to_owned(),
                ..enclosed(String::new(), "]")
            },
            Kind::Because => infix("since", [Binding::Conditional, Binding::Or, Binding::Or]),
            Kind::Apply(name) => enclosed(format!("{name}("), ")"),
        }
    }
}
