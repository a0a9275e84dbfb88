//! Crosses many layers at once, where one step is linear and the same in each of them.
//!
//! One parameter is the *clock*, and the rest name a *place* in a layer. The root's value is kept as
//! a combination of states that are not yet expanded. Evaluating the body with the clock as a symbol
//! gives each place as a combination of earlier layers, and the span of the clock over which every
//! guard keeps its outcome. A power of that step crosses the span, until only a constant is left.
//!
//! Each step is kept, with its powers, for the next root. **A [`Phase`] is a fact about the formula
//! and its data alone**, so it serves any root that comes to its layers with only its unknowns.

use std::rc::Rc;

use dashu_int::IBig;
use rustc_hash::FxHashMap;
use subproblem_limits::Limits;
use subproblem_recurrence::{Array, Type};

use super::Evaluator;
use super::matrix::{Powers, Row};
use super::symbolic::{
    Combination, Exactness, MOST_STATES, Place, Stepper, Symbolic, Unknown, add_multiple,
};
use crate::formula::Formula;

const MOST_SPANS: usize = 48;
/// The time to add one term to a combination, and the terms that take no longer than planning does.
const TERM_NANOSECONDS: f64 = 100.0;
const FREE_TERMS: usize = 4096;
/// The most phases that are kept, and the part of the memory limit that their entries may take.
const MOST_PHASES: usize = 2 * MOST_SPANS;
const SHARE_OF_MEMORY: usize = 8;

/// The value of a root.
pub struct Jumped {
    /// The value.
    pub value: IBig,
    /// The states that were evaluated to find the steps.
    pub states: u64,
    /// The predicted time.
    pub nanoseconds: f64,
}

/// Layers in which the step is the same.
struct Phase {
    /// The clock, and its direction.
    course: (usize, i64),
    /// The clock in the first layer.
    start: i64,
    /// The number of layers, or `i64::MAX` if they don't end.
    span: i64,
    /// In order. The step of each has only these.
    unknowns: Vec<Unknown>,
    powers: Powers,
}

impl Phase {
    /// The layers that are left from the stepper's, if that is one of them.
    fn span_from(&self, stepper: &Stepper) -> Option<i64> {
        let crossed = (stepper.now.checked_sub(self.start)?).checked_mul(stepper.direction)?;
        (self.course == (stepper.clock, stepper.direction) && (0..self.span).contains(&crossed))
            .then(|| {
                if self.span == i64::MAX {
                    i64::MAX
                } else {
                    self.span - crossed
                }
            })
    }

    fn holds(&self, combination: &Combination) -> bool {
        (combination.keys()).all(|unknown| self.unknowns.binary_search(unknown).is_ok())
    }
}

fn row(combination: &Combination, unknowns: &[Unknown], modulus: Option<i64>) -> Row {
    let factors = unknowns
        .iter()
        .map(|unknown| combination.get(unknown).cloned());
    Row::new(factors.collect(), modulus)
}

/// Makes the jumps of one formula over one set of data.
#[derive(Default)]
pub struct Jumps {
    /// The oldest first.
    phases: Vec<Phase>,
}

struct Jumper<'a> {
    evaluator: Evaluator<'a, Stepper>,
    limits: &'a Limits,
    phases: &'a mut Vec<Phase>,
    /// Each place of the current layer in terms of earlier layers; `None` while it is being found.
    steps: FxHashMap<Place, Option<Rc<Combination>>>,
    states: u64,
    terms: usize,
    /// The time that may still be spent.
    nanoseconds: f64,
}

