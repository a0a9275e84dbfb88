//! Translates expressions into linear arithmetic, with what Python guarantees about the rest.

mod axioms;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use subproblem_syntax::{BinaryOp, BoolOp, CompareOp, UnaryOp};

use super::linear::{Atom, Formula, Linear};
use super::search::{STEPS_IN_ALL, Search};
use crate::equation::{Head, Sym};

/// The atoms met so far, and what is always true of them.
#[derive(Default)]
pub struct Theory {
    atoms: Vec<Sym>,
    index: FxHashMap<Sym, Atom>,
    axioms: Vec<Vec<Formula>>,
    spent: Cell<u32>,
    /// For facts that were asked to prove a falsehood, whether they contradict each other.
    absurd: RefCell<FxHashMap<Vec<Formula>, bool>>,
    /// Each `1 << n`, with its `n`.
    powers: Vec<(Atom, Linear)>,
    /// Each `a | b` and `a ^ b`, with its operands.
    masks: Vec<(Atom, [Linear; 2])>,
}

fn zero() -> Linear {
    Linear::default()
}

fn natural(sum: &Linear) -> Formula {
    Formula::NonNegative(sum.clone())
}

impl Theory {
    pub fn sym(&self, atom: Atom) -> &Sym {
        &self.atoms[atom]
    }

    /// The atom of an expression that has been translated before.
    pub fn known(&self, sym: &Sym) -> Atom {
        self.index[sym]
    }

    /// The expression that a sum stands for, with its positive terms first.
    pub fn expression(&self, sum: &Linear) -> Sym {
        let terms = sum.terms.iter().map(|&(atom, factor)| match factor.abs() {
            1 => (factor < 0, self.sym(atom).clone()),
            size => {
                let (size, atom) = (Sym::int(size as i64), self.sym(atom).clone());
                (factor < 0, Sym::binary(BinaryOp::Mul, size, atom))
            }
        });
        let constant = (sum.constant < 0, Sym::int(sum.constant.abs() as i64));
        let mut terms: Vec<_> = terms
            .chain((sum.constant != 0).then_some(constant))
            .collect();
        let first = terms.iter().position(|(negative, _)| !negative);
        let first = match first {
            Some(at) => terms.remove(at).1,
            None if sum.terms.is_empty() => return Sym::int(sum.constant as i64),
            None => Sym::new(Head::Unary(UnaryOp::Neg), [terms.remove(0).1]),
        };
        terms.into_iter().fold(first, |total, (negative, term)| {
            Sym::binary(
                if negative {
                    BinaryOp::Sub
                } else {
                    BinaryOp::Add
                },
                total,
                term,
            )
        })
    }

    pub fn linear(&mut self, sym: &Sym) -> Linear {
        let sum = match (&sym.head, &sym.args[..]) {
            (Head::Int(value), _) => Some(Linear::constant((*value).into())),
            (Head::Text(text), _) if text == "True" => Some(Linear::constant(1)),
            (Head::Text(text), _) if text == "False" => Some(zero()),
            (Head::Unary(UnaryOp::Neg), [operand]) => Some(self.linear(operand).times(-1)),
            (Head::Binary(op), [left, right]) => {
                let (left, right) = (self.linear(left), self.linear(right));
                match (op, left.as_constant(), right.as_constant()) {
                    (BinaryOp::Add, ..) => Some(left.plus(1, &right)),
                    (BinaryOp::Sub, ..) => Some(left.minus(&right)),
                    (BinaryOp::Mul, Some(factor), _) => Some(right.times(factor)),
                    (BinaryOp::Mul, _, Some(factor)) => Some(left.times(factor)),
                    (BinaryOp::Shl, _, Some(by @ 0..60)) => Some(left.times(1 << by)),
                    _ => None,
                }
            }
            _ => None,
        };
        (sum.filter(Linear::is_small)).unwrap_or_else(|| Linear::atom(self.atom(sym)))
    }

