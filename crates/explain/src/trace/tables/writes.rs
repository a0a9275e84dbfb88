//! The assignments of a function, each with the loops and the conditions around it.

use subproblem_syntax::{
    Expr, ExprKind, Function, Node, SourceMap, Span, Stmt, StmtKind, Target, TargetKind, UnaryOp,
    Variable,
};

use crate::equation::opposite;
use crate::model::Case;
use crate::trace::naming::{assignments, one_line, skips_rest};

/// An assignment, or an `append`.
pub struct Write<'a> {
    pub span: Span,
    /// What is assigned to, or has an item assigned to.
    pub name: String,
    /// The same, if it is a variable that is assigned to whole.
    pub variable: Option<&'a Variable>,
    pub indexes: Vec<String>,
    pub value: &'a Expr,
    /// Whether it builds on the old value, as `+=` does.
    pub is_update: bool,
    /// The whole statement, as `target = value`.
    sides: [String; 2],
    /// The names that the value and the conditions read.
    pub reads: Vec<String>,
    pub context: Context<'a>,
}

/// What decides whether a statement runs, outermost first.
#[derive(Clone, Default)]
pub struct Context<'a> {
    pub tests: Vec<(&'a Expr, bool)>,
    pub loops: Vec<&'a Stmt>,
}

/// The writes of one function, in the order of its source.
pub struct Writes<'a> {
    pub sources: &'a SourceMap,
    pub all: Vec<Write<'a>>,
    /// For each loop's variable, the names that its items come from.
    iterations: Vec<(String, Vec<String>)>,
}

/// What `a[i][j]` takes items of, and its subscripts.
pub fn subscripts(mut expr: &Expr) -> (&Expr, Vec<&Expr>) {
    let mut indexes = Vec::new();
    while let ExprKind::Subscript(object, index) = &expr.kind {
        indexes.insert(0, &**index);
        expr = object;
    }
    (expr, indexes)
}

/// The words of some source text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter(|word| !word.is_empty())
}

impl<'a> Writes<'a> {
    pub fn of(function: &'a Function, sources: &'a SourceMap) -> Self {
        let mut writes = Self {
            sources,
            all: Vec::new(),
            iterations: Vec::new(),
        };
        writes.block(&function.body, Context::default());
        writes
    }

    pub fn text(&self, span: Span) -> String {
        one_line(self.sources.text(span))
    }

