//! Expressions other than operators, calls and comprehensions.

use std::rc::Rc;

use subproblem_syntax::{Constant, DictItem, Expr, ExprKind, FormatPart, Node, Span};

use super::{Closure, Located, Operand, Translator};
use crate::analysis::attribute_of;
use crate::{Complex, Error, Interpreter, Result, Slice, Table, Value, builtins, deep};

impl Translator<'_> {
    pub(super) fn operand(&mut self, expr: &Expr) -> Operand {
        let operand = deep(|| self.operand_here(expr));
        let operand = self.with_shortcut(expr, operand);
        self.exposing(attribute_of(Node::Expr(expr)), operand)
    }

    pub(super) fn optional(&mut self, expr: Option<&Expr>) -> Operand {
        expr.map_or_else(|| fixed(Value::None), |expr| self.operand(expr))
    }

    fn operand_here(&mut self, expr: &Expr) -> Operand {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Constant(constant) => literal(constant, span),
            ExprKind::Name(variable) => self.load(variable, span),
            ExprKind::Unary(op, operand) => self.unary(*op, operand, span),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, span),
            ExprKind::Bool(op, operands) => self.short_circuit(*op, operands, span),
            ExprKind::Compare(..) => {
                let test = self.test(expr);
                Operand::new(move |vm, frame| test(vm, frame).map(Value::Bool))
            }
            ExprKind::If {
                test,
                then,
                otherwise,
            } => {
                let (test, then) = (self.test(test), self.operand(then));
                let otherwise = self.operand(otherwise);
                Operand::new(move |vm, frame| {
                    if test(vm, frame)? { &then } else { &otherwise }.get(vm, frame)
                })
            }
            ExprKind::Named(variable, value) => {
                let (store, value) = (self.store(variable), self.operand(value));
                Operand::new(move |vm, frame| {
                    let value = value.get(vm, frame)?;
                    store(vm, frame, value.clone())?;
                    Ok(value)
                })
            }
            ExprKind::Call(call) => {
                let operand = self.call(call, span);
                self.forgetting_names(call, operand)
            }
            ExprKind::Attribute(object, name) => {
                let (object, name) = (self.operand(object), name.clone());
                Operand::new(move |vm, frame| {
                    let object = object.get(vm, frame)?;
                    vm.attribute(&object, &name).at(span)
                })
            }
            ExprKind::Subscript(object, index) => {
                let (object, index) = (self.operand(object), self.operand(index));
                Operand::new(move |vm, frame| {
                    let (object, index) = (object.get(vm, frame)?, index.get(vm, frame)?);
                    vm.item(&object, &index).at(span)
                })
            }
            ExprKind::Slice { lower, upper, step } => self.slice([lower, upper, step]),
            ExprKind::Tuple(items) => self.tuple(expr, items),
            ExprKind::List(items) => self.display(items, span, |items| Ok(Value::list(items))),
            ExprKind::Set(items) => self.set(items, span),
            ExprKind::Dict(items) => self.dict(items, span),
            ExprKind::Comprehension(kind, items) => self.comprehension(*kind, items, span),
            ExprKind::Reduce(reduction) => self.reduction(reduction, span),
            ExprKind::Generator(function, iterable) => {
                let (function, items) = (self.function(function), self.iterable(iterable));
                Operand::new(move |vm, frame| {
                    let items = items(vm, frame)?.into_value();
                    let function = function.get(vm, frame)?;
                    vm.call(&function, &[items]).at(span)
                })
            }
            ExprKind::Lambda(function) => self.function(function),
            ExprKind::Format(parts) => {
                let text = self.format(parts);
                Operand::new(move |vm, frame| text(vm, frame).map(Value::from))
            }
            ExprKind::Starred(_) => refuse("`*` in this position", span),
            ExprKind::Yield(_) | ExprKind::YieldFrom(_) => {
                refuse("`yield` inside an expression or a `try`", span)
            }
        }
    }

    fn slice(&mut self, parts: [&Option<Box<Expr>>; 3]) -> Operand {
        let [start, stop, step] = parts.map(|part| self.optional(part.as_deref()));
        Operand::new(move |vm, frame| {
            Ok(Value::Slice(Rc::new(Slice {
                start: start.get(vm, frame)?,
                stop: stop.get(vm, frame)?,
                step: step.get(vm, frame)?,
            })))
        })
    }

    fn dict(&mut self, items: &[DictItem], span: Span) -> Operand {
        let items: Vec<(Option<Operand>, Operand)> = (items.iter())
            .map(|item| {
                let key = item.key.as_ref().map(|key| self.operand(key));
                (key, self.operand(&item.value))
            })
            .collect();
        Operand::new(move |vm, frame| {
            let mut table = Table::default();
            for (key, value) in &items {
                let entries = match key {
                    Some(key) => vec![(key.get(vm, frame)?, value.get(vm, frame)?)],
                    None => entries(&value.get(vm, frame)?).at(span)?,
                };
                for (key, value) in entries {
                    table.insert(key, value).at(span)?;
                }
            }
            Ok(Value::dict(table))
        })
    }

    fn format(&mut self, parts: &[FormatPart]) -> Closure<String> {
        let parts: Vec<_> = parts.iter().map(|part| self.format_part(part)).collect();
        Box::new(move |vm, frame| {
            let mut text = String::new();
            for part in &parts {
                let piece = part(vm, frame)?;
                vm.reserve(text.len() + piece.len(), 1)?;
                text.push_str(&piece);
            }
            Ok(text)
        })
    }

    fn format_part(&mut self, part: &FormatPart) -> Closure<String> {
        match part {
            FormatPart::Text(text) => {
                let text = text.to_string();
                Box::new(move |_, _| Ok(text.clone()))
            }
            FormatPart::Field(field) => {
                let (value, spec) = (self.operand(&field.value), self.format(&field.spec));
                let (conversion, span) = (field.conversion, field.value.span);
                Box::new(move |vm, frame| {
                    let (value, spec) = (value.get(vm, frame)?, spec(vm, frame)?);
                    builtins::format_field(vm, &value, conversion, &spec).at(span)
                })
            }
        }
    }
}

