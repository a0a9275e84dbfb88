//! Comprehensions and reductions, which run in the enclosing frame.

use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use subproblem_syntax::{BinaryOp, Collection, CompareOp, Comprehension, Expr};
use subproblem_syntax::{Reducer, Reduction, Span};

use super::{Closure, Frame, Located, Operand, Store, Test, Translator};
use crate::{Error, Interpreter, Iter, Members, Result, Table, Value};

struct Clause {
    items: Closure<Iter>,
    target: Store,
    conditions: Vec<Test>,
}

struct Loops {
    clauses: Vec<Clause>,
    fresh_cells: Vec<u32>,
    span: Span,
}

type Round = Result<ControlFlow<()>>;

impl Loops {
    /// Evaluates the outermost iterable.
    fn start(&self, vm: &mut Interpreter, frame: &mut Frame) -> Result<Iter> {
        let items = (self.clauses[0].items)(vm, frame)?;
        for &cell in &self.fresh_cells {
            frame.cells[cell as usize] = Rc::default();
        }
        Ok(items)
    }

    fn each(
        &self,
        vm: &mut Interpreter,
        frame: &mut Frame,
        mut body: impl FnMut(&mut Interpreter, &mut Frame) -> Result<()>,
    ) -> Result<()> {
        let mut items = self.start(vm, frame)?;
        let mut body = |vm: &mut Interpreter, frame: &mut Frame| body(vm, frame).map(Continue);
        let end = run(&self.clauses, &mut items, vm, frame, &mut body);
        end.map(drop).at(self.span)
    }
}

fn run(
    clauses: &[Clause],
    items: &mut Iter,
    vm: &mut Interpreter,
    frame: &mut Frame,
    body: &mut impl FnMut(&mut Interpreter, &mut Frame) -> Round,
) -> Round {
    let (clause, inner) = (&clauses[0], &clauses[1..]);
    'items: while let Some(item) = items.next(vm)? {
        (clause.target)(vm, frame, item)?;
        for condition in &clause.conditions {
            if !condition(vm, frame)? {
                continue 'items;
            }
        }
        let round = match inner.first() {
            None => body(vm, frame)?,
            Some(next) => {
                let mut items = (next.items)(vm, frame)?;
                vm.nested(|vm| run(inner, &mut items, vm, frame, body))?
            }
        };
        if round.is_break() {
            return Ok(Break(()));
        }
    }
    Ok(Continue(()))
}

impl Translator<'_> {
    pub(super) fn iterable(&mut self, expr: &Expr) -> Closure<Iter> {
        let (operand, span) = (self.read_only(expr), expr.span);
        Box::new(move |vm, frame| {
            let iterable = operand.get(vm, frame)?;
            vm.iterate(&iterable).at(span)
        })
    }

    fn loops(&mut self, items: &Comprehension, span: Span) -> Loops {
        let clauses = items.clauses.iter().map(|clause| Clause {
            items: self.iterable(&clause.iterable),
            target: self.target(&clause.target),
            conditions: clause.conditions.iter().map(|it| self.test(it)).collect(),
        });
        Loops {
            clauses: clauses.collect(),
            fresh_cells: items.fresh_cells.clone(),
            span,
        }
    }

    pub(super) fn comprehension(
        &mut self,
        kind: Collection,
        items: &Comprehension,
        span: Span,
    ) -> Operand {
        let (loops, element) = (self.loops(items, span), self.operand(&items.element));
        let key = self.optional(items.key.as_ref());
        match kind {
            Collection::List => Operand::new(move |vm, frame| {
                let mut list = Vec::new();
                loops.each(vm, frame, |vm, frame| {
                    let item = element.get(vm, frame)?;
                    vm.push(&mut list, item)
                })?;
                Ok(Value::list(list))
            }),
            Collection::Set => Operand::new(move |vm, frame| {
                let mut set = Members::default();
                loops.each(vm, frame, |vm, frame| set.insert(element.get(vm, frame)?))?;
                Ok(Value::Set(set.shared()))
            }),
            Collection::Dict => Operand::new(move |vm, frame| {
                let mut dict = Table::default();
                loops.each(vm, frame, |vm, frame| {
                    (dict.insert(key.get(vm, frame)?, element.get(vm, frame)?)).map(drop)
                })?;
                Ok(Value::dict(dict))
            }),
        }
    }

    pub(super) fn reduction(&mut self, reduction: &Reduction, span: Span) -> Operand {
        let (loops, reducer) = (self.loops(&reduction.items, span), reduction.reducer);
        let element = self.operand(&reduction.items.element);
        let initial = reduction.initial.as_ref().map(|it| self.operand(it));
        Operand::new(move |vm, frame| {
            let mut items = loops.start(vm, frame)?;
            let initial = initial.as_ref().map(|it| it.get(vm, frame)).transpose()?;
            let mut result = first_result(reducer, initial.as_ref()).at(span)?;
            let mut body = |vm: &mut Interpreter, frame: &mut Frame| {
                let item = element.get(vm, frame)?;
                fold(vm, reducer, &mut result, item)
            };
            (run(&loops.clauses, &mut items, vm, frame, &mut body).map(drop)).at(span)?;
            result.or(initial).ok_or_else(|| empty(reducer).at(span))
        })
    }
}

fn first_result(reducer: Reducer, initial: Option<&Value>) -> Result<Option<Value>> {
    Ok(match (reducer, initial) {
        (Reducer::Sum, Some(Value::Str(_))) => {
            let message = "sum() can't sum strings [use ''.join(seq) instead]";
            return Err(Error::type_error(message));
        }
        (Reducer::Sum, _) => Some(initial.cloned().unwrap_or(Value::Int(0))),
        (Reducer::Min | Reducer::Max, _) => None,
        (Reducer::Any | Reducer::All, _) => Some(Value::Bool(reducer == Reducer::All)),
    })
}

#[inline(never)]
fn fold(vm: &mut Interpreter, reducer: Reducer, result: &mut Option<Value>, item: Value) -> Round {
    let Some(so_far) = result else {
        *result = Some(item);
        return Ok(Continue(()));
    };
    match reducer {
        Reducer::Sum => *so_far = vm.binary(BinaryOp::Add, so_far, &item)?,
        Reducer::Min if vm.less(&item, so_far)? => *so_far = item,
        Reducer::Max if vm.compare(CompareOp::Gt, &item, so_far)? => *so_far = item,
        Reducer::Any | Reducer::All if vm.truth(&item)? == (reducer == Reducer::Any) => {
            *so_far = Value::Bool(reducer == Reducer::Any);
            return Ok(Break(()));
        }
        _ => {}
    }
    Ok(Continue(()))
}

#[cold]
fn empty(reducer: Reducer) -> Error {
    Error::value_error(format!("{}() arg is an empty sequence", reducer.name()))
}
