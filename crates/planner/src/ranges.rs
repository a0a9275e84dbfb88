//! The values that each node may take, given the values assumed of the cells.

use subproblem_recurrence::Extremum;

use crate::formula::{Block, Branch, Formula, Loop, Node, NodeId, Op, Step, Unary};
use crate::interval::Interval;
use crate::survey::Survey;

const MOST_ROUNDS: usize = 8;

/// A set of numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub ints: Interval,
    pub minus_infinity: bool,
    pub plus_infinity: bool,
    /// Whether it holds floats other than the infinities.
    pub real: bool,
    /// Whether it was computed from an infinity, even if it can no longer be one.
    pub met_infinity: bool,
}

impl Range {
    pub const EMPTY: Self = Self::of(Interval::EMPTY);
    const REAL: Self = Self {
        real: true,
        ..Self::EMPTY
    };

    pub const fn of(ints: Interval) -> Self {
        Self {
            ints,
            minus_infinity: false,
            plus_infinity: false,
            real: false,
            met_infinity: false,
        }
    }

    pub fn is_infinite(self) -> bool {
        self.minus_infinity || self.plus_infinity
    }

    pub fn has_infinity(self, above: bool) -> bool {
        if above {
            self.plus_infinity
        } else {
            self.minus_infinity
        }
    }

    pub fn finite(self) -> Self {
        Self {
            minus_infinity: false,
            plus_infinity: false,
            ..self
        }
    }

    pub fn hull(self, other: Self) -> Self {
        Self {
            ints: self.ints.hull(other.ints),
            minus_infinity: self.minus_infinity || other.minus_infinity,
            plus_infinity: self.plus_infinity || other.plus_infinity,
            real: self.real || other.real,
            met_infinity: self.met_infinity || other.met_infinity,
        }
    }

    fn negated(self) -> Self {
        let ints = Interval {
            low: -self.ints.high,
            high: -self.ints.low,
        };
        Self {
            ints,
            minus_infinity: self.plus_infinity,
            plus_infinity: self.minus_infinity,
            ..self
        }
    }

    /// `None` if infinities could meet and make a NaN where the types promise none.
    fn apply(op: Op, a: Self, b: Self) -> Option<Self> {
        let both = Self {
            ints: Interval::apply(op, a.ints, b.ints),
            ..a.hull(b)
        };
        let is_positive = |range: Self| range.ints.low > 0 && !range.minus_infinity;
        Some(match op {
            Op::Less | Op::LessOrEqual | Op::Equal => Self::of(Interval::BIT),
            Op::Divide => Self::REAL,
            Op::Min | Op::Max if both.real => a.hull(b),
            _ if both.real => both.finite(),
            _ if !both.is_infinite() => both,
            Op::Add
                if (a.plus_infinity && b.minus_infinity)
                    || (a.minus_infinity && b.plus_infinity) =>
            {
                return None;
            }
            Op::Add => both,
            Op::Subtract => Self::apply(Op::Add, a, b.negated())?,
            Op::Multiply
                if (!a.is_infinite() || is_positive(b)) && (!b.is_infinite() || is_positive(a)) =>
            {
                both
            }
            Op::Max => Self::apply(Op::Min, a.negated(), b.negated())?.negated(),
            Op::Min => {
                let unopposed = |range: Self, other: Self| {
                    if other.plus_infinity {
                        range.ints
                    } else {
                        Interval::EMPTY
                    }
                };
                let ints = both.ints.hull(unopposed(a, b)).hull(unopposed(b, a));
                Self {
                    ints,
                    plus_infinity: a.plus_infinity && b.plus_infinity,
                    ..both
                }
            }
            _ => return None,
        })
    }
}

/// Sums and products that are reduced as they go, to keep them small.
#[derive(Clone, Debug)]
pub struct EarlyRemainders {
    pub modulus: i64,
    pub nodes: Vec<bool>,
}

/// The range of every node.
#[derive(Clone, Debug)]
pub struct Ranges {
    pub of: Vec<Range>,
    /// For a node that is reduced early, its modulus and its values before that.
    pub reduced: Vec<Option<(i64, Interval)>>,
    pub result: Range,
}

struct Analysis<'a> {
    formula: &'a Formula,
    survey: &'a Survey,
    cell: Range,
    early: Option<&'a EarlyRemainders>,
    ranges: Ranges,
    /// The steps that give bound nodes their values.
    sources: Vec<Option<&'a Step>>,
}

