//! Linear inequalities over the integers, joined by "and" and "or".
//!
//! The planner's forms have machine-word coefficients, for the values of one input. These are
//! about a program's names, whatever the input.

/// An index of something whose value is an integer.
pub type Atom = usize;

/// A sum of multiples of atoms, plus a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// In the order of the atoms, with no zero coefficient.
    pub terms: Vec<(Atom, i128)>,
    pub constant: i128,
}

/// Coefficients stay below this, so that combining two rows cannot overflow.
pub const LARGEST: i128 = 1 << 60;

impl Linear {
    pub fn constant(constant: i128) -> Self {
        let terms = Vec::new();
        Self { terms, constant }
    }

    pub fn atom(atom: Atom) -> Self {
        let terms = vec![(atom, 1)];
        Self { terms, constant: 0 }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn coefficient(&self, atom: Atom) -> i128 {
        let term = self.terms.iter().find(|term| term.0 == atom);
        term.map_or(0, |term| term.1)
    }

    /// `self + factor * other`
    pub fn plus(&self, factor: i128, other: &Self) -> Self {
        let mut terms = self.terms.clone();
        for &(atom, coefficient) in &other.terms {
            match terms.binary_search_by_key(&atom, |term| term.0) {
                Ok(at) => terms[at].1 += factor * coefficient,
                Err(at) => terms.insert(at, (atom, factor * coefficient)),
            }
        }
        terms.retain(|term| term.1 != 0);
        let constant = self.constant + factor * other.constant;
        Self { terms, constant }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(-1, other)
    }

    pub fn times(&self, factor: i128) -> Self {
        Self::default().plus(factor, self)
    }

    pub fn shifted(&self, by: i128) -> Self {
        self.plus(by, &Self::constant(1))
    }

    pub fn is_small(&self) -> bool {
        self.constant.abs() < LARGEST && self.terms.iter().all(|term| term.1.abs() < LARGEST)
    }
}

/// A condition on atoms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    NonNegative(Linear),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    pub fn at_most(left: &Linear, right: &Linear) -> Self {
        Self::NonNegative(right.minus(left))
    }

    pub fn less(left: &Linear, right: &Linear) -> Self {
        Self::at_most(&left.shifted(1), right)
    }

    pub fn equal(left: &Linear, right: &Linear) -> Self {
        Self::All(vec![Self::at_most(left, right), Self::at_most(right, left)])
    }

    pub fn not(&self) -> Self {
        match self {
            Self::NonNegative(sum) => Self::NonNegative(sum.times(-1).shifted(-1)),
            Self::All(parts) => Self::Any(parts.iter().map(Self::not).collect()),
            Self::Any(parts) => Self::All(parts.iter().map(Self::not).collect()),
        }
    }

    /// If all of `premises` hold, so do all of `conclusions`.
    pub fn implies(premises: Vec<Self>, conclusions: Vec<Self>) -> Self {
        Self::Any(vec![Self::All(conclusions), Self::All(premises).not()])
    }

    pub fn atoms(&self, found: &mut Vec<Atom>) {
        match self {
            Self::NonNegative(sum) => {
                for (atom, _) in &sum.terms {
                    found.extend((!found.contains(atom)).then_some(atom));
                }
            }
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|p| p.atoms(found)),
        }
    }
}
