//! Tables of one dimension in which each cell reduces over a long run of the others.
//!
//! Such a cell is filled in *stages*, each over one block of its callees. A tile is one stage of many
//! cells, so the block stays in the cache, and other threads can take the earlier stages of later
//! cells. **Until its last stage, which is over its own block, a cell holds its reduction so far.**

use crate::formula::{Formula, Loop, Node, Step};
use crate::kernel::Lane;
use crate::layout::FIRST_LEVEL;
use crate::linear::Linear;
use crate::order::Order;
use crate::survey::Survey;

/// A shorter stage would not repay starting and finishing its loop.
const LEAST_WIDTH: i64 = 1024;

/// The one callee of a loop's round, as a coordinate, if it moves by one with each round and
/// depends on nothing else but the state.
pub fn callee(order: &Order, survey: &Survey, repeat: &Loop) -> Option<Linear> {
    let is_inside = |node| {
        let is_call = |step: &Step| matches!(*step, Step::Let(call) if call == node);
        repeat.body.steps.iter().any(|step| step.any(is_call))
    };
    let sites = survey.sites.iter().filter(|site| is_inside(site.node));
    let mut callees = sites.map(|site| order.coordinates[0].substitute(&site.arguments));
    let callee = callees.next()??;
    let is_plain = callee.coefficient(repeat.counter).abs() == 1
        && (callee.symbols()).all(|symbol| symbol == 0 || symbol == repeat.counter);
    (is_plain && callees.all(|other| other.as_ref() == Some(&callee))).then_some(callee)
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
