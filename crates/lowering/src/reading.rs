//! Reads frozen data at positions that are known only at run time.

use std::rc::Rc;
use std::sync::Arc;

use subproblem_interpreter::loops::Location;
use subproblem_interpreter::{PackedRow, Value};
use subproblem_recurrence::{Array, ArrayId, Expr, Number, Packed, Type, UnaryOp};
use subproblem_syntax::Name;

use crate::data::{Class, ColumnId, Question, Rows};
use crate::lowerer::{Lower, Lowerer};
use crate::numpy::Mark;
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::term::{Kind, Sequence, Term, char_in, number_in};

impl Lowerer<'_> {
    /// The value at a position in a column.
    pub fn read(&mut self, column: ColumnId, position: Scalar) -> Lower<Term> {
        let dtypes = self.store.data.dtypes(column);
        Ok(match self.read_plain(column, position)? {
            Term::Number(number) if dtypes.has_numpy() => Mark::Data(dtypes).on(number).into(),
            term => term,
        })
    }

    fn read_plain(&mut self, column: ColumnId, position: Scalar) -> Lower<Term> {
        if !self.store.data.packed(column).is_empty() || self.store.data.ints(column).is_some() {
            return self.read_number(column, position).map(Term::Number);
        }
        let values = self.store.data.values(column);
        let is_plain = matches!(
            self.store.data.class(column),
            Class::Numbers(_) | Class::Chars
        );
        if self.is_in_loop() && !is_plain {
            (values.iter().flatten()).try_for_each(|value| self.require_immutable(value))?;
        }
        if let Some(position) = position.int() {
            let value = values.get(position as usize).and_then(Option::as_ref);
            return value.map(Term::of_value).ok_or_else(|| self.fault());
        }
        match self.store.data.class(column) {
            Class::Empty => Err(self.fault()),
            Class::Numbers(_) => self.read_number(column, position).map(Term::Number),
            Class::Chars => Ok(Term::Char(self.load(column, position))),
            Class::Optional => self.read_optional(column, position),
            Class::Mixed if values.iter().any(|it| matches!(it, Some(Value::Big(_)))) => {
                Err(self.refuse(Cause::BigInteger))
            }
            Class::Mixed => Err(self.refuse(Cause::Mixed)),
            _ => Ok(Term::Entry(column, position)),
        }
    }

    fn read_optional(&mut self, column: ColumnId, position: Scalar) -> Lower<Term> {
        let position = self.steady(position);
        let present = self.store.data.ask(column, Question::Present);
        if self.store.data.class(present) == Class::Empty {
            return Ok(Term::NONE);
        }
        let flags = self.store.data.ask(column, Question::IsNone);
        let is_none = self.read_number(flags, position.clone())?;
        let present = self.read(present, position)?;
        let present = Rc::new(self.settle(present));
        Ok(Term::Optional(self.steady(is_none), present))
    }

    pub fn read_number(&mut self, column: ColumnId, position: Scalar) -> Lower<Scalar> {
        let Class::Numbers(all) = self.store.data.class(column) else {
            return Err(self.fault());
        };
        if all == Type::INT {
            return Ok(self.load(column, position));
        }
        let mut types: Vec<_> = [Type::INT, Type::BOOL, Type::FLOAT, Type::INFINITY].into();
        types.retain(|&of| of.within(all) && (of != Type::INFINITY || !Type::FLOAT.within(all)));
        let position = match types.len() {
            1 => position,
            _ => self.steady(position),
        };
        let mut result: Option<Scalar> = None;
        for of in types.into_iter().rev() {
            let number = self.read_only(column, of, position.clone());
            result = Some(match result {
                None => number,
                Some(rest) => {
                    let flags = self.store.data.ask(column, Question::Is(of));
                    self.load(flags, position.clone()).select(number, rest)
                }
            });
        }
        result.ok_or_else(|| self.fault())
    }

    /// The number at a position where it is known to be of type `of`.
    fn read_only(&mut self, column: ColumnId, of: Type, position: Scalar) -> Scalar {
        let data = &mut self.store.data;
        let only = match of {
            Type::INFINITY => data.ask(column, Question::IsNegative),
            _ if data.class(column) == Class::Numbers(of) => column,
            _ => data.ask(column, Question::Only(of)),
        };
        let loaded = self.load(only, position);
        match of {
            Type::BOOL => loaded.unary(UnaryOp::ToBool),
            Type::INFINITY => {
                let [below, above] = [f64::NEG_INFINITY, f64::INFINITY].map(Number::Float);
                loaded.select(below, above)
            }
            _ => loaded,
        }
    }

    /// The word at a position in a column of ints, of bools, of floats or of characters.
    pub fn load(&mut self, column: ColumnId, position: Scalar) -> Scalar {
        let store = &mut *self.store;
        let id = *store.array_of.entry(column).or_insert_with(|| {
            let (rows, class) = (store.data.packed(column), store.data.class(column));
            let joined = PackedRow::joined(rows);
            store.arrays.push(match (&joined, rows) {
                (Some(row), _) => in_place(row),
                _ if let Some(ints) = store.data.ints(column) => Array::Ints(ints),
                (_, []) => array(&store.data.values(column)),
                _ => unpacked(rows, class),
            });
            store.packed.push(joined);
            ArrayId(store.arrays.len() - 1)
        });
        // A constant must be noted as read.
        if let (Some(row), Some(at)) = (&store.packed[id.0], position.int()) {
            row.item(at as usize);
        }
        let array = &store.arrays[id.0];
        let of = match array {
            Array::Ints(_) => Type::INT,
            Array::Floats(_) => Type::FLOAT,
        };
        match position.int().and_then(|at| array.get(at as usize)) {
            Some(number) => number.into(),
            None => Scalar::new(Expr::Load(id, position.expr.into()), of),
        }
    }

    /// The answer to a question about one value of a column. It faults if there is none.
    pub fn ask(&mut self, column: ColumnId, position: Scalar, question: Question) -> Lower<Term> {
        self.facts.outer.has_frozen_objects |= matches!(question, Question::Attribute(_));
        let answers = self.store.data.ask(column, question);
        let Some(coverage) = self.store.data.coverage(column, answers) else {
            return self.read(answers, position);
        };
        let position = self.steady(position);
        let is_answered = self.load(coverage, position.clone());
        self.fault_if(is_answered.negated())?;
        self.read(answers, position)
    }

    /// The items of one container of a column. An even row evaluates `position` exactly once.
    pub fn row(&mut self, kind: Kind, column: ColumnId, position: Scalar) -> Lower<Sequence> {
        let layout = self.store.data.layout(column);
        let layout = self.accept(layout)?;
        let (start, length) = match layout.rows {
            Rows::Even(width) => (position * width, width.into()),
            Rows::Ragged(starts) => {
                let position = self.steady(position);
                let lengths = self.store.data.ask(column, Question::Length);
                (
                    self.load(starts, position.clone()),
                    self.load(lengths, position),
                )
            }
        };
        Ok(Sequence::view(kind, layout.items, start, length))
    }

    /// The column and the position of a frozen container or object.
    pub fn frozen(&mut self, term: &Term) -> Option<(ColumnId, Scalar)> {
        match term {
            Term::Known(value) if value.address().is_some() => {
                Some((self.store.data.single(value), 0.into()))
            }
            Term::Entry(column, position) => Some((*column, position.clone())),
            _ => None,
        }
    }

    /// The class of a frozen container or object.
    pub fn class(&mut self, term: &Term) -> Option<Class> {
        let (column, _) = self.frozen(term)?;
        let class = self.store.data.class(column);
        self.facts.outer.has_frozen_objects |= class == Class::Dicts;
        Some(class)
    }

    pub fn attribute(&mut self, object: Term, name: &Name) -> Lower<Term> {
        let found = match self.present(object)? {
            Term::Known(value)
                if self.is_in_loop() && !matches!(value, Value::Builtin(_) | Value::Module(_)) =>
            {
                return self.read_outer(Location::Attribute(value, name.clone()));
            }
            Term::Known(value) => value.peek_attribute(name).or_else(|| match value {
                Value::Builtin(_) => subproblem_interpreter::builtins::attribute(&value, name).ok(),
                _ => None,
            }),
            Term::Entry(column, position)
                if matches!(
                    self.store.data.class(column),
                    Class::Objects | Class::Records
                ) =>
            {
                return self.ask(column, position, Question::Attribute(name.clone()));
            }
            _ => None,
        };
        let found = found.as_ref().map(Term::of_value);
        found.ok_or_else(|| self.refuse(Cause::Attribute(name.clone())))
    }
}

