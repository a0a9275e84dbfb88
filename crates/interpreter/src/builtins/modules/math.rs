//! `math`: the table of its members, and those that work on integers.

use std::f64::consts;

use dashu_int::IBig;
use dashu_int::ops::{Gcd, SquareRoot, UnsignedAbs};
use subproblem_syntax::BinaryOp;

use super::real::{self, Infinite, apply};
use crate::builtins::number::integer::{self, is_negative, rising_product, saturated};
use crate::builtins::number::{float, to_float, to_integer};
use crate::builtins::{MANY, functions, given};
use crate::{Args, Error, Interpreter, Module, Result, Value};

pub(super) static MODULE: Module = Module {
    name: "math",
    functions: table! {
        "gcd"(0..=MANY) => |_, args| {
            args.iter().try_fold(IBig::ZERO, |a, b| Ok(gcd(&a, &to_integer(b)?))).map(Value::from)
        },
        "lcm"(0..=MANY) => lcm,
        "comb"(2..=2) => combinations,
        "perm"(1..=2) => permutations,
        "factorial"(1..=1) => factorial,
        "isqrt"(1..=1) => |_, args| integer_root(to_integer(&args[0])?),
        "prod"(1..=1, "start") => |vm, args| {
            let start = args.keyword("start").unwrap_or(&Value::Int(1));
            functions::fold(vm, BinaryOp::Mul, start, &args[0])
        },
        "ceil"(1..=1) => |_, args| whole(&args[0], f64::ceil),
        "floor"(1..=1) => |_, args| whole(&args[0], f64::floor),
        "trunc"(1..=1) => |_, args| whole(&args[0], f64::trunc),
        "isinf"(1..=1) => |_, args| Ok(to_float(&args[0])?.is_infinite().into()),
        "isnan"(1..=1) => |_, args| Ok(to_float(&args[0])?.is_nan().into()),
        "isfinite"(1..=1) => |_, args| Ok(to_float(&args[0])?.is_finite().into()),
        "isclose"(2..=2, "rel_tol", "abs_tol") => real::is_close,
        "sqrt"(1..=1) => |_, args| apply(args, Infinite::Pole, |[x]| x.sqrt()),
        "fabs"(1..=1) => |_, args| apply(args, Infinite::Pole, |[x]| x.abs()),
        "exp"(1..=1) => |_, args| apply(args, Infinite::Overflow, |[x]| x.exp()),
        "exp2"(1..=1) => |_, args| apply(args, Infinite::Overflow, |[x]| x.exp2()),
        "expm1"(1..=1) => |_, args| apply(args, Infinite::Overflow, |[x]| x.exp_m1()),
        "pow"(2..=2) => real::power,
        "log"(1..=2) => real::log,
        "log2"(1..=1) => |_, args| real::logarithm(&args[0], f64::log2).map(Value::from),
        "log10"(1..=1) => |_, args| real::logarithm(&args[0], f64::log10).map(Value::from),
        "log1p"(1..=1) => |_, args| apply(args, Infinite::Pole, |[x]| x.ln_1p()),
        "sin"(1..=1) => |_, args| apply(args, Infinite::Pole, |[x]| x.sin()),
        "cos"(1..=1) => |_, args| apply(args, Infinite::Pole, |[x]| x.cos()),
        "tan"(1..=1) => |_, args| apply(args, Infinite::Pole, |[x]| x.tan()),
        "asin"(1..=1) => |_, args| apply(args, Infinite::Pole, |[x]| x.asin()),
        "acos"(1..=1) => |_, args| apply(args, Infinite::Pole, |[x]| x.acos()),
        "atan"(1..=1) => |_, args| apply(args, Infinite::Pole, |[x]| x.atan()),
        "atan2"(2..=2) => |_, args| apply(args, Infinite::Pole, |[y, x]| y.atan2(x)),
        "sinh"(1..=1) => |_, args| apply(args, Infinite::Overflow, |[x]| x.sinh()),
        "cosh"(1..=1) => |_, args| apply(args, Infinite::Overflow, |[x]| x.cosh()),
        "tanh"(1..=1) => |_, args| apply(args, Infinite::Pole, |[x]| x.tanh()),
        "degrees"(1..=1) => |_, args| Ok((to_float(&args[0])? * (180.0 / consts::PI)).into()),
        "radians"(1..=1) => |_, args| Ok((to_float(&args[0])? * (consts::PI / 180.0)).into()),
        "copysign"(2..=2) => |_, args| apply(args, Infinite::Pole, |[x, y]| x.copysign(y)),
        "fmod"(2..=2) => |_, args| apply(args, Infinite::Pole, |[x, y]| x % y),
        "modf"(1..=1) => real::split_fraction,
        "frexp"(1..=1) => real::split_exponent,
        "ldexp"(2..=2) => real::scale,
        "fsum"(1..=1) => real::exact_sum,
        "hypot"(0..=MANY) => |_, args| Ok(real::norm(&real::floats(&args)?).into()),
        "dist"(2..=2) => real::distance,
    },
    constants: &[
        ("inf", || f64::INFINITY.into()),
        ("nan", || crate::value::MATH_NAN),
        ("pi", || consts::PI.into()),
        ("tau", || consts::TAU.into()),
        ("e", || consts::E.into()),
    ],
};

pub(super) fn gcd(a: &IBig, b: &IBig) -> IBig {
    if a.is_zero() && b.is_zero() {
        IBig::ZERO
    } else {
        a.gcd(b).into()
    }
}

fn lcm(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let mut multiple = IBig::ONE;
    for argument in args.iter() {
        let next = to_integer(argument)?;
        let divisor = gcd(&multiple, &next).max(IBig::ONE);
        multiple = integer::multiply(vm, &multiple, &(next / divisor))?;
    }
    Ok(IBig::from(multiple.unsigned_abs()).into())
}

fn natural(value: &Value, name: &str) -> Result<IBig> {
    Some(to_integer(value)?)
        .filter(|int| !is_negative(int))
        .ok_or_else(|| Error::value_error(format!("{name} must be a non-negative integer")))
}

/// `n * (n - 1) * ...`, with `k` factors.
fn falling_product(vm: &Interpreter, n: &IBig, k: &IBig) -> Result<IBig> {
    if k > n {
        return Ok(IBig::ZERO);
    }
    rising_product(vm, &(n - k + IBig::ONE), saturated(k))
}

fn combinations(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (n, k) = (natural(&args[0], "n")?, natural(&args[1], "k")?);
    if k > n {
        return Ok(Value::Int(0));
    }
    let k = (&n - &k).min(k);
    Ok((falling_product(vm, &n, &k)? / falling_product(vm, &k, &k)?).into())
}

fn permutations(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    match given(args.get(1)) {
        Some(k) => Ok(falling_product(vm, &natural(&args[0], "n")?, &natural(k, "k")?)?.into()),
        None => factorial(vm, args),
    }
}

fn factorial(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    match to_integer(&args[0])? {
        n if is_negative(&n) => Err(Error::value_error(
            "factorial() not defined for negative values",
        )),
        n => Ok(falling_product(vm, &n, &n)?.into()),
    }
}

fn integer_root(int: IBig) -> Result<Value> {
    if is_negative(&int) {
        return Err(Error::value_error("isqrt() argument must be nonnegative"));
    }
    Ok(IBig::from(int.unsigned_abs().sqrt()).into())
}

fn whole(value: &Value, round: fn(f64) -> f64) -> Result<Value> {
    value.as_big().map_or_else(
        || float::truncate(round(to_float(value)?)),
        |int| Ok(int.into()),
    )
}
