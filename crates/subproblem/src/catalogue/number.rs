//! Whole numbers as people write them: `1_000`, `1e18`, `10**9 + 7`, `2^61 - 1`.
//!
//! Nothing passes through a float. A number beyond `i128` saturates, which puts it outside the
//! range of every argument.

use serde_json::Value;

/// Replaces each text that is a whole number, at any depth, by that number.
pub(super) fn evaluate_all(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(evaluate_all),
        Value::Object(items) => items.values_mut().for_each(evaluate_all),
        Value::String(text) => {
            if let Some(number) = evaluate(text).filter(|&number| !is_saturated(number)) {
                *value = serde_json::json!(number);
            }
        }
        _ => {}
    }
}

/// The value of a numeral, or of a sum of products of powers.
pub(super) fn evaluate(text: &str) -> Option<i128> {
    let text = text.trim().replace("**", "^").replace('\u{2212}', "-");
    if let Some(number) = whole(&text) {
        return Some(number);
    }
    // `1-5` is more likely to be meant as a range than as a difference.
    if !text.contains(['^', '*', 'e', 'E']) {
        return None;
    }
    let signed = text.replace('-', "+-");
    let mut total: i128 = 0;
    for term in signed.strip_prefix('+').unwrap_or(&signed).split('+') {
        let (sign, term) = term.strip_prefix('-').map_or((1, term), |rest| (-1, rest));
        let multiply = |product: i128, factor| Some(product.saturating_mul(power(factor)?));
        let product = term.split('*').try_fold(sign, multiply)?;
        total = total.saturating_add(product);
        if is_saturated(product) || is_saturated(total) {
            return Some(sign * i128::MAX);
        }
    }
    Some(total)
}

fn is_saturated(number: i128) -> bool {
    number.unsigned_abs() >= i128::MAX.unsigned_abs()
}

fn power(text: &str) -> Option<i128> {
    let (base, exponent) = text.split_once('^').unwrap_or((text, "1"));
    let exponent = u32::try_from(whole(exponent.trim())?).unwrap_or(u32::MAX);
    Some(whole(base.trim())?.saturating_pow(exponent))
}

/// The value of a decimal numeral, if that is whole.
pub(super) fn whole(numeral: &str) -> Option<i128> {
    let unsigned = numeral.strip_prefix(['-', '+']).unwrap_or(numeral);
    // A leading zero is what is left of a thousands separator, as in `1,000`.
    if matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    if let Ok(number) = numeral.parse() {
        return Some(number);
    }
    let unsigned = unsigned.replace('_', "");
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((&unsigned, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [integer, fraction].concat();
    if integer.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    let zeros =
        i64::from(exponent.parse::<i32>().ok()?) + integer.len() as i64 - significant.len() as i64;
    if significant.is_empty() {
        return Some(0);
    }
    let scale = 10_i128.saturating_pow(zeros.try_into().ok()?);
    let magnitude = significant
        .parse()
        .unwrap_or(i128::MAX)
        .saturating_mul(scale);
    Some(if numeral.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_exact() {
        let cases = [
            ("1e18", 10_i128.pow(18)),
            ("1.000000000000000001E+18", 10_i128.pow(18) + 1),
            ("2500e-2", 25),
            ("-0.0", 0),
            ("1_000", 1000),
            ("10**9 + 7", 1_000_000_007),
            ("1e9+7", 1_000_000_007),
            ("2^64-1", u64::MAX.into()),
            ("-5*10**2", -500),
            ("10**999 - 10**999", i128::MAX),
            ("-1e999", -i128::MAX),
        ];
        for (text, number) in cases {
            assert_eq!(evaluate(text), Some(number), "{text}");
        }
        for text in [
            "", "-", "e", "1.5", "1e-1", "000", "1-5", "2**-1", "2**3**2", "1 2", "0x10",
        ] {
            assert_eq!(evaluate(text), None, "{text}");
        }
    }
}
