//! Where the cells of a table with shortcuts lie, and the loops that visit them.

use std::ops::Range;

use super::algebra::{Algebra, ONE, ZERO};
use super::bounds::Bounds;
use super::routine::{Habit, Statement};
use super::term::{AtomId, Kind, Operator, Term, Variable};
use crate::linear::Linear;
use crate::order::Order;

/// The values at each end of a level that are taken to be base cases, or to be next to them.
const BORDER: i64 = 2;

/// One loop of the nest.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub parameter: usize,
    pub values: Bounds,
    pub descends: bool,
}

/// The layout of the cells. The outermost level names a layer, and layers are numbered in the order
/// in which they are filled.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(super) levels: Vec<Level>,
    /// The layers that there is room for: all of them, or a power of two.
    pub(super) kept: i64,
    /// The layers that are filled.
    pub(super) filled: i64,
}

impl Grid {
    /// A grid with room for every layer, unless the order is skewed.
    pub(super) fn new(order: &Order) -> Option<Self> {
        let level = |(coordinate, &extent): (&Linear, &i64)| {
            let [(parameter, sign @ (1 | -1))] = coordinate.terms[..] else {
                return None;
            };
            let first = i64::try_from(-coordinate.constant).ok()? * sign;
            let values = Bounds::point(first).hull(Bounds::point(first + sign * (extent - 1)));
            Some(Level {
                parameter,
                values,
                descends: sign < 0,
            })
        };
        let levels = order.coordinates.iter().zip(&order.extents).map(level);
        Some(Self {
            levels: levels.collect::<Option<_>>()?,
            kept: order.extents[0],
            filled: order.extents[0],
        })
    }

    pub(super) fn layers(&self) -> i64 {
        self.levels[0].values.size()
    }

    pub(super) fn layer_length(&self) -> f64 {
        self.levels[1..]
            .iter()
            .map(|level| level.values.size() as f64)
            .product()
    }

    pub(super) fn rolls(&self) -> bool {
        self.kept < self.layers()
    }

    /// The layer of a state.
    pub fn layer(&self, state: &[i64]) -> i64 {
        let Level {
            parameter,
            values,
            descends,
        } = self.levels[0];
        if descends {
            values.high - state[parameter]
        } else {
            state[parameter] - values.low
        }
    }

    /// The layers that a filled table holds.
    pub fn held(&self) -> Range<i64> {
        self.filled - self.kept..self.filled
    }

    /// The offset of the cell of a state in the region, if its layer is held.
    #[inline]
    pub fn offset(&self, state: &[i64]) -> Option<usize> {
        let layer = Some(self.layer(state)).filter(|layer| self.held().contains(layer))?;
        let place = if self.rolls() {
            layer & (self.kept - 1)
        } else {
            layer
        };
        let offset = self.levels[1..].iter().fold(place, |offset, level| {
            offset * level.values.size() + (state[level.parameter] - level.values.low)
        });
        usize::try_from(offset).ok()
    }
}

/// A grid and a region, in terms.
pub struct Nest<'a> {
    pub grid: Grid,
    region: &'a [Linear],
    /// Each parameter. Its axis is the bit of its level.
    pub state: Vec<Term>,
    variables: Vec<Variable>,
}

impl<'a> Nest<'a> {
    pub fn new(algebra: &mut Algebra, grid: Grid, region: &'a [Linear]) -> Self {
        let mut levels: Vec<_> = grid.levels.iter().enumerate().collect();
        levels.sort_by_key(|(_, level)| level.parameter);
        let (variables, state) = levels
            .into_iter()
            .map(|(depth, level)| algebra.variable(level.values, 1 << depth))
            .unzip();
        Self {
            grid,
            region,
            state,
            variables,
        }
    }

    /// The parameter at a depth of the nest.
    pub fn at_depth(&self, depth: usize) -> Term {
        self.state[self.grid.levels[depth].parameter]
    }

    /// How many rounds of the loop at some depth come before that of a state.
    pub fn coordinate(&self, algebra: &mut Algebra, depth: usize, state: &[Term]) -> Term {
        let Level {
            parameter,
            values,
            descends,
        } = self.grid.levels[depth];
        let (first, sign) = if descends {
            (values.high, -1)
        } else {
            (values.low, 1)
        };
        let distance = algebra.plus(state[parameter], -first);
        algebra.scale(distance, sign)
    }

    /// As [`Grid::offset`].
    pub fn offset(&self, algebra: &mut Algebra, state: &[Term]) -> Term {
        let mut offset = self.coordinate(algebra, 0, state);
        if self.grid.rolls() {
            let mask = algebra.int(self.grid.kept - 1);
            offset = algebra.atomic(Kind::Binary(Operator::And), &[offset, mask]);
        }
        for level in &self.grid.levels[1..] {
            let row = algebra.scale(offset, level.values.size());
            let column = algebra.plus(state[level.parameter], -level.values.low);
            offset = algebra.add(row, column);
        }
        offset
    }

