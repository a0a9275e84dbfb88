//! When a recurrence is offered to the compiler, and what follows from the answer.

use std::borrow::Cow;
use std::rc::Rc;

use super::hand_made::HandMade;
use super::numbers::Numbers;
use super::replay::Log;
use super::snapshot::Snapshot;
use super::store::{exact_hash, is_plain};
use super::{Kind, Recurrence};
use crate::life::Event;
use crate::seam::{Compiled, Eagerness, Offer, Outcome, Sweep};
use crate::value::tracked::Moment;
use crate::{Args, Cause, ErrorKind, Function, Interpreter, Reason, Result, Value};

/// The interpreted calls that take about as long as one compilation.
const COMPILATION: u64 = 4096;

/// The rounds of loops that do, for a recurrence that scans much and calls little.
const ROUNDS_IN_COMPILATION: u64 = 1 << 17;

/// A sweep of this many calls repays compiling.
const CALLS_IN_LARGE_SWEEP: f64 = 32768.0;

/// After this many faults, later calls are taken to be like them.
const MOST_FAULTS: u32 = 3;

#[derive(Default)]
pub(super) struct Offering {
    status: Status,
    /// The calls interpreted since it was last offered.
    pub(super) work: u64,
    /// The number of running roots that have faulted and that reach it.
    blocks: u32,
    faults: u32,
    pub(super) numbers: Numbers,
}

/// It is moved at each call of compiled code, so it is kept small.
#[derive(Default)]
enum Status {
    #[default]
    Open,
    Compiled(Code),
    /// Refused for as long as this is intact.
    Declined(Box<Snapshot>),
    /// Refused until its cache is cleared.
    Closed,
}

struct Code {
    compiled: Box<dyn Compiled>,
    log: Rc<Log>,
    has_answered: bool,
}

/// A root, as it was written and as it was bound.
#[derive(Clone, Copy)]
struct Call<'a> {
    function: &'a Rc<Function>,
    it: &'a Recurrence,
    args: Args<'a>,
    slots: &'a [Value],
}

impl Call<'_> {
    /// The arguments that compiled code gets.
    fn offered(&self) -> Cow<'_, [Value]> {
        self.function.offered(self.slots)
    }
}

impl Function {
    /// The arguments that compiled code gets for a call with these slots.
    pub fn offered<'s>(&self, slots: &'s [Value]) -> Cow<'s, [Value]> {
        match self.hand_made() {
            Some(hand_made) => hand_made.without_memo(slots).into(),
            None => slots.into(),
        }
    }
}

pub(super) fn unblock(functions: &[Rc<Function>]) {
    for recurrence in functions.iter().filter_map(|it| it.recurrence.as_ref()) {
        recurrence.state.borrow_mut().offering.blocks -= 1;
    }
}

impl Interpreter {
    /// Whether the interpreter has now spent enough on a recurrence to pay for compiling it.
    #[inline]
    pub(super) fn is_worth_offering(&self, it: &Recurrence) -> bool {
        let work = &mut it.state.borrow_mut().offering.work;
        if self.rounds.get() > ROUNDS_IN_COMPILATION {
            self.rounds.set(0);
            *work |= COMPILATION - 1;
        }
        *work % COMPILATION == COMPILATION - 1
    }

    /// Tries compiled code before a root is interpreted. Also says whether it was tried.
    pub(super) fn offer_at_start(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        args: Args<'_>,
        slots: &[Value],
        blocked: &mut Vec<Rc<Function>>,
    ) -> Result<(Option<Value>, bool)> {
        let Some((_, eagerness)) = self.recurrences.compiler else {
            return Ok((None, true));
        };
        if self.recurrences.replaying || it.state.borrow().offering.blocks > 0 {
            return Ok((None, true));
        }
        self.review(function, it, slots);
        if let Kind::Cache(cache) = &it.kind
            && (cache.held(it, args))
                .map_err(|error| super::cache::naming_argument(error, function, args))?
                .is_some()
        {
            return Ok((None, true));
        }
        let call = Call {
            function,
            it,
            args,
            slots,
        };
        if let Some(value) = self.call_compiled(call, blocked)? {
            return Ok((Some(value), true));
        }

        let is_early = eagerness == Eagerness::WhenWorthwhile && !it.cannot_be_overtaken();
        if !blocked.is_empty() || is_early && it.state.borrow().offering.work < COMPILATION {
            return Ok((None, !blocked.is_empty()));
        }
        if !self.compile(call, None)? {
            return Ok((None, false));
        }
        Ok((self.call_compiled(call, blocked)?, true))
    }

