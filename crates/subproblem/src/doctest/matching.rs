//! Decides whether an example gave what its docstring expects.

use crate::{Error, ErrorKind};

const TRACEBACKS: [&str; 2] = [
    "Traceback (most recent call last):",
    "Traceback (innermost last):",
];

/// The classes that CPython raises for text that does not parse.
const SYNTAX_ERRORS: [&str; 3] = ["SyntaxError", "IndentationError", "TabError"];

/// The directives that change only how `doctest` reports failures.
const REPORTING: [&str; 5] = [
    "REPORT_UDIFF",
    "REPORT_CDIFF",
    "REPORT_NDIFF",
    "REPORT_ONLY_FIRST_FAILURE",
    "FAIL_FAST",
];

/// The switches of a `# doctest:` comment.
#[derive(Debug, Default, PartialEq)]
pub struct Directives {
    pub skip: bool,
    ellipsis: bool,
    normalize_whitespace: bool,
    ignore_exception_detail: bool,
    dont_accept_true_for_1: bool,
    dont_accept_blankline: bool,
}

impl Directives {
    /// The directives in an example's code, or the first word that is not one.
    pub fn of(source: &str) -> Result<Self, &str> {
        let comments = source.lines().filter_map(|line| line.rsplit_once('#'));
        let lists =
            comments.filter_map(|(_, comment)| comment.trim_start().strip_prefix("doctest:"));
        let mut directives = Self::default();
        for word in lists
            .flat_map(|list| list.split([',', ' ']))
            .filter(|word| !word.is_empty())
        {
            let switch = match word.strip_prefix(['+', '-']) {
                Some("SKIP") => &mut directives.skip,
                Some("ELLIPSIS") => &mut directives.ellipsis,
                Some("NORMALIZE_WHITESPACE") => &mut directives.normalize_whitespace,
                Some("IGNORE_EXCEPTION_DETAIL") => &mut directives.ignore_exception_detail,
                Some("DONT_ACCEPT_TRUE_FOR_1") => &mut directives.dont_accept_true_for_1,
                Some("DONT_ACCEPT_BLANKLINE") => &mut directives.dont_accept_blankline,
                Some(name) if REPORTING.contains(&name) => continue,
                _ => return Err(word),
            };
            *switch = word.starts_with('+');
        }
        Ok(directives)
    }

    pub fn output_matches(&self, expected: &str, actual: &str) -> bool {
        let (expected, actual) = (self.normalize(expected), self.normalize(actual));
        let is_truth_as_int = matches!(
            (&*expected, &*actual),
            ("1\n", "True\n") | ("0\n", "False\n")
        );
        expected == actual
            || is_truth_as_int && !self.dont_accept_true_for_1
            || self.ellipsis && matches_with_gaps(&expected, &actual)
    }

    /// Whether `expected` is a traceback that ends in this error. Our parser has words of its own,
    /// so any syntax error matches any other.
    pub fn error_matches(&self, expected: &str, error: &Error) -> bool {
        last_lines(expected).is_some_and(|expected| match error.kind() {
            ErrorKind::Raised => self.exception_matches(&expected, error.message()),
            ErrorKind::Syntax => SYNTAX_ERRORS.contains(&class_of(&expected)),
            _ => false,
        })
    }

    /// Python puts its module before a class of the program's own, and we do not.
    fn exception_matches(&self, expected: &str, message: &str) -> bool {
        let qualified_class = expected.split([':', '\n']).next().unwrap_or_default();
        let unqualified = &expected[qualified_class.len() - class_of(expected).len()..];
        self.output_matches(expected, message)
            || self.output_matches(unqualified, message)
            || self.ignore_exception_detail && class_of(expected) == class_of(message)
    }

    fn normalize(&self, text: &str) -> String {
        // Editors add and strip spaces at the ends of lines, where nobody can see them.
        let lines = text.lines().map(str::trim_end);
        let lines = lines.map(|line| match line {
            "<BLANKLINE>" if !self.dont_accept_blankline => "",
            _ => line,
        });
        if self.normalize_whitespace {
            lines
                .flat_map(str::split_whitespace)
                .collect::<Vec<_>>()
                .join(" ")
        } else {
            lines.flat_map(|line| [line, "\n"]).collect()
        }
    }
}

/// What follows the stack, if `text` is a traceback.
fn last_lines(text: &str) -> Option<String> {
    let mut lines = text.lines();
    lines
        .next()
        .filter(|line| TRACEBACKS.contains(&line.trim_end()))?;
    let is_stack = |line: &&str| !line.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    Some(lines.skip_while(is_stack).collect::<Vec<_>>().join("\n"))
}

/// The class in an exception's message, without its module.
fn class_of(message: &str) -> &str {
    let qualified = message.split([':', '\n']).next().unwrap_or_default();
    qualified.rsplit('.').next().unwrap_or_default()
}

/// Whether `text` fits `pattern`, in which `...` stands for anything.
fn matches_with_gaps(pattern: &str, text: &str) -> bool {
    let pieces: Vec<_> = pattern.split("...").collect();
    let [first, middle @ .., last] = pieces.as_slice() else {
        return false;
    };
    let inner = text
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    let skip_past = |rest: &'_ str, piece: &&str| rest.find(piece).map(|at| at + piece.len());
    inner.is_some_and(|inner| {
        middle
            .iter()
            .try_fold(0, |start, piece| {
                Some(start + skip_past(&inner[start..], piece)?)
            })
            .is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(list: &str) -> Directives {
        Directives::of(&format!("f() # doctest: {list}")).unwrap()
    }

    #[test]
    fn output_must_match_exactly_by_default() {
        assert!(with("").output_matches("a\n<BLANKLINE>\n", "a\n\n"));
        assert!(with("").output_matches("2 \n", "2\n"));
        assert!(!with("").output_matches("", "\n"));
        assert!(!with("").output_matches("True\n", "1\n"));
        assert!(!with("+DONT_ACCEPT_TRUE_FOR_1").output_matches("1\n", "True\n"));
        assert!(!with("").output_matches("0.33...\n", "0.3333\n"));
    }

    #[test]
    fn directives_loosen_the_match() {
        assert!(with("+ELLIPSIS").output_matches("[1, ..., 5, ...]\n", "[1, 2, 5, 8]\n"));
        assert!(!with("+ELLIPSIS").output_matches("aa...aa\n", "aaa\n"));
        assert!(with("+NORMALIZE_WHITESPACE").output_matches("[1,\n 2]\n", "[1, 2]\n"));
    }

    #[test]
    fn only_the_end_of_a_traceback_counts() {
        let expected = last_lines(&format!("{}\n  ...\nKeyError: 3\n", TRACEBACKS[0])).unwrap();
        assert!(with("").exception_matches(&expected, "KeyError: 3"));
        assert!(!with("").exception_matches(&expected, "KeyError: 4"));
        assert_eq!(last_lines("KeyError: 3\n"), None);
        assert!(with("+IGNORE_EXCEPTION_DETAIL").exception_matches(&expected, "KeyError: 4"));
    }
}
