//! Data that is only ever compared with itself needs its order and not its values.

use subproblem_recurrence::{Array, ArrayId};

use crate::formula::{Formula, Node, NodeId, Step};
use crate::kernel::Lane;

/// Sorting costs more than one pass, so long data is ranked only where a loop may read it often.
const LONGEST_RANKED: usize = 1 << 16;
const LONGEST_RANKED_FOR_LOOPS: usize = 1 << 19;

impl Formula {
    /// Replaces such data with its ranks, which fit 16-bit lanes if it has few enough values. Every state of this
    /// formula keeps its value.
    pub fn rank_compared_data(&self, arrays: &mut [Array]) {
        let room = Lane::I16.capacity() as i64;
        let has_loop = |step: &Step| step.any(|inner| matches!(inner, Step::Loop(_)));
        let longest = match self.body.steps.iter().any(has_loop) {
            true => LONGEST_RANKED_FOR_LOOPS,
            false => LONGEST_RANKED,
        };
        for (at, array) in arrays.iter_mut().enumerate() {
            let Array::Ints(values) = array else { continue };
            if values.len() > longest
                || !self.only_compares(ArrayId(at))
                || values.iter().all(|value| (-room..=room).contains(value))
            {
                continue;
            }
            let mut sorted = values.to_vec();
            sorted.sort_unstable();
            sorted.dedup();
            let fits_halves = |value: &i64| i128::from(*value).abs() <= Lane::I32.capacity();
            if sorted.len() as i64 > 2 * room && sorted.iter().all(fits_halves) {
                continue;
            }
            let rank = |value| sorted.partition_point(|other| other < value) as i64 - room;
            *values = std::sync::Arc::new(values.iter().map(rank).collect());
        }
    }

    fn only_compares(&self, array: ArrayId) -> bool {
        let is_element =
            |node: NodeId| matches!(self.nodes[node], Node::Load(source, _) if source == array);
        let compares_elements = |node: NodeId| matches!(self.nodes[node], Node::Binary(op, a, b) if op.is_comparison() && is_element(a) && is_element(b));
        let mut only = !is_element(self.body.results[0]);
        self.body.visit(&mut |step| {
            self.flows(step, &mut |from, to| {
                only &= !is_element(from) || compares_elements(to)
            });
            only &= !matches!(step, Step::Loop(repeat) if is_element(repeat.count));
        });
        only
    }
}
