//! The solutions that were found, as data and in words.

use std::rc::Rc;

use dashu_int::UBig;
use subproblem_interpreter::Value;
use subproblem_syntax::{Name, SourceMap};

use crate::equation::returns_value;
use crate::model::{Combine, Graph, Solution, StateId};
use crate::text;
use crate::trace::{Answer, Found, Gap, Listing, OPTION, Recorder, Taken, Wanted};

/// One step of a solution.
pub struct Choice {
    /// The function's name.
    pub function: Rc<str>,
    /// The arguments that are part of the state.
    pub arguments: Vec<Value>,
    /// What the solution is worth from here on.
    pub value: Value,
    /// What was chosen: loop variables with their values, and `option` with a name or source text.
    pub chosen: Vec<(Name, Value)>,
    /// The source line of the option taken.
    pub line: u32,
}

/// Ways of reaching the answer.
#[derive(Default)]
pub struct Solutions {
    /// The steps of each, caller first.
    pub ways: Vec<Vec<Choice>>,
    /// The value of each, if they are ranked.
    pub values: Vec<Value>,
    /// How many reach the answer, if that was asked and can be known.
    pub count: Option<UBig>,
    /// All of that, for a terminal.
    pub text: String,
    /// Why there are fewer than were asked for, unless that is all there are, or else what could
    /// not be followed.
    pub note: Option<String>,
    /// Why the solutions can't be ranked, counted or drawn as was asked.
    pub objection: Option<String>,
    /// Whether they could be found by watching every state of another run.
    pub is_stale: bool,
}

impl Solutions {
    /// None, for a run that can neither be traced afterwards nor be watched in full.
    pub fn untraceable(wanted: Wanted) -> Self {
        let note = "No solutions were traced: a recurrence has effects, and the run is too large \
                    to be watched in full.";
        Self {
            text: note.to_owned(),
            note: Some(note.to_owned()),
            objection: needs_all(wanted).then(|| note.to_owned()),
            is_stale: true,
            ..Self::default()
        }
    }

