//! Calls that are lowered as a whole. Most write an int out only to count its digits.

use subproblem_recurrence::{Type, UnaryOp};
use subproblem_syntax::{Argument, Call, Constant, Expr, ExprKind, FormatPart, Intrinsic};

use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::term::{Kind, Term};

/// An int, written in binary.
struct Numeral<'a> {
    number: &'a Expr,
    /// The characters before the digits of a number that is not negative, as `0b` has 2.
    prefix: i64,
    /// Whether it may be padded, so that only its ones can be counted.
    is_padded: bool,
}

impl Lowerer<'_> {
    /// The value of a call, if it is one of the idioms.
    pub fn idiom(&mut self, call: &Call) -> Lower<Option<Term>> {
        let [Argument::Positional(argument)] = &call.arguments[..] else {
            return Ok(None);
        };
        match &call.callee.kind {
            ExprKind::Attribute(text, method) if &**method == "count" => {
                match (self.numeral(text), literal(argument)) {
                    (Some(numeral), Some("1")) => Ok(Some(
                        self.written_number(&numeral)?
                            .unary(UnaryOp::BitCount)
                            .into(),
                    )),
                    (Some(numeral), Some("0")) if !numeral.is_padded => {
                        self.count("count_zeros", &numeral)
                    }
                    _ => Ok(None),
                }
            }
            ExprKind::Name(callee) if &*callee.name == Intrinsic::SequenceLength.name() => {
                self.sequence_length(argument).map(Some)
            }
            _ if self.builtin_called(&call.callee) == Some("len") => self.numeral_length(argument),
            _ => Ok(None),
        }
    }

    fn written_number(&mut self, numeral: &Numeral<'_>) -> Lower<Scalar> {
        let number = self.expr(numeral.number)?;
        self.integer(number)
    }

    fn count(&mut self, function: &str, numeral: &Numeral<'_>) -> Lower<Option<Term>> {
        let number = self.written_number(numeral)?;
        let arguments = vec![number.into(), Scalar::from(numeral.prefix).into()];
        self.call_prelude(function, arguments).map(Some)
    }

    fn numeral_length(&mut self, text: &Expr) -> Lower<Option<Term>> {
        if let Some(numeral) = self.numeral(text).filter(|numeral| !numeral.is_padded) {
            return self.count("binary_length", &numeral);
        }
        let Some([value]) = self.arguments_of("str", text) else {
            return Ok(None);
        };
        Ok(Some(match self.expr(value)? {
            Term::Number(number) => {
                self.call_prelude("decimal_length", vec![number.narrow(Type::INT).into()])?
            }
            other => {
                let text = self.call_builtin("str", vec![other].into())?;
                self.length(text)?.into()
            }
        }))
    }

    /// Reads `bin(n)`, `bin(n)[2:]`, `format(n, "b")`, `f"{n:b}"` or `"{:b}".format(n)`.
    fn numeral<'e>(&mut self, text: &'e Expr) -> Option<Numeral<'e>> {
        let plain = |number, prefix| Numeral {
            number,
            prefix,
            is_padded: false,
        };
        let (number, specification) = match &text.kind {
            _ if let Some([number]) = self.arguments_of("bin", text) => {
                return Some(plain(number, 2));
            }
            _ if let Some([number, specification]) = self.arguments_of("format", text) => {
                (number, literal(specification)?)
            }
            ExprKind::Subscript(whole, slice) if drops_two(slice) => {
                return self
                    .arguments_of("bin", whole)
                    .map(|[number]| plain(number, 0));
            }
            ExprKind::Format(parts) => match &parts[..] {
                [FormatPart::Field(field)] if field.conversion.is_none() => match &field.spec[..] {
                    [FormatPart::Text(specification)] => (&field.value, &**specification),
                    _ => return None,
                },
                _ => return None,
            },
            ExprKind::Call(call) => match (&call.callee.kind, &call.arguments[..]) {
                (ExprKind::Attribute(template, method), [Argument::Positional(number)])
                    if &**method == "format" =>
                {
                    let template = literal(template)?;
                    let field = template
                        .strip_prefix("{:")
                        .or(template.strip_prefix("{0:"))?;
                    (number, field.strip_suffix('}')?)
                }
                _ => return None,
            },
            _ => return None,
        };
        let width = specification.strip_suffix('b')?;
        (width.is_empty() || width.parse::<u8>().is_ok()).then(|| Numeral {
            is_padded: !width.is_empty(),
            ..plain(number, 0)
        })
    }

    /// The arguments of an expression that calls this builtin with so many.
    fn arguments_of<'e, const N: usize>(
        &mut self,
        builtin: &str,
        expr: &'e Expr,
    ) -> Option<[&'e Expr; N]> {
        let ExprKind::Call(call) = &expr.kind else {
            return None;
        };
        let is_plain =
            (call.arguments.iter()).all(|argument| matches!(argument, Argument::Positional(_)));
        (is_plain && self.builtin_called(&call.callee) == Some(builtin)).then_some(())?;
        let arguments: Vec<_> = call.arguments.iter().map(Argument::value).collect();
        arguments.try_into().ok()
    }

    /// [`Intrinsic::SequenceLength`], by which `match` tests a sequence pattern.
    fn sequence_length(&mut self, subject: &Expr) -> Lower<Term> {
        let subject = self.parts([subject])?.remove(0);
        match (self.kind(&subject), &subject) {
            (Some(Kind::Str), _) | (_, Term::Number(_)) => Ok(Scalar::from(-1).into()),
            (Some(_), _) => self.length(subject).map(Term::Number),
            _ => Err(self.refuse(Cause::Operands("a sequence pattern"))),
        }
    }
}

fn literal(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Constant(Constant::Str(text)) => Some(text),
        _ => None,
    }
}

/// Whether an index is `2:`.
fn drops_two(index: &Expr) -> bool {
    matches!(&index.kind, ExprKind::Slice { lower: Some(lower), upper: None, step: None }
        if matches!(lower.kind, ExprKind::Constant(Constant::Int(2))))
}
