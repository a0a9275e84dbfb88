//! What the reader has to say about a file.

use std::fmt;

/// The most lines, columns or sheets that a remark lists.
const MOST_LISTED: usize = 20;

/// The most lines that a remark suggests for an option.
pub(crate) const MOST_SUGGESTED: usize = 100;

/// Why a file is refused, or a note on how it was read.
///
/// `Display` gives the message without its line, and spells options as the command does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    line: Option<usize>,
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Option { name: String, value: Option<String> },
}

impl Remark {
    /// A remark on a whole file.
    pub fn new(message: impl Into<String>) -> Self {
        let parts = vec![Part::Text(message.into())];
        Self { line: None, parts }
    }

    /// A remark on one line, or on one row of a workbook, counting from 1.
    pub fn at(line: usize, message: impl Into<String>) -> Self {
        let line = Some(line);
        Self {
            line,
            ..Self::new(message)
        }
    }

    /// The line that it is about, if it is about one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The message with options spelled as keyword arguments, such as `decimal_mark="comma"`.
    pub fn with_keywords(&self) -> String {
        self.spell(|name, value| {
            let value = value.map_or(String::new(), |value| format!("{value:?}"));
            format!("{}={value}", name.replace('-', "_"))
        })
    }

    pub(crate) fn text(mut self, text: impl Into<String>) -> Self {
        self.parts.push(Part::Text(text.into()));
        self
    }

    /// Adds an option: once with each of the `values`, or bare if there are none.
    pub(crate) fn option(mut self, name: &str, values: &[&str]) -> Self {
        for place in 0..values.len().max(1) {
            self = self.text(if place == 0 { " " } else { " or " });
            let (name, value) = (
                name.to_owned(),
                values.get(place).map(|&value| value.to_owned()),
            );
            self.parts.push(Part::Option { name, value });
        }
        self
    }

    fn spell(&self, option: impl Fn(&str, Option<&str>) -> String) -> String {
        let spell = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Option { name, value } => option(name, value.as_deref()),
        };
        self.parts.iter().map(spell).collect()
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.spell(|name, value| match value {
            Some(value) => format!("--{name} {value}"),
            None => format!("--{name}"),
        }))
    }
}

impl std::error::Error for Remark {}

/// As much of a user's text as a remark should quote, in backticks.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// The first few items, between commas.
pub(crate) fn listed(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = (items.by_ref().take(MOST_LISTED))
        .map(|item| item.to_string())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A note that some lines were skipped. The reason is given for one line, and for several.
pub(crate) fn skipped(lines: &[usize], [one, several]: [&str; 2]) -> Option<Remark> {
    match lines {
        [] => None,
        [line] => Some(Remark::new(format!("skipped line {line}, which {one}"))),
        _ => Some(Remark::new(format!(
            "skipped lines {}, which {several}",
            listed(lines)
        ))),
    }
}
