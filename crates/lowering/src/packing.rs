//! The one int that stands for a key of several words in a map.
//!
//! A few small ints are packed side by side, which gives zero or more. Any other key is interned,
//! and is the complement of its handle.

use subproblem_recurrence::{BinaryOp, Builtin, Number, Sequences, Type, UnaryOp};

use crate::scalar::Scalar;

/// The most ints that are packed.
const MOST_PACKED: usize = 4;

/// How keys with some types of word are packed.
#[derive(Clone, Copy)]
pub struct Packing {
    /// The bits for each int, or zero if no key is packed.
    bits: i64,
}

impl Packing {
    pub fn of(words: &[Type]) -> Self {
        let can_pack =
            (2..=MOST_PACKED).contains(&words.len()) && words.iter().all(|&of| of == Type::INT);
        let bits = if can_pack { 62 / words.len() as i64 } else { 0 };
        Self { bits }
    }

    /// Ints from minus this up to this are packed.
    fn half(self) -> i64 {
        1 << self.bits >> 1
    }

    /// The key of some settled words.
    pub fn pack(self, words: Vec<Scalar>) -> Scalar {
        let interned = Scalar::builtin(Builtin::Intern, words.clone()).unary(UnaryOp::Invert);
        let fits = |word: &Scalar| {
            word.clone()
                .at_least(-self.half())
                .and(word.clone().below(self.half()))
        };
        let Some(all_fit) = words
            .iter()
            .map(fits)
            .reduce(Scalar::and)
            .filter(|_| self.bits > 0)
        else {
            return interned;
        };
        let packed = (words.into_iter()).fold(Scalar::from(0), |key, word| {
            key * (1_i64 << self.bits) + (word + self.half())
        });
        all_fit.select(packed, interned)
    }

    /// One of the `count` words of a settled key.
    pub fn unpack(self, key: &Scalar, word: i64, count: usize) -> Scalar {
        let interned = Scalar::builtin(
            Builtin::Item,
            [key.clone().unary(UnaryOp::Invert), word.into()],
        );
        if self.bits == 0 {
            return interned;
        }
        let moved = key
            .clone()
            .binary(BinaryOp::ShiftRight, self.bits * (count as i64 - 1 - word));
        let packed = moved.binary(BinaryOp::BitAnd, (1_i64 << self.bits) - 1) - self.half();
        key.clone()
            .at_least(0)
            .select(packed, interned.narrow(Type::INT))
    }

    /// As [`Packing::pack`], for numbers.
    pub fn encode(self, words: &[Number], sequences: &mut Sequences) -> i64 {
        let fits = |word: &Number| (-self.half()..self.half()).contains(&word.bits());
        match self.bits > 0 && words.iter().all(fits) {
            true => (words.iter()).fold(0, |key, word| {
                (key << self.bits) + word.bits() + self.half()
            }),
            false => !sequences.intern(words),
        }
    }

    /// All the `count` words of a key.
    pub fn decode(self, key: i64, count: usize, sequences: &Sequences) -> Option<Vec<Number>> {
        if key < 0 {
            return sequences.get(!key).map(<[Number]>::to_vec);
        }
        let word = |after: i64| (key >> (self.bits * after) & ((1 << self.bits) - 1)) - self.half();
        Some((0..count as i64).rev().map(word).map(Number::Int).collect())
    }
}
