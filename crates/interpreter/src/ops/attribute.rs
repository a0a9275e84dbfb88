//! Reading, writing and deleting `object.name`.

use std::rc::Rc;

use crate::{
    Attributes, Class, Error, Interpreter, Result, Tracked, Value, Wrapper, builtins, language,
};

/// The attributes that change how an object behaves, and that nothing here would read.
const UNSETTABLE: &str = "__bases__ __class__ __code__ __defaults__ __dict__ __kwdefaults__";

/// What a look-up finds, before anything is allocated or run.
pub(crate) enum Found {
    Plain(Value),
    /// A callable, and the first argument that it gets.
    Bound(Value, Value),
    /// A getter, and its argument.
    Property(Value, Value),
}

impl Value {
    /// `self.name`, if it exists and reading it runs no code. A method comes back bound.
    pub fn peek_attribute(&self, name: &str) -> Option<Value> {
        match self.find_attribute(name)? {
            Found::Plain(value) => Some(value),
            Found::Bound(callable, receiver) => Some(Value::method(receiver, callable)),
            Found::Property(..) => None,
        }
    }

    pub(crate) fn find_attribute(&self, name: &str) -> Option<Found> {
        match self {
            Self::Instance(instance) => match instance.attributes.borrow().get(name) {
                Some(value) => Some(Found::Plain(value.clone())),
                None if name == "__class__" => Some(Found::Plain(self.class_of()?)),
                None => match instance.class.lookup(name) {
                    Some(attribute) => Some(describe(attribute, self)),
                    None => {
                        let mut methods = instance.class.lineage().flat_map(|class| class.methods);
                        let method = methods.find(|method| method.name == name)?;
                        Some(Found::Bound(method.into(), self.clone()))
                    }
                },
            },
            Self::Class(class) if name == "__name__" => Some(Found::Plain((*class.name).into())),
            Self::Class(class) => Some(describe(class.lookup(name)?, self)),
            Self::List(_) | Self::Wrapped(_) if self.array_dtype().is_some() => {
                let method = || Some(Found::Bound(builtins::numpy::method(name)?, self.clone()));
                self.array_attribute(name).map(Found::Plain).or_else(method)
            }
            Self::Wrapped(wrapped) => match &wrapped.wrapper {
                Wrapper::Super(class) => Some(describe(inherited(class, name)?, &wrapped.inner)),
                Wrapper::Pandas(_) => self.pandas_attribute(name).map(Found::Plain),
                Wrapper::Module(exports) => exports.get(name).map(Found::Plain),
                _ => None,
            },
            Self::Module(module) => module.member(name).map(Found::Plain),
            Self::Function(function) => function.attribute(name),
            Self::Method(method) => method.callable.find_attribute(name),
            _ => Some(Found::Bound(
                builtins::method(self, name)?.into(),
                self.clone(),
            )),
        }
    }

    fn class_of(&self) -> Option<Value> {
        match self {
            Self::Instance(instance) => Some(Self::Class(Rc::clone(&instance.class))),
            Self::Class(_) => Some(self.clone()),
            _ => None,
        }
    }

    /// Where the attributes that a program may set are kept.
    fn own_attributes(&self, name: &str) -> Result<&Tracked<Attributes>> {
        if name.starts_with("__") && builtins::lists(UNSETTABLE, name) {
            return Err(Error::only_in_cpython(format!("changing `{name}`")));
        }
        match self {
            Self::Instance(instance) => {
                if instance.class.as_dataclass().is_some_and(|it| it.frozen) {
                    let message = format!("cannot assign to field '{name}'");
                    return Err(Error::attribute_error(message));
                }
                if let Some(Self::Wrapped(wrapped)) = instance.class.lookup(name)
                    && matches!(wrapped.wrapper, Wrapper::Property)
                {
                    let owner = self.type_name();
                    let message = format!("property '{name}' of '{owner}' object has no setter");
                    return Err(Error::attribute_error(message));
                }
                Ok(&instance.attributes)
            }
            Self::Class(class) => Ok(&class.attributes),
            Self::Function(function) => Ok(function.attributes()),
            Self::Module(_) => Err(Error::unsupported("changing a module")),
            Self::Dict(_) | Self::Method(_) | Self::Wrapped(_) | Self::Iterator(_)
                if self.type_name() != "dict" =>
            {
                let class = self.type_name();
                Err(Error::unsupported(format!(
                    "setting an attribute of a `{class}`"
                )))
            }
            _ => Err(no_attribute(self, name)),
        }
    }
}

