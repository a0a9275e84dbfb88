//! Arrays that are handled a row at a time.
//!
//! A short row of fixed length is held item by item. The items of any other are computed where they are
//! read, which skips nothing that would raise in NumPy. But if they come from what may change, or may
//! raise, they are kept in a scratch list.
//!
//! All the items of a row have one type, though which may be known only at run time.

use std::rc::Rc;

use subproblem_interpreter::Value;
use subproblem_recurrence::Type;
use subproblem_syntax as syntax;

use super::functions::as_float64;
use super::{LONGEST_STRIDED_DOT, Mark, NumPyTrap};
use crate::data::Rows;
use crate::lowerer::{Left, Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::{Container, Kind, Sequence, Source, Term};

/// The most items in a row that is held item by item.
const LONGEST_UNROLLED: i64 = 32;

/// Gives the item at a position.
type Item = dyn Fn(&mut Lowerer<'_>, Scalar) -> Lower<Term>;

/// How a row's items are found.
pub struct Computed {
    pub item: Box<Item>,
    /// The list that it was made from, if that is all that was done.
    list: Option<Sequence>,
}

pub fn is_float(of: Type) -> bool {
    of != Type::NEVER && of.within(Type::FLOAT)
}

/// The length of the first of these rows that has a fixed one, or else of the first.
fn common_length<'a>(rows: impl Iterator<Item = &'a Sequence>) -> Option<Scalar> {
    let lengths = rows.map(|row| &row.length);
    lengths.min_by_key(|length| length.int().is_none()).cloned()
}

fn is_unrolled(length: &Scalar) -> bool {
    (length.int()).is_some_and(|length| (1..=LONGEST_UNROLLED).contains(&length))
}

/// Beside floats, a list's ints are converted as they are used, so nothing need ask if it has a float.
fn leave_unconverted(row: &mut Sequence) {
    if let (Source::Computed(computed), true) = (&row.source, row.is_whole)
        && let Some(list) = computed.list.clone()
    {
        let item = Box::new(move |this: &mut Lowerer<'_>, at| {
            Ok(Mark::Wide.on(this.number_at(&list, at)?).into())
        });
        row.source = Source::Computed(Rc::new(Computed { item, list: None }));
    }
}

