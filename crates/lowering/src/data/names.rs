//! What the source calls a column, for people to read.

use subproblem_interpreter::Value;
use subproblem_syntax::Name;

use super::{ColumnId, Data, Question};

impl Data {
    /// Records that a variable holds a value.
    pub fn name(&mut self, value: &Value, name: &Name) {
        if let Some(address) = value.address() {
            self.names.entry(address).or_insert_with(|| name.clone());
        }
    }

    /// How the source reads the column's value at the position `{}`, such as `jobs[{}][1]`. The
    /// positions of a nested list count through all its rows, so it is spelt `grid[...][...]`.
    pub fn spelling_of(&self, column: ColumnId) -> Option<String> {
        let mut layouts = self.layouts.iter();
        if let Some((&containers, _)) = layouts.find(|(_, layout)| layout.items == column) {
            return Some(match self.spelling_of(containers)? {
                name if name.contains("{}") || name.contains("...") => {
                    name.replace("{}", "...") + "[...]"
                }
                name => name + "[{}]",
            });
        }
        if let [Some(value)] = &self.values(column)[..]
            && let Some(name) = value.address().and_then(|address| self.names.get(&address))
        {
            return Some(name.to_string());
        }
        let ((asked, question), _) = self
            .answers
            .iter()
            .find(|(_, answers)| **answers == column)?;
        let subject = self.spelling_of(*asked)?;
        match question {
            Question::Length => Some(format!("len({subject})")),
            Question::Field(subscript) => Some(format!("{subject}[{subscript}]")),
            Question::Attribute(name) => Some(format!("{subject}.{name}")),
            Question::Present | Question::Only(_) | Question::Tuple => Some(subject),
            _ => None,
        }
    }
}
