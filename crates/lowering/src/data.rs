//! Frozen data, as columns.
//!
//! A column holds values that the code picks from by a position known only at run time, such as
//! the rows of a grid. Whatever the code asks of such a value is answered in advance for them all,
//! in another column. Columns of numbers and of characters become the IR's arrays.

mod names;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::{DictKind, Dtype, PackedRow, Value};
use subproblem_recurrence::{Elements, Type};
use subproblem_syntax::Name;

use crate::numpy::Dtypes;
use crate::refusal::Cause;
use crate::term::{Kind, char_in, kind_of, number_in};

/// The most items in one column.
const MAX_ITEMS: usize = 1 << 26;
/// Strings up to this many bytes are told apart by content, since each pass makes its literals anew.
const SHORT_TEXT: usize = 1 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColumnId(usize);

/// What all the values of a column are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Empty,
    Numbers(Type),
    Chars,
    Sequences(Kind),
    Sets,
    Dicts,
    Counters,
    DefaultDicts,
    /// Instances that are true, and equal only to themselves.
    Objects,
    /// Instances that are true, and equal if their fields are.
    Records,
    /// Some are `None`.
    Optional,
    Mixed,
}

/// A question that is put to each value of a column.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Question {
    Length,
    Field(i64),
    Attribute(Name),
    /// What a dict has under the one value of this column.
    Key(ColumnId),
    /// The plain tuple that a named one equals.
    Tuple,
    IsNone,
    /// The value, unless it is `None`.
    Present,
    /// The value, if it is a number of this type.
    Only(Type),
    /// Whether it is a number of this type.
    Is(Type),
    IsNegative,
    /// The word of a set of small ints.
    Bits,
    /// Its position in the universe of its class.
    Identity,
}

/// The items of the containers in a column, end to end.
#[derive(Clone, Copy)]
pub struct Layout {
    /// For dicts, the keys.
    pub items: ColumnId,
    pub rows: Rows,
}

#[derive(Clone, Copy)]
pub enum Rows {
    /// Each has this length.
    Even(i64),
    /// The column of their starts.
    Ragged(ColumnId),
}

struct Column {
    /// A gap is a position that is never read.
    values: OnceCell<Rc<Vec<Option<Value>>>>,
    /// The rows whose items it holds, if they are packed. Its values are then made only if asked for.
    packed: Vec<PackedRow>,
    /// Likewise its values as an array, if they are all plain ints.
    ints: Option<Arc<Elements<i64>>>,
    class: Class,
    /// The types of its numbers, which are kept as plain ones.
    dtypes: Dtypes,
}

/// What tells frozen values apart.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Address(usize),
    Content(String),
}

#[derive(Default)]
pub struct Data {
    /// The first variable through which each frozen container was read, by address.
    names: FxHashMap<usize, Name>,
    columns: Vec<Column>,
    singles: FxHashMap<Identity, ColumnId>,
    answers: FxHashMap<(ColumnId, Question), ColumnId>,
    coverage: FxHashMap<(ColumnId, ColumnId), Option<ColumnId>>,
    layouts: FxHashMap<ColumnId, Layout>,
    dict_values: FxHashMap<ColumnId, ColumnId>,
    /// For each class, one column of all the values that variables mix.
    universes: FxHashMap<Class, ColumnId>,
    adopted: FxHashMap<ColumnId, Class>,
    /// The position of each value in its universe, by address.
    identities: FxHashMap<usize, i64>,
    /// The containers of a loop that have met since their alias classes were last merged.
    pub met: Vec<[crate::facts::Site; 2]>,
}

