//! The lists, sets and dicts that a function makes for itself.

use subproblem_interpreter::Part;
use subproblem_recurrence::{Builtin, ScratchId, ScratchOp, Type, UnaryOp};

use crate::facts::{Meeting, Site};
use crate::lowerer::{Lower, Lowerer};
use crate::packing::Packing;
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::sets::SetHistory;
use crate::shape::Shape;
use crate::term::{Container, Holder, Kind, Scratch, Sequence, Source, Term};

impl Lowerer<'_> {
    /// Applies an operation now, since a later one may change what it gives.
    pub fn operate(
        &mut self,
        id: Holder,
        op: ScratchOp,
        operands: impl IntoIterator<Item = Scalar>,
    ) -> Scalar {
        match id {
            Holder::Call(id) => self.keep("", Scalar::builtin(Builtin::Scratch(id, op), operands)),
            Holder::Heap(object) => {
                self.operate_on_object(object, |class| Builtin::Object(class, op), operands)
            }
        }
    }

    pub fn new_scratch_id(&mut self) -> Holder {
        let id = Holder::Call(ScratchId(self.scratch_count));
        self.scratch_count += 1;
        self.operate(id, ScratchOp::Clear, []);
        id
    }

    pub fn new_scratch(&mut self, container: Container) -> Scratch {
        let site = self.site();
        self.new_scratch_at(site, container)
    }

    pub fn new_scratch_at(&mut self, site: Site, container: Container) -> Scratch {
        if self.is_in_loop() {
            return self.new_object(site, container);
        }
        let id = self.new_scratch_id();
        if self.facts.losing_keys.contains(&site) {
            // This is its `removal_log`.
            self.new_scratch_id();
        }
        Scratch {
            id,
            site,
            container,
        }
    }

    /// The list that gets an item whenever a map loses keys. It is made right after the map.
    fn removal_log(&self, map: Scratch) -> Option<Holder> {
        match map.id {
            Holder::Call(id) if self.facts.losing_keys.contains(&map.site) => {
                Some(Holder::Call(ScratchId(id.0 + 1)))
            }
            _ => None,
        }
    }

    /// Lets the iterators over a map see that it has lost keys, even if it gets as many new ones.
    pub fn note_removal(&mut self, scratch: Scratch) {
        if self.is_in_loop() || scratch.container == Container::List {
            return;
        }
        if let Some(log) = self.removal_log(scratch) {
            self.push_words(log, Vec::new());
        }
        self.facts.has_grown |= self.facts.losing_keys.insert(scratch.site);
    }

    /// What a container must keep while it is iterated: its length and, above that, its removals.
    fn stamp(&mut self, scratch: Scratch, length: Scalar) -> Scalar {
        const ABOVE_ANY_LENGTH: i64 = 1 << 32;
        let Some(log) = self.removal_log(scratch) else {
            return length;
        };
        let removals = self.operate(log, ScratchOp::Length, []);
        self.keep("", removals * ABOVE_ANY_LENGTH + length)
    }

    /// A new container of these items. A dict takes pairs, and a `Counter` counts.
    pub fn collect(&mut self, container: Container, items: Term) -> Lower<Term> {
        let scratch = self.new_scratch(container);
        self.fill(scratch.private(), items)?;
        Ok(Term::Scratch(scratch))
    }

    pub fn fill(&mut self, scratch: Scratch, items: Term) -> Lower<()> {
        let items = self.filling(scratch, items)?;
        let history = self.facts.set_histories.get(&scratch.site);
        if self.is_in_loop() && history == Some(&SetHistory::Irregular) {
            return Err(self.refuse(Cause::Construct("a set that is not filled item by item")));
        } else if self.fill_at_once(scratch, &items)? {
            return Ok(());
        }
        self.each(items, &mut |this, item| this.scratch_add(scratch, item))
    }

    pub fn scratch_add(&mut self, scratch: Scratch, item: Term) -> Lower<()> {
        match scratch.container {
            Container::List | Container::Deque => {
                let words = self.deposit(Meeting::Items(scratch.site), item)?;
                self.push_words(scratch.id, words);
                Ok(())
            }
            Container::Set => self.scratch_store(scratch, item, Scalar::from(0).into()),
            Container::Counter => {
                let item = self.settle(item);
                let count = self.scratch_subscript(scratch, item.clone())?;
                let count = self.number(count, "counting")? + 1;
                self.scratch_store(scratch, item, count.into())
            }
            Container::Dict | Container::Tally => {
                let mut pair = self.unpack(item, 2)?;
                self.scratch_store(scratch, pair.remove(0), pair.remove(0))
            }
        }
    }

    pub fn push_words(&mut self, id: Holder, mut words: Vec<Scalar>) {
        if words.is_empty() {
            words.push(0.into());
        }
        for word in words {
            self.operate(id, ScratchOp::Push, [word]);
        }
    }

    /// The container that a term is, now that it is about to be changed.
    pub fn changeable(&mut self, term: Term) -> Lower<Scratch> {
        match self.present(term)? {
            Term::Scratch(scratch) => {
                self.facts.generalise(scratch.site);
                Ok(scratch)
            }
            Term::Sequence(sequence) => match sequence.origin {
                Some(site) => {
                    self.facts.generalise(site);
                    Err(self.fault())
                }
                None => Err(self.refuse(Cause::Shared)),
            },
            _ => Err(self.refuse(Cause::Impure)),
        }
    }

    pub fn item_shape(&self, scratch: Scratch) -> Shape {
        self.facts.shape(Meeting::Items(scratch.site))
    }

    pub fn scratch_length(&mut self, scratch: Scratch) -> Scalar {
        let stride = self.item_shape(scratch).stride();
        self.operate(scratch.id, ScratchOp::Length, [])
            .floor_divide(stride)
    }

    /// Faults if a container's length has changed, or a map has lost a key, while it is iterated.
    pub fn require_length(&mut self, scratch: Scratch, stamp: &Scalar) -> Lower<()> {
        if !self.is_in_loop() && !self.facts.general.contains(&scratch.site) {
            return Ok(());
        }
        let length = self.scratch_length(scratch);
        let is_same = self.stamp(scratch, length).equals(stamp);
        self.fault_if(is_same.negated())
    }

    pub fn require_lengths(&mut self, sequence: &Sequence) -> Lower<()> {
        let mut scratches = sequence.scratches().into_iter();
        scratches.try_for_each(|(scratch, stamp)| self.require_length(scratch, &stamp))
    }

    /// The items of a list, or a part of the entries of a map.
    pub fn scratch_part(&mut self, scratch: Scratch, part: Part) -> Sequence {
        let length = self.scratch_length(scratch);
        let stamp = self.stamp(scratch, length.clone());
        let whole = |kind, source| Sequence::whole(kind, length.clone(), source);
        let keys = whole(Kind::Collection, Source::Keys(scratch, stamp.clone()));
        let values = whole(Kind::Collection, Source::Scratch(scratch, stamp));
        match part {
            _ if scratch.container == Container::List => values.with_kind(Kind::List),
            Part::Keys => keys,
            Part::Values => values,
            Part::Items => whole(Kind::Collection, Source::Zip(vec![keys, values])),
        }
    }

    pub fn scratch_item(&mut self, scratch: Scratch, position: Scalar) -> Lower<Term> {
        let shape = self.item_shape(scratch);
        self.fetch(&shape, |this, word| {
            let at = position.clone() * shape.stride() + word;
            match scratch.id {
                Holder::Call(id) => Scalar::builtin(Builtin::Scratch(id, ScratchOp::Get), [at]),
                Holder::Heap(_) => this.operate(scratch.id, ScratchOp::Get, [at]),
            }
        })
    }

    pub fn scratch_key(&mut self, scratch: Scratch, position: Scalar) -> Lower<Term> {
        let shape = self.facts.shape(Meeting::Keys(scratch.site));
        let key = self.operate(scratch.id, ScratchOp::Key, [position]);
        let types = shape.words();
        self.fetch(&shape, |_, word| match types[..] {
            [Type::BOOL] => key.clone().unary(UnaryOp::ToBool),
            [_] => key.clone(),
            _ => Packing::of(&types).unpack(&key, word, types.len()),
        })
    }

    /// The int that stands for a key in a map.
    fn key_word(&mut self, scratch: Scratch, key: Term, op: ScratchOp) -> Lower<Scalar> {
        if scratch.container == Container::Deque {
            return Err(self.refuse(Cause::Construct("a search of a deque, or a store in one")));
        } else if let Term::Sequence(key) = &key
            && !matches!(key.source, Source::Handle(..) if key.is_whole)
        {
            self.limit_interning(&key.length)?;
        }
        let shape = self.key_shape_of(&key)?;
        let shape = self.widen(Meeting::Keys(scratch.site), &shape)?;
        if shape.is_ambiguous() || !shape.is_exact() {
            return Err(self.refuse(Cause::Operands("a key")));
        }
        let words = match (&key, &shape) {
            (Term::Sequence(_), Shape::Handle(Kind::Str, item)) => {
                vec![self.intern(key, item, op)?]
            }
            _ => self.disassemble(key, &shape)?,
        };
        let word = match <[Scalar; 1]>::try_from(words) {
            Ok([word]) => word.unary(UnaryOp::ToInt),
            Err(words) => Packing::of(&shape.words()).pack(words),
        };
        Ok(self.steady(word))
    }

    /// The position of a key in a map, or -1.
    pub fn find_key(&mut self, scratch: Scratch, key: Term) -> Lower<Scalar> {
        let key = self.key_word(scratch, key, ScratchOp::Locate)?;
        Ok(self.operate(scratch.id, ScratchOp::Find, [key]))
    }

    fn list_position(&mut self, list: Scratch, index: Term) -> Lower<Scalar> {
        let index = self.integer(index)?;
        if self.is_in_loop() && self.item_shape(list).words().len() == 1 {
            // An object checks a subscript itself.
            return Ok(index);
        }
        let length = self.scratch_length(list);
        Ok(self.keep("", index.position(length)))
    }

    /// `scratch[index]`
    pub fn scratch_subscript(&mut self, scratch: Scratch, index: Term) -> Lower<Term> {
        let zero = Term::from(Scalar::from(0));
        let position = match scratch.container {
            Container::List | Container::Deque => self.list_position(scratch, index)?,
            Container::Set => return Err(self.fault()),
            Container::Dict => {
                let position = self.find_key(scratch, index)?;
                self.fault_if(position.clone().below(0))?;
                position
            }
            Container::Counter => {
                let position = self.find_key(scratch, index)?;
                let count = |this: &mut Self| this.scratch_item(scratch, position.clone());
                return self.either(position.clone().below(0), |_| Ok(zero), count);
            }
            Container::Tally => {
                if let Some(item) = self.subscript_with_factory(scratch, &index)? {
                    return Ok(item);
                }
                self.facts.generalise(scratch.site);
                self.entry(scratch, index, zero, false)?
            }
        };
        self.scratch_item(scratch, position)
    }

    /// The position of a key. If it is new it gets the item `value`, as it does anyway if `replaces`.
    fn entry(&mut self, map: Scratch, key: Term, value: Term, replaces: bool) -> Lower<Scalar> {
        let key = self.key_word(map, key, ScratchOp::Intern)?;
        if self.is_in_loop() {
            return self.object_entry(map, key, value, replaces);
        }
        let mut words = self.deposit(Meeting::Items(map.site), value)?;
        let word = self.steady(words.pop().unwrap_or(0.into()));
        if !words.is_empty() {
            return Err(self.refuse(Cause::Operands("a dict")));
        }
        let position = self.operate(map.id, ScratchOp::Entry, [key, word.clone()]);
        if replaces {
            self.set_words(map, position.clone(), vec![word]);
        }
        Ok(position)
    }

    /// `scratch[index] = value`
    pub fn scratch_store(&mut self, scratch: Scratch, index: Term, value: Term) -> Lower<()> {
        if scratch.container != Container::List {
            return self.entry(scratch, index, value, true).map(drop);
        }
        let words = self.deposit(Meeting::Items(scratch.site), value)?;
        let position = self.list_position(scratch, index)?;
        self.set_words(scratch, position, words);
        Ok(())
    }

    pub fn set_words(&mut self, scratch: Scratch, position: Scalar, words: Vec<Scalar>) {
        let start = position * words.len() as i64;
        for (offset, word) in (0_i64..).zip(words) {
            self.operate(scratch.id, ScratchOp::Set, [start.clone() + offset, word]);
        }
    }

    /// `del scratch[index]`
    pub fn scratch_delete(&mut self, scratch: Scratch, index: Term) -> Lower<()> {
        self.lose_order(scratch);
        let position = match scratch.container {
            Container::List => {
                let (index, length) = (self.integer(index)?, self.scratch_length(scratch));
                self.keep("", index.position(length))
            }
            _ if self.is_in_loop() => {
                return Err(self.refuse(Cause::Construct("the removal of a key")));
            }
            _ => self.find_key(scratch, index)?,
        };
        self.note_removal(scratch);
        let stride = self.item_shape(scratch).stride();
        for _ in 0..stride {
            self.operate(scratch.id, ScratchOp::Remove, [position.clone() * stride]);
        }
        Ok(())
    }
}
