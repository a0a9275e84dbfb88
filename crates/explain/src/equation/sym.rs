//! Expressions as plain trees, which can be compared, rewritten and printed.

use subproblem_syntax::{BinaryOp, BoolOp, CompareOp, Name, UnaryOp};

/// A symbolic expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sym {
    pub head: Head,
    pub args: Vec<Sym>,
}

/// What a [`Sym`] does with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Int(i64),
    /// Source text that is not looked into, such as a string or a lambda. Its arguments are the
    /// variables that it reads.
    Text(String),
    /// A global, or a variable of an enclosing function.
    Name(Name),
    /// The value that the parameter in this slot has on entry to the state.
    Param(usize, Name),
    /// The value that the parameter in this slot has in the outermost call.
    Entry(usize),
    /// A loop variable, or a variable whose value was not followed. The number tells them apart.
    Local(usize, Name),
    Unary(UnaryOp),
    Binary(BinaryOp),
    Bool(BoolOp),
    Compare(Vec<CompareOp>),
    /// The test, then the two values.
    If,
    /// The callee, then the arguments.
    Call,
    /// A call of the recurrence with this index, with one argument for each of its parameters.
    Recur(usize),
    /// `name := value`
    Named(Name),
    Keyword(Name),
    Starred,
    Attribute(Name),
    Index,
    Slice,
    Tuple,
    List,
    /// Keys and values, in turn.
    Dict,
    /// An element, then its clauses.
    Each,
    /// A clause: the target, then the iterable.
    For,
    /// A clause: a condition.
    Filter,
    /// A clause: a condition whose first failure ends the loop.
    While,
}

impl Sym {
    pub fn new(head: Head, args: impl Into<Vec<Sym>>) -> Self {
        let args = args.into();
        Self { head, args }
    }

    pub fn leaf(head: Head) -> Self {
        Self::new(head, [])
    }

    pub fn int(value: i64) -> Self {
        Self::leaf(Head::Int(value))
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::leaf(Head::Text(text.into()))
    }

    pub fn name(name: &str) -> Self {
        Self::leaf(Head::Name(name.into()))
    }

    pub fn binary(op: BinaryOp, left: Sym, right: Sym) -> Self {
        Self::new(Head::Binary(op), [left, right])
    }

    pub fn compare(left: Sym, op: CompareOp, right: Sym) -> Self {
        Self::new(Head::Compare(vec![op]), [left, right])
    }

    pub fn call(function: &str, args: impl IntoIterator<Item = Sym>) -> Self {
        let args: Vec<Sym> = [Self::name(function)].into_iter().chain(args).collect();
        Self::new(Head::Call, args)
    }

    pub fn filter(condition: Sym) -> Self {
        Self::new(Head::Filter, [condition])
    }

    /// The `and` or the `or` of the operands.
    pub fn join(op: BoolOp, mut operands: Vec<Sym>) -> Self {
        match operands.len() {
            0 if op == BoolOp::And => Self::text("True"),
            0 => Self::text("False"),
            1 => operands.remove(0),
            _ => Self::new(Head::Bool(op), operands),
        }
    }

    /// The opposite condition, as a person would write it.
    pub fn negated(&self) -> Self {
        match &self.head {
            Head::Unary(UnaryOp::Not) => self.args[0].clone(),
            Head::Compare(ops) if ops.len() == 1 => {
                Self::new(Head::Compare(vec![opposite(ops[0])]), self.args.clone())
            }
            _ => Self::new(Head::Unary(UnaryOp::Not), [self.clone()]),
        }
    }

    /// The name and the arguments, if this calls a function by its bare name.
    pub fn as_call(&self) -> Option<(&str, &[Sym])> {
        match (&self.head, self.args.split_first()) {
            (Head::Call, Some((callee, args))) => match &callee.head {
                Head::Name(name) => Some((name, args)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The number whose square root this is, however that is spelt.
    pub fn as_square_root(&self) -> Option<&Sym> {
        let half = || Sym::binary(BinaryOp::Div, Sym::int(1), Sym::int(2));
        match (&self.head, &self.args[..]) {
            (Head::Call, [callee, square]) => match &callee.head {
                Head::Name(name) | Head::Attribute(name) => {
                    matches!(&**name, "sqrt" | "isqrt").then_some(square)
                }
                _ => None,
            },
            (Head::Binary(BinaryOp::Pow), [square, power]) => {
                [Sym::text("0.5"), Sym::text(".5"), half()]
                    .contains(power)
                    .then_some(square)
            }
            _ => None,
        }
    }

    /// The operands of a chain of `op`, or just this expression.
    pub fn operands(&self, op: &Head) -> Vec<&Sym> {
        if self.head == *op {
            self.args.iter().flat_map(|arg| arg.operands(op)).collect()
        } else {
            vec![self]
        }
    }

    /// This expression and all of its parts, parents first.
    pub fn parts(&self) -> impl Iterator<Item = &Sym> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.args.iter().rev());
            Some(next)
        })
    }

    pub fn has(&self, wanted: impl Fn(&Head) -> bool) -> bool {
        self.parts().any(|part| wanted(&part.head))
    }

    pub fn contains(&self, wanted: &Sym) -> bool {
        self.parts().any(|part| part == wanted)
    }

    /// Whether this makes an empty dict.
    pub fn is_new_table(&self) -> bool {
        self.head == Head::Dict && self.args.is_empty()
            || matches!(self.as_call(), Some(("dict", []) | ("defaultdict", _)))
    }

    pub fn recurs(&self) -> bool {
        self.has(|head| matches!(head, Head::Recur(_)))
    }

    /// A copy in which each outermost part that `replacement` answers for is replaced.
    pub fn rewrite(&self, replacement: &mut dyn FnMut(&Sym) -> Option<Sym>) -> Sym {
        replacement(self).unwrap_or_else(|| Sym {
            head: self.head.clone(),
            args: self.args.iter().map(|a| a.rewrite(replacement)).collect(),
        })
    }

    /// A copy with `args[slot]` in place of each parameter.
    pub fn at(&self, args: &[Sym]) -> Sym {
        self.rewrite(&mut |part| match part.head {
            Head::Param(slot, _) => args.get(slot).cloned(),
            _ => None,
        })
    }
}

pub fn opposite(op: CompareOp) -> CompareOp {
    use CompareOp::*;
    match op {
        Eq => Ne,
        Ne => Eq,
        Lt => Ge,
        Le => Gt,
        Gt => Le,
        Ge => Lt,
        Is => IsNot,
        IsNot => Is,
        In => NotIn,
        NotIn => In,
    }
}
