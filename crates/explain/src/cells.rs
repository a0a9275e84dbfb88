//! A column of a table, which may have many millions of rows.

use subproblem_interpreter::Value;

/// What a cell's word means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellKind {
    /// The cell is empty.
    #[default]
    Missing,
    /// 0 or 1.
    Bool,
    /// The int itself.
    Int,
    /// The bits of a float.
    Float,
    /// A position in [`Cells::others`].
    Other,
}

/// A list that takes no room for as long as its items are all equal.
#[derive(Clone, Debug, Default)]
struct Series<T> {
    first: T,
    /// Empty, or else all of them.
    items: Vec<T>,
}

impl<T: Copy + PartialEq> Series<T> {
    #[inline]
    fn push(&mut self, length: usize, item: T) {
        if !self.items.is_empty() {
            self.items.push(item);
        } else if length == 0 {
            self.first = item;
        } else if item != self.first {
            self.items = vec![self.first; length];
            self.items.push(item);
        }
    }

    #[inline]
    fn get(&self, at: usize) -> T {
        self.items.get(at).copied().unwrap_or(self.first)
    }
}

/// Numbers in a word each, and other values of type `T` beside them.
#[derive(Clone, Debug)]
pub struct Cells<T = Value> {
    length: usize,
    kinds: Series<CellKind>,
    words: Series<i64>,
    /// The values that are not numbers. Cells may share one.
    pub others: Vec<T>,
}

impl<T> Default for Cells<T> {
    fn default() -> Self {
        Self {
            length: 0,
            kinds: Series::default(),
            words: Series::default(),
            others: Vec::new(),
        }
    }
}

impl<T> Cells<T> {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.length
    }

    /// The cell in a row.
    #[inline]
    pub fn cell(&self, row: usize) -> (CellKind, i64) {
        (self.kinds.get(row), self.words.get(row))
    }

    /// The kind of every cell, if they have but one.
    pub fn sole_kind(&self) -> Option<CellKind> {
        self.kinds.items.is_empty().then_some(self.kinds.first)
    }

    /// Whether several rows all hold one object, such as a list that is passed down unchanged.
    pub fn is_shared_data(&self) -> bool {
        self.sole_kind() == Some(CellKind::Other) && self.others.len() == 1 && self.length > 1
    }

    /// The same cells, with other values in place of [`Self::others`].
    pub fn with_others<U>(self, others: Vec<U>) -> Cells<U> {
        Cells {
            length: self.length,
            kinds: self.kinds,
            words: self.words,
            others,
        }
    }

    #[inline]
    pub(crate) fn push_cell(&mut self, (kind, word): (CellKind, i64)) {
        self.kinds.push(self.length, kind);
        self.words.push(self.length, word);
        self.length += 1;
    }

    /// Adds empty cells up to a length.
    #[inline]
    pub(crate) fn pad(&mut self, length: usize) {
        while self.length < length {
            self.push_cell((CellKind::Missing, 0));
        }
    }
}

/// How many of the latest other values a new one is looked for among.
const RECENT: usize = 8;

impl Cells {
    #[inline]
    pub(crate) fn push(&mut self, value: &Value) {
        let cell = match *value {
            Value::Bool(truth) => (CellKind::Bool, truth.into()),
            Value::Int(number) => (CellKind::Int, number),
            Value::Float(number) => (CellKind::Float, number.to_bits() as i64),
            _ if let Some((_, number)) = value.as_numpy_number() => return self.push(number),
            _ => {
                let mut recent = (0..self.others.len()).rev().take(RECENT);
                let known = recent.find(|&at| self.others[at].is(value));
                let at = known.unwrap_or_else(|| {
                    self.others.push(value.clone());
                    self.others.len() - 1
                });
                (CellKind::Other, at as i64)
            }
        };
        self.push_cell(cell);
    }

    #[inline]
    pub(crate) fn value(&self, row: usize) -> Value {
        match self.cell(row) {
            (CellKind::Missing, _) => Value::None,
            (CellKind::Bool, word) => Value::Bool(word != 0),
            (CellKind::Int, word) => Value::Int(word),
            (CellKind::Float, word) => Value::Float(f64::from_bits(word as u64)),
            (CellKind::Other, word) => self.others[word as usize].clone(),
        }
    }
}
