//! A hand-made memo at run time.
//!
//! The function is always interpreted as written. While its memo is *proven* to be just a cache, it
//! is also offered to the compiler without it, and the memo is owed entries like any other cache.
//! Nothing else may hold the memo then, so the program can only see it by name, and every other
//! mention of that name pays the debt first.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use subproblem_syntax::{self as syntax, Name, Span};

use super::seeds::Contents;
use super::store::{exact_hash, indistinguishable};
use super::{Kind, Recurrence};
use crate::analysis::{Derivation, Holder, Pattern};
use crate::function::Binding;
use crate::life::Event;
use crate::value::tracked::Moment;
use crate::{Args, Cause, Function, Interpreter, MemoDoubt, Reason, Result, Value};

pub(crate) struct HandMade {
    pub(super) pattern: Rc<Pattern>,
    life: RefCell<Life>,
}

/// The use of one container as the memo, until anything else sees it.
#[derive(Default)]
struct Life {
    memo: Option<Value>,
    /// The arguments that are outside the key.
    constants: Vec<Value>,
    /// The parameters that are taken to follow from the key, each with its offset at the first root.
    derived: Vec<(Derivation, i64)>,
    /// One of them that has been seen not to.
    independent: Option<Name>,
    /// Whether the memo is gone for good once the function is given another.
    is_private: bool,
    is_exposed: bool,
    /// Why the memo may be more than a cache.
    doubt: Option<MemoDoubt>,
    was_reused: bool,
    recursion: Option<Arc<syntax::Function>>,
    /// The same with the bounds of a list, and the derived parameters, checked.
    guarded: Option<Arc<syntax::Function>>,
    /// The hashes of the calls so far, only to count the states.
    seen: FxHashSet<u64>,
}

/// What is known of a function's hand-made memo.
#[derive(Clone, Debug)]
pub struct HandMadeMemo {
    /// The name of its variable or attribute.
    pub name: Name,
    /// The test of the look-up.
    pub span: Span,
    /// The slot of the parameter that holds it, if one does.
    pub parameter: Option<usize>,
    /// The parameters that matter and change but are not in the key. With any, it is no cache.
    pub omitted: Vec<Name>,
    /// Whether a call met entries that were made for other data.
    pub was_reused: bool,
}

impl Recurrence {
    pub(crate) fn hand_made(pattern: &Rc<Pattern>) -> Self {
        Self::new(Kind::HandMade(HandMade {
            pattern: Rc::clone(pattern),
            life: RefCell::default(),
        }))
    }
}

impl Function {
    pub(super) fn hand_made(&self) -> Option<&HandMade> {
        match &self.recurrence.as_ref()?.kind {
            Kind::HandMade(hand_made) => Some(hand_made),
            _ => None,
        }
    }

    /// Its hand-made memo, if it has one in a known form, whether or not that is just a cache.
    pub fn hand_made_memo(&self) -> Option<HandMadeMemo> {
        let HandMade { pattern, life } = self.hand_made()?;
        Some(HandMadeMemo {
            name: pattern.name.clone(),
            span: pattern.span,
            parameter: pattern.parameter,
            omitted: (pattern.omitted.iter().chain(&life.borrow().independent))
                .cloned()
                .collect(),
            was_reused: life.borrow().was_reused,
        })
    }

    /// The slots of the parameters that its hand-made memo hashes.
    pub fn slots_hashed_by_hand(&self) -> Vec<usize> {
        let variables = self.hand_made().map(|it| it.pattern.hashed_variables());
        let slot_of = |variable: &syntax::Variable| {
            let mut parameters = self.written().parameters.named();
            parameters.position(|parameter| parameter.name == variable.name)
        };
        (variables.into_iter().flatten().filter_map(slot_of)).collect()
    }

    /// Whether `memo` is its hand-made memo, and is passed in the parameter in this slot.
    pub(crate) fn takes_back(&self, slot: usize, memo: &Value) -> bool {
        self.hand_made().is_some_and(|hand_made| {
            hand_made.pattern.parameter == Some(slot) && hand_made.address() == memo.address()
        })
    }

