//! The variables and attributes that outlive a loop.
//!
//! Each gets a slot of the loop's frame. It is an *input* if a read may see the value that it had
//! before, and an *output* if the code assigns to it. An input that is no output is taken for a
//! constant if its value can't change, until a later run finds another value there.

use rustc_hash::FxHashSet;
use subproblem_interpreter::Value;
use subproblem_interpreter::loops::{Identity, Location, Running};
use subproblem_recurrence::ScratchOp;
use subproblem_syntax::Place;

use super::callees::Callee;
use super::survey::is_immutable;
use super::{INPUTS, Lessons, mail};
use crate::facts::Meeting;
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::Term;
use crate::variables::{Home, Slot};

/// What the passes learn of a loop's surroundings.
#[derive(Default)]
pub struct Outer {
    pub(super) variables: Vec<OuterVariable>,
    /// The outputs, in the mailbox's order. The one with no variable is the result of a `return`.
    pub(super) outputs: Vec<(Option<usize>, Shape)>,
    /// The frame's variables that the interpreter may read afterwards.
    pub(super) exposed: FxHashSet<Place>,
    pub(super) lessons: Lessons,
    pub(super) callees: Vec<Callee>,
    /// Whether the code holds on to something else of this run.
    pub(super) is_for_one_run: bool,
    /// Whether the code has attributes or records as frozen data, which holds for only one run.
    pub has_frozen_objects: bool,
}

pub(super) struct OuterVariable {
    /// Each way in which the code names it.
    pub(super) locations: Vec<Location>,
    identity: Identity,
    pub(super) input: Input,
    pub(super) is_output: bool,
}

#[derive(Clone)]
pub(super) enum Input {
    None,
    Unbound,
    Constant(Value),
    /// In the mailbox, in the shape of the parameter with the variable's number.
    Words,
    Unusable(Cause),
}

impl Outer {
    /// Refuses code that changes what it has taken to be frozen.
    pub(super) fn check(&self) -> Result<(), Cause> {
        let sets_attribute = self.variables.iter().any(|variable| {
            variable.is_output && matches!(variable.identity, Identity::Attribute(..))
        });
        match sets_attribute && self.has_frozen_objects {
            true => Err(Cause::Construct(
                "both a list of objects and a store to an attribute",
            )),
            false => Ok(()),
        }
    }
}

pub(super) fn input_meeting(variable: usize) -> Meeting {
    Meeting::Parameter {
        function: 0,
        slot: variable,
    }
}

