//! Prints a recurrence's statements with look-ups in place of its calls.

use subproblem_syntax::{Branch, Expr, Node, Stmt, StmtKind};

use super::code::Code;
use crate::equation::{Head, Lifter, Reading, Sym, assigned};

/// Makes the look-up for the call with this index in [`Reading::sites`] and these arguments.
pub type LookUp<'a> = &'a dyn Fn(usize, &[Sym]) -> Sym;

/// A printer of one recurrence's statements.
pub struct Body<'a> {
    reading: &'a Reading<'a>,
    look_up: LookUp<'a>,
    /// What takes the place of `return `.
    result: String,
}

/// Whether statements can stand in a loop as they are: a `return` can become a `continue`, and the
/// loop's variables are left alone.
pub fn can_inline(reading: &Reading, body: &[Stmt]) -> bool {
    let mut returns_in_loop = false;
    for stmt in body {
        Node::Stmt(stmt).walk(&mut |node| {
            if let Node::Stmt(Stmt {
                kind: StmtKind::For { body, .. } | StmtKind::While { body, .. },
                ..
            }) = node
            {
                returns_in_loop |= body.iter().any(has_return);
            }
            true
        });
    }
    let parameters = &reading.recurrence.function.parameters;
    let is_parameter = |name| parameters.named().any(|parameter| parameter.name == name);
    !returns_in_loop
        && !assigned(body)
            .iter()
            .any(|variable| is_parameter(variable.name.clone()))
}

fn has_return(stmt: &Stmt) -> bool {
    let mut found = false;
    Node::Stmt(stmt).walk(&mut |node| {
        found |= matches!(
            node,
            Node::Stmt(Stmt {
                kind: StmtKind::Return(_),
                ..
            })
        );
        !matches!(node, Node::Function(_))
    });
    found
}

fn always_returns(body: &[Stmt]) -> bool {
    match body.last().map(|stmt| &stmt.kind) {
        Some(StmtKind::Return(_) | StmtKind::Raise(..)) => true,
        Some(StmtKind::If(branches, otherwise)) => {
            always_returns(otherwise) && branches.iter().all(|b| always_returns(&b.body))
        }
        _ => false,
    }
}

impl<'a> Body<'a> {
    /// A printer for a function's body, in which `return` stays as it is.
    pub fn returning(reading: &'a Reading, look_up: LookUp<'a>) -> Self {
        let result = "return ".to_owned();
        Self {
            reading,
            look_up,
            result,
        }
    }

    /// A printer for a loop's body, in which `return` becomes a store into `cell`.
    pub fn storing(reading: &'a Reading, look_up: LookUp<'a>, cell: &Sym) -> Self {
        let result = format!("{cell} = ");
        Self {
            reading,
            look_up,
            result,
        }
    }

    fn stores(&self) -> bool {
        self.result != "return "
    }

    fn expression(&self, expr: &Expr) -> Sym {
        let mut lifter = Lifter::literal(self.reading.program);
        let lifted = lifter.lift(expr);
        self.without_calls(&lifted, &lifter)
    }

    fn without_calls(&self, sym: &Sym, lifter: &Lifter) -> Sym {
        sym.rewrite(&mut |part| {
            let is_this = |site: &&crate::equation::Site| {
                part.head == Head::Recur(site.callee) && site.args == part.args
            };
            let span = lifter.sites.iter().find(is_this)?.span;
            let args: Vec<Sym> = part
                .args
                .iter()
                .map(|arg| self.without_calls(arg, lifter))
                .collect();
            Some(
                match self.reading.sites.iter().position(|site| site.span == span) {
                    Some(site) => (self.look_up)(site, &args),
                    None => {
                        let call = self.reading.program.sources.text(span);
                        let callee = Sym::text(call.split('(').next().unwrap_or(call));
                        let skipped =
                            usize::from(call.split('(').next().is_some_and(|c| c.contains('.')));
                        Sym::new(
                            Head::Call,
                            [&[callee], &args[skipped.min(args.len())..]].concat(),
                        )
                    }
                },
            )
        })
    }

    /// Prints the body's statements. `exits` replace the conditions of the leading base cases,
    /// and drop those for which they are `None`.
    pub fn print(&self, code: &mut Code, body: &[Stmt], exits: &[Option<Sym>]) {
        let mut chained = false;
        for (stmt, exit) in body.iter().zip(exits) {
            if let (StmtKind::If(branches, _), Some(condition)) = (&stmt.kind, exit) {
                self.branch(code, condition, &branches[0].body, chained, true);
                chained = self.stores();
            }
        }
        self.rest(code, &body[exits.len()..], chained, true);
    }

