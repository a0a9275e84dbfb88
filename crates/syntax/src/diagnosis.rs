//! Plainer words for the commonest syntax errors than the parser has.

use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_parser::{LexicalErrorType, ParseError, ParseErrorType};
use ruff_text_size::Ranged;

use crate::{Error, Span};

/// The error to report for the parser's first complaint about the text that spans `whole`.
pub(crate) fn explain(first: &ParseError, tokens: &[Token], text: &str, whole: Span) -> Error {
    let span = whole.part(first.location);
    if let ParseErrorType::Lexical(LexicalErrorType::UnrecognizedToken { tok }) = first.error {
        // Text copied from a web page has no-break spaces and curly quotes, which look right.
        return Error::invalid(
            format!("invalid character '{tok}' (U+{:04X})", tok as u32),
            span,
        );
    }
    // The playground's build leaves out the names of the characters, for their size.
    if cfg!(target_family = "wasm")
        && first.error == ParseErrorType::Lexical(LexicalErrorType::UnicodeError)
        && text[..first.location.start().to_usize()].ends_with("\\N{")
    {
        return Error::unsupported("in the browser, a character's name after `\\N`", span);
    }
    // An error on the bracket's own line is more likely a fault of its own.
    let line_end = |at: usize| {
        text[at..]
            .find('\n')
            .map_or(text.len(), |length| at + length)
    };
    let reached = first.location.start().to_usize();
    if let Some(bracket) = unclosed(tokens).filter(|it| line_end(it.end().to_usize()) <= reached) {
        let message = format!("'{}' was never closed", &text[bracket.range()]);
        return Error::invalid(message, whole.part(bracket.range()));
    }
    let before = tokens
        .iter()
        .rfind(|token| token.end() <= first.location.start());
    if first.error == ParseErrorType::SimpleStatementsOnSameLine
        && before.is_some_and(|token| &text[token.range()] == "print")
    {
        return Error::invalid("missing parentheses in call to 'print'", span);
    }
    Error::invalid(first.error.to_string(), span)
}

/// The first bracket that nothing closes.
fn unclosed(tokens: &[Token]) -> Option<&Token> {
    let mut open = Vec::new();
    for token in tokens {
        match token.kind() {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => open.push(token),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => _ = open.pop(),
            _ => {}
        }
    }
    open.first().copied()
}