impl Lowerer<'_> {
    pub(super) fn trap(&mut self, trap: NumPyTrap) -> Left {
        self.refuse(Cause::NumPy(trap))
    }

    /// An operator with an array on either side.
    pub fn array_operator(&mut self, op: syntax::BinaryOp, left: Term, right: Term) -> Lower<Term> {
        let is_square = matches!(right.constant(), Some(Value::Int(2)));
        let operands = vec![self.settle(left), self.settle(right)];
        if op == syntax::BinaryOp::MatMul {
            return self.call_numpy("dot", operands.into());
        }
        self.broadcast(operands, move |this, pair| match op {
            // An array's square is a product, and its other powers may not be the C library's.
            syntax::BinaryOp::Pow if is_square => this.ufunc("square", &pair[..1]),
            syntax::BinaryOp::Pow if !this.facts.dialect().is_close => {
                Err(this.trap(NumPyTrap::Inexact("a power of a row")))
            }
            _ => this.binary(op, pair[0].clone(), pair[1].clone()),
        })
    }

    /// The array that has `item` at each position, all computed now.
    fn tabulate(
        &mut self,
        length: Scalar,
        item: &dyn Fn(&mut Self, Scalar) -> Lower<Term>,
    ) -> Lower<Sequence> {
        match length.int().filter(|_| is_unrolled(&length)) {
            Some(count) => {
                let each = (0..count).map(|at| item(self, at.into()).map(|it| self.settle(it)));
                Ok(Sequence::of_terms(Kind::Array, each.collect::<Lower<_>>()?))
            }
            None => self.stored(length, item),
        }
    }

    /// The same, in a scratch list.
    fn stored(
        &mut self,
        length: Scalar,
        item: &dyn Fn(&mut Self, Scalar) -> Lower<Term>,
    ) -> Lower<Sequence> {
        let (length, list) = (self.steady(length), self.new_scratch(Container::List));
        let positions = Sequence::range(0.into(), length.clone(), 1.into());
        self.each_in(&positions, &mut |this, at| {
            let at = this.integer(at)?;
            let item = item(this, at)?;
            this.scratch_add(list, item)
        })?;
        let source = Source::Scratch(list, length.clone());
        Ok(Sequence::whole(Kind::Array, length, source))
    }

    /// The array that is computed from some rows of one length.
    fn derived(&mut self, from: &[Sequence], row: Computed) -> Lower<Sequence> {
        let length = common_length(from.iter()).ok_or(Left)?;
        for row in from {
            self.fault_if(row.length.clone().equals(&length).negated())?;
        }
        let mut scratches = from.iter().flat_map(Sequence::scratches);
        if is_unrolled(&length) || scratches.any(|it| self.facts.general.contains(&it.0.site)) {
            return self.tabulate(length, &|this, at| (row.item)(this, at));
        }
        let length = self.steady(length);
        Ok(Sequence::whole(
            Kind::Array,
            length,
            Source::Computed(Rc::new(row)),
        ))
    }

    /// `numpy.full`, for a float. Only such an array may be changed.
    pub(super) fn full(&mut self, length: Term, filler: Scalar) -> Lower<Term> {
        let length = self.number(length, "a NumPy function")?.narrow(Type::INT);
        let length = self.keep("", Mark::Plain.on(length));
        self.fault_if(length.clone().below(0))?;
        let mut row = self.stored(length, &|_, _| Ok(as_float64(filler.clone()).into()))?;
        row.origin = row.scratches().pop().map(|(list, _)| list.site);
        Ok(row.into())
    }

    /// `container[index] = value`, unless the container is no array that may be changed.
    pub fn array_store(&mut self, container: &Term, index: &Term, value: &Term) -> Lower<bool> {
        let Term::Sequence(row) = container else {
            return Ok(false);
        };
        let (Kind::Array, Some(site), &Source::Scratch(list, _)) =
            (row.kind, row.origin, &row.source)
        else {
            return Ok(false);
        };
        self.facts.generalise(site);
        let value = as_float64(Mark::Plain.on(self.number(value.clone(), "an array")?));
        let (value, index) = (self.keep("", value), self.array_index(index.clone())?);
        self.scratch_store(list, index.into(), value.into())
            .map(|()| true)
    }

    /// `array[positions]`, which raises if any is out of range.
    pub(super) fn picked(&mut self, array: Term, positions: Term) -> Lower<Term> {
        let (array, positions) = (self.settle(array), self.sequence(positions)?);
        let items = self.tabulate(positions.length.clone(), &|this, at| {
            let position = this.number_at(&positions, at)?;
            let item = this.array_subscript(array.clone(), position.into())?;
            this.number(item, "this subscript").map(Term::from)
        });
        items.map(Term::from)
    }

    pub(super) fn number_at(&mut self, row: &Sequence, position: Scalar) -> Lower<Scalar> {
        let item = self.item(row, position)?;
        let item = self.settle(item);
        self.number(item, "a NumPy function")
    }

    /// Applies an operation to settled numbers, or to each item of the rows among them.
    pub fn broadcast(
        &mut self,
        operands: Vec<Term>,
        operation: impl Fn(&mut Lowerer<'_>, &[Term]) -> Lower<Term> + 'static,
    ) -> Lower<Term> {
        let (mut rows, mut has_floats) = (Vec::new(), false);
        for operand in &operands {
            let (row, of) = match operand {
                Term::Number(number) => (None, number.of),
                Term::Optional(..) => (None, Type::ANY),
                _ => {
                    let row = self.as_array(operand)?;
                    (Some(row.clone()), self.type_of_items(&row)?)
                }
            };
            has_floats |= is_float(of);
            rows.push(row);
        }
        if rows.iter().all(Option::is_none) {
            return operation(self, &operands);
        }
        if has_floats {
            rows.iter_mut().flatten().for_each(leave_unconverted);
        }
        let from: Vec<Sequence> = rows.iter().flatten().cloned().collect();
        let item = Box::new(move |this: &mut Lowerer<'_>, at: Scalar| {
            let item = |(row, operand): (&Option<Sequence>, &Term)| match row {
                Some(row) => this.number_at(row, at.clone()).map(Term::from),
                None => Ok(operand.clone()),
            };
            let items: Lower<Vec<_>> = rows.iter().zip(&operands).map(item).collect();
            operation(this, &items?)
        });
        self.derived(&from, Computed { item, list: None })
            .map(Term::from)
    }

    /// The items of what NumPy would take for an array, as they are.
    fn array_like(&mut self, term: &Term) -> Lower<Sequence> {
        let is_plain = matches!(
            self.kind(term),
            Some(Kind::List | Kind::Tuple | Kind::Range)
        );
        match is_plain || self.is_array(term) {
            true => self.sequence(term.clone()),
            false => Err(self.refuse(Cause::Operands("a NumPy function"))),
        }
    }

    /// What the numbers of a row may be.
    pub(super) fn type_of_items(&mut self, row: &Sequence) -> Lower<Type> {
        match self.shape_of_items(row) {
            Shape::Number(of) => Ok(of),
            Shape::Never => Err(self.fault()),
            _ => Err(self.trap(NumPyTrap::WholeArray)),
        }
    }

    /// `numpy.asarray`: one float makes floats of all.
    pub(super) fn as_array(&mut self, term: &Term) -> Lower<Sequence> {
        let row = self.array_like(term)?;
        if row.kind == Kind::Array {
            return Ok(row);
        }
        let of = self.type_of_items(&row)?;
        let is_real = |item: &Term| matches!(item, Term::Number(item) if is_float(item.of));
        let has_float = if is_float(of) || row.fields().is_some_and(|all| all.iter().any(is_real)) {
            Some(true.into())
        } else {
            // An empty list is taken for floats.
            self.fault_if(row.length.clone().equals(0))?;
            match of {
                _ if of.is_integral() => Some(false.into()),
                // The search is short, as a rule, and is not made unless an item is read as it is.
                _ if Type::FLOAT.within(of) => None,
                _ => Some(self.has_float(&row)?),
            }
        };
        let (from, list) = ([row.clone()], has_float.is_none().then(|| row.clone()));
        let item = Box::new(move |this: &mut Lowerer<'_>, at| {
            let has_float = has_float.clone().map_or_else(|| this.has_float(&row), Ok)?;
            let item = Mark::Wide.on(this.number_at(&row, at)?);
            Ok(has_float.select(as_float64(item.clone()), item).into())
        });
        self.derived(&from, Computed { item, list })
    }

    fn has_float(&mut self, list: &Sequence) -> Lower<Scalar> {
        let has_float = self.call_prelude("has_float", vec![list.clone().into()])?;
        let has_float = self.number(has_float, "a NumPy function")?;
        Ok(self.keep("", has_float))
    }

    /// `array[path]`, where one step is a slice with these bounds, and the others are ints.
    pub fn array_section(
        &mut self,
        array: Term,
        (before, bounds, after): (Vec<Term>, [Term; 3], Vec<Term>),
    ) -> Lower<Term> {
        if !self.is_array(&array) {
            return Err(self.refuse(Cause::Construct("a slice or a star in this place")));
        }
        let rows = self.array_subscript(array, Term::tuple(before))?;
        let rows = self.slice(rows, bounds)?;
        after.into_iter().try_fold(rows, |rows, index| {
            let rows = self.sequence(rows)?;
            let index = self.array_index(index)?;
            self.column(&rows, index).map(Term::from)
        })
    }

    /// `rows[:, index]`, which is read where it lies.
    fn column(&mut self, rows: &Sequence, index: Scalar) -> Lower<Sequence> {
        let (items, width) = self.grid(rows)?;
        let position = self.keep("", index.position(width));
        let start = self.steady(rows.start.clone() * width + position);
        Ok(Sequence {
            step: rows.step.clone() * width,
            ..Sequence::view(Kind::Array, items, start, rows.length.clone())
        })
    }

    /// The column that has the items of an array's rows, and how many each has.
    fn grid(&mut self, rows: &Sequence) -> Lower<(crate::data::ColumnId, i64)> {
        if let Source::Column(column) = rows.source
            && self.is_array(&Term::Entry(column, 0.into()))
            && let Ok(layout) = self.store.data.layout(column)
            && let Rows::Even(width) = layout.rows
        {
            return Ok((layout.items, width));
        }
        Err(self.trap(NumPyTrap::WholeArray))
    }

    /// `numpy.dot` of two rows, or of a row and a matrix.
    pub(super) fn dot(&mut self, left: &Term, right: &Term) -> Lower<Term> {
        let (mut first, mut second) = (self.as_array(left)?, self.as_array(right)?);
        let is_matrix = |side| matches!(self.shape_of_items(side), Shape::Entry(_));
        let product = match [&first, &second].map(is_matrix) {
            [false, false] => {
                if is_float(self.type_of_items(&first)?) || is_float(self.type_of_items(&second)?) {
                    leave_unconverted(&mut first);
                    leave_unconverted(&mut second);
                }
                let dialect = self.facts.dialect();
                let is_dense = |row: &Sequence| row.step.int() == Some(1) && dialect.is_contiguous;
                let longest = match is_dense(&first) && is_dense(&second) {
                    true => dialect.longest_dot,
                    false => dialect.longest_dot.min(LONGEST_STRIDED_DOT),
                };
                return self
                    .inner_product([&first, &second], longest)
                    .map(Term::from);
            }
            [true, false] => self.tabulate(first.length.clone(), &|this, at| {
                let row = this.item(&first, at)?;
                let row = this.sequence(row)?;
                this.inner_product([&row, &second], 0).map(Term::from)
            }),
            [false, true] => {
                let (_, width) = self.grid(&second)?;
                self.tabulate(width.into(), &|this, at| {
                    let column = this.column(&second, at)?;
                    this.inner_product([&first, &column], 0).map(Term::from)
                })
            }
            [true, true] => Err(self.trap(NumPyTrap::WholeArray)),
        };
        product.map(Term::from)
    }

    /// The sum of products from the left, which is the BLAS's for up to `longest` floats.
    pub(super) fn inner_product(&mut self, rows: [&Sequence; 2], longest: usize) -> Lower<Scalar> {
        let length = common_length(rows.into_iter()).ok_or(Left)?;
        let of = self.type_of_items(rows[0])? | self.type_of_items(rows[1])?;
        let is_short = length.int().is_some_and(|length| length <= longest as i64);
        if !is_short && !of.is_integral() && !self.facts.dialect().is_close {
            return Err(self.trap(NumPyTrap::Inexact("this product of arrays")));
        }
        self.fault_if(rows[0].length.clone().equals(&rows[1].length).negated())?;
        let Some(count) = length.int().filter(|_| is_unrolled(&length)) else {
            let operands = rows.map(|row| row.clone().into()).into_iter();
            let operands: Vec<Term> = operands.chain([length.into()]).collect();
            let total = self.call_prelude("sum_of_products", operands)?;
            return self.number(total, "a NumPy function");
        };
        (0..count).try_fold(Scalar::from(0), |total, at| {
            let [a, b] = [
                self.number_at(rows[0], at.into())?,
                self.number_at(rows[1], at.into())?,
            ];
            Ok(total + Mark::Wide.on(a) * Mark::Wide.on(b))
        })
    }
}
