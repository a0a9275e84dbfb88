//! Cuts a loop into pieces, at each condition that keeps its rounds from the normal form.
//!
//! | The condition | Becomes |
//! | --- | --- |
//! | Is the same in every round | A branch round the loop |
//! | Changes once as the position rises | Two ranges, in order; three, for an equality |
//! | Depends on the position alone | A filter on the entries |
//! | Compares a key of the position with something of the cell | Two ranges of keys; three, for an equality |
//! | Ends the loop, and is one of the last two | A search for the first round in which it holds |
//!
//! Filters and keys reorder the rounds. That is sound because a piece that has either is only ever
//! reduced by `min`, `max` or `+` on ints, and the checker sees that each carry has one of those.

use super::Obstacle;
use super::algebra::{ONE, ZERO};
use super::bounds::{Bounds, LARGEST};
use super::frame::Frame;
use super::loops::{Carry, Round};
use super::routine::Statement;
use super::term::{AtomId, Axes, Kind, Operator, Term};
use super::translate::{POSITION, Rewriter, Rewritten};

/// The most conditions that may be assumed on the way to one piece.
const MOST_CUTS: usize = 7;

/// Some of a loop's rounds.
#[derive(Clone)]
pub struct Piece {
    /// The first position, and the one after the last.
    pub range: [Term; 2],
    /// A condition on the position alone.
    pub filter: Term,
    pub keys: Option<Keys>,
    pub round: Round,
    /// Whether it is known that none of these rounds ends the loop.
    is_continuing: bool,
    cuts: usize,
}

/// The rounds whose key lies from `low` to `high`, inclusive.
#[derive(Clone, Copy)]
pub struct Keys {
    /// It depends on the position alone.
    pub key: Term,
    pub low: Term,
    pub high: Term,
}

impl Piece {
    /// The same piece, over another range.
    fn within(self, range: [Term; 2]) -> Self {
        Self { range, ..self }
    }

    pub fn whole(range: [Term; 2], round: Round) -> Self {
        Self {
            range,
            filter: ONE,
            keys: None,
            round,
            is_continuing: false,
            cuts: 0,
        }
    }

    /// Whether it is every round in its range.
    pub fn is_contiguous(&self) -> bool {
        self.filter == ONE && self.keys.is_none()
    }
}

