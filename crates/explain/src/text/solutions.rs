//! Solutions, step by step.

use super::words::{counted, shortened, table};
use crate::model::{Combine, Graph, Outcome, Piece, Solution, State, Step, Template};

/// A run of like steps is folded if it is longer than this.
const LONGEST_RUN: usize = 5;
/// The rows that are kept at the start and at the end of a long solution.
const HEAD: usize = 36;
const TAIL: usize = 8;

/// Each solution of a graph, under a heading.
pub fn solutions(graph: &Graph) -> String {
    let show = |(index, solution): (usize, &Solution)| {
        let value = solution
            .value
            .as_ref()
            .map(|value| shortened(&value.to_string(), 60));
        let worth = value.map_or(String::new(), |value| format!("value {value}, "));
        let heading = format!(
            "Solution {} ({worth}{})",
            index + 1,
            counted(
                solution
                    .steps
                    .iter()
                    .map(|step| 1 + step.skipped)
                    .sum::<usize>(),
                "step"
            )
        );
        [vec![heading], table("  ", &rows(graph, solution))]
            .concat()
            .join("\n")
    };
    let shown: Vec<String> = graph.solutions.iter().enumerate().map(show).collect();
    shown.join("\n\n")
}

/// The rule's formula with only the option that the step takes, and that option's line.
fn taken(graph: &Graph, step: &Step) -> (Template, u32) {
    let rule = graph.rule(graph.state(step.state));
    let Some(option) = step
        .option
        .and_then(|index| rule.options.get(index as usize))
    else {
        return (rule.formula.clone(), rule.line);
    };
    if rule.combine == Combine::Sum {
        return (option.formula.clone(), option.line);
    }
    let [before, after] = &rule.around;
    let is_wrapped = !before.0.is_empty() || !after.0.is_empty();
    let brackets = if is_wrapped && option.formula.0.len() > 1 {
        ["(", ")"]
    } else {
        ["", ""]
    };
    let mut formula = before.clone();
    formula.push_text(brackets[0]);
    formula.append(&option.formula);
    formula.push_text(brackets[1]);
    formula.append(after);
    (formula, option.line)
}

/// The source line of the option that a step takes.
pub fn line_of(graph: &Graph, step: &Step) -> u32 {
    taken(graph, step).1
}

fn is_keyed_tie(graph: &Graph, state: &State, taken: Option<&Outcome>) -> bool {
    let is_bare = graph
        .rule(state)
        .around
        .iter()
        .all(|part| part.0.is_empty());
    let mut winners = state.outcomes.iter().filter(|outcome| outcome.won);
    taken.is_some_and(|taken| match is_bare {
        true => taken.value != state.value,
        false => winners.any(|other| other.value != taken.value),
    })
}

/// One step as an equation.
fn step(graph: &Graph, step: &Step) -> (String, u32) {
    let state = graph.state(step.state);
    let (formula, line) = taken(graph, step);
    let label = shortened(&graph.label(step.state), 60);
    let value = shortened(&state.value.to_string(), 40);
    let filled = shortened(&graph.with_calls(state, &formula), 100);
    let outcome = step.option.map(|option| &state.outcomes[option as usize]);
    let text = match graph.rule(state).combine {
        Combine::Recalled => format!("{label} = {value}, which the memo held from another call"),
        _ if step.value.as_ref().is_some_and(|own| *own != state.value) => {
            let own = step.value.as_ref().map(ToString::to_string);
            let own = shortened(&own.unwrap_or_default(), 40);
            format!("{label} gives {own} by way of {filled}, where its best is {value}")
        }
        // Options that are compared by a key can tie without being equal.
        Combine::Max | Combine::Min if is_keyed_tie(graph, state, outcome) => {
            format!("{label} = {value}, which ties with {filled}")
        }
        Combine::Sum if step.option.is_some() => format!("{label} = {value}, by way of {filled}"),
        Combine::Base => format!("{label} = {value}, a base case"),
        _ if matches!(formula.0.get(1), Some(Piece::Text(text)) if text.starts_with(" since ")) => {
            format!("{label} = {filled}")
        }
        _ if formula.calls().next().is_none() => format!("{label} = {value}"),
        _ => format!("{label} = {filled} = {value}"),
    };
    (text, line)
}