    pub fn atom(&mut self, sym: &Sym) -> Atom {
        if let Some(&atom) = self.index.get(sym) {
            return atom;
        }
        let atom = self.atoms.len();
        self.atoms.push(sym.clone());
        self.index.insert(sym.clone(), atom);
        self.axioms.push(Vec::new());
        self.axioms[atom] = self.axioms_of(sym, atom);
        atom
    }

    /// The formula that holds exactly when the expression is true.
    pub fn truth(&mut self, sym: &Sym) -> Formula {
        match &sym.head {
            Head::Unary(UnaryOp::Not) => self.truth(&sym.args[0]).not(),
            Head::Bool(op) => {
                let parts = sym.args.iter().map(|arg| self.truth(arg)).collect();
                match op {
                    BoolOp::And => Formula::All(parts),
                    BoolOp::Or => Formula::Any(parts),
                }
            }
            Head::Compare(ops) => {
                let links = ops.iter().zip(sym.args.windows(2));
                Formula::All(links.map(|(op, pair)| self.link(*op, pair)).collect())
            }
            _ => {
                let size = self.length(sym).unwrap_or_else(|| self.linear(sym));
                Formula::equal(&size, &zero()).not()
            }
        }
    }

    fn link(&mut self, op: CompareOp, pair: &[Sym]) -> Formula {
        let is_empty = matches!(&*pair[1].to_string(), "\"\"" | "''" | "()" | "[]");
        let (left, right) = match self.length(&pair[0]).filter(|_| is_empty) {
            Some(length) => (length, zero()),
            None => (self.linear(&pair[0]), self.linear(&pair[1])),
        };
        match op {
            CompareOp::Eq => Formula::equal(&left, &right),
            CompareOp::Ne => Formula::equal(&left, &right).not(),
            CompareOp::Lt => Formula::less(&left, &right),
            CompareOp::Le => Formula::at_most(&left, &right),
            CompareOp::Gt => Formula::less(&right, &left),
            CompareOp::Ge => Formula::at_most(&right, &left),
            _ => {
                let flag = self.atom(&Sym::new(Head::Compare(vec![op]), pair));
                Formula::less(&zero(), &Linear::atom(flag))
            }
        }
    }

    /// What holds inside these clauses.
    pub fn context(&mut self, clauses: &[Sym]) -> Vec<Formula> {
        let mut facts = Vec::new();
        for clause in clauses {
            if clause.head != Head::For {
                facts.push(self.truth(&clause.args[0]));
            } else if let Some((variable, low, high)) = counted(clause) {
                let variable = self.linear(variable);
                facts.push(Formula::at_most(&self.linear(&low), &variable));
                facts.push(Formula::at_most(&variable, &self.linear(&high)));
            } else if matches!(clause.args[1].head, Head::Tuple | Head::List) {
                let ways = clause.args[1]
                    .args
                    .iter()
                    .map(|item| self.binding(&clause.args[0], item));
                facts.push(Formula::Any(ways.collect()));
            }
        }
        facts
    }

    /// What is known once an item of a display is assigned to a loop's target.
    fn binding(&mut self, target: &Sym, item: &Sym) -> Formula {
        let is_open = |head: &Head| matches!(head, Head::Starred | Head::Each);
        match (&target.head, &item.head) {
            _ if target.has(is_open) || item.has(is_open) => Formula::All(Vec::new()),
            (Head::Tuple, Head::Tuple | Head::List) => {
                let parts = target.args.iter().zip(&item.args);
                Formula::All(
                    parts
                        .map(|(target, item)| self.binding(target, item))
                        .collect(),
                )
            }
            _ => Formula::equal(&self.linear(target), &self.linear(item)),
        }
    }

