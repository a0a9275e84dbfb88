//! Proving that a decorator of the program's does what `functools.cache` does.
//!
//! It must make an empty dict, define a wrapper and return it, and nothing else, so that only the
//! wrapper can reach the dict; or it may also put the dict in an attribute that is never read.
//! The wrapper must look all its arguments up, and after a miss must
//! store and return what the decorated function gives for them.

use std::sync::Arc;

use subproblem_syntax::{self as syntax, Argument, Expr, ExprKind, Stmt, StmtKind, Variable};
use subproblem_syntax::{Name, Span, Target, TargetKind};

use super::entry::{Holder, Reader, assignment};
use super::{lookup, strip};

/// A memoising decorator of the program's own making.
pub(crate) struct Decorator {
    pub(crate) wrapper: Arc<syntax::Function>,
    /// Whether the wrapper has `@wraps`.
    pub(crate) is_disguised: bool,
    /// The attributes of the wrapper that are given the dict. Nothing may read them.
    pub(crate) attributes: Vec<Name>,
    pub(crate) span: Span,
}

impl Decorator {
    pub(crate) fn of(decorator: &syntax::Function) -> Option<Self> {
        let ([decorated], 1) = (
            &decorator.parameters.positional[..],
            decorator.parameters.slots(),
        ) else {
            return None;
        };
        let [creation, definition, exports @ .., last] = &decorator.body[..] else {
            return None;
        };
        let (memo, empty) = assignment(creation)?;
        let StmtKind::Def {
            variable,
            decorators,
            function: wrapper,
        } = &definition.kind
        else {
            return None;
        };
        let names = [&decorated.name, &memo.name, &variable.name];
        let is_own = |variable: &Variable| {
            matches!(
                variable.place,
                syntax::Place::Local(_) | syntax::Place::Cell(_)
            )
        };
        let is_closed = is_own(memo)
            && is_own(variable)
            && !names[1..].contains(&names[0])
            && names[1] != names[2];
        let is_disguised = match &decorators[..] {
            [] => false,
            [only] => is_wraps(only, &decorated.name).then_some(true)?,
            _ => return None,
        };
        let is_sound = is_closed
            && is_empty_dict(empty)
            && returned(last).is_some_and(|value| is_named(value, &variable.name))
            && only_caches(wrapper, &memo.name, &decorated.name) == Some(true);
        let attributes = exports
            .iter()
            .map(|stmt| exported(stmt, &variable.name, &memo.name));
        let attributes = attributes.collect::<Option<_>>()?;
        is_sound.then(|| Self {
            attributes,
            span: decorator.span,
            wrapper: Arc::clone(wrapper),
            is_disguised,
        })
    }
}

fn only_caches(wrapper: &syntax::Function, memo: &str, decorated: &str) -> Option<bool> {
    let parameters = &wrapper.parameters;
    let mut reader = Reader::new(wrapper);
    let lookup::Lookup {
        entry,
        probe,
        mut before,
        after,
        ..
    } = lookup::find(&mut reader)?;
    let after = strip::strip(&reader, &entry, after)?;
    reader.remove_unused_keys(&mut before, &after.body);
    let value = match &after.body[..] {
        [only] => returned(only)?,
        [first, last] => {
            let (result, value) = assignment(first)?;
            is_named(returned(last)?, &result.name).then_some(value)?
        }
        _ => return None,
    };
    let ExprKind::Call(call) = &value.kind else {
        return None;
    };
    let is_captured = |variable: &Variable, name| {
        &*variable.name == name && matches!(variable.place, syntax::Place::Free(_))
    };
    let passes_on = |(slot, argument): (usize, &Argument)| {
        let expected = match argument {
            Argument::Positional(_) => (slot < parameters.positional.len()).then_some(slot as u32),
            Argument::Starred(_) => parameters.rest,
            Argument::Keywords(_) => parameters.keywords,
            Argument::Keyword(..) => None,
        };
        expected == Some(slot as u32)
            && matches!(&argument.value().kind, ExprKind::Name(passed) if reader.parameter(passed) == Some(slot))
    };
    let keyed = entry.parameters();
    // Keywords are never passed, so the key need not have `**kwargs`.
    let is_keyed = |slot: usize| keyed.contains(&slot) || parameters.keywords == Some(slot as u32);
    Some(
        probe.hits_any_value()
            && before.is_empty()
            && after.always_stores
            && !wrapper.is_generator
            && parameters
                .named()
                .all(|parameter| parameter.default.is_none())
            && matches!(&entry.holder, Holder::Variable(holder) if is_captured(holder, memo))
            && entry.is_plain()
            && (0..parameters.slots()).all(is_keyed)
            && matches!(&call.callee.kind, ExprKind::Name(callee) if is_captured(callee, decorated))
            && call.arguments.len() == parameters.slots()
            && call.arguments.iter().enumerate().all(passes_on),
    )
}

/// The attribute in `wrapper.attribute = memo`.
fn exported(stmt: &Stmt, wrapper: &str, memo: &str) -> Option<Name> {
    let StmtKind::Assign(targets, value) = &stmt.kind else {
        return None;
    };
    match &targets[..] {
        [
            Target {
                kind: TargetKind::Attribute(owner, attribute),
                ..
            },
        ] if is_named(owner, wrapper) && is_named(value, memo) => Some(attribute.clone()),
        _ => None,
    }
}

fn returned(stmt: &Stmt) -> Option<&Expr> {
    match &stmt.kind {
        StmtKind::Return(value) => value.as_ref(),
        _ => None,
    }
}

fn is_named(expr: &Expr, name: &str) -> bool {
    matches!(&expr.kind, ExprKind::Name(variable) if &*variable.name == name)
}

fn is_empty_dict(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Dict(items) => items.is_empty(),
        ExprKind::Call(call) => is_named(&call.callee, "dict") && call.arguments.is_empty(),
        _ => false,
    }
}

fn is_wraps(expr: &Expr, decorated: &str) -> bool {
    let ExprKind::Call(call) = &expr.kind else {
        return false;
    };
    let is_callee = match &call.callee.kind {
        ExprKind::Attribute(module, name) => is_named(module, "functools") && &**name == "wraps",
        _ => is_named(&call.callee, "wraps"),
    };
    is_callee
        && matches!(&call.arguments[..], [Argument::Positional(only)] if is_named(only, decorated))
}
