//! Shapes: how the values that meet in one place are kept in a fixed list of numbers, its *words*.

use subproblem_interpreter::Value;
use subproblem_recurrence::Type;

use crate::data::{Class, ColumnId, Data, Question, Rows, items_of};
use crate::facts::Site;
use crate::refusal::Cause;
use crate::term::{Container, FEW, Kind, char_in, kind_of, number_in};

/// The deepest nesting of a shape. A recursion that nests its own results would have no end.
const MAX_DEPTH: usize = 5;

#[derive(Clone, Debug, Default)]
pub enum Shape {
    /// No value has come here yet.
    #[default]
    Never,
    /// Always this value, in no words.
    Known(Value),
    Number(Type),
    Char,
    /// A frozenset of small ints, as [`bits`](crate::bits).
    Bits,
    /// The start and the stop of a range with a step of one.
    Range,
    /// A position in a column.
    Entry(ColumnId),
    /// A start and a length in a column.
    View(Kind, ColumnId),
    /// The words of each item.
    Fields(Kind, Vec<Shape>),
    /// The handle of an interned sequence of the items' words.
    Handle(Kind, Box<Shape>),
    /// Whether it is `None`, then the words of the rest.
    Optional(Box<Shape>),
    /// The handle of a loop's container, and a site of its alias class.
    Object(Container, Site),
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Never, Self::Never) | (Self::Char, Self::Char) => true,
            (Self::Bits, Self::Bits) | (Self::Range, Self::Range) => true,
            (Self::Known(a), Self::Known(b)) => a.is(b),
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Entry(a), Self::Entry(b)) => a == b,
            (Self::View(k, a), Self::View(l, b)) => (k, a) == (l, b),
            (Self::Fields(k, a), Self::Fields(l, b)) => (k, a) == (l, b),
            (Self::Handle(k, a), Self::Handle(l, b)) => (k, a) == (l, b),
            (Self::Optional(a), Self::Optional(b)) => a == b,
            (Self::Object(k, a), Self::Object(l, b)) => (k, a) == (l, b),
            _ => false,
        }
    }
}

impl Shape {
    pub fn of_value(value: &Value) -> Self {
        match number_in(value.plain()) {
            Some(number) => Self::Number(number.type_of()),
            None => Self::Known(value.clone()),
        }
    }

    /// The type of each word.
    pub fn words(&self) -> Vec<Type> {
        match self {
            Self::Never | Self::Known(_) => Vec::new(),
            Self::Number(of) => vec![*of],
            Self::Char | Self::Bits | Self::Entry(_) | Self::Handle(..) | Self::Object(..) => {
                vec![Type::INT]
            }
            Self::View(..) | Self::Range => vec![Type::INT; 2],
            Self::Fields(_, fields) => fields.iter().flat_map(Self::words).collect(),
            Self::Optional(rest) => [vec![Type::BOOL], rest.words()].concat(),
        }
    }

    /// The numbers that one item takes in a container. It takes one even if it has no words.
    pub fn stride(&self) -> i64 {
        self.words().len().max(1) as i64
    }

    /// Whether this shape, or any within it, passes a test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// Whether it may hold a list that is not a frozen one.
    pub fn has_new_list(&self) -> bool {
        use Kind::List;
        self.any(&|it| {
            matches!(
                it,
                Self::View(List, _)
                    | Self::Fields(List, _)
                    | Self::Handle(List, _)
                    | Self::Object(..)
            )
        })
    }

    /// Whether equal values of this shape have the same words, once each is made an int.
    pub fn is_exact(&self) -> bool {
        !self.any(&|part| match part {
            Self::Number(of) => !of.is_integral(),
            Self::Handle(_, item) => item.is_ambiguous(),
            Self::Range => true,
            _ => false,
        })
    }

    /// Whether it may hold numbers that are equal but of different types.
    pub fn is_ambiguous(&self) -> bool {
        self.any(&|part| matches!(part, Self::Number(of) if !of.is_unambiguous()))
    }

    fn is_range(&self) -> bool {
        match self {
            Self::Known(Value::Range(range)) => range.step == 1,
            _ => *self == Self::Range,
        }
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Known(value) => value.length() == Some(0),
            Self::Fields(_, fields) => fields.is_empty(),
            _ => false,
        }
    }

    /// The shapes directly within this one.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Fields(_, fields) => fields,
            Self::Handle(_, inner) | Self::Optional(inner) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    fn depth(&self) -> usize {
        1 + self.parts().iter().map(Self::depth).max().unwrap_or(0)
    }
}

