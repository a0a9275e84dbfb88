//! Assignment in all its forms, and `del`.

use std::rc::Rc;

use subproblem_syntax::{BinaryOp, Expr, ExprKind, Span, Target, TargetKind};

use super::{Action, Closure, Flow, Located, Operand, Store, Translator};
use crate::call::Arguments;
use crate::{Error, Interpreter, Result, Value, deep};

impl Translator<'_> {
    pub(super) fn target(&mut self, target: &Target) -> Store {
        let span = target.span;
        match &target.kind {
            TargetKind::Name(variable) => self.store(variable),
            TargetKind::Attribute(object, name) => {
                let (object, name) = (self.operand(object), Rc::from(&**name));
                Box::new(move |vm, frame, value| {
                    let object = object.get(vm, frame)?;
                    vm.set_attribute(&object, &name, value).at(span)
                })
            }
            TargetKind::Subscript(object, index) => {
                let (object, index) = self.stored_subscript(object, index);
                Box::new(move |vm, frame, value| {
                    let (object, index) = (object.get(vm, frame)?, index.get(vm, frame)?);
                    vm.set_item(&object, &index, value).at(span)
                })
            }
            TargetKind::Unpack(targets, star) => {
                let (stores, star) = (deep(|| self.targets(targets)), *star);
                Box::new(move |vm, frame, value| {
                    let items = vm.unpack(&value, stores.len(), star).at(span)?;
                    (stores.iter().zip(items)).try_for_each(|(store, item)| store(vm, frame, item))
                })
            }
        }
    }

    fn targets(&mut self, targets: &[Target]) -> Vec<Store> {
        targets.iter().map(|target| self.target(target)).collect()
    }

    pub(super) fn assignment(&mut self, targets: &[Target], value: &Expr) -> Action {
        if let ([target], ExprKind::Tuple(items)) = (targets, &value.kind)
            && let TargetKind::Unpack(targets, None) = &target.kind
            && targets.len() == items.len()
            && !(items.iter()).any(|item| matches!(item.kind, ExprKind::Starred(_)))
        {
            return self.parallel_assignment(targets, items);
        }
        let value = self.operand(value);
        if let [target] = targets {
            let store = self.target(target);
            return Box::new(move |vm, frame| {
                let value = value.get(vm, frame)?;
                store(vm, frame, value).map(|()| Flow::Next)
            });
        }
        let stores = self.targets(targets);
        Box::new(move |vm, frame| {
            let value = value.get(vm, frame)?;
            (stores.iter()).try_for_each(|store| store(vm, frame, value.clone()))?;
            Ok(Flow::Next)
        })
    }

    /// `a, b = c, d`, which needs no tuple.
    fn parallel_assignment(&mut self, targets: &[Target], items: &[Expr]) -> Action {
        let stores = self.targets(targets);
        let operands: Vec<Operand> = items.iter().map(|item| self.operand(item)).collect();
        Box::new(move |vm, frame| {
            let mut values = Arguments::new();
            for operand in &operands {
                values.push(operand.get(vm, frame)?);
            }
            (stores.iter().zip(values)).try_for_each(|(store, value)| store(vm, frame, value))?;
            Ok(Flow::Next)
        })
    }

    pub(super) fn update(
        &mut self,
        target: &Target,
        op: BinaryOp,
        value: &Expr,
        span: Span,
    ) -> Action {
        let (value, place) = (self.operand(value), target.span);
        match &target.kind {
            TargetKind::Name(variable) => {
                let (load, store) = (self.load(variable, place), self.store(variable));
                Box::new(move |vm, frame| {
                    let (old, value) = (load.get(vm, frame)?, value.get(vm, frame)?);
                    let new = vm.in_place(op, &old, &value).at(span)?;
                    store(vm, frame, new).map(|()| Flow::Next)
                })
            }
            TargetKind::Attribute(object, name) => {
                let (object, name) = (self.operand(object), Rc::from(&**name));
                Box::new(move |vm, frame| {
                    let object = object.get(vm, frame)?;
                    let old = vm.attribute(&object, &name).at(place)?;
                    vm.expose(&old)?;
                    let value = value.get(vm, frame)?;
                    let new = vm.in_place(op, &old, &value).at(span)?;
                    vm.set_attribute(&object, &name, new).at(place)?;
                    Ok(Flow::Next)
                })
            }
            TargetKind::Subscript(object, index) => {
                let (object, index) = (self.operand(object), self.operand(index));
                Box::new(move |vm, frame| {
                    let (object, index) = (object.get(vm, frame)?, index.get(vm, frame)?);
                    let old = vm.item(&object, &index).at(place)?;
                    let value = value.get(vm, frame)?;
                    let new = vm.in_place(op, &old, &value).at(span)?;
                    vm.set_item(&object, &index, new).at(place)?;
                    Ok(Flow::Next)
                })
            }
            TargetKind::Unpack(..) => refuse_unpacking(place),
        }
    }

    pub(super) fn deletion(&mut self, target: &Target) -> Closure<()> {
        let span = target.span;
        match &target.kind {
            TargetKind::Name(variable) => {
                let (load, unbind) = (self.load(variable, span), self.unbind(variable));
                Box::new(move |vm, frame| load.get(vm, frame).and_then(|_| unbind(vm, frame)))
            }
            TargetKind::Attribute(object, name) => {
                let (object, name) = (self.operand(object), name.clone());
                Box::new(move |vm, frame| {
                    let object = object.get(vm, frame)?;
                    vm.delete_attribute(&object, &name).at(span)
                })
            }
            TargetKind::Subscript(object, index) => {
                let (object, index) = (self.operand(object), self.operand(index));
                Box::new(move |vm, frame| {
                    let (object, index) = (object.get(vm, frame)?, index.get(vm, frame)?);
                    vm.delete_item(&object, &index).at(span)
                })
            }
            TargetKind::Unpack(..) => refuse_unpacking(span),
        }
    }
}

