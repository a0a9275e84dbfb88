//! NumPy's functions and operators, as far as lowering knows them.
//!
//! The interpreter runs them only to trace the states of a call that lowering has accepted. So each
//! gives compiled code's bits for the operands that lowering takes, and need not for any others.

use std::slice::from_ref;

use subproblem_syntax::{BinaryOp, UnaryOp};

use super::routines;
use crate::builtins::{lookup, number};
use crate::{Args, Dtype, Error, Interpreter, Module, NumPyTypes, Result, Value};

/// They are in no list of modules, since only the package imports them.
pub static MODULE: Module = Module {
    name: "_numpy",
    functions: table! {
        "sqrt"(1..=1) => |vm, args| real(vm, "sqrt", args, |x| x[0].sqrt()),
        "exp"(1..=1) => |vm, args| real(vm, "exp", args, |x| x[0].exp()),
        "expm1"(1..=1) => |vm, args| real(vm, "expm1", args, |x| x[0].exp_m1()),
        "log"(1..=1) => |vm, args| real(vm, "log", args, |x| x[0].ln()),
        "log2"(1..=1) => |vm, args| real(vm, "log2", args, |x| x[0].log2()),
        "log10"(1..=1) => |vm, args| real(vm, "log10", args, |x| x[0].log10()),
        "log1p"(1..=1) => |vm, args| real(vm, "log1p", args, |x| x[0].ln_1p()),
        "fabs"(1..=1) => |vm, args| real(vm, "fabs", args, |x| x[0].abs()),
        "float64"(1..=1) => |vm, args| to_float64(vm, &args[0]),
        "sin"(1..=1) => |vm, args| real(vm, "sin", args, |x| x[0].sin()),
        "cos"(1..=1) => |vm, args| real(vm, "cos", args, |x| x[0].cos()),
        "tan"(1..=1) => |vm, args| real(vm, "tan", args, |x| x[0].tan()),
        "arcsin"(1..=1) => |vm, args| real(vm, "arcsin", args, |x| x[0].asin()),
        "arccos"(1..=1) => |vm, args| real(vm, "arccos", args, |x| x[0].acos()),
        "arctan"(1..=1) => |vm, args| real(vm, "arctan", args, |x| x[0].atan()),
        "sinh"(1..=1) => |vm, args| real(vm, "sinh", args, |x| x[0].sinh()),
        "cosh"(1..=1) => |vm, args| real(vm, "cosh", args, |x| x[0].cosh()),
        "tanh"(1..=1) => |vm, args| real(vm, "tanh", args, |x| x[0].tanh()),
        "floor"(1..=1) => |vm, args| real(vm, "floor", args, |x| x[0].floor()),
        "ceil"(1..=1) => |vm, args| real(vm, "ceil", args, |x| x[0].ceil()),
        "rint"(1..=1) => |vm, args| real(vm, "rint", args, |x| x[0].round_ties_even()),
        "round"(1..=1) => |vm, args| broadcast(vm, &args, &round),
        "sign"(1..=1) => |vm, args| broadcast(vm, &args, &sign),
        "isfinite"(1..=1) => |_, args| Ok(number::to_float(&args[0])?.is_finite().into()),
        "isinf"(1..=1) => |_, args| Ok(number::to_float(&args[0])?.is_infinite().into()),
        "isnan"(1..=1) => |_, args| Ok(number::to_float(&args[0])?.is_nan().into()),
        "isclose"(2..=4, "rtol", "atol") => is_close,
        "argmin"(1..=1) => |vm, args| position(vm, "min", &args[0]),
        "argmax"(1..=1) => |vm, args| position(vm, "max", &args[0]),
        "var"(1..=1) => variance,
        "std"(1..=1) => |vm, args| variance(vm, args).and_then(|variance| call(vm, "sqrt", &[variance])),
        "arctan2"(2..=2) => |vm, args| real(vm, "arctan2", args, |x| x[0].atan2(x[1])),
        "hypot"(2..=2) => |vm, args| real(vm, "hypot", args, |x| x[0].hypot(x[1])),
        "logaddexp"(2..=2) => |vm, args| real(vm, "logaddexp", args, |x| log_add_exp(x[0], x[1])),
        "absolute"(1..=1) => |vm, args| broadcast(vm, &args, &|vm, x| like(vm, "abs", x)),
        "square"(1..=1) => |vm, args| broadcast(vm, &args, &|vm, x| square(vm, &x[0])),
        "minimum"(2..=2) => |vm, args| broadcast(vm, &args, &|vm, x| extreme(vm, "min", x)),
        "maximum"(2..=2) => |vm, args| broadcast(vm, &args, &|vm, x| extreme(vm, "max", x)),
        "clip"(3..=3) => |vm, args| broadcast(vm, &args, &clip),
        "power"(2..=2) => |vm, args| broadcast(vm, &args, &power),
        "min"(1..=1) => |vm, args| vm.collect(&args[0]).and_then(|items| extreme(vm, "min", &items)),
        "max"(1..=1) => |vm, args| vm.collect(&args[0]).and_then(|items| extreme(vm, "max", &items)),
        "amin"(1..=1) => |vm, args| call(vm, "min", &args),
        "amax"(1..=1) => |vm, args| call(vm, "max", &args),
        "sum"(1..=1) => |vm, args| as_array(vm, &args[0]).and_then(|row| sum(vm, &row)),
        "prod"(1..=1) => |vm, args| vm.collect(&args[0]).and_then(|items| fold(vm, BinaryOp::Mul, Value::Int(1), &items)),
        "mean"(1..=1) => |vm, args| mean(vm, &args[0]),
        "dot"(2..=2) => |vm, args| dot(vm, &args[0], &args[1]),
        "norm"(1..=2, "ord") => norm,
        "array"(1..=2, "dtype") => array,
        "asarray"(1..=2, "dtype") => |vm, args| converted(vm, &args[0], args.either(1, "dtype")),
        "zeros"(1..=1) => |vm, args| full(vm, &args[0], &Value::Int(0)),
        "empty"(1..=1) => |vm, args| full(vm, &args[0], &Value::Int(0)),
        "ones"(1..=1) => |vm, args| full(vm, &args[0], &Value::Int(1)),
        "full"(2..=2) => |vm, args| full(vm, &args[0], &args[1]),
        "arange"(1..=3) => |vm, args| like(vm, "range", &args).and_then(|range| as_array(vm, &range)),
        "searchsorted"(2..=3, "side") => search_sorted,
        "interp"(3..=3) => interpolate,
    },
    constants: &[],
};

