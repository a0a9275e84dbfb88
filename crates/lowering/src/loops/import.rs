//! Copies Python's values into a heap. A container that is reached twice is copied once.

use rustc_hash::FxHashMap;
use subproblem_interpreter::{Value, deep};
use subproblem_recurrence::{AliasClass, Heap, Number, Sequences};

use super::objects::is_same_factory;
use super::survey::{container_of, factory_of, is_unshared};
use crate::data::Data;
use crate::facts::{Facts, Meeting, Site};
use crate::packing::Packing;
use crate::shape::Shape;
use crate::term::{Container, Kind, number_in};

/// Each method gives `None` for data that does not have the shapes that the code was made for.
pub(super) struct Importer<'a> {
    facts: &'a Facts,
    data: &'a mut Data,
    heap: &'a mut Heap,
    sequences: &'a mut Sequences,
    /// The handle and the class of each container so far, by address.
    handles: FxHashMap<usize, (usize, Site)>,
    classes: FxHashMap<Site, AliasClass>,
    /// The containers, in the order of their handles.
    pub(super) originals: Vec<(Value, Site)>,
}

impl<'a> Importer<'a> {
    pub(super) fn new(
        facts: &'a Facts,
        data: &'a mut Data,
        heap: &'a mut Heap,
        sequences: &'a mut Sequences,
    ) -> Self {
        Self {
            facts,
            data,
            heap,
            sequences,
            handles: FxHashMap::default(),
            classes: FxHashMap::default(),
            originals: Vec::new(),
        }
    }

    /// Appends the words of a value.
    pub(super) fn encode(
        &mut self,
        value: &Value,
        shape: &Shape,
        words: &mut Vec<Number>,
    ) -> Option<()> {
        match (shape, value) {
            (&Shape::Object(container, site), _) => {
                let handle = self.object(value, container, self.facts.classes.leader(site))?;
                words.push(Number::Int(handle as i64));
                Some(())
            }
            (Shape::Fields(Kind::Tuple, fields), Value::Tuple(items))
                if fields.len() == items.len() =>
            {
                let mut pairs = items.iter().zip(fields);
                pairs.try_for_each(|(item, field)| self.encode(item, field, words))
            }
            (Shape::Optional(present), _) if !matches!(value, Value::None) => {
                words.push(Number::Bool(false));
                self.encode(value, present, words)
            }
            _ => self.data.encode(value, shape, self.sequences, words),
        }
    }

    fn object(&mut self, value: &Value, container: Container, site: Site) -> Option<usize> {
        let address = value.address()?;
        if let Some(&(handle, known)) = self.handles.get(&address) {
            return (known == site).then_some(handle);
        }
        self.handles.insert(address, (self.heap.count, site));
        self.copy(value, container, site)
    }

    /// Copies a container that has not been met before, into the next handle.
    fn copy(&mut self, value: &Value, container: Container, site: Site) -> Option<usize> {
        let factory = factory_of(value);
        let expected = self.facts.classes.factories.get(&site);
        if container_of(value) != Some(container)
            || factory.is_some_and(|factory| {
                !expected.is_some_and(|other| is_same_factory(other, &factory))
            })
        {
            return None;
        }
        let class = (self.classes.entry(site)).or_insert_with(|| self.facts.alias_class(site));
        let handle = self.heap.create(*class)?;
        self.originals.push((value.clone(), site));
        let count = value.length()?;
        match value {
            Value::List(items) => self.items(handle, site, count, items.borrow().iter())?,
            Value::Deque(deque) => self.items(handle, site, count, deque.borrow().items.iter())?,
            Value::Set(set) => {
                self.keys(handle, site, set.borrow().keys())?;
                self.items(
                    handle,
                    site,
                    count,
                    std::iter::repeat_n(&Value::Int(0), count),
                )?;
            }
            Value::Dict(dict) => {
                self.keys(handle, site, dict.borrow().table.keys())?;
                self.items(handle, site, count, dict.borrow().table.values())?;
            }
            _ => return None,
        }
        Some(handle)
    }

    fn items<'v>(
        &mut self,
        handle: usize,
        site: Site,
        count: usize,
        items: impl Iterator<Item = &'v Value>,
    ) -> Option<()> {
        let shape = self.facts.shape_at(Meeting::Items(site));
        if let Shape::Number(_) = shape {
            return self.heap.extend(handle, count, items.map(number_in));
        }
        let mut words = Vec::with_capacity(count);
        deep(|| {
            items.enumerate().try_for_each(|(index, item)| {
                match *shape {
                    Shape::Object(container, site) if is_unshared(item) => {
                        let handle = self.copy(item, container, self.facts.classes.leader(site))?;
                        words.push(Number::Int(handle as i64));
                    }
                    _ => self.encode(item, shape, &mut words)?,
                }
                words.resize(words.len().max(index + 1), Number::Int(0));
                Some(())
            })
        })?;
        self.heap
            .extend(handle, words.len(), words.into_iter().map(Some))
    }

    fn keys<'v>(
        &mut self,
        handle: usize,
        site: Site,
        keys: impl Iterator<Item = &'v Value>,
    ) -> Option<()> {
        let shape = self.facts.shape(Meeting::Keys(site));
        if shape.is_ambiguous() || !shape.is_exact() {
            return None;
        }
        let (packing, mut words) = (Packing::of(&shape.words()), Vec::new());
        for key in keys {
            words.clear();
            self.encode(key, &shape, &mut words)?;
            let key = match words[..] {
                [word] => word.bits(),
                _ => packing.encode(&words, self.sequences),
            };
            self.heap.enter(handle, key)?;
        }
        Some(())
    }
}