impl Value {
    /// The value of a literal, if it is in the subset.
    pub(crate) fn of_constant(constant: &Constant) -> Option<Self> {
        Some(match constant {
            Constant::Int(number) => Self::Int(*number),
            Constant::None => Self::None,
            Constant::Bool(truth) => Self::Bool(*truth),
            Constant::BigInt(number) => number.clone().into(),
            Constant::Float(number) => Self::Float(*number),
            Constant::Imaginary(number) => Complex::new(0.0, *number).into(),
            Constant::Str(text) => Self::from(&**text),
            Constant::Bytes(content) => builtins::bytes(content).ok()?,
            Constant::Ellipsis => return None,
        })
    }
}

fn literal(constant: &Constant, span: Span) -> Operand {
    match (Value::of_constant(constant), constant) {
        (Some(Value::Int(number)), _) => Operand::Int(number),
        (Some(value), _) => fixed(value),
        (None, Constant::Ellipsis) => refuse("`...` as a value", span),
        (None, _) => refuse("a bytes literal that is not plain ASCII text", span),
    }
}

fn fixed(value: Value) -> Operand {
    Operand::new(move |_, _| Ok(value.clone()))
}

fn refuse(construct: &'static str, span: Span) -> Operand {
    Operand::new(move |_: &mut Interpreter, _| Err(Error::unsupported(construct).at(span)))
}

/// The entries that `**mapping` spreads.
pub(super) fn entries(mapping: &Value) -> Result<Vec<(Value, Value)>> {
    let Value::Dict(dict) = mapping else {
        let message = format!("'{}' object is not a mapping", mapping.type_name());
        return Err(Error::type_error(message));
    };
    let table = &dict.borrow().table;
    let pairs = table
        .iter()
        .map(|(key, value)| (key.clone(), value.clone()));
    Ok(pairs.collect())
}