    /// The length of an expression, if it is a string or a tuple in the state.
    fn length(&self, sym: &Sym) -> Option<Linear> {
        let atom = self.index.get(&Sym::call("len", [sym.clone()]));
        atom.filter(|_| matches!(sym.head, Head::Param(..)))
            .map(|&atom| Linear::atom(atom))
    }

    /// Whether the facts may hold together. A `false` is a proof.
    pub fn is_possible(&self, facts: &[Formula]) -> bool {
        let mut facts = facts.to_vec();
        let mut atoms = Vec::new();
        facts.iter().for_each(|fact| fact.atoms(&mut atoms));
        let mut next = 0;
        while let Some(&atom) = atoms.get(next) {
            self.axioms[atom]
                .iter()
                .for_each(|axiom| axiom.atoms(&mut atoms));
            facts.extend(self.axioms[atom].iter().cloned());
            next += 1;
        }
        let powers = || self.powers.iter().filter(|(atom, _)| atoms.contains(atom));
        for (atom, exponent) in powers() {
            let power = Linear::atom(*atom);
            let below = |sum: &Linear| Formula::All(vec![natural(sum), Formula::less(sum, &power)]);
            for (other, smaller) in powers().filter(|(other, _)| other != atom) {
                let halved = Formula::at_most(&Linear::atom(*other).times(2), &power);
                facts.push(Formula::implies(
                    vec![Formula::less(smaller, exponent)],
                    vec![halved],
                ));
            }
            for (mask, operands) in self.masks.iter().filter(|(mask, _)| atoms.contains(mask)) {
                let fits = vec![below(&Linear::atom(*mask))];
                facts.push(Formula::implies(operands.iter().map(below).collect(), fits));
            }
        }
        Search::is_possible(&facts, &self.spent)
    }

    /// Whether so much work has been done that nothing more can be proved.
    pub fn is_exhausted(&self) -> bool {
        self.spent.get() == STEPS_IN_ALL
    }

    /// Whether the facts prove that `sum >= 0`.
    pub fn proves(&self, facts: &[Formula], sum: &Linear) -> bool {
        match sum.as_constant() {
            Some(0..) => true,
            Some(_) => *(self.absurd.borrow_mut().entry(facts.to_vec()))
                .or_insert_with(|| !self.is_possible(facts)),
            None => !self.is_possible(&[&[natural(sum).not()], facts].concat()),
        }
    }
}

/// Whether an expression is always a bool.
pub fn is_flag(sym: &Sym) -> bool {
    match &sym.head {
        Head::Compare(_) | Head::Unary(UnaryOp::Not) => true,
        Head::Bool(_) => sym.args.iter().all(is_flag),
        Head::Text(text) => text == "True" || text == "False",
        _ => false,
    }
}

/// The variable of a `for` clause that counts, with its least and greatest possible value.
pub fn counted(clause: &Sym) -> Option<(&Sym, Sym, Sym)> {
    let [target, items] = &clause.args[..] else {
        return None;
    };
    let step = |op, sym: &Sym| Sym::binary(op, sym.clone(), Sym::int(1));
    let before = |end| step(BinaryOp::Sub, end);
    let items = match items.as_call()? {
        ("reversed", [inner]) => inner,
        _ => items,
    };
    match items.as_call()? {
        ("range", [end]) => Some((target, Sym::int(0), before(end))),
        (
            "range",
            [start, end]
            | [
                start,
                end,
                Sym {
                    head: Head::Int(1..),
                    ..
                },
            ],
        ) => Some((target, start.clone(), before(end))),
        (
            "range",
            [
                start,
                end,
                Sym {
                    head: Head::Int(..=0),
                    ..
                },
            ],
        ) => Some((target, step(BinaryOp::Add, end), start.clone())),
        ("enumerate", [inner]) if target.head == Head::Tuple => {
            let length = Sym::call("len", [inner.clone()]);
            Some((
                target.args.first()?,
                Sym::int(0),
                step(BinaryOp::Sub, &length),
            ))
        }
        _ => None,
    }
}
