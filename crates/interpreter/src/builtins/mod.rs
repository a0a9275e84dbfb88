//! Builtin functions, methods, modules, arithmetic and formatting.
//!
//! Each builtin is one row of a `table!`. None needs to be marked pure or impure: whatever it
//! changes, the input and output included, is [`Tracked`](crate::Tracked).

/// A `&[Builtin]` from rows of the form `"name"(arity, "keyword"...) => code`.
macro_rules! table {
    ($($name:literal($arity:expr $(, $keyword:literal)*) => $run:expr,)*) => {{
        // A builtin's address is its identity, and only a named static has just one.
        static ROWS: [$crate::Builtin; [$($name),*].len()] =
            [$($crate::Builtin::new($name, $arity, $run).with_keywords(&[$($keyword),*]),)*];
        &ROWS
    }};
}

mod container;
mod functions;
mod iterators;
mod modules;
mod names;
mod number;
mod operators;
mod special;
mod text;
mod types;

pub(crate) use container::deque::iterator as deque_iterator;
pub(crate) use container::set::update as update_set;
pub(crate) use modules::enumeration::{class_method, make_members};
pub(crate) use modules::numpy;
pub use modules::numpy::{METHODS as NUMPY_METHODS, MODULE as NUMPY, TOLERANCES};
pub(crate) use modules::record::{is_record, make_fields, record_class};
pub use modules::{import, routines};
pub use names::{attribute, implicit_import, lookup, method, names, qualified_name, unknown_name};
pub(crate) use names::{is_refused, lists, refused_keywords};
pub(crate) use number::float::decompose;
pub use operators::{binary, in_place, unary};
pub(crate) use text::bytes::bytes;
pub use text::format::format_field;
pub use text::repr::repr;

use crate::{Args, Error, Interpreter, Result, Value};

/// The end of the arity of a builtin that takes any number of arguments.
const MANY: usize = usize::MAX;

/// An optional argument, for which `None` means the same as leaving it out.
fn given(argument: Option<&Value>) -> Option<&Value> {
    argument.filter(|value| !matches!(value, Value::None))
}

/// An argument that must be given, by position or by name.
fn required<'a>(args: Args<'a>, position: usize, name: &str) -> Result<&'a Value> {
    let missing = || Error::type_error(format!("missing required argument '{name}'"));
    args.either(position, name).ok_or_else(missing)
}

/// An optional integer argument.
fn index_or(argument: Option<&Value>, default: i64) -> Result<i64> {
    argument.map_or(Ok(default), Value::to_index)
}

/// An optional flag, which is off unless given.
fn flag(vm: &mut Interpreter, argument: Option<&Value>) -> Result<bool> {
    argument.map_or(Ok(false), |value| vm.truth(value))
}

/// An item as it is seen through an optional `key` function.
fn keyed(vm: &mut Interpreter, key: Option<&Value>, item: &Value) -> Result<Value> {
    key.map_or_else(
        || Ok(item.clone()),
        |key| vm.call(key, std::slice::from_ref(item)),
    )
}

/// The error for a method that was taken from its type and given a value of another.
fn wrong_receiver(expected: &str, found: &Value) -> Error {
    let found = found.type_name();
    Error::type_error(format!(
        "descriptor for '{expected}' objects doesn't apply to a '{found}' object"
    ))
}

/// Runs `each` on every item of an iterable.
fn for_each(
    vm: &mut Interpreter,
    iterable: &Value,
    mut each: impl FnMut(&mut Interpreter, Value) -> Result<()>,
) -> Result<()> {
    let mut items = vm.iterate(iterable)?;
    while let Some(item) = items.next(vm)? {
        each(vm, item)?;
    }
    Ok(())
}