impl Ranges {
    /// Constants from `horizon` on count as infinities.
    pub fn new(
        formula: &Formula,
        survey: &Survey,
        (cell, horizon): (Range, f64),
        early: Option<&EarlyRemainders>,
    ) -> Option<Self> {
        let start = |(id, node): (NodeId, &Node)| match *node {
            _ if node.number().is_some_and(|value| value.abs() >= horizon) => {
                let positive = node.number() > Some(0.0);
                Range {
                    plus_infinity: positive,
                    minus_infinity: !positive,
                    met_infinity: true,
                    ..Range::EMPTY
                }
            }
            Node::Int(value) => Range::of(Interval::point(value.into())),
            Node::Float(_) => Range::REAL,
            _ if id < formula.parameters => Range::of(survey.bounds[id]),
            _ => Range::EMPTY,
        };
        let size = formula.nodes.len();
        let ranges = Self {
            of: formula.nodes.iter().enumerate().map(start).collect(),
            reduced: vec![None; size],
            result: Range::EMPTY,
        };
        let mut analysis = Analysis {
            formula,
            survey,
            cell,
            early,
            ranges,
            sources: vec![None; size],
        };
        if analysis.block(&formula.body)? {
            analysis.ranges.result = analysis.ranges.of[formula.body.results[0]];
        }
        Some(analysis.ranges)
    }

    /// The values that a node takes before any early remainder.
    pub fn unreduced(&self, node: NodeId) -> Interval {
        self.reduced[node].map_or(self.of[node].ints, |(_, before)| before)
    }
}

impl<'a> Analysis<'a> {
    /// Whether the end of the block can be reached; `None` if the ranges can't be had.
    fn block(&mut self, block: &'a Block) -> Option<bool> {
        for step in &block.steps {
            match step {
                Step::Let(node) => self.evaluate(*node)?,
                Step::Require(..) => {}
                Step::Fault => return Some(false),
                Step::Branch(branch) => {
                    branch
                        .merges
                        .iter()
                        .for_each(|&merge| self.sources[merge] = Some(step));
                    if !self.branch(branch)? {
                        return Some(false);
                    }
                }
                Step::Loop(repeat) => {
                    repeat
                        .carries
                        .iter()
                        .for_each(|carry| self.sources[carry.last] = Some(step));
                    self.repeat(repeat)?;
                }
            }
        }
        Some(true)
    }

    fn set(&mut self, node: NodeId, range: Range) {
        // The survey knows the true value, which an early remainder replaces.
        let bounds = if self.early.is_some_and(|early| early.nodes[node]) {
            Interval::ALL
        } else {
            self.survey.bounds[node]
        };
        self.ranges.of[node] = Range {
            ints: range.ints.meet(bounds),
            ..range
        };
    }

    fn evaluate(&mut self, node: NodeId) -> Option<()> {
        let of = &self.ranges.of;
        let operands = self.formula.nodes[node].operands();
        let mut range = match self.formula.nodes[node] {
            Node::Call(_)
            | Node::Load(..)
            | Node::Unary(Unary::BitCount | Unary::SquareRoot, _)
                if operands.iter().any(|&operand| of[operand].is_infinite()) =>
            {
                return None;
            }
            Node::Call(_) => self.cell,
            Node::Load(..) if self.formula.integral[node] => {
                Range::of(Interval::new(i64::MIN.into(), i64::MAX.into()))
            }
            Node::Load(..) | Node::Unary(Unary::ToFloat, _) => Range::REAL,
            Node::Apply(..) => Range {
                ints: (self.formula.squared(node)).map_or(Interval::EMPTY, |base| {
                    Interval::apply(Op::Multiply, of[base].ints, of[base].ints)
                }),
                ..Range::REAL
            },
            Node::Unary(Unary::Floor, _) => Range::of(self.survey.bounds[node]),
            Node::Unary(Unary::SquareRoot, square) => Range::of(of[square].ints.square_roots()),
            Node::Unary(Unary::BitCount, _) => Range::of(Interval::new(0, 64)),
            Node::Unary(Unary::Finite(extremum), operand) => Range {
                minus_infinity: of[operand].minus_infinity && extremum == Extremum::Min,
                plus_infinity: of[operand].plus_infinity && extremum == Extremum::Max,
                ..of[operand]
            },
            Node::Binary(op, a, b) => {
                let range = Range::apply(op, of[a], of[b])?;
                // An int held as a float must not become -0.0 where real floats could tell.
                let signed_zero =
                    op == Op::Multiply && range.met_infinity && !range.real && self.cell.real;
                (!signed_zero).then_some(range)?
            }
            Node::Int(_) | Node::Float(_) | Node::Bound => return Some(()),
        };
        if let Some(early) = self.early.filter(|early| early.nodes[node]) {
            let residues = Interval::new(0, (early.modulus - 1).into());
            self.ranges.reduced[node] =
                (!range.ints.within(residues)).then_some((early.modulus, range.ints));
            if self.ranges.reduced[node].is_some() {
                range.ints = residues;
            }
        }
        self.set(node, range);
        Some(())
    }

