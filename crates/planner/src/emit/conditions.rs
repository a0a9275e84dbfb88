//! Comparisons, as tests or as masks.

use super::{Affine, Emitted, Emitter, Val, Vectors};
use crate::formula::{NodeId, Op};
use crate::kernel::{Test, Value, VectorOp};

pub enum Condition {
    Known(bool),
    /// The same in every lane.
    Uniform(Test),
    /// A gap that moves steadily along the chunk is positive, or is zero.
    Moving {
        gap: Affine,
        equality: bool,
    },
    Mask(Vectors),
}

impl Emitter<'_> {
    pub(super) fn condition(&mut self, node: NodeId) -> Emitted<Condition> {
        let (op, a, b) = self.formula.comparison(node);
        let test = match self.gap(a, b).filter(|_| op != Op::LessOrEqual) {
            Some(gap) if gap.stride != 0 => {
                return Ok(Condition::Moving {
                    gap,
                    equality: op == Op::Equal,
                });
            }
            Some(gap) if op == Op::Equal => gap.is_zero(&mut self.kernel),
            Some(gap) => gap.is_positive(&mut self.kernel),
            None if !self.is_uniform(node) => return self.masks(node).map(Condition::Mask),
            None if self.compares_floats(node)? => Test::Any(self.masks(node)?[0]),
            None if op == Op::Equal => Test::Equal(self.scalar(a)?, self.scalar(b)?),
            None => Test::Less(self.scalar(a)?, self.scalar(b)?),
        };
        Ok(self
            .kernel
            .outcome(test)
            .map_or(Condition::Uniform(test), Condition::Known))
    }

    fn compares_floats(&self, node: NodeId) -> Emitted<bool> {
        let (op, a, b) = self.formula.comparison(node);
        let floats = self.is_float(a) || self.is_float(b) || op == Op::LessOrEqual;
        if self.range(a).is_infinite() || self.range(b).is_infinite() {
            self.fits(a, self.lane(floats))?;
            self.fits(b, self.lane(floats))?;
        }
        Ok(floats)
    }

    fn masks(&mut self, node: NodeId) -> Emitted<Vectors> {
        let (op, a, b) = self.formula.comparison(node);
        let floats = self.compares_floats(node)?;
        self.operands(a, b, floats)?
            .into_iter()
            .map(|(x, y)| self.lanewise(op, self.lane(floats), x, y))
            .collect()
    }

    /// A comparison as 0 or 1.
    pub(super) fn truth_value(&mut self, node: NodeId) -> Emitted<Val> {
        let masks = match self.condition(node)? {
            Condition::Known(outcome) => return Ok(Val::Int(Affine::constant(outcome.into()))),
            Condition::Uniform(test) => return Ok(self.zero_or_one(test)),
            Condition::Moving {
                gap,
                equality: true,
            } => {
                self.bail_at_zero(&gap)?;
                return Ok(Val::Int(Affine::constant(0)));
            }
            Condition::Moving {
                gap,
                equality: false,
            } => {
                self.bail_at_zero(&gap)?;
                let test = self.extremes(&gap)?[0].is_positive(&mut self.kernel);
                return Ok(self.zero_or_one(test));
            }
            Condition::Mask(masks) if self.is_packed() => return Ok(Val::Lanes(masks)),
            Condition::Mask(masks) => masks,
        };
        let lane = self.lane(false);
        let one = self.filled(lane, 1);
        Ok(Val::Lanes(
            masks
                .into_iter()
                .map(|mask| self.vector(VectorOp::And, lane, mask, one))
                .collect(),
        ))
    }

    fn zero_or_one(&mut self, test: Test) -> Val {
        let (one, zero) = (self.kernel.int(1), self.kernel.int(0));
        let value = self.kernel.select(test, one, zero);
        self.int(value)
    }

    /// The least and the greatest value that a moving gap takes in the chunk.
    pub(super) fn extremes(&mut self, gap: &Affine) -> Emitted<[Affine; 2]> {
        let chunk = self.chunk()?;
        let first = gap.at(chunk.index, &self.kernel);
        let last = first.plus(gap.stride * (chunk.span - 1));
        Ok(if gap.stride > 0 {
            [first, last]
        } else {
            [last, first]
        })
    }

    /// Bails unless a moving gap is on one side of zero throughout the chunk.
    pub(super) fn bail_at_zero(&mut self, gap: &Affine) -> Emitted<()> {
        let test = self.meets_zero(gap)?;
        self.fail_if(test, true);
        Ok(())
    }

    /// Whether zero is between the least and the greatest value of a moving gap in the chunk.
    pub(super) fn meets_zero(&mut self, gap: &Affine) -> Emitted<Test> {
        let [_, greatest] = self.extremes(gap)?;
        let greatest = greatest.emit(&mut self.kernel);
        let breadth = self
            .kernel
            .int(gap.stride.abs() * (self.chunk()?.span - 1) + 1);
        Ok(Test::Below(greatest, breadth))
    }

    /// The lanes on the current path where a mask has this outcome.
    pub(super) fn narrowed(&mut self, masks: &Vectors, outcome: bool) -> Emitted<Vectors> {
        let (outer, lane) = (self.chunk()?.mask, self.lane(false));
        let narrow = |(at, &mask): (usize, &Value)| match (&outer, outcome) {
            (None, true) => mask,
            (Some(outer), true) => self.vector(VectorOp::And, lane, outer[at], mask),
            (Some(outer), false) => self.vector(VectorOp::AndNot, lane, outer[at], mask),
            (None, false) => {
                let all = self.filled(lane, -1);
                self.vector(VectorOp::Xor, lane, mask, all)
            }
        };
        Ok(masks.iter().enumerate().map(narrow).collect())
    }

    pub(super) fn any(&mut self, masks: &Vectors) -> Test {
        let lane = self.lane(false);
        Test::Any(masks[1..].iter().fold(masks[0], |all, &mask| {
            self.vector(VectorOp::Or, lane, all, mask)
        }))
    }

    /// Where to go on a fault. A chunk leaves that to the scalar code, which knows each cell's path.
    pub(super) fn failure(&self) -> crate::kernel::BlockId {
        self.chunk.as_ref().map_or(self.fault, |chunk| chunk.bail)
    }

    pub(super) fn fail_if(&mut self, test: Test, outcome: bool) {
        self.kernel.leave_if(test, outcome, self.failure(), &[]);
    }

    /// Returns whether the requirement can be met.
    pub(super) fn require(&mut self, node: NodeId, expected: bool) -> Emitted<bool> {
        if !self.survey.doubtful[node] {
            return Ok(true);
        }
        self.fail_unless(node, expected)
    }

    /// Returns whether a comparison can have this outcome.
    pub(super) fn fail_unless(&mut self, node: NodeId, expected: bool) -> Emitted<bool> {
        match self.condition(node)? {
            Condition::Known(outcome) => return Ok(outcome == expected),
            Condition::Uniform(test) => self.fail_if(test, !expected),
            Condition::Moving {
                gap,
                equality: true,
            } => {
                self.bail_at_zero(&gap)?;
                return Ok(!expected);
            }
            Condition::Moving {
                gap,
                equality: false,
            } => {
                let test =
                    self.extremes(&gap)?[usize::from(!expected)].is_positive(&mut self.kernel);
                self.fail_if(test, !expected);
            }
            Condition::Mask(masks) => {
                let failing = self.narrowed(&masks, !expected)?;
                let test = self.any(&failing);
                self.fail_if(test, true);
            }
        }
        Ok(true)
    }
}
