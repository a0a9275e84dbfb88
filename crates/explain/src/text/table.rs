//! The explanation of a table that a program fills in loops of its own.

use super::words::{counted, listed};
use super::{Tutor, entry, paragraph};

impl Tutor<'_> {
    /// What the indexes of a cell are.
    pub(super) fn indexes(&self) -> String {
        let names = &self.function.state;
        let indexes = format!(
            "{}, which {} a cell.",
            listed(names),
            if names.len() == 1 { "names" } else { "name" }
        );
        [&[indexes], &self.function.remarks[..]].concat().join(" ")
    }

    pub(super) fn cell_counts(&self) -> Vec<String> {
        let function = self.function;
        let whole = function.counted_from.as_deref().unwrap_or("The answer");
        let mut lines = vec![paragraph(&match function.states {
            0 => {
                format!("{whole} takes no value from this table, though a cell may decide a test.")
            }
            cells => format!(
                "{whole} is built from {}, including {}.",
                counted(cells, "cell"),
                counted(function.base_states, "base case"),
            ),
        })];
        if let Some(calls) = function
            .calls_without_memo
            .as_ref()
            .filter(|_| function.hits > 0)
        {
            let calls = counted(calls, "call");
            lines.push(paragraph(&format!(
                "With no table, the same recurrence would make {calls}."
            )));
        }
        lines
    }

    pub(super) fn loop_costs(&self) -> Vec<String> {
        let complexity = &self.function.complexity;
        let time = complexity
            .bottom_up
            .time
            .as_deref()
            .unwrap_or("not derived");
        let note = complexity
            .note
            .iter()
            .map(|note| paragraph(&format!("Note that {note}.")));
        [entry("Time", time)].into_iter().chain(note).collect()
    }

    pub(super) fn loop_order(&self) -> Vec<String> {
        let order = self.function.order.iter();
        order
            .map(|order| entry("Order", &format!("{}.", order.description)))
            .collect()
    }
}
