//! The life of a cache.
//!
//! Python's cache keeps an entry after the data under it changes, so later answers depend on which
//! states were reached. Compiled code fills no cache of ours. Instead, each cache that it would
//! have filled holds a debt: the roots that were answered, and a snapshot. If the difference could
//! ever show, the data is put back for a moment and those roots are interpreted.

use std::cell::{Cell, RefCell};
use std::mem;
use std::rc::{Rc, Weak};

use super::cache::flatten;
use super::snapshot::Snapshot;
use super::store::{KEYWORDS, Memo, Slot, exact_hash, indistinguishable, is_plain};
use super::{Kind, Recurrence, State};
use crate::value::tracked::{self, Moment};
use crate::{Args, Function, Interpreter, Keyword, Reason, Result, Table, Value};

/// The roots that one piece of compiled code has answered.
pub(super) struct Ledger {
    pub(super) snapshot: Snapshot,
    /// Each distinct root, with the number of times that it was called.
    roots: RefCell<Memo>,
    /// The caches that it owes entries, and the life that each was in.
    creditors: Vec<(Weak<Function>, u64)>,
    /// Whether a cache is bounded, so that the order of all calls matters.
    is_ordered: bool,
    is_settled: Cell<bool>,
}

#[derive(Default)]
pub(super) struct Debts {
    /// Oldest first, each with the function that was called unless that is the creditor itself.
    owed: Vec<(Rc<Ledger>, Option<Rc<Function>>)>,
    /// The count of alarms at which all of them were last seen to be intact.
    checked: u64,
    /// Whether any of them involves a bounded cache, in which every call leaves a trace.
    is_ordered: bool,
}

impl Ledger {
    pub(super) fn open(function: &Rc<Function>, snapshot: Snapshot, is_running: bool) -> Rc<Self> {
        let members: Vec<Rc<Function>> = snapshot.members().collect();
        let caches = || {
            let all = members
                .iter()
                .filter_map(|it| Some((it, it.recurrence.as_deref()?)));
            all.filter(|(_, recurrence)| recurrence.is_visible())
        };
        if caches().next().is_some() {
            snapshot.keep_copies();
        }
        let lives = caches().map(|(member, it)| (Rc::downgrade(member), it.state.borrow().life));
        let ledger = Rc::new(Self {
            snapshot,
            roots: RefCell::default(),
            creditors: lives.collect(),
            is_ordered: caches().any(|(_, it)| it.is_bounded()),
            is_settled: Cell::new(false),
        });
        for (member, it) in caches() {
            let caller = Some(Rc::clone(function)).filter(|it| !Rc::ptr_eq(it, member));
            let mut state = it.state.borrow_mut();
            state.born.get_or_insert_with(Moment::now);
            state.counts_lost |= is_running && caller.is_some();
            state.debts.is_ordered |= ledger.is_ordered;
            state.debts.owed.push((Rc::clone(&ledger), caller));
        }
        ledger
    }

    /// Whether more roots may be added. Where order matters, no other ledger may have come since.
    pub(super) fn is_current(self: &Rc<Self>) -> bool {
        let is_last = |function: Rc<Function>| {
            function.recurrence.as_ref().is_some_and(|it| {
                let owed = &it.state.borrow().debts.owed;
                owed.last().is_some_and(|(last, _)| Rc::ptr_eq(last, self))
            })
        };
        !self.is_ordered
            || self
                .creditors
                .iter()
                .filter_map(|it| it.0.upgrade())
                .all(is_last)
    }

    pub(super) fn record(&self, args: Args<'_>) {
        if self.creditors.is_empty() {
            return;
        }
        let (key, mut roots) = (flatten(args), self.roots.borrow_mut());
        let entry = match self.is_ordered {
            true => {
                let unique = crate::value::mix(0, roots.len() as u64);
                roots.append(unique, &key)
            }
            false => roots.entry(
                exact_hash(&key, &|_| true).unwrap_or(0),
                &key,
                indistinguishable,
            ),
        };
        match roots.slot(entry) {
            Slot::Done(Value::Int(count)) => *count += 1,
            slot => *slot = Slot::Done(Value::Int(1)),
        }
    }
}

