//! The seam through which compiled code says how many states were solved, far faster than they can
//! be traced. It knows no names: those come from tracing a few states with the same signature.

use std::rc::Rc;

use subproblem_interpreter::{Function, Result, Value};
use subproblem_syntax::Name;

/// How compiled code solved one state.
#[derive(Clone)]
pub struct Account {
    /// The recurrence.
    pub function: Rc<Function>,
    /// Its arguments, as [`Function::offered`] gives them.
    pub slots: Vec<Value>,
    /// Its result.
    pub value: Value,
    /// What it has in common with the other states that took its option, if that is known.
    pub signature: Option<Signature>,
    /// The function's loop variables, as they were when the result was computed. Those that had no
    /// part in it hold anything.
    pub variables: Vec<(Name, Value)>,
    /// For a probe, the arguments at each place where the function calls itself, likewise.
    pub calls: Vec<Vec<Value>>,
}

/// The places in a function through which a result came.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Signature {
    /// They are only compared.
    pub places: u64,
    /// Whether the result was computed from a call.
    pub is_from_call: bool,
    /// Whether a tie goes to the option that the tracer lists first.
    pub takes_first_of_tie: bool,
}

/// A call from outside: a recurrence and its slots.
pub type Root = (Rc<Function>, Vec<Value>);

/// Compiled code that gives accounts.
pub trait Guide {
    /// Solves the roots afresh, and gives the account of each state that they reach, callees first.
    /// The values of the roots come last, unless it could not finish.
    fn tabulate(
        &mut self,
        roots: &[Root],
        visit: &mut dyn FnMut(&Account),
    ) -> Result<Option<Vec<Value>>>;

    /// The account of one state, from the values that compiled code already has for its callees.
    /// There is none for a state that has been probed before.
    fn probe(&mut self, function: &Rc<Function>, slots: &[Value]) -> Result<Option<&Account>>;

    /// The loop variables in the first round that gives a state its value, as in an [`Account`].
    fn winner(
        &mut self,
        function: &Rc<Function>,
        slots: &[Value],
        value: &Value,
    ) -> Result<Option<Vec<Value>>>;
}
