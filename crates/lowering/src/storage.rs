//! Takes terms apart into the words of a shape, and puts them together again.

use std::rc::Rc;

use subproblem_recurrence::{Builtin, Expr, ScratchOp, Type};

use crate::codec::blank;
use crate::data::{ColumnId, Question};
use crate::facts::Meeting;
use crate::lowerer::{Left, Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::shape::{Shape, handle};
use crate::term::{Container, Holder, Kind, Scratch, Sequence, Source, Term};

impl Lowerer<'_> {
    pub fn widen(&mut self, meeting: Meeting, shape: &Shape) -> Lower<Shape> {
        let widened = self.facts.widen(meeting, shape, &mut self.store.data);
        self.accept(widened)
    }

    /// The words of a term that is stored where others are, and may be read after later changes.
    pub fn deposit(&mut self, meeting: Meeting, term: Term) -> Lower<Vec<Scalar>> {
        let shape = self.lasting_shape(&term)?;
        let shape = self.widen(meeting, &shape)?;
        self.disassemble(term, &shape)
    }

    /// The words of an argument or a result, which nothing changes while it is in use.
    pub fn hand_over(&mut self, meeting: Meeting, term: Term) -> Lower<Vec<Scalar>> {
        let shape = self.shape_of(&term)?;
        let shape = self.widen(meeting, &shape)?;
        self.disassemble(term, &shape)
    }

    /// The shape of a term. Storing copies a container, so it must be one that never changes.
    pub fn lasting_shape(&mut self, term: &Term) -> Lower<Shape> {
        if self.may_change(term) {
            return Err(self.refuse(Cause::Shared));
        }
        self.shape_of(term)
    }

    fn may_change(&self, term: &Term) -> bool {
        match term {
            Term::Scratch(scratch) => {
                !self.is_in_loop() && self.facts.general.contains(&scratch.site)
            }
            Term::Sequence(sequence) => self.has_changing_items(sequence),
            _ => false,
        }
    }

    fn has_changing_items(&self, sequence: &Sequence) -> bool {
        match &sequence.source {
            Source::Terms(items) => items.iter().any(|item| self.may_change(item)),
            Source::Zip(parts) => parts.iter().any(|part| self.has_changing_items(part)),
            Source::Concat(parts) => parts.iter().any(|part| self.has_changing_items(part)),
            Source::Repeat(part) => self.has_changing_items(part),
            _ => false,
        }
    }

    pub fn shape_of(&mut self, term: &Term) -> Lower<Shape> {
        Ok(match term {
            Term::Number(number) => Shape::Number(number.of),
            Term::Char(_) => Shape::Char,
            Term::Bits(_) => Shape::Bits,
            Term::Known(value) => Shape::Known(value.clone()),
            Term::Entry(column, _) => Shape::Entry(*column),
            Term::Optional(_, rest) => Shape::Optional(self.shape_of(rest)?.into()),
            Term::Scratch(scratch) if self.is_in_loop() => {
                Shape::Object(scratch.container, scratch.site)
            }
            Term::Sequence(range) if range.kind == Kind::Range && range.step.int() == Some(1) => {
                Shape::Range
            }
            // A loop's list may be changed wherever it goes, so it must be made where it is written.
            Term::Sequence(list) if self.is_in_loop() && list.kind == Kind::List => {
                return Err(self.changeable(term.clone()).err().unwrap_or(Left));
            }
            Term::Scratch(scratch) if scratch.container == Container::List => {
                handle(Kind::List, self.facts.shape(Meeting::Items(scratch.site)))
            }
            Term::Sequence(sequence)
                if matches!(sequence.kind, Kind::Str | Kind::Tuple | Kind::List) =>
            {
                self.shape_of_sequence(sequence)?
            }
            _ => return Err(self.refuse(Cause::Operands("passing or reassigning"))),
        })
    }

    fn shape_of_sequence(&mut self, sequence: &Sequence) -> Lower<Shape> {
        let kind = sequence.kind;
        Ok(match (&sequence.source, sequence.fields()) {
            (&Source::Column(column), _) if sequence.step.int() == Some(1) => {
                Shape::View(kind, column)
            }
            (_, Some(fields)) if kind != Kind::Str => {
                let shapes = fields.iter().map(|field| self.shape_of(field));
                Shape::Fields(kind, shapes.collect::<Lower<_>>()?)
            }
            _ => handle(kind, self.shape_of_items(sequence)),
        })
    }

    /// Lowers the reading of any one item, only to see its shape.
    pub fn shape_of_items(&mut self, sequence: &Sequence) -> Shape {
        let position = self.local("", Type::INT);
        let trial = self.arm(|this| {
            let item = this.item(sequence, this.get(position))?;
            this.shape_of(&item)
        });
        trial.end.map_or(Shape::Never, |(_, shape)| shape)
    }

    /// The words of a term in a shape that holds it. If there are several, they are settled.
    pub fn disassemble(&mut self, term: Term, shape: &Shape) -> Lower<Vec<Scalar>> {
        let is_frozen = matches!(term, Term::Known(_) | Term::Entry(..)) && !term.is_none();
        self.facts.copies_frozen_list |= is_frozen && shape.has_new_list();
        // Constant words would lose NumPy's types.
        let keeps_types = !self.facts.dialect().has_numpy
            || matches!(shape, Shape::Known(_) | Shape::Entry(_) | Shape::View(..));
        if let Term::Known(value) = &term
            && (keeps_types || !crate::numpy::dtypes_within(value).has_numpy())
        {
            let (store, mut words) = (&mut *self.store, Vec::new());
            let encoded = (store.data).encode(value, shape, &mut store.sequences, &mut words);
            if encoded.is_some() {
                return Ok(words.into_iter().map(Scalar::from).collect());
            }
        }
        Ok(match (term, shape) {
            (Term::Number(word), Shape::Number(_)) | (Term::Char(word), Shape::Char) => vec![word],
            (set, Shape::Bits) => vec![self.bits_of(set)?],
            (Term::Entry(column, position), &Shape::Entry(universe)) => {
                vec![self.identity(column, position, universe)?]
            }
            (
                Term::Scratch(Scratch {
                    id: Holder::Heap(object),
                    ..
                }),
                Shape::Object(..),
            ) => {
                vec![self.get(object.handle)]
            }
            (term, Shape::Optional(rest)) => self.disassemble_optional(term, rest)?,
            (term, Shape::View(..)) => {
                let sequence = self.sequence(term)?;
                vec![self.steady(sequence.start), self.steady(sequence.length)]
            }
            (term, Shape::Range) => match self.sequence(term)? {
                Sequence {
                    start,
                    source: Source::Count(stop),
                    ..
                } => vec![self.steady(start), self.steady(stop)],
                _ => return Err(self.refuse(Cause::Mixed)),
            },
            (term, Shape::Fields(_, fields)) => {
                let mut words = Vec::new();
                for (item, field) in self.unpack(term, fields.len())?.into_iter().zip(fields) {
                    for word in self.disassemble(item, field)? {
                        words.push(self.steady(word));
                    }
                }
                words
            }
            (term, Shape::Handle(_, item)) => vec![self.intern(term, item, ScratchOp::Intern)?],
            _ => return Err(self.refuse(Cause::Mixed)),
        })
    }

    fn identity(
        &mut self,
        column: ColumnId,
        position: Scalar,
        universe: ColumnId,
    ) -> Lower<Scalar> {
        if column == universe {
            return Ok(position);
        }
        let identities = self.store.data.ask(column, Question::Identity);
        self.read_number(identities, position)
    }

    fn disassemble_optional(&mut self, term: Term, rest: &Shape) -> Lower<Vec<Scalar>> {
        let (is_none, present) = match term {
            Term::Optional(is_none, present) => (is_none, Term::clone(&present)),
            present => (false.into(), present),
        };
        let types = rest.words();
        let locals: Vec<_> = types.iter().map(|&of| self.local("", of)).collect();
        let fill = |this: &mut Self, words: Vec<Scalar>| {
            (locals.iter().zip(words)).for_each(|(&local, word)| this.set(local, word));
            Ok(())
        };
        self.branch(
            is_none.clone(),
            |this| fill(this, types.iter().map(|&of| blank(of).into()).collect()),
            |this| {
                let words = this.disassemble(present, rest)?;
                fill(this, words)
            },
        )?;
        let words = locals.iter().map(|&local| self.get(local));
        Ok([is_none].into_iter().chain(words).collect())
    }

    /// The handle of a sequence whose items are kept in `shape`. `op` interns or only locates it.
    pub fn intern(&mut self, term: Term, shape: &Shape, op: ScratchOp) -> Lower<Scalar> {
        if let Term::Scratch(scratch) = term
            && !self.is_in_loop()
            && [shape, &Shape::Never].contains(&&self.facts.shape(Meeting::Items(scratch.site)))
        {
            return Ok(self.operate(scratch.id, op, []));
        }
        if let Term::Char(code) = term {
            return Ok(self.keep("", Scalar::builtin(Builtin::Intern, [code])));
        }
        if *shape == Shape::Char
            && matches!(term, Term::Entry(..))
            && let Some(handle) = self.word_handle(&term)
        {
            return Ok(handle);
        }
        let sequence = self.sequence(term)?;
        if let Source::Handle(handle, own) = &sequence.source
            && own == shape
            && sequence.is_whole
        {
            return Ok(handle.clone());
        }
        if shape.has_object() {
            return Err(self.refuse(Cause::Construct("a long tuple of containers")));
        } else if !matches!(sequence.source, Source::Column(_) | Source::Handle(..)) {
            self.limit_interning(&sequence.length)?;
        }
        match &sequence.source {
            Source::Handle(handle, own) if own == shape && sequence.step.int() == Some(1) => {
                let [start, length] = [&sequence.start, &sequence.length];
                let part = [start, length].map(|count| count.clone() * shape.stride());
                let operands = [handle.clone()].into_iter().chain(part);
                return Ok(self.keep("", Scalar::builtin(Builtin::Slice, operands)));
            }
            _ => {}
        }
        let buffer = self.new_scratch_id();
        self.each_in(&sequence, &mut |this, item| {
            let words = this.disassemble(item, shape)?;
            this.push_words(buffer, words);
            Ok(())
        })?;
        Ok(self.operate(buffer, op, []))
    }

    /// The term that has these words.
    pub fn assemble(&mut self, shape: &Shape, mut words: Vec<Scalar>) -> Lower<Term> {
        if shape.has_object() {
            words = words
                .into_iter()
                .map(|word| self.in_own_local(word))
                .collect();
        } else if !matches!(shape, Shape::Number(_) | Shape::Char | Shape::Entry(_)) {
            words = words.into_iter().map(|word| self.steady(word)).collect();
        }
        build(shape, &mut words.into_iter()).ok_or_else(|| self.fault())
    }

    fn in_own_local(&mut self, word: Scalar) -> Scalar {
        let word = self.keep("", word);
        if word.constant().is_none() {
            return word;
        }
        let local = self.local("", word.of);
        self.set(local, word);
        self.get(local)
    }

    /// The term whose words `fetch` gives, each by its index.
    pub fn fetch(
        &mut self,
        shape: &Shape,
        mut fetch: impl FnMut(&mut Self, i64) -> Scalar,
    ) -> Lower<Term> {
        let word = |(index, of)| {
            let word = fetch(self, index).narrow(of);
            self.keep("", word)
        };
        let words = (0..).zip(shape.words()).map(word).collect();
        self.assemble(shape, words)
    }
}

