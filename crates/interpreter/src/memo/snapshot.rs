//! Everything that a call can reach, watched for changes.
//!
//! A function has side effects on older data only through what it can reach. So for as long as its
//! snapshot is intact, and it has used no input or output, it has been pure.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;
use subproblem_syntax::Name;

use super::hand_made::HandMade;
use super::store::{is_plain, is_shareable};
use crate::value::tracked::{Alarm, Moment, Watched};
use crate::{Attributes, Class, DictKind, Function, Tracked, Value, Wrapper};

#[derive(Default)]
pub(super) struct Snapshot {
    alarm: Rc<Alarm>,
    watched: Vec<Rc<dyn Watched>>,
    reached: FxHashSet<usize>,
    /// Kept so that no address in `reached` is used again.
    _arguments: Vec<Value>,
    /// The recurrences reached.
    members: Vec<Weak<Function>>,
    /// The latest change to any of the data, or clearing of a member.
    pub(super) changed: Moment,
    /// Whether it reaches an iterator or another's hand-made memo, whose changes cannot be watched.
    pub(super) is_opaque: bool,
    /// Whether it reaches code that can tell two equal arguments apart.
    pub(super) compares_identity: bool,
    /// What taking it cost, in interpreted calls.
    pub(super) cost: i64,
}

impl Snapshot {
    pub(super) fn of(function: &Rc<Function>, arguments: Vec<Value>) -> Self {
        let mut pending = arguments.clone();
        pending.push(Value::Function(Rc::clone(function)));
        let mut search = Search {
            snapshot: Self {
                alarm: Rc::default(),
                watched: Vec::new(),
                reached: FxHashSet::default(),
                _arguments: arguments,
                members: Vec::new(),
                changed: Moment::default(),
                is_opaque: false,
                compares_identity: false,
                cost: 0,
            },
            pending,
            names: FxHashSet::default(),
            unmentioned: Vec::new(),
            follows_all_attributes: false,
            items: 0,
        };
        let memo = function.hand_made().and_then(HandMade::address);
        search.snapshot.reached.extend(memo);
        search.finish();
        let mut snapshot = search.snapshot;
        snapshot.cost = (search.items / 16 + 2 * snapshot.watched.len() + 8) as i64;
        snapshot
    }

    /// Also watches an entry of a cache, with all its attributes, since any code may be given it.
    /// The alarm rings if the entry leads to an iterator, or to the entries of another cache.
    pub(super) fn include(&mut self, entry: &Value) {
        if !self.is_intact() || self.covers(entry) || is_shareable(entry) {
            return;
        }
        let (watched, members) = (self.watched.len(), self.members.len());
        self._arguments.push(entry.clone());
        let mut search = Search {
            snapshot: std::mem::take(self),
            pending: vec![entry.clone()],
            names: FxHashSet::default(),
            unmentioned: Vec::new(),
            follows_all_attributes: true,
            items: 0,
        };
        search.finish();
        *self = search.snapshot;
        self.cost += (search.items / 16 + 2 * (self.watched.len() - watched)) as i64;
        let mut added = self.members[members..].iter().filter_map(Weak::upgrade);
        if self.is_opaque || added.any(|member| member.cache().is_some()) {
            self.alarm.rang.set(true);
        }
    }

    pub(super) fn alarm(&self) -> Rc<Alarm> {
        Rc::clone(&self.alarm)
    }

    #[inline]
    pub(super) fn is_intact(&self) -> bool {
        !self.alarm.rang.get()
    }

    pub(super) fn covers(&self, value: &Value) -> bool {
        value.address().is_some_and(|it| self.reached.contains(&it))
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Rc<Function>> {
        self.members.iter().filter_map(Weak::upgrade)
    }

    /// Has data copied before it changes, which [`Snapshot::exchange`] needs.
    pub(super) fn keep_copies(&self) {
        self.alarm.keeps_copies.set(true);
    }

    /// Puts the data back as it was, or, the second time, forward again.
    pub(super) fn exchange(&self) {
        self.watched.iter().for_each(|data| data.exchange());
    }
}

struct Search {
    snapshot: Snapshot,
    pending: Vec<Value>,
    /// The attributes that the code reached so far mentions. No others can be read.
    names: FxHashSet<Name>,
    unmentioned: Vec<(Rc<str>, Value)>,
    follows_all_attributes: bool,
    items: usize,
}

impl Search {
    fn finish(&mut self) {
        while !self.pending.is_empty() {
            while let Some(value) = self.pending.pop() {
                let address = value.address();
                if address.is_some_and(|it| self.snapshot.reached.insert(it)) {
                    self.open(&value);
                }
            }
            let names = &self.names;
            let mentioned = (self.unmentioned).extract_if(.., |(name, _)| names.contains(&**name));
            self.pending.extend(mentioned.map(|(_, value)| value));
        }
    }