impl Data {
    /// A shape that holds the values of both.
    pub fn join(&mut self, left: &Shape, right: &Shape) -> Result<Shape, Cause> {
        self.join_within(left, right, MAX_DEPTH)
    }

    fn join_within(&mut self, left: &Shape, right: &Shape, depth: usize) -> Result<Shape, Cause> {
        if left.depth().max(right.depth()) > depth {
            return Err(Cause::Mixed);
        }
        Ok(match (left, right) {
            _ if left == right => left.clone(),
            (Shape::Never, other) | (other, Shape::Never) => other.clone(),
            (Shape::Number(left), Shape::Number(right)) => Shape::Number(*left | *right),
            (Shape::Optional(_) | Shape::Known(Value::None), _)
            | (_, Shape::Optional(_) | Shape::Known(Value::None)) => {
                let rest = self.join_within(present(left), present(right), depth - 1)?;
                Shape::Optional(rest.into())
            }
            (&Shape::Object(kind, first), &Shape::Object(other, second)) if kind == other => {
                self.met.push([first, second]);
                left.clone()
            }
            _ if is_char(left) && is_char(right) => Shape::Char,
            _ if left.is_range() && right.is_range() => Shape::Range,
            (Shape::Bits, other) | (other, Shape::Bits) if self.fits_bits(other) => Shape::Bits,
            _ => match self.join_frozen(left, right) {
                Some(entry) => entry,
                None => self.join_sequences(left, right, depth - 1)?,
            },
        })
    }

    /// Frozen values with an identity are kept by position, and never copied.
    fn join_frozen(&mut self, left: &Shape, right: &Shape) -> Option<Shape> {
        let (left, right) = (self.column_of(left)?, self.column_of(right)?);
        let has_identity = match self.class(left) {
            Class::Sequences(kind) => matches!(kind, Kind::List | Kind::Array),
            Class::Empty | Class::Numbers(_) | Class::Chars | Class::Optional | Class::Mixed => {
                false
            }
            _ => true,
        };
        (has_identity && self.class(left) == self.class(right)).then(|| {
            self.universe(left);
            Shape::Entry(self.universe(right))
        })
    }

    fn join_sequences(
        &mut self,
        left: &Shape,
        right: &Shape,
        depth: usize,
    ) -> Result<Shape, Cause> {
        let kind = self
            .kind(left)
            .filter(|&kind| self.kind(right) == Some(kind));
        let kind = kind.ok_or(Cause::Mixed)?;
        let (first, second) = (self.viewed(left)?, self.viewed(right)?);
        let shared = match (left.is_empty(), right.is_empty()) {
            (true, _) => second,
            (_, true) => first,
            _ => first.filter(|_| first == second),
        };
        if let Some(column) = shared {
            return Ok(Shape::View(kind, column));
        }
        if let (Some(left), Some(right)) = (self.fields(left)?, self.fields(right)?)
            && left.len() == right.len()
        {
            let join = |(left, right)| self.join_within(left, right, depth);
            let fields = left.iter().zip(&right).map(join);
            return Ok(Shape::Fields(kind, fields.collect::<Result<_, _>>()?));
        }
        let (left, right) = (self.item_shape(left)?, self.item_shape(right)?);
        let item = self.join_within(&left, &right, depth)?;
        Ok(handle(kind, item))
    }

    /// The column that a frozen value of this shape is picked from.
    pub fn column_of(&mut self, shape: &Shape) -> Option<ColumnId> {
        match shape {
            Shape::Known(value) if value.address().is_some() => Some(self.single(value)),
            Shape::Entry(column) => Some(*column),
            _ => None,
        }
    }

    /// The Python type of the sequences of this shape.
    pub fn kind(&self, shape: &Shape) -> Option<Kind> {
        match shape {
            Shape::Known(value) => kind_of(value),
            Shape::Char => Some(Kind::Str),
            Shape::Entry(column) => match self.class(*column) {
                Class::Sequences(kind) => Some(kind),
                _ => None,
            },
            Shape::View(kind, _) | Shape::Fields(kind, _) | Shape::Handle(kind, _) => Some(*kind),
            _ => None,
        }
    }

    /// The column that has the items of every sequence of this shape.
    fn viewed(&mut self, shape: &Shape) -> Result<Option<ColumnId>, Cause> {
        Ok(match (shape, self.column_of(shape)) {
            (Shape::View(_, column), _) => Some(*column),
            (_, Some(column)) => Some(self.layout(column)?.items),
            _ => None,
        })
    }

