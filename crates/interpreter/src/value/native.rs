//! Callables, modules and iterators that are written in Rust.

use std::cell::RefCell;
use std::ops::{Deref, RangeInclusive};
use std::rc::Rc;

use super::Value;
use crate::stack::deep;
use crate::{Error, Interpreter, Result, builtins};

/// The code of a [`Builtin`].
pub type Native = fn(&mut Interpreter, Args<'_>) -> Result<Value>;

/// A function or method in Rust. It must live in a `static`, since its address is its identity.
///
/// A method's receiver is its first positional argument, and counts towards its arity.
pub struct Builtin {
    /// The name in Python.
    pub name: &'static str,
    /// How many positional arguments it takes.
    pub arity: RangeInclusive<usize>,
    /// The keyword arguments that it takes. `"**"` stands for any.
    pub keywords: &'static [&'static str],
    /// The code, which runs once the arguments have been checked against the above.
    pub run: Native,
}

impl Builtin {
    /// A builtin that takes no keyword arguments.
    pub const fn new(name: &'static str, arity: RangeInclusive<usize>, run: Native) -> Self {
        Self {
            name,
            arity,
            keywords: &[],
            run,
        }
    }

    /// Lets it take these keyword arguments.
    pub const fn with_keywords(mut self, keywords: &'static [&'static str]) -> Self {
        self.keywords = keywords;
        self
    }

    #[inline]
    pub(crate) fn call(&self, vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
        if !self.arity.contains(&args.len()) || !args.keywords.is_empty() {
            self.check(args)?;
        }
        (self.run)(vm, args)
    }

    fn check(&self, args: Args<'_>) -> Result<()> {
        let (name, given) = (self.name, args.len());
        let takes = |keyword: &str| self.keywords == ["**"] || self.keywords.contains(&keyword);
        let unknown = args.keywords.iter().find(|(keyword, _)| !takes(keyword));
        if let Some((keyword, _)) = unknown
            && builtins::lists(builtins::refused_keywords(name), keyword)
        {
            return Err(Error::only_in_cpython(format!(
                "the keyword argument `{keyword}` of `{name}`"
            )));
        }
        if !self.arity.contains(&given) {
            let (bound, count) = match (*self.arity.start(), *self.arity.end()) {
                (least, most) if least == most => ("exactly", least),
                (least, _) if given < least => ("at least", least),
                (_, most) => ("at most", most),
            };
            let plural = if count == 1 { "" } else { "s" };
            return Err(Error::type_error(format!(
                "{name}() takes {bound} {count} argument{plural} ({given} given)"
            )));
        }
        match unknown {
            Some((keyword, _)) => Err(Error::type_error(format!(
                "'{keyword}' is an invalid keyword argument for {name}()"
            ))),
            None => Ok(()),
        }
    }
}

/// A keyword argument.
pub type Keyword = (Rc<str>, Value);

/// The arguments of a call. It dereferences to the positional ones.
#[derive(Clone, Copy, Default)]
pub struct Args<'a> {
    /// The positional arguments.
    pub positional: &'a [Value],
    /// The keyword arguments, in the order written.
    pub keywords: &'a [Keyword],
}

impl<'a> Args<'a> {
    /// Positional arguments alone.
    pub fn new(positional: &'a [Value]) -> Self {
        Self {
            positional,
            keywords: &[],
        }
    }

    /// The keyword argument of this name.
    pub fn keyword(&self, name: &str) -> Option<&'a Value> {
        let found = self.keywords.iter().find(|(key, _)| &**key == name);
        found.map(|(_, value)| value)
    }

    /// An argument that may be given by position or by name.
    pub fn either(&self, position: usize, name: &str) -> Option<&'a Value> {
        self.positional.get(position).or_else(|| self.keyword(name))
    }
}

impl Deref for Args<'_> {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        self.positional
    }
}

/// A callable with its first argument bound. Over a [`Builtin`], it also serves as a closure.
pub struct Method {
    /// The first argument.
    pub receiver: Value,
    /// What is called.
    pub callable: Value,
}

impl Drop for Method {
    fn drop(&mut self) {
        deep(|| (self.receiver, self.callable) = (Value::None, Value::None));
    }
}

/// A module, or any other fixed namespace such as `sys.stdin`. It must live in a `static`.
pub struct Module {
    /// The name in Python.
    pub name: &'static str,
    /// Its functions.
    pub functions: &'static [Builtin],
    /// Its other members.
    pub constants: &'static [Constant],
}

/// A module's member that is not a function: its name, and how to make it.
pub type Constant = (&'static str, fn() -> Value);

impl Module {
    /// The member of this name.
    pub fn member(&self, name: &str) -> Option<Value> {
        let function = self.functions.iter().find(|function| function.name == name);
        function.map(Value::Builtin).or_else(|| {
            let constant = self.constants.iter().find(|(known, _)| *known == name);
            constant.map(|(_, make)| make())
        })
    }

    /// The names of all its members.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let functions = self.functions.iter().map(|function| function.name);
        functions.chain(self.constants.iter().map(|(name, _)| *name))
    }
}

type Step = Box<dyn FnMut(&mut Interpreter) -> Result<Option<Value>>>;

/// An iterator as a Python value.
pub struct Lazy {
    /// The name of its type, such as `map`.
    pub name: &'static str,
    /// Empty once it is exhausted.
    step: RefCell<Option<Step>>,
}

impl Value {
    /// An iterator of the type `name`. `step` is not called again after it gives `None`.
    pub fn iterator(
        name: &'static str,
        step: impl FnMut(&mut Interpreter) -> Result<Option<Self>> + 'static,
    ) -> Self {
        Self::Iterator(Rc::new(Lazy {
            name,
            step: RefCell::new(Some(Box::new(step))),
        }))
    }
}

impl Lazy {
    /// The next item.
    pub fn next(&self, vm: &mut Interpreter) -> Result<Option<Value>> {
        let Ok(mut slot) = self.step.try_borrow_mut() else {
            return Err(Error::value_error("generator already executing"));
        };
        let Some(step) = slot.as_mut() else {
            return Ok(None);
        };
        let item = vm.nested(step);
        if matches!(item, Ok(None)) {
            *slot = None;
        }
        item
    }
}

impl Drop for Lazy {
    fn drop(&mut self) {
        deep(|| *self.step.get_mut() = None);
    }
}
