//! `collections.deque`.

use std::cell::RefMut;
use std::rc::Rc;

use super::sequence;
use crate::builtins::{for_each, given, index_or, wrong_receiver};
use crate::{Args, Builtin, Deque, Error, ExceptionKind, Interpreter, Queue, Result, Value, width};

pub static METHODS: &[Builtin] = table! {
    "append"(2..=2) => |vm, args| {
        add(vm, this(&args[0])?, End::Right, args[1].clone()).map(|()| Value::None)
    },
    "popleft"(1..=1) => |_, args| moving(this(&args[0])?).items.pop_front().ok_or_else(empty),
    "pop"(1..=1) => |_, args| moving(this(&args[0])?).items.pop_back().ok_or_else(empty),
    "appendleft"(2..=2) => |vm, args| {
        add(vm, this(&args[0])?, End::Left, args[1].clone()).map(|()| Value::None)
    },
    "extend"(2..=2) => |vm, args| extend(vm, this(&args[0])?, &args[1]).map(|()| Value::None),
    "extendleft"(2..=2) => |vm, args| {
        add_all(vm, this(&args[0])?, End::Left, &args[1]).map(|()| Value::None)
    },
    "clear"(1..=1) => clear,
    "copy"(1..=1) => |_, args| Ok(Value::deque(this(&args[0])?.borrow().clone())),
    "insert"(3..=3) => insert,
    "remove"(2..=2) => remove,
    "reverse"(1..=1) => reverse,
    "rotate"(1..=2) => rotate,
};

#[derive(Clone, Copy)]
enum End {
    Left,
    Right,
}

fn this(value: &Value) -> Result<&Deque> {
    match value {
        Value::Deque(deque) => Ok(deque),
        other => Err(wrong_receiver("collections.deque", other)),
    }
}

fn moving(deque: &Deque) -> RefMut<'_, Queue> {
    let mut queue = deque.borrow_mut();
    queue.moves += 1;
    queue
}

pub fn iterator(deque: &Rc<Deque>, is_reversed: bool) -> Value {
    let queue = deque.borrow();
    let (moves, mut positions) = (queue.moves, 0..queue.items.len());
    let (deque, open) = (Rc::clone(deque), Rc::downgrade(&queue.iterators));
    Value::iterator("_deque_iterator", move |_| {
        // Naming it makes the closure own it.
        let _open = &open;
        let queue = deque.borrow();
        let has_ended = is_reversed && positions.start == positions.end;
        if queue.moves != moves && !has_ended {
            return Err(Error::raise(
                ExceptionKind::RuntimeError,
                "deque mutated during iteration",
            ));
        }
        let position = match is_reversed {
            true => positions.next_back(),
            false => positions.next(),
        };
        Ok(position.and_then(|at| queue.items.get(at).cloned()))
    })
}

fn empty() -> Error {
    Error::index_error("pop from an empty deque")
}

fn change(args: Args<'_>, edit: impl FnOnce(&mut Queue)) -> Result<Value> {
    edit(&mut moving(this(&args[0])?));
    Ok(Value::None)
}

fn clear(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    if this(&args[0])?.borrow().items.is_empty() {
        return Ok(Value::None);
    }
    change(args, |queue| queue.items.clear())
}

/// CPython swaps the items where they are, so its iterators go on.
fn reverse(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut queue = this(&args[0])?.borrow_mut();
    queue.items.make_contiguous().reverse();
    Ok(Value::None)
}

pub fn construct(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let limit = given(args.either(1, "maxlen")).map(|limit| {
        width::exact(limit.to_index()?)?
            .ok_or_else(|| Error::value_error("maxlen must be non-negative"))
    });
    let deque = bounded(Vec::new(), limit.transpose()?);
    if let Some(iterable) = args.either(0, "iterable") {
        extend(vm, this(&deque)?, iterable)?;
    }
    Ok(deque)
}

/// A deque of the last `limit` items.
pub fn bounded(mut items: Vec<Value>, limit: Option<usize>) -> Value {
    items.drain(..limit.map_or(0, |limit| items.len().saturating_sub(limit)));
    Value::deque(Queue {
        items: items.into(),
        limit,
        ..Queue::default()
    })
}

fn add(vm: &Interpreter, deque: &Deque, end: End, item: Value) -> Result<()> {
    let Queue { items, limit, .. } = &mut *moving(deque);
    vm.reserve(items.len(), size_of::<Value>())?;
    match end {
        End::Left => items.push_front(item),
        End::Right => items.push_back(item),
    }
    if limit.is_some_and(|limit| items.len() > limit) {
        match end {
            End::Left => items.pop_back(),
            End::Right => items.pop_front(),
        };
    }
    Ok(())
}

fn add_all(vm: &mut Interpreter, deque: &Deque, end: End, iterable: &Value) -> Result<()> {
    let iterable = match iterable {
        // It may be the very deque that grows.
        Value::Deque(_) => Value::list(vm.collect(iterable)?),
        _ => iterable.clone(),
    };
    for_each(vm, &iterable, |vm, item| add(vm, deque, end, item))
}

pub fn extend(vm: &mut Interpreter, deque: &Deque, iterable: &Value) -> Result<()> {
    add_all(vm, deque, End::Right, iterable)
}

fn insert(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let length = vm.len(&args[0])?;
    if this(&args[0])?.borrow().limit == Some(length) {
        return Err(Error::index_error("deque already at its maximum size"));
    }
    let position = sequence::insertion_point(&args[1], length)?;
    change(args, |queue| queue.items.insert(position, args[2].clone()))
}

fn remove(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let position =
        sequence::position(vm, args)?.ok_or_else(|| sequence::absent(vm, &args[0], &args[1]))?;
    change(args, |queue| drop(queue.items.remove(position)))
}

fn rotate(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let steps = index_or(args.get(1), 1)?;
    if this(&args[0])?.borrow().items.len() < 2 {
        return Ok(Value::None);
    }
    change(args, |queue| {
        let steps = steps.rem_euclid(queue.items.len() as i64);
        queue.items.rotate_right(steps as usize);
    })
}
