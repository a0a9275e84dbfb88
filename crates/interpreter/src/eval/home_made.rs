//! A memoising decorator of the program's, run as the cache that it amounts to.

use std::rc::Rc;

use subproblem_syntax::{self as syntax, Name};

use super::{Action, Block, Flow, Frame, Translator};
use crate::analysis::Decorator;
use crate::{Function, Interpreter, Value, memo};

impl Translator<'_> {
    /// Has the body of a [`Decorator`] return a cache at once, for a function that allows it.
    pub(super) fn caching_at_once(syntax: &syntax::Function, body: Block) -> Block {
        let Some(decorator) = Decorator::of(syntax) else {
            return body;
        };
        // The wrapper captures the only parameter, which therefore lives in a cell.
        let cell = syntax
            .cells
            .iter()
            .position(|cell| cell.parameter.is_some());
        let shortcut: Action = Box::new(move |vm, frame: &mut Frame| {
            let decorated = cell.and_then(|cell| frame.cells[cell].borrow().clone());
            Ok(match decorated {
                Some(Value::Function(function)) if is_called_alike(vm, &decorator, &function) => {
                    Flow::Return(cached(&decorator, &function))
                }
                _ => Flow::Next,
            })
        });
        Block([shortcut].into_iter().chain(body.0).collect())
    }
}

/// Whether each call in the program would bind the wrapper's parameters as it binds the function's,
/// and nothing would miss the wrapper's dict.
fn is_called_alike(vm: &Interpreter, decorator: &Decorator, function: &Function) -> bool {
    let (outer, inner) = (
        &decorator.wrapper.parameters,
        &function.written().parameters,
    );
    let has_room = match outer.rest {
        Some(_) => outer.positional.len() <= inner.positional.len(),
        None => function.code.arity == Some(outer.positional.len()),
    };
    let is_required = |slot| function.default(slot).is_none();
    let is_passed_by_name = |name: &Name| vm.module.may_pass_keyword(name);
    let may_be_read = |attribute: &Name| vm.sources().may_name_attribute(attribute, decorator.span);
    function.cache().is_none()
        && !decorator.attributes.iter().any(may_be_read)
        && function.hand_made_memo().is_none()
        && has_room
        && inner.keywords.is_none()
        && (0..outer.positional.len()).all(is_required)
        && !outer
            .named()
            .chain(inner.named())
            .any(|parameter| is_passed_by_name(&parameter.name))
}

fn cached(decorator: &Decorator, function: &Rc<Function>) -> Value {
    let cached = memo::home_made_cache(function);
    let (name, value) = match decorator.is_disguised {
        true => ("__wrapped__", Value::Function(Rc::clone(function))),
        false => ("__name__", Value::from(&*decorator.wrapper.name)),
    };
    cached.attributes().borrow_mut().set(&name.into(), value);
    Value::Function(Rc::new(cached))
}