/// The functions that are also methods of an array.
pub const METHODS: [&str; 10] = [
    "min", "max", "sum", "prod", "dot", "mean", "argmin", "argmax", "var", "std",
];

/// The tolerances of `isclose`, with their defaults.
pub const TOLERANCES: [(&str, f64); 2] = [("rtol", 1e-5), ("atol", 1e-8)];

/// NumPy adds this many floats, or more, in as many lanes.
const LANES: usize = 8;
/// It first cuts a longer row in halves.
const LONGEST_SUM: usize = 128;

type Ufunc<'a> = &'a dyn Fn(&mut Interpreter, &[Value]) -> Result<Value>;

/// The method of an array that has this name.
pub(crate) fn method(name: &str) -> Option<Value> {
    MODULE.member(name).filter(|_| METHODS.contains(&name))
}

/// `left op right`, where one is an array or bears NumPy's type.
pub(crate) fn binary(
    vm: &mut Interpreter,
    op: BinaryOp,
    left: &Value,
    right: &Value,
) -> Result<Value> {
    let operands = [left.clone(), right.clone()];
    if op == BinaryOp::MatMul {
        return dot(vm, left, right);
    } else if left.array_dtype().or(right.array_dtype()).is_some() {
        return broadcast(vm, &operands, &|vm, pair| match (op, right) {
            (BinaryOp::Pow, Value::Int(2)) => square(vm, &pair[0]),
            _ => vm.binary(op, &pair[0], &pair[1]),
        });
    }
    let (dtype, [left, right]) = promoted(left, right)?;
    let result = match (dtype, op, &left, &right) {
        (Dtype::Float32, BinaryOp::Pow, &Value::Float(base), &Value::Float(exponent)) => {
            f64::from((base as f32).powf(exponent as f32)).into()
        }
        _ => vm.binary(op, &left, &right)?,
    };
    Ok(Value::numpy_number(dtype, rounded(dtype, &result)?))
}

