//! Translates a loop: with a shortcut if it has one, and round by round if not.

use super::algebra::{Algebra, ZERO};
use super::bounds::Bounds;
use super::routine::{Habit, Statement, Sweep};
use super::term::{AtomId, Axes, Kind, Term, Variable};
use super::translate::{FIRST_CARRY, FIRST_COUNTER, MOST_LOOPS, Rewriter, Rewritten};
use super::{Obstacle, Request};
use crate::formula::{Loop, NodeId, Step};

/// A loop with fewer rounds than this is not worth a shortcut.
const LONG_LOOP: i128 = 32;
/// The time of a round that is run as it is written, in nanoseconds.
pub const ROUND: f64 = 1.5;

/// The values that the carries have after a loop, by their nodes.
type LastValues = Vec<(NodeId, Term)>;

/// A variable that a loop changes.
#[derive(Clone, Copy)]
pub struct Carry {
    /// Holds it between rounds.
    pub slot: Variable,
    /// Reads the slot.
    pub held: Term,
    /// Stands for it at the start of a round.
    pub current: Term,
    pub initial: Term,
    /// The node of its value after the loop.
    pub last: NodeId,
    /// A modulus, if all that is read of it, in the loop and after, is its remainder by that.
    pub used_modulo: Option<i64>,
}

/// What a round does, in terms of the counter and of each carry's current value.
#[derive(Clone)]
pub struct Round {
    /// Zero, or the round's fault.
    pub effect: Term,
    /// Each carry, with its next value.
    pub updates: Vec<(Carry, Term)>,
    /// Whether the loop ends with this round.
    pub stop: Term,
    /// Whether some call may be one that the source does not make.
    pub is_speculative: bool,
}

/// A loop that does nothing but compute terms.
#[derive(Clone)]
pub struct PureLoop {
    /// The formula's counter, by which the loop is known.
    pub node: NodeId,
    pub counter: Term,
    pub count: Term,
    /// The axis of its carries.
    pub carries: Axes,
    pub round: Round,
    /// They read only the slots of the carries that the round updates.
    pub finals: LastValues,
}

impl PureLoop {
    /// Notes that a carry has left the loop, and that this is what its slot would have held.
    pub fn retire(&mut self, algebra: &mut Algebra, carry: Carry, last: Term) {
        for (_, value) in &mut self.finals {
            *value = algebra.substitute(*value, carry.held, last);
        }
    }
}

impl Round {
    pub fn terms(&self) -> Vec<Term> {
        let next = self.updates.iter().map(|&(_, next)| next);
        [self.stop]
            .into_iter()
            .chain(next)
            .chain([self.effect])
            .collect()
    }

    pub fn map(
        &self,
        algebra: &mut Algebra,
        mut change: impl FnMut(&mut Algebra, Term) -> Term,
    ) -> Self {
        Self {
            effect: change(algebra, self.effect),
            updates: self
                .updates
                .iter()
                .map(|&(carry, next)| (carry, change(algebra, next)))
                .collect(),
            stop: change(algebra, self.stop),
            ..*self
        }
    }

    pub fn substitute(&self, algebra: &mut Algebra, variable: Term, value: Term) -> Self {
        self.map(algebra, |algebra, term| {
            algebra.substitute(term, variable, value)
        })
    }
}

fn is_long(request: Request, repeat: &Loop) -> bool {
    let rounds = request.outline.survey.bounds[repeat.counter];
    rounds.is_bounded() && (request.forced || rounds.high >= LONG_LOOP)
}

pub fn has_long_loop(request: Request) -> bool {
    let is_long = |step: &Step| matches!(step, Step::Loop(repeat) if is_long(request, repeat));
    request
        .formula
        .body
        .steps
        .iter()
        .any(|step| step.any(is_long))
}