    /// `graph` holds the same solutions as `found`.
    pub(crate) fn new(
        (recorder, sources): (&Recorder, &SourceMap),
        wanted: Wanted,
        found: Found,
        graph: &Graph,
    ) -> Self {
        let steps = |(taken, drawn): (Vec<Taken>, &Solution)| {
            let choices = |(taken, drawn): (Taken, _)| {
                let node = recorder.node(taken.state);
                let variables = taken.label.variables.iter();
                let title = taken.label.title(sources);
                let own = Choice {
                    function: recorder.name_of(node).into(),
                    arguments: recorder.arguments(node).cloned().collect(),
                    value: taken.value.as_ref().unwrap_or(&node.value).clone(),
                    chosen: (variables.cloned())
                        .chain(title.map(|title| (OPTION.into(), title.into())))
                        .collect(),
                    line: text::line_of(graph, drawn),
                };
                std::iter::once(own).chain(taken.skipped)
            };
            (taken.into_iter().zip(&drawn.steps))
                .flat_map(choices)
                .collect()
        };
        let failure = if found.is_stale {
            Some(
                "The data changed after the states were solved, so no more solutions can be traced.",
            )
        } else if recorder.roots_missed > 0 {
            Some("Solutions are not traced through a driver that makes over 1,000,000 calls.")
        } else {
            None
        };
        let too_long = "Solutions are listed only up to 1,000,000 steps in all.";
        let note = failure.or(found.is_too_long.then_some(too_long));
        let gives_nothing = recorder.tables.is_empty()
            && !recorder
                .recurrences
                .iter()
                .any(|r| returns_value(&r.written));
        let ending = match (found.solutions.len(), found.has_more) {
            _ if note.is_some() || wanted.limit == 0 => "",
            (0, _) if recorder.roots.is_empty() => {
                "No recursive or cached function ran, so there are no solutions to list."
            }
            (0, _) if gives_nothing => {
                "The recursion returns nothing, so there is no solution to list."
            }
            (0, _) if found.has_plain_winner => {
                "There is no solution to list: the best value is one that comes from no state."
            }
            (0, _) => "There is no solution to list: the answer says that no choices work.",
            (_, true) if wanted.listing == Listing::Exact => {
                "There are more solutions. --solutions K lists up to K."
            }
            _ => "",
        };
        let note = note.map(str::to_owned);
        let note = note.or_else(|| Some(describe(found.gap?, sources)));
        let caveat = if found.has_only_witnesses {
            Some(
                "No total is given. A program that answers yes or no need not look at every way: \
                 an `or` stops at the first, and of a cell that is overwritten only the last write \
                 is followed. To count the ways, add them up with `+`.",
            )
        } else if is_expectation(recorder, graph) {
            Some(
                "This sum is neither a count nor a probability, so a solution is only one of its \
                 terms.",
            )
        } else if found.has_weights && wanted.count {
            Some(
                "Each path to a base case is one solution, whatever it is worth. So their number \
                 can differ from the answer where there is a factor, an added term, a modulus or \
                 a base case that is worth neither 0 nor 1.",
            )
        } else {
            None
        };
        let subject = match (recorder.answer, graph.roots.first()) {
            (Answer::LastCell, Some(&cell)) => Some(format!(
                "The answer could not be traced back to a cell, so the solutions are those of {}, \
                 which was computed last.",
                graph.label(cell)
            )),
            (Answer::LastPrinted, _) => Some(
                "Several results were printed. The solutions are those of the last.".to_owned(),
            ),
            _ => None,
        };
        let notes = subject
            .into_iter()
            .chain(note)
            .chain(caveat.map(str::to_owned));
        let note = notes.reduce(|first, second| format!("{first} {second}"));
        let count = found
            .count
            .as_ref()
            .map(|count| format!("Solutions in all: {count}"));
        let parts = [
            Some(text::solutions(graph)),
            Some(ending.to_owned()),
            count,
            note.clone(),
        ];
        let parts: Vec<String> = parts
            .into_iter()
            .flatten()
            .filter(|part| !part.is_empty())
            .collect();
        let unranked = found
            .objection
            .map(|reason| format!("the solutions can't be ranked: {reason}"));
        Self {
            ways: found
                .solutions
                .into_iter()
                .zip(&graph.solutions)
                .map(steps)
                .collect(),
            values: found.values,
            count: found.count,
            text: parts.join("\n\n"),
            note,
            objection: failure
                .filter(|_| needs_all(wanted))
                .map(str::to_owned)
                .or(unranked),
            is_stale: found.is_stale,
        }
    }
}

/// Whether the first solution starts at a sum of floats that is no chance, as an expected value is.
fn is_expectation(recorder: &Recorder, graph: &Graph) -> bool {
    let Some(step) = graph
        .solutions
        .first()
        .and_then(|first| first.steps.first())
    else {
        return false;
    };
    let is_large = |root: &StateId| matches!(*recorder.node(*root).value.plain(), Value::Float(sum) if sum > 1.0 + 1e-9);
    graph.rule(graph.state(step.state)).combine == Combine::Sum
        && recorder.roots.iter().any(is_large)
}

/// Whether an answer would be wrong, and not just short, if some states could not be traced.
fn needs_all(wanted: Wanted) -> bool {
    wanted.count || wanted.listing != Listing::Exact
}

fn describe(gap: Gap, sources: &SourceMap) -> String {
    match gap {
        Gap::Opaque(span) => format!(
            "How line {} uses the results of its calls could not be followed. So a solution lists \
             every state that was read there, and some may play no part in the answer.",
            sources.locate(span).line
        ),
        Gap::Dropped(span) => format!(
            "A result from line {} is dropped by a test that could not be read as a max or a min. \
             If it was an option, the solutions that take it are missed.",
            sources.locate(span).line
        ),
    }
}
