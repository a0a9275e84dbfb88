//! `itertools`

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem;
use std::rc::Rc;

use subproblem_syntax::BinaryOp;

use super::combinatorics;
use crate::builtins::functions::passes;
use crate::builtins::iterators::{self, iterate_all};
use crate::builtins::{MANY, given, index_or, keyed, required};
use crate::{Args, Builtin, Error, Interpreter, Iter, Module, Result, Value, width};

pub(super) static MODULE: Module = Module {
    name: "itertools",
    functions: table! {
        "accumulate"(0..=2, "iterable", "func", "initial") => accumulate,
        "chain"(0..=MANY) => |vm, args| chain(vm, &Value::tuple(args.iter().cloned())),
        "combinations"(0..=2, "iterable", "r") => |vm, args| {
            combinatorics::combinations(vm, args, 1)
        },
        "combinations_with_replacement"(0..=2, "iterable", "r") => |vm, args| {
            combinatorics::combinations(vm, args, 0)
        },
        "compress"(2..=2) => compress,
        "count"(0..=2, "start", "step") => count,
        "cycle"(1..=1) => cycle,
        "dropwhile"(2..=2) => drop_while,
        "filterfalse"(2..=2) => |vm, args| iterators::filter(vm, args, "filterfalse", false),
        "groupby"(0..=2, "iterable", "key") => group_by,
        "islice"(2..=4) => slice,
        "pairwise"(1..=1) => pairwise,
        "permutations"(0..=2, "iterable", "r") => combinatorics::permutations,
        "product"(0..=MANY, "repeat") => combinatorics::product,
        "repeat"(1..=2, "times") => repeat,
        "starmap"(2..=2) => star_map,
        "takewhile"(2..=2) => take_while,
        "tee"(1..=2) => tee,
        "zip_longest"(0..=MANY, "fillvalue") => zip_longest,
    },
    constants: &[],
};

/// `chain.from_iterable`
pub static FROM_ITERABLE: Builtin =
    Builtin::new("from_iterable", 1..=1, |vm, args| chain(vm, &args[0]));

/// The next item of an iterator, or else the end of the iterator that is being stepped.
macro_rules! next {
    ($items:expr, $vm:expr) => {
        match $items.next($vm)? {
            Some(item) => item,
            None => return Ok(None),
        }
    };
}

fn accumulate(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut items = vm.iterate(required(args, 0, "iterable")?)?;
    let function = given(args.either(1, "func")).cloned();
    let (mut initial, mut total) = (given(args.keyword("initial")).cloned(), None);
    Ok(Value::iterator("accumulate", move |vm| {
        let item = match initial.take() {
            Some(initial) => initial,
            None => next!(items, vm),
        };
        total = Some(match (total.take(), &function) {
            (None, _) => item,
            (Some(total), None) => vm.binary(BinaryOp::Add, &total, &item)?,
            (Some(total), Some(function)) => vm.call(function, &[total, item])?,
        });
        Ok(total.clone())
    }))
}

fn chain(vm: &mut Interpreter, iterables: &Value) -> Result<Value> {
    let (mut sources, mut current) = (vm.iterate(iterables)?, None::<Iter>);
    Ok(Value::iterator("chain", move |vm| {
        loop {
            if let Some(items) = &mut current
                && let Some(item) = items.next(vm)?
            {
                return Ok(Some(item));
            }
            let source = next!(sources, vm);
            current = Some(vm.iterate(&source)?);
        }
    }))
}

fn compress(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (mut items, mut selectors) = (vm.iterate(&args[0])?, vm.iterate(&args[1])?);
    Ok(Value::iterator("compress", move |vm| {
        loop {
            let (item, selector) = (next!(items, vm), next!(selectors, vm));
            if vm.truth(&selector)? {
                return Ok(Some(item));
            }
        }
    }))
}

fn count(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut current = args.either(0, "start").cloned().unwrap_or(Value::Int(0));
    let step = args.either(1, "step").cloned().unwrap_or(Value::Int(1));
    // Counting in ones, CPython keeps a plain number, so `True` starts as 1.
    if let (Some(start), Some(1)) = (current.as_int(), step.as_int()) {
        current = Value::Int(start);
    }
    Ok(Value::iterator("count", move |vm| {
        let following = vm.binary(BinaryOp::Add, &current, &step)?;
        Ok(Some(mem::replace(&mut current, following)))
    }))
}

fn cycle(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (mut source, mut seen) = (Some(vm.iterate(&args[0])?), VecDeque::new());
    Ok(Value::iterator("cycle", move |vm| {
        let fresh = source.as_mut().map_or(Ok(None), |items| items.next(vm))?;
        source.take_if(|_| fresh.is_none());
        vm.reserve(seen.len(), size_of::<Value>())?;
        let item = fresh.or_else(|| seen.pop_front());
        seen.extend(item.clone());
        Ok(item)
    }))
}

fn drop_while(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (predicate, mut items, mut dropping) = (args[0].clone(), vm.iterate(&args[1])?, true);
    Ok(Value::iterator("dropwhile", move |vm| {
        loop {
            let item = next!(items, vm);
            dropping = dropping && passes(vm, &predicate, &item)?;
            if !dropping {
                return Ok(Some(item));
            }
        }
    }))
}

fn take_while(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (predicate, mut items) = (args[0].clone(), vm.iterate(&args[1])?);
    Ok(Value::iterator("takewhile", move |vm| {
        let item = next!(items, vm);
        Ok(passes(vm, &predicate, &item)?.then_some(item))
    }))
}