    /// Its code without a hand-made memo, if it has one that amounts to a cache.
    pub(crate) fn without_memo(&self) -> Option<Arc<syntax::Function>> {
        self.hand_made()?.life.borrow().recursion.clone()
    }

    /// [`Function::definition`], failing where a hand-made memo's list has no entry for the state.
    pub fn guarded_definition(&self) -> Arc<syntax::Function> {
        let guarded = self
            .hand_made()
            .and_then(|it| it.life.borrow().guarded.clone());
        guarded.unwrap_or_else(|| self.definition())
    }
}

impl HandMade {
    /// The address of the memo, which is no part of the data.
    pub(super) fn address(&self) -> Option<usize> {
        self.life.borrow().memo.as_ref()?.address()
    }

    /// Why the function must be interpreted as written, if it must.
    pub(super) fn objection(&self) -> Option<Reason> {
        let Pattern {
            name,
            omitted,
            span,
            ..
        } = &*self.pattern;
        let life = self.life.borrow();
        let cause = match omitted.first().or(life.independent.as_ref()) {
            Some(omitted) => Cause::KeyOmits(name.clone(), omitted.clone()),
            None => Cause::Memo(name.clone(), life.doubt?),
        };
        Some(cause.at(*span))
    }

    /// The arguments for compiled code, which has no use for the memo.
    pub(super) fn without_memo(&self, slots: &[Value]) -> Vec<Value> {
        let mut slots = slots.to_vec();
        if let Some(slot) = self
            .pattern
            .parameter
            .filter(|_| !self.pattern.relies_on_default)
        {
            slots[slot] = Value::None;
        }
        slots
    }

    /// Says whether a call is the first with its arguments.
    pub(super) fn note_call(&self, args: Args<'_>) -> bool {
        let hash = exact_hash(&args, &|_| true).unwrap_or(0);
        self.life.borrow_mut().seen.insert(hash)
    }

    pub(super) fn note_failure(&self) {
        if self.pattern.stores_early {
            self.life.borrow_mut().doubt = Some(MemoDoubt::FailedCalls);
        }
    }

    /// Whether a root has the memo and the constants of the present life, which nothing else has seen.
    fn goes_on(&self, function: &Function, slots: &[Value]) -> bool {
        let life = self.life.borrow();
        let memos = life.memo.as_ref().zip(self.memo_of(function, slots));
        let mut constants = self.pattern.constants.iter().zip(&life.constants);
        !life.is_exposed
            && memos.is_some_and(|(known, memo)| known.is(&memo))
            && constants.all(|(&slot, known)| indistinguishable(known, &slots[slot]))
    }

    fn memo_of(&self, function: &Function, slots: &[Value]) -> Option<Value> {
        let read = |variable: &syntax::Variable| {
            let mut parameters = function.written().parameters.named();
            match parameters.position(|parameter| parameter.name == variable.name) {
                Some(slot) => Some(slots[slot].clone()),
                None => function.variable(variable),
            }
        };
        let memo = match &self.pattern.holder {
            Holder::Variable(variable) => read(variable)?,
            Holder::Attribute(owner) => read(owner)?.peek_attribute(&self.pattern.name)?,
        };
        let is_default = |slot| {
            function
                .default(slot)
                .is_some_and(|default| default.is(&memo))
        };
        (!self.pattern.relies_on_default || self.pattern.parameter.is_some_and(is_default))
            .then_some(memo)
    }

    /// The memo of a root, and how many references to it there
    /// are if nothing else holds it. `slots` must be a copy of the arguments.
    fn find(&self, function: &Function, args: Args<'_>, slots: &[Value]) -> Option<(Value, usize)> {
        let memo = self.memo_of(function, slots)?;
        let Some(slot) = self.pattern.parameter else {
            return Some((memo, 2));
        };
        let is_default = function.default(slot).is_some_and(|it| it.is(&memo));
        let is_given = slot < args.len() || args.keyword(&self.pattern.name).is_some();
        Some((memo, 2 + usize::from(is_default) + usize::from(is_given)))
    }
}

