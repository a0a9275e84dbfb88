//! Translates a `for` loop, by unrolling it or into a loop with carried values.

use subproblem_recurrence::{Expr, FunctionId, Local, Statement, Type};

use super::super::builder::{Builder, Built, Slots, Typed};
use super::super::{Block, Carry, Loop, Node, NodeId, Op, Step};
use super::{Extra, Place, contains, slot};
use crate::Construct;

impl Builder<'_> {
    /// The length of a range, or less than zero.
    pub(super) fn rounds(&mut self, start: NodeId, stop: NodeId, step: i64) -> Built<NodeId> {
        let stride = step.checked_abs().ok_or(Construct::LargeStep)?;
        let span = if step > 0 {
            self.binary(Op::Subtract, stop, start)
        } else {
            self.binary(Op::Subtract, start, stop)
        };
        let (slack, stride) = (self.int(stride - 1), self.int(stride));
        let padded = self.binary(Op::Add, span, slack);
        Ok(self.binary(Op::FloorDivide, padded, stride))
    }

    pub(super) fn for_loop(
        &mut self,
        (counter, start, stop, step): (Local, &Expr, &Expr, i64),
        body: &[Statement],
        mut slots: Slots,
        place: Place,
    ) -> Built<Slots> {
        let (start, stop) = (self.integer(start, &slots)?, self.integer(stop, &slots)?);
        let (mut count, step) = (self.rounds(start, stop, step)?, self.int(step));
        // A count may be negative, and the survey sees more without the clamp.
        if let Node::Binary(Op::Max, unclamped, zero) = self.formula.nodes[count]
            && self.formula.int(zero) == Some(0)
        {
            count = unclamped;
        }

        let stopped = slot(&slots, Extra::Stopped);
        let outer = slots[stopped];
        self.set(&mut slots, Extra::Stopped, 0, Type::BOOL);
        let round = |this: &mut Self, index: NodeId, mut slots: Slots| {
            let origin = (FunctionId(this.function), counter);
            this.formula.origins.push((index, origin));
            let offset = this.binary(Op::Multiply, index, step);
            slots[counter.0] = Some(Typed {
                node: this.binary(Op::Add, start, offset),
                kind: Type::INT,
            });
            this.alone(
                body,
                slots,
                Place {
                    in_loop: true,
                    ..place
                },
            )
        };
        let innermost = !contains(body, &|statement, _| {
            matches!(statement, Statement::For { .. })
        });
        match self.formula.int(count) {
            Some(count) if count <= 0 || (count <= self.most_unrolled && innermost) => {
                for index in 0..count {
                    let (index, done) = (self.int(index), slots[stopped].expect("set above").node);
                    slots = self.branch(done, &mut |this, done| {
                        if done {
                            Ok(slots.clone())
                        } else {
                            round(this, index, slots.clone())
                        }
                    })?;
                }
            }
            _ => slots = self.repeat(count, slots, &round)?,
        }
        slots[stopped] = outer;
        slots[counter.0] = None;
        Ok(slots)
    }

    /// Builds a loop, again and again until it is known which slots it changes and to what types.
    fn repeat(
        &mut self,
        count: NodeId,
        mut slots: Slots,
        round: &dyn Fn(&mut Self, NodeId, Slots) -> Built<Slots>,
    ) -> Built<Slots> {
        let mut carried: Vec<Option<(Type, bool)>> = vec![None; slots.len()];
        loop {
            let size = self.formula.nodes.len();
            let counter = self.push(Node::Bound, true);
            let current: Slots = (slots.iter().zip(&carried))
                .map(|(&value, carried)| {
                    carried
                        .map(|(kind, integral)| Typed {
                            node: self.push(Node::Bound, integral),
                            kind,
                        })
                        .or(value)
                })
                .collect();
            let (steps, next) = self.nested(|this| round(this, counter, current.clone()))?;
            let mut stable = true;
            for (at, (before, after)) in current.iter().zip(&next).enumerate() {
                let Some(before) = before else { continue };
                let after = after.ok_or(Construct::SharedCounter)?;
                let integral =
                    self.formula.integral[before.node] && self.formula.integral[after.node];
                let needed = (after != *before)
                    .then_some((before.kind | after.kind, integral))
                    .or(carried[at]);
                stable &= std::mem::replace(&mut carried[at], needed) == needed;
            }
            if !stable {
                self.formula.nodes.truncate(size);
                self.formula.integral.truncate(size);
                continue;
            }
            let mut repeat = Loop {
                count,
                counter,
                carries: Vec::new(),
                body: Block {
                    steps,
                    results: Vec::new(),
                },
                stop: None,
            };
            for at in 0..slots.len() {
                let (Some((kind, integral)), Some(initial), Some(current), Some(next)) =
                    (carried[at], slots[at], current[at], next[at])
                else {
                    continue;
                };
                if at == slot(&slots, Extra::Stopped) {
                    repeat.stop = Some(repeat.carries.len());
                }
                let last = self.push(Node::Bound, integral);
                repeat.carries.push(Carry {
                    initial: initial.node,
                    current: current.node,
                    last,
                });
                repeat.body.results.push(next.node);
                slots[at] = Some(Typed { node: last, kind });
            }
            self.steps.push(Step::Loop(repeat));
            return Ok(slots);
        }
    }
}
