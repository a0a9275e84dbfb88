//! Goes through collections and generators, and keeps the tags of the items.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use subproblem_interpreter::{Frame, Interpreter, Iter, Result, Value};
use subproblem_syntax::{
    Clause, Collection, Comprehension, Expr, ExprKind, Function, Outer, Place, Reducer, Reduction,
    Span, Stmt, StmtKind, Target, TargetKind,
};

use super::call::Operands;
use super::term::{Kind, Tagged};
use super::walker::{Tags, Walker};

/// An iteration whose items may have tags.
pub struct Items {
    iterator: Iter,
    /// The tags that are known for the items to come.
    known: VecDeque<Tagged>,
    source: Tagged,
    taken: usize,
    /// The most that are taken.
    limit: usize,
    span: Span,
}

/// Which rounds of a state's outermost loops are run.
pub struct Cut {
    /// The loops that it applies to.
    pub loops: Rc<[Span]>,
    pub rounds: Rounds,
    /// Whether the state's value is a count, of which those rounds give only a part.
    pub is_count: bool,
    pub has_skipped: bool,
}

pub enum Rounds {
    First(usize),
    /// Those whose items are among these.
    Only(Vec<Value>),
}

/// A generator expression that has yet to start.
pub struct Generator<'a> {
    body: &'a [Stmt],
    frame: Frame,
    tags: Tags,
    outermost: Items,
}

impl Generator<'_> {
    /// The same generator, for the interpreter to run.
    pub fn untraced(&self, vm: &mut Interpreter) -> Result<Value> {
        let function = Value::Function(Rc::clone(self.frame.function()));
        vm.call(
            &function,
            std::slice::from_ref(&self.outermost.source.value),
        )
    }
}

pub type Round = Result<ControlFlow<()>>;
const GO_ON: Round = Ok(ControlFlow::Continue(()));

/// Whether two values are one, or are pairs of the same things, as a dict makes afresh.
fn is_same_item(a: &Value, b: &Value) -> bool {
    let same_at = |at| (a.item_at(at).zip(b.item_at(at))).is_some_and(|(a, b)| a.is(&b));
    a.is(b)
        || matches!((a, b), (Value::Tuple(_), Value::Tuple(_)))
            && [a.length(), b.length()] == [Some(2); 2]
            && (0..2).all(same_at)
}

impl<'a> Walker<'a> {
    /// The items of a collection, if any of them has a tag of its own.
    pub(super) fn elements(&self, collection: &Tagged, span: Span) -> Vec<Tagged> {
        if let Some(items) = self.tracer.activation().terms.items(collection) {
            return items.to_vec();
        }
        let list = &collection.value;
        let is_stored = matches!(list, Value::List(_)) && self.tracer.holds_tags(list);
        let item = |at: usize| {
            let value = list.item_at(at)?;
            let stored = self.tracer.load(list, &at.into(), &value, span);
            Some(stored.unwrap_or_else(|| value.into()))
        };
        let length = list.length().filter(|_| is_stored).unwrap_or(0);
        (0..length).map_while(item).collect()
    }

    /// The values of a dict, or its pairs, if any of them has a tag.
    pub(super) fn entries(&self, table: &Value, as_pairs: bool, span: Span) -> Vec<Tagged> {
        let Value::Dict(dict) = table else {
            return Vec::new();
        };
        let entry = |(key, value): (&Value, &Value)| {
            let stored = self.tracer.load(table, key, value, span);
            let item = stored.unwrap_or_else(|| value.clone().into());
            if !as_pairs {
                return item;
            }
            let origin = item.origin.clone();
            let pair = self.sequence(vec![key.clone().into(), item], false, span);
            Tagged { origin, ..pair }
        };
        match self.tracer.holds_tags(table) {
            true => dict.borrow().table.iter().map(entry).collect(),
            false => Vec::new(),
        }
    }

    /// Notes that a list now ends with the items of `added`.
    pub(super) fn store_at_end(&self, list: &Value, added: &Tagged, span: Span) {
        let items = self.elements(added, span);
        let start = list.length().unwrap_or(0).saturating_sub(items.len());
        for (at, item) in items.into_iter().enumerate() {
            self.tracer.store(list, &(start + at).into(), item);
        }
    }

    pub fn items(&mut self, iterable: &'a Expr) -> Result<Items> {
        self.items_for(iterable, iterable.span)
    }

