//! Finds the position at which a monotone condition changes.

use super::algebra::{ONE, ZERO};
use super::bounds::Bounds;
use super::frame::Frame;
use super::lesson::Technique;
use super::pieces::Piece;
use super::routine::{Habit, Statement, Sweep};
use super::term::{Operator, Term};
use super::translate::Rewriter;

/// A search gallops and then bisects, each at most once for each bit of a position.
const MOST_PROBES: i64 = 2 * i64::BITS as i64;
/// A search's step stops doubling here, far past any table's length.
const LONGEST_STEP: i64 = 1 << 50;

impl Rewriter<'_> {
    pub fn is_monotone(&mut self, frame: &Frame, test: Term) -> bool {
        self.rising_difference(frame, test).is_some()
    }

    /// A condition as `Less` or `Equal` between zero and a difference that never falls as the
    /// position rises. The flag is false if the condition is the opposite of that.
    pub fn rising_difference(
        &mut self,
        frame: &Frame,
        test: Term,
    ) -> Option<(Operator, Term, bool)> {
        let (operator @ (Operator::Less | Operator::Equal), difference, ZERO) =
            self.algebra.as_binary(test)?
        else {
            return None;
        };
        if !self.algebra.bounds(difference).is_finite() {
            return None;
        }
        let trend = self.algebra.trend(difference, frame.position);
        if trend.rises {
            return Some((operator, difference, true));
        }
        let negated = self.algebra.scale(difference, -1);
        trend.falls.then(|| match operator {
            Operator::Less => (operator, self.algebra.plus(negated, -1), false),
            _ => (operator, negated, true),
        })
    }

    /// A position before which, within a piece, a rising difference is negative, and from which it
    /// is not.
    pub fn boundary(
        &mut self,
        frame: &Frame,
        piece: &Piece,
        difference: Term,
        code: &mut Vec<Statement>,
    ) -> Term {
        if let Some((slope, rest)) = self.algebra.linear(difference, frame.position)
            && self.algebra.bounds(slope).low >= 1
            && !self.algebra.traits(difference).calls
        {
            let quotient = self.algebra.binary(Operator::Quotient, rest, slope);
            return self.algebra.scale(quotient, -1);
        }
        self.search(frame, piece.range, difference, code)
    }

    /// Gallops from the last cell's answer, then bisects.
    fn search(
        &mut self,
        frame: &Frame,
        [from, to]: [Term; 2],
        difference: Term,
        code: &mut Vec<Statement>,
    ) -> Term {
        let bounds = self.algebra.bounds(from).hull(self.algebra.bounds(to));
        // The answer is from `low` to `high`. Between searches `high` keeps the last one.
        let [(set_low, low), (set_high, high)] =
            [(); 2].map(|()| self.temporary(bounds.hull(Bounds::point(0))));
        let (set_guess, guess) = self.temporary(Bounds::FINITE);
        let (set_step, step) = self.temporary(Bounds::new(0, LONGEST_STEP));
        let (probes, _) = self.temporary(Bounds::new(0, MOST_PROBES));
        let is_negative = self.algebra.less(difference, ZERO);
        let is_negative = self.speculative(is_negative);

        let (algebra, position) = (&mut self.algebra, frame.position);
        let last = algebra.plus(to, -1);
        let first_guess = algebra.max(high, from);
        let first_guess = algebra.min(first_guess, last);
        let (is_past_low, is_before_high) =
            (algebra.at_most(low, guess), algebra.less(guess, high));
        let is_useful = algebra.and(is_past_low, is_before_high);
        let (sum, two) = (algebra.add(low, high), algebra.int(2));
        let middle = algebra.binary(Operator::Quotient, sum, two);
        let (doubled, longest) = (algebra.scale(step, 2), algebra.int(LONGEST_STEP));
        let probe = vec![
            Statement::Set(frame.variable, algebra.select(is_useful, guess, middle)),
            Statement::If(
                is_negative,
                vec![
                    Statement::Set(set_low, algebra.plus(position, 1)),
                    Statement::Set(set_guess, algebra.add(position, step)),
                ],
                vec![
                    Statement::Set(set_high, position),
                    Statement::Set(set_guess, algebra.subtract(position, step)),
                ],
            ),
            Statement::Set(set_step, algebra.min(doubled, longest)),
        ];
        let until = algebra.at_most(high, low);
        let sweep = Sweep {
            variable: probes,
            from: ZERO,
            to: algebra.int(MOST_PROBES),
            descends: false,
            body: probe,
            until,
            habit: Habit::None,
        };
        let search = vec![
            Statement::Set(set_guess, first_guess),
            Statement::Set(set_low, from),
            Statement::Set(set_high, to),
            Statement::Set(set_step, ONE),
            Statement::For(Box::new(sweep)),
        ];
        code.push(Statement::when(algebra.less(from, to), search));
        self.ledger.nanoseconds += Technique::Search.nanoseconds();
        high
    }
}
