//! Watches a run, and records which calls each state makes and how it uses their results.

mod call;
mod choices;
mod drawing;
mod expression;
mod form;
mod iteration;
mod recorder;
mod shape;
mod snapshot;
mod solutions;
mod term;
mod walker;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::{
    Args, Error, Frame, Function, Interpreter, Memoisation, Observer, Result, Value,
};
use subproblem_syntax::{FunctionKind, Span};

pub use drawing::Export;
pub use recorder::{Node, Recorder};
pub use snapshot::as_written;
pub use solutions::Found;

use crate::model::StateId;
use recorder::Traced;
use shape::{Shaper, Sums, Ways};
use term::{Kind, Tagged, Terms};
use walker::Walker;

/// Beyond this depth, states are only counted. A traced call takes several times the stack.
const DEEPEST_TRACED: usize = 20_000;
/// Beyond this depth, a run is not followed at all.
const DEEPEST: usize = 400_000;
/// The most calls of a driver whose results are followed.
const MOST_ROOTS_FOLLOWED: usize = 1_000_000;

/// How much of a run is watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Only the drivers. The recurrences run at full speed, and states are traced when asked for.
    Drivers,
    /// Every state, as it is solved.
    States,
}

/// The work of one state, or of the drivers, with that of the helpers that it calls.
#[derive(Default)]
struct Activation {
    terms: Terms,
    /// The results of calls that the interpreter has made and the walker has yet to account for.
    loose: Vec<Tagged>,
    /// The tagged values that were put into containers, with the containers to keep them alive.
    stored: FxHashMap<(usize, u64), (Value, Tagged)>,
    /// Whether only the calls are recorded.
    is_light: bool,
}

/// An observer of the interpreter.
pub struct Tracer {
    depth: Depth,
    /// Whether the file's top level is the run, and not merely what comes before the call.
    is_script: bool,
    /// The drivers', then one for each state that is being solved.
    activations: RefCell<Vec<Activation>>,
    pub recorder: RefCell<Recorder>,
    /// The arguments of the call that a walker is making, and its place.
    passed: RefCell<(Vec<Tagged>, Span)>,
    /// The body that has just been run for the call that is returning.
    traced: RefCell<Option<Traced>>,
    /// The results that were put into containers, which may be memos kept by the callers.
    remembered: RefCell<FxHashMap<(usize, u64), (Value, StateId)>>,
}

fn is_recurrence(function: &Function) -> bool {
    function.memoisation() != Memoisation::None
}

fn cell(container: &Value, index: &Value) -> Option<(usize, u64)> {
    Some((container.address()?, index.key_hash().ok()?))
}

impl Tracer {
    /// Starts to watch an interpreter that has yet to run its file.
    pub fn attach(vm: &mut Interpreter, depth: Depth, is_script: bool) -> Rc<Self> {
        let tracer = Rc::new(Self {
            depth,
            is_script,
            activations: RefCell::new(vec![Activation::default()]),
            recorder: RefCell::new(Recorder::new(vm.limits().memory())),
            passed: RefCell::default(),
            traced: RefCell::default(),
            remembered: RefCell::default(),
        });
        vm.set_observer(Some(tracer.clone()));
        tracer
    }

    /// Notes the value of the run, which is now over.
    pub fn finish(&self, vm: &mut Interpreter, value: &Value) {
        vm.set_observer(None);
        let mut drivers = std::mem::take(&mut *self.activation());
        let result = match drivers.loose.last() {
            Some(last) if last.value.is(value) => last.clone(),
            _ => {
                let results = drivers.terms.results.clone();
                drivers.terms.derive(
                    value.clone(),
                    Kind::Apply("from".into()),
                    results,
                    Span::default(),
                )
            }
        };
        let mut recorder = self.recorder.borrow_mut();
        let roots = &drivers.terms.calls;
        let first = roots
            .first()
            .map(|&root| recorder.node(root).function.clone());
        let sums = match first.map(|function| recorder.sums(vm, &function)) {
            Some(Sums::Parts) => Sums::Parts,
            _ => Sums::Unknown,
        };
        recorder.root_ways = match roots.len() {
            1..MOST_ROOTS_FOLLOWED => {
                Shaper::new(&drivers.terms, vm.sources(), sums)
                    .shape(&result, Span::default())
                    .ways
            }
            _ => Ways::One(Vec::new()),
        };
        recorder.roots = drivers.terms.calls;
    }

