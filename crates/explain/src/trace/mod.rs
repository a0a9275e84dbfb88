//! Watches a run, and records which calls each state makes and how it uses their results.

mod builtins;
mod call;
mod choices;
mod containers;
mod decisions;
mod drawing;
mod expression;
mod form;
mod iteration;
mod meaning;
mod naming;
mod recorder;
mod shape;
mod snapshot;
mod solutions;
mod tables;
mod term;
mod walker;
mod ways;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::{
    Args, Error, Frame, Function, Interpreter, Memoisation, Observer, Result, Value,
};
use subproblem_syntax::{self as syntax, Expr, ExprKind, FunctionId, FunctionKind, Span};

pub use drawing::Export;
pub use recorder::{Node, Recorder};
pub use snapshot::as_written;
pub use solutions::{Found, Listing, OPTION, Table, Taken, Wanted};
pub use ways::Gap;

use crate::model::{Combine, StateId};
use containers::{Container, cell};
use naming::Usages;
use recorder::Traced;
use shape::{Shape, Shaper};
use tables::Ledger;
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
    /// The calls of every state, as it is solved. Formulas are traced when asked for, if they can be.
    Calls,
    /// Every state with its formula, as it is solved.
    States,
    /// Every cell of the tables that loops fill, in a run that has no recurrence.
    Cells,
}

/// The work of one state, or of the drivers, with that of the helpers that it calls.
#[derive(Default)]
struct Activation {
    terms: Terms,
    /// The results of calls that the interpreter has made and the walker has yet to account for.
    loose: Vec<Tagged>,
    /// The containers that tagged values were put into, by address.
    stored: FxHashMap<usize, Container>,
    /// The tagged values that were printed.
    printed: Vec<Tagged>,
    /// Whether only the calls are recorded.
    is_light: bool,
}

/// An observer of the interpreter.
pub struct Tracer {
    depth: Depth,
    /// Whether the file's top level is the run, and not merely what comes before the call.
    is_script: bool,
    /// Whether solutions may take options that lose.
    keeps_losers: bool,
    /// The drivers', then one for each state that is being solved.
    activations: RefCell<Vec<Activation>>,
    pub recorder: RefCell<Recorder>,
    /// The arguments of the call that a walker is making, and its place.
    passed: RefCell<(Vec<Tagged>, Span)>,
    /// The body that has just been run for the call that is returning.
    traced: RefCell<Option<Traced>>,
    /// The results that were put into containers, which may be memos kept by the callers.
    remembered: RefCell<FxHashMap<(usize, u64), (Value, StateId)>>,
    /// The tables, at [`Depth::Cells`].
    ledger: RefCell<Option<Ledger>>,
    usages: RefCell<FxHashMap<FunctionId, Rc<Usages>>>,
    /// For each generator expression, an expression that makes its function.
    closures: RefCell<FxHashMap<FunctionId, Rc<Expr>>>,
}

fn is_recurrence(function: &Function) -> bool {
    function.memoisation() != Memoisation::None
}

