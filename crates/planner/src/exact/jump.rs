//! Crosses many layers at once, where one step is linear and the same in each of them.
//!
//! One parameter is the *clock*, and the rest name a *place* in a layer. The root's value is kept as
//! a combination of states that are not yet expanded. Evaluating the body with the clock as a symbol
//! gives each place as a combination of earlier layers, and the span of the clock over which every
//! guard keeps its outcome. A power of that step crosses the span, until only a constant is left.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, RemEuclid};
use rustc_hash::FxHashMap;
use subproblem_limits::Limits;
use subproblem_recurrence::{Array, Type};

use super::Evaluator;
use super::symbolic::{
    Combination, Exactness, MOST_UNKNOWNS, Stepper, Symbolic, Unknown, add_multiple,
};
use crate::formula::Formula;

const MOST_SPANS: usize = 48;
/// The bits that an exact entry may have; its square can't be interrupted.
const MOST_BITS: usize = 1 << 24;
const PRODUCT_NANOSECONDS: f64 = 12.0;
/// The time to add one term to a combination, and the terms that take no longer than planning does.
const TERM_NANOSECONDS: f64 = 100.0;
const FREE_TERMS: usize = 4096;

/// The value of a root.
pub struct Jumped {
    /// The value.
    pub value: IBig,
    /// The states that were evaluated to find the steps.
    pub states: u64,
    /// The predicted time.
    pub nanoseconds: f64,
}

/// Rows of a matrix. An entry is `None` where there is no call at all.
type Matrix = Vec<Vec<Option<IBig>>>;

struct Jumper<'a> {
    evaluator: Evaluator<'a, Stepper>,
    limits: &'a Limits,
    /// Each place of the current layer in terms of earlier layers; `None` while it is being found.
    steps: FxHashMap<Vec<i64>, Option<Rc<Combination>>>,
    states: u64,
    terms: usize,
    /// The time that may still be spent.
    nanoseconds: f64,
}

