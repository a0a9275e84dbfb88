//! Vector loops, over the cells of a row or over the rounds of a reduction.

use smallvec::SmallVec;

use super::control::Passed;
use super::peel::{Item, SPARE_LOOPS, Way};
use super::{Affine, Chunk, Emitted, Emitter, Unfit, Val, ensure};
use crate::formula::{Block, Loop, Op, Reduction};
use crate::interval::Interval;
use crate::kernel::{BlockId, CHUNK_VECTORS, ScalarOp, Test, Value};
use crate::plan::LONG_ROW;

const COPIES: i64 = CHUNK_VECTORS as i64;

/// What a vector loop runs over.
pub enum Job<'a> {
    Cells,
    Rounds {
        repeat: &'a Loop,
        reductions: Vec<Reduction>,
        shapes: Vec<Passed>,
        /// The counter in terms of the loop's index.
        counter: Affine,
    },
}

/// Indexes for which every peeled guard has one outcome.
#[derive(Clone)]
pub struct Segment {
    pub start: Value,
    pub end: Value,
    /// The values of a reduction's carries at the start.
    pub carried: Vec<Value>,
    /// The scalar loop. It takes a first index, one to stop before, and the carries.
    pub rest: BlockId,
}

impl Segment {
    pub fn scalar_until(&self, start: Value, end: Value) -> Vec<Value> {
        [&[start, end], &self.carried[..]].concat()
    }
}

/// How a vector loop steps.
struct Gait {
    /// The indexes in a full chunk. If it isn't a whole number of vectors, the last two overlap.
    span: i64,
    /// The indexes that a single vector settles. Its other lanes read cells that aren't ready.
    advance: i64,
    /// Whether an index may be visited twice, which saves a scalar tail.
    overlaps: bool,
    aligns: bool,
}

impl<'a> Job<'a> {
    fn body(&self, cells: &'a Block) -> &'a Block {
        match self {
            Self::Cells => cells,
            Self::Rounds { repeat, .. } => &repeat.body,
        }
    }
}

impl Emitter<'_> {
    pub(super) fn sweep_rounds(&mut self, repeat: &Loop) -> Emitted<()> {
        let shapes = self.carry_shapes(repeat);
        let mut initial = self.pack(&shapes, repeat.carries.iter().map(|carry| carry.initial))?;
        let (job, mut bounds) = self.rounds(repeat)?;
        if self.plan.layout.stage_width.is_some() {
            (bounds.0, initial[0]) = self.last_stage(repeat, &job, initial[0])?;
        }
        let last = self.sweep(&job, bounds, &initial)?;
        self.finish_loop(repeat, &shapes, &last)
    }

    /// The reduction of each carry, if its terms may be taken in any order and in any groups.
    pub(super) fn reductions(&self, repeat: &Loop) -> Emitted<Vec<Reduction>> {
        let mut reductions = self.formula.reductions(repeat).ok_or(Unfit)?;
        for (reduction, carry) in reductions.iter_mut().zip(&repeat.carries) {
            let range = self.range(carry.current);
            let residues = |modulus: i64| Interval::new(0, (modulus - 1).into());
            if let Some(early) = self
                .encoding
                .early
                .as_ref()
                .filter(|early| early.nodes[carry.current])
            {
                ensure(residues(early.modulus).within(range.ints))?;
                reduction.modulus = Some(early.modulus);
            } else {
                ensure(
                    reduction
                        .modulus
                        .is_none_or(|modulus| range.ints == residues(modulus)),
                )?;
            }
            // The lanes' shares are combined with no regard for integer infinities.
            let saturates = range.is_infinite() && !self.is_float(carry.current);
            ensure(!saturates || matches!(reduction.op, Op::Min | Op::Max))?;
            ensure(!range.real && reduction.modulus.is_none_or(|modulus| modulus < 1 << 40))?;
        }
        Ok(reductions)
    }

