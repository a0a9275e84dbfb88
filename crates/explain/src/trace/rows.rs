//! NumPy's functions and operators, followed so that each item of a row keeps its tag.

use subproblem_interpreter::{Args, Result, Value, builtins};
use subproblem_syntax::{BinaryOp, Span};

use super::call::Operands;
use super::term::{Kind, Tagged};
use super::walker::Walker;
use crate::model::Combine;

impl<'a> Walker<'a> {
    /// NumPy's choices and sums are followed as Python's are, but have values of their own.
    pub(super) fn follow_numpy(
        &mut self,
        callee: &Value,
        (receiver, operands): (Option<&Tagged>, &Operands<'a>),
        span: Span,
    ) -> Result<Option<Tagged>> {
        let (function, receiver) = match callee {
            Value::Method(method) => (&method.callable, receiver),
            _ => (callee, None),
        };
        let name = match function {
            Value::Builtin(builtin) => builtin.name,
            _ => return Ok(None),
        };
        let is_followed = "max min amax amin maximum minimum sum dot array asarray";
        if !builtins::NUMPY
            .member(name)
            .is_some_and(|own| own.is(function))
            || !is_followed.split(' ').any(|own| own == name)
        {
            return Ok(None);
        }
        let given: Vec<Tagged> = receiver
            .into_iter()
            .chain(&operands.positional)
            .cloned()
            .collect();
        if !given.iter().any(|operand| self.has_results(operand, span)) {
            return Ok(None);
        }
        let positional: Vec<_> = given.iter().map(|it| it.value.clone()).collect();
        let keywords = operands.keywords.iter();
        let keywords: Vec<_> = keywords
            .map(|(name, it)| (name.clone(), it.value.clone()))
            .collect();
        let args = Args {
            positional: &positional,
            keywords: &keywords,
        };
        let value = self.vm.call_with(function, args)?;
        let fold = Kind::Fold(match name {
            "max" | "amax" | "maximum" => Combine::Max,
            "min" | "amin" | "minimum" => Combine::Min,
            _ => Combine::Sum,
        });
        Ok(match (name, &given[..]) {
            ("dot", [left, right]) => {
                self.row_operator(&value, BinaryOp::MatMul, [left, right], span)?
            }
            ("array" | "asarray", [row, ..]) => {
                self.each_item(&value, &[row], span, |value, items| Tagged {
                    value,
                    ..items[0].clone()
                })
            }
            ("maximum" | "minimum", [left, right]) if value.length().is_some() => {
                self.each_item(&value, &[left, right], span, |value, items| {
                    self.derive(value, fold.clone(), items, span)
                })
            }
            (_, [row]) => Some(self.elements(row, span))
                .filter(|items| !items.is_empty())
                .map(|items| self.derive(value, fold, items, span)),
            _ => Some(self.derive(value, fold, given, span)),
        })
    }

    fn has_results(&self, operand: &Tagged, span: Span) -> bool {
        let items = self.elements(operand, span);
        (items.iter().chain([operand])).any(|item| item.term.is_some())
    }

    /// The tag of an operator's value, if it works on rows whose items can be told apart.
    pub(super) fn row_operator(
        &mut self,
        value: &Value,
        op: BinaryOp,
        operands: [&Tagged; 2],
        span: Span,
    ) -> Result<Option<Tagged>> {
        let is_row = |operand: &&Tagged| operand.value.array_dtype().is_some();
        if !(op == BinaryOp::MatMul || operands.iter().any(is_row))
            || !operands
                .iter()
                .any(|operand| self.has_results(operand, span))
        {
            return Ok(None);
        }
        let pair = |items: Vec<Tagged>| [items[0].clone(), items[1].clone()];
        if op != BinaryOp::MatMul {
            let item = |value, items| self.arithmetic(value, op, pair(items), span);
            return Ok(self.each_item(value, &operands, span, item));
        } else if value.length().is_some() {
            return Ok(None);
        }
        let row = self.vm.call(
            &builtins::NUMPY.member("asarray").unwrap_or_default(),
            &[operands[0].value.clone()],
        )?;
        let products = self.vm.binary(BinaryOp::Mul, &row, &operands[1].value)?;
        let product = |value, items| self.arithmetic(value, BinaryOp::Mul, pair(items), span);
        let products = self.each_item(&products, &operands, span, product);
        Ok(products.map(|products| {
            let terms = self.elements(&products, span);
            self.derive(value.clone(), Kind::Fold(Combine::Sum), terms, span)
        }))
    }

    /// Tags each item of a new row from those at its position in the operands, or from an operand that
    /// is a number. An item is named as the first result among them is.
    fn each_item(
        &self,
        row: &Value,
        operands: &[&Tagged],
        span: Span,
        tag: impl Fn(Value, Vec<Tagged>) -> Tagged,
    ) -> Option<Tagged> {
        let known: Vec<_> = operands.iter().map(|it| self.elements(it, span)).collect();
        let item = |at: usize| {
            let own = |(operand, known): (&&Tagged, &Vec<Tagged>)| match operand.value.item_at(at) {
                None => Some(Tagged::clone(operand)),
                Some(_) if at < known.len() => Some(known[at].clone()),
                Some(item) => operand.term.is_none().then(|| item.into()),
            };
            let items: Vec<Tagged> = operands
                .iter()
                .zip(&known)
                .map(own)
                .collect::<Option<_>>()?;
            let named = items
                .iter()
                .find(|item| item.term.is_some())
                .unwrap_or(&items[0]);
            let origin = named.origin.clone();
            Some(Tagged {
                origin,
                ..tag(row.item_at(at)?, items)
            })
        };
        let items: Vec<Tagged> = (0..row.length()?).map(item).collect::<Option<_>>()?;
        Some(self.list_of(row.clone(), items, span))
    }
}
