//! Subscripts, slices and the other operations on sequences.

use std::rc::Rc;

use subproblem_interpreter::{Part, Value};
use subproblem_recurrence::{BinaryOp, Builtin, Type, UnaryOp};

use crate::data::{Class, ColumnId, Question, Rows};
use crate::loops::is_immutable;
use crate::lowerer::{Lower, Lowerer};
use crate::numpy::Mark;
use crate::orderless::ORDER_OF_BITS;
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::term::{Container, FEW, Kind, Sequence, Source, Term, steps_between};

impl Lowerer<'_> {
    /// The items of an iterable, by position.
    pub fn sequence(&mut self, term: Term) -> Lower<Sequence> {
        let term = self.with_items(term)?;
        let term = self.settle(term);
        let kind = match (&term, self.class(&term)) {
            (Term::Sequence(sequence), _) => {
                self.require_lengths(sequence)?;
                return Ok(Sequence::clone(sequence));
            }
            (Term::Bits(_), _) => return Err(self.refuse(Cause::Construct(ORDER_OF_BITS))),
            (Term::Char(_), _) => return Ok(Sequence::of_terms(Kind::Str, vec![term])),
            (Term::Known(Value::Range(range)), _) => {
                let [start, stop, step] = [range.start, range.stop, range.step].map(Scalar::from);
                return Ok(Sequence::range(start, stop, step));
            }
            (&Term::Scratch(set), _) if set.container == Container::Set => {
                return self.set_members(set);
            }
            (Term::Scratch(deque), _) if deque.container == Container::Deque => {
                return Err(self.refuse(Cause::Construct("a loop over a deque")));
            }
            (Term::Scratch(scratch), _) => return Ok(self.scratch_part(*scratch, Part::Keys)),
            (Term::Stream(_), _) => {
                let list = self.collect(Container::List, term)?;
                return Ok(self.sequence(list)?.with_kind(Kind::Iterator));
            }
            (_, Some(Class::Chars)) => Kind::Str,
            (_, Some(Class::Sequences(kind))) => kind,
            (_, Some(Class::Sets | Class::Dicts | Class::Counters | Class::DefaultDicts)) => {
                Kind::Collection
            }
            _ => return Err(self.refuse(Cause::Operands("iteration or subscripting"))),
        };
        let (column, position) = self.frozen(&term).ok_or_else(|| self.fault())?;
        self.observe_keys(column);
        self.row(kind, column, position)
    }

    /// The term as something that has items: not `None`, and a plain tuple for a named one.
    fn with_items(&mut self, term: Term) -> Lower<Term> {
        let term = self.present(term)?;
        match (self.class(&term), self.frozen(&term)) {
            (Some(Class::Records), Some((column, at))) => self.ask(column, at, Question::Tuple),
            _ => Ok(term),
        }
    }

    /// As [`Lowerer::sequence`], for one that has subscripts.
    fn subscriptable(&mut self, term: Term) -> Lower<Sequence> {
        let sequence = self.sequence(term)?;
        if matches!(sequence.kind, Kind::Collection | Kind::Iterator) {
            return Err(self.fault());
        }
        Ok(sequence)
    }

    /// The type of one of Python's own sequences with subscripts.
    pub fn kind(&mut self, term: &Term) -> Option<Kind> {
        match (term, self.class(term)) {
            (Term::Sequence(sequence), _) => Some(sequence.kind),
            (Term::Char(_), _) | (_, Some(Class::Chars)) => Some(Kind::Str),
            (Term::Known(Value::Range(_)), _) => Some(Kind::Range),
            (Term::Scratch(scratch), _) if scratch.container == Container::List => Some(Kind::List),
            (_, Some(Class::Sequences(kind))) => Some(kind),
            _ => None,
        }
        .filter(|kind| !matches!(kind, Kind::Collection | Kind::Iterator | Kind::Array))
    }

    pub fn length(&mut self, term: Term) -> Lower<Scalar> {
        if term.is_iterator() {
            return Err(self.fault());
        }
        if let Term::Bits(bits) = term {
            return Ok(bits.unary(UnaryOp::BitCount));
        }
        let term = self.in_any_order(term)?;
        Ok(self.sequence(term)?.length)
    }

    /// The item at a position that is in bounds.
    pub fn item(&mut self, sequence: &Sequence, position: Scalar) -> Lower<Term> {
        let offset = match sequence.step.int() {
            Some(-1) => sequence.start.clone() - position,
            _ => sequence.start.clone() + position * &sequence.step,
        };
        match &sequence.source {
            Source::Count(_) => Ok(offset.into()),
            Source::Column(column) => self.read(*column, offset),
            source => {
                let offset = self.steady(offset);
                self.computed_item(source, offset)
            }
        }
    }

    fn computed_item(&mut self, source: &Source, offset: Scalar) -> Lower<Term> {
        match source {
            Source::Handle(handle, shape) => self.fetch(shape, |_, word| {
                let at = offset.clone() * shape.stride() + word;
                Scalar::builtin(Builtin::Item, [handle.clone(), at])
            }),
            Source::Scratch(scratch, length) => {
                self.require_length(*scratch, length)?;
                self.scratch_item(*scratch, offset)
            }
            Source::Keys(scratch, length) => {
                self.require_length(*scratch, length)?;
                self.scratch_key(*scratch, offset)
            }
            Source::Terms(items) => self.pick(items, offset),
            Source::Computed(row) => (row.item)(self, offset),
            Source::Zip(parts) => {
                let item = |part| {
                    let item = self.item(part, offset.clone())?;
                    Ok(self.settle(item))
                };
                Ok(Term::tuple(parts.iter().map(item).collect::<Lower<_>>()?))
            }
            Source::Concat(parts) => self.either(
                offset.clone().below(&parts[0].length),
                |this| this.item(&parts[0], offset.clone()),
                |this| this.item(&parts[1], offset.clone() - &parts[0].length),
            ),
            Source::Picked(parts) => {
                let position = self.item(&parts[1], offset)?;
                let position = self.integer(position)?;
                self.item(&parts[0], position)
            }
            Source::Repeat(part) if part.length.int() == Some(1) => self.item(part, 0.into()),
            Source::Repeat(part) => {
                self.item(part, offset.binary(BinaryOp::Remainder, &part.length))
            }
            Source::Count(_) | Source::Column(_) => Err(self.fault()),
        }
    }

    fn pick(&mut self, items: &[Term], position: Scalar) -> Lower<Term> {
        if let Some(position) = position.int().or((items.len() == 1).then_some(0)) {
            return (items.get(position as usize).cloned()).ok_or_else(|| self.fault());
        }
        let constants: Option<Vec<_>> = items.iter().map(Term::constant).collect();
        let is_frozen =
            |constants: &Vec<_>| !self.is_in_loop() || constants.iter().all(is_immutable);
        if let Some(constants) = constants.filter(is_frozen) {
            let column = self.store.data.literal(&Value::tuple(constants));
            let row = self.row(Kind::Tuple, column, 0.into())?;
            return self.item(&row, position);
        }
        self.pick_from(items, 0, &position)
    }

    /// Picks by halves among items that start at position `first`.
    fn pick_from(&mut self, items: &[Term], first: i64, position: &Scalar) -> Lower<Term> {
        if let [only] = items {
            return Ok(only.clone());
        }
        let (lower, upper) = items.split_at(items.len() / 2);
        let middle = first + lower.len() as i64;
        self.either(
            position.clone().below(middle),
            |this| this.pick_from(lower, first, position),
            |this| this.pick_from(upper, middle, position),
        )
    }

    /// `container[index]`
    pub fn subscript(&mut self, container: Term, index: Term) -> Lower<Term> {
        let container = self.with_items(container)?;
        match (&container, self.class(&container)) {
            (&Term::Scratch(scratch), _) => return self.scratch_subscript(scratch, index),
            (Term::Known(object), _) if object.as_pandas().is_some() => {
                return self.pandas_subscript(object, index);
            }
            _ if self.is_array(&container) => return self.array_subscript(container, index),
            (_, Some(Class::Dicts | Class::Counters | Class::DefaultDicts)) => {
                return self.look_up(container, index);
            }
            _ => {}
        }
        let index = self.integer(index)?;
        let sequence = match (container.clone(), self.kind(&container)) {
            (Term::Entry(column, position), Some(kind)) => match index.int() {
                Some(field) if self.has_few_fields(column) => {
                    return self.ask(column, position, Question::Field(field));
                }
                _ => self.row(kind, column, position)?,
            },
            _ => self.subscriptable(container)?,
        };
        self.item(&sequence, index.position(&sequence.length))
    }

    /// Whether the sequences in a column are better kept field by field.
    fn has_few_fields(&mut self, column: ColumnId) -> bool {
        match self.store.data.layout(column) {
            Ok(layout) => match layout.rows {
                Rows::Even(width) if width <= FEW as i64 => true,
                _ => self.store.data.class(layout.items) == Class::Mixed,
            },
            Err(_) => false,
        }
    }

    /// `container[lower:upper:step]`, where a missing part is `None`.
    pub fn slice(&mut self, container: Term, [lower, upper, step]: [Term; 3]) -> Lower<Term> {
        let sequence = self.subscriptable(container)?;
        if sequence.kind == Kind::Array && sequence.origin.is_some() {
            return Err(self.refuse(Cause::Shared));
        }
        let step = match step {
            Term::Known(Value::None) => Some(1),
            step => self.integer(step)?.int().filter(|&step| step != 0),
        };
        let step = step.ok_or_else(|| self.refuse(Cause::Construct("a slice of varying step")))?;
        let length = self.steady(sequence.length.clone());
        let edge = if step > 0 { 0 } else { -1 };
        let ends = [Scalar::from(edge), length.clone() + edge];
        let mut bound = |term: Term, default: &Scalar| {
            if term.is_none() {
                return Ok(default.clone());
            }
            let given = self.integer(term)?;
            let given = self.steady(given);
            let from_end = (given.clone() + &length).max(&ends[0]);
            let clamped = given.clone().below(0).select(from_end, given.min(&ends[1]));
            Ok(self.steady(clamped))
        };
        let first = bound(lower, &ends[usize::from(step < 0)])?;
        let stop = bound(upper, &ends[usize::from(step > 0)])?;
        let count = self.steady(steps_between(&first, &stop, &step.into()));
        let mut part = sequence.part(first, count, step);
        // A range shows where it stops, even if it is empty.
        if let Source::Count(end) = &mut part.source {
            *end = sequence.start.clone() + stop * &sequence.step;
        }
        self.copy_of(part)
    }

    /// The `count` items of an iterable, settled.
    pub fn unpack(&mut self, term: Term, count: usize) -> Lower<Vec<Term>> {
        let term = self.with_items(term)?;
        let term = self.settle(term);
        let is_entry = matches!(term, Term::Entry(..)) && self.kind(&term).is_some();
        let sequence = self.sequence(term.clone())?;
        self.fault_if(sequence.length.clone().equals(count as i64).negated())?;
        let item = |position: i64| {
            let item = match is_entry {
                true => self.subscript(term.clone(), Scalar::from(position).into())?,
                false => self.item(&sequence, position.into())?,
            };
            Ok(self.settle(item))
        };
        (0..count as i64).map(item).collect()
    }

    /// The items of a sequence that is known to have few.
    pub fn few_items(&mut self, term: &Term) -> Lower<Option<Vec<Term>>> {
        if let Some(fields) = term.fields() {
            return Ok(Some(fields.to_vec()));
        }
        if self.kind(term).is_none() || matches!(term, Term::Scratch(_)) {
            return Ok(None);
        }
        match self.length(term.clone())?.int() {
            Some(count) if count <= FEW as i64 => {
                self.unpack(term.clone(), count as usize).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A new sequence of these items, which does not see later changes to their container.
    pub fn copy_of(&mut self, sequence: Sequence) -> Lower<Term> {
        let kind = sequence.kind;
        let site = self.site();
        let is_volatile = kind != Kind::Array && !sequence.scratches().is_empty();
        if kind == Kind::List && (is_volatile || self.facts.general.contains(&site)) {
            let list = self.new_scratch_at(site, Container::List);
            self.fill(list.private(), sequence.into())?;
            return Ok(Term::Scratch(list));
        }
        if is_volatile {
            let shape = crate::shape::handle(kind, self.shape_of_items(&sequence));
            let words = self.disassemble(sequence.into(), &shape)?;
            return self.assemble(&shape, words);
        }
        let origin = (kind == Kind::List).then_some(site);
        Ok(Sequence { origin, ..sequence }.into())
    }

    /// `left + right`, for two sequences of one kind.
    pub fn concatenate(&mut self, left: Term, right: Term) -> Lower<Term> {
        let (left, right) = (self.sequence(left)?, self.sequence(right)?);
        let kind = left.kind;
        let joined = match (left.fields(), right.fields()) {
            (Some(left), Some(right)) => Sequence::of_terms(kind, [left, right].concat()),
            _ => {
                let length = self.steady(left.length.clone() + &right.length);
                Sequence::whole(kind, length, Source::Concat(Rc::new([left, right])))
            }
        };
        self.copy_of(joined)
    }

    /// `sequence * times`
    pub fn replicate(&mut self, sequence: Term, times: Term) -> Lower<Term> {
        let part = self.sequence(sequence)?;
        let times = self.integer(times)?;
        // This product must be evaluated: Python refuses a huge sequence even if it is never read.
        let length = self.keep("", times.max(0) * &part.length);
        self.fault_if(length.clone().at_least(i64::from(u32::MAX)))?;
        let kind = part.kind;
        self.copy_of(Sequence::whole(kind, length, Source::Repeat(Rc::new(part))))
    }

    /// The number in a term that Python needs to be an int.
    pub fn integer(&mut self, term: Term) -> Lower<Scalar> {
        let number = self.number(term, "this subscript or argument")?;
        let number = self.mark(Mark::Index, number);
        Ok(number.narrow(Type::BOOL | Type::INT).unary(UnaryOp::ToInt))
    }
}
