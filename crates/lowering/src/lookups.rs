//! Look-ups in frozen dicts and sets.

mod displacement;

use rustc_hash::FxHashSet;
use subproblem_interpreter::{Part, Value};
use subproblem_recurrence::{BinaryOp, Builtin, Number, ScratchOp, Sequences, Type, UnaryOp};

use crate::data::{Class, ColumnId, Data, Question, default_of};
use crate::facts::Store;
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::{Kind, Sequence, Source, Term};

/// Starts the interned sequences that stand for keys. No arithmetic gives this NaN.
const KEY: Number = Number::Float(f64::from_bits(0x7FF8_0000_0000_0D1C));
/// Starts those that stand for keys that a `defaultdict` was asked for and lacks.
const MISSING: Number = Number::Float(f64::from_bits(0x7FF8_0000_0000_0D1D));
/// An array of positions may have this many elements for each key, or [`FREE_SLOTS`] in all.
const SLOTS_PER_KEY: i128 = 8;
const FREE_SLOTS: i128 = 1 << 16;

/// Finds keys in a column of dicts or sets. The position of a missing key is `count`.
#[derive(Clone)]
pub struct Index {
    column: ColumnId,
    shape: Shape,
    count: i64,
    method: Method,
}

#[derive(Clone)]
enum Method {
    /// For each container, the position of each key whose words are within these bounds.
    Dense {
        bounds: Vec<(i64, i64)>,
        positions: ColumnId,
    },
    /// The same slots in lines of this width, as in [`displacement::Displaced`].
    Displaced {
        bounds: Vec<(i64, i64)>,
        width: i64,
        offsets: ColumnId,
        entries: ColumnId,
    },
    /// The keys are interned in order, from this handle on.
    Interned(i64),
}

/// Python adds a key that a `defaultdict` lacks. Compiled code notes it, to be added afterwards,
/// which is the same as long as the code does not look at which keys there are.
#[derive(Default)]
pub struct DefaultDicts {
    observed: FxHashSet<ColumnId>,
    subscripted: FxHashSet<ColumnId>,
    /// Whether the code does look, so that a missing key must fault.
    is_strict: bool,
}

impl DefaultDicts {
    /// Becomes strict if it must, and says whether it did.
    pub fn tighten(&mut self, data: &Data) -> bool {
        let addresses = |columns: &FxHashSet<ColumnId>| -> FxHashSet<usize> {
            let dicts = columns.iter().flat_map(|&it| data.values(it).to_vec());
            dicts.filter_map(|dict| dict?.address()).collect()
        };
        let must = !self.is_strict
            && !addresses(&self.observed).is_disjoint(&addresses(&self.subscripted));
        self.is_strict |= must;
        must
    }

    pub fn may_grow(&self) -> bool {
        !self.is_strict && !self.subscripted.is_empty()
    }
}

