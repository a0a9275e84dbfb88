//! Turns a formula into the statements of one cell, and those into a routine.

use super::algebra::{Algebra, ONE, ZERO};
use super::bounds::{Bounds, LARGEST};
use super::grid::{Grid, Nest};
use super::routine::{Buffer, CELLS, Routine, Statement};
use super::structures::Blueprint;
use super::term::{Axes, BufferId, Kind, Operator, Term, Variable};
use super::{Obstacle, Request, Rewrite, Shortcut};
use crate::formula::{Block, Branch, Formula, Node, NodeId, Op, Step, Unary};
use crate::order::Order;

/// The most loops that may be nested in a cell.
pub const MOST_LOOPS: usize = 16;
// The axes. The lowest are the levels of the nest.
/// That of the outermost loop's counter. Those of the loops within it follow.
pub const FIRST_COUNTER: Axes = 1 << 8;
/// That of the variables that the outermost loop changes. Those of the loops within it follow.
pub const FIRST_CARRY: Axes = FIRST_COUNTER << MOST_LOOPS;
/// What tells apart the cells whose positions never meet: a residue, or a diagonal.
pub const GROUP: Axes = FIRST_CARRY << MOST_LOOPS;
/// The results of statements, which may vary with anything.
pub const OPAQUE: Axes = GROUP << 1;
/// The position in the loop that is being rewritten.
pub const POSITION: Axes = OPAQUE << 1;

/// The time of a cell, without its loops, in nanoseconds.
const CELL: f64 = 1.5;
/// Cells are kept this small, so that a sum of two needs no check.
const LARGEST_CELL: i64 = LARGEST / 2;

pub type Rewritten<T> = Result<T, Obstacle>;

/// What has been added to a routine besides its code.
#[derive(Clone, Default)]
pub struct Ledger {
    pub lengths: Vec<usize>,
    pub structures: Vec<Blueprint>,
    pub shortcuts: Vec<Shortcut>,
    /// The reductions that those stand for.
    pub reductions: usize,
    /// How each carry has been reduced so far, by its slot: the operator and the modulus.
    pub operators: Vec<(Variable, Operator, Option<Term>)>,
    /// The time of the loops in a cell, in nanoseconds.
    pub nanoseconds: f64,
    /// Whether a structure would be quicker if the innermost level ran the other way.
    pub has_shrinking_range: bool,
}

pub struct Rewriter<'a> {
    pub request: Request<'a>,
    pub algebra: Algebra<'a>,
    pub nest: Nest<'a>,
    pub ledger: Ledger,
    /// The term of each node that has been translated.
    pub values: Vec<Term>,
    /// The counters of the open loops, outermost first.
    pub counters: Vec<Term>,
    /// Why the first long loop that was left alone got no shortcut.
    pub obstacle: Option<Obstacle>,
}

impl<'a> Rewriter<'a> {
    /// Also gives [`Ledger::has_shrinking_range`].
    pub fn rewrite(
        request: Request<'a>,
        order: &Order,
        grid: Grid,
    ) -> Result<(Rewrite, bool), Option<Obstacle>> {
        let mut algebra = Algebra::new(request.arrays);
        let nest = Nest::new(&mut algebra, grid, &request.outline.region.constraints);
        let mut values = nest.state.clone();
        values.resize(request.formula.nodes.len(), ZERO);
        let mut this = Self {
            request,
            algebra,
            nest,
            ledger: Ledger::default(),
            values,
            counters: Vec::new(),
            obstacle: None,
        };
        let body = this.table()?;
        let neighbour = this.nest.neighbour(&mut this.algebra);
        let Self {
            algebra,
            nest,
            ledger,
            obstacle,
            ..
        } = this;
        if algebra.overflowed {
            return Err(Some(Obstacle::TooWide));
        }
        if ledger.shortcuts.is_empty() {
            return Err(obstacle);
        }
        let buffers = ledger.lengths.iter().zip(algebra.buffers);
        let routine = Routine {
            terms: algebra.terms,
            body,
            buffers: buffers
                .map(|(&length, bounds)| Buffer { length, bounds })
                .collect(),
            tables: algebra.tables,
            structures: ledger.structures,
            neighbour,
        };
        let (_, cells) = order.census();
        let nanoseconds = cells * (CELL + ledger.nanoseconds);
        let rewrite = Rewrite {
            routine,
            grid: nest.grid,
            shortcuts: ledger.shortcuts,
            cells,
            nanoseconds,
        };
        Ok((rewrite, ledger.has_shrinking_range))
    }

