//! The modules of the standard library that programs may import.

mod bisect;
pub(super) mod collections;
mod combinatorics;
mod copy;
pub(super) mod counter;
mod declarations;
pub(super) mod enumeration;
mod fractions;
mod functools;
mod heapq;
pub(super) mod itertools;
mod math;
pub(crate) mod numpy;
mod operator;
mod real;
pub(super) mod record;
pub mod routines;
mod statistics;
pub(super) mod system;
mod time;

use super::names::lists;
use crate::{Error, Module, Result, Value};

/// A module, and what CPython's has beyond it.
struct Entry {
    module: &'static Module,
    /// The members that are refused; none if any unknown member is.
    lacks: Option<&'static str>,
}

const fn entry(module: &'static Module, lacks: Option<&'static str>) -> Entry {
    Entry { module, lacks }
}

/// The modules whose members need no import, as on LeetCode. An earlier one hides a later one.
static IMPLICIT: [Entry; 10] = [
    entry(
        &math::MODULE,
        Some("acosh asinh atanh cbrt erf erfc gamma lgamma nextafter remainder ulp"),
    ),
    entry(
        &functools::MODULE,
        Some(
            "GenericAlias RLock WRAPPER_ASSIGNMENTS WRAPPER_UPDATES cached_property get_cache_token \
             namedtuple partialmethod recursive_repr singledispatch singledispatchmethod \
             total_ordering update_wrapper",
        ),
    ),
    entry(&itertools::MODULE, Some("")),
    entry(
        &collections::MODULE,
        Some("ChainMap UserDict UserList UserString abc"),
    ),
    entry(&bisect::MODULE, Some("")),
    entry(
        &heapq::MODULE,
        Some("_heapify_max _heappop_max _heapreplace_max _siftdown _siftup"),
    ),
    entry(&declarations::TYPING, None),
    entry(&operator::MODULE, None),
    entry(&declarations::STRING, Some("Formatter Template capwords")),
    entry(&copy::MODULE, Some("Error dispatch_table error")),
];

static EXPLICIT: [&Module; 8] = [
    &statistics::MODULE,
    &time::MODULE,
    &fractions::MODULE,
    &enumeration::MODULE,
    &system::SYS,
    &system::THREADING,
    &declarations::DATACLASSES,
    &declarations::ABSTRACT,
];

/// Modules that templates import whether or not they use them. Only a use is refused.
static EMPTY: [Module; 17] = {
    const fn empty(name: &'static str) -> Module {
        Module {
            name,
            functions: &[],
            constants: &[],
        }
    }
    [
        empty("argparse"),
        empty("array"),
        empty("cmath"),
        empty("datetime"),
        empty("decimal"),
        empty("doctest"),
        empty("io"),
        empty("json"),
        empty("os"),
        empty("pathlib"),
        empty("pprint"),
        empty("queue"),
        empty("random"),
        empty("re"),
        empty("timeit"),
        empty("types"),
        empty("unittest"),
    ]
};

fn implicit_modules() -> impl Iterator<Item = &'static Module> {
    IMPLICIT.iter().map(|entry| entry.module)
}

pub(super) fn all() -> impl Iterator<Item = &'static Module> {
    implicit_modules().chain(EXPLICIT).chain(&EMPTY)
}

/// The module of this name.
pub fn import(name: &str) -> Result<&'static Module> {
    let mut modules = all().chain([&numpy::MODULE]);
    modules.find(|module| module.name == name).ok_or_else(|| {
        let refusal = Error::only_in_cpython(format!("the module `{name}`"));
        match name {
            "subproblem" => refusal
                .advising("that is for Python itself; here, write `from functools import cache`"),
            _ => refusal.suggesting(name, all().map(|module| module.name)),
        }
    })
}

/// A name that is there without an import. `bisect` and `copy` are both a module and a function:
/// the function stands for the two.
pub(super) fn implicit(name: &str) -> Option<Value> {
    let member = implicit_modules().find_map(|module| module.member(name));
    member.or_else(|| {
        implicit_modules()
            .chain([&system::SYS])
            .find(|module| module.name == name)
            .map(Value::Module)
    })
}

/// The module that a function of the same name stands for.
pub(super) fn namesake(function: &str) -> Option<&'static Module> {
    implicit_modules().find(|module| module.name == function)
}

pub(super) fn implicit_names() -> impl Iterator<Item = &'static str> {
    implicit_modules().flat_map(|module| module.names().chain([module.name]))
}

pub(super) fn lacks_implicit(name: &str) -> bool {
    IMPLICIT
        .iter()
        .any(|entry| entry.lacks.is_some_and(|names| lists(names, name)))
}

pub(super) fn missing_member(module: &Module, name: &str) -> Error {
    let entry = IMPLICIT
        .iter()
        .find(|entry| entry.module.name == module.name);
    let error = match entry.and_then(|entry| entry.lacks) {
        Some(names) if !lists(names, name) && !name.starts_with('_') => Error::attribute_error(
            format!("module '{}' has no attribute '{name}'", module.name),
        ),
        _ => Error::only_in_cpython(format!("`{}.{name}`", module.name)),
    };
    error.suggesting(name, module.names())
}