impl Data {
    pub fn add(&mut self, values: impl IntoIterator<Item = Option<Value>>) -> ColumnId {
        let (mut dtypes, mut class) = (Dtypes::default(), Class::Empty);
        let mut unwrapped = |value: Value| {
            // Nearly all of a large input is ints, and only the first tells anything.
            if matches!(value, Value::Int(_)) && class == Class::Numbers(Type::INT) {
                dtypes = dtypes | Dtypes::PLAIN;
                return value;
            }
            let dtype = value.as_numpy_number().map(|(dtype, _)| dtype);
            let is_plain = number_in(&value).map(|_| Dtypes::PLAIN);
            dtypes = dtypes | dtype.map(Dtypes::only).or(is_plain).unwrap_or_default();
            let value = dtype.map(|_| value.plain().clone()).unwrap_or(value);
            class = mix(class, class_of(&value));
            value
        };
        let values = values.into_iter().map(|value| value.map(&mut unwrapped));
        let values = Rc::new(values.collect::<Vec<_>>());
        self.columns.push(Column {
            values: values.into(),
            packed: Vec::new(),
            ints: None,
            class,
            dtypes,
        });
        ColumnId(self.columns.len() - 1)
    }

    fn add_packed(&mut self, packed: Vec<PackedRow>) -> ColumnId {
        let class_of = |row: &PackedRow| match row.dtype {
            _ if row.part.is_empty() => Class::Empty,
            Dtype::Bool => Class::Numbers(Type::BOOL),
            dtype if dtype.is_float() => Class::Numbers(Type::FLOAT),
            _ => Class::Numbers(Type::INT),
        };
        self.columns.push(Column {
            class: packed.iter().map(class_of).fold(Class::Empty, mix),
            values: OnceCell::new(),
            packed,
            ints: None,
            dtypes: Dtypes::default(),
        });
        ColumnId(self.columns.len() - 1)
    }

    pub fn add_ints(&mut self, ints: Vec<i64>) -> ColumnId {
        self.columns.push(Column {
            class: Class::Numbers(Type::INT),
            values: OnceCell::new(),
            packed: Vec::new(),
            ints: Some(Arc::new(ints.into_iter().collect())),
            dtypes: Dtypes::PLAIN,
        });
        ColumnId(self.columns.len() - 1)
    }

    pub fn values(&self, column: ColumnId) -> Rc<Vec<Option<Value>>> {
        let column = &self.columns[column.0];
        let unpack = || {
            let ints = column
                .ints
                .iter()
                .flat_map(|ints| ints.iter().map(|&int| int.into()));
            let packed = column.packed.iter().flat_map(PackedRow::items);
            Rc::new(packed.chain(ints).map(Some).collect())
        };
        Rc::clone(column.values.get_or_init(unpack))
    }

    /// A column's values, if they are kept as words.
    pub fn ints(&self, column: ColumnId) -> Option<Arc<Elements<i64>>> {
        self.columns[column.0].ints.clone()
    }

    /// The rows whose items are a column's values, if they are packed.
    pub fn packed(&self, column: ColumnId) -> &[PackedRow] {
        &self.columns[column.0].packed
    }

    /// The most items in a run of a column: those of one row, if they are packed.
    pub fn longest_row(&self, column: ColumnId) -> usize {
        let counts = self.packed(column).iter().map(PackedRow::count);
        (counts.max()).unwrap_or_else(|| self.values(column).len())
    }

    pub fn class(&self, column: ColumnId) -> Class {
        self.columns[column.0].class
    }

    pub fn dtypes(&self, column: ColumnId) -> Dtypes {
        self.columns[column.0].dtypes
    }

    /// The column of one value.
    pub fn single(&mut self, value: &Value) -> ColumnId {
        let identity = match value.as_str().filter(|text| text.len() <= SHORT_TEXT) {
            Some(text) => Identity::Content(format!("{text:?}")),
            None => Identity::Address(value.address().unwrap_or(0)),
        };
        self.single_for(identity, value)
    }

    /// The column of one value that the code spells out, which is the same in every pass.
    pub fn literal(&mut self, value: &Value) -> ColumnId {
        self.single_for(Identity::Content(spelling(value)), value)
    }

    fn single_for(&mut self, identity: Identity, value: &Value) -> ColumnId {
        self.singles.get(&identity).copied().unwrap_or_else(|| {
            let column = self.add([Some(value.clone())]);
            self.singles.insert(identity, column);
            column
        })
    }

