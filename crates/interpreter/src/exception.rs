//! The built-in exception classes, and the way between their instances and [`Error`]s.

use std::rc::Rc;

use crate::{Class, Error, ErrorKind, Exception, Instance, Interpreter, Result, Value};

macro_rules! exceptions {
    ($($name:ident: $base:ident,)*) => {
        /// A built-in exception class.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ExceptionKind {
            $(#[doc = concat!("`", stringify!($name), "`")] $name,)*
        }

        impl ExceptionKind {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// Its name in Python.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }

            fn base(self) -> Option<Self> {
                let base = match self {
                    $(Self::$name => Self::$base,)*
                };
                (base != self).then_some(base)
            }
        }
    };
}

exceptions! {
    BaseException: BaseException,
    KeyboardInterrupt: BaseException,
    Exception: BaseException,
    ArithmeticError: Exception,
    OverflowError: ArithmeticError,
    ZeroDivisionError: ArithmeticError,
    AssertionError: Exception,
    AttributeError: Exception,
    EOFError: Exception,
    ImportError: Exception,
    LookupError: Exception,
    IndexError: LookupError,
    KeyError: LookupError,
    MemoryError: Exception,
    NameError: Exception,
    UnboundLocalError: NameError,
    OSError: Exception,
    RuntimeError: Exception,
    NotImplementedError: RuntimeError,
    RecursionError: RuntimeError,
    StopIteration: Exception,
    TypeError: Exception,
    ValueError: Exception,
    StatisticsError: ValueError,
}

impl ExceptionKind {
    /// The class of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// The attributes that CPython's class adds to its base, and ours does not.
    fn lacks(self) -> &'static str {
        match self {
            Self::BaseException => "add_note args with_traceback",
            Self::AttributeError => "name obj",
            Self::ImportError => "msg name path",
            Self::NameError => "name",
            Self::OSError => "characters_written errno filename filename2 strerror",
            Self::StopIteration => "value",
            _ => "",
        }
    }

    /// Whether it is `other` or descends from it.
    pub fn is_subclass(self, other: Self) -> bool {
        self == other || self.base().is_some_and(|base| base.is_subclass(other))
    }
}

impl Interpreter {
    pub(crate) fn exception_class(&mut self, kind: ExceptionKind) -> Rc<Class> {
        if let Some(class) = self.exception_classes.get(&kind) {
            return Rc::clone(class);
        }
        let base = kind.base().map(|base| self.exception_class(base));
        let mut class = Class::new(kind.name().into(), base).lacking(kind.lacks());
        class.exception = Some(kind);
        let class = Rc::new(class);
        self.exception_classes.insert(kind, Rc::clone(&class));
        class
    }

    /// Raises `KeyError`.
    #[cold]
    pub fn key_error(&mut self, key: &Value) -> Error {
        let instance = self.new_exception(ExceptionKind::KeyError, Some(key.clone()));
        self.raise(instance)
    }

    pub(crate) fn new_exception(&mut self, kind: ExceptionKind, argument: Option<Value>) -> Value {
        let instance = Instance::new(self.exception_class(kind));
        instance.set_arguments(Value::tuple(argument));
        Value::Instance(Rc::new(instance))
    }

    /// The error of `raise value`.
    pub fn raise(&mut self, value: Value) -> Error {
        match self.describe_exception(value) {
            Ok(exception) => ErrorKind::Exception(exception).into(),
            Err(error) => error,
        }
    }

    fn describe_exception(&mut self, mut value: Value) -> Result<Exception> {
        if matches!(&value, Value::Class(class) if class.exception.is_some()) {
            value = self.call(&value, &[])?;
        }
        let kind = match &value {
            Value::Instance(instance) => instance.class.exception,
            _ => None,
        };
        let not_one = || Error::type_error("exceptions must derive from BaseException");
        Ok(Exception {
            kind: kind.ok_or_else(not_one)?,
            message: self.str(&value)?,
            instance: Some(value),
        })
    }

    /// What `except ... as name` binds.
    pub(crate) fn caught(&mut self, exception: &Exception) -> Value {
        exception.instance.clone().unwrap_or_else(|| {
            let message = Some(exception.message.as_str()).filter(|text| !text.is_empty());
            self.new_exception(exception.kind, message.map(Value::from))
        })
    }
}

impl Instance {
    pub(crate) fn set_arguments(&self, arguments: Value) {
        self.attributes.borrow_mut().set(&"args".into(), arguments);
    }
}