    fn activation(&self) -> RefMut<'_, Activation> {
        RefMut::map(self.activations.borrow_mut(), |stack| {
            let top = stack.len() - 1;
            &mut stack[top]
        })
    }

    /// Keeps the variables around a recurrence's first call, in which its bounds may be stated.
    fn introduce(&self, caller: &Frame, callee: &Function) {
        let mut recorder = self.recorder.borrow_mut();
        if is_recurrence(callee) && !recorder.knows(callee) {
            recorder.caller_data = snapshot::variables(caller, callee);
        }
    }

    /// Hands the tags of a call's arguments to the function that is about to run. `bound` slots
    /// come before them.
    fn pass(&self, bound: usize, arguments: Vec<Tagged>, span: Span) {
        let before = std::iter::repeat_n(Tagged::default(), bound);
        *self.passed.borrow_mut() = (before.chain(arguments).collect(), span);
    }

    /// Takes the result of the one call that was made since `mark`, if just one was.
    fn sole_result(&self, mark: usize) -> Option<Tagged> {
        let loose = &mut self.activation().loose;
        (loose.len() == mark + 1).then(|| loose.pop())?
    }

    fn store(&self, container: &Value, index: &Value, value: Tagged) {
        let mut activation = self.activation();
        let Some(cell) = cell(container, index)
            .filter(|_| value.term.is_some() || !activation.stored.is_empty())
        else {
            return;
        };
        if let (Some(&Kind::Call(call)), Value::Dict(_)) =
            (activation.terms.kind(&value), container)
        {
            let state = activation.terms.calls[call as usize];
            self.remembered
                .borrow_mut()
                .insert(cell, (container.clone(), state));
        }
        activation.stored.insert(cell, (container.clone(), value));
    }

    /// The tag of a value that was read from a container. Reading another state's result from a
    /// memo stands for a call of that state.
    fn load(&self, container: &Value, index: &Value, value: &Value, span: Span) -> Option<Tagged> {
        let (mut activation, remembered) = (self.activation(), self.remembered.borrow());
        if activation.stored.is_empty() && remembered.is_empty() {
            return None;
        }
        let cell = cell(container, index)?;
        if let Some((_, stored)) = activation.stored.get(&cell) {
            return Some(stored.clone()).filter(|stored| stored.value.is(value));
        }
        let state = remembered.get(&cell)?.1;
        let is_current = self.recorder.borrow().node(state).value.is(value);
        is_current.then(|| activation.terms.call(state, value.clone(), span))
    }

    /// Runs a body in the current activation. During the run that is the body as written. After
    /// it, a hand-made memo would answer at once, so it is the body without one.
    fn walk(
        &self,
        vm: &mut Interpreter,
        function: &Rc<Function>,
        slots: &[Value],
        tags: Vec<Tagged>,
    ) -> Result<(Tagged, Span)> {
        let definition = match self.recorder.borrow().is_finished() {
            true => function.definition(),
            false => function.written().clone(),
        };
        vm.nested(|vm| {
            let mut walker = Walker::new(self, vm, Frame::new(function, slots));
            for (slot, tagged) in tags.into_iter().enumerate().take(slots.len()) {
                walker.tag(crate::equation::parameter_place(&definition, slot), tagged);
            }
            walker.body(&definition)
        })
    }

    /// Runs the body of a state in an activation of its own.
    fn trace(
        &self,
        vm: &mut Interpreter,
        function: &Rc<Function>,
        slots: &[Value],
        is_light: bool,
    ) -> Result<(Value, Traced)> {
        self.activations.borrow_mut().push(Activation {
            is_light,
            ..Activation::default()
        });
        let result = match is_light {
            true => vm
                .run_unobserved(function, slots)
                .map(|value| (value.into(), Span::default())),
            false => self.walk(vm, function, slots, Vec::new()),
        };
        let mut terms = self
            .activations
            .borrow_mut()
            .pop()
            .unwrap_or_default()
            .terms;
        let (mut result, span) = result?;
        let is_affordable = self.recorder.borrow().affords_shape();
        let shape = (!is_light && is_affordable).then(|| {
            if result.term.is_none() {
                let results = terms.results.clone();
                result = terms.derive(
                    result.value.clone(),
                    Kind::Apply("from".into()),
                    results,
                    span,
                );
            }
            let sums = self.recorder.borrow_mut().sums(vm, function);
            Shaper::new(&terms, vm.sources(), sums).shape(&result, span)
        });
        Ok((
            result.value,
            Traced {
                calls: terms.calls,
                shape,
            },
        ))
    }

    /// Traces a state after the run, with the values of its calls from the interpreter. Gives
    /// false if it no longer has the value that it had, because its data has changed.
    pub fn expand(self: &Rc<Self>, vm: &mut Interpreter, state: StateId) -> Result<bool> {
        let node = self.recorder.borrow().node(state).call();
        vm.set_observer(Some(self.clone()));
        let traced = self.trace(vm, &node.0, &node.1, false);
        vm.set_observer(None);
        let (value, traced) = match traced {
            Err(error) if !matches!(error.kind(), subproblem_interpreter::ErrorKind::Halt(_)) => {
                return Ok(false);
            }
            traced => traced?,
        };
        let mut recorder = self.recorder.borrow_mut();
        let agrees = recorder.has_value(vm, state, &value);
        if agrees {
            recorder.fill(state, traced);
        }
        Ok(agrees)
    }

    fn unobserved<T>(vm: &mut Interpreter, work: impl FnOnce(&mut Interpreter) -> T) -> T {
        let observer = vm.set_observer(None);
        let result = work(vm);
        vm.set_observer(observer);
        result
    }
}