    /// The items of a loop that runs at `site`.
    fn items_for(&mut self, iterable: &'a Expr, site: Span) -> Result<Items> {
        let source = self.expr(iterable)?;
        let mut items = self.items_of(source, iterable.span)?;
        let is_outermost = self.tracer.activation().terms.passes.current.is_none();
        let applies = |cut: &&mut Cut| cut.loops.iter().any(|own| own.contains(site));
        let mut cut = self.tracer.cut.borrow_mut();
        if let Some(cut) = cut.as_mut().filter(|_| is_outermost).filter(applies) {
            match (&cut.rounds, &items.source.value) {
                (&Rounds::First(limit), _) => items.limit = limit,
                (Rounds::Only(chosen), Value::Range(range)) => {
                    let is_round =
                        |item: &&Value| item.as_int().is_some_and(|int| range.contains(int));
                    items.iterator = self
                        .vm
                        .iterate(&Value::tuple(chosen.iter().filter(is_round).cloned()))?;
                    cut.has_skipped = true;
                }
                (Rounds::Only(_), _) => items.limit = 0,
            }
        }
        Ok(items)
    }

    pub(super) fn items_of(&mut self, source: Tagged, span: Span) -> Result<Items> {
        Ok(Items {
            iterator: (self.vm.iterate(&source.value)).map_err(|error| error.at(span))?,
            known: self.elements(&source, span).into(),
            source,
            taken: 0,
            limit: usize::MAX,
            span,
        })
    }

    pub fn next(&mut self, items: &mut Items) -> Result<Option<Tagged>> {
        let mark = self.tracer.activation().loose.len();
        let Some(value) = items.iterator.next(self.vm)? else {
            return Ok(None);
        };
        if items.taken == items.limit {
            (self.tracer.cut.borrow_mut().iter_mut()).for_each(|cut| cut.has_skipped = true);
            return Ok(None);
        }
        items.taken += 1;
        let at = (items.known.iter()).position(|known| is_same_item(&known.value, &value));
        if let Some(known) = at.and_then(|at| items.known.remove(at)) {
            return Ok(Some(Tagged { value, ..known }));
        }
        let source = items.source.clone();
        Ok(Some(match source.value {
            Value::List(_) | Value::Tuple(_) => {
                let operands = vec![source, Value::from(items.taken - 1).into()];
                self.derive(value, Kind::Item, operands, items.span)
            }
            _ if source.term.is_none() => self.result_of_calls(value, mark, items.span),
            _ => self.gathered(value, "one of", vec![source], mark, items.span),
        }))
    }

    /// Assigns an item to a loop's target, and runs one pass with its variables on record.
    pub(super) fn pass<T>(
        &mut self,
        target: &'a Target,
        item: Tagged,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.vm.poll()?;
        let outer = self.tracer.activation().terms.passes.current;
        // An item that was made in an earlier loop is still known by that loop's variables.
        self.tracer.activation().terms.passes.current = item.origin.pass.or(outer);
        self.assign(target, item)?;
        self.note_loop_variables(target);
        let result = body(self);
        self.tracer.activation().terms.passes.current = outer;
        result
    }

    fn note_loop_variables(&self, target: &Target) {
        match &target.kind {
            TargetKind::Name(variable) => self.note_loop_variable(variable),
            TargetKind::Unpack(targets, _) => {
                targets.iter().for_each(|t| self.note_loop_variables(t));
            }
            _ => {}
        }
    }

    fn each(
        &mut self,
        clauses: &'a [Clause],
        items: &mut Items,
        body: &mut dyn FnMut(&mut Self) -> Round,
    ) -> Round {
        let (clause, inner) = (&clauses[0], &clauses[1..]);
        while let Some(item) = self.next(items)? {
            let round = self.pass(&clause.target, item, |walker| {
                for condition in &clause.conditions {
                    if !walker.test(condition)?.1 {
                        return GO_ON;
                    }
                }
                match inner.first() {
                    None => body(walker),
                    Some(next) => {
                        let mut items = walker.items(&next.iterable)?;
                        walker.each(inner, &mut items, body)
                    }
                }
            })?;
            if round.is_break() {
                return Ok(round);
            }
        }
        GO_ON
    }

