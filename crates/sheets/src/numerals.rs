//! Numbers as spreadsheets display them: `1,234.5`, `1.234,5`, `1 234,5`, `($12)`, `2 kg`.

use serde::Deserialize;
use serde_json::Number;

use crate::units::{self, Units};

/// What separates thousands wherever it is used.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
pub(crate) const DASHES: [char; 4] = ['-', '−', '–', '—'];

/// How far the full-width forms of ASCII lie from it.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

/// What comes between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// A cell that looks like a number, taken apart.
#[derive(Clone, Debug, Default)]
pub(crate) struct Numeral {
    pub is_negative: bool,
    /// With their marks and any exponent.
    pub digits: String,
    pub units: Units,
}

impl Numeral {
    pub fn new(cell: &str) -> Option<Self> {
        let narrow = |c: char| match c {
            '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET).unwrap_or(c),
            '￥' => '¥',
            c if DASHES.contains(&c) => '-',
            c => c,
        };
        let cell: String = cell.trim_matches('"').chars().map(narrow).collect();
        if !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(Self {
                digits: cell,
                ..Self::default()
            });
        }
        let Some(mut start) = cell.find(|c: char| c.is_ascii_digit()) else {
            // Accountants write `$ -` for 0.
            let (before, after) = cell.split_once('-')?;
            let currency = [before.trim(), after.trim()].concat();
            return units::is_currency(&currency).then(|| Self::new(&format!("0{currency}")))?;
        };
        // The point of `.5` is a mark, and that of `Rs.5` is not.
        if let Some(before) = cell[..start].strip_suffix(['.', ','])
            && !before.ends_with(char::is_alphabetic)
        {
            start -= 1;
        }
        let (before, rest) = cell.split_at(start);
        let (digits, after) = rest.split_at(digits_end(rest));
        // `12,-` is a round price, and `12-` a negative number.
        let after = after
            .strip_prefix(['.', ','])
            .map_or(after, |rest| rest.trim_start_matches('-'));

        let is_bracketed = before.contains('(') && after.contains(')');
        let signs =
            usize::from(is_bracketed) + before.matches('-').count() + after.matches('-').count();
        let is_sign =
            |c: char| c.is_whitespace() || "-.".contains(c) || (is_bracketed && "()".contains(c));
        let before = before.trim_matches(|c| is_sign(c) || c == '+');
        let after = after.trim_matches(is_sign);
        let is_word = after
            .chars()
            .all(|c| c.is_alphabetic() || "%²³".contains(c));
        if signs > 1
            || !(before.is_empty() || units::is_known(before))
            || !(is_word || units::is_known(after))
        {
            return None;
        }
        let mut units = Units::default();
        for unit in [before, after].into_iter().filter(|unit| !unit.is_empty()) {
            let slot = if units::is_currency(unit) {
                &mut units.currency
            } else {
                &mut units.measure
            };
            if slot
                .replace(unit.to_owned())
                .is_some_and(|other| !units::agree(&other, unit))
            {
                return None;
            }
        }
        Some(Self {
            is_negative: signs == 1,
            digits: digits.to_owned(),
            units,
        })
    }

    /// The number, if it is well formed with this mark.
    pub fn read(&self, mark: DecimalMark) -> Option<Number> {
        if let (false, Ok(whole)) = (self.is_negative, self.digits.parse::<u64>()) {
            return Some(whole.into());
        }
        let (mark, separator) = match mark {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        let text = self.digits.as_str();
        let (digits, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let groups: Vec<&str> = whole
            .split(|c| c == separator || SPACERS.contains(&c))
            .collect();
        let whole = groups.concat();
        let is_plain = whole
            .chars()
            .chain(fraction.chars())
            .all(|c| c.is_ascii_digit());
        if !are_thousands(&groups) || !is_plain {
            return None;
        }
        let is_zero = !digits.contains(|c| ('1'..='9').contains(&c));
        let sign = if self.is_negative && !is_zero {
            "-"
        } else {
            ""
        };
        let whole = whole.trim_start_matches('0');
        let point = if fraction.is_empty() { "" } else { "." };
        format!("{sign}{whole:0>1}{point}{fraction}{exponent}")
            .parse()
            .ok()
    }

    /// The number with a decimal point, and with a decimal comma.
    pub fn readings(&self) -> [Option<Number>; 2] {
        [DecimalMark::Point, DecimalMark::Comma].map(|mark| self.read(mark))
    }

    pub fn has_mark(&self) -> bool {
        self.digits.contains(['.', ','])
    }
}

/// Whether a cell is a number with either mark.
pub(crate) fn is_number(cell: &str) -> bool {
    Numeral::new(cell).is_some_and(|numeral| numeral.readings().iter().any(Option::is_some))
}

/// The end of the last digit before any letter but an exponent's, so that `2 m3` is 2.
fn digits_end(text: &str) -> usize {
    let letter = text.find(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E'));
    let digits = &text[..letter.unwrap_or(text.len())];
    digits
        .rfind(|c: char| c.is_ascii_digit())
        .map_or(0, |last| last + 1)
}

/// Whether digits are grouped in threes or, as in India, in twos before the last three.
fn are_thousands(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else {
        return true;
    };
    let are_all = |size| middle.iter().all(|group| group.len() == size);
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (are_all(3) || (are_all(2) && first.len() < 3))
}

/// The decimal places that a number is written with.
pub(crate) fn places(number: &Number) -> i32 {
    let text = number.as_str();
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let fraction = digits
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len());
    (fraction as i32)
        .saturating_sub(exponent.parse().unwrap_or(0))
        .max(0)
}