impl Observer for Tracer {
    fn call(&self, vm: &mut Interpreter, function: &Rc<Function>, args: Args<'_>) -> Result<Value> {
        if !is_recurrence(function) {
            return vm.call_unobserved(function, args);
        }
        let span = self.passed.take().1;
        let is_root = self.activations.borrow().len() == 1;
        // A hand-made memo is compiled only if nothing else holds it, so these slots are not kept.
        if is_root || !self.recorder.borrow().knows(function) {
            self.recorder
                .borrow_mut()
                .meet(vm, function, &function.bind(args)?);
        }
        let is_following = self.depth == Depth::States && !self.recorder.borrow().is_finished();
        let value = match is_following {
            true => vm.call_unobserved(function, args)?,
            false => Self::unobserved(vm, |vm| vm.call_unobserved(function, args))?,
        };
        let traced = self.traced.take();
        if is_root && self.activation().terms.calls.len() >= MOST_ROOTS_FOLLOWED {
            self.recorder.borrow_mut().misses_roots = true;
            return Ok(value);
        }
        let slots = function.bind(args)?;
        // A `repr` may run the program's code, which must not come back here.
        let state = Self::unobserved(vm, |vm| {
            self.recorder
                .borrow_mut()
                .record(vm, function, slots, &value, traced)
        })?;
        let mut activation = self.activation();
        if activation.is_light {
            activation.terms.calls.push(state);
        } else {
            let result = activation.terms.call(state, value.clone(), span);
            activation.loose.push(result);
        }
        Ok(value)
    }

    fn run(&self, vm: &mut Interpreter, function: &Rc<Function>, slots: &[Value]) -> Result<Value> {
        let (tags, _) = self.passed.take();
        let syntax = function.written();
        if syntax.kind == FunctionKind::TopLevel
            && self.recorder.borrow_mut().note_file(syntax)
            && !self.is_script
        {
            return Self::unobserved(vm, |vm| vm.run_unobserved(function, slots));
        }
        if is_recurrence(function) && !syntax.is_generator {
            let depth = self.activations.borrow().len();
            if depth > DEEPEST || self.recorder.borrow().is_full() {
                return Err(Error::unsupported("tracing so large a run"));
            }
            let is_light = depth > DEEPEST_TRACED || !self.recorder.borrow_mut().affords_detail();
            let (value, traced) = self.trace(vm, function, slots, is_light)?;
            *self.traced.borrow_mut() = Some(traced);
            return Ok(value);
        }
        if syntax.is_generator || self.activation().is_light {
            return vm.run_unobserved(function, slots);
        }
        let mark = self.activation().loose.len();
        let (result, _) = self.walk(vm, function, slots, tags)?;
        let loose = &mut self.activation().loose;
        if result.term.is_some() {
            loose.truncate(mark);
            loose.push(result.clone());
        }
        Ok(result.value)
    }
}