    fn add<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>) {
        for value in values {
            self.items += 1;
            if !is_plain(value) {
                self.pending.push(value.clone());
            }
        }
    }

    fn watch<T: Clone + Default + 'static>(&mut self, data: &Rc<Tracked<T>>) {
        self.snapshot.changed = self.snapshot.changed.max(data.changed());
        self.snapshot.watched.push(data.watch(&self.snapshot.alarm));
    }

    fn open(&mut self, value: &Value) {
        match value {
            Value::Tuple(items) => self.add(items.iter()),
            Value::List(list) => {
                self.watch(list);
                self.add(list.borrow().iter());
            }
            Value::Dict(dict) => {
                self.watch(dict);
                let mapping = dict.borrow();
                self.add(mapping.table.iter().flat_map(|(key, value)| [key, value]));
                if let DictKind::Default(factory) = &mapping.kind {
                    self.add([factory]);
                }
            }
            Value::View(view) => self.pending.push(Value::Dict(Rc::clone(&view.dict))),
            Value::Set(set) | Value::FrozenSet(set) => {
                self.watch(set);
                self.add(set.borrow().keys());
            }
            Value::Deque(deque) => {
                self.watch(deque);
                self.add(&deque.borrow().items);
            }
            Value::Slice(slice) => self.add([&slice.start, &slice.stop, &slice.step]),
            Value::Iterator(_) => self.snapshot.is_opaque = true,
            Value::Function(function) => self.function(function),
            Value::Method(method) => self.add([&method.receiver, &method.callable]),
            Value::Class(class) => {
                self.attributes(&class.attributes, class);
                self.pending.extend(class.base.clone().map(Value::Class));
            }
            Value::Instance(instance) => {
                self.attributes(&instance.attributes, &instance.class);
                self.pending.push(Value::Class(Rc::clone(&instance.class)));
            }
            Value::Wrapped(wrapped) => {
                self.add([&wrapped.inner]);
                if let Wrapper::Super(class) = &wrapped.wrapper {
                    self.pending.push(Value::Class(Rc::clone(class)));
                }
            }
            _ => {}
        }
    }

    fn attributes(&mut self, attributes: &Rc<Tracked<Attributes>>, class: &Class) {
        self.watch(attributes);
        let shows_all = self.follows_all_attributes
            || class.as_dataclass().is_some()
            || class.exception.is_some();
        for (name, value) in attributes.borrow().iter() {
            // Special methods are called without being named, and so is the `obj` of `cmp_to_key` read.
            if shows_all
                || name.starts_with("__")
                || &**name == "obj"
                || self.names.contains(&**name)
            {
                self.add([value]);
            } else if !is_plain(value) {
                self.unmentioned.push((Rc::clone(name), value.clone()));
            }
        }
    }

    fn function(&mut self, function: &Rc<Function>) {
        self.snapshot.is_opaque |= function.code.exposes_memo;
        self.snapshot.compares_identity |= function.code.mentions.compares_identity;
        let mentioned = &function.code.mentions.attributes;
        self.names.extend(mentioned.iter().cloned());
        for binding in function.captured.iter().chain(&function.code.globals) {
            if self.snapshot.reached.insert(Rc::as_ptr(binding).addr()) {
                self.watch(binding);
                self.add(binding.borrow().as_ref());
            }
        }
        self.add(function.defaults.iter().flatten());
        let wrapped = function.cache().map(|(_, cache)| &cache.wrapped);
        for owner in [function].into_iter().chain(wrapped) {
            self.watch(owner.attributes());
            self.add(owner.attributes().borrow().iter().map(|(_, it)| it));
        }
        if let Some(recurrence) = &function.recurrence {
            self.snapshot.members.push(Rc::downgrade(function));
            self.watch(&recurrence.cleared);
        }
    }
}
