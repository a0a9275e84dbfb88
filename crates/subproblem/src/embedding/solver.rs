//! Compiled code for caches that another Python keeps.
//!
//! The interpreter runs none of the calls here. It only holds the functions and their data, which
//! never changes. Lowering is the one proof that a function is pure.

use std::rc::Rc;

use subproblem_interpreter::seam::{Compiled, Offer, Outcome};
use subproblem_interpreter::{self as vm, Args, Function, Interpreter, Reason, Types, Value};
use subproblem_lowering::{Cause, Ending, NumPyTrap, Refusal, lower};

use super::effects::may_hide_effect;
use crate::compiler::{Native, NativeCompiler, Roster, Setback};
use crate::guide::NativeGuide;
use crate::{Options, Report};

/// Builtins and methods that are refused for what they do, and not for want of compiled code. A name
/// that is missing here only makes for a milder message.
const EFFECTS: &str = "print input open exit quit append extend insert pop remove clear sort \
    reverse add discard update setdefault popitem heappush heappop heapify heapreplace \
    heappushpop insort insort_left insort_right";

/// The compiled code of a program's cached functions.
pub struct Solver {
    compiler: NativeCompiler,
    compiled: Vec<Native>,
    /// Whether code that is compiled from now on notes what it reads of NumPy's arrays.
    pub notes_reads: bool,
}

/// Why a call has no answer.
#[derive(Clone, Debug)]
pub struct Rejection {
    /// What the embedder should make of it.
    pub kind: RejectionKind,
    /// A clause in lower case.
    pub message: String,
    /// The line to blame.
    pub line: usize,
}

/// The kinds of [`Rejection`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RejectionKind {
    /// The function has a side effect, or uses what the engine can't be sure of.
    Unsupported,
    /// As far as lowering got it is pure, but it has no compiled form.
    NotCompiled,
    /// This call raises, or outgrows what compiled code can hold.
    Fault,
    /// A state depends on itself.
    Cycle,
    /// The call can't be started again, since its beginning may have had a side effect.
    HiddenEffect,
}

/// An answer or a rejection, unless the run has been halted.
pub type Verdict<T> = vm::Result<Result<T, Rejection>>;

impl Solver {
    pub(super) fn new(options: &Options) -> Self {
        Self {
            compiler: NativeCompiler::new(options),
            compiled: Vec::new(),
            notes_reads: false,
        }
    }

