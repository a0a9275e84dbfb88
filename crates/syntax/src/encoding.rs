//! The comment by which a file declares its encoding (PEP 263).

use crate::{Error, Span};

/// Refuses a text that CPython would not read as UTF-8, since its strings would differ from ours.
pub(crate) fn check(text: &str, whole: Span) -> Result<(), Error> {
    let mut start = whole.start;
    for line in text.split_inclusive('\n').take(2) {
        let end = start + line.len() as u32;
        match line.trim().strip_prefix('#').map(declared) {
            None if !line.trim().is_empty() => break,
            Some(Some(name)) if reads_as_utf8(name, text) => break,
            Some(Some(name)) => {
                let construct = format!("a source that declares the encoding `{name}`, not UTF-8,");
                return Err(Error::unsupported(construct, Span { start, end }));
            }
            _ => start = end,
        }
    }
    Ok(())
}

/// The name after the first `coding:` or `coding=` that has one.
fn declared(comment: &str) -> Option<&str> {
    comment.split("coding").skip(1).find_map(|rest| {
        let rest = rest.strip_prefix([':', '='])?.trim_start();
        let is_outside = |c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c);
        rest.split(is_outside)
            .next()
            .filter(|name| !name.is_empty())
    })
}

fn reads_as_utf8(encoding: &str, text: &str) -> bool {
    let name = encoding.to_ascii_lowercase().replace('_', "-");
    match name.as_str() {
        "utf-8" | "utf8" | "utf" | "u8" | "cp65001" => true,
        "ascii" | "us-ascii" => text.is_ascii(),
        _ => name.starts_with("utf-8-"),
    }
}