impl Interpreter {
    /// Carries on with the memo's life, or starts another, at a root.
    pub(super) fn start_hand_made(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        hand_made: &HandMade,
        args: Args<'_>,
    ) -> Result<()> {
        if self.recurrences.replaying {
            return Ok(());
        }
        if function.takes_as_given(args) && hand_made.goes_on(function, &args) {
            return self.check_derived(function, it, args);
        }
        let (pattern, slots) = (&hand_made.pattern, function.bind(args)?);
        if hand_made.goes_on(function, &slots) {
            return self.check_derived(function, it, args);
        }
        let (memo, holders) = hand_made.find(function, args, &slots).unzip();
        let constants: Vec<Value> = pattern
            .constants
            .iter()
            .map(|&it| slots[it].clone())
            .collect();
        let (is_same, is_lost) = {
            let life = hand_made.life.borrow();
            let is_same = (life.memo.as_ref().zip(memo.as_ref())).is_some_and(|(a, b)| a.is(b));
            (is_same, life.is_private && !is_same)
        };
        if !is_lost {
            self.meet(function, it, Event::Read)?;
        }
        self.clear(function, it)?;
        self.recurrences
            .lent
            .retain(|other| !Rc::ptr_eq(other, function));
        let old = hand_made.life.take();
        let mut was_reused = old.was_reused;
        if is_same && memo.as_ref().and_then(Value::length).is_some() {
            for (before, now) in old.constants.iter().zip(&constants) {
                was_reused |= !matches!(now, Value::Instance(_)) && !self.equal(before, now)?;
            }
        }
        // What the first life of this container proved still explains the function.
        let recursion = old.recursion.clone().filter(|_| is_same && !was_reused);
        drop(old);
        let mut life = Life {
            constants,
            was_reused,
            ..Life::default()
        };
        life.doubt = match memo.as_ref().zip(holders) {
            Some(found) => self.examine(function, it, &mut life, found, &slots)?,
            None => Some(MemoDoubt::Varies),
        };
        life.recursion = recursion
            .filter(|_| life.doubt.is_some())
            .or(life.recursion);
        life.memo = memo;
        hand_made.life.replace(life);
        it.state.borrow_mut().born = hand_made.address().map(|_| Moment::now());
        Ok(())
    }

    /// Reads a memo at the start of its life, and says why it may be more than a cache.
    fn examine(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        life: &mut Life,
        (memo, holders): (&Value, usize),
        slots: &[Value],
    ) -> Result<Option<MemoDoubt>> {
        let Some(HandMade { pattern, .. }) = function.hand_made() else {
            return Ok(None);
        };
        let is_named = pattern.parameter.is_some()
            && self
                .recurrences
                .named_argument
                .take()
                .is_some_and(|it| Some(it) == memo.address());
        self.expose(memo)?;

        if !pattern.omitted.is_empty() || self.tally(it).credit < 0 {
            return Ok(Some(MemoDoubt::UsedOutside));
        }
        // Lowering checks the parameters in the key.
        let variables = pattern.hashed_variables().into_iter();
        let mut outer = variables.filter_map(|variable| function.variable(variable));
        if outer.any(|part| part.key_hash().is_err()) {
            return Ok(Some(MemoDoubt::Unhashable));
        }
        let mut contents = Contents::default();
        let is_readable = self.read_memo(pattern, memo, &mut contents);
        self.tally(it).credit -= (contents.size / 256) as i64;
        let is_number = |&slot: &usize| slots[slot].as_int().is_some();
        if !is_readable || !pattern.spelled.iter().all(is_number) {
            return Ok(Some(MemoDoubt::NotEmpty));
        }
        for derivation in &pattern.derived {
            let derivation = derivation.at_root(slots);
            let Some(offset) = derivation.offset(slots) else {
                life.independent = Some(function.written().locals[derivation.parameter].clone());
                return Ok(None);
            };
            life.derived.push((derivation, offset));
        }
        let recursion = |guards| pattern.recursion(function.written(), &contents.seeds, guards);
        let guards = pattern.guards(function.written(), &contents.shape, &life.derived);
        life.recursion = Some(recursion(Vec::new()));
        life.guarded = (!guards.is_empty()).then(|| recursion(guards));
        if references(memo) > holders + usize::from(is_named) {
            return Ok(Some(MemoDoubt::Shared));
        }
        let is_default = pattern
            .parameter
            .and_then(|it| function.default(it))
            .is_some_and(|it| it.is(memo));
        life.is_private = matches!(pattern.holder, Holder::Variable(_)) && !is_default && !is_named;
        if pattern.parameter.is_none() || is_named {
            self.recurrences.lent.push(Rc::clone(function));
        }
        Ok(None)
    }

