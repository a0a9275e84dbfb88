//! The form of each node, and the facts that tie a non-linear node to its operands.

use super::{Case, Site, Surveyor};
use crate::formula::{Carry, LARGEST_FLOOR, Loop, Node, NodeId, Op, Unary};
use crate::interval::{Interval, UNBOUNDED};
use crate::linear::Linear;

impl Surveyor<'_> {
    pub(super) fn evaluate(&mut self, node: NodeId) {
        let form = |node: NodeId| self.survey.forms[node].clone();
        match self.formula.nodes[node] {
            Node::Call(ref arguments) => {
                // An argument with no form is a symbol about which nothing is known.
                let arguments = arguments
                    .iter()
                    .map(|&argument| form(argument).unwrap_or(Linear::symbol(argument)))
                    .collect();
                self.survey.sites.push(Site {
                    node,
                    facts: self.facts.clone(),
                    arguments,
                    in_loop: self.loops > 0,
                });
            }
            _ if !self.formula.integral[node] => {}
            Node::Load(array, offset) => {
                let offset = form(offset);
                let column = self.data.column(array, offset.as_ref());
                let symbol = self.introduce(node, column.values);
                let Some(lead) = offset.and_then(|offset| symbol.subtract(&offset)) else {
                    return;
                };
                if column.leads.low >= 0 {
                    self.facts.push(lead.plus(-column.leads.low));
                } else if column.leads.high <= 0 {
                    self.facts.push(lead.negated().plus(column.leads.high));
                }
            }
            Node::Unary(Unary::Floor, _) => {
                self.introduce(
                    node,
                    Interval::new((-LARGEST_FLOOR).into(), LARGEST_FLOOR.into()),
                );
            }
            Node::Unary(Unary::SquareRoot, square) => {
                if let Some(square) = form(square) {
                    let root = self.introduce(node, self.interval(&square).square_roots());
                    self.facts.extend(square.subtract(&root));
                    self.square_roots.push([root, square]);
                }
            }
            Node::Unary(Unary::BitCount, operand) => {
                let largest =
                    form(operand).map_or(UNBOUNDED, |operand| self.interval(&operand).high);
                self.introduce(
                    node,
                    Interval::new(0, (128 - largest.max(0).leading_zeros()).into()),
                );
            }
            Node::Binary(op, ..) if op.is_comparison() => {
                self.introduce(node, Interval::BIT);
            }
            Node::Binary(op, a, b) => {
                let (Some(a), Some(b)) = (form(a), form(b)) else {
                    return;
                };
                match linear(op, &a, &b).or_else(|| self.sure_winner(op, &a, &b)) {
                    Some(form) => self.define(node, form),
                    None => self.nonlinear(node, op, a, b),
                }
            }
            _ => {}
        }
    }

    /// The operand that a `min` or a `max` always gives, as those that clamp a slice often do.
    fn sure_winner(&self, op: Op, a: &Linear, b: &Linear) -> Option<Linear> {
        matches!(op, Op::Min | Op::Max).then_some(())?;
        let gap = self.interval(&a.subtract(b)?);
        let is_first_less = (gap.high <= 0 || gap.low >= 0).then_some(gap.high <= 0)?;
        Some(
            if is_first_less == (op == Op::Min) {
                a
            } else {
                b
            }
            .clone(),
        )
    }

    fn nonlinear(&mut self, node: NodeId, op: Op, a: Linear, b: Linear) {
        let (left, right) = (self.interval(&a), self.interval(&b));
        let symbol = self.introduce(node, Interval::apply(op, left, right));
        // `first >= second`
        let at_least = |first: &Linear, second: &Linear| first.subtract(second);
        let divisor = b.as_constant().and_then(|constant| match op {
            Op::FloorDivide => i64::try_from(constant).ok(),
            Op::ShiftRight => Op::ShiftLeft.apply(1, i64::try_from(constant).ok()?),
            _ => None,
        });
        let lemmas = match (op, divisor) {
            (_, Some(divisor)) => {
                let remainder = a.combine(1, &symbol, -divisor);
                vec![
                    remainder
                        .as_ref()
                        .map(|remainder| remainder.negated().plus((divisor - 1).into())),
                    remainder,
                ]
            }
            (Op::FloorDivide, _) if left.low >= 1 && right.low >= 2 => {
                vec![at_least(&a.plus(-1), &symbol)]
            }
            (Op::FloorDivide | Op::ShiftRight | Op::And, _) if left.low >= 0 => {
                vec![at_least(&a, &symbol)]
            }
            (Op::Remainder, _) => vec![
                at_least(&b.plus(-1), &symbol),
                at_least(&a, &symbol).filter(|_| left.low >= 0),
            ],
            (Op::Or, _) if right.low >= 0 => vec![at_least(&symbol, &a)],
            (Op::Multiply, _) if left.low >= 1 && right.low >= 1 => {
                vec![at_least(&symbol, &a), at_least(&symbol, &b)]
            }
            (Op::SetBit | Op::ClearBit, _) => {
                let gap = a
                    .combine(1, &b, if op == Op::SetBit { 1 } else { -1 })
                    .and_then(|value| value.subtract(&symbol));
                vec![gap.as_ref().map(Linear::negated), gap]
            }
            (Op::Min, _) => vec![at_least(&a, &symbol), at_least(&b, &symbol)],
            (Op::Max, _) => vec![at_least(&symbol, &a), at_least(&symbol, &b)],
            _ => vec![],
        };
        self.facts.extend(lemmas.into_iter().flatten());
        if op == Op::Multiply {
            self.multiple_of_divisor(&symbol, [&a, &b]);
            self.multiple_of_divisor(&symbol, [&b, &a]);
            if a == b && left.low >= 0 {
                self.square_below_root(&symbol, &a);
            }
        } else if op == Op::FloorDivide && divisor.is_none() {
            self.quotients.push([symbol, a.clone(), b.clone()]);
        }
        if let (Op::FloorDivide | Op::Remainder, Some(divisor)) = (op, b.as_constant()) {
            self.quotient_with_remainder(node, (a.clone(), divisor));
        }
        if matches!(op, Op::Min | Op::Max) {
            self.survey.choices.insert(
                node,
                [a, b]
                    .map(|value| Case {
                        facts: Vec::new(),
                        value,
                    })
                    .into(),
            );
        }
    }

    /// If `count <= room // size`, then `count * size <= room`.
    fn multiple_of_divisor(&mut self, product: &Linear, [count, size]: [&Linear; 2]) {
        let lemma = |[quotient, room, divisor]: &[Linear; 3]| {
            let fits = divisor == size
                && self.interval(size).low > 0
                && self.is_negative(&count.subtract(quotient)?.plus(-1));
            room.subtract(product).filter(|_| fits)
        };
        let lemmas: Vec<Linear> = self.quotients.iter().filter_map(lemma).collect();
        self.facts.extend(lemmas);
    }

    /// If `side <= isqrt(area)`, then `side * side <= area`.
    fn square_below_root(&mut self, square: &Linear, side: &Linear) {
        let lemma = |[root, area]: &[Linear; 2]| {
            let fits = self.is_negative(&side.subtract(root)?.plus(-1));
            area.subtract(square)
                .filter(|_| fits && self.interval(area).low >= 0)
        };
        let lemmas: Vec<Linear> = self.square_roots.iter().filter_map(lemma).collect();
        self.facts.extend(lemmas);
    }

    /// A quotient and a remainder of one division by a constant make up its dividend.
    fn quotient_with_remainder(&mut self, node: NodeId, division: (Linear, i128)) {
        let is_quotient =
            |node: NodeId| matches!(self.formula.nodes[node], Node::Binary(Op::FloorDivide, ..));
        let twin = (self.divisions.iter().rev())
            .find(|(other, its)| *its == division && is_quotient(*other) != is_quotient(node));
        if let (Some(&(twin, _)), Ok(divisor @ 1..)) = (twin, i64::try_from(division.1)) {
            let terms =
                [node, twin].map(|part| (part, if is_quotient(part) { divisor } else { 1 }));
            let gap = division.0.subtract(&Linear::from_terms(terms));
            self.facts
                .extend(gap.into_iter().flat_map(|gap| [gap.negated(), gap]));
        }
        self.divisions.push((node, division));
    }

    /// A total that only takes in data of one sign stays on one side of where it started.
    pub(super) fn running_total(&mut self, repeat: &Loop, carry: &Carry, next: NodeId) {
        let Some(initial) = self.survey.forms[carry.initial]
            .clone()
            .filter(|_| self.formula.integral[carry.current])
        else {
            return;
        };
        let Some(change) = self.change(repeat, carry.current, next) else {
            return;
        };
        let symbol = self.introduce(carry.current, Interval::ALL);
        let Some(gain) = symbol.subtract(&initial) else {
            return;
        };
        let counter = Linear::symbol(repeat.counter);
        let per_round = |bound: i128| gain.combine(1, &counter, -i64::try_from(bound).ok()?);
        self.facts.extend(per_round(change.low));
        self.facts
            .extend(per_round(change.high).map(|excess| excess.negated()));
    }

    /// What one round adds to `current` to give `next`, if it only adds constants and loads.
    fn change(&self, repeat: &Loop, current: NodeId, next: NodeId) -> Option<Interval> {
        if next == current {
            return Some(Interval::point(0));
        }
        let term = |node: NodeId| match self.formula.nodes[node] {
            Node::Int(value) => Some(Interval::point(value.into())),
            Node::Load(array, _) => Some(self.data.column(array, None).values),
            _ => None,
        };
        if let Node::Binary(op @ (Op::Add | Op::Subtract), a, b) = self.formula.nodes[next] {
            return Some(Interval::apply(
                op,
                self.change(repeat, current, a)?,
                term(b)?,
            ));
        }
        let mut arms = Vec::new();
        repeat.body.visit(&mut |step| {
            if matches!(step, crate::formula::Step::Branch(_)) {
                self.formula.flows(step, &mut |from, to| {
                    arms.extend((to == next).then_some(from))
                });
            }
        });
        let changes: Option<Vec<Interval>> = arms
            .into_iter()
            .map(|arm| self.change(repeat, current, arm))
            .collect();
        changes?.into_iter().reduce(Interval::hull)
    }
}

fn linear(op: Op, a: &Linear, b: &Linear) -> Option<Linear> {
    let constant = |form: &Linear| i64::try_from(form.as_constant()?).ok();
    match op {
        Op::Add => a.add(b),
        Op::Subtract => a.subtract(b),
        Op::Multiply => {
            constant(b).map_or_else(|| b.scaled(constant(a)?), |factor| a.scaled(factor))
        }
        Op::ShiftLeft => a.scaled(op.apply(1, constant(b)?)?),
        _ => None,
    }
}
