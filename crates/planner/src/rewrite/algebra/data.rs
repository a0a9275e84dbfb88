//! What the data says of a term: its bounds, whether it is monotone, and its values.

use num_integer::gcd;

use super::super::bounds::Bounds;
use super::super::term::{AtomId, Kind, Operator, Term};
use super::{Algebra, ONE};

/// Rows this short are usually records, whose fields have bounds and orders of their own.
const WIDEST_RECORD: i64 = 8;
/// A term is tabulated this many positions at a time.
const BATCH: i64 = 1024;

/// How a term moves as a variable rises. A constant does both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trend {
    /// It never falls.
    pub rises: bool,
    /// It never rises.
    pub falls: bool,
}

/// The elements of an array that a load may read, all of which have been looked at.
#[derive(Clone, Copy)]
pub struct Column {
    pub bounds: Bounds,
    trend: Trend,
}

impl Trend {
    const CONSTANT: Self = Self {
        rises: true,
        falls: true,
    };
    const UNKNOWN: Self = Self {
        rises: false,
        falls: false,
    };

    fn and(self, other: Self) -> Self {
        Self {
            rises: self.rises && other.rises,
            falls: self.falls && other.falls,
        }
    }

    /// The trend of a function with this trend, applied to something with another.
    fn of(self, inner: Self) -> Self {
        Self {
            rises: self.rises && inner.rises || self.falls && inner.falls,
            falls: self.rises && inner.falls || self.falls && inner.rises,
        }
    }

    /// The trend of multiplying by a value within some bounds.
    fn of_factor(bounds: Bounds) -> Self {
        Self {
            rises: bounds.low >= 0,
            falls: bounds.high <= 0,
        }
    }
}

