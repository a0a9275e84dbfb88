//! Finding the look-up, in its usual spellings.

use std::collections::VecDeque;

use subproblem_syntax::{Argument, Branch, CompareOp, Constant, Expr, ExprKind, Span};
use subproblem_syntax::{Stmt, StmtKind, UnaryOp, Variable};

use super::ends_in_return;
use super::entry::{Entry, Holder, Reader, assignment};
use super::fetch::{self, Fetched};

/// How a look-up tells a hit from a miss.
#[derive(Clone)]
pub(crate) struct Probe {
    /// Whether the memo is a dict, in which a missing key is a miss. If not, it is a list.
    pub(crate) is_dict: bool,
    /// What is asked of the value in an entry. With neither part, every value is a hit.
    pub(crate) comparison: Option<(CompareOp, Constant)>,
    /// Whether it asks for the value's truth.
    pub(crate) asks_truth: bool,
    /// The answer that means a hit.
    pub(crate) hit: bool,
    /// Whether a miss is a `KeyError`, which not every dict raises.
    pub(crate) catches_miss: bool,
}

impl Probe {
    /// Whether every entry is a hit, whatever it holds.
    pub(super) fn hits_any_value(&self) -> bool {
        self.is_dict && self.comparison.is_none() && !self.asks_truth
    }
}

/// A function's body, split at its look-up.
pub(super) struct Lookup {
    pub(super) entry: Entry,
    pub(super) probe: Probe,
    pub(super) span: Span,
    pub(super) before: Vec<Stmt>,
    /// What runs after a miss.
    pub(super) after: Vec<Stmt>,
}

pub(super) fn find(reader: &mut Reader<'_>) -> Option<Lookup> {
    let mut rest: VecDeque<Stmt> = reader.function.body.iter().cloned().collect();
    let mut before = Vec::new();
    while let Some(stmt) = rest.pop_front() {
        reader.note(&stmt);
        if let Some(found) = starting_with(reader, &stmt, rest.make_contiguous()) {
            return Some(Lookup { before, ..found });
        }
        let StmtKind::If(branches, otherwise) = &stmt.kind else {
            before.push(stmt);
            continue;
        };
        let (body, mut other) = (&branches[0].body, alternative(&stmt, branches, otherwise));
        if ends_in_return(body) {
            before.push(with_kind(
                &stmt,
                StmtKind::If(branches[..1].to_vec(), Vec::new()),
            ));
            other.drain(..).rev().for_each(|stmt| rest.push_front(stmt));
        } else {
            before.push(stmt);
        }
    }
    None
}

/// The look-up that starts with `first`, if one does.
fn starting_with(reader: &Reader<'_>, first: &Stmt, rest: &[Stmt]) -> Option<Lookup> {
    if let Some(asking) = fetch::asking_first(first) {
        let mut found = split(reader, &asking, rest, None)?;
        found.probe.catches_miss = true;
        return Some(found);
    }
    let Some(fetched) = Fetched::of(first, rest) else {
        return split(reader, first, rest, None);
    };
    let found = split(reader, &fetched.test, fetched.rest, Some(fetched.variable))?;
    let is_own = reader.parameter(fetched.variable).is_none();
    (is_own && fetched.is_forgotten_in(&found.after)).then_some(found)
}

/// Splits an `if` that asks about an entry, which the variable `fetched` may hold.
fn split(
    reader: &Reader<'_>,
    stmt: &Stmt,
    rest: &[Stmt],
    fetched: Option<&Variable>,
) -> Option<Lookup> {
    let StmtKind::If(branches, otherwise) = &stmt.kind else {
        return None;
    };
    let (Branch { test, body }, other) = (&branches[0], alternative(stmt, branches, otherwise));
    let (entry, mut probe) = question(reader, test)?;
    let returns_entry =
        |path: &[Stmt]| returns(reader, path.first().or(rest.first()), &entry, fetched);
    let is_hit = [true, false]
        .into_iter()
        .find(|&holds| returns_entry(if holds { body } else { &other }))?;
    // For a dict, the spelling has already said which answer is a hit.
    probe.hit = probe.hit == is_hit;
    (probe.hit || !probe.is_dict).then_some(())?;
    let mut after = if is_hit { other } else { body.clone() };
    if !ends_in_return(&after) {
        after.extend_from_slice(rest);
    }
    Some(Lookup {
        entry,
        probe,
        span: test.span,
        before: Vec::new(),
        after,
    })
}

/// What an `if` runs when its first test fails.
fn alternative(stmt: &Stmt, branches: &[Branch], otherwise: &[Stmt]) -> Vec<Stmt> {
    match &branches[1..] {
        [] => otherwise.to_vec(),
        more => vec![with_kind(
            stmt,
            StmtKind::If(more.to_vec(), otherwise.to_vec()),
        )],
    }
}

fn with_kind(stmt: &Stmt, kind: StmtKind) -> Stmt {
    let span = stmt.span;
    Stmt { kind, span }
}

