//! Confirms what the searches found, trusting nothing about how a region or an order was chosen.
//!
//! **What it guarantees.** For each state of the region, each callee has a cell of its own inside
//! the extents, comes earlier in the order, and is no further away than the window and the skew
//! allow for; and no address depends on a cell's value. In an order that is filled in place, no
//! callee has been overwritten.
//!
//! That rests on the survey and the prover, and is half of a table's memory safety. The other half
//! is that the kernel reads what the formula does, or else stays in the padding. This file never
//! sees a kernel: `emit/memory.rs` keeps that rule, and the kernel's interpreter tests it.

use crate::formula::{Formula, Loop, Node, NodeId, Step};
use crate::interval::Interval;
use crate::linear::Linear;
use crate::order::Order;
use crate::prover;
use crate::region::{Region, box_constraints};
use crate::survey::Survey;

/// A call, a load or a loop's count whose address or length depends on the value of a cell. Those
/// values are only assumed to fit their lanes until checked, so they may not steer memory accesses.
pub fn dependent_address(formula: &Formula) -> Option<NodeId> {
    let from_call = formula.call_dependents();
    let mut found = None;
    formula.body.visit(&mut |step| match *step {
        Step::Let(node) if matches!(formula.nodes[node], Node::Call(_) | Node::Load(..)) => {
            let operands = formula.nodes[node].operands();
            found = found.or(operands
                .iter()
                .any(|&operand| from_call[operand])
                .then_some(node));
        }
        Step::Loop(Loop { count, .. }) => found = found.or(from_call[count].then_some(count)),
        _ => {}
    });
    found
}

/// Whether the region holds the roots and every callee of its states. `survey` is of the region.
pub fn is_closed(region: &Region, survey: &Survey, roots: &[Interval]) -> bool {
    let roots = box_constraints(roots);
    region
        .constraints
        .iter()
        .map(Linear::negated)
        .all(|excess| {
            prover::maximum(&roots, &excess) <= 0
                && survey
                    .sites
                    .iter()
                    .all(|site| survey.reach(&site.facts, site, &excess) <= 0)
        })
}

/// Whether the coordinates name each state of the region once, inside the extents, and put every
/// callee before its caller and within the changes that the window and the tiles rely on.
pub fn is_sound(order: &Order, region: &Region, survey: &Survey) -> bool {
    let levels = || order.coordinates.iter().enumerate();
    let invertible = levels().all(|(level, coordinate)| {
        coordinate.substitute(&order.parameters) == Some(Linear::symbol(level))
    });
    let inside = levels().all(|(level, coordinate)| {
        region
            .interval(coordinate)
            .within(Interval::new(0, (order.extents[level] - 1).into()))
    });
    let earlier = survey.sites.iter().all(|site| {
        let changes: Vec<Interval> = order
            .coordinates
            .iter()
            .map(|coordinate| survey.change(site, coordinate))
            .collect();
        let first_to_move = changes.iter().find(|change| change.high != 0);
        // Tiles may cut any coordinate, so the callee must be behind in none of them.
        let outlasts_its_caller = changes[0].low >= 0
            || changes[0].low == -1 && changes[1..].iter().all(|change| change.low >= 0);
        first_to_move.is_some_and(|change| change.high < 0)
            && (outlasts_its_caller || !order.is_in_place)
            && (order.calls_within_layer || changes[0].high < 0)
            && changes
                .iter()
                .zip(&order.changes)
                .all(|(change, all)| change.within(*all))
    });
    invertible && inside && earlier
}
