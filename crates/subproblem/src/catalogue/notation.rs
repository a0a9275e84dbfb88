//! Arguments as they are typed or pasted: `coins=1,2,5 amount=11` or `coins = [1,2,5], amount = 11`.

use serde_json::Value;

use super::error::excerpt;
use super::{Error, Values, names};

/// No argument has more than two levels, and a limit keeps the parser's stack small.
const DEEPEST: usize = 8;

const QUOTES: [char; 2] = ['"', '\''];

/// Reads assignments that are separated by spaces, commas, semicolons or line breaks.
///
/// A value is written as in JSON or Python, and a list needs no outer brackets. A bare word that is
/// no number, such as `10**18`, is kept as text, for [`Arguments`](super::Arguments) to interpret.
///
/// # Errors
///
/// If the text is not assignments, a name repeats, or a bracket or quote is unmatched.
pub fn parse(text: &str) -> Result<Values, Error> {
    parse_keeping(text, "")
}

/// As [`parse`], but the argument called `kept` stays the text that was written, commas and all.
///
/// # Errors
///
/// As for [`parse`].
pub fn parse_keeping(text: &str, kept: &str) -> Result<Values, Error> {
    let text = text.trim();
    let text = text.strip_prefix("Input:").unwrap_or(text);
    let mut values = Values::new();
    let mut pieces = split_at_equals(text).into_iter().peekable();
    let first = pieces.next().unwrap_or_default();
    let (before, mut name) = split_name(first);
    if !before.is_empty() || (pieces.peek().is_none() && !name.is_empty()) {
        return Err(Error::NotAssignment(excerpt(first.trim())));
    }
    while let Some(piece) = pieces.next() {
        if name.is_empty() {
            return Err(Error::NotAssignment(excerpt(format_args!("={piece}"))));
        }
        let (written, next_name) = match pieces.peek() {
            Some(_) => split_name(piece),
            None => (piece, ""),
        };
        let value = match written.trim() {
            written if names::same(name, kept) && !written.is_empty() => written.into(),
            _ => value(written).map_err(|reason| Error::invalid(excerpt(name), reason))?,
        };
        if values.insert(name.to_owned(), value).is_some() {
            return Err(Error::invalid(excerpt(name), "is given twice"));
        }
        name = next_name;
    }
    Ok(values)
}

/// Splits at each `=` outside quotes. An apostrophe within a word opens no quote.
fn split_at_equals(text: &str) -> Vec<&str> {
    let (mut quote, mut previous) = (None, ' ');
    let is_separator = |character: char| {
        match quote {
            Some(open) if character == open && previous != '\\' => quote = None,
            None if QUOTES.contains(&character) && !previous.is_alphanumeric() => {
                quote = Some(character)
            }
            _ => {}
        }
        previous = character;
        quote.is_none() && character == '='
    };
    text.split(is_separator).collect()
}

/// Separates the name that ends a piece from the value before it.
fn split_name(piece: &str) -> (&str, &str) {
    let piece = piece.trim();
    let before = piece.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '-');
    (before, &piece[before.len()..])
}

/// Reads one value. An error is worded to follow the argument's name.
pub(super) fn value(written: &str) -> Result<Value, String> {
    let mut parser = Parser {
        rest: written.trim().trim_end_matches([',', ';']),
    };
    let mut items = parser.items(None, 0)?;
    match items.len() {
        0 => Err("has no value".into()),
        1 => Ok(items.remove(0)),
        _ => Ok(Value::Array(items)),
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn eat(&mut self, wanted: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(wanted)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    /// Reads items up to the `closer`, or with none up to the end.
    fn items(&mut self, closer: Option<char>, depth: usize) -> Result<Vec<Value>, String> {
        if depth > DEEPEST {
            return Err("has lists nested too deeply".into());
        }
        let mut items = Vec::new();
        let mut may_continue = true;
        loop {
            match (closer, self.rest.trim().is_empty()) {
                (None, true) => return Ok(items),
                (Some(closer), true) => return Err(format!("lacks a closing `{closer}`")),
                (Some(closer), false) if self.eat(closer) => return Ok(items),
                _ if !may_continue => return Err(self.unexpected("a comma")),
                _ => items.push(self.item(depth)?),
            }
            may_continue = self.eat(',');
        }
    }

    fn item(&mut self, depth: usize) -> Result<Value, String> {
        for (opener, closer) in [('[', ']'), ('(', ')')] {
            if self.eat(opener) {
                return self.items(Some(closer), depth + 1).map(Value::Array);
            }
        }
        match QUOTES.into_iter().find(|&quote| self.eat(quote)) {
            Some(quote) => self.quoted(quote),
            None => self.word(),
        }
    }

    fn quoted(&mut self, quote: char) -> Result<Value, String> {
        let mut is_escaped = false;
        let is_end = |character| {
            let is_end = character == quote && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            is_end
        };
        let (text, rest) = self
            .rest
            .split_once(is_end)
            .ok_or(format!("lacks a closing {quote}"))?;
        self.rest = rest;
        Ok(serde_json::from_str(&format!("\"{text}\"")).unwrap_or_else(|_| text.into()))
    }

    fn word(&mut self) -> Result<Value, String> {
        let end = self
            .rest
            .find([',', '[', ']', '(', ')'])
            .unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        let value = match word.trim() {
            "" => return Err(self.unexpected("a value")),
            "null" | "None" => Value::Null,
            "true" | "True" => true.into(),
            "false" | "False" => false.into(),
            word => word.parse().map_or_else(|_| word.into(), Value::Number),
        };
        self.rest = rest;
        Ok(value)
    }

    fn unexpected(&self, wanted: &str) -> String {
        format!("needs {wanted} before `{}`", excerpt(self.rest.trim()))
    }
}
