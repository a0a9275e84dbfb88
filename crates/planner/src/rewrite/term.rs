//! Terms: polynomials over atoms, each stored once, so that equal terms have equal names.
//!
//! A term gives an int or an infinity, or faults. An atom that may be infinite is only ever added
//! or subtracted, once.

use smallvec::SmallVec;

use super::bounds::Bounds;

/// A polynomial in [`Terms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term(pub(super) u32);

/// An atom in [`Terms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AtomId(pub(super) u32);

/// A variable of a routine. They are numbered from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub usize);

/// An array of words that a routine writes. They are numbered from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferId(pub usize);

/// A set of the things that a term may vary with, one to a bit. Those that change more often have
/// the higher bits.
pub type Axes = u64;

/// An operation on two terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `+`. The sum of opposite infinities faults.
    Add,
    /// `*`, on ints.
    Multiply,
    /// `//`, on ints. It faults unless the divisor is positive.
    Quotient,
    /// `%`, on ints. It faults unless the divisor is positive.
    Remainder,
    /// `&`
    And,
    /// `|`
    Or,
    /// `^`
    Xor,
    /// The lesser.
    Min,
    /// The greater.
    Max,
    /// `<`, as 0 or 1.
    Less,
    /// `==`, as 0 or 1.
    Equal,
}

/// What an atom does with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A variable's value.
    Variable(Variable),
    /// `inf`
    Infinity,
    /// Faults.
    Fault,
    /// An element of the data, or of a table derived from it. It faults outside the array.
    Load(usize),
    /// A word of a buffer. It faults outside the buffer.
    Read(BufferId),
    /// The cell at an offset, which faults if it is poison. The state follows, and is not evaluated.
    Call,
    /// An operation on two operands.
    Binary(Operator),
    /// A condition, the value if it is 1 and the value if it is 0. One of the two is evaluated.
    Select,
    /// Evaluates its operand for its faults, and gives 0.
    Check,
    /// The operand, which faults if it is infinite.
    Finite,
    /// `1 << operand`
    PowerOfTwo,
    /// The number of set bits in a natural number.
    BitCount,
}

/// What a polynomial can't look into.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    /// What it does.
    pub kind: Kind,
    /// What it does that with.
    pub operands: SmallVec<[Term; 3]>,
}

/// A coefficient times some atoms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Monomial {
    /// In ascending order.
    pub atoms: SmallVec<[AtomId; 2]>,
    /// Never zero.
    pub coefficient: i64,
}

/// What is known of an atom or a term wherever it is evaluated.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// Its values.
    pub bounds: Bounds,
    /// The [`Variable::mark`]s of its variables, together.
    pub marks: u128,
    /// Whether it reads a buffer, and so may change though no variable does.
    pub reads: bool,
    pub(super) calls: bool,
    pub(super) axes: Axes,
}

/// Every term of a routine.
#[derive(Default)]
pub struct Terms {
    pub(super) atoms: Vec<(Atom, Traits)>,
    pub(super) polynomials: Vec<(Vec<Monomial>, Traits)>,
    pub(super) variables: Vec<(Bounds, Axes)>,
}

impl Variable {
    /// One bit, which few other variables share.
    pub fn mark(self) -> u128 {
        1 << (self.0 % u128::BITS as usize)
    }
}

impl Operator {
    /// What a reduction by `Add`, `Min` or `Max` starts from.
    pub(super) fn identity(self) -> i64 {
        match self {
            Self::Min => super::INFINITY,
            Self::Max => -super::INFINITY,
            _ => 0,
        }
    }

    /// `Max` for `Min`, and `Min` for `Max`.
    pub(super) fn opposite(self) -> Self {
        if self == Self::Min {
            Self::Max
        } else {
            Self::Min
        }
    }
}

impl Traits {
    pub(super) fn constant(bounds: Bounds) -> Self {
        Self {
            bounds,
            marks: 0,
            reads: false,
            calls: false,
            axes: 0,
        }
    }

    /// The traits of something with these bounds that is made of `self` and `other`.
    pub(super) fn with(self, other: Self, bounds: Bounds) -> Self {
        Self {
            bounds,
            marks: self.marks | other.marks,
            reads: self.reads || other.reads,
            calls: self.calls || other.calls,
            axes: self.axes | other.axes,
        }
    }
}

impl Terms {
    /// An atom's definition.
    pub fn atom(&self, atom: AtomId) -> &Atom {
        &self.atoms[atom.0 as usize].0
    }

    /// Every atom, each after those within it.
    pub fn atoms(&self) -> impl Iterator<Item = (AtomId, &Atom)> {
        (0..)
            .map(AtomId)
            .zip(self.atoms.iter().map(|(atom, _)| atom))
    }

    /// Whether a term is a polynomial in variables that pass a test, and is never too large.
    pub fn is_polynomial_in(&self, term: Term, test: impl Fn(Variable) -> bool) -> bool {
        let passes =
            |atom: AtomId| matches!(self.atom(atom).kind, Kind::Variable(own) if test(own));
        self.bounds(term).is_exact() && self.atoms_of(term).into_iter().all(passes)
    }

