//! Joins lowering to native code, behind the interpreter's seam.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use subproblem_explain::guide::Guide;
use subproblem_interpreter::seam::{
    Compiled, Compiler, Eagerness, Offer, Outcome, Progress, Sweep,
};
use subproblem_interpreter::{
    Function, Interpreter, Memoisation, Reason, Shortcut, Strategy, Value, deep,
};
use subproblem_limits::{Halt, Limits};
use subproblem_lowering::{Ending, Interface, lower};
use subproblem_native::{self as native, Policy, Runner};
use subproblem_recurrence::{Extremum, Floats, FunctionId, Number};
use subproblem_syntax::Span;

use crate::embedding::note_reads;
use crate::guide::NativeGuide;

/// How often one recurrence is lowered again for arguments that its code does not take.
const MAX_WIDENINGS: usize = 8;

/// Has `vm` compile its recurrences with the strategy that the options allow.
pub(crate) fn install(vm: &mut Interpreter, options: &crate::Options) -> Option<Box<dyn Guide>> {
    let eagerness = match options.strategy {
        Some(crate::Strategy::Interpret) => return None,
        Some(_) => Eagerness::AtOnce,
        None => Eagerness::WhenWorthwhile,
    };
    let compiler = NativeCompiler::new(options);
    let guide = NativeGuide::new(compiler.2.clone(), vm.limits().clone());
    vm.set_compiler(Box::new(compiler), eagerness);
    vm.set_loop_compiler(
        Box::new(crate::loops::NativeLoops::new(options.tuning)),
        eagerness,
    );
    Some(Box::new(guide))
}

pub(crate) struct NativeCompiler(Policy, Floats, Roster);

/// The compiled code that an interpreter still holds, and so whose data is as it was.
#[derive(Clone, Default)]
pub(crate) struct Roster(Rc<RefCell<Vec<Weak<RefCell<Native>>>>>);

impl Roster {
    pub fn find(&self, function: &Rc<Function>) -> Option<Rc<RefCell<Native>>> {
        let all = self.0.borrow();
        let mut held = all.iter().filter_map(Weak::upgrade);
        held.find(|native| Rc::ptr_eq(native.borrow().function(), function))
    }
}

/// Compiled code that is on a [`Roster`].
struct Enrolled(Rc<RefCell<Native>>);

impl Compiled for Enrolled {
    fn call(&mut self, arguments: &[Value]) -> Outcome {
        self.0.borrow_mut().call(arguments)
    }

    fn sweep(&mut self, sweep: &Sweep) -> Result<Option<Value>, Halt> {
        let Code {
            runner, interface, ..
        } = &mut self.0.borrow_mut().code;
        let mut words = |corner: &[Value]| {
            let mut words = Vec::new();
            interface
                .arguments(corner, runner.sequences(), &mut words)
                .map(|()| words)
        };
        let (Some(first), Some(last)) = (words(&sweep.corners[0]), words(&sweep.corners[1])) else {
            return Ok(None);
        };
        if !interface.gives_plain_numbers() {
            return Ok(None);
        }
        let extremum = if sweep.is_max {
            Extremum::Max
        } else {
            Extremum::Min
        };
        let best = runner.sweep([&first, &last], extremum)?;
        Ok(best.and_then(|best| interface.result(best, runner.sequences())))
    }

    fn may_add_keys(&self) -> bool {
        self.0.borrow().code.interface.may_add_keys()
    }

    fn progress(&self) -> Vec<Progress> {
        self.0.borrow().progress()
    }
}

impl NativeCompiler {
    pub fn new(options: &crate::Options) -> Self {
        Self(
            Policy {
                highest: match options.strategy {
                    Some(crate::Strategy::Interpret | crate::Strategy::Memo) => {
                        native::Strategy::Memo
                    }
                    _ => native::Strategy::Jump,
                },
                insists: options.strategy.is_some(),
                keeps_to_words: false,
                tuning: options.tuning,
            },
            options.floats,
            Roster::default(),
        )
    }

    pub fn compile_native(&self, offer: &Offer<'_>, notes_reads: bool) -> Result<Native, Reason> {
        let request = Request {
            function: Rc::clone(offer.function),
            roots: vec![offer.arguments.to_vec()],
            ending: Ending::Fault,
            policy: self.0,
            floats: self.1,
            notes_reads,
            limits: offer.limits.clone(),
        };
        Ok(Native {
            code: request.compile()?,
            request,
            earlier: Vec::new(),
        })
    }
}

