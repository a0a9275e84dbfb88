//! Rebuilds terms with some of their atoms replaced.

use rustc_hash::FxHashMap;

use super::super::term::{AtomId, Kind, Operator, Term};
use super::{Algebra, ONE, ZERO};

/// Gives what an atom becomes, from the term that it is once its operands have been rebuilt.
type Replace<'r, 'a> = &'r mut dyn FnMut(&mut Algebra<'a>, AtomId, Term) -> Term;

impl<'a> Algebra<'a> {
    /// `term`, with `value` in place of a variable.
    pub fn substitute(&mut self, term: Term, variable: Term, value: Term) -> Term {
        let variable = self.as_atom(variable);
        self.rebuild(term, &mut |_, atom, rebuilt| {
            if Some(atom) == variable {
                value
            } else {
                rebuilt
            }
        })
    }

    /// What `term` is wherever a condition has this outcome.
    pub fn assume(&mut self, term: Term, condition: AtomId, holds: bool) -> Term {
        self.rebuild(term, &mut |this, atom, rebuilt| {
            if atom == condition {
                return if holds { ONE } else { ZERO };
            }
            // A call that is the condition may still fault, though nothing else evaluates it.
            if this.atom(atom).kind == Kind::Check
                && this.as_atom(this.arguments(atom)[0]) == Some(condition)
            {
                return this.of_atom(atom);
            }
            let Some((operator @ (Operator::Min | Operator::Max), a, b)) = this.as_binary(rebuilt)
            else {
                return rebuilt;
            };
            for (lesser, greater) in [(a, b), (b, a)] {
                let comparison = this.less(lesser, greater);
                if let Some((atom, sense)) = this.literal(comparison)
                    && atom == condition
                {
                    let is_lesser = (sense == holds) == (operator == Operator::Min);
                    return if is_lesser { lesser } else { greater };
                }
            }
            rebuilt
        })
    }

    pub fn rebuild(&mut self, term: Term, replace: Replace<'_, 'a>) -> Term {
        self.rebuild_term(term, replace, &mut FxHashMap::default())
    }

    fn rebuild_term(
        &mut self,
        term: Term,
        replace: Replace<'_, 'a>,
        done: &mut FxHashMap<AtomId, Term>,
    ) -> Term {
        let mut sum = ZERO;
        for monomial in self.monomials(term).to_vec() {
            let mut product = self.int(monomial.coefficient);
            for atom in monomial.atoms {
                let factor = self.rebuild_atom(atom, replace, done);
                product = self.multiply(product, factor);
            }
            sum = self.add(sum, product);
        }
        sum
    }

    fn rebuild_atom(
        &mut self,
        id: AtomId,
        replace: Replace<'_, 'a>,
        done: &mut FxHashMap<AtomId, Term>,
    ) -> Term {
        if let Some(&term) = done.get(&id) {
            return term;
        }
        let atom = self.atom(id).clone();
        let operands: Vec<Term> = (atom.operands.iter())
            .map(|&operand| self.rebuild_term(operand, replace, done))
            .collect();
        let rebuilt = match atom.kind {
            _ if operands[..] == atom.operands[..] => self.of_atom(id),
            Kind::Binary(operator) => self.binary(operator, operands[0], operands[1]),
            Kind::Select => self.select(operands[0], operands[1], operands[2]),
            Kind::Check => self.check(operands[0]),
            Kind::Finite => self.finite(operands[0]),
            kind => self.atomic(kind, &operands),
        };
        let term = replace(self, id, rebuilt);
        done.insert(id, term);
        term
    }

    /// A term that is congruent to `term`, without the remainders by `modulus` that it adds or
    /// multiplies.
    pub fn without_remainders(&mut self, term: Term, modulus: Term) -> Term {
        let mut sum = ZERO;
        for monomial in self.monomials(term).to_vec() {
            let mut product = self.int(monomial.coefficient);
            for atom in monomial.atoms {
                let mut factor = self.of_atom(atom);
                if let Some((Operator::Remainder, dividend, divisor)) = self.as_binary(factor)
                    && divisor == modulus
                {
                    factor = self.without_remainders(dividend, modulus);
                }
                product = self.multiply(product, factor);
            }
            sum = self.add(sum, product);
        }
        sum
    }

    /// A term that is congruent to `term`, with remainders taken wherever it might overflow.
    pub fn congruent(&mut self, term: Term, modulus: Term) -> Term {
        let mut sum = ZERO;
        for monomial in self.monomials(term).to_vec() {
            let mut product = self.int(monomial.coefficient);
            for atom in monomial.atoms {
                let factor = self.of_atom(atom);
                product = self.modular(Operator::Multiply, [product, factor], modulus);
            }
            sum = self.modular(Operator::Add, [sum, product], modulus);
        }
        sum
    }

    /// A term that is congruent to a sum or a product, with remainders taken if it might overflow.
    pub fn modular(&mut self, operator: Operator, mut operands: [Term; 2], modulus: Term) -> Term {
        if operator.may_overflow(self.bounds(operands[0]), self.bounds(operands[1])) {
            operands = operands.map(|operand| self.binary(Operator::Remainder, operand, modulus));
        }
        self.binary(operator, operands[0], operands[1])
    }
}