/// What makes two steps alike: the same operations, and the same change of the arguments' signs.
fn likeness(graph: &Graph, solution: &Solution, at: usize) -> impl PartialEq + use<> {
    let step = &solution.steps[at];
    let texts = taken(graph, step).0.0.into_iter().map(|piece| match piece {
        Piece::Text(text) => Some(text),
        _ => None,
    });
    let state = graph.state(step.state);
    let next = solution
        .steps
        .get(at + 1)
        .filter(|next| next.parent == Some(at as u32));
    let changes = next.map(|next| {
        let pairs = state.args.iter().zip(&graph.state(next.state).args);
        pairs
            .map(|(own, its)| own.as_int().cmp(&its.as_int()))
            .collect::<Vec<_>>()
    });
    (
        state.function,
        texts.collect::<Vec<_>>(),
        changes,
        step.choice.clone(),
    )
}

/// How far each step is indented: one more than its caller if that has several callees.
fn depths(solution: &Solution) -> Vec<usize> {
    let mut callees = vec![0; solution.steps.len()];
    for parent in solution.steps.iter().filter_map(|step| step.parent) {
        callees[parent as usize] += 1;
    }
    let mut depths: Vec<usize> = Vec::new();
    for step in &solution.steps {
        let below =
            |parent: u32| depths[parent as usize] + usize::from(callees[parent as usize] > 1);
        depths.push(step.parent.map_or(0, below));
    }
    depths
}

/// The lines of a solution: each a source line, an equation and a choice.
pub fn rows(graph: &Graph, solution: &Solution) -> Vec<Vec<String>> {
    let (count, depths) = (solution.steps.len(), depths(solution));
    // The steps that each row stands for.
    let mut spans = Vec::new();
    let mut start = 0;
    while start < count {
        let like = likeness(graph, solution, start);
        let differs = |&at: &usize| {
            let follows_gap = solution.steps[at - 1].skipped > 0;
            follows_gap || depths[at] != depths[start] || likeness(graph, solution, at) != like
        };
        let end = (start + 1..count).find(differs).unwrap_or(count);
        if end - start > LONGEST_RUN && count > 2 * LONGEST_RUN + 2 {
            spans.extend([
                start..start + 1,
                start + 1..start + 2,
                start + 2..end - 1,
                end - 1..end,
            ]);
        } else {
            spans.extend((start..end).map(|at| at..at + 1));
        }
        start = end;
    }
    let mut cut = None;
    let skipped: usize = solution.steps.iter().map(|step| step.skipped).sum();
    let gap = (spans
        .iter()
        .position(|span| solution.steps[span.end - 1].skipped > 0))
    .map(|at| at + 1);
    if gap.is_some() || spans.len() > HEAD + TAIL + LONGEST_RUN {
        let start = HEAD.min(gap.unwrap_or(HEAD));
        let middle = start..gap.unwrap_or(0).max(spans.len().saturating_sub(TAIL));
        let steps = spans[middle.start].start..spans[middle.end].start;
        spans.splice(middle, [steps]);
        cut = Some(start);
    }
    let row = |(index, span): (usize, std::ops::Range<usize>)| {
        let indent = "  ".repeat(depths[span.start].min(20));
        if cut == Some(index) {
            let more = counted(span.len() + skipped, "more step");
            return vec![String::new(), format!("… {more}, which --json lists")];
        }
        let more = counted(span.len(), "more step");
        let (text, line) = step(graph, &solution.steps[span.start]);
        match span.len() {
            1 => {
                let choice = shortened(&solution.steps[span.start].choice, 60);
                let choice = (!choice.is_empty()).then(|| format!("via {choice}"));
                let cells = [format!("line {line}"), format!("{indent}{text}")];
                cells.into_iter().chain(choice).collect()
            }
            _ => vec![String::new(), format!("{indent}… {more} of the same kind")],
        }
    };
    spans.into_iter().enumerate().map(row).collect()
}