    /// The answer of the code that a function has, if its data is intact and no order is kept.
    /// A loop may make the call again after a fault, so the code must add no keys.
    pub(super) fn call_standing_code(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        args: Args<'_>,
        slots: &[Value],
    ) -> Result<Option<Value>> {
        self.review(function, it, slots);
        let is_repeatable = |code: &Code| !code.log.is_ordered && !code.compiled.may_add_keys();
        if !matches!(&it.state.borrow().offering.status, Status::Compiled(code) if is_repeatable(code))
        {
            return Ok(None);
        }
        let call = Call {
            function,
            it,
            args,
            slots,
        };
        let mut blocked = Vec::new();
        let answer = self.call_compiled(call, &mut blocked);
        unblock(&blocked);
        answer
    }

    /// Whether a sweep is worth trying. If so, the function is offered at its next call.
    pub(crate) fn expect_sweep(&mut self, function: &Function, sweep: &Sweep) -> bool {
        let calls: f64 = sweep
            .loops
            .iter()
            .map(|&slot| sweep.side(slot) as f64)
            .product();
        let is_worthwhile = (self.recurrences.compiler.as_ref()).is_some_and(|(_, eagerness)| {
            calls >= CALLS_IN_LARGE_SWEEP || *eagerness == Eagerness::AtOnce
        });
        let is_plain =
            self.observer.is_none() && function.takes_as_given(Args::new(&sweep.corners[0]));
        let recurrence = function
            .recurrence
            .as_deref()
            .filter(|_| is_worthwhile && is_plain);
        recurrence
            .inspect(|it| it.state.borrow_mut().offering.work |= COMPILATION)
            .is_some()
    }

    /// The result of a sweep whose first call has been made, from the code that the function has.
    pub(crate) fn sweep(
        &mut self,
        function: &Rc<Function>,
        sweep: &Sweep,
    ) -> Result<Option<Value>> {
        let Some(it) = function.recurrence.as_deref() else {
            return Ok(None);
        };
        self.review(function, it, &sweep.corners[0]);
        // The compiled code may ask the function about itself, so no borrow is held meanwhile.
        let is_fit = !it.state.borrow().offering.numbers.are_mixed();
        let mut status = std::mem::take(&mut it.state.borrow_mut().offering.status);
        let mut result = Ok(None);
        if let Status::Compiled(code) = &mut status
            && is_fit
            && code.has_answered
            && !code.log.is_ordered
        {
            result = code.compiled.sweep(sweep);
            if matches!(result, Ok(Some(_))) {
                code.log.record_sweep(sweep);
            }
        }
        it.state.borrow_mut().offering.status = status;
        Ok(result?)
    }

    /// Offers each running root, outermost first, and unwinds to the first that is answered.
    #[cold]
    pub(super) fn offer_running_roots(&mut self) -> Result<()> {
        if self.recurrences.compiler.is_none() || self.recurrences.replaying {
            return Ok(());
        }
        for position in 0..self.recurrences.roots.len() {
            let root = &self.recurrences.roots[position];
            if !root.offered
                && let Some(value) = self.offer_running(position)?
            {
                self.recurrences.overtaken = Some((position, value));
                return Err(ErrorKind::Overtaken.into());
            }
        }
        Ok(())
    }

