//! Finds the shapes and the alias classes of the data that a loop starts with.

use subproblem_interpreter::{DictKind, Value, deep};
use subproblem_recurrence::Type;
use subproblem_syntax::Span;

use crate::data::{Class, Data};
use crate::facts::{Facts, Meeting, Site};
use crate::refusal::Cause;
use crate::shape::{Shape, handle};
use crate::term::{Container, FEW, Kind, char_in, number_in};

/// The deepest nesting of containers.
const DEEPEST: usize = 12;
/// The most fields in a record.
const LARGEST_RECORD: usize = 32;

/// Whether a value stays the same whatever a loop does, apart from the attributes of objects.
pub fn is_immutable(value: &Value) -> bool {
    match value {
        Value::Tuple(items) => deep(|| items.iter().all(is_immutable)),
        Value::Method(method) => deep(|| is_immutable(&method.receiver)),
        Value::Str(_) | Value::Range(_) | Value::FrozenSet(_) | Value::Instance(_) => true,
        Value::Builtin(_) | Value::Module(_) | Value::Function(_) | Value::Class(_) => true,
        _ => value.address().is_none() || is_record(value),
    }
}

/// Whether a value is a small dict of both numbers and strings. Those have no common shape, so it is
/// frozen data, and a store to it faults.
fn is_record(value: &Value) -> bool {
    let Value::Dict(dict) = value else {
        return false;
    };
    let dict = dict.borrow();
    let count = |test: fn(&Value) -> bool| dict.table.values().filter(|field| test(field)).count();
    matches!(dict.kind, DictKind::Plain) && dict.table.len() <= LARGEST_RECORD && {
        let numbers = count(|field| number_in(field).is_some());
        let strings = count(|field| matches!(field, Value::Str(_)));
        numbers > 0 && strings > 0 && numbers + strings == dict.table.len()
    }
}

/// The kind of a container that can be an object in the heap.
pub(super) fn container_of(value: &Value) -> Option<Container> {
    match value {
        _ if is_record(value) || value.array_dtype().is_some() => None,
        Value::List(_) => Some(Container::List),
        Value::Deque(deque) if deque.borrow().limit.is_none() => Some(Container::Deque),
        Value::Set(_) => Some(Container::Set),
        Value::Dict(dict) => match dict.borrow().kind {
            DictKind::Plain => Some(Container::Dict),
            DictKind::Counter => Some(Container::Counter),
            DictKind::Default(_) => Some(Container::Tally),
            _ => None,
        },
        _ => None,
    }
}

/// Whether an item is a list that nothing else refers to, so that it will be met only once. Most
/// rows of a table are, and need no entry among the containers that have been met.
pub(super) fn is_unshared(item: &Value) -> bool {
    matches!(item, Value::List(list) if std::rc::Rc::strong_count(list) == 1)
}

/// The factory of a `defaultdict`.
pub(super) fn factory_of(value: &Value) -> Option<Value> {
    let Value::Dict(dict) = value else {
        return None;
    };
    match &dict.borrow().kind {
        DictKind::Default(factory) => Some(factory.clone()),
        _ => None,
    }
}

impl Facts {
    /// Makes room at a meeting for a value, and for all that it holds.
    pub(super) fn survey(
        &mut self,
        meeting: Meeting,
        value: &Value,
        data: &mut Data,
    ) -> Result<(), Cause> {
        let like = self.shape(meeting);
        let mut survey = Survey { facts: self, data };
        let shape = match is_opaque(value) && is_immutable(value) {
            true => Shape::Known(value.clone()),
            false => survey.shape(value, &like, DEEPEST)?,
        };
        self.widen(meeting, &shape, data)?;
        self.unite_classes(data)
    }
}

/// Whether a value is kept as itself, not as its parts.
fn is_opaque(value: &Value) -> bool {
    value.address().is_some() && !matches!(value, Value::Str(_) | Value::Tuple(_) | Value::Range(_))
}

struct Survey<'a> {
    facts: &'a mut Facts,
    data: &'a mut Data,
}

