//! Internal to subproblem: exact evaluation of Python.
//!
//! An [`Interpreter`] runs one module. It is the reference for every other strategy, and knows
//! none of them: it offers each recurrence to a [`Compiler`](seam::Compiler) through [`seam`].

mod analysis;
pub mod builtins;
mod call;
mod dialect;
mod error;
mod eval;
mod exception;
mod function;
mod imports;
mod interpreter;
pub mod language;
pub mod life;
pub mod loops;
mod memo;
mod observer;
mod ops;
mod report;
pub mod seam;
mod stack;
mod value;
mod width;

pub use dialect::{Dialect, NumPyTypes, Summation};
pub use error::{Error, ErrorKind, Exception, Result};
pub use eval::{Flow, Frame};
pub use exception::ExceptionKind;
pub use function::{Function, Memoisation};
pub use imports::{Exports, Finder};
pub use interpreter::Interpreter;
pub use memo::{HandMadeMemo, Types};
pub use observer::Observer;
pub use ops::{Iter, Positions};
pub use report::{CacheDoubt, Cause, MemoDoubt, Reason, Report, Shortcut, Strategy};
pub use stack::deep;
pub use value::{
    Args, Attributes, Builtin, Class, Complex, Deque, Dict, DictKind, Dtype, Instance, Keyword,
    Lazy, List, Mapping, Members, Method, Module, Native, PackedRow, Pandas, Part, Queue, Range,
    Set, SharedBytes, Slice, Str, Table, Tracked, Tuple, Value, View, Wrapped, Wrapper,
};
