//! How a table outlives one call, so that a caller that asks many times has it filled once.

use subproblem_syntax::{ExprKind, FunctionKind, Node, Place, Span, Stmt, StmtKind};

use super::Names;
use super::code::Code;
use super::splice::Insertion;
use crate::equation::{Head, Reading, Site, Sym, assigned};

/// Where the kept tables are.
pub enum Keeping {
    /// In a variable beside the function, which lives as long as its cache did.
    Beside,
    /// In a dict that each caller makes before its loop and passes in.
    Passed(Vec<Insertion>),
}

impl Keeping {
    pub fn of(reading: &Reading, names: &Names) -> Option<Self> {
        let callers = &reading.callers;
        if !callers.is_repeated() {
            return None;
        }
        let is_cached = names.is_cached && !reading.recurrence.is_method();
        if is_cached || callers.private && data_parameters(reading).is_empty() {
            return Some(Self::Beside);
        }
        let (variable, parameter) = (Self::variable(reading, names), names.fresh("filled"));
        let mut insertions = Vec::new();
        for site in callers.all_sites() {
            let Some(start) = steady_statement(reading, site) else {
                continue;
            };
            let call = reading.program.sources.text(site.span);
            let inside = call[..call.len() - 1].trim_end();
            let comma = if inside.ends_with([',', '(']) {
                ""
            } else {
                ", "
            };
            let indent = super::splice::indent_at(reading.program.sources, start);
            let line = (start.start, format!("{variable} = {{}}\n{indent}"));
            insertions.extend((!insertions.contains(&line)).then_some(line));
            let argument = format!("{comma}{parameter}={variable}");
            insertions.push((site.span.start + inside.len() as u32, argument));
        }
        (!insertions.is_empty()).then_some(Self::Passed(insertions))
    }

    fn variable(reading: &Reading, names: &Names) -> String {
        names.fresh(&format!("{}_filled", reading.name()))
    }

    /// Prints the start of the function, and gives the dict in which things are kept.
    pub fn open_function(&self, code: &mut Code, names: &Names) -> Sym {
        const REASON: &str = "# The caller asks many times, so what has been filled is kept.";
        if let Self::Beside = self {
            let variable = Self::variable(names.reading, names);
            code.line(format!("{variable} = {{}}  {REASON}"));
            code.gap();
            names.definition.open(code, None);
            return Sym::name(&variable);
        }
        let parameter = names.fresh("filled");
        names.definition.open(code, Some(&parameter));
        code.open(format!("if {parameter} is None"));
        code.line(format!("{parameter} = {{}}  {REASON}"));
        code.close();
        Sym::name(&parameter)
    }

    /// The parameters outside the state that tell one kept table from another.
    pub fn key_data(&self, reading: &Reading) -> Vec<Sym> {
        match self {
            Self::Beside => data_parameters(reading),
            Self::Passed(_) => Vec::new(),
        }
    }
}

fn data_parameters(reading: &Reading) -> Vec<Sym> {
    let mut parameters = reading.recurrence.parameters();
    parameters
        .retain(|p| !reading.state.contains(p) && !reading.recurrence.hidden.contains(&p.slot()));
    parameters
}

/// The outermost statement around a call during which the recurrence's data stays the same.
fn steady_statement(reading: &Reading, site: &Site) -> Option<Span> {
    let mut around: Vec<&Stmt> = Vec::new();
    let mut data = Vec::new();
    for (slot, arg) in site.args.iter().enumerate() {
        if !reading
            .state
            .iter()
            .any(|parameter| parameter.slot() == slot)
        {
            let names = arg
                .parts()
                .filter(|part| matches!(part.head, Head::Name(_) | Head::Local(..)));
            data.extend(names.map(Sym::to_string));
        }
    }
    Node::Function(reading.program.file).walk(&mut |node| {
        match node {
            Node::Stmt(stmt) if stmt.span.contains(site.span) => around.push(stmt),
            Node::Function(function)
                if function.span.contains(site.span)
                    && function.kind != FunctionKind::Generator =>
            {
                around.clear()
            }
            Node::Function(function) if function.kind == FunctionKind::Def => {
                node.walk(&mut |node| {
                    if let Node::Expr(expr) = node
                        && let ExprKind::Name(variable) = &expr.kind
                        && matches!(variable.place, Place::Global(_) | Place::Free(_))
                    {
                        data.push(variable.name.to_string());
                    }
                    true
                })
            }
            _ => {}
        }
        true
    });
    let is_rewritten = |r: &crate::equation::Recurrence| r.function.span.contains(site.span);
    let is_steady = |stmt: &&&Stmt| {
        let changed = assigned(std::slice::from_ref(**stmt));
        let line = reading.program.sources.locate(stmt.span);
        let starts_line = line.line_text[..line.highlight.start].trim().is_empty();
        starts_line
            && !calls_for_effect(stmt)
            && !changed.iter().any(|v| data.contains(&v.name.to_string()))
    };
    let found = around.iter().find(is_steady).map(|stmt| stmt.span);
    found.filter(|_| !reading.program.recurrences.iter().any(is_rewritten))
}

/// Whether a statement calls a function other than `print` and drops the result.
fn calls_for_effect(stmt: &Stmt) -> bool {
    let mut found = false;
    Node::Stmt(stmt).walk(&mut |node| {
        if let Node::Stmt(Stmt {
            kind: StmtKind::Expr(expr),
            ..
        }) = node
            && let ExprKind::Call(call) = &expr.kind
        {
            found |= match &call.callee.kind {
                ExprKind::Name(function) => &*function.name != "print",
                ExprKind::Attribute(object, _) => !matches!(object.kind, ExprKind::Name(_)),
                _ => true,
            };
        }
        true
    });
    found
}
