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
mod named_generator;
mod naming;
mod recorder;
mod rows;
mod shape;
mod snapshot;
mod solutions;
mod tables;
mod term;
mod walker;
mod ways;

use std::borrow::Cow;
use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::{
    Args, Error, Frame, Function, Interpreter, Memoisation, Observer, Result, Value,
};
use subproblem_syntax::{self as syntax, Expr, ExprKind, FunctionId, FunctionKind, Span};

pub use drawing::Export;
pub use recorder::{Answer, Node, Recorder};
pub use snapshot::as_written;
pub use solutions::{Found, Listing, OPTION, Table, Taken, Wanted};
pub use ways::Gap;

use crate::equation::{Head, Reading, Recurrence, returns_value};
use crate::model::{Combine, StateId};
use containers::{Container, cell};
use iteration::Cut;
use naming::Usages;
use recorder::Traced;
use shape::{Shape, Shaper};
use tables::Ledger;
use term::{Kind, Tagged, TermId, Terms};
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
    /// Every cell of the tables that loops fill, in a run whose recurrences are only helpers.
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
    /// The results that were printed.
    printed: Vec<Tagged>,
    /// The first operation since the latest `print`.
    unprinted: TermId,
    /// Whether an item has been assigned to, as it is when a state is solved and not just looked up.
    has_stored: bool,
}

/// An observer of the interpreter.
pub struct Tracer {
    depth: Depth,
    /// Whether the file's top level is the run, and not merely what comes before the call.
    is_script: bool,
    /// Whether solutions may take options that lose.
    keeps_losers: bool,
    /// The drivers', then one for each state that is being solved with its formula.
    activations: RefCell<Vec<Activation>>,
    /// For each state that is being solved, its calls so far if nothing else of it is recorded.
    running: RefCell<Vec<Option<Vec<StateId>>>>,
    pub recorder: RefCell<Recorder>,
    /// The arguments of the call that a walker is making, and its place.
    passed: RefCell<(Vec<Tagged>, Span)>,
    /// The body that has just been run for the call that is returning.
    traced: RefCell<Option<Traced>>,
    /// The results that were put into containers, which may be memos kept by the callers.
    remembered: RefCell<FxHashMap<(usize, u64), (Value, StateId)>>,
    /// The rounds that may be skipped in the state that is being expanded.
    cut: RefCell<Option<Cut>>,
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
            cut: RefCell::default(),
            ledger: RefCell::default(),
            usages: RefCell::default(),
            closures: RefCell::default(),
            activations: RefCell::new(vec![Activation::default()]),
            running: RefCell::default(),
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
        let printed = drivers
            .printed
            .pop()
            .filter(|_| matches!(value, Value::None));
        let mut result = match (drivers.loose.last(), printed) {
            (Some(last), None) if last.value.is(value) => last.clone(),
            (_, Some(printed)) => {
                if !drivers.printed.is_empty() {
                    self.recorder.borrow_mut().answer = Answer::LastPrinted;
                }
                printed
            }
            _ if self.watches_tables() => value.clone().into(),
            _ => {
                let (terms, kind) = (&mut drivers.terms, Kind::Apply("from".into()));
                terms.derive(value.clone(), kind, terms.results.clone(), Span::default())
            }
        };
        if let Some(ledger) = self.ledger.take() {
            (drivers.terms, result) = self.record_tables(vm, ledger, &mut drivers.terms, result)?;
        }
        let mut recorder = self.recorder.borrow_mut();
        let roots = &drivers.terms.calls;
        if !roots.is_empty() && recorder.roots_missed == 0 {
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
        !self.running.borrow().is_empty() || self.watches_tables()
    }

    fn watches_tables(&self) -> bool {
        self.depth == Depth::Cells
    }

