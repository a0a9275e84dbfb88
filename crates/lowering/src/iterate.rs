//! Loops over iterables.

use std::rc::Rc;
use std::sync::Arc;

use subproblem_interpreter::Value;
use subproblem_recurrence::Type;
use subproblem_syntax::{self as syntax, Clause, Comprehension, ExprKind, StmtKind};

use crate::control::{Jump, Rounds};
use crate::data::Class;
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::term::{Container, Sequence, Source, Stream, Term};
use crate::variables::{Frame, Home};

/// What is done with each item.
pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lowerer<'a>, Term) -> Lower<()>;

impl<'a> Lowerer<'a> {
    /// Runs `body` on each item. Leaving the first loop that this opens ends the iteration, and
    /// repeating the loop that is innermost in `body` takes the next item.
    pub fn each(&mut self, iterable: Term, body: Body<'_, 'a>) -> Lower<()> {
        let Term::Stream(stream) = iterable else {
            let sequence = self.sequence(iterable)?;
            return self.each_in(&sequence, body);
        };
        match &*stream {
            Stream::Clauses(frame, comprehension, first) => {
                let consumer = Rc::clone(&self.frame);
                self.within(frame, |this| {
                    this.clauses(&comprehension.clauses, first.clone(), &mut |this| {
                        let item = this.element(comprehension)?;
                        this.within(&consumer, |this| body(this, item))
                    })
                })
            }
            Stream::Map(function, items) => self.each(items.clone(), &mut |this, item| {
                let item = this.call_with(function.clone(), vec![item])?;
                body(this, item)
            }),
            Stream::Filter(test, items) => self.each(items.clone(), &mut |this, item| {
                let item = this.part(item)?;
                let verdict = match test.is_none() {
                    true => item.clone(),
                    false => this.call_with(test.clone(), vec![item.clone()])?,
                };
                let verdict = this.truth(verdict)?;
                this.branch(verdict, |this| body(this, item), |_| Ok(()))
            }),
            Stream::Enumerate(items, start) => {
                let next = self.variable("", Type::INT);
                self.set(next, start);
                self.each(items.clone(), &mut |this, item| {
                    let pair = vec![this.keep("", this.get(next)).into(), this.part(item)?];
                    this.set(next, this.get(next) + 1);
                    body(this, Term::tuple(pair))
                })
            }
            Stream::Chain(parts) => self.repeat(Rounds::Once, |this| {
                parts
                    .iter()
                    .try_for_each(|part| this.each(part.clone(), body))
            }),
            Stream::Product(factors) => self.product(factors, &[], body),
            Stream::Zip(others, items, place) => {
                let (next, done) = (self.variable("", Type::INT), self.loops.len());
                self.set(next, 0_i64);
                self.each(items.clone(), &mut |this, item| {
                    let item = this.part(item)?;
                    let position = this.keep("", this.get(next));
                    this.set(next, this.get(next) + 1);
                    let mut fields = Vec::new();
                    for other in others {
                        let leave = |this: &mut Self| -> Lower<()> {
                            this.require_lengths(other)?;
                            Err(this.jump(Jump::Break, done))
                        };
                        this.branch(position.clone().at_least(&other.length), leave, |_| Ok(()))?;
                        let field = this.item(other, position.clone())?;
                        fields.push(this.settle(field));
                    }
                    fields.insert(*place, item);
                    body(this, Term::tuple(fields))
                })
            }
            Stream::Pure(items) => self.each(items.clone(), body),
        }
    }

    pub fn each_in(&mut self, sequence: &Sequence, body: Body<'_, 'a>) -> Lower<()> {
        if sequence.length.int() == Some(0) {
            return Ok(());
        }
        let counter = self.local("", Type::INT);
        let counts_itself = match (&sequence.source, sequence.step.int()) {
            (Source::Count(stop), Some(step)) => Some((sequence.start.clone(), stop.clone(), step)),
            _ => None,
        };
        let is_position = counts_itself.is_none();
        let (start, stop, step) = counts_itself.unwrap_or((0.into(), sequence.length.clone(), 1));
        let rounds = Rounds::Counted {
            counter,
            start,
            stop,
            step,
        };
        self.repeat(rounds, |this| {
            let item = match is_position {
                true => this.item(sequence, this.get(counter))?,
                false => this.get(counter).into(),
            };
            body(this, item)
        })?;
        // Python would have gone on into the items that the last round added.
        self.require_lengths(sequence)
    }