impl Recurrence {
    fn is_owed_in_order(&self) -> bool {
        self.state.borrow().debts.is_ordered
    }

    pub(super) fn is_owed(&self) -> bool {
        let owed = &self.state.borrow().debts.owed;
        owed.iter()
            .any(|(ledger, _)| ledger.roots.borrow().len() > 0)
    }

    /// Whether the data of a cache may have changed since it got its oldest entry.
    pub(super) fn is_stale(&self, function: &Rc<Function>) -> bool {
        let state = self.state.borrow();
        let Some(born) = state.born else {
            return false;
        };
        if matches!(self.kind, Kind::HandMade(_)) {
            return true;
        }
        let keys = state.memo.arguments().iter();
        let mut data: Vec<Value> = keys.filter(|it| !is_plain(it)).cloned().collect();
        if let Kind::Cache(cache) = &self.kind {
            data.extend(cache.recent.borrow().keys().cloned());
        }
        drop(state);
        Snapshot::of(function, data).changed >= born
    }
}

/// What a cache held while a replay used it as scratch.
struct SetAside(Rc<Function>, State, Table<Value>);

impl Interpreter {
    /// Settles the debts that an interpreted visit could expose.
    #[inline]
    pub(super) fn settle_due(&mut self, function: &Rc<Function>, it: &Recurrence) -> Result<()> {
        if it.state.borrow().debts.owed.is_empty() {
            Ok(())
        } else if it.is_owed_in_order() {
            self.settle(function, it)
        } else {
            self.settle_broken(function, it)
        }
    }

    /// Settles a cache's debts if the data under any of them has changed.
    pub(super) fn settle_broken(&mut self, function: &Rc<Function>, it: &Recurrence) -> Result<()> {
        // A replay can settle nothing more, so it must leave the news for a later visit.
        if self.recurrences.replaying {
            return Ok(());
        }
        let is_broken = {
            let debts = &mut it.state.borrow_mut().debts;
            let is_news = mem::replace(&mut debts.checked, tracked::alarms()) != tracked::alarms();
            is_news && (debts.owed.iter()).any(|(ledger, _)| !ledger.snapshot.is_intact())
        };
        if is_broken {
            self.settle(function, it)
        } else {
            Ok(())
        }
    }

    /// Gives a cache every entry that Python's would have.
    pub(super) fn settle(&mut self, function: &Rc<Function>, it: &Recurrence) -> Result<()> {
        if self.recurrences.replaying {
            return Ok(());
        }
        let owed = mem::take(&mut it.state.borrow_mut().debts.owed);
        for (ledger, caller) in owed {
            self.replay(caller.as_ref().unwrap_or(function), &ledger)?;
        }
        Ok(())
    }

    /// Prepares to clear a cache whose debts other caches share.
    ///
    /// A later replay will not find this cache's entries, and so will go on to the states below
    /// them. The others have those already, unless they have been cleared in the meantime.
    pub(super) fn spare_partners(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
    ) -> Result<()> {
        let (partners, born, has_other_entries) = {
            let state = it.state.borrow();
            let creditors = state.debts.owed.iter().flat_map(|it| &it.0.creditors);
            let partners: Vec<_> = creditors.cloned().collect();
            (
                partners,
                state.born,
                state.misses > 0 || state.debts.owed.len() > 1,
            )
        };
        let mut must_settle = false;
        for (partner, life) in partners {
            if let Some(partner) = partner.upgrade().filter(|it| !Rc::ptr_eq(it, function))
                && let Some(other) = &partner.recurrence
                && other.state.borrow().life == life
            {
                must_settle |= Some(other.cleared.changed()) >= born || other.is_owed_in_order();
                other.state.borrow_mut().counts_lost |= has_other_entries && !must_settle;
            }
        }
        if must_settle {
            self.settle(function, it)
        } else {
            Ok(())
        }
    }

