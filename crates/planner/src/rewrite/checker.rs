//! Confirms a normal form, trusting nothing about how the frame, the pieces or the split were found.
//!
//! A shortcut gives the loop's value if
//!
//! 1. the parts of the split add up to the term, as polynomials;
//! 2. an entry, with its filter, key and faults, varies with nothing but the position and the
//!    context that names its structure, and nothing else varies with the position;
//! 3. every piece reduces a carry in the same way, so that their order does not matter;
//! 4. a round reads no carry that a rewrite has taken out of the loop.
//!
//! The rest is checked as the routine runs: each index and assigned value, each overflow, and that
//! a call which the source may not make is to a cell that is ready. A failure here is a fault in
//! the rewrite, unless it is the third, so the tests panic on it. Other builds use the plain table.

use super::Obstacle;
use super::algebra::ZERO;
use super::entries::Entry;
use super::loops::{Carry, PureLoop};
use super::normal::Accumulation;
use super::term::{Axes, Term};
use super::translate::{POSITION, Rewriter, Rewritten};

fn confirm(holds: bool, what: &str) -> Rewritten<()> {
    debug_assert!(holds, "a rewrite is unsound: {what}");
    holds.then_some(()).ok_or(Obstacle::NotAReduction)
}

impl Rewriter<'_> {
    pub fn check_sum(&mut self, term: Term, lanes: &[(Term, Term)]) -> Rewritten<()> {
        let mut sum = ZERO;
        for &(factor, item) in lanes {
            confirm(!self.algebra.varies(factor, POSITION), "a factor varies")?;
            let product = self.algebra.multiply(factor, item);
            sum = self.algebra.add(sum, product);
        }
        confirm(
            sum == term || self.algebra.overflowed,
            "the products are not the term",
        )
    }

    pub fn check_extremum(&mut self, term: Term, entry: Entry, outside: Term) -> Rewritten<()> {
        let inside = match entry {
            Entry::Value(value) => value,
            Entry::Line {
                slope,
                offset,
                abscissa,
            } => {
                if !self
                    .algebra
                    .bounds(slope)
                    .hull(self.algebra.bounds(abscissa))
                    .is_finite()
                {
                    return Err(Obstacle::NotALine);
                }
                confirm(
                    !self.algebra.varies(abscissa, POSITION),
                    "an abscissa varies",
                )?;
                let product = self.algebra.multiply(slope, abscissa);
                self.algebra.add(product, offset)
            }
        };
        confirm(
            !self.algebra.varies(outside, POSITION),
            "the outer part varies",
        )?;
        let sum = self.algebra.add(inside, outside);
        confirm(
            sum == term || self.algebra.overflowed,
            "the parts are not the term",
        )
    }

    /// `context` is the axes that choose a structure or empty it.
    pub fn check_entries(&self, stored: &[Term], context: Axes) -> Rewritten<()> {
        let is_shared = |&term: &Term| {
            !self.algebra.varies(term, !(context | POSITION)) && !self.algebra.traits(term).reads
        };
        confirm(stored.iter().all(is_shared), "an entry depends on its cell")
    }

    pub fn check_carries(&mut self, pure: &PureLoop) -> Rewritten<()> {
        let mut round = pure.round.clone();
        for (carry, _) in &pure.round.updates {
            round = round.substitute(&mut self.algebra, carry.current, carry.held);
        }
        let is_free = |&term: &Term| !self.algebra.varies(term, pure.carries);
        confirm(round.terms().iter().all(is_free), "a carry is never set")
    }

    pub fn check_operator(&mut self, carry: Carry, accumulation: Accumulation) -> Rewritten<()> {
        let own = (carry.slot, accumulation.operator, accumulation.modulus);
        let operators = &mut self.ledger.operators;
        if operators
            .iter()
            .any(|other| other.0 == carry.slot && *other != own)
        {
            return Err(Obstacle::NotAReduction);
        }
        operators.push(own);
        Ok(())
    }
}
