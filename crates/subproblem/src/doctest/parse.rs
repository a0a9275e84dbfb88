//! Finds the examples in a docstring.

use super::matching::Directives;

/// An example as the docstring has it.
#[derive(Debug, PartialEq)]
pub struct Written {
    pub line: usize,
    pub source: String,
    pub expected: String,
    pub directives: Directives,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Malformed {
    #[error("{0}: an example needs a space after its `>>>`")]
    Prompt(usize),
    #[error("{0}: the expected output is indented less than its `>>>`")]
    Indentation(usize),
    #[error("{0}: the doctest directive `{1}` is not supported")]
    Directive(usize, String),
}

pub fn examples(docstring: &str, first_line: usize) -> Result<Vec<Written>, Malformed> {
    let docstring = expand_tabs(docstring);
    let mut lines = docstring.lines().zip(first_line..).peekable();
    let mut examples = Vec::new();
    while let Some((text, line)) = lines.next() {
        let Some((margin, code)) = split_prompt(text) else {
            continue;
        };
        let code = after_space(code).ok_or(Malformed::Prompt(line))?;
        let mut source = format!("{code}\n");
        while let Some(code) = lines
            .peek()
            .and_then(|(text, _)| continuation(text, margin))
        {
            source.extend([code, "\n"]);
            lines.next();
        }
        let mut expected = String::new();
        while let Some((text, line)) = lines.next_if(|(text, _)| is_output(text)) {
            let output = text
                .strip_prefix(margin)
                .ok_or(Malformed::Indentation(line))?;
            expected.extend([output, "\n"]);
        }
        let is_remark = code.trim().is_empty() || code.trim_start().starts_with('#');
        if is_remark && source.lines().count() == 1 {
            continue;
        }
        let directives =
            Directives::of(&source).map_err(|word| Malformed::Directive(line, word.into()))?;
        examples.push(Written {
            line,
            source,
            expected,
            directives,
        });
    }
    Ok(examples)
}

/// `doctest` turns every tab into spaces, even within a string.
fn expand_tabs(text: &str) -> String {
    const TAB_STOP: usize = 8;
    let (mut expanded, mut column) = (String::new(), 0);
    for character in text.chars() {
        let (shown, width) = match character {
            '\t' => (' ', TAB_STOP - column % TAB_STOP),
            other => (other, 1),
        };
        expanded.extend(std::iter::repeat_n(shown, width));
        column = if character == '\n' { 0 } else { column + width };
    }
    expanded
}

fn split_prompt(text: &str) -> Option<(&str, &str)> {
    text.split_once(">>>")
        .filter(|(margin, _)| margin.trim().is_empty())
}

fn continuation<'a>(text: &'a str, margin: &str) -> Option<&'a str> {
    after_space(text.strip_prefix(margin)?.strip_prefix("...")?)
}

fn after_space(text: &str) -> Option<&str> {
    text.strip_prefix(' ').or(text.is_empty().then_some(text))
}

fn is_output(text: &str) -> bool {
    !text.trim().is_empty() && split_prompt(text).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn examples_have_their_code_output_and_line() {
        let docstring = "Prose >>> more.\n\n\t>>> for i in (1, 2):\n\t...   print(i)\n\t1\n\t 2\n\t>>> # note\n\t>>> x = 1\n\nEnd.";
        let found = examples(docstring, 10).unwrap();
        let found: Vec<_> = found
            .iter()
            .map(|e| (e.line, e.source.as_str(), e.expected.as_str()))
            .collect();
        assert_eq!(
            found,
            [
                (12, "for i in (1, 2):\n  print(i)\n", "1\n 2\n"),
                (17, "x = 1\n", "")
            ]
        );
    }

    #[test]
    fn slips_are_reported_with_their_line() {
        assert_eq!(examples("\n>>>f(1)", 1), Err(Malformed::Prompt(2)));
        assert_eq!(examples("  >>> 1\n1", 1), Err(Malformed::Indentation(2)));
        let unknown = Malformed::Directive(1, "+FAST".into());
        assert_eq!(examples(">>> 1 # doctest: +FAST", 1), Err(unknown));
    }
}
