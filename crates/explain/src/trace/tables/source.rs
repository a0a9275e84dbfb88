//! Finds the tables of a program that is written with loops, from its source.
//!
//! A table is a list or a dict whose items are computed, in a loop, from its own earlier items.
//! Names that are handed one another's containers, as `previous` and `current` are, are one table.

use std::sync::Arc;

use subproblem_syntax::{
    Expr, ExprKind, Function, FunctionKind, Node, SourceMap, Span, Stmt, StmtKind, Target,
    TargetKind,
};

use crate::model::Case;
use crate::trace::naming::{assignments, has_expr, is_literal, one_line, skips_rest};

/// One table, as the source shows it.
pub struct Plan {
    pub function: Arc<Function>,
    /// The name under which its cells are computed.
    pub name: String,
    /// Each of its names, with how many subscripts lead to a cell.
    pub names: Vec<(String, usize)>,
    /// The subscripts of the statement that computes a cell.
    pub indexes: Vec<String>,
    /// The outermost loops that compute cells. A pass of one is a layer.
    pub layer_loops: Vec<Span>,
    /// The headers of the loops around that statement, outermost first.
    pub headers: Vec<String>,
    pub line: u32,
    /// Whether it is made full of one literal, such as 0 or infinity.
    pub starts_literal: bool,
    pub cases: Vec<Case>,
}

/// An assignment, or an `append`.
struct Write<'a> {
    span: Span,
    /// The variable that is assigned to, or whose item is.
    name: String,
    indexes: Vec<String>,
    value: &'a Expr,
    /// The statement, as `target = value`.
    sides: [String; 2],
    /// The names that the value and the conditions read.
    reads: Vec<String>,
    conditions: Vec<String>,
    loops: Vec<&'a Stmt>,
}

#[derive(Clone, Default)]
struct Context<'a> {
    tests: Vec<(&'a Expr, bool)>,
    loops: Vec<&'a Stmt>,
}

struct Reader<'a> {
    sources: &'a SourceMap,
    writes: Vec<Write<'a>>,
    /// For each loop's variable, the names that its items come from.
    iterations: Vec<(String, Vec<String>)>,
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
        let mut reader = Reader {
            sources,
            writes: Vec::new(),
            iterations: Vec::new(),
        };
        reader.block(&function.body, Context::default());
        reader.plans(function)
    };
    functions.into_iter().flat_map(of_function).collect()
}

