//! Tables of one dimension in which each cell reduces over many of the others.
//!
//! Such a cell may be filled in *stages*, each over some of its callees. **Until its last stage, a
//! cell holds its reduction so far.** There are two ways to divide the callees.
//!
//! - A long run is cut into blocks. A tile is one stage of many cells, so the block stays in the
//!   cache, and other threads can take the earlier stages of later cells.
//! - Callees at fixed distances, as with coins, are far or near. The far ones are all before a chunk
//!   of cells, so vectors can take those. Only the near ones are left to each cell.

use subproblem_recurrence::Array;

use crate::formula::{Formula, Loop, Node, Step};
use crate::kernel::Lane;
use crate::layout::FIRST_LEVEL;
use crate::linear::Linear;
use crate::order::Order;
use crate::survey::Survey;

/// A shorter stage would not repay starting and finishing its loop.
const LEAST_WIDTH: i64 = 1024;

/// The coordinate of each callee in a loop's round.
fn callees(order: &Order, survey: &Survey, repeat: &Loop) -> Option<Vec<Linear>> {
    let is_inside = |node| {
        let is_call = |step: &Step| matches!(*step, Step::Let(call) if call == node);
        repeat.body.steps.iter().any(|step| step.any(is_call))
    };
    let sites = survey.sites.iter().filter(|site| is_inside(site.node));
    (sites.map(|site| order.coordinates[0].substitute(&site.arguments))).collect()
}

/// The one callee of a loop's round, if it moves by one with each round and depends on nothing else
/// but the state.
pub fn callee(order: &Order, survey: &Survey, repeat: &Loop) -> Option<Linear> {
    let mut callees = callees(order, survey, repeat)?;
    callees.dedup();
    let callee = callees.pop().filter(|_| callees.is_empty())?;
    let is_plain = callee.coefficient(repeat.counter).abs() == 1
        && (callee.symbols()).all(|symbol| symbol == 0 || symbol == repeat.counter);
    is_plain.then_some(callee)
}

/// How far back the nearest callee of each round is, if that is the same for every state.
pub fn distances(
    (formula, arrays): (&Formula, &[Array]),
    (order, survey): (&Order, &Survey),
    repeat: &Loop,
) -> Option<Vec<i128>> {
    let callees = callees(order, survey, repeat)?;
    let distances = callees
        .iter()
        .map(|callee| order.coordinates[0].subtract(callee));
    let distances: Vec<Linear> = distances.collect::<Option<_>>()?;
    let nearest = |round: i64| {
        let known = |distance| in_round((formula, arrays), survey, (repeat, round), distance);
        distances.iter().map(known).min()?
    };
    (0..formula.int(repeat.count)?).map(nearest).collect()
}

/// The value of a form of a loop's counter, and of the data that is found by it.
fn in_round(
    (formula, arrays): (&Formula, &[Array]),
    survey: &Survey,
    (repeat, round): (&Loop, i64),
    form: &Linear,
) -> Option<i128> {
    let symbol = |node: usize| match formula.nodes[node] {
        _ if node == repeat.counter => Some(round),
        Node::Load(array, offset) => {
            let offset = survey.forms[offset].as_ref()?;
            let offset = in_round((formula, arrays), survey, (repeat, round), offset)?;
            arrays[array.0].get(offset.try_into().ok()?)?.integer()
        }
        _ => None,
    };
    (form.terms.iter()).try_fold(form.constant, |sum, &(node, factor)| {
        sum.checked_add(i128::from(factor) * i128::from(symbol(node)?))
    })
}

/// The callees in a stage: as many as fit in the cache beside the data that their rounds read.
pub fn width(formula: &Formula, repeat: &Loop, lane: Lane) -> i64 {
    let mut streams = 1;
    repeat.body.visit(&mut |step| {
        let is_load =
            matches!(*step, Step::Let(node) if matches!(formula.nodes[node], Node::Load(..)));
        streams += i64::from(is_load);
    });
    (FIRST_LEVEL / (streams * lane.bytes() as i64)).max(LEAST_WIDTH)
}