    fn table(&mut self) -> Rewritten<Vec<Statement>> {
        let (body, grid) = (&self.request.formula.body, &self.nest.grid);
        let length = grid.kept as f64 * grid.layer_length();
        self.buffer(length, self.cell_bounds())?;
        let mut cell = self.block(body)?;
        let result = self.term(body.results[0])?;
        let offset = self.nest.offset(&mut self.algebra, &self.nest.state);
        cell.push(Statement::Store(CELLS, offset, result));
        let cell = Statement::Attempt(cell, vec![Statement::Poison(offset)]);
        Ok(vec![self.nest.around(&mut self.algebra, cell)])
    }

    /// A guess at the values of the cells, which each store checks: what the body can return, if
    /// its calls return nothing else.
    fn cell_bounds(&self) -> Bounds {
        let formula = self.request.formula;
        let (mut sources, mut calls_are_ints) = (vec![Vec::new(); formula.nodes.len()], true);
        formula.body.visit(&mut |step| {
            formula.flows(step, &mut |from, to| sources[to].push(from));
            calls_are_ints &= !matches!(step, Step::Let(node) if formula.is_call(step) && !formula.integral[*node]);
        });
        if !calls_are_ints || !formula.result.is_integral() {
            return Bounds::EXTENDED;
        }
        let (mut bounds, mut is_bitwise) = (Bounds::point(0), false);
        let (mut open, any) = (
            vec![formula.body.results[0]],
            Bounds::new(-LARGEST_CELL, LARGEST_CELL),
        );
        let mut seen = vec![false; formula.nodes.len()];
        while let Some(node) = open.pop() {
            match formula.nodes[node] {
                _ if std::mem::replace(&mut seen[node], true) => {}
                Node::Call(_) | Node::Float(_) => {}
                Node::Int(value) => bounds = bounds.hull(Bounds::point(value)),
                Node::Binary(op, ..) if op.is_comparison() => bounds = bounds.hull(Bounds::BIT),
                Node::Binary(Op::Remainder, _, modulus) => {
                    let modulus = formula.int(modulus).unwrap_or(LARGEST_CELL);
                    bounds = bounds.hull(Bounds::point(modulus - 1));
                }
                Node::Binary(Op::And | Op::Or | Op::Xor, ..) => {
                    is_bitwise = true;
                    open.extend(&sources[node]);
                }
                Node::Bound
                | Node::Unary(Unary::Finite(_), _)
                | Node::Binary(Op::Min | Op::Max, ..)
                    if !sources[node].is_empty() =>
                {
                    open.extend(&sources[node]);
                }
                _ => return any,
            }
        }
        match is_bitwise {
            true if bounds.within(Bounds::BIT) => Bounds::BIT,
            false if bounds.within(any) => bounds,
            _ => any,
        }
    }

    pub fn buffer(&mut self, length: f64, bounds: Bounds) -> Rewritten<BufferId> {
        if length * super::WORD_BYTES > self.request.memory as f64 {
            return Err(Obstacle::Memory);
        }
        self.ledger.lengths.push(length as usize);
        self.algebra.buffers.push(bounds.hull(Bounds::point(0)));
        Ok(BufferId(self.ledger.lengths.len() - 1))
    }

    /// Runs a rewrite, and takes back what it added if it fails. Its buffers stay, with no room.
    pub fn attempt<T>(&mut self, rewrite: impl FnOnce(&mut Self) -> Rewritten<T>) -> Rewritten<T> {
        let ledger = self.ledger.clone();
        let result = rewrite(self);
        if result.is_err() {
            self.ledger = ledger;
            self.ledger.lengths.resize(self.algebra.buffers.len(), 0);
        }
        result
    }

    pub fn read(&mut self, buffer: BufferId, index: Term) -> Term {
        self.algebra.atomic(Kind::Read(buffer), &[index])
    }

    pub fn temporary(&mut self, bounds: Bounds) -> (Variable, Term) {
        self.algebra.variable(bounds, OPAQUE)
    }

    /// Evaluates a term here, once.
    pub fn keep(&mut self, term: Term, code: &mut Vec<Statement>) -> Term {
        let (variable, kept) = self.temporary(self.algebra.bounds(term));
        code.push(Statement::Set(variable, term));
        kept
    }

    pub fn speculative(&mut self, term: Term) -> Term {
        self.nest.speculative(&mut self.algebra, term)
    }

    pub fn term(&mut self, node: NodeId) -> Rewritten<Term> {
        Ok(match self.request.formula.nodes[node] {
            Node::Int(value) if is_sentinel(self.request.formula, value) => {
                let infinity = self.algebra.identity(Operator::Min);
                self.algebra.scale(infinity, value.signum())
            }
            Node::Int(value) => self.algebra.int(value),
            Node::Float(bits) => match f64::from_bits(bits) {
                f64::INFINITY => self.algebra.identity(Operator::Min),
                f64::NEG_INFINITY => self.algebra.identity(Operator::Max),
                _ => return Err(Obstacle::Floats),
            },
            _ => self.values[node],
        })
    }

