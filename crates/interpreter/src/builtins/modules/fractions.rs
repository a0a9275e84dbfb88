//! `fractions.Fraction`, for exact probabilities.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::DivRemEuclid;
use subproblem_syntax::{BinaryOp, CompareOp};

use super::math::gcd;
use crate::builtins::number::integer::{self, is_negative, multiply};
use crate::builtins::number::{float, to_integer};
use crate::value::Dataclass;
use crate::{Args, Builtin, Class, Error, Instance, Interpreter, Module, Result, Value};

pub(super) static MODULE: Module = Module {
    name: "fractions",
    functions: table! {
        "Fraction"(0..=2) => construct,
    },
    constants: &[],
};

static METHODS: &[Builtin] = table! {
    "__add__"(2..=2) => |vm, args| binary(vm, BinaryOp::Add, &args[0], &args[1]),
    "__radd__"(2..=2) => |vm, args| binary(vm, BinaryOp::Add, &args[1], &args[0]),
    "__sub__"(2..=2) => |vm, args| binary(vm, BinaryOp::Sub, &args[0], &args[1]),
    "__rsub__"(2..=2) => |vm, args| binary(vm, BinaryOp::Sub, &args[1], &args[0]),
    "__mul__"(2..=2) => |vm, args| binary(vm, BinaryOp::Mul, &args[0], &args[1]),
    "__rmul__"(2..=2) => |vm, args| binary(vm, BinaryOp::Mul, &args[1], &args[0]),
    "__truediv__"(2..=2) => |vm, args| binary(vm, BinaryOp::Div, &args[0], &args[1]),
    "__rtruediv__"(2..=2) => |vm, args| binary(vm, BinaryOp::Div, &args[1], &args[0]),
    "__floordiv__"(2..=2) => |vm, args| binary(vm, BinaryOp::FloorDiv, &args[0], &args[1]),
    "__rfloordiv__"(2..=2) => |vm, args| binary(vm, BinaryOp::FloorDiv, &args[1], &args[0]),
    "__mod__"(2..=2) => |vm, args| binary(vm, BinaryOp::Mod, &args[0], &args[1]),
    "__rmod__"(2..=2) => |vm, args| binary(vm, BinaryOp::Mod, &args[1], &args[0]),
    "__pow__"(2..=2) => |vm, args| binary(vm, BinaryOp::Pow, &args[0], &args[1]),
    "__rpow__"(2..=2) => |vm, args| binary(vm, BinaryOp::Pow, &args[1], &args[0]),
    "__eq__"(2..=2) => |vm, args| compare(vm, CompareOp::Eq, args),
    "__lt__"(2..=2) => |vm, args| compare(vm, CompareOp::Lt, args),
    "__le__"(2..=2) => |vm, args| compare(vm, CompareOp::Le, args),
    "__gt__"(2..=2) => |vm, args| compare(vm, CompareOp::Gt, args),
    "__ge__"(2..=2) => |vm, args| compare(vm, CompareOp::Ge, args),
    "__pos__"(1..=1) => |_, args| Ok(args[0].clone()),
    "__neg__"(1..=1) => |_, args| exact(&args[0]).and_then(|(top, bottom)| fraction(-top, bottom)),
    "__abs__"(1..=1) => |_, args| {
        exact(&args[0]).and_then(|(top, bottom)| fraction(top.sign() * top, bottom))
    },
    "__bool__"(1..=1) => |_, args| Ok((!exact(&args[0])?.0.is_zero()).into()),
    "__int__"(1..=1) => |_, args| exact(&args[0]).map(|(top, bottom)| (top / bottom).into()),
    "__float__"(1..=1) => |vm, args| inexact(vm, &args[0]),
    "__repr__"(1..=1) => |_, args| {
        exact(&args[0]).map(|(top, bottom)| format!("Fraction({top}, {bottom})").into())
    },
    "__str__"(1..=1) => |_, args| exact(&args[0]).map(|(top, bottom)| text(&top, &bottom).into()),
};

static NAMED_METHODS: &[Builtin] = table! {
    "as_integer_ratio"(1..=1) => |_, args| {
        exact(&args[0]).map(|(top, bottom)| Value::tuple([top.into(), bottom.into()]))
    },
    "limit_denominator"(1..=2, "max_denominator") => limit_denominator,
};

thread_local! {
    static PARTS: [Rc<str>; 2] = ["numerator".into(), "denominator".into()];
    static CLASS: Rc<Class> = {
        let class = Class::new("Fraction".into(), None).lacking("as_integer_ratio conjugate from_decimal from_float imag limit_denominator real").with_methods(NAMED_METHODS);
        // Being frozen lets a memo share it.
        let fields = PARTS.with(|parts| parts.to_vec());
        class.dataclass.get_or_init(|| Dataclass { fields, frozen: true, ordered: false });
        for method in METHODS {
            class.attributes.borrow_mut().set(&method.name.into(), method.into());
        }
        Rc::new(class)
    };
}

fn fraction(top: IBig, bottom: IBig) -> Result<Value> {
    if bottom.is_zero() {
        return Err(Error::zero_division(format!("Fraction({top}, 0)")));
    }
    let divisor = bottom.sign() * gcd(&top, &bottom);
    let instance = Instance::new(CLASS.with(Rc::clone));
    for (name, part) in PARTS.with(Clone::clone).iter().zip([top, bottom]) {
        instance
            .attributes
            .borrow_mut()
            .set(name, (part / &divisor).into());
    }
    Ok(Value::Instance(Rc::new(instance)))
}

