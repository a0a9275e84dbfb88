//! What the values of a parameter stand for, so that a picture can label its axis.

use subproblem_interpreter::Value;
use subproblem_syntax::{BinaryOp, Constant, Expr, ExprKind, Function, Node, SourceMap, Variable};

use super::naming::one_line;
use crate::model::Meaning;

/// A longer list labels no axis.
const MOST_ITEMS: usize = 500;

/// The meaning of the variable called `name` in a function. `value` gives what a variable holds.
pub fn of(
    name: &str,
    function: &Function,
    value: &dyn Fn(&Variable) -> Option<Value>,
    sources: &SourceMap,
) -> Meaning {
    let is_it = |expr: &Expr| matches!(&expr.kind, ExprKind::Name(own) if *own.name == *name);
    let shifts = |expr: &Expr| matches!(expr.kind, ExprKind::Binary(BinaryOp::Shl, ..));
    let first = |index: &Expr| match &index.kind {
        ExprKind::Binary(BinaryOp::Sub, left, right) if is_it(left) => match right.kind {
            ExprKind::Constant(Constant::Int(by)) => Some(by),
            _ => None,
        },
        _ => is_it(index).then_some(0),
    };
    let (mut is_mask, mut place) = (false, None);
    Node::Function(function).walk(&mut |node| {
        let Node::Expr(expr) = node else {
            return true;
        };
        match &expr.kind {
            ExprKind::Binary(
                BinaryOp::BitOr | BinaryOp::BitAnd | BinaryOp::BitXor,
                left,
                right,
            ) => {
                is_mask |= is_it(left) && shifts(right) || shifts(left) && is_it(right);
            }
            ExprKind::Subscript(object, index) if place.is_none() => {
                if let (ExprKind::Name(list), Some(first)) = (&object.kind, first(index)) {
                    let is_memo = super::naming::is_stored_in(function, list);
                    let items = value(list)
                        .filter(|_| !is_memo)
                        .and_then(|list| items_of(&list));
                    let source = one_line(sources.text(expr.span));
                    place = items.map(|items| Meaning::Place {
                        source,
                        first,
                        items,
                    });
                }
            }
            _ => {}
        }
        true
    });
    if is_mask {
        Meaning::Mask
    } else {
        place.unwrap_or_default()
    }
}

/// The items of a short string, or of a short list of numbers or strings.
fn items_of(list: &Value) -> Option<Vec<String>> {
    let length = list.length().filter(|&length| length <= MOST_ITEMS)?;
    if let Some(text) = list.as_str() {
        return Some(text.chars().map(String::from).collect());
    }
    let item = |at| match list.item_at(at)? {
        Value::Int(number) => Some(number.to_string()),
        other => other.as_str().map(str::to_owned),
    };
    (0..length).map(item).collect()
}
