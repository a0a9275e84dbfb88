//! Statements and assignment targets.

use ruff_python_ast as ast;

use super::expr::binary_op;
use super::scope::ScopeKind;
use super::{Converter, Result, Role};
use crate::{
    Branch, Error, Handler, Import, Intrinsic, Span, Stmt, StmtKind, Target, TargetKind, Try,
};

/// CPython's limit on loops within loops.
const MAX_LOOPS: usize = 20;

impl Converter<'_> {
    pub(super) fn block(&mut self, body: &[ast::Stmt]) -> Result<Vec<Stmt>> {
        let mut block = Vec::with_capacity(body.len());
        for stmt in body {
            let span = self.span(stmt);
            match stmt {
                ast::Stmt::Import(import) => self.import(import, &mut block)?,
                ast::Stmt::ImportFrom(import) => self.import_from(import, &mut block)?,
                ast::Stmt::Match(stmt) => {
                    self.nested(1, span, |this| this.match_cases(stmt, &mut block))?
                }
                _ => {
                    let kind = self.nested(1, span, |this| this.stmt(stmt, span))?;
                    block.extend(kind.map(|kind| Stmt { kind, span }));
                }
            }
        }
        Ok(block)
    }

    fn stmt(&mut self, stmt: &ast::Stmt, span: Span) -> Result<Option<StmtKind>> {
        use ast::Stmt as S;
        let invalid = |message| Err(Error::invalid(message, span));
        let unsupported = |construct| Err(Error::unsupported(construct, span));
        Ok(Some(match stmt {
            S::Pass(_) | S::Import(_) | S::ImportFrom(_) | S::Match(_) => return Ok(None),
            S::Global(global) => return self.declare_all("global", &global.names),
            S::Nonlocal(nonlocal) => return self.declare_all("nonlocal", &nonlocal.names),
            S::AnnAssign(assign) => return self.annotated(assign),
            S::Expr(stmt)
                if self.role == Role::Example && self.scope().kind() == ScopeKind::TopLevel =>
            {
                let value = self.expr(&stmt.value)?;
                StmtKind::Expr(self.intrinsic(Intrinsic::Display, vec![value], span))
            }
            S::Expr(stmt) if stmt.value.is_ellipsis_literal_expr() => return Ok(None),
            S::Expr(stmt) => StmtKind::Expr(self.expr(&stmt.value)?),
            S::Assign(assign) => {
                let value = self.expr(&assign.value)?;
                StmtKind::Assign(self.targets(&assign.targets)?, value)
            }
            S::AugAssign(assign) => {
                let target = self.target(&assign.target)?;
                StmtKind::AugAssign(target, binary_op(assign.op), self.expr(&assign.value)?)
            }
            S::Delete(delete) => StmtKind::Delete(flatten(self.targets(&delete.targets)?)),
            S::Return(_) if self.scope().kind() != ScopeKind::Function => {
                return invalid("'return' outside function");
            }
            S::Return(stmt) => StmtKind::Return(self.optional(stmt.value.as_deref())?),
            S::If(stmt) => self.conditional(stmt)?,
            S::While(stmt) => StmtKind::While {
                test: self.expr(&stmt.test)?,
                body: self.loop_body(&stmt.body, span)?,
                otherwise: self.block(&stmt.orelse)?,
            },
            S::For(stmt) if stmt.is_async => return unsupported("`async for`"),
            S::For(stmt) => StmtKind::For {
                iterable: self.read_only(&stmt.iter)?,
                target: self.target(&stmt.target)?,
                body: self.loop_body(&stmt.body, span)?,
                otherwise: self.block(&stmt.orelse)?,
            },
            S::Break(_) if self.frame().loops == 0 => return invalid("'break' outside loop"),
            S::Continue(_) if self.frame().loops == 0 => {
                return invalid("'continue' not properly in loop");
            }
            S::Break(_) => StmtKind::Break,
            S::Continue(_) => StmtKind::Continue,
            S::FunctionDef(def) => self.def(def)?,
            S::ClassDef(class) => self.class(class)?,
            S::Try(stmt) if stmt.is_star => return unsupported("`except*`"),
            S::Try(stmt) => self.attempt(stmt)?,
            S::Raise(stmt) => StmtKind::Raise(
                self.optional(stmt.exc.as_deref())?,
                self.optional(stmt.cause.as_deref())?,
            ),
            S::Assert(stmt) => {
                StmtKind::Assert(self.expr(&stmt.test)?, self.optional(stmt.msg.as_deref())?)
            }
            S::With(stmt) => self.refused_when_reached(stmt)?,
            S::TypeAlias(_) | S::IpyEscapeCommand(_) => return invalid("invalid syntax"),
        }))
    }

    /// `with`, whose parts never run. They are still checked, and still bind their names.
    fn refused_when_reached(&mut self, stmt: &ast::StmtWith) -> Result<StmtKind> {
        for item in &stmt.items {
            self.expr(&item.context_expr)?;
            item.optional_vars
                .as_deref()
                .map(|target| self.target(target))
                .transpose()?;
        }
        self.block(&stmt.body)?;
        let span = stmt
            .items
            .first()
            .map_or(self.span(stmt), |item| self.span(item));
        Ok(StmtKind::Expr(self.intrinsic(
            Intrinsic::With,
            Vec::new(),
            span,
        )))
    }

    fn declare_all(
        &mut self,
        keyword: &str,
        names: &[ast::Identifier],
    ) -> Result<Option<StmtKind>> {
        for name in names {
            if self.scope().kind() == ScopeKind::Class {
                return Err(Error::unsupported(
                    format!("`{keyword}` in a class body"),
                    self.span(name),
                ));
            }
            self.declare(keyword, name, self.span(name))?;
        }
        Ok(None)
    }

    /// `target: annotation = value`. Without a value it still makes a name local to a function.
    fn annotated(&mut self, assign: &ast::StmtAnnAssign) -> Result<Option<StmtKind>> {
        let value = self.optional(assign.value.as_deref())?;
        if value.is_none() && self.scope().kind() != ScopeKind::Function {
            return Ok(None);
        }
        let target = self.target(&assign.target)?;
        Ok(value.map(|value| StmtKind::Assign(vec![target], value)))
    }

    fn conditional(&mut self, stmt: &ast::StmtIf) -> Result<StmtKind> {
        let mut branches = vec![self.branch(&stmt.test, &stmt.body)?];
        let mut otherwise = Vec::new();
        for clause in &stmt.elif_else_clauses {
            match &clause.test {
                Some(test) => branches.push(self.branch(test, &clause.body)?),
                None => otherwise = self.block(&clause.body)?,
            }
        }
        // Whoever reads the tree may treat each `elif` as one more level.
        self.nested(branches.len(), self.span(stmt), |_| Ok(()))?;
        Ok(StmtKind::If(branches, otherwise))
    }

    fn branch(&mut self, test: &ast::Expr, body: &[ast::Stmt]) -> Result<Branch> {
        Ok(Branch {
            test: self.expr(test)?,
            body: self.block(body)?,
        })
    }

    fn loop_body(&mut self, body: &[ast::Stmt], span: Span) -> Result<Vec<Stmt>> {
        if self.frame().loops == MAX_LOOPS {
            return Err(Error::invalid("too many statically nested blocks", span));
        }
        self.frame().loops += 1;
        let body = self.block(body)?;
        self.frame().loops -= 1;
        Ok(body)
    }

    fn attempt(&mut self, stmt: &ast::StmtTry) -> Result<StmtKind> {
        let body = self.block(&stmt.body)?;
        let mut handlers = Vec::new();
        for ast::ExceptHandler::ExceptHandler(handler) in &stmt.handlers {
            if handler.type_.is_none() && handlers.len() + 1 < stmt.handlers.len() {
                return Err(Error::invalid(
                    "default 'except:' must be last",
                    self.span(handler),
                ));
            }
            let class = self.optional(handler.type_.as_deref())?;
            let variable = handler
                .name
                .as_ref()
                .map(|name| self.bind(name, self.span(name)));
            let variable = variable.transpose()?;
            handlers.push(Handler {
                class,
                variable,
                body: self.block(&handler.body)?,
            });
        }
        let (otherwise, finally) = (self.block(&stmt.orelse)?, self.block(&stmt.finalbody)?);
        Ok(StmtKind::Try(Box::new(Try {
            body,
            handlers,
            otherwise,
            finally,
        })))
    }

    fn import(&mut self, import: &ast::StmtImport, block: &mut Vec<Stmt>) -> Result<()> {
        for alias in &import.names {
            let span = self.span(alias);
            // `import a.b` binds `a`, and so imports it too.
            let package = alias.name.split('.').next().unwrap_or_default();
            let (module, bound) = match &alias.asname {
                Some(name) => (alias.name.as_str(), name.as_str()),
                None => (package, package),
            };
            let import = Import::Module(self.globals.intern(module), self.bind(bound, span)?);
            block.push(Stmt {
                kind: StmtKind::Import(import),
                span,
            });
        }
        Ok(())
    }

    fn import_from(&mut self, import: &ast::StmtImportFrom, block: &mut Vec<Stmt>) -> Result<()> {
        let span = self.span(import);
        let module = match &import.module {
            Some(module) if import.level == 0 => self.globals.intern(module),
            _ => return Err(Error::unsupported("a relative import", span)),
        };
        for alias in &import.names {
            let import = match (&*module, alias.name.as_str()) {
                ("__future__", _) => continue,
                (_, "*") if self.scope().kind() == ScopeKind::TopLevel => {
                    Import::All(module.clone())
                }
                (_, "*") => {
                    return Err(Error::invalid(
                        "import * only allowed at module level",
                        span,
                    ));
                }
                (_, member) => {
                    let variable = self.bind(alias.asname.as_ref().unwrap_or(&alias.name), span)?;
                    Import::Member(module.clone(), self.globals.intern(member), variable)
                }
            };
            block.push(Stmt {
                kind: StmtKind::Import(import),
                span,
            });
        }
        Ok(())
    }

    fn targets(&mut self, targets: &[ast::Expr]) -> Result<Vec<Target>> {
        targets.iter().map(|target| self.target(target)).collect()
    }

    pub(super) fn target(&mut self, target: &ast::Expr) -> Result<Target> {
        let span = self.span(target);
        let kind = self.nested(1, span, |this| match target {
            ast::Expr::Name(name) => Ok(TargetKind::Name(this.bind(&name.id, span)?)),
            ast::Expr::Attribute(e) => Ok(TargetKind::Attribute(
                this.boxed(&e.value)?,
                this.name(&e.attr),
            )),
            ast::Expr::Subscript(e) => Ok(TargetKind::Subscript(
                this.boxed(&e.value)?,
                this.index(&e.slice)?,
            )),
            ast::Expr::Tuple(tuple) => this.unpack(&tuple.elts, span),
            ast::Expr::List(list) => this.unpack(&list.elts, span),
            ast::Expr::Starred(_) => Err(Error::invalid(
                "starred assignment target must be in a list or tuple",
                span,
            )),
            _ => Err(Error::invalid("cannot assign to expression", span)),
        })?;
        Ok(Target { kind, span })
    }

    fn unpack(&mut self, items: &[ast::Expr], span: Span) -> Result<TargetKind> {
        let (mut targets, mut star) = (Vec::new(), None);
        for (position, item) in items.iter().enumerate() {
            targets.push(match item {
                ast::Expr::Starred(_) if star.replace(position).is_some() => {
                    return Err(Error::invalid(
                        "multiple starred expressions in assignment",
                        span,
                    ));
                }
                ast::Expr::Starred(starred) => self.target(&starred.value)?,
                _ => self.target(item)?,
            });
        }
        Ok(TargetKind::Unpack(targets, star))
    }
}

/// `del (a, b), c` is `del a, b, c`.
fn flatten(targets: Vec<Target>) -> Vec<Target> {
    let leaves = targets.into_iter().flat_map(|target| match target.kind {
        TargetKind::Unpack(inner, _) => flatten(inner),
        _ => vec![target],
    });
    leaves.collect()
}
