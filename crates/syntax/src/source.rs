//! Source text, and the way from a span back to it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use ruff_text_size::TextRange;

/// A range of bytes in a [`SourceMap`], whose texts are numbered one after another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// Whether `inner` lies within this span.
    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    /// The span of a range that the parser counted from the start of this one.
    pub(crate) fn part(self, range: TextRange) -> Span {
        Span {
            start: self.start + range.start().to_u32(),
            end: self.start + range.end().to_u32(),
        }
    }
}

/// Every text of a module, with no byte-order mark and `\n` for line ends. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    sources: Vec<Arc<Source>>,
}

#[derive(Debug)]
struct Source {
    name: String,
    text: String,
    base: u32,
    first_line: usize,
    line_starts: Vec<usize>,
}

/// Where a span starts. It displays as `file:line:column`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location<'a> {
    /// The name of the text.
    pub file: &'a str,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The whole line, without its end.
    pub line_text: &'a str,
    /// The bytes of `line_text` that the span covers.
    pub highlight: Range<usize>,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl SourceMap {
    /// Adds a text, and returns the span of all of it.
    pub(crate) fn add(&mut self, name: &str, first_line: usize, text: &str) -> Span {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // The gap keeps the end of one text apart from the start of the next.
        let base = self.sources.last().map_or(0, |last| last.span().end + 1);
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let source = Source {
            name: name.to_owned(),
            text,
            base,
            first_line,
            line_starts,
        };
        let span = source.span();
        self.sources.push(Arc::new(source));
        span
    }

    /// The text that a span covers.
    pub fn text(&self, span: Span) -> &str {
        self.source(span)
            .map_or("", |source| &source.text[source.range(span)])
    }

    /// Whether `name` follows a dot or a quote anywhere outside `span`, even in a docstring.
    pub fn may_name_attribute(&self, name: &str, span: Span) -> bool {
        self.sources.iter().any(|source| {
            source.text.match_indices(name).any(|(at, _)| {
                let (before, after) = (&source.text[..at], &source.text[at + name.len()..]);
                before.trim_end().ends_with(['.', '"', '\''])
                    && !after.starts_with(|next: char| next.is_alphanumeric() || next == '_')
                    && !(span.start..span.end).contains(&(source.base + at as u32))
            })
        })
    }

    /// The span of the whole text that `span` is in.
    pub fn whole(&self, span: Span) -> Span {
        self.source(span).map_or(span, Source::span)
    }

    /// The file, line and column at which a span starts.
    pub fn locate(&self, span: Span) -> Location<'_> {
        let Some(source) = self.source(span) else {
            return Location::default();
        };
        let range = source.range(span);
        let index = source.line_starts.partition_point(|&at| at <= range.start) - 1;
        let line_start = source.line_starts[index];
        let line_text = source.text[line_start..].lines().next().unwrap_or("");
        let highlight = range.start - line_start..line_text.len().min(range.end - line_start);
        Location {
            file: &source.name,
            line: source.first_line + index,
            column: line_text[..highlight.start].chars().count() + 1,
            line_text,
            highlight,
        }
    }

    fn source(&self, span: Span) -> Option<&Source> {
        let after = self.sources.partition_point(|s| s.base <= span.start);
        Some(&self.sources[after.checked_sub(1)?])
    }
}

impl Source {
    fn span(&self) -> Span {
        Span {
            start: self.base,
            end: self.base + self.text.len() as u32,
        }
    }

    fn range(&self, span: Span) -> Range<usize> {
        let offset = |at: u32| self.text.floor_char_boundary((at - self.base) as usize);
        offset(span.start)..offset(span.end.max(span.start))
    }
}
