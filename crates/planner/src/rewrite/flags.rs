//! Turns a flag that a loop only ever sets, or only ever clears, into a greatest or a least.

use super::algebra::{Algebra, ONE, ZERO};
use super::bounds::Bounds;
use super::loops::{Carry, PureLoop};
use super::term::{Operator, Term};
use super::translate::Rewriter;

/// A flag that keeps one value once it has it.
#[derive(Clone, Copy)]
struct Latch {
    carry: Carry,
    /// The value that it keeps.
    settled: Term,
    /// The other value.
    unsettled: Term,
    /// Whether a round settles it.
    settles: Term,
}

impl Rewriter<'_> {
    /// Rewrites each latch, and what it says to be present.
    pub fn settle_flags(&mut self, pure: &mut PureLoop) {
        for at in 0..pure.round.updates.len() {
            let Some(latch) = self.latch(pure.round.updates[at]) else {
                continue;
            };
            // Before a latch settles, a round may compare with a value that it does not yet have.
            for other in (0..pure.round.updates.len()).filter(|&other| other != at) {
                self.optional_extremum(latch, pure, other);
            }
            let algebra = &mut self.algebra;
            let Latch {
                carry,
                settled,
                unsettled,
                ..
            } = latch;
            let effects = [settled, unsettled]
                .map(|value| algebra.substitute(pure.round.effect, carry.current, value));
            if effects[0] != effects[1] {
                pure.round.effect = algebra.add(effects[0], effects[1]);
                pure.round.is_speculative = true;
            }
            let offered = algebra.substitute(pure.round.updates[at].1, carry.current, unsettled);
            let (_, current) = algebra.variable(Bounds::BIT, pure.carries);
            pure.round = pure.round.substitute(algebra, carry.current, current);
            let operator = if settled == ONE {
                Operator::Max
            } else {
                Operator::Min
            };
            pure.round.updates[at] = (
                Carry { current, ..carry },
                algebra.binary(operator, current, offered),
            );
        }
    }

    fn latch(&mut self, (carry, next): (Carry, Term)) -> Option<Latch> {
        let algebra = &mut self.algebra;
        if !algebra.bounds(carry.initial).within(Bounds::BIT) {
            return None;
        }
        [(ONE, ZERO), (ZERO, ONE)]
            .into_iter()
            .find_map(|(settled, unsettled)| {
                let [kept, offered] = [settled, unsettled]
                    .map(|value| algebra.substitute(next, carry.current, value));
                let is_latch = kept == settled && algebra.bounds(offered).within(Bounds::BIT);
                is_latch.then(|| Latch {
                    carry,
                    settled,
                    unsettled,
                    settles: algebra.equal(offered, settled),
                })
            })
    }

    /// `if best is None or x < best: best = x` is a least that starts from infinity.
    fn optional_extremum(&mut self, latch: Latch, pure: &mut PureLoop, at: usize) -> Option<()> {
        let (carry, next) = pure.round.updates[at];
        let flag = latch.carry;
        let [later, first] = [latch.settled, latch.unsettled]
            .map(|value| self.algebra.substitute(next, flag.current, value));
        if later == first {
            return None;
        }
        let (_, current) = self.algebra.variable(Bounds::EXTENDED, pure.carries);
        let (operator, next) =
            self.extremum_from_identity([carry.current, current], [latch.settles, first, later])?;
        let (slot, held) = self.temporary(Bounds::EXTENDED);
        let algebra = &mut self.algebra;
        let identity = algebra.identity(operator);
        let was_present = algebra.equal(flag.initial, latch.settled);
        let initial = algebra.select(was_present, carry.initial, identity);
        // What the source has in the variable, given the flag and the extremum.
        let value = |algebra: &mut Algebra, flag: Term, extremum: Term| {
            let found = match algebra.bounds(carry.current).is_finite() {
                true => algebra.finite(extremum),
                false => extremum,
            };
            let is_present = algebra.equal(flag, latch.settled);
            algebra.select(is_present, found, carry.initial)
        };
        let read = value(algebra, flag.current, current);
        pure.round = pure.round.substitute(algebra, carry.current, read);
        pure.round.updates[at] = (
            Carry {
                slot,
                held,
                current,
                initial,
                ..carry
            },
            next,
        );
        let last = value(algebra, flag.held, held);
        pure.retire(algebra, carry, last);
        Some(())
    }

    /// The operator and the next value of an extremum that stands for a carry, if in every case a
    /// round either `offers` its `first` value to `later` ones or changes nothing.
    pub fn extremum_from_identity(
        &mut self,
        currents: [Term; 2],
        terms: [Term; 3],
    ) -> Option<(Operator, Term)> {
        [Operator::Min, Operator::Max]
            .into_iter()
            .find_map(|operator| Some((operator, self.by_cases(operator, currents, terms)?)))
    }

    fn by_cases(
        &mut self,
        operator: Operator,
        [old, new]: [Term; 2],
        terms: [Term; 3],
    ) -> Option<Term> {
        let [offers, first, later] = terms;
        match offers {
            ZERO => (first == old && later == old).then_some(new),
            ONE => {
                let is_fresh = self.algebra.substitute(first, old, ZERO) == first;
                (is_fresh && later == self.algebra.binary(operator, old, first))
                    .then(|| self.algebra.binary(operator, new, first))
            }
            _ => {
                let condition = self.first_condition(offers)?;
                let [no, yes] = [false, true].map(|holds| {
                    let terms = terms.map(|term| self.algebra.assume(term, condition, holds));
                    (terms[0] != offers).then_some(())?;
                    self.by_cases(operator, [old, new], terms)
                });
                let condition = self.algebra.of_atom(condition);
                Some(self.algebra.select(condition, yes?, no?))
            }
        }
    }
}
