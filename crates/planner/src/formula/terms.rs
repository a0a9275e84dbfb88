//! Questions about a formula's functions of floats.

use subproblem_recurrence::Elementary;

use super::{Formula, Node, NodeId, Unary};

/// The most operations in a term that is tabulated.
const LARGEST_TERM: usize = 64;

impl Formula {
    /// The base, if a node is `base ** 2`.
    pub(crate) fn squared(&self, node: NodeId) -> Option<NodeId> {
        match &self.nodes[node] {
            Node::Apply(Elementary::Power, operands) => {
                (self.nodes[operands[1]].number() == Some(2.0)).then_some(operands[0])
            }
            _ => None,
        }
    }

    /// Whether it makes an int of a float that depends on a call. The survey takes each such int for
    /// a symbol, and no symbol may depend on a cell.
    pub(super) fn rounds_a_cell(&self) -> bool {
        let is_floor = |node: &Node| matches!(node, Node::Unary(Unary::Floor, _));
        self.nodes.iter().any(is_floor)
            && (self.nodes.iter().zip(self.call_dependents()))
                .any(|(node, is_dependent)| is_dependent && is_floor(node))
    }

    /// The one integer that a float is computed from, by way of constants and data alone.
    pub(crate) fn sole_index(&self, node: NodeId) -> Option<NodeId> {
        let (mut index, mut pending) = (None, vec![node]);
        for _ in 0..LARGEST_TERM {
            let Some(node) = pending.pop() else {
                return index;
            };
            let integer = match &self.nodes[node] {
                Node::Int(_) | Node::Float(_) => continue,
                &Node::Load(_, offset) => offset,
                _ if self.integral[node] => node,
                term @ (Node::Binary(..) | Node::Unary(Unary::ToFloat, _) | Node::Apply(..)) => {
                    pending.extend(term.operands());
                    continue;
                }
                _ => return None,
            };
            (*index.get_or_insert(integer) == integer).then_some(())?;
        }
        None
    }
}
