//! Statements and assignment targets.

use std::sync::Arc;

use crate::{BinaryOp, Expr, Function, Name, Span, Variable};

/// A statement and its place in the source.
#[derive(Clone, Debug)]
pub struct Stmt {
    /// What it is.
    pub kind: StmtKind,
    /// Its text, body included.
    pub span: Span,
}

/// The kinds of statement. `pass`, `global`, `nonlocal` and annotations leave nothing in the tree,
/// so a body may be empty.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// An expression evaluated for its effect.
    Expr(Expr),
    /// `a = b = value`: the targets from left to right, and the value.
    Assign(Vec<Target>, Expr),
    /// `target += value`. The target is no [`TargetKind::Unpack`].
    AugAssign(Target, BinaryOp, Expr),
    /// `del a, b[i]`. No target is a [`TargetKind::Unpack`].
    Delete(Vec<Target>),
    /// `return value`
    Return(Option<Expr>),
    /// The `if` and each `elif`, then the body of the `else`.
    If(Vec<Branch>, Vec<Stmt>),
    /// `while test: body else: otherwise`
    While {
        /// The condition.
        test: Expr,
        /// The loop's body.
        body: Vec<Stmt>,
        /// Runs unless the loop ended with `break`.
        otherwise: Vec<Stmt>,
    },
    /// `for target in iterable: body else: otherwise`
    For {
        /// What each item is assigned to.
        target: Target,
        /// The items.
        iterable: Expr,
        /// The loop's body.
        body: Vec<Stmt>,
        /// Runs unless the loop ended with `break`.
        otherwise: Vec<Stmt>,
    },
    /// `break`
    Break,
    /// `continue`
    Continue,
    /// `def`
    Def {
        /// The variable that it binds.
        variable: Variable,
        /// From top to bottom; they are applied in reverse.
        decorators: Vec<Expr>,
        /// The function.
        function: Arc<Function>,
    },
    /// `class`
    Class(Box<Class>),
    /// `try`
    Try(Box<Try>),
    /// `raise exception from cause`; a bare `raise` has neither.
    Raise(Option<Expr>, Option<Expr>),
    /// `assert test, message`
    Assert(Expr, Option<Expr>),
    /// One imported name. `import a, b` becomes two statements.
    Import(Import),
}

/// A condition and the statements that it guards.
#[derive(Clone, Debug)]
pub struct Branch {
    /// The condition.
    pub test: Expr,
    /// The statements.
    pub body: Vec<Stmt>,
}

/// A class definition.
#[derive(Clone, Debug)]
pub struct Class {
    /// The variable that it binds.
    pub variable: Variable,
    /// From top to bottom; they are applied in reverse.
    pub decorators: Vec<Expr>,
    /// The base classes.
    pub bases: Vec<Expr>,
    /// The body, to be run once like a function with no parameters.
    pub body: Arc<Function>,
    /// The attributes, each with the slot of the body's frame that holds it, if bound, at the end.
    pub attributes: Vec<(Name, u32)>,
    /// The names declared with an annotation other than `ClassVar`, in order: a dataclass's fields.
    pub annotated: Vec<Name>,
    /// The cell of the body's frame that must be given the finished class, for `super()`.
    pub class_cell: Option<u32>,
}

/// A `try` statement.
#[derive(Clone, Debug)]
pub struct Try {
    /// The guarded statements.
    pub body: Vec<Stmt>,
    /// The `except` clauses.
    pub handlers: Vec<Handler>,
    /// The `else` clause.
    pub otherwise: Vec<Stmt>,
    /// The `finally` clause.
    pub finally: Vec<Stmt>,
}

/// `except class as variable: body`
#[derive(Clone, Debug)]
pub struct Handler {
    /// The class or tuple of classes caught; none catches everything.
    pub class: Option<Expr>,
    /// Holds the exception, and is unbound afterwards.
    pub variable: Option<Variable>,
    /// The statements.
    pub body: Vec<Stmt>,
}

/// An import. Module names may contain dots.
#[derive(Clone, Debug)]
pub enum Import {
    /// `import module as variable`
    Module(Name, Variable),
    /// `from module import member as variable`
    Member(Name, Name, Variable),
    /// `from module import *`, at the top level only.
    All(Name),
}

/// Something that is assigned to or deleted.
#[derive(Clone, Debug)]
pub struct Target {
    /// What it is.
    pub kind: TargetKind,
    /// Its text.
    pub span: Span,
}

/// The kinds of target.
#[derive(Clone, Debug)]
pub enum TargetKind {
    /// A variable.
    Name(Variable),
    /// `object.name`
    Attribute(Box<Expr>, Name),
    /// `object[index]`, where the index may be a slice.
    Subscript(Box<Expr>, Box<Expr>),
    /// `a, *b, c`: the targets, and the position of the starred one.
    Unpack(Vec<Target>, Option<usize>),
}
