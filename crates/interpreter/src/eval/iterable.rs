//! The iterable of a loop that may be handed to the compiler partway through.
//!
//! An iterator such as `enumerate(zip(a, b))` hides its state. So the values that it is made of, its
//! *parts*, are kept, and the compiler gets the same expression over them, with a position.

use std::rc::Rc;

use smallvec::SmallVec;
use subproblem_syntax::{Argument, Call, Expr, ExprKind, Name, Span};

use super::{Frame, Located, Operand, Translator};
use crate::call::Arguments;
use crate::loops::{FIRST_PART, hidden};
use crate::{Args, Interpreter, Iter, Result, Value};

/// The builtins whose items follow from their arguments and a position.
const BUILTINS: [&str; 4] = ["range", "enumerate", "zip", "reversed"];
const VIEWS: [&str; 3] = ["keys", "values", "items"];

pub(super) struct Iterable {
    recipe: Recipe,
    span: Span,
}

enum Recipe {
    Part(Operand),
    /// What is probably the builtin of this name, and its arguments with any keywords.
    Call(Name, Operand, Vec<(Option<Rc<str>>, Recipe)>, Span),
    /// What is probably a view of a dict.
    View(Operand, Name, Span),
}

/// An iteration under way.
pub(super) struct Items {
    pub(super) iter: Iter,
    /// The number of items taken.
    pub(super) position: u64,
    parts: Parts,
}

#[derive(Default)]
struct Parts {
    values: SmallVec<[Value; 3]>,
    /// Their lengths and counts of removals at the start, which `reversed` and the iterators of
    /// dicts and sets depend on.
    extents: SmallVec<[(usize, u64); 2]>,
    /// Whether something other than the expected builtin was called.
    is_opaque: bool,
}

impl Translator<'_> {
    /// The iterable, and the expression that gives the same items from its parts.
    pub(super) fn resumable(&mut self, expr: &Expr) -> (Iterable, Expr) {
        let mut next = FIRST_PART;
        let (recipe, template) = match expr.kind {
            ExprKind::Set(_) => {
                let kind = ExprKind::Name(hidden(next));
                (
                    Recipe::Part(self.read_only(expr)),
                    Expr {
                        kind,
                        span: expr.span,
                    },
                )
            }
            _ => self.recipe(expr, &mut next),
        };
        let span = expr.span;
        (Iterable { recipe, span }, template)
    }

    fn recipe(&mut self, expr: &Expr, next: &mut usize) -> (Recipe, Expr) {
        let span = expr.span;
        let mut part = |span| {
            *next += 1;
            let kind = ExprKind::Name(hidden(*next - 1));
            Expr { kind, span }
        };
        let call = |callee, arguments| Expr {
            kind: ExprKind::Call(Box::new(Call { callee, arguments })),
            span,
        };
        let ExprKind::Call(written) = &expr.kind else {
            return (Recipe::Part(self.operand(expr)), part(span));
        };
        let is_plain = |argument: &Argument| {
            matches!(argument, Argument::Positional(_) | Argument::Keyword(..))
        };
        match &written.callee.kind {
            ExprKind::Name(variable)
                if BUILTINS.contains(&&*variable.name)
                    && written.arguments.iter().all(is_plain) =>
            {
                let (callee, function) = (part(span), self.operand(&written.callee));
                let arguments = written.arguments.iter().map(|argument| {
                    let (recipe, template) = self.recipe(argument.value(), next);
                    match argument {
                        Argument::Keyword(name, _) => (
                            (Some(Rc::from(&**name)), recipe),
                            Argument::Keyword(name.clone(), template),
                        ),
                        _ => ((None, recipe), Argument::Positional(template)),
                    }
                });
                let (recipes, templates) = arguments.unzip();
                let recipe = Recipe::Call(variable.name.clone(), function, recipes, span);
                (recipe, call(callee, templates))
            }
            ExprKind::Attribute(object, name)
                if VIEWS.contains(&&**name)
                    && written.arguments.is_empty()
                    && !self.is_memo_name(name) =>
            {
                let span = written.callee.span;
                let kind = ExprKind::Attribute(Box::new(part(object.span)), name.clone());
                let recipe = Recipe::View(self.operand(object), name.clone(), span);
                (recipe, call(Expr { kind, span }, Vec::new()))
            }
            _ => (Recipe::Part(self.operand(expr)), part(span)),
        }
    }
}

impl Iterable {
    /// Evaluates the iterable. The state is boxed, to keep the native frame of a recursion small.
    #[inline(never)]
    pub(super) fn start(&self, vm: &mut Interpreter, frame: &mut Frame) -> Result<Box<Items>> {
        let mut parts = Parts::default();
        let iterable = self.recipe.follow(vm, frame, &mut parts)?;
        parts.extents = parts.extents_now().collect();
        Ok(Box::new(Items {
            iter: vm.iterate(&iterable).at(self.span)?,
            position: 0,
            parts,
        }))
    }
}

impl Recipe {
    fn follow(&self, vm: &mut Interpreter, frame: &mut Frame, parts: &mut Parts) -> Result<Value> {
        let (Self::Part(first) | Self::Call(_, first, ..) | Self::View(first, ..)) = self;
        let first = first.get(vm, frame)?;
        parts.values.push(first.clone());
        match self {
            Self::Part(_) => Ok(first),
            Self::View(_, name, span) => {
                parts.is_opaque |= !matches!(first, Value::Dict(_));
                let method = vm.attribute(&first, name).at(*span)?;
                vm.call(&method, &[]).at(*span)
            }
            Self::Call(name, _, arguments, span) => {
                parts.is_opaque |= !matches!(first, Value::Builtin(found) if found.name == &**name);
                let (mut positional, mut keywords) = (Arguments::new(), Vec::new());
                for (keyword, argument) in arguments {
                    let value = argument.follow(vm, frame, parts)?;
                    match keyword {
                        Some(keyword) => keywords.push((Rc::clone(keyword), value)),
                        None => positional.push(value),
                    }
                }
                let args = Args {
                    positional: &positional,
                    keywords: &keywords,
                };
                vm.call_with(&first, args).at(*span)
            }
        }
    }
}

impl Parts {
    fn extents_now(&self) -> impl Iterator<Item = (usize, u64)> {
        (self.values.iter()).filter_map(|part| Some((part.length()?, part.removals())))
    }
}

impl Items {
    #[inline]
    pub(super) fn next(&mut self, vm: &mut Interpreter) -> Result<Option<Value>> {
        self.position += 1;
        self.iter.next(vm)
    }

    /// The parts, if they still say which items are to come.
    pub(super) fn parts(&self) -> Option<&[Value]> {
        let parts = &self.parts;
        let is_unchanged = matches!(parts.values[..], [Value::List(_)])
            || parts.extents_now().eq(parts.extents.iter().copied());
        (is_unchanged && !parts.is_opaque).then_some(&parts.values)
    }
}
