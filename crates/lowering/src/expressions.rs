//! Expressions.

use std::rc::Rc;
use std::sync::Arc;

use subproblem_interpreter::Value;
use subproblem_syntax::{
    self as syntax, BoolOp, Collection, CompareOp, Constant, DictItem, Expr, ExprKind, FormatPart,
    Reducer, Reduction, UnaryOp,
};

use crate::calls::Arguments;
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::term::{Closure, Container, Kind, Sequence, Term};
use crate::variables::Home;

impl Lowerer<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Lower<Term> {
        self.at(expr.span, |this| this.expr_kind(&expr.kind))
    }

    fn expr_kind(&mut self, kind: &ExprKind) -> Lower<Term> {
        match kind {
            ExprKind::Constant(constant) => self.literal(constant),
            ExprKind::Name(variable) => self.read_variable(variable),
            ExprKind::Unary(UnaryOp::Not, operand) => Ok(self.condition(operand)?.negated().into()),
            ExprKind::Unary(op, operand) => {
                let operand = self.expr(operand)?;
                self.unary(*op, operand)
            }
            ExprKind::Binary(op, left, right) if let ExprKind::Set(items) = &right.kind => {
                self.with_set_display(*op, left, right, items)
            }
            ExprKind::Binary(op, left, right) => {
                let [left, right] = self.pair(left, right)?;
                self.binary(*op, left, right)
            }
            ExprKind::Bool(op, operands) => self.chain(*op, operands, Self::expr),
            ExprKind::Compare(first, links) => {
                let first = self.expr(first)?;
                self.comparisons(first, links)
            }
            ExprKind::If {
                test,
                then,
                otherwise,
            } => {
                let test = self.condition(test)?;
                self.either(test, |this| this.expr(then), |this| this.expr(otherwise))
            }
            ExprKind::Named(variable, value) => {
                let value = self.expr(value)?;
                self.write_variable(variable, value)?;
                self.read_variable(variable)
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Attribute(object, name) => {
                let object = self.expr(object)?;
                self.attribute(object, name)
            }
            ExprKind::Subscript(container, index) => self.subscription(container, index),
            ExprKind::Tuple(items) => self.display(Kind::Tuple, items),
            ExprKind::List(items) => self.display(Kind::List, items),
            ExprKind::Set(items) => {
                let tuple = self.display(Kind::Tuple, items)?;
                self.set_display(items, tuple)
            }
            ExprKind::Dict(entries) => self.dict_display(entries),
            ExprKind::Comprehension(collection, comprehension) => {
                let items = self.stream(comprehension)?;
                let container = match collection {
                    Collection::List => Container::List,
                    Collection::Set => Container::Set,
                    Collection::Dict => Container::Dict,
                };
                self.collect(container, items)
            }
            ExprKind::Reduce(reduction) => self.reduction(reduction),
            ExprKind::Generator(function, iterable) => self.generator(function, iterable),
            ExprKind::Lambda(function) => self.closure(function),
            ExprKind::Format(parts) => self.format(parts),
            ExprKind::Slice { .. } | ExprKind::Starred(_) => {
                Err(self.refuse(Cause::Construct("a slice or a star in this place")))
            }
            ExprKind::Yield(_) | ExprKind::YieldFrom(_) => {
                Err(self.refuse(Cause::Statement("`yield`")))
            }
        }
    }

    fn literal(&mut self, constant: &Constant) -> Lower<Term> {
        Ok(Term::of_value(&match constant {
            Constant::None => Value::None,
            Constant::Bool(truth) => Value::Bool(*truth),
            Constant::Int(int) => Value::Int(*int),
            Constant::Float(float) => Value::Float(*float),
            Constant::Str(text) => Value::from(&**text),
            Constant::BigInt(_) => return Err(self.refuse(Cause::BigInteger)),
            _ => return Err(self.refuse(Cause::Construct("a complex number, bytes or `...`"))),
        }))
    }

    /// An expression of which only the truth matters.
    pub fn condition(&mut self, expr: &Expr) -> Lower<Scalar> {
        self.at(expr.span, |this| {
            let term = match &expr.kind {
                ExprKind::Bool(op, operands) => {
                    this.chain(*op, operands, |this, it| Ok(this.condition(it)?.into()))?
                }
                kind => this.expr_kind(kind)?,
            };
            this.truth(term)
        })
    }

    fn chain(
        &mut self,
        op: BoolOp,
        operands: &[Expr],
        operand: fn(&mut Self, &Expr) -> Lower<Term>,
    ) -> Lower<Term> {
        let first = operand(self, &operands[0])?;
        let Some(next) = operands.get(1) else {
            return Ok(first);
        };
        self.short_circuit(op, first, |this| {
            this.at(next.span, |this| this.chain(op, &operands[1..], operand))
        })
    }

    fn comparisons(&mut self, left: Term, links: &[(CompareOp, Expr)]) -> Lower<Term> {
        let (op, right) = &links[0];
        let is_search = matches!(op, CompareOp::In | CompareOp::NotIn) && links.len() == 1;
        let mut left = match &right.kind {
            ExprKind::Set(_) if is_search => [self.hashed(&left)],
            _ => [left],
        };
        let right = self.after(&mut left, |this| {
            let right = match &right.kind {
                ExprKind::Set(items) if is_search => this.members(items)?,
                _ => this.expr(right)?,
            };
            Ok(if links.len() > 1 {
                this.settle(right)
            } else {
                right
            })
        })?;
        let [left] = left;
        if is_search && matches!(links[0].1.kind, ExprKind::Set(_)) {
            self.require_hashable(&left)?;
        }
        let holds = self.compare(*op, left, right.clone())?.into();
        let Some((_, next)) = links.get(1) else {
            return Ok(holds);
        };
        self.short_circuit(BoolOp::And, holds, |this| {
            this.at(next.span, |this| this.comparisons(right, &links[1..]))
        })
    }

    /// A set display that is only searched.
    fn members(&mut self, items: &[Expr]) -> Lower<Term> {
        let members = self.display(Kind::Tuple, items)?;
        self.require_hashable(&members)?;
        Ok(self.hashed(&members))
    }

    /// Faults unless Python can hash a term, for a search that compiled code makes without hashing.
    pub fn require_hashable(&mut self, term: &Term) -> Lower<()> {
        let shape = self.shape_of(term)?;
        if !self.store.data.is_hashable(&shape) {
            return Err(self.fault());
        }
        Ok(())
    }

    /// Evaluates expressions in order.
    pub fn operands<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Lower<Vec<Term>> {
        let mut terms = Vec::new();
        for expr in exprs {
            let term = self.after(&mut terms, |this| this.expr(expr))?;
            terms.push(term);
        }
        Ok(terms)
    }

    pub fn pair(&mut self, left: &Expr, right: &Expr) -> Lower<[Term; 2]> {
        let mut left = [self.expr(left)?];
        let right = self.after(&mut left, |this| this.expr(right))?;
        let [left] = left;
        Ok([left, right])
    }

    /// Evaluates and settles the parts of a compound value.
    pub fn parts<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Lower<Vec<Term>> {
        let part = |expr| self.expr(expr).and_then(|term| self.part(term));
        exprs.into_iter().map(part).collect()
    }

    /// Settles a term that may be read several times, which would not use up an iterator.
    pub fn part(&mut self, term: Term) -> Lower<Term> {
        match term.is_iterator() {
            true => Err(self.refuse(Cause::Construct("a stored iterator"))),
            false => Ok(self.settle(term)),
        }
    }

    fn subscription(&mut self, container: &Expr, index: &Expr) -> Lower<Term> {
        let path = match &index.kind {
            ExprKind::Tuple(path) => path,
            _ => std::slice::from_ref(index),
        };
        let slice = (path.iter().enumerate()).find_map(|(at, step)| match &step.kind {
            ExprKind::Slice { lower, upper, step } => Some((at, [lower, upper, step])),
            _ => None,
        });
        let Some((at, parts)) = slice else {
            let [container, index] = self.pair(container, index)?;
            return self.subscript(container, index);
        };
        let container = self.expr(container)?;
        let container = self.settle(container);
        let (before, mut bounds) = (self.parts(&path[..at])?, [Term::NONE; 3]);
        for (bound, expr) in bounds.iter_mut().zip(parts) {
            if let Some(expr) = expr {
                *bound = self.parts([&**expr])?.remove(0);
            }
        }
        let after = self.parts(&path[at + 1..])?;
        match index.kind {
            ExprKind::Tuple(_) => self.array_section(container, (before, bounds, after)),
            _ => self.slice(container, bounds),
        }
    }

    pub fn display(&mut self, kind: Kind, items: &[Expr]) -> Lower<Term> {
        let is_starred = |item: &Expr| matches!(item.kind, ExprKind::Starred(_));
        if !items.iter().any(is_starred) {
            let items = self.parts(items)?;
            return self.copy_of(Sequence::of_terms(kind, items));
        }
        let mut all = Term::from(Sequence::of_terms(kind, Vec::new()));
        for item in items {
            let part = match &item.kind {
                ExprKind::Starred(items) => {
                    let items = self.expr(items)?;
                    self.sequence(items)?.with_kind(kind)
                }
                _ => Sequence::of_terms(kind, self.parts([item])?),
            };
            all = self.concatenate(all, part.into())?;
        }
        Ok(all)
    }

    fn dict_display(&mut self, entries: &[DictItem]) -> Lower<Term> {
        let dict = self.new_scratch(Container::Dict);
        for DictItem { key, value } in entries {
            let key = key
                .as_ref()
                .ok_or_else(|| self.refuse(Cause::Construct("`**`")))?;
            let [key, value] = self.pair(key, value)?;
            self.scratch_store(dict, key, value)?;
        }
        Ok(Term::Scratch(dict))
    }

    fn reduction(&mut self, reduction: &Reduction) -> Lower<Term> {
        let mut arguments = Arguments::from(vec![self.stream(&reduction.items)?]);
        if let Some(initial) = &reduction.initial {
            let name = match reduction.reducer {
                Reducer::Sum => "start",
                _ => "default",
            };
            let initial = self.parts([initial])?.remove(0);
            arguments.keywords.push((name.into(), initial));
        }
        self.call_builtin(reduction.reducer.name(), arguments)
    }

    /// A function that is defined here.
    pub fn closure(&mut self, syntax: &Arc<syntax::Function>) -> Lower<Term> {
        self.note_function(syntax);
        let mut defaults = Vec::new();
        for parameter in syntax.parameters.named() {
            defaults.push(self.parts(&parameter.default)?.pop());
        }
        Ok(Term::Closure(Rc::new(Closure {
            syntax: Arc::clone(syntax),
            home: Home::Nested(Rc::clone(&self.frame)),
            defaults,
        })))
    }

    fn format(&mut self, parts: &[FormatPart]) -> Lower<Term> {
        let empty = Term::from(Sequence::of_terms(Kind::Str, Vec::new()));
        parts.iter().try_fold(empty, |text, part| {
            let part = match part {
                FormatPart::Text(text) => Term::Known(Value::from(&**text)),
                FormatPart::Field(field) if field.conversion.is_none() && field.spec.is_empty() => {
                    let value = self.expr(&field.value)?;
                    self.call_builtin("str", vec![value].into())?
                }
                FormatPart::Field(_) => return Err(self.refuse(Cause::Construct("formatting"))),
            };
            self.concatenate(text, part)
        })
    }
}
