//! Iteration whose result does not depend on its order, which may therefore go over [`bits`](crate::bits).
//!
//! That is a sum of ints, or a least or greatest number or tuple of ints, over items that are
//! evaluated apart from each other and all of which are evaluated. Equal candidates must be
//! indistinguishable, so their types may not mix, and a float may be neither a zero, which has two
//! signs, nor a NaN.

use std::rc::Rc;

use subproblem_recurrence::Type;
use subproblem_syntax::{Argument, BinaryOp, CompareOp, Expr, ExprKind, Node, Place};
use subproblem_syntax::{Stmt, StmtKind, Target, TargetKind, Variable};

use crate::calls::Arguments;
use crate::choice::count;
use crate::lowerer::{Lower, Lowerer};
use crate::prelude;
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::term::{Stream, Term};
use crate::variables::Home;

/// What a refusal says of any other iteration.
pub const ORDER_OF_BITS: &str = "the order of a frozenset; iterate over `sorted` of it";

/// How a loop updates its one accumulator.
#[derive(Clone, Copy, PartialEq)]
enum Update {
    Sum,
    /// A sum that is reduced at each step by a modulus that the loop does not change.
    Residue,
    Least,
    Greatest,
}

/// A `for` loop that only accumulates.
pub struct Fold {
    accumulator: Variable,
    update: Update,
    /// Whether a candidate that is a NaN is passed over, as `min(best, candidate)` does.
    ignores_nan: bool,
}

impl Lowerer<'_> {
    /// The members of a word, in ascending order.
    pub fn bit_positions(&mut self, bits: Scalar) -> Lower<Term> {
        self.call_prelude("bit_positions", vec![bits.into()])
    }

    /// `sum`, `min` or `max` of a comprehension over a word, if that is what this call is.
    pub fn reduce_over_bits(
        &mut self,
        name: &str,
        arguments: &mut Arguments,
    ) -> Lower<Option<Term>> {
        let ("sum" | "min" | "max", [Term::Stream(stream)]) = (name, &arguments.positional[..])
        else {
            return Ok(None);
        };
        let stream = Rc::clone(stream);
        let Stream::Clauses(frame, comprehension, Term::Bits(bits)) = &*stream else {
            return Ok(None);
        };
        if arguments.keywords.iter().any(|(name, _)| &**name == "key") || !self.has_no_effects() {
            return Ok(None);
        }
        let members = self.bit_positions(bits.clone())?;
        let items = Stream::Clauses(Rc::clone(frame), comprehension.clone(), members).into();
        let check = prelude::function("unmistakable").unwrap_or(Term::NONE);
        arguments.positional = vec![Stream::Map(check, items).into()];
        let result = self.call_builtin(name, std::mem::take(arguments))?;
        self.require_orderless(&result, name != "sum")?;
        Ok(Some(result))
    }

    /// The iterable of a `for` loop, with what must be checked afterwards if it is a word.
    pub fn folding(
        &mut self,
        iterable: Term,
        target: &Target,
        body: &[Stmt],
    ) -> Lower<(Term, Option<Fold>)> {
        let Term::Bits(bits) = &iterable else {
            return Ok((iterable, None));
        };
        match self
            .read_fold(target, body)
            .filter(|_| self.has_no_effects())
        {
            Some(fold) => Ok((self.bit_positions(bits.clone())?, Some(fold))),
            None => Ok((iterable, None)),
        }
    }

    /// Checks the accumulator once its loop has ended.
    pub fn finish_fold(&mut self, fold: Option<Fold>) -> Lower<()> {
        let Some(fold) = fold else { return Ok(()) };
        let result = self.read_variable(&fold.accumulator)?;
        let is_extreme = matches!(fold.update, Update::Least | Update::Greatest);
        match &result {
            Term::Number(number) if Type::FLOAT.within(number.of) && !fold.ignores_nan => {
                return Err(self.refuse(Cause::Construct(ORDER_OF_BITS)));
            }
            _ => self.require_orderless(&result, is_extreme)?,
        }
        let checked = self.call_prelude("unmistakable", vec![result]);
        checked.map(drop)
    }

    fn require_orderless(&mut self, result: &Term, is_extreme: bool) -> Lower<()> {
        let is_int = |field: &Term| matches!(field, Term::Number(number) if number.of == Type::INT);
        match result {
            Term::Number(number) if number.of.is_integral() && !is_extreme => Ok(()),
            Term::Number(number) if number.of.is_unambiguous() && is_extreme => Ok(()),
            _ if is_extreme
                && result
                    .fields()
                    .is_some_and(|fields| fields.iter().all(is_int)) =>
            {
                Ok(())
            }
            _ => Err(self.refuse(Cause::Construct(ORDER_OF_BITS))),
        }
    }

    /// Whether evaluating an expression here can change nothing that another one reads.
    fn has_no_effects(&self) -> bool {
        let assigns = |node: Node| match node {
            Node::Expr(expr) => matches!(expr.kind, ExprKind::Named(..)),
            Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Def { .. }),
            _ => false,
        };
        let mut body = self.frame.syntax.body.iter();
        self.facts.general.is_subset(&self.facts.general_choices)
            && !self.has_shared_variable
            && matches!(self.frame.home, Home::Program(_))
            && body.all(|stmt| count(stmt, assigns) == 0)
    }

    fn read_fold(&mut self, target: &Target, body: &[Stmt]) -> Option<Fold> {
        let TargetKind::Name(member) = &target.kind else {
            return None;
        };
        let mut reader = FoldReader {
            updates: Vec::new(),
            temporaries: vec![member],
            reads: Vec::new(),
        };
        reader.block(self, body, vec![member])?;
        let FoldReader {
            updates,
            temporaries,
            reads,
        } = reader;
        let (first, _) = updates.first()?;
        let (accumulator, update) = (first.accumulator.clone(), first.update);
        let is_uniform = (updates.iter())
            .all(|(other, _)| other.accumulator == accumulator && other.update == update);
        let is_carried = |(expr, assigned): &(&Expr, Vec<&Variable>)| {
            let unassigned = temporaries
                .iter()
                .copied()
                .filter(|temporary| !assigned.contains(temporary));
            unassigned
                .chain([&accumulator])
                .any(|variable| mentions(Node::Expr(expr), variable) > 0)
        };
        let whole = self.frame.syntax.clone();
        let total = |body: &[Stmt], variable: &Variable| -> usize {
            body.iter()
                .map(|stmt| mentions(Node::Stmt(stmt), variable))
                .sum()
        };
        let is_private = |variable: &&Variable| {
            total(&whole.body, variable) == total(body, variable) + usize::from(*variable == member)
        };
        let modulus = |(_, modulus): &(Fold, Option<&Variable>)| modulus.cloned();
        let has_one_modulus = updates
            .iter()
            .all(|other| modulus(other) == modulus(&updates[0]))
            && modulus(&updates[0])
                .is_none_or(|name| !temporaries.contains(&&name) && name != accumulator);
        (is_uniform
            && has_one_modulus
            && !reads.iter().any(is_carried)
            && temporaries.iter().all(is_private)
            && !temporaries.contains(&&accumulator))
        .then(|| Fold {
            accumulator,
            update,
            ignores_nan: updates.iter().all(|(fold, _)| fold.ignores_nan),
        })
    }
}

