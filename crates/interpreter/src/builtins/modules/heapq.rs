//! `heapq`. Programs can see the list, so items move exactly as in CPython.

use crate::builtins::container::sort::sort;
use crate::builtins::{MANY, flag, given, keyed};
use crate::{Args, Error, ExceptionKind, Interpreter, Iter, List, Module, Result, Value, width};

pub(super) static MODULE: Module = Module {
    name: "heapq",
    functions: table! {
        "heappush"(2..=2) => push,
        "heappop"(1..=1) => pop,
        "heapify"(1..=1) => heapify,
        "heapreplace"(2..=2) => |vm, args| replace_top(vm, heap(&args[0])?, args[1].clone()),
        "heappushpop"(2..=2) => push_pop,
        "nsmallest"(2..=3, "key") => |vm, args| best(vm, args, false),
        "nlargest"(2..=3, "key") => |vm, args| best(vm, args, true),
        "merge"(0..=MANY, "key", "reverse") => merge,
    },
    constants: &[],
};

fn heap(value: &Value) -> Result<&List> {
    match value {
        Value::List(list) => Ok(list),
        other => Err(Error::type_error(format!(
            "heap argument must be list, not {}",
            other.type_name()
        ))),
    }
}

fn empty() -> Error {
    Error::index_error("index out of range")
}

fn less(vm: &mut Interpreter, heap: &List, a: usize, b: usize) -> Result<bool> {
    let items = heap.borrow();
    let (a, b, length) = (items[a].clone(), items[b].clone(), items.len());
    drop(items);
    let less = vm.less(&a, &b)?;
    if heap.borrow().len() != length {
        return Err(Error::raise(
            ExceptionKind::RuntimeError,
            "list changed size during iteration",
        ));
    }
    Ok(less)
}

fn rise(vm: &mut Interpreter, heap: &List, top: usize, mut at: usize) -> Result<()> {
    while at > top && less(vm, heap, at, (at - 1) / 2)? {
        heap.borrow_mut().swap(at, (at - 1) / 2);
        at = (at - 1) / 2;
    }
    Ok(())
}

/// Moves an item all the way down along the smaller children, then up to its place.
fn sink(vm: &mut Interpreter, heap: &List, top: usize) -> Result<()> {
    let (length, mut at) = (heap.borrow().len(), top);
    while at < length / 2 {
        let left = 2 * at + 1;
        let child = left + usize::from(left + 1 < length && !less(vm, heap, left, left + 1)?);
        heap.borrow_mut().swap(at, child);
        at = child;
    }
    rise(vm, heap, top, at)
}

fn push(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let heap = heap(&args[0])?;
    let last = heap.borrow().len();
    vm.push(&mut heap.borrow_mut(), args[1].clone())?;
    rise(vm, heap, 0, last).map(|()| Value::None)
}

fn pop(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let heap = heap(&args[0])?;
    let last = heap.borrow_mut().pop().ok_or_else(empty)?;
    if heap.borrow().is_empty() {
        Ok(last)
    } else {
        replace_top(vm, heap, last)
    }
}

fn replace_top(vm: &mut Interpreter, heap: &List, item: Value) -> Result<Value> {
    let top = std::mem::replace(heap.borrow_mut().first_mut().ok_or_else(empty)?, item);
    sink(vm, heap, 0).map(|()| top)
}

fn push_pop(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let heap = heap(&args[0])?;
    match args[0].item_at(0) {
        Some(top) if vm.less(&top, &args[1])? => replace_top(vm, heap, args[1].clone()),
        _ => Ok(args[1].clone()),
    }
}

fn heapify(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let heap = heap(&args[0])?;
    let parents = heap.borrow().len() / 2;
    (0..parents)
        .rev()
        .try_for_each(|at| sink(vm, heap, at))
        .map(|()| Value::None)
}

fn best(vm: &mut Interpreter, args: Args<'_>, largest: bool) -> Result<Value> {
    let (count, mut items) = (width::count(args[0].to_index()?), vm.collect(&args[1])?);
    sort(vm, &mut items, given(args.either(2, "key")), largest)?;
    items.truncate(count);
    Ok(Value::list(items))
}

/// A source of `merge`, and its next item with the key of that, once it has been read.
struct Run {
    rest: Iter,
    head: Option<(Value, Value)>,
}

fn merge(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (key, reverse) = (
        given(args.keyword("key")).cloned(),
        flag(vm, args.keyword("reverse"))?,
    );
    let sources = crate::builtins::iterators::iterate_all(vm, &args)?;
    let mut runs: Vec<Run> = sources
        .into_iter()
        .map(|rest| Run { rest, head: None })
        .collect();
    Ok(Value::iterator("generator", move |vm| {
        let mut first: Option<(usize, Value)> = None;
        for (position, run) in runs.iter_mut().enumerate() {
            if run.head.is_none()
                && let Some(item) = run.rest.next(vm)?
            {
                run.head = Some((keyed(vm, key.as_ref(), &item)?, item));
            }
            let Some((rank, _)) = &run.head else { continue };
            let leads = match &first {
                None => true,
                Some((_, top)) if reverse => vm.less(top, rank)?,
                Some((_, top)) => vm.less(rank, top)?,
            };
            if leads {
                first = Some((position, rank.clone()));
            }
        }
        Ok(first
            .and_then(|(position, _)| runs[position].head.take())
            .map(|(_, item)| item))
    }))
}
