//! Expressions.

use ruff_python_ast as ast;
use rustc_hash::FxHashSet;

use super::literal::negated;
use super::scope::{CLASS_CELL, ScopeKind};
use super::{Converter, Pass, Result};
use crate::expr::PROBES;
use crate::{
    Argument, BinaryOp, BoolOp, Call, Collection, CompareOp, Constant, DictItem, Error, Expr,
    ExprKind, FunctionKind, Place, Span, UNFOLDED_SET_ITEMS, UnaryOp,
};

impl Converter<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let span = self.span(expr);
        let kind = self.nested(1, span, |this| this.expr_kind(expr, span))?;
        Ok(Expr { kind, span })
    }

    pub(super) fn boxed(&mut self, expr: &ast::Expr) -> Result<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    pub(super) fn optional(&mut self, expr: Option<&ast::Expr>) -> Result<Option<Expr>> {
        expr.map(|expr| self.expr(expr)).transpose()
    }

    pub(super) fn exprs(&mut self, exprs: &[ast::Expr]) -> Result<Vec<Expr>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr_kind(&mut self, expr: &ast::Expr, span: Span) -> Result<ExprKind> {
        use ast::Expr as E;
        Ok(match expr {
            E::NoneLiteral(_) => ExprKind::Constant(Constant::None),
            E::EllipsisLiteral(_) => ExprKind::Constant(Constant::Ellipsis),
            E::BooleanLiteral(e) => ExprKind::Constant(Constant::Bool(e.value)),
            E::NumberLiteral(e) => ExprKind::Constant(self.number(e)?),
            E::StringLiteral(e) => {
                ExprKind::Constant(Constant::Str(self.string(e.value.to_str(), span)?))
            }
            E::BytesLiteral(e) => ExprKind::Constant(Constant::Bytes(e.value.bytes().collect())),
            E::FString(e) => ExprKind::Format(self.f_string(e)?),
            E::Name(e) if PROBES.contains(&&*e.id) && self.is_builtin(&e.id) => {
                return Err(Error::unsupported(
                    format!("`{}` without a literal name", e.id),
                    span,
                ));
            }
            E::Name(e) => {
                let variable = self.read(&e.id);
                self.globals.compares_identity |=
                    e.id == "id" && matches!(variable.place, Place::Global(_));
                ExprKind::Name(variable)
            }
            E::UnaryOp(e) => self.unary(e)?,
            E::BinOp(e) => {
                ExprKind::Binary(binary_op(e.op), self.boxed(&e.left)?, self.boxed(&e.right)?)
            }
            E::BoolOp(e) => {
                let op = if e.op.is_and() {
                    BoolOp::And
                } else {
                    BoolOp::Or
                };
                ExprKind::Bool(op, self.exprs(&e.values)?)
            }
            E::Compare(e) => self.comparison(e)?,
            E::If(e) => ExprKind::If {
                test: self.boxed(&e.test)?,
                then: self.boxed(&e.body)?,
                otherwise: self.boxed(&e.orelse)?,
            },
            E::Named(e) => self.named(e, span)?,
            E::Call(e) => self.call(e, span)?,
            E::Attribute(e) => ExprKind::Attribute(self.boxed(&e.value)?, self.name(&e.attr)),
            E::Subscript(e) => ExprKind::Subscript(self.boxed(&e.value)?, self.index(&e.slice)?),
            E::Tuple(e) => ExprKind::Tuple(self.elements(&e.elts)?),
            E::List(e) => ExprKind::List(self.elements(&e.elts)?),
            E::Set(e) => {
                let mut items = self.elements(&e.elts)?;
                if items.len() > UNFOLDED_SET_ITEMS {
                    self.share_constants(&mut items);
                }
                ExprKind::Set(items)
            }
            E::Dict(e) => ExprKind::Dict(self.dict_items(&e.items)?),
            E::ListComp(e) => self.collect(Collection::List, &e.generators, None, &e.elt, span)?,
            E::SetComp(e) => self.collect(Collection::Set, &e.generators, None, &e.elt, span)?,
            E::DictComp(e) => self.collect(
                Collection::Dict,
                &e.generators,
                e.key.as_deref(),
                &e.value,
                span,
            )?,
            E::Generator(e) => self.generator(e)?,
            E::Lambda(e) => ExprKind::Lambda(self.lambda(e)?),
            E::Yield(e) => {
                self.note_yield(span)?;
                ExprKind::Yield(self.optional(e.value.as_deref())?.map(Box::new))
            }
            E::YieldFrom(e) => {
                self.note_yield(span)?;
                ExprKind::YieldFrom(self.boxed(&e.value)?)
            }
            E::Await(_) => return Err(Error::unsupported("`await`", span)),
            E::Slice(_) => self.index(expr)?.kind,
            E::Starred(_) => return Err(Error::invalid("can't use starred expression here", span)),
            E::TString(_) | E::IpyEscapeCommand(_) => {
                return Err(Error::invalid("invalid syntax", span));
            }
        })
    }

    fn comparison(&mut self, comparison: &ast::ExprCompare) -> Result<ExprKind> {
        let first = self.boxed(&comparison.left)?;
        let (mut links, mut left) = (Vec::new(), &*comparison.left);
        for (op, right) in comparison.ops.iter().zip(&comparison.comparators) {
            let op = compare_op(*op);
            self.globals.compares_identity |= matches!(op, CompareOp::Is | CompareOp::IsNot)
                && !left.is_literal_expr()
                && !right.is_literal_expr();
            links.push(match op {
                CompareOp::In | CompareOp::NotIn => (op, self.read_only(right)?),
                _ => (op, self.expr(right)?),
            });
            left = right;
        }
        Ok(ExprKind::Compare(first, links))
    }

    /// An expression that is only iterated or searched, where CPython folds a set of any size.
    pub(super) fn read_only(&mut self, written: &ast::Expr) -> Result<Expr> {
        let mut expr = self.expr(written)?;
        if let ExprKind::Set(items) = &mut expr.kind {
            self.share_constants(items);
        }
        Ok(expr)
    }

    /// CPython keeps one frozenset for all the equal displays of constants in a text. So the items
    /// of each are put in the order of the first, on which the order of the set may depend.
    fn share_constants(&mut self, items: &mut [Expr]) {
        let Some(spellings) = items.iter().map(Expr::folded).collect::<Option<Vec<_>>>() else {
            return;
        };
        let first = self
            .constant_sets
            .entry(spellings.iter().cloned().collect());
        // Of a repeated item, the first counts.
        let positions = spellings.into_iter().map(Some).enumerate().rev();
        let first = first.or_insert_with(|| positions.map(|(at, item)| (item, at)).collect());
        items.sort_by_cached_key(|item| first.get(&item.folded()).copied());
    }

    fn unary(&mut self, unary: &ast::ExprUnaryOp) -> Result<ExprKind> {
        let operand = self.boxed(&unary.operand)?;
        let op = match unary.op {
            ast::UnaryOp::USub => UnaryOp::Neg,
            ast::UnaryOp::UAdd => UnaryOp::Pos,
            ast::UnaryOp::Invert => UnaryOp::Invert,
            ast::UnaryOp::Not => UnaryOp::Not,
        };
        if let (UnaryOp::Neg, ExprKind::Constant(constant)) = (op, &operand.kind)
            && let Some(constant) = negated(constant)
        {
            return Ok(ExprKind::Constant(constant));
        }
        Ok(ExprKind::Unary(op, operand))
    }

    fn named(&mut self, named: &ast::ExprNamed, span: Span) -> Result<ExprKind> {
        let Some(target) = named.target.as_name_expr() else {
            return Err(Error::invalid("only a name can be assigned with :=", span));
        };
        let value = self.boxed(&named.value)?;
        Ok(ExprKind::Named(self.bind_named(&target.id, span)?, value))
    }

    pub(super) fn index(&mut self, index: &ast::Expr) -> Result<Box<Expr>> {
        let ast::Expr::Slice(slice) = index else {
            return self.boxed(index);
        };
        let mut bound =
            |e: &Option<Box<ast::Expr>>| e.as_deref().map(|e| self.boxed(e)).transpose();
        let (lower, upper, step) = (
            bound(&slice.lower)?,
            bound(&slice.upper)?,
            bound(&slice.step)?,
        );
        let kind = ExprKind::Slice { lower, upper, step };
        Ok(Box::new(Expr {
            kind,
            span: self.span(slice),
        }))
    }

    fn elements(&mut self, items: &[ast::Expr]) -> Result<Vec<Expr>> {
        let element = |item: &ast::Expr| match item {
            ast::Expr::Starred(starred) => Ok(Expr {
                kind: ExprKind::Starred(self.boxed(&starred.value)?),
                span: self.span(starred),
            }),
            _ => self.expr(item),
        };
        items.iter().map(element).collect()
    }

    fn dict_items(&mut self, items: &[ast::DictItem]) -> Result<Vec<DictItem>> {
        let item = |item: &ast::DictItem| {
            Ok(DictItem {
                key: self.optional(item.key.as_ref())?,
                value: self.expr(&item.value)?,
            })
        };
        items.iter().map(item).collect()
    }

    fn note_yield(&mut self, span: Span) -> Result<()> {
        match self.scope().kind() {
            ScopeKind::Function => self.frame().function.is_generator = true,
            ScopeKind::Comprehension => {
                return Err(Error::invalid("'yield' inside comprehension", span));
            }
            _ => return Err(Error::invalid("'yield' outside function", span)),
        }
        Ok(())
    }

    fn call(&mut self, call: &ast::ExprCall, span: Span) -> Result<ExprKind> {
        if let Some(consumed) = self.consumed_generator(call)? {
            return Ok(consumed);
        }
        let callee = match (&*call.func, &*call.arguments.args) {
            (ast::Expr::Name(name), [object, ast::Expr::StringLiteral(_), ..])
                if !object.is_starred_expr() =>
            {
                Expr {
                    kind: ExprKind::Name(self.read(&name.id)),
                    span: self.span(name),
                }
            }
            (callee, _) => self.expr(callee)?,
        };
        let mut arguments = self.arguments(&call.arguments)?;
        if arguments.is_empty()
            && call
                .func
                .as_name_expr()
                .is_some_and(|name| name.id == "super")
        {
            arguments = self.super_arguments(span);
        }
        Ok(ExprKind::Call(Box::new(Call { callee, arguments })))
    }

    fn arguments(&mut self, list: &ast::Arguments) -> Result<Vec<Argument>> {
        let mut arguments = Vec::with_capacity(list.len());
        for argument in &list.args {
            arguments.push(match argument {
                ast::Expr::Starred(starred) => Argument::Starred(self.expr(&starred.value)?),
                _ => Argument::Positional(self.expr(argument)?),
            });
        }
        let mut seen = FxHashSet::default();
        for keyword in &list.keywords {
            let value = self.expr(&keyword.value)?;
            // Passing `**kwargs` on adds no keyword to those that are written elsewhere.
            let own = self.frame().function.parameters.keywords.map(Place::Local);
            let is_own = matches!(&value.kind, ExprKind::Name(dict) if Some(dict.place) == own);
            if self.pass == Pass::Final && (keyword.arg.is_some() || !is_own) {
                let name = keyword.arg.as_ref().map(|name| self.globals.intern(name));
                self.globals.keywords.insert(name);
            }
            arguments.push(match &keyword.arg {
                Some(name) if !seen.insert(name.as_str()) => {
                    let message = format!("keyword argument repeated: {name}");
                    return Err(Error::invalid(message, self.span(keyword)));
                }
                Some(name) => Argument::Keyword(self.globals.intern(name), value),
                None => Argument::Keywords(value),
            });
        }
        Ok(arguments)
    }

    /// What a bare `super()` leaves out: the enclosing class and the first parameter.
    fn super_arguments(&mut self, span: Span) -> Vec<Argument> {
        let in_class = self
            .frames
            .iter()
            .any(|frame| frame.function.kind == FunctionKind::Class);
        let receiver = self
            .frame()
            .function
            .parameters
            .positional
            .first()
            .map(|p| p.name.clone());
        let Some(receiver) = receiver.filter(|_| in_class) else {
            return Vec::new();
        };
        let argument = |name| {
            Argument::Positional(Expr {
                kind: ExprKind::Name(self.read(name)),
                span,
            })
        };
        [CLASS_CELL, &receiver].map(argument).into()
    }
}