    /// The answer for each value, with a gap where there is none.
    pub fn ask(&mut self, column: ColumnId, question: Question) -> ColumnId {
        let key = (column, question);
        self.answers.get(&key).copied().unwrap_or_else(|| {
            let values = self.values(column);
            let answer = |value: &Option<Value>| self.answer(value.as_ref()?, &key.1);
            let answers: Vec<_> = values.iter().map(answer).collect();
            let answers = self.add(answers);
            if key.1 == Question::Present {
                self.columns[answers.0].dtypes = self.dtypes(column);
            }
            self.answers.insert(key, answers);
            answers
        })
    }

    fn answer(&self, value: &Value, question: &Question) -> Option<Value> {
        let is = |of: &Type| number_in(value).is_some_and(|number| number.type_of().within(*of));
        match question {
            Question::Length => value.length().map(Value::from),
            Question::Field(subscript) => field(value, *subscript),
            Question::Attribute(name) => value.peek_attribute(name),
            Question::Key(key) => match (value, &self.values(*key)[0]) {
                (Value::Dict(dict), Some(key)) => dict.borrow().table.get(key).ok()?.cloned(),
                _ => None,
            },
            Question::Tuple => value.record_fields(),
            Question::IsNone => Some(matches!(value, Value::None).into()),
            Question::Present => (!matches!(value, Value::None)).then(|| value.clone()),
            Question::Only(of) => is(of).then(|| value.clone()),
            Question::Is(of) => Some(is(of).into()),
            Question::Bits => crate::bits::bits_in(value).map(Value::Int),
            Question::IsNegative => Some(matches!(value, Value::Float(x) if *x < 0.0).into()),
            Question::Identity => self.identity(value).map(Value::Int),
        }
    }

    /// Which values of `column` have one of `answers`, unless they all do.
    pub fn coverage(&mut self, column: ColumnId, answers: ColumnId) -> Option<ColumnId> {
        let key = (column, answers);
        self.coverage.get(&key).copied().unwrap_or_else(|| {
            let (asked, given) = (self.values(column), self.values(answers));
            let covered = || (asked.iter().zip(&*given)).map(|(a, b)| a.is_none() || b.is_some());
            let flags =
                (!covered().all(|is| is)).then(|| self.add(covered().map(|is| Some(is.into()))));
            self.coverage.insert(key, flags);
            flags
        })
    }

    pub fn layout(&mut self, column: ColumnId) -> Result<Layout, Cause> {
        if let Some(&layout) = self.layouts.get(&column) {
            return Ok(layout);
        }
        let containers = self.values(column);
        let lengths = || containers.iter().flatten().filter_map(Value::length);
        let count: usize = lengths().sum();
        if count > MAX_ITEMS {
            return Err(Cause::TooLarge);
        }
        let width = lengths().next().unwrap_or(0);
        let has_gaps = containers.iter().any(Option::is_none);
        let rows = if !has_gaps && lengths().all(|length| length == width) {
            Rows::Even(width as i64)
        } else {
            let starts = containers.iter().scan(0, |next: &mut usize, container| {
                let start = *next;
                *next += container.as_ref().and_then(Value::length).unwrap_or(0);
                Some(Some(start.into()))
            });
            Rows::Ragged(self.add(starts))
        };
        let packed = containers
            .iter()
            .flatten()
            .map(|row| row.as_packed_row().cloned());
        let items = if let Some(packed) = packed.collect() {
            self.add_packed(packed)
        } else if let Some(ints) = ints_in_lists(containers.iter().flatten(), count) {
            self.add_ints(ints)
        } else {
            // A long list is copied only once, since collecting a vector's own items reuses its memory.
            let mut rows_of_items = containers.iter().flatten().map(items_of);
            let mut items = rows_of_items.next().unwrap_or_default();
            items.reserve_exact(count.saturating_sub(items.len()));
            rows_of_items.for_each(|row| items.extend(row));
            self.add(items.into_iter().map(Some))
        };
        if self.class(column) == Class::Sequences(Kind::Array) {
            let dtypes = containers.iter().flatten().filter_map(Value::array_dtype);
            self.columns[items.0].dtypes = dtypes.map(Dtypes::only).sum();
        }
        self.layouts.insert(column, Layout { items, rows });
        Ok(Layout { items, rows })
    }

