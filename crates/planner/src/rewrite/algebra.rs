//! Builds terms in a normal form, so that spellings of one thing become one term.

mod conditions;
mod data;
mod substitution;

use std::ops::Deref;

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use subproblem_recurrence::Array;

use self::data::Column;
use super::bounds::{Bounds, INFINITY, LARGEST};
use super::term::{Atom, AtomId, Axes, Kind, Monomial, Operator, Term, Terms, Traits, Variable};

/// A product with more monomials than this is left as an atom.
const MOST_MONOMIALS: usize = 100;

pub const ZERO: Term = Term(0);
pub const ONE: Term = Term(1);

/// The terms so far, and the data that they read.
pub struct Algebra<'a> {
    pub terms: Terms,
    arrays: &'a [Array],
    /// Derived from the data, and numbered after it.
    pub tables: Vec<Vec<i64>>,
    /// The values of each buffer. The first is the cells.
    pub buffers: Vec<Bounds>,
    /// Whether some constant or datum was past [`LARGEST`], which makes every term meaningless.
    pub overflowed: bool,
    atom_names: FxHashMap<Atom, AtomId>,
    term_names: FxHashMap<Vec<Monomial>, Term>,
    columns: FxHashMap<(usize, i64, i64), Column>,
}

impl Deref for Algebra<'_> {
    type Target = Terms;

    fn deref(&self) -> &Terms {
        &self.terms
    }
}

impl<'a> Algebra<'a> {
    pub fn new(arrays: &'a [Array]) -> Self {
        let mut algebra = Self {
            terms: Terms::default(),
            arrays,
            tables: Vec::new(),
            buffers: Vec::new(),
            overflowed: false,
            atom_names: FxHashMap::default(),
            term_names: FxHashMap::default(),
            columns: FxHashMap::default(),
        };
        let constants = [algebra.int(0), algebra.int(1)];
        debug_assert_eq!(constants, [ZERO, ONE]);
        algebra
    }

    /// A new variable, and the term that reads it.
    pub fn variable(&mut self, bounds: Bounds, axes: Axes) -> (Variable, Term) {
        let variable = Variable(self.terms.variables.len());
        self.terms.variables.push((bounds, axes));
        (variable, self.atomic(Kind::Variable(variable), &[]))
    }

    pub fn int(&mut self, value: impl Into<i128>) -> Term {
        let coefficient = self.word(value.into());
        self.polynomial([Monomial {
            atoms: smallvec![],
            coefficient,
        }])
    }

    /// What a reduction by `operator` starts from.
    pub fn identity(&mut self, operator: Operator) -> Term {
        let infinity = self.atomic(Kind::Infinity, &[]);
        self.scale(infinity, operator.identity().signum())
    }

    fn word(&mut self, value: i128) -> i64 {
        let fits = value.abs() <= LARGEST.into();
        self.overflowed |= !fits;
        if fits { value as i64 } else { 1 }
    }

    /// The sum of some monomials, in which no atom that may be infinite comes twice.
    pub fn polynomial(&mut self, monomials: impl IntoIterator<Item = Monomial>) -> Term {
        let mut sorted: Vec<Monomial> = monomials.into_iter().collect();
        sorted
            .sort_by_cached_key(|monomial| (self.monomial_axes(monomial), monomial.atoms.clone()));
        let mut sum = Vec::new();
        for like in sorted.chunk_by(|a, b| a.atoms == b.atoms) {
            let coefficient = self.word(like.iter().map(|each| i128::from(each.coefficient)).sum());
            let atoms = like[0].atoms.clone();
            sum.extend((coefficient != 0).then_some(Monomial { atoms, coefficient }));
        }
        if let Some(&term) = self.term_names.get(&sum) {
            return term;
        }
        let traits = (sum.iter().map(|monomial| self.monomial_traits(monomial)))
            .reduce(|a, b| a.with(b, Operator::Add.bounds(a.bounds, b.bounds)))
            .unwrap_or(Traits::constant(Bounds::point(0)));
        let term = Term(self.terms.polynomials.len() as u32);
        self.terms.polynomials.push((sum.clone(), traits));
        self.term_names.insert(sum, term);
        term
    }

    fn monomial_traits(&self, monomial: &Monomial) -> Traits {
        let coefficient = Traits::constant(Bounds::point(monomial.coefficient));
        let mut factors = monomial.atoms.iter().map(|&atom| self.atom_traits(atom));
        match (monomial.coefficient, monomial.atoms.len()) {
            (1, 1) => factors.next().unwrap_or(coefficient),
            (-1, 1) => factors.fold(coefficient, |a, b| a.with(b, b.bounds.negated())),
            _ => factors.fold(coefficient, |a, b| {
                a.with(b, Operator::Multiply.bounds(a.bounds, b.bounds))
            }),
        }
    }