/// `-x` or `+x`, for an array or a number that bears NumPy's type.
pub(crate) fn unary(vm: &mut Interpreter, op: UnaryOp, operand: &Value) -> Result<Value> {
    match operand.as_numpy_number() {
        Some((dtype, number)) => Ok(Value::numpy_number(dtype, vm.unary(op, number)?)),
        None => broadcast(vm, from_ref(operand), &|vm, item| vm.unary(op, &item[0])),
    }
}

/// `array[path]`, where a slice keeps its axis and an array picks items.
pub(crate) fn item(vm: &mut Interpreter, array: &Value, path: &[Value]) -> Result<Value> {
    match path {
        [] => Ok(array.clone()),
        [positions] if positions.array_dtype().is_some() => {
            broadcast(vm, path, &|vm, position| vm.item(array, &position[0]))
        }
        [step, rest @ ..] => {
            let part = vm.item(array, step)?;
            match step {
                Value::Slice(_) => broadcast(vm, &[part], &|vm, row| item(vm, &row[0], rest)),
                _ => item(vm, &part, rest),
            }
        }
    }
}

/// The type in which NumPy would compute with two numbers, and their plain values in it.
pub(crate) fn promoted(left: &Value, right: &Value) -> Result<(Dtype, [Value; 2])> {
    let is_double = |side: &Value| matches!(side.as_numpy_number(), Some((Dtype::Float64, _)));
    let dtype = match is_double(left) || is_double(right) {
        true => Dtype::Float64,
        false => Dtype::Float32,
    };
    Ok((dtype, [rounded(dtype, left)?, rounded(dtype, right)?]))
}

fn rounded(dtype: Dtype, value: &Value) -> Result<Value> {
    let float = number::to_float(value)?;
    Ok(Value::Float(match dtype {
        Dtype::Float32 => f64::from(float as f32),
        _ => float,
    }))
}

/// Applies a function to numbers, or to each item of the rows among them.
fn broadcast(vm: &mut Interpreter, operands: &[Value], function: Ufunc) -> Result<Value> {
    let Some(length) = operands.iter().find_map(Value::length) else {
        return function(vm, operands);
    };
    let converted = |operand: &Value| match operand.length() {
        Some(_) => as_array(vm, operand),
        None => Ok(operand.clone()),
    };
    let operands: Vec<Value> = operands.iter().map(converted).collect::<Result<_>>()?;
    let mut items = Vec::with_capacity(length);
    for at in 0..length {
        let item = |operand: &Value| operand.item_at(at).unwrap_or_else(|| operand.clone());
        items.push(function(vm, &Vec::from_iter(operands.iter().map(item)))?);
    }
    let is_float = items.first().is_none_or(is_float);
    Ok(Value::array(
        if is_float {
            Dtype::Float64
        } else {
            Dtype::Int64
        },
        items,
    ))
}

/// One float makes floats of all.
fn as_array(vm: &mut Interpreter, row: &Value) -> Result<Value> {
    if row.array_dtype().is_some() {
        return Ok(row.clone());
    }
    let items = vm.collect(row)?;
    if !items.iter().any(is_float) {
        return Ok(Value::array(Dtype::Int64, items));
    }
    let items = floats(&items)?.into_iter().map(|item| float64(vm, item));
    Ok(Value::array(Dtype::Float64, items.collect::<Result<_>>()?))
}

fn converted(vm: &mut Interpreter, row: &Value, dtype: Option<&Value>) -> Result<Value> {
    match dtype {
        None | Some(Value::None) => as_array(vm, row),
        Some(_) => to_float64(vm, row),
    }
}

fn array(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let row = converted(vm, &args[0], args.either(1, "dtype"))?;
    broadcast(vm, &[row], &|_, item| Ok(item[0].clone()))
}

fn full(vm: &mut Interpreter, length: &Value, filler: &Value) -> Result<Value> {
    let row = vm.binary(BinaryOp::Mul, &Value::list(vec![filler.clone()]), length)?;
    to_float64(vm, &row)
}

pub(crate) fn to_float64(vm: &mut Interpreter, operand: &Value) -> Result<Value> {
    broadcast(vm, from_ref(operand), &|vm, x| {
        float64(vm, number::to_float(&x[0])?)
    })
}

fn is_float(value: &Value) -> bool {
    matches!(value.plain(), Value::Float(_))
}

