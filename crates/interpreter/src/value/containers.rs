//! The built-in containers other than strings.

use std::collections::VecDeque;
use std::ops::Deref;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Members, Table, Tracked, Value};
use crate::stack::deep;

/// A Python `list`.
pub type List = Tracked<Vec<Value>>;

/// A Python `set` or `frozenset`.
pub type Set = Tracked<Members>;

/// A Python `dict`, or one of its relatives in `collections`.
pub type Dict = Tracked<Mapping>;

/// A `collections.deque`.
pub type Deque = Tracked<Queue>;

/// A Python `tuple`. It dereferences to a slice.
pub struct Tuple(SmallVec<[Value; 3]>);

impl Deref for Tuple {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl FromIterator<Value> for Tuple {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl Drop for Tuple {
    fn drop(&mut self) {
        if !self.0.iter().all(|item| matches!(item, Value::Int(_))) {
            deep(|| self.0.clear());
        }
    }
}

/// The content of a [`Dict`].
#[derive(Clone, Default)]
pub struct Mapping {
    /// The entries.
    pub table: Table<Value>,
    /// Which class it is.
    pub kind: DictKind,
}

/// The classes of dict.
#[derive(Clone, Default)]
pub enum DictKind {
    /// `dict`
    #[default]
    Plain,
    /// `defaultdict`, with its factory or `None`.
    Default(Value),
    /// `Counter`
    Counter,
    /// `OrderedDict`
    Ordered,
}

/// The content of a [`Deque`].
#[derive(Clone, Default)]
pub struct Queue {
    /// The items.
    pub items: VecDeque<Value>,
    /// The `maxlen`.
    pub limit: Option<usize>,
    /// How often its items have moved, which they may not while it is iterated over.
    pub moves: u64,
    /// Each open iterator over it, or over a clone of it, holds a weak reference to this.
    pub(crate) iterators: Rc<()>,
}

impl Queue {
    /// Whether an iterator over it may be open.
    pub fn is_iterated(&self) -> bool {
        Rc::weak_count(&self.iterators) > 0
    }
}

/// What `keys()`, `values()` or `items()` returns.
pub struct View {
    /// The dict that it shows.
    pub dict: Rc<Dict>,
    /// The part that it shows.
    pub part: Part,
}

/// The part of each entry that a [`View`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The key.
    Keys,
    /// The value.
    Values,
    /// Both, as a pair.
    Items,
}

/// A Python `range` whose bounds fit in 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// The first item.
    pub start: i64,
    /// The bound.
    pub stop: i64,
    /// Never zero.
    pub step: i64,
}

impl Range {
    /// The number of items.
    #[inline]
    pub fn count(&self) -> u64 {
        if self.is_empty() {
            return 0;
        }
        (self.stop.abs_diff(self.start) - 1) / self.step.unsigned_abs() + 1
    }

    /// The number of items or, in WebAssembly, more than a run has the time to go through.
    #[inline]
    pub fn len(&self) -> usize {
        usize::try_from(self.count()).unwrap_or(usize::MAX)
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.start == self.stop || (self.start < self.stop) != (self.step > 0)
    }

    /// The item at a position below [`Range::len`].
    #[inline]
    pub fn at(&self, position: usize) -> i64 {
        self.start
            .wrapping_add(self.step.wrapping_mul(position as i64))
    }

    /// The item at an index, which counts from the end if it is negative.
    pub fn get(&self, index: i64) -> Option<i64> {
        let origin = if index < 0 { self.count() } else { 0 };
        let position = origin.checked_add_signed(index)?;
        (position < self.count()).then(|| {
            self.start
                .wrapping_add(self.step.wrapping_mul(position as i64))
        })
    }

    /// Whether `number` is an item.
    pub fn contains(&self, number: i64) -> bool {
        let inside = if self.step > 0 {
            self.start <= number && number < self.stop
        } else {
            self.stop < number && number <= self.start
        };
        inside && (number.abs_diff(self.start)).is_multiple_of(self.step.unsigned_abs())
    }
}

/// A Python `slice`. An omitted part is `None`.
pub struct Slice {
    /// The first position.
    pub start: Value,
    /// The bound.
    pub stop: Value,
    /// The stride.
    pub step: Value,
}