    fn offer_running(&mut self, position: usize) -> Result<Option<Value>> {
        let root = &self.recurrences.roots[position];
        let (function, started) = (Rc::clone(&root.function), root.started);
        let (positional, keywords) = (root.positional.clone(), root.keywords.clone());
        let args = Args {
            positional: &positional,
            keywords: &keywords,
        };
        let Some(it) = function.recurrence.as_deref() else {
            return Ok(None);
        };
        let call = Call {
            function: &function,
            it,
            args,
            slots: &function.bind(args)?,
        };
        if it.state.borrow().offering.blocks > 0 || !self.compile(call, Some(started))? {
            return Ok(None);
        }
        let mut blocked = Vec::new();
        let answer = self.call_compiled(call, &mut blocked);
        let root = &mut self.recurrences.roots[position];
        (root.offered, root.blocked) = (true, blocked);
        answer
    }

    /// Reopens the question if the data has changed since it was settled, or a root brings its own.
    fn review(&mut self, function: &Rc<Function>, it: &Recurrence, slots: &[Value]) {
        let stands = |snapshot: &Snapshot| {
            snapshot.is_intact() && exact_hash(slots, &|it| snapshot.covers(it)).is_some()
        };
        let is_outdated = match &it.state.borrow().offering.status {
            Status::Compiled(code) => !stands(&code.log.snapshot),
            Status::Declined(snapshot) => !stands(snapshot),
            Status::Open | Status::Closed => false,
        };
        if is_outdated {
            self.reopen(function, it);
        }
    }

    /// Drops any compiled code or refusal.
    pub(super) fn reopen(&mut self, function: &Rc<Function>, it: &Recurrence) {
        self.set_status(function, it, Status::Open);
        let offering = &mut it.state.borrow_mut().offering;
        (offering.work, offering.faults) = (0, 0);
    }

    /// Drops the compiled code of a function that is probably not going to be called again.
    pub(crate) fn retire(&mut self, function: &Rc<Function>) {
        if let Some(it) = &function.recurrence
            && matches!(it.state.borrow().offering.status, Status::Compiled(_))
        {
            self.set_status(function, it, Status::Open);
        }
    }

    /// Drops all compiled code, which refers to the functions that hold it.
    pub(crate) fn retire_all(&mut self) {
        for function in std::mem::take(&mut self.recurrences.compiled) {
            self.retire(&function);
        }
    }

    fn set_status(&mut self, function: &Rc<Function>, it: &Recurrence, status: Status) {
        let old = std::mem::replace(&mut it.state.borrow_mut().offering.status, status);
        if let Status::Compiled(code) = old {
            self.recurrences.tallies.add(code.progress());
            (self.recurrences.compiled).retain(|other| !Rc::ptr_eq(other, function));
        }
    }

    /// Compiles for a root, which has been running since `started` if it is not new.
    fn compile(&mut self, call: Call<'_>, started: Option<Moment>) -> Result<bool> {
        let Call { function, it, .. } = call;
        if !matches!(it.state.borrow().offering.status, Status::Open) || !self.can_pay(it) {
            return Ok(false);
        }
        if let Some(reason) = function.hand_made().and_then(HandMade::objection) {
            self.close(function, it, reason);
            return Ok(false);
        }
        let data = call.slots.iter().filter(|value| !is_plain(value));
        let data: Vec<Value> = data.cloned().collect();
        let mut snapshot = self.snapshot(function, it, data.clone());
        if started.is_some_and(|since| snapshot.changed.max(self.world.changed()) >= since) {
            let reason = Cause::SideEffects.at(function.written().span);
            self.tally(it).fall_back(reason);
            it.state.borrow_mut().offering.status = Status::Declined(snapshot.into());
            return Ok(false);
        }
        // A replay puts old data back for a moment, which ends every watch on it.
        while !self.pay_members(&snapshot)? {
            snapshot = self.snapshot(function, it, data.clone());
        }
        if let Some(reason) = snapshot.obstacle(function, started.is_some()) {
            self.tally(it).fall_back(reason);
            it.state.borrow_mut().offering.status = Status::Declined(snapshot.into());
            return Ok(false);
        }
        self.tally(it).credit -= COMPILATION as i64;
        let limits = self.limits().clone();
        let offer = Offer {
            function,
            arguments: &call.offered(),
            limits: &limits,
        };
        let compiler = self.recurrences.compiler.as_mut();
        match compiler.map(|(compiler, _)| crate::deep(|| compiler.compile(&offer))) {
            // Only now do the caches know the types that the code passes to them.
            Some(Ok(compiled)) if self.pay_members(&snapshot)? => {
                let code = Code {
                    compiled,
                    log: Log::open(function, snapshot, started.is_some()),
                    has_answered: false,
                };
                it.state.borrow_mut().offering.status = Status::Compiled(code);
                self.recurrences.compiled.push(Rc::clone(function));
                return Ok(true);
            }
            Some(Err(reason)) => self.tally(it).fall_back(reason),
            Some(Ok(_)) | None => {}
        }
        it.state.borrow_mut().offering.status = Status::Declined(snapshot.into());
        Ok(false)
    }