    /// Whatever a node may be.
    pub fn bounds_of(&self, node: NodeId) -> Bounds {
        if self.request.formula.integral[node] {
            Bounds::FINITE
        } else {
            Bounds::EXTENDED
        }
    }

    pub fn block(&mut self, block: &Block) -> Rewritten<Vec<Statement>> {
        let mut code = Vec::new();
        for step in &block.steps {
            match step {
                Step::Let(node) => self.values[*node] = self.node(*node, &mut code)?,
                Step::Require(condition, _)
                    if !self.request.outline.survey.doubtful[*condition] => {}
                Step::Require(condition, expected) => {
                    let condition = self.term(*condition)?;
                    let holds = if *expected {
                        condition
                    } else {
                        self.algebra.not(condition)
                    };
                    code.push(Statement::Evaluate(self.algebra.require(holds)));
                }
                Step::Fault => code.push(Statement::Evaluate(self.algebra.require(ZERO))),
                Step::Branch(branch) => self.branch(branch, &mut code)?,
                Step::Loop(repeat) => self.repeat(repeat, &mut code)?,
            }
        }
        Ok(code)
    }

    fn node(&mut self, node: NodeId, code: &mut Vec<Statement>) -> Rewritten<Term> {
        let formula = self.request.formula;
        let operands = formula.nodes[node]
            .operands()
            .into_iter()
            .map(|operand| self.term(operand));
        let mut operands: Vec<Term> = operands.collect::<Rewritten<_>>()?;
        let (algebra, forms) = (&mut self.algebra, &self.request.outline.survey.forms);
        let sources = formula.nodes[node].operands();
        // A value that is compared with a sentinel would be taken for less, without being evaluated.
        let is_large = |&source: &NodeId| {
            formula
                .int(source)
                .is_some_and(|value| !Bounds::point(value).is_finite())
        };
        let may_be_larger = |&operand: &Term| {
            algebra.bounds(operand).is_finite() && !algebra.bounds(operand).is_exact()
        };
        if sources.iter().any(is_large) && operands.iter().any(may_be_larger) {
            let unknown = operands.iter().filter(|operand| may_be_larger(operand));
            code.extend(unknown.map(|&operand| Statement::Evaluate(operand)));
        }
        match formula.nodes[node] {
            Node::Binary(Op::Min | Op::Max, ..) => {
                let is_winner =
                    |&source: &NodeId| forms[node].is_some() && forms[source] == forms[node];
                if let Some(winner) = sources.iter().position(is_winner) {
                    return Ok(operands[winner]);
                }
            }
            Node::Binary(op, ..) if op.is_comparison() => {}
            // An int that is held as an infinity may only be compared.
            _ => {
                for (operand, _) in operands
                    .iter_mut()
                    .zip(sources)
                    .filter(|(_, source)| formula.integral[*source])
                {
                    *operand = insist_on_finite(algebra, *operand, code);
                }
            }
        }
        Ok(match (&formula.nodes[node], &operands[..]) {
            (Node::Call(_), state) => {
                let call = self.nest.call(algebra, state);
                code.push(Statement::Evaluate(call));
                call
            }
            (Node::Load(array, _), offset) if formula.integral[node] => {
                algebra.atomic(Kind::Load(array.0), offset)
            }
            (Node::Unary(Unary::Finite(_), _), &[value]) => algebra.finite(value),
            (Node::Unary(Unary::BitCount, _), value) => algebra.atomic(Kind::BitCount, value),
            (&Node::Binary(op, ..), &[a, b]) => {
                let result = binary(algebra, op, [a, b], code)?;
                // A sum of opposite infinities faults even if nothing needs its value.
                let are_infinite = [a, b]
                    .iter()
                    .all(|&operand| !algebra.bounds(operand).is_finite());
                if matches!(op, Op::Add | Op::Subtract)
                    && are_infinite
                    && has_both_infinities(formula)
                {
                    code.push(Statement::Evaluate(result));
                }
                result
            }
            (Node::Unary(Unary::SquareRoot, _), _) => return Err(Obstacle::SquareRoot),
            _ => return Err(Obstacle::Floats),
        })
    }