impl Jumper<'_> {
    fn body(&mut self, place: &Place) -> Option<(Rc<Combination>, Exactness)> {
        let Stepper {
            clock,
            direction,
            now,
            ..
        } = self.evaluator.domain;
        self.states += 1;
        let parameters = self.evaluator.formula.parameters;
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
            .evaluate(place[..parameters].iter().enumerate().map(argument))?;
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
                    [(unknown.map(|(lag, place)| (lag - 1, place)), IBig::ONE)].into(),
                ));
            }
        };
        if let Some(known) = self.steps.get(place) {
            return known.clone();
        }
        (self.steps.len() < MOST_STATES && self.limits.check().is_ok()).then_some(())?;
        self.steps.insert(*place, None);
        let mut sum = Combination::new();
        for (callee, factor) in self.body(place)?.0.iter() {
            let step = self.step(callee)?;
            self.spend_on(step.len())?;
            add_multiple(&mut sum, factor, &step);
        }
        self.steps.insert(*place, Some(Rc::new(sum)));
        self.steps[place].clone()
    }

    /// Finds the step from the current layer, for a combination's unknowns and all that they call.
    fn phase(&mut self, combination: &Combination) -> Option<Phase> {
        self.steps.clear();
        self.evaluator.domain.span = i64::MAX;
        let mut steps = std::collections::BTreeMap::new();
        let mut pending: Vec<Unknown> = combination.keys().copied().collect();
        while let Some(unknown) = pending.pop() {
            if steps.contains_key(&unknown) {
                continue;
            }
            let step = self.step(&unknown)?;
            self.spend_on(step.len() + steps.len())?;
            pending.extend(step.keys());
            steps.insert(unknown, step);
            (steps.len() - usize::from(steps.contains_key(&None)) <= MOST_STATES).then_some(())?;
        }
        let stepper = &self.evaluator.domain;
        let unknowns: Vec<Unknown> = steps.keys().copied().collect();
        let matrix: Vec<Row> = (steps
            .values()
            .map(|step| row(step, &unknowns, stepper.modulus)))
        .collect();
        // A root that is deeper than the last has the same step in layers that were not yet seen.
        let twin = self
            .phases
            .iter()
            .position(|phase| phase.powers.matrix() == matrix);
        Some(Phase {
            course: (stepper.clock, stepper.direction),
            start: stepper.now,
            span: stepper.span,
            unknowns,
            powers: twin.map_or_else(|| Powers::new(matrix), |at| self.phases.remove(at).powers),
        })
    }

    /// Moves a combination back across one span of equal steps, and gives the length of the span.
    fn cross(&mut self, combination: &mut Combination) -> Option<i64> {
        let stepper = &self.evaluator.domain;
        let serves = |phase: &Phase| phase.span_from(stepper).is_some() && phase.holds(combination);
        let mut phase = match self.phases.iter().rposition(serves) {
            Some(known) => self.phases.remove(known),
            None => self.phase(combination)?,
        };
        let crossed = self.cross_phase(&mut phase, combination);
        // Exact powers are as long as the answer, and seldom serve twice.
        if self.evaluator.domain.modulus.is_some() {
            self.phases.push(phase);
        }
        let most_entries = self.limits.memory() / SHARE_OF_MEMORY / size_of::<u64>();
        while self.phases.len() > MOST_PHASES
            || self
                .phases
                .iter()
                .map(|phase| phase.powers.entries())
                .sum::<usize>()
                > most_entries
        {
            self.phases.remove(0);
        }
        crossed
    }

    fn cross_phase(&mut self, phase: &mut Phase, combination: &mut Combination) -> Option<i64> {
        let stepper = &self.evaluator.domain;
        // Below the last guard nothing changes, so calls must die out by themselves.
        let span = match phase.span_from(stepper)? {
            i64::MAX => phase.unknowns.len() as i64,
            span => span,
        };
        self.nanoseconds -= phase.powers.nanoseconds(span);
        (self.nanoseconds >= 0.0).then_some(())?;
        let before = row(combination, &phase.unknowns, stepper.modulus);
        let after = phase.powers.apply(before, span, self.limits)?;
        *combination = (after
            .terms()
            .map(|(at, factor)| (phase.unknowns[at], factor)))
        .collect();
        Some(span)
    }

    fn solve(&mut self, state: &[i64], shortest: i64) -> Option<IBig> {
        let mut place = Place::default();
        place[..state.len()].copy_from_slice(state);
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

impl Jumps {
    /// The value of a state, if it is at least `shortest` layers from its base cases and can be
    /// found by powers of linear steps in about `nanoseconds`.
    pub fn jump(
        &mut self,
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
        let mut courses = (0..state.len()).flat_map(|clock| [(clock, -1), (clock, 1)]);
        courses.find_map(|(clock, direction)| {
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
                phases: &mut self.phases,
                steps: FxHashMap::default(),
                states: 0,
                terms: 0,
                nanoseconds,
            };
            Some(Jumped {
                value: jumper.solve(state, shortest)?,
                states: jumper.states,
                nanoseconds: nanoseconds - jumper.nanoseconds,
            })
        })
    }
}
