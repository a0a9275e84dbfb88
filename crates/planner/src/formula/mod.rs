//! A recurrence as one structured, single-assignment body.
//!
//! Early returns, `break`, `and` and `or` have become nested branches on single comparisons, short
//! loops are unrolled, and each way to fault is an explicit [`Step::Require`]. Mutually recursive
//! functions are merged, with a last parameter that says which one a state belongs to.

mod builder;
mod expressions;
mod print;
mod prune;
mod reduction;
mod simplify;
mod statements;
mod terms;

use rustc_hash::FxHashMap;
use subproblem_recurrence::{
    ArrayId, Elementary, Extremum, Floats, FunctionId, Local, Origin, Type,
};

pub use reduction::Reduction;

/// The most integers in a state.
pub const MOST_PARAMETERS: usize = 6;

/// A float that is made an int faults from this size on.
pub const LARGEST_FLOOR: i64 = 1 << 40;

/// Below this, a root that is rounded to a float has the floor that the true root has.
pub const LARGEST_SQUARE: i64 = 1 << 48;

/// The position of a node in [`Formula::nodes`]. A node's operands come before it.
pub type NodeId = usize;

/// The body of a recurrence, in the form that every analysis reads.
#[derive(Clone, Debug)]
pub struct Formula {
    /// The size of a state. Node `k` is parameter `k`.
    pub(crate) parameters: usize,
    pub(crate) nodes: Vec<Node>,
    /// Whether each node is always an int or a bool.
    pub(crate) integral: Vec<bool>,
    /// Has one result.
    pub(crate) body: Block,
    /// Whether it has a float other than the infinity that a choice starts from.
    pub(crate) has_floats: bool,
    pub(crate) floats: Floats,
    /// Whether a zero may have the wrong sign: as floats, `0 * -1` is `-0.0`, which an int can't be.
    /// That changes no value but another zero, except through `atan2`.
    pub(crate) has_loose_zeros: bool,
    /// The type of the first function's results.
    pub(crate) result: Type,
    /// The type of those that it gives after making a call.
    pub(crate) recursive_result: Type,
    /// The source of each call and load.
    pub(crate) sources: FxHashMap<NodeId, Option<Origin>>,
    /// The counter of each loop, with its function and its counter in the IR. A later entry wins.
    pub(crate) origins: Vec<(NodeId, (FunctionId, Local))>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Int(i64),
    /// The bits of an `f64`.
    Float(u64),
    Unary(Unary, NodeId),
    Binary(Op, NodeId, NodeId),
    /// Gives a float, which may be an infinity or a NaN.
    Apply(Elementary, Vec<NodeId>),
    Load(ArrayId, NodeId),
    Call(Vec<NodeId>),
    /// Gets its value from outside, a branch or a loop.
    Bound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    ToFloat,
    /// Of a float whose size is below [`LARGEST_FLOOR`].
    Floor,
    BitCount,
    /// The floor of the root of a natural number below [`LARGEST_SQUARE`].
    SquareRoot,
    /// The winner of a choice among ints, which is not the infinity that the choice started from. It
    /// may be a large constant that stands for the other infinity.
    Finite(Extremum),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// By a positive divisor.
    FloorDivide,
    /// By a positive divisor.
    Remainder,
    /// By 0 to 62 bits.
    ShiftLeft,
    /// By 0 to 62 bits.
    ShiftRight,
    And,
    Or,
    Xor,
    /// Sets one bit that is known to be clear.
    SetBit,
    /// Clears one bit that is known to be set.
    ClearBit,
    /// The second operand if it is less, and the first if not.
    Min,
    /// The second operand if it is greater, and the first if not.
    Max,
    Less,
    /// Used for floats only: with a NaN it is not the opposite of `Less`.
    LessOrEqual,
    Equal,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub steps: Vec<Step>,
    pub results: Vec<NodeId>,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// Evaluates a node. Constants need no step.
    Let(NodeId),
    /// Faults unless the comparison has this outcome.
    Require(NodeId, bool),
    Fault,
    Branch(Branch),
    Loop(Loop),
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// A fresh node that names this branch in the analyses' tables.
    pub label: NodeId,
    /// A comparison.
    pub condition: NodeId,
    /// Indexed by the outcome: false, then true.
    pub arms: [Block; 2],
    /// Receive the results of the arm that ran.
    pub merges: Vec<NodeId>,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// The number of rounds; there are none if it is negative.
    pub count: NodeId,
    /// Counts from zero.
    pub counter: NodeId,
    pub carries: Vec<Carry>,
    /// Its results are the carries' next values.
    pub body: Block,
    /// The carry that ends the loop early once it is 1.
    pub stop: Option<usize>,
}

/// A variable that a loop changes.
#[derive(Clone, Copy, Debug)]
pub struct Carry {
    pub initial: NodeId,
    /// Its value at the start of a round.
    pub current: NodeId,
    /// Its value after the loop.
    pub last: NodeId,
}

impl Op {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual | Self::Equal)
    }

    /// The result on two ints, if it is an int that fits.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let shift = (0..=62).contains(&b);
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => None,
            Self::FloorDivide => (b > 0).then(|| a.div_euclid(b)),
            Self::Remainder => (b > 0).then(|| a.rem_euclid(b)),
            Self::ShiftLeft => shift.then(|| a.checked_mul(1 << b))?,
            Self::ShiftRight => shift.then(|| a >> b),
            Self::And => Some(a & b),
            Self::Or | Self::SetBit => Some(a | b),
            Self::Xor | Self::ClearBit => Some(a ^ b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Less => Some((a < b).into()),
            Self::LessOrEqual => Some((a <= b).into()),
            Self::Equal => Some((a == b).into()),
        }
    }
}

