//! The state of a formula under construction: its nodes, the open block and what is known there.

use subproblem_recurrence::{Elementary, Recurrence, ScratchId, Type};

use super::{Block, Branch, Formula, MOST_PARAMETERS, Node, NodeId, Op, Step, prune};
use crate::{Construct, Decline};

/// Branches copy the code after them, so a body can grow quickly.
const MOST_NODES: usize = 1500;
/// Loops are translated more than once, so the work is limited too.
const MOST_EFFORT: usize = 8 * MOST_NODES;

/// The most rounds of a loop that is unrolled: always, and where the loop as a whole hides the order.
const MOST_UNROLLED: i64 = 8;
const MOST_UNROLLED_AT_NEED: i64 = 32;

pub type Built<T> = Result<T, Decline>;

/// A node with the Python type that it has at one use. `True` and `1` are the same node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Typed {
    pub node: NodeId,
    pub kind: Type,
}

/// The values that leave a block; `None` where a variable has no value.
pub type Slots = Vec<Option<Typed>>;

/// What holds in the open block.
#[derive(Clone, Default)]
pub struct Scope {
    /// Nodes evaluated on the way here.
    pub available: Vec<NodeId>,
    /// The outcomes of comparisons on the way here.
    pub known: Vec<(NodeId, bool)>,
    /// Subscripts and lengths, with the positions that they gave.
    pub positions: Vec<([NodeId; 2], Typed)>,
    /// The lists made on the way here, with the variables as they then were.
    pub lists: Vec<(ScratchId, Slots)>,
}

pub struct Builder<'a> {
    pub recurrence: &'a Recurrence,
    pub formula: Formula,
    pub steps: Vec<Step>,
    pub scope: Scope,
    /// The function being translated.
    pub function: usize,
    /// Whether a call has been translated on some way to this point.
    pub called: bool,
    pub most_unrolled: i64,
    /// Whether each variable starts with a value, so that a merge keeps one that only some paths set.
    pub seeds_variables: bool,
    effort: usize,
}

impl Formula {
    /// Translates a recurrence, or says why no table can hold it.
    pub fn new(recurrence: &Recurrence) -> Result<Self, Decline> {
        Self::translate(recurrence, MOST_UNROLLED)
    }

    /// As [`Self::new`], with longer loops unrolled. The bounds on a list of moves may allow one that
    /// goes nowhere, though each move in the list makes progress.
    pub fn unrolled(recurrence: &Recurrence) -> Result<Self, Decline> {
        Self::translate(recurrence, MOST_UNROLLED_AT_NEED)
    }

    /// Whether [`Self::unrolled`] may differ.
    pub fn has_short_loop(&self) -> bool {
        let is_short = |step: &Step| {
            matches!(step, Step::Loop(repeat)
                if self.int(repeat.count).is_some_and(|count| count <= MOST_UNROLLED_AT_NEED))
        };
        self.body.steps.iter().any(|step| step.any(is_short))
    }

    fn translate(recurrence: &Recurrence, most_unrolled: i64) -> Result<Self, Decline> {
        match Self::build(recurrence, most_unrolled, false) {
            Err(Decline::Unsupported(Construct::PartlySetVariable, _)) => {
                Self::build(recurrence, most_unrolled, true)
            }
            built => built,
        }
    }

    fn build(
        recurrence: &Recurrence,
        most_unrolled: i64,
        seeds_variables: bool,
    ) -> Result<Self, Decline> {
        let functions = &recurrence.functions;
        let widest = functions
            .iter()
            .map(|function| function.parameters)
            .max()
            .unwrap_or(0);
        let parameters = widest + usize::from(functions.len() > 1);
        if !(1..=MOST_PARAMETERS).contains(&parameters) {
            return Err(Decline::Dimensions);
        }
        // `f(True)` and `f(1)` may differ, and a cell can't tell them apart.
        let mut state = functions
            .iter()
            .flat_map(|function| &function.locals[..function.parameters]);
        if state.any(|variable| variable.holds != Type::INT && variable.holds != Type::BOOL) {
            return Err(Construct::MixedArgument.into());
        }
        let formula = Formula {
            parameters,
            nodes: vec![Node::Bound; parameters],
            integral: vec![true; parameters],
            body: Block::default(),
            has_floats: false,
            floats: recurrence.floats,
            has_loose_zeros: false,
            result: functions[0].result,
            recursive_result: Type::NEVER,
            sources: Default::default(),
            origins: Vec::new(),
        };
        let mut builder = Builder {
            recurrence,
            formula,
            steps: Vec::new(),
            scope: Scope::default(),
            function: 0,
            called: false,
            most_unrolled,
            seeds_variables,
            effort: 0,
        };
        let result = builder.functions_from(0)?[0].ok_or(Construct::FailingBody)?;
        let mut formula = builder.formula;
        formula.body = Block {
            steps: builder.steps,
            results: vec![result.node],
        };
        prune::prune(&mut formula);
        if formula.rounds_a_cell() {
            return Err(Construct::IntegerOperationOnFloat.into());
        }
        let sees_sign = |node: &Node| {
            matches!(node, Node::Apply(Elementary::Atan2 | Elementary::Foreign, operands)
                if formula.nodes[operands[1]].number().is_none_or(|x| x <= 0.0))
        };
        if formula.has_loose_zeros && formula.nodes.iter().any(sees_sign) {
            return Err(Construct::MixedProduct.into());
        }
        Ok(formula)
    }
}

