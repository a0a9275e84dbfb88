//! What the page says about each recurrence as a whole, with its counts already in words.

use serde::Serialize;

use crate::model::{Case, Complexity, Explanation, FunctionSummary, Graph, Order, Pattern, Repeat};
use crate::text::{number, shortened};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary<'a> {
    name: &'a str,
    is_table: bool,
    remarks: &'a [String],
    recalled_states: u64,
    line: u32,
    meaning: Option<&'a str>,
    pattern: Pattern,
    idea: &'static str,
    state: &'a [String],
    head: &'a str,
    cases: Vec<(&'a Case, bool)>,
    states: u64,
    calls_with_memo: u64,
    calls_without_memo: Option<String>,
    most_repeated: Vec<(String, String)>,
    complexity: &'a Complexity,
    order: Option<&'a Order>,
    loops: &'a [(usize, bool)],
    strategy: &'a str,
    reason: Option<&'a str>,
}

pub fn summaries(explanation: &Explanation) -> Vec<Summary<'_>> {
    let functions = explanation.functions.iter();
    functions
        .map(|function| summary(&explanation.graph, function))
        .collect()
}

fn summary<'a>(graph: &Graph, function: &'a FunctionSummary) -> Summary<'a> {
    let repeat = |repeat: &Repeat| {
        let label = shortened(&graph.label(repeat.state), 50);
        (label, number(&repeat.times))
    };
    let order = function.order.as_ref();
    Summary {
        name: &function.name,
        is_table: function.is_table,
        remarks: &function.remarks,
        recalled_states: function.recalled_states,
        line: function.line,
        meaning: function.meaning.as_deref(),
        pattern: function.pattern,
        idea: function.pattern.idea(),
        state: &function.state,
        head: &function.head,
        cases: function
            .cases
            .iter()
            .map(|case| (case, case.base))
            .collect(),
        states: function.states,
        calls_with_memo: function.calls_with_memo,
        calls_without_memo: function.calls_without_memo.as_ref().map(number),
        most_repeated: function.most_repeated.iter().map(repeat).collect(),
        complexity: &function.complexity,
        order,
        loops: order.map(|order| &order.loops[..]).unwrap_or_default(),
        strategy: &function.strategy,
        reason: function.reason.as_deref(),
    }
}
