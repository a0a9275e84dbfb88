//! Named tuples: frozen dataclasses that also behave as the tuple of their fields.

use std::rc::Rc;

use subproblem_syntax::BinaryOp;

use crate::builtins::given;
use crate::builtins::text::text;
use crate::{Args, Builtin, Class, Error, Interpreter, Result, Table, Value, language};

/// `collections.namedtuple`
pub(super) static FACTORY: Builtin =
    Builtin::new("namedtuple", 2..=2, factory).with_keywords(&["defaults"]);

/// The attribute that marks a named tuple's class. No program can spell it.
const MARK: &str = ".record";

static METHODS: &[Builtin] = table! {
    "__getitem__"(2..=2) => |vm, args| vm.item(&fields(&args[0])?, &args[1]),
    "__iter__"(1..=1) => |vm, args| Ok(vm.iterate(&fields(&args[0])?)?.into_value()),
    "__len__"(1..=1) => |vm, args| vm.len(&fields(&args[0])?).map(Value::from),
    "__add__"(2..=2) => |vm, args| vm.binary(BinaryOp::Add, &fields(&args[0])?, &plain(&args[1])),
    "__radd__"(2..=2) => |vm, args| vm.binary(BinaryOp::Add, &args[1], &fields(&args[0])?),
    "__mul__"(2..=2) => |vm, args| vm.binary(BinaryOp::Mul, &fields(&args[0])?, &args[1]),
    "__rmul__"(2..=2) => |vm, args| vm.binary(BinaryOp::Mul, &fields(&args[0])?, &args[1]),
};

static NAMED_METHODS: &[Builtin] = table! {
    "_asdict"(1..=1) => as_dict,
    "_replace"(1..=1, "**") => replace,
    "count"(2..=2) => |vm, args| as_tuple_does(vm, "count", args),
    "index"(2..=4) => |vm, args| as_tuple_does(vm, "index", args),
};

fn as_tuple_does(vm: &mut Interpreter, name: &str, args: Args<'_>) -> Result<Value> {
    let method = vm.attribute(&fields(&args[0])?, name)?;
    vm.call(&method, &args[1..])
}

fn as_dict(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (names, mut entries) = (vm.attribute(&args[0], "_fields")?, Table::default());
    for (name, value) in vm
        .collect(&names)?
        .into_iter()
        .zip(vm.collect(&fields(&args[0])?)?)
    {
        entries.insert(name, value)?;
    }
    Ok(Value::dict(entries))
}

fn replace(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let names = vm.attribute(&args[0], "_fields")?;
    let (names, mut values) = (vm.collect(&names)?, vm.collect(&fields(&args[0])?)?);
    let mut unknown = Vec::new();
    for (name, value) in args.keywords {
        match names.iter().position(|known| known.as_str() == Some(name)) {
            Some(position) => values[position] = value.clone(),
            None => unknown.push(Value::from(&**name)),
        }
    }
    if !unknown.is_empty() {
        let unknown = vm.repr(&Value::list(unknown))?;
        return Err(Error::value_error(format!(
            "Got unexpected field names: {unknown}"
        )));
    }
    let class = vm.attribute(&args[0], "__class__")?;
    vm.call(&class, &values)
}

impl Value {
    /// The plain tuple that a named tuple equals.
    pub fn record_fields(&self) -> Option<Value> {
        match self {
            Self::Instance(instance) if is_record(&instance.class) => instance.fields(),
            _ => None,
        }
    }
}

pub fn is_record(class: &Class) -> bool {
    class.lookup(MARK).is_some()
}

/// A named tuple as a plain one, and anything else as it is.
pub fn plain(value: &Value) -> Value {
    value.record_fields().unwrap_or_else(|| value.clone())
}

fn fields(record: &Value) -> Result<Value> {
    record
        .record_fields()
        .ok_or_else(|| crate::builtins::wrong_receiver("tuple", record))
}

/// `typing.NamedTuple`, as a base class.
pub(super) fn base() -> Rc<Class> {
    let class = Class::new("NamedTuple".into(), None)
        .lacking("_asdict _field_defaults _fields _make _replace count index")
        .with_methods(NAMED_METHODS);
    class.attributes.borrow_mut().set(&MARK.into(), Value::None);
    for method in METHODS {
        class
            .attributes
            .borrow_mut()
            .set(&method.name.into(), method.into());
    }
    Rc::new(class)
}

/// If a class that has just been defined derives from `NamedTuple`, makes its annotations fields.
pub fn make_fields(class: &Class) {
    if !is_record(class) || class.as_dataclass().is_some() {
        return;
    }
    let names = Value::tuple(class.annotated.iter().map(|name| Value::from(&**name)));
    class.attributes.borrow_mut().set(&"_fields".into(), names);
    language::add_fields(class, true, true);
}

/// The class of a named tuple that the standard library returns.
pub fn record_class(name: &str, fields: &[&str]) -> Value {
    let mut class = Class::new(name.into(), Some(base()));
    class.annotated = fields.iter().map(|&field| field.into()).collect();
    make_fields(&class);
    Value::Class(Rc::new(class))
}

fn factory(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut class = Class::new(text(&args[0])?.into(), Some(base()));
    class.annotated = match args[1].as_str() {
        Some(names) => names
            .replace(',', " ")
            .split_whitespace()
            .map(Rc::from)
            .collect(),
        None => vm
            .collect(&args[1])?
            .iter()
            .map(|name| text(name).map(Rc::from))
            .collect::<Result<_>>()?,
    };
    let defaults = given(args.keyword("defaults")).map_or(Ok(Vec::new()), |it| vm.collect(it))?;
    if defaults.len() > class.annotated.len() {
        return Err(Error::type_error(
            "Got more default values than field names",
        ));
    }
    for (name, default) in class.annotated.iter().rev().zip(defaults.into_iter().rev()) {
        class.attributes.borrow_mut().set(name, default);
    }
    let class = Rc::new(class);
    make_fields(&class);
    Ok(Value::Class(class))
}