impl Algebra<'_> {
    pub fn is_derived(&self, array: usize) -> bool {
        array >= self.arrays.len()
    }

    fn elements(&self, array: usize) -> &[i64] {
        super::super::elements(self.arrays, &self.tables, array)
    }

    /// Adds a table, and gives its number as an array.
    pub fn derive(&mut self, table: Vec<i64>) -> usize {
        let known = self.tables.iter().position(|other| *other == table);
        let index = known.unwrap_or_else(|| {
            self.tables.push(table);
            self.tables.len() - 1
        });
        self.arrays.len() + index
    }

    pub(super) fn column(&mut self, array: usize, offset: Term) -> Column {
        let (mut step, mut first) = (0, 0);
        for monomial in self.monomials(offset) {
            match monomial.atoms.is_empty() {
                true => first = monomial.coefficient,
                false => step = gcd(step, monomial.coefficient),
            }
        }
        let step = if (2..=WIDEST_RECORD).contains(&step) {
            step
        } else {
            1
        };
        let key = (array, step, first.rem_euclid(step));
        if let Some(&column) = self.columns.get(&key) {
            return column;
        }
        let mut values = self
            .elements(array)
            .iter()
            .skip(key.2 as usize)
            .step_by(step as usize);
        let mut previous = values.next().copied().unwrap_or(0);
        let (mut bounds, mut trend) = (Bounds::point(previous), Trend::CONSTANT);
        for &value in values {
            bounds = bounds.hull(Bounds::point(value));
            trend.rises &= value >= previous;
            trend.falls &= value <= previous;
            previous = value;
        }
        self.overflowed |= !bounds.is_finite();
        let column = Column {
            bounds: bounds.finite(),
            trend,
        };
        self.columns.insert(key, column);
        column
    }

    /// How a term moves, among the values of `variable` at which it does not fault. The variable
    /// is the only one on its axis.
    pub fn trend(&mut self, term: Term, variable: Term) -> Trend {
        let trend = self.trend_by_parts(term, variable);
        if trend != Trend::UNKNOWN {
            return trend;
        }
        // The parts of `min(a, i) - i` pull apart, though each of its cases is monotone.
        for monomial in self.monomials(term).to_vec() {
            let [atom] = monomial.atoms[..] else { continue };
            let choice = self.of_atom(atom);
            if let Some((Operator::Min | Operator::Max, a, b)) = self.as_binary(choice)
                && self.varies(choice, self.axes(variable))
                && self
                    .bounds(term)
                    .hull(self.bounds(a))
                    .hull(self.bounds(b))
                    .is_finite()
            {
                let [first, second] = [a, b].map(|case| {
                    let change = self.subtract(case, choice);
                    let change = self.scale(change, monomial.coefficient);
                    let case = self.add(term, change);
                    self.trend(case, variable)
                });
                return first.and(second);
            }
        }
        trend
    }

    fn trend_by_parts(&mut self, term: Term, variable: Term) -> Trend {
        let mut trend = Trend::CONSTANT;
        for (varying, steady) in self.factor(term, self.axes(variable)) {
            if varying == ONE {
                continue;
            }
            let atoms = self.atoms_of(varying);
            let mut product = Trend::CONSTANT;
            for &atom in &atoms {
                let keeps_order = atoms.len() == 1 || self.atom_traits(atom).bounds.low >= 0;
                product = match keeps_order {
                    true => product.and(self.atom_trend(atom, variable)),
                    false => Trend::UNKNOWN,
                };
            }
            trend = trend.and(Trend::of_factor(self.bounds(steady)).of(product));
        }
        trend
    }

    fn atom_trend(&mut self, id: AtomId, variable: Term) -> Trend {
        let atom = self.atom(id).clone();
        match (atom.kind, &atom.operands[..]) {
            _ if self.as_atom(variable) == Some(id) => Trend {
                rises: true,
                falls: false,
            },
            (Kind::Load(array), &[offset]) => self
                .column(array, offset)
                .trend
                .of(self.trend(offset, variable)),
            (Kind::Binary(Operator::Min | Operator::Max), &[a, b]) => {
                self.trend(a, variable).and(self.trend(b, variable))
            }
            (Kind::Binary(Operator::Quotient), &[a, b]) if !self.varies(b, self.axes(variable)) => {
                self.trend(a, variable)
            }
            (Kind::PowerOfTwo, &[exponent]) => self.trend(exponent, variable),
            _ => Trend::UNKNOWN,
        }
    }

    /// The sums of a term of one variable, from `domain.low` up to each value in `domain`. `None`
    /// if a sum or a term may be too large.
    ///
    /// Where the term would fault for another reason it counts as anything, so the caller must
    /// know that it does not.
    pub fn prefix_sums(&self, term: Term, domain: Bounds) -> Option<Vec<i64>> {
        let mut sums = Vec::with_capacity(domain.size() as usize);
        let mut total = 0;
        sums.push(total);
        for start in (domain.low..domain.high).step_by(BATCH as usize) {
            let positions: Vec<i64> = (start..domain.high.min(start + BATCH)).collect();
            for value in self.values(term, &positions)? {
                total = Operator::Add.apply(total, value)?;
                sums.push(total);
            }
        }
        Some(sums)
    }

    fn values(&self, term: Term, positions: &[i64]) -> Option<Vec<i64>> {
        let mut sums = vec![0; positions.len()];
        for monomial in self.monomials(term) {
            let mut products = vec![monomial.coefficient; positions.len()];
            for &atom in &monomial.atoms {
                combine(
                    Operator::Multiply,
                    &mut products,
                    &self.atom_values(atom, positions)?,
                )?;
            }
            combine(Operator::Add, &mut sums, &products)?;
        }
        Some(sums)
    }

    fn atom_values(&self, atom: AtomId, positions: &[i64]) -> Option<Vec<i64>> {
        let atom = self.atom(atom);
        if let Kind::Variable(_) = atom.kind {
            return Some(positions.to_vec());
        }
        let operand = |at: usize| self.values(*atom.operands.get(at)?, positions);
        let mut values = operand(0)?;
        match atom.kind {
            Kind::Load(array) => {
                let elements = self.elements(array);
                for value in &mut values {
                    *value = elements.get(*value as usize).copied().unwrap_or(0);
                }
            }
            Kind::Binary(operator @ (Operator::Quotient | Operator::Remainder)) => {
                let divisors: Vec<i64> =
                    operand(1)?.iter().map(|&divisor| divisor.max(1)).collect();
                combine(operator, &mut values, &divisors)?;
            }
            Kind::Binary(operator) => combine(operator, &mut values, &operand(1)?)?,
            Kind::Select => {
                let arms = operand(1)?.into_iter().zip(operand(2)?);
                for (value, (yes, no)) in values.iter_mut().zip(arms) {
                    *value = if *value != 0 { yes } else { no };
                }
            }
            _ => return None,
        }
        Some(values)
    }
}

fn combine(operator: Operator, left: &mut [i64], right: &[i64]) -> Option<()> {
    for (a, &b) in left.iter_mut().zip(right) {
        *a = operator.apply(*a, b)?;
    }
    Some(())
}
