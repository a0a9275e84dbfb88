//! Chooses the moving parameter and the position, in terms of which a loop may split.
//!
//! This is only a search: whatever it chooses, the position is the counter plus something that no
//! round changes.

use super::Obstacle;
use super::algebra::{ONE, ZERO};
use super::bounds::Bounds;
use super::lesson::Technique;
use super::loops::{PureLoop, Round};
use super::pieces::Piece;
use super::routine::Statement;
use super::term::{Axes, Kind, Operator, Term, Variable};
use super::translate::{FIRST_CARRY, GROUP, MOST_LOOPS, OPAQUE, POSITION, Rewriter, Rewritten};
use crate::formula::NodeId;

/// An entry must serve about this many cells to be worth storing.
const LEAST_SHARING: i64 = 4;
/// The most positions that are tried for one moving parameter.
const MOST_ANCHORS: usize = 4;

/// The terms in which a loop is split.
#[derive(Clone)]
pub struct Frame {
    /// The formula's counter, by which the loop is known.
    pub node: NodeId,
    /// The depth of the moving parameter in the nest.
    pub depth: usize,
    /// The axes that an entry must not vary with.
    pub moving: Axes,
    /// The axis of the loop's carries.
    pub carries: Axes,
    /// It rises by one with each round.
    pub position: Term,
    pub variable: Variable,
    /// The variable that tells apart cells whose positions never meet.
    pub group: Option<Term>,
    pub stride: Option<Stride>,
    /// The variable that is 1 once a round has ended the loop, if one can.
    pub stopped: Option<(Variable, Term)>,
    /// Whether the source's index falls as the position rises.
    pub is_mirrored: bool,
}

/// Positions that stand for `group + step * position`, where the group is a residue.
#[derive(Clone, Copy)]
pub struct Stride {
    pub step: Term,
    /// The values of that sum.
    pub values: Bounds,
}

/// An index in the loop, `slope * counter + rest`, which may name the position.
#[derive(Clone, Copy, PartialEq)]
struct Anchor {
    slope: Term,
    rest: Term,
    /// The values that it may have, if it is an argument of a call.
    values: Option<Bounds>,
}

impl Frame {
    /// Whether something with these axes varies with both the position and the moving parameter.
    pub fn mixes(&self, axes: Axes) -> bool {
        axes & POSITION != 0 && axes & self.moving != 0
    }
}