    fn product(&mut self, factors: &[Sequence], chosen: &[Term], body: Body<'_, 'a>) -> Lower<()> {
        let Some((first, rest)) = factors.split_first() else {
            return body(self, Term::tuple(chosen.to_vec()));
        };
        self.each_in(first, &mut |this, item| {
            let chosen = [chosen, &[this.settle(item)]].concat();
            this.product(rest, &chosen, body)
        })
    }

    fn clauses(
        &mut self,
        clauses: &[Clause],
        iterable: Term,
        innermost: &mut dyn FnMut(&mut Self) -> Lower<()>,
    ) -> Lower<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            return innermost(self);
        };
        self.each(iterable, &mut |this, item| {
            this.assign(&clause.target, item)?;
            this.note_loop_variables(syntax::Node::Target(&clause.target))?;
            this.filtered(&clause.conditions, &mut |this| match inner.first() {
                Some(next) => {
                    let iterable = this.expr(&next.iterable)?;
                    this.clauses(inner, iterable, innermost)
                }
                None => innermost(this),
            })
        })
    }

    fn filtered(
        &mut self,
        conditions: &[syntax::Expr],
        body: &mut dyn FnMut(&mut Self) -> Lower<()>,
    ) -> Lower<()> {
        let Some((first, rest)) = conditions.split_first() else {
            return body(self);
        };
        let condition = self.condition(first)?;
        self.branch(condition, |this| this.filtered(rest, body), |_| Ok(()))
    }

    /// The element of a comprehension. For a dict, it is the key and the value.
    fn element(&mut self, comprehension: &Comprehension) -> Lower<Term> {
        match &comprehension.key {
            Some(key) => Ok(Term::tuple(self.parts([key, &comprehension.element])?)),
            None => self.expr(&comprehension.element),
        }
    }

    /// The items of a comprehension that runs in the current frame.
    pub fn stream(&mut self, comprehension: &Comprehension) -> Lower<Term> {
        let first = self.expr(&comprehension.clauses[0].iterable)?;
        let first = self.settle(first);
        Ok(Stream::Clauses(Rc::clone(&self.frame), comprehension.clone(), first).into())
    }

    /// An iterable whose items are taken later. A dict or a set must keep its keys from now on, and
    /// what has no items fails now.
    pub fn opened(&mut self, iterable: Term) -> Lower<Term> {
        let iterable = self.present(iterable)?;
        let is_checked_now = match (&iterable, self.class(&iterable)) {
            (Term::Scratch(map), _) => map.container == Container::Set || map.container.is_dict(),
            (Term::Known(Value::Range(_)), _)
            | (_, Some(Class::Chars | Class::Sequences(_) | Class::Sets))
            | (_, Some(Class::Dicts | Class::Counters | Class::DefaultDicts)) => false,
            (Term::Number(_) | Term::Closure(_) | Term::Known(_) | Term::Entry(..), _) => true,
            _ => false,
        };
        match is_checked_now {
            true => self.sequence(iterable).map(Term::from),
            false => Ok(iterable),
        }
    }

    /// The items of a generator expression, which has a frame of its own.
    pub fn generator(
        &mut self,
        function: &Arc<syntax::Function>,
        iterable: &syntax::Expr,
    ) -> Lower<Term> {
        self.note_function(function);
        let first = self.expr(iterable)?;
        let first = self.settle(first);
        let first = self.opened(first)?;
        let frame = Rc::new(Frame {
            site: self.site(),
            syntax: Arc::clone(function),
            home: Home::Nested(Rc::clone(&self.frame)),
            exit: None,
        });
        let comprehension = as_comprehension(function);
        let comprehension =
            comprehension.ok_or_else(|| self.refuse(Cause::Construct("`yield`")))?;
        Ok(Stream::Clauses(frame, comprehension, first).into())
    }
}

fn as_comprehension(generator: &syntax::Function) -> Option<Comprehension> {
    let mut clauses: Vec<Clause> = Vec::new();
    let mut body = &generator.body;
    loop {
        body = match &body.first()?.kind {
            StmtKind::For {
                target,
                iterable,
                body,
                ..
            } => {
                clauses.push(Clause {
                    target: target.clone(),
                    iterable: iterable.clone(),
                    conditions: Vec::new(),
                });
                body
            }
            StmtKind::If(branches, _) => {
                let branch = branches.first()?;
                clauses.last_mut()?.conditions.push(branch.test.clone());
                &branch.body
            }
            StmtKind::Expr(syntax::Expr {
                kind: ExprKind::Yield(Some(element)),
                ..
            }) => {
                return Some(Comprehension {
                    clauses,
                    key: None,
                    element: syntax::Expr::clone(element),
                    fresh_cells: Vec::new(),
                });
            }
            _ => return None,
        };
    }
}