impl Lowerer<'_> {
    /// Notes that the code depends on which keys these containers have.
    pub fn observe_keys(&mut self, column: ColumnId) {
        if self.store.data.class(column) == Class::DefaultDicts {
            self.facts.default_dicts.observed.insert(column);
        }
    }

    pub fn key_shape_of(&mut self, key: &Term) -> Lower<Shape> {
        let shape = self.shape_of(key)?;
        let shape = self.store.data.key_shape(&shape);
        self.accept(shape)
    }

    /// `key in container`
    pub fn has_key(&mut self, container: Term, key: Term) -> Lower<Scalar> {
        let (column, row) = self.frozen(&container).ok_or_else(|| self.fault())?;
        self.observe_keys(column);
        let (index, words) = self.probe(column, key, ScratchOp::Locate)?;
        let count = self.store.indexes[index].count;
        Ok(self.key_position(index, row, &words).below(count))
    }

    /// `dict[key]`
    pub fn look_up(&mut self, dict: Term, key: Term) -> Lower<Term> {
        let dict = self.settle(dict);
        let (column, row) = self.frozen(&dict).ok_or_else(|| self.fault())?;
        if let (Class::Dicts, Some(key)) = (self.store.data.class(column), key.constant()) {
            // Dicts that are used as records get a column for each field.
            let key = self.store.data.literal(&key);
            return self.ask(column, row, Question::Key(key));
        }
        let is_growing = self.store.data.class(column) == Class::DefaultDicts;
        let op = if is_growing {
            ScratchOp::Intern
        } else {
            ScratchOp::Locate
        };
        let (index, words) = self.probe(column, key, op)?;
        let position = self.key_position(index, row.clone(), &words);
        let position = self.keep("", position);
        let Index { count, shape, .. } = self.store.indexes[index].clone();
        let is_missing = position.clone().equals(count);
        let values = self.store.data.dict_values(column);
        let has_default = self.store.data.values(values)[count as usize].is_some();
        if is_growing {
            self.facts.default_dicts.subscripted.insert(column);
        }
        let can_note = !self.facts.default_dicts.is_strict && !shape.is_ambiguous();
        if !has_default || is_growing && !can_note {
            self.fault_if(is_missing)?;
        } else if is_growing {
            let note = [MISSING.into(), (index as i64).into(), row].into_iter();
            let note = Scalar::builtin(Builtin::Intern, note.chain(words));
            self.keep("", is_missing.select(note, 0));
        }
        self.read(values, position)
    }

    /// `dict.keys()`, `dict.values()` or `dict.items()`
    pub fn dict_part(&mut self, dict: Term, part: Part) -> Lower<Sequence> {
        if let Term::Scratch(scratch) = dict {
            return Ok(self.scratch_part(scratch, part));
        }
        let (column, _) = self.frozen(&dict).ok_or_else(|| self.fault())?;
        let keys = self.sequence(dict)?;
        let values = Sequence {
            source: Source::Column(self.store.data.dict_values(column)),
            ..keys.clone()
        };
        Ok(match part {
            Part::Keys => keys,
            Part::Values => values,
            Part::Items => {
                let length = keys.length.clone();
                Sequence::whole(Kind::Collection, length, Source::Zip(vec![keys, values]))
            }
        })
    }

    /// The index that can find such a key, and the key's settled words.
    fn probe(&mut self, column: ColumnId, key: Term, op: ScratchOp) -> Lower<(usize, Vec<Scalar>)> {
        let key = match key {
            Term::Number(number) => {
                let number = self.mark(crate::numpy::Mark::Plain, number);
                Term::Number(number.narrow(Type::BOOL | Type::INT))
            }
            key => key,
        };
        let shape = self.key_shape_of(&key)?;
        let index = self.store.index(column, &shape);
        let index = self.accept(index)?;
        let words = match self.store.indexes[index].shape.clone() {
            Shape::Handle(_, item) if !matches!(key, Term::Known(_)) => {
                vec![self.intern(key, &item, op)?]
            }
            shape => self.disassemble(key, &shape)?,
        };
        Ok((
            index,
            words.into_iter().map(|word| self.steady(word)).collect(),
        ))
    }

    fn key_position(&mut self, index: usize, row: Scalar, words: &[Scalar]) -> Scalar {
        let Index { count, method, .. } = self.store.indexes[index].clone();
        let ints = words.iter().map(|word| word.clone().unary(UnaryOp::ToInt));
        match method {
            Method::Dense { bounds, positions } => {
                let (is_inside, line, place) = line_and_place(row, ints, &bounds);
                let slot = line * last_side(&bounds) + place;
                is_inside.select(self.load(positions, slot), count)
            }
            Method::Displaced {
                bounds,
                width,
                offsets,
                entries,
            } => {
                let (is_inside, mut line, mut place) = line_and_place(row, ints, &bounds);
                if width != last_side(&bounds) {
                    let slot = line * last_side(&bounds) + place;
                    line = slot
                        .clone()
                        .binary(BinaryOp::ShiftRight, i64::from(width.ilog2()));
                    place = slot.binary(BinaryOp::BitAnd, width - 1);
                }
                let at = self.load(offsets, line.clone()) + place;
                let position = is_inside.select(self.load(entries, at) - line * count, count);
                let position = self.keep("", position);
                position.clone().below(0).select(count, position.min(count))
            }
            Method::Interned(first) => {
                let prefix = [KEY.into(), (index as i64).into(), row].into_iter();
                let handle = self.keep("", Scalar::builtin(Builtin::Locate, prefix.chain(ints)));
                handle.clone().below(0).select(count, handle - first)
            }
        }
    }
}

fn last_side(bounds: &[(i64, i64)]) -> i64 {
    bounds.last().map_or(1, |(low, high)| high - low + 1)
}

/// Whether a key is within some bounds; its place among all that differ from it before its last
/// word, in any container; and its place among those that differ only in that word.
fn line_and_place(
    row: Scalar,
    words: impl Iterator<Item = Scalar>,
    bounds: &[(i64, i64)],
) -> (Scalar, Scalar, Scalar) {
    let (mut is_inside, mut line, mut place, mut side) = (Scalar::from(true), row, 0.into(), 1);
    for (word, &(low, high)) in words.zip(bounds) {
        let is_within = (word.clone().at_least(low)).and(Scalar::from(high).at_least(&word));
        is_inside = is_inside.and(is_within);
        line = line * side + std::mem::replace(&mut place, word - low);
        side = high - low + 1;
    }
    (is_inside, line, place)
}

