//! Turns a flag that a loop only ever sets, or only ever clears, into a greatest or a least.

use super::algebra::{ONE, ZERO};
use super::bounds::Bounds;
use super::loops::{Carry, PureLoop};
use super::term::{Operator, Term};
use super::translate::Rewriter;
use crate::formula::NodeId;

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
    /// Rewrites each latch, and what it says to be present. Gives the last values that changes.
    pub fn settle_flags(&mut self, pure: &mut PureLoop) -> Vec<(NodeId, Term)> {
        let mut finals = Vec::new();
        for at in 0..pure.round.updates.len() {
            let Some(latch) = self.latch(pure.round.updates[at]) else {
                continue;
            };
            // Before a latch settles, a round may compare with a value that it does not yet have.
            for other in (0..pure.round.updates.len()).filter(|&other| other != at) {
                finals.extend(self.optional_extremum(
                    latch,
                    &mut pure.round.updates[other],
                    pure.carries,
                ));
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
        finals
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
    fn optional_extremum(
        &mut self,
        latch: Latch,
        update: &mut (Carry, Term),
        axes: u64,
    ) -> Option<(NodeId, Term)> {
        let (carry, next) = *update;
        let flag = latch.carry;
        let [later, first] = [latch.settled, latch.unsettled]
            .map(|value| self.algebra.substitute(next, flag.current, value));
        if later == first {
            return None;
        }
        let operator = [Operator::Min, Operator::Max]
            .into_iter()
            .find(|&operator| {
                self.starts_from_identity(operator, carry.current, [latch.settles, first, later])
            })?;
        let (slot, held) = self.temporary(Bounds::EXTENDED);
        let algebra = &mut self.algebra;
        let (_, current) = algebra.variable(Bounds::EXTENDED, axes);
        let identity = algebra.identity(operator);
        let was_present = algebra.equal(flag.initial, latch.settled);
        let initial = algebra.select(was_present, carry.initial, identity);
        *update = (
            Carry {
                slot,
                held,
                current,
                initial,
                ..carry
            },
            algebra.substitute(later, carry.current, current),
        );
        let found = if algebra.bounds(carry.current).is_finite() {
            algebra.finite(held)
        } else {
            held
        };
        let is_present = algebra.equal(flag.held, latch.settled);
        Some((carry.last, algebra.select(is_present, found, carry.initial)))
    }

    /// Whether, in every case, a round that settles the latch offers its `first` value to `later`
    /// ones, and any other round changes nothing.
    fn starts_from_identity(
        &mut self,
        operator: Operator,
        current: Term,
        terms: [Term; 3],
    ) -> bool {
        let [settles, first, later] = terms;
        match settles {
            ZERO => first == current && later == current,
            ONE => {
                let mentions_current = self.algebra.substitute(first, current, ZERO) != first;
                !mentions_current && later == self.algebra.binary(operator, current, first)
            }
            _ => self.first_condition(settles).is_some_and(|condition| {
                [false, true].into_iter().all(|holds| {
                    let terms = terms.map(|term| self.algebra.assume(term, condition, holds));
                    terms[0] != settles && self.starts_from_identity(operator, current, terms)
                })
            }),
        }
    }
}
