//! Mistakes that the source shows: those with a hand-made memo, and a missing `return`.

use subproblem_syntax::{Constant, ExprKind, Function, Node, Parameter, Span, Stmt, StmtKind};

use super::{Head, Reading, Sym, mentions};
use crate::model::Warning;

/// A store into a table that the function also returns from.
struct Memo<'a> {
    table: &'a Sym,
    keys: Vec<&'a Sym>,
    span: Span,
}

impl Memo<'_> {
    fn omits(&self, parameter: &Sym) -> bool {
        parameter != self.table && !self.keys.iter().any(|key| key.contains(parameter))
    }
}

/// Splits `table[a][b]` into the table and its keys.
pub(super) fn subscripts(mut sym: &Sym) -> (&Sym, Vec<&Sym>) {
    let mut keys = Vec::new();
    while sym.head == Head::Index {
        keys.insert(0, &sym.args[1]);
        sym = &sym.args[0];
    }
    (sym, keys)
}

impl Reading<'_> {
    /// The hand-made memo, if the source as written has one.
    fn memo(&self) -> Option<Memo<'_>> {
        self.stores.iter().find_map(|store| {
            let (stored, span) = (&store.cell, store.span);
            let (table, keys) = subscripts(stored);
            let is_look_up = |value: &Sym| {
                let get = value.args.first().filter(|_| value.head == Head::Call);
                value == stored || get.is_some_and(|get| get.args.first() == Some(table))
            };
            let is_returned = self.returns.iter().any(|r| is_look_up(&r.value));
            (is_returned && !keys.is_empty()).then_some(Memo { table, keys, span })
        })
    }

    /// The slot of a parameter that holds a hand-made memo.
    pub fn memo_parameter(&self) -> Option<usize> {
        let table = self.memo()?.table;
        matches!(table.head, Head::Param(..)).then(|| table.slot())
    }

    /// The name of a hand-made memo, and the lines that return without storing in it.
    pub fn memo_habits(&self) -> Option<(String, Vec<u32>)> {
        let table = self.memo()?.table;
        let is_look_up = |value: &Sym| {
            let read = value
                .args
                .first()
                .filter(|_| !matches!(value.head, Head::Recur(_)));
            !value.recurs() && read.is_some_and(|read| read.contains(table))
        };
        let unstored = (self.returns.iter()).filter(|r| !r.after_store && !is_look_up(&r.value));
        Some((
            table.to_string(),
            unstored.map(|r| self.line(r.span)).collect(),
        ))
    }

    /// The parameters that the memo's key leaves out, each in terms of the key, if all of them are.
    pub fn derived_by_key(&self) -> Option<Vec<(Sym, Sym)>> {
        let memo = self.memo()?;
        let state = self.state.iter().filter(|p| *p != memo.table);
        let (omitted, key): (Vec<&Sym>, Vec<&Sym>) = state.partition(|p| memo.omits(p));
        let derive = |parameter: &Sym| Some((parameter.clone(), self.determined(parameter, &key)?));
        omitted.into_iter().map(derive).collect()
    }

    /// The mistakes in the memo, for a reading of the source as written. The run `has_overlap` if
    /// it needs some state twice.
    pub fn warnings(&self, has_overlap: bool) -> Vec<Warning> {
        if let Some(warning) = has_overlap.then(|| self.idle_memo()).flatten() {
            return vec![warning];
        }
        let Some(memo) = self.memo() else {
            return Vec::new();
        };
        if let Some(warning) = self.unshared(&memo) {
            return vec![warning];
        }
        let warnings = [self.incomplete_key(&memo), self.shared_default(&memo)];
        warnings.into_iter().flatten().collect()
    }

    /// Warns of a memo that each call makes afresh.
    fn unshared(&self, memo: &Memo) -> Option<Warning> {
        let is_new = |sym: &Sym| {
            *sym == Sym::text("None")
                || sym.is_new_table()
                || sym
                    .args
                    .first()
                    .is_some_and(|f| f.head == Head::Attribute("copy".into()))
        };
        let (name, table) = (self.name(), memo.table);
        let (span, fault) = match table.head {
            Head::Param(slot, _) => {
                let parameter = self.recurrence.function.parameters.named().nth(slot)?;
                let is_default = |site: &&super::Site| {
                    let call = self.program.sources.text(site.span);
                    has_mutable_default(parameter) && !call.contains(&site.args[slot].to_string())
                };
                let mut sites = self.sites.iter().filter(|site| !is_default(site));
                let site = sites.find(|site| is_new(&site.args[slot]))?;
                let fault = format!("this call of `{name}` does not pass `{table}` on");
                (site.span, fault)
            }
            _ if is_new(table) && !self.sites.is_empty() => (
                memo.span,
                format!("every call of `{name}` makes a memo of its own"),
            ),
            _ => return None,
        };
        Some(Warning {
            kind: "memo-not-passed",
            line: self.line(span),
            message: format!(
                "{fault}, so what one call stores is lost to the others, and CPython solves the \
                 same states again and again. Make the memo once, and hand it to every call."
            ),
        })
    }

    /// Whether a parameter can affect the result, and is not merely handed on.
    fn matters(&self, parameter: &Sym) -> bool {
        let without_handing_on = |sym: &Sym| {
            sym.rewrite(&mut |part| {
                let mut args = part.args.clone();
                let is_own_call = part.head == Head::Recur(self.index);
                *args.get_mut(parameter.slot()).filter(|_| is_own_call)? = Sym::int(0);
                Some(Sym::new(Head::Tuple, args))
            })
        };
        let returned = self
            .returns
            .iter()
            .flat_map(|r| r.clauses.iter().chain([&r.value]));
        let passed = self.sites.iter().flat_map(|site| {
            let others = site
                .args
                .iter()
                .enumerate()
                .filter(|(slot, _)| *slot != parameter.slot());
            others.map(|(_, arg)| arg).chain(&site.context)
        });
        let mut used = returned
            .chain(passed)
            .chain(self.stores.iter().map(|store| &store.value));
        used.any(|sym| without_handing_on(sym).contains(parameter))
    }

    fn incomplete_key(&self, memo: &Memo) -> Option<Warning> {
        if memo.keys.iter().any(|key| self.is_obscure(key)) || self.derived_by_key().is_some() {
            return None;
        }
        let missing = self
            .state
            .iter()
            .filter(|p| memo.omits(p) && self.matters(p));
        // An argument that is used only before the look-up can't affect what is stored.
        let known = self.recurrence.known_memo.as_ref();
        let is_confirmed = |p: &&Sym| {
            known.is_none_or(|known| known.omitted.iter().any(|name| **name == p.to_string()))
        };
        let missing = names(missing.filter(is_confirmed))?;
        let state = self.state.iter().filter(|p| *p != memo.table).cloned();
        let key = Sym::new(Head::Tuple, state.collect::<Vec<_>>());
        Some(Warning {
            kind: "incomplete-key",
            line: self.line(memo.span),
            message: format!(
                "the key of the memo `{}` leaves out {missing}, which changes from call to call \
                 and affects the result, so one state can get another's answer. Unless the rest \
                 of the key determines it, use the key `{key}`.",
                memo.table
            ),
        })
    }

    fn shared_default(&self, memo: &Memo) -> Option<Warning> {
        let parameter = self
            .recurrence
            .function
            .parameters
            .named()
            .nth(memo.table.slot());
        let parameter = parameter.filter(|parameter| has_mutable_default(parameter))?;
        let is_data = |p: &&Sym| !self.state.contains(p) && memo.omits(p) && self.matters(p);
        let data = names(self.recurrence.parameters().iter().filter(is_data))?;
        let (table, function) = (memo.table, self.name());
        Some(Warning {
            kind: "shared-default-memo",
            line: self.line(parameter.span),
            message: format!(
                "the default value of `{table}` is made once, so every call of `{function}` shares \
                 it, but its key leaves out {data}. A later call with other data gets the earlier \
                 call's answers. Write `{table}=None`, and make a new dict when it is None."
            ),
        })
    }
}

