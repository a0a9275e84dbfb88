//! Knuth's bounds on the best cut of an interval, checked on the cells as they are filled.
//!
//! The loop takes the least of `left(low, cut) + right(cut, high) + rest(low, high)` over the cuts
//! from `low + a` to `high + b`. The first best cut lies between those of `(low, high - 1)` and
//! `(low + 1, high)` if, for each two neighbouring cuts that both intervals have,
//!
//! ```text
//! right(cut, high) + right(cut + 1, high - 1) >= right(cut, high - 1) + right(cut + 1, high)
//! left(low, cut + 1) + left(low + 1, cut) >= left(low, cut) + left(low + 1, cut + 1)
//! ```
//!
//! **A cell records its cut only if all those inequalities hold and no term faults.** A cell whose
//! two neighbours have recorded theirs inherits all but one of each, and all but the terms at its
//! ends. Any other cell checks them all. So nothing is assumed of the costs, or of the base cases.

use super::Obstacle;
use super::algebra::{ONE, ZERO};
use super::bounds::Bounds;
use super::lesson::Technique;
use super::loops::PureLoop;
use super::routine::Statement;
use super::term::{BufferId, Operator, Term, Variable};
use super::translate::{POSITION, Rewriter, Rewritten};

/// The layers of cuts that are kept: a cell's own, and its neighbour's.
const LAYERS: i64 = 2;
/// An interval with no more cuts than this has no two that a neighbour shares.
const FEW_CUTS: i64 = 2;

/// A loop over the cuts of an interval, as a least.
struct Split {
    variable: Variable,
    cut: Term,
    /// The parameters at the two ends.
    ends: [Term; 2],
    /// The first cut, and the one after the last.
    range: [Term; 2],
    /// The parts of the term that vary with the cut and with each end.
    sides: [Term; 2],
    effect: Term,
}