    /// An atom as a term, with no simplification.
    pub fn atomic(&mut self, kind: Kind, operands: &[Term]) -> Term {
        let atom = Atom {
            kind,
            operands: operands.into(),
        };
        let id = self.atom_names.get(&atom).copied().unwrap_or_else(|| {
            let (id, traits) = (
                AtomId(self.terms.atoms.len() as u32),
                self.derive_traits(&atom),
            );
            self.terms.atoms.push((atom.clone(), traits));
            self.atom_names.insert(atom, id);
            id
        });
        self.of_atom(id)
    }

    pub fn of_atom(&mut self, atom: AtomId) -> Term {
        self.polynomial([Monomial {
            atoms: smallvec![atom],
            coefficient: 1,
        }])
    }

    fn derive_traits(&mut self, atom: &Atom) -> Traits {
        let operand = |at: usize| self.bounds(atom.operands[at]);
        let bounds = match atom.kind {
            Kind::Variable(variable) => {
                let (bounds, axes) = self.terms.variables[variable.0];
                return Traits {
                    marks: variable.mark(),
                    axes,
                    ..Traits::constant(bounds)
                };
            }
            Kind::Infinity => Bounds::point(INFINITY),
            Kind::Fault | Kind::Check => Bounds::point(0),
            Kind::Load(array) => self.column(array, atom.operands[0]).bounds,
            Kind::Read(buffer) => self.buffers[buffer.0],
            Kind::Call => self.buffers[super::CELLS.0],
            Kind::Binary(operator) => operator.bounds(operand(0), operand(1)),
            Kind::Select => operand(1).hull(operand(2)),
            Kind::Finite => operand(0).finite(),
            Kind::PowerOfTwo => Bounds::clamped(1, 1 << operand(0).high.clamp(0, i64::BITS.into())),
            Kind::BitCount if operand(0).is_exact() => Bounds::new(0, i64::BITS.into()),
            Kind::BitCount => Bounds::new(0, LARGEST),
        };
        let own = Traits {
            reads: matches!(atom.kind, Kind::Read(_)),
            calls: atom.kind == Kind::Call,
            ..Traits::constant(bounds)
        };
        (atom.operands.iter()).fold(own, |all, &operand| all.with(self.traits(operand), bounds))
    }

    pub fn add(&mut self, a: Term, b: Term) -> Term {
        let shared = self.atoms_of(b);
        let clashes =
            |atom: &AtomId| !self.atom_traits(*atom).bounds.is_finite() && shared.contains(atom);
        if self.atoms_of(a).iter().any(clashes) {
            return self.atomic(Kind::Binary(Operator::Add), &[a, b]);
        }
        self.polynomial([self.monomials(a), self.monomials(b)].concat())
    }

    pub fn subtract(&mut self, a: Term, b: Term) -> Term {
        let negated = self.scale(b, -1);
        self.add(a, negated)
    }

    pub fn plus(&mut self, term: Term, amount: i64) -> Term {
        let amount = self.int(amount);
        self.add(term, amount)
    }

    pub fn scale(&mut self, term: Term, factor: i64) -> Term {
        let factor = self.int(factor);
        self.multiply(term, factor)
    }

    /// A factor other than 1 or -1 makes an infinite one fault.
    pub fn multiply(&mut self, a: Term, b: Term) -> Term {
        let is_sign = |term| matches!(self.as_int(term), Some(1 | -1));
        let [a, b] = match is_sign(a) || is_sign(b) {
            true => [a, b],
            false => [a, b].map(|factor| self.finite(factor)),
        };
        let (left, right) = (self.monomials(a).to_vec(), self.monomials(b).to_vec());
        if left.len().min(right.len()) > 1 && left.len() * right.len() > MOST_MONOMIALS {
            return self.atomic(Kind::Binary(Operator::Multiply), &[a, b]);
        }
        let mut products = Vec::new();
        for (x, y) in left.iter().flat_map(|x| right.iter().map(move |y| (x, y))) {
            let mut atoms = x.atoms.clone();
            atoms.extend_from_slice(&y.atoms);
            atoms.sort_unstable();
            let coefficient = self.word(i128::from(x.coefficient) * i128::from(y.coefficient));
            products.push(Monomial { atoms, coefficient });
        }
        self.polynomial(products)
    }

    pub fn finite(&mut self, term: Term) -> Term {
        match self.bounds(term).is_finite() {
            true => term,
            false => self.atomic(Kind::Finite, &[term]),
        }
    }

    /// Zero, after any fault of `term`.
    pub fn check(&mut self, term: Term) -> Term {
        match self.as_int(term) {
            Some(_) => ZERO,
            None => self.atomic(Kind::Check, &[term]),
        }
    }

    pub fn min(&mut self, a: Term, b: Term) -> Term {
        self.binary(Operator::Min, a, b)
    }

