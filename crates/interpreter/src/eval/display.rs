//! Tuple and set displays.
//!
//! CPython's compiler turns a display of constants into one object, which equal displays share.
//! That shows in `is`, and in the order of a set.

use std::cell::OnceCell;
use std::rc::Rc;

use subproblem_syntax::{BinaryOp, Expr, ExprKind, Span, UNFOLDED_SET_ITEMS};

use super::{Located, Operand, Translator};
use crate::{Members, Result, Set, Value, builtins};

/// A display of constants, once it has been evaluated.
pub(super) type Folded = Rc<OnceCell<Value>>;

impl Translator<'_> {
    pub(super) fn tuple(&mut self, whole: &Expr, items: &[Expr]) -> Operand {
        let tuple = self.display(items, whole.span, |items| Ok(Value::tuple(items)));
        match whole.folded() {
            Some(spelling) => once(self.tuples.entry(spelling).or_default(), tuple),
            None => tuple,
        }
    }

    pub(super) fn set(&mut self, items: &[Expr], span: Span) -> Operand {
        let constant = (items.len() > UNFOLDED_SET_ITEMS).then(|| self.frozenset(items, span));
        let items = match constant.flatten() {
            Some(frozenset) => vec![(true, frozenset)],
            None => self.elements(items),
        };
        Operand::new(move |vm, frame| {
            let set: Rc<Set> = Rc::default();
            for (starred, item) in &items {
                let value = item.get(vm, frame)?;
                if *starred {
                    builtins::update_set(vm, BinaryOp::BitOr, &set, &value).at(span)?;
                } else {
                    set.borrow_mut().insert(value).at(span)?;
                }
            }
            Ok(Value::Set(set))
        })
    }

    /// An expression that is only iterated or searched, so that a set of constants needs no copy.
    pub(super) fn read_only(&mut self, expr: &Expr) -> Operand {
        let frozenset = match &expr.kind {
            ExprKind::Set(items) => self.frozenset(items, expr.span),
            _ => None,
        };
        frozenset.unwrap_or_else(|| self.operand(expr))
    }

    pub(super) fn display(
        &mut self,
        items: &[Expr],
        span: Span,
        build: fn(Vec<Value>) -> Result<Value>,
    ) -> Operand {
        let items = self.elements(items);
        Operand::new(move |vm, frame| {
            let mut values = Vec::with_capacity(items.len());
            for (starred, item) in &items {
                let value = item.get(vm, frame)?;
                if *starred {
                    values.extend(vm.collect(&value).at(span)?);
                } else {
                    values.push(value);
                }
            }
            build(values).at(span)
        })
    }

    fn frozenset(&mut self, items: &[Expr], span: Span) -> Option<Operand> {
        let build = |items| Ok(Value::FrozenSet(Members::of_constants(items)?.shared()));
        (items.iter().all(|item| item.folded().is_some()))
            .then(|| once(&Folded::default(), self.display(items, span, build)))
    }

    /// Each item, after whether it is starred.
    fn elements(&mut self, items: &[Expr]) -> Vec<(bool, Operand)> {
        let element = |item: &Expr| match &item.kind {
            ExprKind::Starred(inner) => (true, self.operand(inner)),
            _ => (false, self.operand(item)),
        };
        items.iter().map(element).collect()
    }
}

fn once(folded: &Folded, operand: Operand) -> Operand {
    let folded = Rc::clone(folded);
    Operand::new(move |vm, frame| match folded.get() {
        Some(value) => Ok(value.clone()),
        None => {
            let value = operand.get(vm, frame)?;
            Ok(folded.get_or_init(|| value).clone())
        }
    })
}
