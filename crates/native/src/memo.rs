//! The `memo` strategy: the recursion as written, in machine code, on a stack of its own.

#![allow(unsafe_code)]

mod cells;
mod code;
mod emit;
mod machine;
mod procedure;
mod ranges;
mod region;
mod scout;
mod scratch;
mod stack;
mod strips;
mod word;

use std::ptr::NonNull;

use subproblem_limits::{Halt, Limits};
use subproblem_recurrence::{FunctionId, Number, Recurrence, Sequences, Type};

use code::Code;
use machine::Machine;
pub use machine::Oracle;
pub use procedure::Procedure;
pub use stack::release as release_stack;

/// A function with its arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// The function.
    pub function: FunctionId,
    /// The values of its parameters.
    pub arguments: Vec<Number>,
}

/// Why a call gave no value. The states that it finished are kept.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The recurrence faulted, and only the interpreter can say what Python does.
    Fault,
    /// Each of these states needs the next, and the last is the first again.
    Cycle(Vec<State>),
    /// The run must end.
    Halt(Halt),
    /// The budget of work ran out.
    Budget,
}

/// Why a recurrence has no machine code.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// A state or a tuple is too wide.
    #[error("a state or a tuple has too many parts")]
    TooWide,
    /// The run must end.
    #[error(transparent)]
    Halt(Halt),
    /// Cranelift does not know this processor.
    #[error("there is no code generator for this processor: {0}")]
    Processor(String),
    /// Cranelift refused the code.
    #[error("code generation failed: {0}")]
    Generation(Box<cranelift_module::ModuleError>),
}

impl From<cranelift_module::ModuleError> for BuildError {
    fn from(error: cranelift_module::ModuleError) -> Self {
        Self::Generation(Box::new(error))
    }
}

/// A compiled recurrence with the results that it has found so far.
pub struct Memo {
    code: Code,
    machine: OwnedMachine,
    parameters: Vec<Type>,
    result: Type,
}

impl Memo {
    /// Compiles a recurrence.
    pub fn new(recurrence: &Recurrence, limits: &Limits) -> Result<Self, BuildError> {
        let machine = Box::new(Machine::new(recurrence, limits)?);
        let mut machine = OwnedMachine(NonNull::from(Box::leak(machine)));
        let (code, operations) = Code::new(recurrence, &machine.addresses())?;
        machine.get_mut().operations = operations;
        let entry = &recurrence.functions[0];
        Ok(Self {
            code,
            machine,
            parameters: parameter_types(entry),
            result: entry.result,
        })
    }

    /// Calls the first function, for at most `budget` more units of [`Memo::work`].
    pub fn call(&mut self, arguments: &[Number], budget: Option<u64>) -> Result<Number, Stop> {
        self.call_with_oracle(arguments, budget, None)
    }

    /// The same, for code that asks an oracle, which runs on the code's own stack.
    pub fn call_with_oracle(
        &mut self,
        arguments: &[Number],
        budget: Option<u64>,
        oracle: Option<&mut Oracle<'_>>,
    ) -> Result<Number, Stop> {
        let memory = self.machine.get().limits.memory();
        stack::run(memory, |stack| self.enter(arguments, budget, stack, oracle))?
    }

    /// Calls code in which no function calls itself. So it stays on the caller's stack, where the
    /// oracle is at home.
    pub fn call_in_place(
        &mut self,
        arguments: &[Number],
        oracle: &mut Oracle<'_>,
    ) -> Result<Number, Stop> {
        let stack = 0..(&raw const arguments).addr();
        self.enter(arguments, None, stack, Some(oracle))
    }

    /// `stack` is the part of the current stack that the code may use.
    fn enter(
        &mut self,
        arguments: &[Number],
        budget: Option<u64>,
        stack: std::ops::Range<usize>,
        oracle: Option<&mut Oracle<'_>>,
    ) -> Result<Number, Stop> {
        let fits = |(argument, &holds): (&Number, _)| argument.type_of().within(holds);
        if arguments.len() != self.parameters.len()
            || !arguments.iter().zip(&self.parameters).all(fits)
        {
            return Err(Stop::Fault);
        }
        let machine = self.machine.get_mut();
        machine.begin(arguments, budget, stack);
        // SAFETY: this changes only the lifetime, and the field is cleared before the borrow ends.
        machine.oracle = oracle.map(|oracle| unsafe {
            std::mem::transmute::<NonNull<Oracle<'_>>, NonNull<Oracle<'static>>>(oracle.into())
        });
        // SAFETY: the code was generated for this machine, which is alive and not borrowed. Its
        // operands have the parameters' types, and it knows the bounds of this stack.
        let word = unsafe { self.code.enter() };
        let machine = self.machine.get_mut();
        machine.oracle = None;
        word::decode(word, self.result).ok_or_else(|| machine.take_stop())
    }

    /// Forgets every state.
    pub fn forget(&mut self) -> Result<(), Halt> {
        self.machine.get_mut().forget()
    }

    /// The number of states held for all the functions.
    pub fn states(&self) -> u64 {
        self.machine.get().memos.iter().map(|memo| memo.len()).sum()
    }

    /// The number of states held for one function.
    pub fn states_of(&self, function: FunctionId) -> u64 {
        self.machine.get().memos[function.0].len()
    }

    /// Whether the first function's states are in a dense table, not a hashed one.
    pub fn is_dense(&self) -> bool {
        self.machine.get().memos[0].is_dense()
    }

    /// The states entered plus the rounds of loops, over all calls.
    pub fn work(&self) -> u64 {
        self.machine.get().work()
    }

    /// The sequences whose handles are arguments and results.
    pub fn sequences(&mut self) -> &mut Sequences {
        &mut self.machine.get_mut().sequences
    }
}

fn parameter_types(function: &subproblem_recurrence::Function) -> Vec<Type> {
    let parameters = &function.locals[..function.parameters];
    parameters.iter().map(|variable| variable.holds).collect()
}

/// A box that does not claim to be the only pointer, since generated code holds others.
struct OwnedMachine(NonNull<Machine>);

impl OwnedMachine {
    fn get(&self) -> &Machine {
        // SAFETY: the machine lives as long as `self`, and its code runs only under `&mut Memo`.
        unsafe { self.0.as_ref() }
    }

    fn get_mut(&mut self) -> &mut Machine {
        // SAFETY: as in `get`, and `self` is borrowed exclusively.
        unsafe { self.0.as_mut() }
    }

    fn addresses(&mut self) -> machine::Addresses {
        let machine = self.0.as_ptr();
        self.get_mut().addresses(machine)
    }
}

impl Drop for OwnedMachine {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `Box::leak`, and no code runs on the machine after this.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}
