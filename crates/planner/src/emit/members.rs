//! Loops that act only on the members of a set held as bits, or only on those outside it.
//!
//! Such a loop tests one bit of a mask in each round, which a processor predicts badly. **A round
//! that fails the test changes nothing and can't fault**, so the kernel goes from one member
//! straight to the next.

use rustc_hash::FxHashMap;

use super::loops::Round;
use super::{Emitted, Emitter};
use crate::formula::{Block, Branch, Loop, Node, NodeId, Op, Step};
use crate::kernel::{self, ScalarOp, Test, Value};

/// The rounds of a loop that do anything.
#[derive(Clone, Copy)]
pub struct Members {
    mask: NodeId,
    /// The bit that the first round tests.
    first_bit: i64,
    /// The label of the test, and its outcome in those rounds: true if their bits are clear.
    pub test: (NodeId, bool),
}

impl<'a> Emitter<'a> {
    pub(super) fn members(&self, repeat: &Loop) -> Option<Members> {
        let mut found = None;
        repeat.body.visit(&mut |step| {
            if let Step::Branch(branch) = step {
                found = found.or_else(|| self.members_by(repeat, branch));
            }
        });
        found
    }

    fn members_by(&self, repeat: &Loop, branch: &Branch) -> Option<Members> {
        let (mask, position) = self.tested_bit(branch.condition)?;
        let first_bit = match self.formula.nodes[position] {
            _ if position == repeat.counter => 0,
            Node::Binary(Op::Add, counter, first) if counter == repeat.counter => {
                self.formula.int(first)?
            }
            _ => return None,
        };
        let last_bit = self.survey.bounds[repeat.counter].high + i128::from(first_bit);
        let is_in_word = first_bit >= 0 && last_bit < (i64::BITS - 1).into();
        (is_in_word && mask < repeat.counter && self.is_uniform(mask)).then_some(())?;
        let currents: Vec<NodeId> = repeat.carries.iter().map(|carry| carry.current).collect();
        let idle = [false, true].into_iter().find(|&outcome| {
            self.idle_results(&repeat.body, (branch.label, outcome))
                .as_ref()
                == Some(&currents)
        })?;
        Some(Members {
            mask,
            first_bit,
            test: (branch.label, !idle),
        })
    }

    /// The nodes that a block gives when one test has an outcome, if it then makes no call and can't
    /// fault. A merge stands for itself unless each way gives it the same node.
    fn idle_results(&self, block: &Block, test: (NodeId, bool)) -> Option<Vec<NodeId>> {
        let mut sources = FxHashMap::default();
        for step in &block.steps {
            let Step::Branch(branch) = step else {
                let has_effect = self.may_fault(step) || self.formula.makes_call(step);
                (!has_effect).then_some(())?;
                continue;
            };
            let known = (branch.label == test.0).then_some(test.1);
            let known = known.or(self.survey.outcomes[branch.label]);
            let arm = |outcome: bool| self.idle_results(&branch.arms[usize::from(outcome)], test);
            let no = arm(known.unwrap_or(false))?;
            let yes = known.map_or_else(|| arm(true), |_| Some(no.clone()))?;
            for ((&merge, no), yes) in branch.merges.iter().zip(no).zip(yes) {
                let [no, yes] = [no, yes].map(|node| *sources.get(&node).unwrap_or(&node));
                sources.insert(merge, if no == yes { no } else { merge });
            }
        }
        let source = |node: &NodeId| *sources.get(node).unwrap_or(node);
        Some(block.results.iter().map(source).collect())
    }

    /// The mask and the position, if a condition says that one bit of the mask is clear.
    fn tested_bit(&self, condition: NodeId) -> Option<(NodeId, NodeId)> {
        let formula = self.formula;
        let (Op::Equal, tested, zero) = formula.comparison(condition) else {
            return None;
        };
        let (Node::Binary(Op::And, a, b), Some(0)) = (&formula.nodes[tested], formula.int(zero))
        else {
            return None;
        };
        let is_one = |node: NodeId| formula.int(node) == Some(1);
        [(*a, *b), (*b, *a)]
            .into_iter()
            .find_map(|(shifted, other)| match formula.nodes[shifted] {
                Node::Binary(Op::ShiftLeft, one, position) if is_one(one) => {
                    Some((other, position))
                }
                Node::Binary(Op::ShiftRight, mask, position) if is_one(other) => {
                    Some((mask, position))
                }
                _ => None,
            })
    }

    /// Runs `round` for each member below `count`, in order.
    pub(super) fn each_member(
        &mut self,
        members: Members,
        count: Value,
        carried: &[Value],
        round: &mut Round<'_, 'a>,
    ) -> Emitted<Vec<Value>> {
        let mask = self.scalar(members.mask)?;
        let kernel = &mut self.kernel;
        let (zero, all) = (kernel.int(0), kernel.int(-1));
        let mask = kernel.immediate(ScalarOp::ShiftRight, mask, members.first_bit);
        let mask = kernel.scalar(ScalarOp::Xor, mask, if members.test.1 { all } else { zero });
        let count = kernel.max(count, zero);
        let beyond = kernel.scalar(ScalarOp::ShiftLeft, all, count);
        let within = kernel.scalar(ScalarOp::Xor, beyond, all);
        let bits = kernel.scalar(ScalarOp::And, mask, within);

        let exit = kernel.block();
        kernel.enter();
        kernel.jump_if(Test::Equal(bits, zero), true, exit, carried);
        let (header, parameters) = kernel.enter_loop(&[&[bits], carried].concat());
        let less_one = kernel.immediate(ScalarOp::Add, parameters[0], -1);
        let rest = kernel.scalar(ScalarOp::And, parameters[0], less_one);
        let below_lowest = kernel.scalar(ScalarOp::Xor, less_one, rest);
        let index = kernel.emit(kernel::Op::BitCount(below_lowest));
        self.assumed.push(members.test);
        let next = round(self, index, &parameters[1..], exit)?;
        self.assumed.pop();
        if let Some(next) = next {
            let arguments = [&[rest], &next[..]].concat();
            (self.kernel).jump_if(Test::Equal(rest, zero), false, header, &arguments);
            self.kernel.jump(exit, &next);
        }
        self.kernel.leave();
        self.kernel.leave();
        Ok(self.kernel.begin(exit, carried))
    }
}