impl Rewriter<'_> {
    pub fn repeat(&mut self, repeat: &Loop, code: &mut Vec<Statement>) -> Rewritten<()> {
        let depth = self.counters.len();
        if depth == MOST_LOOPS {
            return Err(Obstacle::Nested);
        }
        // The survey gives the counter no form if no state of the region has a round here.
        if self.request.outline.survey.forms[repeat.counter].is_none() {
            for carry in &repeat.carries {
                self.values[carry.last] = self.term(carry.initial)?;
            }
            return Ok(());
        }
        let count = self.term(repeat.count)?;
        let surveyed = self.request.outline.survey.bounds[repeat.counter].high;
        let rounds = Bounds::clamped(
            0,
            surveyed
                .min(i128::from(self.algebra.bounds(count).high) - 1)
                .max(0),
        );
        let (variable, counter) = self.algebra.variable(rounds, FIRST_COUNTER << depth);
        self.values[repeat.counter] = counter;
        let (mut carries, mut body) = (Vec::new(), Vec::new());
        let (modulus, modular) = self.request.formula.modular_nodes().unwrap_or_default();
        for carry in &repeat.carries {
            let initial = self.term(carry.initial)?;
            let bounds = self
                .bounds_of(carry.current)
                .hull(self.algebra.bounds(initial));
            let (copy, current) = self.algebra.variable(bounds, FIRST_CARRY << depth);
            let (slot, held) = self.temporary(bounds);
            carries.push(Carry {
                slot,
                held,
                current,
                initial,
                last: carry.last,
                used_modulo: ([carry.current, carry.last].map(|node| modular.get(node))
                    == [Some(&true); 2])
                    .then_some(modulus),
            });
            body.push(Statement::Set(copy, held));
            (self.values[carry.current], self.values[carry.last]) = (current, held);
        }
        // The loop would have ended if this were not zero.
        if let Some(stop) = repeat.stop {
            self.values[repeat.carries[stop].current] = ZERO;
        }

        let outside = std::mem::take(&mut self.ledger.nanoseconds);
        self.counters.push(counter);
        let steps = self.block(&repeat.body);
        self.counters.pop();
        let steps = steps?;
        let inside = std::mem::replace(&mut self.ledger.nanoseconds, outside);
        let next = repeat.body.results.iter().map(|&next| self.term(next));
        let next: Vec<Term> = next.collect::<Rewritten<_>>()?;
        let updates: Vec<_> = carries.iter().copied().zip(next.iter().copied()).collect();
        let start = carries
            .iter()
            .map(|carry| Statement::Set(carry.slot, carry.initial));

        if is_long(self.request, repeat) {
            let shortcut = self
                .effect(&steps)
                .ok_or(Obstacle::Nested)
                .and_then(|effect| {
                    let mut updates = updates.clone();
                    let stop = repeat.stop.map_or(ZERO, |stop| updates.remove(stop).1);
                    let finals = updates.iter().map(|(carry, _)| (carry.last, carry.held));
                    let finals = finals.collect();
                    let round = Round {
                        effect,
                        updates,
                        stop,
                        is_speculative: false,
                    };
                    let pure = PureLoop {
                        node: repeat.counter,
                        counter,
                        count,
                        carries: FIRST_CARRY << depth,
                        round,
                        finals,
                    };
                    self.attempt(|this| this.shortcut(pure))
                });
            match shortcut {
                Ok((shortcut, finals)) => {
                    code.extend(shortcut);
                    finals
                        .into_iter()
                        .for_each(|(node, value)| self.values[node] = value);
                    return Ok(());
                }
                Err(obstacle) => drop(self.obstacle.get_or_insert(obstacle)),
            }
            code.push(Statement::Poll);
        }
        self.ledger.nanoseconds += rounds.size() as f64 / 2.0 * (ROUND + inside);
        code.extend(start);
        body.extend(steps);
        body.extend(
            updates
                .iter()
                .map(|&(carry, next)| Statement::Set(carry.slot, next)),
        );
        let until = repeat.stop.map_or(ZERO, |stop| carries[stop].held);
        code.push(Statement::For(Box::new(Sweep {
            variable,
            from: ZERO,
            to: count,
            descends: false,
            body,
            until,
            habit: Habit::None,
        })));
        Ok(())
    }

    /// The code that stands for a loop, and the last values of its carries.
    fn shortcut(&mut self, mut pure: PureLoop) -> Rewritten<(Vec<Statement>, LastValues)> {
        self.close_totals(&mut pure);
        if pure.round.terms().iter().all(|&term| term == ZERO) && pure.round.updates.is_empty() {
            return Ok((Vec::new(), pure.finals));
        }
        self.settle_flags(&mut pure);
        if self.algebra.varies(pure.round.effect, pure.carries) {
            pure.round.effect = self.without_repeats(pure.round.effect, &[]);
        }
        self.settle_assignments(&mut pure);
        self.check_carries(&pure)?;
        let carries = pure.round.updates.iter().map(|(carry, _)| carry);
        let mut code: Vec<_> = carries
            .map(|carry| Statement::Set(carry.slot, carry.initial))
            .collect();
        let reduction = match self.attempt(|this| this.split_of_an_interval(&pure)) {
            Ok(reduction) => reduction,
            Err(_) => self.reduce(&pure)?,
        };
        code.push(Statement::when(
            self.algebra.less(ZERO, pure.count),
            reduction,
        ));
        Ok((code, pure.finals))
    }

    /// An effect without the parts that it has in any case, as when a call is made again to store it.
    fn without_repeats(&mut self, effect: Term, certain: &[AtomId]) -> Term {
        let atoms = self.algebra.atoms_of(effect);
        let within = [certain, &atoms].concat();
        let mut rest = ZERO;
        for atom in atoms.into_iter().filter(|atom| !certain.contains(atom)) {
            let part = match (self.algebra.atom(atom).kind, self.algebra.arguments(atom)) {
                (Kind::Select, &[condition, yes, no]) => {
                    let [yes, no] = [yes, no].map(|arm| self.without_repeats(arm, &within));
                    self.algebra.select(condition, yes, no)
                }
                _ => self.algebra.of_atom(atom),
            };
            rest = self.algebra.add(rest, part);
        }
        rest
    }

    /// Runs one round as it is written.
    pub fn run_round(&mut self, round: &Round, code: &mut Vec<Statement>) {
        let mut round = round.clone();
        for (carry, _) in round.updates.clone() {
            round = round.substitute(&mut self.algebra, carry.current, carry.held);
        }
        if round.is_speculative {
            let nest = &self.nest;
            round = round.map(&mut self.algebra, |algebra, term| {
                nest.speculative(algebra, term)
            });
        }
        code.push(Statement::Evaluate(round.effect));
        let next: Vec<Term> = round
            .updates
            .iter()
            .map(|&(_, next)| self.keep(next, code))
            .collect();
        let updates = round.updates.iter().zip(next);
        code.extend(updates.map(|((carry, _), next)| Statement::Set(carry.slot, next)));
        self.ledger.nanoseconds += ROUND;
    }
}
