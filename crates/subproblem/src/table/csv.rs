//! Tables as a CSV file.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::{Column, Table};
use crate::Value;

impl Table {
    /// Writes tables as one CSV file, as `subproblem run --table` does. If there are several, a first
    /// column has each row's function.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn write_csv(tables: &[Self], writer: impl Write) -> io::Result<()> {
        let arguments = tables.iter().flat_map(|table| &table.arguments);
        let values = tables.iter().map(|table| &table.values);
        let choices = tables.iter().flat_map(|table| &table.choices);
        let mut names: Vec<&str> = Vec::new();
        for Column { name, .. } in arguments.chain(values).chain(choices) {
            if !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
        let first = match names.contains(&"function") {
            true => "function name",
            false => "function",
        };
        let has_several = tables.len() > 1;
        let mut file = csv::Writer::from_writer(writer);
        file.write_record(has_several.then_some(&first).into_iter().chain(&names))?;
        let mut text = String::new();
        for table in tables {
            let column = |name: &&str| table.columns().find(|column| column.name == *name);
            let columns: Vec<_> = names.iter().map(column).collect();
            for row in 0..table.values.len() {
                if has_several {
                    file.write_field(&table.function)?;
                }
                for column in &columns {
                    text.clear();
                    if let Some(value) = column.and_then(|column| column.get(row)) {
                        spell(&mut text, &value).map_err(io::Error::other)?;
                    }
                    file.write_field(&text)?;
                }
                file.write_record(None::<&[u8]>)?;
            }
        }
        file.flush()
    }
}

/// A number as Python reads it, a string that no spreadsheet will run, or a container as JSON.
fn spell(text: &mut String, value: &Value) -> std::fmt::Result {
    match value {
        Value::None => write!(text, "None"),
        Value::Bool(true) => write!(text, "True"),
        Value::Bool(false) => write!(text, "False"),
        Value::Int(number) => write!(text, "{number}"),
        Value::Float(number) => write!(text, "{number:?}"),
        Value::Str(own) | Value::Other(own) => write!(text, "{}", subproblem_sheets::inert(own)),
        _ => write!(text, "{}", serde_json::to_string(value).unwrap_or_default()),
    }
}