impl Lowerer<'_> {
    /// Whether a running loop is being lowered, not a recurrence.
    pub fn is_in_loop(&self) -> bool {
        self.running.is_some()
    }

    /// Whether variables of the current frame may be read once the code has ended.
    pub fn is_frame_shared(&self) -> bool {
        matches!(self.frame.home, Home::Loop)
    }

    /// Refuses a constant that the loop could change under another name.
    pub fn require_immutable(&mut self, value: &Value) -> Lower<()> {
        match self.is_in_loop() && !is_immutable(value) {
            true => Err(self.refuse(Cause::Construct("a container in a default or an object"))),
            false => Ok(()),
        }
    }

    pub fn read_outer(&mut self, location: Location) -> Lower<Term> {
        let name = location.name().clone();
        let (running, variable) = self.outer_variable(location)?;
        let slot = self.outer_slot(Some(variable));
        if self.may_be_unset(slot) {
            if matches!(self.facts.outer.variables[variable].input, Input::None) {
                self.facts.outer.variables[variable].input = self.find_input(running, variable);
                self.facts.has_grown = true;
            }
            match self.facts.outer.variables[variable].input.clone() {
                Input::Unusable(cause) => return Err(self.refuse(cause)),
                // The input is new, so the code of this pass is only there to learn from.
                Input::Constant(_) | Input::Words if !self.scope.contains_key(&slot) => {
                    return self.input(variable, INPUTS);
                }
                _ => {}
            }
        }
        self.read_slot(slot, &name)
    }

    pub fn write_outer(&mut self, location: Location, term: Term) -> Lower<()> {
        if !self
            .running
            .is_some_and(|running| running.can_set(&location))
        {
            return Err(self.refuse(match location {
                Location::Attribute(..) => Cause::Impure,
                _ => Cause::OuterVariable,
            }));
        } else if term.is_iterator() {
            return Err(self.refuse(Cause::Construct("a stored iterator")));
        }
        let name = location.name().clone();
        let (_, variable) = self.outer_variable(location)?;
        let outer = &mut self.facts.outer.variables[variable];
        if !std::mem::replace(&mut outer.is_output, true) {
            if matches!(outer.input, Input::Constant(_)) {
                outer.input = Input::None;
            }
            self.facts.has_grown = true;
        }
        self.write_slot(self.outer_slot(Some(variable)), &name, term)
    }

    /// The slot of a variable, or of the result.
    fn outer_slot(&self, variable: Option<usize>) -> Slot {
        let place = variable.map(|variable| Place::Local(variable as u32));
        (self.root, place)
    }

    /// Gives each input its value from before the loop.
    pub(super) fn receive_inputs(&mut self) -> Lower<()> {
        let mut position = INPUTS;
        for variable in 0..self.facts.outer.variables.len() {
            let outer = &self.facts.outer.variables[variable];
            let name = outer.locations[0].name().clone();
            let words = match outer.input {
                Input::Constant(_) => 0,
                Input::Words => self.facts.shape(input_meeting(variable)).words().len(),
                _ => continue,
            };
            let term = self.input(variable, position)?;
            self.write_slot(self.outer_slot(Some(variable)), &name, term)?;
            position += words;
        }
        Ok(())
    }

    fn input(&mut self, variable: usize, position: usize) -> Lower<Term> {
        if let Input::Constant(value) = &self.facts.outer.variables[variable].input {
            return Ok(Term::of_value(value));
        }
        self.fetch(&self.facts.shape(input_meeting(variable)), |_, word| {
            mail(ScratchOp::Get, [(position as i64 + word).into()])
        })
    }

    fn find_input(&mut self, running: &Running<'_>, variable: usize) -> Input {
        let outer = &self.facts.outer.variables[variable];
        let location = &outer.locations[0];
        let Some(value) = running.get(location) else {
            return match location {
                Location::Attribute(..) => Input::Unusable(Cause::Operands("this attribute")),
                _ => Input::Unbound,
            };
        };
        let is_data = value.address().is_none()
            || matches!(value, Value::Str(_) | Value::Tuple(_) | Value::Range(_));
        let varies = is_data && self.facts.outer.lessons.varying.contains(location.name());
        if !outer.is_output && !varies && is_immutable(&value) {
            return Input::Constant(value);
        }
        let data = &mut self.store.data;
        match self.facts.survey(input_meeting(variable), &value, data) {
            Ok(()) => Input::Words,
            Err(cause) => Input::Unusable(cause),
        }
    }

    /// Appends to the mailbox, for each output, whether it has been assigned and if so its words.
    pub(super) fn send_outputs(&mut self, running: &Running<'_>) -> Lower<()> {
        let variables = self.facts.outer.variables.iter().enumerate();
        let outputs = variables.filter(|(_, variable)| {
            let is_read = match &variable.locations[0] {
                Location::Own(own) if matches!(own.place, Place::Local(_)) => {
                    self.facts.outer.exposed.contains(&own.place) || running.is_result(own)
                }
                _ => true,
            };
            variable.is_output && is_read
        });
        let outputs: Vec<_> = outputs
            .map(|(index, _)| Some(index))
            .chain([None])
            .collect();
        self.facts.outer.outputs.clear();
        for output in outputs {
            let slot = self.outer_slot(output);
            let (is_assigned, mut shape) = (self.is_assigned(slot)?, Shape::Never);
            let send = |this: &mut Self, word| drop(this.keep("", mail(ScratchOp::Push, [word])));
            send(self, is_assigned.clone());
            let send_words = |this: &mut Self| {
                let term = this.read_slot(slot, "")?;
                shape = this.shape_of(&term)?;
                let words: Vec<Scalar> = this.disassemble(term, &shape)?;
                words.into_iter().for_each(|word| send(this, word));
                Ok(())
            };
            self.branch(is_assigned, send_words, |_| Ok(()))?;
            self.facts.outer.outputs.push((output, shape));
        }
        Ok(())
    }
}

impl<'a> Lowerer<'a> {
    /// The number of the variable at a location, which is added if it is new.
    fn outer_variable(&mut self, location: Location) -> Lower<(&'a Running<'a>, usize)> {
        let found =
            (self.running).and_then(|running| Some((running, running.identity(&location)?)));
        let memo = Cause::Construct("a recursion's memo");
        let (running, identity) = found.ok_or_else(|| self.refuse(memo))?;
        let variables = &mut self.facts.outer.variables;
        let known = variables
            .iter()
            .position(|known| known.identity == identity);
        let variable = known.unwrap_or_else(|| {
            variables.push(OuterVariable {
                locations: Vec::new(),
                identity,
                input: Input::None,
                is_output: false,
            });
            variables.len() - 1
        });
        let locations = &mut variables[variable].locations;
        if !locations.iter().any(|known| is_same_path(known, &location)) {
            locations.push(location);
        }
        Ok((running, variable))
    }
}

/// Whether two locations of one variable are sure to agree in every run.
fn is_same_path(first: &Location, second: &Location) -> bool {
    match (first, second) {
        (Location::Captured(first, _), Location::Captured(second, _)) => {
            std::rc::Rc::ptr_eq(first, second)
        }
        _ => std::mem::discriminant(first) == std::mem::discriminant(second),
    }
}
