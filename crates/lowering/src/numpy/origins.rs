//! What a number may be, and what NumPy's operators make of that.

use std::iter::Sum;
use std::ops::BitOr;

use subproblem_interpreter::{Dtype, NumPyTypes, Value};
use subproblem_recurrence::{BinaryOp, Number, Type, UnaryOp};

use super::NumPyTrap;
use super::witness::{LookUp, Witness};
use crate::shape::Shape;
use crate::term::{number_in, value_of};

/// A set of NumPy's types, with or without Python's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dtypes(u16);

impl Dtypes {
    pub const PLAIN: Self = Self(1 << Dtype::ALL.len());

    pub fn only(dtype: Dtype) -> Self {
        Self(1 << dtype as u16)
    }

    pub fn numpy(self) -> impl Iterator<Item = Dtype> {
        (Dtype::ALL.into_iter()).filter(move |&dtype| self.0 & Self::only(dtype).0 != 0)
    }

    pub fn has_numpy(self) -> bool {
        self.0 & !Self::PLAIN.0 != 0
    }

    pub(super) fn has_plain(self) -> bool {
        self.0 & Self::PLAIN.0 != 0
    }

    pub(super) fn bits(self) -> u16 {
        self.0
    }

    pub(super) fn from_bits(bits: u16) -> Self {
        Self(bits)
    }
}

impl BitOr for Dtypes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sum for Dtypes {
    fn sum<I: Iterator<Item = Self>>(sets: I) -> Self {
        sets.fold(Self::default(), Self::bitor)
    }
}

/// One thing that a number may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// Any of Python's numbers of one type.
    Plain(Type),
    /// One of them, by its type and bits. Base cases are told apart so that any other result can be
    /// known to be NumPy's.
    Constant(Type, i64),
    NumPy(Dtype),
    /// The handle of the words that this function returns together.
    Packed(usize),
}

/// All that a number may be. Constants come only from the code, so these are few.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origins(Vec<Origin>);

impl Origin {
    pub fn constant(number: Number) -> Self {
        Self::Constant(number.type_of(), number.bits())
    }

    pub fn type_of(self) -> Type {
        match self {
            Self::Plain(of) | Self::Constant(of, _) => of,
            Self::NumPy(Dtype::Bool) => Type::BOOL,
            Self::NumPy(Dtype::Float32 | Dtype::Float64) => Type::FLOAT,
            Self::NumPy(_) | Self::Packed(_) => Type::INT,
        }
    }

    pub fn dtype(self) -> Option<Dtype> {
        match self {
            Self::NumPy(dtype) => Some(dtype),
            _ => None,
        }
    }

    pub fn number(self) -> Option<Number> {
        match self {
            Self::Constant(Type::BOOL, bits) => Some(Number::Bool(bits != 0)),
            Self::Constant(Type::INT, bits) => Some(Number::Int(bits)),
            Self::Constant(_, bits) => Some(Number::Float(f64::from_bits(bits as u64))),
            _ => None,
        }
    }

    fn admits(self, number: Number) -> bool {
        match self {
            Self::Constant(..) => self == Self::constant(number),
            Self::NumPy(Dtype::Float32) if let Number::Float(float) = number => {
                f64::from(float as f32) == float || float.is_nan()
            }
            _ => number.type_of().within(self.type_of()),
        }
    }

    fn unary(self, op: UnaryOp) -> Result<Origins, NumPyTrap> {
        let keeps_type = matches!(op, UnaryOp::Negate | UnaryOp::Invert | UnaryOp::Abs);
        match self.dtype().filter(|_| keeps_type) {
            Some(Dtype::Bool) => Err(NumPyTrap::Booleans),
            Some(_) => Ok(self.into()),
            None => Ok(match self.number().and_then(|number| op.apply(number)) {
                Some(result) => Self::constant(result).into(),
                None => Origins::plain(op.result(self.type_of())),
            }),
        }
    }

