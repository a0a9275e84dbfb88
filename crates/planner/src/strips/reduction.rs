//! Finds what a round hands to the next, other than through cells that move with the counter.
//!
//! All of it must be *reductions*: ints that each round combines with a value of its own, by one
//! operation that is associative and commutative, and that nothing else reads. Then each lane can
//! keep its own.

use subproblem_recurrence::{BinaryOp, Comparison, Expr, Local, Type};

use super::graph::{Graph, Id, Node, State, Target};
use super::{Fold, int};

pub(super) struct Reduction {
    /// Its value as a round starts.
    pub old: Id,
    /// Its value as the round ends.
    pub new: Id,
    pub outcome: Outcome,
}

/// What is done with the lanes of a reduction.
#[derive(Clone)]
pub(super) struct Outcome {
    pub target: Target,
    pub fold: Fold,
    pub modulus: Option<Expr>,
    /// The type of their combined value.
    pub of: Type,
}

/// A way of combining, and the node of its modulus. `None` leaves the value as it is.
type Form = Option<(Fold, Option<Id>)>;

impl Graph<'_> {
    /// Sorts the changes of a whole round into stores and reductions. `extremum` is that of the
    /// `Choose` around the loop.
    pub fn find_reductions(
        &mut self,
        state: State,
        extremum: Option<BinaryOp>,
        is_live: &dyn Fn(Local) -> bool,
    ) -> Option<()> {
        let mut changes = Vec::new();
        for (&local, &new) in &state.locals {
            let old = self.add(Node::Carried(local));
            let is_kept = local.is_some_and(is_live) && self.reaches(new, &|id| id == old);
            if is_kept || self.carried.contains(&local) {
                changes.push((local.map_or(Target::Choice, Target::Local), old, new));
            }
        }
        for (cell, new) in state.stores {
            match self.cells[cell].0.clone() {
                fixed if fixed.stride == 0 => {
                    changes.push((Target::Cell(fixed), self.add(Node::Load(cell)), new));
                }
                _ => self.stores.push((cell, new)),
            }
        }
        let olds: Vec<_> = changes.iter().map(|&(_, old, _)| old).collect();
        let mut roots = self.stores.iter().map(|&(_, new)| new).chain(self.faults);
        if roots.any(|root| !self.is_independent(root, &olds)) {
            return None;
        }
        for (target, old, new) in changes {
            let (fold, modulus) = self.form(new, old, &olds, extremum)??;
            let outcome = self.outcome(target, fold, modulus, new)?;
            self.reductions.push(Reduction { old, new, outcome });
        }
        Some(())
    }

    pub fn outcomes(&self) -> Vec<Outcome> {
        (self
            .reductions
            .iter()
            .map(|reduction| reduction.outcome.clone()))
        .collect()
    }

    fn outcome(
        &mut self,
        target: Target,
        fold: Fold,
        modulus: Option<Id>,
        new: Id,
    ) -> Option<Outcome> {
        let of = self.type_of(new);
        // A lane's identity is an infinity, so it can't say whether it has been offered one.
        let is_sure = target != Target::Choice || matches!(self.node(new), Node::Offer(..));
        if of != Type::INT && (fold == Fold::Sum || of != Type::INT | Type::INFINITY || !is_sure) {
            return None;
        }
        let modulus = modulus
            .and_then(|modulus| self.affine(modulus))
            .map(|(expr, _)| expr);
        if let Some(modulus) = &modulus {
            // A value out of range would be reduced only if some round changed it.
            let old = match &target {
                &Target::Local(local) => Expr::Local(local),
                Target::Cell(cell) => cell.load(),
                Target::Choice => return None,
            };
            self.requirements.extend([
                Expr::Compare(Comparison::LessOrEqual, int(0).into(), old.clone().into()),
                Expr::Compare(Comparison::Less, old.into(), modulus.clone().into()),
            ]);
        }
        Some(Outcome {
            target,
            fold,
            modulus,
            of,
        })
    }

    fn is_independent(&self, id: Id, olds: &[Id]) -> bool {
        !self.reaches(id, &|id| {
            olds.contains(&id) || matches!(self.node(id), Node::Carried(_))
        })
    }

    /// How `new` is made from `old`, if it is by one way of combining.
    fn form(&self, new: Id, old: Id, olds: &[Id], extremum: Option<BinaryOp>) -> Option<Form> {
        let form = |id| self.form(id, old, olds, extremum);
        let is_own = |id| self.is_independent(id, olds);
        let (op, left, right) = match *self.node(new) {
            _ if new == old => return Some(None),
            Node::Select(condition, yes, no) if is_own(condition) => {
                return agree(form(yes)?, form(no)?);
            }
            Node::Binary(BinaryOp::Remainder, sum, modulus) if self.affine(modulus).is_some() => {
                let is_sum = form(sum)? == Some((Fold::Sum, None));
                return is_sum.then_some(Some((Fold::Sum, Some(modulus))));
            }
            Node::Offer(best, candidate) => (extremum?, best, candidate),
            Node::Binary(op, left, right) => (op, left, right),
            _ => return None,
        };
        let fold = match op {
            BinaryOp::Min => Fold::Min,
            BinaryOp::Max => Fold::Max,
            BinaryOp::Add | BinaryOp::Subtract => Fold::Sum,
            _ => return None,
        };
        match (is_own(left), is_own(right)) {
            (false, true) => agree(form(left)?, Some((fold, None))),
            (true, false) if op != BinaryOp::Subtract => agree(form(right)?, Some((fold, None))),
            _ => None,
        }
    }
}

fn agree(first: Form, second: Form) -> Option<Form> {
    (first.is_none() || second.is_none() || first == second).then_some(first.or(second))
}