impl Survey<'_> {
    /// The shape of a value. Its containers join the classes of those in `like`, where they can.
    fn shape(&mut self, value: &Value, like: &Shape, depth: usize) -> Result<Shape, Cause> {
        let depth = depth.checked_sub(1).ok_or(Cause::TooLarge)?;
        let like = match like {
            Shape::Optional(present) => present,
            _ => like,
        };
        Ok(match (value, container_of(value)) {
            (_, Some(container)) => {
                Shape::Object(container, self.container(value, container, like, depth)?)
            }
            (Value::Range(range), _) if range.step == 1 => Shape::Range,
            (Value::Big(_), _) => return Err(Cause::BigInteger),
            (Value::Str(_), _) if char_in(value).is_some() => Shape::Char,
            (Value::Str(_), _) => handle(Kind::Str, Shape::Char),
            (Value::Tuple(items), _) if items.len() <= FEW => {
                let fields = items.iter().enumerate().map(|(index, item)| {
                    self.shape(
                        item,
                        like.parts().get(index).unwrap_or(&Shape::Never),
                        depth,
                    )
                });
                Shape::Fields(Kind::Tuple, fields.collect::<Result<_, _>>()?)
            }
            (Value::Tuple(items), _) => {
                handle(Kind::Tuple, self.common(items.iter(), Shape::Never, depth)?)
            }
            _ if value.address().is_none() => Shape::of_value(value),
            _ => return Err(Cause::Operands("a variable or an item")),
        })
    }

    fn container(
        &mut self,
        value: &Value,
        container: Container,
        like: &Shape,
        depth: usize,
    ) -> Result<Site, Cause> {
        let address = value.address().unwrap_or(0);
        let surveyed = &self.facts.classes.surveyed;
        let site = match (surveyed.get(&address), like) {
            (Some(&site), _) => return Ok(site),
            (_, &Shape::Object(kind, site)) if kind == container => site,
            _ => (self.facts).site(None, Span { start: 0, end: 0 }, surveyed.len()),
        };
        self.facts.classes.surveyed.insert(address, site);
        if let Some(factory) = factory_of(value) {
            is_immutable(&factory).then_some(()).ok_or(Cause::Mixed)?;
            self.facts.classes.set_factory(site, &factory)?;
        }
        match value {
            Value::List(items) => self.items(site, items.borrow().iter(), depth)?,
            Value::Deque(deque) => self.items(site, deque.borrow().items.iter(), depth)?,
            Value::Set(set) => {
                self.keys(site, set.borrow().keys(), depth)?;
                self.items(site, [Value::Int(0)].iter(), depth)?;
            }
            Value::Dict(dict) => {
                self.keys(site, dict.borrow().table.keys(), depth)?;
                self.items(site, dict.borrow().table.values(), depth)?;
            }
            _ => {}
        }
        Ok(site)
    }

    fn items<'v>(
        &mut self,
        site: Site,
        items: impl Iterator<Item = &'v Value>,
        depth: usize,
    ) -> Result<(), Cause> {
        let shape = self.common(items, self.facts.shape(Meeting::Items(site)), depth)?;
        (self.facts.widen(Meeting::Items(site), &shape, self.data)).map(drop)
    }

    fn keys<'v>(
        &mut self,
        site: Site,
        keys: impl Iterator<Item = &'v Value>,
        depth: usize,
    ) -> Result<(), Cause> {
        let shape = self.common(keys, Shape::Never, depth)?;
        let shape = self.data.key_shape(&shape)?;
        (self.facts.widen(Meeting::Keys(site), &shape, self.data)).map(drop)
    }

    /// A shape that holds the values of `shape` and all of these.
    fn common<'v>(
        &mut self,
        values: impl Iterator<Item = &'v Value>,
        mut shape: Shape,
        depth: usize,
    ) -> Result<Shape, Cause> {
        let (mut numbers, mut is_wide, mut frozen) = (Type::NEVER, false, Vec::new());
        for value in values {
            match (value, number_in(value)) {
                (_, Some(number)) => {
                    numbers = numbers | number.type_of();
                    is_wide |=
                        matches!(*value, Value::Int(int) if int.unsigned_abs() >= i32::MAX as u64);
                }
                _ if matches!(value, Value::Instance(_) | Value::FrozenSet(_))
                    || is_record(value) =>
                {
                    frozen.push(Some(value.clone()));
                }
                (Value::List(row), _)
                    if let Shape::Object(Container::List, site) = shape
                        && is_unshared(value)
                        && container_of(value).is_some() =>
                {
                    let depth = depth.checked_sub(1).ok_or(Cause::TooLarge)?;
                    self.items(site, row.borrow().iter(), depth)?;
                }
                _ => {
                    let own = self.shape(value, &shape, depth)?;
                    if own != shape {
                        shape = self.data.join(&shape, &own)?;
                    }
                }
            }
        }
        self.facts.classes.is_wide |= is_wide;
        if numbers != Type::NEVER {
            shape = self.data.join(&shape, &Shape::Number(numbers))?;
        }
        if !frozen.is_empty() {
            let column = self.data.add(frozen);
            if self.data.class(column) == Class::Mixed {
                return Err(Cause::Mixed);
            }
            self.facts.outer.has_frozen_objects = true;
            let entry = Shape::Entry(self.data.universe(column));
            shape = self.data.join(&shape, &entry)?;
        }
        Ok(shape)
    }
}