/// Sorts the statements of a loop into updates and assignments to temporaries.
struct FoldReader<'s> {
    /// Each with its modulus, if it has one.
    updates: Vec<(Fold, Option<&'s Variable>)>,
    temporaries: Vec<&'s Variable>,
    /// Every other expression, with the temporaries that its round has assigned by then.
    reads: Vec<(&'s Expr, Vec<&'s Variable>)>,
}

impl<'s> FoldReader<'s> {
    fn block(
        &mut self,
        lowerer: &mut Lowerer<'_>,
        body: &'s [Stmt],
        mut assigned: Vec<&'s Variable>,
    ) -> Option<()> {
        for stmt in body {
            if let Some((fold, modulus, operands)) = read_update(lowerer, stmt) {
                self.updates.push((fold, modulus));
                self.reads.extend(
                    operands
                        .into_iter()
                        .map(|operand| (operand, assigned.clone())),
                );
                continue;
            }
            match &stmt.kind {
                StmtKind::Continue => {}
                StmtKind::If(branches, otherwise) => {
                    for branch in branches {
                        self.reads.push((&branch.test, assigned.clone()));
                        self.block(lowerer, &branch.body, assigned.clone())?;
                    }
                    self.block(lowerer, otherwise, assigned.clone())?;
                }
                _ => {
                    let (temporary, value) = assignment(stmt)?;
                    self.reads.push((value, assigned.clone()));
                    self.temporaries.push(temporary);
                    assigned.push(temporary);
                }
            }
        }
        Some(())
    }
}

