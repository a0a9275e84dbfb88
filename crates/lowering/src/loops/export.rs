//! Makes Python's values from a heap's objects. One that is reached twice is made once.

use subproblem_interpreter::{DictKind, Queue, Table, Value, deep};
use subproblem_recurrence::{Heap, Number, Sequences, Type};

use crate::data::Data;
use crate::facts::{Facts, Meeting, Site};
use crate::packing::Packing;
use crate::shape::Shape;
use crate::term::{Container, Kind, value_of};

pub(super) struct Exporter<'a> {
    facts: &'a Facts,
    data: &'a Data,
    heap: &'a Heap,
    sequences: &'a Sequences,
    /// The container for each object that has one so far, by handle.
    containers: Vec<Option<Value>>,
}

impl<'a> Exporter<'a> {
    pub(super) fn new(
        facts: &'a Facts,
        data: &'a Data,
        heap: &'a Heap,
        sequences: &'a Sequences,
    ) -> Self {
        Self {
            facts,
            data,
            heap,
            sequences,
            containers: vec![None; heap.count],
        }
    }

    /// Takes note of the containers that the objects after the mailbox were copied from.
    pub(super) fn adopt(&mut self, originals: &[(Value, Site)]) {
        for (container, (original, _)) in self.containers[1..].iter_mut().zip(originals) {
            *container = Some(original.clone());
        }
    }

    /// The value whose words come next.
    pub(super) fn decode(&mut self, words: &mut &[Number], shape: &Shape) -> Option<Value> {
        match shape {
            Shape::Number(_) => words.split_off_first().copied().map(value_of),
            &Shape::Object(container, site) => {
                self.object(words.split_off_first()?.bits() as usize, container, site)
            }
            Shape::Fields(Kind::Tuple, fields) => {
                let items = fields.iter().map(|field| self.decode(words, field));
                items.collect::<Option<Vec<_>>>().map(Value::tuple)
            }
            Shape::Optional(present) if !words.first()?.is_truthy() => {
                words.split_off_first();
                self.decode(words, present)
            }
            _ => {
                let own = words.split_off(..shape.words().len())?;
                self.data.decode(own, shape, self.sequences)
            }
        }
    }

    fn object(&mut self, handle: usize, container: Container, site: Site) -> Option<Value> {
        if let Some(known) = self.containers.get(handle)? {
            return Some(known.clone());
        }
        let dict = |kind| Value::dict_of_kind(Table::default(), kind);
        let classes = &self.facts.classes;
        let value = match container {
            Container::List => Value::list(Vec::new()),
            Container::Deque => Value::deque(Queue::default()),
            Container::Set => Value::set(Table::default()),
            Container::Dict => dict(DictKind::Plain),
            Container::Counter => dict(DictKind::Counter),
            Container::Tally => dict(DictKind::Default(
                classes.factories.get(&classes.leader(site))?.clone(),
            )),
        };
        self.containers[handle] = Some(value.clone());
        deep(|| self.fill(&value, handle, site)).map(|()| value)
    }

    /// Gives a container the content of its object. Code never removes a key, so a map is updated
    /// in place, which an iterator over it can bear.
    pub(super) fn fill(&mut self, container: &Value, handle: usize, site: Site) -> Option<()> {
        let known = container.length()?;
        match container {
            Value::List(list) => {
                let mut items = std::mem::take(&mut *list.borrow_mut());
                items.clear();
                self.items(handle, site, &mut items)?;
                *list.borrow_mut() = items;
            }
            Value::Deque(deque) => {
                let mut items = Vec::new();
                self.items(handle, site, &mut items)?;
                deque.borrow_mut().items = items.into();
            }
            Value::Set(set) => {
                for key in self.keys(handle, site, known)? {
                    set.borrow_mut().insert(key).ok()?;
                }
            }
            Value::Dict(dict) => {
                let mut values = Vec::new();
                self.items(handle, site, &mut values)?;
                for (key, value) in self.keys(handle, site, 0)?.into_iter().zip(values) {
                    dict.borrow_mut().table.insert(key, value).ok()?;
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn items(&mut self, handle: usize, site: Site, items: &mut Vec<Value>) -> Option<()> {
        let shape = self.facts.shape_at(Meeting::Items(site));
        if let Shape::Number(_) = shape {
            self.heap.read(handle, items, value_of);
            return Some(());
        }
        let mut words = Vec::new();
        self.heap.read(handle, &mut words, |word| word);
        for mut own in words.chunks(shape.stride() as usize) {
            items.push(self.decode(&mut own, shape)?);
        }
        Some(())
    }

    /// The keys of a map, from position `first` on.
    fn keys(&mut self, handle: usize, site: Site, first: usize) -> Option<Vec<Value>> {
        let shape = self.facts.shape(Meeting::Keys(site));
        let (types, heap, sequences) = (shape.words(), self.heap, self.sequences);
        let packing = Packing::of(&types);
        let keys = heap.keys(handle).skip(first).map(|key| match types[..] {
            [Type::BOOL] => self.decode(&mut &[Number::Bool(key != 0)][..], &shape),
            [_] => self.decode(&mut &[Number::Int(key)][..], &shape),
            _ => self.decode(
                &mut &packing.decode(key, types.len(), sequences)?[..],
                &shape,
            ),
        });
        keys.collect()
    }
}
