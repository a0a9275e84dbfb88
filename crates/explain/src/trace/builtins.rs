//! The builtins that go through items, run so that each item keeps its tag.
//!
//! The items and their keys are computed here, in Python's order. Every comparison is left to the
//! builtin itself.

use std::ops::ControlFlow;
use std::rc::Rc;

use subproblem_interpreter::{Args, Error, Result, Value, builtins};
use subproblem_syntax::{Argument, Call, Span};

use super::call::Operands;
use super::term::{Kind, Tagged, is_number, is_true};
use super::walker::Walker;
use crate::model::Combine;

/// Which of a builtin's arguments it goes through, if it is followed with arguments like these.
fn source_of<'k>(
    callee: &Value,
    positional: usize,
    mut keywords: impl Iterator<Item = &'k str>,
) -> Option<usize> {
    let Value::Builtin(builtin) = callee else {
        return None;
    };
    let (source, allowed): (_, &[&str]) = match (builtin.name, positional) {
        ("max" | "min", 1) => (0, &["key", "default"]),
        ("sorted", 1) => (0, &["key", "reverse"]),
        ("sum", 1 | 2) | ("any" | "all" | "list" | "tuple" | "set", 1) => (0, &[]),
        ("reduce", 2 | 3) => (1, &[]),
        _ => return None,
    };
    (keywords.all(|name| allowed.contains(&name))).then_some(source)
}

/// Whether the argument at a position is one that is gone through here.
pub fn consumes(callee: &Value, call: &Call, position: usize) -> bool {
    let keywords = call.arguments.iter().filter_map(|argument| match argument {
        Argument::Keyword(name, _) => Some(&**name),
        _ => None,
    });
    let positional = call.arguments.len() - keywords.clone().count();
    !(call.arguments.iter()).any(|argument| matches!(argument, Argument::Starred(_)))
        && source_of(callee, positional, keywords) == Some(position)
}

fn values(items: &[Tagged]) -> Value {
    Value::list(items.iter().map(|item| item.value.clone()).collect())
}

fn builtin(name: &str) -> Result<Value> {
    builtins::lookup(name).ok_or_else(|| Error::unsupported(name))
}

fn key_of(operands: &Operands) -> Option<Tagged> {
    let key = operands.keyword("key");
    key.filter(|key| !matches!(key.value, Value::None)).cloned()
}

impl<'a> Walker<'a> {
    /// Runs a builtin that goes through items, unless none of them can have a tag.
    pub(super) fn follow_builtin(
        &mut self,
        callee: &Value,
        operands: &mut Operands<'a>,
        span: Span,
    ) -> Result<Option<Tagged>> {
        let Value::Builtin(builtin) = callee else {
            return Ok(None);
        };
        let (name, count) = (builtin.name, operands.positional.len());
        if builtins::NUMPY
            .member(name)
            .is_some_and(|own| own.is(callee))
        {
            return Ok(None);
        }
        if matches!(name, "max" | "min") && count > 1 && operands.keyword("default").is_none() {
            let items = std::mem::take(&mut operands.positional);
            if operands.keywords.is_empty() {
                return self.fold(name, items, span).map(Some);
            }
            operands.positional = vec![self.sequence(items, false, span)];
        }
        let keywords = operands.keywords.iter().map(|(name, _)| &**name);
        let Some(at) = source_of(callee, operands.positional.len(), keywords) else {
            return Ok(None);
        };
        let source = &operands.positional[at];
        let only_copies = matches!(name, "list" | "tuple" | "set");
        let may_have_tags = operands.generator.is_some()
            || matches!(source.value, Value::Iterator(_))
            || source.term.is_some() && !only_copies
            || name == "reduce"
            || key_of(operands).is_some()
            || !self.elements(source, span).is_empty();
        if !may_have_tags {
            return Ok(None);
        }
        Ok(Some(match name {
            "max" | "min" => self.extreme(name, operands, span)?,
            "sorted" => self.sorted(operands, span)?,
            "reduce" => self.reduce_by(operands, span)?,
            _ => {
                let mut items = Vec::new();
                self.consume(operands, 0, span, &mut |walker, item| {
                    walker.gather(name, item, &mut items)
                })?;
                items.splice(0..0, operands.positional.get(1).cloned());
                match name {
                    "sum" => self.sum(items, operands.positional.len() > 1, span)?,
                    "list" | "tuple" => self.sequence(items, name == "list", span),
                    _ => self.fold(name, items, span)?,
                }
            }
        }))
    }

    /// Adds an item to those that a builtin has gone through, and says whether it would stop.
    pub(super) fn gather(
        &mut self,
        builtin: &str,
        item: Tagged,
        items: &mut Vec<Tagged>,
    ) -> Result<ControlFlow<()>> {
        let is_final =
            matches!(builtin, "any" | "all") && self.vm.truth(&item.value)? == (builtin == "any");
        items.push(item);
        Ok(match is_final {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })
    }

    /// Calls a builtin on some items.
    pub(super) fn fold(&mut self, name: &str, items: Vec<Tagged>, span: Span) -> Result<Tagged> {
        let value = self.vm.call(&builtin(name)?, &[values(&items)])?;
        let kind = match name {
            "max" => Kind::Fold(Combine::Max),
            "min" => Kind::Fold(Combine::Min),
            "any" => Kind::Fold(Combine::Any),
            "all" => Kind::Fold(Combine::All),
            _ => Kind::Items,
        };
        Ok(self.derive(value, kind, items, span))
    }

