//! The containers of a loop, which are objects in the heap.
//!
//! Two containers that ever meet in one variable or one list are put in one *alias class*, as in
//! Steensgaard's analysis. The containers of a class share the shape of their items, and so a format.

use rustc_hash::FxHashMap;
use subproblem_interpreter::Value;
use subproblem_recurrence::{AliasClass, Builtin, Format, Local, ScratchOp, Type};

use crate::builtins::name_of;
use crate::data::Data;
use crate::facts::{Facts, Meeting, Site};
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::{Container, FEW, Holder, Scratch, Source, Term};

/// A loop builds or looks up no longer string or tuple, since Python would copy and hash it faster.
const LONGEST_INTERNED: i64 = 64;

/// The way to an object.
#[derive(Clone, Copy)]
pub struct Reference {
    /// A local that is assigned in one place.
    pub handle: Local,
    pub site: Site,
    /// Whether it is being made, so that nothing else can refer to it yet.
    pub is_private: bool,
}

/// The alias classes. Each is known by one of its sites, its *leader*.
#[derive(Default)]
pub struct Classes {
    parents: FxHashMap<Site, Site>,
    /// What makes the missing values of a class of `defaultdict`s.
    pub(super) factories: FxHashMap<Site, Value>,
    /// The site that each container from before the loop has been given, by address.
    pub(super) surveyed: FxHashMap<usize, Site>,
    /// The sites of the sets that the code adds to.
    growing_sets: Vec<Site>,
    /// Whether ints in containers take 64 bits.
    pub(super) is_wide: bool,
}

impl Classes {
    pub fn leader(&self, mut site: Site) -> Site {
        while let Some(&parent) = self.parents.get(&site) {
            site = parent;
        }
        site
    }

    pub fn has_default_dicts(&self) -> bool {
        !self.factories.is_empty()
    }

    /// Whether the sets of a class all still iterate as they did before the loop.
    pub fn keeps_set_order(&self, site: Site) -> bool {
        (self.growing_sets.iter()).all(|&set| self.leader(set) != self.leader(site))
    }

    pub(super) fn set_factory(&mut self, site: Site, factory: &Value) -> Result<(), Cause> {
        let known = self.factories.entry(self.leader(site));
        let agrees = is_same_factory(known.or_insert_with(|| factory.clone()), factory);
        agrees.then_some(()).ok_or(Cause::Mixed)
    }
}

/// Whether two factories make the same values.
pub(super) fn is_same_factory(first: &Value, second: &Value) -> bool {
    first.is(second)
        || matches!((first, second), (Value::Function(first), Value::Function(second)) if first.is_like(second))
}

impl Facts {
    /// Merges the classes of the containers that have met, and of those within them.
    pub(super) fn unite_classes(&mut self, data: &mut Data) -> Result<(), Cause> {
        while let Some(pair) = data.met.pop() {
            let [first, second] = pair.map(|site| self.classes.leader(site));
            if first == second {
                continue;
            }
            let (leader, other) = (Site(first.0.min(second.0)), Site(first.0.max(second.0)));
            let shapes =
                [Meeting::Items, Meeting::Keys].map(|part| (part, self.shape(part(other))));
            self.classes.parents.insert(other, leader);
            self.has_grown = true;
            for (part, shape) in shapes {
                self.widen(part(leader), &shape, data)?;
            }
            if let Some(factory) = self.classes.factories.remove(&other) {
                self.classes.set_factory(leader, &factory)?;
            }
        }
        Ok(())
    }

    pub(super) fn alias_class(&self, site: Site) -> AliasClass {
        let items = self.shape(Meeting::Items(site));
        // An item with no words takes one int.
        let holds = items.words().into_iter().reduce(|all, word| all | word);
        let holds = holds.unwrap_or(Type::INT);
        AliasClass {
            id: self.alias_class_id(site),
            holds,
            format: Format::of(holds, self.classes.is_wide),
            has_handles: items.has_object(),
        }
    }

    /// The next id is for those of the class that are being made.
    pub(super) fn alias_class_id(&self, site: Site) -> usize {
        2 * self.classes.leader(site).0
    }

    fn class_of(&self, reference: Reference) -> AliasClass {
        let class = self.alias_class(reference.site);
        let id = class.id + usize::from(reference.is_private);
        AliasClass { id, ..class }
    }
}

impl Scratch {
    pub fn object(handle: Local, site: Site, container: Container) -> Self {
        let id = Holder::Heap(Reference {
            handle,
            site,
            is_private: false,
        });
        Self {
            id,
            site,
            container,
        }
    }

    pub fn reference(self) -> Option<Reference> {
        match self.id {
            Holder::Heap(reference) => Some(reference),
            Holder::Call(_) => None,
        }
    }

    /// The same container, for as long as it is being made.
    pub fn private(mut self) -> Self {
        if let Holder::Heap(reference) = &mut self.id {
            reference.is_private = true;
        }
        self
    }
}

