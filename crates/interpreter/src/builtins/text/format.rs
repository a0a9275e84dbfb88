//! `format`, and the specifications that f-strings share with it.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;
use subproblem_syntax::Conversion;

use super::transform::run_of;
use super::{digits, repr, text};
use crate::builtins::functions::character;
use crate::builtins::number::{self, integer};
use crate::{Args, Error, Interpreter, Result, Value};

/// `[[fill]align][sign][z][#][0][width][grouping][.precision][notation]`
#[derive(Clone, Copy, Default)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    pub no_negative_zero: bool,
    pub alternate: bool,
    pub zero_padded: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub notation: Option<char>,
}

/// Takes the next character if it is one of `options`.
pub fn take_any(rest: &mut &str, options: &str) -> Option<char> {
    let next = rest.chars().next().filter(|&next| options.contains(next))?;
    *rest = &rest[next.len_utf8()..];
    Some(next)
}

/// Takes a number, if one comes next.
pub fn take_count(rest: &mut &str) -> Result<Option<usize>> {
    let digits;
    (digits, *rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let count = (!digits.is_empty()).then(|| digits.parse()).transpose();
    count.map_err(|_| Error::value_error("Too many decimal digits in format string"))
}

impl Spec {
    fn parse(written: &str, class: &str) -> Result<Self> {
        const ALIGNMENTS: &str = "<>=^";
        let mut characters = written.chars();
        let fill = characters
            .next()
            .filter(|_| characters.as_str().starts_with(|c| ALIGNMENTS.contains(c)));
        let rest = &mut if fill.is_some() {
            characters.as_str()
        } else {
            written
        };
        let mut spec = Self {
            fill,
            align: take_any(rest, ALIGNMENTS),
            sign: take_any(rest, "+- "),
            no_negative_zero: take_any(rest, "z").is_some(),
            alternate: take_any(rest, "#").is_some(),
            zero_padded: fill.is_none() && take_any(rest, "0").is_some(),
            width: take_count(rest)?.unwrap_or(0),
            grouping: take_any(rest, ",_"),
            ..Self::default()
        };
        if take_any(rest, ".").is_some() {
            let missing = || Error::value_error("Format specifier missing precision");
            spec.precision = Some(take_count(rest)?.ok_or_else(missing)?);
        }
        if !rest.is_empty() {
            spec.notation = Some(rest.parse().map_err(|_| {
                Error::value_error(format!(
                    "Invalid format specifier '{written}' for object of type '{class}'"
                ))
            })?);
        }
        match (
            spec.grouping,
            spec.notation.or((class == "str").then_some('s')),
        ) {
            (Some('_'), Some('b' | 'o' | 'x' | 'X')) => Ok(spec),
            (Some(mark), Some(notation)) if !"deEfFgG%".contains(notation) => Err(
                Error::value_error(format!("Cannot specify '{mark}' with '{notation}'.")),
            ),
            _ => Ok(spec),
        }
    }

    fn fill(&self) -> char {
        self.fill
            .unwrap_or(if self.zero_padded { '0' } else { ' ' })
    }

    /// Pads `prefix` and `body` to the width.
    fn pad(&self, vm: &Interpreter, align: char, prefix: &str, body: &str) -> Result<String> {
        let padding = self
            .width
            .saturating_sub(prefix.len() + body.chars().count());
        let fill = |count| run_of(vm, self.fill(), count);
        let before = match align {
            '=' => return Ok([prefix, &fill(padding)?, body].concat()),
            '<' => 0,
            '^' => padding / 2,
            _ => padding,
        };
        Ok([&fill(before)?, prefix, body, &fill(padding - before)?].concat())
    }

    pub fn text(&self, vm: &Interpreter, text: &str) -> Result<String> {
        let cut = self
            .precision
            .and_then(|most| text.char_indices().nth(most));
        self.pad(
            vm,
            self.align.unwrap_or('<'),
            "",
            cut.map_or(text, |(at, _)| &text[..at]),
        )
    }

    /// Lays out a number whose `whole` digits are grouped, and whose `tail` is not.
    fn number(
        &self,
        vm: &Interpreter,
        negative: bool,
        base: &str,
        whole: &str,
        tail: &str,
    ) -> Result<String> {
        let sign = if negative {
            Some('-')
        } else {
            self.sign.filter(|&sign| sign != '-')
        };
        let prefix: String = sign.into_iter().chain(base.chars()).collect();
        let align = self
            .align
            .unwrap_or(if self.zero_padded { '=' } else { '>' });
        let Some(mark) = self.grouping.filter(|_| !whole.is_empty()) else {
            return self.pad(vm, align, &prefix, &[whole, tail].concat());
        };
        let size = if matches!(self.notation, Some('b' | 'o' | 'x' | 'X')) {
            4
        } else {
            3
        };
        // Zeros that pad a number are grouped along with it.
        let zero_filled = align == '=' && self.fill() == '0';
        let least = if zero_filled {
            self.width.saturating_sub(prefix.len() + tail.len())
        } else {
            0
        };
        let count = whole
            .len()
            .max(least - least.saturating_sub(1) / (size + 1));
        let mut grouped = String::new();
        for (position, digit) in (run_of(vm, '0', count - whole.len())? + whole)
            .chars()
            .enumerate()
        {
            grouped
                .extend((position > 0 && (count - position).is_multiple_of(size)).then_some(mark));
            grouped.push(digit);
        }
        self.pad(vm, align, &prefix, &(grouped + tail))
    }

    /// Here a precision is the least number of digits, as for `%`.
    pub fn integer(&self, vm: &Interpreter, int: &IBig) -> Result<String> {
        let (radix, base) = match self.notation {
            Some('b') => (2, "0b"),
            Some('o') => (8, "0o"),
            Some('x') => (16, "0x"),
            Some('X') => (16, "0X"),
            _ => (10, ""),
        };
        let mut digits = int.unsigned_abs().in_radix(radix).to_string();
        if base == "0X" {
            digits.make_ascii_uppercase();
        }
        let zeros = run_of(
            vm,
            '0',
            self.precision.unwrap_or(0).saturating_sub(digits.len()),
        )?;
        let base = if self.alternate { base } else { "" };
        self.number(vm, integer::is_negative(int), base, &(zeros + &digits), "")
    }

    pub fn float(&self, vm: &Interpreter, value: f64) -> Result<String> {
        let is_percentage = self.notation == Some('%');
        let size = if is_percentage {
            value.abs() * 100.0
        } else {
            value.abs()
        };
        let (precision, alternate) = (self.precision.unwrap_or(6), self.alternate);
        vm.reserve(precision, 4)?;
        let mut shown = match self.notation {
            _ if !size.is_finite() => repr::float(size),
            Some('e' | 'E') => digits::scientific(size, precision, alternate),
            Some('f' | 'F' | '%') => digits::fixed(size, precision, alternate),
            None if self.precision.is_none() => digits::shortest(size, alternate),
            notation => digits::general(size, precision, alternate, notation.is_none()),
        };
        let hides_sign = value.is_nan() || self.no_negative_zero && shown.parse() == Ok(0.0);
        if self.notation.is_some_and(char::is_uppercase) {
            shown.make_ascii_uppercase();
        }
        shown.extend(is_percentage.then_some('%'));
        let (whole, tail) = shown.split_at(shown.bytes().take_while(u8::is_ascii_digit).count());
        self.number(vm, value.is_sign_negative() && !hides_sign, "", whole, tail)
    }
}

/// `format(value, written)`
pub fn format(vm: &mut Interpreter, value: &Value, written: &str) -> Result<String> {
    if value.special("__format__").is_some() {
        let shown = vm.call_special(value, "__format__", &[written.into()])?;
        return Ok(text(&shown.unwrap_or_default())?.to_owned());
    } else if written.is_empty() {
        return vm.str(value);
    }
    let class = value.type_name();
    if let Value::Complex(_) = value {
        return Err(Error::only_in_cpython(
            "a format specification for a `complex`",
        ));
    } else if value.as_str().is_none() && !number::is_number(value) {
        return Err(Error::type_error(format!(
            "unsupported format string passed to {class}.__format__"
        )));
    }
    let spec = Spec::parse(written, class)?;
    let not_allowed = |what, kind| {
        Err(Error::value_error(format!(
            "{what} not allowed in {kind} format specifier"
        )))
    };
    match (value, value.as_big(), spec.notation) {
        (Value::Str(text), _, None | Some('s')) => match spec {
            Spec {
                sign: Some(' '), ..
            } => not_allowed("Space", "string"),
            Spec { sign: Some(_), .. } => not_allowed("Sign", "string"),
            Spec {
                alternate: true, ..
            } => not_allowed("Alternate form (#)", "string"),
            Spec {
                no_negative_zero: true,
                ..
            } => not_allowed("Negative zero coercion (z)", "string"),
            Spec {
                align: Some('='), ..
            } => not_allowed("'=' alignment", "string"),
            _ => spec.text(vm, text.as_str()),
        },
        (_, Some(int), None | Some('b' | 'c' | 'd' | 'n' | 'o' | 'x' | 'X')) => match spec {
            Spec {
                precision: Some(_), ..
            } => not_allowed("Precision", "integer"),
            Spec {
                no_negative_zero: true,
                ..
            } => not_allowed("Negative zero coercion (z)", "integer"),
            Spec {
                notation: Some('c'),
                ..
            } => spec.number(vm, false, "", "", &character(value)?.to_string()),
            _ => spec.integer(vm, &int),
        },
        (Value::Float(float), _, None | Some('n')) => spec.float(vm, *float),
        (.., Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%')) if number::is_number(value) => {
            spec.float(vm, number::to_float(value)?)
        }
        (.., notation) => {
            let code = notation.unwrap_or_default();
            Err(Error::value_error(format!(
                "Unknown format code '{code}' for object of type '{class}'"
            )))
        }
    }
}

pub fn builtin(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    format(vm, &args[0], args.get(1).map_or(Ok(""), text)?).map(Value::from)
}

/// One field of an f-string.
pub fn format_field(
    vm: &mut Interpreter,
    value: &Value,
    conversion: Option<Conversion>,
    spec: &str,
) -> Result<String> {
    let converted = match conversion {
        None => return format(vm, value, spec),
        Some(Conversion::Str) => vm.str(value)?,
        Some(Conversion::Repr) => vm.repr(value)?,
        Some(Conversion::Ascii) => repr::ascii(vm, value)?,
    };
    format(vm, &converted.into(), spec)
}
