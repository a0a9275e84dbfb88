//! Comprehensions and reductions, which run in the enclosing frame.

use std::mem::take;
use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use subproblem_syntax::{BinaryOp, Collection, CompareOp, Comprehension, Expr};
use subproblem_syntax::{Reducer, Reduction, Span};

use super::hot::HotLoop;
use super::iterable::{Items, Iterable};
use super::spelled_out::{self, Consumer};
use super::{Closure, Frame, Located, Operand, Store, Test, Translator};
use crate::loops::Head;
use crate::{Error, Interpreter, Iter, Members, Result, Summation, Table, Value};

struct Clause {
    target: Store,
    conditions: Vec<Test>,
    /// The next clause, with its iterable.
    inner: Option<(Closure<Iter>, Box<Clause>)>,
}

struct Loops {
    outermost: Iterable,
    clause: Clause,
    hot: Box<HotLoop>,
    fresh_cells: Vec<u32>,
    span: Span,
}

type Round = Result<ControlFlow<()>>;

/// A comprehension's result so far.
trait Partial {
    /// What compiled code is to add to, if it can start yet.
    fn lend(&mut self) -> Option<Value>;

    /// Takes in what compiled code has made of that. `is_decided` if it stopped early.
    fn take_back(&mut self, lent: Value, is_decided: bool);
}

impl Loops {
    /// Evaluates the outermost iterable.
    fn start(&self, vm: &mut Interpreter, frame: &mut Frame) -> Result<Box<Items>> {
        let items = self.outermost.start(vm, frame)?;
        for &cell in &self.fresh_cells {
            frame.cells[cell as usize] = Rc::default();
        }
        Ok(items)
    }

