//! Evaluates calls with tags.

use std::rc::Rc;

use subproblem_interpreter::{Args, Result, Value};
use subproblem_syntax::{Argument, Call, ExprKind, Span};

use super::term::Tagged;
use super::walker::Walker;

impl<'a> Walker<'a> {
    pub(super) fn call(&mut self, call: &'a Call, span: Span) -> Result<Tagged> {
        let (callee, receiver) = match &call.callee.kind {
            ExprKind::Attribute(object, name) => {
                let object = self.expr(object)?;
                let callee = self.vm.attribute(&object.value, name);
                (
                    callee.map_err(|error| error.at(call.callee.span))?,
                    Some(object),
                )
            }
            _ => (self.expr(&call.callee)?.value, None),
        };
        let (mut operands, mut keywords) = (Vec::new(), Vec::new());
        for argument in &call.arguments {
            match argument {
                Argument::Keyword(name, value) => {
                    keywords.push((Rc::from(&**name), self.expr(value)?.value))
                }
                Argument::Starred(items) => {
                    let mut items = self.items(items)?;
                    while let Some(item) = self.next(&mut items)? {
                        operands.push(item);
                    }
                }
                _ => operands.push(self.expr(argument.value())?),
            }
        }
        let positional: Vec<Value> = operands
            .iter()
            .map(|operand| operand.value.clone())
            .collect();
        let mark = self.tracer.activation().loose.len();
        let (target, bound) = match &callee {
            Value::Method(method) => (&method.callable, 1),
            other => (other, 0),
        };
        let is_own = matches!(target, Value::Function(_));
        if let Value::Function(function) = target {
            self.tracer.introduce(&self.frame, function);
            self.tracer.pass(bound, std::mem::take(&mut operands), span);
        }
        let value = self.vm.call_with(
            &callee,
            Args {
                positional: &positional,
                keywords: &keywords,
            },
        )?;
        if is_own {
            return Ok(self.result_of_calls(value, mark, span));
        }
        let name = match target {
            Value::Builtin(builtin) => builtin.name,
            Value::Class(class) => &class.name,
            _ => "from",
        };
        if let (Some(list), "append", [item]) = (&receiver, name, &operands[..])
            && let Some(length @ 1..) = list.value.length()
        {
            self.tracer
                .store(&list.value, &(length - 1).into(), item.clone());
        }
        operands.splice(0..0, receiver.filter(|_| bound == 1));
        Ok(self.builtin_result(value, name, operands, mark, span))
    }

    fn builtin_result(
        &self,
        value: Value,
        name: &str,
        operands: Vec<Tagged>,
        mark: usize,
        span: Span,
    ) -> Tagged {
        let made_calls = self.tracer.activation().loose.len() > mark;
        let items = match (name, &operands[..]) {
            ("max" | "min", [_, _, ..]) if !made_calls => Some(operands.clone()),
            // The items of `map(f, xs)` are the calls that the builtin made it make.
            ("max" | "min" | "sum" | "any" | "all", [only])
                if matches!(only.value, Value::Iterator(_)) =>
            {
                let items: Vec<Tagged> = self.tracer.activation().loose[mark..].to_vec();
                let explains = match name {
                    "max" | "min" => items.iter().any(|item| item.value.is(&value)),
                    "sum" => {
                        items
                            .iter()
                            .map(|item| item.value.as_big())
                            .sum::<Option<_>>()
                            == value.as_big()
                    }
                    _ => items.last().is_some_and(|last| last.value.is(&value)),
                };
                explains.then(|| self.tracer.activation().loose.split_off(mark))
            }
            ("max" | "min" | "sum" | "any" | "all", [only]) if !made_calls => {
                self.tagged_items(only, span)
            }
            _ => None,
        };
        match items {
            Some(items) => self.folded(value, name, items, span),
            None => self.gathered(value, name, operands, mark, span),
        }
    }
}
