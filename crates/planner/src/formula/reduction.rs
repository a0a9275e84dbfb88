//! Recognises loops whose rounds can run in any order, and sums that matter only modulo a number.

use super::{Formula, Loop, Node, NodeId, Op, Step, close};

/// How a loop's carry takes in one term after another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reduction {
    /// `Add`, `Min`, `Max`, `And`, `Or` or `Xor`.
    pub op: Op,
    /// The modulus that a sum is reduced by along the way.
    pub modulus: Option<i64>,
}

impl Formula {
    /// The reduction of each carry, if the loop does nothing else with any of them.
    pub(crate) fn reductions(&self, repeat: &Loop) -> Option<Vec<Reduction>> {
        if repeat.stop.is_some()
            || repeat
                .body
                .steps
                .iter()
                .any(|step| step.any(|step| matches!(step, Step::Loop(_))))
        {
            return None;
        }
        (0..repeat.carries.len())
            .map(|carry| self.reduction(repeat, carry))
            .collect()
    }

    fn reduction(&self, repeat: &Loop, carry: usize) -> Option<Reduction> {
        let mut chain = vec![false; self.nodes.len()];
        chain[repeat.carries[carry].current] = true;
        self.spread(&repeat.body.steps, &mut chain);
        let (mut ops, mut moduli) = (Vec::new(), Vec::new());
        let mut valid = repeat
            .body
            .results
            .iter()
            .enumerate()
            .all(|(at, &next)| chain[next] == (at == carry));
        repeat.body.visit(&mut |step| match step {
            Step::Let(node) if chain[*node] => match self.nodes[*node] {
                Node::Binary(Op::Subtract, _, b) if !chain[b] => ops.push(Op::Add),
                Node::Binary(Op::Remainder, _, b) if self.int(b).is_some() => {
                    moduli.extend(self.int(b))
                }
                Node::Binary(
                    op @ (Op::Add | Op::Min | Op::Max | Op::And | Op::Or | Op::Xor),
                    a,
                    b,
                ) if chain[a] != chain[b] => ops.push(op),
                _ => valid = false,
            },
            Step::Branch(branch) => {
                let [no, yes] = &branch.arms;
                valid &= no
                    .results
                    .iter()
                    .zip(&yes.results)
                    .all(|(&no, &yes)| chain[no] == chain[yes]);
            }
            _ => {}
        });
        let reduction = Reduction {
            op: *ops.first()?,
            modulus: moduli.first().copied(),
        };
        valid &= ops.iter().all(|&op| op == reduction.op)
            && moduli
                .iter()
                .all(|&modulus| Some(modulus) == reduction.modulus);
        (valid && (moduli.is_empty() || reduction.op == Op::Add)).then_some(reduction)
    }

    /// Whether calls only set bits of a mask, if `on`, or else only clear them.
    pub(crate) fn only_turns_bits(&self, parameter: NodeId, on: bool) -> bool {
        let turns = |argument: NodeId| match self.nodes[argument] {
            Node::Binary(Op::SetBit | Op::Or, mask, _) => on && mask == parameter,
            Node::Binary(Op::ClearBit | Op::And, mask, _) => !on && mask == parameter,
            _ => argument == parameter,
        };
        let does_more = |step: &Step| {
            matches!(step, Step::Let(node)
                if matches!(&self.nodes[*node], Node::Call(arguments) if !turns(arguments[parameter])))
        };
        !self.body.steps.iter().any(|step| step.any(does_more))
    }

    /// How many low bits of a mask stay as they are in `root`, because calls only set bits of it and
    /// these are set, or only clear bits and these are clear.
    pub(crate) fn fixed_bits(&self, parameter: NodeId, root: i64) -> u32 {
        let fixed = match [true, false].map(|on| self.only_turns_bits(parameter, on)) {
            [true, false] => root.trailing_ones(),
            [false, true] => root.trailing_zeros(),
            _ => 0,
        };
        if fixed < 16 { fixed } else { 0 }
    }

    fn modulus_at(&self, node: NodeId) -> Option<i64> {
        match self.nodes[node] {
            Node::Binary(Op::Remainder, _, modulus) => self.int(modulus),
            _ => None,
        }
    }

    /// The largest constant that anything is reduced by.
    pub(crate) fn modulus(&self) -> Option<i64> {
        (0..self.nodes.len())
            .filter_map(|node| self.modulus_at(node))
            .max()
    }

    /// The largest constant that the value of a call is reduced by.
    pub(crate) fn modulus_of_calls(&self) -> Option<i64> {
        let from_call = self.call_dependents();
        (0..self.nodes.len())
            .filter(|&node| from_call[node])
            .filter_map(|node| self.modulus_at(node))
            .max()
    }

    /// The modulus, and the sums and products of calls that are used only modulo it.
    pub(crate) fn modular_nodes(&self) -> Option<(i64, Vec<bool>)> {
        let from_call = self.call_dependents();
        let modulus = self.modulus_of_calls()?;
        let modulus_of = |node: NodeId| self.modulus_at(node);
        let is_ring_op = |node: NodeId| {
            matches!(
                self.nodes[node],
                Node::Binary(Op::Add | Op::Subtract | Op::Multiply, ..)
            )
        };
        let mut exact = vec![false; self.nodes.len()];
        exact[self.body.results[0]] = true;
        let mut needs = Vec::new();
        self.body.visit(&mut |step| {
            self.flows(step, &mut |from, to| {
                if is_ring_op(to) || self.nodes[to] == Node::Bound {
                    needs.push((to, from));
                } else if modulus_of(to) != Some(modulus) {
                    exact[from] = true;
                }
            });
            if let Step::Loop(repeat) = step {
                exact[repeat.count] = true;
            }
        });
        close(&needs, &mut exact);
        Some((
            modulus,
            (0..self.nodes.len())
                .map(|node| {
                    (is_ring_op(node) || self.nodes[node] == Node::Bound)
                        && from_call[node]
                        && !exact[node]
                })
                .collect(),
        ))
    }
}
