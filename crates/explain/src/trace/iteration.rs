//! Iterates and reduces, and keeps the tags of the items.

use std::ops::ControlFlow;

use subproblem_interpreter::{Error, Iter, Result, Value};
use subproblem_syntax::{Clause, Expr, Reducer, Reduction, Span};

use super::term::{Kind, Tagged, is_number};
use super::walker::Walker;
use crate::model::Combine;

/// An iteration whose items may have tags.
pub struct Items {
    iterator: Iter,
    /// The tags that are known for the items to come.
    known: std::vec::IntoIter<Tagged>,
    source: Tagged,
    span: Span,
}

type Round = Result<ControlFlow<()>>;

impl<'a> Walker<'a> {
    /// The items of a list or a tuple, if any of them has a tag of its own.
    pub(super) fn tagged_items(&self, sequence: &Tagged, span: Span) -> Option<Vec<Tagged>> {
        if let Some(items) = self.tracer.activation().terms.items(sequence) {
            return Some(items.to_vec());
        }
        let is_stored =
            matches!(sequence.value, Value::List(_)) && !self.tracer.activation().stored.is_empty();
        let item = |at: usize| {
            let value = sequence.value.item_at(at)?;
            Some(
                self.tracer
                    .load(&sequence.value, &at.into(), &value, span)
                    .unwrap_or_else(|| value.into()),
            )
        };
        let items: Vec<Tagged> = (0..sequence.value.length().filter(|_| is_stored)?)
            .map_while(item)
            .collect();
        items
            .iter()
            .any(|item| item.term.is_some())
            .then_some(items)
    }

    pub fn items(&mut self, iterable: &'a Expr) -> Result<Items> {
        let (source, span) = (self.expr(iterable)?, iterable.span);
        Ok(Items {
            iterator: self
                .vm
                .iterate(&source.value)
                .map_err(|error| error.at(span))?,
            known: self
                .tagged_items(&source, span)
                .unwrap_or_default()
                .into_iter(),
            source,
            span,
        })
    }

    pub fn next(&mut self, items: &mut Items) -> Result<Option<Tagged>> {
        let mark = self.tracer.activation().loose.len();
        let Some(value) = items.iterator.next(self.vm)? else {
            return Ok(None);
        };
        let known = items.known.next().or_else(|| self.tracer.sole_result(mark));
        Ok(Some(match known.filter(|known| known.value.is(&value)) {
            Some(known) => known,
            None => self.gathered(
                value,
                "one of",
                vec![items.source.clone()],
                mark,
                items.span,
            ),
        }))
    }

    pub(super) fn each(
        &mut self,
        clauses: &'a [Clause],
        items: &mut Items,
        body: &mut dyn FnMut(&mut Self) -> Round,
    ) -> Round {
        let (clause, inner) = (&clauses[0], &clauses[1..]);
        'items: while let Some(item) = self.next(items)? {
            self.vm.poll()?;
            self.assign(&clause.target, item)?;
            for condition in &clause.conditions {
                if !self.test(condition)?.1 {
                    continue 'items;
                }
            }
            let round = match inner.first() {
                None => body(self)?,
                Some(next) => {
                    let mut items = self.items(&next.iterable)?;
                    self.each(inner, &mut items, body)?
                }
            };
            if round.is_break() {
                return Ok(round);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    pub(super) fn reduce(&mut self, reduction: &'a Reduction, span: Span) -> Result<Tagged> {
        let (loops, reducer) = (&reduction.items, reduction.reducer);
        let mut outermost = self.items(&loops.clauses[0].iterable)?;
        let initial = reduction
            .initial
            .as_ref()
            .map(|initial| self.expr(initial))
            .transpose()?;
        let mut items = Vec::new();
        let _ = self.each(&loops.clauses, &mut outermost, &mut |walker| {
            let item = walker.expr(&loops.element)?;
            let is_final = matches!(reducer, Reducer::Any | Reducer::All)
                && walker.vm.truth(&item.value)? == (reducer == Reducer::Any);
            items.push(item);
            Ok(if is_final {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        let mut arguments = vec![Value::list(
            items.iter().map(|item| item.value.clone()).collect(),
        )];
        match initial {
            Some(start) if reducer == Reducer::Sum => {
                arguments.push(start.value.clone());
                items.insert(0, start);
            }
            Some(default) if items.is_empty() => return Ok(default),
            _ => {}
        }
        let name = reducer.name();
        let builtin = subproblem_interpreter::builtins::lookup(name)
            .ok_or_else(|| Error::unsupported(name))?;
        let value = self.vm.call(&builtin, &arguments)?;
        Ok(self.folded(value, name, items, span))
    }

    /// Tags the result of a builtin, given the items that it went through.
    pub(super) fn folded(
        &self,
        value: Value,
        builtin: &str,
        items: Vec<Tagged>,
        span: Span,
    ) -> Tagged {
        let kind = match builtin {
            "max" => Kind::Fold(Combine::Max),
            "min" => Kind::Fold(Combine::Min),
            "sum" if is_number(&value) => Kind::Fold(Combine::Sum),
            "any" => Kind::Fold(Combine::Any),
            "all" => Kind::Fold(Combine::All),
            _ => Kind::Apply(builtin.into()),
        };
        self.derive(value, kind, items, span)
    }
}