impl Rewriter<'_> {
    /// The code for a loop that splits an interval, given that it has a round.
    pub fn split_of_an_interval(&mut self, pure: &PureLoop) -> Rewritten<Vec<Statement>> {
        let is_plain =
            pure.round.stop == ZERO && !pure.round.is_speculative && self.counters.is_empty();
        let ([(carry, next)], [_, _], true) = (
            &pure.round.updates[..],
            &self.nest.state[..],
            is_plain && !self.nest.grid.rolls(),
        ) else {
            return Err(Obstacle::NotAReduction);
        };
        let accumulation = self.accumulation(*carry, *next, pure.carries)?;
        let sign = match accumulation.operator {
            Operator::Min => 1,
            Operator::Max => -1,
            _ => return Err(Obstacle::NotAReduction),
        };
        let term = self.algebra.scale(accumulation.term, sign);
        let candidates = [(0, 1), (1, 1), (0, -1), (1, -1)];
        let found = candidates
            .into_iter()
            .find_map(|(low, direction)| self.split(pure, term, low, direction));
        let (split, rest) = found.ok_or(Obstacle::NotAReduction)?;
        let (mut code, least) = self.least_cut(&split)?;
        let best = self.algebra.add(least, rest);
        let best = self.algebra.scale(best, sign);
        code.push(Statement::Set(
            carry.slot,
            self.algebra.binary(accumulation.operator, carry.held, best),
        ));
        let [left, right, rest] =
            [split.sides[0], split.sides[1], rest].map(|part| self.algebra.scale(part, sign));
        let lesson = self.teach_cut(accumulation.operator, [left, right, rest], split.range);
        self.note(Technique::Knuth, pure.node, lesson);
        self.ledger.nanoseconds += Technique::Knuth.nanoseconds();
        Ok(code)
    }

    /// Reads the loop as a split, given which parameter is the low end and which way the cuts go.
    /// Also gives the part of the term that no cut changes.
    fn split(
        &mut self,
        pure: &PureLoop,
        term: Term,
        low: usize,
        direction: i64,
    ) -> Option<(Split, Term)> {
        let (algebra, ends) = (
            &mut self.algebra,
            [self.nest.state[low], self.nest.state[1 - low]],
        );
        let end = algebra.add(ends[0], pure.count);
        let excess = algebra.subtract(end, ends[1]);
        algebra.as_int(excess)?;
        let positions = algebra.bounds(ends[0]).hull(algebra.bounds(end));
        let (variable, cut) = algebra.variable(positions, POSITION);
        let last = algebra.plus(end, -1);
        let counter = if direction > 0 {
            algebra.subtract(cut, ends[0])
        } else {
            algebra.subtract(last, cut)
        };
        let [term, effect] =
            [term, pure.round.effect].map(|term| algebra.substitute(term, pure.counter, counter));
        let (varying, rest) = algebra.separate(term, POSITION);
        let axes = ends.map(|end| algebra.axes(end));
        let is_one_sided =
            |own: u64| own & POSITION == 0 || axes.iter().any(|&end| own & !(end | POSITION) == 0);
        let mut monomials = algebra
            .monomials(varying)
            .iter()
            .chain(algebra.monomials(effect));
        if !monomials.all(|monomial| is_one_sided(algebra.monomial_axes(monomial)))
            || algebra.varies(effect, pure.carries)
        {
            return None;
        }
        let (right, left) = algebra.separate(varying, axes[1]);
        let is_split = algebra.varies(left, axes[0])
            && algebra.traits(left).calls
            && algebra.traits(right).calls;
        let sides = [left, right].map(|side| algebra.finite(side));
        is_split.then_some((
            Split {
                variable,
                cut,
                ends,
                range: [ends[0], end],
                sides,
                effect,
            },
            rest,
        ))
    }

    /// The code that finds the least of the two sides' sum, and that least.
    fn least_cut(&mut self, split: &Split) -> Rewritten<(Vec<Statement>, Term)> {
        let positions = self.algebra.bounds(split.cut);
        let length = (LAYERS * (self.nest.grid.levels[1].values.size() + 2)) as f64;
        let records = [
            self.buffer(length, Bounds::FINITE)?,
            self.buffer(length, positions)?,
        ];
        let [low, high] = split.ends;
        let inner = [
            [low, self.algebra.plus(high, -1)],
            [self.algebra.plus(low, 1), high],
        ];
        let [(has_lower, lower), (has_upper, upper)] = inner.map(|ends| {
            let (index, stamp) = self.record(split, ends);
            let [found, cut] = records.map(|buffer: BufferId| self.read(buffer, index));
            (self.algebra.equal(found, stamp), cut)
        });
        let [(set_from, from), (set_to, to), (set_cut, best_cut)] =
            [(); 3].map(|()| self.temporary(positions));
        let (set_least, least) = self.temporary(Bounds::FINITE);
        let [first, end] = split.range;
        let [second, last, before_last] =
            [(first, 1), (end, -1), (end, -2)].map(|(cut, step)| self.algebra.plus(cut, step));

        let at = |cut: Term| Statement::Set(split.variable, cut);
        let effect = Statement::Evaluate(split.effect);
        let inherited = vec![
            at(first),
            effect.clone(),
            self.check_quadrangle(split, 1, false),
            at(last),
            effect.clone(),
            at(before_last),
            self.check_quadrangle(split, 0, false),
            Statement::Set(set_from, lower),
            Statement::Set(set_to, self.algebra.plus(upper, 1)),
        ];
        let unaided = vec![
            Statement::Poll,
            Statement::sweep(split.variable, split.range, false, vec![effect]),
            Statement::sweep(
                split.variable,
                [first, before_last],
                false,
                vec![self.check_quadrangle(split, 1, true)],
            ),
            Statement::sweep(
                split.variable,
                [second, last],
                false,
                vec![self.check_quadrangle(split, 0, true)],
            ),
            Statement::Set(set_from, first),
            Statement::Set(set_to, end),
        ];
        let (index, stamp) = self.record(split, split.ends);
        let algebra = &mut self.algebra;
        let few = algebra.plus(first, FEW_CUTS);
        let (has_many, has_both) = (algebra.less(few, end), algebra.and(has_lower, has_upper));
        let sum = algebra.add(split.sides[0], split.sides[1]);
        let better = vec![
            Statement::Set(set_least, sum),
            Statement::Set(set_cut, split.cut),
        ];
        let (is_better, others) = (algebra.less(sum, least), [algebra.add(from, ONE), to]);
        let mut code = vec![
            Statement::If(algebra.and(has_many, has_both), inherited, unaided),
            at(from),
        ];
        code.extend(better.clone());
        code.extend([
            Statement::sweep(
                split.variable,
                others,
                false,
                vec![Statement::when(is_better, better)],
            ),
            Statement::Store(records[0], index, stamp),
            Statement::Store(records[1], index, best_cut),
        ]);
        Ok((code, least))
    }

    /// Where the cut of an interval is recorded, and the stamp that shows that it is there.
    fn record(&mut self, split: &Split, ends: [Term; 2]) -> (Term, Term) {
        let state = if split.ends[0] == self.nest.state[0] {
            ends
        } else {
            [ends[1], ends[0]]
        };
        let [layer, column] =
            [0, 1].map(|depth| self.nest.coordinate(&mut self.algebra, depth, &state));
        let algebra = &mut self.algebra;
        let place = algebra.binary(Operator::And, layer, ONE);
        // A neighbour may be one step outside the grid, on any side.
        let row = algebra.scale(place, self.nest.grid.levels[1].values.size() + 2);
        let index = algebra.add(row, column);
        (algebra.plus(index, 1), algebra.plus(layer, 2))
    }

    /// Ends the routine unless the inequality holds for the left side, 0, or the right, 1, at the
    /// current cut.
    fn check_quadrangle(&mut self, split: &Split, side: usize, is_speculative: bool) -> Statement {
        let (algebra, end) = (&mut self.algebra, split.ends[side]);
        let (next, inward) = (algebra.plus(split.cut, 1), algebra.plus(end, [1, -1][side]));
        let outer = split.sides[side];
        let inner = algebra.substitute(outer, end, inward);
        let [outer_next, inner_next] =
            [outer, inner].map(|term| algebra.substitute(term, split.cut, next));
        let (straight, crossed) = (
            algebra.add(outer, inner_next),
            algebra.add(inner, outer_next),
        );
        let (lesser, greater) = if side == 0 {
            (straight, crossed)
        } else {
            (crossed, straight)
        };
        let fails = algebra.less(greater, lesser);
        // The terms of a cell's own cuts are evaluated even if the inequality needs none of them.
        let own = [outer, outer_next].map(Statement::Evaluate);
        let fails = if is_speculative {
            self.speculative(fails)
        } else {
            fails
        };
        Statement::when(
            ONE,
            [
                own.to_vec(),
                vec![Statement::when(fails, vec![Statement::Refute])],
            ]
            .concat(),
        )
    }
}
