//! NumPy's elementary functions. Which routine computes one depends on the type of its operands, so
//! that is settled once the marks have been followed.

use subproblem_interpreter::builtins::routines;
use subproblem_interpreter::{Dialect, Dtype};
use subproblem_recurrence::{BinaryOp, Builtin, Elementary, Expr, Number, Type};

use super::origins::{Origin, Origins};
use super::{Mark, NumPyTrap};
use crate::scalar::Scalar;

fn elementary(name: &str) -> Option<Elementary> {
    Elementary::in_math(&name.replace("arc", "a"))
        .or((name == "hypot").then_some(Elementary::Hypot))
}

/// The marked call of a function on settled numbers, if it is one of these.
pub fn call(name: &str, operands: &[Scalar]) -> Option<Scalar> {
    let function = elementary(name).filter(|function| function.arity() == operands.len())?;
    let operands = operands.iter().map(|operand| operand.expr.clone());
    let call = Expr::Builtin(Builtin::Elementary(function), operands.collect());
    Some(Mark::Routine.on(Scalar::new(call, Type::FLOAT)))
}

/// A marked call's function, and the routine of NumPy's that computes it if the C library does not.
#[derive(Clone, Copy)]
pub struct Routine {
    function: Elementary,
    own: Option<usize>,
    pub dtype: Dtype,
}

impl Routine {
    /// The one for operands that may be these.
    pub fn of(
        function: Elementary,
        operands: &[Origins],
        dialect: Dialect,
    ) -> Result<Self, NumPyTrap> {
        use Dtype::{Float32, Float64, Int32, Int64, UInt32};
        let promoted = match operands {
            [left, right] => left.binary(BinaryOp::Divide, right)?.strong(),
            _ => operands[0].strong(),
        };
        // Narrower ints would be made narrower floats.
        let all = operands.iter().map(Origins::strong).collect::<Vec<_>>();
        let mut dtypes = all.iter().flat_map(Origins::iter).filter_map(Origin::dtype);
        if let Some(narrow) =
            dtypes.find(|it| ![Float32, Float64, Int32, Int64, UInt32].contains(it))
        {
            return Err(NumPyTrap::Narrow(narrow));
        }
        let dtype = match promoted.has(Float32) {
            true => (promoted.sole().map(|_| Float32)).ok_or(NumPyTrap::MixedPrecision)?,
            false => Float64,
        };
        let name = routines::NAMES
            .iter()
            .find(|name| elementary(name) == Some(function));
        let own = name.and_then(|name| routines::find(name, dtype, dialect));
        if dtype == Float32 && own.is_none() && function != Elementary::Sqrt {
            return Err(NumPyTrap::Narrow(dtype));
        }
        Ok(Self {
            function,
            own,
            dtype,
        })
    }

    pub fn apply(self, operands: Vec<Scalar>) -> Scalar {
        use Elementary::{Foreign, Log, Log2, Log10};
        let first = operands[0].clone();
        let result = match self.own {
            Some(number) => {
                Elementary::set_foreign(routines::call);
                let second = operands.get(1).cloned().unwrap_or(1.into());
                let operands = [first.clone(), second, (number as i64).into()];
                Scalar::builtin(Builtin::Elementary(Foreign), operands)
            }
            None => Scalar::builtin(Builtin::Elementary(self.function), operands),
        };
        match self.function {
            Log | Log2 | Log10 => {
                (first.equals(0)).select(Number::Float(f64::NEG_INFINITY), result)
            }
            _ if self.dtype == Dtype::Float32 && self.own.is_none() => {
                super::narrow::single(result)
            }
            _ => result,
        }
    }
}