    /// What is known of an atom.
    pub fn atom_traits(&self, atom: AtomId) -> Traits {
        self.atoms[atom.0 as usize].1
    }

    /// A term's monomials, those that change least often first.
    pub fn monomials(&self, term: Term) -> &[Monomial] {
        &self.polynomials[term.0 as usize].0
    }

    /// The values of a term.
    pub fn bounds(&self, term: Term) -> Bounds {
        self.traits(term).bounds
    }

    /// The values that each variable may be given.
    pub fn variables(&self) -> impl Iterator<Item = Bounds> {
        self.variables.iter().map(|&(bounds, _)| bounds)
    }

    /// What is known of a term.
    pub fn traits(&self, term: Term) -> Traits {
        self.polynomials[term.0 as usize].1
    }

    pub(super) fn axes(&self, term: Term) -> Axes {
        self.traits(term).axes
    }

    pub(super) fn varies(&self, term: Term, axes: Axes) -> bool {
        self.axes(term) & axes != 0
    }

    pub(super) fn monomial_axes(&self, monomial: &Monomial) -> Axes {
        let atoms = monomial.atoms.iter();
        atoms.fold(0, |axes, &atom| axes | self.atom_traits(atom).axes)
    }

    /// The value of a constant.
    pub fn as_int(&self, term: Term) -> Option<i64> {
        match self.monomials(term) {
            [] => Some(0),
            [only] if only.atoms.is_empty() => Some(only.coefficient),
            _ => None,
        }
    }

    /// The atom that a term is, with no coefficient and nothing added.
    pub(super) fn as_atom(&self, term: Term) -> Option<AtomId> {
        match self.monomials(term) {
            [only] if only.coefficient == 1 && only.atoms.len() == 1 => Some(only.atoms[0]),
            _ => None,
        }
    }

    pub(super) fn as_binary(&self, term: Term) -> Option<(Operator, Term, Term)> {
        let atom = self.atom(self.as_atom(term)?);
        match atom.kind {
            Kind::Binary(operator) => Some((operator, atom.operands[0], atom.operands[1])),
            _ => None,
        }
    }

    /// A condition that compares a variable with a constant, by `Less` or `Equal`. The flag is false
    /// if the condition is the opposite of that.
    pub fn as_test(&self, condition: Term) -> Option<(Variable, Operator, i64, bool)> {
        let (constant, sign, comparison) = self.as_shifted_atom(condition)?;
        let Kind::Binary(operator @ (Operator::Less | Operator::Equal)) = comparison.kind else {
            return None;
        };
        let (
            shift,
            1,
            Atom {
                kind: Kind::Variable(variable),
                ..
            },
        ) = self.as_shifted_atom(comparison.operands[0])?
        else {
            return None;
        };
        let is_test = matches!((constant, sign), (0, 1) | (1, -1))
            && self.as_int(comparison.operands[1]) == Some(0);
        is_test.then_some((*variable, operator, -shift, sign > 0))
    }

    /// A term that is a constant plus a multiple of one atom.
    fn as_shifted_atom(&self, term: Term) -> Option<(i64, i64, &Atom)> {
        let (constant, multiple) = match self.monomials(term) {
            [constant, multiple] if constant.atoms.is_empty() => (constant.coefficient, multiple),
            [multiple] => (0, multiple),
            _ => return None,
        };
        let [atom] = multiple.atoms[..] else {
            return None;
        };
        Some((constant, multiple.coefficient, self.atom(atom)))
    }

    /// The atoms of a term, but not those within them.
    pub(super) fn atoms_of(&self, term: Term) -> Vec<AtomId> {
        let monomials = self.monomials(term).iter();
        monomials
            .flat_map(|monomial| monomial.atoms.clone())
            .collect()
    }

    /// An atom's operands as the source has them: a call's are its state.
    pub(super) fn arguments(&self, atom: AtomId) -> &[Term] {
        let atom = self.atom(atom);
        &atom.operands[usize::from(atom.kind == Kind::Call)..]
    }

    /// The number of monomials in some terms, and in the atoms within them.
    pub(super) fn size(&self, terms: &[Term]) -> usize {
        let atoms = self.atoms_within(terms);
        let inner = atoms.iter().flat_map(|&atom| self.arguments(atom));
        inner
            .chain(terms)
            .map(|&term| self.monomials(term).len())
            .sum()
    }

    /// Every atom within some terms, once, each before those within it.
    pub(super) fn atoms_within(&self, terms: &[Term]) -> Vec<AtomId> {
        let mut found: Vec<AtomId> = terms.iter().flat_map(|&term| self.atoms_of(term)).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|&atom| seen.insert(atom));
        let mut next = 0;
        while let Some(&atom) = found.get(next) {
            let inner = self
                .arguments(atom)
                .iter()
                .flat_map(|&term| self.atoms_of(term));
            found.extend(inner.filter(|&atom| seen.insert(atom)));
            next += 1;
        }
        found
    }
}
