//! Python's variables.
//!
//! A read that only one assignment reaches just gets the assigned term. Assignments that reach the
//! same read form a *web*, which shares locals. So a name that is reused has a type for each use.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::loops::Location;
use subproblem_interpreter::{Function, Value};
use subproblem_recurrence::{Local, Type};
use subproblem_syntax::{self as syntax, Outer, Place, Span, Variable};

use crate::facts::{Meeting, Site};
use crate::lowerer::{Lower, Lowerer, map_scalar};
use crate::prelude;
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::Term;

/// One copy of a function: the one being lowered, or an inlined one.
pub struct Frame {
    pub site: Site,
    pub syntax: Arc<syntax::Function>,
    pub home: Home,
    /// For an inlined function, the loop that `return` leaves.
    pub exit: Option<usize>,
}

/// Where a function finds the variables that are not its own.
#[derive(Clone)]
pub enum Home {
    Program(Rc<Function>),
    Nested(Rc<Frame>),
    Prelude,
    /// The frame of a running loop, all of whose variables outlive the code.
    Loop,
}

/// Where a variable is.
enum Resolved {
    Slot(Slot),
    Outer(Location),
    Prelude(Option<Term>),
}

/// A variable of a frame. The one with no place is its result.
pub type Slot = (Site, Option<Place>);

/// An assignment.
pub type Definition = (Slot, Span);

pub struct Web {
    slot: Slot,
    /// Whether a read may come before any of the assignments.
    is_guarded: bool,
}

/// The locals of a web in this pass.
#[derive(Clone, Default)]
pub struct Storage {
    shape: Shape,
    words: Vec<Local>,
    is_assigned: Option<Local>,
}

/// The assignments that reach a point, for each variable.
pub type Scope = FxHashMap<Slot, Binding>;

#[derive(Clone, Default)]
pub struct Binding {
    definitions: Vec<Definition>,
    may_be_unset: bool,
    /// The value, if one assignment outside any web gave it.
    term: Option<Term>,
    serial: usize,
}

impl Frame {
    /// The program's function that it is a copy of, or is nested in.
    pub fn owner(&self) -> Option<&Rc<Function>> {
        match &self.home {
            Home::Program(function) => Some(function),
            Home::Nested(outer) => outer.owner(),
            Home::Prelude | Home::Loop => None,
        }
    }

    pub fn is_prelude(&self) -> bool {
        match &self.home {
            Home::Program(_) | Home::Loop => false,
            Home::Nested(outer) => outer.is_prelude(),
            Home::Prelude => true,
        }
    }

    fn resolve(&self, variable: &Variable) -> Resolved {
        match (variable.place, &self.home) {
            (_, Home::Loop) => Resolved::Outer(Location::Own(variable.clone())),
            (Place::Local(_) | Place::Cell(_), _) => {
                Resolved::Slot((self.site, Some(variable.place)))
            }
            (_, Home::Program(function)) => {
                Resolved::Outer(Location::Captured(Rc::clone(function), variable.clone()))
            }
            (_, Home::Prelude) => Resolved::Prelude(prelude::global(&variable.name)),
            (Place::Global(_), Home::Nested(outer)) => outer.resolve(variable),
            (Place::Free(index), Home::Nested(outer)) => outer.resolve(&Variable {
                name: variable.name.clone(),
                place: match self.syntax.captures[index as usize].from {
                    Outer::Cell(index) => Place::Cell(index),
                    Outer::Free(index) => Place::Free(index),
                },
            }),
        }
    }
}