/// The numerator and the positive denominator of an int, a finite float or a fraction.
fn exact(value: &Value) -> Result<(IBig, IBig)> {
    let part = |name| value.peek_attribute(name)?.as_big();
    let ratio = match value {
        Value::Float(value) => value.is_finite().then(|| float::to_ratio(*value)),
        Value::Instance(_) => part("numerator").zip(part("denominator")),
        _ => value.as_big().map(|int| (int, IBig::ONE)),
    };
    ratio.ok_or_else(|| Error::unsupported(format!("this `{}` as a `Fraction`", value.type_name())))
}

pub(super) fn inexact(vm: &mut Interpreter, value: &Value) -> Result<Value> {
    if let Value::Float(_) = value {
        return Ok(value.clone());
    }
    let (top, bottom) = exact(value)?;
    vm.binary(BinaryOp::Div, &top.into(), &bottom.into())
}

fn text(top: &IBig, bottom: &IBig) -> String {
    if bottom.is_one() {
        top.to_string()
    } else {
        format!("{top}/{bottom}")
    }
}

pub(super) fn construct(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    if args.len() == 2 && args.iter().any(|part| matches!(part, Value::Float(_))) {
        return Err(Error::type_error(
            "both arguments should be Rational instances",
        ));
    }
    let (a, b) = exact(args.first().unwrap_or(&Value::Int(0)))?;
    let (c, d) = exact(args.get(1).unwrap_or(&Value::Int(1)))?;
    fraction(multiply(vm, &a, &d)?, multiply(vm, &b, &c)?)
}

fn binary(vm: &mut Interpreter, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    if matches!((left, right), (Value::Float(_), _) | (_, Value::Float(_))) {
        let (left, right) = (inexact(vm, left)?, inexact(vm, right)?);
        return vm.binary(op, &left, &right);
    }
    let ((a, b), (c, d)) = (exact(left)?, exact(right)?);
    let (ad, cb, bd) = (
        multiply(vm, &a, &d)?,
        multiply(vm, &c, &b)?,
        multiply(vm, &b, &d)?,
    );
    match op {
        BinaryOp::Mul => fraction(multiply(vm, &a, &c)?, bd),
        BinaryOp::Div if cb.is_zero() => fraction(a.signum(), cb),
        BinaryOp::Div => fraction(ad, cb),
        BinaryOp::FloorDiv => vm.binary(op, &ad.into(), &cb.into()),
        BinaryOp::Pow if right.as_big().is_none() => {
            Err(Error::unsupported("a `Fraction` as an exponent"))
        }
        BinaryOp::Pow if is_negative(&c) => {
            fraction(integer::power(vm, &b, &-&c)?, integer::power(vm, &a, &-c)?)
        }
        BinaryOp::Pow => fraction(integer::power(vm, &a, &c)?, integer::power(vm, &b, &c)?),
        _ => fraction(exact(&vm.binary(op, &ad.into(), &cb.into())?)?.0, bd),
    }
}

/// The nearest fraction with a small enough denominator: the last convergent of the continued
/// fraction that has one, or the semiconvergent after it.
fn limit_denominator(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    const DEFAULT: Value = Value::Int(1_000_000);
    let most = to_integer(args.either(1, "max_denominator").unwrap_or(&DEFAULT))?;
    let (top, bottom) = exact(&args[0])?;
    if most < IBig::ONE {
        return Err(Error::value_error("max_denominator should be at least 1"));
    } else if bottom <= most {
        return fraction(top, bottom);
    }
    let (mut previous, mut last) = ((IBig::ZERO, IBig::ONE), (IBig::ONE, IBig::ZERO));
    let (mut dividend, mut divisor) = (top, bottom.clone());
    loop {
        vm.poll()?;
        let (term, remainder) = (&dividend).div_rem_euclid(&divisor);
        let next = (&previous.0 + &term * &last.0, &previous.1 + &term * &last.1);
        if next.1 > most {
            break;
        }
        (previous, last) = (last, next);
        (dividend, divisor) = (divisor, remainder.into());
    }
    let steps = (most - &previous.1) / &last.1;
    let other = (previous.0 + &steps * &last.0, previous.1 + steps * &last.1);
    // The two are 1 / (last.1 * other.1) apart, and the value is divisor / (last.1 * bottom) from `last`.
    let (top, bottom) = if 2 * divisor * &other.1 <= bottom {
        last
    } else {
        other
    };
    fraction(top, bottom)
}

fn compare(vm: &mut Interpreter, op: CompareOp, args: Args<'_>) -> Result<Value> {
    let (a, b) = exact(&args[0])?;
    let verdict = match exact(&args[1]) {
        Ok((c, d)) => vm.compare(
            op,
            &multiply(vm, &a, &d)?.into(),
            &multiply(vm, &c, &b)?.into(),
        ),
        // Against an infinity, or what is no number, any finite value gives the same answer.
        Err(_) => vm.compare(op, &Value::Float(0.0), &args[1]),
    };
    verdict.map(Value::Bool)
}
