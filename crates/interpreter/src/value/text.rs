//! Strings, indexed by character in constant time.

use std::cell::{Cell, OnceCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

/// A Python `str`.
pub struct Str {
    text: Box<str>,
    length: usize,
    /// Zero until it is first needed.
    hash: Cell<u64>,
    /// Built at the first indexing of a string that is not ASCII.
    characters: OnceCell<Box<[char]>>,
}

thread_local! {
    static ASCII: [Rc<Str>; 128] =
        std::array::from_fn(|code| Rc::new(Str::new(char::from(code as u8).to_string())));
}

impl Str {
    /// Wraps text.
    pub fn new(text: impl Into<Box<str>>) -> Self {
        let text = text.into();
        Self {
            length: text.chars().count(),
            text,
            hash: Cell::new(0),
            characters: OnceCell::new(),
        }
    }

    /// The characters in a range of positions, of a string that [`Str::is_ascii`].
    pub(crate) fn ascii_part(&self, positions: std::ops::Range<usize>) -> Self {
        Self {
            length: positions.len(),
            text: self.text[positions].into(),
            hash: Cell::new(0),
            characters: OnceCell::new(),
        }
    }

    pub(super) fn of_char(character: char) -> Rc<Self> {
        if character.is_ascii() {
            ASCII.with(|strings| Rc::clone(&strings[character as usize]))
        } else {
            Rc::new(Self::new(character.to_string()))
        }
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The number of characters.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether there are no characters.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Whether byte offsets and character positions are the same.
    pub fn is_ascii(&self) -> bool {
        self.length == self.text.len()
    }

    /// The character at a position below [`Str::len`].
    #[inline]
    pub fn char_at(&self, position: usize) -> char {
        if self.is_ascii() {
            char::from(self.text.as_bytes()[position])
        } else {
            self.characters.get_or_init(|| self.text.chars().collect())[position]
        }
    }

    pub(super) fn hash(&self) -> u64 {
        if self.hash.get() == 0 {
            self.hash.set(FxBuildHasher.hash_one(&self.text) | 1);
        }
        self.hash.get()
    }
}
