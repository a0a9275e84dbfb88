//! Expressions.

use std::sync::Arc;

use dashu_int::IBig;

use crate::{
    BinaryOp, BoolOp, CompareOp, Conversion, Function, Name, Span, Target, UnaryOp, Variable,
};

/// An expression and its place in the source.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// Its text, without enclosing parentheses.
    pub span: Span,
}

/// The kinds of expression.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A literal. A minus sign before a number is folded into it.
    Constant(Constant),
    /// A variable.
    Name(Variable),
    /// `-x`, `not x`
    Unary(UnaryOp, Box<Expr>),
    /// `a + b`
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `a and b and c`, with two operands or more.
    Bool(BoolOp, Vec<Expr>),
    /// `a < b <= c`: the first operand, then one link or more.
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    /// `then if test else otherwise`
    If {
        /// The condition.
        test: Box<Expr>,
        /// The value if it holds.
        then: Box<Expr>,
        /// The value if not.
        otherwise: Box<Expr>,
    },
    /// `name := value`
    Named(Variable, Box<Expr>),
    /// `f(x)`. A bare `super()` in a method arrives as `super(__class__, self)`.
    Call(Box<Call>),
    /// `object.name`
    Attribute(Box<Expr>, Name),
    /// `object[index]`, where the index may be a [`ExprKind::Slice`].
    Subscript(Box<Expr>, Box<Expr>),
    /// `lower:upper:step`, only ever directly the index of a subscript.
    Slice {
        /// The first index.
        lower: Option<Box<Expr>>,
        /// The index to stop before.
        upper: Option<Box<Expr>>,
        /// The stride.
        step: Option<Box<Expr>>,
    },
    /// `(a, b)`
    Tuple(Vec<Expr>),
    /// `[a, b]`
    List(Vec<Expr>),
    /// `{a, b}`
    Set(Vec<Expr>),
    /// `*items`, only ever directly an element of a tuple, list or set.
    Starred(Box<Expr>),
    /// `{key: value, **other}`
    Dict(Vec<DictItem>),
    /// A list, set or dict comprehension, which runs in the enclosing frame.
    Comprehension(Collection, Box<Comprehension>),
    /// `sum`, `min`, `max`, `any` or `all` of a generator expression, in the enclosing frame.
    Reduce(Box<Reduction>),
    /// Any other generator expression: a generator function, called at once with an iterator over
    /// the given outermost iterable as its only argument.
    Generator(Arc<Function>, Box<Expr>),
    /// `lambda x: x`
    Lambda(Arc<Function>),
    /// `yield value`
    Yield(Option<Box<Expr>>),
    /// `yield from items`
    YieldFrom(Box<Expr>),
    /// An f-string.
    Format(Vec<FormatPart>),
}

/// A literal value.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    /// `None`
    None,
    /// `...`
    Ellipsis,
    /// `True` or `False`.
    Bool(bool),
    /// An integer that fits 64 bits.
    Int(i64),
    /// An integer that does not.
    BigInt(IBig),
    /// A float.
    Float(f64),
    /// An imaginary number, such as `2j`.
    Imaginary(f64),
    /// A string.
    Str(Arc<str>),
    /// A bytes literal.
    Bytes(Arc<[u8]>),
}

/// A call.
#[derive(Clone, Debug)]
pub struct Call {
    /// What is called.
    pub callee: Expr,
    /// In the order of evaluation: positional and starred arguments, then the keywords.
    pub arguments: Vec<Argument>,
}

/// An argument of a call.
#[derive(Clone, Debug)]
pub enum Argument {
    /// `value`
    Positional(Expr),
    /// `*values`
    Starred(Expr),
    /// `name=value`
    Keyword(Name, Expr),
    /// `**values`
    Keywords(Expr),
}

/// An entry of a dict display.
#[derive(Clone, Debug)]
pub struct DictItem {
    /// The key, or none for `**value`.
    pub key: Option<Expr>,
    /// The value.
    pub value: Expr,
}

/// What a comprehension builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// A list.
    List,
    /// A set.
    Set,
    /// A dict.
    Dict,
}

/// Loops around an element. Its variables are slots or cells of the enclosing function that
/// nothing outside the comprehension mentions.
#[derive(Clone, Debug)]
pub struct Comprehension {
    /// The `for` clauses, outermost first; at least one.
    pub clauses: Vec<Clause>,
    /// The key of a dict comprehension, evaluated before the element.
    pub key: Option<Expr>,
    /// The element, or the value of a dict comprehension.
    pub element: Expr,
    /// The cells to replace with new ones each time it starts. Nearly always empty.
    pub fresh_cells: Vec<u32>,
}

/// `for target in iterable if condition`
#[derive(Clone, Debug)]
pub struct Clause {
    /// What each item is assigned to.
    pub target: Target,
    /// The items.
    pub iterable: Expr,
    /// The filters.
    pub conditions: Vec<Expr>,
}

/// A generator expression that a builtin consumes on the spot. It is only produced when the module
/// binds no global of the builtin's name.
#[derive(Clone, Debug)]
pub struct Reduction {
    /// The builtin.
    pub reducer: Reducer,
    /// The items. `any` and `all` stop early.
    pub items: Comprehension,
    /// The start of `sum`, or the `default` of `min` and `max`. It is evaluated after the
    /// outermost iterable and before the first item.
    pub initial: Option<Expr>,
}

/// A builtin that folds items into one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reducer {
    /// `sum`
    Sum,
    /// `min`
    Min,
    /// `max`
    Max,
    /// `any`
    Any,
    /// `all`
    All,
}

/// A piece of an f-string.
#[derive(Clone, Debug)]
pub enum FormatPart {
    /// Plain text.
    Text(Arc<str>),
    /// `{value!r:spec}`
    Field(Box<FormatField>),
}

/// A replacement field of an f-string.
#[derive(Clone, Debug)]
pub struct FormatField {
    /// The value to show.
    pub value: Expr,
    /// The conversion applied first.
    pub conversion: Option<Conversion>,
    /// The format specification; empty if there is none.
    pub spec: Vec<FormatPart>,
}

/// The builtins that look for an attribute by its name. Only a literal name is accepted, so that
/// the text shows every attribute that a function can read.
pub(crate) const PROBES: [&str; 2] = ["getattr", "hasattr"];

impl Call {
    /// The `name` in `hasattr(object, "name")` or `getattr(object, "name")`.
    pub fn probed_attribute(&self) -> Option<&Name> {
        match (&self.callee.kind, &self.arguments[..]) {
            (ExprKind::Name(callee), [Argument::Positional(_), Argument::Positional(name), ..])
                if PROBES.contains(&&*callee.name) =>
            {
                match &name.kind {
                    ExprKind::Constant(Constant::Str(name)) => Some(name),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

impl Argument {
    /// The expression that is passed.
    pub fn value(&self) -> &Expr {
        match self {
            Self::Positional(value)
            | Self::Starred(value)
            | Self::Keyword(_, value)
            | Self::Keywords(value) => value,
        }
    }
}

impl Reducer {
    /// The name of the builtin.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Min => "min",
            Self::Max => "max",
            Self::Any => "any",
            Self::All => "all",
        }
    }
}
