//! Moves the state of a running loop into a heap, and back.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use subproblem_interpreter::loops::{Ending, Running};
use subproblem_interpreter::{Error, Value};
use subproblem_recurrence::{FunctionId, Heap, Number, Sequences};
use subproblem_syntax::Name;

use super::callees::Signature;
use super::export::Exporter;
use super::import::Importer;
use super::outer::{Input, input_meeting};
use super::{EXHAUSTED, Lessons, MAILBOX, PAUSED, ROUND};
use crate::data::Data;
use crate::facts::{Facts, Site};
use crate::refusal::Refusal;
use crate::term::number_in;

/// Translates between Python's values and the heap of one lowered loop.
pub struct LoopInterface {
    pub(super) facts: Facts,
    pub(super) data: Data,
    /// The ids of the alias classes that the code changes.
    pub(super) written: FxHashSet<usize>,
    pub(super) callees: Vec<Signature>,
    pub(super) rare_refusal: Option<Refusal>,
}

/// The code was not made for this data.
#[derive(Debug, Default)]
pub struct Unfit {
    /// The variables that were wrongly taken for constants.
    pub changed: Vec<Name>,
}

/// What has been copied into a heap.
pub struct Imported {
    /// The container behind each object after the mailbox, and its class.
    originals: Vec<(Value, Site)>,
    /// The length of the mailbox.
    words: usize,
}

impl LoopInterface {
    /// Whether the code may be right for a later run too.
    pub fn is_reusable(&self) -> bool {
        !self.facts.outer.has_frozen_objects && !self.facts.outer.is_for_one_run
    }

    /// The first thing that the code faults at because it could not be lowered.
    pub fn rare_refusal(&self) -> Option<&Refusal> {
        self.rare_refusal.as_ref()
    }

    /// Fills an empty heap for a run that stops before the round `pause`.
    pub fn import(
        &mut self,
        running: &Running<'_>,
        pause: u64,
        heap: &mut Heap,
        sequences: &mut Sequences,
    ) -> Result<Imported, Unfit> {
        self.check_constants(running)?;
        let rounds = [running.position, pause].map(|round| round.min(i64::MAX as u64) as i64);
        let mut words = Vec::from(rounds.map(Number::Int));
        let mailbox = heap.create(MAILBOX).ok_or_else(Unfit::default)?;
        let mut importer = Importer::new(&self.facts, &mut self.data, heap, sequences);
        for (index, variable) in self.facts.outer.variables.iter().enumerate() {
            if matches!(variable.input, Input::Words) {
                let shape = self.facts.shape(input_meeting(index));
                let value = running.get(&variable.locations[0]);
                let encoded = value.and_then(|value| importer.encode(&value, &shape, &mut words));
                encoded.ok_or_else(Unfit::default)?;
            }
        }
        let originals = importer.originals;
        // Only the interpreter can tell an iterator whether a deque's items have moved.
        let is_iterated = |(container, site): &(Value, Site)| {
            matches!(container, Value::Deque(deque) if deque.borrow().is_iterated())
                && self.is_written(*site)
        };
        if originals.iter().any(is_iterated) {
            return Err(Unfit::default());
        }
        let filled = heap.extend(mailbox, words.len(), words.iter().copied().map(Some));
        filled.ok_or_else(Unfit::default)?;
        heap.pin();
        Ok(Imported {
            originals,
            words: words.len(),
        })
    }

    /// Checks what the code takes for granted: its constants, and which variables are the same.
    fn check_constants(&self, running: &Running<'_>) -> Result<(), Unfit> {
        let (mut changed, mut identities) = (Vec::new(), Vec::new());
        for variable in &self.facts.outer.variables {
            let first = &variable.locations[0];
            let identity = running.identity(first);
            let mut others = variable.locations[1..].iter();
            if identities.contains(&identity)
                || others.any(|other| running.identity(other) != identity)
                || variable.is_output && !running.can_set(first)
            {
                return Err(Unfit::default());
            }
            identities.push(identity);
            let holds = match (&variable.input, running.get(first)) {
                (Input::Constant(constant), Some(value)) => is_same(constant, &value),
                (Input::Constant(_), None) | (Input::Unbound, Some(_)) => false,
                _ => true,
            };
            if !holds {
                changed.push(first.name().clone());
            }
        }
        changed.is_empty().then_some(()).ok_or(Unfit { changed })
    }