/// What `groupby` shares with its groups.
struct Grouping {
    items: Iter,
    key: Option<Value>,
    /// The key and the item that have been read but not given out.
    ahead: Option<(Value, Value)>,
    /// How many groups have begun. Only the latest has items.
    groups: usize,
}

impl Grouping {
    /// The key of the next item.
    fn peek(&mut self, vm: &mut Interpreter) -> Result<Option<Value>> {
        if self.ahead.is_none() {
            let item = next!(self.items, vm);
            self.ahead = Some((keyed(vm, self.key.as_ref(), &item)?, item));
        }
        Ok(self.ahead.as_ref().map(|(key, _)| key.clone()))
    }

    /// The next item, if it has this key.
    fn next_with(&mut self, vm: &mut Interpreter, key: &Value) -> Result<Option<Value>> {
        let matches = self
            .peek(vm)?
            .map_or(Ok(false), |next| vm.equal(key, &next))?;
        Ok(self.ahead.take_if(|_| matches).map(|(_, item)| item))
    }
}

fn reentered<E>(_: E) -> Error {
    Error::unsupported("advancing an iterator from within itself")
}

fn group_by(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (items, key) = (
        vm.iterate(required(args, 0, "iterable")?)?,
        given(args.either(1, "key")).cloned(),
    );
    let shared = Rc::new(RefCell::new(Grouping {
        items,
        key,
        ahead: None,
        groups: 0,
    }));
    let mut current: Option<Value> = None;
    Ok(Value::iterator("groupby", move |vm| {
        let mut grouping = shared.try_borrow_mut().map_err(reentered)?;
        while let Some(key) = &current
            && grouping.next_with(vm, key)?.is_some()
        {}
        grouping.groups += 1;
        current = grouping.peek(vm)?;
        let group = |key: Value| {
            Value::tuple([key.clone(), group(Rc::clone(&shared), grouping.groups, key)])
        };
        Ok(current.clone().map(group))
    }))
}

fn group(shared: Rc<RefCell<Grouping>>, number: usize, key: Value) -> Value {
    Value::iterator("_grouper", move |vm| {
        match shared.try_borrow_mut().map_err(reentered)? {
            mut grouping if grouping.groups == number => grouping.next_with(vm, &key),
            _ => Ok(None),
        }
    })
}

fn slice(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let bound = |position: usize, least: i64, default: i64| {
        let bound = given(args.get(position)).map_or(Some(default), Value::as_int);
        bound.filter(|&bound| bound >= least).ok_or_else(|| {
            Error::value_error(
                "Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.",
            )
        })
    };
    let (mut wanted, stop) = match args.len() {
        2 => (0, bound(1, 0, i64::MAX)?),
        _ => (bound(1, 0, 0)?, bound(2, 0, i64::MAX)?),
    };
    let (step, mut items, mut read) = (bound(3, 1, 1)?, vm.iterate(&args[0])?, 0);
    Ok(Value::iterator("islice", move |vm| {
        while read < wanted {
            next!(items, vm);
            read += 1;
        }
        if read >= stop {
            return Ok(None);
        }
        (read, wanted) = (read + 1, wanted.saturating_add(step).min(stop));
        items.next(vm)
    }))
}

fn pairwise(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (mut items, mut previous) = (vm.iterate(&args[0])?, None);
    Ok(Value::iterator("pairwise", move |vm| {
        loop {
            let item = next!(items, vm);
            if let Some(before) = previous.replace(item.clone()) {
                return Ok(Some(Value::tuple([before, item])));
            }
        }
    }))
}

fn repeat(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let times = width::count(index_or(args.either(1, "times"), i64::MAX)?);
    let mut items = std::iter::repeat_n(args[0].clone(), times);
    Ok(Value::iterator("repeat", move |_| Ok(items.next())))
}

fn star_map(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (function, mut rows) = (args[0].clone(), vm.iterate(&args[1])?);
    Ok(Value::iterator("starmap", move |vm| {
        let row = next!(rows, vm);
        let arguments = vm.collect(&row)?;
        vm.call(&function, &arguments).map(Some)
    }))
}

fn tee(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let copies = width::natural(index_or(args.get(1), 2)?)
        .ok_or_else(|| Error::value_error("n must be >= 0"))?;
    vm.reserve(copies, 8 * size_of::<Value>())?;
    let shared = Rc::new(RefCell::new((vm.iterate(&args[0])?, Vec::new())));
    Ok(Value::tuple(std::iter::repeat_n(shared, copies).map(
        |shared| {
            let mut position = 0;
            Value::iterator("_tee", move |vm| {
                let (items, seen) = &mut *shared.try_borrow_mut().map_err(reentered)?;
                if position == seen.len() {
                    let item = next!(items, vm);
                    vm.push(seen, item)?;
                }
                position += 1;
                Ok(seen.get(position - 1).cloned())
            })
        },
    )))
}

fn zip_longest(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (mut sources, fill) = (
        iterate_all(vm, &args)?,
        args.keyword("fillvalue").cloned().unwrap_or_default(),
    );
    Ok(Value::iterator("zip_longest", move |vm| {
        let row: Vec<Option<Value>> = sources
            .iter_mut()
            .map(|items| items.next(vm))
            .collect::<Result<_>>()?;
        let any = row.iter().any(Option::is_some);
        Ok(any.then(|| {
            Value::tuple(
                row.into_iter()
                    .map(|item| item.unwrap_or_else(|| fill.clone())),
            )
        }))
    }))
}
