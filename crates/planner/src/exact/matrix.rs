//! Powers of a linear step, modulo a number or exactly.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, RemEuclid};
use subproblem_limits::Limits;

/// The bits that an exact factor may have; its square can't be interrupted.
const MOST_BITS: usize = 1 << 24;
/// The time of one product and sum, in nanoseconds: of residues within 32 bits, of longer ones, and
/// of exact integers while they are short.
const SHORT_PRODUCT: f64 = 0.5;
const LONG_PRODUCT: f64 = 1.5;
const EXACT_PRODUCT: f64 = 12.0;

/// A sum of multiples of numbered unknowns.
#[derive(Clone, PartialEq)]
pub struct Row {
    /// The unknowns that it has a term for. A term stays when its factor is zero, since Python
    /// still makes that call, and it may fault.
    calls: Vec<bool>,
    factors: Factors,
}

#[derive(Clone, PartialEq)]
enum Factors {
    /// A modulus, and the factors from zero up to it.
    Residues(u64, Vec<u64>),
    Exact(Vec<IBig>),
}

impl Row {
    pub fn new(factors: Vec<Option<IBig>>, modulus: Option<i64>) -> Self {
        let calls = factors.iter().map(Option::is_some).collect();
        let factors = factors.into_iter().map(Option::unwrap_or_default);
        let factors = match modulus {
            Some(modulus) => {
                let residue = |factor: IBig| u64::try_from(factor.rem_euclid(IBig::from(modulus)));
                let residues = factors.map(|factor| residue(factor).expect("it is below a word"));
                Factors::Residues(modulus as u64, residues.collect())
            }
            None => Factors::Exact(factors.collect()),
        };
        Self { calls, factors }
    }

    /// Each unknown that has a term, with its factor.
    pub fn terms(&self) -> impl Iterator<Item = (usize, IBig)> {
        self.called().map(|unknown| match &self.factors {
            Factors::Residues(_, residues) => (unknown, residues[unknown].into()),
            Factors::Exact(factors) => (unknown, factors[unknown].clone()),
        })
    }

    fn called(&self) -> impl Iterator<Item = usize> {
        (0..self.calls.len()).filter(|&unknown| self.calls[unknown])
    }

    fn residues(&self) -> &[u64] {
        match &self.factors {
            Factors::Residues(_, residues) => residues,
            Factors::Exact(_) => &[],
        }
    }

    /// Replaces each unknown with its row of a matrix.
    fn times(&self, matrix: &[Self], limits: &Limits) -> Option<Self> {
        limits.check().ok()?;
        let mut calls = vec![false; self.calls.len()];
        for unknown in self.called() {
            let further = calls.iter_mut().zip(&matrix[unknown].calls);
            further.for_each(|(called, &further)| *called |= further);
        }
        let factors = match &self.factors {
            Factors::Residues(modulus, factors) => {
                Factors::Residues(*modulus, residue_product(factors, matrix, *modulus))
            }
            Factors::Exact(factors) => Factors::Exact(exact_product(factors, matrix)?),
        };
        Some(Self { calls, factors })
    }
}

/// Sums the two halves of the products apart, so that no sum overflows and each is reduced once.
fn residue_product(factors: &[u64], matrix: &[Row], modulus: u64) -> Vec<u64> {
    let terms = factors
        .iter()
        .zip(matrix)
        .filter(|(factor, _)| **factor != 0);
    if is_short(modulus) {
        let (mut lows, mut highs) = (vec![0u64; factors.len()], vec![0u64; factors.len()]);
        for (&factor, row) in terms {
            for ((low, high), &entry) in lows.iter_mut().zip(&mut highs).zip(row.residues()) {
                let product = u64::from(factor as u32) * u64::from(entry as u32);
                (*low, *high) = (*low + u64::from(product as u32), *high + (product >> 32));
            }
        }
        let reduced =
            |(low, high): (u64, u64)| (((high % modulus) << 32) % modulus + low) % modulus;
        return lows.into_iter().zip(highs).map(reduced).collect();
    }
    let (mut sums, modulus) = (vec![(0u128, 0u128); factors.len()], u128::from(modulus));
    for (&factor, row) in terms {
        for ((low, high), &entry) in sums.iter_mut().zip(row.residues()) {
            let product = u128::from(factor) * u128::from(entry);
            (*low, *high) = (*low + u128::from(product as u64), *high + (product >> 64));
        }
    }
    let reduced = |(low, high): (u128, u128)| ((((high % modulus) << 64) + low) % modulus) as u64;
    sums.into_iter().map(reduced).collect()
}

fn is_short(modulus: u64) -> bool {
    modulus <= 1 << 32
}

fn exact_product(factors: &[IBig], matrix: &[Row]) -> Option<Vec<IBig>> {
    let mut sums = vec![IBig::ZERO; factors.len()];
    for (factor, row) in factors
        .iter()
        .zip(matrix)
        .filter(|(factor, _)| !factor.is_zero())
    {
        let Factors::Exact(entries) = &row.factors else {
            return None;
        };
        (factor.bit_len() <= MOST_BITS).then_some(())?;
        for (sum, entry) in sums
            .iter_mut()
            .zip(entries)
            .filter(|(_, entry)| !entry.is_zero())
        {
            *sum += factor * entry;
        }
    }
    Some(sums)
}

/// A square matrix, its square, the square of that, and so on as far as they have been needed.
pub struct Powers(Vec<Vec<Row>>);

impl Powers {
    pub fn new(matrix: Vec<Row>) -> Self {
        Self(vec![matrix])
    }

    pub fn matrix(&self) -> &[Row] {
        &self.0[0]
    }

    /// The number of entries held.
    pub fn entries(&self) -> usize {
        self.0.len() * self.matrix().len().pow(2)
    }

    /// The predicted time of [`Self::apply`].
    pub fn nanoseconds(&self, exponent: i64) -> f64 {
        let product = match self.matrix()[0].factors {
            Factors::Residues(modulus, _) if is_short(modulus) => SHORT_PRODUCT,
            Factors::Residues(..) => LONG_PRODUCT,
            Factors::Exact(_) => EXACT_PRODUCT,
        };
        let size = self.matrix().len();
        let squarings = (exponent.ilog2() as usize + 1).saturating_sub(self.0.len());
        let rows = squarings * size + exponent.count_ones() as usize;
        (rows * size * size) as f64 * product
    }

    /// A row times a positive power of the matrix.
    pub fn apply(&mut self, mut row: Row, exponent: i64, limits: &Limits) -> Option<Row> {
        for bit in 0..=exponent.ilog2() as usize {
            if bit == self.0.len() {
                let last = &self.0[bit - 1];
                let square = last.iter().map(|row| row.times(last, limits));
                self.0.push(square.collect::<Option<_>>()?);
            }
            if exponent >> bit & 1 == 1 {
                row = row.times(&self.0[bit], limits)?;
            }
        }
        Some(row)
    }
}
