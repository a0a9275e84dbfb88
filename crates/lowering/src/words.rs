//! Short strings, such as the names of colours, which compiled code knows by their handles.
//!
//! Comparing two, or looking one up, is then arithmetic on ints, which a table can hold.

use subproblem_interpreter::Value;
use subproblem_recurrence::Number;

use crate::data::{Class, ColumnId};
use crate::facts::Store;
use crate::lowerer::Lowerer;
use crate::scalar::Scalar;
use crate::shape::{Shape, handle};
use crate::term::{Kind, Source, Term};

/// The longest string that is interned in advance, and the most in one list.
const LONGEST_WORD: usize = 64;
const MOST_WORDS: usize = 1 << 14;

impl Lowerer<'_> {
    /// The handle of a string, if that takes no pass over its characters at run time.
    pub fn word_handle(&mut self, term: &Term) -> Option<Scalar> {
        match term {
            Term::Known(word) => self.store.intern_word(word).map(Scalar::from),
            Term::Entry(column, position) => {
                let handles = self.store.word_handles(*column)?;
                Some(self.load(handles, position.clone()))
            }
            Term::Sequence(text) if text.is_whole && text.kind == Kind::Str => match &text.source {
                Source::Handle(handle, Shape::Char) => Some(handle.clone()),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Store {
    fn intern_word(&mut self, word: &Value) -> Option<i64> {
        (word.as_str().is_some() && word.length()? <= LONGEST_WORD).then_some(())?;
        let (shape, mut words) = (handle(Kind::Str, Shape::Char), Vec::new());
        (self.data).encode(word, &shape, &mut self.sequences, &mut words)?;
        words.pop().map(Number::bits)
    }

    fn word_handles(&mut self, column: ColumnId) -> Option<ColumnId> {
        (self.data.class(column) == Class::Sequences(Kind::Str)).then_some(())?;
        if let Some(&known) = self.word_handles.get(&column) {
            return known;
        }
        let words = self.data.values(column);
        let handle =
            |word: &Option<Value>| word.as_ref().map_or(Some(0), |word| self.intern_word(word));
        let handles = (words.len() <= MOST_WORDS).then(|| words.iter().map(handle).collect());
        let handles = handles.flatten().map(|handles| self.data.add_ints(handles));
        *self.word_handles.entry(column).or_insert(handles)
    }
}
