//! Call expressions.

use std::cell::Cell;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use subproblem_syntax::{Argument, Call, ExprKind, Name, Span};

use super::expression::entries;
use super::{Frame, Located, Operand, Translator};
use crate::call::Arguments;
use crate::ops::Found;
use crate::{Args, Builtin, Error, Interpreter, Keyword, Result, Value};

enum Passed {
    Positional,
    Starred,
    Keyword(Rc<str>),
    Keywords,
}

/// The place where a method is called, which remembers the built-in one that it found last.
struct MethodSite {
    name: Name,
    span: Span,
    last: Cell<Option<(Discriminant<Value>, &'static Builtin)>>,
}

impl Translator<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Operand {
        let is_positional = |argument| matches!(argument, &Argument::Positional(_));
        if !call.arguments.iter().all(is_positional) {
            return self.general_call(call, span);
        }
        let operands = (0..call.arguments.len()).map(|position| self.argument(call, position));
        let operands: Vec<Operand> = operands.collect();
        match &call.callee.kind {
            ExprKind::Attribute(object, name) => {
                let site = MethodSite {
                    name: name.clone(),
                    span: call.callee.span,
                    last: Cell::new(None),
                };
                method_call(self.operand(object), site, operands, span)
            }
            _ => positional_call(self.operand(&call.callee), operands, span),
        }
    }

    fn general_call(&mut self, call: &Call, span: Span) -> Operand {
        let callee = self.operand(&call.callee);
        let arguments: Vec<(Passed, Operand)> = (call.arguments.iter().enumerate())
            .map(|(position, argument)| {
                let passed = match argument {
                    Argument::Positional(_) => Passed::Positional,
                    Argument::Starred(_) => Passed::Starred,
                    Argument::Keyword(name, _) => Passed::Keyword(Rc::from(&**name)),
                    Argument::Keywords(_) => Passed::Keywords,
                };
                (passed, self.argument(call, position))
            })
            .collect();
        Operand::new(move |vm, frame| {
            let callee = callee.get(vm, frame)?;
            let (mut positional, mut keywords) = (Vec::new(), Vec::new());
            for (passed, operand) in &arguments {
                let value = operand.get(vm, frame)?;
                match passed {
                    Passed::Positional => positional.push(value),
                    Passed::Starred => positional.extend(vm.collect(&value).at(span)?),
                    Passed::Keyword(name) => keywords.push((Rc::clone(name), value)),
                    Passed::Keywords => spread(&value, &mut keywords).at(span)?,
                }
            }
            let args = Args {
                positional: &positional,
                keywords: &keywords,
            };
            vm.call_with(&callee, args).at(span)
        })
    }
}

/// Adds the keyword arguments of `**mapping`.
pub(crate) fn spread(mapping: &Value, keywords: &mut Vec<Keyword>) -> Result<()> {
    for (key, value) in entries(mapping)? {
        let name = (key.as_str()).ok_or_else(|| Error::type_error("keywords must be strings"))?;
        keywords.push((name.into(), value));
    }
    Ok(())
}

/// Short argument lists go in arrays of their exact size, which keeps the native frame small.
fn positional_call(callee: Operand, operands: Vec<Operand>, span: Span) -> Operand {
    fn of_size<const N: usize>(callee: Operand, operands: Vec<Operand>, span: Span) -> Operand {
        Operand::new(move |vm, frame| {
            let callee = callee.get(vm, frame)?;
            let mut arguments = [const { Value::None }; N];
            for (argument, operand) in arguments.iter_mut().zip(&operands) {
                match operand.peek(frame) {
                    Some(number) => *argument = Value::Int(number),
                    None => *argument = operand.get(vm, frame)?,
                }
            }
            vm.call(&callee, &arguments).at(span)
        })
    }
    match operands.len() {
        1 => of_size::<1>(callee, operands, span),
        2 => of_size::<2>(callee, operands, span),
        3 => of_size::<3>(callee, operands, span),
        _ => Operand::new(move |vm, frame| {
            let callee = callee.get(vm, frame)?;
            let mut arguments = Arguments::new();
            append(vm, frame, &operands, &mut arguments)?;
            vm.call(&callee, &arguments).at(span)
        }),
    }
}

fn method_call(object: Operand, site: MethodSite, operands: Vec<Operand>, span: Span) -> Operand {
    Operand::new(move |vm, frame| {
        let object = object.get(vm, frame)?;
        let mut arguments = Arguments::new();
        let callee = site.find(vm, object, &mut arguments)?;
        append(vm, frame, &operands, &mut arguments)?;
        vm.call(&callee, &arguments).at(span)
    })
}

#[inline]
fn append(
    vm: &mut Interpreter,
    frame: &mut Frame,
    operands: &[Operand],
    arguments: &mut Arguments,
) -> Result<()> {
    for operand in operands {
        arguments.push(operand.get(vm, frame)?);
    }
    Ok(())
}

impl MethodSite {
    /// What to call. A receiver goes into `arguments`, so no bound method is made.
    #[inline(never)]
    fn find(
        &self,
        vm: &mut Interpreter,
        object: Value,
        arguments: &mut Arguments,
    ) -> Result<Value> {
        let kind = discriminant(&object);
        if let Some((_, builtin)) = self.last.get().filter(|(known, _)| *known == kind) {
            arguments.push(object);
            return Ok(Value::Builtin(builtin));
        }
        match object.find_attribute(&self.name) {
            Some(Found::Bound(callable, receiver)) => {
                let has_one_class = matches!(
                    object,
                    Value::List(_)
                        | Value::Str(_)
                        | Value::Set(_)
                        | Value::FrozenSet(_)
                        | Value::Deque(_)
                        | Value::Int(_)
                );
                if let (true, Value::Builtin(builtin)) = (has_one_class, &callable) {
                    self.last.set(Some((kind, builtin)));
                }
                arguments.push(receiver);
                Ok(callable)
            }
            found => (vm.finish_attribute(found, &object, &self.name)).at(self.span),
        }
    }
}
