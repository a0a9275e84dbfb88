//! Finds the tables of a program that is written with loops, from its source.
//!
//! A table is a list or a dict whose items are computed, in a loop, from its own earlier items.
//! Names that are handed one another's containers, as `previous` and `current` are, are one table.
//! A function that has none may keep its cells in [plain variables](super::scalars).

use std::sync::Arc;

use subproblem_syntax::{
    Expr, ExprKind, Function, FunctionKind, Node, SourceMap, Span, Stmt, StmtKind, Variable,
};

use super::Layer;
use super::writes::{Write, Writes, subscripts, words};
use crate::model::Case;
use crate::trace::naming::{has_expr, is_literal};

/// One table, as the source shows it.
pub struct Plan {
    pub function: Arc<Function>,
    /// The name under which its cells are computed.
    pub name: String,
    /// The names of its containers, each with how many subscripts lead to a cell.
    pub names: Vec<(String, usize)>,
    /// If it has no container, the variables that hold its latest cells, each with how many passes
    /// it is behind.
    pub variables: Vec<(Variable, Layer)>,
    /// The subscripts of the statement that computes a cell.
    pub indexes: Vec<String>,
    /// The statement that begins a *problem*: one filling of the table, from scratch.
    pub start: Span,
    /// The outermost loops that compute cells. A pass of one is a layer.
    pub layer_loops: Vec<Span>,
    /// The headers of the loops around that statement, from the one whose passes are layers.
    pub headers: Vec<String>,
    pub line: u32,
    /// Whether it is made full of one literal, such as 0 or infinity.
    pub starts_literal: bool,
    pub cases: Vec<Case>,
    /// A statement such as `previous = current` in a loop that never makes `current` afresh, with
    /// those two names.
    pub alias: Option<(Span, [String; 2])>,
}

impl Plan {
    pub fn is_scalar(&self) -> bool {
        !self.variables.is_empty()
    }

    /// Whether its function calls itself, as a search of a tree does.
    pub fn is_recursive(&self) -> bool {
        let is_own = |callee: &ExprKind| match callee {
            ExprKind::Name(Variable { name, .. }) | ExprKind::Attribute(_, name) => {
                *name == self.function.name
            }
            _ => false,
        };
        has_expr(
            Node::Function(&self.function),
            |kind| matches!(kind, ExprKind::Call(call) if is_own(&call.callee.kind)),
        )
    }

    /// Whether a loop variable says which layer or which cell is being filled.
    pub fn is_placed_by(&self, variable: &str) -> bool {
        let target = (self.headers.first()).and_then(|header| header.split(" in ").next());
        let mut texts = self.indexes.iter().map(String::as_str).chain(target);
        texts.any(|text| words(text).any(|word| word == variable))
    }

    /// Whether a `while` loop takes part in filling it.
    pub fn has_while(&self) -> bool {
        let mut found = false;
        Node::Function(&self.function).walk(&mut |node| {
            if let Node::Stmt(Stmt {
                kind: StmtKind::While { .. },
                span,
            }) = node
            {
                let mut loops = self.layer_loops.iter();
                found |= loops.any(|each| each.contains(*span) || span.contains(*each));
            }
            true
        });
        found
    }
}

/// The tables of every function in a file, and of its top level.
pub fn plans(file: &Arc<Function>, sources: &SourceMap) -> Vec<Plan> {
    let mut functions = vec![file];
    Node::Function(file).walk(&mut |node| {
        if let Node::Stmt(Stmt {
            kind: StmtKind::Def { function, .. },
            ..
        }) = node
        {
            functions.extend((function.kind == FunctionKind::Def).then_some(function));
        }
        true
    });
    let of_function = |function: &Arc<Function>| {
        let writes = Writes::of(function, sources);
        match writes.plans(function) {
            plans if plans.is_empty() => writes.scalar_plans(function),
            plans => plans,
        }
    };
    functions.into_iter().flat_map(of_function).collect()
}

/// The variable in an index such as `i` or `i + 1`. It says which cell it is, and makes no choice.
pub fn place_variable(index: &str) -> Option<&str> {
    let mut parts = index
        .split(['+', '-'])
        .map(|part| part.trim_matches([' ', '(', ')']));
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    let variable = parts
        .next()
        .filter(|&first| words(first).eq([first]) && !is_number(first))?;
    parts.all(is_number).then_some(variable)
}

/// What an expression such as `row[:]`, `row.copy()` or `list(row)` copies, or else itself.
pub fn copied(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Subscript(object, index)
            if matches!(
                index.kind,
                ExprKind::Slice {
                    lower: None,
                    upper: None,
                    step: None
                }
            ) =>
        {
            object
        }
        ExprKind::Call(call) => match (&call.callee.kind, &call.arguments[..]) {
            (ExprKind::Attribute(object, method), []) if &**method == "copy" => object,
            (ExprKind::Name(f), [only]) if matches!(&*f.name, "list" | "dict") => only.value(),
            _ => expr,
        },
        _ => expr,
    }
}

