//! Whether a recursion reaches a fair part of its region whatever its data, as a walk on a grid does.
//!
//! It does if all its calls move by constant steps under guards on the state alone, and those steps span
//! a lattice that holds at least one point in a few. This only spares the top-down trial, so a
//! mistake here costs time and never an answer.

use crate::formula::{Block, Formula, Node, NodeId, Step};
use crate::linear::Linear;
use crate::survey::Survey;

/// The lattice may hold one point in this many.
const SPARSEST_LATTICE: i128 = 4;
/// Longer steps are left out, which keeps the elimination far from overflow.
const LONGEST_STEP: i128 = 8;

pub fn is_dense(formula: &Formula, survey: &Survey) -> bool {
    let mut steps = Vec::new();
    sure_steps(formula, survey, &formula.body, &mut steps);
    steps.len() >= survey.sites.len()
        && lattice_index(steps, formula.parameters).is_some_and(|index| index <= SPARSEST_LATTICE)
}

/// Collects the constant steps of the calls that no data can prevent.
fn sure_steps(formula: &Formula, survey: &Survey, block: &Block, steps: &mut Vec<Vec<i128>>) {
    let is_of_state = |node: NodeId| {
        let form = survey.forms[node].as_ref();
        form.is_some_and(|form| form.symbols().all(|symbol| symbol < formula.parameters))
    };
    let change = |(parameter, &argument): (usize, &NodeId)| {
        let change = survey.forms[argument]
            .as_ref()?
            .subtract(&Linear::symbol(parameter))?;
        change
            .as_constant()
            .filter(|change| change.abs() <= LONGEST_STEP)
    };
    for step in &block.steps {
        match step {
            Step::Let(node) if let Node::Call(arguments) = &formula.nodes[*node] => {
                steps.extend(
                    arguments
                        .iter()
                        .enumerate()
                        .map(change)
                        .collect::<Option<Vec<_>>>(),
                );
            }
            Step::Branch(branch) => {
                // Calls in both arms may each be made on one side only, as in a walk along a diagonal.
                let (_, a, b) = formula.comparison(branch.condition);
                let has_call = |arm: &&Block| formula.has_call(arm);
                let arms: Vec<&Block> = branch.arms.iter().filter(has_call).collect();
                if let [arm] = arms[..]
                    && is_of_state(a)
                    && is_of_state(b)
                {
                    sure_steps(formula, survey, arm, steps);
                }
            }
            _ => {}
        }
    }
}

/// One over the share of the integer points that sums and differences of some vectors reach, by
/// Euclid's algorithm on each coordinate in turn. `None` if they lie in a plane.
fn lattice_index(mut vectors: Vec<Vec<i128>>, dimensions: usize) -> Option<i128> {
    let mut index: i128 = 1;
    for at in 0..dimensions {
        let mut pivot = vec![0; dimensions];
        for vector in &mut vectors {
            while vector[at] != 0 {
                let times = pivot[at] / vector[at];
                for (own, other) in pivot.iter_mut().zip(&*vector) {
                    *own = i128::checked_sub(*own, times.checked_mul(*other)?)?;
                }
                std::mem::swap(&mut pivot, vector);
            }
        }
        index = index.checked_mul(pivot[at].abs())?;
    }
    (index > 0).then_some(index)
}

#[cfg(test)]
mod tests {
    use super::lattice_index;

    #[test]
    fn the_index_of_a_lattice() {
        let index =
            |vectors: &[[i128; 2]]| lattice_index(vectors.iter().map(Vec::from).collect(), 2);
        assert_eq!(index(&[[1, 0], [0, -1]]), Some(1));
        assert_eq!(index(&[[-1, 1], [-1, -1]]), Some(2));
        assert_eq!(index(&[[4, 0], [6, 0], [1, 5]]), Some(10));
        assert_eq!(index(&[[1, 1], [2, 2]]), None);
    }
}
