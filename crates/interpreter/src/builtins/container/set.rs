//! The methods and operators of `set` and `frozenset`.
//!
//! The order of a result, and which of two equal members it keeps, depend on which operand is
//! copied and which is iterated. Each operation here makes the choices that CPython 3.11 does.

use std::rc::Rc;

use subproblem_syntax::BinaryOp::{self, BitAnd, BitOr, BitXor, Sub};

use super::dict::ENTRY_BYTES;
use crate::builtins::{MANY, for_each, wrong_receiver};
use crate::{Args, Builtin, DictKind, Interpreter, Members, Part, Result, Set, Value, View};

/// The methods that only a mutable set has.
pub static CHANGES: &[Builtin] = table! {
    "add"(2..=2) => |vm, args| {
        insert(vm, &mut mutable(&args[0])?.borrow_mut(), args[1].clone()).map(|()| Value::None)
    },
    "remove"(2..=2) => remove,
    "discard"(2..=2) => |_, args| discard(args).map(|_| Value::None),
    "pop"(1..=1) => pop,
    "clear"(1..=1) => |_, args| {
        mutable(&args[0])?.borrow_mut().replace(Members::default());
        Ok(Value::None)
    },
    "update"(1..=MANY) => |vm, args| update_all(vm, BitOr, args),
    "intersection_update"(1..=MANY) => |vm, args| {
        let common = combined(vm, BitAnd, &args)?;
        mutable(&args[0])?.borrow_mut().replace(common.borrow().clone());
        Ok(Value::None)
    },
    "difference_update"(1..=MANY) => |vm, args| update_all(vm, Sub, args),
    "symmetric_difference_update"(2..=2) => |vm, args| update_all(vm, BitXor, args),
};

pub static QUERIES: &[Builtin] = table! {
    "copy"(1..=1) => |vm, args| match &args[0] {
        frozen @ Value::FrozenSet(_) => Ok(frozen.clone()),
        _ => combine_all(vm, BitOr, &args),
    },
    "union"(1..=MANY) => |vm, args| combine_all(vm, BitOr, &args),
    "intersection"(1..=MANY) => |vm, args| combine_all(vm, BitAnd, &args),
    "difference"(1..=MANY) => |vm, args| combine_all(vm, Sub, &args),
    "symmetric_difference"(2..=2) => |vm, args| combine_all(vm, BitXor, &args),
    "isdisjoint"(2..=2) => is_disjoint,
    "issubset"(2..=2) => |vm, args| is_subset(vm, &args[0], &args[1]),
    "issuperset"(2..=2) => is_superset,
};

fn mutable(value: &Value) -> Result<&Rc<Set>> {
    match value {
        Value::Set(set) => Ok(set),
        other => Err(wrong_receiver("set", other)),
    }
}

fn any_set(value: &Value) -> Option<&Rc<Set>> {
    match value {
        Value::Set(set) | Value::FrozenSet(set) => Some(set),
        _ => None,
    }
}

fn receiver(value: &Value) -> Result<&Rc<Set>> {
    any_set(value).ok_or_else(|| wrong_receiver("set", value))
}

fn is_plain_dict(value: &Value) -> bool {
    matches!(value, Value::Dict(dict) if matches!(dict.borrow().kind, DictKind::Plain))
}

fn set_like_view(value: &Value) -> Option<&View> {
    match value {
        Value::View(view) if view.part != Part::Values => Some(view),
        _ => None,
    }
}

fn insert(vm: &Interpreter, members: &mut Members, item: Value) -> Result<()> {
    vm.reserve(members.len(), ENTRY_BYTES)?;
    members.insert(item)
}

/// Python's `set(iterable)`.
pub fn gather(vm: &mut Interpreter, iterable: Option<&Value>) -> Result<Rc<Set>> {
    let set = Rc::default();
    iterable.map_or(Ok(()), |items| update(vm, BitOr, &set, items))?;
    Ok(set)
}

/// Any iterable as a set, to be read only.
fn as_set(vm: &mut Interpreter, iterable: &Value) -> Result<Rc<Set>> {
    match any_set(iterable) {
        Some(set) => Ok(Rc::clone(set)),
        None => gather(vm, Some(iterable)),
    }
}

