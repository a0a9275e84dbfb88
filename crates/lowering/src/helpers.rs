//! Undecorated helpers that are recursive only by way of a cached function, such as the value
//! `q(state, action)` of a decision. Python runs one afresh at each call, so it may be inlined.

use std::rc::Rc;

use subproblem_interpreter::{Function, Memoisation};

use crate::calls::{Arguments, closure_of};
use crate::lowerer::{Lower, Lowerer};
use crate::term::Term;

#[derive(Default)]
pub struct Helpers {
    /// Those that are being inlined.
    open: Vec<Rc<Function>>,
    /// Those that have been found to reach themselves with no cache between.
    recursive: Vec<Rc<Function>>,
}

fn includes(functions: &[Rc<Function>], wanted: &Rc<Function>) -> bool {
    functions
        .iter()
        .any(|function| Rc::ptr_eq(function, wanted))
}

impl Lowerer<'_> {
    /// Whether a memo would only add a dimension to the table. A helper with no more parameters than
    /// its cached caller may well be shared between states, and keeps its memo, unless it is given a float.
    pub fn is_mere_helper(&self, callee: &Rc<Function>, arguments: &Arguments) -> bool {
        let is_real = |term: &Term| matches!(term, Term::Number(it) if !it.of.is_integral());
        let caller = &self.facts.functions[self.function];
        let width = |function: &Function| function.definition().parameters.slots();
        callee.memoisation() == Memoisation::Automatic
            && caller.memoisation() == Memoisation::Cache
            && (width(callee) > width(caller) || arguments.positional.iter().any(is_real))
            && !includes(&self.facts.helpers.recursive, callee)
    }

    pub fn inline_helper(&mut self, helper: &Rc<Function>, arguments: Arguments) -> Lower<Term> {
        if includes(&self.facts.helpers.open, helper) {
            self.facts.helpers.recursive.push(Rc::clone(helper));
            self.facts.has_grown = true;
            return Err(self.fault());
        }
        self.facts.helpers.open.push(Rc::clone(helper));
        let result = self.inline(&closure_of(helper), arguments);
        self.facts.helpers.open.pop();
        result
    }
}
