//! A table of integers of any size, for counts that outgrow machine words.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRemEuclid};
use subproblem_limits::{Halt, Limits};
use subproblem_recurrence::Array;

use super::{Domain, Evaluator};
use crate::formula::{Formula, MOST_PARAMETERS, Op};
use crate::order::{Order, layers_for};
use crate::{Decline, Outline};

/// A region may be much larger than what the recursion reaches, so this many cells are filled only
/// if every call goes to a near neighbour, and that many if not.
const MOST_CELLS: f64 = 1e9;
const MOST_SCATTERED_CELLS: f64 = 1e6;
const NEAR: i128 = 8;
/// A table that keeps every layer must leave room for its numbers.
const MOST_HELD: i128 = 1 << 23;
/// Longer products are left to the interpreter, which weighs them against the limits.
const MOST_BITS: usize = 1 << 22;
/// The cells between two reports of progress.
const PROGRESS_STEP: u64 = 1024;

#[derive(Clone)]
pub(super) enum Exact {
    Word(i64),
    Big(Rc<IBig>),
    /// The infinity that a choice starts from. Also a cell that faulted.
    Absent,
}

impl Exact {
    fn new(value: IBig) -> Self {
        i64::try_from(&value).map_or_else(|_| Self::Big(Rc::new(value)), Self::Word)
    }

    fn with<T>(&self, action: impl FnOnce(&IBig) -> Option<T>) -> Option<T> {
        match self {
            Self::Word(value) => action(&IBig::from(*value)),
            Self::Big(value) => action(value),
            Self::Absent => None,
        }
    }
}

/// The cells of a region, or of its last few layers.
pub struct ExactTable {
    order: Order,
    /// The layers held: a power of two, or all of them.
    layers: i64,
    cells: Vec<Exact>,
    /// The number of cells that were computed.
    pub filled: u64,
    /// The cells of its region.
    pub size: f64,
}

impl Domain for &mut ExactTable {
    type Value = Exact;

    fn int(value: i64) -> Exact {
        Exact::Word(value)
    }

    fn word(value: &Exact) -> Option<i64> {
        if let Exact::Word(value) = value {
            Some(*value)
        } else {
            None
        }
    }

    fn binary(&mut self, op: Op, a: &Exact, b: &Exact) -> Option<Exact> {
        match (op, a, b) {
            (Op::Min | Op::Max, Exact::Absent, only) => return Some(only.clone()),
            (Op::Equal, _, Exact::Absent) => {
                return Some(Exact::Word(matches!(a, Exact::Absent).into()));
            }
            _ => {}
        }
        a.with(|x| {
            b.with(|y| {
                Some(match op {
                    Op::Add => Exact::new(x + y),
                    Op::Subtract => Exact::new(x - y),
                    Op::Multiply if x.bit_len() + y.bit_len() <= MOST_BITS => Exact::new(x * y),
                    Op::ShiftLeft => Exact::new(x << usize::try_from(y).ok()?),
                    Op::ShiftRight => Exact::new(x >> usize::try_from(y).ok()?),
                    Op::FloorDivide => Exact::new(x.div_rem_euclid(y).0),
                    Op::Remainder => Exact::new(x.div_rem_euclid(y).1.into()),
                    Op::Min => if y < x { b } else { a }.clone(),
                    Op::Max => if y > x { b } else { a }.clone(),
                    Op::Less => Exact::Word((x < y).into()),
                    Op::Equal => Exact::Word((x == y).into()),
                    _ => return None,
                })
            })
        })
    }

    fn call(&mut self, arguments: &mut dyn Iterator<Item = &Exact>) -> Option<Exact> {
        let mut state = [0; MOST_PARAMETERS];
        for (slot, argument) in state.iter_mut().zip(arguments) {
            *slot = Self::word(argument)?;
        }
        Some(self.cells[self.place(&state)].clone()).filter(|cell| !matches!(cell, Exact::Absent))
    }