fn float64(vm: &Interpreter, float: f64) -> Result<Value> {
    if float.is_nan() {
        return Err(Error::unsupported(
            "explaining a call in which NumPy gives a NaN",
        ));
    }
    match vm.dialect.numpy_types {
        NumPyTypes::None => Ok(float.into()),
        _ => Ok(Value::numpy_number(Dtype::Float64, float.into())),
    }
}

/// A function of floats, which is the C library's unless NumPy has lent a routine for it.
fn real(
    vm: &mut Interpreter,
    name: &str,
    args: Args<'_>,
    function: fn(&[f64]) -> f64,
) -> Result<Value> {
    broadcast(vm, &args, &|vm, operands| {
        let (x, last) = (floats(operands)?, operands.len() - 1);
        let is_typed = operands.iter().any(|it| it.as_numpy_number().is_some());
        let dtype = match is_typed {
            true => promoted(&operands[0], &operands[last])?.0,
            false => Dtype::Float64,
        };
        let own = routines::find(name, dtype, vm.dialect);
        let result = own.map_or_else(|| function(&x), |own| routines::call(own, x[0], x[last]));
        let result = float64(vm, result)?;
        Ok(match dtype {
            Dtype::Float32 => Value::numpy_number(dtype, rounded(dtype, &result)?),
            _ => result,
        })
    })
}

fn call(vm: &mut Interpreter, name: &str, operands: &[Value]) -> Result<Value> {
    vm.call(&MODULE.member(name).unwrap_or_default(), operands)
}

fn floats(items: &[Value]) -> Result<Vec<f64>> {
    items.iter().map(number::to_float).collect()
}

fn like(vm: &mut Interpreter, name: &str, operands: &[Value]) -> Result<Value> {
    vm.call(&lookup(name).unwrap_or_default(), operands)
}

fn square(vm: &mut Interpreter, number: &Value) -> Result<Value> {
    vm.binary(BinaryOp::Mul, number, number)
}

fn power(vm: &mut Interpreter, operands: &[Value]) -> Result<Value> {
    vm.binary(BinaryOp::Pow, &operands[0], &operands[1])
}

fn log_add_exp(x: f64, y: f64) -> f64 {
    match x == y {
        true => x + std::f64::consts::LN_2,
        false => x.max(y) + (-(x - y).abs()).exp().ln_1p(),
    }
}

/// The least or the greatest, which is a float if any is.
fn extreme(vm: &mut Interpreter, name: &str, items: &[Value]) -> Result<Value> {
    let best = like(vm, name, &[Value::tuple(items.to_vec())])?;
    match best.as_numpy_number().is_none() && items.iter().any(is_float) {
        true => float64(vm, number::to_float(&best)?),
        false => Ok(best),
    }
}

fn clip(vm: &mut Interpreter, operands: &[Value]) -> Result<Value> {
    let raised = extreme(vm, "max", &operands[..2])?;
    extreme(vm, "min", &[raised, operands[2].clone()])
}

fn fold(vm: &mut Interpreter, op: BinaryOp, start: Value, items: &[Value]) -> Result<Value> {
    (items.iter()).try_fold(start, |result, item| vm.binary(op, &result, item))
}

fn sum(vm: &mut Interpreter, row: &Value) -> Result<Value> {
    let items = vm.collect(row)?;
    let is_real = items.is_empty() && row.array_dtype().is_some_and(Dtype::is_float);
    let total = sum_by_halves(vm, &items)?;
    vm.binary(
        BinaryOp::Add,
        &if is_real { 0.0.into() } else { Value::Int(0) },
        &total,
    )
}

fn sum_by_halves(vm: &mut Interpreter, items: &[Value]) -> Result<Value> {
    if items.len() > LONGEST_SUM {
        let (first, second) = items.split_at(items.len() / (2 * LANES) * LANES);
        let (first, second) = (sum_by_halves(vm, first)?, sum_by_halves(vm, second)?);
        return vm.binary(BinaryOp::Add, &first, &second);
    }
    let (whole, rest) = items.as_chunks::<LANES>();
    let lane = |at: usize| {
        let items: Vec<Value> = whole.iter().map(|chunk| chunk[at].clone()).collect();
        fold(vm, BinaryOp::Add, Value::Int(0), &items)
    };
    let mut totals: Vec<Value> = (0..LANES).map(lane).collect::<Result<_>>()?;
    while totals.len() > 1 {
        let pairs = totals
            .chunks(2)
            .map(|it| vm.binary(BinaryOp::Add, &it[0], &it[1]));
        totals = pairs.collect::<Result<_>>()?;
    }
    fold(vm, BinaryOp::Add, totals.remove(0), rest)
}