pub(super) fn binary_op(op: ast::Operator) -> BinaryOp {
    match op {
        ast::Operator::Add => BinaryOp::Add,
        ast::Operator::Sub => BinaryOp::Sub,
        ast::Operator::Mult => BinaryOp::Mul,
        ast::Operator::MatMult => BinaryOp::MatMul,
        ast::Operator::Div => BinaryOp::Div,
        ast::Operator::Mod => BinaryOp::Mod,
        ast::Operator::Pow => BinaryOp::Pow,
        ast::Operator::LShift => BinaryOp::Shl,
        ast::Operator::RShift => BinaryOp::Shr,
        ast::Operator::BitOr => BinaryOp::BitOr,
        ast::Operator::BitXor => BinaryOp::BitXor,
        ast::Operator::BitAnd => BinaryOp::BitAnd,
        ast::Operator::FloorDiv => BinaryOp::FloorDiv,
    }
}

fn compare_op(op: ast::CmpOp) -> CompareOp {
    match op {
        ast::CmpOp::Eq => CompareOp::Eq,
        ast::CmpOp::NotEq => CompareOp::Ne,
        ast::CmpOp::Lt => CompareOp::Lt,
        ast::CmpOp::LtE => CompareOp::Le,
        ast::CmpOp::Gt => CompareOp::Gt,
        ast::CmpOp::GtE => CompareOp::Ge,
        ast::CmpOp::Is => CompareOp::Is,
        ast::CmpOp::IsNot => CompareOp::IsNot,
        ast::CmpOp::In => CompareOp::In,
        ast::CmpOp::NotIn => CompareOp::NotIn,
    }
}
