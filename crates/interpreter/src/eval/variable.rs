//! Reading, writing and deleting variables.

use subproblem_syntax::{Place, Span, Variable};

use super::{Closure, Frame, Operand, Store, Translator};
use crate::{Error, ExceptionKind, Interpreter, Value, builtins};

impl Translator<'_> {
    pub(super) fn load(&mut self, variable: &Variable, span: Span) -> Operand {
        let operand = self.plain_load(variable, span);
        self.exposing(Some(&variable.name), operand)
    }

    pub(super) fn plain_load(&mut self, variable: &Variable, span: Span) -> Operand {
        let known = variable.clone();
        let unbound = move |vm: &Interpreter, frame: &Frame| unbound(vm, frame, &known).at(span);
        match variable.place {
            Place::Local(slot) => Operand::Local(
                slot as usize,
                Box::new(move |vm, frame| {
                    (frame.locals[slot as usize].clone()).ok_or_else(|| unbound(vm, frame))
                }),
            ),
            Place::Cell(index) => Operand::new(move |vm, frame| {
                let value = frame.cells[index as usize].borrow().clone();
                value.ok_or_else(|| unbound(vm, frame))
            }),
            Place::Free(index) => Operand::new(move |vm, frame| {
                let value = frame.function.captured[index as usize].borrow().clone();
                value.ok_or_else(|| unbound(vm, frame))
            }),
            Place::Global(id) => {
                let binding = self.vm.global_binding(id);
                Operand::new(move |vm, frame| {
                    binding.borrow().clone().ok_or_else(|| unbound(vm, frame))
                })
            }
        }
    }

    pub(super) fn store(&mut self, variable: &Variable) -> Store {
        match variable.place {
            Place::Local(slot) => Box::new(move |_, frame, value| {
                match (&mut frame.locals[slot as usize], value) {
                    (Some(Value::Int(old)), Value::Int(new)) => *old = new,
                    (old, new) => *old = Some(new),
                }
                Ok(())
            }),
            Place::Global(id) => {
                let binding = self.vm.global_binding(id);
                Box::new(move |_, _, value| {
                    binding.borrow_mut().replace(value);
                    Ok(())
                })
            }
            _ => {
                let variable = variable.clone();
                Box::new(move |_, frame, value| {
                    frame.set(&variable, value);
                    Ok(())
                })
            }
        }
    }

    pub(super) fn unbind(&mut self, variable: &Variable) -> Closure<()> {
        let Variable { name, place } = variable.clone();
        Box::new(move |vm, frame| {
            match place {
                Place::Local(slot) => frame.locals[slot as usize] = None,
                Place::Cell(index) => *frame.cells[index as usize].borrow_mut() = None,
                Place::Free(index) => *frame.function.captured[index as usize].borrow_mut() = None,
                Place::Global(id) => *vm.global_binding(id).borrow_mut() = vm.builtin(&name),
            }
            Ok(())
        })
    }
}

#[cold]
fn unbound(vm: &Interpreter, frame: &Frame, variable: &Variable) -> Error {
    let name = &variable.name;
    let unset = "where it is not associated with a value";
    match variable.place {
        Place::Local(_) | Place::Cell(_) => Error::raise(
            ExceptionKind::UnboundLocalError,
            format!("cannot access local variable '{name}' {unset}"),
        ),
        Place::Free(_) => Error::raise(
            ExceptionKind::NameError,
            format!("cannot access free variable '{name}' {unset} in enclosing scope"),
        ),
        Place::Global(_) => {
            let error = builtins::unknown_name(name);
            if !error.is(ExceptionKind::NameError) {
                return error;
            }
            let code = &frame.function.code;
            let globals = vm.module.globals().iter().zip(&vm.globals);
            let bound = globals.filter_map(|(name, it)| it.borrow().is_some().then_some(name));
            let functions = [&code.syntax].into_iter().chain(&code.enclosing);
            let visible = functions
                .flat_map(|it| {
                    it.locals
                        .iter()
                        .chain(it.cells.iter().map(|cell| &cell.name))
                })
                .chain(bound);
            let mut known: Vec<&str> = visible.map(|name| &**name).collect();
            known.extend(builtins::names().collect::<Vec<_>>());
            error.suggesting(name, known)
        }
    }
}
