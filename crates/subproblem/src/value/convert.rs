//! Values into and out of the interpreter.

use dashu_int::IBig;
use subproblem_interpreter::{self as vm, Interpreter, Keyword, Table, builtins};

use super::argument::Argument;
use super::{BigInt, Value};
use crate::call::Arguments;

/// The deepest nesting that is copied out, so that a caller with a small stack can drop, compare
/// or serialise the result. What lies below is given as its `repr`.
const DEEPEST: usize = 100;

pub(crate) fn import_arguments(
    arguments: &Arguments,
) -> vm::Result<(Vec<vm::Value>, Vec<Keyword>)> {
    let positional = arguments.positional.iter().map(|value| import(value));
    let keywords = arguments
        .keywords
        .iter()
        .map(|(name, value)| Ok((name.as_str().into(), import_argument(value)?)));
    Ok((
        positional.collect::<vm::Result<_>>()?,
        keywords.collect::<vm::Result<_>>()?,
    ))
}

fn import_argument(argument: &Argument) -> vm::Result<vm::Value> {
    let list = |ints: &Vec<i64>| vm::Value::list(ints.iter().map(|&int| int.into()).collect());
    match argument {
        Argument::Ints(ints) => Ok(list(ints)),
        Argument::Rows(rows) => Ok(vm::Value::list(rows.iter().map(list).collect())),
        Argument::Any(value) => import(value),
    }
}

fn import(value: &Value) -> vm::Result<vm::Value> {
    Ok(match value {
        Value::None => vm::Value::None,
        Value::Bool(truth) => (*truth).into(),
        Value::Int(integer) => (*integer).into(),
        Value::BigInt(integer) => integer.0.clone().into(),
        Value::Float(number) => (*number).into(),
        Value::Str(text) => text.as_str().into(),
        Value::List(items) => vm::Value::list(import_all(items)?),
        Value::Tuple(items) => vm::Value::tuple(import_all(items)?),
        Value::Set(items) => vm::Value::set(import_set(items)?),
        Value::FrozenSet(items) => vm::Value::frozenset(import_set(items)?),
        Value::Dict(entries) => vm::Value::dict(vm::deep(|| import_entries(entries))?),
        Value::Other(repr) => {
            return Err(vm::Error::type_error(format!(
                "{repr} can't be passed into a program"
            )));
        }
    })
}

fn import_all(items: &[Value]) -> vm::Result<Vec<vm::Value>> {
    vm::deep(|| items.iter().map(import).collect())
}

fn import_set(items: &[Value]) -> vm::Result<Table<()>> {
    let mut table = Table::default();
    for item in import_all(items)? {
        table.insert(item, ())?;
    }
    Ok(table)
}

fn import_entries(entries: &[(Value, Value)]) -> vm::Result<Table<vm::Value>> {
    let mut table = Table::default();
    for (key, value) in entries {
        table.insert(import(key)?, import(value)?)?;
    }
    Ok(table)
}

pub(crate) fn export(vm: &mut Interpreter, value: &vm::Value) -> vm::Result<Value> {
    Exporter {
        vm,
        enclosing: Vec::new(),
    }
    .value(value)
}

struct Exporter<'a> {
    vm: &'a mut Interpreter,
    /// The addresses of the containers being copied, by which one that holds itself is noticed.
    enclosing: Vec<Option<usize>>,
}

impl Exporter<'_> {
    fn value(&mut self, value: &vm::Value) -> vm::Result<Value> {
        Ok(match value.plain() {
            vm::Value::None => Value::None,
            vm::Value::Bool(truth) => Value::Bool(*truth),
            vm::Value::Int(integer) => Value::Int(*integer),
            vm::Value::Big(integer) => Value::BigInt(BigInt(IBig::clone(integer))),
            vm::Value::Float(number) => Value::Float(*number),
            vm::Value::Str(text) => text.as_str().into(),
            _ if self.enclosing.len() == DEEPEST || self.enclosing.contains(&value.address()) => {
                self.other(value)?
            }
            _ => {
                self.vm.poll()?;
                self.enclosing.push(value.address());
                let container = self.container(value)?;
                self.enclosing.pop();
                container
            }
        })
    }

    fn container(&mut self, value: &vm::Value) -> vm::Result<Value> {
        Ok(match value {
            vm::Value::List(_) | vm::Value::Deque(_) => Value::List(self.items(value)?),
            vm::Value::Tuple(_) => Value::Tuple(self.items(value)?),
            _ if value.record_fields().is_some() => Value::Tuple(self.items(value)?),
            vm::Value::Set(_) => Value::Set(self.items(value)?),
            vm::Value::FrozenSet(_) => Value::FrozenSet(self.items(value)?),
            vm::Value::Dict(dict) => {
                // A `__repr__` of the program may change the dict on the way.
                let table = dict.borrow().table.clone();
                let entries = table
                    .iter()
                    .map(|(key, value)| Ok((self.value(key)?, self.value(value)?)));
                Value::Dict(entries.collect::<vm::Result<_>>()?)
            }
            _ => self.other(value)?,
        })
    }

    fn items(&mut self, container: &vm::Value) -> vm::Result<Vec<Value>> {
        let items = self.vm.collect(container)?;
        items.iter().map(|item| self.value(item)).collect()
    }

    fn other(&mut self, value: &vm::Value) -> vm::Result<Value> {
        builtins::repr(self.vm, value).map(Value::Other)
    }
}
