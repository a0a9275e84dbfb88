//! Expressions. Calls and choices become statements, and the arithmetic between them stays whole,
//! so that a back end still sees `a * b % m`.

use super::statements::{Holder, Rewriter};
use super::tags::{Reach, Shadow, Tag};
use super::{CALLEE, FROM_CALL, MADE_CALL, compare, int};
use crate::{BinaryOp, Builtin, Comparison, Expr, Extremum, FunctionId, Local, ScratchId};
use crate::{ScratchOp, Type, UnaryOp};

/// A value that has yet to be used, and its tag if it depends on a call.
pub type Tagged = (Expr, Option<Tag>);

impl Extremum {
    /// How a candidate compares with the best so far if it replaces it.
    pub fn beats(self) -> Comparison {
        match self {
            Self::Min => Comparison::Less,
            Self::Max => Comparison::Greater,
        }
    }
}

/// Where the arms of a choice leave their value.
struct Merge {
    value: Local,
    shadow: Shadow,
    reach: std::cell::Cell<Reach>,
}

fn any(expr: &Expr, test: impl Fn(&Expr) -> bool) -> bool {
    let mut is_found = false;
    expr.walk(&mut |part| is_found |= test(part));
    is_found
}

impl Rewriter<'_> {
    fn type_of(&self, expr: &Expr) -> Type {
        self.recurrence.type_of(self.function, expr)
    }

    fn is_tagged(&self, expr: &Expr) -> bool {
        any(expr, |part| match *part {
            Expr::Call(..) => true,
            Expr::Local(local) => self.reaches.contains_key(&Holder::Local(local)),
            Expr::Builtin(Builtin::Scratch(id, _), _) => {
                self.reaches.contains_key(&Holder::List(id))
            }
            _ => false,
        })
    }

    /// As [`Self::evaluate`], for a value that is read more than once.
    pub fn settle(&mut self, expr: &Expr) -> Tagged {
        let (value, tag) = self.evaluate(expr);
        (self.keep(self.type_of(expr), value), tag)
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Tagged {
        if !self.is_tagged(expr) {
            // What is made a statement later must not overtake a change to a container.
            let is_scratch = |part: &Expr| matches!(part, Expr::Builtin(Builtin::Scratch(..), _));
            return match any(expr, is_scratch) {
                true => (self.keep(self.type_of(expr), expr.clone()), None),
                false => (expr.clone(), None),
            };
        }
        let of = self.type_of(expr);
        match expr {
            Expr::Local(local) => (expr.clone(), self.tag_of(Holder::Local(*local))),
            Expr::Call(callee, arguments) => self.call(*callee, arguments, of),
            Expr::Binary(BinaryOp::Min, left, right) => self.extreme(Extremum::Min, left, right),
            Expr::Binary(BinaryOp::Max, left, right) => self.extreme(Extremum::Max, left, right),
            Expr::Binary(BinaryOp::BitOr, left, right) if of == Type::BOOL => {
                let (left, right) = (self.settle(left), self.settle(right));
                self.select(of, (left.0.clone(), None), |_| left, |_| right)
            }
            Expr::Or(left, right) => {
                let left = self.settle(left);
                self.select(of, left.clone(), |_| left, |this| this.evaluate(right))
            }
            Expr::And(left, right) => {
                let left = self.settle(left);
                let needed = left.1.clone();
                let both = |this: &mut Self| {
                    let (value, tag) = this.evaluate(right);
                    (value, needed.into_iter().chain(tag).reduce(Tag::meet))
                };
                self.select(of, left.clone(), both, |_| left)
            }
            Expr::Select(test, yes, no) => {
                let test = self.evaluate(test);
                self.select(
                    of,
                    test,
                    |this| this.evaluate(yes),
                    |this| this.evaluate(no),
                )
            }
            Expr::Builtin(Builtin::Scratch(id, op), operands) => self.scratch(*id, *op, operands),
            _ => self.operation(expr),
        }
    }

    fn operation(&mut self, expr: &Expr) -> Tagged {
        let (mut result, mut tags) = (expr.clone(), Vec::new());
        for operand in result.operands_mut() {
            let (value, tag) = self.evaluate(operand);
            *operand = value;
            tags.extend(tag);
        }
        if let Expr::Compare(comparison, ..) = expr {
            let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
            self.layout.has_own_comparisons |= !is_equality;
            // The winner of two results brings its own tag. The loser's would only blur it.
            if tags.len() == 2 {
                tags = vec![self.blank_tag()];
            }
        }
        let is_copy = matches!(expr, Expr::Builtin(Builtin::Narrow(_), _));
        let tag = tags.into_iter().reduce(Tag::meet);
        (
            result,
            tag.map(|tag| if is_copy { tag } else { self.dated(tag) }),
        )
    }

    fn call(&mut self, callee: FunctionId, arguments: &[Expr], of: Type) -> Tagged {
        let arguments: Vec<Expr> = arguments.iter().map(|it| self.settle(it).0).collect();
        let mut tag = self.dated(self.blank_tag());
        (tag.bits, tag.reach.may_be_plain) = (int(FROM_CALL), false);
        for (argument, slot) in arguments.iter().zip(self.call_slots.by_ref()) {
            tag.slots[slot] = argument.clone();
            tag.reach.filled |= 1 << slot;
        }
        self.set(self.made_call, int(MADE_CALL));
        let call = match self.is_probe {
            true => Expr::Builtin(Builtin::Ask(CALLEE, of), arguments),
            false => Expr::Call(FunctionId(callee.0 + 1), arguments),
        };
        (self.keep(of, call), Some(tag))
    }

    fn merge(&mut self, of: Type) -> Merge {
        Merge {
            value: self.local(of),
            shadow: self.shadow(),
            reach: Default::default(),
        }
    }

    fn arrive(&mut self, merge: &Merge, value: Expr, tag: Tag) {
        merge.reach.set(merge.reach.get().join(tag.reach));
        self.set(merge.value, value);
        self.store(&merge.shadow, tag);
    }

    /// The value of one of two arms. One that depends on no call takes the tag of the test.
    fn select(
        &mut self,
        of: Type,
        (test, reason): Tagged,
        yes: impl FnOnce(&mut Self) -> Tagged,
        no: impl FnOnce(&mut Self) -> Tagged,
    ) -> Tagged {
        let merge = self.merge(of);
        let finish = |this: &mut Self, (value, tag): Tagged| {
            let tag = tag.unwrap_or_else(|| {
                let route = this.kept_route(&value);
                (reason.clone().unwrap_or_else(|| this.plain_tag())).with(route)
            });
            let tag = tag.with(this.next_bit());
            this.arrive(&merge, value, tag.chosen());
        };
        self.branch(
            test,
            |this| {
                let arm = yes(this);
                finish(this, arm);
            },
            |this| {
                let arm = no(this);
                finish(this, arm);
            },
        );
        merge.result()
    }

    fn extreme(&mut self, extremum: Extremum, left: &Expr, right: &Expr) -> Tagged {
        let merge = self.merge(self.type_of(left) | self.type_of(right));
        let is_running_best = |side: &Expr| matches!(side, Expr::Local(local) if self.assignments.get(local) > Some(&1));
        let may_be_clamp = !is_running_best(left) && !is_running_best(right);
        let [(first, first_tag), (second, second_tag)] = [left, right].map(|it| self.settle(it));
        let beats = compare(extremum.beats(), &second, &first);
        let [first_tag, second_tag] = match (first_tag, second_tag) {
            // If this only limits a result, the choice within that counts even when the limit wins.
            (Some(tag), None) | (None, Some(tag)) if may_be_clamp => {
                let (is_tie, tie) = (compare(Comparison::Equal, &first, &second), self.next_bit());
                let tie = Expr::Select(is_tie.into(), tie.into(), int(0).into());
                let tag = tag.with(self.keep(Type::INT, tie));
                let route = self.kept_route(if self.is_tagged(left) { right } else { left });
                let limit = self.dated(tag.clone()).with(route);
                match self.is_tagged(left) {
                    true => [tag, limit],
                    false => [limit, tag],
                }
            }
            (first, second) => [(first, left), (second, right)]
                .map(|(tag, side)| tag.unwrap_or_else(|| self.tag_for(side))),
        };
        let [first_tag, second_tag] =
            [(left, first_tag), (right, second_tag)].map(|side| match side {
                (inner @ Expr::Binary(BinaryOp::Min | BinaryOp::Max, ..), tag)
                    if may_be_clamp && self.is_tagged(inner) =>
                {
                    tag
                }
                (_, tag) => tag.with(self.next_bit()).chosen(),
            });
        self.branch(
            beats,
            |this| this.arrive(&merge, second.clone(), second_tag.clone()),
            |this| {
                this.arrive(&merge, first.clone(), first_tag.clone());
                let sides = ((&first, first_tag.clone()), (&second, second_tag.clone()));
                this.break_tie(&merge.shadow, sides.0, sides.1);
            },
        );
        merge.result()
    }

    /// A number that a call's result ties with may only be what a running best started from, so the
    /// tag becomes the call's. It keeps the number's bits, and so tells this case from both others.
    pub fn break_tie(&mut self, shadow: &Shadow, best: (&Expr, Tag), candidate: (&Expr, Tag)) {
        if !best.1.reach.may_be_plain {
            return;
        }
        let is_plain = Expr::Unary(UnaryOp::Not, best.1.is_from_call().into());
        let is_tie = compare(Comparison::Equal, best.0, candidate.0);
        let is_tie = Expr::And(is_tie.into(), candidate.1.is_from_call().into());
        let tag = candidate.1.with(best.1.bits);
        let test = Expr::And(is_plain.into(), is_tie.into());
        self.branch(test, |this| this.store(shadow, tag), |_| {});
    }

    /// A list of results has a list beside it for each part of their tags.
    fn scratch(&mut self, id: ScratchId, op: ScratchOp, sources: &[Expr]) -> Tagged {
        use ScratchOp::{Clear, Find, Get, Key, Length, Push, Reverse, Set};
        let (mut operands, mut tags): (Vec<_>, Vec<_>) =
            sources.iter().map(|operand| self.settle(operand)).unzip();
        let (holder, builtin) = (Holder::List(id), Builtin::Scratch(id, op));
        let value = self.keep(builtin.result(), Expr::Builtin(builtin, operands.clone()));
        let types = self.tag_types();
        let first = self.lists + id.0 * types.len();
        let beside =
            |part, operands| Expr::Builtin(Builtin::Scratch(ScratchId(first + part), op), operands);
        match op {
            Length | Find | Key => {}
            Push | Set => {
                let item = &sources[sources.len() - 1];
                let tag = tags.pop().flatten().unwrap_or_else(|| self.tag_for(item));
                let tag = tag.with(self.next_bit());
                self.widen(holder, tag.reach);
                operands.pop();
                for (part, item) in [tag.bits].into_iter().chain(tag.slots).enumerate() {
                    self.keep(Type::INT, beside(part, [&operands[..], &[item]].concat()));
                }
            }
            Clear | Reverse => {
                for part in 0..types.len() {
                    self.keep(Type::INT, beside(part, Vec::new()));
                }
            }
            Get if self.layout.has_signature && self.reaches.contains_key(&holder) => {
                let shadow = self.shadow();
                for (part, (&local, of)) in shadow.0.iter().zip(types).enumerate() {
                    let item = beside(part, operands.clone());
                    self.set(local, Expr::Builtin(Builtin::Narrow(of), vec![item]));
                }
                return (value, Some(shadow.tag(self.reaches[&holder])));
            }
            Get => {}
            _ => self.layout.has_signature = false,
        }
        (value, None)
    }
}

impl Merge {
    fn result(self) -> Tagged {
        let tag = self.shadow.tag(self.reach.get());
        (Expr::Local(self.value), Some(tag))
    }
}