fn mean(vm: &mut Interpreter, row: &Value) -> Result<Value> {
    let (total, count) = (call(vm, "sum", from_ref(row))?, vm.len(row)?);
    vm.binary(BinaryOp::Div, &total, &count.into())
}

fn dot(vm: &mut Interpreter, left: &Value, right: &Value) -> Result<Value> {
    if left.item_at(0).is_some_and(|row| row.length().is_some()) {
        return broadcast(vm, from_ref(left), &|vm, row| dot(vm, &row[0], right));
    }
    let (left, right) = (as_array(vm, left)?, as_array(vm, right)?);
    let mut total = Value::Int(0);
    for (a, b) in vm.collect(&left)?.iter().zip(&vm.collect(&right)?) {
        let product = vm.binary(BinaryOp::Mul, a, b)?;
        total = vm.binary(BinaryOp::Add, &total, &product)?;
    }
    Ok(total)
}

fn norm(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let row = to_float64(vm, &args[0])?;
    let (reducer, operand) = match args.either(1, "ord") {
        Some(Value::Int(1)) => ("sum", call(vm, "absolute", &[row])?),
        Some(Value::Float(_)) => ("max", call(vm, "absolute", &[row])?),
        _ => ("sqrt", dot(vm, &row, &row)?),
    };
    call(vm, reducer, &[operand])
}

fn search_sorted(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let is_right = args.either(2, "side").and_then(Value::as_str) == Some("right");
    let (row, wanted) = (as_array(vm, &args[0])?, number::to_float(&args[1])?);
    let (mut low, mut high) = (0, vm.len(&row)?);
    while low < high {
        let middle = low.midpoint(high);
        let item = number::to_float(&row.item_at(middle).unwrap_or_default())?;
        match item < wanted || is_right && item == wanted {
            true => low = middle + 1,
            false => high = middle,
        }
    }
    Ok(low.into())
}

fn interpolate(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let x = number::to_float(&args[0])?;
    let (knots, values) = (
        floats(&vm.collect(&args[1])?)?,
        floats(&vm.collect(&args[2])?)?,
    );
    let below = knots.partition_point(|&knot| knot <= x).saturating_sub(1);
    match (&knots[below..], values.get(below..).unwrap_or_default()) {
        ([x0, x1, ..], [y0, y1, ..]) if x > *x0 => {
            float64(vm, (y1 - y0) / (x1 - x0) * (x - x0) + y0)
        }
        (_, ends) => float64(vm, ends.first().copied().unwrap_or(f64::NAN)),
    }
}

fn round(vm: &mut Interpreter, operands: &[Value]) -> Result<Value> {
    match *operands[0].plain() {
        Value::Float(float) => float64(vm, float.round_ties_even()),
        _ => Ok(operands[0].clone()),
    }
}

fn sign(vm: &mut Interpreter, operands: &[Value]) -> Result<Value> {
    let float = number::to_float(&operands[0])?;
    let sign = i64::from(float > 0.0) - i64::from(float < 0.0);
    match is_float(&operands[0]) {
        true => float64(vm, sign as f64),
        false => Ok(sign.into()),
    }
}

fn is_close(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (a, b) = (number::to_float(&args[0])?, number::to_float(&args[1])?);
    let [relative, absolute] = [0, 1].map(|at| {
        let (name, default) = TOLERANCES[at];
        args.either(2 + at, name)
            .map_or(Ok(default), number::to_float)
    });
    Ok((a == b || b.is_finite() && (a - b).abs() <= absolute? + relative? * b.abs()).into())
}

/// Where the least or the greatest item first comes.
fn position(vm: &mut Interpreter, name: &str, row: &Value) -> Result<Value> {
    let items = vm.collect(row)?;
    let best = like(vm, name, &[Value::tuple(items.clone())])?;
    Ok(items
        .iter()
        .position(|item| item.is(&best))
        .unwrap_or(0)
        .into())
}

fn variance(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (row, centre) = (as_array(vm, &args[0])?, mean(vm, &args[0])?);
    let deviations = vm.binary(BinaryOp::Sub, &row, &centre)?;
    let squares = square(vm, &deviations)?;
    mean(vm, &squares)
}
