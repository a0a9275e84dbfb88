//! NumPy's functions and operators, as far as lowering knows them.
//!
//! The interpreter runs them only to trace the states of a call that lowering has accepted. So each
//! gives compiled code's bits for the operands that lowering takes, and need not for any others.

use subproblem_syntax::{BinaryOp, UnaryOp};

use crate::builtins::{lookup, number};
use crate::{Args, Dtype, Error, Interpreter, Module, NumPyTypes, Result, Value};

/// They are in no list of modules, since only the package imports them.
pub static MODULE: Module = Module {
    name: "_numpy",
    functions: table! {
        "sqrt"(1..=1) => |vm, args| real(vm, args, |x| x[0].sqrt()),
        "exp"(1..=1) => |vm, args| real(vm, args, |x| x[0].exp()),
        "expm1"(1..=1) => |vm, args| real(vm, args, |x| x[0].exp_m1()),
        "log"(1..=1) => |vm, args| real(vm, args, |x| x[0].ln()),
        "log2"(1..=1) => |vm, args| real(vm, args, |x| x[0].log2()),
        "log10"(1..=1) => |vm, args| real(vm, args, |x| x[0].log10()),
        "log1p"(1..=1) => |vm, args| real(vm, args, |x| x[0].ln_1p()),
        "fabs"(1..=1) => |vm, args| real(vm, args, |x| x[0].abs()),
        "float64"(1..=1) => |vm, args| real(vm, args, |x| x[0]),
        "sin"(1..=1) => |vm, args| real(vm, args, |x| x[0].sin()),
        "cos"(1..=1) => |vm, args| real(vm, args, |x| x[0].cos()),
        "tan"(1..=1) => |vm, args| real(vm, args, |x| x[0].tan()),
        "arcsin"(1..=1) => |vm, args| real(vm, args, |x| x[0].asin()),
        "arccos"(1..=1) => |vm, args| real(vm, args, |x| x[0].acos()),
        "arctan"(1..=1) => |vm, args| real(vm, args, |x| x[0].atan()),
        "sinh"(1..=1) => |vm, args| real(vm, args, |x| x[0].sinh()),
        "cosh"(1..=1) => |vm, args| real(vm, args, |x| x[0].cosh()),
        "tanh"(1..=1) => |vm, args| real(vm, args, |x| x[0].tanh()),
        "floor"(1..=1) => |vm, args| real(vm, args, |x| x[0].floor()),
        "ceil"(1..=1) => |vm, args| real(vm, args, |x| x[0].ceil()),
        "rint"(1..=1) => |vm, args| real(vm, args, |x| x[0].round_ties_even()),
        "round"(1..=1) => |vm, args| broadcast(vm, &args, &round),
        "sign"(1..=1) => |vm, args| broadcast(vm, &args, &sign),
        "isfinite"(1..=1) => |_, args| Ok(number::to_float(&args[0])?.is_finite().into()),
        "isinf"(1..=1) => |_, args| Ok(number::to_float(&args[0])?.is_infinite().into()),
        "isnan"(1..=1) => |_, args| Ok(number::to_float(&args[0])?.is_nan().into()),
        "isclose"(2..=4, "rtol", "atol") => is_close,
        "argmin"(1..=1) => |vm, args| position(vm, "min", &args[0]),
        "argmax"(1..=1) => |vm, args| position(vm, "max", &args[0]),
        "var"(1..=1) => |vm, args| variance(vm, args).and_then(|variance| float64(vm, variance)),
        "std"(1..=1) => |vm, args| variance(vm, args).and_then(|variance| float64(vm, variance.sqrt())),
        "arctan2"(2..=2) => |vm, args| real(vm, args, |x| x[0].atan2(x[1])),
        "hypot"(2..=2) => |vm, args| real(vm, args, |x| x[0].hypot(x[1])),
        "logaddexp"(2..=2) => |vm, args| real(vm, args, |x| log_add_exp(x[0], x[1])),
        "absolute"(1..=1) => |vm, args| broadcast(vm, &args, &|vm, x| like(vm, "abs", x)),
        "square"(1..=1) => |vm, args| broadcast(vm, &args, &|vm, x| square(vm, &x[0])),
        "minimum"(2..=2) => |vm, args| broadcast(vm, &args, &|vm, x| extreme(vm, "min", x)),
        "maximum"(2..=2) => |vm, args| broadcast(vm, &args, &|vm, x| extreme(vm, "max", x)),
        "clip"(3..=3) => |vm, args| broadcast(vm, &args, &clip),
        "power"(2..=2) => |vm, args| broadcast(vm, &args, &power),
        "min"(1..=1) => |vm, args| vm.collect(&args[0]).and_then(|items| extreme(vm, "min", &items)),
        "max"(1..=1) => |vm, args| vm.collect(&args[0]).and_then(|items| extreme(vm, "max", &items)),
        "sum"(1..=1) => |vm, args| sum(vm, &args[0]),
        "mean"(1..=1) => mean,
        "dot"(2..=2) => |vm, args| dot(vm, &args[0], &args[1]),
        "norm"(1..=1) => norm,
    },
    constants: &[],
};

