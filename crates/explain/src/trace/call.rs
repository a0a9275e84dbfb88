//! Evaluates calls with tags.

use std::rc::Rc;

use subproblem_interpreter::{Args, Result, Value};
use subproblem_syntax::{Argument, Call, ExprKind, Span};

use super::iteration::Generator;
use super::term::{Kind, Tagged};
use super::walker::Walker;

/// The arguments of a call.
#[derive(Default)]
pub struct Operands<'a> {
    pub positional: Vec<Tagged>,
    pub keywords: Vec<(Rc<str>, Tagged)>,
    /// A generator expression that a builtin is to go through. It has a dummy in `positional`.
    pub generator: Option<Generator<'a>>,
}

impl Operands<'_> {
    pub fn of(positional: Vec<Tagged>) -> Self {
        Self {
            positional,
            ..Self::default()
        }
    }

    pub fn keyword(&self, name: &str) -> Option<&Tagged> {
        let mut keywords = self.keywords.iter();
        let found = keywords.find(|(own, _)| **own == *name);
        found.map(|(_, value)| value)
    }
}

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
        let mut operands = Operands::default();
        for (at, argument) in call.arguments.iter().enumerate() {
            match argument {
                Argument::Keyword(name, value) => {
                    let keyword = (Rc::from(&**name), self.expr(value)?);
                    operands.keywords.push(keyword);
                }
                Argument::Starred(items) => {
                    let mut items = self.items(items)?;
                    while let Some(item) = self.next(&mut items)? {
                        operands.positional.push(item);
                    }
                }
                _ => match &argument.value().kind {
                    ExprKind::Generator(function, iterable)
                        if super::builtins::consumes(&callee, call, at) =>
                    {
                        operands.generator = Some(self.generator(function, iterable, span)?);
                        operands.positional.push(Tagged::default());
                    }
                    _ => match self.take_generator(argument.value()) {
                        Some(generator) => {
                            operands.generator = Some(generator);
                            operands.positional.push(Tagged::default());
                        }
                        None => operands.positional.push(self.expr(argument.value())?),
                    },
                },
            }
        }
        if let (ExprKind::Attribute(object, name), Some(list)) = (&call.callee.kind, &receiver)
            && &**name == "sort"
            && let ExprKind::Name(variable) = &object.kind
            && let Some(sorted) = self.sort_in_place(list, &mut operands, span)?
        {
            self.tag(variable.place, sorted);
            return Ok(Tagged::default());
        }
        self.apply(&callee, receiver, operands, span)
    }

    /// Calls anything. `receiver` is the object whose method it is.
    pub(super) fn apply(
        &mut self,
        callee: &Value,
        receiver: Option<Tagged>,
        mut operands: Operands<'a>,
        span: Span,
    ) -> Result<Tagged> {
        if let Some(result) = self.follow_numpy(callee, (receiver.as_ref(), &operands), span)? {
            return Ok(result);
        } else if let Some(result) = self.follow_builtin(callee, &mut operands, span)? {
            return Ok(result);
        }
        let (target, receiver) = match callee {
            Value::Method(method) => {
                let receiver = receiver.unwrap_or_else(|| method.receiver.clone().into());
                (&method.callable, Some(receiver))
            }
            other => (other, None),
        };
        let value_of = |operand: &Tagged| operand.value.clone();
        let positional: Vec<Value> = operands.positional.iter().map(value_of).collect();
        let keywords: Vec<_> = (operands.keywords.iter())
            .map(|(name, value)| (name.clone(), value_of(value)))
            .collect();
        let mut operands = operands.positional;
        operands.splice(0..0, receiver);
        let mark = self.tracer.activation().loose.len();
        if let Value::Function(function) = target {
            self.tracer.introduce(&self.frame, function);
            self.tracer.pass(std::mem::take(&mut operands), span);
        }
        let args = Args {
            positional: &positional,
            keywords: &keywords,
        };
        let value = self.vm.call_with(callee, args)?;
        let name = match target {
            Value::Function(function) => {
                let mut result = self.result_of_calls(value, mark, span);
                // What a helper computes is known here by the call of it.
                if function.written().span.contains(result.origin.text) {
                    (result.origin.text, result.origin.name) = (span, None);
                }
                return Ok(result);
            }
            Value::Builtin(builtin) => builtin.name,
            Value::Class(class) => &class.name,
            _ => "from",
        };
        Ok(match self.carry_tags(name, &operands, &value, span) {
            Some(result) => result,
            None => self.gathered(value, name, operands, mark, span),
        })
    }

    /// Notes the results that are printed, or the test that has just chosen between "Yes" and "No".
    fn note_print(&self, operands: &[Tagged], span: Span) {
        let mut results = operands.to_vec();
        results.retain(|operand| operand.term.is_some());
        let is_fresh = |test: &&Tagged| test.term >= Some(self.tracer.activation().unprinted);
        if let ([], [word], Some(test)) =
            (&results[..], operands, self.tests.last().filter(is_fresh))
            && word.origin.is_literal
        {
            results.push(self.because(word.clone(), vec![test.clone()], span));
        }
        let mut activation = self.tracer.activation();
        activation.unprinted = activation.terms.next_id();
        activation.printed.extend(results);
    }

    /// Keeps the tags of the items that a builtin has only moved. Gives its result, if that is
    /// made of them.
    fn carry_tags(
        &mut self,
        name: &str,
        operands: &[Tagged],
        value: &Value,
        span: Span,
    ) -> Option<Tagged> {
        let items = match (name, operands) {
            ("append", [list, item]) => {
                let last = list.value.length()?.checked_sub(1)?;
                self.tracer.store(&list.value, &last.into(), item.clone());
                return None;
            }
            ("extend", [list, added]) => {
                self.store_at_end(&list.value, added, span);
                return None;
            }
            ("pop", [list]) if self.tracer.watches_tables() => {
                return self
                    .tracer
                    .load(&list.value, &list.value.length()?.into(), value, span);
            }
            ("print" | "write", _) => {
                self.note_print(operands, span);
                return None;
            }
            ("get", [table, key, ..]) => {
                return self.tracer.load(&table.value, &key.value, value, span);
            }
            ("values" | "items", [table]) => self.entries(&table.value, name == "items", span),
            ("reversed" | "iter", [items]) | ("filter", [_, items]) => self.elements(items, span),
            _ => return None,
        };
        let result = self.derive(value.clone(), Kind::Items, items, span);
        result.term.map(|_| result)
    }
}
