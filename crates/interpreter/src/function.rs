//! The program's own functions.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use subproblem_syntax::{self as syntax, Place, Variable};

use crate::eval::Code;
use crate::memo::{Kind, Recurrence, cache_attribute};
use crate::ops::Found;
use crate::{Args, Attributes, Tracked, Value};

/// A variable that outlives a frame: a global, or one that a closure captures.
pub(crate) type Binding = Rc<Tracked<Option<Value>>>;

/// A function object: code, with the variables and defaults from the time of its definition.
pub struct Function {
    pub(crate) code: Rc<Code>,
    pub(crate) captured: Vec<Binding>,
    pub(crate) defaults: Vec<Option<Value>>,
    pub(crate) recurrence: Option<Box<Recurrence>>,
    attributes: OnceCell<Rc<Tracked<Attributes>>>,
}

/// How a function's results are remembered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memoisation {
    /// Not at all: it is a driver or a helper.
    None,
    /// It is recursive and undecorated, so invisibly, for as long as it is pure.
    Automatic,
    /// By `@cache` or `@lru_cache`.
    Cache,
    /// By a dict or list of the program's that is provably just a cache.
    HandMade,
}

impl Function {
    pub(crate) fn new(
        code: Rc<Code>,
        captured: Vec<Binding>,
        defaults: Vec<Option<Value>>,
    ) -> Self {
        Self {
            recurrence: match &code.pattern {
                Some(pattern) => Some(Box::new(Recurrence::hand_made(pattern))),
                None => code.is_recursive.then(|| Box::new(Recurrence::automatic())),
            },
            code,
            captured,
            defaults,
            attributes: OnceCell::new(),
        }
    }

    /// The same function with another memo.
    pub(crate) fn with(&self, recurrence: Recurrence) -> Self {
        Self {
            code: Rc::clone(&self.code),
            captured: self.captured.clone(),
            defaults: self.defaults.clone(),
            recurrence: Some(Box::new(recurrence)),
            attributes: OnceCell::new(),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.code.syntax.name
    }

    /// The dialect that it is written in.
    pub fn dialect(&self) -> crate::Dialect {
        self.code.dialect
    }

    /// The same function under the invisible memo of a recursion, which tells lists apart too.
    pub fn memoised_invisibly(&self) -> Self {
        self.with(Recurrence::automatic())
    }

    /// Its code as it was written.
    pub fn written(&self) -> &Arc<syntax::Function> {
        &self.code.syntax
    }

    /// Its code, without the look-ups and stores of a [`Memoisation::HandMade`] memo.
    pub fn definition(&self) -> Arc<syntax::Function> {
        self.without_memo()
            .unwrap_or_else(|| Arc::clone(self.written()))
    }

    /// How its results are remembered.
    pub fn memoisation(&self) -> Memoisation {
        match self.recurrence.as_ref().map(|it| &it.kind) {
            None => Memoisation::None,
            Some(Kind::HandMade(_)) if self.without_memo().is_some() => Memoisation::HandMade,
            Some(Kind::Automatic(_) | Kind::HandMade(_)) => Memoisation::Automatic,
            Some(Kind::Cache(_)) => Memoisation::Cache,
        }
    }

    /// The present value of a captured variable, a global or a builtin that its code mentions.
    pub fn variable(&self, variable: &Variable) -> Option<Value> {
        self.binding(variable.place)?.borrow().clone()
    }

    /// The default of the parameter in a slot.
    pub fn default(&self, slot: usize) -> Option<&Value> {
        self.defaults.get(slot)?.as_ref()
    }

    /// Whether its program can tell two equal tuples apart, by `is` or `id`.
    pub fn sees_identity(&self) -> bool {
        self.code.compares_identity.get()
    }

    /// Whether its program could tell this result from the copy that compiled code gives.
    pub fn has_identity(&self, result: &Value) -> bool {
        result.holds_nan() || self.sees_identity() && matches!(result, Value::Tuple(_))
    }

    pub(crate) fn binding(&self, place: Place) -> Option<&Binding> {
        match place {
            Place::Free(index) => self.captured.get(index as usize),
            Place::Global(id) => {
                Some(&self.code.globals[self.code.mentions.globals.binary_search(&id).ok()?])
            }
            Place::Local(_) | Place::Cell(_) => None,
        }
    }

    /// Whether the arguments are already one for each slot.
    #[inline]
    pub(crate) fn takes_as_given(&self, args: Args<'_>) -> bool {
        self.code.arity == Some(args.len()) && args.keywords.is_empty()
    }

    pub(crate) fn attributes(&self) -> &Rc<Tracked<Attributes>> {
        self.attributes.get_or_init(Rc::default)
    }

    pub(crate) fn attribute(self: &Rc<Self>, name: &str) -> Option<Found> {
        let own = self.attributes().borrow().get(name).cloned();
        own.or_else(|| (name == "__name__").then(|| self.name().into()))
            .map(Found::Plain)
            .or_else(|| cache_attribute(self, name))
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        if self.defaults.iter().any(Option::is_some) {
            crate::deep(|| self.defaults.clear());
        }
    }
}
