//! The vectors that a vector loop accumulates in, from its first chunk to its last.

use smallvec::smallvec;

use super::peel::Item;
use super::sweep::{Job, Segment};
use super::{Affine, Emitted, Emitter, Val, ensure};
use crate::formula::{NodeId, Op};
use crate::interval::Interval;
use crate::kernel::{self, Argument, Value};

impl Emitter<'_> {
    /// Evaluates some of a chunk's vectors, and stores or accumulates what they give.
    pub(super) fn group(
        &mut self,
        job: &Job,
        kept: &[Item],
        copy: usize,
        tallies: &mut [Value],
    ) -> Emitted<bool> {
        if let Job::Rounds { repeat, .. } = job {
            for (carry, &tally) in repeat
                .carries
                .iter()
                .zip(&tallies[copy * repeat.carries.len()..])
            {
                self.set(carry.current, Val::Lanes(smallvec![tally]))?;
            }
        }
        for &item in kept {
            if !self.item(item)? {
                return Ok(false);
            }
        }
        let Job::Rounds { repeat, .. } = job else {
            let lane = self.encoding.lane;
            let cells = self.vectors(self.formula.body.results[0], lane.is_float())?;
            let source = self.result_after(kept);
            let sides: Vec<bool> = self.encoding.sides_left_by(self.range(source)).collect();
            let tallies = self.encoding.checked_sides().zip(tallies);
            for (above, tally) in tallies.filter(|(above, _)| sides.contains(above)) {
                for &vector in &cells {
                    let finite = self.without_infinity(vector, above);
                    *tally =
                        self.lanewise(if above { Op::Max } else { Op::Min }, lane, *tally, finite)?;
                }
            }
            let cells = self.among_the_others(cells)?;
            return self.store(&Val::Lanes(cells)).map(|()| true);
        };
        for (at, (carry, &next)) in repeat.carries.iter().zip(&repeat.body.results).enumerate() {
            tallies[copy * repeat.carries.len() + at] =
                self.vectors(next, self.is_float(carry.current))?[0];
        }
        Ok(true)
    }

    /// Which of the body's results a cell gets, as far as the peeled guards have settled that.
    pub(super) fn result_after(&self, kept: &[Item]) -> NodeId {
        (kept.iter().rev()).fold(self.formula.body.results[0], |node, item| match *item {
            Item::Bind(target, source) if target == node => source,
            _ => node,
        })
    }

    /// The vectors that a loop accumulates in: the extreme cells stored, for the range check, or each
    /// lane's share of each reduction.
    pub(super) fn initial_tallies(
        &mut self,
        job: &Job,
        segment: &Segment,
        copies: i64,
    ) -> Emitted<Vec<Value>> {
        let Job::Rounds {
            repeat, reductions, ..
        } = job
        else {
            return Ok(self
                .encoding
                .checked_sides()
                .map(|above| self.filled(self.encoding.lane, self.cell_bound(above)))
                .collect());
        };
        let shares = repeat
            .carries
            .iter()
            .zip(reductions)
            .zip(&segment.carried)
            .map(|((carry, reduction), &carried)| {
                let lane = self.lane(self.is_float(carry.current));
                match reduction.op {
                    Op::Add | Op::Xor => self.filled(lane, 0),
                    _ if lane.is_float() => carried,
                    _ => self.splat(lane, &Affine::of(carried, &self.kernel)),
                }
            });
        Ok(shares.collect::<Vec<Value>>().repeat(copies as usize))
    }

    /// Checks the range of the cells stored, or folds the lanes' shares into the carries.
    pub(super) fn settle(
        &mut self,
        job: &Job,
        segment: &Segment,
        tallies: &[Value],
    ) -> Emitted<Vec<Value>> {
        let Job::Rounds {
            repeat, reductions, ..
        } = job
        else {
            self.encoding
                .checked_sides()
                .zip(tallies)
                .for_each(|(above, &tally)| self.overflow_if_beyond(tally, above));
            return Ok(Vec::new());
        };
        let mut carried = segment.carried.clone();
        for (at, (total, reduction)) in carried.iter_mut().zip(reductions).enumerate() {
            let lane = self.lane(self.is_float(repeat.carries[at].current));
            let mut shares: Vec<Value> = tallies
                .iter()
                .skip(at)
                .step_by(reductions.len())
                .copied()
                .collect();
            // Residues could overflow a lane if they were added there.
            if reduction.modulus.is_none() {
                shares = vec![shares[1..].iter().try_fold(shares[0], |all, &share| {
                    self.lanewise(reduction.op, lane, all, share)
                })?];
            }
            for share in shares {
                self.kernel.emit(kernel::Op::StoreVector(
                    self.kernel.slot(Argument::Scratch, 0, lane),
                    share,
                ));
                for element in 0..self.width() as usize {
                    let address = self
                        .kernel
                        .slot(Argument::Scratch, element * lane.bytes(), lane);
                    let part = self.kernel.emit(if lane.is_float() {
                        kernel::Op::LoadSplat(address)
                    } else {
                        kernel::Op::Load(address)
                    });
                    *total = if lane.is_float() {
                        self.lanewise(reduction.op, lane, *total, part)?
                    } else {
                        self.on_scalars(reduction.op, *total, part)?
                    };
                }
            }
            if let Some(modulus) = reduction.modulus {
                ensure(
                    !lane.is_float()
                        && self.range(repeat.carries[at].current).ints.magnitude() < 1 << 50,
                )?;
                *total = self.scalar_remainder(
                    &Affine::of(*total, &self.kernel),
                    Interval::ALL,
                    modulus,
                );
            }
        }
        Ok(carried)
    }
}