    /// The values of a column of dicts, placed as their keys are, then what a missing key gives.
    pub fn dict_values(&mut self, column: ColumnId) -> ColumnId {
        self.dict_values.get(&column).copied().unwrap_or_else(|| {
            let dicts = self.values(column);
            let values = dicts.iter().flatten().flat_map(held_by).map(Some);
            let values = self.add(values.chain([shared_default(&dicts)]));
            self.dict_values.insert(column, values);
            values
        })
    }

    /// The universe that has every value of `column`, and all that they reach of the same class.
    /// A value keeps its position as the universe grows.
    pub fn universe(&mut self, column: ColumnId) -> ColumnId {
        let class = self.class(column);
        let current = self.universes.get(&class).copied();
        if let (Some(_), Some(current)) = (self.adopted.insert(column, class), current) {
            return current;
        }
        let mut members = current.map_or(Vec::new(), |current| self.values(current).to_vec());
        let before = members.len();
        let mut pending: Vec<_> = self.values(column).iter().flatten().cloned().collect();
        let mut visited = rustc_hash::FxHashSet::default();
        while let Some(value) = pending.pop() {
            let Some(address) = value.address().filter(|&address| visited.insert(address)) else {
                continue;
            };
            if class_of(&value) == class && !self.identities.contains_key(&address) {
                self.identities.insert(address, members.len() as i64);
                members.push(Some(value.clone()));
            }
            pending.extend(
                held_by(&value)
                    .into_iter()
                    .filter(|it| it.address().is_some()),
            );
        }
        let grown = match current {
            Some(current) if members.len() == before => current,
            _ => self.add(members),
        };
        self.universes.insert(class, grown);
        grown
    }

    /// The position of a value in its universe.
    pub fn identity(&self, value: &Value) -> Option<i64> {
        self.identities.get(&value.address()?).copied()
    }
}

pub fn class_of(value: &Value) -> Class {
    const SPECIAL: [&str; 7] = [
        "__getitem__",
        "__iter__",
        "__bool__",
        "__len__",
        "__eq__",
        "__hash__",
        "__ne__",
    ];
    match value {
        Value::None => Class::Optional,
        Value::Set(_) | Value::FrozenSet(_) => Class::Sets,
        Value::Dict(dict) => match dict.borrow().kind {
            DictKind::Counter => Class::Counters,
            DictKind::Default(_) => Class::DefaultDicts,
            _ => Class::Dicts,
        },
        Value::Instance(instance) => {
            // Only a named tuple has such methods that are built in.
            let is_special = |name: &&str| match instance.class.lookup(name) {
                Some(Value::Builtin(_)) => {
                    value.record_fields().and_then(|it| it.length()) < Some(1)
                }
                method => method.is_some(),
            };
            if SPECIAL.iter().any(is_special) {
                Class::Mixed
            } else if instance.class.is_dataclass() {
                Class::Records
            } else {
                Class::Objects
            }
        }
        _ => (number_in(value).map(|number| Class::Numbers(number.type_of())))
            .or_else(|| char_in(value).map(|_| Class::Chars))
            .or_else(|| kind_of(value).map(Class::Sequences))
            .unwrap_or(Class::Mixed),
    }
}

fn mix(left: Class, right: Class) -> Class {
    const STRINGS: Class = Class::Sequences(Kind::Str);
    match (left, right) {
        _ if left == right => left,
        (Class::Empty, other) => other,
        (Class::Optional, _) | (_, Class::Optional) => Class::Optional,
        (Class::Numbers(left), Class::Numbers(right)) => Class::Numbers(left | right),
        (Class::Chars, STRINGS) | (STRINGS, Class::Chars) => STRINGS,
        _ => Class::Mixed,
    }
}

