//! Comprehensions and generator expressions.

use ruff_python_ast as ast;

use super::scope::ScopeKind;
use super::{Converter, Result};
use crate::{
    Argument, Branch, Call, Clause, Collection, Comprehension, Error, Expr, ExprKind, FunctionKind,
    Parameter, Place, Reducer, Reduction, Span, Stmt, StmtKind,
};

const REDUCERS: [Reducer; 5] = [
    Reducer::Sum,
    Reducer::Min,
    Reducer::Max,
    Reducer::Any,
    Reducer::All,
];

/// The parameter of a generator expression's function. No program can spell it.
const ITERATOR: &str = ".0";

impl Converter<'_> {
    /// A comprehension that runs in the enclosing frame.
    pub(super) fn collect(
        &mut self,
        collection: Collection,
        clauses: &[ast::Comprehension],
        key: Option<&ast::Expr>,
        element: &ast::Expr,
        span: Span,
    ) -> Result<ExprKind> {
        let items = self.inline(clauses, key, element, span)?;
        Ok(ExprKind::Comprehension(collection, Box::new(items)))
    }

    fn inline(
        &mut self,
        clauses: &[ast::Comprehension],
        key: Option<&ast::Expr>,
        element: &ast::Expr,
        span: Span,
    ) -> Result<Comprehension> {
        let outermost = self.iterable(&clauses[0])?;
        self.enter_scope(ScopeKind::Comprehension, span);
        let mut items = self.loops(outermost, clauses, key, element)?;
        let cells = self
            .scope()
            .places
            .values()
            .filter_map(|place| match place {
                Place::Cell(cell) => Some(*cell),
                _ => None,
            });
        items.fresh_cells = cells.collect();
        self.scopes.pop();
        Ok(items)
    }

    fn iterable(&mut self, clause: &ast::Comprehension) -> Result<Expr> {
        if clause.is_async {
            return Err(Error::unsupported("`async for`", self.span(clause)));
        }
        self.iterables += 1;
        let iterable = self.read_only(&clause.iter);
        self.iterables -= 1;
        iterable
    }

    /// Everything but the outermost iterable, which belongs to the enclosing scope.
    fn loops(
        &mut self,
        outermost: Expr,
        written: &[ast::Comprehension],
        key: Option<&ast::Expr>,
        element: &ast::Expr,
    ) -> Result<Comprehension> {
        let levels = written.iter().map(|clause| 1 + clause.ifs.len()).sum();
        self.nested(levels, outermost.span, |this| {
            let mut outermost = Some(outermost);
            let mut clauses = Vec::new();
            for clause in written {
                clauses.push(Clause {
                    iterable: outermost.take().map_or_else(|| this.iterable(clause), Ok)?,
                    target: this.target(&clause.target)?,
                    conditions: this.exprs(&clause.ifs)?,
                });
            }
            let (key, element) = (this.optional(key)?, this.expr(element)?);
            Ok(Comprehension {
                clauses,
                key,
                element,
                fresh_cells: Vec::new(),
            })
        })
    }

    /// A generator expression that may outlive the statement, as a function of its own.
    pub(super) fn generator(&mut self, generator: &ast::ExprGenerator) -> Result<ExprKind> {
        let span = self.span(generator);
        let outermost = self.iterable(&generator.generators[0])?;
        self.enter_frame(FunctionKind::Generator, "<genexpr>", span);
        self.enter_scope(ScopeKind::Comprehension, span);
        let (name, _) = self.bind_parameter(ITERATOR, span)?;
        let function = &mut self.frame().function;
        function.is_generator = true;
        function.parameters.positional.push(Parameter {
            name,
            span,
            default: None,
        });
        let iterator = Expr {
            kind: ExprKind::Name(self.read(ITERATOR)),
            span: outermost.span,
        };
        let items = self.loops(iterator, &generator.generators, None, &generator.elt)?;
        let function = self.leave_frame(as_statements(items, span));
        Ok(ExprKind::Generator(function, Box::new(outermost)))
    }

    /// A call of a builtin that uses up a generator expression at once, which therefore needs no
    /// frame of its own.
    pub(super) fn consumed_generator(&mut self, call: &ast::ExprCall) -> Result<Option<ExprKind>> {
        let (ast::Expr::Name(callee), [ast::Expr::Generator(generator), rest @ ..]) =
            (&*call.func, &*call.arguments.args)
        else {
            return Ok(None);
        };
        let (name, span) = (callee.id.as_str(), self.span(generator));
        let (clauses, element) = (&generator.generators, &generator.elt);
        let is = |keyword: &ast::Keyword, name| keyword.arg.as_deref() == Some(name);
        let initial = match (name, rest, &*call.arguments.keywords) {
            (_, [], []) => None,
            ("sum", [start], []) if !start.is_starred_expr() => Some(start),
            ("sum", [], [start]) if is(start, "start") => Some(&start.value),
            ("min" | "max", [], [default]) if is(default, "default") => Some(&default.value),
            _ => return Ok(None),
        };
        if let Some(reducer) = REDUCERS.into_iter().find(|reducer| reducer.name() == name)
            && self.is_builtin(name)
        {
            let items = self.inline(clauses, None, element, span)?;
            let initial = self.optional(initial)?;
            return Ok(Some(ExprKind::Reduce(Box::new(Reduction {
                reducer,
                items,
                initial,
            }))));
        }
        if name == "set" && self.is_builtin(name) {
            let set = self.collect(Collection::Set, clauses, None, element, span);
            return set.map(Some);
        } else if !["list", "tuple", "sorted", "frozenset"].contains(&name)
            || !self.is_builtin(name)
        {
            return Ok(None);
        }
        let callee = self.expr(&call.func)?;
        let kind = self.collect(Collection::List, clauses, None, element, span)?;
        let arguments = vec![Argument::Positional(Expr { kind, span })];
        Ok(Some(ExprKind::Call(Box::new(Call { callee, arguments }))))
    }
}

/// Nested `for` and `if` statements that yield each element.
fn as_statements(items: Comprehension, span: Span) -> Vec<Stmt> {
    let only = |kind| vec![Stmt { kind, span }];
    let yielded = Expr {
        span: items.element.span,
        kind: ExprKind::Yield(Some(Box::new(items.element))),
    };
    let mut body = only(StmtKind::Expr(yielded));
    for Clause {
        target,
        iterable,
        conditions,
    } in items.clauses.into_iter().rev()
    {
        for test in conditions.into_iter().rev() {
            body = only(StmtKind::If(vec![Branch { test, body }], Vec::new()));
        }
        body = only(StmtKind::For {
            target,
            iterable,
            body,
            otherwise: Vec::new(),
        });
    }
    body
}