    /// The job of a loop that only reduces, and the range of its index.
    pub(super) fn rounds<'r>(&mut self, repeat: &'r Loop) -> Emitted<(Job<'r>, (Value, Value))> {
        let reductions = self.reductions(repeat)?;
        let bounds = (self.kernel.int(0), self.scalar(repeat.count)?);
        // The rounds may run in any order, so they take the one that reads the table forwards.
        let column = &self.plan.order.coordinates[self.plan.order.depth() - 1];
        let callees = self
            .survey
            .sites
            .iter()
            .filter_map(|site| column.substitute(&site.arguments));
        let backwards = callees
            .map(|callee| callee.coefficient(repeat.counter).signum())
            .sum::<i64>()
            < 0;
        let counter = if backwards {
            Affine::of(bounds.1, &self.kernel)
                .plus(-1)
                .add(-1, &Affine::index())
        } else {
            Affine::index()
        };
        let job = Job::Rounds {
            repeat,
            reductions,
            shapes: self.carry_shapes(repeat),
            counter,
        };
        Ok((job, bounds))
    }

    /// Covers a range of indexes, a segment at a time.
    pub(super) fn sweep(
        &mut self,
        job: &Job,
        (start, end): (Value, Value),
        carried: &[Value],
    ) -> Emitted<Vec<Value>> {
        let (done, rest) = (self.kernel.block(), self.kernel.block());
        self.kernel.enter();
        let (header, parameters) = self.kernel.enter_loop(&[&[start], carried].concat());
        let segment = Segment {
            start: parameters[0],
            end,
            carried: parameters[1..].to_vec(),
            rest,
        };
        self.kernel.jump_if(
            Test::Less(segment.start, end),
            false,
            done,
            &segment.carried,
        );

        let (general, mut spare) = (self.kernel.block(), SPARE_LOOPS);
        self.vector_loops(job, segment, Some(general), &mut spare)?;
        if spare == 0 {
            let parameters = self
                .kernel
                .begin(general, &[&[start, end], carried].concat());
            let segment = Segment {
                start: parameters[0],
                end: parameters[1],
                carried: parameters[2..].to_vec(),
                rest,
            };
            self.vector_loops(job, segment, None, &mut spare)?;
        }

        self.kernel.enter_barrier();
        let parameters = self.kernel.begin(rest, &[&[start, end], carried].concat());
        let next = self.counted(
            (parameters[0], parameters[1]),
            &parameters[2..],
            &mut |this, index, current, exit| match job {
                Job::Cells => this
                    .within(Affine::of(index, &this.kernel), Self::cell)
                    .map(|()| Some(Vec::new())),
                Job::Rounds {
                    repeat,
                    shapes,
                    counter,
                    ..
                } => {
                    this.set(repeat.counter, Val::Int(counter.at(index, &this.kernel)))?;
                    this.unpack(shapes, current)?;
                    this.round(repeat, shapes, exit)
                }
            },
        )?;
        self.kernel
            .jump(header, &[&parameters[1..2], &next[..]].concat());
        (0..3).for_each(|_| self.kernel.leave());
        Ok(self.kernel.begin(done, carried))
    }

    /// Emits the vector loops for the segment that starts a range, with or without peeling.
    fn vector_loops(
        &mut self,
        job: &Job,
        segment: Segment,
        general: Option<BlockId>,
        spare: &mut usize,
    ) -> Emitted<()> {
        self.kernel.enter_barrier();
        let last_vector = Affine::of(segment.end, &self.kernel)
            .plus(-self.width())
            .emit(&mut self.kernel);
        self.kernel.jump_if(
            Test::Less(last_vector, segment.start),
            true,
            segment.rest,
            &segment.scalar_until(segment.start, segment.end),
        );
        let body = job.body(&self.formula.body);
        let (formula, values) = (self.formula, &mut self.values);
        body.visit(&mut |step| formula.flows(step, &mut |_, defined| values[defined] = None));
        let way = Way {
            pending: body.steps.iter().rev().map(Item::Step).collect(),
            kept: Vec::new(),
            segment,
            general,
        };
        match job {
            Job::Cells => self.within(Affine::index(), |this| {
                this.bind_parameters()?;
                this.peel(job, way, spare)
            })?,
            Job::Rounds {
                repeat, counter, ..
            } => {
                repeat
                    .carries
                    .iter()
                    .for_each(|carry| self.values[carry.current] = None);
                self.set(repeat.counter, Val::Int(counter.clone()))?;
                self.peel(job, way, spare)?;
            }
        }
        self.kernel.leave();
        Ok(())
    }

    fn gait(&self, job: &Job, kept: &[Item]) -> Gait {
        let width = self.width();
        let Job::Rounds { reductions, .. } = job else {
            let (order, reach) = (&self.plan.order, self.plan.reach);
            let row = order.extents[order.depth() - 1];
            let span = if kept.is_empty() && row < LONG_ROW * width {
                width
            } else {
                (COPIES * width).min(reach).min(row).max(width)
            };
            let span = if self.is_packed() || self.plan.layout.is_in_place {
                span / width * width
            } else {
                span
            };
            let aligns = row >= LONG_ROW * width && span % width == 0 && reach >= width;
            return Gait {
                span,
                advance: width.min(reach),
                overlaps: reach >= width,
                aligns,
            };
        };
        let overlaps = reductions
            .iter()
            .all(|reduction| !matches!(reduction.op, Op::Add | Op::Xor));
        Gait {
            span: (COPIES / reductions.len().max(1) as i64).max(1) * width,
            advance: width,
            overlaps,
            aligns: false,
        }
    }

    /// Emits the loops of one segment: full chunks where they fit, and single vectors around them.
    pub(super) fn segment_loops(
        &mut self,
        job: &Job,
        kept: &[Item],
        segment: &Segment,
    ) -> Emitted<()> {
        self.skip_copy(kept, segment);
        let (gait, width) = (self.gait(job, kept), self.width());
        let whole_end = if self.is_packed() {
            self.whole_bytes(segment)
        } else {
            segment.end
        };
        let end = Affine::of(whole_end, &self.kernel);
        let last_vector = end.plus(-width).emit(&mut self.kernel);
        self.kernel.jump_if(
            Test::Less(last_vector, segment.start),
            true,
            segment.rest,
            &segment.scalar_until(segment.start, segment.end),
        );
        let initial = [
            vec![segment.start],
            self.initial_tallies(job, segment, (gait.span + width - 1) / width)?,
        ]
        .concat();
        let (single, finish) = (self.kernel.block(), self.kernel.block());
        self.kernel.enter();
        let (header, state) = self.kernel.enter_loop(&initial);
        if gait.span > width {
            self.kernel.enter();
            let last_chunk = end.plus(-gait.span).emit(&mut self.kernel);
            self.kernel
                .jump_if(Test::Less(last_chunk, state[0]), true, single, &state);
            if gait.aligns {
                let test = Test::Equal(
                    self.kernel.immediate(ScalarOp::And, state[0], width - 1),
                    self.kernel.int(0),
                );
                self.kernel.jump_if(test, false, single, &state);
            }
            let (chunks, state) = self.kernel.enter_loop(&state);
            if let Some(tallies) =
                self.chunk_or_bail(job, kept, (state[0], gait.span, None), &state, single)?
            {
                let next = [
                    vec![self.kernel.immediate(ScalarOp::Add, state[0], gait.span)],
                    tallies,
                ]
                .concat();
                self.kernel
                    .jump_if(Test::Less(last_chunk, next[0]), false, chunks, &next);
                self.kernel.jump(single, &next);
            }
            (0..2).for_each(|_| self.kernel.leave());
        } else {
            self.kernel.jump(single, &state);
        }

        let state = self.kernel.begin(single, &initial);
        let (test, outcome) = if gait.overlaps {
            (Test::Less(state[0], whole_end), false)
        } else {
            (Test::Less(last_vector, state[0]), true)
        };
        self.kernel.jump_if(test, outcome, finish, &state);
        let index = self.kernel.min(state[0], last_vector);
        let mut next = self.kernel.immediate(ScalarOp::Add, index, gait.advance);
        if gait.aligns {
            let aligned = self.kernel.immediate(ScalarOp::And, next, -width);
            next = self
                .kernel
                .select(Test::Less(index, last_vector), aligned, next);
        }
        let stored = self.plan.layout.is_in_place.then_some((state[0], next));
        if let Some(tallies) =
            self.chunk_or_bail(job, kept, (index, width, stored), &state, finish)?
        {
            self.kernel.jump(header, &[vec![next], tallies].concat());
        }
        (0..2).for_each(|_| self.kernel.leave());

        let state = self.kernel.begin(finish, &initial);
        let carried = self.settle(job, segment, &state[1..])?;
        let one_vector = self.kernel.immediate(ScalarOp::Add, state[0], width);
        let until = self.kernel.min(one_vector, segment.end);
        self.kernel
            .jump(segment.rest, &[vec![state[0], until], carried].concat());
        Ok(())
    }

    /// Leaves packed cells to the scalar code up to a byte boundary, and gives the last boundary.
    fn whole_bytes(&mut self, segment: &Segment) -> Value {
        let rounded_up = self.kernel.immediate(ScalarOp::Add, segment.start, 7);
        let boundary = self.kernel.immediate(ScalarOp::And, rounded_up, -8);
        let until = self.kernel.min(boundary, segment.end);
        self.kernel.jump_if(
            Test::Less(segment.start, boundary),
            true,
            segment.rest,
            &segment.scalar_until(segment.start, until),
        );
        self.kernel.immediate(ScalarOp::And, segment.end, -8)
    }

    /// Emits a chunk, and gives the tallies after it. If it bails, it passes on `state` unchanged,
    /// or in place the state after the vectors that it has stored.
    fn chunk_or_bail(
        &mut self,
        job: &Job,
        kept: &[Item],
        (index, span, stored): (Value, i64, Option<(Value, Value)>),
        state: &[Value],
        target: BlockId,
    ) -> Emitted<Option<Vec<Value>>> {
        let (mut bail, width) = (self.kernel.detour(target, state), self.width());
        let offsets: SmallVec<[i64; 4]> = (0..span)
            .step_by(width as usize)
            .map(|offset| offset.min(span - width))
            .collect();
        // Vectors share the rounds of an inner loop, and floats hide each other's latency. Otherwise
        // each goes alone, to spare registers.
        let has_floats = matches!(job, Job::Cells) && self.encoding.lane.is_float();
        let go_together = has_floats || kept.iter().any(|item| item.has_loop());
        let together = if go_together { CHUNK_VECTORS } else { 1 };
        let groups = offsets.chunks(together).map(SmallVec::from_slice);
        let mut tallies = state[1..].to_vec();
        let mut alive = true;
        for (copy, offsets) in groups.enumerate() {
            if alive && copy > 0 && self.plan.layout.is_in_place {
                let reached = self.kernel.immediate(ScalarOp::Add, index, offsets[0]);
                bail = (self.kernel).detour(target, &[&[reached], &tallies[..]].concat());
            }
            self.chunk = Some(Chunk {
                index,
                offsets,
                span,
                bail,
                stored,
                mask: None,
                is_in_loop: false,
                rounds: 1.0,
                along_row: matches!(job, Job::Cells),
            });
            alive = alive && self.group(job, kept, copy, &mut tallies)?;
        }
        self.chunk = None;
        Ok(alive.then_some(tallies))
    }
}
