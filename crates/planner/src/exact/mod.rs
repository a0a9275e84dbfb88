//! Evaluates a formula directly, one state at a time, over values that aren't machine words.

mod chain;
mod jump;
mod matrix;
mod symbolic;
mod table;

use subproblem_recurrence::Array;

pub use chain::chain;
pub use jump::{Jumped, Jumps};
pub use table::ExactTable;

use crate::formula::{Block, Formula, Loop, Node, NodeId, Op, Step, Unary};

/// Past this many rounds a loop is taken for a fault, so that no one state runs unchecked for long.
const MOST_ROUNDS: i64 = 1 << 24;

/// What the values are. `None` ends the evaluation.
trait Domain {
    type Value: Clone;

    fn int(value: i64) -> Self::Value;
    /// The value, if it is a known int that fits a word.
    fn word(value: &Self::Value) -> Option<i64>;
    /// An operation whose operands or result don't fit words.
    fn binary(&mut self, op: Op, a: &Self::Value, b: &Self::Value) -> Option<Self::Value>;
    fn call(&mut self, arguments: &mut dyn Iterator<Item = &Self::Value>) -> Option<Self::Value>;
    /// What stands for a float.
    fn float() -> Self::Value;
}

struct Evaluator<'a, D: Domain> {
    formula: &'a Formula,
    arrays: &'a [Array],
    domain: D,
    values: Vec<D::Value>,
}

impl<'a, D: Domain> Evaluator<'a, D> {
    fn new(formula: &'a Formula, arrays: &'a [Array], domain: D) -> Self {
        let values = (0..formula.nodes.len())
            .map(|node| formula.int(node).map_or_else(D::float, D::int))
            .collect();
        Self {
            formula,
            arrays,
            domain,
            values,
        }
    }

    fn evaluate(&mut self, state: impl IntoIterator<Item = D::Value>) -> Option<D::Value> {
        self.values
            .iter_mut()
            .zip(state)
            .for_each(|(slot, value)| *slot = value);
        self.block(&self.formula.body)?;
        Some(self.values[self.formula.body.results[0]].clone())
    }

    fn word(&self, node: NodeId) -> Option<i64> {
        D::word(&self.values[node])
    }

    fn block(&mut self, block: &Block) -> Option<()> {
        for step in &block.steps {
            match step {
                Step::Let(node) => self.values[*node] = self.node(*node)?,
                Step::Require(condition, expected) => {
                    ((self.word(*condition)? != 0) == *expected).then_some(())?
                }
                Step::Fault => return None,
                Step::Branch(branch) => {
                    let arm = &branch.arms[usize::from(self.word(branch.condition)? != 0)];
                    self.block(arm)?;
                    for (&merge, &result) in branch.merges.iter().zip(&arm.results) {
                        self.values[merge] = self.values[result].clone();
                    }
                }
                Step::Loop(repeat) => self.repeat(repeat)?,
            }
        }
        Some(())
    }

    fn repeat(&mut self, repeat: &Loop) -> Option<()> {
        let count = self
            .word(repeat.count)
            .filter(|&count| count <= MOST_ROUNDS)?;
        repeat
            .carries
            .iter()
            .for_each(|carry| self.values[carry.last] = self.values[carry.initial].clone());
        for round in 0..count {
            self.values[repeat.counter] = D::int(round);
            repeat
                .carries
                .iter()
                .for_each(|carry| self.values.swap(carry.current, carry.last));
            self.block(&repeat.body)?;
            for (carry, &next) in repeat.carries.iter().zip(&repeat.body.results) {
                self.values[carry.last] = self.values[next].clone();
            }
            if let Some(stop) = repeat.stop
                && self.word(repeat.carries[stop].last)? != 0
            {
                break;
            }
        }
        Some(())
    }

    #[inline]
    fn node(&mut self, node: NodeId) -> Option<D::Value> {
        match self.formula.nodes[node] {
            Node::Binary(op, a, b) => match self
                .word(a)
                .zip(self.word(b))
                .and_then(|(a, b)| op.apply(a, b))
            {
                Some(value) => Some(D::int(value)),
                None => self.domain.binary(op, &self.values[a], &self.values[b]),
            },
            Node::Unary(Unary::BitCount, a) => Some(D::int(self.word(a)?.count_ones().into())),
            Node::Unary(Unary::SquareRoot, a) => Some(D::int(self.word(a)?.checked_isqrt()?)),
            Node::Unary(Unary::Finite(_), a) => Some(self.values[a].clone()),
            Node::Load(array, offset) => match &self.arrays[array.0] {
                Array::Ints(values) => values
                    .get(usize::try_from(self.word(offset)?).ok()?)
                    .map(D::int),
                Array::Floats(_) => Some(D::float()),
            },
            Node::Call(ref arguments) => self
                .domain
                .call(&mut arguments.iter().map(|&argument| &self.values[argument])),
            _ => Some(D::float()),
        }
    }
}

/// Words, until the first call.
struct FirstCall {
    reached: bool,
}

impl Domain for FirstCall {
    type Value = Option<i64>;

    fn int(value: i64) -> Option<i64> {
        Some(value)
    }

    fn word(value: &Option<i64>) -> Option<i64> {
        *value
    }

    fn binary(&mut self, _: Op, _: &Option<i64>, _: &Option<i64>) -> Option<Option<i64>> {
        Some(None)
    }

    fn call(&mut self, _: &mut dyn Iterator<Item = &Option<i64>>) -> Option<Option<i64>> {
        self.reached = true;
        None
    }

    fn float() -> Option<i64> {
        None
    }
}

/// Whether a state is known not to be a base case.
pub fn makes_a_call(formula: &Formula, arrays: &[Array], state: &[i64]) -> bool {
    let mut evaluator = Evaluator::new(formula, arrays, FirstCall { reached: false });
    evaluator.evaluate(state.iter().copied().map(Some));
    evaluator.domain.reached
}