    pub fn max(&mut self, a: Term, b: Term) -> Term {
        self.binary(Operator::Max, a, b)
    }

    pub fn binary(&mut self, operator: Operator, a: Term, b: Term) -> Term {
        use Operator::*;
        if let (Some(x), Some(y)) = (self.as_int(a), self.as_int(b))
            && let Some(result) = operator.apply(x, y)
        {
            return self.int(result);
        }
        let (left, right) = (self.bounds(a), self.bounds(b));
        let are_bits = left.within(Bounds::BIT) && right.within(Bounds::BIT);
        match operator {
            Add => self.add(a, b),
            Multiply => self.multiply(a, b),
            Less => self.less(a, b),
            Equal => self.equal(a, b),
            Min | Max => self.extremum(operator, a, b),
            Quotient if b == ONE => a,
            Quotient if let Some(quotient) = self.exact_quotient(a, b) => quotient,
            Remainder if left.low >= 0 && left.high < right.low => a,
            And if are_bits => self.min(a, b),
            Or if are_bits => self.max(a, b),
            Xor if are_bits && b == ONE => self.not(a),
            _ => self.atomic(Kind::Binary(operator), &[a, b]),
        }
    }

    /// `a // b`, if `b` is a positive atom that is a factor of each monomial of `a`.
    fn exact_quotient(&mut self, a: Term, b: Term) -> Option<Term> {
        let divisor = self.as_atom(b).filter(|_| self.bounds(b).low > 0)?;
        let mut monomials = self.monomials(a).to_vec();
        for monomial in &mut monomials {
            let at = monomial.atoms.iter().position(|&atom| atom == divisor)?;
            monomial.atoms.remove(at);
        }
        Some(self.polynomial(monomials))
    }

    /// The monomials of a term that pass a test, and the others.
    pub fn partition(
        &mut self,
        term: Term,
        test: impl Fn(&Terms, &Monomial) -> bool,
    ) -> (Term, Term) {
        let monomials = self.monomials(term).iter().cloned();
        let (chosen, others): (Vec<_>, Vec<_>) =
            monomials.partition(|monomial| test(self, monomial));
        (self.polynomial(chosen), self.polynomial(others))
    }

    /// The part of a term that varies with some axes, and the rest.
    pub fn separate(&mut self, term: Term, axes: Axes) -> (Term, Term) {
        self.partition(term, |terms, monomial| {
            terms.monomial_axes(monomial) & axes != 0
        })
    }

    /// A term as a sum of products. The first factor of each is a distinct product of atoms that
    /// vary with `axes`, or 1. The second has none of those.
    pub fn factor(&mut self, term: Term, axes: Axes) -> Vec<(Term, Term)> {
        let mut products: Vec<(Term, Term)> = Vec::new();
        for monomial in self.monomials(term).to_vec() {
            let atoms = monomial.atoms.iter().copied();
            let (varying, steady) =
                atoms.partition(|&atom| self.atom_traits(atom).axes & axes != 0);
            let varying = self.polynomial([Monomial {
                atoms: varying,
                coefficient: 1,
            }]);
            let steady = self.polynomial([Monomial {
                atoms: steady,
                ..monomial
            }]);
            match products.iter_mut().find(|product| product.0 == varying) {
                Some(product) => product.1 = self.add(product.1, steady),
                None => products.push((varying, steady)),
            }
        }
        products
    }

    /// The `slope` and `rest` of a term that is `slope * variable + rest`. The variable is the only
    /// one on its axis.
    pub fn linear(&mut self, term: Term, variable: Term) -> Option<(Term, Term)> {
        let (mut slope, mut rest) = (ZERO, ZERO);
        for (varying, steady) in self.factor(term, self.axes(variable)) {
            match varying {
                ONE => rest = steady,
                _ if varying == variable => slope = steady,
                _ => return None,
            }
        }
        Some((slope, rest))
    }

    /// The monomials whose coefficients `divisor` divides, divided by it, and the others.
    pub fn divide(&mut self, term: Term, divisor: i64) -> (Term, Term) {
        let (multiples, others) = self.partition(term, |_, each| each.coefficient % divisor == 0);
        let mut quotient = self.monomials(multiples).to_vec();
        quotient
            .iter_mut()
            .for_each(|each| each.coefficient /= divisor);
        (self.polynomial(quotient), others)
    }

    /// The common factor of the coefficients, with the sign of the last, and the term without it.
    pub fn primitive(&mut self, term: Term) -> (i64, Term) {
        let monomials = self.monomials(term);
        let Some(last) = monomials.last() else {
            return (1, term);
        };
        let common =
            (monomials.iter()).fold(0, |common, each| num_integer::gcd(common, each.coefficient));
        let content = common * last.coefficient.signum();
        (content, self.divide(term, content).0)
    }
}