impl Builder<'_> {
    fn functions_from(&mut self, first: usize) -> Built<Slots> {
        if first + 1 == self.recurrence.functions.len() {
            return self.function_body(first);
        }
        let next = self.int(first as i64 + 1);
        let is_first = self.binary(Op::Less, self.formula.parameters - 1, next);
        self.branch(is_first, &mut |this, yes| {
            if yes {
                this.function_body(first)
            } else {
                this.functions_from(first + 1)
            }
        })
    }

    pub fn push(&mut self, node: Node, integral: bool) -> NodeId {
        self.formula.nodes.push(node);
        self.formula.integral.push(integral);
        self.formula.nodes.len() - 1
    }

    pub fn constant(&mut self, node: Node) -> NodeId {
        let integral = matches!(node, Node::Int(_));
        let found = self.formula.nodes.iter().position(|other| *other == node);
        found.unwrap_or_else(|| self.push(node, integral))
    }

    pub fn int(&mut self, value: i64) -> NodeId {
        self.constant(Node::Int(value))
    }

    pub fn float(&mut self, value: f64) -> NodeId {
        self.constant(Node::Float(value.to_bits()))
    }

    /// Evaluates a node here, unless its twin has been evaluated on the way.
    pub fn evaluate(&mut self, node: Node, integral: bool) -> NodeId {
        if let Some(&twin) = self
            .scope
            .available
            .iter()
            .find(|&&id| self.formula.nodes[id] == node)
        {
            return twin;
        }
        let id = self.push(node, integral);
        self.scope.available.push(id);
        self.steps.push(Step::Let(id));
        id
    }

    /// Counts one more piece of work against the size limit.
    pub fn spend(&mut self) -> Built<()> {
        self.effort += 1;
        if self.effort > MOST_EFFORT || self.formula.nodes.len() > MOST_NODES {
            return Err(Construct::LongBody.into());
        }
        Ok(())
    }

    /// Builds a nested block and returns its steps.
    pub fn nested<T>(
        &mut self,
        build: impl FnOnce(&mut Self) -> Built<T>,
    ) -> Built<(Vec<Step>, T)> {
        let (outer, scope) = (std::mem::take(&mut self.steps), self.scope.clone());
        let result = build(self)?;
        self.scope = scope;
        Ok((std::mem::replace(&mut self.steps, outer), result))
    }

    pub fn require(&mut self, value: NodeId, truthy: bool) {
        let (condition, sense) = self.condition(value);
        match self.outcome(condition) {
            Some(outcome) if outcome == (sense == truthy) => {}
            Some(_) => self.steps.push(Step::Fault),
            None => {
                self.steps.push(Step::Require(condition, sense == truthy));
                self.scope.known.push((condition, sense == truthy));
            }
        }
    }

    fn outcome(&self, condition: NodeId) -> Option<bool> {
        let known = self.scope.known.iter().find(|known| known.0 == condition);
        self.formula
            .int(condition)
            .map(|value| value != 0)
            .or(known.map(|known| known.1))
    }

    /// Builds an arm for each truth of `value`, and merges what they give.
    pub fn branch(
        &mut self,
        value: NodeId,
        arm: &mut dyn FnMut(&mut Self, bool) -> Built<Slots>,
    ) -> Built<Slots> {
        self.spend()?;
        let (condition, sense) = self.condition(value);
        if let Some(outcome) = self.outcome(condition) {
            return arm(self, outcome == sense);
        }
        let (called_before, mut called_after) = (self.called, false);
        let mut build = |this: &mut Self, outcome: bool| {
            this.called = called_before;
            let built = this.nested(|this| {
                this.scope.known.push((condition, outcome));
                arm(this, outcome == sense)
            });
            called_after |= this.called;
            // A flag that an arm passes on has the truth that led there, which the survey looks for.
            built.map(|(steps, mut slots)| {
                let is_call = matches!(this.formula.nodes[value], Node::Call(_));
                for slot in slots.iter_mut().flatten() {
                    if (slot.node, slot.kind) == (value, Type::BOOL) && !is_call {
                        slot.node = this.int((outcome == sense).into());
                    }
                }
                (steps, slots)
            })
        };
        let ((no_steps, no), (yes_steps, yes)) = (build(self, false)?, build(self, true)?);
        self.called = called_after;
        let arms = [no_steps, yes_steps].map(|steps| Block {
            steps,
            results: Vec::new(),
        });
        let mut branch = Branch {
            label: self.push(Node::Bound, false),
            condition,
            arms,
            merges: Vec::new(),
        };
        let merged = no
            .into_iter()
            .zip(yes)
            .map(|(no, yes)| self.merge(&mut branch, no?, yes?))
            .collect();
        self.steps.push(Step::Branch(branch));
        Ok(merged)
    }

    fn merge(&mut self, branch: &mut Branch, no: Typed, yes: Typed) -> Option<Typed> {
        let kind = no.kind | yes.kind;
        let node = if no.node == yes.node {
            no.node
        } else if let Some(extremum) = self.as_extremum(branch.condition, no.node, yes.node) {
            extremum
        } else {
            let merge = self.push(
                Node::Bound,
                self.formula.integral[no.node] && self.formula.integral[yes.node],
            );
            branch.merges.push(merge);
            branch.arms[0].results.push(no.node);
            branch.arms[1].results.push(yes.node);
            merge
        };
        Some(Typed { node, kind })
    }

    /// `if x > best: best = x` is `max(best, x)`, in any spelling.
    fn as_extremum(&mut self, condition: NodeId, no: NodeId, yes: NodeId) -> Option<NodeId> {
        match self.formula.comparison(condition) {
            (Op::Less, a, b) if (a, b) == (no, yes) => Some(self.binary(Op::Max, no, yes)),
            (Op::Less, a, b) if (a, b) == (yes, no) => Some(self.binary(Op::Min, no, yes)),
            _ => None,
        }
    }
}
