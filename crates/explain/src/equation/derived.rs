//! A memo whose key leaves out an argument is still a cache if the key determines that argument.

use std::sync::Arc;

use subproblem_syntax::{BinaryOp, Expr, Function, SourceMap, Stmt, StmtKind};

use super::{Head, Reading, Sym};
use crate::region::{entry, simplified};

/// The multiples of a parameter's step that are tried.
const FACTORS: [i64; 3] = [0, 1, -1];
const MOST_KEY_PARTS: usize = 4;

impl Reading<'_> {
    /// A parameter in terms of those in `key` and of the outermost call, if every call moves it by
    /// the same combination of their steps, and it decides no call.
    pub fn determined(&self, parameter: &Sym, key: &[&Sym]) -> Option<Sym> {
        let decides = |site: &super::Site| {
            let others = key.iter().map(|own| &site.args[own.slot()]);
            others
                .chain(&site.context)
                .any(|sym| sym.contains(parameter))
        };
        if key.len() > MOST_KEY_PARTS || self.sites.is_empty() || self.sites.iter().any(decides) {
            return None;
        }
        (0..FACTORS.len().pow(key.len() as u32)).find_map(|mut code| {
            let mut value = entry(parameter);
            for own in key {
                let moved = Sym::binary(BinaryOp::Sub, (*own).clone(), entry(own));
                let factor = Sym::int(FACTORS[code % FACTORS.len()]);
                value = Sym::binary(
                    BinaryOp::Add,
                    value,
                    Sym::binary(BinaryOp::Mul, factor, moved),
                );
                code /= FACTORS.len();
            }
            let error = Sym::binary(BinaryOp::Sub, value.clone(), parameter.clone());
            let is_kept = |site: &super::Site| {
                let change = Sym::binary(BinaryOp::Sub, error.at(&site.args), error.clone());
                simplified(&change).head == Head::Int(0)
            };
            self.sites.iter().all(is_kept).then(|| simplified(&value))
        })
    }
}

/// A function without the look-ups and stores of the memo called `memo`.
pub fn without_memo(function: &Function, memo: &str, sources: &SourceMap) -> Arc<Function> {
    let mut function = function.clone();
    function.body = strip(&function.body, &|span| {
        let rest = sources.text(span).strip_prefix(memo);
        rest.is_some_and(|rest| rest.starts_with('['))
    });
    Arc::new(function)
}

fn strip(body: &[Stmt], is_entry: &dyn Fn(subproblem_syntax::Span) -> bool) -> Vec<Stmt> {
    let returns_entry = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Return(Some(Expr { span, .. })) if is_entry(*span));
    let mut kept = Vec::new();
    for (at, stmt) in body.iter().enumerate() {
        let kind = match &stmt.kind {
            StmtKind::If(branches, otherwise)
                if otherwise.is_empty() && branches.iter().all(|b| returns_entry(&b.body[0])) =>
            {
                continue;
            }
            StmtKind::If(branches, otherwise) => {
                let mut branches = branches.clone();
                branches
                    .iter_mut()
                    .for_each(|b| b.body = strip(&b.body, is_entry));
                StmtKind::If(branches, strip(otherwise, is_entry))
            }
            StmtKind::Assign(targets, value) if targets.iter().any(|t| is_entry(t.span)) => {
                let others: Vec<_> = targets
                    .iter()
                    .filter(|t| !is_entry(t.span))
                    .cloned()
                    .collect();
                match body.get(at + 1).is_some_and(returns_entry) {
                    true => StmtKind::Return(Some(value.clone())),
                    false if others.is_empty() => continue,
                    false => StmtKind::Assign(others, value.clone()),
                }
            }
            _ if returns_entry(stmt)
                && matches!(
                    kept.last(),
                    Some(Stmt {
                        kind: StmtKind::Return(_),
                        ..
                    })
                ) =>
            {
                continue;
            }
            kind => kind.clone(),
        };
        kept.push(Stmt { kind, ..*stmt });
    }
    kept
}
