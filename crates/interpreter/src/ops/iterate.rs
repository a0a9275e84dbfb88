//! Iteration.

use std::rc::Rc;

use crate::{
    Dict, DictKind, Error, ExceptionKind, Interpreter, Lazy, Part, Range, Result, Set, Value,
    builtins,
};

/// A position in any iterable. Making one for a built-in container allocates nothing.
pub struct Iter(Source);

enum Source {
    Range {
        next: i64,
        step: i64,
        left: usize,
    },
    Sequence(Value, usize),
    Dict(Entries),
    Set {
        set: Rc<Set>,
        cursor: usize,
        size: usize,
        removals: u64,
    },
    Lazy(Rc<Lazy>),
}

/// A position in a dict, with the size and the count of removals that the dict must keep.
struct Entries {
    dict: Rc<Dict>,
    part: Part,
    is_reversed: bool,
    cursor: usize,
    taken: usize,
    size: usize,
    removals: u64,
}

impl Entries {
    fn new(dict: &Rc<Dict>, part: Part) -> Self {
        let mapping = dict.borrow();
        Self {
            dict: Rc::clone(dict),
            part,
            is_reversed: false,
            cursor: 0,
            taken: 0,
            size: mapping.table.len(),
            removals: mapping.table.removals(),
        }
    }

    fn next(&mut self) -> Result<Option<Value>> {
        let mapping = self.dict.borrow();
        let table = &mapping.table;
        if (table.len(), table.removals()) != (self.size, self.removals) {
            return match mapping.kind {
                DictKind::Ordered if self.taken == self.size => Ok(None),
                DictKind::Ordered => Err(Error::raise(
                    ExceptionKind::RuntimeError,
                    "OrderedDict mutated during iteration",
                )),
                _ if table.len() != self.size => Err(changed_size("dictionary")),
                // What CPython does next depends on when it last resized the dict.
                _ => Err(replaced("a key of a dict")),
            };
        }
        let entry = match self.is_reversed {
            true => table.retreat(&mut self.cursor),
            false => table.advance(&mut self.cursor),
        };
        self.taken += usize::from(entry.is_some());
        Ok(entry.map(|(key, value)| match self.part {
            Part::Keys => key.clone(),
            Part::Values => value.clone(),
            Part::Items => Value::tuple([key.clone(), value.clone()]),
        }))
    }
}

impl Iter {
    /// The next item. It also polls the limits.
    #[inline]
    pub fn next(&mut self, vm: &mut Interpreter) -> Result<Option<Value>> {
        vm.poll()?;
        match &mut self.0 {
            Source::Range { left: 0, .. } => Ok(None),
            Source::Range { next, step, left } => {
                let item = *next;
                *next = item.wrapping_add(*step);
                *left -= 1;
                Ok(Some(Value::Int(item)))
            }
            Source::Sequence(sequence, position) => {
                *position += 1;
                Ok(sequence.item_at(*position - 1))
            }
            Source::Lazy(lazy) => lazy.next(vm),
            _ => self.next_entry(),
        }
    }

    /// Whether it is known to have no more items.
    pub(crate) fn is_spent(&self) -> bool {
        match &self.0 {
            Source::Range { left, .. } => *left == 0,
            Source::Sequence(sequence, position) => sequence.length() <= Some(*position),
            _ => false,
        }
    }

    /// Passes over `count` items, which it must have.
    pub(crate) fn skip(&mut self, vm: &mut Interpreter, count: usize) -> Result<()> {
        match &mut self.0 {
            Source::Range { next, step, left } => {
                *next = next.wrapping_add(step.wrapping_mul(count as i64));
                *left -= count;
            }
            Source::Sequence(_, position) => *position += count,
            _ => (0..count).try_for_each(|_| self.next(vm).map(drop))?,
        }
        Ok(())
    }

    fn next_entry(&mut self) -> Result<Option<Value>> {
        match &mut self.0 {
            Source::Dict(entries) => entries.next(),
            Source::Set {
                set,
                cursor,
                size,
                removals,
            } => {
                let members = set.borrow();
                if members.len() != *size {
                    return Err(changed_size("Set"));
                } else if members.removals() != *removals && !members.has_slots() {
                    return Err(replaced("a member of a set of strings or objects"));
                }
                Ok(members.advance(cursor).cloned())
            }
            _ => Ok(None),
        }
    }

    /// Turns a new iterator over a dict, or over a view of one, to start from the last entry.
    pub(crate) fn backwards(mut self) -> Self {
        if let Source::Dict(entries) = &mut self.0 {
            (entries.is_reversed, entries.cursor) = (true, usize::MAX);
        }
        self
    }