impl Rewriter<'_> {
    /// The code that leaves in each carry's slot what the loop would, given that it has a round.
    pub fn reduce(&mut self, pure: &PureLoop) -> Rewritten<Vec<Statement>> {
        let rounds = self.algebra.bounds(pure.counter).size();
        let sharing = |depth: usize| self.nest.grid.levels[depth].values.size();
        let mut depths: Vec<usize> = (0..self.nest.grid.levels.len()).rev().collect();
        depths.retain(|&depth| self.request.forced || sharing(depth) >= LEAST_SHARING);
        depths.sort_by_key(|&depth| rounds / (LEAST_SHARING * sharing(depth)));
        let (anchors, mut obstacle) = (self.anchors(pure), None);
        for depth in depths {
            for &anchor in &anchors {
                match self.attempt(|this| this.reduce_in_frame(pure, depth, anchor)) {
                    Ok(code) => return Ok(code),
                    Err(found) => obstacle = obstacle.or(Some(found)),
                }
            }
        }
        Err(obstacle.unwrap_or(Obstacle::Unshared))
    }

    /// The arguments of calls, then other indexes and comparisons, then the counter itself.
    fn anchors(&mut self, pure: &PureLoop) -> Vec<Anchor> {
        let mut anchors = Vec::new();
        for atom in self.algebra.atoms_within(&pure.round.terms()) {
            let kind = self.algebra.atom(atom).kind;
            if !matches!(
                kind,
                Kind::Call | Kind::Load(_) | Kind::Binary(Operator::Less)
            ) {
                continue;
            }
            for (at, index) in self
                .algebra
                .arguments(atom)
                .to_vec()
                .into_iter()
                .enumerate()
            {
                let traits = self.algebra.traits(index);
                if traits.calls || traits.axes & pure.carries != 0 {
                    continue;
                }
                let values = (kind == Kind::Call).then(|| self.algebra.bounds(self.nest.state[at]));
                let line = self
                    .algebra
                    .linear(index, pure.counter)
                    .filter(|&(slope, _)| slope != ZERO);
                let anchor = line.map(|(slope, rest)| Anchor {
                    slope,
                    rest,
                    values,
                });
                anchors.extend(anchor.filter(|anchor| !anchors.contains(anchor)));
            }
        }
        anchors.sort_by_key(|anchor| anchor.values.is_none());
        anchors.truncate(MOST_ANCHORS);
        anchors.push(Anchor {
            slope: ONE,
            rest: ZERO,
            values: None,
        });
        anchors
    }

    fn reduce_in_frame(
        &mut self,
        pure: &PureLoop,
        depth: usize,
        anchor: Anchor,
    ) -> Rewritten<Vec<Statement>> {
        let all_carries = (FIRST_CARRY << MOST_LOOPS) - FIRST_CARRY;
        let moving = 1 << depth | OPAQUE | all_carries;
        let (mut code, mut round) = (Vec::new(), pure.round.clone());
        let (mut group, mut stride) = (None, None);
        let origin = match self.unit_origin(anchor, moving) {
            Some(origin) => origin,
            None => {
                let (origin, residue) =
                    self.strided_origin(anchor, depth, &mut round, &mut code)?;
                group = Some(residue);
                stride = anchor.values.map(|values| Stride {
                    step: anchor.slope,
                    values,
                });
                origin
            }
        };
        let end = self.algebra.add(origin, pure.count);
        let (starts, ends) = (self.algebra.bounds(origin), self.algebra.bounds(end));
        let most = starts
            .high
            .saturating_add(self.algebra.bounds(pure.counter).size());
        let positions = Bounds::new(starts.low, ends.high.min(most).max(starts.low));
        let (variable, position) = self.algebra.variable(positions, POSITION);
        let counter = self.algebra.subtract(position, origin);
        round = round.substitute(&mut self.algebra, pure.counter, counter);
        if group.is_none() {
            group = self.diagonal(depth, position, &mut round, &mut code);
        }
        let stopped = (round.stop != ZERO).then(|| self.temporary(Bounds::BIT));
        code.extend(stopped.map(|(variable, _)| Statement::Set(variable, ZERO)));
        let is_mirrored = self.algebra.bounds(anchor.slope).high <= 0;
        let frame = Frame {
            node: pure.node,
            depth,
            moving,
            carries: pure.carries,
            position,
            variable,
            group,
            stride,
            stopped,
            is_mirrored,
        };
        let (taken, stop) = (self.ledger.reductions, round.stop);
        self.cut(&frame, Piece::whole([origin, end], round), &mut code)?;
        // With nothing to store, finding where the range ends is the whole shortcut.
        if self.ledger.reductions == taken {
            let test = self.show_in(&frame, stop);
            let lesson = if stop == ZERO {
                "the ends of the range".to_owned()
            } else {
                format!("the first round in which {test}")
            };
            self.note(Technique::Search, pure.node, lesson);
        }
        Ok(code)
    }

    /// The first position, if the anchor is a constant multiple of the position, plus context.
    fn unit_origin(&mut self, anchor: Anchor, moving: Axes) -> Option<Term> {
        if !self.algebra.varies(anchor.rest, moving) && self.algebra.as_int(anchor.slope).is_none()
        {
            return Some(ZERO);
        }
        let (origin, others) = self
            .algebra
            .divide(anchor.rest, self.algebra.as_int(anchor.slope)?);
        if self.algebra.varies(others, moving) {
            return None;
        }
        // The context in a subscript is the start of a row, which would only spread the positions.
        Some(if anchor.values.is_some() {
            origin
        } else {
            self.algebra.separate(origin, moving).0
        })
    }

    /// Writes the anchor's `rest` as `size * quotient + residue`, where `size` is that of its slope.
    /// Gives the first position and the residue.
    fn strided_origin(
        &mut self,
        anchor: Anchor,
        depth: usize,
        round: &mut Round,
        code: &mut Vec<Statement>,
    ) -> Rewritten<(Term, Term)> {
        let (algebra, parameter) = (&mut self.algebra, self.nest.at_depth(depth));
        let slopes = algebra.bounds(anchor.slope);
        let sign = if slopes.high <= 0 { -1 } else { 1 };
        let is_steady = !algebra.varies(anchor.slope, 1 << depth | !(FIRST_CARRY - 1));
        // A range that starts from a residue has its positions already.
        if let Some((Operator::Remainder, _, size)) = algebra.as_binary(anchor.rest)
            && (size, is_steady) == (anchor.slope, true)
            && slopes.low > 0
            && anchor.values.is_some()
        {
            let (variable, residue) = algebra.variable(algebra.bounds(anchor.rest), GROUP);
            code.push(Statement::Set(variable, anchor.rest));
            *round = round.substitute(algebra, anchor.rest, residue);
            return Ok((ZERO, residue));
        }
        let line = algebra.linear(anchor.rest, parameter);
        let line = line.filter(|&(factor, _)| matches!(algebra.as_int(factor), Some(1 | -1)));
        let (Some((factor, others)), true, Some(_)) = (
            line,
            is_steady && (slopes.low >= 0 || sign < 0),
            anchor.values,
        ) else {
            return Err(Obstacle::Unsplit("an argument or an index".to_owned()));
        };
        let size = algebra.scale(anchor.slope, sign);
        let quotient = algebra.binary(Operator::Quotient, anchor.rest, size);
        let multiple = algebra.multiply(size, quotient);
        let remainder = algebra.subtract(anchor.rest, multiple);
        let residues =
            Operator::Remainder.bounds(algebra.bounds(anchor.rest), algebra.bounds(size));
        let (variable, residue) = algebra.variable(residues, GROUP);
        code.push(Statement::Set(variable, remainder));
        let rest = algebra.add(multiple, residue);
        let scaled = algebra.subtract(rest, others);
        let value = algebra.multiply(scaled, factor);
        *round = round.substitute(algebra, parameter, value);
        Ok((algebra.scale(quotient, sign), residue))
    }

    /// Where a call moves along a diagonal, as `f(i - k, j - k)` does, names the diagonal and writes
    /// the other parameter in terms of it.
    fn diagonal(
        &mut self,
        depth: usize,
        position: Term,
        round: &mut Round,
        code: &mut Vec<Statement>,
    ) -> Option<Term> {
        let algebra = &mut self.algebra;
        let calls = algebra
            .atoms_within(&round.terms())
            .into_iter()
            .filter(|&atom| algebra.atom(atom).kind == Kind::Call);
        let arguments: Vec<(usize, Term)> = calls
            .flat_map(|call| algebra.arguments(call).iter().copied().enumerate())
            .collect();
        let (other, diagonal) = arguments.into_iter().find_map(|(at, argument)| {
            let (slope, diagonal) = algebra.linear(argument, position)?;
            let other = self.nest.state[at];
            let is_diagonal = slope != ZERO
                && other != self.nest.at_depth(depth)
                && algebra.axes(diagonal) == algebra.axes(other) | 1 << depth
                && algebra.linear(diagonal, other)?.0 == ONE;
            is_diagonal.then_some((other, diagonal))
        })?;
        let (variable, group) = algebra.variable(algebra.bounds(diagonal), GROUP);
        code.push(Statement::Set(variable, diagonal));
        let others = algebra.subtract(diagonal, other);
        let value = algebra.subtract(group, others);
        *round = round.substitute(algebra, other, value);
        Some(group)
    }
}