    fn float() -> Exact {
        Exact::Absent
    }
}

impl ExactTable {
    /// Plans a table, which keeps every layer if `whole`.
    pub fn new(formula: &Formula, outline: &Outline, whole: bool) -> Result<Self, Decline> {
        if formula.has_floats {
            return Err(Decline::TooWide);
        }
        let held = |order: &Order| {
            let rolling = order.window().filter(|_| !whole).map(layers_for);
            let layers = rolling.unwrap_or(order.extents[0]);
            (
                order.extents[1..]
                    .iter()
                    .fold(i128::from(layers), |cells, &extent| {
                        cells.saturating_mul(extent.into())
                    }),
                layers,
            )
        };
        let order = outline
            .orders
            .iter()
            .min_by_key(|order| (order.skewed, held(order)))
            .ok_or(Decline::Unordered)?;
        let (cells, (held, layers)) = (order.census().1, held(order));
        let is_dense = order.depth() == 1
            || order
                .changes
                .iter()
                .all(|change| change.magnitude() <= NEAR);
        if held > MOST_HELD
            || cells
                > if is_dense {
                    MOST_CELLS
                } else {
                    MOST_SCATTERED_CELLS
                }
        {
            return Err(Decline::TooLarge(cells));
        }
        let mut absent = Vec::new();
        (absent.try_reserve_exact(held as usize)).map_err(|_| Decline::TooLarge(cells))?;
        absent.resize(held as usize, Exact::Absent);
        Ok(Self {
            order: order.clone(),
            layers,
            cells: absent,
            filled: 0,
            size: cells,
        })
    }

    fn place(&self, state: &[i64]) -> usize {
        let mut coordinates = self
            .order
            .coordinates
            .iter()
            .map(|coordinate| coordinate.at(state) as i64);
        let layer = coordinates.next().unwrap_or(0);
        let layer = if layer < self.layers {
            layer
        } else {
            layer & (self.layers - 1)
        };
        coordinates
            .zip(&self.order.extents[1..])
            .fold(layer, |place, (coordinate, extent)| {
                place * extent + coordinate
            }) as usize
    }

    /// Computes every cell.
    pub fn fill(
        &mut self,
        formula: &Formula,
        arrays: &[Array],
        limits: &Limits,
    ) -> Result<(), Halt> {
        let order = self.order.clone();
        fill_below(
            &mut Evaluator::new(formula, arrays, self),
            &order,
            &mut Vec::new(),
            limits,
        )
    }

    /// Whether the cell of a state in the region is still held.
    pub fn holds(&self, state: &[i64]) -> bool {
        self.order.coordinates[0].at(state) >= (self.order.extents[0] - self.layers).into()
    }

    /// The value of a state that is held, unless it faulted.
    pub fn get(&self, state: &[i64]) -> Option<IBig> {
        self.cells[self.place(state)].with(|value| Some(value.clone()))
    }
}

fn fill_below(
    evaluator: &mut Evaluator<&mut ExactTable>,
    order: &Order,
    position: &mut Vec<i64>,
    limits: &Limits,
) -> Result<(), Halt> {
    for coordinate in order.range_after(position) {
        limits.check()?;
        position.push(coordinate);
        if position.len() < order.depth() {
            fill_below(evaluator, order, position, limits)?;
        } else {
            let mut state = [0; MOST_PARAMETERS];
            state
                .iter_mut()
                .zip(&order.parameters)
                .for_each(|(slot, form)| *slot = form.at(position) as i64);
            let value = evaluator.evaluate(state[..order.depth()].iter().copied().map(Exact::Word));
            let table = &mut evaluator.domain;
            let place = table.place(&state);
            table.cells[place] = value.unwrap_or(Exact::Absent);
            table.filled += 1;
            if table.filled.is_multiple_of(PROGRESS_STEP) {
                limits.add_states(PROGRESS_STEP);
            }
        }
        position.pop();
    }
    Ok(())
}