/// The update that a statement is, its modulus, and the expressions that it takes in.
fn read_update<'s>(
    lowerer: &mut Lowerer<'_>,
    stmt: &'s Stmt,
) -> Option<(Fold, Option<&'s Variable>, Vec<&'s Expr>)> {
    let fold = |accumulator: &Variable, update, ignores_nan| Fold {
        accumulator: accumulator.clone(),
        update,
        ignores_nan,
    };
    match &stmt.kind {
        StmtKind::AugAssign(
            Target {
                kind: TargetKind::Name(total),
                ..
            },
            BinaryOp::Add | BinaryOp::Sub,
            value,
        ) if is_local(total) => {
            return Some((fold(total, Update::Sum, false), None, vec![value]));
        }
        StmtKind::If(branches, otherwise) => {
            let ([branch], []) = (&branches[..], &otherwise[..]) else {
                return None;
            };
            let ([only], ExprKind::Compare(left, links)) = (&branch.body[..], &branch.test.kind)
            else {
                return None;
            };
            let ((best, value), [(op, right)]) = (assignment(only)?, &links[..]) else {
                return None;
            };
            let is_less = match op {
                CompareOp::Lt | CompareOp::Le => true,
                CompareOp::Gt | CompareOp::Ge => false,
                _ => return None,
            };
            let (sides, candidate) = ([variable(left)?, variable(right)?], variable(value)?);
            let is_candidate_first = sides == [candidate, best];
            (is_candidate_first || sides == [best, candidate]).then_some(())?;
            let update = if is_less == is_candidate_first {
                Update::Least
            } else {
                Update::Greatest
            };
            return Some((fold(best, update, true), None, vec![value]));
        }
        _ => {}
    }
    let (accumulator, value) = assignment(stmt)?;
    let others = |operands: Vec<&'s Expr>| {
        let position = operands
            .iter()
            .position(|operand| variable(operand) == Some(accumulator))?;
        Some((
            position,
            [&operands[..position], &operands[position + 1..]].concat(),
        ))
    };
    match &value.kind {
        ExprKind::Call(call) => {
            let update = match lowerer.builtin_called(&call.callee)? {
                "min" => Update::Least,
                "max" => Update::Greatest,
                _ => return None,
            };
            let is_plain = call
                .arguments
                .iter()
                .all(|argument| matches!(argument, Argument::Positional(_)));
            let (position, operands) =
                others(call.arguments.iter().map(Argument::value).collect())?;
            (is_plain && !operands.is_empty())
                .then(|| (fold(accumulator, update, position == 0), None, operands))
        }
        ExprKind::Binary(BinaryOp::Mod, sum, modulus) => Some((
            fold(accumulator, Update::Residue, false),
            Some(variable(modulus)?),
            others(summands(sum))?.1,
        )),
        ExprKind::Binary(BinaryOp::Add, ..) => Some((
            fold(accumulator, Update::Sum, false),
            None,
            others(summands(value))?.1,
        )),
        _ => None,
    }
}

fn summands(sum: &Expr) -> Vec<&Expr> {
    match &sum.kind {
        ExprKind::Binary(BinaryOp::Add, left, right) => [summands(left), summands(right)].concat(),
        _ => vec![sum],
    }
}

fn is_local(variable: &Variable) -> bool {
    matches!(variable.place, Place::Local(_))
}

fn variable(expr: &Expr) -> Option<&Variable> {
    match &expr.kind {
        ExprKind::Name(variable) => Some(variable),
        _ => None,
    }
}

/// The parts of `local = value`.
fn assignment(stmt: &Stmt) -> Option<(&Variable, &Expr)> {
    match &stmt.kind {
        StmtKind::Assign(targets, value) => match &targets[..] {
            [
                Target {
                    kind: TargetKind::Name(target),
                    ..
                },
            ] if is_local(target) => Some((target, value)),
            _ => None,
        },
        _ => None,
    }
}

/// How often a variable of this name is read or assigned, in any scope.
fn mentions(node: Node<'_>, wanted: &Variable) -> usize {
    let mut total = 0;
    node.walk(&mut |node| {
        total += usize::from(match node {
            Node::Expr(Expr {
                kind: ExprKind::Name(found),
                ..
            })
            | Node::Target(Target {
                kind: TargetKind::Name(found),
                ..
            }) => found.name == wanted.name,
            _ => false,
        });
        true
    });
    total
}