    /// Whether the file has loops that fill a table, and any recurrence that ran only serves those.
    pub fn may_have_tables(&self, vm: &Interpreter) -> bool {
        let recorder = self.recorder.borrow();
        let plans = recorder
            .file
            .as_ref()
            .map(|file| tables::plans(file, vm.sources()));
        let plans = plans.unwrap_or_default();
        // A chain of single calls, as in `gcd`, has no overlap to explain.
        let is_chain = |reading: &Reading| match &reading.sites[..] {
            [only] => Some(
                only.context
                    .iter()
                    .all(|clause| clause.head == Head::Filter),
            ),
            _ => None,
        };
        let serves = |(recurrence, index): (&Recurrence, u32)| {
            let function = &recurrence.written;
            plans
                .iter()
                .any(|plan| match plan.function.id == function.id {
                    true => !returns_value(function) && !plan.is_scalar(),
                    false => {
                        (plan.layer_loops.iter()).any(|each| each.contains(recurrence.first_call))
                            && recorder.read(vm, index, is_chain) == Some(true)
                    }
                })
        };
        !plans.is_empty() && recorder.recurrences.iter().zip(0..).all(serves)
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

    /// Runs the body of a state, and records only its calls.
    fn list_calls(
        &self,
        vm: &mut Interpreter,
        function: &Rc<Function>,
        slots: &[Value],
    ) -> Result<(Value, Traced)> {
        self.running.borrow_mut().push(Some(Vec::new()));
        let value = vm.run_unobserved(function, slots);
        let calls = self
            .running
            .borrow_mut()
            .pop()
            .flatten()
            .unwrap_or_default();
        Ok((value?, Traced { calls, shape: None }))
    }

    /// Runs the body of a state in an activation of its own.
    #[inline(never)]
    fn trace(
        &self,
        vm: &mut Interpreter,
        function: &Rc<Function>,
        slots: &[Value],
    ) -> Result<(Value, Traced)> {
        self.running.borrow_mut().push(None);
        self.activations.borrow_mut().push(Activation::default());
        let result = self.walk(vm, function, slots, Vec::new());
        let mut activation = self.activations.borrow_mut().pop().unwrap_or_default();
        self.running.borrow_mut().pop();
        let (result, span) = result?;
        let is_affordable = self.recorder.borrow().affords_shape();
        let shape = is_affordable.then(|| {
            self.shape(vm, function, &mut activation, &result, span)
                .into()
        });
        let calls = activation.terms.calls;
        Ok((result.value, Traced { calls, shape }))
    }

    fn shape(
        &self,
        vm: &Interpreter,
        function: &Function,
        Activation {
            terms, has_stored, ..
        }: &mut Activation,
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
        let is_entry = rest.is_some_and(|rest| rest.starts_with(['[', '.']));
        if is_entry && terms.calls.is_empty() && !*has_stored {
            shape.rule.combine = Combine::Recalled;
        }
        shape
    }

    /// Traces a state after the run, with the values of its calls from the interpreter. Gives
    /// false if it no longer has the value that it had, because its data has changed.
    pub fn expand(self: &Rc<Self>, vm: &mut Interpreter, state: StateId) -> Result<bool> {
        let node = self.recorder.borrow().node(state).call();
        vm.set_observer(Some(self.clone()));
        let traced = self.trace(vm, &node.0, &node.1);
        vm.set_observer(None);
        let (value, traced) = match traced {
            Err(error) if !matches!(error.kind(), subproblem_interpreter::ErrorKind::Halt(_)) => {
                return Ok(false);
            }
            traced => traced?,
        };
        let mut recorder = self.recorder.borrow_mut();
        // A memo that now holds the state says nothing of how it was solved.
        let is_part =
            (self.cut.borrow().as_ref()).is_some_and(|cut| cut.is_count && cut.has_skipped);
        let has_value = match is_part {
            true => term::is_true(&value),
            false => recorder.has_value(vm, state, &value),
        };
        let agrees = has_value && (self.depth != Depth::Drivers || !traced.is_recalled());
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
        let fills_table =
            || (self.ledger.borrow().as_ref()).is_some_and(|own| own.is_filled_by(function));
        if !is_recurrence(function) || fills_table() {
            return vm.call_unobserved(function, args);
        }
        if self.watches_tables() {
            return Self::unobserved(vm, |vm| vm.call_unobserved(function, args));
        }
        let span = self.passed.take().1;
        let is_root = self.running.borrow().is_empty();
        // A hand-made memo is compiled only if nothing else holds it, so these slots are not kept.
        if is_root || !self.recorder.borrow().knows(function) {
            let slots = function.bind(args)?;
            self.recorder
                .borrow_mut()
                .meet(vm, function, &slots, span)?;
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
        let parameters = &function.written().parameters;
        let is_as_given = [parameters.slots(), parameters.positional.len()] == [args.len(); 2];
        let slots: Cow<[Value]> = match is_as_given {
            true => args.positional.into(),
            false => function.bind(args)?.into(),
        };
        // A `repr` may run the program's code, which must not come back here.
        let state = Self::unobserved(vm, |vm| {
            self.recorder
                .borrow_mut()
                .record(vm, function, &slots, &value, traced)
        })?;
        if let Some(Some(calls)) = self.running.borrow_mut().last_mut() {
            calls.push(state);
        } else {
            let mut activation = self.activation();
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
            let depth = self.running.borrow().len() + 1;
            if depth > DEEPEST || self.recorder.borrow().is_full() {
                return Err(Error::unsupported("tracing so large a run"));
            }
            let is_light = depth > DEEPEST_TRACED
                || self.depth == Depth::Calls
                || !self.recorder.borrow_mut().affords_detail();
            let (value, traced) = match is_light {
                true => self.list_calls(vm, function, slots)?,
                false => self.trace(vm, function, slots)?,
            };
            *self.traced.borrow_mut() = Some(traced);
            return Ok(value);
        }
        if syntax.is_generator || matches!(self.running.borrow().last(), Some(Some(_))) {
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
