//! Mutable data that tells its watchers when it changes.
//!
//! Everything that a program can change is a [`Tracked`]. That one fact gives an O(1) test of
//! "has the data changed", an exact test of purity, and snapshots that copy only on write.

mod deferred;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::mem;
use std::rc::{Rc, Weak};

use self::deferred::Deferred;
use super::Dtype;
use crate::stack::deep;

thread_local! {
    static CLOCK: Cell<u64> = const { Cell::new(1) };
    static ALARMS: Cell<u64> = const { Cell::new(0) };
}

/// How many times any alarm has rung.
pub(crate) fn alarms() -> u64 {
    ALARMS.get()
}

/// A point in the order of changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment(u64);

impl Moment {
    /// A moment that is after every change so far, and not after any later one.
    pub(crate) fn now() -> Self {
        CLOCK.set(CLOCK.get() + 1);
        Self(CLOCK.get())
    }
}

/// A `RefCell` whose changes can be watched. No borrow may last across a call into the program.
#[derive(Default)]
pub struct Tracked<T: Clone + Default> {
    content: RefCell<T>,
    changed: Cell<Moment>,
    watchers: Cell<Option<Box<Watcher<T>>>>,
    /// What stands for the content until that is first read.
    deferred: Cell<Option<Rc<Deferred<T>>>>,
    is_deferred: Cell<bool>,
    /// For a list that stands for a NumPy array, the type of the numbers at its last axis.
    pub(super) dtype: Option<Dtype>,
}

struct Watcher<T: Clone + Default> {
    backup: Weak<Backup<T>>,
    next: Option<Box<Self>>,
}

/// What a watcher shares with all the data that it watches.
#[derive(Default)]
pub(crate) struct Alarm {
    /// Set by the first change.
    pub(crate) rang: Cell<bool>,
    /// Whether data must be copied before it changes.
    pub(crate) keeps_copies: Cell<bool>,
}

struct Backup<T: Clone + Default> {
    target: Weak<Tracked<T>>,
    old: RefCell<Option<T>>,
    /// With none, the data is always copied, and nobody is told.
    alarm: Option<Rc<Alarm>>,
}

/// One watched piece of data. Dropping it ends the watch.
pub(crate) trait Watched {
    /// Exchanges the present content with the one from when the watch began.
    fn exchange(&self);
}

impl<T: Clone + Default> Watched for Backup<T> {
    fn exchange(&self) {
        if let Some((old, target)) = self.old.borrow_mut().as_mut().zip(self.target.upgrade()) {
            mem::swap(old, &mut target.borrow_mut());
        }
    }
}

impl<T: Clone + Default + 'static> Tracked<T> {
    /// Rings `alarm` at the next change, for as long as the result is kept.
    pub(crate) fn watch(self: &Rc<Self>, alarm: &Rc<Alarm>) -> Rc<dyn Watched> {
        self.back_up(Some(Rc::clone(alarm)))
    }
}

impl<T: Clone + Default> Tracked<T> {
    /// A backup that gets the present content at the next change. Callers share it.
    fn preserve(self: &Rc<Self>) -> Rc<Backup<T>> {
        let watchers = self.watchers.take();
        let latest = watchers.as_ref().and_then(|first| first.backup.upgrade());
        self.watchers.set(watchers);
        (latest.filter(|backup| backup.alarm.is_none())).unwrap_or_else(|| self.back_up(None))
    }

    fn back_up(self: &Rc<Self>, alarm: Option<Rc<Alarm>>) -> Rc<Backup<T>> {
        let backup = Rc::new(Backup {
            target: Rc::downgrade(self),
            old: RefCell::new(None),
            alarm,
        });
        let mut next = self.watchers.take();
        while let Some(ended) = next.take_if(|watcher| watcher.backup.strong_count() == 0) {
            next = ended.next;
        }
        self.watchers.set(Some(Box::new(Watcher {
            backup: Rc::downgrade(&backup),
            next,
        })));
        backup
    }

    /// Wraps new data.
    pub fn new(content: T) -> Self {
        Self {
            content: RefCell::new(content),
            changed: Cell::default(),
            watchers: Cell::new(None),
            deferred: Cell::new(None),
            is_deferred: Cell::new(false),
            dtype: None,
        }
    }

    /// Reads the data.
    #[inline]
    pub fn borrow(&self) -> Ref<'_, T> {
        if self.is_deferred.get() {
            self.make();
        }
        self.content.borrow()
    }

    /// Changes the data. It counts as a change even if nothing is written.
    #[inline]
    pub fn borrow_mut(&self) -> RefMut<'_, T> {
        if self.is_deferred.get() {
            self.make();
        }
        self.changed.set(Moment(CLOCK.get()));
        if let Some(watchers) = self.watchers.take() {
            self.notify(watchers);
        }
        self.content.borrow_mut()
    }

    pub(crate) fn changed(&self) -> Moment {
        self.changed.get()
    }

    #[cold]
    fn make(&self) {
        self.is_deferred.set(false);
        if let Some(recipe) = self.deferred.take() {
            self.content.replace((recipe.make)(recipe));
        }
    }

    #[cold]
    fn notify(&self, first: Box<Watcher<T>>) {
        let mut next = Some(first);
        while let Some(watcher) = next {
            if let Some(backup) = watcher.backup.upgrade() {
                if let Some(alarm) = &backup.alarm {
                    alarm.rang.set(true);
                    ALARMS.set(ALARMS.get() + 1);
                }
                if (backup.alarm.as_ref()).is_none_or(|alarm| alarm.keeps_copies.get()) {
                    backup.old.replace(Some(self.borrow().clone()));
                }
            }
            next = watcher.next;
        }
    }
}

impl<T: Clone + Default> Drop for Tracked<T> {
    fn drop(&mut self) {
        let mut next = self.watchers.take();
        while let Some(watcher) = next {
            next = watcher.next;
        }
        deep(|| drop((mem::take(self.content.get_mut()), self.deferred.take())));
    }
}
