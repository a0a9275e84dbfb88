//! Classes and their instances.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Builtin, Dtype, Tracked, Value};
use crate::ExceptionKind;

/// The attributes of a class or an instance. There are few, so a list beats a hash table.
#[derive(Clone, Default)]
pub struct Attributes(Vec<(Rc<str>, Value)>);

impl Attributes {
    /// The attribute of this name.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Value> {
        let found = self.0.iter().find(|(known, _)| &**known == name);
        found.map(|(_, value)| value)
    }

    /// Sets an attribute.
    pub fn set(&mut self, name: &Rc<str>, value: Value) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value,
            None => self.0.push((Rc::clone(name), value)),
        }
    }

    /// Removes an attribute.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let at = self.0.iter().position(|(known, _)| &**known == name)?;
        Some(self.0.remove(at).1)
    }

    /// The attributes, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (&Rc<str>, &Value)> {
        self.0.iter().map(|(name, value)| (name, value))
    }
}

/// A class with at most one base.
pub struct Class {
    /// Its `__name__`.
    pub name: Rc<str>,
    /// What it inherits from, other than `object`.
    pub base: Option<Rc<Class>>,
    /// What its body defined.
    pub attributes: Rc<Tracked<Attributes>>,
    /// The nearest built-in exception class among itself and its ancestors.
    pub exception: Option<ExceptionKind>,
    /// The names that its body annotated.
    pub(crate) annotated: Vec<Rc<str>>,
    pub(crate) dataclass: OnceCell<Dataclass>,
    /// For a class of the standard library, the attributes that only CPython has, with spaces between.
    pub(crate) lacks: &'static str,
    /// For such a class, its methods other than the special ones.
    pub(crate) methods: &'static [Builtin],
}

/// What `@dataclass` adds to a class.
pub(crate) struct Dataclass {
    pub(crate) fields: Vec<Rc<str>>,
    pub(crate) frozen: bool,
    pub(crate) ordered: bool,
}

impl Class {
    /// A class with no attributes yet.
    pub fn new(name: Rc<str>, base: Option<Rc<Self>>) -> Self {
        Self {
            name,
            exception: base.as_ref().and_then(|base| base.exception),
            base,
            attributes: Rc::default(),
            annotated: Vec::new(),
            dataclass: OnceCell::new(),
            lacks: "",
            methods: &[],
        }
    }

    pub(crate) fn lacking(mut self, names: &'static str) -> Self {
        self.lacks = names;
        self
    }

    pub(crate) fn with_methods(mut self, methods: &'static [Builtin]) -> Self {
        self.methods = methods;
        self
    }

    /// Itself, then its ancestors.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |class| class.base.as_deref())
    }

    /// Whether it is `other` or descends from it.
    pub fn is_subclass(&self, other: &Self) -> bool {
        self.lineage().any(|class| std::ptr::eq(class, other))
    }

    /// Its own or an inherited attribute, unbound.
    pub fn lookup(&self, name: &str) -> Option<Value> {
        self.lineage()
            .find_map(|class| class.attributes.borrow().get(name).cloned())
    }

    /// Whether its instances are compared by their fields.
    pub fn is_dataclass(&self) -> bool {
        self.as_dataclass().is_some()
    }

    pub(crate) fn as_dataclass(&self) -> Option<&Dataclass> {
        self.lineage().find_map(|class| class.dataclass.get())
    }
}

/// An instance of a [`Class`].
pub struct Instance {
    /// Its class.
    pub class: Rc<Class>,
    /// Its own attributes.
    pub attributes: Rc<Tracked<Attributes>>,
}

impl Instance {
    /// An instance with no attributes yet.
    pub fn new(class: Rc<Class>) -> Self {
        Self {
            class,
            attributes: Rc::default(),
        }
    }

    /// The fields of a dataclass, as a tuple.
    pub(crate) fn fields(&self) -> Option<Value> {
        let attributes = self.attributes.borrow();
        let names = self.class.as_dataclass()?.fields.iter();
        Some(Value::tuple(
            names.filter_map(|name| attributes.get(name).cloned()),
        ))
    }
}

/// A value whose wrapper changes how attributes are looked up.
pub struct Wrapped {
    /// The kind of wrapper.
    pub wrapper: Wrapper,
    /// The function, or for `super()` the receiver.
    pub inner: Value,
}

/// The kinds of [`Wrapped`].
pub enum Wrapper {
    /// `staticmethod`
    Static,
    /// `classmethod`
    Class,
    /// `property`
    Property,
    /// `super()`, which looks in the ancestors of this class.
    Super(Rc<Class>),
    /// An imported file, whose attributes are its globals.
    Module(crate::Exports),
    /// One of NumPy's numbers.
    NumPy(Dtype),
    /// A row of one of NumPy's arrays, for compiled code.
    Row(Box<super::PackedRow>),
    /// An object of pandas's.
    Pandas(super::Pandas),
}
