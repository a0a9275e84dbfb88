//! Python's values.

mod class;
mod complex;
mod containers;
mod hash;
mod key;
mod members;
mod nan;
mod native;
mod numpy;
mod packed;
mod slots;
mod table;
mod text;
pub(crate) mod tracked;

use std::fmt;
use std::rc::Rc;

use dashu_int::IBig;

pub(crate) use class::Dataclass;
pub use class::{Attributes, Class, Instance, Wrapped, Wrapper};
pub use complex::Complex;
pub use containers::{
    Deque, Dict, DictKind, List, Mapping, Part, Queue, Range, Set, Slice, Tuple, View,
};
pub(crate) use key::{mix, order_numbers};
pub use members::Members;
pub(crate) use nan::MATH_NAN;
pub use native::{Args, Builtin, Keyword, Lazy, Method, Module, Native};
pub use numpy::{Dtype, Pandas};
pub use packed::{PackedRow, SharedBytes};
pub use table::Table;
pub use text::Str;
pub use tracked::Tracked;

use crate::{Error, Function, Result};

/// A Python value. Cloning it shares it, as assignment does in Python.
#[derive(Clone, Default)]
// With a tag of one byte, moves go through odd-sized pieces and stall the processor.
#[repr(u64)]
pub enum Value {
    /// `None`
    #[default]
    None,
    /// A `bool`.
    Bool(bool),
    /// An `int` that fits in 64 bits.
    Int(i64),
    /// A `float`. Make a new one with `Value::from`, which gives a NaN its identity.
    Float(f64),
    /// A function, a type or an unbound method that is written in Rust.
    Builtin(&'static Builtin),
    /// A module of the standard library.
    Module(&'static Module),
    /// An `int` that does not fit in 64 bits. Make it with `Value::from`, which sees to that.
    Big(Rc<IBig>),
    /// A `complex`.
    Complex(Rc<Complex>),
    /// A `str`.
    Str(Rc<Str>),
    /// A `bytes`, which holds only plain ASCII text.
    Bytes(Rc<Str>),
    /// A `tuple`.
    Tuple(Rc<Tuple>),
    /// A `list`.
    List(Rc<List>),
    /// A `dict`, `defaultdict`, `Counter` or `OrderedDict`.
    Dict(Rc<Dict>),
    /// The keys, values or items of a dict.
    View(Rc<View>),
    /// A `set`.
    Set(Rc<Set>),
    /// A `frozenset`.
    FrozenSet(Rc<Set>),
    /// A `deque`.
    Deque(Rc<Deque>),
    /// A `range`.
    Range(Rc<Range>),
    /// A `slice`.
    Slice(Rc<Slice>),
    /// A generator or any other iterator.
    Iterator(Rc<Lazy>),
    /// A function of the program, cached or not.
    Function(Rc<Function>),
    /// A callable with its first argument bound.
    Method(Rc<Method>),
    /// A class of the program, or an exception class.
    Class(Rc<Class>),
    /// An instance of a [`Class`].
    Instance(Rc<Instance>),
    /// A static method, class method, property or `super()`; or an imported file.
    Wrapped(Rc<Wrapped>),
}

impl Value {
    /// A new tuple.
    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Tuple(Rc::new(items.into_iter().collect()))
    }

    /// A new list.
    pub fn list(items: Vec<Self>) -> Self {
        Self::List(Rc::new(Tracked::new(items)))
    }

    /// A new plain dict.
    pub fn dict(table: Table<Self>) -> Self {
        Self::dict_of_kind(table, DictKind::Plain)
    }

    /// A new dict of any class.
    pub fn dict_of_kind(table: Table<Self>, kind: DictKind) -> Self {
        Self::Dict(Rc::new(Tracked::new(Mapping { table, kind })))
    }

    /// A new set that iterates in the order of `table`. [`Members::of`] gives Python's order.
    pub fn set(table: Table<()>) -> Self {
        Self::Set(Members::from(table).shared())
    }

    /// A new frozenset that iterates in the order of `table`.
    pub fn frozenset(table: Table<()>) -> Self {
        Self::FrozenSet(Members::from(table).shared())
    }

    /// A new deque.
    pub fn deque(queue: Queue) -> Self {
        Self::Deque(Rc::new(Tracked::new(queue)))
    }

    /// `callable` with `receiver` as its first argument.
    pub fn method(receiver: Self, callable: Self) -> Self {
        Self::Method(Rc::new(Method { receiver, callable }))
    }

    /// The value of a bool, or of an int that fits in 64 bits.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(number) => Some(number),
            Self::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    /// The value of a bool or of any int.
    pub fn as_big(&self) -> Option<IBig> {
        match self {
            Self::Big(number) => Some(IBig::clone(number)),
            _ => self.as_int().map(IBig::from),
        }
    }

    /// The text of a `str`.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text.as_str()),
            _ => None,
        }
    }

    /// The value as a count or a position, or the exception that Python raises for it.
    pub fn to_index(&self) -> Result<i64> {
        self.as_int().ok_or_else(|| match self {
            Self::Big(_) => Error::overflow("cannot fit 'int' into an index-sized integer"),
            _ => Error::type_error(format!(
                "'{}' object cannot be interpreted as an integer",
                self.type_name()
            )),
        })
    }

    /// The length of a built-in container.
    #[inline]
    pub fn length(&self) -> Option<usize> {
        Some(match self {
            Self::Str(text) | Self::Bytes(text) => text.len(),
            Self::Tuple(items) => items.len(),
            Self::List(items) => items.length(),
            Self::Dict(dict) => dict.borrow().table.len(),
            Self::View(view) => view.dict.borrow().table.len(),
            Self::Set(set) | Self::FrozenSet(set) => set.borrow().len(),
            Self::Deque(deque) => deque.borrow().items.len(),
            Self::Range(range) => range.len(),
            _ => self.as_packed_row()?.count(),
        })
    }

    /// Python's `is`. Equal numbers of one type are the same object, and so are equal strings.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Big(a), Self::Big(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Tuple(a), Self::Tuple(b)) => Rc::ptr_eq(a, b) || a.is_empty() && b.is_empty(),
            (Self::Str(a), Self::Str(b)) | (Self::Bytes(a), Self::Bytes(b)) => {
                Rc::ptr_eq(a, b) || a.as_str() == b.as_str()
            }
            _ => self.address().is_some() && self.address() == other.address(),
        }
    }

    /// Where a shared value lives, which identifies it while it does.
    pub fn address(&self) -> Option<usize> {
        Some(match self {
            Self::None | Self::Bool(_) | Self::Int(_) | Self::Float(_) => return None,
            Self::Builtin(it) => std::ptr::from_ref(*it).addr(),
            Self::Module(it) => std::ptr::from_ref(*it).addr(),
            Self::Big(it) => Rc::as_ptr(it).addr(),
            Self::Complex(number) => Rc::as_ptr(number).addr(),
            Self::Str(it) | Self::Bytes(it) => Rc::as_ptr(it).addr(),
            Self::Tuple(it) => Rc::as_ptr(it).addr(),
            Self::List(it) => Rc::as_ptr(it).addr(),
            Self::Dict(it) => Rc::as_ptr(it).addr(),
            Self::View(it) => Rc::as_ptr(it).addr(),
            Self::Set(it) | Self::FrozenSet(it) => Rc::as_ptr(it).addr(),
            Self::Deque(it) => Rc::as_ptr(it).addr(),
            Self::Range(it) => Rc::as_ptr(it).addr(),
            Self::Slice(it) => Rc::as_ptr(it).addr(),
            Self::Iterator(it) => Rc::as_ptr(it).addr(),
            Self::Function(it) => Rc::as_ptr(it).addr(),
            Self::Method(it) => Rc::as_ptr(it).addr(),
            Self::Class(it) => Rc::as_ptr(it).addr(),
            Self::Instance(it) => Rc::as_ptr(it).addr(),
            Self::Wrapped(it) => Rc::as_ptr(it).addr(),
        })
    }

    /// The `__name__` of the value's type.
    pub fn type_name(&self) -> &str {
        match self {
            Self::None => "NoneType",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Big(_) => "int",
            Self::Float(_) => "float",
            Self::Complex(_) => "complex",
            Self::Builtin(_) => "builtin_function_or_method",
            Self::Module(_) => "module",
            Self::Str(_) => "str",
            Self::Bytes(_) => "bytes",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Dict(dict) => match dict.borrow().kind {
                DictKind::Plain => "dict",
                DictKind::Default(_) => "defaultdict",
                DictKind::Counter => "Counter",
                DictKind::Ordered => "OrderedDict",
            },
            Self::View(view) => match view.part {
                Part::Keys => "dict_keys",
                Part::Values => "dict_values",
                Part::Items => "dict_items",
            },
            Self::Set(_) => "set",
            Self::FrozenSet(_) => "frozenset",
            Self::Deque(_) => "deque",
            Self::Range(_) => "range",
            Self::Slice(_) => "slice",
            Self::Iterator(lazy) => lazy.name,
            Self::Function(_) => "function",
            Self::Method(_) => "method",
            Self::Class(_) => "type",
            Self::Instance(instance) => &instance.class.name,
            Self::Wrapped(wrapped) => match wrapped.wrapper {
                Wrapper::Static => "staticmethod",
                Wrapper::Class => "classmethod",
                Wrapper::Property => "property",
                Wrapper::Super(_) => "super",
                Wrapper::Module(_) => "module",
                Wrapper::NumPy(dtype) => dtype.name(),
                Wrapper::Pandas(_) => "pandas object",
                Wrapper::Row(_) => "ndarray",
            },
        }
    }
}

/// Shows scalars, and only the type of the rest. A true `repr` needs the interpreter.
impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(out),
            Self::Int(number) => number.fmt(out),
            Self::Big(number) => fmt::Display::fmt(number, out),
            Self::Float(number) => number.fmt(out),
            Self::Str(text) => text.as_str().fmt(out),
            _ => write!(out, "<{}>", self.type_name()),
        }
    }
}

macro_rules! conversions {
    ($($name:ident: $source:ty => $value:expr;)*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from($name: $source) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    truth: bool => Self::Bool(truth);
    number: i64 => Self::Int(number);
    number: f64 => Self::Float(if number.is_nan() { nan::another(number) } else { number });
    count: usize => i64::try_from(count).map_or_else(|_| IBig::from(count).into(), Self::Int);
    number: IBig => i64::try_from(&number).map_or_else(|_| Self::Big(Rc::new(number)), Self::Int);
    character: char => Self::Str(Str::of_char(character));
    text: &str => Self::Str(Rc::new(Str::new(text)));
    text: String => Self::Str(Rc::new(Str::new(text)));
    range: Range => Self::Range(Rc::new(range));
    builtin: &'static Builtin => Self::Builtin(builtin);
}
