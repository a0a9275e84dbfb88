//! The builtins that are part of how classes and calls work.

use std::rc::Rc;

use subproblem_syntax::Intrinsic;

use crate::value::Dataclass;
use crate::{Args, Builtin, Class, Error, Instance, Interpreter, Result, Value, Wrapped, Wrapper};

/// `functools.cache`
pub const CACHE: Builtin = Builtin::new("cache", 1..=1, crate::memo::cache);

/// `functools.lru_cache`
pub const LRU_CACHE: Builtin =
    Builtin::new("lru_cache", 0..=2, crate::memo::lru_cache).with_keywords(&["maxsize", "typed"]);

/// `dataclasses.dataclass`
pub const DATACLASS: Builtin =
    Builtin::new("dataclass", 0..=1, dataclass).with_keywords(&["frozen", "order", "slots"]);

static GLOBALS: [Builtin; 8] = [
    Builtin::new(Intrinsic::SequenceLength.name(), 1..=1, sequence_length),
    Builtin::new(Intrinsic::With.name(), 0..=0, |_, _| {
        Err(Error::without_files("the `with` statement"))
    }),
    Builtin::new(Intrinsic::Display.name(), 1..=1, display),
    Builtin::new("staticmethod", 1..=1, |_, args| {
        Ok(wrap(Wrapper::Static, &args[0]))
    }),
    Builtin::new("classmethod", 1..=1, |_, args| {
        Ok(wrap(Wrapper::Class, &args[0]))
    }),
    Builtin::new("property", 1..=1, |_, args| {
        Ok(wrap(Wrapper::Property, &args[0]))
    }),
    Builtin::new("super", 2..=2, |_, args| match &args[0] {
        Value::Class(class) => Ok(wrap(Wrapper::Super(Rc::clone(class)), &args[1])),
        _ => Err(Error::type_error("super() argument 1 must be a type")),
    }),
    Builtin::new("object", 0..=0, |_, _| {
        let class = Rc::new(Class::new("object".into(), None));
        Ok(Value::Instance(Rc::new(Instance::new(class))))
    }),
];

/// The `__init__` that `super()` finds when no ancestor defines one.
pub(crate) static BASE_INITIALISER: Builtin =
    Builtin::new("__init__", 1..=usize::MAX, |_, args| match &args[0] {
        Value::Instance(instance) if instance.class.exception.is_some() => {
            instance.set_arguments(Value::tuple(args[1..].iter().cloned()));
            Ok(Value::None)
        }
        _ if args.len() == 1 => Ok(Value::None),
        _ => Err(Error::type_error(
            "object.__init__() takes exactly one argument (the instance to initialize)",
        )),
    });

pub(crate) fn lookup(name: &str) -> Option<Value> {
    let found = GLOBALS.iter().find(|builtin| builtin.name == name);
    found.map(Value::Builtin)
}

/// `sys.displayhook`. Its `_` is a builtin, which a global of that name hides.
fn display(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    const LAST_SHOWN: &str = "<shown>";
    if let Value::None = args[0] {
        return Ok(Value::None);
    }
    let text = vm.repr(&args[0])?;
    writeln!(vm.stdout(), "{text}")?;
    let shown = vm.global(LAST_SHOWN).unwrap_or_default();
    if vm.global("_").is_none_or(|value| value.is(&shown)) {
        vm.set_global("_", args[0].clone());
        vm.set_global(LAST_SHOWN, args[0].clone());
    }
    Ok(Value::None)
}

fn sequence_length(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    args[0].require_positions()?;
    let length = match &args[0] {
        Value::List(_) | Value::Tuple(_) | Value::Range(_) | Value::Deque(_) => args[0].length(),
        other => other.record_fields().and_then(|fields| fields.length()),
    };
    Ok(length.map_or(Value::Int(-1), Value::from))
}

fn wrap(wrapper: Wrapper, inner: &Value) -> Value {
    let inner = inner.clone();
    Value::Wrapped(Rc::new(Wrapped { wrapper, inner }))
}

fn dataclass(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    static DECORATOR: Builtin = Builtin::new("dataclass", 3..=3, |_, args| {
        make_dataclass(&args[2], args[0].is(&true.into()), args[1].is(&true.into()))
    });
    let mut decorator = Value::Builtin(&DECORATOR);
    for option in ["frozen", "order"] {
        let chosen = args.keyword(option).map_or(Ok(false), |it| vm.truth(it))?;
        decorator = Value::method(chosen.into(), decorator);
    }
    match args.first() {
        Some(class) => vm.call(&decorator, std::slice::from_ref(class)),
        None => Ok(decorator),
    }
}

fn make_dataclass(target: &Value, frozen: bool, ordered: bool) -> Result<Value> {
    let Value::Class(class) = target else {
        return Err(Error::type_error("dataclass() needs a class"));
    };
    if class.base.is_some() {
        return Err(Error::unsupported("a dataclass with a base class"));
    }
    for name in &class.annotated {
        if let Some(default @ (Value::List(_) | Value::Dict(_) | Value::Set(_))) =
            class.lookup(name)
        {
            let kind = default.type_name();
            return Err(Error::value_error(format!(
                "mutable default <class '{kind}'> for field {name} is not allowed: use default_factory"
            )));
        }
    }
    add_fields(class, frozen, ordered);
    Ok(target.clone())
}

/// Makes the annotated names of a class its fields.
pub(crate) fn add_fields(class: &Class, frozen: bool, ordered: bool) {
    static INITIALISER: Builtin =
        Builtin::new("__init__", 1..=usize::MAX, fill_fields).with_keywords(&["**"]);
    class.dataclass.get_or_init(|| Dataclass {
        fields: class.annotated.clone(),
        frozen,
        ordered,
    });
    if class.lookup("__init__").is_none() {
        let mut attributes = class.attributes.borrow_mut();
        attributes.set(&"__init__".into(), Value::Builtin(&INITIALISER));
    }
}

fn fill_fields(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let Value::Instance(instance) = &args[0] else {
        return Err(Error::type_error("__init__() needs an instance"));
    };
    let class = &instance.class;
    let fields = class.as_dataclass().map_or(&[][..], |it| &it.fields);
    let bad_call = |problem| Error::type_error(format!("{}.__init__() {problem}", class.name));
    let Some(unfilled) = fields.get(args.len() - 1..) else {
        return Err(bad_call("got too many positional arguments".to_owned()));
    };
    if let Some((name, _)) = args.keywords.iter().find(|it| !unfilled.contains(&it.0)) {
        let problem = format!("got an unexpected keyword argument '{name}'");
        return Err(bad_call(problem));
    }
    for (at, name) in fields.iter().enumerate() {
        let missing = || bad_call(format!("missing 1 required positional argument: '{name}'"));
        let value = (args.either(at + 1, name).cloned())
            .or_else(|| class.lookup(name))
            .ok_or_else(missing)?;
        instance.attributes.borrow_mut().set(name, value);
    }
    vm.call_special(&args[0], "__post_init__", &[])?;
    Ok(Value::None)
}
