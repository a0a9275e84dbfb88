//! Loads from the data and the table, and stores to the table.
//!
//! **Every access stays within its buffer's padding.** The survey proves an offset to be in bounds
//! only for the cells whose path leads to it. A load is *speculative* if it may run for other cells
//! too: under a mask, or hoisted above a step that may fault. Its offset is then clamped to within
//! its *reach* of the buffer, which [`kernel::PADDING`] allows for. A store is never speculative.

use subproblem_recurrence::Array;

use super::{Affine, Emitted, Emitter, Unfit, Val, Vectors, ensure};
use crate::formula::{NodeId, Op};
use crate::kernel::{
    self, Address, Argument, LONGEST_REACH, Lane, ScalarOp, Test, Value, VectorOp,
};
use crate::layout::{Source, View};
use crate::linear::Linear;

/// Elements in memory.
#[derive(Clone, Copy)]
struct Buffer {
    start: Value,
    length: Value,
    lane: Lane,
}

/// A linear form over affine values.
pub fn combine(form: &Linear, values: &[Affine]) -> Affine {
    form.terms.iter().fold(
        Affine::constant(form.constant as i64),
        |sum, &(symbol, factor)| sum.add(factor, &values[symbol]),
    )
}

impl Emitter<'_> {
    fn view(&mut self, view: View) -> Buffer {
        let position = self
            .views
            .iter()
            .position(|other| *other == view)
            .unwrap_or_else(|| {
                self.views.push(view.clone());
                self.views.len() - 1
            });
        let length = self.kernel.int(view.length(self.arrays) as i64);
        Buffer {
            start: self.kernel.argument(Argument::Views, position),
            length,
            lane: view.lane,
        }
    }

    fn cells(&mut self, copy: Argument) -> Buffer {
        Buffer {
            start: self.kernel.argument(copy, 0),
            length: self.kernel.argument(Argument::Length, 0),
            lane: self.encoding.lane,
        }
    }

    /// The address for the chunk's first index, of an access that covers `reach` elements from it,
    /// up or down. If any lane needs the access then it starts within its reach of the buffer, so
    /// clamping changes only an address whose elements nobody uses.
    fn address(&mut self, buffer: Buffer, offset: &Affine, reach: i64) -> Emitted<Address> {
        ensure(reach as usize * buffer.lane.bytes() <= LONGEST_REACH)?;
        let (offset, is_masked) = match &self.chunk {
            Some(chunk) => (offset.at(chunk.index, &self.kernel), chunk.mask.is_some()),
            None => (offset.clone(), false),
        };
        if !is_masked && !self.is_speculative {
            return Ok(offset.address(buffer.start, buffer.lane, &mut self.kernel));
        }
        let raised = offset.plus(reach).emit(&mut self.kernel);
        let limit = (self.kernel).immediate(ScalarOp::Add, buffer.length, 2 * reach);
        let index = (self.kernel).select(Test::Below(raised, limit), raised, limit);
        let address = Address {
            base: buffer.start,
            index: Some(index),
            displacement: 0,
            lane: buffer.lane,
        };
        Ok(address.displaced(-reach))
    }

    /// The elements that an access covers whose offset moves by -1, 0 or 1 with each index.
    fn reach(&self, offset: &Affine) -> Emitted<i64> {
        Ok(match offset.stride {
            0 => 1,
            _ if self.is_packed() => self.chunk()?.span / 8 + 1,
            _ => self.chunk()?.span,
        })
    }

    /// Reads at an offset whose stride is -1, 0 or 1.
    fn read(&mut self, buffer: Buffer, offset: &Affine) -> Emitted<Val> {
        let address = self.address(buffer, offset, self.reach(offset)?)?;
        if offset.stride == 0 && buffer.lane.is_float() {
            return Ok(Val::Float(self.kernel.emit(kernel::Op::LoadSplat(address))));
        }
        if offset.stride == 0 {
            let value = self.kernel.emit(kernel::Op::Load(address));
            self.loaded
                .extend(self.chunk.as_ref().map(|_| (value, address)));
            return Ok(self.int(value));
        }
        ensure(buffer.lane.bytes() == self.encoding.lane.bytes() && !self.is_packed())?;
        let offsets = self.chunk()?.offsets;
        let load = |at: i64| {
            if offset.stride == 1 {
                return self
                    .kernel
                    .emit(kernel::Op::LoadVector(address.displaced(at)));
            }
            let backwards = self.kernel.emit(kernel::Op::LoadVector(
                address.displaced(1 - self.width() - at),
            ));
            self.kernel
                .emit(kernel::Op::Reverse(buffer.lane, backwards))
        };
        Ok(Val::Lanes(offsets.into_iter().map(load).collect()))
    }

    /// Lanes that are off the path may hold any index, so each is kept inside the buffer.
    fn gather(&mut self, buffer: Buffer, indexes: Vectors) -> Emitted<Val> {
        let lane = self.lane(false);
        ensure(lane.bytes() >= 4 && buffer.lane.bytes() == lane.bytes())?;
        let length = self.splat(lane, &Affine::of(buffer.length, &self.kernel));
        let zero = self.filled(lane, 0);
        let gather = |index: Value| {
            let below = self.vector(VectorOp::Less, lane, index, length);
            let negative = self.vector(VectorOp::Less, lane, index, zero);
            let inside = self.vector(VectorOp::AndNot, lane, below, negative);
            let index = self.vector(VectorOp::And, lane, index, inside);
            self.kernel
                .emit(kernel::Op::Gather(buffer.lane, buffer.start, index))
        };
        Ok(Val::Lanes(indexes.into_iter().map(gather).collect()))
    }

    /// Reads an array whose first element has the offset `origin`.
    pub(super) fn load(
        &mut self,
        node: NodeId,
        source: Source,
        offset: NodeId,
        origin: i64,
    ) -> Emitted<Val> {
        let (length, narrowest) = match source.array(self.arrays) {
            Array::Floats(values) => (values.len() as i64, Lane::F64),
            Array::Ints(values) => {
                let magnitude = self.range(node).ints.magnitude();
                let fits = |lane: &Lane| {
                    !lane.is_float()
                        && lane.bytes() >= self.encoding.lane.bytes().min(4)
                        && magnitude <= lane.capacity()
                };
                (
                    values.len() as i64,
                    Lane::ALL.into_iter().find(fits).unwrap_or(Lane::I64),
                )
            }
        };
        let lane = if narrowest.is_float() {
            narrowest
        } else {
            self.lane(false)
        };
        match self.value(offset)? {
            Val::Int(offset) if offset.stride == 0 => {
                let buffer = self.view(View {
                    source,
                    lane: narrowest,
                    stride: 1,
                });
                self.read(buffer, &offset.plus(-origin))
            }
            // A copy that is reversed, or dealt out by the stride, makes the elements adjacent.
            Val::Int(offset) if offset.stride.unsigned_abs() <= length as u64 => {
                let (step, offset) = (offset.stride.abs(), offset.plus(-origin));
                let buffer = self.view(View {
                    source,
                    lane,
                    stride: offset.stride,
                });
                let first = if offset.stride > 0 {
                    offset.base()
                } else {
                    offset.base().scaled(-1).plus(length - 1)
                };
                let round = if step == 1 {
                    first.clone()
                } else {
                    self.scalar_quotient(&first, true, step)
                };
                let hand = first.add(-step, &round);
                self.read(
                    buffer,
                    &round
                        .add((length + step - 1) / step, &hand)
                        .add(1, &Affine::index()),
                )
            }
            _ => {
                ensure(i128::from(length) <= self.lane(false).capacity())?;
                let (buffer, mut indexes) = (
                    self.view(View {
                        source,
                        lane,
                        stride: 1,
                    }),
                    self.vectors(offset, false)?,
                );
                for index in indexes.iter_mut().filter(|_| origin != 0) {
                    let origin = self.filled(self.lane(false), origin);
                    *index = self.vector(VectorOp::Subtract, self.lane(false), *index, origin);
                }
                self.gather(buffer, indexes)
            }
        }
    }

    /// One element of a list of small ints that the kernel brings with it.
    pub(super) fn listed(&mut self, list: &Source, index: Value) -> Emitted<Val> {
        let buffer = self.view(View {
            source: list.clone(),
            lane: Lane::I32,
            stride: 1,
        });
        self.read(buffer, &Affine::of(index, &self.kernel))
    }

    /// The offset of a cell from the first one held.
    fn cell_offset(&mut self, coordinates: &[Affine]) -> Emitted<Affine> {
        let placement = self.kernel.argument(Argument::Placement, 0);
        let layer = match &coordinates[0] {
            layer if coordinates.len() == 1 => {
                return Ok(layer.add(1, &Affine::of(placement, &self.kernel)));
            }
            layer if !self.plan.layout.renumbers_layers() => layer.clone(),
            layer => {
                ensure(layer.stride == 0)?;
                let layer = layer.emit(&mut self.kernel);
                let place = match self.plan.layout.fixed_bits {
                    0 => self.kernel.scalar(ScalarOp::And, layer, placement),
                    bits => self
                        .kernel
                        .immediate(ScalarOp::ShiftRight, layer, bits.into()),
                };
                Affine::of(place, &self.kernel)
            }
        };
        let strides = &self.plan.layout.strides;
        Ok(coordinates
            .iter()
            .zip(strides)
            .skip(1)
            .fold(layer.scaled(strides[0]), |sum, (coordinate, &stride)| {
                sum.add(stride, coordinate)
            }))
    }

    /// The address of the cell being computed, or of the first in its chunk, as a number in a lane of
    /// the cell's size.
    pub(super) fn own_address(&mut self, lane: Lane) -> Emitted<Address> {
        let (cells, position) = (self.cells(Argument::Cells), self.position.clone());
        ensure(lane.bytes() == cells.lane.bytes())?;
        let offset = self.cell_offset(&position)?;
        self.address(Buffer { lane, ..cells }, &offset, self.reach(&offset)?)
    }

    fn mirror_offset(&self, coordinates: &[Affine]) -> Affine {
        coordinates[0].add(self.plan.layout.mirror_stride(), &coordinates[1])
    }

    pub(super) fn call(&mut self, node: NodeId, arguments: &[NodeId]) -> Emitted<Val> {
        let order = &self.plan.order;
        let (mut affine, mut scattered) = (Vec::new(), Vec::new());
        for (at, &argument) in arguments.iter().enumerate() {
            ensure(!self.is_float(argument))?;
            affine.push(if let Val::Int(value) = self.value(argument)? {
                value
            } else {
                scattered.push((at, argument));
                Affine::default()
            });
        }
        let coordinates: Vec<Affine> = order
            .coordinates
            .iter()
            .map(|form| combine(form, &affine))
            .collect();
        self.keep_distance(node, coordinates.last().filter(|_| scattered.is_empty()))?;
        let (cells, offset) = (self.cells(Argument::Cells), self.cell_offset(&coordinates)?);
        let value = if scattered.is_empty() && self.is_packed() {
            let (byte, bit) = self.byte_and_bit(&offset)?;
            let address = self.address(cells, &byte, self.reach(&offset)?)?;
            if offset.stride == 0 {
                self.read_bit(address, bit)
            } else {
                self.read_bits(address, bit)?
            }
        } else if scattered.is_empty() && offset.stride.unsigned_abs() <= 1 {
            self.read(cells, &offset)?
        } else if scattered.is_empty()
            && self.plan.may_mirror()
            && coordinates[0].stride.unsigned_abs() == 1
            && coordinates[1].stride == 0
        {
            self.uses_mirror = true;
            let mirror = self.cells(Argument::Mirror);
            self.read(mirror, &self.mirror_offset(&coordinates))?
        } else {
            self.gathers_cells = true;
            let indexes = self.scattered_offsets(&offset, &scattered)?;
            self.gather(cells, indexes)?
        };
        if self.plan.poisons {
            self.pass_on_poison(&value);
        }
        Ok(value)
    }

    /// Adds to an offset the parts of it that come from arguments held in lanes.
    fn scattered_offsets(
        &mut self,
        offset: &Affine,
        scattered: &[(usize, NodeId)],
    ) -> Emitted<Vectors> {
        let (plan, lane) = (self.plan, self.lane(false));
        let mut indexes = self.spread_out(offset)?;
        for &(parameter, argument) in scattered {
            let factors = || {
                plan.order
                    .coordinates
                    .iter()
                    .map(|form| form.coefficient(parameter))
            };
            ensure(!plan.layout.renumbers_layers() || factors().next() == Some(0))?;
            let factor: i64 = factors()
                .zip(&plan.layout.strides)
                .map(|(factor, stride)| factor * stride)
                .sum();
            let multiplier = self.filled(lane, factor);
            for (index, mut part) in indexes.iter_mut().zip(self.vectors(argument, false)?) {
                if factor != 1 {
                    part = self.lanewise(Op::Multiply, lane, part, multiplier)?;
                }
                *index = self.vector(VectorOp::Add, lane, *index, part);
            }
        }
        Ok(indexes)
    }

    /// Bails if a callee in this row may be among the cells that the chunk has yet to store.
    fn keep_distance(&mut self, node: NodeId, column: Option<&Affine>) -> Emitted<()> {
        let Some(chunk) = self.chunk.clone().filter(|chunk| chunk.along_row) else {
            return Ok(());
        };
        let needed = chunk.span.min(self.plan.reach);
        if self
            .plan
            .order
            .along_row
            .iter()
            .any(|call| call.node == node && call.distance.low < needed.into())
        {
            let distance = Affine::index().add(-1, column.ok_or(Unfit)?);
            ensure(distance.stride == 0)?;
            let test = distance.plus(1 - needed).is_positive(&mut self.kernel);
            self.fail_if(test, false);
        }
        Ok(())
    }

    fn pass_on_poison(&mut self, value: &Val) {
        match *value {
            Val::Float(cell) => {
                let is_number = self.vector(VectorOp::Equal, self.encoding.lane, cell, cell);
                self.fail_if(Test::Any(is_number), false);
            }
            Val::Int(ref cell) => {
                let test = Test::Equal(
                    cell.emit(&mut self.kernel),
                    self.kernel.int(self.encoding.lane.poison()),
                );
                self.fail_if(test, true);
            }
            Val::Lanes(_) => {}
        }
    }

    pub(super) fn store(&mut self, value: &Val) -> Emitted<()> {
        self.skips_mirror |= !self.uses_mirror;
        let position = self.position.clone();
        let mut places = vec![(Argument::Cells, self.cell_offset(&position)?)];
        places.extend(
            self.uses_mirror
                .then(|| (Argument::Mirror, self.mirror_offset(&position))),
        );
        for (copy, offset) in places {
            let (buffer, reach) = (self.cells(copy), self.reach(&offset)?);
            let (offset, bit) = if self.is_packed() {
                self.byte_and_bit(&offset)
                    .map(|(byte, bit)| (byte, Some(bit)))?
            } else {
                (offset, None)
            };
            let address = self.address(buffer, &offset, reach)?;
            let stores = match value {
                Val::Int(value) => {
                    let value = value.emit(&mut self.kernel);
                    vec![kernel::Op::Store(
                        address,
                        bit.map_or(value, |bit| self.with_bit(address, bit, value)),
                    )]
                }
                Val::Float(value) => vec![kernel::Op::StoreFirst(address, *value)],
                Val::Lanes(vectors) => {
                    let offsets = self.chunk()?.offsets;
                    vectors
                        .iter()
                        .zip(offsets)
                        .map(|(&vector, at)| {
                            kernel::Op::StoreVector(
                                address.displaced(if bit.is_some() { at / 8 } else { at }),
                                vector,
                            )
                        })
                        .collect()
                }
            };
            stores
                .into_iter()
                .for_each(|store| _ = self.kernel.emit(store));
        }
        Ok(())
    }
}
