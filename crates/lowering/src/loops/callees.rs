//! A loop's calls of recurrences.
//!
//! The recurrence is not lowered with the loop: it keeps its own code, strategy and cache. The loop
//! gets a memoised function that only asks the interpreter, so each distinct call is asked once.

use std::rc::Rc;

use subproblem_interpreter::Function;
use subproblem_recurrence::{
    self as ir, Builtin, Expr, FunctionId, Local, Statement, Type, Variable,
};

use crate::calls::Arguments;
use crate::facts::{Facts, Meeting};
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::Term;

/// A recurrence, as it is called with some number of positional arguments.
pub(super) struct Callee {
    function: Rc<Function>,
    arguments: usize,
}

/// A callee once lowering has ended.
pub(super) struct Signature {
    pub(super) function: Rc<Function>,
    /// The number of words and the shape of each argument.
    pub(super) parameters: Vec<(usize, Shape)>,
}

impl Facts {
    /// The shape of each argument of a callee. The loop itself is function zero.
    fn callee_parameters(&self, function: usize) -> Vec<Shape> {
        let slots = 0..self.outer.callees[function - 1].arguments;
        slots
            .map(|slot| self.shape(Meeting::Parameter { function, slot }))
            .collect()
    }

    pub(super) fn signatures(&self) -> Vec<Signature> {
        let callees = (1..).zip(&self.outer.callees).map(|(function, callee)| {
            let shapes = self.callee_parameters(function).into_iter();
            Signature {
                function: Rc::clone(&callee.function),
                parameters: shapes.map(|shape| (shape.words().len(), shape)).collect(),
            }
        });
        callees.collect()
    }

    /// What a recurrence is taken to return: ints, until it has been seen to return more.
    pub(super) fn result_of(&self, function: &Function) -> Type {
        let seen = self.outer.lessons.results.iter();
        let seen = seen.filter(|(id, _)| *id == function.written().id);
        seen.map(|&(_, of)| of)
            .reduce(|all, of| all | of)
            .unwrap_or(Type::INT)
    }

    /// The functions that stand for the callees.
    pub(super) fn stand_ins(&self) -> Result<Vec<ir::Function>, Cause> {
        let stand_in = |(index, callee): (usize, &Callee)| {
            let shapes = self.callee_parameters(index + 1);
            if shapes
                .iter()
                .any(|shape| shape.is_ambiguous() || !shape.is_exact())
            {
                return Err(Cause::EqualArguments);
            } else if shapes.iter().any(Shape::has_object) {
                return Err(Cause::Call(callee.function.name().into()));
            }
            let words = shapes.iter().flat_map(Shape::words);
            let locals: Vec<_> = words
                .map(|holds| Variable {
                    name: String::new(),
                    holds,
                })
                .collect();
            let result = self.result_of(&callee.function);
            let operands = (0..locals.len()).map(|index| Expr::Local(Local(index)));
            let ask = Expr::Builtin(
                Builtin::Ask(FunctionId(index + 1), result),
                operands.collect(),
            );
            Ok(ir::Function {
                name: callee.function.name().to_owned(),
                parameters: locals.len(),
                locals,
                result,
                body: vec![Statement::Return(ask)],
            })
        };
        self.outer
            .callees
            .iter()
            .enumerate()
            .map(stand_in)
            .collect()
    }
}

impl Lowerer<'_> {
    pub fn call_from_loop(&mut self, function: &Rc<Function>, arguments: Arguments) -> Lower<Term> {
        let is_unfit = (self.facts.outer.lessons.unfit).contains(&function.written().id);
        if is_unfit
            || !self
                .running
                .is_some_and(|running| running.can_call(function))
        {
            // An `if` around it is no reason to think that it is rare.
            let guards = std::mem::take(&mut self.guards);
            let left = self.refuse(Cause::Call(function.name().into()));
            self.guards = guards;
            return Err(left);
        }
        let arguments = self.positional(arguments, function.name())?;
        // An inner function that calls itself is freed with its frame only if nothing else has it.
        self.facts.outer.is_for_one_run |= !function.written().captures.is_empty();
        let callees = &mut self.facts.outer.callees;
        let known = callees.iter().position(|callee| {
            Rc::ptr_eq(&callee.function, function) && callee.arguments == arguments.len()
        });
        let id = 1 + known.unwrap_or_else(|| {
            let (function, arguments) = (Rc::clone(function), arguments.len());
            callees.push(Callee {
                function,
                arguments,
            });
            callees.len() - 1
        });
        let arguments: Vec<_> = arguments
            .into_iter()
            .map(|argument| self.settle(argument))
            .collect();
        let mut words = Vec::new();
        for (slot, argument) in arguments.into_iter().enumerate() {
            let meeting = Meeting::Parameter { function: id, slot };
            words.extend(
                self.hand_over(meeting, argument)?
                    .into_iter()
                    .map(|word| word.expr),
            );
        }
        let result = Scalar::new(
            Expr::Call(FunctionId(id), words),
            self.facts.result_of(function),
        );
        Ok(self.keep("", result).into())
    }
}
