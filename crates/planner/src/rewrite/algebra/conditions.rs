//! Comparisons and choices. A condition is a term that is 0 or 1.
//!
//! A comparison of ints becomes `difference < 0` or `difference == 0`, or one less that, where the
//! difference has no common factor and ends in a positive coefficient.

use super::super::bounds::Bounds;
use super::super::term::{AtomId, Kind, Operator, Term};
use super::{Algebra, ONE, ZERO};

impl Algebra<'_> {
    pub fn not(&mut self, condition: Term) -> Term {
        self.subtract(ONE, condition)
    }

    /// The second is evaluated only if the first holds.
    pub fn and(&mut self, first: Term, second: Term) -> Term {
        self.select(first, second, ZERO)
    }

    /// Zero, or a fault if the condition does not hold.
    pub fn require(&mut self, condition: Term) -> Term {
        self.provided(condition, ZERO)
    }

    /// The value, or a fault if the condition does not hold.
    pub fn provided(&mut self, condition: Term, value: Term) -> Term {
        let fault = self.atomic(Kind::Fault, &[]);
        self.select(condition, value, fault)
    }

    /// `a - b` as a factor, a primitive term with no constant, and a constant, if both are ints.
    fn difference(&mut self, a: Term, b: Term) -> Option<(i64, Term, i64)> {
        if !self.bounds(a).hull(self.bounds(b)).is_finite() {
            return None;
        }
        let difference = self.subtract(a, b);
        let (constant, rest) = self.partition(difference, |_, monomial| monomial.atoms.is_empty());
        let (factor, primitive) = self.primitive(rest);
        Some((factor, primitive, self.as_int(constant)?))
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        match self.difference(a, b) {
            None => self.less_as_written(a, b),
            Some((factor @ 1.., primitive, constant)) => {
                let difference = self.plus(primitive, constant.div_euclid(factor));
                self.less_as_written(difference, ZERO)
            }
            Some((factor, primitive, constant)) => {
                let difference = self.plus(primitive, (-constant - 1).div_euclid(-factor));
                let opposite = self.less_as_written(difference, ZERO);
                self.not(opposite)
            }
        }
    }

    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        let opposite = self.less(b, a);
        self.not(opposite)
    }

    fn less_as_written(&mut self, a: Term, b: Term) -> Term {
        let (left, right) = (self.bounds(a), self.bounds(b));
        if left.high < right.low {
            ONE
        } else if right.is_at_most(left) {
            ZERO
        } else {
            self.atomic(Kind::Binary(Operator::Less), &[a, b])
        }
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        if self.bounds(a) == Bounds::BIT && matches!(b, ZERO | ONE) {
            return if b == ONE { a } else { self.not(a) };
        }
        let (a, b) = match self.difference(a, b) {
            None => (a, b),
            Some((factor, _, constant)) if constant % factor != 0 => return ZERO,
            Some((factor, bit, constant)) if self.bounds(bit) == Bounds::BIT => {
                return match -constant / factor {
                    0 => self.not(bit),
                    1 => bit,
                    _ => ZERO,
                };
            }
            Some((factor, primitive, constant)) => (self.plus(primitive, constant / factor), ZERO),
        };
        let (left, right) = (self.bounds(a), self.bounds(b));
        if a == b {
            ONE
        } else if left.high < right.low || right.high < left.low {
            ZERO
        } else {
            self.atomic(Kind::Binary(Operator::Equal), &[a, b])
        }
    }

    pub(super) fn extremum(&mut self, operator: Operator, a: Term, b: Term) -> Term {
        let gap = match self.bounds(a).hull(self.bounds(b)).is_finite() {
            true => Some(self.subtract(b, a)),
            false => None,
        };
        let gap = gap.map_or(Bounds::EXTENDED, |gap| self.bounds(gap));
        let (left, right) = (self.bounds(a), self.bounds(b));
        let (lesser, greater) = if a == b || left.is_at_most(right) || gap.low >= 0 {
            (a, b)
        } else if right.is_at_most(left) || gap.high <= 0 {
            (b, a)
        } else {
            let operands = if a.0 < b.0 { [a, b] } else { [b, a] };
            return self.atomic(Kind::Binary(operator), &operands);
        };
        if operator == Operator::Min {
            lesser
        } else {
            greater
        }
    }

    /// The atom that a condition is, or that it is the opposite of, and which of those.
    pub fn literal(&mut self, condition: Term) -> Option<(AtomId, bool)> {
        let opposite = self.not(condition);
        (self.as_atom(condition).map(|atom| (atom, true)))
            .or_else(|| self.as_atom(opposite).map(|atom| (atom, false)))
    }

    pub fn select(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        match condition {
            _ if yes == no => return yes,
            ONE => return yes,
            ZERO => return no,
            _ => {}
        }
        // `a and b` has the value of `a` if that is false, and `a or b` if it is true.
        let yes = if yes == condition { ONE } else { yes };
        let no = if no == condition { ZERO } else { no };
        let (condition, yes, no) = match self.literal(condition) {
            Some((atom, false)) => (self.of_atom(atom), no, yes),
            _ => (condition, yes, no),
        };
        if let Some(operator) = self.as_extremum(condition, yes, no) {
            return self.extremum(operator, yes, no);
        }
        // What both arms add is added outside, which shows a guarded `total += x` to be a sum.
        let (common, yes) = self.partition(yes, |terms, each| terms.monomials(no).contains(each));
        let (_, no) = self.partition(no, |terms, each| terms.monomials(common).contains(each));
        let choice = match (yes, no) {
            (ONE, ZERO) => condition,
            (ZERO, ONE) => self.not(condition),
            _ => self.atomic(Kind::Select, &[condition, yes, no]),
        };
        self.add(common, choice)
    }

    /// `Min` or `Max`, if the condition does nothing but say which arm is less.
    fn as_extremum(&mut self, condition: Term, yes: Term, no: Term) -> Option<Operator> {
        let (Operator::Less, ..) = self.as_binary(condition)? else {
            return None;
        };
        // An extremum evaluates both arms, so neither may hold what the condition guards.
        let tested = self.atoms_within(&[condition]);
        let (in_yes, in_no) = (self.atoms_of(yes), self.atoms_of(no));
        let is_evaluated =
            |atom| tested.contains(atom) || in_yes.contains(atom) && in_no.contains(atom);
        if !in_yes.iter().chain(&in_no).all(is_evaluated) {
            return None;
        }
        if [self.less(yes, no), self.at_most(yes, no)].contains(&condition) {
            return Some(Operator::Min);
        }
        [self.less(no, yes), self.at_most(no, yes)]
            .contains(&condition)
            .then_some(Operator::Max)
    }
}