/// The `count` items of some lists, end to end, if there are any and all are ints.
fn ints_in_lists<'v>(lists: impl Iterator<Item = &'v Value>, count: usize) -> Option<Vec<i64>> {
    let mut ints = Vec::with_capacity(count);
    for list in lists {
        let Value::List(items) = list else {
            return None;
        };
        for item in items.borrow().iter() {
            let &Value::Int(int) = item else { return None };
            ints.push(int);
        }
    }
    (count > 0).then_some(ints)
}

/// What iterating over a container gives.
pub fn items_of(value: &Value) -> Vec<Value> {
    match value {
        Value::Str(text) => text.as_str().chars().map(Value::from).collect(),
        Value::Tuple(items) => items.to_vec(),
        Value::List(items) => items.borrow().clone(),
        Value::Set(set) | Value::FrozenSet(set) => set.borrow().keys().cloned().collect(),
        Value::Dict(dict) => dict.borrow().table.keys().cloned().collect(),
        _ => (value.as_packed_row()).map_or(Vec::new(), |row| row.items().collect()),
    }
}

/// The values that can be reached from this one in a step.
fn held_by(value: &Value) -> Vec<Value> {
    match value {
        Value::Str(_) | Value::Wrapped(_) => Vec::new(),
        Value::Dict(dict) => dict.borrow().table.values().cloned().collect(),
        Value::Instance(instance) => {
            let attributes = instance.attributes.borrow();
            attributes.iter().map(|(_, value)| value.clone()).collect()
        }
        _ => items_of(value),
    }
}

/// `value[subscript]`, for a sequence.
pub fn field(value: &Value, subscript: i64) -> Option<Value> {
    let length = value.length()? as i64;
    let position = (-length..length)
        .contains(&subscript)
        .then(|| subscript.rem_euclid(length) as usize)?;
    match value {
        Value::Str(text) => Some(text.char_at(position).into()),
        Value::Tuple(items) => Some(items[position].clone()),
        Value::List(_) | Value::Wrapped(_) => {
            let item = value.item_at(position)?;
            Some(
                match value.array_dtype().filter(|_| number_in(&item).is_some()) {
                    Some(dtype) => Value::numpy_number(dtype, item),
                    None => item,
                },
            )
        }
        _ => None,
    }
}

/// What a `Counter` gives for a missing key, or a `defaultdict` makes, if no code must run for it.
pub fn default_of(dict: &Value) -> Option<Value> {
    let Value::Dict(dict) = dict else { return None };
    match &dict.borrow().kind {
        DictKind::Counter => Some(Value::Int(0)),
        DictKind::Default(factory) => match crate::builtins::name_of(factory)? {
            "int" => Some(Value::Int(0)),
            "bool" => Some(Value::Bool(false)),
            "float" => Some(Value::Float(0.0)),
            "list" => Some(Value::list(Vec::new())),
            "set" => Some(Value::set(Default::default())),
            "dict" => Some(Value::dict(Default::default())),
            _ => None,
        },
        _ => None,
    }
}

fn shared_default(dicts: &[Option<Value>]) -> Option<Value> {
    let mut defaults = dicts.iter().flatten().map(default_of);
    let first = defaults.next()??;
    defaults
        .all(|other| other.is_some_and(|other| other.type_name() == first.type_name()))
        .then_some(first)
}

fn spelling(value: &Value) -> String {
    match value {
        Value::Tuple(_) | Value::List(_) => {
            let items: Vec<_> = items_of(value).iter().map(spelling).collect();
            let dtype = value.array_dtype();
            format!("{}{dtype:?}({})", value.type_name(), items.join(","))
        }
        Value::Str(_) => format!("{value:?}"),
        _ => format!("{value:?}@{:?}", value.address()),
    }
}
