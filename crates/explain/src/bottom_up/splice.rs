//! Puts new definitions into the program's text in place of the old.

use std::ops::Range;

use subproblem_syntax::{Expr, ExprKind, Function, Node, SourceMap, Span, StmtKind};

use super::code::Code;
use crate::equation::Program;

/// Text to put in at a place in the file, outside the definitions that are replaced.
pub type Insertion = (u32, String);

pub fn indent_at(sources: &SourceMap, span: Span) -> &str {
    let line = sources.locate(span).line_text;
    &line[..line.len() - line.trim_start().len()]
}

/// A `def` statement in the file.
pub struct Definition<'a> {
    sources: &'a SourceMap,
    function: &'a Function,
    decorators: &'a [Expr],
}

impl<'a> Definition<'a> {
    pub fn find(program: &Program<'a>, wanted: &Function) -> Option<Self> {
        let mut found = None;
        Node::Function(program.file).walk(&mut |node| {
            if let Node::Stmt(stmt) = node
                && let StmtKind::Def {
                    decorators,
                    function,
                    ..
                } = &stmt.kind
                && function.id == wanted.id
            {
                let sources = program.sources;
                found = Some(Self {
                    sources,
                    function,
                    decorators,
                });
            }
            true
        });
        found
    }

    fn is_cache(&self, decorator: &Expr) -> bool {
        self.sources.text(decorator.span).contains("cache")
    }

    pub fn is_cached(&self) -> bool {
        let whole = self.sources.text(self.sources.whole(self.function.span));
        self.decorators.iter().any(|d| self.is_cache(d)) && !whole.contains("cache_clear")
    }

    pub fn indent(&self) -> &'a str {
        indent_at(self.sources, self.function.span)
    }

    /// The lines, from 0, that the statement takes up with its decorators.
    fn lines(&self) -> Range<usize> {
        let first = self
            .decorators
            .first()
            .map_or(self.function.span, |d| d.span);
        line(self.sources, first.start)..line(self.sources, self.function.span.end) + 1
    }

    /// Prints the decorators other than a cache, the signature and the docstring. The function
    /// may gain an optional parameter.
    pub fn open(&self, code: &mut Code, extra: Option<&str>) {
        for decorator in self.decorators.iter().filter(|d| !self.is_cache(d)) {
            code.line(format!("@{}", self.sources.text(decorator.span)));
        }
        let text = self.sources.text(self.function.span);
        let (closing, length) = self.signature_ends(text);
        let parameters = text[..closing].trim_end().trim_end_matches(',');
        code.open(match extra {
            Some(name) => format!("{parameters}, {name}=None{}", &text[closing..length]),
            None => text[..length].to_owned(),
        });
        if let Some((_, span)) = self.function.docstring {
            code.line(self.sources.text(span));
        }
    }

    /// Where the parameters end, and the first colon outside brackets. Defaults may hold anything.
    fn signature_ends(&self, text: &str) -> (usize, usize) {
        let start = self.function.span.start;
        let defaults: Vec<Span> = self
            .function
            .parameters
            .named()
            .flat_map(|p| &p.default)
            .map(|d| d.span)
            .collect();
        let in_default = |at: u32| {
            defaults
                .iter()
                .any(|span| (span.start..span.end).contains(&at))
        };
        let (mut depth, mut in_comment, mut closing) = (0, false, 0);
        for (at, letter) in text
            .char_indices()
            .filter(|(at, _)| !in_default(start + *at as u32))
        {
            match letter {
                '#' | '\n' => in_comment = letter == '#',
                _ if in_comment => {}
                '(' | '[' => depth += 1,
                ')' if depth == 1 && closing == 0 => (depth, closing) = (0, at),
                ')' | ']' => depth -= 1,
                ':' if depth == 0 => return (closing, at),
                _ => {}
            }
        }
        (closing, text.len())
    }
}

fn line(sources: &SourceMap, at: u32) -> usize {
    sources.locate(Span { start: at, end: at }).line - 1
}

/// The file, with each definition replaced, and without what only served their caches.
pub fn splice(
    program: &Program,
    rewrites: &[(Definition, String)],
    mut insertions: Vec<Insertion>,
) -> String {
    let sources = program.sources;
    let text = sources.text(sources.whole(program.file.span));
    let mut lines: Vec<Option<String>> = text.lines().map(|line| Some(line.to_owned())).collect();
    insertions.sort_by_key(|(start, _)| std::cmp::Reverse(*start));
    for (start, inserted) in insertions {
        let place = sources.locate(Span { start, end: start });
        if let Some(line) = &mut lines[place.line - 1] {
            line.insert_str(place.highlight.start, &inserted);
        }
    }
    for span in cache_clears(program, rewrites) {
        let at = line(sources, span.start);
        let replaced = lines[at]
            .take()
            .map(|line| line.replacen(sources.text(span), "pass", 1));
        let opens_block = lines[..at]
            .iter()
            .flatten()
            .next_back()
            .is_none_or(|l| l.contains(':'));
        lines[at] = replaced.filter(|line| opens_block || line.trim() != "pass");
    }
    for (definition, replacement) in rewrites {
        let range = definition.lines();
        lines[range.clone()].fill(None);
        lines[range.start] = Some(replacement.clone());
    }
    let is_decorator = |line: &String| line.trim_start().starts_with('@') && line.contains("cache");
    let wraps = |line: &String| line.contains("cache(");
    if !lines
        .iter()
        .flatten()
        .any(|line| is_decorator(line) || wraps(line))
    {
        drop_import(&mut lines);
    }
    lines
        .into_iter()
        .flatten()
        .map(|line| line + "\n")
        .collect()
}

fn drop_import(lines: &mut [Option<String>]) {
    let is_import = |line: &Option<String>| {
        matches!(
            line.as_deref(),
            Some("from functools import cache" | "from functools import lru_cache")
        )
    };
    let Some(at) = lines.iter().position(is_import) else {
        return;
    };
    lines[at] = None;
    let is_blank = |line: Option<&Option<String>>| line.is_none_or(|l| l.as_deref() == Some(""));
    if is_blank(lines.get(at.wrapping_sub(1))) && lines.get(at + 1) == Some(&Some(String::new())) {
        lines[at + 1] = None;
    }
}

/// The statements that clear the cache of a rewritten function.
fn cache_clears(program: &Program, rewrites: &[(Definition, String)]) -> Vec<Span> {
    let mut found = Vec::new();
    Node::Function(program.file).walk(&mut |node| {
        if let Node::Stmt(stmt) = node
            && let StmtKind::Expr(Expr {
                kind: ExprKind::Call(call),
                ..
            }) = &stmt.kind
            && let ExprKind::Attribute(object, method) = &call.callee.kind
            && &**method == "cache_clear"
        {
            let name = program.sources.text(object.span).rsplit('.').next();
            let is_rewritten = rewrites
                .iter()
                .any(|(d, _)| Some(&*d.function.name) == name);
            found.extend(is_rewritten.then_some(stmt.span));
        }
        true
    });
    found
}