impl Lowerer<'_> {
    pub fn read_variable(&mut self, variable: &Variable) -> Lower<Term> {
        match self.frame.resolve(variable) {
            Resolved::Slot(slot) => match self.read_slot(slot, &variable.name)? {
                Term::Spent => Err(self.refuse(Cause::Construct("an iterator twice"))),
                // Reading counts as an assignment, so that a read in a loop meets its own effect.
                term if term.is_iterator() => self.write_slot(slot, "", Term::Spent).map(|()| term),
                term => Ok(term),
            },
            Resolved::Outer(location) if self.is_in_loop() => self.read_outer(location),
            _ => match self.frozen_variable(variable) {
                Some(Term::Known(Value::Big(_))) => Err(self.refuse(Cause::BigInteger)),
                term => term.ok_or_else(|| self.fault()),
            },
        }
    }

    /// The value of one of the code's own variables, if it is sure to have one. Nothing is spent.
    pub fn peek_variable(&mut self, variable: &Variable) -> Lower<Option<Term>> {
        match self.frame.resolve(variable) {
            Resolved::Slot(slot) if !self.may_be_unset(slot) => {
                self.read_slot(slot, &variable.name).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The value of a variable that is outside the code. In a loop it need not be a constant.
    pub fn frozen_variable(&mut self, variable: &Variable) -> Option<Term> {
        match self.frame.resolve(variable) {
            Resolved::Outer(location) if self.is_in_loop() => {
                let trial = self.arm(|this| this.read_outer(location));
                trial.end.map(|(_, term)| term)
            }
            Resolved::Outer(Location::Captured(function, variable)) => {
                let value = function.variable(&variable)?;
                self.store.data.name(&value, &variable.name);
                Some(Term::of_value(&value))
            }
            Resolved::Prelude(term) => term,
            _ => None,
        }
    }

    pub fn write_variable(&mut self, variable: &Variable, term: Term) -> Lower<()> {
        match self.frame.resolve(variable) {
            Resolved::Slot(slot) => self.write_slot(slot, &variable.name, term),
            Resolved::Outer(location) => self.write_outer(location, term),
            Resolved::Prelude(_) => Err(self.refuse(Cause::Impure)),
        }
    }

    pub fn write_slot(&mut self, slot: Slot, name: &str, term: Term) -> Lower<()> {
        let definition = (slot, self.span());
        let term = match self.facts.web_of.get(&definition) {
            Some(&web) => self.write_web(web, slot, name, term).map(|()| None)?,
            None => Some(map_scalar(term, |scalar| self.keep(name, scalar))),
        };
        self.serial += 1;
        let binding = Binding {
            definitions: vec![definition],
            may_be_unset: false,
            term,
            serial: self.serial,
        };
        self.scope.insert(slot, binding);
        Ok(())
    }

    fn write_web(&mut self, web: usize, slot: Slot, name: &str, term: Term) -> Lower<()> {
        let words = self.deposit(Meeting::Web(web), term)?;
        let storage = self.storage(web, name);
        for (local, word) in storage.words.into_iter().zip(words) {
            self.set(local, word);
        }
        let is_of_web = |definition| self.facts.web_of.get(definition) == Some(&web);
        let is_flagged = (self.scope.get(&slot)).is_some_and(|binding| {
            !binding.may_be_unset && binding.definitions.iter().all(is_of_web)
        });
        if let Some(flag) = storage.is_assigned.filter(|_| !is_flagged) {
            self.set(flag, true);
        }
        Ok(())
    }

    pub fn read_slot(&mut self, slot: Slot, name: &str) -> Lower<Term> {
        let Some(binding) = self.scope.get(&slot).cloned() else {
            return Err(self.fault());
        };
        if let Some(term) = binding.term {
            return Ok(term);
        }
        let is_assigned = self.is_assigned(slot)?;
        self.fault_if(is_assigned.negated())?;
        let web = self.weave(slot, &binding.definitions)?;
        let storage = self.storage(web, name);
        let words = storage.words.iter().map(|&local| self.get(local)).collect();
        self.assemble(&storage.shape, words)
    }

    /// Whether some path reaches this point with no assignment to a variable.
    pub fn may_be_unset(&self, slot: Slot) -> bool {
        (self.scope.get(&slot)).is_none_or(|binding| binding.may_be_unset)
    }

    /// Whether a variable has been assigned, at run time.
    pub fn is_assigned(&mut self, slot: Slot) -> Lower<Scalar> {
        let binding = match self.scope.get(&slot) {
            Some(binding) if binding.may_be_unset => binding.clone(),
            binding => return Ok(binding.is_some().into()),
        };
        let web = self.weave(slot, &binding.definitions)?;
        self.facts.has_grown |= !self.facts.webs[web].is_guarded;
        self.facts.webs[web].is_guarded = true;
        let flag = self
            .storage
            .get(&web)
            .and_then(|storage| storage.is_assigned);
        Ok(flag.map_or(true.into(), |flag| self.get(flag)))
    }

    /// The one web that has all these assignments.
    fn weave(&mut self, slot: Slot, definitions: &[Definition]) -> Lower<usize> {
        let facts = &mut *self.facts;
        let mut known = definitions.iter().filter_map(|it| facts.web_of.get(it));
        let web = known.next().copied().unwrap_or(facts.webs.len());
        if web == facts.webs.len() {
            let is_guarded = false;
            facts.webs.push(Web { slot, is_guarded });
        }
        for &definition in definitions {
            let old = self.facts.web_of.insert(definition, web);
            self.facts.has_grown |= old != Some(web);
            if let Some(old) = old.filter(|&old| old != web) {
                let members = self.facts.web_of.values_mut();
                members.filter(|it| **it == old).for_each(|it| *it = web);
                self.facts.webs[old].is_guarded = false;
                let shape = self.facts.shape(Meeting::Web(old));
                self.widen(Meeting::Web(web), &shape)?;
            }
        }
        Ok(web)
    }

    fn storage(&mut self, web: usize, name: &str) -> Storage {
        let shape = self.facts.shape(Meeting::Web(web));
        let mut storage = self.storage.remove(&web).unwrap_or_default();
        if storage.shape != shape {
            let words = shape.words().into_iter();
            storage.words = words.map(|of| self.variable(name, of)).collect();
            storage.shape = shape;
        }
        self.storage.insert(web, storage.clone());
        storage
    }

    /// Gives the parameters of the current frame their values.
    pub fn enter_frame(&mut self, arguments: Vec<Term>) -> Lower<()> {
        let frame = Rc::clone(&self.frame);
        for web in 0..self.facts.webs.len() {
            if matches!(self.facts.webs[web], Web { slot, is_guarded: true } if slot.0 == frame.site)
            {
                let flag = self.variable("", Type::BOOL);
                self.storage.entry(web).or_default().is_assigned = Some(flag);
                self.set(flag, false);
            }
        }
        for (index, argument) in (0..).zip(arguments) {
            let mut cells = frame.syntax.cells.iter();
            let place = match cells.position(|cell| cell.parameter == Some(index)) {
                Some(cell) => Place::Cell(cell as u32),
                None => Place::Local(index),
            };
            let name = &frame.syntax.locals[index as usize];
            self.write_slot((frame.site, Some(place)), name, argument)?;
        }
        Ok(())
    }

    /// Lowers something in another frame.
    pub fn within<T>(
        &mut self,
        frame: &Rc<Frame>,
        lower: impl FnOnce(&mut Self) -> Lower<T>,
    ) -> Lower<T> {
        let outer = std::mem::replace(&mut self.frame, Rc::clone(frame));
        let result = lower(self);
        self.frame = outer;
        result
    }

    /// The variables where two paths meet. A path that is not taken has none.
    pub fn merge(&mut self, left: Option<Scope>, right: Option<Scope>) -> Option<Scope> {
        let (mut left, right) = match (left, right) {
            (Some(left), Some(right)) => (left, right),
            (left, right) => return left.or(right),
        };
        self.serial += 1;
        for (slot, binding) in &mut left {
            if !right.contains_key(slot) {
                binding.add(&[], true, self.serial);
            }
        }
        for (slot, other) in right {
            match left.get_mut(&slot) {
                Some(binding) if binding.serial == other.serial => {}
                Some(binding) => binding.add(&other.definitions, other.may_be_unset, self.serial),
                None => (left.entry(slot).or_default()).add(&other.definitions, true, self.serial),
            }
        }
        Some(left)
    }

    /// Lets the assignments of a loop's earlier rounds reach its start.
    pub fn receive_carried(&mut self, site: Site) {
        self.serial += 1;
        for &(slot, definition) in self.facts.carried.get(&site).into_iter().flatten() {
            let is_unset = !self.scope.contains_key(&slot);
            let binding = self.scope.entry(slot).or_default();
            binding.add(&[definition], is_unset, self.serial);
        }
    }

    /// Notes the assignments after serial `start` that reach the end of a loop's round.
    pub fn record_carried(&mut self, site: Site, start: usize, end: &Scope) {
        let carried = self.facts.carried.entry(site).or_default();
        for (&slot, binding) in end.iter().filter(|(_, binding)| binding.serial > start) {
            for &definition in &binding.definitions {
                if !carried.contains(&(slot, definition)) {
                    carried.push((slot, definition));
                    self.facts.has_grown = true;
                }
            }
        }
    }

    /// The variables on leaving a counted loop, whose counter their terms may no longer mention.
    pub fn scope_without_terms_after(&self, start: usize) -> Scope {
        let mut scope = self.scope.clone();
        let inner = scope.values_mut().filter(|binding| binding.serial > start);
        inner.for_each(|binding| binding.term = None);
        scope
    }
}

impl Binding {
    fn add(&mut self, definitions: &[Definition], may_be_unset: bool, serial: usize) {
        for definition in definitions {
            if !self.definitions.contains(definition) {
                self.definitions.push(*definition);
            }
        }
        self.may_be_unset |= may_be_unset;
        self.term = None;
        self.serial = serial;
    }
}