/// Whether a function has a `return` with a value.
pub fn returns_value(function: &Function) -> bool {
    let mut found = false;
    Node::Function(function).walk(&mut |node| {
        found |= matches!(node, Node::Stmt(stmt) if matches!(stmt.kind, StmtKind::Return(Some(_))));
        !matches!(node, Node::Function(inner) if inner.id != function.id)
    });
    found
}

/// The statements after which a recursive function ends without a `return`, although it returns a
/// value elsewhere. Each has a message, and whether it has just computed a result to no purpose.
pub fn missing_returns(function: &Function) -> Vec<(Span, String, bool)> {
    let mut last = Vec::new();
    if returns_value(function)
        && !function.is_generator
        && mentions(&function.body, &function.name) > 0
    {
        last_statements(&function.body, &mut last);
    }
    let describe = |stmt: &Stmt| {
        let calls = mentions(std::slice::from_ref(stmt), &function.name) > 0;
        let message = format!(
            "`{}` can end after this statement without a `return`, and then gives None. Return \
             its result.",
            function.name
        );
        let is_simple = matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::Assign(..));
        (stmt.span, message, is_simple && calls)
    };
    last.into_iter().map(describe).collect()
}

/// The statements after which control can leave a block by its end.
fn last_statements<'s>(body: &'s [Stmt], found: &mut Vec<&'s Stmt>) {
    let Some(last) = body.last() else {
        return;
    };
    match &last.kind {
        StmtKind::Return(_) | StmtKind::Raise(..) | StmtKind::While { .. } | StmtKind::Try(_) => {}
        StmtKind::If(branches, otherwise) => {
            let before = found.len();
            for branch in branches {
                last_statements(&branch.body, found);
            }
            last_statements(otherwise, found);
            found.extend((otherwise.is_empty() && found.len() == before).then_some(last));
        }
        _ => found.push(last),
    }
}

fn has_mutable_default(parameter: &Parameter) -> bool {
    let default = parameter.default.as_ref();
    default.is_some_and(|default| !matches!(default.kind, ExprKind::Constant(Constant::None)))
}

fn names<'a>(parameters: impl Iterator<Item = &'a Sym>) -> Option<String> {
    let names: Vec<String> = parameters.map(|name| format!("`{name}`")).collect();
    (!names.is_empty()).then(|| names.join(" and "))
}
