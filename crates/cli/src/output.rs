//! Writing to the terminal. Unlike `println!`, nothing here panics on a closed pipe.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// Prints terminal-safe text and a line break on standard output.
pub fn line(text: impl Display) -> io::Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    writeln!(stdout, "{}", Safe(text))?;
    stdout.flush()
}

/// Shows [`safe`] text a piece at a time, since a copy of a long answer could pass the memory limit.
struct Safe<T>(T);

impl<T: Display> Display for Safe<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Escaping<'a, 'b>(&'a mut fmt::Formatter<'b>);
        impl fmt::Write for Escaping<'_, '_> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                (text.split_inclusive('\n')).try_for_each(|line| self.0.write_str(&safe(line)))
            }
        }
        fmt::write(&mut Escaping(out), format_args!("{}", self.0))
    }
}

/// Prints terminal-safe text and a line break on standard error.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr(), "{}", safe(&text.to_string()));
}

/// Prints one line of JSON on standard output.
pub fn json(document: &impl Serialize) -> io::Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut stdout, document)?;
    writeln!(stdout)?;
    stdout.flush()
}

/// Spells out the characters with which a user's text could drive a terminal or reorder a line.
pub fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

fn is_unsafe(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (character.is_control() && !matches!(character, '\n' | '\t'))
}