    pub(super) fn comprehension(
        &mut self,
        collection: Collection,
        loops: &'a Comprehension,
        span: Span,
    ) -> Result<Tagged> {
        let mut outermost = self.items(&loops.clauses[0].iterable)?;
        let (mut items, table) = (Vec::new(), Value::dict(Default::default()));
        let _ = self.each(&loops.clauses, &mut outermost, &mut |walker| {
            let key = loops.key.as_ref().map(|key| walker.expr(key)).transpose()?;
            let item = walker.expr(&loops.element)?;
            match key {
                Some(key) => walker.set_item(&table, &key.value, item)?,
                None => items.push(item),
            }
            GO_ON
        })?;
        match collection {
            Collection::List => Ok(self.sequence(items, true, span)),
            Collection::Set => self.fold("set", items, span),
            Collection::Dict => Ok(table.into()),
        }
    }

    pub(super) fn reduce(&mut self, reduction: &'a Reduction, span: Span) -> Result<Tagged> {
        let (loops, name) = (&reduction.items, reduction.reducer.name());
        let mut outermost = self.items(&loops.clauses[0].iterable)?;
        let initial = reduction.initial.as_ref().map(|initial| self.expr(initial));
        let initial = initial.transpose()?;
        let mut items = Vec::new();
        let _ = self.each(&loops.clauses, &mut outermost, &mut |walker| {
            let item = walker.expr(&loops.element)?;
            walker.gather(name, item, &mut items)
        })?;
        match initial {
            start if reduction.reducer == Reducer::Sum => {
                let has_start = start.is_some();
                items.splice(0..0, start);
                self.sum(items, has_start, span)
            }
            Some(default) if items.is_empty() => Ok(default),
            _ => self.fold(name, items, span),
        }
    }

    pub(super) fn generator(
        &mut self,
        function: &'a Arc<Function>,
        iterable: &'a Expr,
        consumer: Span,
    ) -> Result<Generator<'a>> {
        let outermost = self.items_for(iterable, consumer)?;
        let closure = self.tracer.closure_of(function);
        let Value::Function(closure) = self.vm.eval(&mut self.frame, &closure)? else {
            unreachable!("a lambda evaluates to a function");
        };
        let captured = function.captures.iter().zip(0..).filter_map(|(own, at)| {
            let place = match own.from {
                Outer::Cell(cell) => Place::Cell(cell),
                Outer::Free(free) => Place::Free(free),
            };
            Some((Place::Free(at), self.tags.get(&place)?.clone()))
        });
        Ok(Generator {
            body: &function.body,
            frame: Frame::new(&closure, &[Value::None]),
            tags: captured.collect(),
            outermost,
        })
    }

    /// Goes through the argument at a position, which may be a generator expression.
    pub(super) fn consume(
        &mut self,
        operands: &mut Operands<'a>,
        position: usize,
        span: Span,
        sink: &mut dyn FnMut(&mut Self, Tagged) -> Round,
    ) -> Result<()> {
        let Some(generator) = operands.generator.take() else {
            let mut items = self.items_of(operands.positional[position].clone(), span)?;
            while let Some(item) = self.next(&mut items)? {
                self.vm.poll()?;
                if sink(self, item)?.is_break() {
                    break;
                }
            }
            return Ok(());
        };
        let frame = std::mem::replace(&mut self.frame, generator.frame);
        let tags = std::mem::replace(&mut self.tags, generator.tags);
        let result = self.generate(generator.body, Some(generator.outermost), sink);
        (self.frame, self.tags) = (frame, tags);
        result.map(drop)
    }

    /// Runs the body of a generator expression: loops and filters around one `yield`.
    fn generate(
        &mut self,
        body: &'a [Stmt],
        outermost: Option<Items>,
        sink: &mut dyn FnMut(&mut Self, Tagged) -> Round,
    ) -> Round {
        match &body[0].kind {
            StmtKind::For {
                target,
                iterable,
                body,
                ..
            } => {
                let mut items = outermost.map_or_else(|| self.items(iterable), Ok)?;
                while let Some(item) = self.next(&mut items)? {
                    let round = self.pass(target, item, |w| w.generate(body, None, sink))?;
                    if round.is_break() {
                        return Ok(round);
                    }
                }
                GO_ON
            }
            StmtKind::If(branches, _) if self.test(&branches[0].test)?.1 => {
                self.generate(&branches[0].body, None, sink)
            }
            StmtKind::Expr(Expr {
                kind: ExprKind::Yield(Some(element)),
                ..
            }) => {
                let item = self.expr(element)?;
                sink(self, item)
            }
            _ => GO_ON,
        }
    }
}
