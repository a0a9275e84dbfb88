//! `enum.Enum`, whose members are instances with a `name` and a `value`.

use std::rc::Rc;

use crate::builtins::MANY;
use crate::builtins::text::{format, text};
use crate::{Builtin, Class, Error, Instance, Interpreter, Module, Result, Table, Value};

pub(super) static MODULE: Module = Module {
    name: "enum",
    functions: table! {
        "auto"(0..=0) => |_, _| Ok(Value::Builtin(&MODULE.functions[0])),
    },
    constants: &[("Enum", base)],
};

/// The attribute that marks an enumeration, and maps the name of each member to the member.
const MEMBERS: &str = "__members__";

fn base() -> Value {
    static METHODS: &[Builtin] = table! {
        "__init__"(0..=MANY) => |_, _| Err(Error::unsupported("calling an `Enum`")),
        "__str__"(1..=1) => |vm, args| Ok(title(vm, &args[0])?.into()),
        "__format__"(2..=2) => |vm, args| {
            let shown = Value::from(vm.str(&args[0])?);
            Ok(format::format(vm, &shown, text(&args[1])?)?.into())
        },
        "__repr__"(1..=1) => |vm, args| {
            let value = vm.attribute(&args[0], "value")?;
            Ok(format!("<{}: {}>", title(vm, &args[0])?, vm.repr(&value)?).into())
        },
    };
    let class = Class::new("Enum".into(), None).lacking(
        "_generate_next_value_ _member_map_ _member_names_ _member_type_ _missing_ _name_ \
         _sort_order_ _value2member_map_ _value_",
    );
    for method in METHODS {
        class
            .attributes
            .borrow_mut()
            .set(&method.name.into(), method.into());
    }
    class
        .attributes
        .borrow_mut()
        .set(&MEMBERS.into(), Value::dict(Table::default()));
    Value::Class(Rc::new(class))
}

fn title(vm: &mut Interpreter, member: &Value) -> Result<String> {
    let name = vm.attribute(member, "name")?;
    Ok(format!("{}.{}", member.type_name(), vm.str(&name)?))
}

/// If a class that has just been defined is an enumeration, turns its constants into members.
pub fn make_members(vm: &mut Interpreter, class: &Rc<Class>) -> Result<()> {
    if class.lookup(MEMBERS).is_none() {
        return Ok(());
    }
    let written = class.attributes.borrow().clone();
    let (mut by_name, mut by_value) = (Table::default(), Table::<Value>::default());
    let mut greatest: Option<i64> = None;
    for (name, value) in written.iter() {
        let value = match value {
            _ if &**name == "__init__" => {
                return Err(Error::unsupported("`__init__` in an `Enum`"));
            }
            _ if name.starts_with('_') => continue,
            Value::Function(_) | Value::Wrapped(_) => continue,
            Value::Builtin(marker) if marker.name == "auto" => {
                Value::Int(greatest.unwrap_or(0).saturating_add(1))
            }
            _ => value.clone(),
        };
        greatest = greatest.max(value.as_int());
        let known = by_value
            .get(&value)
            .map_err(|_| Error::unsupported("a mutable value in an `Enum`"))?;
        let member = match known {
            Some(member) => member.clone(),
            None => {
                let member = Value::Instance(Rc::new(Instance::new(Rc::clone(class))));
                vm.set_attribute(&member, &"name".into(), (**name).into())?;
                vm.set_attribute(&member, &"value".into(), value.clone())?;
                member
            }
        };
        by_value.insert(value, member.clone())?;
        by_name.insert((**name).into(), member.clone())?;
        class.attributes.borrow_mut().set(name, member);
    }
    class
        .attributes
        .borrow_mut()
        .set(&MEMBERS.into(), Value::dict(by_name));
    Ok(())
}

/// The special methods that an enumeration itself has, as in `for colour in Colour`.
pub fn class_method(class: &Class, name: &str) -> Option<Value> {
    static METHODS: &[Builtin] = table! {
        "__getitem__"(2..=2) => |vm, args| {
            vm.item(&args[0].peek_attribute(MEMBERS).unwrap_or_default(), &args[1])
        },
        "__len__"(1..=1) => |vm, args| {
            members(vm, &args[0]).and_then(|it| vm.len(&it)).map(Value::from)
        },
        "__iter__"(1..=1) => |vm, args| {
            members(vm, &args[0]).and_then(|it| Ok(vm.iterate(&it)?.into_value()))
        },
    };
    class.lookup(MEMBERS)?;
    METHODS
        .iter()
        .find(|method| method.name == name)
        .map(Value::Builtin)
}

/// The members in order, without their aliases.
fn members(vm: &mut Interpreter, class: &Value) -> Result<Value> {
    let by_name = vm.attribute(class, MEMBERS)?;
    let mut distinct = Table::default();
    for name in vm.collect(&by_name)? {
        distinct.insert(vm.item(&by_name, &name)?, ())?;
    }
    Ok(Value::set(distinct))
}
