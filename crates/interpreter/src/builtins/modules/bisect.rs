//! `bisect`

use crate::builtins::{given, index_or, keyed};
use crate::{Args, Error, Interpreter, Module, Result, Value};

pub(super) static MODULE: Module = Module {
    name: "bisect",
    functions: table! {
        "bisect_left"(2..=4, "lo", "hi", "key") => |vm, args| {
            search(vm, args, &args[1], Tie::Before)
        },
        "bisect_right"(2..=4, "lo", "hi", "key") => |vm, args| {
            search(vm, args, &args[1], Tie::After)
        },
        "bisect"(2..=4, "lo", "hi", "key") => |vm, args| search(vm, args, &args[1], Tie::After),
        "insort_left"(2..=4, "lo", "hi", "key") => |vm, args| insert(vm, args, Tie::Before),
        "insort_right"(2..=4, "lo", "hi", "key") => |vm, args| insert(vm, args, Tie::After),
        "insort"(2..=4, "lo", "hi", "key") => |vm, args| insert(vm, args, Tie::After),
    },
    constants: &[],
};

/// Where an item goes among its equals.
#[derive(Clone, Copy)]
enum Tie {
    Before,
    After,
}

fn search(vm: &mut Interpreter, args: Args<'_>, target: &Value, tie: Tie) -> Result<Value> {
    let mut low = index_or(args.either(2, "lo"), 0)?;
    if low < 0 {
        return Err(Error::value_error("lo must be non-negative"));
    }
    let mut high = match index_or(given(args.either(3, "hi")), -1)? {
        -1 => vm.length_of(&args[0])?.to_index()?,
        high => high,
    };
    let key = given(args.keyword("key"));
    while low < high {
        let middle = low.midpoint(high);
        let item = vm.item(&args[0], &middle.into())?;
        let item = keyed(vm, key, &item)?;
        let goes_after = match tie {
            Tie::Before => vm.less(&item, target)?,
            Tie::After => !vm.less(target, &item)?,
        };
        (low, high) = if goes_after {
            (middle + 1, high)
        } else {
            (low, middle)
        };
    }
    Ok(low.into())
}

fn insert(vm: &mut Interpreter, args: Args<'_>, tie: Tie) -> Result<Value> {
    let target = keyed(vm, given(args.keyword("key")), &args[1])?;
    let position = search(vm, args, &target, tie)?;
    let insert = vm.attribute(&args[0], "insert")?;
    vm.call(&insert, &[position, args[1].clone()])
        .map(|_| Value::None)
}
