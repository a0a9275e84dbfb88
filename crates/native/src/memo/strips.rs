//! Runs the kernel of a [`Strip`] on the rounds that it may have.
//!
//! **Memory safety rests on [`Window`].** A kernel checks no subscript. It is given only whole
//! vectors of rounds in which every access is within an object of the kernel's format.

use smallvec::SmallVec;
use subproblem_planner::Tuning;
use subproblem_planner::kernel::Lane;
use subproblem_planner::strips::{Fold, Strip, Uniform, Usage};
use subproblem_recurrence::{Heap, Number};

use super::word::Tagged;
use crate::backend::{Runnable, Untranslated};

/// Counters and offsets are smaller than this, so that a kernel's sums of them can't overflow.
const SMALL: i64 = 1 << 40;
/// A kernel that stops within this many vectors is not tried again for a while.
const POOR_PROGRESS: i64 = 4;
/// The fewest rounds that it then waits for.
const RESPITE: i64 = 128;

/// A strip with its machine code.
pub struct StripCode {
    strip: Strip,
    kernels: Vec<Runnable>,
    /// The rounds in a vector.
    width: i64,
}

/// What a turn of a strip has done.
struct Turn {
    /// The rounds that the kernel ran.
    rounds: i64,
    /// The rounds, from the same start, after which it should have another turn.
    pause: i64,
}

/// The next rounds that a kernel may run, or how many the scalar loop must run first.
type Window = Result<i64, i64>;

/// Where an access is in the next round, and which way it moves.
#[derive(Clone, Copy)]
struct Cursor {
    handle: usize,
    position: i64,
    direction: i64,
    usage: Usage,
}

impl StripCode {
    pub fn new(mut strip: Strip, tuning: Tuning) -> Result<Self, Untranslated> {
        let width = (strip.kernels[0].vector_bytes / strip.lane.bytes()) as i64;
        let kernels = std::mem::take(&mut strip.kernels).into_iter();
        let kernels = kernels.map(|kernel| Runnable::new(kernel, tuning));
        Ok(Self {
            kernels: kernels.collect::<Result<_, _>>()?,
            strip,
            width,
        })
    }

    /// Runs what it can, and replaces the operands by the results. Gives the rounds that it ran.
    pub fn run(&self, heap: &mut Heap, operands: &mut [Tagged]) -> Option<i64> {
        let (next, step) = (operands[0].bits, self.strip.step);
        let left = operands[1].bits.checked_sub(next)?.checked_mul(step)?;
        let mut results: SmallVec<[Option<Number>; 4]> =
            SmallVec::from_elem(None, self.strip.reductions.len());
        let (mut slots, mut cursors) = ([0; Strip::SLOTS], SmallVec::new());
        let turn = match self.prepare(heap, operands, left, &mut slots, &mut cursors) {
            Ok(rounds) => {
                let done = self.run_kernels(next, rounds, &mut slots, &mut results)?;
                for cursor in cursors
                    .iter()
                    .filter(|cursor| cursor.usage == Usage::Append)
                {
                    heap.lengthen(cursor.handle, done as usize);
                }
                let pause = match () {
                    () if rounds - done < self.width => rounds + 1,
                    () if done >= POOR_PROGRESS * self.width => done + self.width,
                    () => done + RESPITE.max(left / 4),
                };
                Turn {
                    rounds: done,
                    pause,
                }
            }
            Err(pause) => Turn { rounds: 0, pause },
        };
        operands[0] = Number::Int(next + step * turn.rounds).into();
        operands[1] = Number::Int(next + step * turn.pause.min(left)).into();
        for (index, result) in results.into_iter().enumerate() {
            operands[2 + 2 * index] = Number::Bool(result.is_some()).into();
            operands[3 + 2 * index] = result.unwrap_or(Number::Int(0)).into();
        }
        Some(turn.rounds)
    }

    /// Finds the rounds that a kernel may run, and fills its slots and the accesses' cursors.
    fn prepare(
        &self,
        heap: &mut Heap,
        operands: &[Tagged],
        left: i64,
        slots: &mut [i64; Strip::SLOTS],
        cursors: &mut SmallVec<[Cursor; 8]>,
    ) -> Window {
        let (strip, next) = (&self.strip, operands[0].bits);
        let is_small = |int: i64| (-SMALL..SMALL).contains(&int);
        if !is_small(next) || !is_small(left) {
            return Err(left);
        }
        let (accesses, uniforms) = operands[2..].split_at(2 * strip.accesses.len());
        // The last round is the scalar loop's.
        let (mut first, mut end) = (0, left - 1);
        for (index, (access, operands)) in strip.accesses.iter().zip(accesses.chunks(2)).enumerate()
        {
            let (handle, subscript) = (operands[0].bits as usize, operands[1].bits);
            let is_append = access.usage == Usage::Append;
            if !is_small(subscript) || is_append && heap.reserve(handle, left as usize).is_none() {
                return Err(left);
            }
            let (start, length) = heap.run_of(handle, strip.format).ok_or(left)?;
            let (length, direction) = (length as i64, access.stride * strip.step);
            let position = match subscript + access.stride * next {
                _ if is_append => length,
                position if direction == 0 && position < 0 => position + length,
                position => position,
            };
            let (low, high) = match direction {
                _ if is_append => (0, left),
                1 => (-position, length - position),
                -1 => (position - length + 1, position + 1),
                _ if (0..length).contains(&position) => (0, left),
                _ => return Err(left),
            };
            (first, end) = (first.max(low), end.min(high));
            let origin = (position - access.stride * next) * strip.lane.bytes() as i64;
            slots[Strip::ADDRESSES + index] = (start as i64).wrapping_add(origin);
            cursors.push(Cursor {
                handle,
                position,
                direction,
                usage: access.usage,
            });
        }
        if first > 0 || end < self.width {
            return Err(if end - first < self.width {
                left
            } else {
                first
            });
        }
        let rounds = self.independent(cursors, end, left)?;
        let counters = [next, next + strip.step * rounds];
        let own = &mut slots[Strip::ADDRESSES + cursors.len()..];
        for ((slot, &need), &uniform) in own.iter_mut().zip(&strip.uniforms).zip(uniforms) {
            *slot = self.uniform(need, uniform.into(), counters).ok_or(left)?;
        }
        Ok(rounds)
    }

