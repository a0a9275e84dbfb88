//! NumPy's functions.
//!
//! The package hands over a function only if this NumPy computes it as we do.

use subproblem_interpreter::{Dtype, Value, builtins};
use subproblem_recurrence::{BinaryOp, Builtin, Elementary, Extremum, Number, Type, UnaryOp};

use super::rows::is_float;
use super::{Dtypes, Mark, NumPyTrap, routines};
use crate::calls::Arguments;
use crate::data::items_of;
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::term::{Kind, Sequence, Source, Term, kind_of, number_in};

/// NumPy cuts a longer row in halves to add it up.
const LONGEST_UNCUT: usize = 128;
/// It may cut a longer row than this elsewhere, to fit its buffer.
const LONGEST_SUM: usize = 8192;

/// The name of a builtin that stands for a function of NumPy's.
pub fn function_name(value: &Value) -> Option<&'static str> {
    let Value::Builtin(builtin) = value else {
        return None;
    };
    (builtins::NUMPY.member(builtin.name)?.is(value)).then_some(builtin.name)
}

pub fn as_float64(number: Scalar) -> Scalar {
    Mark::Data(Dtypes::only(Dtype::Float64)).on(number.unary(UnaryOp::ToFloat))
}

/// Whether a term is frozen data whose numbers strictly increase.
fn is_increasing(term: &Term) -> bool {
    let number = |item| number_in(Value::plain(item)).map(Number::float);
    matches!(term, Term::Known(value)
        if kind_of(value).is_some() && items_of(value).is_sorted_by(|a, b| number(a).is_some() && number(a) < number(b)))
}

