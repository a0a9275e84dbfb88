//! A capacity or a target, typed as the sheet's own numbers are.

use serde_json::{Number, Value};

use crate::columns::unclear;
use crate::header::Role;
use crate::numerals::{DecimalMark, Numeral, places};
use crate::remark::quoted;
use crate::table::Origin;
use crate::units::{self, Units};
use crate::{Remark, Sheet};

/// An amount with more decimal places than this, and than the target, is probably displayed rounded.
const MONEY_PLACES: i32 = 2;

impl Sheet {
    /// Reads a capacity or a target, such as `4.000`, `3,75 kg` or `$6,159.92`, by the sheet's
    /// decimal mark and unit. For several limits it reads a list, such as `[600, 4.5]`.
    ///
    /// A power, such as `10**6`, is handed on as text.
    ///
    /// # Errors
    ///
    /// If it is no number, could be two, is in another unit, or has too few or too many parts.
    pub fn read_limit(&mut self, text: &str) -> Result<Value, Remark> {
        let name = if self.header.column(Role::Amount).is_some() {
            "target"
        } else {
            "capacity"
        };
        let parts = split(text, self.units.len()).ok_or_else(|| match self.units.len() {
            1 if name == "target" => {
                Remark::new(format!("the target {} must be one number", quoted(text)))
            }
            1 => Remark::new(format!(
                "the capacity {} is a list, so name a column for each limit with",
                quoted(text)
            ))
            .option("weight-column", &[]),
            count => Remark::new(format!(
                "the capacity {} must be {count} numbers, one for each column of weights, with \
                 `;` between them if they have commas",
                quoted(text)
            )),
        })?;
        let mut limits = Vec::new();
        for (part, units) in std::iter::zip(parts, self.units.clone()) {
            limits.push(self.read_part(part, &format!("the {name} {}", quoted(part)), &units)?);
        }
        if let [Value::Number(target)] = &limits[..] {
            self.note_hidden_places(places(target).max(MONEY_PLACES));
        }
        Ok(if limits.len() == 1 {
            limits.remove(0)
        } else {
            limits.into()
        })
    }

    fn read_part(&mut self, text: &str, subject: &str, units: &Units) -> Result<Value, Remark> {
        if text.contains(['*', '^', '_']) {
            return Ok(text.into());
        }
        let no_number = || Remark::new(format!("{subject} is not a number"));
        let numeral = Numeral::new(text).ok_or_else(no_number)?;
        if let Some((own, other)) = numeral.units.conflict(units) {
            return Err(Remark::new(format!(
                "{subject} is in {own}, but its column has {other}; units are not converted"
            )));
        }
        match (numeral.units.measure.as_deref(), units.measure.as_deref()) {
            (Some(unit), None) if !units::is_measure(unit) || units::is_multiplier(unit) => {
                return Err(Remark::new(format!(
                    "{subject} has `{unit}`, which its column has not; \
                     write it as the column's numbers are"
                )));
            }
            (Some(unit), None) => self.notes.push(Remark::new(format!(
                "took the sheet's numbers to be in {unit}, as {subject} is"
            ))),
            (None, Some(unit)) if units::is_multiplier(unit) && !units::is_measure(unit) => {
                return Err(Remark::new(format!(
                    "{subject} lacks the `{unit}` that its column has; \
                     write it as the column's numbers are"
                )));
            }
            _ => {}
        }
        let number = match numeral.readings() {
            [Some(point), Some(comma)] if numeral.has_mark() => {
                self.choose(&numeral, [point, comma], subject)?
            }
            [point, comma] => point.or(comma).ok_or_else(no_number)?,
        };
        Ok(number.into())
    }

    /// Chooses between the readings of a number such as `4.000`.
    fn choose(
        &mut self,
        numeral: &Numeral,
        [point, comma]: [Number; 2],
        subject: &str,
    ) -> Result<Number, Remark> {
        let is_round = numeral.digits.ends_with('0');
        // Unless the sheet's own numbers are so, nobody types `4.000` for 4.
        let is_doubtful = (is_round && numeral.digits.contains('.'))
            || self.origin == (Origin::Text { delimiter: b';' });
        if is_doubtful && !self.notation.is_shown {
            return Err(unclear(Remark::new(subject)));
        }
        let number = match self.notation.mark {
            DecimalMark::Point => point,
            DecimalMark::Comma => comma,
        };
        // A round number is more often in the thousands, and any other more often a decimal.
        if is_round == (places(&number) > 0) {
            let value = number.as_f64().unwrap_or_default();
            self.notes
                .push(Remark::new(format!("read {subject} as {value}")));
        }
        Ok(number)
    }

    /// A workbook may hold 23.7881 and display 23.79.
    fn note_hidden_places(&mut self, shown: i32) {
        let amounts = self
            .arguments
            .get("nums")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        let is_longer = |amount: &Value| {
            amount
                .as_number()
                .is_some_and(|amount| places(amount) > shown)
        };
        let longer = amounts
            .zip(&self.rows)
            .find(|(amount, _)| is_longer(amount));
        if let (Origin::Workbook, Some((amount, row))) = (self.origin, longer) {
            let line = row.line;
            self.notes.push(Remark::new(format!(
                "line {line} holds {amount}; amounts count in full, however the sheet rounds them, \
                 so to match what it shows, use ROUND(..., {shown}) in that column or save it as CSV"
            )));
        }
    }
}

/// Cuts a list into so many parts, at the plainest separator that gives so many.
fn split(text: &str, count: usize) -> Option<Vec<&str>> {
    let text = text.trim().trim_end_matches([',', ';']);
    let inside = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let in_parentheses = || {
        text.strip_prefix('(')?
            .strip_suffix(')')
            .filter(|_| count > 1)
    };
    let list = inside.or_else(in_parentheses).unwrap_or(text);
    if count == 1 && inside.is_some() && list.contains([',', ';']) {
        return None;
    }
    let separators = if count == 1 {
        &["\n"][..]
    } else {
        &[";", "\",", "',", ", ", ",", " "]
    };
    let cut = |separator| {
        list.split(separator)
            .map(|part| part.trim_matches([' ', '"', '\'']))
            .collect::<Vec<_>>()
    };
    let separator = separators
        .iter()
        .find(|&separator| count == 1 || list.contains(separator))?;
    Some(cut(separator)).filter(|parts| parts.len() == count)
}
