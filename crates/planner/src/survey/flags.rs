//! What follows from the truth of a flag, such as `is_inside(row, column)` or `i < n and a[i] == x`.
//!
//! **If only one way to a merge can give it a truth, the facts of that way hold wherever it has it.**

use super::Surveyor;
use crate::formula::{Node, Op};
use crate::interval::Interval;
use crate::linear::Linear;
use crate::prover;

impl Surveyor<'_> {
    /// Adds the facts that follow from a form being zero, or being anything else.
    pub(super) fn assume_truth(&mut self, form: &Linear, truthy: bool) {
        let (&[(node, 1 | -1)], 0) = (&form.terms[..], form.constant) else {
            return;
        };
        match self.formula.nodes[node] {
            Node::Binary(op, ..) if op.is_comparison() => {
                // No branch may have shown this comparison to the search for a region.
                self.decide(node);
                self.assume(node, truthy);
            }
            Node::Binary(Op::Xor, flag, one) if self.formula.int(one) == Some(1) => {
                if let Some(flag) = self.survey.forms[flag].clone()
                    && self.interval(&flag).within(Interval::BIT)
                {
                    self.assume_truth(&flag, !truthy);
                }
            }
            Node::Bound => {
                let cases = self.survey.choices.get(&node).into_iter().flatten();
                let mut possible = cases.filter(|case| {
                    let facts = [&self.facts[..], &case.facts].concat();
                    let [most, most_below] = [&case.value, &case.value.negated()]
                        .map(|form| prover::maximum(&facts, form));
                    match truthy {
                        true => most > 0 || most_below > 0,
                        false => most >= 0 && most_below >= 0,
                    }
                });
                if let (Some(case), None) = (possible.next(), possible.next()) {
                    let value = case.value.clone();
                    self.facts.extend_from_slice(&case.facts);
                    self.assume_truth(&value, truthy);
                }
            }
            _ => {}
        }
    }
}
