//! The members of `itertools` that select from pools of items.

use crate::builtins::{given, index_or, required};
use crate::{Args, Error, Interpreter, Result, Value, width};

/// An iterator over tuples of `size` items. `advance` moves `chosen` on to the next selection, if
/// there is one, and `pick` gives the item for a position of the tuple and a choice.
fn selections(
    name: &'static str,
    first: Option<Vec<usize>>,
    size: usize,
    pick: impl Fn(usize, usize) -> Value + 'static,
    advance: impl Fn(&mut [usize]) -> Option<()> + 'static,
) -> Value {
    let mut chosen = first;
    Value::iterator(name, move |_| {
        let Some(choices) = &mut chosen else {
            return Ok(None);
        };
        let tuple = Value::tuple((0..size).map(|position| pick(position, choices[position])));
        if advance(choices).is_none() {
            chosen = None;
        }
        Ok(Some(tuple))
    })
}

fn size(vm: &Interpreter, size: i64, negative: &str) -> Result<usize> {
    let size = width::natural(size).ok_or_else(|| Error::value_error(negative))?;
    vm.reserve(size, size_of::<Value>()).map(|()| size)
}

pub(super) fn product(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let repeat = index_or(args.keyword("repeat"), 1)?;
    let size = size(
        vm,
        repeat.saturating_mul(args.len() as i64),
        "repeat argument cannot be negative",
    )?;
    let pools: Vec<Vec<Value>> = args
        .iter()
        .map(|pool| vm.collect(pool))
        .collect::<Result<_>>()?;
    let lengths: Vec<usize> = pools.iter().map(Vec::len).cycle().take(size).collect();
    let first = (!lengths.contains(&0)).then(|| vec![0; size]);
    let pick = move |position: usize, choice: usize| pools[position % pools.len()][choice].clone();
    Ok(selections("product", first, size, pick, move |chosen| {
        let at = (0..size).rfind(|&at| chosen[at] + 1 < lengths[at])?;
        chosen[at] += 1;
        chosen[at + 1..].fill(0);
        Some(())
    }))
}

pub(super) fn permutations(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let pool = vm.collect(required(args, 0, "iterable")?)?;
    let size = size(
        vm,
        index_or(given(args.either(1, "r")), pool.len() as i64)?,
        "r must be non-negative",
    )?;
    let first = (size <= pool.len()).then(|| (0..pool.len()).collect());
    Ok(selections(
        "permutations",
        first,
        size,
        move |_, choice| pool[choice].clone(),
        move |order| {
            // With the unused tail at its last arrangement, the next one changes the head.
            order[size..].reverse();
            let pivot = order.windows(2).rposition(|pair| pair[0] < pair[1])?;
            let successor = order.iter().rposition(|&choice| choice > order[pivot])?;
            order.swap(pivot, successor);
            order[pivot + 1..].reverse();
            Some(())
        },
    ))
}

/// Each choice is at least `gap` above the one before: one for distinct items, zero for repeats.
pub(super) fn combinations(vm: &mut Interpreter, args: Args<'_>, gap: usize) -> Result<Value> {
    let pool = vm.collect(required(args, 0, "iterable")?)?;
    let (size, length) = (
        size(
            vm,
            required(args, 1, "r")?.to_index()?,
            "r must be non-negative",
        )?,
        pool.len(),
    );
    let first =
        (size == 0 || (size - 1) * gap < length).then(|| (0..size).map(|at| at * gap).collect());
    Ok(selections(
        "combinations",
        first,
        size,
        move |_, choice| pool[choice].clone(),
        move |chosen| {
            let at = (0..size).rfind(|&at| chosen[at] + 1 + (size - 1 - at) * gap < length)?;
            chosen[at] += 1;
            (at + 1..size).for_each(|later| chosen[later] = chosen[later - 1] + gap);
            Some(())
        },
    ))
}
