//! Turns a running total of the data into a difference of prefix sums.

use super::algebra::{ONE, ZERO};
use super::bounds::Bounds;
use super::lesson::Technique;
use super::loops::PureLoop;
use super::term::{Kind, Term};
use super::translate::{POSITION, Rewriter};
use crate::formula::{NodeId, Step};

/// The most entries in a table of prefix sums.
const LONGEST_TABLE: i64 = 1 << 26;

impl Rewriter<'_> {
    /// Takes the running totals out of a loop's carries.
    ///
    /// The sums fault nowhere, so the faults of what they add stay in the round's effect.
    pub fn close_totals(&mut self, pure: &mut PureLoop) {
        let mut at = 0;
        while let Some(&(carry, next)) = pure.round.updates.get(at) {
            at += 1;
            if pure.round.stop != ZERO && self.is_read(carry.last) {
                continue;
            }
            let next = self.continuing(next, pure.round.stop);
            let increment = self.algebra.subtract(next, carry.current);
            let traits = self.algebra.traits(increment);
            if traits.calls || traits.axes & pure.carries != 0 || !traits.bounds.is_finite() {
                continue;
            }
            let Some(gain) = self.sum_of_rounds(increment, pure) else {
                continue;
            };
            let total = self.algebra.add(carry.initial, gain);
            pure.round.updates.remove(at - 1);
            // A round that adds before it tests reads the next prefix sum, which may be monotone.
            let following = self.algebra.plus(pure.counter, 1);
            let later = self.algebra.substitute(total, pure.counter, following);
            let spellings = [total, self.algebra.subtract(later, increment)];
            let rounds = spellings.map(|total| {
                pure.round
                    .substitute(&mut self.algebra, carry.current, total)
            });
            let sizes = rounds
                .each_ref()
                .map(|round| self.algebra.size(&round.terms()));
            pure.round = rounds[usize::from(sizes[1] < sizes[0])].clone();
            let rounds = self.rounds(pure);
            let last = self.algebra.substitute(total, pure.counter, rounds);
            pure.retire(&mut self.algebra, carry, last);
            // Another total may add this one up.
            at = 0;
        }
    }

    /// The number of rounds of a loop that does not stop early.
    fn rounds(&mut self, pure: &PureLoop) -> Term {
        let mut is_natural = false;
        self.request.formula.body.visit(&mut |step| {
            is_natural |= matches!(step, Step::Loop(repeat) if repeat.counter == pure.node
                && self.request.outline.survey.forms[repeat.count].is_some()
                && self.request.outline.survey.bounds[repeat.count].low >= 0);
        });
        if is_natural {
            pure.count
        } else {
            self.algebra.max(pure.count, ZERO)
        }
    }

    fn is_read(&self, node: NodeId) -> bool {
        let formula = self.request.formula;
        let mut is_read = formula.body.results.contains(&node);
        formula.body.visit(&mut |step| {
            formula.flows(step, &mut |from, _| is_read |= from == node);
            is_read |= matches!(step, Step::Loop(repeat) if repeat.count == node);
        });
        is_read
    }

    /// What a term is in a round that does not end the loop.
    pub fn continuing(&mut self, mut term: Term, mut stop: Term) -> Term {
        while let Some(condition) = self.first_condition(stop) {
            let [no, yes] = [false, true].map(|holds| self.algebra.assume(stop, condition, holds));
            let holds = match (no, yes) {
                (ONE, _) => true,
                (_, ONE) => false,
                _ => break,
            };
            term = self.algebra.assume(term, condition, holds);
            stop = if holds { yes } else { no };
        }
        term
    }

    /// The sum of `increment` over the rounds before the counter's.
    fn sum_of_rounds(&mut self, increment: Term, pure: &PureLoop) -> Option<Term> {
        let (varying, steady) = self
            .algebra
            .separate(increment, self.algebra.axes(pure.counter));
        let steady = self.algebra.multiply(steady, pure.counter);
        let mut origins = vec![ZERO];
        for atom in self.algebra.atoms_within(&[varying]) {
            if let Kind::Load(_) = self.algebra.atom(atom).kind
                && let Some((slope, rest)) = self
                    .algebra
                    .linear(self.algebra.arguments(atom)[0], pure.counter)
                && let Some(slope) = self.algebra.as_int(slope).filter(|&slope| slope != 0)
            {
                origins.push(self.algebra.divide(rest, slope).0);
            }
        }
        let mut origins = origins.into_iter().rev();
        let gain = origins.find_map(|origin| self.sum_from(varying, pure, origin))?;
        Some(self.algebra.add(gain, steady))
    }

    /// The same, if `increment` is a sum of steady factors times functions of `origin + counter`.
    fn sum_from(&mut self, increment: Term, pure: &PureLoop, origin: Term) -> Option<Term> {
        let end = self.algebra.add(origin, pure.count);
        let (starts, ends) = (self.algebra.bounds(origin), self.algebra.bounds(end));
        let most = starts
            .high
            .saturating_add(self.algebra.bounds(pure.counter).size());
        let domain = Bounds::new(starts.low, ends.high.min(most).max(starts.high));
        if increment != ZERO && domain.size() > LONGEST_TABLE {
            return None;
        }
        let (_, position) = self.algebra.variable(domain, POSITION);
        let counter = self.algebra.subtract(position, origin);
        let increment = self.algebra.substitute(increment, pure.counter, counter);
        let products = self.lanes(increment);
        if products
            .iter()
            .any(|&(_, item)| self.algebra.varies(item, !POSITION))
        {
            return None;
        }
        let first = self.algebra.plus(origin, -domain.low);
        let after = self.algebra.add(first, pure.counter);
        let mut gain = ZERO;
        for (factor, item) in products {
            let sum = match self.algebra.as_int(item) {
                Some(item) => self.algebra.scale(pure.counter, item),
                None => {
                    let table = self.algebra.prefix_sums(item, domain)?;
                    let array = self.algebra.derive(table);
                    let [before, after] =
                        [first, after].map(|at| self.algebra.atomic(Kind::Load(array), &[at]));
                    let split = self.teach_total(item, position);
                    self.note(Technique::DataSums, pure.node, split);
                    self.algebra.subtract(after, before)
                }
            };
            let product = self.algebra.multiply(factor, sum);
            gain = self.algebra.add(gain, product);
        }
        Some(gain)
    }
}
