//! Cells whose far callees are reduced by vectors, in [a stage](crate::stages) before the near ones.
//!
//! The loop goes by a list of its rounds, the near ones first. **The callees of a far round are at
//! least a chunk away**, and so are finished. If a chunk bails, its cells take the whole list.

use std::sync::Arc;

use subproblem_recurrence::Array;

use super::control::{Passed, Shape};
use super::{Affine, Chunk, Emitted, Emitter, Unfit, ensure};
use crate::formula::{Loop, NodeId};
use crate::kernel::{BlockId, CHUNK_VECTORS, Op, ScalarOp, Test, Value};
use crate::layout::Source;
use crate::stages;

/// The start of a list of a loop's rounds.
#[derive(Clone)]
pub struct NearRounds {
    list: Source,
    count: Value,
}

impl Emitter<'_> {
    /// Covers a range of cells, a chunk at a time.
    pub(super) fn far_and_near(&mut self, counter: NodeId, bounds: (Value, Value)) -> Emitted<()> {
        let span = CHUNK_VECTORS as i64 * self.width();
        let (chunks, first, _) = self.kernel.begin_counted(bounds, &[]);
        let end = self.kernel.immediate(ScalarOp::Add, first, span);
        let (bail, join) = (self.kernel.block(), self.kernel.block());

        let values = self.values.clone();
        self.kernel.enter();
        self.kernel
            .leave_if(Test::Less(bounds.1, end), true, bail, &[]);
        self.chunk = Some(Chunk {
            index: first,
            offsets: (0..span).step_by(self.width() as usize).collect(),
            span,
            bail,
            stored: None,
            mask: None,
            along_row: false,
            is_in_loop: false,
            rounds: 1.0,
        });
        let (list, all) = self.within(Affine::index(), |this| this.far_stage(counter, join))?;
        (self.chunk, self.values) = (None, values);
        self.kernel.leave();
        self.kernel.enter_barrier();
        self.kernel.begin(bail, &[]);
        let all = self.kernel.int(all);
        self.kernel.jump(join, &[all]);
        self.kernel.leave();

        let count = self.kernel.begin(join, &[all])[0];
        self.near_rounds = Some(NearRounds { list, count });
        let end = self.kernel.min(end, bounds.1);
        self.counted((first, end), &[], &mut |this, index, _, _| {
            let cell = this.within(Affine::of(index, &this.kernel), Self::cell);
            cell.map(|()| Some(Vec::new()))
        })?;
        self.kernel.end_counted(chunks, span, Some(Vec::new()));
        Ok(())
    }

    /// Stores a chunk's reductions, and goes to `join` with the number of near rounds. Gives the list
    /// of the rounds, and its length.
    fn far_stage(&mut self, counter: NodeId, join: BlockId) -> Emitted<(Source, i64)> {
        self.bind_parameters()?;
        let repeat = self.way_to_loop(&self.formula.body.steps, counter)?;
        let (data, chunk) = ((self.formula, self.arrays), self.chunk()?);
        let distances = stages::distances(data, (&self.plan.order, self.survey), repeat);
        let distances = distances.ok_or(Unfit)?;
        let is_near = |&round: &i64| distances[round as usize] < chunk.span.into();
        let (near, far): (Vec<i64>, Vec<i64>) = (0..distances.len() as i64).partition(is_near);
        ensure(!far.is_empty())?;
        self.scalar_share = near.len() as f64 / distances.len() as f64;
        let [first, end] = [near.len(), distances.len()].map(|count| self.kernel.int(count as i64));
        let list = Array::Ints(Arc::new(near.into_iter().chain(far).collect()));
        let list = Source::Terms(Arc::new(list));

        let (reduction, lane) = self.sole_reduction(repeat)?;
        let mut identity = self.identity(reduction.op, lane);
        if !lane.is_float() {
            identity = self.splat(lane, &Affine::of(identity, &self.kernel));
        }
        self.chunk = Some(Chunk {
            is_in_loop: true,
            ..chunk.clone()
        });
        let shapes = [(repeat.carries[0].current, Shape::Lanes)];
        let initial = vec![identity; chunk.offsets.len()];
        let reduced = self.listed_rounds((repeat, &shapes), &list, (first, end), &initial)?;
        let address = self.own_address(lane)?;
        for (vector, at) in reduced.into_iter().zip(chunk.offsets) {
            (self.kernel).emit(Op::StoreVector(address.displaced(at), vector));
        }
        self.kernel.jump(join, &[first]);
        Ok((list, distances.len() as i64))
    }

    /// The loop of a cell's last stage.
    pub(super) fn near_rounds(&mut self, repeat: &Loop) -> Emitted<()> {
        let NearRounds { list, count } = self.near_rounds.clone().ok_or(Unfit)?;
        let shapes = self.carry_shapes(repeat);
        let initial = self.pack(&shapes, [repeat.carries[0].initial])?[0];
        let has_all = Test::Equal(count, self.scalar(repeat.count)?);
        let (initial, zero) = (self.resumed(repeat, initial, has_all)?, self.kernel.int(0));
        let last = self.listed_rounds((repeat, &shapes), &list, (zero, count), &[initial])?;
        self.finish_loop(repeat, &shapes, &last)
    }

    fn listed_rounds(
        &mut self,
        (repeat, shapes): (&Loop, &[Passed]),
        list: &Source,
        places: (Value, Value),
        initial: &[Value],
    ) -> Emitted<Vec<Value>> {
        self.counted(places, initial, &mut |this, place, current, exit| {
            let round = this.listed(list, place)?;
            this.set(repeat.counter, round)?;
            this.unpack(shapes, current)?;
            this.round(repeat, shapes, exit)
        })
    }
}
