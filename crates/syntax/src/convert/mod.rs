//! From the parser's tree to ours.
//!
//! Where a name lives depends on text that comes after it, so the same conversion runs three times
//! over a text. The first pass learns what each scope binds, the second learns which variables are
//! captured, and the third builds the tree that is kept.

mod comprehension;
mod definition;
mod expr;
mod globals;
mod literal;
mod pattern;
mod scope;
mod stmt;

use std::collections::BTreeSet;
use std::sync::Arc;

use ruff_python_ast as ast;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

pub(crate) use globals::Globals;
pub use globals::Namespace;
use scope::{Facts, Frame, Scope, ScopeKey, ScopeKind};

use crate::{
    Argument, Call, Error, ErrorKind, Expr, ExprKind, Function, FunctionKind, Intrinsic,
    MAX_NESTING, Span, Stmt, StmtKind,
};

type Result<T> = std::result::Result<T, Error>;

/// What a text is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    File,
    Expression,
    Example,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    Bindings,
    Captures,
    Final,
}

struct Converter<'a> {
    pass: Pass,
    text: &'a str,
    whole: Span,
    globals: &'a mut Globals,
    facts: &'a mut FxHashMap<ScopeKey, Facts>,
    scopes: Vec<Scope>,
    frames: Vec<Frame>,
    depth: usize,
    /// How many iterables of comprehensions enclose the current expression.
    iterables: usize,
    /// For each set of constants, the position of each item in the first display of it.
    constant_sets: FxHashMap<BTreeSet<String>, FxHashMap<Option<String>, usize>>,
    role: Role,
}

/// Converts a whole text. `globals` is changed only if the text is accepted.
pub(crate) fn top_level(
    tree: &ast::Mod,
    role: Role,
    text: &str,
    whole: Span,
    globals: &mut Globals,
) -> Result<Arc<Function>> {
    let mut facts = FxHashMap::default();
    let mut run = |pass, globals: &mut Globals| {
        let mut converter = Converter {
            pass,
            text,
            whole,
            globals,
            facts: &mut facts,
            scopes: Vec::new(),
            frames: Vec::new(),
            depth: 0,
            iterables: 0,
            constant_sets: FxHashMap::default(),
            role,
        };
        converter.top_level(tree)
    };
    let mut first = globals.clone();
    run(Pass::Bindings, &mut first)?;
    let mut last = globals.clone().with_bindings_of(first);
    run(Pass::Captures, &mut last.clone())?;
    let function = run(Pass::Final, &mut last)?;
    *globals = last;
    Ok(function)
}

impl Converter<'_> {
    fn top_level(&mut self, tree: &ast::Mod) -> Result<Arc<Function>> {
        self.enter_frame(FunctionKind::TopLevel, "<module>", self.whole);
        self.enter_scope(ScopeKind::TopLevel, self.whole);
        let body = match tree {
            ast::Mod::Expression(tree) => vec![self.returning(&tree.body)?],
            ast::Mod::Module(tree) if self.role == Role::Example => self.block(&tree.body)?,
            ast::Mod::Module(tree) => self.documented_block(&tree.body)?,
        };
        Ok(self.leave_frame(body))
    }

    fn returning(&mut self, value: &ast::Expr) -> Result<Stmt> {
        let kind = StmtKind::Return(Some(self.expr(value)?));
        Ok(Stmt {
            kind,
            span: self.span(value),
        })
    }

    /// A call of one of the interpreter's own functions.
    fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: Vec<Expr>, span: Span) -> Expr {
        let callee = Expr {
            kind: ExprKind::Name(self.read(intrinsic.name())),
            span,
        };
        let arguments = arguments.into_iter().map(Argument::Positional).collect();
        let kind = ExprKind::Call(Box::new(Call { callee, arguments }));
        Expr { kind, span }
    }

    fn span(&self, node: impl Ranged) -> Span {
        self.whole.part(node.range())
    }

    /// Runs `convert` some levels further down the tree.
    fn nested<T>(
        &mut self,
        levels: usize,
        span: Span,
        convert: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.depth += levels;
        if self.depth > MAX_NESTING {
            return Err(Error {
                kind: ErrorKind::TooDeep(MAX_NESTING),
                span,
            });
        }
        let converted = convert(self);
        self.depth -= levels;
        converted
    }
}
