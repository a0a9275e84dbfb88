//! The methods of `dict` and `OrderedDict`.

use std::rc::Rc;

use crate::builtins::{for_each, wrong_receiver};
use crate::{Args, Builtin, Dict, DictKind, Error, Interpreter, Part, Result, Table, Value, View};

/// About what a table needs for each entry.
pub const ENTRY_BYTES: usize = 48;

pub static METHODS: &[Builtin] = table! {
    "get"(2..=3) => get,
    "items"(1..=1) => |_, args| view(&args[0], Part::Items),
    "values"(1..=1) => |_, args| view(&args[0], Part::Values),
    "keys"(1..=1) => |_, args| view(&args[0], Part::Keys),
    "setdefault"(2..=3) => set_default,
    "pop"(2..=3) => pop,
    "popitem"(1..=1) => |vm, args| pop_item(vm, &args[0], true),
    "clear"(1..=1) => clear,
    "copy"(1..=1) => |_, args| Ok(copy(this(&args[0])?)),
    "update"(1..=2, "**") => |vm, args| {
        fill(vm, &args[0], Args { positional: &args[1..], ..args }).map(|()| Value::None)
    },
};

pub static ORDERED_METHODS: &[Builtin] = table! {
    "move_to_end"(2..=3, "last") => move_to_end,
    "popitem"(1..=2, "last") => |vm, args| {
        at_end(vm, args, 1).and_then(|last| pop_item(vm, &args[0], last))
    },
};

/// `dict.fromkeys`, whose first argument is the class.
pub static FROM_KEYS: Builtin = Builtin::new("fromkeys", 2..=3, |vm, args| {
    let (dict, value) = (
        vm.call(&args[0], &[])?,
        args.get(2).cloned().unwrap_or_default(),
    );
    for_each(vm, &args[1], |vm, key| {
        insert(vm, this(&dict)?, key, value.clone())
    })?;
    Ok(dict)
});

pub fn this(value: &Value) -> Result<&Rc<Dict>> {
    match value {
        Value::Dict(dict) => Ok(dict),
        other => Err(wrong_receiver("dict", other)),
    }
}

pub fn insert(vm: &Interpreter, dict: &Dict, key: Value, value: Value) -> Result<()> {
    let table = &mut dict.borrow_mut().table;
    vm.reserve(table.len(), ENTRY_BYTES)?;
    table.insert(key, value).map(drop)
}

/// A snapshot, which may be used while the program runs.
pub fn entries(dict: &Dict) -> Vec<(Value, Value)> {
    dict.borrow()
        .table
        .iter()
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

pub fn copy(dict: &Dict) -> Value {
    let mapping = dict.borrow().clone();
    Value::dict_of_kind(mapping.table, mapping.kind)
}

pub fn construct(vm: &mut Interpreter, kind: DictKind, args: Args<'_>) -> Result<Value> {
    let dict = Value::dict_of_kind(Table::default(), kind);
    fill(vm, &dict, args)?;
    Ok(dict)
}

fn fill(vm: &mut Interpreter, dict: &Value, args: Args<'_>) -> Result<()> {
    let dict = this(dict)?;
    args.iter()
        .try_for_each(|source| update(vm, dict, source))?;
    args.keywords
        .iter()
        .try_for_each(|(name, value)| insert(vm, dict, (**name).into(), value.clone()))
}

/// Adds the entries of a dict, or of an iterable of pairs.
pub fn update(vm: &mut Interpreter, dict: &Dict, source: &Value) -> Result<()> {
    if let Value::Dict(source) = source {
        return entries(source)
            .into_iter()
            .try_for_each(|(key, value)| insert(vm, dict, key, value));
    }
    let mut position = 0;
    for_each(vm, source, |vm, pair| {
        let element = || format!("dictionary update sequence element #{position}");
        if !pair.is_iterable() {
            return Err(Error::type_error(format!(
                "cannot convert {} to a sequence",
                element()
            )));
        }
        let [key, value] = <[Value; 2]>::try_from(vm.collect(&pair)?).map_err(|items| {
            Error::value_error(format!(
                "{} has length {}; 2 is required",
                element(),
                items.len()
            ))
        })?;
        position += 1;
        insert(vm, dict, key, value)
    })
}

/// `left | right`. A `defaultdict` or `OrderedDict` on either side gives its class to the result.
pub fn merged(left: &Dict, right: &Dict) -> Result<Value> {
    let (left, right) = (left.borrow(), right.borrow());
    let mut kinds = [&left.kind, &right.kind].into_iter();
    let kind = kinds.find(|kind| matches!(kind, DictKind::Default(_) | DictKind::Ordered));
    let mut table = left.table.clone();
    for (key, value) in right.table.iter() {
        table.insert(key.clone(), value.clone())?;
    }
    Ok(Value::dict_of_kind(
        table,
        kind.cloned().unwrap_or_default(),
    ))
}

fn view(dict: &Value, part: Part) -> Result<Value> {
    Ok(Value::View(Rc::new(View {
        dict: Rc::clone(this(dict)?),
        part,
    })))
}

fn get(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mapping = this(&args[0])?.borrow();
    Ok(mapping
        .table
        .get(&args[1])?
        .or(args.get(2))
        .cloned()
        .unwrap_or_default())
}

fn set_default(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (dict, value) = (this(&args[0])?, get(vm, args)?);
    if !vm.contains(&args[0], &args[1])? {
        insert(vm, dict, args[1].clone(), value.clone())?;
    }
    Ok(value)
}

fn pop(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let removed = this(&args[0])?.borrow_mut().table.remove(&args[1])?;
    removed
        .map(|(_, value)| value)
        .or_else(|| args.get(2).cloned())
        .ok_or_else(|| vm.key_error(&args[1]))
}

fn pop_item(vm: &mut Interpreter, dict: &Value, last: bool) -> Result<Value> {
    let pop = if last {
        Table::pop_last
    } else {
        Table::pop_first
    };
    let entry = pop(&mut this(dict)?.borrow_mut().table);
    let prefix = if dict.type_name() == "OrderedDict" {
        ""
    } else {
        "popitem(): "
    };
    let (key, value) =
        entry.ok_or_else(|| vm.key_error(&format!("{prefix}dictionary is empty").into()))?;
    Ok(Value::tuple([key, value]))
}

fn clear(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    this(&args[0])?.borrow_mut().table.clear();
    Ok(Value::None)
}

fn at_end(vm: &mut Interpreter, args: Args<'_>, position: usize) -> Result<bool> {
    args.either(position, "last")
        .map_or(Ok(true), |last| vm.truth(last))
}

fn move_to_end(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (dict, last) = (this(&args[0])?, at_end(vm, args, 2)?);
    let end = match last {
        true => dict.borrow().table.keys().next_back().cloned(),
        false => dict.borrow().table.keys().next().cloned(),
    };
    if end.is_some_and(|end| end.same_key(&args[1])) {
        return Ok(Value::None);
    }
    let removed = dict.borrow_mut().table.remove(&args[1])?;
    let (key, value) = removed.ok_or_else(|| vm.key_error(&args[1]))?;
    let table = &mut dict.borrow_mut().table;
    let overtaking = if last { 0 } else { table.len() };
    table.insert(key, value)?;
    for _ in 0..overtaking {
        if let Some((key, value)) = table.pop_first() {
            table.insert(key, value)?;
        }
    }
    Ok(Value::None)
}
