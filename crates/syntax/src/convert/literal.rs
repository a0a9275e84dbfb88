//! Numbers, strings and f-strings.

use std::sync::Arc;

use dashu_int::IBig;
use ruff_python_ast as ast;

use super::{Converter, Result};
use crate::{Constant, Conversion, Error, FormatField, FormatPart, Span};

impl Converter<'_> {
    pub(super) fn number(&self, literal: &ast::ExprNumberLiteral) -> Result<Constant> {
        let span = self.span(literal);
        match &literal.value {
            ast::Number::Float(value) => Ok(Constant::Float(*value)),
            ast::Number::Complex { imag, .. } => Ok(Constant::Imaginary(*imag)),
            ast::Number::Int(value) => match value.as_i64() {
                Some(small) => Ok(Constant::Int(small)),
                None => IBig::from_str_with_radix_prefix(&value.to_string().to_ascii_lowercase())
                    .map(|(value, _)| integer(value))
                    .map_err(|_| Error::invalid("invalid integer literal", span)),
            },
        }
    }

    /// The parser turns an escaped surrogate into U+FFFD, which would make unequal strings equal.
    pub(super) fn string(&self, value: &str, span: Span) -> Result<Arc<str>> {
        let start = (span.start - self.whole.start) as usize;
        let written = &self.text[start..start + (span.end - span.start) as usize];
        if value.contains('\u{fffd}') && written.to_ascii_lowercase().contains("\\ud") {
            return Err(Error::unsupported("a surrogate in a string", span));
        }
        Ok(value.into())
    }

    pub(super) fn f_string(&mut self, literal: &ast::ExprFString) -> Result<Vec<FormatPart>> {
        let mut parts = Vec::new();
        for part in literal.value.iter() {
            match part {
                ast::FStringPart::Literal(text) => {
                    parts.push(FormatPart::Text(
                        self.string(text.as_str(), self.span(text))?,
                    ));
                }
                ast::FStringPart::FString(inner) => {
                    parts.extend(self.format_parts(&inner.elements)?)
                }
            }
        }
        Ok(parts)
    }

    fn format_parts(
        &mut self,
        elements: &ast::InterpolatedStringElements,
    ) -> Result<Vec<FormatPart>> {
        let mut parts = Vec::new();
        for element in elements {
            match element {
                ast::InterpolatedStringElement::Literal(text) => {
                    parts.push(FormatPart::Text(self.string(&text.value, self.span(text))?));
                }
                ast::InterpolatedStringElement::Interpolation(field) => {
                    parts.extend(
                        field
                            .debug_text
                            .iter()
                            .map(|text| FormatPart::Text(text.as_str().into())),
                    );
                    let field = self.nested(1, self.span(field), |this| this.field(field))?;
                    parts.push(FormatPart::Field(Box::new(field)));
                }
            }
        }
        Ok(parts)
    }

    fn field(&mut self, field: &ast::InterpolatedElement) -> Result<FormatField> {
        let conversion = match field.conversion {
            ast::ConversionFlag::Str => Some(Conversion::Str),
            ast::ConversionFlag::Repr => Some(Conversion::Repr),
            ast::ConversionFlag::Ascii => Some(Conversion::Ascii),
            // `{x=}` shows the repr, unless it has a format specification.
            ast::ConversionFlag::None => (field.debug_text.is_some()
                && field.format_spec.is_none())
            .then_some(Conversion::Repr),
        };
        let value = self.expr(&field.expression)?;
        let spec = field
            .format_spec
            .as_ref()
            .map(|spec| self.format_parts(&spec.elements));
        Ok(FormatField {
            value,
            conversion,
            spec: spec.transpose()?.unwrap_or_default(),
        })
    }
}

fn integer(value: IBig) -> Constant {
    i64::try_from(&value).map_or(Constant::BigInt(value), Constant::Int)
}

/// The negative of a number.
pub(super) fn negated(constant: &Constant) -> Option<Constant> {
    match constant {
        Constant::Int(value) => Some(integer(-IBig::from(*value))),
        Constant::BigInt(value) => Some(integer(-value)),
        Constant::Float(value) => Some(Constant::Float(-value)),
        _ => None,
    }
}
