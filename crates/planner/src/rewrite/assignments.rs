//! Turns the variables that a loop assigns, and does not accumulate, into reductions.
//!
//! **A carry that is replaced must not be read by the rest of its round**, or else each read must be
//! replaced too, since nothing sets the old variable.

use super::algebra::{ONE, ZERO};
use super::bounds::Bounds;
use super::loops::{Carry, PureLoop};
use super::term::{Kind, Term};
use super::translate::Rewriter;

impl Rewriter<'_> {
    /// Rewrites each such carry.
    pub fn settle_assignments(&mut self, pure: &mut PureLoop) {
        for at in 0..pure.round.updates.len() {
            let (carry, _) = pure.round.updates[at];
            let mut others = pure.round.clone();
            others.updates.remove(at);
            let without = others.substitute(&mut self.algebra, carry.current, ZERO);
            if without.terms() != others.terms() {
                continue;
            }
            let last = (self.last_assignment(pure, at)).or_else(|| self.marked_extremum(pure, at));
            if let Some(last) = last {
                pure.retire(&mut self.algebra, carry, last);
            }
        }
    }

    /// A variable that some rounds overwrite has the value of the last of them, such as the place
    /// where a scan ends. So the loop need only find that round.
    fn last_assignment(&mut self, pure: &mut PureLoop, at: usize) -> Option<Term> {
        let (carry, next) = pure.round.updates[at];
        let assigns = self.assigns(next, carry.current, pure)?;
        if self.continuing(assigns, pure.round.stop) == ZERO {
            return None;
        }
        let rounds = Bounds::new(-1, self.algebra.bounds(pure.counter).high);
        let (slot, held) = self.temporary(rounds);
        let algebra = &mut self.algebra;
        let ((_, current), none) = (algebra.variable(rounds, pure.carries), algebra.int(-1));
        let (initial, latest) = if assigns == ONE {
            let last = algebra.plus(pure.count, -1);
            let latest = algebra.select(pure.round.stop, pure.counter, current);
            (algebra.max(last, none), latest)
        } else {
            let later = algebra.max(current, pure.counter);
            (none, algebra.select(assigns, later, current))
        };
        let round = Carry {
            slot,
            held,
            current,
            initial,
            used_modulo: None,
            ..carry
        };
        pure.round.updates[at] = (round, latest);
        let value = algebra.substitute(next, carry.current, carry.initial);
        let value = algebra.substitute(value, pure.counter, held);
        let is_untouched = algebra.less(held, ZERO);
        Some(algebra.select(is_untouched, carry.initial, value))
    }

    /// `if best == -1 or x < best: best = x` is a least that starts from infinity.
    ///
    /// The test for the mark is true of one value, or of all on one side of it. The two loops agree
    /// unless it is true of the least too, and then the cell faults.
    fn marked_extremum(&mut self, pure: &mut PureLoop, at: usize) -> Option<Term> {
        let (carry, next) = pure.round.updates[at];
        let (algebra, mark) = (&mut self.algebra, carry.initial);
        algebra.as_int(mark)?;
        let tests = [
            algebra.equal(carry.current, mark),
            algebra.at_most(carry.current, mark),
            algebra.at_most(mark, carry.current),
        ];
        let (_, current) = algebra.variable(Bounds::EXTENDED, pure.carries);
        let (is_marked, (operator, next)) = tests.into_iter().find_map(|test| {
            let (atom, sense) = self.algebra.literal(test)?;
            let [first, later] =
                [sense, !sense].map(|holds| self.algebra.assume(next, atom, holds));
            let offers = self.assigns(first, carry.current, pure)?;
            (self.algebra.bounds(first).is_finite()).then_some(())?;
            let terms = [offers, first, later];
            Some((
                test,
                self.extremum_from_identity([carry.current, current], terms)?,
            ))
        })?;
        let (slot, held) = self.temporary(Bounds::EXTENDED);
        let algebra = &mut self.algebra;
        let initial = algebra.identity(operator);
        let extremum = Carry {
            slot,
            held,
            current,
            initial,
            ..carry
        };
        pure.round.updates[at] = (extremum, next);
        let found = algebra.finite(held);
        let is_marked = algebra.substitute(is_marked, carry.current, found);
        let is_unmarked = algebra.not(is_marked);
        let (is_absent, found) = (
            algebra.equal(held, initial),
            algebra.provided(is_unmarked, found),
        );
        Some(algebra.select(is_absent, mark, found))
    }

    /// Whether a round replaces a carry, if it either keeps that or gives it a value of its own.
    fn assigns(&mut self, next: Term, current: Term, pure: &PureLoop) -> Option<Term> {
        let algebra = &self.algebra;
        if next == current {
            return Some(ZERO);
        } else if !algebra.varies(next, pure.carries) {
            return Some(ONE);
        }
        let choice = algebra.as_atom(next)?;
        let (Kind::Select, &[condition, yes, no]) =
            (algebra.atom(choice).kind, algebra.arguments(choice))
        else {
            return None;
        };
        (!algebra.varies(condition, pure.carries)).then_some(())?;
        let (yes, no) = (
            self.assigns(yes, current, pure)?,
            self.assigns(no, current, pure)?,
        );
        Some(self.algebra.select(condition, yes, no))
    }
}
