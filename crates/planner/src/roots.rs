//! The states that a driver has asked for, and a guess at those that it will ask for next.

use smallvec::SmallVec;
use subproblem_recurrence::Array;

use crate::formula::Formula;
use crate::interval::Interval;
use crate::linear::Linear;
use crate::survey::{Data, Survey};

/// A dimension with no more values than this is taken whole.
const SMALL: i128 = 12;

/// A box of states, with the directions in which it has been growing.
#[derive(Clone, Debug, PartialEq)]
pub struct Roots {
    pub(crate) sides: Vec<Interval>,
    first: Vec<i64>,
}

impl Roots {
    /// One state.
    pub fn new(state: &[i64]) -> Self {
        Self {
            sides: state
                .iter()
                .map(|&value| Interval::point(value.into()))
                .collect(),
            first: state.to_vec(),
        }
    }

    /// Grows the box to hold a state.
    pub fn include(&mut self, state: &[i64]) {
        self.sides
            .iter_mut()
            .zip(state)
            .for_each(|(side, &value)| *side = side.hull(Interval::point(value.into())));
    }

    /// Whether the box is one state.
    pub fn is_single(&self) -> bool {
        self.sides.iter().all(|side| side.as_point().is_some())
    }

    /// The number of states.
    pub fn count(&self) -> f64 {
        self.sides
            .iter()
            .map(|side| (side.high - side.low + 1) as f64)
            .product()
    }

    /// The place of a state among those of the box, if it is one of them.
    pub fn place_of(&self, state: &[i64]) -> Option<usize> {
        self.sides
            .iter()
            .zip(state)
            .try_fold(0, |place, (side, &value)| {
                let (length, offset) = (side.high - side.low + 1, i128::from(value) - side.low);
                side.contains(value.into())
                    .then(|| place * length as usize + offset as usize)
            })
    }

    /// The state at such a place.
    pub fn state_at(&self, mut place: usize) -> SmallVec<[i64; 4]> {
        let mut state = SmallVec::from_elem(0, self.sides.len());
        for (value, side) in state.iter_mut().zip(&self.sides).rev() {
            let length = (side.high - side.low + 1) as usize;
            (place, *value) = (place / length, side.low as i64 + (place % length) as i64);
        }
        state
    }

    /// Two larger boxes, grown on the sides that have moved. The first is twice as long. The second
    /// goes all the way to the nearest limit that the body tests for, such as the end of a list.
    pub fn grown(&self, formula: &Formula, arrays: &[Array]) -> [Self; 2] {
        let open = Survey::new(formula, &Data::new(arrays), &[], false);
        let [mut near, mut far] = [self.clone(), self.clone()];
        for (parameter, side) in self.sides.iter().enumerate() {
            // In `parts > total`, a total that has never changed is a limit like any other.
            let others = self.sides.iter().enumerate().map(|(other, fixed)| {
                let value = fixed
                    .as_point()
                    .filter(|_| other != parameter && side.as_point().is_none());
                value.map_or(Linear::symbol(other), Linear::constant)
            });
            let others: Vec<Linear> = others.collect();
            let of_state =
                |atom: &&(Linear, bool)| atom.0.symbols().all(|symbol| symbol < others.len());
            let atoms = (open.atoms.iter().filter(of_state))
                .filter_map(|(atom, equality)| Some((atom.substitute(&others)?, *equality)));
            let atoms: Vec<(Linear, bool)> = atoms.collect();
            for direction in [-1, 1] {
                let (edge, first) = (
                    if direction > 0 { side.high } else { side.low },
                    i128::from(self.first[parameter]),
                );

                // The steps from the edge to the last value on this side of each test.
                let room = |(atom, equality): &(Linear, bool)| {
                    let [(symbol, factor @ (1 | -1))] = atom.terms[..] else {
                        return None;
                    };
                    let (value, slope) = (
                        i128::from(factor) * edge + atom.constant,
                        i128::from(factor) * direction,
                    );
                    let steps = if *equality || slope > 0 {
                        -value * slope
                    } else {
                        value - 1
                    };
                    (symbol == parameter && steps >= 0).then_some(steps)
                };
                // A small dimension is taken whole, whether or not it has moved yet.
                let small = atoms
                    .iter()
                    .filter_map(room)
                    .filter(|&steps| steps <= SMALL)
                    .max();
                let limit = atoms.iter().filter_map(room).min();
                if edge == first || small.is_some_and(|steps| steps > 0) {
                    let side = far.sides[parameter]
                        .hull(Interval::point(edge + direction * small.unwrap_or(0)));
                    (near.sides[parameter], far.sides[parameter]) =
                        (near.sides[parameter].hull(side), side);
                    continue;
                }
                let doubled = side.high - side.low + 1;
                for (roots, steps) in [
                    (&mut near, limit.map_or(doubled, |limit| limit.min(doubled))),
                    (&mut far, limit.unwrap_or(doubled)),
                ] {
                    roots.sides[parameter] =
                        roots.sides[parameter].hull(Interval::point(edge + direction * steps));
                }
            }
        }
        [near, far]
    }
}
