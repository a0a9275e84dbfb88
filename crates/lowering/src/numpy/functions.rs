//! NumPy's functions, and its operators on short rows, which become one operation for each item.
//!
//! The package hands over a function only if this NumPy computes it as we do.

use subproblem_interpreter::{Dtype, Value, builtins};
use subproblem_recurrence::{BinaryOp, Builtin, Elementary, Extremum, Number, Type, UnaryOp};
use subproblem_syntax as syntax;

use super::{Dtypes, LONGEST_DOT, LONGEST_NORM, Mark, NumPyTrap};
use crate::calls::Arguments;
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::{Kind, Sequence, Term};

/// The most items in a row that is handled item by item.
const LONGEST_ROW: usize = 32;

/// The name of a builtin that stands for a function of NumPy's.
pub fn function_name(value: &Value) -> Option<&'static str> {
    let Value::Builtin(builtin) = value else {
        return None;
    };
    (builtins::NUMPY.member(builtin.name)?.is(value)).then_some(builtin.name)
}

fn as_float64(number: Scalar) -> Scalar {
    Mark::Data(Dtypes::only(Dtype::Float64)).on(number.unary(UnaryOp::ToFloat))
}

impl Lowerer<'_> {
    /// A function of NumPy's, or the method of an array that has its name.
    pub fn call_numpy(&mut self, name: &str, mut arguments: Arguments) -> Lower<Term> {
        if name == "isclose" && arguments.positional.len() >= 2 {
            for (own, default) in builtins::TOLERANCES
                .into_iter()
                .skip(arguments.positional.len() - 2)
            {
                let given = arguments.take(own);
                (arguments.positional)
                    .push(given.unwrap_or(Scalar::from(Number::Float(default)).into()));
            }
        }
        let terms = self.positional(arguments, name)?;
        let terms: Vec<Term> = terms.into_iter().map(|term| self.settle(term)).collect();
        Ok(Term::Number(match (name, &terms[..]) {
            ("min", [items]) => self.extreme_item(Extremum::Min, items)?,
            ("max", [items]) => self.extreme_item(Extremum::Max, items)?,
            ("sum", [items]) => self.array_sum(items)?,
            ("mean", [items]) => {
                // NumPy converts ints first, and their sum might not be exact.
                let total = self.array_sum(items)?;
                if !total.of.within(Type::FLOAT) {
                    return Err(self.refuse(Cause::Call(name.into())));
                }
                total.binary(BinaryOp::Divide, self.length(items.clone())?)
            }
            ("argmin" | "argmax", [items]) => {
                let sequence = self.array_like(items)?;
                self.holds_floats(&sequence)?;
                let is_least = Scalar::from(name == "argmin").into();
                return self.call_prelude("position_of_best", vec![items.clone(), is_least]);
            }
            ("var" | "std", [items]) => {
                let centre = self.call_numpy("mean", vec![items.clone()].into())?;
                let centre = self.settle(centre);
                let variance = self.call_prelude("variance", vec![items.clone(), centre])?;
                let variance = self.settle(variance);
                return if name == "std" {
                    self.ufunc("sqrt", &[variance])
                } else {
                    Ok(variance)
                };
            }
            ("isfinite" | "isinf" | "isnan", [_]) | ("isclose", [_, _, _, _]) => {
                terms.iter().try_for_each(|term| self.refuse_array(term))?;
                let holds = self.call_prelude(&format!("numpy_{name}"), terms)?;
                let holds = self
                    .number(holds, "a NumPy function")?
                    .unary(UnaryOp::ToBool);
                Mark::Data(Dtypes::only(Dtype::Bool)).on(holds)
            }
            ("dot", [left, right]) => {
                let (left, right) = (
                    self.row_of(left, LONGEST_DOT)?,
                    self.row_of(right, LONGEST_DOT)?,
                );
                self.dot(left, right)?
            }
            ("norm", [row]) => {
                let row = self.row_of(row, LONGEST_NORM)?;
                let row: Vec<Scalar> = row.into_iter().map(as_float64).collect();
                let square = self.dot(row.clone(), row)?;
                as_float64(Scalar::builtin(
                    Builtin::Elementary(Elementary::Sqrt),
                    [square],
                ))
            }
            _ => return self.broadcast(terms, &mut |this, operands| this.ufunc(name, operands)),
        }))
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

    /// An operator with an array on either side.
    pub fn array_operator(&mut self, op: syntax::BinaryOp, left: Term, right: Term) -> Lower<Term> {
        let is_square = matches!(right.constant(), Some(Value::Int(2)));
        let operands = vec![self.settle(left), self.settle(right)];
        self.broadcast(operands, &mut |this, pair| match op {
            // An array's square is a product, and its other powers may not be the C library's.
            syntax::BinaryOp::Pow if is_square => this.ufunc("square", &pair[..1]),
            syntax::BinaryOp::Pow => Err(this.refuse(Cause::NumPy(NumPyTrap::WholeArray))),
            _ => this.binary(op, pair[0].clone(), pair[1].clone()),
        })
    }

    /// Applies an operation to numbers, or to each item of the rows among them.
    fn broadcast(
        &mut self,
        operands: Vec<Term>,
        operation: &mut dyn FnMut(&mut Self, &[Term]) -> Lower<Term>,
    ) -> Lower<Term> {
        let mut rows = Vec::new();
        for operand in &operands {
            rows.push(match self.is_array(operand) {
                true => Some(self.short_items(operand, LONGEST_ROW)?),
                false => self
                    .number(operand.clone(), "a NumPy function")
                    .map(|_| None)?,
            });
        }
        let Some(length) = rows.iter().flatten().map(Vec::len).next() else {
            return operation(self, &operands);
        };
        if rows.iter().flatten().any(|row| row.len() != length) {
            return Err(self.refuse(Cause::NumPy(NumPyTrap::WholeArray)));
        }
        let mut results = Vec::new();
        for at in 0..length {
            let item = |(row, operand): (&Option<Vec<Scalar>>, &Term)| match row {
                Some(row) => row[at].clone().into(),
                None => operand.clone(),
            };
            let items: Vec<Term> = rows.iter().zip(&operands).map(item).collect();
            let result = operation(self, &items)?;
            results.push(self.settle(result));
        }
        Ok(Sequence::of_terms(Kind::Array, results).into())
    }

    /// The items of what NumPy would take for an array.
    fn array_like(&mut self, term: &Term) -> Lower<Sequence> {
        match self.is_array(term) || matches!(self.kind(term), Some(Kind::List | Kind::Tuple)) {
            true => self.sequence(term.clone()),
            false => Err(self.refuse(Cause::Operands("a NumPy function"))),
        }
    }

    /// The numbers of a row whose length is fixed, and is neither zero nor above `most`.
    fn short_items(&mut self, row: &Term, most: usize) -> Lower<Vec<Scalar>> {
        let length = self.array_like(row)?.length.int();
        let length = length.filter(|length| (1..=most as i64).contains(length));
        let length = length.ok_or_else(|| self.refuse(Cause::NumPy(NumPyTrap::WholeArray)))?;
        let items = self.unpack(row.clone(), length as usize)?.into_iter();
        items
            .map(|item| self.number(item, "a NumPy function"))
            .collect()
    }

    /// The same numbers, as int64 or float64.
    fn row_of(&mut self, row: &Term, most: usize) -> Lower<Vec<Scalar>> {
        let items = self.short_items(row, most)?.into_iter();
        Ok(items.map(|item| Mark::Wide.on(item)).collect())
    }

    fn dot(&mut self, left: Vec<Scalar>, right: Vec<Scalar>) -> Lower<Scalar> {
        self.fault_if((left.len() != right.len()).into())?;
        let is_real = self.are_floats(left.iter().chain(&right).map(|item| item.of))?;
        let convert = |item: Scalar| if is_real { as_float64(item) } else { item };
        let products = (left.into_iter().zip(right)).map(|(a, b)| convert(a) * convert(b));
        Ok(products.fold(Scalar::from(0), |total, product| total + product))
    }

    /// Whether an array of such numbers holds floats. It is refused if that varies.
    fn are_floats(&mut self, types: impl Iterator<Item = Type> + Clone) -> Lower<bool> {
        let is_float = |of: Type| of != Type::NEVER && of.within(Type::FLOAT);
        match (
            types.clone().any(is_float),
            types.clone().all(Type::is_integral),
        ) {
            (false, false) => Err(self.refuse(Cause::NumPy(NumPyTrap::MixedItems))),
            (are_floats, _) => Ok(are_floats),
        }
    }

    fn holds_floats(&mut self, items: &Sequence) -> Lower<bool> {
        match self.shape_of_items(items) {
            Shape::Number(of) => self.are_floats([of].into_iter()),
            Shape::Never => Err(self.fault()),
            _ => Err(self.refuse(Cause::NumPy(NumPyTrap::WholeArray))),
        }
    }

    fn array_sum(&mut self, items: &Term) -> Lower<Scalar> {
        let sequence = self.array_like(items)?;
        // An empty list would be taken for floats.
        if sequence.kind != Kind::Array {
            self.fault_if(sequence.length.clone().equals(0))?;
        }
        let total = match self.holds_floats(&sequence)? {
            true => self.call_prelude("sum_in_pairs", vec![items.clone()])?,
            false => {
                self.call_prelude("sum_in_order", vec![items.clone(), Scalar::from(0).into()])?
            }
        };
        self.number(total, "`sum`")
    }

    fn extreme_item(&mut self, extremum: Extremum, items: &Term) -> Lower<Scalar> {
        let (op, search) = match extremum {
            Extremum::Min => (BinaryOp::Min, "least_item"),
            Extremum::Max => (BinaryOp::Max, "greatest_item"),
        };
        if items.fields().is_none() {
            let sequence = self.array_like(items)?;
            let are_floats = Scalar::from(self.holds_floats(&sequence)?);
            let best = self.call_prelude(search, vec![items.clone(), are_floats.into()])?;
            return self.number(best, "a NumPy function");
        }
        let (mut candidates, mut has_float) = (Vec::new(), Scalar::from(false));
        for item in self.row_of(items, LONGEST_ROW)? {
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
        Ok(has_float.select(as_float64(best.clone()), best))
    }

    /// A function of numbers, which are settled.
    fn ufunc(&mut self, name: &str, operands: &[Term]) -> Lower<Term> {
        let numbers = operands
            .iter()
            .map(|term| self.number(term.clone(), "a NumPy function"));
        let numbers: Vec<Scalar> = numbers.collect::<Lower<_>>()?;
        let function = Elementary::in_math(&name.replace("arc", "a"))
            .or((name == "hypot").then_some(Elementary::Hypot));
        let pair = || Term::tuple(operands.to_vec());
        Ok(Term::Number(match (name, &numbers[..]) {
            ("absolute", [x]) => Mark::Strong.on(x.clone()).unary(UnaryOp::Abs),
            ("square", [x]) => Mark::Strong.on(x.clone()) * x,
            ("fabs", [x]) => as_float64(Mark::Wide.on(x.clone())).unary(UnaryOp::Abs),
            ("float64", [x]) => as_float64(Mark::Plain.on(x.clone())),
            ("minimum", [_, _]) => self.extreme_item(Extremum::Min, &pair())?,
            ("maximum", [_, _]) => self.extreme_item(Extremum::Max, &pair())?,
            ("clip", [_, _, _]) => {
                let raised = self.ufunc("maximum", &operands[..2])?;
                let raised = self.settle(raised);
                return self.ufunc("minimum", &[raised, operands[2].clone()]);
            }
            ("power", [base, exponent]) => {
                self.power(Mark::Wide.on(base.clone()), exponent.clone())
            }
            ("sign" | "round" | "rint" | "floor" | "ceil", [x]) => {
                let whole = match (name, self.are_floats([x.of].into_iter())?) {
                    ("round", false) => return Ok(Mark::Wide.on(x.clone()).into()),
                    // What these give for an int has changed between releases.
                    ("floor" | "ceil", false) => return Err(self.refuse(Cause::Call(name.into()))),
                    ("sign", false) => return self.call_prelude("numpy_sign", operands.to_vec()),
                    ("sign", true) => "numpy_float_sign",
                    ("floor", true) => "numpy_floor",
                    ("ceil", true) => "numpy_ceil",
                    _ => "numpy_rint",
                };
                return self.call_prelude(whole, operands.to_vec());
            }
            ("logaddexp", [_, _]) => {
                return self.call_prelude("numpy_logaddexp", operands.to_vec());
            }
            _ if let Some(function) = function.filter(|own| own.arity() == numbers.len()) => {
                // A mark would keep a constant from being folded.
                let wide = |number: Scalar| match number.constant() {
                    Some(Number::Int(_) | Number::Float(_)) => number,
                    _ => Mark::Wide.on(number),
                };
                let operands = numbers.into_iter().map(wide);
                as_float64(Scalar::builtin(Builtin::Elementary(function), operands))
            }
            _ => return Err(self.refuse(Cause::Call(name.into()))),
        }))
    }
}
