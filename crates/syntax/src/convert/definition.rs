//! Functions, lambdas and classes.

use std::sync::Arc;

use ruff_python_ast as ast;

use super::scope::{CLASS_CELL, ScopeKind};
use super::{Converter, Result};
use crate::{Class, Error, Expr, Function, FunctionKind, Parameter, Place, Span, Stmt, StmtKind};

impl Converter<'_> {
    pub(super) fn def(&mut self, def: &ast::StmtFunctionDef) -> Result<StmtKind> {
        let name_span = self.span(&def.name);
        if def.is_async {
            return Err(Error::unsupported("`async def`", name_span));
        }
        let decorators = self.decorators(&def.decorator_list)?;
        let mut span = self.span(def);
        if !decorators.is_empty() {
            span.start = self.keyword_before("def", name_span);
        }
        self.enter_function(FunctionKind::Def, &def.name, Some(&def.parameters), span)?;
        let body = self.documented_block(&def.body)?;
        let function = self.leave_frame(body);
        let variable = self.bind(&def.name, name_span)?;
        Ok(StmtKind::Def {
            variable,
            decorators,
            function,
        })
    }

    /// The start of the keyword that introduces a name. The parser only gives the decorators'.
    fn keyword_before(&self, keyword: &str, name: Span) -> u32 {
        let before = &self.text[..(name.start - self.whole.start) as usize];
        before
            .rfind(keyword)
            .map_or(name.start, |at| self.whole.start + at as u32)
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda) -> Result<Arc<Function>> {
        let (parameters, span) = (lambda.parameters.as_deref(), self.span(lambda));
        self.enter_function(FunctionKind::Lambda, "<lambda>", parameters, span)?;
        let body = self.returning(&lambda.body)?;
        Ok(self.leave_frame(vec![body]))
    }

    fn enter_function(
        &mut self,
        kind: FunctionKind,
        name: &str,
        signature: Option<&ast::Parameters>,
        span: Span,
    ) -> Result<()> {
        let named = || {
            signature
                .into_iter()
                .flat_map(|s| s.iter_non_variadic_params())
        };
        let defaults: Vec<_> = named()
            .map(|p| self.optional(p.default.as_deref()))
            .collect::<Result<_>>()?;
        self.enter_frame(kind, name, span);
        self.enter_scope(ScopeKind::Function, span);
        let Some(signature) = signature else {
            return Ok(());
        };
        let mut positional = Vec::new();
        for (parameter, default) in named().zip(defaults) {
            let span = self.span(parameter.name());
            let (name, _) = self.bind_parameter(parameter.name(), span)?;
            positional.push(Parameter {
                name,
                span,
                default,
            });
        }
        let rest = self.starred_parameter(signature.vararg.as_deref())?;
        let keywords = self.starred_parameter(signature.kwarg.as_deref())?;
        let positional_only = signature.posonlyargs.len();
        let keyword_only = positional.split_off(positional_only + signature.args.len());
        self.frame().function.parameters = crate::Parameters {
            positional,
            positional_only,
            keyword_only,
            rest,
            keywords,
        };
        Ok(())
    }

    fn starred_parameter(&mut self, parameter: Option<&ast::Parameter>) -> Result<Option<u32>> {
        let bound = parameter.map(|p| self.bind_parameter(&p.name, self.span(p)));
        Ok(bound.transpose()?.map(|(_, slot)| slot))
    }

    fn decorators(&mut self, list: &[ast::Decorator]) -> Result<Vec<Expr>> {
        list.iter()
            .map(|decorator| self.expr(&decorator.expression))
            .collect()
    }

    /// Converts the body of the innermost function, and records its docstring.
    pub(super) fn documented_block(&mut self, body: &[ast::Stmt]) -> Result<Vec<Stmt>> {
        if let [ast::Stmt::Expr(first), rest @ ..] = body
            && let ast::Expr::StringLiteral(text) = &*first.value
        {
            self.frame().function.docstring = Some((text.value.to_str().into(), self.span(text)));
            return self.block(rest);
        }
        self.block(body)
    }

    pub(super) fn class(&mut self, class: &ast::StmtClassDef) -> Result<StmtKind> {
        if let Some(keyword) = class.keywords().first() {
            return Err(Error::unsupported(
                "a keyword in a class header",
                self.span(keyword),
            ));
        }
        let decorators = self.decorators(&class.decorator_list)?;
        let bases = self.exprs(class.bases())?;
        let name_span = self.span(&class.name);
        let span = Span {
            start: self.keyword_before("class", name_span),
            ..self.span(class)
        };
        self.enter_frame(FunctionKind::Class, &class.name, span);
        self.enter_scope(ScopeKind::Class, span);
        let body = self.documented_block(&class.body)?;
        let annotated = class.body.iter().filter_map(|stmt| {
            let assign = stmt.as_ann_assign_stmt()?;
            let target = assign.target.as_name_expr()?;
            (!is_class_variable(&assign.annotation)).then(|| self.name(&target.id))
        });
        let annotated = annotated.collect();
        let (mut attributes, mut class_cell) = (Vec::new(), None);
        for (name, place) in &self.scope().places {
            match *place {
                Place::Cell(cell) if &**name == CLASS_CELL => class_cell = Some(cell),
                Place::Local(slot) => attributes.push((name.clone(), slot)),
                _ => {}
            }
        }
        attributes.sort_by_key(|&(_, slot)| slot);
        let body = self.leave_frame(body);
        let variable = self.bind(&class.name, name_span)?;
        let class = Class {
            variable,
            decorators,
            bases,
            body,
            attributes,
            annotated,
            class_cell,
        };
        Ok(StmtKind::Class(Box::new(class)))
    }
}

/// Whether an annotation is `ClassVar` or `typing.ClassVar`, with or without a subscript.
fn is_class_variable(annotation: &ast::Expr) -> bool {
    let generic = match annotation {
        ast::Expr::Subscript(subscript) => &*subscript.value,
        other => other,
    };
    match generic {
        ast::Expr::Name(name) => name.id.as_str() == "ClassVar",
        ast::Expr::Attribute(attribute) => attribute.attr.as_str() == "ClassVar",
        _ => false,
    }
}