/// What `a[i][j]` takes items of, and its subscripts.
fn subscripts(mut expr: &Expr) -> (&Expr, Vec<&Expr>) {
    let mut indexes = Vec::new();
    while let ExprKind::Subscript(object, index) = &expr.kind {
        indexes.insert(0, &**index);
        expr = object;
    }
    (expr, indexes)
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

impl<'a> Reader<'a> {
    fn text(&self, span: Span) -> String {
        one_line(self.sources.text(span))
    }

    fn names_in(&self, expr: &Expr) -> Vec<String> {
        let mut names = Vec::new();
        Node::Expr(expr).walk(&mut |node| {
            if let Node::Expr(Expr {
                kind: ExprKind::Name(_) | ExprKind::Attribute(..),
                span,
            }) = node
            {
                names.push(self.text(*span));
            }
            true
        });
        names
    }

    fn block(&mut self, body: &'a [Stmt], mut context: Context<'a>) {
        for stmt in body {
            match &stmt.kind {
                StmtKind::Assign(targets, value) => {
                    for (target, value) in targets.iter().flat_map(|t| assignments(t, value)) {
                        self.assign(stmt, target, (value, self.text(value.span)), &context);
                    }
                }
                StmtKind::AugAssign(target, op, value) => {
                    let is_compound = matches!(
                        value.kind,
                        ExprKind::Binary(..) | ExprKind::If { .. } | ExprKind::Bool(..)
                    );
                    let [open, close] = if is_compound { ["(", ")"] } else { ["", ""] };
                    let (old, operand) = (self.text(target.span), self.text(value.span));
                    let whole = format!("{old} {} {open}{operand}{close}", op.symbol());
                    self.assign(stmt, target, (value, whole), &context);
                }
                StmtKind::Expr(Expr {
                    kind: ExprKind::Call(call),
                    ..
                }) => {
                    if let (ExprKind::Attribute(list, method), [item]) =
                        (&call.callee.kind, &call.arguments[..])
                        && &**method == "append"
                    {
                        let place = format!("len({})", self.text(list.span));
                        let sides = [
                            format!("{}[{place}]", self.text(list.span)),
                            self.text(item.value().span),
                        ];
                        self.write(
                            stmt,
                            (list, "index".to_owned()),
                            item.value(),
                            sides,
                            &context,
                        );
                    }
                }
                StmtKind::If(branches, otherwise) => {
                    let mut rest = context.clone();
                    for branch in branches {
                        let mut taken = rest.clone();
                        taken.tests.push((&branch.test, true));
                        self.block(&branch.body, taken);
                        rest.tests.push((&branch.test, false));
                    }
                    self.block(otherwise, rest.clone());
                    if branches.iter().all(|branch| skips_rest(&branch.body)) {
                        context = rest;
                    }
                }
                StmtKind::For { body, .. } | StmtKind::While { body, .. } => {
                    if let StmtKind::For {
                        target, iterable, ..
                    } = &stmt.kind
                    {
                        for name in self.text(target.span).split([',', '(', ')', ' ']) {
                            self.iterations
                                .push((name.to_owned(), self.names_in(iterable)));
                        }
                    }
                    let mut inside = context.clone();
                    inside.loops.push(stmt);
                    self.block(body, inside);
                }
                _ => {}
            }
        }
    }

    fn assign(
        &mut self,
        stmt: &Stmt,
        target: &'a Target,
        (value, text): (&'a Expr, String),
        context: &Context<'a>,
    ) {
        let sides = [self.text(target.span), text];
        match &target.kind {
            TargetKind::Subscript(object, index) => {
                self.write(stmt, (object, self.text(index.span)), value, sides, context);
            }
            TargetKind::Name(_) | TargetKind::Attribute(..) => {
                self.push(stmt, (sides[0].clone(), Vec::new()), value, sides, context)
            }
            TargetKind::Unpack(..) => {}
        }
    }

    fn write(
        &mut self,
        stmt: &Stmt,
        (object, last): (&Expr, String),
        value: &'a Expr,
        sides: [String; 2],
        context: &Context<'a>,
    ) {
        let (root, indexes) = subscripts(object);
        let indexes = indexes
            .iter()
            .map(|index| self.text(index.span))
            .chain([last]);
        self.push(
            stmt,
            (self.text(root.span), indexes.collect()),
            value,
            sides,
            context,
        );
    }

    fn push(
        &mut self,
        stmt: &Stmt,
        (name, indexes): (String, Vec<String>),
        value: &'a Expr,
        sides: [String; 2],
        context: &Context<'a>,
    ) {
        let tests = context.tests.iter().map(|(test, _)| *test);
        let condition = |(test, holds): &(&Expr, bool)| match (holds, &test.kind) {
            (true, ExprKind::Bool(..)) if context.tests.len() > 1 => {
                format!("({})", self.text(test.span))
            }
            (true, _) => self.text(test.span),
            (false, _) => format!("not ({})", self.text(test.span)),
        };
        self.writes.push(Write {
            span: stmt.span,
            name,
            indexes,
            value,
            sides,
            reads: tests
                .chain([value])
                .flat_map(|e| self.names_in(e))
                .collect(),
            conditions: context.tests.iter().map(condition).collect(),
            loops: context.loops.clone(),
        });
    }

    /// The names that some names' values come from in a loop, at any remove.
    fn sources_of(&self, mut names: Vec<String>) -> Vec<String> {
        let mut next = 0;
        while let Some(name) = names.get(next).cloned() {
            let writes = self
                .writes
                .iter()
                .filter(|w| w.name == name && !w.loops.is_empty());
            let items = self.iterations.iter().filter(|(own, _)| *own == name);
            for read in writes
                .flat_map(|w| &w.reads)
                .chain(items.flat_map(|(_, reads)| reads))
            {
                names.extend((!names.contains(read)).then(|| read.clone()));
            }
            next += 1;
        }
        names
    }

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

    /// The most subscripts that are put on a name in a write.
    fn depth_of(&self, name: &str) -> usize {
        let mut most = 0;
        for write in &self.writes {
            most = most.max(if write.name == name {
                write.indexes.len()
            } else {
                0
            });
            Node::Expr(write.value).walk(&mut |node| {
                if let Node::Expr(expr) = node
                    && let (root, indexes) = subscripts(expr)
                    && self.sources.text(root.span) == name
                {
                    most = most.max(indexes.len());
                }
                true
            });
        }
        most
    }

    /// Whether a write computes cells in a loop from the same table's.
    fn is_transition(&self, write: &Write) -> bool {
        let makes_row = has_expr(Node::Expr(write.value), |kind| {
            matches!(kind, ExprKind::Comprehension(..))
        }) && self.depth_of(&write.name) > 0;
        !write.loops.is_empty()
            && (!write.indexes.is_empty() || makes_row)
            && self.handed_on(write).is_none()
            && self.sources_of(write.reads.clone()).contains(&write.name)
    }

    fn plans(&self, function: &Arc<Function>) -> Vec<Plan> {
        let mut transitions: Vec<&Write> = self
            .writes
            .iter()
            .filter(|w| self.is_transition(w))
            .collect();
        transitions.sort_by_key(|write| std::cmp::Reverse(write.loops.len()));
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
        for write in self.writes.iter().chain(&self.writes) {
            let depth = |name: &str| names.iter().find(|(own, _)| own == name).map(|own| own.1);
            let joined = self.handed_on(write).and_then(|(other, deeper)| {
                match (depth(&write.name), depth(&other)) {
                    (Some(own), None) => Some((other, own.checked_add_signed(-deeper)?)),
                    (None, Some(its)) => {
                        Some((write.name.clone(), its.checked_add_signed(deeper)?))
                    }
                    _ => None,
                }
            });
            names.extend(joined.filter(|(_, depth)| *depth > 0));
        }
        let is_own = |write: &&Write| names.iter().any(|(name, _)| *name == write.name);
        let own = || self.writes.iter().filter(is_own);
        // A loop that makes the whole table afresh in each pass goes through separate problems.
        let is_layered = |each: &&&Stmt| {
            let mut made = own().filter(|write| write.indexes.is_empty()).peekable();
            made.peek().is_none() || made.any(|write| !each.span.contains(write.span))
        };
        let outermost = |write: &&&Write| write.loops.iter().find(is_layered).map(|each| each.span);
        let header = |each: &&Stmt| match &each.kind {
            StmtKind::For {
                target, iterable, ..
            } => format!(
                "for {} in {}",
                self.text(target.span),
                self.text(iterable.span)
            ),
            StmtKind::While { test, .. } => format!("while {}", self.text(test.span)),
            _ => String::new(),
        };
        let is_filler = |kind: &ExprKind| match kind {
            ExprKind::List(items) => items.len() == 1 && is_literal(&items[0]),
            ExprKind::Comprehension(_, items) => is_literal(&items.element),
            _ => false,
        };
        Plan {
            function: function.clone(),
            name: main.name.clone(),
            indexes: main.indexes.clone(),
            layer_loops: transitions
                .iter()
                .filter(|w| is_own(w))
                .filter_map(|w| outermost(&w))
                .collect(),
            headers: main.loops.iter().map(header).collect(),
            line: self.sources.locate(main.span).line as u32,
            starts_literal: own()
                .any(|w| w.indexes.is_empty() && has_expr(Node::Expr(w.value), is_filler)),
            cases: self.cases(main, &names),
            names,
        }
    }

    /// The writes to a table, and to the variables that carry values from one cell to another.
    fn cases(&self, main: &Write, names: &[(String, usize)]) -> Vec<Case> {
        let is_table = |name: &String| names.iter().any(|(own, _)| own == name);
        let inputs = self.sources_of(vec![main.name.clone()]);
        let draws_on_table = |reads: Vec<String>| self.sources_of(reads).iter().any(is_table);
        let is_carrier = |write: &Write| {
            !write.loops.is_empty()
                && self.depth_of(&write.name) == 0
                && inputs.contains(&write.name)
                && draws_on_table(vec![write.name.clone()])
        };
        let case = |write: &Write| Case {
            target: Some(write.sides[0].clone()),
            value: write.sides[1].clone(),
            condition: (!write.conditions.is_empty()).then(|| write.conditions.join(" and ")),
            line: self.sources.locate(write.span).line as u32,
            base: is_table(&write.name) && !draws_on_table(write.reads.clone()),
        };
        let shown = self
            .writes
            .iter()
            .filter(|write| is_table(&write.name) || is_carrier(write));
        shown.map(case).collect()
    }
}