/// Whether a statement is `return memo[key]`, or returns the variable that holds that.
fn returns(
    reader: &Reader<'_>,
    stmt: Option<&Stmt>,
    entry: &Entry,
    fetched: Option<&Variable>,
) -> bool {
    let Some(StmtKind::Return(Some(value))) = stmt.map(|stmt| &stmt.kind) else {
        return false;
    };
    let got = || get(reader, value).map(|(entry, _)| entry);
    matches!(&value.kind, ExprKind::Name(variable) if Some(variable) == fetched)
        || reader.read(value).or_else(got).as_ref() == Some(entry)
}

/// Reads a test about an entry. `hit` is false if the test negates the probe's question.
fn question(reader: &Reader<'_>, test: &Expr) -> Option<(Entry, Probe)> {
    let probe = |is_dict, comparison: Option<(CompareOp, Constant)>, asks_truth, hit| Probe {
        is_dict,
        comparison,
        asks_truth,
        hit,
        catches_miss: false,
    };
    let (entry, probe) = match &test.kind {
        ExprKind::Unary(UnaryOp::Not, inner) => {
            let (entry, mut probe) = question(reader, inner)?;
            probe.hit = !probe.hit;
            (entry, probe)
        }
        ExprKind::Compare(left, links) => match &links[..] {
            [(op @ (CompareOp::In | CompareOp::NotIn), container)] => {
                let entry = reader.entry(without_keys(container), left)?;
                (entry, probe(true, None, false, *op == CompareOp::In))
            }
            [
                (
                    op,
                    Expr {
                        kind: ExprKind::Constant(constant),
                        ..
                    },
                ),
            ] => match get(reader, left) {
                Some((entry, default)) if default == *constant => {
                    let differs = matches!(op, CompareOp::Ne | CompareOp::IsNot);
                    (differs || matches!(op, CompareOp::Eq | CompareOp::Is)).then_some(())?;
                    (
                        entry,
                        probe(true, Some((CompareOp::Ne, default)), false, differs),
                    )
                }
                _ => (
                    reader.read(left)?,
                    probe(false, Some((*op, constant.clone())), false, true),
                ),
            },
            _ => return None,
        },
        _ => match get(reader, test) {
            Some((entry, Constant::None | Constant::Int(0))) => {
                (entry, probe(true, None, true, true))
            }
            _ => (reader.read(test)?, probe(false, None, true, true)),
        },
    };
    (!probe.is_dict || !entry.is_shifted()).then_some((entry, probe))
}

/// The receiver and the arguments of a call of the method `name`.
fn method_call<'a>(expr: &'a Expr, name: &str) -> Option<(&'a Expr, &'a [Argument])> {
    let ExprKind::Call(call) = &expr.kind else {
        return None;
    };
    match &call.callee.kind {
        ExprKind::Attribute(receiver, method) if &**method == name => {
            Some((receiver, &call.arguments))
        }
        _ => None,
    }
}

fn without_keys(container: &Expr) -> &Expr {
    match method_call(container, "keys") {
        Some((dict, [])) => dict,
        _ => container,
    }
}

/// Reads `memo.get(key, default)`.
fn get(reader: &Reader<'_>, expr: &Expr) -> Option<(Entry, Constant)> {
    let (container, [Argument::Positional(key), default @ ..]) = method_call(expr, "get")? else {
        return None;
    };
    let default = match default {
        [] => Constant::None,
        [
            Argument::Positional(Expr {
                kind: ExprKind::Constant(constant),
                ..
            }),
        ] => constant.clone(),
        _ => return None,
    };
    Some((reader.entry(container, key)?, default))
}

fn assigned<'a>(stmt: &'a Stmt, variable: &Variable) -> Option<&'a Expr> {
    assignment(stmt).and_then(|(target, value)| (target == variable).then_some(value))
}

/// Removes `if memo is None: memo = {}`, or the same as an expression, and says whether it was there.
pub(super) fn remove_creation(before: &mut Vec<Stmt>, entry: &Entry) -> bool {
    let Holder::Variable(memo) = &entry.holder else {
        return false;
    };
    let is_memo = |expr: &Expr| matches!(&expr.kind, ExprKind::Name(it) if it == memo);
    let is_unset = |test: &Expr| match &test.kind {
        ExprKind::Compare(left, links) => {
            let is_none = |it: &Expr| matches!(it.kind, ExprKind::Constant(Constant::None));
            is_memo(left)
                && matches!(&links[..], [(CompareOp::Is | CompareOp::Eq, it)] if is_none(it))
        }
        _ => false,
    };
    let is_empty = |value: &Expr| matches!(&value.kind, ExprKind::Dict(items) if items.is_empty());
    let is_creation =
        |stmt: &Stmt| match (assigned(stmt, memo).map(|value| &value.kind), &stmt.kind) {
            (
                Some(ExprKind::If {
                    test,
                    then,
                    otherwise,
                }),
                _,
            ) => is_unset(test) && is_empty(then) && is_memo(otherwise),
            (_, StmtKind::If(branches, otherwise)) => match (&branches[..], &otherwise[..]) {
                ([Branch { test, body }], []) => {
                    is_unset(test)
                        && matches!(&body[..], [only] if assigned(only, memo).is_some_and(is_empty))
                }
                _ => false,
            },
            _ => false,
        };
    let position = before.iter().position(is_creation);
    position.map(|position| before.remove(position)).is_some()
}