    /// The cell of a state that is known to be in the region, filled and held.
    pub fn call(&self, algebra: &mut Algebra, state: &[Term]) -> Term {
        let operands = [&[self.offset(algebra, state)], state].concat();
        algebra.atomic(Kind::Call, &operands)
    }

    /// A term whose calls fault unless their cells are ready, so that it may be evaluated where the
    /// source would not evaluate it.
    pub fn speculative(&self, algebra: &mut Algebra, term: Term) -> Term {
        algebra.rebuild(
            term,
            &mut |algebra, _, rebuilt| match algebra.as_atom(rebuilt) {
                Some(atom) if algebra.atom(atom).kind == Kind::Call => {
                    let state = algebra.arguments(atom).to_vec();
                    let is_ready = self.is_ready(algebra, &state);
                    algebra.provided(is_ready, rebuilt)
                }
                _ => rebuilt,
            },
        )
    }

    /// Whether a state is in the region, comes before the current one, and is still held.
    fn is_ready(&self, algebra: &mut Algebra, state: &[Term]) -> Term {
        let mut is_ready = ZERO;
        for depth in (0..self.grid.levels.len()).rev() {
            let callee = self.coordinate(algebra, depth, state);
            let caller = self.coordinate(algebra, depth, &self.state);
            let (is_level, is_earlier) =
                (algebra.equal(callee, caller), algebra.less(callee, caller));
            is_ready = algebra.select(is_level, is_ready, is_earlier);
            if depth == 0 && self.grid.rolls() {
                let overwriter = algebra.plus(callee, self.grid.kept);
                let is_held = algebra.less(caller, overwriter);
                is_ready = algebra.and(is_held, is_ready);
            }
        }
        for constraint in self.region {
            let slack = linear_term(algebra, constraint, state);
            let is_inside = algebra.at_most(ZERO, slack);
            is_ready = algebra.and(is_inside, is_ready);
        }
        is_ready
    }

    /// Loops that run `cell` on each state of the region, in order.
    pub fn around(&self, algebra: &mut Algebra, cell: Statement) -> Statement {
        let depths = self.grid.levels.len();
        (0..depths).rev().fold(cell, |inner, depth| {
            let level = self.grid.levels[depth];
            let body = match depth + 2 == depths {
                true => vec![Statement::Poll, inner],
                false => vec![inner],
            };
            let habit = match depth + 1 == depths {
                true => self.interior(),
                false => Habit::None,
            };
            Statement::sweep(
                self.variables[level.parameter],
                self.range(algebra, depth),
                level.descends,
                body,
            )
            .with_habit(habit)
        })
    }

    /// The habit of a row: to be away from the ends of each level that is long enough.
    fn interior(&self) -> Habit {
        let inside = |level: &Level| {
            let Bounds { low, high } = level.values;
            let border = if high - low > 2 * BORDER { BORDER } else { 0 };
            let inside = Bounds::new(low + border, high - border);
            (self.variables[level.parameter], inside)
        };
        Habit::Interior(self.grid.levels.iter().map(inside).collect())
    }

    /// As [`Routine::neighbour`](super::Routine).
    pub fn neighbour(&self, algebra: &mut Algebra) -> Option<AtomId> {
        let (level, mut state) = (self.grid.levels.last()?, self.state.clone());
        let step = if level.descends { 1 } else { -1 };
        state[level.parameter] = algebra.plus(state[level.parameter], step);
        let call = self.call(algebra, &state);
        algebra.as_atom(call)
    }

    /// The values of the parameter at a depth, given those further out.
    fn range(&self, algebra: &mut Algebra, depth: usize) -> [Term; 2] {
        let Level {
            parameter,
            mut values,
            descends,
        } = self.grid.levels[depth];
        match (depth, descends) {
            (0, true) => values.low = values.high - (self.grid.filled - 1),
            (0, false) => values.high = values.low + (self.grid.filled - 1),
            _ => {}
        }
        let (mut from, mut to) = (algebra.int(values.low), algebra.int(values.high + 1));
        let inner = &self.grid.levels[depth + 1..];
        let mut others = self.state.clone();
        others[parameter] = ZERO;
        for constraint in self.region {
            let factor = constraint.coefficient(parameter);
            if factor == 0
                || inner
                    .iter()
                    .any(|level| constraint.coefficient(level.parameter) != 0)
            {
                continue;
            }
            let (rest, divisor) = (
                linear_term(algebra, constraint, &others),
                algebra.int(factor.abs()),
            );
            let room = algebra.binary(Operator::Quotient, rest, divisor);
            if factor > 0 {
                let least = algebra.scale(room, -1);
                from = algebra.max(from, least);
            } else {
                let end = algebra.add(room, ONE);
                to = algebra.min(to, end);
            }
        }
        [from, to]
    }
}

fn linear_term(algebra: &mut Algebra, form: &Linear, state: &[Term]) -> Term {
    let constant = algebra.int(form.constant);
    form.terms
        .iter()
        .fold(constant, |sum, &(parameter, factor)| {
            let product = algebra.scale(state[parameter], factor);
            algebra.add(sum, product)
        })
}