fn array(values: &[Option<Value>]) -> Array {
    let numbers = values.iter().map(|value| {
        let value = value.as_ref()?;
        number_in(value).or_else(|| char_in(value).map(Number::Int))
    });
    // A gap repeats another element, so that it does not widen the array's range.
    let filler = numbers.clone().flatten().next().unwrap_or(Number::Int(0));
    let words = numbers.map(|number| number.unwrap_or(filler).bits());
    match filler {
        Number::Float(_) => Array::Floats(Arc::new(
            words.map(|bits| f64::from_bits(bits as u64)).collect(),
        )),
        _ => Array::Ints(Arc::new(words.collect())),
    }
}

fn in_place(row: &PackedRow) -> Array {
    let packed = Packed {
        bytes: row.bytes.clone(),
        part: row.part.clone(),
        width: row.dtype.width(),
        is_signed: matches!(row.dtype.int_format(), Some((_, true))),
    };
    match row.dtype.is_float() {
        true => Array::Floats(Arc::new(packed.into())),
        false => Array::Ints(Arc::new(packed.into())),
    }
}

/// The array of a packed column whose rows lie apart. Its numbers are of one type.
fn unpacked(rows: &[PackedRow], class: Class) -> Array {
    let items = rows.iter().flat_map(PackedRow::items);
    let numbers = items.map(|item| number_in(&item).unwrap_or(Number::Int(0)));
    match class {
        Class::Numbers(Type::FLOAT) => {
            Array::Floats(Arc::new(numbers.map(Number::float).collect()))
        }
        _ => Array::Ints(Arc::new(numbers.map(Number::bits).collect())),
    }
}
