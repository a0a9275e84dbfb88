//! Internal to subproblem: Python text to a checked tree.
//!
//! A [`Module`] owns the source text and the table of global names. Each piece of text given to it
//! (the file, then any number of calls or doctest examples) becomes a [`Function`] with no
//! parameters, in which every name is resolved and every node has a [`Span`].

mod convert;
mod diagnosis;
mod encoding;
mod error;
mod expr;
mod folding;
mod function;
mod intrinsic;
mod module;
mod nesting;
mod operator;
mod source;
mod stmt;
mod walk;

pub use convert::Namespace;
pub use error::{Error, ErrorKind};
pub use expr::{
    Argument, Call, Clause, Collection, Comprehension, Constant, DictItem, Expr, ExprKind,
    FormatField, FormatPart, Reducer, Reduction,
};
pub use folding::UNFOLDED_SET_ITEMS;
pub use function::{
    Capture, Cell, Function, FunctionId, FunctionKind, GlobalId, Name, Outer, Parameter,
    Parameters, Place, Variable,
};
pub use intrinsic::Intrinsic;
pub use module::{MAX_NESTING, MAX_SOURCE_BYTES, Module};
pub use operator::{BinaryOp, BoolOp, CompareOp, Conversion, UnaryOp};
pub use source::{Location, SourceMap, Span};
pub use stmt::{Branch, Class, Handler, Import, Stmt, StmtKind, Target, TargetKind, Try};
pub use walk::Node;
