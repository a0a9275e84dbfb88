//! Hand-made memos that save nothing, because half of the idiom is missing.

use subproblem_syntax::{ExprKind, Node, StmtKind, TargetKind};

use super::changes::container;
use super::mistakes::subscripts;
use super::{Data, Head, Reading, Store, Sym};
use crate::model::Warning;

const CONSEQUENCE: &str = "so CPython solves the same states again and again";

/// Whether data is what a memo starts as.
fn is_blank(data: &Data) -> bool {
    match data {
        Data::None | Data::Int(-1) => true,
        Data::Mapping(entries, _) => entries.is_empty(),
        Data::Items(items) => items.iter().all(is_blank),
        _ => false,
    }
}

impl Reading<'_> {
    /// Warns of a memo that is never stored in, or never looked into.
    pub(super) fn idle_memo(&self) -> Option<Warning> {
        (self.never_stored().or_else(|| self.never_read())).filter(|_| !self.is_cached())
    }

    /// Whether some call is made only after a look into a table.
    fn is_consulted(&self, table: &Sym) -> bool {
        let looks = |clause: &Sym| {
            let mut without_calls =
                |part: &Sym| matches!(part.head, Head::Recur(_)).then(|| Sym::int(0));
            clause.rewrite(&mut without_calls).contains(table)
        };
        self.sites.iter().flat_map(|site| &site.context).any(looks)
    }

    fn never_stored(&self) -> Option<Warning> {
        self.returns.iter().find_map(|look_up| {
            let (table, keys) = subscripts(&look_up.value);
            let is_idle = !keys.is_empty()
                && self.stores.is_empty()
                && self.data(table).is_some_and(is_blank)
                && self.is_consulted(table)
                && !self.may_be_filled(&table.to_string());
            is_idle.then(|| Warning {
                kind: "memo-not-stored",
                line: self.line(look_up.span),
                message: format!(
                    "`{table}` is looked into, but no result is ever put there, {CONSEQUENCE}. Store \
                     each result in `{}` before it is returned.",
                    look_up.value
                ),
            })
        })
    }

    /// Whether the file stores in a variable of this name, or hands it to other code that may.
    fn may_be_filled(&self, name: &str) -> bool {
        let text = |span| self.program.sources.text(span);
        let mut found = false;
        Node::Function(self.program.file).walk(&mut |node| {
            found |= match node {
                Node::Target(target) => match &target.kind {
                    TargetKind::Subscript(object, _) if text(object.span) == name => true,
                    _ => container(target).is_some_and(|variable| *variable.name == *name),
                },
                Node::Expr(expr) => match &expr.kind {
                    ExprKind::Attribute(object, method) => {
                        text(object.span) == name && !matches!(&**method, "get" | "keys")
                    }
                    ExprKind::Call(call) => {
                        !text(call.callee.span).ends_with(self.name())
                            && (call.arguments.iter()).any(|given| text(given.value().span) == name)
                    }
                    _ => false,
                },
                Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Try(_)),
                Node::Function(_) => false,
            };
            true
        });
        found
    }

    fn never_read(&self) -> Option<Warning> {
        let table = |store: &Store| subscripts(&store.cell).0.clone();
        let is_result = |store: &&Store| {
            let mut results = self.returns.iter().map(|exit| &exit.value);
            store.value.recurs()
                && results.any(|result| [&store.cell, &store.value].contains(&result))
        };
        let store = self.stores.iter().find(is_result)?;
        let is_idle = self.indirect.is_none()
            && store.cell.head == Head::Index
            && self.data(&table(store)).is_some_and(is_blank)
            && !(self.stores.iter()).any(|any| self.is_consulted(&table(any)));
        is_idle.then(|| Warning {
            kind: "memo-not-read",
            line: self.line(store.span),
            message: format!(
                "results are put into `{}`, but no call looks there first, {CONSEQUENCE}. Begin by \
                 returning `{}` if it is known.",
                table(store),
                store.cell
            ),
        })
    }

    /// Whether the function has a decorator, which may be the real memo.
    fn is_cached(&self) -> bool {
        let mut found = false;
        Node::Function(self.program.file).walk(&mut |node| {
            if let Node::Stmt(stmt) = node
                && let StmtKind::Def {
                    decorators,
                    function,
                    ..
                } = &stmt.kind
            {
                found |= function.id == self.recurrence.written.id && !decorators.is_empty();
            }
            true
        });
        found
    }
}
