//! The builtin functions that map onto the IR. The rest are in the [`prelude`](crate::prelude).

use subproblem_interpreter::{Summation, Value, builtins};
use subproblem_recurrence::{Builtin, Elementary, Extremum, Number, Type, UnaryOp};

use crate::calls::Arguments;
use crate::choice::numbers;
use crate::data::{Class, items_of};
use crate::lowerer::{Lower, Lowerer};
use crate::numpy::Mark;
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::term::{Container, FEW, Kind, Sequence, Source, Stream, Term, number_in};

/// The name under which every program knows a builtin. `math.pow`, for one, has none.
pub fn name_of(value: &Value) -> Option<&'static str> {
    let Value::Builtin(builtin) = value else {
        return None;
    };
    builtins::lookup(builtin.name)?
        .is(value)
        .then_some(builtin.name)
}

impl Lowerer<'_> {
    pub fn call_builtin(&mut self, name: &str, mut arguments: Arguments) -> Lower<Term> {
        if let ("sorted" | "min" | "max" | "sum" | "any" | "all", [items], []) =
            (name, &mut arguments.positional[..], &arguments.keywords[..])
        {
            *items = self.in_any_order(items.clone())?;
        }
        if let Some(result) = self.reduce_over_bits(name, &mut arguments)? {
            return Ok(result);
        }
        match name {
            "min" => return self.extreme(Extremum::Min, arguments),
            "max" => return self.extreme(Extremum::Max, arguments),
            "sum" if self.facts.dialect().summation != Summation::Plain => {
                return self.compensated_sum(arguments);
            }
            "next" if !arguments.positional.first().is_some_and(Term::is_iterator) => {
                return Err(self.refuse(Cause::Call(name.into())));
            }
            "product" => {
                if let Some(repeat) = arguments.take("repeat") {
                    let times = self
                        .integer(repeat)?
                        .int()
                        .filter(|n| (1..=FEW as i64).contains(n));
                    let times = times.ok_or_else(|| self.refuse(Cause::Call(name.into())))?;
                    let factors = self.sequences(arguments.positional)?;
                    let all = factors.iter().cycle().take(factors.len() * times as usize);
                    arguments.positional = all.cloned().map(Term::from).collect();
                }
            }
            "accumulate"
                if (arguments.positional.first())
                    .is_some_and(|items| self.depends_on_timing(items)) =>
            {
                let items = arguments.positional[0].clone();
                let totals = self.call_prelude("running_totals", arguments)?;
                return Ok(derived_from(&items, totals));
            }
            "enumerate" => {
                let start = arguments.take("start");
                arguments.positional.extend(start);
            }
            _ => {}
        }
        self.call_by_family(name, arguments)
    }

    pub fn call_by_family(&mut self, name: &str, arguments: Arguments) -> Lower<Term> {
        if arguments.keywords.is_empty() {
            let terms = &arguments.positional;
            let families = [
                Self::arithmetic,
                Self::conversion,
                Self::iterator,
                Self::make_object,
                Self::container,
            ];
            for family in families {
                if let Some(result) = family(self, name, terms)? {
                    return Ok(result);
                }
            }
        }
        match crate::prelude::function(&format!("builtin_{name}")) {
            Some(function) => self.apply(function, arguments),
            None => Err(self.refuse(Cause::Call(name.into()))),
        }
    }

    /// The items of a frozen sequence of numbers with no NaN.
    pub fn constant_items(&mut self, term: &Term) -> Option<Vec<Scalar>> {
        let Term::Known(value @ (Value::List(_) | Value::Tuple(_))) = term else {
            return None;
        };
        let items = value.array_dtype().is_none().then(|| items_of(value))?;
        let is_ordered = |number: &Number| !matches!(number, Number::Float(x) if x.is_nan());
        let number = |item| number_in(item).filter(is_ordered).map(Scalar::from);
        items.iter().map(number).collect()
    }

    fn arithmetic(&mut self, name: &str, terms: &[Term]) -> Lower<Option<Term>> {
        let builtin = match (name, terms.len()) {
            ("gcd", 2) => Builtin::Gcd,
            ("comb", 2) => Builtin::Comb,
            ("perm", 2) => Builtin::Perm,
            ("isqrt", 1) => Builtin::Isqrt,
            (_, count)
                if let Some(function) = Elementary::in_math(name)
                    && function.arity() == count =>
            {
                Builtin::Elementary(function)
            }
            ("hypot", 1..=Elementary::MOST_OPERANDS) => {
                let mut coordinates = terms.to_vec();
                coordinates.resize(Elementary::MOST_OPERANDS, Scalar::from(0).into());
                return self.apply_builtin(Builtin::Elementary(Elementary::Norm), &coordinates);
            }
            ("floor", 1) => Builtin::Floor,
            ("ceil", 1) => Builtin::Ceil,
            ("pow", 3) => Builtin::PowerModulo,
            _ => return self.operator(name, terms),
        };
        self.apply_builtin(builtin, terms)
    }

    fn apply_builtin(&mut self, builtin: Builtin, terms: &[Term]) -> Lower<Option<Term>> {
        let operands = terms
            .iter()
            .map(|it| self.number(it.clone(), "this function"));
        let operands: Vec<_> = operands.collect::<Lower<_>>()?;
        Ok(Some(Scalar::builtin(builtin, operands).into()))
    }

    fn operator(&mut self, name: &str, terms: &[Term]) -> Lower<Option<Term>> {
        Ok(Some(Term::Number(match (name, terms) {
            ("abs", [row]) if self.is_array(row) => {
                return self.call_numpy("absolute", terms.to_vec().into()).map(Some);
            }
            ("len", [Term::Known(table)]) if let Some(length) = table.pandas_length() => {
                return Ok(Some(Term::of_value(&length)));
            }
            ("abs", [x]) => self.number(x.clone(), "`abs`")?.unary(UnaryOp::Abs),
            ("len", [items]) => self.length(items.clone())?,
            ("pow", [base, exponent]) => {
                let base = self.number(base.clone(), "`pow`")?;
                let exponent = self.number(exponent.clone(), "`pow`")?;
                self.power(base, exponent)
            }
            ("sum", [items]) => {
                let fields = items.fields().and_then(numbers);
                match fields.or_else(|| self.constant_items(items).filter(|it| has_safe_sum(it))) {
                    Some(numbers) => numbers
                        .into_iter()
                        .fold(Scalar::from(0), |sum, it| sum + it),
                    None => return Ok(None),
                }
            }
            ("isinstance", [value, Term::Known(class)]) => {
                return self.is_instance(value, name_of(class).unwrap_or_default());
            }
            _ => return Ok(None),
        })))
    }

    fn is_instance(&mut self, value: &Term, class: &str) -> Lower<Option<Term>> {
        let value = self.settle(value.clone());
        let own = match (&value, self.kind(&value)) {
            (Term::Number(number), _) => {
                let is = |class| Scalar::builtin(Builtin::Is(class), [number.clone()]);
                return Ok(Some(Term::Number(match class {
                    "bool" => is(Type::BOOL),
                    "int" => is(Type::FLOAT).negated(),
                    "float" => is(Type::FLOAT),
                    "str" | "tuple" | "list" => false.into(),
                    _ => return Ok(None),
                })));
            }
            (_, Some(Kind::Str)) => "str",
            (_, Some(Kind::Tuple)) => "tuple",
            (_, Some(Kind::List)) => "list",
            _ => return Ok(None),
        };
        let is_known = ["bool", "int", "float", "str", "tuple", "list"].contains(&class);
        Ok(is_known.then(|| Scalar::from(own == class).into()))
    }

    fn conversion(&mut self, name: &str, terms: &[Term]) -> Lower<Option<Term>> {
        let [term] = terms else { return Ok(None) };
        if name == "bool" {
            let truth = self.truth(term.clone())?;
            let truth = self.mark(Mark::Plain, truth);
            return Ok(Some(truth.unary(UnaryOp::ToBool).into()));
        }
        if !["int", "float", "ord", "chr", "str"].contains(&name) {
            return Ok(None);
        }
        let term = match self.present(term.clone())? {
            Term::Number(number) => self.mark(Mark::Plain, number).into(),
            term => term,
        };
        let is_text = self.kind(&term) == Some(Kind::Str);
        Ok(Some(match (name, &term, term.code_point()) {
            ("int", Term::Number(number), _) => number.clone().unary(UnaryOp::ToInt).into(),
            ("float", Term::Number(number), _) => number.clone().unary(UnaryOp::ToFloat).into(),
            ("float", Term::Known(Value::Str(text)), _) => match text.as_str().parse() {
                Ok(float) => Scalar::from(Number::Float(float)).into(),
                Err(_) => return Ok(None),
            },
            ("int", _, Some(code)) => self.in_range(code - i64::from(b'0'), 10)?.into(),
            ("ord", _, Some(code)) => code.into(),
            ("ord", ..) if is_text => {
                let only = self.unpack(term, 1)?;
                return self.conversion(name, &only);
            }
            ("chr", ..) => {
                let code = self.integer(term)?;
                // The interpreter knows what to do from the surrogates on.
                Term::Char(self.in_range(code, 0xD800)?)
            }
            ("str", ..) if is_text => term,
            ("str", Term::Number(number), _) => {
                self.call_prelude("decimal", vec![number.clone().narrow(Type::INT).into()])?
            }
            ("int", ..) if is_text => self.call_prelude("parse", vec![term])?,
            _ => return Ok(None),
        }))
    }

    /// The same int, which faults unless it is in `range(bound)`.
    fn in_range(&mut self, value: Scalar, bound: i64) -> Lower<Scalar> {
        let value = self.keep("", value);
        self.fault_if(value.clone().below(0).or(value.clone().at_least(bound)))?;
        Ok(value)
    }

    fn iterator(&mut self, name: &str, terms: &[Term]) -> Lower<Option<Term>> {
        const NAMES: [&str; 10] = [
            "iter",
            "range",
            "zip",
            "enumerate",
            "reversed",
            "pairwise",
            "map",
            "filter",
            "chain",
            "product",
        ];
        if !NAMES.contains(&name) {
            return Ok(None);
        }
        let terms: Vec<_> = terms.iter().map(|it| self.settle(it.clone())).collect();
        // This needs positions, so it makes all of a stream's items sooner than Python would.
        if name == "iter" && terms.iter().any(is_late) {
            return Ok(None);
        }
        Ok(Some(match (name, &terms[..]) {
            ("range", [_] | [_, _] | [_, _, _]) => self.range(terms)?.into(),
            ("iter", [items]) => self
                .sequence(items.clone())?
                .with_kind(Kind::Iterator)
                .into(),
            ("zip", [_, ..]) => self.zipped(name, terms)?,
            ("enumerate", [items, start @ ..]) if start.len() < 2 => {
                let start = start
                    .first()
                    .map_or(Ok(0.into()), |it| self.integer(it.clone()))?;
                let start = self.steady(start);
                if let Term::Stream(_) = items {
                    return Ok(Some(Stream::Enumerate(items.clone(), start).into()));
                }
                let items = self.sequence(items.clone())?;
                let counts = Sequence {
                    length: items.length.clone(),
                    ..Sequence::range(start.clone(), start + &items.length, 1.into())
                };
                zip(vec![counts, items]).into()
            }
            ("reversed", [items]) if self.kind(items).is_some() || self.is_array(items) => {
                let items = self.sequence(items.clone())?;
                items.reversed().with_kind(Kind::Iterator).into()
            }
            ("pairwise", [items]) if !self.depends_on_timing(items) => {
                let items = self.sequence(items.clone())?;
                let count = self.steady((items.length.clone() - 1).max(0));
                zip([0, 1]
                    .map(|first| items.part(first.into(), count.clone(), 1))
                    .into())
                .into()
            }
            ("pairwise", [items]) => {
                let pairs = self.call_prelude("builtin_pairwise", vec![items.clone()])?;
                derived_from(items, pairs)
            }
            ("map", [function, items]) => {
                Stream::Map(function.clone(), self.opened(items.clone())?).into()
            }
            ("map", [function, all @ ..]) if all.len() > 1 => {
                let all = self.zipped(name, all.to_vec())?;
                self.call_prelude("builtin_starmap", vec![function.clone(), all])?
            }
            ("filter", [test, items]) => {
                Stream::Filter(test.clone(), self.opened(items.clone())?).into()
            }
            ("chain", [_, ..]) => Stream::Chain(terms).into(),
            ("product", [_, ..]) => {
                // Python copies the factors first, so later changes to them don't show.
                let copy = |factor| {
                    let copy = self.call_builtin("tuple", vec![factor].into())?;
                    self.sequence(copy)
                };
                Stream::Product(terms.into_iter().map(copy).collect::<Lower<_>>()?).into()
            }
            _ => return Ok(None),
        }))
    }

    /// Whether the items of an iterable may depend on when they are taken.
    fn depends_on_timing(&self, items: &Term) -> bool {
        match items {
            Term::Scratch(scratch) => {
                self.is_in_loop() || self.facts.general.contains(&scratch.site)
            }
            Term::Optional(_, present) => self.depends_on_timing(present),
            _ => !items.is_timeless(),
        }
    }

    /// `zip`, of which one part may be a stream whose items must not be made early. Each round takes
    /// that part's item first, so it must come first or be pure.
    fn zipped(&mut self, name: &str, mut parts: Vec<Term>) -> Lower<Term> {
        let Some(place) = parts.iter().position(is_late) else {
            return Ok(zip(self.sequences(parts)?).into());
        };
        let items = parts.remove(place);
        let is_pure = matches!(&items, Term::Stream(it) if matches!(**it, Stream::Pure(_)));
        if (place > 0 && !is_pure) || parts.iter().any(is_late) {
            return Err(self.refuse(Cause::Call(name.into())));
        }
        Ok(Stream::Zip(self.sequences(parts)?, items, place).into())
    }

    fn sequences(&mut self, terms: Vec<Term>) -> Lower<Vec<Sequence>> {
        terms.into_iter().map(|it| self.sequence(it)).collect()
    }

    fn range(&mut self, terms: Vec<Term>) -> Lower<Sequence> {
        let mut parts = [0, 0, 1].map(Scalar::from);
        let skipped = usize::from(terms.len() == 1);
        for (part, term) in parts.iter_mut().skip(skipped).zip(terms) {
            let int = self.integer(term)?;
            *part = self.steady(int);
        }
        let [start, stop, step] = parts;
        self.fault_if(step.clone().equals(0))?;
        Ok(Sequence::range(start, stop, step))
    }

    fn container(&mut self, name: &str, terms: &[Term]) -> Lower<Option<Term>> {
        let is_int = |it: &Term| it.constant().as_ref().and_then(name_of) == Some("int");
        let container = match (name, terms) {
            ("list" | "tuple", [] | [_]) => {
                let kind = if name == "list" {
                    Kind::List
                } else {
                    Kind::Tuple
                };
                let items = terms.first().cloned().unwrap_or(Term::tuple(Vec::new()));
                let items = self.sequence(items)?.with_kind(kind);
                return self.copy_of(items).map(Some);
            }
            ("frozenset", [] | [_]) => return self.frozenset(terms.first()).map(Some),
            ("set", [] | [_]) => Container::Set,
            ("dict", []) => Container::Dict,
            ("Counter", []) => Container::Counter,
            ("Counter", [items]) if !self.is_dict(items) => Container::Counter,
            ("defaultdict", [factory]) if is_int(factory) => {
                return Ok(Some(Term::Scratch(self.new_scratch(Container::Tally))));
            }
            _ => return Ok(None),
        };
        let items = terms.first().cloned().unwrap_or(Term::tuple(Vec::new()));
        self.collect(container, items).map(Some)
    }

    pub fn is_dict(&mut self, term: &Term) -> bool {
        match term {
            Term::Scratch(scratch) => scratch.container.is_dict(),
            Term::Optional(_, present) => self.is_dict(present),
            _ => matches!(
                self.class(term),
                Some(Class::Dicts | Class::Counters | Class::DefaultDicts)
            ),
        }
    }
}

/// Whether numbers are ints too small for their sum to overflow, so that it folds to a constant.
fn has_safe_sum(numbers: &[Scalar]) -> bool {
    let is_small = |int: i64| i32::try_from(int).is_ok();
    numbers
        .iter()
        .all(|number| number.int().is_some_and(is_small))
}

/// Whether a term is a stream whose items may depend on when they are made.
fn is_late(term: &Term) -> bool {
    matches!(term, Term::Stream(_)) && !term.is_timeless()
}

/// A stream that the prelude makes from `items` alone, which is pure unless they are a stream too.
fn derived_from(items: &Term, stream: Term) -> Term {
    match items {
        Term::Stream(_) | Term::Optional(..) => stream,
        _ => Stream::Pure(stream).into(),
    }
}

fn zip(parts: Vec<Sequence>) -> Sequence {
    let mut lengths: Vec<_> = parts.iter().map(|part| part.length.clone()).collect();
    lengths.dedup();
    let length = lengths.into_iter().reduce(Scalar::min).unwrap_or(0.into());
    Sequence::whole(Kind::Iterator, length, Source::Zip(parts))
}
