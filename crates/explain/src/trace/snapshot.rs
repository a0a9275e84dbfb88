//! Copies what a recurrence can read out of the interpreter.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::{DictKind, Frame, Function, Value};
use subproblem_syntax::{self as syntax, Expr, ExprKind, Node, Place, SourceMap, Variable};

use crate::equation::{
    Data, Program, Reading, Recurrence, is_pure, mentions, with_exits, without_memo,
};

/// Of larger collections, only the length is kept.
const MOST_ITEMS: usize = 2_000_000;
const DEEPEST_ITEMS: usize = 4;

/// A recurrence as its first call finds it. `data` is what its caller's variables hold.
pub fn recurrence(
    sources: &SourceMap,
    file: &syntax::Function,
    function: &Function,
    slots: &[Value],
    mut data: FxHashMap<String, Data>,
) -> Recurrence {
    let definition = function.written().clone();
    data.retain(|name, _| !definition.locals.iter().any(|local| **local == **name));
    let parameter = |name: &str| {
        let mut named = definition.parameters.named().zip(slots);
        named
            .find(|(parameter, _)| *parameter.name == *name)
            .map(|(_, value)| value.clone())
    };
    let value = |variable: &Variable| {
        function
            .variable(variable)
            .or_else(|| parameter(&variable.name))
    };
    Node::Function(&definition).walk(&mut |node| {
        let found = match node {
            Node::Expr(Expr {
                kind: ExprKind::Name(name),
                ..
            }) => value(name).map(|v| (name.name.to_string(), v)),
            Node::Expr(Expr {
                kind: ExprKind::Attribute(object, member),
                ..
            }) => match &object.kind {
                ExprKind::Name(name) => value(name)
                    .and_then(|object| object.peek_attribute(member))
                    .map(|value| (format!("{}.{member}", name.name), value)),
                _ => None,
            },
            Node::Function(inner) => return inner.id == definition.id,
            _ => None,
        };
        if let Some((name, value)) = found {
            data.entry(name)
                .or_insert_with(|| copy(&value, 0, &mut { MOST_ITEMS }));
        }
        true
    });
    let mut recurrence = as_written(function.written());
    let program = Program {
        sources,
        file,
        recurrences: std::slice::from_ref(&recurrence),
    };
    let written = Reading::new(&program, 0);
    let memo = function
        .hand_made_memo()
        .and_then(|memo| memo.parameter)
        .or(written.memo_parameter());
    let (memo_text, unstored_lines) = written.memo_habits().unzip();
    let derived = written.derived_by_key().unwrap_or_default();
    let is_fixed = written
        .sites
        .iter()
        .all(|site| site.args.first().is_some_and(|arg| arg.slot() == 0));
    let receiver = (recurrence.is_method() && is_fixed).then_some(0);
    recurrence.hidden = receiver.into_iter().chain(memo).collect();
    if let Some(memo) = memo_text.as_ref().filter(|_| !derived.is_empty()) {
        let plain = without_memo(&definition, memo, sources);
        if mentions(&plain.body, memo) == 0 {
            (recurrence.function, recurrence.derived) = (with_exits(&plain), derived);
        }
    }
    Recurrence {
        pure: is_pure(&definition),
        known_memo: function.hand_made_memo(),
        memo,
        memo_text,
        unstored_lines: unstored_lines.unwrap_or_default(),
        data,
        ..recurrence
    }
}

/// A recurrence about which only its source is known.
pub fn as_written(function: &Arc<syntax::Function>) -> Recurrence {
    Recurrence {
        function: with_exits(function),
        written: function.clone(),
        hidden: Vec::new(),
        memo: None,
        derived: Vec::new(),
        gives_sequences: false,
        memo_text: None,
        unstored_lines: Vec::new(),
        known_memo: None,
        pure: false,
        data: FxHashMap::default(),
        roots: Vec::new(),
        first_call: Default::default(),
    }
}

/// The variables of a frame, if `inner` is defined in its function and so can see them.
pub fn variables(frame: &Frame, inner: &Function) -> FxHashMap<String, Data> {
    let outer = frame.function().written();
    let locals = outer.locals.iter().zip((0..).map(Place::Local));
    let cells = outer
        .cells
        .iter()
        .map(|cell| &cell.name)
        .zip((0..).map(Place::Cell));
    let entry = |(name, place): (&syntax::Name, Place)| {
        let value = frame.get(&Variable {
            name: name.clone(),
            place,
        })?;
        Some((name.to_string(), copy(&value, 0, &mut { MOST_ITEMS })))
    };
    let is_visible =
        outer.kind == syntax::FunctionKind::Def && outer.span.contains(inner.written().span);
    locals
        .chain(cells)
        .filter(|_| is_visible)
        .filter_map(entry)
        .collect()
}

fn copy(value: &Value, depth: usize, budget: &mut usize) -> Data {
    match (value, value.length()) {
        (Value::Int(number), _) => Data::Int(*number),
        (Value::Bool(flag), _) => Data::Flag(*flag),
        (Value::None, _) => Data::None,
        (Value::List(_) | Value::Tuple(_) | Value::Range(_), Some(length))
            if depth < DEEPEST_ITEMS && length <= *budget =>
        {
            *budget -= length;
            let items = (0..length).map_while(|at| value.item_at(at));
            Data::Items(items.map(|item| copy(&item, depth + 1, budget)).collect())
        }
        (Value::Set(set) | Value::FrozenSet(set), Some(length))
            if depth < DEEPEST_ITEMS && length <= *budget =>
        {
            *budget -= length;
            Data::Items(
                set.borrow()
                    .keys()
                    .map(|item| copy(item, depth + 1, budget))
                    .collect(),
            )
        }
        (Value::Dict(dict), Some(length)) if depth < DEEPEST_ITEMS && length <= *budget => {
            *budget -= length;
            let dict = dict.borrow();
            let values = dict
                .table
                .values()
                .map(|item| copy(item, depth + 1, budget));
            let is_place = |key: &Value| {
                key.as_int()
                    .is_some_and(|at| (0..length as i64).contains(&at))
            };
            Data::Mapping(
                values.collect(),
                matches!(dict.kind, DictKind::Plain) && dict.table.keys().all(is_place),
            )
        }
        (Value::Str(_), Some(length)) => Data::Text(length),
        (_, Some(length)) => Data::Sized(length),
        _ => Data::Other,
    }
}
