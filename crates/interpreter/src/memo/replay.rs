//! The interpreter's side of [the life of a cache](crate::life).
//!
//! To pay a debt, the data is put back for a moment and the logged roots are interpreted.

use std::cell::{Cell, RefCell};
use std::mem;
use std::rc::{Rc, Weak};

use super::logged::Roots;
use super::snapshot::Snapshot;
use super::store::is_plain;
use super::{Kind, Recurrence, State};
use crate::life::{Creditor, Event, Life, Standing};
use crate::value::tracked::{self, Moment};
use crate::{Args, Cause, Error, Function, Interpreter, Result, Table, Value};

/// The roots that one piece of compiled code has answered.
pub(super) struct Log {
    pub(super) snapshot: Snapshot,
    roots: RefCell<Roots>,
    /// The caches that it owes entries, and the generation that each was in.
    creditors: Vec<(Weak<Function>, u64)>,
    pub(super) is_ordered: bool,
    is_paid: Cell<bool>,
}

#[derive(Clone)]
pub(super) struct Debt {
    log: Rc<Log>,
    /// The function that was called, unless that is the creditor, which may not keep itself alive.
    caller: Option<Rc<Function>>,
}

/// A cache together with the interpreter that can replay for it.
struct Account<'a> {
    vm: &'a mut Interpreter,
    function: &'a Rc<Function>,
    recurrence: &'a Recurrence,
}

impl Creditor for Account<'_> {
    type Debt = Debt;
    type Error = Error;

    fn with_life<T>(&mut self, act: impl FnOnce(&mut Life<Debt>) -> T) -> T {
        act(&mut self.recurrence.state.borrow_mut().life)
    }

    fn standing(&mut self, Debt { log, .. }: &Debt) -> Result<Option<Standing>> {
        Ok((!log.is_paid.get()).then(|| Standing {
            is_intact: log.snapshot.is_intact(),
            is_ordered: log.is_ordered,
            is_shared: log.unpaid_creditors().nth(1).is_some(),
        }))
    }

    fn pay(&mut self, debt: &Debt) -> Result<()> {
        let function = debt.caller.as_ref().unwrap_or(self.function);
        self.vm.replay(function, &debt.log)
    }
}

impl Log {
    /// Puts a run of `function` in debt to every visible cache in its snapshot.
    pub(super) fn open(function: &Rc<Function>, snapshot: Snapshot, is_running: bool) -> Rc<Self> {
        let members: Vec<Rc<Function>> = snapshot.members().collect();
        let caches = || {
            let all = members.iter();
            all.filter_map(|member| Some((member, member.recurrence.as_deref()?)))
                .filter(|(_, recurrence)| recurrence.is_visible())
        };
        if caches().next().is_some() {
            snapshot.keep_copies();
        }
        let creditors = caches().map(|(member, cache)| (Rc::downgrade(member), cache.generation()));
        let log = Rc::new(Self {
            is_ordered: snapshot.is_ordered(),
            snapshot,
            roots: RefCell::default(),
            creditors: creditors.collect(),
            is_paid: Cell::new(false),
        });
        for (member, cache) in caches() {
            let caller = (!Rc::ptr_eq(function, member)).then(|| Rc::clone(function));
            let mut state = cache.state.borrow_mut();
            state.born.get_or_insert_with(Moment::now);
            state.counts_lost |= is_running && caller.is_some();
            state.quiet_at = None;
            let log = Rc::clone(&log);
            state.life.owe(Debt { log, caller });
        }
        log
    }

    pub(super) fn record(&self, args: Args<'_>) {
        if !self.creditors.is_empty() {
            self.roots.borrow_mut().add(args, self.is_ordered);
        }
    }

    /// Records the calls of a sweep after its first.
    pub(super) fn record_sweep(&self, sweep: &crate::seam::Sweep) {
        if !self.creditors.is_empty() {
            self.roots.borrow_mut().add_sweep(sweep);
        }
    }

    /// The caches that have not been cleared since it was opened.
    fn unpaid_creditors(&self) -> impl Iterator<Item = Rc<Function>> {
        self.creditors.iter().filter_map(|(creditor, generation)| {
            let creditor = creditor.upgrade()?;
            (creditor.recurrence.as_ref()?.generation() == *generation).then_some(creditor)
        })
    }
}

impl Recurrence {
    fn generation(&self) -> u64 {
        self.state.borrow().life.generation()
    }