    /// The shape of each item, if sequences of this shape all have the same few.
    pub fn fields(&mut self, shape: &Shape) -> Result<Option<Vec<Shape>>, Cause> {
        let is_text = self.kind(shape) == Some(Kind::Str);
        Ok(match shape {
            Shape::Fields(_, fields) => Some(fields.clone()),
            Shape::Known(value) if !is_text && value.length() <= Some(FEW) => {
                Some(items_of(value).iter().map(Shape::of_value).collect())
            }
            Shape::Entry(column) if !is_text => match self.layout(*column)?.rows {
                Rows::Even(width) if width <= FEW as i64 => {
                    let field = |index| {
                        let field = self.ask(*column, Question::Field(index));
                        self.shape_of_column(field)
                    };
                    Some((0..width).map(field).collect::<Result<_, _>>()?)
                }
                _ => None,
            },
            _ => None,
        })
    }

    /// A shape that holds any item of a sequence of this shape.
    pub fn item_shape(&mut self, shape: &Shape) -> Result<Shape, Cause> {
        match (shape, self.viewed(shape)?) {
            (Shape::Handle(_, item), _) => Ok(Shape::clone(item)),
            (Shape::Char, _) => Ok(Shape::Char),
            (Shape::Fields(_, fields), _) => {
                (fields.iter()).try_fold(Shape::Never, |all, field| self.join(&all, field))
            }
            (_, Some(column)) => self.shape_of_column(column),
            _ => Err(Cause::Mixed),
        }
    }

    /// The shape of a value that is read from a column.
    pub fn shape_of_column(&mut self, column: ColumnId) -> Result<Shape, Cause> {
        Ok(match self.class(column) {
            Class::Empty => Shape::Never,
            Class::Numbers(of) => Shape::Number(of),
            Class::Chars => Shape::Char,
            Class::Optional => {
                let present = self.ask(column, Question::Present);
                Shape::Optional(self.shape_of_column(present)?.into())
            }
            Class::Mixed => return Err(Cause::Mixed),
            _ => Shape::Entry(column),
        })
    }

    /// A shape for the same values, in which two are equal exactly when their words are.
    pub fn key_shape(&mut self, shape: &Shape) -> Result<Shape, Cause> {
        self.key_shape_within(shape, MAX_DEPTH)
    }

    fn key_shape_within(&mut self, shape: &Shape, depth: usize) -> Result<Shape, Cause> {
        let depth = depth.checked_sub(1).ok_or(Cause::Mixed)?;
        Ok(match (shape, self.kind(shape)) {
            (Shape::Never | Shape::Number(_) | Shape::Bits | Shape::Known(Value::None), _) => {
                shape.clone()
            }
            (Shape::Optional(rest), _) => {
                Shape::Optional(self.key_shape_within(rest, depth)?.into())
            }
            _ if is_char(shape) => Shape::Char,
            (_, Some(kind @ (Kind::Str | Kind::Tuple))) => match self.fields(shape)? {
                Some(fields) => {
                    let keys = fields.iter().map(|it| self.key_shape_within(it, depth));
                    Shape::Fields(kind, keys.collect::<Result<_, _>>()?)
                }
                None => {
                    let item = self.item_shape(shape)?;
                    handle(kind, self.key_shape_within(&item, depth)?)
                }
            },
            _ => match self.column_of(shape) {
                Some(column) if self.class(column) == Class::Objects => {
                    Shape::Entry(self.universe(column))
                }
                _ => return Err(Cause::Operands("a key")),
            },
        })
    }

    /// Whether Python can hash every value of this shape.
    pub fn is_hashable(&self, shape: &Shape) -> bool {
        let is_unhashable = |value: &Value| value.key_hash().is_err();
        !shape.has_new_list()
            && !shape.any(&|part| match part {
                Shape::Known(value) => is_unhashable(value),
                Shape::Entry(column) | Shape::View(_, column) => {
                    self.values(*column).iter().flatten().any(is_unhashable)
                }
                _ => false,
            })
    }
}

/// The shape of interned sequences. All strings have one, even if they are empty.
pub fn handle(kind: Kind, item: Shape) -> Shape {
    let item = if kind == Kind::Str { Shape::Char } else { item };
    Shape::Handle(kind, item.into())
}

fn present(shape: &Shape) -> &Shape {
    match shape {
        Shape::Optional(rest) => rest,
        Shape::Known(Value::None) => &Shape::Never,
        _ => shape,
    }
}

fn is_char(shape: &Shape) -> bool {
    match shape {
        Shape::Known(value) => char_in(value).is_some(),
        _ => *shape == Shape::Char,
    }
}
