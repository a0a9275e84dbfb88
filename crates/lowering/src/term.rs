//! What lowering knows of a Python value: its form, and the numbers that vary at run time.
//!
//! A term is *settled* if its numbers can be evaluated later, twice or never with no difference.
//! The parts of a compound term always are. A lone number, character or entry need not be.

use std::rc::Rc;
use std::sync::Arc;

use subproblem_interpreter::Value;
use subproblem_recurrence::{Number, ScratchId};
use subproblem_syntax as syntax;

use crate::data::ColumnId;
use crate::facts::Site;
use crate::loops::Reference;
use crate::numpy::{Computed, marked_number};
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::variables::{Frame, Home};

/// The most items that are handled one by one, as fields, not in a loop.
pub const FEW: usize = 8;

#[derive(Clone)]
pub enum Term {
    Number(Scalar),
    /// A string of one character, as its code point.
    Char(Scalar),
    /// A frozenset of small ints, as [`bits`](crate::bits).
    Bits(Scalar),
    /// A frozen value that is no number.
    Known(Value),
    /// The frozen container or object at a position in a column.
    Entry(ColumnId, Scalar),
    /// `None` if the flag is set, and otherwise the term.
    Optional(Scalar, Rc<Term>),
    Sequence(Rc<Sequence>),
    Scratch(Scratch),
    Stream(Rc<Stream>),
    Closure(Rc<Closure>),
    /// An iterator that has been used.
    Spent,
    /// A list that only collects the candidates of the innermost `Choose`.
    Candidates,
    /// Such a list once it is complete: its winner, and whether it has any items.
    Chosen(Scalar, Scalar),
}

/// The Python type of a [`Sequence`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Str,
    Tuple,
    List,
    Range,
    /// NumPy's, whose operators work on all its items at once.
    Array,
    /// A set or a view of a dict, which has a length but no subscripts.
    Collection,
    /// It can only be iterated, once.
    Iterator,
}

/// Items with positions. Item `p` is at `start + p * step` in the source.
#[derive(Clone)]
pub struct Sequence {
    pub kind: Kind,
    pub length: Scalar,
    pub start: Scalar,
    pub step: Scalar,
    pub source: Source,
    /// Whether these are all the items of the source, in order.
    pub is_whole: bool,
    /// Where a list was made, if in this call. Should it be changed, it becomes a [`Scratch`].
    pub origin: Option<Site>,
}

#[derive(Clone)]
pub enum Source {
    /// The positions themselves, up to this bound.
    Count(Scalar),
    Column(ColumnId),
    /// An interned sequence, and the shape of its items.
    Handle(Scalar, Shape),
    /// The items of a scratch container, which must keep this stamp. A list's is its length.
    Scratch(Scratch, Scalar),
    /// Its keys, likewise.
    Keys(Scratch, Scalar),
    Terms(Vec<Term>),
    Zip(Vec<Sequence>),
    Concat(Rc<[Sequence; 2]>),
    Repeat(Rc<Sequence>),
    /// The items of the first sequence, at the positions that the second gives.
    Picked(Rc<[Sequence; 2]>),
    /// An array whose items are computed where they are read, from what never changes.
    Computed(Rc<Computed>),
}

/// A container that may be changed: one that is made within one call, or any of a loop's.
#[derive(Clone, Copy)]
pub struct Scratch {
    pub id: Holder,
    pub site: Site,
    pub container: Container,
}

/// Where a [`Scratch`] is kept.
#[derive(Clone, Copy)]
pub enum Holder {
    Call(ScratchId),
    Heap(Reference),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    List,
    Set,
    Dict,
    Counter,
    /// `defaultdict(int)`. In a loop, any `defaultdict`.
    Tally,
    /// Only a loop has these.
    Deque,
}

impl Container {
    pub fn is_dict(self) -> bool {
        matches!(self, Self::Dict | Self::Counter | Self::Tally)
    }
}

