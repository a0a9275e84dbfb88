//! Linear forms over integer symbols.

use num_integer::gcd;
use smallvec::SmallVec;

/// An unknown integer. The formula's nodes are the symbols, and its parameters come first.
pub type Symbol = usize;

/// Coefficients and constants past this size make an operation give up, so none can overflow.
const LIMIT: i128 = 1 << 62;

/// `constant + Σ coefficient × symbol`. As a constraint it says that this is at least zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    /// Sorted by symbol, with no zero coefficient.
    pub terms: SmallVec<[(Symbol, i64); 4]>,
    pub constant: i128,
}

impl Linear {
    pub fn constant(constant: i128) -> Self {
        Self {
            terms: SmallVec::new(),
            constant,
        }
    }

    pub fn symbol(symbol: Symbol) -> Self {
        Self::from_terms([(symbol, 1)])
    }

    /// The sum of terms in distinct symbols.
    pub fn from_terms(terms: impl IntoIterator<Item = (Symbol, i64)>) -> Self {
        let mut terms: SmallVec<_> = terms.into_iter().filter(|term| term.1 != 0).collect();
        terms.sort_unstable();
        Self { terms, constant: 0 }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn coefficient(&self, symbol: Symbol) -> i64 {
        self.terms
            .iter()
            .find(|term| term.0 == symbol)
            .map_or(0, |term| term.1)
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + '_ {
        self.terms.iter().map(|term| term.0)
    }

    pub fn plus(&self, amount: i128) -> Self {
        Self {
            terms: self.terms.clone(),
            constant: self.constant + amount,
        }
    }

    pub fn negated(&self) -> Self {
        Self {
            terms: self.terms.iter().map(|&(symbol, c)| (symbol, -c)).collect(),
            constant: -self.constant,
        }
    }

    /// `factor × self + other_factor × other`.
    pub fn combine(&self, factor: i64, other: &Self, other_factor: i64) -> Option<Self> {
        let (p, q) = (i128::from(factor), i128::from(other_factor));
        let constant = self
            .constant
            .checked_mul(p)?
            .checked_add(other.constant.checked_mul(q)?)?;
        let mut sum = Self::constant(constant);
        let (mut left, mut right) = (self.terms.iter().peekable(), other.terms.iter().peekable());
        while let Some(symbol) = left
            .peek()
            .into_iter()
            .chain(right.peek())
            .map(|term| term.0)
            .min()
        {
            let a = left
                .next_if(|term| term.0 == symbol)
                .map_or(0, |term| term.1);
            let b = right
                .next_if(|term| term.0 == symbol)
                .map_or(0, |term| term.1);
            match p * i128::from(a) + q * i128::from(b) {
                0 => {}
                c if c.abs() < LIMIT => sum.terms.push((symbol, c as i64)),
                _ => return None,
            }
        }
        (constant.unsigned_abs() < (LIMIT as u128) << 40).then_some(sum)
    }

    pub fn add(&self, other: &Self) -> Option<Self> {
        self.combine(1, other, 1)
    }

    pub fn subtract(&self, other: &Self) -> Option<Self> {
        self.combine(1, other, -1)
    }

    pub fn scaled(&self, factor: i64) -> Option<Self> {
        self.combine(factor, &Self::default(), 0)
    }

    /// Replaces each symbol `s` with `forms[s]`.
    pub fn substitute(&self, forms: &[Self]) -> Option<Self> {
        let start = Self::constant(self.constant);
        self.terms
            .iter()
            .try_fold(start, |sum, &(symbol, c)| sum.combine(1, &forms[symbol], c))
    }

    /// The value where each symbol `s` is `point[s]`.
    pub fn at(&self, point: &[i64]) -> i128 {
        let products = self
            .terms
            .iter()
            .map(|&(s, c)| i128::from(c) * i128::from(point[s]));
        products.fold(self.constant, i128::saturating_add)
    }

    /// The same constraint on integers, with no common factor in its coefficients.
    pub fn tightened(mut self) -> Self {
        let divisor = self
            .terms
            .iter()
            .fold(0, |divisor, term| gcd(divisor, term.1));
        if divisor > 1 {
            self.terms.iter_mut().for_each(|term| term.1 /= divisor);
            self.constant = self.constant.div_euclid(divisor.into());
        }
        self
    }
}

impl std::fmt::Display for Linear {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let terms = self.terms.iter().map(|&(symbol, factor)| match factor {
            1 => format!("n{symbol}"),
            -1 => format!("-n{symbol}"),
            _ => format!("{factor}*n{symbol}"),
        });
        let has_constant = self.constant != 0 || self.terms.is_empty();
        let constant = has_constant.then(|| self.constant.to_string());
        let sum = terms.chain(constant).collect::<Vec<_>>().join(" + ");
        formatter.write_str(&sum.replace("+ -", "- "))
    }
}
