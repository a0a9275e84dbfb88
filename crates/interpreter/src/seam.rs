//! The one way in which a recurrence leaves the interpreter.
//!
//! **The interpreter promises** that everything reachable from an [`Offer`] is frozen for as long
//! as the [`Compiled`] made from it is called: its arguments, the variables that its functions
//! mention, and whatever those hold. A compiler may read them whenever it is running, and keep
//! them. When any of it changes, or a cache is cleared, the `Compiled` is dropped unasked, and the
//! interpreter itself sees to what Python's caches would still hold. Every cache that is reachable
//! holds only entries that agree with the frozen data.
//!
//! **The compiler promises** that [`Outcome::Value`] is what Python would return, in value and
//! type, and that Python would have changed nothing on the way but its caches. So it declines or
//! faults at a store to outer data and at input or output. The one change that it may make, before
//! it returns, is to add the keys that Python would have added to a `defaultdict`.
//! Under `@cache`, `f(1, 0)` and `f(True, 0)` share an entry, so it must also step aside where the
//! type of such an argument could reach a result.

use std::rc::Rc;

use subproblem_limits::{Halt, Limits};

use crate::{Function, Reason, Shortcut, Strategy, Value};

/// Turns recurrences into something faster than the interpreter.
pub trait Compiler {
    /// Prepares to solve calls like the one offered. A refusal stands until the data changes.
    fn compile(&mut self, offer: &Offer<'_>) -> Result<Box<dyn Compiled>, Reason>;
}

/// A recurrence, and the first call to be solved.
///
/// [`Function::definition`] gives the code of it and of the functions that it calls,
/// [`Function::variable`] their captured and global values, and [`Value::peek_attribute`] `self.x`.
pub struct Offer<'a> {
    /// The function that is called.
    pub function: &'a Rc<Function>,
    /// The value of each parameter, in slot order, with `self` and defaults filled in.
    pub arguments: &'a [Value],
    /// The limits of the run.
    pub limits: &'a Limits,
}

/// A recurrence that is ready to run, with whatever it remembers between calls.
pub trait Compiled {
    /// Solves one call of the offered function. `arguments` are as in [`Offer::arguments`].
    ///
    /// A mutable argument is frozen only if it was reachable from the offer.
    fn call(&mut self, arguments: &[Value]) -> Outcome;

    /// The least or the greatest result of a box of calls, unless they must be made one by one.
    fn sweep(&mut self, _: &Sweep) -> Result<Option<Value>, Halt> {
        Ok(None)
    }

    /// Whether a call may add keys to a `defaultdict`.
    fn may_add_keys(&self) -> bool {
        false
    }

    /// The work done in all calls so far, for each memoised function, the offered one first.
    fn progress(&self) -> Vec<Progress>;
}

/// The `min` or the `max` of a function over a box of ints.
pub struct Sweep {
    /// The arguments of the first call and of the last, which differ only in the loop variables.
    pub corners: [Vec<Value>; 2],
    /// The positions of the loop variables among those, outermost first.
    pub loops: Vec<usize>,
    /// Whether it is the `max`.
    pub is_max: bool,
}

impl Sweep {
    /// The number of values of the loop variable at a position.
    pub(crate) fn side(&self, slot: usize) -> i64 {
        let [first, last] = [0, 1].map(|end| self.corners[end][slot].as_int().unwrap_or(0));
        last.saturating_sub(first).saturating_add(1)
    }
}

/// The end of one compiled call.
pub enum Outcome {
    /// The answer.
    Value(Value),
    /// These arguments don't fit this code, as when one that was taken for a constant differs.
    /// The code is dropped and the function is offered afresh.
    Unfit,
    /// This call must be interpreted, after a fault, a cycle or an overflow. The calls nested in
    /// it are not offered, but later ones may be.
    Interpret(Reason),
    /// No call can be solved. The code is dropped, as if [`Compiler::compile`] had refused.
    Declined(Reason),
    /// The run has reached a limit.
    Halted(Halt),
}

/// What compiled code has done for one function.
pub struct Progress {
    /// The function.
    pub function: Rc<Function>,
    /// The strategy that gave the answers.
    pub strategy: Strategy,
    /// The states or cells solved.
    pub states: u64,
    /// What kept it from a higher strategy.
    pub reason: Option<Reason>,
    /// The shortcuts that its tables took.
    pub shortcuts: Vec<Shortcut>,
}

/// When recurrences are offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eagerness {
    /// At the first call, however small.
    AtOnce,
    /// Once interpreting has taken about as long as compiling would.
    WhenWorthwhile,
}