    /// Prints the leading base cases for cells where one of them is sure to hold.
    pub fn print_border(&self, code: &mut Code, body: &[Stmt], exits: &[Option<Sym>]) {
        let (last, mut statements) = (exits.len() - 1, body.to_vec());
        statements.truncate(last);
        if let StmtKind::If(branches, _) = &body[last].kind {
            statements.extend(branches[0].body.iter().cloned());
        }
        self.print(code, &statements, &exits[..last]);
    }

    fn branch(&self, code: &mut Code, test: &Sym, body: &[Stmt], chained: bool, is_last: bool) {
        code.open(format!("{} {test}", if chained { "elif" } else { "if" }));
        self.rest(code, body, false, is_last);
        code.close();
    }

    /// Prints statements, as the `else` of the `if` just printed if `chained`. `is_last` says that
    /// nothing runs after them for this state.
    fn rest(&self, code: &mut Code, body: &[Stmt], chained: bool, is_last: bool) {
        let Some((first, later)) = body.split_first() else {
            return;
        };
        if let StmtKind::If(branches, otherwise) = &first.kind {
            let returns = |branch: &Branch| always_returns(&branch.body);
            let absorbs = self.stores() && otherwise.is_empty() && branches.iter().all(returns);
            if later.is_empty() || absorbs {
                for (at, branch) in branches.iter().enumerate() {
                    let test = self.expression(&branch.test);
                    self.branch(code, &test, &branch.body, chained || at > 0, is_last);
                }
                return self.rest(code, if absorbs { later } else { otherwise }, true, is_last);
            }
        }
        if chained {
            code.open("else");
            self.rest(code, body, false, is_last);
            return code.close();
        }
        self.statement(code, first, is_last && later.is_empty());
        self.rest(code, later, false, is_last);
    }

    fn statement(&self, code: &mut Code, stmt: &Stmt, is_last: bool) {
        let text = |span| self.reading.program.sources.text(span);
        let target = |target| {
            let mut lifter = Lifter::literal(self.reading.program);
            let lifted = lifter.target(target, None);
            self.without_calls(&lifted, &lifter).bare()
        };
        let mut block = |header: String, body, otherwise| {
            code.open(header);
            self.rest(code, body, false, false);
            code.close();
            self.rest_as_else(code, otherwise);
        };
        match &stmt.kind {
            StmtKind::For {
                target: variable,
                iterable,
                body,
                otherwise,
            } => {
                block(
                    format!("for {} in {}", target(variable), self.expression(iterable)),
                    body,
                    otherwise,
                );
            }
            StmtKind::While {
                test,
                body,
                otherwise,
            } => {
                block(format!("while {}", self.expression(test)), body, otherwise);
            }
            StmtKind::If(..) => self.rest(code, std::slice::from_ref(stmt), false, is_last),
            StmtKind::Return(value) => {
                let value = value
                    .as_ref()
                    .map_or(Sym::text("None"), |v| self.expression(v));
                code.ending_in(&self.result, &value);
                if self.stores() && !is_last {
                    code.line("continue");
                }
            }
            StmtKind::Expr(value) => code.ending_in("", &self.expression(value)),
            StmtKind::Assign(targets, value) => {
                let targets: String = targets.iter().map(|t| target(t) + " = ").collect();
                code.ending_in(&targets, &self.expression(value));
            }
            StmtKind::AugAssign(variable, op, value) => {
                let start = format!("{} {}= ", target(variable), op.symbol());
                code.ending_in(&start, &self.expression(value));
            }
            _ => {
                let margin = self
                    .reading
                    .program
                    .sources
                    .locate(stmt.span)
                    .highlight
                    .start;
                for (at, line) in text(stmt.span).lines().enumerate() {
                    let indented = line.len() - line.trim_start().len();
                    code.line(&line[if at == 0 { 0 } else { margin.min(indented) }..]);
                }
            }
        }
    }

    fn rest_as_else(&self, code: &mut Code, body: &[Stmt]) {
        if !body.is_empty() {
            code.open("else");
            self.rest(code, body, false, false);
            code.close();
        }
    }
}