fn build(shape: &Shape, words: &mut impl Iterator<Item = Scalar>) -> Option<Term> {
    Some(match shape {
        Shape::Never => return None,
        Shape::Known(value) => Term::of_value(value),
        Shape::Number(_) => Term::Number(words.next()?),
        Shape::Char => Term::Char(words.next()?),
        Shape::Bits => Term::Bits(words.next()?),
        Shape::Entry(column) => Term::Entry(*column, words.next()?),
        Shape::View(kind, column) => {
            Sequence::view(*kind, *column, words.next()?, words.next()?).into()
        }
        Shape::Range => Sequence::range(words.next()?, words.next()?, 1.into()).into(),
        Shape::Fields(kind, fields) => {
            let items: Option<_> = fields.iter().map(|field| build(field, words)).collect();
            Sequence::of_terms(*kind, items?).into()
        }
        Shape::Handle(kind, item) => {
            let handle = words.next()?;
            let length = Scalar::builtin(Builtin::Length, [handle.clone()]);
            let source = Source::Handle(handle, Shape::clone(item));
            Sequence::whole(*kind, length.floor_divide(item.stride()), source).into()
        }
        &Shape::Object(container, site) => match words.next()?.expr {
            Expr::Local(handle) => Term::Scratch(Scratch::object(handle, site, container)),
            _ => return None,
        },
        Shape::Optional(rest) => {
            let is_none = words.next()?;
            build(rest, words).map_or(Term::NONE, |rest| Term::Optional(is_none, Rc::new(rest)))
        }
    })
}
