//! Loops whose rounds run one at a time, in every lane together.

use super::control::{Passed, Shape};
use super::{Emitted, Emitter, Unfit, Vectors};
use crate::formula::{Loop, NodeId, Op, Step};
use crate::kernel::{BlockId, Test, Value};

/// Emits one round. It takes the index and the carried values, and gives their next values, or
/// `None` if it can't finish. To end the loop, it may jump to the given block with those values.
pub type Round<'r, 'a> =
    dyn FnMut(&mut Emitter<'a>, Value, &[Value], BlockId) -> Emitted<Option<Vec<Value>>> + 'r;

impl<'a> Emitter<'a> {
    /// Runs `round` for each index from `start` up to `end`.
    pub(super) fn counted(
        &mut self,
        (start, end): (Value, Value),
        carried: &[Value],
        round: &mut Round<'_, 'a>,
    ) -> Emitted<Vec<Value>> {
        let (counted, index, current) = self.kernel.begin_counted((start, end), carried);
        let next = round(self, index, &current, counted.exit)?;
        Ok(self.kernel.end_counted(counted, 1, next))
    }

    /// How each carry is passed: in lanes if anything that varies flows into it.
    pub(super) fn carry_shapes(&self, repeat: &Loop) -> Vec<Passed> {
        let step = [Step::Loop(repeat.clone())];
        let mut varying = vec![false; self.values.len()];
        if self.chunk.is_some() {
            self.inputs(&step[0])
                .into_iter()
                .for_each(|node| varying[node] = !self.is_uniform(node));
            self.formula.spread(&step, &mut varying);
        }
        let shape = |node: NodeId| {
            (
                node,
                if varying[node] {
                    Shape::Lanes
                } else {
                    self.uniform_shape(node)
                },
            )
        };
        repeat
            .carries
            .iter()
            .map(|carry| shape(carry.current))
            .collect()
    }

    pub(super) fn finish_loop(
        &mut self,
        repeat: &Loop,
        shapes: &[Passed],
        values: &[Value],
    ) -> Emitted<()> {
        let lasts: Vec<Passed> = repeat
            .carries
            .iter()
            .zip(shapes)
            .map(|(carry, shape)| (carry.last, shape.1))
            .collect();
        self.unpack(&lasts, values)
    }

    pub(super) fn repeat(&mut self, repeat: &Loop) -> Emitted<()> {
        if self.plan.far_loop == Some(repeat.counter) {
            return self.near_rounds(repeat);
        }
        let (zero, mut count) = (self.kernel.int(0), self.scalar(repeat.count)?);
        if let Some(mask) = self.chunk.as_ref().and_then(|chunk| chunk.mask.clone()) {
            // With no lane on this path, nothing vouches for the count.
            let test = self.any(&mask);
            count = self.kernel.select(test, count, zero);
        }
        let mut shapes = self.carry_shapes(repeat);
        if let Some(stop) = repeat.stop.filter(|&stop| shapes[stop].1 == Shape::Lanes)
            && self.choices.stops_together
        {
            // If only the index decides, the lanes part at one place in a row for each round.
            self.expect_scalar_cells(self.most_rounds(repeat) * self.width() as f64)?;
            shapes[stop].1 = Shape::Int { stride: 0 };
        }
        let initial = self.pack(&shapes, repeat.carries.iter().map(|carry| carry.initial))?;
        let round: &mut Round = &mut |this, index, current, exit| {
            this.set(repeat.counter, this.int(index))?;
            this.unpack(&shapes, current)?;
            match repeat.stop {
                Some(stop) if shapes[stop].1 == Shape::Lanes => {
                    this.round_of_running_lanes(repeat, &shapes, current, exit)
                }
                _ => this.round(repeat, &shapes, exit),
            }
        };
        let (outer, rounds) = (self.chunk.clone(), self.most_rounds(repeat));
        if let Some(chunk) = &mut self.chunk {
            (chunk.is_in_loop, chunk.rounds) = (true, chunk.rounds * rounds);
        }
        let last = match self.members(repeat) {
            Some(members) => self.each_member(members, count, &initial, round)?,
            None => self.counted((zero, count), &initial, round)?,
        };
        self.chunk = outer;
        self.finish_loop(repeat, &shapes, &last)
    }

    pub(super) fn round(
        &mut self,
        repeat: &Loop,
        shapes: &[Passed],
        exit: BlockId,
    ) -> Emitted<Option<Vec<Value>>> {
        if !self.steps(&repeat.body.steps)? {
            return Ok(None);
        }
        let next = self.pack(shapes, repeat.body.results.iter().copied())?;
        if let Some(stop) = repeat.stop {
            let test = Test::Equal(self.scalar(repeat.body.results[stop])?, self.kernel.int(0));
            self.kernel.leave_if(test, false, exit, &next);
        }
        Ok(Some(next))
    }

    /// A round of a loop that lanes leave at different times. Those that have left keep their values.
    fn round_of_running_lanes(
        &mut self,
        repeat: &Loop,
        shapes: &[Passed],
        current: &[Value],
        exit: BlockId,
    ) -> Emitted<Option<Vec<Value>>> {
        let (lane, stop) = (self.lane(false), repeat.stop.ok_or(Unfit)?);
        let zero = self.filled(lane, 0);
        let stops = self.vectors(repeat.carries[stop].current, false)?;
        let running: Vectors = stops
            .into_iter()
            .map(|stopped| self.lanewise(Op::Equal, lane, stopped, zero))
            .collect::<Emitted<_>>()?;
        let mask = self.narrowed(&running, true)?;
        let test = self.any(&mask);
        self.kernel.leave_if(test, false, exit, current);
        if !self.under_mask(Some(mask), &repeat.body.steps)? {
            return Ok(None);
        }
        let next = self.pack(shapes, repeat.body.results.iter().copied())?;
        let kept = next.into_iter().zip(current).zip(running.iter().cycle());
        Ok(Some(
            kept.map(|((next, &current), &running)| self.mix(running, next, current))
                .collect(),
        ))
    }
}