impl Lowerer<'_> {
    /// A function of NumPy's, or the method of an array that has its name.
    pub fn call_numpy(&mut self, name: &str, mut arguments: Arguments) -> Lower<Term> {
        let mut defaults: Vec<(&str, Term)> = Vec::new();
        let required = match name {
            "isclose" => {
                let tolerance = |(name, value)| (name, Scalar::from(Number::Float(value)).into());
                defaults.extend(builtins::TOLERANCES.map(tolerance));
                2
            }
            "searchsorted" => {
                defaults.push(("side", Term::Known("left".into())));
                2
            }
            "array" | "asarray" | "norm" => {
                defaults.push((if name == "norm" { "ord" } else { "dtype" }, Term::NONE));
                1
            }
            _ => 0,
        };
        if let Some(given) = arguments.positional.len().checked_sub(required) {
            for (keyword, default) in defaults.into_iter().skip(given) {
                let value = arguments.take(keyword).unwrap_or(default);
                arguments.positional.push(value);
            }
        }
        let terms = self.positional(arguments, name)?;
        let terms: Vec<Term> = terms.into_iter().map(|term| self.settle(term)).collect();
        // A conversion may give the very array.
        let may_change = |items: &Term| matches!(items, Term::Sequence(it) if it.kind == Kind::Array && it.origin.is_some());
        match (name, &terms[..]) {
            ("array" | "asarray", [items, dtype]) => {
                let row = self.as_array(items)?.into();
                let name_of = |it| function_name(it).or_else(|| crate::builtins::name_of(it));
                match dtype.constant().as_ref().map(name_of) {
                    _ if dtype.is_none() && name == "array" && self.is_array(items) => {
                        self.broadcast(vec![row], |_, item| Ok(item[0].clone()))
                    }
                    _ if dtype.is_none() => Ok(row),
                    _ if may_change(items) => Err(self.refuse(Cause::Shared)),
                    Some(Some("float" | "float64")) => self.call_numpy("float64", vec![row].into()),
                    _ => Err(self.refuse(Cause::Call(name.into()))),
                }
            }
            ("float64", [items]) if may_change(items) => Err(self.refuse(Cause::Shared)),
            ("arange", _) => {
                let is_int = |term: &Term| matches!(term, Term::Number(it) if it.of == Type::INT);
                if !terms.iter().all(is_int) {
                    return Err(self.refuse(Cause::Call(name.into())));
                }
                let range = self.call_builtin("range", terms.into())?;
                self.as_array(&range).map(Term::from)
            }
            ("zeros" | "empty", [length]) => self.full(length.clone(), 0.into()),
            ("ones", [length]) => self.full(length.clone(), 1.into()),
            ("full", [length, Term::Number(filler)]) if is_float(filler.of) => {
                self.full(length.clone(), Mark::Wide.on(filler.clone()))
            }
            ("dot", [left, right]) => self.dot(left, right),
            ("norm", [row, order]) => self.norm(row, order),
            ("searchsorted", [row, value @ Term::Number(_), Term::Known(side)])
                if let Some(side @ ("left" | "right")) = side.as_str() =>
            {
                let row = self.as_array(row)?;
                let rounds = i64::from(self.longest(&row).max(1).ilog2()) + 1;
                let [is_right, rounds] = [Scalar::from(side == "right"), rounds.into()];
                let operands = vec![row.into(), value.clone(), is_right.into(), rounds.into()];
                self.call_prelude("numpy_searchsorted", operands)
            }
            ("interp", [x @ Term::Number(_), knots, values]) if is_increasing(knots) => {
                let side = Term::Known("right".into());
                let search = vec![knots.clone(), x.clone(), side];
                let above = self.call_numpy("searchsorted", search.into())?;
                let operands = vec![x.clone(), knots.clone(), values.clone(), above];
                self.call_prelude("numpy_interp", operands)
            }
            ("isfinite" | "isinf" | "isnan", [_]) | ("isclose", [_, _, _, _]) => {
                terms.iter().try_for_each(|term| self.refuse_array(term))?;
                let holds = self.call_prelude(&format!("numpy_{name}"), terms)?;
                let holds = self.number(holds, "a NumPy function")?;
                let holds = holds.unary(UnaryOp::ToBool);
                Ok(Mark::Data(Dtypes::only(Dtype::Bool)).on(holds).into())
            }
            ("min" | "amin", [items]) => self.extreme_item(Extremum::Min, items),
            ("max" | "amax", [items]) => self.extreme_item(Extremum::Max, items),
            (_, [items]) if builtins::NUMPY_METHODS.contains(&name) => {
                let row = self.as_array(items)?;
                self.reduce_row(name, row)
            }
            _ => {
                let name = name.to_owned();
                self.broadcast(terms, move |this, operands| this.ufunc(&name, operands))
            }
        }
    }

    /// A method of an array.
    pub fn array_method(&mut self, array: Term, name: &str, arguments: Arguments) -> Lower<Term> {
        match name {
            _ if builtins::NUMPY_METHODS.contains(&name) => {
                self.call_numpy(name, arguments.with_first(array))
            }
            _ => Err(self.refuse(Cause::Call(name.into()))),
        }
    }

    /// The most items that a row may have.
    fn longest(&mut self, row: &Sequence) -> usize {
        let is_run = row.step.int().is_some_and(|step| step.abs() == 1);
        match (row.length.int(), &row.source) {
            (Some(length), _) => length as usize,
            (_, &Source::Column(column)) if is_run => self.store.data.longest_row(column),
            _ => u32::MAX as usize,
        }
    }

    fn reduce_row(&mut self, name: &str, row: Sequence) -> Lower<Term> {
        let of = self.type_of_items(&row)?;
        let (length, items) = (row.length.clone(), Term::from(row.clone()));
        match name {
            "sum" if of.is_integral() => self.call_prelude("sum_of_ints", vec![items]),
            "sum" => {
                // A half may be 8 items longer than its share, which one more cut makes up for.
                let cuts = match self.longest(&row).min(LONGEST_SUM) {
                    ..=LONGEST_UNCUT => 0,
                    longest => (longest - 1).ilog2() - LONGEST_UNCUT.ilog2() + 2,
                };
                let zero = self.empty_sum(&row)?.into();
                let operands = [is_float(of).into(), Scalar::from(i64::from(cuts))];
                let operands = [items, zero].into_iter().chain(operands.map(Term::from));
                self.call_prelude("sum_of_floats", operands.collect::<Vec<_>>())
            }
            "mean" if of.is_integral() => self.call_prelude("mean_of_ints", vec![items]),
            "mean" if is_float(of) => {
                let total = self.reduce_row("sum", row)?;
                let total = self.number(total, "`sum`")?;
                Ok(total.binary(BinaryOp::Divide, length).into())
            }
            "var" => {
                let centre = self.reduce_row("mean", row)?;
                let operands = vec![items, self.settle(centre)];
                let squares = self.broadcast(operands, |this, pair| {
                    this.call_prelude("squared_difference", pair.to_vec())
                })?;
                self.call_numpy("mean", vec![squares].into())
            }
            "std" => {
                let variance = self.reduce_row("var", row)?;
                self.call_numpy("sqrt", vec![variance].into())
            }
            "prod" => self.call_prelude("numpy_prod", vec![items]),
            "argmin" | "argmax" => {
                let is_least = Scalar::from(name == "argmin").into();
                self.call_prelude("position_of_best", vec![items, is_least])
            }
            "mean" => Err(self.trap(NumPyTrap::MixedItems)),
            _ => Err(self.refuse(Cause::Call(name.into()))),
        }
    }

    /// A zero of the type that the floats of a row have. It is refused if that is not known.
    fn empty_sum(&mut self, row: &Sequence) -> Lower<Scalar> {
        let zero = Scalar::from(Number::Float(0.0));
        if let Source::Column(column) = row.source
            && self.store.data.dtypes(column).numpy().count() == 1
        {
            return Ok(Mark::Data(self.store.data.dtypes(column)).on(zero));
        } else if row.length.int().is_none_or(|length| length == 0) {
            // This never runs, but its mark is checked.
            let never = self.variable("", Type::INT);
            self.set(never, 0);
            let read = |this: &mut Self| {
                let item = this.number_at(row, this.get(never))?;
                this.keep("", Mark::Wide.on(item));
                Ok(())
            };
            self.branch(self.get(never), read, |_| Ok(()))?;
        }
        Ok(as_float64(zero))
    }

    fn norm(&mut self, row: &Term, order: &Term) -> Lower<Term> {
        let row = self.broadcast(vec![row.clone()], |this, item| {
            let item = this.number(item[0].clone(), "a NumPy function")?;
            Ok(as_float64(Mark::Wide.on(item)).into())
        })?;
        let reducer = match order.constant() {
            Some(Value::None | Value::Int(2)) => {
                // It makes its row contiguous first.
                let (row, longest) = (self.sequence(row)?, self.facts.dialect().longest_dot);
                let square = self.inner_product([&row, &row], longest)?;
                let root = Scalar::builtin(Builtin::Elementary(Elementary::Sqrt), [square]);
                return Ok(as_float64(root).into());
            }
            Some(Value::Int(1)) => "sum",
            Some(Value::Float(f64::INFINITY)) => "max",
            _ => return Err(self.refuse(Cause::Call("norm".into()))),
        };
        let sizes = self.call_numpy("absolute", vec![row].into())?;
        self.call_numpy(reducer, vec![sizes].into())
    }

    fn extreme_item(&mut self, extremum: Extremum, items: &Term) -> Lower<Term> {
        let (op, search) = match extremum {
            Extremum::Min => (BinaryOp::Min, "least_item"),
            Extremum::Max => (BinaryOp::Max, "greatest_item"),
        };
        let Some(fields) = items.fields().filter(|_| !self.is_array(items)) else {
            let row = self.as_array(items)?;
            let may_be_floats = Scalar::from(!self.type_of_items(&row)?.is_integral());
            return self.call_prelude(search, vec![row.into(), may_be_floats.into()]);
        };
        let (mut candidates, mut has_float) = (Vec::new(), Scalar::from(false));
        for item in fields {
            let item = Mark::Wide.on(self.number(item.clone(), "a NumPy function")?);
            if item.of.is_integral() {
                candidates.push(item);
                continue;
            }
            has_float = match item.of.within(Type::FLOAT) {
                true => true.into(),
                false => has_float.or(Scalar::builtin(
                    Builtin::Is(Type::FLOAT),
                    [Mark::Plain.on(item.clone())],
                )),
            };
            let checked = self.call_prelude("ordered", vec![item.into()])?;
            let checked = self.number(checked, "a NumPy function")?;
            candidates.push(self.keep("", checked));
        }
        let best = (candidates.into_iter()).reduce(|best, next| best.binary(op, next));
        let best = best.ok_or_else(|| self.fault())?;
        let best = self.keep("", best);
        Ok(has_float.select(as_float64(best.clone()), best).into())
    }

    /// A function of numbers, which are settled.
    pub(super) fn ufunc(&mut self, name: &str, operands: &[Term]) -> Lower<Term> {
        let numbers = operands
            .iter()
            .map(|term| self.number(term.clone(), "a NumPy function"));
        let numbers: Vec<Scalar> = numbers.collect::<Lower<_>>()?;
        let prelude = |this: &mut Self, name: &str| this.call_prelude(name, operands.to_vec());
        let pair = || Term::tuple(operands.to_vec());
        Ok(Term::Number(match (name, &numbers[..]) {
            ("absolute", [x]) => Mark::Strong.on(x.clone()).unary(UnaryOp::Abs),
            ("square", [x]) => Mark::Strong.on(x.clone()) * x,
            ("fabs", [x]) => as_float64(Mark::Wide.on(x.clone())).unary(UnaryOp::Abs),
            ("float64", [x]) => as_float64(Mark::Plain.on(x.clone())),
            ("minimum", [_, _]) => return self.extreme_item(Extremum::Min, &pair()),
            ("maximum", [_, _]) => return self.extreme_item(Extremum::Max, &pair()),
            ("clip", [_, _, _]) => {
                let raised = self.ufunc("maximum", &operands[..2])?;
                let raised = self.settle(raised);
                return self.ufunc("minimum", &[raised, operands[2].clone()]);
            }
            ("power", [base, exponent]) => {
                self.power(Mark::Wide.on(base.clone()), exponent.clone())
            }
            ("sign", [x]) if is_float(x.of) => return prelude(self, "numpy_float_sign"),
            ("sign", [x]) if x.of.is_integral() => return prelude(self, "numpy_sign"),
            ("round" | "rint" | "floor" | "ceil", [_]) | ("logaddexp", [_, _]) => {
                return prelude(self, &format!("numpy_{name}"));
            }
            _ if let Some(call) = routines::call(name, &numbers) => call,
            _ => return Err(self.refuse(Cause::Call(name.into()))),
        }))
    }
}
