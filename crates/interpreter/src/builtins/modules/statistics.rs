//! The averages of `statistics`.

use std::slice;

use subproblem_syntax::BinaryOp;

use super::{fractions, math};
use crate::builtins::container::sort;
use crate::builtins::functions::fold;
use crate::builtins::number::is_number;
use crate::{Args, Error, ExceptionKind, Interpreter, Module, Result, Value};

pub(super) static MODULE: Module = Module {
    name: "statistics",
    functions: table! {
        "mean"(1..=1) => mean,
        "fmean"(1..=1) => float_mean,
        "median"(1..=1) => median,
    },
    constants: &[],
};

fn data(vm: &mut Interpreter, args: Args<'_>, if_empty: &str) -> Result<Vec<Value>> {
    let items = Some(vm.collect(&args[0])?).filter(|items| !items.is_empty());
    items.ok_or_else(|| Error::raise(ExceptionKind::StatisticsError, if_empty))
}

/// The exact mean, rounded once. That of ints is an int if it is whole.
fn mean(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let items = data(vm, args, "mean requires at least one data point")?;
    let is_unbounded = |item: &&Value| matches!(item, Value::Float(float) if !float.is_finite());
    let unbounded: Vec<Value> = items.iter().filter(is_unbounded).cloned().collect();
    if !unbounded.is_empty() {
        return fold(vm, BinaryOp::Add, &Value::Int(0), &Value::list(unbounded));
    }
    let mut total = Value::Int(0);
    for item in &items {
        let exact = match item {
            Value::Float(_) => fractions::construct(vm, Args::new(slice::from_ref(item)))?,
            _ if is_number(item) || item.type_name() == "Fraction" => item.clone(),
            _ => {
                return Err(Error::unsupported(format!(
                    "the mean of a `{}`",
                    item.type_name()
                )));
            }
        };
        total = vm.binary(BinaryOp::Add, &total, &exact)?;
    }
    let mean = fractions::construct(vm, Args::new(&[total, items.len().into()]))?;
    let has_float = items.iter().any(|item| matches!(item, Value::Float(_)));
    if !has_float && !items.iter().all(is_number) {
        Ok(mean)
    } else if !has_float && matches!(vm.attribute(&mean, "denominator")?, Value::Int(1)) {
        vm.attribute(&mean, "numerator")
    } else {
        fractions::inexact(vm, &mean)
    }
}

fn float_mean(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let items = data(vm, args, "fmean requires at least one data point")?;
    let (count, sum) = (items.len(), math::MODULE.member("fsum").unwrap_or_default());
    let total = vm.call(&sum, &[Value::list(items)])?;
    vm.binary(BinaryOp::Div, &total, &count.into())
}

fn median(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut items = data(vm, args, "no median for empty data")?;
    sort::sort(vm, &mut items, None, false)?;
    let middle = items.len() / 2;
    if items.len() % 2 == 1 {
        return Ok(items.swap_remove(middle));
    }
    let sum = vm.binary(BinaryOp::Add, &items[middle - 1], &items[middle])?;
    vm.binary(BinaryOp::Div, &sum, &Value::Int(2))
}