impl Node {
    /// The value of a constant, rounded.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(value) => Some(value as f64),
            Self::Float(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn operands(&self) -> smallvec::SmallVec<[NodeId; 4]> {
        match self {
            Self::Int(_) | Self::Float(_) | Self::Bound => smallvec::smallvec![],
            Self::Unary(_, a) | Self::Load(_, a) => smallvec::smallvec![*a],
            Self::Binary(_, a, b) => smallvec::smallvec![*a, *b],
            Self::Call(arguments) | Self::Apply(_, arguments) => {
                arguments.iter().copied().collect()
            }
        }
    }
}

impl Step {
    /// Visits this step and then the steps inside it.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Step)) {
        visitor(self);
        match self {
            Self::Branch(branch) => branch.arms.iter().for_each(|arm| arm.visit(visitor)),
            Self::Loop(repeat) => repeat.body.visit(visitor),
            Self::Let(_) | Self::Require(..) | Self::Fault => {}
        }
    }

    /// Whether this step or one inside it passes the test.
    pub fn any(&self, test: impl Fn(&Step) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |step| found |= test(step));
        found
    }
}

impl Block {
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Step)) {
        self.steps.iter().for_each(|step| step.visit(visitor));
    }
}

impl Formula {
    /// The size of a state.
    pub fn parameters(&self) -> usize {
        self.parameters
    }

    pub(crate) fn int(&self, node: NodeId) -> Option<i64> {
        match self.nodes[node] {
            Node::Int(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn is_call(&self, step: &Step) -> bool {
        matches!(step, Step::Let(node) if matches!(self.nodes[*node], Node::Call(_)))
    }

    /// Whether a step is a call or has one inside it.
    pub(crate) fn makes_call(&self, step: &Step) -> bool {
        step.any(|inner| self.is_call(inner))
    }

    pub(crate) fn has_call(&self, block: &Block) -> bool {
        block.steps.iter().any(|step| self.makes_call(step))
    }

    /// The operator and operands of a branch's or a requirement's condition.
    pub(crate) fn comparison(&self, node: NodeId) -> (Op, NodeId, NodeId) {
        match self.nodes[node] {
            Node::Binary(op, a, b) if op.is_comparison() => (op, a, b),
            _ => unreachable!("conditions are comparisons"),
        }
    }

    /// Every pair of a node and another whose value flows into it directly.
    pub(crate) fn flows(&self, step: &Step, flow: &mut impl FnMut(NodeId, NodeId)) {
        match step {
            Step::Let(node) => self.nodes[*node]
                .operands()
                .into_iter()
                .for_each(|operand| flow(operand, *node)),
            Step::Branch(branch) => {
                for arm in &branch.arms {
                    arm.results
                        .iter()
                        .zip(&branch.merges)
                        .for_each(|(&result, &merge)| flow(result, merge));
                }
            }
            Step::Loop(repeat) => {
                for (carry, &next) in repeat.carries.iter().zip(&repeat.body.results) {
                    flow(carry.initial, carry.current);
                    flow(next, carry.current);
                    flow(carry.current, carry.last);
                }
            }
            Step::Require(..) | Step::Fault => {}
        }
    }

    /// Which nodes depend on the value of a call.
    pub(crate) fn call_dependents(&self) -> Vec<bool> {
        let mut from_call = vec![false; self.nodes.len()];
        self.body.visit(&mut |step| {
            if let Step::Let(node) = step {
                from_call[*node] = self.is_call(step);
            }
        });
        self.spread(&self.body.steps, &mut from_call);
        from_call
    }

    /// Which nodes may lead to an operand of some kind of node.
    pub(crate) fn sources_of(&self, is_wanted: impl Fn(&Node) -> bool) -> Vec<bool> {
        let (mut is_source, mut needs) = (vec![false; self.nodes.len()], Vec::new());
        self.body.visit(&mut |step| {
            self.flows(step, &mut |from, to| match is_wanted(&self.nodes[to]) {
                true => is_source[from] = true,
                false => needs.push((to, from)),
            });
        });
        close(&needs, &mut is_source);
        is_source
    }

    /// Marks everything in `steps` that depends on a marked node, through values or control.
    pub(crate) fn spread(&self, steps: &[Step], marked: &mut [bool]) {
        let mut edges = Vec::new();
        for step in steps {
            step.visit(&mut |step| {
                self.flows(step, &mut |from, to| edges.push((from, to)));
                match step {
                    Step::Branch(branch) => {
                        edges.extend(branch.merges.iter().map(|&merge| (branch.condition, merge)))
                    }
                    Step::Loop(repeat) => {
                        for carry in &repeat.carries {
                            edges.push((repeat.count, carry.last));
                            edges.extend(
                                repeat
                                    .stop
                                    .map(|stop| (repeat.carries[stop].current, carry.current)),
                            );
                        }
                    }
                    _ => {}
                }
            });
        }
        close(&edges, marked);
    }
}

/// Marks the end of each edge whose start is marked, until nothing changes.
pub fn close(edges: &[(NodeId, NodeId)], marked: &mut [bool]) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(from, to) in edges {
            if marked[from] && !marked[to] {
                (marked[to], changed) = (true, true);
            }
        }
    }
}