    /// Tells the recurrences that the code calls of all that it may change, so that none answers
    /// from data that is out of date.
    pub fn announce(&self, running: &mut Running<'_>, imported: &Imported) -> Result<(), Error> {
        if self.facts.outer.callees.is_empty() {
            return Ok(());
        }
        for (container, _) in imported
            .originals
            .iter()
            .filter(|(_, site)| self.is_written(*site))
        {
            match container {
                Value::List(list) => drop(list.borrow_mut()),
                Value::Set(set) => drop(set.borrow_mut()),
                Value::Dict(dict) => drop(dict.borrow_mut()),
                Value::Deque(deque) => drop(deque.borrow_mut()),
                _ => {}
            }
        }
        let mut outputs = self
            .facts
            .outer
            .variables
            .iter()
            .filter(|variable| variable.is_output);
        outputs.try_for_each(|variable| running.touch(&variable.locations[0]))
    }

    /// The result of a call that the code makes. If it is a number of a type that the code was not
    /// made for, `lessons` learn of it.
    pub fn answer(
        &self,
        running: &mut Running<'_>,
        (function, mut words): (FunctionId, &[Number]),
        sequences: &Sequences,
        lessons: &mut Lessons,
    ) -> Result<Option<Number>, Error> {
        let Signature {
            function: callee,
            parameters,
        } = &self.callees[function.0 - 1];
        let mut arguments = SmallVec::<[Value; 4]>::new();
        for (count, shape) in parameters {
            let own = words.split_off(..*count);
            match own.and_then(|own| self.data.decode(own, shape, sequences)) {
                Some(argument) => arguments.push(argument),
                None => return Ok(None),
            }
        }
        let result = running.call(callee, &arguments)?;
        let is_unfit = result
            .as_ref()
            .is_some_and(|value| number_in(value).is_none());
        lessons
            .unfit
            .extend(is_unfit.then_some(callee.written().id));
        let result = result.as_ref().and_then(number_in);
        Ok(result.filter(|result| {
            let fits = result.type_of().within(self.facts.result_of(callee));
            if !fits {
                lessons
                    .results
                    .push((callee.written().id, result.type_of()));
            }
            fits
        }))
    }

    fn is_written(&self, site: Site) -> bool {
        self.written.contains(&self.facts.alias_class_id(site))
    }

    /// The round of the outermost loop that a run had come to when it ended or faulted.
    pub fn round(&self, heap: &Heap) -> u64 {
        mailbox(heap)[ROUND].bits() as u64
    }

    /// Whether the program would get back a NaN, whose identity a copy loses.
    pub fn exports_nan(&self, imported: &Imported, heap: &Heap) -> bool {
        let is_exported = |&handle: &usize| {
            let original = imported.originals.get(handle - 1);
            original.is_none_or(|(_, site)| self.is_written(*site))
        };
        let is_nan = |word: &Number| matches!(word, Number::Float(x) if x.is_nan());
        mailbox(heap)[imported.words..].iter().any(is_nan)
            || ((1..heap.count).filter(is_exported)).any(|handle| heap.has_nan(handle))
    }

    /// Gives the program the state that a run has ended in, with the function's `result`.
    pub fn export(
        &self,
        running: &mut Running<'_>,
        imported: Imported,
        result: Number,
        heap: &Heap,
        sequences: &Sequences,
    ) -> Result<Ending, Error> {
        let mut ending = match result.bits() {
            PAUSED => running
                .advance_to(self.round(heap))
                .map(|()| Ending::Paused)?,
            EXHAUSTED => Ending::Exhausted,
            _ => Ending::Break,
        };
        let lost = || Error::unsupported("a value that a compiled loop made");
        let mut exporter = Exporter::new(&self.facts, &self.data, heap, sequences);
        exporter.adopt(&imported.originals);
        for (handle, (value, site)) in (1..).zip(&imported.originals) {
            if self.is_written(*site) {
                exporter.fill(value, handle, *site).ok_or_else(lost)?;
            }
        }
        let words = mailbox(heap);
        let mut words = &words[imported.words..];
        for (variable, shape) in &self.facts.outer.outputs {
            if words.split_off_first().ok_or_else(lost)?.is_truthy() {
                let value = exporter.decode(&mut words, shape).ok_or_else(lost)?;
                match *variable {
                    Some(index) => {
                        running.set(&self.facts.outer.variables[index].locations[0], value)?;
                    }
                    None => ending = Ending::Return(value),
                }
            }
        }
        Ok(ending)
    }
}

fn mailbox(heap: &Heap) -> Vec<Number> {
    let mut words = Vec::new();
    heap.read(0, &mut words, |word| word);
    words
}

/// As `is`, but for values that are made anew whenever they are asked for.
fn is_same(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Method(first), Value::Method(second)) => {
            first.receiver.is(&second.receiver) && first.callable.is(&second.callable)
        }
        (Value::Range(first), Value::Range(second)) => first == second,
        _ => first.is(second),
    }
}