    /// Pays the debts that new code calls in, and says whether the snapshot is still intact.
    fn pay_members(&mut self, snapshot: &Snapshot) -> Result<bool> {
        let is_ordered = snapshot.is_ordered();
        for member in snapshot.members() {
            if let Some(cache) = member.recurrence.as_deref() {
                self.meet(&member, cache, Event::Compile { is_ordered })?;
            }
        }
        Ok(snapshot.is_intact())
    }

    fn call_compiled(
        &mut self,
        call: Call<'_>,
        blocked: &mut Vec<Rc<Function>>,
    ) -> Result<Option<Value>> {
        let Call { function, it, .. } = call;
        // The compiled code may ask the function about itself, so no borrow is held meanwhile.
        let status = std::mem::take(&mut it.state.borrow_mut().offering.status);
        let Status::Compiled(mut code) = status else {
            it.state.borrow_mut().offering.status = status;
            return Ok(None);
        };
        let outcome = code.compiled.call(&call.offered());
        match &outcome {
            Outcome::Value(_) => {
                code.has_answered = true;
                code.log.record(call.args);
            }
            Outcome::Interpret(_) => blocked.extend(code.log.snapshot.members()),
            _ => {}
        }
        it.state.borrow_mut().offering.status = Status::Compiled(code);
        match outcome {
            Outcome::Value(value) => return Ok(Some(value)),
            Outcome::Halted(halt) => return Err(halt.into()),
            Outcome::Unfit => self.reopen(function, it),
            Outcome::Declined(reason) => self.close(function, it, reason),
            Outcome::Interpret(reason) => self.note_fault(call, reason, blocked),
        }
        Ok(None)
    }

    fn note_fault(&mut self, call: Call<'_>, reason: Reason, blocked: &[Rc<Function>]) {
        for member in blocked {
            if let Some(recurrence) = &member.recurrence {
                recurrence.state.borrow_mut().offering.blocks += 1;
                self.recurrences
                    .tallies
                    .of(member)
                    .fall_back(reason.clone());
            }
        }
        call.it.state.borrow_mut().offering.faults += 1;
        if call.it.state.borrow().offering.faults >= MOST_FAULTS {
            self.close(call.function, call.it, reason);
        }
    }

    pub(super) fn close(&mut self, function: &Rc<Function>, it: &Recurrence, reason: Reason) {
        self.set_status(function, it, Status::Closed);
        self.tally(it).fall_back(reason);
    }
}

impl Code {
    /// Work that led to no answer is not reported.
    fn progress(&self) -> Vec<crate::seam::Progress> {
        match self.has_answered {
            true => self.compiled.progress(),
            false => Vec::new(),
        }
    }
}

impl Recurrence {
    pub(super) fn progress(&self) -> Vec<crate::seam::Progress> {
        match &self.state.borrow().offering.status {
            Status::Compiled(code) => code.progress(),
            _ => Vec::new(),
        }
    }
}
