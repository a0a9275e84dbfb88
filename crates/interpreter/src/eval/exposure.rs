//! The places where a program can see a hand-made memo from outside its function.

use subproblem_syntax::{Call, Expr, ExprKind, Name, Node};

use super::{Located, Operand, Translator};
use crate::analysis::{attribute_of, variable_of};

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

    /// An argument. The callee is told of a memo that is passed by name, since that holder is safe.
    pub(super) fn argument(&mut self, expr: &Expr) -> Operand {
        let operand = self.operand(expr);
        if !self.names_memo(expr) {
            return operand;
        }
        Operand::new(move |vm, frame| {
            let value = operand.get(vm, frame)?;
            vm.recurrences.named_argument = value.address();
            Ok(value)
        })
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

/// The variable or the attribute that an expression reads.
fn name_of(expr: &Expr) -> Option<&Name> {
    let node = Node::Expr(expr);
    (variable_of(node).map(|variable| &variable.name)).or(attribute_of(node))
}