    /// Python's numbers are weak: they take the type of NumPy's, unless they are of a higher kind.
    fn binary(self, op: BinaryOp, right: Self) -> Result<Origins, NumPyTrap> {
        let of = op.result(self.type_of(), right.type_of());
        let dtypes = [self.dtype(), right.dtype()];
        if dtypes == [None, None] {
            let operands = self.number().zip(right.number());
            let result = operands.and_then(|(left, right)| op.apply(left, right));
            // Only results such as `0 + 0` are kept, so that no new constant arises.
            let result = result.map(Self::constant);
            let kept = result.filter(|result| [self, right].contains(result));
            return Ok(kept.map_or_else(|| Origins::plain(of), Origins::from));
        }
        let either = self.type_of() | right.type_of();
        let strong = dtypes.into_iter().flatten().reduce(promoted);
        let dtype = match strong.unwrap_or(Dtype::Bool) {
            float if float.is_float() => float,
            _ if either.overlaps(Type::FLOAT) || op == BinaryOp::Divide => Dtype::Float64,
            _ if of == Type::BOOL => Dtype::Bool,
            _ if either == Type::BOOL => return Err(NumPyTrap::Booleans),
            Dtype::Bool => Dtype::Int64,
            int => int,
        };
        Ok(Self::NumPy(dtype).into())
    }

    /// A number that is this, with its type.
    fn given(self, number: Value) -> Value {
        match self.dtype() {
            Some(dtype) => Value::numpy_number(dtype, number),
            None => number,
        }
    }
}

/// The least type that holds all the values of two. A float64 stands in for one that holds an int64.
fn promoted(left: Dtype, right: Dtype) -> Dtype {
    let holds = |whole: Dtype, part: Dtype| match (whole.int_format(), part.int_format()) {
        _ if whole == part || part == Dtype::Bool || whole == Dtype::Float64 => true,
        (Some((bits, is_signed)), Some((own, has_sign))) => bits > own && (is_signed || !has_sign),
        (None, Some((own, _))) => whole == Dtype::Float32 && own <= 16,
        _ => false,
    };
    let common =
        (Dtype::ALL.into_iter()).filter(|&whole| holds(whole, left) && holds(whole, right));
    let least = common.min_by_key(|whole| (whole.is_float(), whole.int_format()));
    least.unwrap_or(Dtype::Float64)
}

impl From<Origin> for Origins {
    fn from(origin: Origin) -> Self {
        Self(vec![origin])
    }
}

impl Origins {
    /// Any of Python's numbers that has this type.
    pub fn plain(of: Type) -> Self {
        let real = match Type::FLOAT.within(of) {
            true => Type::FLOAT,
            false => Type::INFINITY,
        };
        let kinds = [Type::BOOL, Type::INT, real].into_iter();
        let kinds = kinds.filter(|kind| kind.within(of));
        Self(kinds.map(Origin::Plain).collect())
    }

    /// Any number that has this type, and one of these `dtypes`.
    pub fn of_dtypes(dtypes: Dtypes, of: Type) -> Self {
        let mut origins = Self::plain(if dtypes.has_plain() { of } else { Type::NEVER });
        let numpy = dtypes.numpy().map(Origin::NumPy);
        (origins.0).extend(numpy.filter(|origin| origin.type_of().overlaps(of)));
        origins
    }

    /// The bools that a comparison of such numbers may give.
    pub fn of_comparison(sides: [&Self; 2]) -> Self {
        let plain = (sides.iter().all(|side| side.has_plain())).then_some(Dtypes::PLAIN);
        let numpy = (sides.iter().any(|side| side.has_numpy())).then(|| Dtypes::only(Dtype::Bool));
        Self::of_dtypes(plain.into_iter().chain(numpy).sum(), Type::BOOL)
    }

    pub fn unary(&self, op: UnaryOp) -> Result<Self, NumPyTrap> {
        (self.iter()).try_fold(Self::default(), |all, origin| {
            Ok(all.with(&origin.unary(op)?))
        })
    }

    pub fn binary(&self, op: BinaryOp, right: &Self) -> Result<Self, NumPyTrap> {
        let mut pairs = self.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
        pairs.try_fold(Self::default(), |all, (a, b)| {
            Ok(all.with(&a.binary(op, b)?))
        })
    }

    /// These, with each of Python's numbers made one of NumPy's.
    pub fn strong(&self) -> Self {
        let dtype = |origin: Origin| match (origin.dtype(), origin.type_of()) {
            (Some(own), _) => own,
            (_, Type::BOOL) => Dtype::Bool,
            (_, Type::INT) => Dtype::Int64,
            _ => Dtype::Float64,
        };
        Self::of_dtypes(self.iter().map(dtype).map(Dtypes::only).sum(), Type::ANY)
    }

    /// Those that a number may be.
    pub fn admitting(&self, number: Number) -> Self {
        Self(self.iter().filter(|origin| origin.admits(number)).collect())
    }

    /// One of them, if they all have one of NumPy's types or all have none.
    pub fn sole(&self) -> Option<Origin> {
        let first = self.iter().next()?;
        (self.iter().all(|other| other.dtype() == first.dtype())).then_some(first)
    }

