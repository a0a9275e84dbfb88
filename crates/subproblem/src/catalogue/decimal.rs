//! Decimal numbers, held exactly as whole multiples of a power of ten.

use std::fmt::{self, Display};

use serde_json::{Number, Value};

use super::Error;
use super::parameter::{Read, expected};

/// The most digits that a number may have, which leaves the solver room to add them up.
const MOST_DIGITS: u32 = 36;

/// `units` times ten to the minus `places`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decimal {
    pub units: u128,
    pub places: u32,
}

impl Decimal {
    /// Reads a JSON numeral without its sign, unless it has too many digits.
    fn parse(numeral: &str) -> Option<Self> {
        if let Ok(units) = numeral.parse::<u64>().map(u128::from) {
            return Some(Self { units, places: 0 });
        }
        let (mantissa, exponent) = numeral.split_once(['e', 'E']).unwrap_or((numeral, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        let significant = digits.trim_end_matches('0');
        if significant.is_empty() {
            return Some(Self {
                units: 0,
                places: 0,
            });
        }
        let places = significant.len() as i64
            - whole.len() as i64
            - i64::from(exponent.parse::<i32>().ok()?);
        let zeros = u32::try_from((-places).max(0)).ok()?;
        let units = significant
            .parse::<u128>()
            .ok()?
            .checked_mul(10_u128.checked_pow(zeros)?)?;
        let places = u32::try_from(places.max(0)).ok()?;
        Self { units, places }.rescaled(places)
    }

    /// The same number with at least as many places, unless it would have too many digits.
    fn rescaled(self, places: u32) -> Option<Self> {
        let factor = 10_u128.checked_pow(places - self.places)?;
        let units = self.units.checked_mul(factor)?;
        (places <= MOST_DIGITS && units < 10_u128.pow(MOST_DIGITS))
            .then_some(Self { units, places })
    }

    /// The number in units of the last of so many places. `place` is what an error calls it.
    fn units_at(self, places: u32, place: impl Display) -> Result<u128, Error> {
        let rescaled = self.rescaled(places).ok_or_else(|| {
            let reason = format!(
                "is {self}, which has over {MOST_DIGITS} digits at the {places} decimal places \
                 that another number needs"
            );
            Error::invalid(place, reason)
        })?;
        Ok(rescaled.units)
    }

    pub fn json(self) -> Value {
        json(self)
    }
}

fn json(number: impl Display) -> Value {
    (number.to_string().parse::<Number>()).map_or(Value::Null, Value::Number)
}

impl Read for Decimal {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        match Signed::read(value, place)? {
            Signed {
                is_negative: false,
                size,
            } => Ok(size),
            _ => Err(expected("0 or more", value, place)),
        }
    }
}

/// Without trailing zeros, unless it is asked for with `{:#}`.
impl Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = self.places as usize;
        let digits = format!("{:01$}", self.units, places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let shown = if formatter.alternate() {
            fraction
        } else {
            fraction.trim_end_matches('0')
        };
        match shown {
            "" => formatter.write_str(whole),
            fraction => write!(formatter, "{whole}.{fraction}"),
        }
    }
}

/// A decimal that may be negative. Zero never is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Signed {
    pub is_negative: bool,
    pub size: Decimal,
}

impl Signed {
    pub fn units_at(self, places: u32, place: impl Display) -> Result<i128, Error> {
        let units = self.size.units_at(places, place)? as i128;
        Ok(if self.is_negative { -units } else { units })
    }

    pub fn json(self) -> Value {
        json(self)
    }
}

impl Read for Signed {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        if let Some(Ok(number)) = value.as_str().map(str::parse::<Number>) {
            return Self::read(&number.into(), place);
        }
        let numeral = match value {
            Value::Number(number) => number.as_str(),
            Value::Array(_) => {
                return Err(expected("a number, with no commas in it", value, place));
            }
            _ => return Err(expected("a number", value, place)),
        };
        let too_long = || {
            expected(
                format_args!("a number of at most {MOST_DIGITS} digits"),
                value,
                place,
            )
        };
        let size = Decimal::parse(numeral.trim_start_matches('-')).ok_or_else(too_long)?;
        Ok(Self {
            is_negative: numeral.starts_with('-') && size.units > 0,
            size,
        })
    }
}

impl Display for Signed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.is_negative { "-" } else { "" })?;
        self.size.fmt(formatter)
    }
}

/// Numbers in a common unit: the last decimal place that any of them uses.
pub(super) struct Column {
    pub units: Vec<u128>,
    places: u32,
}

impl Column {
    pub fn read(list: &Value, name: &str, least_places: u32) -> Result<Self, Error> {
        // Most lists are of small whole numbers, which need no second pass and no copy.
        let whole = |number: &Value| number.as_u64().map(u128::from);
        if least_places == 0
            && let Some(units) = list
                .as_array()
                .and_then(|list| list.iter().map(whole).collect())
        {
            return Ok(Self { units, places: 0 });
        }
        let numbers = Vec::<Decimal>::read(list, &name)?;
        let places = numbers
            .iter()
            .map(|number| number.places)
            .fold(least_places, u32::max);
        let scale = |(index, number): (usize, &Decimal)| {
            number.units_at(places, format_args!("{name}[{index}]"))
        };
        let units = numbers
            .iter()
            .enumerate()
            .map(scale)
            .collect::<Result<_, _>>()?;
        Ok(Self { units, places })
    }

    /// A number of no more places, in the same unit. `place` is what an error calls it.
    pub fn units_of(&self, number: Decimal, place: &str) -> Result<u128, Error> {
        number.units_at(self.places, place)
    }

    pub fn decimal(&self, units: u128) -> Decimal {
        let places = self.places;
        Decimal { units, places }
    }
}
