//! Currencies and measures. They are compared, and never converted.

/// The spellings of each currency, in lower case. A sign may stand for several.
const CURRENCIES: [&str; 26] = [
    "usd $ us$ dollar dollars",
    "cad $ c$ ca$",
    "aud $ a$ au$",
    "nzd $ nz$",
    "sgd $ s$",
    "hkd $ hk$",
    "mxn $ mx$",
    "brl r$",
    "eur € euro euros",
    "gbp £ pound pounds",
    "jpy ¥ yen 円",
    "cny ¥ rmb yuan 元",
    "inr ₹ rs",
    "krw ₩ 원",
    "chf fr sfr",
    "sek kr",
    "nok kr",
    "dkk kr",
    "pln zł",
    "czk kč",
    "rub ₽ руб",
    "uah ₴",
    "ils ₪",
    "php ₱",
    "ngn ₦",
    "cent cents ct ¢",
];

const MEASURES: [&str; 23] = [
    "kg kgs kilo kilos kilogram kilograms kilogramm кг",
    "g gr gram grams gramm gramme grammes г",
    "mg",
    "t ton tons tonne tonnes",
    "lb lbs pound pounds",
    "oz ounce ounces",
    "l ltr litre litres liter liters",
    "ml",
    "m³ m3 cbm",
    "cm³ cm3 cc",
    "cm",
    "mm",
    "km",
    "kb",
    "mb",
    "gb",
    "tb",
    "s sec secs second seconds",
    "min mins minute minutes",
    "h hr hrs hour hours",
    "day days",
    "week weeks",
    "pt pts point points",
];

/// What may multiply a number, so that leaving it out changes the meaning.
const MULTIPLIERS: &str = "k m mn mm mio million b bn billion";

const QUALIFIERS: &str = "each unit net gross total approx est estimated packed dry max min";

fn has(spellings: &str, unit: &str) -> bool {
    spellings.split(' ').any(|spelling| spelling == unit)
}

fn is_among(table: &[&str], unit: &str) -> bool {
    let unit = unit.to_lowercase();
    table.iter().any(|spellings| has(spellings, &unit))
}

pub(crate) fn is_currency(unit: &str) -> bool {
    is_among(&CURRENCIES, unit) && !is_measure(unit)
}

pub(crate) fn is_measure(unit: &str) -> bool {
    is_among(&MEASURES, unit)
}

pub(crate) fn is_known(unit: &str) -> bool {
    is_currency(unit) || is_measure(unit)
}

pub(crate) fn is_multiplier(unit: &str) -> bool {
    is_among(&[MULTIPLIERS], unit)
}

/// The lone word in a heading's brackets, unless it only qualifies the heading.
pub(crate) fn bracketed(heading: &str) -> Option<String> {
    let (_, rest) = heading.split_once(['(', '[', '（'])?;
    let word = rest.trim_end_matches([')', ']', '）']).trim();
    let is_unit = word.chars().all(char::is_alphabetic) && !is_among(&[QUALIFIERS], word);
    (is_unit && !word.is_empty()).then(|| word.to_owned())
}

/// Whether two spellings can mean the same unit.
pub(crate) fn agree(first: &str, second: &str) -> bool {
    first == second || {
        let (first, second) = (first.to_lowercase(), second.to_lowercase());
        let mut table = CURRENCIES.iter().chain(&MEASURES);
        first == second || table.any(|spellings| has(spellings, &first) && has(spellings, &second))
    }
}

/// What a number is in, as far as that is written. `£5.5m` has both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Units {
    pub currency: Option<String>,
    pub measure: Option<String>,
}

impl Units {
    /// The known units that a heading mentions, as in `Weight (kg)`, `weight_g` or `Price €`.
    pub fn mentioned(text: &str) -> Self {
        let words = text.split(|c: char| c.is_whitespace() || "()[]（）_/,.:;-".contains(c));
        let last = |is_kind: fn(&str) -> bool| {
            words.clone().rfind(|word| is_kind(word)).map(str::to_owned)
        };
        Self {
            currency: last(is_currency),
            measure: last(is_measure),
        }
    }

    /// The first unit of these that contradicts one of the `others`, and that other.
    pub fn conflict<'a>(&'a self, others: &'a Self) -> Option<(&'a str, &'a str)> {
        let pairs = [
            (&self.currency, &others.currency),
            (&self.measure, &others.measure),
        ];
        let mut pairs = pairs
            .into_iter()
            .filter_map(|(own, other)| own.as_deref().zip(other.as_deref()));
        pairs.find(|(own, other)| !agree(own, other))
    }

    /// Takes from the `others` whatever these lack.
    pub fn complete(&mut self, others: &Self) {
        self.currency = self.currency.take().or_else(|| others.currency.clone());
        self.measure = self.measure.take().or_else(|| others.measure.clone());
    }
}