    /// How many of the next `rounds` give the same if each vector loads before it stores.
    fn independent(&self, cursors: &[Cursor], mut rounds: i64, left: i64) -> Window {
        for (index, store) in cursors.iter().enumerate() {
            let others = cursors.iter().enumerate().filter(|&(position, other)| {
                store.usage == Usage::Store && position != index && other.handle == store.handle
            });
            for (_, other) in others {
                let gap = other.position - store.position;
                let closing = store.direction - other.direction;
                let is_hazard = match (store.direction, other.direction) {
                    (0, 0) => gap == 0,
                    // The other touches now what is stored this many rounds later.
                    _ if closing == 0 => match (other.usage, gap * store.direction) {
                        (Usage::Load, lead) => (1 - self.width..0).contains(&lead),
                        (Usage::LateLoad, lead) => (1 - self.width..=0).contains(&lead),
                        (_, lead) => lead.abs() < self.width,
                    },
                    // They touch no cell in common until they meet.
                    _ if gap * closing >= 0 => {
                        rounds = rounds.min(gap / closing);
                        false
                    }
                    _ => false,
                };
                if is_hazard {
                    return Err(left);
                }
            }
        }
        if rounds < self.width {
            Err(rounds + 1)
        } else {
            Ok(rounds)
        }
    }

    /// The bits of a uniform, if it is what the kernel needs between these counters.
    fn uniform(&self, need: Uniform, number: Number, counters: [i64; 2]) -> Option<i64> {
        const EXACT_FLOATS: i64 = 1 << 53;
        let greatest = self.strip.format.greatest();
        let bound = if self.strip.lane == Lane::F64 {
            EXACT_FLOATS
        } else {
            greatest
        };
        let fits = |int: i64| (1 - bound..bound).contains(&int);
        match (need, number) {
            (Uniform::Required, _) => number.is_truthy().then_some(0),
            (Uniform::Truth, _) => Some(-i64::from(number.is_truthy())),
            (Uniform::Offset(slope, must_fit), _) => number.integer().filter(|start| {
                (-SMALL..SMALL).contains(start)
                    && (!must_fit || counters.iter().all(|counter| fits(start + slope * counter)))
            }),
            (Uniform::Lanes, Number::Float(_)) if self.strip.lane == Lane::F64 => {
                Some(number.bits())
            }
            (Uniform::Lanes, Number::Float(infinity)) => {
                Some(if infinity < 0.0 { !greatest } else { greatest })
            }
            (Uniform::Lanes, _) => Some(number.bits())
                .filter(|&int| fits(int))
                .map(|int| i64::from_le_bytes(self.strip.lane.encode_int(int))),
        }
    }

    /// Runs each kernel from where the one before stopped, and gives the rounds that they ran.
    fn run_kernels(
        &self,
        next: i64,
        rounds: i64,
        slots: &mut [i64; Strip::SLOTS],
        results: &mut [Option<Number>],
    ) -> Option<i64> {
        let step = self.strip.step;
        let first = if step > 0 {
            next
        } else {
            next + 1 - self.width
        };
        slots[Strip::COUNTER] = first;
        slots[Strip::COUNTER + 1] = first + step * (rounds & -self.width);
        for kernel in &self.kernels {
            if slots[Strip::COUNTER] == slots[Strip::COUNTER + 1] {
                break;
            }
            // SAFETY: the slots are as `Strip` says. In the rounds from one counter to the other,
            // `prepare` has found each access to be within an object, whose cells are as large as a
            // lane, and which nothing else is using. The kernel reads and writes nothing else.
            unsafe { kernel.run(slots, &[]) };
            for (index, (&fold, result)) in
                self.strip.reductions.iter().zip(&mut *results).enumerate()
            {
                *result = self.fold(fold, *result, &slots[Strip::accumulator(index)..])?;
            }
        }
        Some((slots[Strip::COUNTER] - first) * step)
    }

    /// Combines a result so far with a vector of int lanes. It faults if a sum overflows.
    fn fold(&self, fold: Fold, so_far: Option<Number>, vector: &[i64]) -> Option<Option<Number>> {
        let greatest = self.strip.format.greatest();
        let lanes = (0..self.width as usize).map(|lane| match self.strip.lane {
            Lane::I32 => i64::from((vector[lane / 2] >> (lane % 2 * 32)) as i32),
            _ => vector[lane],
        });
        let so_far = so_far.map(|number| match number {
            Number::Float(_) if fold == Fold::Min => !greatest,
            Number::Float(_) => greatest,
            _ => number.bits(),
        });
        let mut all = lanes.chain(so_far);
        Some(match fold {
            Fold::Sum => Some(Number::Int(all.try_fold(0, i64::checked_add)?)),
            Fold::Min => all
                .min()
                .filter(|&least| least != greatest)
                .map(|least| match least {
                    _ if least == !greatest => Number::Float(f64::NEG_INFINITY),
                    _ => Number::Int(least),
                }),
            Fold::Max => all
                .max()
                .filter(|&most| most != !greatest)
                .map(|most| match most {
                    _ if most == greatest => Number::Float(f64::INFINITY),
                    _ => Number::Int(most),
                }),
        })
    }
}
