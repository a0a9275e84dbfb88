//! Bounds on a position that a loop finds, such as the next job that can start.
//!
//! **A carry ends with its initial value, or with one that some round gave it.** So a bound on its
//! distance from a parameter, or from zero, holds after the loop if it holds for each of those.

use super::Surveyor;
use crate::formula::{Carry, Loop, Node, NodeId, Step};
use crate::interval::{Interval, UNBOUNDED};
use crate::linear::Linear;

/// The distances of a value from zero and from each parameter, in that order.
pub(super) type Distances = Vec<Interval>;

impl Surveyor<'_> {
    fn anchors(&self) -> impl Iterator<Item = Linear> + use<> {
        let parameters = (0..self.formula.parameters).map(Linear::symbol);
        [Linear::constant(0)].into_iter().chain(parameters)
    }

    /// The positions of the carries whose last value may lead to an argument of a call.
    pub(super) fn searches(&self, repeat: &Loop) -> Vec<usize> {
        let formula = self.formula;
        let is_wanted = formula.sources_of(|node| matches!(node, Node::Call(_)));
        let is_search = |carry: &Carry| is_wanted[carry.last] && formula.integral[carry.last];
        let positions = 0..repeat.carries.len();
        positions
            .filter(|&position| is_search(&repeat.carries[position]))
            .collect()
    }

    /// The distances of a node, where the present facts hold.
    pub(super) fn distances(&self, node: NodeId) -> Option<Distances> {
        let form = self.survey.forms[node].as_ref()?;
        let distance = |anchor| Some(self.interval(&form.subtract(&anchor)?));
        self.anchors().map(distance).collect()
    }

    /// Widens some distances to those of each value that a round may give a carry as `next`.
    pub(super) fn widen_to_round(
        &self,
        distances: Distances,
        (repeat, current): (&Loop, NodeId),
        next: NodeId,
    ) -> Option<Distances> {
        if next == current {
            return Some(distances);
        }
        if let Some(own) = self.distances(next) {
            let pairs = distances.into_iter().zip(own);
            return Some(pairs.map(|(all, own)| all.hull(own)).collect());
        }
        let mut arms = Vec::new();
        repeat.body.visit(&mut |step| {
            if let Step::Branch(_) = step {
                let mut note = |from, to| arms.extend((to == next).then_some(from));
                self.formula.flows(step, &mut note);
            }
        });
        (!arms.is_empty()).then_some(())?;
        arms.into_iter().try_fold(distances, |distances, arm| {
            self.widen_to_round(distances, (repeat, current), arm)
        })
    }

    /// Makes a carry's last value a symbol that keeps to these distances.
    pub(super) fn introduce_found(&mut self, last: NodeId, distances: Distances) {
        let symbol = self.introduce(last, distances[0]);
        for (anchor, distance) in self.anchors().zip(distances).skip(1) {
            let Some(gap) = symbol.subtract(&anchor) else {
                continue;
            };
            (self.facts).extend((distance.low > -UNBOUNDED).then(|| gap.plus(-distance.low)));
            (self.facts)
                .extend((distance.high < UNBOUNDED).then(|| gap.negated().plus(distance.high)));
        }
    }
}
