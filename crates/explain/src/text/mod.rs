//! The explanation for a terminal: top-down reasoning first, and the optimisations after.

mod solutions;
mod table;
mod words;

pub use solutions::{line_of, rows, solutions};

use crate::model::{Cost, Explanation, FunctionSummary, Graph, Order, StateId};
pub use words::{counted, listed, number, shortened};
use words::{formula, hanging, table};

/// What is said of a run that has no states.
pub const NOTHING_RAN: &str = "No recursive or cached function ran, and no loop was found that fills \
                               a table, so there is no recurrence to explain.";

/// The explanation, without its solutions.
pub fn explanation(explanation: &Explanation) -> String {
    let value = shortened(&explanation.value.to_string(), 400);
    let call = (!explanation.call.is_empty()).then(|| shortened(&explanation.call, 200));
    let mut parts = Vec::from_iter(call.map(|call| format!("{call} = {value}")));
    for warning in &explanation.warnings {
        let place = format!("{}:{}: {}", explanation.file, warning.line, warning.message);
        parts.push(hanging("warning: ", &place));
    }
    if explanation.functions.is_empty() {
        parts.push(NOTHING_RAN.into());
        return parts.join("\n\n");
    }
    for (index, function) in explanation.functions.iter().enumerate() {
        let tutor = Tutor {
            graph: &explanation.graph,
            function,
            index,
        };
        let title = format!(
            "{}, at {}:{}",
            function.head, explanation.file, function.line
        );
        parts.push(format!(
            "{title}\n{}",
            "=".repeat(title.chars().count().min(96))
        ));
        let sections = if function.is_table {
            [
                ("1. Optimal substructure", tutor.substructure()),
                ("2. Overlapping subproblems", tutor.cell_counts()),
                ("3. Time", tutor.loop_costs()),
                ("4. From the bottom up", tutor.loop_order()),
            ]
        } else {
            [
                ("1. Optimal substructure", tutor.substructure()),
                ("2. Overlapping subproblems", tutor.overlap()),
                ("3. Time and space", tutor.costs()),
                ("4. From the bottom up", tutor.bottom_up()),
            ]
        };
        parts.extend(sections.map(|(heading, lines)| format!("{heading}\n{}", lines.join("\n"))));
    }
    parts.join("\n\n")
}

/// Explains one function.
struct Tutor<'a> {
    graph: &'a Graph,
    function: &'a FunctionSummary,
    index: usize,
}

fn entry(name: &str, text: &str) -> String {
    hanging(&format!("   {name:13}"), text)
}

fn paragraph(text: &str) -> String {
    hanging("   ", text)
}

