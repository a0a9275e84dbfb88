//! Which functions of a text are recursive.
//!
//! This follows names, so it can be wrong either way. That costs speed but never an answer: it only
//! chooses the functions whose purity is watched while they run.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_syntax::{self as syntax, ExprKind, FunctionId, FunctionKind, GlobalId, Name, Node};
use subproblem_syntax::{Argument, Outer, Place, StmtKind, TargetKind, Variable};

use super::Pattern;
use crate::deep;

/// The search for a way back to a function gives up after this many others.
const LONGEST_SEARCH: usize = 256;

/// What a name refers to, the same from every function that can see it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Referent {
    Global(GlobalId),
    Variable(FunctionId, Place),
    /// An attribute of this name, of any object.
    Attribute(Name),
}

/// Who mentions whom in one text.
#[derive(Default)]
pub(crate) struct Survey {
    definitions: FxHashMap<Referent, Vec<FunctionId>>,
    /// What each named function mentions, with the lambdas and generator expressions in it.
    mentioned: FxHashMap<FunctionId, FxHashSet<Referent>>,
    /// The functions with a hand-made memo.
    pub(crate) patterns: FxHashMap<FunctionId, Rc<Pattern>>,
}

/// A function and those around it, innermost first.
struct Scope<'a> {
    function: &'a syntax::Function,
    outer: Option<&'a Scope<'a>>,
}

impl Scope<'_> {
    fn resolve(&self, variable: &Variable) -> Referent {
        let (mut scope, mut place) = (self, variable.place);
        while let (Place::Free(index), Some(outer)) = (place, scope.outer) {
            place = match scope.function.captures[index as usize].from {
                Outer::Cell(index) => Place::Cell(index),
                Outer::Free(index) => Place::Free(index),
            };
            scope = outer;
        }
        match (place, scope.function.kind) {
            (Place::Global(id), _) => Referent::Global(id),
            (_, FunctionKind::Class) => Referent::Attribute(variable.name.clone()),
            _ => Referent::Variable(scope.function.id, place),
        }
    }
}

impl Survey {
    pub(crate) fn of(text: &syntax::Function) -> Self {
        let mut survey = Self::default();
        survey.function(text, None, text.id);
        survey
    }

    /// Also looks for hand-made memos.
    pub(crate) fn find_patterns(&mut self, text: &syntax::Function) {
        Node::Function(text).walk(&mut |node| {
            if let Node::Stmt(stmt) = node
                && let StmtKind::Def {
                    function,
                    decorators,
                    ..
                } = &stmt.kind
                && decorators.is_empty()
                && self.is_recursive(function.id)
                && !self.leads_back(function.id, false)
                && let Some(pattern) = Pattern::of(function)
            {
                self.patterns.insert(function.id, Rc::new(pattern));
            }
            true
        });
    }

    /// The variables that a caller seems to pass as a hand-made memo. Missing one costs only speed.
    pub(crate) fn names_passed_as_memos(&self, text: &syntax::Function) -> Vec<Name> {
        let (mut takers, mut calls) = (Vec::new(), Vec::new());
        Node::Function(text).walk(&mut |node| {
            match node {
                Node::Function(function) if let Some(pattern) = self.patterns.get(&function.id) => {
                    takers.extend(
                        pattern
                            .parameter
                            .map(|slot| (&function.name, &pattern.name, slot)),
                    );
                }
                Node::Expr(syntax::Expr {
                    kind: ExprKind::Call(call),
                    ..
                }) => calls.push(call),
                _ => {}
            }
            true
        });
        let mut names = Vec::new();
        for ((taker, parameter, slot), call) in takers
            .iter()
            .flat_map(|taker| calls.iter().map(move |call| (*taker, call)))
        {
            let position = match &call.callee.kind {
                ExprKind::Name(callee) if callee.name == *taker => Some(slot),
                ExprKind::Attribute(_, method) if method == taker => slot.checked_sub(1),
                _ => continue,
            };
            let is_memo = |(at, argument): &(usize, &Argument)| match argument {
                Argument::Keyword(keyword, _) => keyword == parameter,
                _ => Some(*at) == position,
            };
            let argument = call.arguments.iter().enumerate().find(is_memo);
            if let Some(ExprKind::Name(variable)) =
                argument.map(|(_, argument)| &argument.value().kind)
            {
                names.push(variable.name.clone());
            }
        }
        names
    }

    pub(crate) fn is_recursive(&self, function: FunctionId) -> bool {
        self.leads_back(function, true)
    }

    /// Whether a function leads back to itself through others or, if that counts, directly.
    fn leads_back(&self, function: FunctionId, directly: bool) -> bool {
        let (mut found, mut next) = (vec![function], 0);
        while next < found.len().min(LONGEST_SEARCH) {
            let referents = self.mentioned.get(&found[next]).into_iter().flatten();
            let callees = referents.filter_map(|it| self.definitions.get(it));
            let is_direct = |namesakes: &&Vec<_>| next == 0 && namesakes.contains(&function);
            let callees = callees.filter(|it| directly || !is_direct(it)).flatten();
            for &callee in callees.take(LONGEST_SEARCH) {
                if callee == function {
                    return true;
                } else if found.len() < LONGEST_SEARCH && !found.contains(&callee) {
                    found.push(callee);
                }
            }
            next += 1;
        }
        false
    }

    fn function(&mut self, function: &syntax::Function, outer: Option<&Scope>, owner: FunctionId) {
        let scope = Scope { function, outer };
        Node::Function(function).for_each_child(&mut |child| self.node(child, &scope, owner));
    }

    fn node(&mut self, node: Node<'_>, scope: &Scope<'_>, owner: FunctionId) {
        if let Node::Function(inner) = node {
            let is_named =
                inner.kind == FunctionKind::Def || self.mentioned.contains_key(&inner.id);
            return self.function(inner, Some(scope), if is_named { inner.id } else { owner });
        }
        if let Some((variable, function)) = defined(node) {
            let known = self.definitions.entry(scope.resolve(variable));
            known.or_default().push(function.id);
            self.mentioned.entry(function.id).or_default();
        }
        if let Some(referent) = possible_callee(node, scope) {
            self.mentioned.entry(owner).or_default().insert(referent);
            return;
        }
        deep(|| node.for_each_child(&mut |child| self.node(child, scope, owner)));
    }
}

fn defined(node: Node<'_>) -> Option<(&Variable, &syntax::Function)> {
    let Node::Stmt(stmt) = node else { return None };
    match &stmt.kind {
        StmtKind::Def {
            variable, function, ..
        } => Some((variable, function)),
        StmtKind::Assign(targets, value) => match (&targets[0].kind, &value.kind) {
            (TargetKind::Name(variable), ExprKind::Lambda(function)) => Some((variable, function)),
            _ => None,
        },
        _ => None,
    }
}

fn possible_callee(node: Node<'_>, scope: &Scope<'_>) -> Option<Referent> {
    let Node::Expr(expr) = node else { return None };
    match &expr.kind {
        ExprKind::Name(variable) => Some(scope.resolve(variable)),
        ExprKind::Attribute(object, name) => {
            let ExprKind::Name(receiver) = &object.kind else {
                return None;
            };
            let is_own_class = matches!(&*receiver.name, "self" | "cls")
                || receiver.name.starts_with(char::is_uppercase);
            is_own_class.then(|| Referent::Attribute(name.clone()))
        }
        _ => None,
    }
}