/// An iterator whose items have no positions.
pub enum Stream {
    /// A comprehension, with its outermost iterable evaluated.
    Clauses(Rc<Frame>, syntax::Comprehension, Term),
    Map(Term, Term),
    Filter(Term, Term),
    Enumerate(Term, Scalar),
    Chain(Vec<Term>),
    Product(Vec<Sequence>),
    /// `zip` of some sequences and one stream, whose item goes at this place among theirs.
    Zip(Vec<Sequence>, Term, usize),
    /// A stream that runs none of the program's code, so taking an item too many changes nothing.
    Pure(Term),
}

/// A function that is inlined wherever it is called.
pub struct Closure {
    pub syntax: Arc<syntax::Function>,
    pub home: Home,
    pub defaults: Vec<Option<Term>>,
}

impl Term {
    pub const NONE: Self = Self::Known(Value::None);

    pub fn of_value(value: &Value) -> Self {
        match number_in(value)
            .map(Scalar::from)
            .or_else(|| marked_number(value))
        {
            Some(number) => Self::Number(number),
            None => Self::Known(value.clone()),
        }
    }

    /// A tuple of settled terms.
    pub fn tuple(items: Vec<Self>) -> Self {
        Sequence::of_terms(Kind::Tuple, items).into()
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Self::Known(Value::None))
    }

    /// The items of a sequence that is held item by item.
    pub fn fields(&self) -> Option<&[Self]> {
        match self {
            Self::Sequence(sequence) => sequence.fields(),
            _ => None,
        }
    }

    /// The code point of a string that is known to have one.
    pub fn code_point(&self) -> Option<Scalar> {
        match self {
            Self::Char(code) => Some(code.clone()),
            Self::Known(value) => char_in(value).map(Scalar::from),
            _ => None,
        }
    }

    /// The value, if nothing in it varies.
    pub fn constant(&self) -> Option<Value> {
        match self {
            Self::Number(number) => number.constant().map(value_of),
            Self::Char(code) => Some(char::from_u32(code.int()?.try_into().ok()?)?.into()),
            Self::Known(value) => Some(value.clone()),
            Self::Sequence(sequence) => {
                let items = sequence.fields()?.iter().map(Self::constant);
                let items: Vec<_> = items.collect::<Option<_>>()?;
                match sequence.kind {
                    Kind::Tuple => Some(Value::tuple(items)),
                    Kind::List => Some(Value::list(items)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Whether its items are the same whenever they are evaluated.
    pub fn is_timeless(&self) -> bool {
        match self {
            Self::Stream(stream) => match &**stream {
                Stream::Map(Self::Known(_), items) | Stream::Filter(Self::Known(_), items) => {
                    items.is_timeless()
                }
                _ => false,
            },
            Self::Sequence(sequence) => sequence.scratches().is_empty(),
            _ => !matches!(self, Self::Scratch(_)),
        }
    }

    /// Whether using it uses it up.
    pub fn is_iterator(&self) -> bool {
        match self {
            Self::Stream(_) => true,
            Self::Sequence(sequence) => sequence.kind == Kind::Iterator,
            _ => false,
        }
    }
}

impl From<Scalar> for Term {
    fn from(scalar: Scalar) -> Self {
        Self::Number(scalar)
    }
}

impl From<Sequence> for Term {
    fn from(sequence: Sequence) -> Self {
        Self::Sequence(Rc::new(sequence))
    }
}

impl From<Stream> for Term {
    fn from(stream: Stream) -> Self {
        Self::Stream(Rc::new(stream))
    }
}

impl Sequence {
    /// All the items of a source.
    pub fn whole(kind: Kind, length: Scalar, source: Source) -> Self {
        Self {
            kind,
            length,
            start: 0.into(),
            step: 1.into(),
            source,
            is_whole: true,
            origin: None,
        }
    }

    /// A run of items in a column.
    pub fn view(kind: Kind, column: ColumnId, start: Scalar, length: Scalar) -> Self {
        Self {
            start,
            is_whole: false,
            ..Self::whole(kind, length, Source::Column(column))
        }
    }

    pub fn of_terms(kind: Kind, items: Vec<Term>) -> Self {
        Self::whole(kind, (items.len() as i64).into(), Source::Terms(items))
    }

    /// `range(start, stop, step)`, where the step is not zero.
    pub fn range(start: Scalar, stop: Scalar, step: Scalar) -> Self {
        Self {
            kind: Kind::Range,
            length: steps_between(&start, &stop, &step),
            start,
            step,
            source: Source::Count(stop),
            is_whole: false,
            origin: None,
        }
    }

    pub fn with_kind(self, kind: Kind) -> Self {
        let origin = None;
        Self {
            kind,
            origin,
            ..self
        }
    }

    pub fn fields(&self) -> Option<&[Term]> {
        match &self.source {
            Source::Terms(items) if self.is_whole => Some(items),
            _ => None,
        }
    }

    /// `length` of the items, from position `first` in strides of `step`.
    pub fn part(&self, first: Scalar, length: Scalar, step: i64) -> Self {
        if let (Some(items), Some(first), Some(length)) = (self.fields(), first.int(), length.int())
            // NumPy adds the products of strided rows in another order.
            && (self.kind != Kind::Array || step == 1)
        {
            let item = |index| items[(first + index * step) as usize].clone();
            return Self::of_terms(self.kind, (0..length).map(item).collect());
        }
        let start = self.start.clone() + first * &self.step;
        let step = self.step.clone() * step;
        let source = match &self.source {
            Source::Count(_) => Source::Count(start.clone() + length.clone() * &step),
            source => source.clone(),
        };
        Self {
            start,
            step,
            is_whole: false,
            ..Self::whole(self.kind, length, source)
        }
    }

    pub fn reversed(&self) -> Self {
        match (&self.source, self.step.int()) {
            (Source::Count(stop), Some(1)) => {
                Self::range(stop.clone() - 1, self.start.clone() - 1, (-1).into())
            }
            _ => self.part(self.length.clone() - 1, self.length.clone(), -1),
        }
    }

    /// The scratch containers that it reads, each with the stamp that it had.
    pub fn scratches(&self) -> Vec<(Scratch, Scalar)> {
        match &self.source {
            Source::Scratch(scratch, length) | Source::Keys(scratch, length) => {
                vec![(*scratch, length.clone())]
            }
            Source::Zip(parts) => parts.iter().flat_map(Self::scratches).collect(),
            Source::Concat(parts) | Source::Picked(parts) => {
                parts.iter().flat_map(Self::scratches).collect()
            }
            Source::Repeat(part) => part.scratches(),
            _ => Vec::new(),
        }
    }
}

/// `len(range(start, stop, step))`
pub fn steps_between(start: &Scalar, stop: &Scalar, step: &Scalar) -> Scalar {
    let steps = match step.int() {
        Some(1) => stop.clone() - start,
        Some(-1) => start.clone() - stop,
        _ => Scalar::from(0) - (start.clone() - stop).floor_divide(step),
    };
    steps.max(0)
}

pub fn number_in(value: &Value) -> Option<Number> {
    match *value {
        Value::Bool(truth) => Some(Number::Bool(truth)),
        Value::Int(int) => Some(Number::Int(int)),
        Value::Float(float) => Some(Number::Float(float)),
        _ => None,
    }
}

pub fn value_of(number: Number) -> Value {
    match number {
        Number::Bool(truth) => truth.into(),
        Number::Int(int) => int.into(),
        Number::Float(float) => float.into(),
    }
}

/// The code point of a string of one character.
pub fn char_in(value: &Value) -> Option<i64> {
    match value {
        Value::Str(text) if text.len() == 1 => Some(u32::from(text.char_at(0)).into()),
        _ => None,
    }
}

/// The kind of a frozen value whose items have positions and are stored.
pub fn kind_of(value: &Value) -> Option<Kind> {
    match value {
        Value::Str(_) => Some(Kind::Str),
        Value::Tuple(_) => Some(Kind::Tuple),
        _ if value.array_dtype().is_some() => Some(Kind::Array),
        Value::List(_) => Some(Kind::List),
        _ => None,
    }
}