fn refuse_unpacking<T>(span: Span) -> Closure<T> {
    Box::new(move |_, _| Err(Error::unsupported("unpacking in this position").at(span)))
}

impl Interpreter {
    /// The values for `count` targets, of which the one at `star` takes a list of the rest.
    pub fn unpack(
        &mut self,
        value: &Value,
        count: usize,
        star: Option<usize>,
    ) -> Result<Arguments> {
        match (value, star) {
            (Value::Tuple(items), None) if items.len() == count => {
                return Ok(items.iter().cloned().collect());
            }
            _ if !value.is_iterable() => {
                let message = format!("cannot unpack non-iterable {} object", value.type_name());
                return Err(Error::type_error(message));
            }
            (_, Some(star)) => return self.unpack_starred(value, count - 1, star),
            _ => {}
        }
        let (mut items, mut values) = (self.iterate(value)?, Arguments::new());
        while let Some(item) = items.next(self)? {
            if values.len() == count {
                let message = format!("too many values to unpack (expected {count})");
                return Err(Error::value_error(message));
            }
            values.push(item);
        }
        if values.len() < count {
            return Err(too_few(&count.to_string(), values.len()));
        }
        Ok(values)
    }

    fn unpack_starred(&mut self, value: &Value, others: usize, star: usize) -> Result<Arguments> {
        let mut values = self.collect(value)?;
        let Some(spare) = values.len().checked_sub(others) else {
            return Err(too_few(&format!("at least {others}"), values.len()));
        };
        let rest = values.drain(star..star + spare).collect();
        values.insert(star, Value::list(rest));
        Ok(values.into())
    }
}

fn too_few(expected: &str, found: usize) -> Error {
    let message = format!("not enough values to unpack (expected {expected}, got {found})");
    Error::value_error(message)
}