    fn arms(&self, branch: &'a Branch) -> impl Iterator<Item = &'a Block> + use<'a> {
        let decided = self.survey.outcomes[branch.label];
        branch
            .arms
            .iter()
            .zip([false, true])
            .filter(move |&(_, outcome)| decided != Some(!outcome))
            .map(|(arm, _)| arm)
    }

    fn branch(&mut self, branch: &'a Branch) -> Option<bool> {
        let mut merged = vec![Range::EMPTY; branch.merges.len()];
        let mut alive = false;
        for arm in self.arms(branch) {
            if self.block(arm)? {
                alive = true;
                merged
                    .iter_mut()
                    .zip(&arm.results)
                    .for_each(|(range, &result)| *range = range.hull(self.ranges.of[result]));
            }
        }
        branch
            .merges
            .iter()
            .zip(merged)
            .for_each(|(&merge, range)| self.set(merge, range));
        Some(alive)
    }

    fn rounds(&self, repeat: &Loop) -> Interval {
        Interval::new(0, self.ranges.of[repeat.count].ints.high.max(0))
    }

    fn repeat(&mut self, repeat: &'a Loop) -> Option<()> {
        (!self.ranges.of[repeat.count].is_infinite()).then_some(())?;
        let rounds = self.rounds(repeat);
        self.ranges.of[repeat.counter] = Range::of(Interval::new(0, rounds.high - 1));
        let mut carried: Vec<Range> = repeat
            .carries
            .iter()
            .map(|carry| self.ranges.of[carry.initial])
            .collect();
        for round in 0..MOST_ROUNDS {
            for (carry, &range) in repeat.carries.iter().zip(&carried) {
                self.ranges.of[carry.current] = range;
                self.ranges.of[carry.last] = range;
            }
            if !self.block(&repeat.body)? {
                return Some(());
            }
            let mut stable = true;
            for ((carry, &next), range) in repeat
                .carries
                .iter()
                .zip(&repeat.body.results)
                .zip(&mut carried)
            {
                let mut grown = range.hull(self.ranges.of[next]);
                if let Some(gain) = self.gain(carry.current, next) {
                    // Lanes start their share of a sum from zero.
                    let initial = self.ranges.of[carry.initial].ints.hull(Interval::point(0));
                    let total = Interval::apply(
                        Op::Add,
                        initial,
                        Interval::apply(Op::Multiply, rounds, gain.hull(Interval::point(0))),
                    );
                    grown.ints = range.ints.hull(total);
                } else if round > 1 && grown.ints != range.ints {
                    grown.ints = self.widened(next, grown.ints);
                }
                stable &= std::mem::replace(range, grown) == grown;
            }
            if stable {
                return Some(());
            }
        }
        None
    }

    /// A running value that is still growing is taken to fill its modulus, if it has one.
    fn widened(&self, next: NodeId, ints: Interval) -> Interval {
        let modulus = match self.formula.nodes[next] {
            Node::Binary(Op::Remainder, _, modulus) => self.formula.int(modulus),
            _ => self.formula.modulus(),
        };
        modulus.map_or(ints, |modulus| {
            ints.hull(Interval::new(0, (modulus - 1).into()))
        })
    }

    /// Bounds on `next - current`, where `next` is `current` plus terms.
    fn gain(&self, current: NodeId, next: NodeId) -> Option<Interval> {
        if next == current {
            return Some(Interval::point(0));
        }
        if next < current || self.early.is_some_and(|early| early.nodes[next]) {
            return None;
        }
        let after = |chain: NodeId, op: Op, term: NodeId| {
            Some(Interval::apply(
                op,
                self.gain(current, chain)?,
                self.ranges.of[term].ints,
            ))
        };
        match (&self.formula.nodes[next], self.sources[next]) {
            (&Node::Binary(Op::Add, a, b), _) => {
                after(a, Op::Add, b).or_else(|| after(b, Op::Add, a))
            }
            (&Node::Binary(Op::Subtract, a, b), _) => after(a, Op::Subtract, b),
            (_, Some(Step::Branch(branch))) => {
                let at = branch.merges.iter().position(|&merge| merge == next)?;
                self.arms(branch).try_fold(Interval::EMPTY, |all, arm| {
                    Some(all.hull(self.gain(current, arm.results[at])?))
                })
            }
            (_, Some(Step::Loop(inner))) => {
                let (carry, &result) = inner
                    .carries
                    .iter()
                    .zip(&inner.body.results)
                    .find(|(carry, _)| carry.last == next)?;
                let each = self.gain(carry.current, result)?.hull(Interval::point(0));
                Some(Interval::apply(
                    Op::Add,
                    self.gain(current, carry.initial)?,
                    Interval::apply(Op::Multiply, self.rounds(inner), each),
                ))
            }
            _ => None,
        }
    }
}
