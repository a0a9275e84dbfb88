//! `copy`

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::builtins::class_method;
use crate::builtins::container::dict;
use crate::{Error, Instance, Interpreter, Members, Module, Result, Table, Value};

pub(super) static MODULE: Module = Module {
    name: "copy",
    functions: table! {
        "copy"(1..=1) => |vm, args| shallow(vm, &args[0]),
        "deepcopy"(1..=1) => |vm, args| Copier::default().copy(vm, &args[0]),
    },
    constants: &[],
};

fn shallow(vm: &mut Interpreter, value: &Value) -> Result<Value> {
    vm.expose_attributes(value)?;
    let is_custom = ["__copy__", "__deepcopy__"]
        .iter()
        .any(|name| value.special(name).is_some());
    Ok(match value {
        Value::List(list) => Value::list(list.borrow().clone()),
        Value::Dict(dict) => dict::copy(dict),
        Value::Set(set) => Value::Set(set.borrow().copy().shared()),
        Value::Deque(deque) => Value::deque(deque.borrow().clone()),
        Value::Instance(instance) if class_method(&instance.class, "__iter__").is_some() => {
            value.clone()
        }
        Value::Instance(instance) if !is_custom => {
            let copy = Instance::new(Rc::clone(&instance.class));
            *copy.attributes.borrow_mut() = instance.attributes.borrow().clone();
            Value::Instance(Rc::new(copy))
        }
        Value::Instance(_) | Value::Iterator(_) | Value::View(_) | Value::Method(_) => {
            return Err(Error::unsupported(format!(
                "copying a `{}`",
                value.type_name()
            )));
        }
        _ => value.clone(),
    })
}

/// Keeps the copy of each container by its address, so that what was shared stays shared.
#[derive(Default)]
struct Copier(FxHashMap<Option<usize>, Value>);

impl Copier {
    fn copy(&mut self, vm: &mut Interpreter, value: &Value) -> Result<Value> {
        if value.address().is_none() || value.as_str().is_some() {
            return Ok(value.clone());
        } else if let Some(known) = self.0.get(&value.address()) {
            return Ok(known.clone());
        }
        let copy = vm.nested(|vm| match value {
            Value::Tuple(items) => self.all(vm, items.to_vec()).map(Value::tuple),
            Value::FrozenSet(_) => Ok(Value::FrozenSet(self.members(vm, value)?.shared())),
            _ => self.mutable(vm, value),
        })?;
        Ok(self.0.entry(value.address()).or_insert(copy).clone())
    }

    fn all(&mut self, vm: &mut Interpreter, items: Vec<Value>) -> Result<Vec<Value>> {
        items.iter().map(|item| self.copy(vm, item)).collect()
    }

    fn members(&mut self, vm: &mut Interpreter, set: &Value) -> Result<Members> {
        let items = vm.collect(set)?;
        Members::of(self.all(vm, items)?)
    }

    /// The copy is known before its content is, since the content may lead back to it.
    fn mutable(&mut self, vm: &mut Interpreter, value: &Value) -> Result<Value> {
        let copy = shallow(vm, value)?;
        self.0.insert(value.address(), copy.clone());
        match &copy {
            Value::List(list) => {
                *list.borrow_mut() = vm.collect(value).and_then(|items| self.all(vm, items))?
            }
            Value::Deque(deque) => {
                deque.borrow_mut().items = vm
                    .collect(value)
                    .and_then(|items| self.all(vm, items))?
                    .into();
            }
            Value::Set(set) => *set.borrow_mut() = self.members(vm, value)?,
            Value::Dict(entries) => {
                let mut table = Table::default();
                for (key, value) in dict::entries(entries) {
                    table.insert(self.copy(vm, &key)?, self.copy(vm, &value)?)?;
                }
                entries.borrow_mut().table = table;
            }
            Value::Instance(instance) if !copy.is(value) => {
                let attributes = instance.attributes.borrow().clone();
                for (name, value) in attributes.iter() {
                    let value = self.copy(vm, value)?;
                    instance.attributes.borrow_mut().set(name, value);
                }
            }
            _ => {}
        }
        Ok(copy)
    }
}
