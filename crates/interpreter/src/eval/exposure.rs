//! The places where a program can see a hand-made memo from outside its function.

use subproblem_syntax::{Argument, Call, Expr, ExprKind, Name, Node, Variable};

use super::{Frame, Located, Operand, Translator};
use crate::Value;
use crate::analysis::{attribute_of, variable_of};
use crate::ops::Found;

impl Translator<'_> {
    pub(super) fn is_memo_name(&self, name: &Name) -> bool {
        self.vm.recurrences.memo_names.contains(name) && self.own_memo.as_ref() != Some(name)
    }

    /// Makes `operand`, which reads a variable or an attribute, fill any memo that it finds.
    pub(super) fn exposing(&mut self, name: Option<&Name>, operand: Operand) -> Operand {
        if !name.is_some_and(|name| self.is_memo_name(name)) {
            return operand;
        }
        self.exposures += 1;
        Operand::new(move |vm, frame| {
            let value = operand.get(vm, frame)?;
            vm.expose(&value)?;
            Ok(value)
        })
    }

    /// The container and the index of a store. One to the function's own memo notes a negative
    /// index at any depth.
    pub(super) fn stored_subscript(&mut self, object: &Expr, index: &Expr) -> (Operand, Operand) {
        if !self.is_in_own_memo(object) {
            return (self.operand(object), self.operand(index));
        }
        let container = match &object.kind {
            ExprKind::Subscript(outer, row) => {
                let ((outer, row), span) = (self.stored_subscript(outer, row), object.span);
                Operand::new(move |vm, frame| {
                    let (outer, row) = (outer.get(vm, frame)?, row.get(vm, frame)?);
                    vm.item(&outer, &row).at(span)
                })
            }
            _ => self.operand(object),
        };
        let index = self.operand(index);
        let index = Operand::new(move |vm, frame| {
            let index = index.get(vm, frame)?;
            vm.recurrences.memo_has_wrapped |= index.as_int().is_some_and(i64::is_negative);
            Ok(index)
        });
        (container, index)
    }

    fn is_in_own_memo(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Subscript(outer, _) => self.is_in_own_memo(outer),
            _ => name_of(expr).is_some_and(|name| self.own_memo.as_ref() == Some(name)),
        }
    }

    fn names_memo(&self, expr: &Expr) -> bool {
        name_of(expr).is_some_and(|name| self.is_memo_name(name))
    }

    /// The argument at `position`. The callee is told of a memo that is passed by name, since that
    /// holder is safe. Handing a memo back to its own function does not show it to the program.
    pub(super) fn argument(&mut self, call: &Call, position: usize) -> Operand {
        let expr = call.arguments[position].value();
        if !self.names_memo(expr) {
            return self.operand(expr);
        }
        self.exposures += 1;
        let (operand, receiver) = (self.unexposed(expr), Receiver::of(call, position));
        Operand::new(move |vm, frame| {
            let value = operand.get(vm, frame)?;
            if !receiver
                .as_ref()
                .is_some_and(|receiver| receiver.owns(frame, &value))
            {
                vm.expose(&value)?;
            }
            vm.recurrences.named_argument = value.address();
            Ok(value)
        })
    }

    fn unexposed(&mut self, expr: &Expr) -> Operand {
        match &expr.kind {
            ExprKind::Name(variable) => self.plain_load(variable, expr.span),
            _ => self.operand(expr),
        }
    }

    /// Ends, with the call, what [`Translator::argument`] has told the callee.
    pub(super) fn forgetting_names(&mut self, call: &Call, operand: Operand) -> Operand {
        if !call.arguments.iter().any(|it| self.names_memo(it.value())) {
            return operand;
        }
        Operand::new(move |vm, frame| {
            let result = operand.get(vm, frame);
            vm.recurrences.named_argument = None;
            result
        })
    }
}

/// The parameter that an argument goes to, of a callee that can be found without running anything.
struct Receiver {
    variable: Variable,
    method: Option<Name>,
    /// The keyword of the argument, if it has one, and its position.
    keyword: Option<Name>,
    position: usize,
}

impl Receiver {
    fn of(call: &Call, position: usize) -> Option<Self> {
        let (variable, method) = match &call.callee.kind {
            ExprKind::Attribute(object, method) => {
                (variable_of(Node::Expr(object))?, Some(method.clone()))
            }
            _ => (variable_of(Node::Expr(&call.callee))?, None),
        };
        let keyword = match &call.arguments[position] {
            Argument::Keyword(name, _) => Some(name.clone()),
            _ => None,
        };
        let is_spread =
            |argument: &Argument| matches!(argument, Argument::Starred(_) | Argument::Keywords(_));
        (!call.arguments.iter().any(is_spread)).then(|| Self {
            variable: variable.clone(),
            method,
            keyword,
            position,
        })
    }

    fn owns(&self, frame: &Frame, memo: &Value) -> bool {
        let found = frame
            .get(&self.variable)
            .and_then(|value| match &self.method {
                Some(method) => value.find_attribute(method),
                None => Some(Found::Plain(value)),
            });
        let (function, bound) = match found {
            Some(Found::Plain(Value::Function(function))) => (function, 0),
            Some(Found::Bound(Value::Function(function), _)) => (function, 1),
            _ => return false,
        };
        let slot = match &self.keyword {
            Some(name) => (function.written().parameters.named())
                .position(|parameter| parameter.name == *name),
            None => Some(bound + self.position),
        };
        slot.is_some_and(|slot| function.takes_back(slot, memo))
    }
}

/// The variable or the attribute that an expression reads.
fn name_of(expr: &Expr) -> Option<&Name> {
    let node = Node::Expr(expr);
    (variable_of(node).map(|variable| &variable.name)).or(attribute_of(node))
}