    /// Proves that some calls of a function are pure, and notes the types of their keys, which later
    /// code must allow for. It says whether they compute with NumPy's ints, which may wrap around.
    pub fn prove(
        &self,
        vm: &Interpreter,
        function: &Rc<Function>,
        calls: &[Args<'_>],
    ) -> Result<bool, Rejection> {
        let roots = calls.iter().map(|&args| bind(vm, function, args));
        let roots = roots.collect::<Result<Vec<_>, _>>()?;
        let lowered = vm::deep(|| lower(function, &roots, Ending::Fault));
        lowered
            .map(|(_, interface)| interface.may_wrap())
            .map_err(|refusal| {
                let span = refusal.span;
                Rejection::of(vm, &Reason::of_compiler(refusal, span))
            })
    }

    /// Solves a call. If it is already running, `program` has every function that it can reach.
    pub fn solve(
        &mut self,
        vm: &mut Interpreter,
        function: &Rc<Function>,
        args: Args<'_>,
        program: Option<&[Rc<Function>]>,
    ) -> Verdict<Value> {
        let span = function.written().span;
        let has_code = |code: &Native| Rc::ptr_eq(code.function(), function);
        if program.is_none()
            && !self.compiled.iter().any(has_code)
            && let Ok(slots) = bind(vm, function, args)
            && let Some(value) =
                (self.compiled.iter_mut()).find_map(|code| code.partner_value(function, &slots))
        {
            return Ok(Ok(value));
        }
        let (code, slots) = match self.code_for(vm, function, args) {
            Ok(found) => found,
            Err(rejection) => return Ok(Err(rejection)),
        };
        if program.is_some_and(|program| may_hide_effect(program, code.interface())) {
            let rejection = Rejection::of(vm, &vm::Cause::SideEffects.at(span));
            return Ok(Err(rejection.of_kind(RejectionKind::HiddenEffect)));
        }
        let may_wrap = code.interface().may_wrap();
        let reason = match code.call(&slots) {
            Outcome::Value(value) => return Ok(Ok(value)),
            Outcome::Halted(halt) => return Err(halt.into()),
            Outcome::Interpret(reason) | Outcome::Declined(reason) => reason,
            // An object or a list that the code was not made for.
            Outcome::Unfit => {
                (self.compiled).retain(|code| !Rc::ptr_eq(code.function(), function));
                return self.solve(vm, function, args, program);
            }
        };
        let mut rejection = Rejection::of(vm, &reason);
        if may_wrap && matches!(reason.downcast(), Some(Setback::Fault)) {
            rejection.kind = RejectionKind::Unsupported;
            rejection.message = NumPyTrap::Wraps.to_string();
        }
        // The interpreter is the one to name the states of a cycle.
        if let Some(Setback::Cycle) = reason.downcast()
            && let Err(error) = vm.call_with(&Value::Function(Rc::clone(function)), args)
            && let vm::ErrorKind::Cycle(_) = error.kind()
        {
            (rejection.kind, rejection.message) = (RejectionKind::Cycle, error.to_string());
        }
        Ok(Err(rejection))
    }

    /// Gives `enter` the function, the arguments and the result of each state that some calls reach,
    /// callees first. It says whether that was all of them, within a budget of work, and whether those
    /// arguments are the keys that Python would have.
    pub fn replay(
        vm: &Interpreter,
        (function, calls): (&Rc<Function>, &[Vec<Value>]),
        budget: u64,
        mut enter: impl FnMut(&Rc<Function>, &[Value], &Value),
    ) -> vm::Result<bool> {
        let slots = function.definition().parameters.slots();
        if calls.is_empty() || calls.iter().any(|call| call.len() != slots) {
            return Ok(false);
        }
        let lowered = vm::deep(|| lower(function, calls, Ending::Fault));
        if !lowered.is_ok_and(|(_, interface)| interface.states_are_keys()) {
            return Ok(false);
        }
        let roots = calls.iter().map(|call| (Rc::clone(function), call.clone()));
        let guide = NativeGuide::new(Roster::default(), vm.limits().clone());
        let values = guide.tabulate_to(
            (Ending::Fault, Some(budget)),
            &roots.collect::<Vec<_>>(),
            &mut |account| enter(&account.function, &account.slots, &account.value),
        );
        Ok(values?.is_some())
    }

    fn code_for(
        &mut self,
        vm: &Interpreter,
        function: &Rc<Function>,
        args: Args<'_>,
    ) -> Result<(&mut Native, Vec<Value>), Rejection> {
        let slots = bind(vm, function, args)?;
        self.compiled.retain(|code| !code.interface().is_outdated());
        let mut known = self.compiled.iter();
        let known = known.position(|code| Rc::ptr_eq(code.function(), function));
        if known.is_none() {
            let offer = Offer {
                function,
                arguments: &slots,
                limits: vm.limits(),
            };
            let code = self.compiler.compile_native(&offer, self.notes_reads);
            (self.compiled).push(code.map_err(|reason| Rejection::of(vm, &reason))?);
        }
        let position = known.unwrap_or(self.compiled.len() - 1);
        Ok((&mut self.compiled[position], slots))
    }

    /// The work of each piece of compiled code for each function.
    pub fn reports(&self, vm: &Interpreter) -> Vec<Report> {
        let all = self.compiled.iter().flat_map(Compiled::progress);
        let reports = all.map(|progress| vm::Report {
            shortcuts: progress.shortcuts,
            name: progress.function.written().name.clone(),
            span: progress.function.written().span,
            strategy: progress.strategy,
            states: progress.states,
            reason: progress.reason,
        });
        (reports.map(|report| Report::new(report, vm.sources()))).collect()
    }
}

/// Whether every number in a cache's keys so far is an int, so that no two equal keys differ.
pub fn has_only_int_keys(function: &Function) -> bool {
    let is_plain = |(_, sample): &_| matches!(Types::of(sample), Types::Ints | Types::Words);
    !function.dialect().has_numpy && function.numbers_passed().iter().all(is_plain)
}

/// The parameters of a call, whose types its cache now knows.
fn bind(
    vm: &Interpreter,
    function: &Rc<Function>,
    args: Args<'_>,
) -> Result<Vec<Value>, Rejection> {
    let span = function.written().span;
    let slots = function.bind(args);
    let slots = slots.map_err(|_| Rejection::of(vm, &Reason::of_compiler(Setback::Fault, span)))?;
    function.note_passed(&slots);
    let doubt = function.key_doubt();
    let cause = doubt.map(|doubt| vm::Cause::Cache(function.name().into(), doubt));
    cause.map_or(Ok(slots), |cause| Err(Rejection::of(vm, &cause.at(span))))
}

impl Rejection {
    fn of(vm: &Interpreter, reason: &Reason) -> Self {
        let refusal = reason.downcast::<Refusal>().map(|refusal| &refusal.cause);
        let kind = match (refusal, reason.downcast()) {
            (Some(cause), _) if is_unsupported(cause) => RejectionKind::Unsupported,
            (_, Some(Setback::Fault | Setback::Cycle)) => RejectionKind::Fault,
            _ => RejectionKind::NotCompiled,
        };
        Self {
            kind,
            message: reason.cause.to_string(),
            line: vm.sources().locate(reason.span).line,
        }
    }

    fn of_kind(self, kind: RejectionKind) -> Self {
        Self { kind, ..self }
    }
}

fn is_unsupported(cause: &Cause) -> bool {
    match cause {
        Cause::Call(name) => EFFECTS.split(' ').any(|effect| effect == &**name),
        Cause::Impure | Cause::OuterVariable | Cause::MutableResult | Cause::Unhashable => true,
        Cause::Object(_) | Cause::Attribute(_) | Cause::Identity | Cause::NumPy(_) => true,
        Cause::Statement(_) => true,
        _ => false,
    }
}
