//! What is said about each recurrence as a whole.

use dashu_int::UBig;
use serde::Serialize;

use super::{Datum, Graph, StateId};

/// Everything that is known about one call of one program.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The program's name, as messages give it.
    pub file: String,
    /// The program's text.
    pub source: String,
    /// The call that was explained. It is empty for a script.
    pub call: String,
    /// Its value.
    pub value: Datum,
    /// The recurrences, in step with [`Graph::functions`].
    pub functions: Vec<FunctionSummary>,
    /// Likely mistakes in the program.
    pub warnings: Vec<Warning>,
    /// The states.
    pub graph: Graph,
}

/// One recurrence, explained.
#[derive(Clone, Debug, Default)]
pub struct FunctionSummary {
    /// The function's name.
    pub name: String,
    /// The line of its `def`.
    pub line: u32,
    /// The first paragraph of its docstring.
    pub meaning: Option<String>,
    /// Whether it is a table that the program fills in loops, and no function.
    pub is_table: bool,
    /// How that table differs from what the program keeps of it, in sentences.
    pub remarks: Vec<String>,
    /// The cell from which its states are counted, if the answer could be traced to none.
    pub counted_from: Option<String>,
    /// What kind of question it answers.
    pub pattern: Pattern,
    /// The parameters that change from call to call.
    pub state: Vec<String>,
    /// The left-hand side of its equation, such as `best(i, room)`.
    pub head: String,
    /// The right-hand sides: base cases and transitions. The first whose condition holds applies.
    pub cases: Vec<Case>,
    /// The distinct calls reached, base cases included. A lower bound if states were left out.
    pub states: u64,
    /// How many of those are base cases.
    pub base_states: u64,
    /// How many of those a hand-made memo answered with the entry of another call.
    pub recalled_states: u64,
    /// How many calls the memo answers.
    pub hits: u64,
    /// The calls made with a memo, hits included.
    pub calls_with_memo: u64,
    /// The calls that plain recursion would make. Unknown if states were left out.
    pub calls_without_memo: Option<UBig>,
    /// The states that plain recursion would solve most often.
    pub most_repeated: Vec<Repeat>,
    /// The longest chain of calls.
    pub depth: u64,
    /// Time and space, where they can be derived.
    pub complexity: Complexity,
    /// An order in which loops can fill the table, if one was found.
    pub order: Option<Order>,
    /// Why none was found.
    pub why_unordered: String,
    /// What produced the answer: `interpret`, `memo`, `table` or `jump`.
    pub strategy: String,
    /// What prevents a faster strategy.
    pub reason: Option<String>,
}

impl FunctionSummary {
    /// The recurrence relation, one case a line, with the conditions aligned.
    pub fn equation(&self) -> Vec<String> {
        let widths = self.cases.iter().map(|case| case.value.chars().count());
        let width = widths.max().unwrap_or(0);
        let indent = " ".repeat(self.head.chars().count());
        let line = |(index, case): (usize, &Case)| {
            let head = if index == 0 { &self.head } else { &indent };
            let value = &case.value;
            match &case.condition {
                Some(condition) if self.is_table => format!(
                    "{} = {value}   if {condition}",
                    case.target.as_ref().unwrap_or(head)
                ),
                None if self.is_table => {
                    format!("{} = {value}", case.target.as_ref().unwrap_or(head))
                }
                Some(condition) => format!("{head} = {value:width$}   if {condition}"),
                None if index == 0 => format!("{head} = {value}"),
                None => format!("{head} = {value:width$}   otherwise"),
            }
        };
        self.cases.iter().enumerate().map(line).collect()
    }
}

/// The kind of question that a recurrence answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pattern {
    /// The greatest value.
    Maximize,
    /// The least value.
    Minimize,
    /// The number of ways.
    Count,
    /// A weighted sum of outcomes.
    Probability,
    /// Whether there is a way.
    Feasibility,
    /// None of those.
    #[default]
    Other,
}

impl Pattern {
    /// How such a recurrence works, in a few words.
    pub fn idea(self) -> &'static str {
        match self {
            Self::Maximize => "try each choice, and keep the greatest result",
            Self::Minimize => "try each choice, and keep the least result",
            Self::Count => "the choices lead to different ways, so their counts add up",
            Self::Probability => "add up the outcomes, each weighted by its chance",
            Self::Feasibility => "yes or no, decided by whether the smaller cases work out",
            Self::Other => "the answer is built from the answers to smaller cases",
        }
    }

    /// The word that `--json` uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Maximize => "maximize",
            Self::Minimize => "minimize",
            Self::Count => "count",
            Self::Probability => "probability",
            Self::Feasibility => "feasibility",
            Self::Other => "other",
        }
    }
}

/// One line of a recurrence relation.
#[derive(Clone, Debug, Serialize)]
pub struct Case {
    /// For a statement of a loop program, what it assigns to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// When it applies. Without a target, `None` means "otherwise".
    pub condition: Option<String>,
    /// The value, as an expression.
    pub value: String,
    /// Its source line.
    pub line: u32,
    /// Whether it is a base case, and not a transition.
    #[serde(skip)]
    pub base: bool,
}

/// A state that plain recursion solves many times.
#[derive(Clone, Debug)]
pub struct Repeat {
    /// The state.
    pub state: StateId,
    /// How often it would be solved.
    pub times: UBig,
}

/// The cost of the three ways to run a recurrence.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Complexity {
    /// Plain recursion.
    pub brute_force: Cost,
    /// Recursion with a memo.
    pub memoized: Cost,
    /// Loops over a table, keeping only the window.
    pub bottom_up: Cost,
    /// Why some of these could not be derived.
    pub note: Option<String>,
}

/// Upper bounds in the program's own names, such as `O(m·n)`. `None` where not derived.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Cost {
    /// The number of steps.
    pub time: Option<String>,
    /// The number of values held at once.
    pub space: Option<String>,
}

/// A bottom-up order.
#[derive(Clone, Debug, Serialize)]
pub struct Order {
    /// The order in words, such as "i from len(weights) down to 0; room in any order".
    pub description: String,
    /// The loops, outermost first: an index into the state's `args`, and whether it rises.
    /// Sorting the states by these puts every callee before its caller.
    #[serde(skip)]
    pub loops: Vec<(usize, bool)>,
    /// How many layers of the outermost loop must be kept, counting the one being filled.
    /// `None` means all of them.
    pub window: Option<u64>,
}

/// A likely mistake.
#[derive(Clone, Debug, Serialize)]
pub struct Warning {
    /// One of the kinds that `docs/explain.md` lists, such as `incomplete-key`.
    pub kind: &'static str,
    /// Its source line.
    pub line: u32,
    /// What is wrong, and how to mend it.
    pub message: String,
}