    pub fn names_in(&self, expr: &Expr) -> Vec<String> {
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

    pub fn header(&self, each: &Stmt) -> String {
        match &each.kind {
            StmtKind::For {
                target, iterable, ..
            } => {
                format!(
                    "for {} in {}",
                    self.text(target.span),
                    self.text(iterable.span)
                )
            }
            StmtKind::While { test, .. } => format!("while {}", self.text(test.span)),
            _ => String::new(),
        }
    }

    fn block(&mut self, body: &'a [Stmt], mut context: Context<'a>) {
        for stmt in body {
            match &stmt.kind {
                StmtKind::Assign(targets, whole) => {
                    for all in targets {
                        let sides = [all.span, whole.span].map(|span| self.text(span));
                        for (target, value) in assignments(all, whole) {
                            self.assign(stmt, target, (value, sides.clone()), &context);
                        }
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
                    self.assign(stmt, target, (value, [old, whole]), &context);
                }
                StmtKind::Expr(Expr {
                    kind: ExprKind::Call(call),
                    ..
                }) => {
                    if let (ExprKind::Attribute(list, method), [item]) =
                        (&call.callee.kind, &call.arguments[..])
                        && &**method == "append"
                    {
                        let (name, item) = (self.text(list.span), item.value());
                        let sides = [format!("{name}[len({name})]"), self.text(item.span)];
                        let place = self.place(list, format!("len({name})"));
                        self.push(stmt, place, (item, sides), &context);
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
                        for name in words(&self.text(target.span)) {
                            self.iterations
                                .push((name.to_owned(), self.names_in(iterable)));
                        }
                    }
                    let mut inside = context.clone();
                    inside.loops.push(stmt);
                    self.block(body, inside);
                }
                StmtKind::Try(attempt) => self.block(&attempt.body, context.clone()),
                _ => {}
            }
        }
    }

    fn assign(
        &mut self,
        stmt: &Stmt,
        target: &'a Target,
        value: (&'a Expr, [String; 2]),
        context: &Context<'a>,
    ) {
        let place = match &target.kind {
            TargetKind::Subscript(object, index) => self.place(object, self.text(index.span)),
            TargetKind::Name(_) | TargetKind::Attribute(..) => (self.text(target.span), Vec::new()),
            TargetKind::Unpack(..) => return,
        };
        let write = self.push(stmt, place, value, context);
        if let TargetKind::Name(variable) = &target.kind {
            write.variable = Some(variable);
        }
    }

    /// The name and all the subscripts of the item `last` of `object`.
    fn place(&self, object: &Expr, last: String) -> (String, Vec<String>) {
        let (root, indexes) = subscripts(object);
        let indexes = indexes.iter().map(|index| self.text(index.span));
        (self.text(root.span), indexes.chain([last]).collect())
    }

    fn push(
        &mut self,
        stmt: &Stmt,
        (name, indexes): (String, Vec<String>),
        (value, sides): (&'a Expr, [String; 2]),
        context: &Context<'a>,
    ) -> &mut Write<'a> {
        let read = context.tests.iter().map(|(test, _)| *test).chain([value]);
        let reads = read.flat_map(|expr| self.names_in(expr)).collect();
        self.all.push_mut(Write {
            span: stmt.span,
            name,
            variable: None,
            indexes,
            value,
            is_update: matches!(stmt.kind, StmtKind::AugAssign(..)),
            sides,
            reads,
            context: context.clone(),
        })
    }

    /// The names that the values of some names come from, at any remove, in the loops around a write.
    pub fn sources_of(&self, mut names: Vec<String>, near: &Write) -> Vec<String> {
        let outermost = |write: &Write| write.context.loops.first().map(|each| each.span);
        let is_near =
            |write: &&Write| outermost(write).is_some_and(|own| Some(own) == outermost(near));
        let mut next = 0;
        while let Some(name) = names.get(next).cloned() {
            let writes = self.all.iter().filter(is_near).filter(|w| w.name == name);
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

    /// The most subscripts that are put on a name in a write.
    pub fn depth_of(&self, name: &str) -> usize {
        let mut most = 0;
        for write in &self.all {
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

    /// The writes to the `names` of a table, and to the variables that carry values from one of its
    /// cells to another.
    pub fn cases(&self, names: &[&str]) -> Vec<Case> {
        let is_table = |name: &String| names.contains(&name.as_str());
        let draws_on_table = |reads, near| self.sources_of(reads, near).iter().any(is_table);
        let is_carrier = |write| {
            let inputs = self.sources_of(names.iter().map(|&name| name.into()).collect(), write);
            self.depth_of(&write.name) == 0
                && inputs.contains(&write.name)
                && draws_on_table(vec![write.name.clone()], write)
        };
        let mut cases: Vec<Case> = Vec::new();
        for write in (self.all.iter()).filter(|&write| is_table(&write.name) || is_carrier(write)) {
            let mut reads = write.reads.clone();
            reads.extend(write.is_update.then(|| write.name.clone()));
            let [target, value] = write.sides.clone();
            let case = Case {
                target: Some(target),
                value,
                condition: self.condition(&write.context.tests),
                line: self.sources.locate(write.span).line as u32,
                base: !draws_on_table(reads, write),
            };
            match cases.last_mut() {
                // The parts of `a, b = b, a + b` happen at once, so they are shown as one.
                Some(last) if (last.line, &last.target) == (case.line, &case.target) => {
                    last.base &= case.base;
                }
                _ => cases.push(case),
            }
        }
        cases
    }

    fn condition(&self, tests: &[(&Expr, bool)]) -> Option<String> {
        let is_atom = |expr: &Expr| {
            use ExprKind::*;
            matches!(
                expr.kind,
                Name(_) | Constant(_) | Subscript(..) | Attribute(..) | Call(_)
            )
        };
        let is_sum = |expr: &Expr| is_atom(expr) || matches!(expr.kind, ExprKind::Binary(..));
        let show = |(test, holds): &(&Expr, bool)| match (holds, &test.kind) {
            (true, ExprKind::Bool(..)) if tests.len() > 1 => format!("({})", self.text(test.span)),
            (true, _) => self.text(test.span),
            (false, ExprKind::Unary(UnaryOp::Not, operand))
                if tests.len() == 1 || is_atom(operand) =>
            {
                self.text(operand.span)
            }
            (false, ExprKind::Compare(left, links))
                if links.len() == 1 && is_sum(left) && is_sum(&links[0].1) =>
            {
                let (op, right) = (opposite(links[0].0).symbol(), links[0].1.span);
                format!("{} {op} {}", self.text(left.span), self.text(right))
            }
            (false, _) if is_atom(test) => format!("not {}", self.text(test.span)),
            (false, _) => format!("not ({})", self.text(test.span)),
        };
        let shown: Vec<String> = tests.iter().map(show).collect();
        (!shown.is_empty()).then(|| shown.join(" and "))
    }
}