    /// The iterator as a Python value.
    pub fn into_value(mut self) -> Value {
        match self.0 {
            Source::Lazy(lazy) => Value::Iterator(lazy),
            _ => Value::iterator("iterator", move |vm| self.next(vm)),
        }
    }
}

impl From<Range> for Iter {
    fn from(range: Range) -> Self {
        Self(Source::Range {
            next: range.start,
            step: range.step,
            left: range.len(),
        })
    }
}

fn changed_size(kind: &str) -> Error {
    let message = format!("{kind} changed size during iteration");
    Error::raise(ExceptionKind::RuntimeError, message)
}

fn replaced(what: &str) -> Error {
    Error::unsupported(format!(
        "removing and adding {what} while iterating over it"
    ))
    .advising("iterate over a copy, such as `list(items)`")
}

impl Value {
    /// How many keys a dict or a set has lost. It is zero for anything else.
    pub(crate) fn removals(&self) -> u64 {
        match self {
            Self::Dict(dict) => dict.borrow().table.removals(),
            Self::View(view) => view.dict.borrow().table.removals(),
            Self::Set(set) => set.borrow().removals(),
            _ => 0,
        }
    }

    /// Whether [`Interpreter::iterate`] accepts it.
    pub fn is_iterable(&self) -> bool {
        matches!(self, Self::Iterator(_))
            || self.length().is_some()
            || self.special("__iter__").is_some()
            || self.special("__getitem__").is_some()
    }
}

impl Interpreter {
    /// Python's `iter`.
    pub fn iterate(&mut self, value: &Value) -> Result<Iter> {
        Ok(Iter(match value {
            Value::Range(range) => return Ok(Iter::from(**range)),
            Value::List(_) | Value::Tuple(_) | Value::Str(_) | Value::Bytes(_) => {
                Source::Sequence(value.clone(), 0)
            }
            _ if value.as_packed_row().is_some() => Source::Sequence(value.clone(), 0),
            Value::Deque(deque) => return self.iterate(&builtins::deque_iterator(deque, false)),
            Value::Dict(dict) => Source::Dict(Entries::new(dict, Part::Keys)),
            Value::View(view) => Source::Dict(Entries::new(&view.dict, view.part)),
            Value::Set(set) | Value::FrozenSet(set) => Source::Set {
                set: Rc::clone(set),
                cursor: 0,
                size: set.borrow().len(),
                removals: set.borrow().removals(),
            },
            Value::Iterator(lazy) => Source::Lazy(Rc::clone(lazy)),
            _ => {
                let iterator = self.instance_iterator(value)?;
                return self.iterate(&iterator);
            }
        }))
    }

    /// All the items of an iterable.
    pub fn collect(&mut self, value: &Value) -> Result<Vec<Value>> {
        if let Value::List(list) = value {
            return Ok(list.borrow().clone());
        }
        let expected = value.length().unwrap_or(0);
        self.reserve(expected, size_of::<Value>())?;
        let mut collected = Vec::with_capacity(expected);
        let mut items = self.iterate(value)?;
        while let Some(item) = items.next(self)? {
            self.push(&mut collected, item)?;
        }
        Ok(collected)
    }

    /// Appends an item, unless that would pass the memory limit.
    #[inline]
    pub fn push(&self, items: &mut Vec<Value>, item: Value) -> Result<()> {
        if items.len() == items.capacity() {
            self.reserve(items.len(), size_of::<Value>())?;
        }
        items.push(item);
        Ok(())
    }

    fn instance_iterator(&mut self, value: &Value) -> Result<Value> {
        match self.call_special(value, "__iter__", &[])? {
            Some(iterator @ Value::Iterator(_)) => Ok(iterator),
            Some(object) if object.special("__next__").is_some() => {
                Ok(Value::iterator("iterator", move |vm| {
                    let item = vm.call_special(&object, "__next__", &[]);
                    ending_at(ExceptionKind::StopIteration, item)
                }))
            }
            Some(other) => Err(Error::type_error(format!(
                "iter() returned non-iterator of type '{}'",
                other.type_name()
            ))),
            None if value.special("__getitem__").is_some() => {
                let (sequence, mut position) = (value.clone(), -1);
                Ok(Value::iterator("iterator", move |vm| {
                    position += 1;
                    let item = vm.item(&sequence, &Value::Int(position));
                    ending_at(ExceptionKind::IndexError, item.map(Some))
                }))
            }
            None => Err(Error::type_error(format!(
                "'{}' object is not iterable",
                value.type_name()
            ))),
        }
    }
}

fn ending_at(end: ExceptionKind, item: Result<Option<Value>>) -> Result<Option<Value>> {
    match item {
        Err(error) if error.is(end) => Ok(None),
        other => other,
    }
}