/// The functions that are also methods of an array.
pub const METHODS: [&str; 8] = [
    "min", "max", "sum", "mean", "argmin", "argmax", "var", "std",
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
    if left.array_dtype().or(right.array_dtype()).is_some() {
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

/// `-x` or `+x`, for a number that bears NumPy's type.
pub(crate) fn unary(
    vm: &mut Interpreter,
    op: UnaryOp,
    dtype: Dtype,
    number: &Value,
) -> Result<Value> {
    Ok(Value::numpy_number(dtype, vm.unary(op, number)?))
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
    let mut items = Vec::with_capacity(length);
    for at in 0..length {
        let item = |operand: &Value| operand.item_at(at).unwrap_or_else(|| operand.clone());
        items.push(function(vm, &Vec::from_iter(operands.iter().map(item)))?);
    }
    let is_float = items.first().is_some_and(is_float);
    Ok(Value::array(
        if is_float {
            Dtype::Float64
        } else {
            Dtype::Int64
        },
        items,
    ))
}

fn is_float(value: &Value) -> bool {
    matches!(value.plain(), Value::Float(_))
}

fn float64(vm: &Interpreter, float: f64) -> Result<Value> {
    match vm.dialect.numpy_types {
        _ if float.is_nan() => Err(Error::unsupported(
            "explaining a call in which NumPy gives a NaN",
        )),
        NumPyTypes::None => Ok(float.into()),
        _ => Ok(Value::numpy_number(Dtype::Float64, float.into())),
    }
}

fn real(vm: &mut Interpreter, args: Args<'_>, function: fn(&[f64]) -> f64) -> Result<Value> {
    broadcast(vm, &args, &|vm, operands| {
        float64(vm, function(&floats(operands)?))
    })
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

fn sum(vm: &mut Interpreter, row: &Value) -> Result<Value> {
    let items = vm.collect(row)?;
    if !items.iter().any(is_float) {
        return like(vm, "sum", &[Value::list(items)]);
    }
    let items = floats(&items)?;
    if items.len() > LONGEST_SUM {
        return Err(Error::unsupported("explaining so long a `numpy.sum`"));
    }
    let (whole, rest) = items.as_chunks::<LANES>();
    let lanes = whole.iter().copied();
    let lanes = lanes.reduce(|totals, next| std::array::from_fn(|at| totals[at] + next[at]));
    let start = lanes.map_or(0.0, |[a, b, c, d, e, f, g, h]| {
        ((a + b) + (c + d)) + ((e + f) + (g + h))
    });
    float64(
        vm,
        0.0 + rest.iter().fold(start, |total, item| total + item),
    )
}

fn mean(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (total, count) = (sum(vm, &args[0])?, vm.len(&args[0])?);
    vm.binary(BinaryOp::Div, &total, &count.into())
}

fn dot(vm: &mut Interpreter, left: &Value, right: &Value) -> Result<Value> {
    let mut total = Value::Int(0);
    for (a, b) in vm.collect(left)?.iter().zip(&vm.collect(right)?) {
        let product = vm.binary(BinaryOp::Mul, a, b)?;
        total = vm.binary(BinaryOp::Add, &total, &product)?;
    }
    Ok(total)
}

fn norm(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let items = floats(&vm.collect(&args[0])?)?;
    float64(
        vm,
        items
            .iter()
            .fold(0.0, |total, item| total + item * item)
            .sqrt(),
    )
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

fn variance(vm: &mut Interpreter, args: Args<'_>) -> Result<f64> {
    let (centre, items) = (
        number::to_float(&mean(vm, args)?)?,
        floats(&vm.collect(&args[0])?)?,
    );
    let squares = items
        .iter()
        .map(|item| Value::Float((item - centre) * (item - centre)));
    Ok(number::to_float(&sum(vm, &Value::list(squares.collect()))?)? / items.len() as f64)
}