    /// Once a parameter is seen not to follow from the key, two states may share an entry.
    #[inline]
    pub(super) fn check_derived(
        &mut self,
        function: &Rc<Function>,
        recurrence: &Recurrence,
        args: Args<'_>,
    ) -> Result<()> {
        let Some(hand_made) = function.hand_made() else {
            return Ok(());
        };
        if hand_made.life.borrow().derived.is_empty() || self.recurrences.replaying {
            return Ok(());
        }
        let (slots, mut life) = (function.bind(args)?, hand_made.life.borrow_mut());
        let mut derived = life.derived.iter();
        if let Some((broken, _)) =
            derived.find(|(guess, offset)| guess.offset(&slots) != Some(*offset))
        {
            life.independent = Some(function.written().locals[broken.parameter].clone());
            (life.derived, life.recursion) = (Vec::new(), None);
            drop(life);
            if let Some(reason) = hand_made.objection() {
                self.close(function, recurrence, reason);
            }
            // This call may hit an entry that compiled code made for another state.
            self.meet(function, recurrence, Event::Read)?;
        }
        Ok(())
    }

    /// A list whose ends share entries is no cache, and compiled code would not see what it holds.
    #[cold]
    pub(super) fn doubt_wrapped_memo(&mut self, function: &Rc<Function>, recurrence: &Recurrence) {
        if let Some(hand_made) = function.hand_made() {
            hand_made.life.borrow_mut().doubt = Some(MemoDoubt::Wraps);
            if let Some(reason) = hand_made.objection() {
                self.close(function, recurrence, reason);
            }
        }
    }

    /// Stops looking out for a memo whose variable, one of `cells`, only its function still has.
    pub(crate) fn release_memo(&mut self, function: &Rc<Function>, cells: &[Binding]) {
        if let Some(hand_made) = function.hand_made()
            && let Holder::Variable(variable) = &hand_made.pattern.holder
            && let Some(binding) = function.binding(variable.place)
            && Rc::strong_count(binding) == 2
            && cells.iter().any(|cell| Rc::ptr_eq(cell, binding))
        {
            self.recurrences
                .lent
                .retain(|other| !Rc::ptr_eq(other, function));
        }
    }

    /// As [`Self::expose`], for code that goes through an object's attributes without naming them.
    pub(crate) fn expose_attributes(&mut self, object: &Value) -> Result<()> {
        let (Value::Instance(instance), [_, ..]) = (object, &self.recurrences.lent[..]) else {
            return Ok(());
        };
        let attributes = instance.attributes.borrow().clone();
        (attributes.iter()).try_for_each(|(_, value)| self.expose(value))
    }

    /// Gives a memo all its entries, because the program is about to see it.
    pub(crate) fn expose(&mut self, value: &Value) -> Result<()> {
        if !matches!(value, Value::Dict(_) | Value::List(_)) || self.recurrences.replaying {
            return Ok(());
        }

        let owns = |function: &Rc<Function>| {
            function.hand_made().and_then(HandMade::address) == value.address()
        };
        let Some(position) = self.recurrences.lent.iter().position(owns) else {
            return Ok(());
        };
        let function = self.recurrences.lent.swap_remove(position);
        let Some((it, hand_made)) = function.recurrence.as_deref().zip(function.hand_made()) else {
            return Ok(());
        };
        {
            let mut life = hand_made.life.borrow_mut();
            (life.is_exposed, life.is_private) = (true, false);
            life.doubt = Some(MemoDoubt::UsedOutside);
        }
        if it.is_owed() {
            let reason = hand_made.objection();
            self.tally(it).note_refilled(reason);
        }
        self.meet(&function, it, Event::Read)
    }
}

fn references(memo: &Value) -> usize {
    match memo {
        Value::Dict(dict) => Rc::strong_count(dict),
        Value::List(list) => Rc::strong_count(list),
        _ => 0,
    }
}