/// Whether the set operators apply: to two sets, or to a dict's view and any iterable.
pub fn are_operands(left: &Value, right: &Value) -> bool {
    any_set(left).and(any_set(right)).is_some()
        || set_like_view(left).or(set_like_view(right)).is_some()
}

/// `left op right`, for values that [`are_operands`].
pub fn combine(vm: &mut Interpreter, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    let views = (set_like_view(left), set_like_view(right));
    let result = match (op, views) {
        (_, (None, None)) => return combine_all(vm, op, &[left.clone(), right.clone()]),
        (BitAnd, (Some(_), _)) => intersect_view(vm, left, right)?,
        (BitAnd, _) => intersect_view(vm, right, left)?,
        (BitXor, (Some(first), Some(second)))
            if first.part == Part::Items && second.part == Part::Items =>
        {
            let result = Members::shared(filtered(vm, right, left, false)?);
            for_each(vm, left, |vm, item| match vm.contains(right, &item)? {
                true => Ok(()),
                false => insert(vm, &mut result.borrow_mut(), item),
            })?;
            result
        }
        (_, (view, _)) => {
            let keys = view.filter(|view| view.part == Part::Keys);
            let dict = keys.map(|view| Value::Dict(Rc::clone(&view.dict)));
            let result = gather(vm, Some(dict.as_ref().unwrap_or(left)))?;
            update(vm, op, &result, right)?;
            result
        }
    };
    Ok(Value::Set(result))
}

fn intersect_view(vm: &mut Interpreter, view: &Value, other: &Value) -> Result<Rc<Set>> {
    let is_shorter = view.length() < other.length();
    Ok(Members::shared(match other {
        Value::Set(set) if view.length() <= other.length() => intersection(vm, set, view)?,
        _ if is_shorter && set_like_view(other).is_some() => filtered(vm, view, other, true)?,
        _ => filtered(vm, other, view, true)?,
    }))
}

/// The `items` for which `item in container` is `wanted`.
fn filtered(
    vm: &mut Interpreter,
    items: &Value,
    container: &Value,
    wanted: bool,
) -> Result<Members> {
    let mut result = Members::default();
    for_each(vm, items, |vm, item| {
        if vm.contains(container, &item)? == wanted {
            insert(vm, &mut result, item)?;
        }
        Ok(())
    })?;
    Ok(result)
}

fn combine_all(vm: &mut Interpreter, op: BinaryOp, operands: &[Value]) -> Result<Value> {
    let result = combined(vm, op, operands)?;
    Ok(match operands[0] {
        Value::FrozenSet(_) => Value::FrozenSet(result),
        _ => Value::Set(result),
    })
}

/// A new set, from a set and any iterables.
fn combined(vm: &mut Interpreter, op: BinaryOp, operands: &[Value]) -> Result<Rc<Set>> {
    let first = receiver(&operands[0])?;
    let (result, rest) = match (op, &operands[1..]) {
        (BitAnd, [second, rest @ ..]) => (Members::shared(intersection(vm, first, second)?), rest),
        // It is cheaper to remove from a copy only if few members go.
        (Sub, [second, rest @ ..])
            if (any_set(second).is_some() || is_plain_dict(second))
                && Some(first.borrow().len() / 4) <= second.length() =>
        {
            (
                Members::shared(filtered(vm, &operands[0], second, false)?),
                rest,
            )
        }
        (BitXor, [second]) => (gather(vm, Some(second))?, &operands[..1]),
        (_, rest) => (gather(vm, operands.first())?, rest),
    };
    for other in rest {
        if op != BitOr || !other.is(&operands[0]) {
            update(vm, op, &result, other)?;
        }
    }
    Ok(result)
}

fn intersection(vm: &mut Interpreter, set: &Rc<Set>, other: &Value) -> Result<Members> {
    let Some(other) = any_set(other) else {
        let (mut common, mut items) = (Members::default(), vm.iterate(other)?);
        while let Some(item) = items.next(vm)? {
            if set.borrow().contains(&item)? {
                common.insert(item)?;
                if common.len() >= set.borrow().len() {
                    break;
                }
            }
        }
        return Ok(common);
    };
    let (mut large, mut small) = (set.borrow(), other.borrow());
    if Rc::ptr_eq(set, other) {
        return Ok(large.copy());
    } else if small.len() > large.len() {
        (large, small) = (small, large);
    }
    Members::of(small.keys().filter(|key| large.has_member(key)).cloned())
}