fn inherited(class: &Class, name: &str) -> Option<Value> {
    let found = class.base.as_ref().and_then(|base| base.lookup(name));
    found.or_else(|| (name == "__init__").then_some(Value::Builtin(&language::BASE_INITIALISER)))
}

/// Python's descriptor protocol, for an attribute of a class that is read through `object`.
fn describe(attribute: Value, object: &Value) -> Found {
    let on_instance = matches!(object, Value::Instance(_));
    match &attribute {
        Value::Function(_) if on_instance => Found::Bound(attribute, object.clone()),
        Value::Builtin(builtin) if on_instance && builtin.name == "__init__" => {
            Found::Bound(attribute, object.clone())
        }
        Value::Wrapped(wrapped) => match (&wrapped.wrapper, object.class_of()) {
            (Wrapper::Static, _) => Found::Plain(wrapped.inner.clone()),
            (Wrapper::Class, Some(class)) => Found::Bound(wrapped.inner.clone(), class),
            (Wrapper::Property, _) if on_instance => {
                Found::Property(wrapped.inner.clone(), object.clone())
            }
            _ => Found::Plain(attribute),
        },
        _ => Found::Plain(attribute),
    }
}

fn no_attribute(object: &Value, name: &str) -> Error {
    let owner = match object {
        Value::Class(class) => format!("type object '{}'", class.name),
        _ => format!("'{}' object", object.type_name()),
    };
    Error::attribute_error(format!("{owner} has no attribute '{name}'"))
}

/// The error for an attribute that a value of the program's own lacks.
fn missing(object: &Value, name: &str) -> Error {
    if let Some(exports) = object.exports().filter(|_| !name.starts_with("__")) {
        let message = format!("module '{}' has no attribute '{name}'", exports.name);
        return Error::attribute_error(message).suggesting(name, exports.names());
    }
    let is_lacked = |class: &Class| {
        let is_private = name.starts_with('_') && !class.lacks.is_empty();
        is_private
            || class
                .lineage()
                .any(|class| builtins::lists(class.lacks, name))
    };
    let is_field = |class: &Class| class.annotated.iter().any(|field| &**field == name);
    let is_inherited = match object {
        Value::Instance(instance) => is_lacked(&instance.class),
        Value::Class(class) => {
            name == "mro" || is_lacked(class) || builtins::is_record(class) && is_field(class)
        }
        _ => false,
    };
    if is_inherited
        || name.starts_with("__") && name.ends_with("__")
        || matches!(object, Value::Wrapped(_))
    {
        return Error::only_in_cpython(format!("the attribute `{name}`"));
    }
    let mut known = Vec::new();
    let mut add = |attributes: &Tracked<Attributes>| {
        known.extend(attributes.borrow().iter().map(|(name, _)| Rc::clone(name)));
    };
    if let Value::Instance(instance) = object {
        add(&instance.attributes);
    }
    if let Some(Value::Class(class)) = object.class_of() {
        class.lineage().for_each(|class| add(&class.attributes));
    }
    no_attribute(object, name).suggesting(name, known.iter().map(|name| &**name))
}

impl Interpreter {
    /// `object.name`
    pub fn attribute(&mut self, object: &Value, name: &str) -> Result<Value> {
        let found = object.find_attribute(name);
        self.finish_attribute(found, object, name)
    }

    pub(crate) fn finish_attribute(
        &mut self,
        found: Option<Found>,
        object: &Value,
        name: &str,
    ) -> Result<Value> {
        match (found, object) {
            (Some(Found::Plain(value)), _) => Ok(value),
            (Some(Found::Bound(callable, receiver)), _) => Ok(Value::method(receiver, callable)),
            (Some(Found::Property(getter, receiver)), _) => self.call(&getter, &[receiver]),
            (
                None,
                Value::Instance(_) | Value::Class(_) | Value::Function(_) | Value::Wrapped(_),
            ) => Err(missing(object, name)),
            (None, _) => builtins::attribute(object, name),
        }
    }

    /// `object.name = value`
    pub fn set_attribute(&mut self, object: &Value, name: &Rc<str>, value: Value) -> Result<()> {
        match object.exports().and_then(|exports| exports.variable(name)) {
            Some(variable) => drop(variable.borrow_mut().replace(value)),
            None => object.own_attributes(name)?.borrow_mut().set(name, value),
        }
        Ok(())
    }

    /// `del object.name`
    pub fn delete_attribute(&mut self, object: &Value, name: &str) -> Result<()> {
        let removed = object.own_attributes(name)?.borrow_mut().remove(name);
        removed.map(drop).ok_or_else(|| no_attribute(object, name))
    }
}
