//! The dependency graph in Graphviz's language. An edge from A to B means that A is solved first.

use rustc_hash::FxHashSet;

use crate::model::{Combine, Explanation, Graph, State, StateId};
use crate::text::{number, shortened};

const LONGEST_LABEL: usize = 60;
const PREAMBLE: &str = r##"digraph dependencies {
  graph [rankdir=BT, labelloc=t, fontname="Helvetica"];
  node [shape=box, style="rounded,filled", fillcolor="#eef3fb", fontname="Helvetica"];
  edge [color="#667085", fontname="Helvetica", fontsize=11];
"##;
/// The first solution is marked by weight as well as by colour.
const CHOSEN: &str = r##", penwidth=3, color="#b45309""##;

/// The graph of an explanation, as a DOT file.
pub fn dot(explanation: &Explanation) -> String {
    let graph = &explanation.graph;
    let steps = (graph.solutions.first()).map_or(&[][..], |solution| &solution.steps);
    let chosen_states: FxHashSet<StateId> = steps.iter().map(|step| step.state).collect();
    let chosen_edges: FxHashSet<(StateId, StateId)> = (steps.iter())
        .filter_map(|step| Some((step.state, steps[step.parent? as usize].state)))
        .collect();
    let mark = |is_chosen| if is_chosen { CHOSEN } else { "" };

    let mut out = format!("{PREAMBLE}  label={};\n", title(explanation));
    for (state, id) in graph.states.iter().zip(0..) {
        let mark = mark(chosen_states.contains(&id));
        out += &format!("  s{id} [{}{mark}];\n", node(graph, id, state));
    }
    for (state, id) in graph.states.iter().zip(0..) {
        for (index, &callee) in state.calls.iter().enumerate() {
            let operation = graph.rule(state).operations.get(index);
            let operation = operation.map(|operation| graph.with_values(state, operation));
            let lines = graph
                .name_of_call(state, index)
                .into_iter()
                .chain(operation);
            let label = quoted(&Vec::from_iter(lines.filter(|line| !line.is_empty())));
            let mark = mark(chosen_edges.contains(&(callee, id)));
            out += &format!("  s{callee} -> s{id} [label={label}{mark}];\n");
        }
    }
    out + "}\n"
}

fn title(explanation: &Explanation) -> String {
    let mut lines = match explanation.call.as_str() {
        "" => vec![explanation.file.clone()],
        call => vec![call.to_owned(), format!("= {}", explanation.value)],
    };
    if explanation.graph.left_out > 0 {
        let count = number(explanation.graph.left_out);
        lines.push("The run is too large to draw in full.".to_owned());
        lines.push(format!(
            "The inputs of the {count} dashed states are left out."
        ));
    }
    quoted(&lines)
}

fn node(graph: &Graph, id: StateId, state: &State) -> String {
    let rule = graph.rule(state);
    let [before, after] = (rule.around.each_ref()).map(|part| graph.with_values(state, part));
    let (word, style) = match rule.combine {
        Combine::Base => ("base".to_owned(), ", style=filled"),
        Combine::LeftOut => (String::new(), ", style=\"rounded,dashed\""),
        Combine::Only => (String::new(), ""),
        combine => (format!("{before}{}{after}", combine.name()), ""),
    };
    let result = format!("{word} = {}", state.value);
    let label = quoted(&[graph.label(id), result.trim_start().to_owned()]);
    format!("label={label}{style}")
}

/// Lines of a user's text as one string that Graphviz shows as it is. It would otherwise act on
/// backslashes and on HTML entities.
fn quoted(lines: &[String]) -> String {
    let escaped = |line: &String| {
        let mut out = String::new();
        for character in shortened(line, LONGEST_LABEL).chars() {
            match character {
                '"' | '\\' => out.extend(['\\', character]),
                '&' => out.push_str("&amp;"),
                _ if character.is_control() => out.push(' '),
                _ => out.push(character),
            }
        }
        out
    };
    let lines: Vec<String> = lines.iter().map(escaped).collect();
    format!("\"{}\"", lines.join("\\n"))
}