    fn branch(&mut self, branch: &Branch, code: &mut Vec<Statement>) -> Rewritten<()> {
        let condition = match self.request.outline.survey.outcomes[branch.label] {
            Some(outcome) => {
                if outcome {
                    ONE
                } else {
                    ZERO
                }
            }
            None => self.term(branch.condition)?,
        };
        let mut arm = |outcome: bool| {
            let arm = &branch.arms[usize::from(outcome)];
            let code = self.block(arm)?;
            let results: Rewritten<Vec<Term>> = arm
                .results
                .iter()
                .map(|&result| self.term(result))
                .collect();
            Ok((code, results?))
        };
        if matches!(condition, ZERO | ONE) {
            let (only, results) = arm(condition == ONE)?;
            code.extend(only);
            branch
                .merges
                .iter()
                .zip(results)
                .for_each(|(&merge, result)| self.values[merge] = result);
            return Ok(());
        }
        let ((mut no_code, no), (mut yes_code, yes)) = (arm(false)?, arm(true)?);
        let is_pure = self.effect(&no_code).is_some() && self.effect(&yes_code).is_some();
        for ((&merge, no), yes) in branch.merges.iter().zip(no).zip(yes) {
            // A choice that is a term can be looked into, but it repeats the calls of its arms.
            let calls = self.algebra.traits(no).calls || self.algebra.traits(yes).calls;
            self.values[merge] = if is_pure && !(calls && self.counters.is_empty()) {
                self.algebra.select(condition, yes, no)
            } else {
                let (variable, merged) =
                    self.temporary(self.algebra.bounds(no).hull(self.algebra.bounds(yes)));
                no_code.push(Statement::Set(variable, no));
                yes_code.push(Statement::Set(variable, yes));
                merged
            };
        }
        if !(no_code.is_empty() && yes_code.is_empty()) {
            code.push(Statement::If(condition, yes_code, no_code));
        }
        Ok(())
    }

    /// A term that is zero, or faults where the code does, if the code does nothing else.
    pub fn effect(&mut self, code: &[Statement]) -> Option<Term> {
        code.iter().try_fold(ZERO, |all, statement| {
            let effect = match statement {
                Statement::Evaluate(term) => self.algebra.check(*term),
                Statement::If(condition, yes, no) => {
                    let (yes, no) = (self.effect(yes)?, self.effect(no)?);
                    self.algebra.select(*condition, yes, no)
                }
                _ => return None,
            };
            Some(self.algebra.add(all, effect))
        })
    }
}

fn binary(
    algebra: &mut Algebra,
    op: Op,
    [a, b]: [Term; 2],
    code: &mut Vec<Statement>,
) -> Rewritten<Term> {
    let operator = match op {
        Op::Subtract => return Ok(algebra.subtract(a, b)),
        Op::LessOrEqual => return Ok(algebra.at_most(a, b)),
        Op::ShiftLeft | Op::ShiftRight => {
            let power = match algebra.as_int(b) {
                Some(bits @ 0..64) => algebra.int(1i128 << bits),
                _ => algebra.atomic(Kind::PowerOfTwo, &[b]),
            };
            let operator = if op == Op::ShiftLeft {
                Operator::Multiply
            } else {
                Operator::Quotient
            };
            return Ok(algebra.binary(operator, a, power));
        }
        Op::Multiply => {
            let [a, b] = [a, b].map(|factor| insist_on_finite(algebra, factor, code));
            return Ok(algebra.multiply(a, b));
        }
        Op::Add => Operator::Add,
        Op::FloorDivide => Operator::Quotient,
        Op::Remainder => Operator::Remainder,
        Op::And => Operator::And,
        Op::Or | Op::SetBit => Operator::Or,
        Op::Xor | Op::ClearBit => Operator::Xor,
        Op::Min => Operator::Min,
        Op::Max => Operator::Max,
        Op::Less => Operator::Less,
        Op::Equal => Operator::Equal,
        _ => return Err(Obstacle::Floats),
    };
    Ok(algebra.binary(operator, a, b))
}

/// The same value, which faults if it is infinite, even where it then cancels.
fn insist_on_finite(algebra: &mut Algebra, term: Term, code: &mut Vec<Statement>) -> Term {
    let finite = algebra.finite(term);
    code.extend((finite != term).then_some(Statement::Evaluate(finite)));
    finite
}

/// Whether a constant, such as `sys.maxsize`, is too large for a word but compares as an infinity
/// would. No cell can then hold one, since the formula has only ints.
fn is_sentinel(formula: &Formula, value: i64) -> bool {
    let is_large = |value: i64| !Bounds::point(value).is_finite();
    let is_rival = |node: &Node| match *node {
        Node::Int(other) => other != value && is_large(other) && other.signum() == value.signum(),
        _ => matches!(node, Node::Float(_)),
    };
    is_large(value)
        && formula.result.is_integral()
        && !formula.has_floats
        && !formula.nodes.iter().any(is_rival)
}

fn has_both_infinities(formula: &Formula) -> bool {
    let has = |value: f64| formula.nodes.contains(&Node::Float(value.to_bits()));
    let negates =
        |node: &Node| matches!(*node, Node::Binary(Op::Subtract, _, b) if !formula.integral[b]);
    has(f64::INFINITY) && has(f64::NEG_INFINITY) || formula.nodes.iter().any(negates)
}
