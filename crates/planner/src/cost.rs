//! Rough times, in nanoseconds, for ranking plans and for deciding how long to try top-down.

use subproblem_recurrence::Elementary;

use crate::formula::{Block, Formula, Loop, Node, NodeId, Op, Step};
use crate::survey::Survey;

const OPERATION: f64 = 0.05;
const ACCESS: f64 = 0.15;
const DIVISION: f64 = 0.3;
/// A call of the C library, such as `exp`.
pub const LIBRARY_CALL: f64 = 4.0;
/// The square of a float, with the test of its rounding.
const SQUARE: f64 = 1.0;
/// Storing a cell and moving to the next.
pub const CELL: f64 = 0.15;
/// Starting and finishing a vector loop.
pub const SWEEP: f64 = 6.0;
/// The same over packed cells, which leaves up to a vector of them to the scalar code.
pub const PACKED_SWEEP: f64 = 180.0;
/// Starting a scalar loop.
pub const ROW: f64 = 0.5;
/// Finishing a cell whose far callees have been reduced.
pub const LAST_STAGE: f64 = 1.0;
/// Touching a byte of fresh memory.
pub const FRESH_BYTE: f64 = 0.2;

/// Copying an element of the data into a view: in order, and dealt out by a stride.
pub const COPIED_ELEMENT: f64 = 0.5;
pub const DEALT_ELEMENT: f64 = 2.0;

// The factors by which a plan is slower if it does one of these things.
/// Takes remainders before the source does.
pub const EARLY_REMAINDERS: f64 = 1.2;
/// Holds infinities, and does so in 64-bit integers, which have no minimum or maximum.
pub const INFINITIES: f64 = 1.1;
pub const WIDE_INFINITIES: f64 = 1.5;
/// Reads a different row for each vector of cells.
pub const STRIDING: f64 = 1.5;
/// Marks the cells that fault.
pub const POISONING: f64 = 1.3;
/// Gathers, for each lane of a vector.
pub const GATHERED_LANE: f64 = 0.4;
/// Fills layers in place, or cells in stages, which both spare the cache.
pub const IN_PLACE: f64 = 0.9;
pub const IN_STAGES: f64 = 0.8;

pub struct Costs<'a> {
    pub formula: &'a Formula,
    pub survey: &'a Survey,
    /// The loops, named by their counters, that run `width` rounds at a time.
    pub vector_loops: &'a [NodeId],
    pub width: f64,
}

impl Costs<'_> {
    /// The usual number of rounds.
    pub fn rounds(&self, repeat: &Loop) -> f64 {
        match self.formula.int(repeat.count) {
            Some(count) => count.max(0) as f64,
            None => self.survey.bounds[repeat.count].high.max(0) as f64 / 2.0,
        }
    }

    pub fn block(&self, block: &Block) -> f64 {
        block.steps.iter().map(|step| self.step(step)).sum()
    }

    fn step(&self, step: &Step) -> f64 {
        match step {
            Step::Let(node) => match self.formula.nodes[*node] {
                Node::Call(_) | Node::Load(..) => ACCESS,
                Node::Binary(Op::Divide | Op::FloorDivide | Op::Remainder, ..) => DIVISION,
                Node::Apply(Elementary::Sqrt | Elementary::Single, _) => DIVISION,
                Node::Apply(..) if self.formula.sole_index(*node).is_some() => ACCESS,
                Node::Apply(..) if self.formula.squared(*node).is_some() => SQUARE,
                Node::Apply(..) => LIBRARY_CALL,
                // These mostly fold into addresses, or are proved and vanish.
                _ if self.survey.forms[*node].is_some() => OPERATION / 8.0,
                _ => OPERATION,
            },
            Step::Require(..) | Step::Fault => 0.0,
            Step::Branch(branch) => match self.survey.outcomes[branch.label] {
                Some(outcome) => self.block(&branch.arms[usize::from(outcome)]),
                None => OPERATION + self.block(&branch.arms[0]).max(self.block(&branch.arms[1])),
            },
            Step::Loop(repeat) => {
                let (rounds, round) = (self.rounds(repeat), OPERATION + self.block(&repeat.body));
                if !self.vector_loops.contains(&repeat.counter) {
                    return ROW + rounds * round;
                }
                SWEEP
                    + self.width * ACCESS
                    + rounds * round / if rounds < self.width { 1.0 } else { self.width }
            }
        }
    }
}