impl Jumper<'_> {
    fn body(&mut self, place: &[i64]) -> Option<(Rc<Combination>, Exactness)> {
        let Stepper {
            clock,
            direction,
            now,
            ..
        } = self.evaluator.domain;
        self.states += 1;
        let argument = |(at, &value): (usize, &i64)| {
            if at == clock {
                Symbolic::Clock {
                    value: now,
                    slope: direction,
                }
            } else {
                Symbolic::Word(value)
            }
        };
        let result = self
            .evaluator
            .evaluate(place.iter().enumerate().map(argument))?;
        let (mut terms, exactness) = self.evaluator.domain.pinned(&result).sum()?;
        for call in self.evaluator.domain.calls.drain(..) {
            Rc::make_mut(&mut terms).entry(call).or_default();
        }
        Some((terms, exactness))
    }

    /// Finding the steps may cost more than their powers, if each holds for only a few layers.
    fn spend_on(&mut self, terms: usize) -> Option<()> {
        self.terms += terms;
        if self.terms > FREE_TERMS {
            self.nanoseconds -= terms as f64 * TERM_NANOSECONDS;
        }
        (self.nanoseconds >= 0.0).then_some(())
    }

    /// An unknown in terms of those of the layer before.
    fn step(&mut self, unknown: &Unknown) -> Option<Rc<Combination>> {
        let place = match unknown {
            Some((0, place)) => place,
            _ => {
                return Some(Rc::new(
                    [(
                        unknown.clone().map(|(lag, place)| (lag - 1, place)),
                        IBig::ONE,
                    )]
                    .into(),
                ));
            }
        };
        if let Some(known) = self.steps.get(place) {
            return known.clone();
        }
        (self.steps.len() < MOST_UNKNOWNS && self.limits.check().is_ok()).then_some(())?;
        self.steps.insert(place.clone(), None);
        let mut sum = Combination::new();
        for (callee, factor) in self.body(place)?.0.iter() {
            let step = self.step(callee)?;
            self.spend_on(step.len())?;
            add_multiple(&mut sum, factor, &step);
        }
        self.steps.insert(place.clone(), Some(Rc::new(sum)));
        self.steps[place].clone()
    }

    fn times(&self, row: &[Option<IBig>], matrix: &Matrix) -> Option<Vec<Option<IBig>>> {
        self.limits.check().ok()?;
        let mut product: Vec<Option<IBig>> = vec![None; row.len()];
        for (factor, entries) in row
            .iter()
            .zip(matrix)
            .filter_map(|(factor, entries)| Some((factor.as_ref()?, entries)))
        {
            (factor.bit_len() <= MOST_BITS).then_some(())?;
            for (sum, entry) in product.iter_mut().zip(entries) {
                if let Some(entry) = entry {
                    *sum.get_or_insert_default() += factor * entry;
                }
            }
        }
        if let Some(modulus) = self.evaluator.domain.modulus.map(IBig::from) {
            product
                .iter_mut()
                .flatten()
                .for_each(|sum| *sum = (&*sum).rem_euclid(&modulus).into());
        }
        Some(product)
    }

    /// Moves a combination back across one span of equal steps, and gives the length of the span.
    fn cross(&mut self, combination: &mut Combination) -> Option<i64> {
        self.steps.clear();
        self.evaluator.domain.span = i64::MAX;
        let (mut unknowns, mut steps): (Vec<Unknown>, Vec<Rc<Combination>>) =
            (combination.keys().cloned().collect(), Vec::new());
        while let Some(unknown) = unknowns.get(steps.len()).cloned() {
            let step = self.step(&unknown)?;
            self.spend_on(step.len() + unknowns.len())?;
            let new: Vec<Unknown> = step
                .keys()
                .filter(|callee| !unknowns.contains(callee))
                .cloned()
                .collect();
            unknowns.extend(new);
            steps.push(step);
            (unknowns.len() <= MOST_UNKNOWNS).then_some(())?;
        }
        // Below the last guard nothing changes, so calls must die out by themselves.
        let span = Some(self.evaluator.domain.span)
            .filter(|&span| span < i64::MAX)
            .unwrap_or(unknowns.len() as i64);
        self.nanoseconds -=
            (unknowns.len() as f64).powi(3) * f64::from(span.ilog2()) * PRODUCT_NANOSECONDS;
        (self.nanoseconds >= 0.0).then_some(())?;
        let row_of = |terms: &Combination| {
            unknowns
                .iter()
                .map(|unknown| terms.get(unknown).cloned())
                .collect::<Vec<_>>()
        };
        let (mut row, mut power): (_, Matrix) = (
            row_of(combination),
            steps.iter().map(|step| row_of(step)).collect(),
        );
        for bit in 0..=span.ilog2() {
            if bit > 0 {
                power = power
                    .iter()
                    .map(|row| self.times(row, &power))
                    .collect::<Option<_>>()?;
            }
            if span >> bit & 1 == 1 {
                row = self.times(&row, &power)?;
            }
        }
        *combination = unknowns
            .into_iter()
            .zip(row)
            .filter_map(|(unknown, factor)| Some((unknown, factor?)))
            .collect();
        Some(span)
    }

    fn solve(&mut self, mut place: Vec<i64>, shortest: i64) -> Option<IBig> {
        place[self.evaluator.domain.clock] = 0;
        // Only a root that ends in a remainder is settled by a value that is right modulo it.
        let (terms, exactness) = self.body(&place)?;
        let settled = exactness == Exactness::Reduced || self.evaluator.domain.modulus.is_none();
        (settled && terms.keys().any(Option::is_some)).then_some(())?;
        let (mut combination, mut layers) =
            (Combination::from([(Some((0, place)), IBig::ONE)]), 0i64);
        for _ in 0..MOST_SPANS {
            let span = self.cross(&mut combination)?;
            let stepper = &mut self.evaluator.domain;
            stepper.now = stepper.now.checked_add(span * stepper.direction)?;
            layers = layers.saturating_add(span);
            if combination.keys().all(Option::is_none) {
                return (layers >= shortest).then(|| combination.remove(&None).unwrap_or_default());
            }
        }
        None
    }
}

/// The value of a state, if it is at least `shortest` layers from its base cases and can be found by
/// powers of linear steps in about `nanoseconds`.
pub fn jump(
    formula: &Formula,
    arrays: &[Array],
    state: &[i64],
    (shortest, nanoseconds): (i64, f64),
    limits: &Limits,
) -> Option<Jumped> {
    if formula.recursive_result != Type::INT {
        return None;
    }
    let modulus = formula.modulus_of_calls();
    (0..state.len())
        .flat_map(|clock| [(clock, -1), (clock, 1)])
        .find_map(|(clock, direction)| {
            let stepper = Stepper {
                clock,
                direction,
                now: state[clock],
                modulus,
                span: i64::MAX,
                calls: Vec::new(),
            };
            let mut jumper = Jumper {
                evaluator: Evaluator::new(formula, arrays, stepper),
                limits,
                steps: FxHashMap::default(),
                states: 0,
                terms: 0,
                nanoseconds,
            };
            Some(Jumped {
                value: jumper.solve(state.to_vec(), shortest)?,
                states: jumper.states,
                nanoseconds: nanoseconds - jumper.nanoseconds,
            })
        })
}
