//! The graph as compact JSON, which `page/script/graph.js` unpacks.
//!
//! Values and forms are each listed once, and a state is a run of small integers that refer to
//! them. Most are differences, since a state's neighbours are met at about the same time as it is.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use crate::model::{Datum, Graph, Meaning, Piece, Rule, StateId, Template};
use crate::text::shortened;

/// A graph with more states than this has its long values cut shorter.
const MOST_STATES_IN_FULL: usize = 5_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Packed<'a> {
    /// Each function's parameters, whether they are fixed, and what they stand for.
    signatures: Vec<Vec<(&'a str, bool, &'a Meaning)>>,
    texts: Vec<String>,
    forms: Vec<Form<'a>>,
    /// For each state: its form; its arguments that are not fixed; its value, less that of the
    /// state before; its calls, less itself; its numbers; and for each option, twice its value less
    /// the state's, plus 1 if it won. All values are indexes into `texts`.
    states: Vec<i64>,
    roots: &'a [StateId],
    /// The steps of each solution: a state, and the step that calls it.
    solutions: Vec<Vec<(StateId, Option<u32>)>>,
    left_out: usize,
    roots_left_out: usize,
    filling: &'a [StateId],
}

/// What the states of one function that follow one rule have in common.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Form<'a> {
    function: u32,
    calls: usize,
    numbers: usize,
    line: u32,
    combine: &'static str,
    formula: Vec<Part<'a>>,
    around: [Vec<Part<'a>>; 2],
    is_stored: bool,
    options: Vec<PackedOption<'a>>,
    operations: Vec<Vec<Part<'a>>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PackedOption<'a> {
    line: u32,
    formula: Vec<Part<'a>>,
    name: Vec<Part<'a>>,
    is_named: bool,
    is_used: bool,
}

/// Text, or a hole: call `n` is `n`, and number `n` is `-1 - n`.
#[derive(Serialize)]
#[serde(untagged)]
enum Part<'a> {
    Text(&'a str),
    Hole(i64),
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Int(i64),
    Text(&'a str),
}

/// The distinct values, in the order in which they were first asked for.
#[derive(Default)]
struct Pool<'a>(IndexSet<Key<'a>, FxBuildHasher>);

impl<'a> Pool<'a> {
    fn index(&mut self, datum: &'a Datum) -> i64 {
        let key = match datum {
            Datum::Int(int) => Key::Int(*int),
            Datum::Bool(flag) => Key::Text(if *flag { "True" } else { "False" }),
            Datum::Other(other) => Key::Text(&other.0),
        };
        self.0.insert_full(key).0 as i64
    }

    fn texts(&self, most: usize) -> Vec<String> {
        let text = |key: &Key| match key {
            Key::Int(int) => int.to_string(),
            Key::Text(text) => abbreviated(text, most),
        };
        self.0.iter().map(text).collect()
    }
}

pub fn pack(graph: &Graph) -> Packed<'_> {
    let mut pool = Pool::default();
    let mut forms = IndexSet::<_, FxBuildHasher>::default();
    let varying = |id: usize| {
        let state = &graph.states[id];
        let fixed = &graph.functions[state.function as usize].fixed;
        let args = state.args.iter().zip(fixed);
        args.filter(|(_, fixed)| !**fixed).map(|(arg, _)| arg)
    };
    // Arguments recur the most, so they get the shortest indexes.
    for arg in (0..graph.states.len()).flat_map(varying) {
        pool.index(arg);
    }
    let (mut states, mut previous) = (Vec::new(), 0);
    for (id, state) in graph.states.iter().enumerate() {
        let (calls, numbers) = (state.calls.len(), state.numbers.len());
        let (form, _) =
            forms.insert_full((state.function, state.rule, calls, numbers, state.is_stored));
        states.push(form as i64);
        states.extend(varying(id).map(|arg| pool.index(arg)));
        let value = pool.index(&state.value);
        states.push(value - previous);
        previous = value;
        states.extend(state.calls.iter().map(|&call| i64::from(call) - id as i64));
        states.extend(state.numbers.iter().map(|number| pool.index(number)));
        for outcome in &state.outcomes {
            states.push(2 * (pool.index(&outcome.value) - value) + i64::from(outcome.won));
        }
    }
    let is_small = graph.states.len() <= MOST_STATES_IN_FULL;
    Packed {
        signatures: signatures(graph),
        texts: pool.texts(if is_small { 120 } else { 24 }),
        forms: (forms.into_iter())
            .map(|(function, rule, calls, numbers, is_stored)| {
                form(
                    &graph.rules[rule as usize],
                    function,
                    [calls, numbers],
                    is_stored,
                )
            })
            .collect(),
        states,
        roots: &graph.roots,
        solutions: (graph.solutions.iter())
            .map(|way| way.steps.iter().map(|s| (s.state, s.parent)).collect())
            .collect(),
        left_out: graph.left_out,
        roots_left_out: graph.roots_left_out,
        filling: &graph.filling,
    }
}

fn signatures(graph: &Graph) -> Vec<Vec<(&str, bool, &Meaning)>> {
    (graph.functions.iter())
        .map(|signature| {
            let names = signature.parameters.iter().map(String::as_str);
            let facts = signature.fixed.iter().zip(&signature.meanings);
            names
                .zip(facts)
                .map(|(name, (fixed, meaning))| (name, *fixed, meaning))
                .collect()
        })
        .collect()
}

fn form(rule: &Rule, function: u32, [calls, numbers]: [usize; 2], is_stored: bool) -> Form<'_> {
    Form {
        function,
        calls,
        numbers,
        is_stored,
        line: rule.line,
        combine: rule.combine.name(),
        formula: parts(&rule.formula),
        around: rule.around.each_ref().map(parts),
        options: (rule.options.iter())
            .map(|option| PackedOption {
                line: option.line,
                formula: parts(&option.formula),
                name: parts(&option.name),
                is_named: option.is_named,
                is_used: option.is_used,
            })
            .collect(),
        operations: rule.operations.iter().map(parts).collect(),
    }
}

fn parts(template: &Template) -> Vec<Part<'_>> {
    (template.0.iter())
        .map(|piece| match piece {
            Piece::Text(text) => Part::Text(text),
            Piece::Call(index) => Part::Hole(i64::from(*index)),
            Piece::Number(index) => Part::Hole(-1 - i64::from(*index)),
        })
        .collect()
}

/// A long integer by its first digits and its power of ten, and other long text by its ends.
fn abbreviated(text: &str, most: usize) -> String {
    let digits = text.strip_prefix('-').unwrap_or(text);
    if digits.len() <= most || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return shortened(text, most);
    }
    let (first, rest) = text.split_at(text.len() - digits.len() + 1);
    format!("{first}.{}…e{}", &rest[..4], rest.len())
}