    pub(super) fn is_owed(&self) -> bool {
        let state = self.state.borrow();
        (state.life.debts().iter()).any(|debt| !debt.log.roots.borrow().is_empty())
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
        let mut data: Vec<Value> = keys.filter(|key| !is_plain(key)).cloned().collect();
        if let Kind::Cache(cache) = &self.kind {
            data.extend(cache.recent.borrow().keys().cloned());
        }
        drop(state);
        Snapshot::of(function, data).changed >= born
    }
}

impl Interpreter {
    /// Pays the debts that an event calls in. A replay has no events of its own.
    pub(super) fn meet(
        &mut self,
        function: &Rc<Function>,
        recurrence: &Recurrence,
        event: Event,
    ) -> Result<()> {
        if self.recurrences.replaying {
            return Ok(());
        }
        let mut account = Account {
            vm: self,
            function,
            recurrence,
        };
        account.meet(event).map(drop)
    }

    /// [`Event::Run`], which calls in nothing more until some data changes or a debt is added.
    #[inline]
    pub(super) fn meet_run(&mut self, function: &Rc<Function>, cache: &Recurrence) -> Result<()> {
        let is_quiet = {
            let state = cache.state.borrow();
            state.life.debts().is_empty() || state.quiet_at == Some(tracked::alarms())
        };
        if is_quiet || self.recurrences.replaying {
            return Ok(());
        }
        // A replay rings alarms in its turn, so the count is the one from before it.
        cache.state.borrow_mut().quiet_at = Some(tracked::alarms());
        self.meet(function, cache, Event::Run)
    }

    /// `cache_clear`, which also cancels what the cache is owed.
    pub(super) fn clear(&mut self, function: &Rc<Function>, cache: &Recurrence) -> Result<()> {
        self.meet(function, cache, Event::Clear)?;
        self.reopen(function, cache);
        let (debts, had_entries) = {
            let state = cache.state.borrow();
            (state.life.debts().to_vec(), state.misses > 0)
        };
        let forgotten = cache.state.borrow_mut().forget();
        drop(forgotten);
        // A replay will miss this cache's other entries, and so make too many calls of its partners.
        if had_entries || debts.len() > 1 {
            let partners = debts.iter().flat_map(|debt| debt.log.unpaid_creditors());
            for partner in partners {
                if let Some(partner) = &partner.recurrence {
                    partner.state.borrow_mut().counts_lost = true;
                }
            }
        }
        cache.cleared.borrow_mut();
        Ok(())
    }

    #[cold]
    fn replay(&mut self, function: &Rc<Function>, log: &Rc<Log>) -> Result<()> {
        log.is_paid.set(true);
        self.recurrences.replays += 1;
        self.retire(function);
        let mut set_aside = Vec::new();
        for (creditor, generation) in &log.creditors {
            if let Some(creditor) = creditor.upgrade()
                && let Some(cache) = creditor.recurrence.as_deref()
            {
                let paid = (cache.state.borrow_mut().life).strike(|debt| debt.log.is_paid.get());
                drop(paid);
                if cache.generation() != *generation {
                    set_aside.extend(SetAside::of(creditor));
                }
            }
        }
        let was_intact = log.snapshot.is_intact();
        log.snapshot.exchange();
        self.recurrences.replaying = true;
        let call = |args: Args<'_>| self.call_function(function, args);
        let result = log.roots.take().replay(log.is_ordered, call);
        self.recurrences.replaying = false;
        log.snapshot.exchange();
        set_aside.into_iter().for_each(SetAside::restore);
        if !was_intact {
            let reason = Cause::DataChanged.at(function.written().span);
            self.recurrences.tallies.of(function).fall_back(reason);
        }
        result
    }
}

/// What a cache held while a replay used it as scratch. One that has been cleared since the log was
/// opened must neither give the replay entries nor keep any.
struct SetAside(Rc<Function>, State, Table<Value>);

impl SetAside {
    fn of(function: Rc<Function>) -> Option<Self> {
        let (recurrence, cache) = function.cache()?;
        let state = mem::take(&mut *recurrence.state.borrow_mut());
        let recent = cache.recent.take();
        Some(Self(function, state, recent))
    }

    fn restore(self) {
        if let Some((recurrence, cache)) = self.0.cache() {
            recurrence.state.replace(self.1);
            cache.recent.replace(self.2);
        }
    }
}
