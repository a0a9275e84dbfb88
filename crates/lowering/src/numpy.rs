//! NumPy's types.
//!
//! NumPy's numbers have the values of Python's, but keep their type through arithmetic, wrap around,
//! and differ in a few operations. The IR computes with Python's. So lowering leaves a [`Mark`]
//! wherever such a number enters or its type matters, [`flow`] finds the types that each expression
//! may have, and the marks are then taken out.
//!
//! **The guarantee.** In a recurrence that is not refused, every operation gives NumPy's value or
//! faults, provided that no int leaves 64 bits; and a result gets NumPy's type or is not given.

mod flow;
mod functions;
mod narrow;
mod origins;
mod pandas;
mod routines;
mod rows;
mod unmark;
mod witness;

use subproblem_interpreter::{Dialect, Dtype, NumPyTypes, Summation, Value};
use subproblem_recurrence::{Builtin, Comparison, Expr, Recurrence, Type};

use crate::calls::Arguments;
use crate::data::{Class, items_of};
use crate::facts::{Facts, Store};
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::{Cause, Refusal};
use crate::scalar::Scalar;
use crate::term::{Kind, Term, number_in};
pub use functions::function_name;
pub use origins::{Dtypes, ResultTypes};
pub use rows::Computed;

/// The longest rows whose products OpenBLAS adds in order. Past these, it adds them in several lanes.
pub const LONGEST_DOT: usize = 15;
/// The same, for rows that are not contiguous.
pub const LONGEST_STRIDED_DOT: usize = 3;

/// Why NumPy may do otherwise than compiled code would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum NumPyTrap {
    #[error("it gives a NumPy function a {}; use int64 or float64", .0.name())]
    Narrow(Dtype),
    #[error("it may compute with a float32 at one time and with a float at another; use float64")]
    MixedPrecision,
    #[error("it gives a NumPy function numbers that may be ints or floats")]
    MixedItems,
    #[error("it does arithmetic on NumPy's booleans, which saturates")]
    Booleans,
    #[error("it uses a NumPy number where Python's own are treated apart")]
    NotPlain,
    #[error("it uses a whole array, and not one item or one row at a time")]
    WholeArray,
    #[error("the last bits of {0} depend on the machine, so it needs `floats=\"close\"`")]
    Inexact(&'static str),
    #[error("it may `sum` both NumPy's floats and Python's, which are rounded differently")]
    MixedSum,
    #[error("its result may or may not be a NumPy number; use `.tolist()`")]
    UnknownResult,
    #[error("its NumPy integers may wrap around, or a step failed")]
    Wraps,
}

/// What a mark says of its operand. All but the two questions give the operand's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It is read from data that has these types.
    Data(Dtypes),
    /// It is converted to Python's type.
    Plain,
    /// It is used as an index, which NumPy's booleans can't be.
    Index,
    /// It must be Python's own.
    OnlyPlain,
    /// It is a comparison that the program wrote, so it is NumPy's if either side is.
    Comparison,
    /// It is given to a function of NumPy's, which converts it if it is Python's.
    Strong,
    /// The same, and it must then be an int64 or a float64.
    Wide,
    /// It is added to others of an array, and so must not be unsigned.
    Signed,
    /// It is the call of an elementary function of NumPy's.
    Routine,
    /// Whether it is an int. Zero may be taken for a float.
    IsInt,
    /// Whether it would be Python's own, were it a float.
    IsPlainFloat,
}

impl Mark {
    const OTHERS: [Self; 10] = [
        Self::Plain,
        Self::Index,
        Self::OnlyPlain,
        Self::Comparison,
        Self::Strong,
        Self::Wide,
        Self::Signed,
        Self::Routine,
        Self::IsInt,
        Self::IsPlainFloat,
    ];

    pub fn on(self, operand: Scalar) -> Scalar {
        let position = Self::OTHERS.iter().position(|other| *other == self);
        let code = match self {
            Self::Data(dtypes) => dtypes.bits() + Self::OTHERS.len() as u16,
            _ => position.unwrap_or_default() as u16,
        };
        let is_question = matches!(self, Self::IsInt | Self::IsPlainFloat);
        let of = if is_question { Type::BOOL } else { operand.of };
        let mark = Expr::Builtin(Builtin::Mark(code, of), vec![operand.expr]);
        Scalar::new(mark, of)
    }

    /// The mark that an expression is, and its operand.
    fn of(expr: &Expr) -> Option<(Self, &Expr)> {
        let Expr::Builtin(Builtin::Mark(code, _), operands) = expr else {
            return None;
        };
        let data = || Self::Data(Dtypes::from_bits(code - Self::OTHERS.len() as u16));
        let mark = Self::OTHERS.get(usize::from(*code)).copied();
        Some((mark.unwrap_or_else(data), operands.first()?))
    }
}

/// The number in one of NumPy's, marked with its type.
pub fn marked_number(value: &Value) -> Option<Scalar> {
    let (dtype, number) = value.as_numpy_number()?;
    Some(Mark::Data(Dtypes::only(dtype)).on(number_in(number)?.into()))
}

/// NumPy's types among the numbers that a value's words would hold.
pub fn dtypes_within(value: &Value) -> Dtypes {
    match (value.as_numpy_number(), value.array_dtype(), value) {
        (Some((dtype, _)), ..) | (_, Some(dtype), _) => Dtypes::only(dtype),
        (.., Value::Tuple(_) | Value::List(_)) => items_of(value).iter().map(dtypes_within).sum(),
        _ => Dtypes::default(),
    }
}