impl Compiler for NativeCompiler {
    fn compile(&mut self, offer: &Offer<'_>) -> Result<Box<dyn Compiled>, Reason> {
        let native = Rc::new(RefCell::new(self.compile_native(offer, false)?));
        let mut roster = self.2.0.borrow_mut();
        roster.retain(|held| held.strong_count() > 0);
        roster.push(Rc::downgrade(&native));
        Ok(Box::new(Enrolled(native)))
    }
}

/// Why code that was compiled gives no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Setback {
    #[error("it is given too many kinds of argument")]
    TooManyKinds,
    #[error("its strings or tuples take too much memory")]
    SequencesTooLarge,
    #[error("a state depends on itself")]
    Cycle,
    #[error("its memo outgrew the memory limit")]
    MemoTooLarge,
    #[error("a number outgrew 64 bits, or a step failed")]
    Fault,
    #[error("it makes a call that only the interpreter could answer")]
    Unanswered,
    #[error("it leaves a NaN in a variable or a container, and a copy would be another object")]
    Nan,
    #[error("its data has no compiled form")]
    NoForm,
}

/// What is to be compiled.
struct Request {
    function: Rc<Function>,
    /// One call for each kind of arguments that has been seen.
    roots: Vec<Vec<Value>>,
    ending: Ending,
    policy: Policy,
    floats: Floats,
    /// Whether it runs top-down, and notes what it reads of NumPy's arrays.
    notes_reads: bool,
    limits: Limits,
}

struct Code {
    runner: Runner,
    interface: Interface,
    /// The arguments of the latest call. Their memory is used again.
    numbers: Vec<Number>,
}

pub(crate) struct Native {
    request: Request,
    code: Code,
    /// The work of code that has been replaced.
    earlier: Vec<Progress>,
}

impl Request {
    fn compile(&self) -> Result<Code, Reason> {
        deep(|| {
            let (mut recurrence, interface) = lower(&self.function, &self.roots, self.ending)
                .map_err(|refusal| Reason::of_compiler(refusal.clone(), refusal.span))?;
            recurrence.floats = self.floats;
            let policy = Policy {
                keeps_to_words: interface.may_wrap(),
                highest: if self.notes_reads {
                    native::Strategy::Memo
                } else {
                    self.policy.highest
                },
                ..self.policy
            };
            let rows = self.notes_reads.then(|| interface.packed_rows().to_vec());
            let mut functions = interface.functions().iter();
            let is_lasting = functions.any(|it| it.memoisation() != Memoisation::Cache);
            let oracle = rows.map(|rows| note_reads(&mut recurrence, rows, is_lasting));
            let mut runner =
                Runner::new(recurrence, policy, &self.limits).map_err(|error| self.blame(error))?;
            runner.set_oracle(oracle);
            Ok(Code {
                runner,
                interface,
                numbers: Vec::new(),
            })
        })
    }

    /// A reason that blames the function as a whole.
    fn blame(&self, cause: impl std::error::Error + 'static) -> Reason {
        Reason::of_compiler(cause, self.function.written().span)
    }

    /// Whether each argument is one that was offered, or can't change.
    fn is_frozen(&self, arguments: &[Value]) -> bool {
        let mut pairs = arguments.iter().zip(&self.roots[0]);
        pairs.all(|(argument, offered)| argument.is(offered) || is_immutable(argument))
    }
}

impl Native {
    pub fn function(&self) -> &Rc<Function> {
        &self.request.function
    }

    pub fn interface(&self) -> &Interface {
        &self.code.interface
    }

    /// The result of a function that this one calls, if their table has it already.
    pub fn partner_value(&mut self, function: &Rc<Function>, slots: &[Value]) -> Option<Value> {
        let Code {
            runner, interface, ..
        } = &mut self.code;
        let partner = interface.partner(function)?;
        let ints = slots.iter().map(|slot| match *slot {
            Value::Int(int) => Some(Number::Int(int)),
            _ => None,
        });
        let value = runner.partner_value(partner, &ints.collect::<Option<Vec<_>>>()?)?;
        interface.result(value, runner.sequences())
    }

    pub fn runner(&mut self) -> &mut Runner {
        &mut self.code.runner
    }

