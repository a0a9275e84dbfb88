//! The invisible memo of an undecorated recursion.
//!
//! Nothing is proved in advance. A result is stored only if the call changed nothing that it could
//! reach, and the memo is dropped at the first change to any of that.

use std::cell::RefCell;
use std::rc::Rc;

use super::snapshot::Snapshot;
use super::store::{Slot, exact_hash, indistinguishable, is_plain, is_shareable};
use super::tally::SNAPSHOT_PRICE;
use super::{Lookup, Recurrence, Ticket};
use crate::value::tracked::{Alarm, Moment};
use crate::{Args, Function, Interpreter, Result, Value};

/// A memo that is hardly ever hit is dropped when it has one entry for this many bytes of the limit.
const BYTES_FOR_AN_IDLE_ENTRY: usize = 1024;

#[derive(Default)]
pub(crate) struct Automatic {
    /// There is a memo only while there is a snapshot.
    snapshot: Option<Snapshot>,
    /// One for each cache that it reaches, which rings at a change to what that has returned.
    entry_alarms: Vec<Rc<Alarm>>,
    /// Input or output from this moment on is the recursion's own.
    quiet_since: Moment,
    stored: u64,
}

impl Interpreter {
    /// A root with data of its own can share nothing with the calls before it.
    pub(super) fn start_automatic(
        &mut self,
        it: &Recurrence,
        watch: &RefCell<Automatic>,
        slots: &[Value],
    ) {
        watch.borrow_mut().quiet_since = Moment::now();
        let is_covered =
            |snapshot: &Snapshot| exact_hash(slots, &|it| snapshot.covers(it)).is_some();
        if !watch.borrow().snapshot.as_ref().is_none_or(is_covered) {
            forget(it, watch);
        }
    }

    pub(super) fn look_up_automatic(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        watch: &RefCell<Automatic>,
        args: Args<'_>,
    ) -> Result<Lookup> {
        if !self.is_still_pure(it, watch) && !self.start_watching(function, it, watch, args) {
            return Ok(it.state.borrow().unrecorded());
        }
        let bound;
        let key = if function.takes_as_given(args) {
            args.positional
        } else {
            bound = function.bind(args)?;
            &bound
        };
        let (watch, mut state) = (watch.borrow(), it.state.borrow_mut());
        let covers = |value: &Value| watch.snapshot.as_ref().is_some_and(|it| it.covers(value));
        let Some(hash) = exact_hash(key, &covers) else {
            return Ok(state.unrecorded());
        };
        // An entry that was finished before any such comparison holds for every copy of its key.
        let compares_identity =
            |snapshot: &Snapshot| snapshot.compares_identity && self.has_compared_copies;
        let entry = if watch.snapshot.as_ref().is_some_and(compares_identity) {
            // The memo keeps its keys alive, so no address in one is used again.
            let objects = key.iter().filter(|value| self.tells_from_copy(value));
            let addresses = objects.filter_map(Value::address);
            let hash = addresses.fold(hash, |hash, at| crate::value::mix(hash, at as u64));
            state.memo.entry(hash, key, Value::is)
        } else {
            state.memo.entry(hash, key, indistinguishable)
        };
        match state.memo.slot(entry) {
            Slot::Done(value) => Ok(Lookup::Hit(value.clone())),
            // A replay may meet a state of the call that it has interrupted.
            Slot::Running(_) if !self.recurrences.replaying => {
                Err(self.start_cycle(function, args, entry))
            }
            Slot::Running(_) | Slot::Vacant => Ok(state.start(entry)),
        }
    }

    pub(super) fn store_automatic(
        &mut self,
        it: &Recurrence,
        watch: &RefCell<Automatic>,
        ticket: Ticket,
        value: &Value,
    ) {
        if ticket.entry.is_none() || !self.is_still_pure(it, watch) {
            return;
        }
        let slot = match is_shareable(value) && !self.tells_from_copy(value) {
            true => Slot::Done(value.clone()),
            false => Slot::Vacant,
        };
        it.state.borrow_mut().fill(ticket, slot);
        watch.borrow_mut().stored += 1;
        let (stored, hits) = (watch.borrow().stored, it.state.borrow().hits);
        if stored as usize > self.limits().memory() / BYTES_FOR_AN_IDLE_ENTRY && hits < stored / 64
        {
            self.tally(it).credit = -16 * stored as i64;
            forget(it, watch);
        }
    }

    #[inline]
    fn is_still_pure(&self, it: &Recurrence, watch: &RefCell<Automatic>) -> bool {
        let is_pure = match &*watch.borrow() {
            Automatic { snapshot: None, .. } => return false,
            Automatic {
                snapshot: Some(snapshot),
                entry_alarms,
                quiet_since,
                ..
            } => {
                snapshot.is_intact()
                    && self.world.changed() < *quiet_since
                    && entry_alarms.iter().all(|alarm| !alarm.rang.get())
            }
        };
        if !is_pure {
            forget(it, watch);
        }
        is_pure
    }

    fn start_watching(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        watch: &RefCell<Automatic>,
        args: Args<'_>,
    ) -> bool {
        if self.tally(it).credit < 0 {
            return false;
        }
        let keywords = args.keywords.iter().map(|(_, value)| value);
        let data = args.iter().chain(keywords).filter(|value| !is_plain(value));
        let snapshot = self.snapshot(function, it, data.cloned().collect());
        // A skipped call would be missed by the order of a bounded cache, and by any cache's counts.
        let members: Vec<Rc<Function>> = snapshot.members().collect();
        let caches = || members.iter().filter_map(|member| member.cache());
        if snapshot.is_opaque || caches().any(|(cache, _)| cache.is_bounded()) {
            return false;
        }
        let mut entry_alarms = Vec::new();
        for (recurrence, cache) in caches() {
            recurrence.state.borrow_mut().counts_lost = true;
            let mut returned = cache.returned.borrow_mut();
            if let Some(ended) = returned.take_if(|returned| !returned.is_intact()) {
                self.tally(it).credit -= SNAPSHOT_PRICE * ended.cost;
            }
            entry_alarms.push(returned.get_or_insert_default().alarm());
        }
        forget(it, watch);
        let mut watch = watch.borrow_mut();
        watch.entry_alarms = entry_alarms;
        (watch.snapshot, watch.quiet_since) = (Some(snapshot), Moment::now());
        true
    }
}

#[cold]
fn forget(it: &Recurrence, watch: &RefCell<Automatic>) {
    let memo = it.state.borrow_mut().forget();
    let snapshot = watch.borrow_mut().snapshot.take();
    watch.borrow_mut().stored = 0;
    drop((memo, snapshot));
}