/// Checks a recurrence's marks and takes them out.
pub fn resolve(
    recurrence: &mut Recurrence,
    facts: &Facts,
    store: &Store,
) -> Result<ResultTypes, Refusal> {
    let dialect = facts.dialect();
    if !dialect.has_numpy && dialect.summation == Summation::Plain {
        return Ok(ResultTypes::default());
    }
    let refuse = |(function, trap)| facts.refusal(function, Cause::NumPy(trap));
    let flow = flow::Flow::of(recurrence, facts).map_err(refuse)?;
    let types = flow.result_types(facts, store).map_err(refuse)?;
    if dialect.has_numpy && dialect.numpy_types == NumPyTypes::All {
        flow.note_own_calls(facts);
    }
    recurrence.functions = unmark::functions(recurrence, &flow);
    Ok(types)
}

impl Facts {
    pub fn dialect(&self) -> Dialect {
        let first = self.functions.first();
        first.map_or_else(Dialect::default, |function| function.dialect())
    }

    /// How many of the ways in which its caches' keys have been typed involve NumPy.
    pub fn numpy_keys(&self) -> usize {
        let samples = self.functions.iter().flat_map(|it| it.numbers_passed());
        let dtypes = samples.map(|(_, sample)| dtypes_within(&sample));
        dtypes.filter(|dtypes| dtypes.has_numpy()).count()
    }
}

impl Lowerer<'_> {
    /// Marks a number, if it may be NumPy's.
    pub fn mark(&self, mark: Mark, number: Scalar) -> Scalar {
        match self.facts.dialect().has_numpy && !self.is_in_loop() && number.constant().is_none() {
            true => mark.on(number),
            false => number,
        }
    }

    /// Has the recurrence refused if this settled term may be one of NumPy's numbers.
    pub fn require_plain(&mut self, term: &Term) {
        match term {
            Term::Number(number) if self.facts.dialect().has_numpy => {
                let marked = self.mark(Mark::OnlyPlain, number.clone());
                self.keep("", marked);
            }
            Term::Optional(_, present) => self.require_plain(present),
            _ => {}
        }
    }

    /// A term as a set sees it. A hash tells a `float32` from the floats that round to it.
    pub fn hashed(&self, term: &Term) -> Term {
        match (term, term.fields()) {
            _ if !self.facts.dialect().has_numpy => term.clone(),
            (Term::Number(number), _) => self.mark(Mark::Plain, number.clone()).into(),
            (Term::Sequence(sequence), Some(fields)) if sequence.kind == Kind::Tuple => {
                Term::tuple(fields.iter().map(|field| self.hashed(field)).collect())
            }
            _ => term.clone(),
        }
    }

    /// A comparison of two numbers. The prelude's stand for builtins, which give Python's bools.
    pub fn compare_numbers(&self, left: Scalar, comparison: Comparison, right: Scalar) -> Scalar {
        let holds = left.compare(comparison, right);
        match self.frame.is_prelude() {
            true => holds,
            false => self.mark(Mark::Comparison, holds),
        }
    }

    pub fn is_array(&mut self, term: &Term) -> bool {
        match term {
            Term::Sequence(sequence) => sequence.kind == Kind::Array,
            _ => self.class(term) == Some(Class::Sequences(Kind::Array)),
        }
    }

    pub fn refuse_array(&mut self, term: &Term) -> Lower<()> {
        match self.is_array(term) {
            true => Err(self.trap(NumPyTrap::WholeArray)),
            false => Ok(()),
        }
    }

    /// `array[i]`, `array[i, j]` or `array[positions]`.
    pub fn array_subscript(&mut self, array: Term, index: Term) -> Lower<Term> {
        let path = match self.kind(&index) {
            Some(Kind::Tuple) => self.few_items(&index)?,
            None if self.is_array(&index) => return self.picked(array, index),
            _ => None,
        };
        let step = |array: Term, index: Term| {
            let index = self.array_index(index)?;
            let row = match array {
                Term::Entry(column, position) => self.row(Kind::Array, column, position)?,
                array => self.sequence(array)?,
            };
            self.item(&row, index.position(&row.length))
        };
        let path = path.unwrap_or_else(|| vec![index]);
        path.into_iter().try_fold(array, step)
    }

    /// A bool would select by mask.
    fn array_index(&mut self, index: Term) -> Lower<Scalar> {
        match &index {
            Term::Number(number) if number.of.overlaps(Type::BOOL) => {
                Err(self.trap(NumPyTrap::WholeArray))
            }
            _ => self.integer(index),
        }
    }

    /// `sum`, in a dialect that compensates. That starts once a pass has seen it give a float.
    pub fn compensated_sum(&mut self, mut arguments: Arguments) -> Lower<Term> {
        let site = self.site();
        if self.facts.general.contains(&site) && self.is_in_loop() {
            return Err(self.refuse(Cause::Call("sum".into())));
        } else if self.facts.general.contains(&site) {
            let with_ints = self.facts.dialect().summation == Summation::CompensatedWithInts;
            let with_ints = Scalar::from(with_ints).into();
            arguments.keywords.push(("with_ints".into(), with_ints));
            return self.call_prelude("compensated_sum", arguments);
        }
        let total = self.call_by_family("sum", arguments)?;
        if matches!(&total, Term::Number(total) if Type::FLOAT.within(total.of)) {
            self.facts.generalise(site);
        }
        Ok(total)
    }

    /// The functions of the prelude that are marks.
    pub fn type_question(&mut self, name: &str, arguments: &Arguments) -> Option<Lower<Term>> {
        let mark = match name {
            "wide" => Mark::Wide,
            "plain" => Mark::Plain,
            "signed" => Mark::Signed,
            "is_int" => Mark::IsInt,
            "is_plain_float" => Mark::IsPlainFloat,
            _ => return None,
        };
        let operand = arguments.positional.first()?.clone();
        let operand = self.number(operand, "`sum`");
        Some(operand.map(|operand| mark.on(operand).into()))
    }
}