    /// The calls and the ending that its code was made for.
    pub fn lowered_for(&self) -> (Vec<Vec<Value>>, Ending) {
        (self.request.roots.clone(), self.request.ending)
    }

    /// Solves a call that the code does not take, with new code that takes the earlier ones too.
    fn widen(&mut self, arguments: &[Value]) -> Outcome {
        if !self.request.is_frozen(arguments) {
            return Outcome::Unfit;
        }
        if self.request.roots.len() > MAX_WIDENINGS {
            return Outcome::Declined(self.request.blame(Setback::TooManyKinds));
        }
        self.request.roots.push(arguments.to_vec());
        self.call_new_code(arguments)
    }

    fn call_new_code(&mut self, arguments: &[Value]) -> Outcome {
        match self.request.compile() {
            Ok(code) => {
                self.earlier = self.progress();
                self.code = code;
                self.call(arguments)
            }
            Err(reason) => Outcome::Declined(reason),
        }
    }
}

impl Compiled for Native {
    fn call(&mut self, arguments: &[Value]) -> Outcome {
        let Code {
            runner,
            interface,
            numbers,
        } = &mut self.code;
        if (interface.arguments(arguments, runner.sequences(), numbers)).is_none() {
            return self.widen(arguments);
        }
        let is_undecorated = self.request.function.memoisation() == Memoisation::Automatic;
        let plenty = self.request.limits.memory() / 8;
        let value = match runner.call(numbers) {
            native::Outcome::Number(result) => (interface.result(result, runner.sequences()))
                .or_else(|| {
                    interface.traced_result(
                        (numbers, result),
                        &mut |state| match runner.call(state) {
                            native::Outcome::Number(value) => Some(value),
                            _ => None,
                        },
                    )
                }),
            native::Outcome::Big(result) => Some(result.into()),
            // Only dropping the code gives their memory to the interpreter.
            native::Outcome::Fault if runner.sequences().bytes() > plenty => {
                return Outcome::Declined(self.request.blame(Setback::SequencesTooLarge));
            }
            native::Outcome::Fault if interface.has_open_end() => {
                self.request.ending = Ending::None;
                return self.call_new_code(arguments);
            }
            native::Outcome::Fault => None,
            native::Outcome::Cycle(_) => {
                return Outcome::Interpret(self.request.blame(Setback::Cycle));
            }
            // The program asked for no memo, so it may well run within the limit without one.
            native::Outcome::Halt(Halt::Memory) if is_undecorated => {
                return Outcome::Declined(self.request.blame(Setback::MemoTooLarge));
            }
            native::Outcome::Halt(halt) => return Outcome::Halted(halt),
        };
        let Some(value) = value else {
            return Outcome::Interpret(self.request.blame(Setback::Fault));
        };
        interface.add_missing_keys(runner.sequences());
        Outcome::Value(value)
    }

    fn progress(&self) -> Vec<Progress> {
        let of_function = |(index, function): (usize, &Rc<Function>)| {
            let report = self.code.runner.report(FunctionId(index));
            let mut earlier = self.earlier.iter();
            let earlier = earlier.find(|it| Rc::ptr_eq(&it.function, function));
            let shortcut = |taken: native::Shortcut| Shortcut {
                name: taken.name,
                span: (taken
                    .origin
                    .and_then(|origin| self.code.interface.loop_span(origin)))
                .unwrap_or(function.definition().span),
                splits: taken.splits,
                before: taken.before,
                after: taken.after,
            };
            Progress {
                shortcuts: report.shortcuts.into_iter().map(shortcut).collect(),
                function: Rc::clone(function),
                strategy: match report.strategy {
                    native::Strategy::Memo => Strategy::Memo,
                    native::Strategy::Table => Strategy::Table,
                    native::Strategy::Jump => Strategy::Jump,
                },
                states: report.states + earlier.map_or(0, |it| it.states),
                reason: (report.reason).map(|reason| {
                    let span = reason.origin().map(|[start, end]| Span { start, end });
                    Reason::of_compiler(reason, span.unwrap_or(function.written().span))
                }),
            }
        };
        let functions = self.code.interface.functions().iter();
        functions.enumerate().map(of_function).collect()
    }
}

fn is_immutable(value: &Value) -> bool {
    match value {
        Value::Tuple(items) => deep(|| items.iter().all(is_immutable)),
        Value::Str(_) | Value::Big(_) => true,
        _ => value.address().is_none() || value.as_numpy_number().is_some(),
    }
}
