//! `collections.Counter`

use subproblem_syntax::BinaryOp;

use crate::builtins::container::{dict, sort};
use crate::builtins::{for_each, functions, given};
use crate::{Args, Builtin, Dict, DictKind, Interpreter, Result, Table, Value, width};

pub static METHODS: &[Builtin] = table! {
    "most_common"(1..=2, "n") => most_common,
    "elements"(1..=1) => elements,
    "total"(1..=1) => total,
    "update"(1..=2, "**") => |vm, args| tally(vm, BinaryOp::Add, &args[0], args.get(1), args),
    "subtract"(1..=2, "**") => |vm, args| tally(vm, BinaryOp::Sub, &args[0], args.get(1), args),
};

const ZERO: Value = Value::Int(0);

pub fn is_counter(value: &Value) -> bool {
    matches!(value, Value::Dict(dict) if matches!(dict.borrow().kind, DictKind::Counter))
}

pub fn empty() -> Value {
    Value::dict_of_kind(Table::default(), DictKind::Counter)
}

pub(super) fn construct(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let counter = empty();
    tally(vm, BinaryOp::Add, &counter, args.first(), args)?;
    Ok(counter)
}

fn count_of(counter: &Value, key: &Value) -> Result<Value> {
    Ok(dict::this(counter)?
        .borrow()
        .table
        .get(key)?
        .cloned()
        .unwrap_or(ZERO))
}

/// Adds or subtracts the items of `source`, or its counts if it is a dict, and then the keywords.
fn tally(
    vm: &mut Interpreter,
    op: BinaryOp,
    counter: &Value,
    source: Option<&Value>,
    args: Args<'_>,
) -> Result<Value> {
    let counts = dict::this(counter)?;
    let adjust = |vm: &mut Interpreter, key: Value, change: &Value| {
        let count = vm.binary(op, &count_of(counter, &key)?, change)?;
        dict::insert(vm, counts, key, count)
    };
    match given(source) {
        // Copied rather than added to zero, which would turn `True` into `1`.
        Some(source @ Value::Dict(_)) if op == BinaryOp::Add && counter.length() == Some(0) => {
            dict::update(vm, counts, source)?;
        }
        Some(Value::Dict(source)) => {
            dict::entries(source)
                .into_iter()
                .try_for_each(|(key, change)| adjust(vm, key, &change))?;
        }
        Some(items) => for_each(vm, items, |vm, key| adjust(vm, key, &Value::Int(1)))?,
        None => {}
    }
    args.keywords
        .iter()
        .try_for_each(|(name, change)| adjust(vm, (**name).into(), change))?;
    Ok(Value::None)
}

pub fn combine(vm: &mut Interpreter, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    Ok(Value::dict_of_kind(
        combined_table(vm, op, left, right)?,
        DictKind::Counter,
    ))
}

/// `left op= right`. The keys that stay keep their places, so an iterator over `left` can go on.
pub fn combine_in_place(
    vm: &mut Interpreter,
    op: BinaryOp,
    left: &Value,
    right: &Value,
) -> Result<()> {
    let counts = dict::this(left)?;
    for key in vm.collect(if op == BinaryOp::BitAnd { left } else { right })? {
        let (a, b) = (count_of(left, &key)?, count_of(right, &key)?);
        let count = match op {
            BinaryOp::BitOr if vm.less(&a, &b)? => b,
            BinaryOp::BitAnd if vm.less(&b, &a)? => b,
            BinaryOp::BitOr | BinaryOp::BitAnd => continue,
            _ => vm.binary(op, &a, &b)?,
        };
        dict::insert(vm, counts, key, count)?;
    }
    for (key, count) in dict::entries(counts) {
        if !vm.less(&ZERO, &count)? {
            counts.borrow_mut().table.remove(&key)?;
        }
    }
    Ok(())
}

/// The counts of `left op right` that are positive.
fn combined_table(
    vm: &mut Interpreter,
    op: BinaryOp,
    left: &Value,
    right: &Value,
) -> Result<Table<Value>> {
    let mut table = Table::default();
    for key in [vm.collect(left)?, vm.collect(right)?].concat() {
        let (a, b) = (count_of(left, &key)?, count_of(right, &key)?);
        let count = match op {
            BinaryOp::BitOr | BinaryOp::BitAnd if vm.less(&a, &b)? == (op == BinaryOp::BitOr) => b,
            BinaryOp::BitOr | BinaryOp::BitAnd => a,
            _ => vm.binary(op, &a, &b)?,
        };
        if vm.less(&ZERO, &count)? {
            table.insert(key, count)?;
        }
    }
    Ok(table)
}

pub fn most_common_first(vm: &mut Interpreter, counts: &Dict) -> Result<Vec<(Value, Value)>> {
    static COUNT: Builtin =
        Builtin::new("count", 1..=1, |vm, args| vm.item(&args[0], &Value::Int(1)));
    let mut pairs = dict::entries(counts)
        .into_iter()
        .map(|(key, count)| Value::tuple([key, count]))
        .collect();
    sort::sort(vm, &mut pairs, Some(&Value::Builtin(&COUNT)), true)?;
    Ok(pairs
        .iter()
        .filter_map(|pair| pair.item_at(0).zip(pair.item_at(1)))
        .collect())
}

fn most_common(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let most = width::count(crate::builtins::index_or(
        given(args.either(1, "n")),
        i64::MAX,
    )?);
    let entries = most_common_first(vm, dict::this(&args[0])?)?
        .into_iter()
        .take(most);
    Ok(Value::list(
        entries
            .map(|(key, count)| Value::tuple([key, count]))
            .collect(),
    ))
}

/// Each count is read when its key is reached.
fn elements(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (counter, mut keys) = (args[0].clone(), vm.iterate(&args[0])?);
    let mut run = std::iter::repeat_n(Value::None, 0);
    Ok(Value::iterator("chain", move |vm| {
        while run.len() == 0 {
            let Some(key) = keys.next(vm)? else {
                return Ok(None);
            };
            let count = count_of(&counter, &key)?.to_index()?;
            run = std::iter::repeat_n(key, width::count(count));
        }
        Ok(run.next())
    }))
}

fn total(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let counts = dict::this(&args[0])?
        .borrow()
        .table
        .values()
        .cloned()
        .collect();
    functions::fold(vm, BinaryOp::Add, &ZERO, &Value::list(counts))
}
