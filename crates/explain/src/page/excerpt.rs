//! The part of a large graph that is most worth showing.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::model::{Combine, Graph, Rule, Solution, State, StateId, Step};

/// How many calls are shown along the first solution, and how many more near the roots.
const SOLUTION_CALLS: usize = 10_000;
const NEARBY_CALLS: usize = 5_000;
const MOST_ROOTS: usize = 200;

/// The states that are kept, in their new order, and those of them that keep their formulas.
struct Selection<'a> {
    graph: &'a Graph,
    kept: IndexSet<StateId, FxBuildHasher>,
    detailed: FxHashSet<StateId>,
}

impl Selection<'_> {
    /// Keeps a state with its formula and its callees, if the budget allows.
    fn open(&mut self, id: StateId, budget: &mut usize) -> bool {
        let state = self.graph.state(id);
        let cost = 1 + state.calls.len().max(state.numbers.len());
        if !self.detailed.contains(&id) {
            let Some(rest) = budget.checked_sub(cost) else {
                return false;
            };
            *budget = rest;
            self.detailed.insert(id);
            self.kept.insert(id);
            self.kept.extend(&state.calls);
        }
        true
    }

    fn place(&self, id: StateId) -> StateId {
        let place = self.kept.get_index_of(&id);
        place.expect("roots, steps and callees are all kept") as StateId
    }

    fn state(&self, id: StateId) -> State {
        let state = self.graph.state(id);
        if self.detailed.contains(&id) {
            let calls = state.calls.iter().map(|&call| self.place(call)).collect();
            return State {
                calls,
                ..state.clone()
            };
        }
        if state.calls.is_empty() {
            return state.clone();
        }
        State {
            rule: self.graph.rules.len() as u32,
            calls: Box::default(),
            numbers: Box::default(),
            outcomes: Box::default(),
            ..state.clone()
        }
    }
}

/// The start of the first solution and the states nearest the roots. Their other callees become
/// [`Combine::LeftOut`].
pub fn excerpt(graph: &Graph) -> Graph {
    let roots = &graph.roots[..graph.roots.len().min(MOST_ROOTS)];
    let mut selection = Selection {
        graph,
        kept: roots.iter().copied().collect(),
        detailed: FxHashSet::default(),
    };
    let (mut next, mut budget) = (0, NEARBY_CALLS);
    while let Some(&id) = selection.kept.get_index(next) {
        selection.open(id, &mut budget);
        next += 1;
    }
    budget = SOLUTION_CALLS;
    let steps: Vec<&Step> = (graph.solutions.iter().take(1))
        .flat_map(|solution| &solution.steps)
        .take(SOLUTION_CALLS)
        .take_while(|step| selection.open(step.state, &mut budget))
        .collect();
    let renumbered = |step: &Step| Step {
        state: selection.place(step.state),
        ..step.clone()
    };
    let steps: Vec<Step> = steps.into_iter().map(renumbered).collect();
    let mut excerpt = Graph {
        functions: graph.functions.clone(),
        states: (selection.kept.iter())
            .map(|&id| selection.state(id))
            .collect(),
        rules: graph
            .rules
            .iter()
            .cloned()
            .chain([Rule::left_out(0)])
            .collect(),
        roots: roots.iter().map(|&root| selection.place(root)).collect(),
        solutions: Vec::from_iter((!steps.is_empty()).then_some(Solution { steps, value: None })),
        left_out: 0,
        filling: (graph.filling.iter())
            .filter(|id| selection.kept.contains(*id))
            .map(|&id| selection.place(id))
            .collect(),
        roots_left_out: graph.roots_left_out + graph.roots.len() - roots.len(),
    };
    excerpt.left_out = (excerpt.states.iter())
        .filter(|state| excerpt.rule(state).combine == Combine::LeftOut)
        .count();
    excerpt
}