impl Writes<'_> {
    /// The name whose container a write hands on, and by how many subscripts it lies deeper.
    fn handed_on(&self, write: &Write) -> Option<(String, isize)> {
        let (root, indexes) = subscripts(copied(write.value));
        let name = self.text(root.span);
        let is_container = |name: &str, depth| self.depth_of(name) > depth;
        let is_named = matches!(root.kind, ExprKind::Name(_) | ExprKind::Attribute(..));
        let is_row =
            is_container(&name, indexes.len()) || is_container(&write.name, write.indexes.len());
        (is_named && is_row).then(|| (name, write.indexes.len() as isize - indexes.len() as isize))
    }

    fn alias(&self, write: &Write) -> Option<(Span, [String; 2])> {
        let (each, ExprKind::Name(row)) = (write.context.loops.last()?, &write.value.kind) else {
            return None;
        };
        let writes =
            (self.all.iter()).filter(|w| each.span.contains(w.span) && *w.name == *row.name);
        let is_only_filled =
            writes.clone().next().is_some() && writes.clone().all(|w| !w.indexes.is_empty());
        let is_read = writes
            .flat_map(|w| self.sources_of(w.reads.clone(), w))
            .any(|name| name == write.name);
        (write.indexes.is_empty() && is_only_filled && is_read)
            .then(|| (write.span, [write.name.clone(), row.name.to_string()]))
    }

    /// Whether a write computes cells in a loop from the same table's.
    fn is_transition(&self, write: &Write) -> bool {
        let makes_row = has_expr(Node::Expr(write.value), |kind| {
            matches!(kind, ExprKind::Comprehension(..))
        }) && self.depth_of(&write.name) > 0;
        !write.context.loops.is_empty()
            && (!write.indexes.is_empty() || makes_row)
            && self.handed_on(write).is_none()
            && self
                .sources_of(write.reads.clone(), write)
                .contains(&write.name)
    }

    fn plans(&self, function: &Arc<Function>) -> Vec<Plan> {
        let mut transitions: Vec<&Write> =
            self.all.iter().filter(|w| self.is_transition(w)).collect();
        transitions.sort_by_key(|write| {
            let named = write
                .indexes
                .iter()
                .filter_map(|index| place_variable(index));
            let is_computed = !is_literal(write.value);
            std::cmp::Reverse((write.context.loops.len(), is_computed, named.count()))
        });
        let mut plans: Vec<Plan> = Vec::new();
        for main in &transitions {
            if !plans
                .iter()
                .flat_map(|plan| &plan.names)
                .any(|(name, _)| *name == main.name)
            {
                plans.push(self.plan(function, main, &transitions));
            }
        }
        plans
    }

    fn plan(&self, function: &Arc<Function>, main: &Write, transitions: &[&Write]) -> Plan {
        let mut names = vec![(main.name.clone(), self.depth_of(&main.name).max(1))];
        for write in self.all.iter().chain(&self.all) {
            let depth = |name: &str| names.iter().find(|(own, _)| own == name).map(|own| own.1);
            // A table that starts as a copy or a row of the input does not take in the input.
            let is_seed = write.context.loops.is_empty()
                && !matches!(
                    write.value.kind,
                    ExprKind::Name(_) | ExprKind::Attribute(..)
                );
            let joined = self.handed_on(write).and_then(|(other, deeper)| {
                match (depth(&write.name), depth(&other)) {
                    (Some(own), None) if !is_seed => {
                        Some((other, own.checked_add_signed(-deeper)?))
                    }
                    (None, Some(its)) => {
                        Some((write.name.clone(), its.checked_add_signed(deeper)?))
                    }
                    _ => None,
                }
            });
            names.extend(joined.filter(|(_, depth)| *depth > 0));
        }
        let is_own = |write: &&Write| names.iter().any(|(name, _)| *name == write.name);
        let own = || self.all.iter().filter(is_own);
        // A loop that makes the whole table afresh in each pass goes through separate problems.
        let is_layered = |each: &&&Stmt| {
            let mut made = own().filter(|write| write.indexes.is_empty()).peekable();
            made.peek().is_none() || made.any(|write| !each.span.contains(write.span))
        };
        let outermost = |write: &&&Write| {
            write
                .context
                .loops
                .iter()
                .find(is_layered)
                .map(|each| each.span)
        };
        let filling = transitions.iter().filter(|write| is_own(write));
        let layer_loops: Vec<Span> = filling.filter_map(|write| outermost(&write)).collect();
        let is_before = |write: &Write| layer_loops.iter().all(|each| write.span.end <= each.start);
        let made = own().find(|write| write.indexes.is_empty() && is_before(write));
        let first = main.context.loops.iter().position(|each| is_layered(&each));
        let loops = main.context.loops.iter().skip(first.unwrap_or(0));
        let is_filler = |kind: &ExprKind| match kind {
            ExprKind::List(items) => items.len() == 1 && is_literal(&items[0]),
            ExprKind::Comprehension(_, items) => is_literal(&items.element),
            _ => false,
        };
        Plan {
            function: function.clone(),
            name: main.name.clone(),
            indexes: main.indexes.clone(),
            variables: Vec::new(),
            start: made.map_or(function.body[0].span, |write| write.span),
            alias: own().find_map(|write| self.alias(write)),
            layer_loops,
            headers: loops.map(|each| self.header(each)).collect(),
            line: self.sources.locate(main.span).line as u32,
            starts_literal: own()
                .any(|w| w.indexes.is_empty() && has_expr(Node::Expr(w.value), is_filler)),
            cases: self.cases(&Vec::from_iter(names.iter().map(|(name, _)| name.as_str()))),
            names,
        }
    }
}