impl Tutor<'_> {
    fn substructure(&self) -> Vec<String> {
        let function = self.function;
        let idea = function.pattern.idea();
        let mut lines = vec![entry(
            "Pattern",
            &format!("{}: {idea}.", function.pattern.name()),
        )];
        lines.extend(
            function
                .meaning
                .iter()
                .map(|meaning| entry("Meaning", meaning)),
        );
        lines.push(entry("State", &self.state()));
        for (name, base) in [("Base cases", true), ("Transitions", false)] {
            let mut places: Vec<String> = function
                .cases
                .iter()
                .filter(|case| case.base == base)
                .map(|c| c.line.to_string())
                .collect();
            places.dedup();
            let place = format!(
                "line{} {}",
                if places.len() > 1 { "s" } else { "" },
                listed(&places)
            );
            lines.push(entry(
                name,
                &match (places.is_empty(), base) {
                    (false, true) if function.is_table => {
                        format!("{place}: set from no other cell.")
                    }
                    (false, false) if function.is_table => {
                        format!("{place}: computed from other cells.")
                    }
                    (true, true) if function.is_table => {
                        "the values that the table is given with.".into()
                    }
                    (false, true) => format!("{place}: answered at once, with no further call."),
                    (false, false) => format!("{place}: answered from other states."),
                    (true, true) => {
                        "none written out: the recursion ends where a state has no call to make."
                            .into()
                    }
                    (true, false) => "none: no answer depends on another state's.".into(),
                },
            ));
        }
        lines.push(String::new());
        lines.extend(self.equation());
        if let Some(example) = self.example() {
            lines.extend([String::new(), paragraph("For example:")]);
            lines.extend(self.worked(example));
        }
        lines
    }

    fn state(&self) -> String {
        let names = &self.function.state;
        match names.len() {
            _ if self.function.is_table => self.indexes(),
            0 => "no argument changes from call to call.".to_owned(),
            1 => format!(
                "{}, the one argument that changes from call to call.",
                names[0]
            ),
            _ => format!(
                "{}, the arguments that change from call to call.",
                listed(names)
            ),
        }
    }

    /// The equation, with the condition of a long case on a line of its own.
    fn equation(&self) -> Vec<String> {
        let aligned = self.function.equation();
        if self.function.is_table {
            return aligned.iter().map(|line| formula("   ", line)).collect();
        }
        if aligned.iter().all(|line| line.chars().count() <= 93) {
            return aligned.iter().map(|line| format!("   {line}")).collect();
        }
        let mut lines = vec![format!("   {} =", self.function.head)];
        for (index, case) in self.function.cases.iter().enumerate() {
            let condition = match &case.condition {
                Some(condition) => format!("if {condition}:"),
                None if index == 0 => String::new(),
                None => "otherwise:".to_owned(),
            };
            let together = format!("{condition} {}", case.value);
            if together.chars().count() <= 88 || condition.is_empty() {
                lines.push(formula("       ", together.trim_start()));
            } else {
                lines.extend([
                    formula("       ", &condition),
                    formula("           ", &case.value),
                ]);
            }
        }
        lines
    }

    /// The first state that has a real choice, or failing that any call.
    fn example(&self) -> Option<StateId> {
        let own = (0..self.graph.states.len() as u32)
            .filter(|&id| self.graph.state(id).function as usize == self.index);
        let options = |id: &StateId| {
            let options = &self.graph.rule(self.graph.state(*id)).options;
            options.iter().filter(|option| option.is_used).count()
        };
        let readable = own
            .clone()
            .take(10_000)
            .find(|id| (2..=8).contains(&options(id)));
        readable.or_else(|| own.into_iter().find(|id| options(id) > 0))
    }

    fn worked(&self, id: StateId) -> Vec<String> {
        let state = self.graph.state(id);
        let template = &self.graph.rule(state).formula;
        let mut forms = vec![
            self.graph.with_calls(state, template),
            self.graph.with_values(state, template),
            state.value.to_string(),
        ];
        forms.dedup();
        let label = shortened(&self.graph.label(id), 40);
        let line = |(at, form): (usize, &String)| {
            let start = if at == 0 {
                label.clone()
            } else {
                " ".repeat(label.chars().count())
            };
            formula(&format!("   {start} = "), &shortened(form, 240))
        };
        forms.iter().enumerate().map(line).collect()
    }

    fn overlap(&self) -> Vec<String> {
        let function = self.function;
        let states = counted(function.states, "distinct state");
        if function.recalled_states > 0 {
            return vec![paragraph(&format!(
                "This call reaches {states}. The memo answered {} of them with an entry that was \
                 stored for another call, so the calls that plain recursion would make were not \
                 counted.",
                number(function.recalled_states)
            ))];
        }
        let Some(calls) = &function.calls_without_memo else {
            return vec![paragraph(&format!(
                "The run is too large to trace in full, so the calls that plain recursion would \
                 make were not counted. It reaches at least {states}. Explain a smaller input to \
                 get exact counts."
            ))];
        };
        let bases = counted(function.base_states, "base case");
        let mut lines = vec![paragraph(&format!(
            "This call reaches {states}, including {bases}."
        ))];
        if function.most_repeated.is_empty() {
            lines.push(paragraph(
                "None is needed twice, so for this input a memo saves nothing.",
            ));
            return lines;
        }
        lines.push(paragraph(&format!(
            "Plain recursion would make {}. With a memo it makes {}, including {}.",
            counted(calls, "call"),
            number(function.calls_with_memo),
            counted(function.hits, "look-up"),
        )));
        if function.calls_with_memo > function.states + function.hits {
            lines.push(paragraph(
                "This memo does not store every state, so some are solved again.",
            ));
        }
        lines.push(paragraph("Plain recursion would solve these most often:"));
        let row = |repeat: &crate::model::Repeat| {
            vec![
                shortened(&self.graph.label(repeat.state), 50),
                counted(&repeat.times, "time"),
            ]
        };
        lines.extend(table(
            "     ",
            &function.most_repeated.iter().map(row).collect::<Vec<_>>(),
        ));
        lines
    }

    fn costs(&self) -> Vec<String> {
        let function = self.function;
        let complexity = &function.complexity;
        let note = complexity.note.as_deref().unwrap_or_default();
        if complexity.memoized.space.is_none() {
            let at_least = if function.calls_without_memo.is_some() {
                ""
            } else {
                "at least "
            };
            return vec![paragraph(&format!(
                "No formula was derived: {note}. For this input, a memo holds {at_least}{} and is \
                 asked {at_least}{}, and the calls go {} deep.",
                counted(function.states, "state"),
                counted(function.calls_with_memo, "time"),
                number(function.depth),
            ))];
        }
        let row = |name: &str, cost: &Cost, holds: &str| {
            let bound =
                |bound: &Option<String>| bound.clone().unwrap_or_else(|| "not derived".into());
            vec![
                name.to_owned(),
                bound(&cost.time),
                bound(&cost.space.as_ref().map(|space| format!("{space} {holds}"))),
            ]
        };
        let rolls = complexity.bottom_up.space != complexity.memoized.space
            && (function.order.as_ref()).is_some_and(|order| order.window.is_some());
        let rows = [
            ["", "Time", "Space"].map(str::to_owned).into(),
            row("Brute force", &complexity.brute_force, "for the stack"),
            row("Memoised", &complexity.memoized, "for the memo"),
            row(
                "Bottom-up",
                &complexity.bottom_up,
                if rolls {
                    "for the window"
                } else {
                    "for the table"
                },
            ),
        ];
        let mut lines = table("   ", &rows);
        lines.push(paragraph(
            "With a memo or a table, the time is the number of states times the work for each.",
        ));
        lines.extend((!note.is_empty()).then(|| paragraph(&format!("Note that {note}."))));
        lines
    }

    fn window(&self, order: &Order) -> String {
        let outer = order.description.split(' ').next().unwrap_or_default();
        let layer = if self.function.state.len() > 1 {
            "layer"
        } else {
            "value"
        };
        let Some(kept) = order.window else {
            return format!(
                "no fixed limit was found on how far a state looks back along {outer}, so all is kept."
            );
        };
        if kept == 1 {
            return format!("a state reads only base cases, so no earlier {layer} need be kept.");
        }
        let back = counted(kept - 1, "step");
        format!("a state looks back {back} along {outer}, so {kept} {layer}s are enough.")
    }

    fn bottom_up(&self) -> Vec<String> {
        let function = self.function;
        let mut lines = Vec::new();
        if let Some(order) = &function.order {
            lines.push(entry("Order", &format!("{}.", order.description)));
            lines.push(entry("Window", &self.window(order)));
        } else {
            let reason = &function.why_unordered;
            lines.push(entry("Order", &format!("none was found: {reason}.")));
        }
        let how = match function.strategy.as_str() {
            "memo" => "top-down with a memo, in native code",
            "table" => "bottom-up, in native code",
            "jump" => "by raising one linear step to a power",
            _ => "top-down, in the interpreter",
        };
        let why = function
            .reason
            .as_ref()
            .map(|reason| format!(" Why not a faster one: {reason}."));
        let strategy = format!(
            "{}: this run went {how}.{}",
            function.strategy,
            why.unwrap_or_default()
        );
        lines.push(entry("Strategy", &strategy));
        lines
    }
}