    pub fn iter(&self) -> impl Iterator<Item = Origin> {
        self.0.iter().copied()
    }

    /// Adds others, and says whether any was new.
    pub fn add(&mut self, others: &Self) -> bool {
        let before = self.0.len();
        for origin in others.iter() {
            if !self.0.contains(&origin) {
                self.0.push(origin);
            }
        }
        self.0.len() > before
    }

    pub fn with(mut self, others: &Self) -> Self {
        self.add(others);
        self
    }

    /// Those that may have this type.
    pub fn narrowed(mut self, of: Type) -> Self {
        self.0.retain(|origin| origin.type_of().overlaps(of));
        self
    }

    pub fn has_numpy(&self) -> bool {
        self.iter().any(|origin| origin.dtype().is_some())
    }

    pub fn has_plain(&self) -> bool {
        self.iter().any(|origin| origin.dtype().is_none())
    }

    pub fn has(&self, dtype: Dtype) -> bool {
        self.0.contains(&Origin::NumPy(dtype))
    }

    /// Whether it may be an int or a bool other than zero.
    pub fn has_nonzero_int(&self) -> bool {
        let is_zero = |origin| matches!(origin, Origin::Constant(_, 0));
        (self.iter()).any(|origin| origin.type_of().is_integral() && !is_zero(origin))
    }

    /// Whether two of them may be the same number, and it is neither a base case nor infinite.
    pub fn is_ambiguous(&self) -> bool {
        let is_general = |origin: &Origin| {
            !matches!(origin, Origin::Constant(..) | Origin::Plain(Type::INFINITY))
        };
        let general = || self.iter().filter(is_general);
        general().any(|first| {
            general().any(|second| {
                first.dtype() != second.dtype() && first.type_of() == second.type_of()
            })
        })
    }

    /// A number with the one type that it can have.
    fn typed(&self, value: Value) -> Option<Value> {
        Some(self.admitting(number_in(&value)?).sole()?.given(value))
    }
}

/// What the words of a recurrence's result may be.
#[derive(Default)]
pub struct ResultTypes {
    /// Empty if the dialect has no NumPy.
    pub(super) words: Vec<Origins>,
    /// Settles a number that may be more than one thing.
    pub(super) witness: Option<Witness>,
    /// Whether there is arithmetic on NumPy's ints, which wraps around where Python's goes on.
    pub may_wrap: bool,
    pub(super) kept: NumPyTypes,
}

impl ResultTypes {
    /// The number in a word, with its type. It fails for a base case that NumPy may have given too.
    pub fn typed(&self, word: usize, number: Value) -> Option<Value> {
        match self.words.get(word).filter(|origins| origins.has_numpy()) {
            Some(origins) if self.kept == NumPyTypes::All => origins.typed(number),
            // Tracing needs only the precision, which is the same for a base case.
            Some(origins) if matches!(number, Value::Float(_)) => {
                let mut floats = [Dtype::Float64, Dtype::Float32].into_iter();
                let dtype = floats.find(|&dtype| origins.has(dtype) && self.kept.keeps(dtype));
                Some(dtype.map_or(number.clone(), |dtype| Value::numpy_number(dtype, number)))
            }
            Some(_) => Some(number),
            None => Some(number),
        }
    }

    /// The result of a state, with the type that its callees show it to have.
    pub fn traced(&self, state: &[Number], result: Number, look_up: LookUp) -> Option<Value> {
        let origin = self.witness.as_ref()?.origin(state, look_up)?;
        origin
            .admits(result)
            .then(|| origin.given(value_of(result)))
    }

    /// A result, or the part of one whose words start at `word`, with the types of its numbers.
    pub fn retyped(&self, value: Value, shape: &Shape, mut word: usize) -> Option<Value> {
        match (shape, &value) {
            (Shape::Number(_), _) => self.typed(word, value),
            (Shape::Optional(_), Value::None) => Some(value),
            (Shape::Optional(present), _) => self.retyped(value, present, word + 1),
            (Shape::Fields(_, fields), Value::Tuple(items)) if !self.words.is_empty() => {
                let items = items.iter().zip(fields).map(|(item, field)| {
                    let first = word;
                    word += field.words().len();
                    self.retyped(item.clone(), field, first)
                });
                items.collect::<Option<Vec<_>>>().map(Value::tuple)
            }
            _ => Some(value),
        }
    }
}
