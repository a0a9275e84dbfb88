//! Converts values to the words of a shape, and back.

use subproblem_interpreter::Value;
use subproblem_recurrence::{Number, Sequences, Type};

use crate::data::{Data, items_of};
use crate::shape::Shape;
use crate::term::{Kind, char_in, kind_of, number_in, value_of};

/// What fills a word that holds nothing.
pub fn blank(of: Type) -> Number {
    [Number::Int(0), Number::Bool(false), Number::Float(0.0)]
        .into_iter()
        .find(|blank| blank.type_of().within(of))
        .unwrap_or(Number::Float(f64::INFINITY))
}

impl Data {
    /// Appends the words of a value, unless it does not have this shape.
    pub fn encode(
        &mut self,
        value: &Value,
        shape: &Shape,
        sequences: &mut Sequences,
        words: &mut Vec<Number>,
    ) -> Option<()> {
        match shape {
            Shape::Never | Shape::Object(..) => return None,
            Shape::Known(known) => return known.is(value).then_some(()),
            Shape::Number(of) => {
                words.push(number_in(value.plain()).filter(|number| number.type_of().within(*of))?);
            }
            Shape::Bits => words.push(Number::Int(crate::bits::frozen_bits_in(value)?)),
            Shape::Range => match value {
                Value::Range(range) if range.step == 1 => {
                    words.extend([range.start, range.stop].map(Number::Int));
                }
                _ => return None,
            },
            Shape::Char => words.push(Number::Int(char_in(value)?)),
            Shape::Entry(column) => {
                let position = self.identity(value)?;
                let members = self.values(*column);
                members
                    .get(position as usize)?
                    .as_ref()
                    .filter(|it| it.is(value))?;
                words.push(Number::Int(position));
            }
            Shape::View(kind, items) => {
                let length = value.length().filter(|_| kind_of(value) == Some(*kind))?;
                if length > 0 {
                    let single = self.single(value);
                    self.layout(single).ok().filter(|it| it.items == *items)?;
                }
                words.extend([0, length as i64].map(Number::Int));
            }
            Shape::Fields(kind, fields) => {
                let items = items_if(value, *kind).filter(|items| items.len() == fields.len())?;
                for (item, field) in items.iter().zip(fields) {
                    self.encode(item, field, sequences, words)?;
                }
            }
            Shape::Handle(kind, shape) => {
                let mut content = Vec::new();
                for (index, item) in items_if(value, *kind)?.iter().enumerate() {
                    self.encode(item, shape, sequences, &mut content)?;
                    content.resize(content.len().max(index + 1), Number::Int(0));
                }
                words.push(Number::Int(sequences.intern(&content)));
            }
            Shape::Optional(rest) => {
                let is_none = matches!(value, Value::None);
                words.push(Number::Bool(is_none));
                if !is_none {
                    return self.encode(value, rest, sequences, words);
                }
                words.extend(rest.words().into_iter().map(blank));
            }
        }
        Some(())
    }

    /// The value whose words these start with.
    pub fn decode(&self, words: &[Number], shape: &Shape, sequences: &Sequences) -> Option<Value> {
        let index = |at: usize| usize::try_from(words.get(at)?.integer()?).ok();
        match shape {
            Shape::Never | Shape::Object(..) => None,
            Shape::Known(value) => Some(value.clone()),
            Shape::Range => {
                let (start, stop) = (words.first()?.bits(), words.get(1)?.bits());
                let step = 1;
                Some(subproblem_interpreter::Range { start, stop, step }.into())
            }
            Shape::Number(_) => words.first().copied().map(value_of),
            // The order of the members is lost.
            Shape::Bits => None,
            Shape::Char => Some(char::from_u32(index(0)?.try_into().ok()?)?.into()),
            Shape::Entry(column) => self.values(*column).get(index(0)?)?.clone(),
            Shape::View(kind, column) => {
                let items = self.values(*column);
                let items = match index(1)? {
                    0 => &[],
                    length => items.get(index(0)?..)?.get(..length)?,
                };
                assemble(*kind, items.iter().cloned())
            }
            Shape::Fields(kind, fields) => {
                let mut rest = words;
                let items = fields.iter().map(|field| {
                    let own = rest.split_off(..field.words().len())?;
                    self.decode(own, field, sequences)
                });
                assemble(*kind, items)
            }
            Shape::Handle(kind, item) => {
                let items = sequences
                    .get(index(0)? as i64)?
                    .chunks(item.stride() as usize);
                assemble(*kind, items.map(|own| self.decode(own, item, sequences)))
            }
            Shape::Optional(rest) => match index(0)? {
                0 => self.decode(&words[1..], rest, sequences),
                _ => Some(Value::None),
            },
        }
    }
}

fn items_if(value: &Value, kind: Kind) -> Option<Vec<Value>> {
    (kind_of(value) == Some(kind)).then(|| items_of(value))
}

fn assemble(kind: Kind, items: impl Iterator<Item = Option<Value>>) -> Option<Value> {
    let items: Vec<_> = items.collect::<Option<_>>()?;
    match kind {
        Kind::Str => {
            let text: Option<String> = items.iter().map(Value::as_str).collect();
            text.map(Value::from)
        }
        Kind::Tuple => Some(Value::tuple(items)),
        Kind::List => Some(Value::list(items)),
        _ => None,
    }
}