    /// `cache_clear`, which also cancels what the cache is owed.
    pub(super) fn clear(&mut self, function: &Rc<Function>, it: &Recurrence) {
        self.reopen(function, it);
        let memo = it.state.borrow_mut().new_life();
        let debts = mem::take(&mut it.state.borrow_mut().debts);
        drop((memo, debts));
        it.cleared.borrow_mut();
    }

    #[cold]
    fn replay(&mut self, function: &Rc<Function>, ledger: &Rc<Ledger>) -> Result<()> {
        if ledger.is_settled.replace(true) {
            return Ok(());
        }
        self.retire(function);
        let mut set_aside = Vec::new();
        let creditors = ledger.creditors.iter();
        let creditors: Vec<_> = creditors
            .filter_map(|(it, life)| Some((it.upgrade()?, *life)))
            .collect();
        for (member, _) in &creditors {
            self.replay_older(member, ledger)?;
        }
        for (member, life) in creditors {
            set_aside.extend(SetAside::if_cleared_since(member, life));
        }
        ledger.snapshot.exchange();
        self.recurrences.replaying = true;
        let result = self.replay_roots(function, &mut ledger.roots.take());
        self.recurrences.replaying = false;
        ledger.snapshot.exchange();
        set_aside.into_iter().for_each(SetAside::restore);
        if !ledger.snapshot.is_intact() {
            let reason = Reason::new("its data changed while its cache had entries");
            self.recurrences.tallies.of(function).fall_back(reason);
        }
        result
    }

    /// Settles what a cache was owed before `ledger`, and strikes `ledger` off its list.
    fn replay_older(&mut self, member: &Rc<Function>, ledger: &Rc<Ledger>) -> Result<()> {
        let Some(it) = &member.recurrence else {
            return Ok(());
        };
        let older: Vec<_> = {
            let owed = &mut it.state.borrow_mut().debts.owed;
            let position = owed.iter().position(|(it, _)| Rc::ptr_eq(it, ledger));
            owed.drain(..position.map_or(0, |at| at + 1)).collect()
        };
        (older.iter())
            .try_for_each(|(it, caller)| self.replay(caller.as_ref().unwrap_or(member), it))
    }

    fn replay_roots(&mut self, function: &Rc<Function>, roots: &mut Memo) -> Result<()> {
        for entry in 0..roots.len() as u32 {
            let times = match roots.slot(entry) {
                Slot::Done(Value::Int(times)) => *times,
                _ => 0,
            };
            let mut parts = roots
                .key(entry)
                .split(|it| it.is(&Value::Builtin(&KEYWORDS)));
            let positional = parts.next().unwrap_or_default();
            let keywords: Vec<Keyword> = (parts.next().unwrap_or_default().chunks(2))
                .map(|pair| (pair[0].as_str().unwrap_or_default().into(), pair[1].clone()))
                .collect();
            let args = Args {
                positional,
                keywords: &keywords,
            };
            for _ in 0..times {
                self.call_function(function, args)?;
            }
        }
        Ok(())
    }
}

impl SetAside {
    /// A cache that has been cleared since must neither give a replay entries nor keep any.
    fn if_cleared_since(function: Rc<Function>, life: u64) -> Option<Self> {
        let (it, cache) = function.cache()?;
        if it.state.borrow().life == life {
            return None;
        }
        let (state, recent) = (it.state.take(), cache.recent.take());
        Some(Self(function, state, recent))
    }

    fn restore(self) {
        if let Some((it, cache)) = self.0.cache() {
            it.state.replace(self.1);
            cache.recent.replace(self.2);
        }
    }
}