    /// Runs `body` for each item, until it breaks.
    fn each<P: Partial>(
        &self,
        vm: &mut Interpreter,
        frame: &mut Frame,
        items: &mut Items,
        partial: &mut P,
        body: impl Fn(&mut Interpreter, &mut Frame, &mut P) -> Round,
    ) -> Result<()> {
        let mut clock = vm.work();
        loop {
            if self.hot.is_due(vm, &mut clock) {
                if self.offer(vm, frame, items, partial)?.is_break() {
                    return Ok(());
                }
                clock = vm.work();
            }
            let Some(item) = items.next(vm).at(self.span)? else {
                return Ok(());
            };
            let mut body = |vm: &mut Interpreter, frame: &mut Frame| body(vm, frame, partial);
            let round = self.clause.run(item, vm, frame, &mut body);
            if round.at(self.span)?.is_break() {
                return Ok(());
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn offer(
        &self,
        vm: &mut Interpreter,
        frame: &mut Frame,
        items: &mut Items,
        partial: &mut dyn Partial,
    ) -> Round {
        let Some(mut lent) = partial.lend() else {
            return Ok(Continue(()));
        };
        let is_decided = self.hot.offer_for(vm, frame, items, &mut lent)?.is_some();
        partial.take_back(lent, is_decided);
        Ok(if is_decided { Break(()) } else { Continue(()) })
    }

    /// A container that `add` has been called on for each item.
    fn collect<P: Partial + Default>(
        &self,
        vm: &mut Interpreter,
        frame: &mut Frame,
        add: impl Fn(&mut Interpreter, &mut Frame, &mut P) -> Result<()>,
    ) -> Result<P> {
        let (mut items, mut container) = (self.start(vm, frame)?, P::default());
        self.each(
            vm,
            frame,
            &mut items,
            &mut container,
            |vm, frame, container| add(vm, frame, container).map(Continue),
        )?;
        Ok(container)
    }
}

impl Clause {
    #[inline]
    fn run(
        &self,
        item: Value,
        vm: &mut Interpreter,
        frame: &mut Frame,
        body: &mut impl FnMut(&mut Interpreter, &mut Frame) -> Round,
    ) -> Round {
        (self.target)(vm, frame, item)?;
        for condition in &self.conditions {
            if !condition(vm, frame)? {
                return Ok(Continue(()));
            }
        }
        let Some((items, inner)) = &self.inner else {
            return body(vm, frame);
        };
        let mut items = items(vm, frame)?;
        vm.nested(|vm| {
            while let Some(item) = items.next(vm)? {
                // The count of polls must be taken in before a recurrence restarts it.
                vm.work();
                if inner.run(item, vm, frame, body)?.is_break() {
                    return Ok(Break(()));
                }
            }
            Ok(Continue(()))
        })
    }
}

impl Translator<'_> {
    pub(super) fn iterable(&mut self, expr: &Expr) -> Closure<Iter> {
        let (operand, span) = (self.read_only(expr), expr.span);
        Box::new(move |vm, frame| {
            let iterable = operand.get(vm, frame)?;
            vm.iterate(&iterable).at(span)
        })
    }

    fn loops(&mut self, items: &Comprehension, consumer: Consumer, span: Span) -> Loops {
        let first = &items.clauses[0];
        let (outermost, template) = self.resumable(&first.iterable);
        let head = Head::For(first.target.clone(), template);
        Loops {
            outermost,
            hot: self.hot_loop(span, head, spelled_out::body(items, consumer)),
            clause: self.in_loop(|this| this.clause(&items.clauses)),
            fresh_cells: items.fresh_cells.clone(),
            span,
        }
    }

    /// The first of some clauses, without its iterable.
    fn clause(&mut self, clauses: &[subproblem_syntax::Clause]) -> Clause {
        let conditions = clauses[0].conditions.iter();
        Clause {
            target: self.target(&clauses[0].target),
            conditions: conditions.map(|condition| self.test(condition)).collect(),
            inner: (clauses.get(1)).map(|next| {
                (
                    self.iterable(&next.iterable),
                    self.clause(&clauses[1..]).into(),
                )
            }),
        }
    }

    pub(super) fn comprehension(
        &mut self,
        kind: Collection,
        items: &Comprehension,
        span: Span,
    ) -> Operand {
        let loops = self.loops(items, Consumer::Collect(kind), span);
        let element = self.in_loop(|this| this.operand(&items.element));
        let key = self.optional(items.key.as_ref());
        match kind {
            Collection::List => Operand::new(move |vm, frame| {
                let list = loops.collect(vm, frame, |vm, frame, list| {
                    let item = element.get(vm, frame)?;
                    vm.push(list, item)
                });
                list.map(Value::list)
            }),
            Collection::Set => Operand::new(move |vm, frame| {
                let set = loops.collect(vm, frame, |vm, frame, set: &mut Members| {
                    set.insert(element.get(vm, frame)?)
                });
                set.map(|set| Value::Set(set.shared()))
            }),
            Collection::Dict => Operand::new(move |vm, frame| {
                let dict = loops.collect(vm, frame, |vm, frame, dict: &mut Table<Value>| {
                    (dict.insert(key.get(vm, frame)?, element.get(vm, frame)?)).map(drop)
                });
                dict.map(Value::dict)
            }),
        }
    }

    pub(super) fn reduction(&mut self, reduction: &Reduction, span: Span) -> Operand {
        let reducer = reduction.reducer;
        if reducer == Reducer::Sum && self.vm.dialect.summation != Summation::Plain {
            return self.compensated_sum(reduction, span);
        }
        let loops = self.loops(&reduction.items, Consumer::Reduce(reducer), span);
        let element = self.in_loop(|this| this.operand(&reduction.items.element));
        let initial = reduction.initial.as_ref().map(|it| self.operand(it));
        let sweep = self.sweep(reduction);
        Operand::new(move |vm, frame| {
            let mut items = loops.start(vm, frame)?;
            let initial = initial.as_ref().map(|it| it.get(vm, frame)).transpose()?;
            let mut result = first_result(reducer, initial.as_ref()).at(span)?;
            loops.each(vm, frame, &mut items, &mut result, |vm, frame, result| {
                // The first call is made as usual, and leaves compiled code if there can be any.
                let sweep = sweep.as_ref().filter(|_| result.is_none());
                let sweep = sweep.and_then(|sweep| sweep.prepare(vm, frame));
                let item = element.get(vm, frame)?;
                if let Some((function, sweep)) = sweep
                    && let Some(best) = vm.sweep(&function, &sweep)?
                {
                    *result = Some(best);
                    return Ok(Break(()));
                }
                fold(vm, reducer, result, item)
            })?;
            result.or(initial).ok_or_else(|| empty(reducer).at(span))
        })
    }

    fn compensated_sum(&mut self, reduction: &Reduction, span: Span) -> Operand {
        let loops = self.loops(&reduction.items, Consumer::Collect(Collection::List), span);
        let element = self.in_loop(|this| this.operand(&reduction.items.element));
        let initial = self.optional(reduction.initial.as_ref());
        let has_initial = reduction.initial.is_some();
        Operand::new(move |vm, frame| {
            let (mut items, mut terms) = (loops.start(vm, frame)?, Vec::new());
            let initial = has_initial.then(|| initial.get(vm, frame)).transpose()?;
            let start = first_result(Reducer::Sum, initial.as_ref()).at(span)?;
            loops.each(vm, frame, &mut items, &mut terms, |vm, frame, terms| {
                let term = element.get(vm, frame)?;
                vm.push(terms, term).map(Continue)
            })?;
            vm.compensated_sum(&start.unwrap_or_default(), terms)
                .at(span)
        })
    }
}

impl Partial for Vec<Value> {
    fn lend(&mut self) -> Option<Value> {
        Some(Value::list(Self::new()))
    }

    fn take_back(&mut self, lent: Value, _: bool) {
        if let Value::List(more) = lent {
            self.append(&mut more.borrow_mut());
        }
    }
}

impl Partial for Members {
    fn lend(&mut self) -> Option<Value> {
        Some(Value::Set(take(self).shared()))
    }

    fn take_back(&mut self, lent: Value, _: bool) {
        if let Value::Set(set) = lent {
            *self = take(&mut set.borrow_mut());
        }
    }
}

impl Partial for Table<Value> {
    fn lend(&mut self) -> Option<Value> {
        Some(Value::dict(take(self)))
    }

    fn take_back(&mut self, lent: Value, _: bool) {
        if let Value::Dict(dict) = lent {
            *self = take(&mut dict.borrow_mut().table);
        }
    }
}

/// The result of a reduction.
impl Partial for Option<Value> {
    fn lend(&mut self) -> Option<Value> {
        self.take()
    }

    fn take_back(&mut self, lent: Value, is_decided: bool) {
        *self = Some(match lent {
            Value::Bool(so_far) if is_decided => Value::Bool(!so_far),
            other => other,
        });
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
