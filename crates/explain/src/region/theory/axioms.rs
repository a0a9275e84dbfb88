//! What Python guarantees about an expression that is not linear.

use subproblem_syntax::BinaryOp;

use super::super::linear::{Atom, Formula, Linear};
use super::{Theory, is_flag, natural, zero};
use crate::equation::{Head, Sym};

impl Theory {
    pub(super) fn axioms_of(&mut self, sym: &Sym, atom: Atom) -> Vec<Formula> {
        let own = Linear::atom(atom);
        match (&sym.head, sym.as_call()) {
            _ if sym.recurs() => Vec::new(),
            (Head::Binary(op), _) => self.operator_axioms(*op, sym, atom),
            (Head::If, _) => {
                let test = self.truth(&sym.args[0]);
                let then = Formula::equal(&own, &self.linear(&sym.args[1]));
                let otherwise = Formula::equal(&own, &self.linear(&sym.args[2]));
                let ways = [vec![test.not(), otherwise], vec![test, then]];
                vec![Formula::Any(ways.map(Formula::All).into())]
            }
            _ if is_flag(sym) => vec![natural(&own), Formula::at_most(&own, &Linear::constant(1))],
            (Head::Bool(_), _) => {
                let operands = sym
                    .args
                    .iter()
                    .map(|arg| Formula::equal(&own, &self.linear(arg)));
                vec![Formula::Any(operands.collect())]
            }
            (_, Some(("len", [items]))) => self.length_axioms(items, &own),
            (_, Some(("abs", _))) => vec![natural(&own)],
            (_, Some(("bisect_left" | "bisect_right" | "bisect", [items, rest @ ..]))) => {
                let length = self.linear(&Sym::call("len", [items.clone()]));
                let named = rest
                    .iter()
                    .find(|arg| arg.head == Head::Keyword("lo".into()));
                let given = rest
                    .get(1)
                    .filter(|arg| !matches!(arg.head, Head::Keyword(_)));
                let start = given
                    .or(named.map(|arg| &arg.args[0]))
                    .map_or(zero(), |start| self.linear(start));
                let within = vec![
                    Formula::at_most(&own, &length),
                    Formula::at_most(&own, &start),
                ];
                vec![
                    natural(&own),
                    Formula::at_most(&start, &own),
                    Formula::Any(within),
                ]
            }
            (_, Some((name @ ("min" | "max"), args @ [_, _, ..]))) => {
                if args.iter().any(|arg| matches!(arg.head, Head::Keyword(_))) {
                    return Vec::new();
                }
                let sign = if name == "min" { 1 } else { -1 };
                let gaps: Vec<Linear> = args
                    .iter()
                    .map(|arg| self.linear(arg).minus(&own).times(sign))
                    .collect();
                let attained = gaps.iter().map(|gap| natural(&gap.times(-1))).collect();
                gaps.iter()
                    .map(natural)
                    .chain([Formula::Any(attained)])
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// A slice is no longer than its source, and shorter if it drops something.
    fn length_axioms(&mut self, items: &Sym, own: &Linear) -> Vec<Formula> {
        let mut axioms = vec![natural(own)];
        if let (Head::Index, [source, slice]) = (&items.head, &items.args[..])
            && let (Head::Slice, [from, to]) = (&slice.head, &slice.args[..])
        {
            let whole = self.linear(&Sym::call("len", [source.clone()]));
            let positive = |sum: &Linear| Formula::less(&zero(), sum);
            let mut drops = Vec::new();
            if *from != Sym::text("") {
                drops.push(positive(&self.linear(from)));
            }
            if *to != Sym::text("") {
                drops.push(Formula::less(&self.linear(to), &whole));
            }
            if let (Head::Int(dropped @ 0..), Head::Text(_))
            | (Head::Text(_), Head::Int(dropped @ ..0)) = (&from.head, &to.head)
            {
                let rest = whole.shifted(-i128::from(dropped.abs()));
                axioms.push(Formula::at_most(&rest, own));
                axioms.push(Formula::implies(
                    vec![natural(&rest)],
                    vec![Formula::at_most(own, &rest)],
                ));
            }
            let shorter = vec![Formula::less(own, &whole)];
            axioms.push(Formula::at_most(own, &whole));
            axioms.push(Formula::implies(
                vec![Formula::Any(drops), positive(&whole)],
                shorter,
            ));
        }
        axioms
    }

    fn operator_axioms(&mut self, op: BinaryOp, sym: &Sym, atom: Atom) -> Vec<Formula> {
        let own = Linear::atom(atom);
        let (left, right) = (self.linear(&sym.args[0]), self.linear(&sym.args[1]));
        let at_least = |sum: &Linear, least| Formula::at_most(&Linear::constant(least), sum);
        let between = |high: &Linear| vec![natural(&own), Formula::at_most(&own, high)];
        let divided_by = |divisor: i128| {
            let rest = left.plus(-divisor, &own);
            vec![
                natural(&rest),
                Formula::less(&rest, &Linear::constant(divisor)),
            ]
        };
        match (op, left.as_constant(), right.as_constant()) {
            (BinaryOp::FloorDiv, _, Some(divisor @ 1..)) => divided_by(divisor),
            (BinaryOp::Shr, _, Some(by @ 0..60)) => divided_by(1 << by),
            (BinaryOp::FloorDiv, ..) => {
                let smaller = vec![Formula::less(&own, &left)];
                let fits = vec![at_least(&right, 1), Formula::at_most(&right, &left)];
                vec![
                    Formula::implies(vec![natural(&left), at_least(&right, 1)], between(&left)),
                    Formula::implies(vec![at_least(&left, 1), at_least(&right, 2)], smaller),
                    Formula::implies(fits, vec![at_least(&own, 1)]),
                ]
            }
            (BinaryOp::Mul, ..) => {
                let factors = |least| vec![at_least(&left, least), at_least(&right, least)];
                let larger = vec![
                    Formula::at_most(&left, &own),
                    Formula::at_most(&right, &own),
                ];
                vec![
                    Formula::implies(factors(0), vec![natural(&own)]),
                    Formula::implies(factors(1), larger),
                ]
            }
            (BinaryOp::Mod, ..) => {
                let mut axioms = vec![Formula::implies(
                    vec![at_least(&right, 1)],
                    between(&right.shifted(-1)),
                )];
                // From `n % 3 == 0` and `n > 0`, it follows that `n // 3 > 0`.
                if let Some(2..) = right.as_constant() {
                    let is_small = vec![natural(&left), Formula::less(&left, &right)];
                    axioms.push(Formula::implies(
                        is_small,
                        vec![Formula::at_most(&left, &own)],
                    ));
                }
                axioms
            }
            (BinaryOp::Shl, Some(1), _) | (BinaryOp::Pow, Some(2), _) => {
                self.powers.push((atom, right));
                vec![at_least(&own, 1)]
            }
            (BinaryOp::BitAnd, ..) => self.and_axioms(sym, &own, [left, right]),
            (BinaryOp::BitOr | BinaryOp::BitXor, ..) => {
                let common =
                    self.linear(&Sym::new(Head::Binary(BinaryOp::BitAnd), sym.args.clone()));
                let overlap = if op == BinaryOp::BitOr { -1 } else { -2 };
                let total = left.plus(1, &right).plus(overlap, &common);
                self.masks.push((atom, [left, right]));
                vec![Formula::equal(&own, &total)]
            }
            _ => Vec::new(),
        }
    }

    fn and_axioms(&mut self, sym: &Sym, own: &Linear, operands: [Linear; 2]) -> Vec<Formula> {
        let within = |operand: &Linear| {
            let bounds = vec![natural(own), Formula::at_most(own, operand)];
            Formula::implies(vec![natural(operand)], bounds)
        };
        let mut axioms: Vec<Formula> = operands.iter().map(within).collect();
        // `mask & (1 << k)` and `mask >> k & 1` test the same bit.
        let bit = &sym.args[1];
        if bit.head == Head::Binary(BinaryOp::Shl) && bit.args[0] == Sym::int(1) {
            let shifted = Sym::binary(BinaryOp::Shr, sym.args[0].clone(), bit.args[1].clone());
            let flag = self.linear(&Sym::binary(BinaryOp::BitAnd, shifted, Sym::int(1)));
            let way = |value: &Linear, set| {
                let flag = Formula::equal(&flag, &Linear::constant(set));
                Formula::All(vec![Formula::equal(own, value), flag])
            };
            axioms.push(Formula::Any(vec![way(&zero(), 0), way(&operands[1], 1)]));
        }
        axioms
    }
}