impl Rewriter<'_> {
    /// Appends the code for a piece.
    pub fn cut(&mut self, frame: &Frame, piece: Piece, code: &mut Vec<Statement>) -> Rewritten<()> {
        let (condition, obstacle) = match piece.round.stop {
            ONE if piece.is_continuing => return Ok(()),
            ONE => {
                self.run_first_round(frame, &piece, code);
                return Ok(());
            }
            ZERO => match self.attempt(|this| this.normal_form(frame, &piece)) {
                Ok(reduction) => {
                    self.if_it_runs(frame, &piece, reduction, code);
                    return Ok(());
                }
                Err(obstacle) => {
                    let is_in_the_way = |axes: Axes| axes & frame.carries != 0 || frame.mixes(axes);
                    let mut terms = piece.round.terms().into_iter();
                    (
                        terms.find_map(|term| self.condition_in(frame, term, &is_in_the_way)),
                        obstacle,
                    )
                }
            },
            stop => (self.first_condition(stop), Obstacle::NotAReduction),
        };
        let mut condition = condition.ok_or(obstacle)?;
        if self.algebra.atom_traits(condition).axes & frame.carries != 0 {
            return Err(Obstacle::NotAReduction);
        }
        if piece.cuts == MOST_CUTS {
            return Err(Obstacle::TooManyCases);
        }
        let mut test = self.algebra.of_atom(condition);
        if !self.is_monotone(frame, test) {
            // Such as the `abs` in `abs(a[i] - a[j]) <= gap`.
            let operands = self.algebra.arguments(condition).to_vec();
            let inner = operands
                .into_iter()
                .find_map(|term| self.condition_in(frame, term, &|axes| frame.mixes(axes)));
            condition = inner.unwrap_or(condition);
            test = self.algebra.of_atom(condition);
        }
        let cases = [false, true].map(|holds| {
            let round = piece.round.map(&mut self.algebra, |algebra, term| {
                algebra.assume(term, condition, holds)
            });
            Piece {
                round,
                cuts: piece.cuts + 1,
                ..piece.clone()
            }
        });
        if piece.is_continuing
            && let Some(at) = cases.iter().position(|case| case.round.stop == ONE)
        {
            return self.cut(frame, cases[1 - at].clone(), code);
        }
        if !self.algebra.varies(test, POSITION) {
            return self.cut_by_cell(frame, test, cases, code);
        }
        if self.is_monotone(frame, test) {
            return self.cut_by_position(frame, test, cases, code);
        }
        if piece.round.stop != ZERO && !piece.is_continuing {
            return self.cut_at_first_stop(frame, piece, code);
        }
        if self.algebra.varies(test, frame.moving) {
            return self.cut_by_key(frame, test, cases, code);
        }
        let opposite = self.algebra.not(test);
        cases
            .into_iter()
            .zip([opposite, test])
            .try_for_each(|(case, test)| {
                let filter = self.algebra.and(case.filter, test);
                self.cut(frame, Piece { filter, ..case }, code)
            })
    }

    /// The condition that a condition evaluates first.
    pub fn first_condition(&mut self, term: Term) -> Option<AtomId> {
        let atom = *self.algebra.atoms_of(term).first()?;
        match self.algebra.atom(atom).kind {
            Kind::Select | Kind::Binary(Operator::Min | Operator::Max) => {
                self.first_condition(self.algebra.arguments(atom)[0])
            }
            _ => self
                .algebra
                .atom_traits(atom)
                .bounds
                .within(Bounds::BIT)
                .then_some(atom),
        }
    }

    /// The outermost condition that no carry affects, within the atoms that are in the way.
    fn condition_in(
        &mut self,
        frame: &Frame,
        term: Term,
        is_in_the_way: &dyn Fn(Axes) -> bool,
    ) -> Option<AtomId> {
        self.algebra.atoms_of(term).into_iter().find_map(|atom| {
            if !is_in_the_way(self.algebra.atom_traits(atom).axes) {
                return None;
            }
            let operands = self.algebra.arguments(atom).to_vec();
            let own = match self.algebra.atom(atom).kind {
                Kind::Select => self.first_condition(operands[0]),
                Kind::Binary(Operator::Less | Operator::Equal) => Some(atom),
                Kind::Binary(Operator::Min | Operator::Max) => {
                    let comparison = self.algebra.less(operands[0], operands[1]);
                    let is_plain = !self.algebra.traits(comparison).calls;
                    self.algebra
                        .literal(comparison)
                        .filter(|_| is_plain)
                        .map(|(atom, _)| atom)
                }
                _ => None,
            };
            own.filter(|&own| self.algebra.atom_traits(own).axes & frame.carries == 0)
                .or_else(|| {
                    operands
                        .into_iter()
                        .find_map(|operand| self.condition_in(frame, operand, is_in_the_way))
                })
        })
    }

    /// Appends code that runs if the piece has a position and the loop has not ended.
    fn if_it_runs(
        &mut self,
        frame: &Frame,
        piece: &Piece,
        block: Vec<Statement>,
        code: &mut Vec<Statement>,
    ) {
        let mut runs = self.algebra.less(piece.range[0], piece.range[1]);
        if let Some((_, stopped)) = frame.stopped {
            runs = self.algebra.select(stopped, ZERO, runs);
        }
        code.extend((!block.is_empty()).then_some(Statement::when(runs, block)));
    }

    /// For a contiguous piece with one round, or whose first round ends the loop.
    fn run_first_round(&mut self, frame: &Frame, piece: &Piece, code: &mut Vec<Statement>) {
        let mut block = vec![Statement::Set(frame.variable, piece.range[0])];
        self.run_round(&piece.round, &mut block);
        if let Some((variable, _)) = frame.stopped.filter(|_| piece.round.stop != ZERO) {
            block.push(Statement::Set(variable, ONE));
        }
        self.if_it_runs(frame, piece, block, code);
    }

    fn cut_by_cell(
        &mut self,
        frame: &Frame,
        test: Term,
        cases: [Piece; 2],
        code: &mut Vec<Statement>,
    ) -> Rewritten<()> {
        let [mut no, mut yes] = [Vec::new(), Vec::new()];
        let (whole, before) = (cases[0].clone(), self.ledger.nanoseconds);
        for (case, block) in cases.into_iter().zip([&mut no, &mut yes]) {
            self.cut(frame, case, block)?;
        }
        self.ledger.nanoseconds = self.ledger.nanoseconds.midpoint(before);
        let branch = Statement::If(self.speculative(test), yes, no);
        self.if_it_runs(frame, &whole, vec![branch], code);
        Ok(())
    }

    fn cut_by_position(
        &mut self,
        frame: &Frame,
        test: Term,
        [no, yes]: [Piece; 2],
        code: &mut Vec<Statement>,
    ) -> Rewritten<()> {
        let (operator, rising, holds_first) = self
            .rising_difference(frame, test)
            .ok_or(Obstacle::NotAReduction)?;
        let [from, to] = no.range;
        let first = self.boundary(frame, &no, rising, code);
        let (end, start) = (self.algebra.min(to, first), self.algebra.max(from, first));
        if operator == Operator::Less {
            let (before, after) = if holds_first { (yes, no) } else { (no, yes) };
            self.cut(frame, before.within([from, end]), code)?;
            return self.cut(frame, after.within([start, to]), code);
        }
        let past_zero = self.algebra.plus(rising, -1);
        let second = self.boundary(frame, &no, past_zero, code);
        self.cut(frame, no.clone().within([from, end]), code)?;
        let equal = yes.within([start, self.algebra.min(to, second)]);
        let is_one_round = self.algebra.subtract(second, first) == ONE;
        if is_one_round && equal.is_contiguous() && equal.round.stop == ZERO {
            self.run_first_round(frame, &equal, code);
        } else {
            self.cut(frame, equal, code)?;
        }
        let start = self.algebra.max(from, second);
        self.cut(frame, no.within([start, to]), code)
    }

    fn cut_by_key(
        &mut self,
        frame: &Frame,
        test: Term,
        [no, yes]: [Piece; 2],
        code: &mut Vec<Statement>,
    ) -> Rewritten<()> {
        let (operator, key, threshold) = self.key_comparison(frame, test)?;
        let [low, high] = [-LARGEST, LARGEST].map(|end| self.algebra.int(end));
        let keys = no.keys.unwrap_or(Keys { key, low, high });
        if keys.key != key {
            return Err(Obstacle::SeveralKeys);
        }
        let [below, above] = [-1, 1].map(|step| self.algebra.plus(threshold, step));
        let parts = match operator {
            Comparison::Below => vec![(yes, low, below), (no, threshold, high)],
            Comparison::AtLeast => vec![(no, low, below), (yes, threshold, high)],
            Comparison::Equal => vec![
                (no.clone(), low, below),
                (yes, threshold, threshold),
                (no, above, high),
            ],
        };
        parts
            .into_iter()
            .try_for_each(|(mut part, least, greatest)| {
                let keys = Keys {
                    key,
                    low: if keys.low == low {
                        least
                    } else if least == low {
                        keys.low
                    } else {
                        self.algebra.max(keys.low, least)
                    },
                    high: if keys.high == high {
                        greatest
                    } else if greatest == high {
                        keys.high
                    } else {
                        self.algebra.min(keys.high, greatest)
                    },
                };
                // An entry is computed before it is known whether any cell wants its key.
                part.round.is_speculative = true;
                self.cut(
                    frame,
                    Piece {
                        keys: Some(keys),
                        ..part
                    },
                    code,
                )
            })
    }

    /// A condition as a comparison of a key of the position with a threshold of the cell.
    fn key_comparison(&mut self, frame: &Frame, test: Term) -> Rewritten<(Comparison, Term, Term)> {
        let unsplit = Obstacle::Unsplit("a condition".to_owned());
        let Some((operator @ (Operator::Less | Operator::Equal), a, b)) =
            self.algebra.as_binary(test)
        else {
            return Err(unsplit);
        };
        let algebra = &mut self.algebra;
        if b != ZERO || !algebra.bounds(a).is_finite() {
            return Err(unsplit);
        }
        let (varying, steady) = algebra.separate(a, POSITION);
        let (mut key, mut threshold) = (varying, algebra.scale(steady, -1));
        // `(key + shift) % modulus == threshold` asks for one residue of the key.
        if let Some((Operator::Remainder, dividend, modulus)) = algebra.as_binary(varying)
            && operator == Operator::Equal
            && algebra.varies(dividend, frame.moving)
            && algebra.as_int(modulus).is_some_and(|modulus| {
                algebra
                    .as_int(threshold)
                    .is_some_and(|residue| (0..modulus).contains(&residue))
            })
        {
            let (own, shift) = algebra.separate(dividend, POSITION);
            let residue = algebra.subtract(threshold, shift);
            [key, threshold] =
                [own, residue].map(|term| algebra.binary(Operator::Remainder, term, modulus));
        }
        if algebra.varies(key, frame.moving) {
            return Err(unsplit);
        }
        if algebra.primitive(key).0 > 0 {
            let comparison = if operator == Operator::Less {
                Comparison::Below
            } else {
                Comparison::Equal
            };
            return Ok((comparison, key, threshold));
        }
        let [key, threshold] = [key, threshold].map(|term| algebra.scale(term, -1));
        Ok(match operator {
            Operator::Less => (Comparison::AtLeast, key, algebra.plus(threshold, 1)),
            _ => (Comparison::Equal, key, threshold),
        })
    }

    /// Finds the first round that ends the loop, as the least position at which it would end. Then
    /// reduces the rounds before that one, and runs that one.
    fn cut_at_first_stop(
        &mut self,
        frame: &Frame,
        piece: Piece,
        code: &mut Vec<Statement>,
    ) -> Rewritten<()> {
        let [from, to] = piece.range;
        let bounds = self.algebra.bounds(from).hull(self.algebra.bounds(to));
        let (slot, held) = self.temporary(bounds);
        let (_, current) = self.algebra.variable(Bounds::FINITE, frame.carries);
        let earlier = self.algebra.min(current, frame.position);
        let next = self.algebra.select(piece.round.stop, earlier, current);
        let carry = Carry {
            used_modulo: None,
            slot,
            held,
            current,
            initial: to,
            last: frame.node,
        };
        let search = Round {
            effect: ZERO,
            updates: vec![(carry, next)],
            stop: ZERO,
            is_speculative: true,
        };
        code.push(Statement::Set(slot, to));
        self.cut(
            frame,
            Piece {
                round: search,
                ..piece.clone()
            },
            code,
        )?;
        self.cut(
            frame,
            Piece {
                range: [from, held],
                is_continuing: true,
                ..piece.clone()
            },
            code,
        )?;
        self.run_first_round(
            frame,
            &Piece {
                range: [held, to],
                ..piece
            },
            code,
        );
        Ok(())
    }
}

/// Where a condition holds, as keys rise past a threshold.
#[derive(Clone, Copy)]
enum Comparison {
    Below,
    AtLeast,
    Equal,
}