impl Store {
    /// An index of a column of containers for keys that may also have the shape `probe`.
    fn index(&mut self, column: ColumnId, probe: &Shape) -> Result<usize, Cause> {
        let keys = self.data.layout(column)?.items;
        let own = self.data.shape_of_column(keys)?;
        let own = self.data.key_shape(&own)?;
        let shape = self.data.join(&own, probe)?;
        let mut known = self.indexes.iter();
        if let Some(index) = known.position(|it| it.column == column && it.shape == shape) {
            return Ok(index);
        }
        let entries = self.encode_keys(column, keys, &shape);
        let entries = entries.filter(|_| shape.is_exact());
        let entries = entries.ok_or(Cause::Operands("a key"))?;
        let rows = self.data.values(column).len();
        let method = self.in_arrays(rows, &entries).unwrap_or_else(|| {
            let (first, index) = (self.sequences.next_handle(), self.indexes.len() as i64);
            for entry in &entries {
                let ints = [index].into_iter().chain(entry.iter().copied());
                let items: Vec<_> = [KEY].into_iter().chain(ints.map(Number::Int)).collect();
                self.sequences.intern(&items);
            }
            Method::Interned(first)
        });
        self.indexes.push(Index {
            column,
            shape,
            count: entries.len() as i64,
            method,
        });
        Ok(self.indexes.len() - 1)
    }

    /// For each key, the position of its container and then its words.
    fn encode_keys(
        &mut self,
        column: ColumnId,
        keys: ColumnId,
        shape: &Shape,
    ) -> Option<Vec<Vec<i64>>> {
        let (containers, keys) = (self.data.values(column), self.data.values(keys));
        let rows = (0..).zip(containers.iter()).flat_map(|(row, container)| {
            std::iter::repeat_n(row, container.as_ref().and_then(Value::length).unwrap_or(0))
        });
        let entry = |(row, key): (i64, &Value)| {
            let mut words = vec![Number::Int(row)];
            (self.data).encode(key, shape, &mut self.sequences, &mut words)?;
            Some(words.into_iter().map(Number::bits).collect())
        };
        rows.zip(keys.iter().flatten()).map(entry).collect()
    }

    /// A way to find the keys by subscripts alone, unless they are spread too widely.
    fn in_arrays(&mut self, rows: usize, entries: &[Vec<i64>]) -> Option<Method> {
        let words = entries.first().map(Vec::len).filter(|&words| words > 1)?;
        let bounds = (1..words).map(|word| {
            let keys = entries.iter().map(|entry| entry[word]);
            keys.clone().min().zip(keys.max())
        });
        let bounds: Vec<(i64, i64)> = bounds.collect::<Option<_>>()?;
        let slots = bounds
            .iter()
            .try_fold(rows as i128, |slots, &(low, high)| {
                slots.checked_mul(i128::from(high) - i128::from(low) + 1)
            })?;
        let slots = i64::try_from(slots).ok()?;
        let slot_of = |entry: &Vec<i64>| {
            let keys = entry[1..].iter().zip(&bounds);
            keys.fold(entry[0], |slot, (key, (low, high))| {
                slot * (high - low + 1) + (key - low)
            })
        };
        let taken: Vec<i64> = entries.iter().map(slot_of).collect();
        if i128::from(slots) <= FREE_SLOTS.max(entries.len() as i128 * SLOTS_PER_KEY) {
            let mut positions = vec![entries.len() as i64; slots as usize];
            for (&slot, position) in taken.iter().zip(0..) {
                positions[slot as usize] = position;
            }
            let positions = self.data.add_ints(positions);
            return Some(Method::Dense { bounds, positions });
        }
        // Lines that are a grid's own rows need no arithmetic, and are read in order along a row.
        let side = last_side(&bounds);
        let is_grid =
            words > 2 && side.max(slots / side) <= displacement::longest_side(taken.len());
        let width = if is_grid {
            side
        } else {
            1 << slots.ilog2().div_ceil(2)
        };
        let displaced = displacement::displace(&taken, (slots - 1) / width + 1, width)?;
        Some(Method::Displaced {
            bounds,
            width,
            offsets: self.data.add_ints(displaced.offsets),
            entries: self.data.add_ints(displaced.entries),
        })
    }

    /// If a sequence notes a key that a `defaultdict` lacked, adds the key.
    pub fn add_missing(&self, note: &[Number], sequences: &Sequences) -> Option<()> {
        let [mark, index, row, words @ ..] = note else {
            return None;
        };
        let index = (self.indexes.get(index.bits() as usize))
            .filter(|_| matches!(mark, Number::Float(_)) && mark.bits() == MISSING.bits())?;
        let owner = self
            .data
            .values(index.column)
            .get(row.bits() as usize)?
            .clone()?;
        let (key, value) = (
            self.data.decode(words, &index.shape, sequences)?,
            default_of(&owner)?,
        );
        let Value::Dict(dict) = owner else {
            return None;
        };
        if !dict.borrow().table.contains(&key).ok()? {
            dict.borrow_mut().table.insert(key, value).ok()?;
        }
        Some(())
    }
}