impl Tracer {
    /// Starts to watch an interpreter that has yet to run its file.
    pub fn attach(
        vm: &mut Interpreter,
        depth: Depth,
        is_script: bool,
        listing: Listing,
    ) -> Rc<Self> {
        let tracer = Rc::new(Self {
            depth,
            is_script,
            keeps_losers: listing == Listing::Best,
            ledger: RefCell::default(),
            usages: RefCell::default(),
            closures: RefCell::default(),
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
    pub fn finish(&self, vm: &mut Interpreter, value: &Value) -> Result<()> {
        vm.set_observer(None);
        let mut drivers = std::mem::take(&mut *self.activation());
        let mut result = match drivers.loose.last() {
            Some(last) if last.value.is(value) => last.clone(),
            _ if matches!(value, Value::None) && drivers.printed.len() == 1 => {
                drivers.printed.remove(0)
            }
            _ => {
                let results = match matches!(value, Value::None) && !drivers.printed.is_empty() {
                    true => drivers.printed,
                    false if self.watches_tables() => Vec::new(),
                    false => drivers.terms.results.clone(),
                };
                drivers.terms.derive(
                    value.clone(),
                    Kind::Apply("from".into()),
                    results,
                    Span::default(),
                )
            }
        };
        if let Some(ledger) = self.ledger.take() {
            (drivers.terms, result) =
                self.record_tables(vm, ledger, &mut drivers.terms, &result)?;
        }
        let mut recorder = self.recorder.borrow_mut();
        let roots = &drivers.terms.calls;
        if (1..MOST_ROOTS_FOLLOWED).contains(&roots.len()) {
            let recurrence = recorder.node(roots[0]).recurrence;
            let manner = recorder.manner(vm, recurrence);
            let shaper = Shaper::new(&drivers.terms, vm.sources(), manner, self.keeps_losers);
            recorder.root_ways = Rc::new(shaper.driver_ways(&result));
        }
        recorder.roots = drivers.terms.calls;
        Ok(())
    }

    fn activation(&self) -> RefMut<'_, Activation> {
        RefMut::map(self.activations.borrow_mut(), |stack| {
            let top = stack.len() - 1;
            &mut stack[top]
        })
    }

    /// Whether the code that is running computes states, and is no mere driver.
    fn is_in_recurrence(&self) -> bool {
        self.activations.borrow().len() > 1 || self.watches_tables()
    }

    fn watches_tables(&self) -> bool {
        self.depth == Depth::Cells
    }

    /// Whether the run had no recurrence, but its file has loops that fill a table.
    pub fn may_have_tables(&self, vm: &Interpreter) -> bool {
        let recorder = self.recorder.borrow();
        let has_tables = |file| !tables::plans(file, vm.sources()).is_empty();
        recorder.headings.is_empty() && recorder.file.as_ref().is_some_and(has_tables)
    }

    fn usages_of(&self, function: &syntax::Function) -> Rc<Usages> {
        let mut known = self.usages.borrow_mut();
        let usages = known.entry(function.id);
        Rc::clone(usages.or_insert_with(|| Rc::new(Usages::of(function))))
    }

    /// The interpreter knows an expression by its address, so each is made once.
    fn closure_of(&self, function: &Arc<syntax::Function>) -> Rc<Expr> {
        let lambda = || Expr {
            kind: ExprKind::Lambda(function.clone()),
            span: function.span,
        };
        let mut known = self.closures.borrow_mut();
        Rc::clone(known.entry(function.id).or_insert_with(|| lambda().into()))
    }

    /// Keeps the variables around a recurrence's first call, in which its bounds may be stated.
    fn introduce(&self, caller: &Frame, callee: &Function) {
        let mut recorder = self.recorder.borrow_mut();
        if is_recurrence(callee) && !recorder.knows(callee) {
            recorder.caller_data = snapshot::variables(caller, callee);
        }
    }

    /// Hands the tags of a call's arguments to the function that is about to run.
    fn pass(&self, arguments: Vec<Tagged>, span: Span) {
        *self.passed.borrow_mut() = (arguments, span);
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
            // A lambda that `map`, `reduce` or a `key` calls is the body of a loop.
            let outer = self.activation().terms.passes.current;
            if definition.kind == FunctionKind::Lambda && !is_recurrence(function) {
                let mut parameters = definition.parameters.positional.iter().enumerate();
                if let Some((slot, last)) = parameters.next_back() {
                    let place = crate::equation::parameter_place(&definition, slot);
                    let name = last.name.clone();
                    walker.note_loop_variable(&syntax::Variable { name, place });
                }
            }
            let result = walker.body(&definition);
            self.activation().terms.passes.current = outer;
            result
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
        let activation = self.activations.borrow_mut().pop();
        let mut terms = activation.unwrap_or_default().terms;
        let (result, span) = result?;
        let is_affordable = self.recorder.borrow().affords_shape();
        let shape = (!is_light && is_affordable)
            .then(|| self.shape(vm, function, &mut terms, &result, span));
        Ok((
            result.value,
            Traced {
                calls: terms.calls,
                shape,
            },
        ))
    }

    fn shape(
        &self,
        vm: &Interpreter,
        function: &Function,
        terms: &mut Terms,
        result: &Tagged,
        span: Span,
    ) -> Shape {
        let mut recorder = self.recorder.borrow_mut();
        let recurrence = recorder.index_of(function);
        let whole = match result.term {
            Some(_) => result.clone(),
            None => {
                let (value, results) = (result.value.clone(), terms.results.clone());
                let origin = result.origin.clone();
                let whole = terms.derive(value, Kind::Apply("from".into()), results, span);
                Tagged { origin, ..whole }
            }
        };
        let manner = recorder.manner(vm, recurrence);
        let mut shape =
            Shaper::new(terms, vm.sources(), manner, self.keeps_losers).shape(&whole, span);
        let memo = recorder.recurrences[recurrence as usize]
            .memo_text
            .as_deref();
        let source = vm.sources().text(result.origin.text);
        let rest = memo.and_then(|memo| source.strip_prefix(memo));
        if terms.calls.is_empty() && rest.is_some_and(|rest| rest.starts_with(['[', '.'])) {
            shape.rule.combine = Combine::Recalled;
        }
        shape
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
        // A memo that now holds the state says nothing of how it was solved.
        let agrees = recorder.has_value(vm, state, &value)
            && (self.depth != Depth::Drivers || !traced.is_recalled());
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
        if !is_recurrence(function) || self.watches_tables() {
            return vm.call_unobserved(function, args);
        }
        let span = self.passed.take().1;
        let is_root = self.activations.borrow().len() == 1;
        // A hand-made memo is compiled only if nothing else holds it, so these slots are not kept.
        if is_root || !self.recorder.borrow().knows(function) {
            let slots = function.bind(args)?;
            self.recorder.borrow_mut().meet(vm, function, &slots)?;
        }
        let is_following = self.depth != Depth::Drivers && !self.recorder.borrow().is_finished();
        let value = match is_following {
            true => vm.call_unobserved(function, args)?,
            false => Self::unobserved(vm, |vm| vm.call_unobserved(function, args))?,
        };
        let traced = self.traced.take();
        if is_root && self.activation().terms.calls.len() >= MOST_ROOTS_FOLLOWED {
            self.recorder.borrow_mut().roots_missed += 1;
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
        if syntax.kind == FunctionKind::TopLevel && self.recorder.borrow_mut().note_file(syntax) {
            if self.watches_tables() {
                let plans = tables::plans(syntax, vm.sources());
                *self.ledger.borrow_mut() = Some(Ledger::new(plans));
            } else if !self.is_script {
                return Self::unobserved(vm, |vm| vm.run_unobserved(function, slots));
            }
        }
        if is_recurrence(function) && !syntax.is_generator && !self.watches_tables() {
            let depth = self.activations.borrow().len();
            if depth > DEEPEST || self.recorder.borrow().is_full() {
                return Err(Error::unsupported("tracing so large a run"));
            }
            let is_light = depth > DEEPEST_TRACED
                || self.depth == Depth::Calls
                || !self.recorder.borrow_mut().affords_detail();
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