impl Lowerer<'_> {
    pub fn new_object(&mut self, site: Site, container: Container) -> Scratch {
        let handle = self.local("", Type::INT);
        let class = self.facts.alias_class(site);
        self.set(handle, Scalar::builtin(Builtin::New(class), []));
        Scratch::object(handle, site, container)
    }

    pub fn operate_on_object(
        &mut self,
        object: Reference,
        builtin: impl FnOnce(AliasClass) -> Builtin,
        operands: impl IntoIterator<Item = Scalar>,
    ) -> Scalar {
        let operands = [self.get(object.handle)].into_iter().chain(operands);
        let result = Scalar::builtin(builtin(self.facts.class_of(object)), operands);
        self.keep("", result)
    }

    /// Appends items to a list with no loop, if they are few, `[x] * n` or a run of another list.
    pub fn fill_at_once(&mut self, list: Scratch, items: &Term) -> Lower<bool> {
        let (Some(target), Container::List, Term::Sequence(_) | Term::Scratch(_)) =
            (list.reference(), list.container, items)
        else {
            return Ok(false);
        };
        let items = self.sequence(items.clone())?;
        match &items.source {
            Source::Terms(fields) if items.is_whole && fields.len() <= FEW => {
                (fields.iter()).try_for_each(|field| self.scratch_add(list, field.clone()))?;
            }
            Source::Repeat(part) if part.length.int() == Some(1) && part.fields().is_some() => {
                let item = self.item(part, 0.into())?;
                let mut words = self.deposit(Meeting::Items(list.site), item)?;
                let word = words.pop().unwrap_or(0.into());
                if !words.is_empty() {
                    return Ok(false);
                }
                self.operate_on_object(target, Builtin::Repeat, [items.length, word]);
            }
            Source::Scratch(source, _) if items.step.int() == Some(1) && target.is_private => {
                let Some(origin) = source.reference() else {
                    return Ok(false);
                };
                // Only the lists of one class are sure to have one format.
                self.store.data.met.push([origin.site, target.site]);
                let stride = self.item_shape(*source).stride();
                let run = [items.start.clone(), items.length.clone()].map(|count| count * stride);
                let operands = [self.get(origin.handle)].into_iter().chain(run);
                self.operate_on_object(target, Builtin::Copy, operands);
            }
            Source::Concat(parts) if items.is_whole && target.is_private => {
                for part in &**parts {
                    self.fill(list, part.clone().into())?;
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// [`Lowerer::entry`], for an object.
    pub fn object_entry(
        &mut self,
        map: Scratch,
        key: Scalar,
        value: Term,
        replaces: bool,
    ) -> Lower<Scalar> {
        if map.container == Container::Set && self.facts.classes.keeps_set_order(map.site) {
            self.facts.classes.growing_sets.push(map.site);
            self.facts.has_grown = true;
        }
        let words = self.deposit(Meeting::Items(map.site), value)?;
        let words: Vec<_> = words.into_iter().map(|word| self.steady(word)).collect();
        let position = self.operate(map.id, ScratchOp::Entry, [key]);
        let is_new = position.clone().equals(self.scratch_length(map));
        let append = |this: &mut Self| {
            this.push_words(map.id, words.clone());
            Ok(())
        };
        self.branch(is_new, append, |this| {
            if replaces {
                this.set_words(map, position.clone(), words.clone());
            }
            Ok(())
        })?;
        Ok(position)
    }

    /// `dict[key]`, if the dict has a factory that is not `int`.
    pub fn subscript_with_factory(&mut self, dict: Scratch, key: &Term) -> Lower<Option<Term>> {
        let classes = &self.facts.classes;
        let factory = classes.factories.get(&classes.leader(dict.site));
        let Some(factory) = factory.filter(|factory| name_of(factory) != Some("int")) else {
            return Ok(None);
        };
        let (factory, key) = (Term::of_value(factory), self.settle(key.clone()));
        let position = self.find_key(dict, key.clone())?;
        let make = |this: &mut Self| {
            let value = this.call_with(factory, Vec::new())?;
            let value = this.settle(value);
            this.scratch_store(dict, key, value.clone()).map(|()| value)
        };
        let found = |this: &mut Self| this.scratch_item(dict, position.clone());
        self.either(position.clone().below(0), make, found)
            .map(Some)
    }

    /// Steps aside from interning what Python would be quicker with.
    pub fn limit_interning(&mut self, length: &Scalar) -> Lower<()> {
        match self.is_in_loop() {
            true => self.fault_if(Scalar::from(LONGEST_INTERNED).below(length)),
            false => Ok(()),
        }
    }
}

impl Shape {
    pub fn has_object(&self) -> bool {
        self.any(&|part| matches!(part, Self::Object(..)))
    }
}