    /// The sum of some items, of which the first is the start if it `has_start`.
    pub(super) fn sum(
        &mut self,
        items: Vec<Tagged>,
        has_start: bool,
        span: Span,
    ) -> Result<Tagged> {
        let (start, rest) = items.split_at(usize::from(has_start));
        let mut arguments = vec![values(rest)];
        arguments.extend(start.iter().map(|start| start.value.clone()));
        let value = self.vm.call(&builtin("sum")?, &arguments)?;
        let kind = match is_number(&value) {
            true => Kind::Fold(Combine::Sum),
            false => Kind::Apply("sum".into()),
        };
        Ok(self.derive(value, kind, items, span))
    }

    fn extreme(&mut self, name: &str, operands: &mut Operands<'a>, span: Span) -> Result<Tagged> {
        let key = key_of(operands);
        let (mut items, mut keys) = (Vec::new(), Vec::new());
        self.consume(operands, 0, span, &mut |walker, item| {
            if let Some(key) = &key {
                keys.push(walker.call_on(key, vec![item.clone()], span)?);
            }
            walker.gather(name, item, &mut items)
        })?;
        match (operands.keyword("default"), key) {
            (Some(default), _) if items.is_empty() => Ok(default.clone()),
            (_, Some(key)) => {
                let winner = self.rank(name, &keys, None)?.to_index()? as usize;
                let value = items[winner].value.clone();
                let combine = if name == "max" {
                    Combine::Max
                } else {
                    Combine::Min
                };
                let options = self.with_keys(combine, items, keys, &self.source_of(&key));
                Ok(self.derive(value, Kind::Fold(combine), options, span))
            }
            _ => self.fold(name, items, span),
        }
    }

    fn sorted(&mut self, operands: &mut Operands<'a>, span: Span) -> Result<Tagged> {
        let mut items = Vec::new();
        self.consume(operands, 0, span, &mut |walker, item| {
            walker.gather("sorted", item, &mut items)
        })?;
        let key = key_of(operands);
        let mut keys = items.clone();
        for item in keys.iter_mut() {
            if let Some(key) = &key {
                *item = self.call_on(key, vec![item.clone()], span)?;
            }
        }
        let reverse = operands.keyword("reverse").map(|flag| flag.value.clone());
        let first = match reverse.as_ref().is_some_and(is_true) {
            true => Combine::Max,
            false => Combine::Min,
        };
        let positions = self.rank("sorted", &keys, reverse)?;
        let positions = self.vm.collect(&positions)?;
        let item = |at: &Value| Ok(items[at.to_index()? as usize].clone());
        let ordered = positions.iter().map(item).collect::<Result<_>>()?;
        let list = self.sequence(ordered, true, span).value;
        if let Some(key) = key {
            items = self.with_keys(first, items, keys, &self.source_of(&key));
        }
        Ok(self.derive(list, Kind::Sorted(first), items, span))
    }

    /// `list.sort(...)`, if the list holds results. Gives the list with its new tag.
    pub(super) fn sort_in_place(
        &mut self,
        list: &Tagged,
        operands: &mut Operands<'a>,
        span: Span,
    ) -> Result<Option<Tagged>> {
        let keywords = operands.keywords.iter().map(|(name, _)| &**name);
        let is_followed = matches!(list.value, Value::List(_))
            && source_of(&builtin("sorted")?, operands.positional.len() + 1, keywords).is_some()
            && !self.elements(list, span).is_empty();
        if !is_followed {
            return Ok(None);
        }
        operands.positional.push(list.clone());
        let mut sorted = self.sorted(operands, span)?;
        for (at, item) in self.vm.collect(&sorted.value)?.into_iter().enumerate() {
            self.vm.set_item(&list.value, &at.into(), item)?;
        }
        self.store_at_end(&list.value, &sorted, span);
        sorted.value = list.value.clone();
        Ok(Some(sorted))
    }

    fn reduce_by(&mut self, operands: &mut Operands<'a>, span: Span) -> Result<Tagged> {
        let function = operands.positional[0].clone();
        let mut total = operands.positional.get(2).cloned();
        if let Some(start) = total.as_mut().filter(|start| start.origin.is_literal) {
            start.origin.role = super::naming::Role::Start;
        }
        self.consume(operands, 1, span, &mut |walker, item| {
            total = Some(match total.take() {
                Some(total) => walker.call_on(&function, vec![total, item], span)?,
                None => item,
            });
            Ok(ControlFlow::Continue(()))
        })?;
        total.ok_or_else(|| Error::type_error("reduce() of empty iterable with no initial value"))
    }

    fn call_on(&mut self, callee: &Tagged, operands: Vec<Tagged>, span: Span) -> Result<Tagged> {
        self.apply(&callee.value, None, Operands::of(operands), span)
    }

    /// What a builtin gives for the positions of some keys, when it orders them by those keys.
    fn rank(&mut self, name: &str, keys: &[Tagged], reverse: Option<Value>) -> Result<Value> {
        let table = Value::dict(Default::default());
        for (at, key) in keys.iter().enumerate() {
            self.vm.set_item(&table, &at.into(), key.value.clone())?;
        }
        let mut keywords = vec![(Rc::from("key"), self.vm.attribute(&table, "get")?)];
        keywords.extend(reverse.map(|flag| (Rc::from("reverse"), flag)));
        let args = Args {
            positional: &[table],
            keywords: &keywords,
        };
        self.vm.call_with(&builtin(name)?, args)
    }

    fn source_of(&self, value: &Tagged) -> String {
        super::naming::one_line(self.vm.sources().text(value.origin.text))
    }
}