/// `set op= other`, where `other` is any iterable.
pub fn update(vm: &mut Interpreter, op: BinaryOp, set: &Rc<Set>, other: &Value) -> Result<()> {
    match (op, any_set(other)) {
        (BitAnd, _) => {
            let common = intersection(vm, set, other)?;
            set.borrow_mut().replace(common);
        }
        (BitOr, Some(other)) if Rc::ptr_eq(set, other) => {}
        (_, Some(other)) if Rc::ptr_eq(set, other) => set.borrow_mut().replace(Members::default()),
        (BitOr, Some(other)) => {
            vm.reserve(set.borrow().len() + other.borrow().len(), ENTRY_BYTES)?;
            set.borrow_mut().merge(&other.borrow())?;
        }
        (BitOr, None) => {
            if is_plain_dict(other) {
                set.borrow_mut().reserve(other.length().unwrap_or(0));
            }
            for_each(vm, other, |vm, item| {
                insert(vm, &mut set.borrow_mut(), item)
            })?;
        }
        (Sub, larger) => {
            let common = match larger {
                Some(larger) if larger.borrow().len() > set.borrow().len() => {
                    Some(Value::Set(Members::shared(intersection(vm, set, other)?)))
                }
                _ => None,
            };
            for_each(vm, common.as_ref().unwrap_or(other), |_, item| {
                set.borrow_mut().remove(&item).map(drop)
            })?;
            set.borrow_mut().tidy();
        }
        _ => {
            let distinct = match is_plain_dict(other) {
                true => other.clone(),
                false => Value::FrozenSet(as_set(vm, other)?),
            };
            for_each(vm, &distinct, |vm, item| {
                let members = &mut set.borrow_mut();
                if !members.remove(&item)? {
                    insert(vm, members, item)?;
                }
                Ok(())
            })?;
        }
    }
    Ok(())
}

fn update_all(vm: &mut Interpreter, op: BinaryOp, args: Args<'_>) -> Result<Value> {
    let set = mutable(&args[0])?;
    args[1..]
        .iter()
        .try_for_each(|other| update(vm, op, set, other))?;
    Ok(Value::None)
}

fn is_disjoint(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let set = receiver(&args[0])?;
    if let Some(other) = any_set(&args[1]) {
        return Ok(set.borrow().is_disjoint(&other.borrow()).into());
    }
    all_are(vm, &args[1], set, false)
}

fn is_superset(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    match any_set(&args[1]) {
        Some(_) => is_subset(vm, &args[1], &args[0]),
        None => all_are(vm, &args[1], receiver(&args[0])?, true),
    }
}

/// Whether `item in set` is `wanted` for every item. It takes none after the first that fails.
fn all_are(vm: &mut Interpreter, iterable: &Value, set: &Set, wanted: bool) -> Result<Value> {
    let mut items = vm.iterate(iterable)?;
    while let Some(item) = items.next(vm)? {
        if set.borrow().contains(&item)? != wanted {
            return Ok(false.into());
        }
    }
    Ok(true.into())
}

fn is_subset(vm: &mut Interpreter, part: &Value, whole: &Value) -> Result<Value> {
    let (part, whole) = (as_set(vm, part)?, as_set(vm, whole)?);
    Ok(part.borrow().is_subset(&whole.borrow()).into())
}

/// Whether the item was there. A set stands for the frozenset that equals it.
fn discard(args: Args<'_>) -> Result<bool> {
    let item = match &args[1] {
        Value::Set(set) => Value::FrozenSet(Members::shared(set.borrow().clone())),
        other => other.clone(),
    };
    mutable(&args[0])?.borrow_mut().remove(&item)
}

fn remove(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    if discard(args)? {
        Ok(Value::None)
    } else {
        Err(vm.key_error(&args[1]))
    }
}

fn pop(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let member = mutable(&args[0])?.borrow_mut().pop();
    member.ok_or_else(|| vm.key_error(&"pop from an empty set".into()))
}
