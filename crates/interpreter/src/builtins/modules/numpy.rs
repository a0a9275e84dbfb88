//! The functions of NumPy's that lowering knows, as the Python package imports them.
//!
//! The interpreter runs them only to explain a call that compiled code has answered, and only those
//! that have the value of one of Python's own.

use crate::builtins::lookup;
use crate::{Args, Error, Interpreter, Module, Result, Value};

/// They are in no list of modules, since only the package imports them.
pub static MODULE: Module = Module {
    name: "_numpy",
    functions: table! {
        "sqrt"(1..=1) => |vm, args| like("sqrt", vm, args),
        "exp"(1..=1) => |vm, args| like("exp", vm, args),
        "expm1"(1..=1) => |vm, args| like("expm1", vm, args),
        "log"(1..=1) => |vm, args| like("log", vm, args),
        "log2"(1..=1) => |vm, args| like("log2", vm, args),
        "log10"(1..=1) => |vm, args| like("log10", vm, args),
        "log1p"(1..=1) => |vm, args| like("log1p", vm, args),
        "absolute"(1..=1) => |vm, args| like("abs", vm, args),
        "fabs"(1..=1) => |vm, args| like("fabs", vm, args),
        "float64"(1..=1) => |vm, args| like("float", vm, args),
        "minimum"(2..=2) => |vm, args| like("min", vm, args),
        "maximum"(2..=2) => |vm, args| like("max", vm, args),
        "min"(1..=1) => |vm, args| like("min", vm, args),
        "max"(1..=1) => |vm, args| like("max", vm, args),
        "square"(1..=1) => |_, _| only_compiled("square"),
        "clip"(3..=3) => |_, _| only_compiled("clip"),
        "power"(2..=2) => |_, _| only_compiled("power"),
        "hypot"(2..=2) => |_, _| only_compiled("hypot"),
        "logaddexp"(2..=2) => |_, _| only_compiled("logaddexp"),
        "sum"(1..=1) => |_, _| only_compiled("sum"),
        "mean"(1..=1) => |_, _| only_compiled("mean"),
        "dot"(2..=2) => |_, _| only_compiled("dot"),
        "norm"(1..=1) => |_, _| only_compiled("linalg.norm"),
    },
    constants: &[],
};

fn like(name: &str, vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    match lookup(name).filter(|_| args.len() == 1 || args.iter().all(|arg| arg.length().is_none()))
    {
        Some(function) => vm.call(&function, &args),
        None => only_compiled(name),
    }
}

fn only_compiled(name: &str) -> Result<Value> {
    Err(Error::unsupported(format!(
        "explaining this use of `numpy.{name}`"
    )))
}
