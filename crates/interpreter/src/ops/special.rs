//! Truth, length and text, which a class can define with special methods.

use crate::{Args, Complex, Error, ExceptionKind, Instance, Interpreter, Result, Value, builtins};

impl Value {
    /// The special method, such as `__len__`, that the class of an instance defines.
    #[inline]
    pub fn special(&self, name: &str) -> Option<Value> {
        match self {
            Self::Instance(instance) => instance.class.lookup(name),
            Self::Class(class) => builtins::class_method(class, name),
            _ => None,
        }
    }

    /// Whether its class descends from that of `other`, so that its reflected methods come first.
    pub(super) fn specialises(&self, other: &Self) -> bool {
        let (Self::Instance(own), Self::Instance(other)) = (self, other) else {
            return false;
        };
        (own.class.base.as_ref()).is_some_and(|base| base.is_subclass(&other.class))
    }
}

impl Interpreter {
    /// Calls a special method, if `receiver` is an instance that has it.
    pub fn call_special(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        let method = receiver.special(name);
        (method.map(|method| self.call_on(receiver, &method, Args::new(arguments)))).transpose()
    }

    /// Python's `bool`.
    #[inline]
    pub fn truth(&mut self, value: &Value) -> Result<bool> {
        match *value {
            Value::Bool(truth) => Ok(truth),
            Value::Int(number) => Ok(number != 0),
            _ => self.compound_truth(value),
        }
    }

    fn compound_truth(&mut self, value: &Value) -> Result<bool> {
        Ok(match value {
            Value::None => false,
            Value::Float(number) => *number != 0.0,
            Value::Complex(number) => **number != Complex::ZERO,
            _ if let Some((_, number)) = value.as_numpy_number() => self.truth(number)?,
            Value::Instance(_) => match self.call_special(value, "__bool__", &[])? {
                Some(Value::Bool(truth)) => truth,
                Some(other) => {
                    let found = other.type_name();
                    let message = format!("__bool__ should return bool, returned {found}");
                    return Err(Error::type_error(message));
                }
                None => value.special("__len__").is_none() || self.len(value)? > 0,
            },
            _ => value.length() != Some(0),
        })
    }

    /// Python's `len`, which for a range may be more than a `usize` holds.
    #[inline]
    pub(crate) fn length_of(&mut self, value: &Value) -> Result<Value> {
        match value {
            Value::Range(range) => Ok(dashu_int::IBig::from(range.count()).into()),
            _ => self.len(value).map(Value::from),
        }
    }

    /// Python's `len`, to count positions by.
    pub fn len(&mut self, value: &Value) -> Result<usize> {
        value.require_positions()?;
        if let Some(length) = value.length() {
            return Ok(length);
        }
        let own = self.call_special(value, "__len__", &[])?;
        let Some(length) = own.or_else(|| value.pandas_length()) else {
            let message = format!("object of type '{}' has no len()", value.type_name());
            return Err(Error::type_error(message));
        };
        crate::width::exact(length.to_index()?)?
            .ok_or_else(|| Error::value_error("__len__() should return >= 0"))
    }

    /// Python's `repr`.
    pub fn repr(&mut self, value: &Value) -> Result<String> {
        self.nested(|vm| builtins::repr(vm, value))
    }

    /// Python's `str`.
    pub fn str(&mut self, value: &Value) -> Result<String> {
        if let Some(text) = value.as_str() {
            return Ok(text.to_owned());
        }
        if let Some(text) = self.special_text(value, "__str__")? {
            return Ok(text);
        }
        let Value::Instance(instance) = value else {
            return self.repr(value);
        };
        let is_key_error = instance.class.exception == Some(ExceptionKind::KeyError);
        match exception_arguments(instance).as_deref() {
            None => self.repr(value),
            Some([]) => Ok(String::new()),
            Some([only]) if is_key_error => self.repr(only),
            Some([only]) => self.nested(|vm| vm.str(only)),
            Some(several) => self.repr(&Value::tuple(several.iter().cloned())),
        }
    }

    /// The `repr` of a [`Value::Instance`].
    pub fn instance_repr(&mut self, value: &Value) -> Result<String> {
        if let Some(text) = self.special_text(value, "__repr__")? {
            return Ok(text);
        }
        let Value::Instance(instance) = value else {
            return self.repr(value);
        };
        let name = &instance.class.name;
        let mut parts = Vec::new();
        if let Some(dataclass) = instance.class.as_dataclass() {
            self.expose_attributes(value)?;
            for field in &dataclass.fields {
                let content = self.attribute(value, field)?;
                parts.push(format!("{field}={}", self.repr(&content)?));
            }
        } else if let Some(arguments) = exception_arguments(instance) {
            for argument in &arguments {
                parts.push(self.repr(argument)?);
            }
        } else {
            let address = value.address().unwrap_or(0);
            return Ok(format!("<__main__.{name} object at {address:#x}>"));
        }
        Ok(format!("{name}({})", parts.join(", ")))
    }

    fn special_text(&mut self, value: &Value, method: &str) -> Result<Option<String>> {
        match self.call_special(value, method, &[])? {
            None => Ok(None),
            Some(Value::Str(text)) => Ok(Some(text.as_str().to_owned())),
            Some(other) => Err(Error::type_error(format!(
                "{method} returned non-string (type {})",
                other.type_name()
            ))),
        }
    }
}

fn exception_arguments(instance: &Instance) -> Option<Vec<Value>> {
    instance.class.exception?;
    match instance.attributes.borrow().get("args")? {
        Value::Tuple(arguments) => Some(arguments.to_vec()),
        _ => None,
    }
}
