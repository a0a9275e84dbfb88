//! Finds who calls a recurrence, and how.

use subproblem_syntax::{Expr, ExprKind, Function, FunctionKind, Node, Stmt, StmtKind, Variable};

use super::changes::assigned;
use super::flow::{Flow, Substitution};
use super::{Head, Lifter, Program, Recurrence, Site, Sym};

/// The calls of a recurrence from other functions.
#[derive(Default)]
pub struct Callers<'a> {
    /// The function in whose body the recurrence is defined.
    pub parent: Option<&'a Function>,
    /// The calls, in the callers' own names.
    pub sites: Vec<Site>,
    /// The calls from the top level of the file.
    pub script_sites: Vec<Site>,
    /// Whether another recurrence calls it.
    pub is_helper: bool,
    /// Whether `sites` are all the calls that there can be, all in the parent, which changes none
    /// of the recurrence's data between them.
    pub private: bool,
    /// The parent's variables that only ever hold a length.
    pub lengths: Vec<Sym>,
}

impl<'a> Callers<'a> {
    pub(super) fn new(program: &'a Program<'a>, index: usize) -> Self {
        let own = &program.recurrences[index].function;
        let all = definitions(program.file);
        let encloses = |f: &&Function| f.id != own.id && f.span.contains(own.span);
        let parent = all.iter().copied().rfind(encloses);
        let mut sites = Vec::new();
        let is_outside = |f: &&&Function| !own.span.contains(f.span);
        for function in all.iter().filter(is_outside) {
            if parent.is_none_or(|parent| parent.id == function.id) {
                let mut flow = Flow::new(Lifter::new(program), Substitution::None);
                flow.block(&function.body);
                sites.extend(flow.lifter.sites.into_iter().filter(|s| s.callee == index));
            }
        }
        let mut script = Flow::new(Lifter::new(program), Substitution::None);
        script.block(&program.file.body);
        let mut script_sites = script.lifter.sites;
        script_sites.retain(|site| site.callee == index && parent.is_none());
        let calls_it = |other: &Recurrence| {
            !other.function.span.contains(own.span) && mentions(&other.function.body, &own.name) > 0
        };
        let private = parent.is_some_and(|parent| {
            let inside = mentions(&own.body, &own.name);
            let first_call = parent
                .body
                .iter()
                .position(|stmt| sites.iter().any(|site| stmt.span.contains(site.span)));
            let changed = assigned(&parent.body[first_call.unwrap_or(0)..]);
            let is_read = |name| own.captures.iter().any(|capture| capture.name == name);
            mentions(&parent.body, &own.name) == inside + sites.len()
                && !changed
                    .iter()
                    .any(|variable| is_read(variable.name.clone()))
        });
        Self {
            parent,
            sites,
            script_sites,
            is_helper: program.recurrences.iter().any(calls_it),
            private,
            lengths: parent.map_or_else(Vec::new, |parent| lengths(program, parent)),
        }
    }

    pub fn all_sites(&self) -> impl Iterator<Item = &Site> {
        self.sites.iter().chain(&self.script_sites)
    }

    /// Whether one run of a caller calls it more than once.
    pub fn is_repeated(&self) -> bool {
        self.in_loop() || self.private && self.sites.len() > 1
    }

    /// Whether an expression in the parameters can differ from one of those calls to the next.
    pub fn varies(&self, sym: &Sym) -> bool {
        let values: Vec<Sym> = self.all_sites().map(|site| sym.at(&site.args)).collect();
        self.is_helper
            || values.iter().any(|value| {
                value.has(|head| matches!(head, Head::Local(..)))
                    || self.private && *value != values[0]
            })
    }

    /// Whether some caller calls it in a loop, or from each of its own states.
    pub fn in_loop(&self) -> bool {
        let is_loop = |clause: &Sym| clause.head != Head::Filter;
        self.is_helper || self.all_sites().any(|s| s.context.iter().any(is_loop))
    }
}

fn lengths(program: &Program, parent: &Function) -> Vec<Sym> {
    let mut flow = Flow::new(Lifter::new(program), Substitution::All);
    flow.block(&parent.body);
    let value = |variable: &&Variable| flow.lifter.variable(variable);
    let is_length = |variable: &&Variable| {
        let assigns = |stmt: &&Stmt| assigned(std::slice::from_ref(*stmt)).contains(variable);
        matches!(value(variable).as_call(), Some(("len", _)))
            && parent.body.iter().filter(assigns).count() == 1
    };
    let variables = assigned(&parent.body).into_iter().filter(is_length);
    variables
        .map(|variable| Sym::name(&variable.name))
        .collect()
}

/// Every `def`, outer ones first.
fn definitions(file: &Function) -> Vec<&Function> {
    let mut found = Vec::new();
    Node::Function(file).walk(&mut |node| {
        if let Node::Function(function) = node
            && function.kind == FunctionKind::Def
        {
            found.push(function);
        }
        true
    });
    found
}

/// How often statements use a name, as a variable or an attribute, other than for its cache.
pub fn mentions(body: &[Stmt], name: &str) -> usize {
    let mut count = 0;
    for stmt in body {
        Node::Stmt(stmt).walk(&mut |node| {
            let Node::Expr(Expr { kind, .. }) = node else {
                return true;
            };
            match kind {
                ExprKind::Attribute(_, member) if member.starts_with("cache_") => return false,
                ExprKind::Attribute(_, member) => count += usize::from(**member == *name),
                ExprKind::Name(variable) => count += usize::from(*variable.name == *name),
                _ => {}
            }
            true
        });
    }
    count
}

/// How a recurrence may reach itself other than by the calls in `sites`.
pub(super) fn indirection(program: &Program, own: &Recurrence, sites: &[Site]) -> Option<String> {
    let name = &own.function.name;
    let mut others = definitions(program.file);
    others.retain(|other| !other.span.contains(own.function.span));
    let mut pending = vec![(&own.function.body[..], None)];
    while let Some((body, first)) = pending.pop() {
        if let Some(first) = first.filter(|_| mentions(body, name) > 0) {
            return Some(format!("`{name}` calls itself through `{first}`"));
        }
        for used in others.extract_if(.., |other| mentions(body, &other.name) > 0) {
            pending.push((&used.body, first.or(Some(&used.name))));
        }
    }
    let guarded = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Try(_));
    let unseen =
        mentions(&own.function.body, name) != sites.len() || own.function.body.iter().any(guarded);
    unseen.then(|| {
        format!(
            "`{name}` is used in a `try`, a lambda, a generator or a call with `*`, or as a value"
        )
    })
}
