//! A cell inside a grid, as a function of its three neighbours and a few tests of the data.
//!
//! **What a [`CellFunction`] guarantees.** At each state off the top and left borders, the formula
//! can't fault, calls only neighbours, and gives what the terms do; and adding t to the three
//! neighbours adds t to it. That holds while every value stays nearer to zero than [`SENTINEL`].

use subproblem_recurrence::{Array, ArrayId};

use crate::formula::{Block, Branch, Formula, Node, NodeId, Op, Step, Unary};
use crate::interval::Interval;
use crate::linear::Linear;
use crate::region::box_constraints;
use crate::survey::{Data, Survey};

/// A constant this large, such as the `10**9` that a search starts from, is beyond every cell.
pub const SENTINEL: i64 = 1_000_000_000;
/// Each test doubles the transducer.
const MOST_TESTS: usize = 3;
const MOST_TERMS: usize = 100;

// What a term may read, as bits. The first two are `1 << side`.
const ROW: u8 = 1;
const COLUMN: u8 = 2;
const CELLS: u8 = 4;

/// One side of a grid. Position zero is on the border, and position `length` is the root's.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub parameter: usize,
    pub origin: i64,
    /// 1 or -1.
    pub step: i64,
    pub length: usize,
}

impl Axis {
    pub fn at(self, position: usize) -> i64 {
        self.origin + self.step * position as i64
    }
}

/// The position of a term in [`CellFunction::terms`]. A term's operands come before it.
pub type TermId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Int(i64),
    /// Plus infinity if true.
    Infinity(bool),
    /// The parameter of the rows (0) or of the columns (1).
    Parameter(usize),
    Above,
    Left,
    Diagonal,
    Load(ArrayId, TermId),
    Binary(Op, TermId, TermId),
    /// A comparison, the value if it holds, and the value if not.
    Select(TermId, TermId, TermId),
}

/// A comparison of the data, which holds where a value of the row equals a value of the column.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub term: TermId,
    sides: [TermId; 2],
}

pub struct CellFunction<'a> {
    pub terms: Vec<Term>,
    /// What each term reads.
    reads: Vec<u8>,
    /// How much each term gains when all three neighbours gain 1.
    gains: Vec<i64>,
    pub result: TermId,
    pub tests: Vec<Test>,
    arrays: &'a [Array],
    axes: [Axis; 2],
}

impl<'a> CellFunction<'a> {
    pub fn new(formula: &Formula, arrays: &'a [Array], axes: [Axis; 2]) -> Option<Self> {
        let mut inside = [Interval::EMPTY; 2];
        for axis in axes {
            let [first, last] = [1, axis.length].map(|at| Interval::point(axis.at(at).into()));
            inside[axis.parameter] = first.hull(last);
        }
        let mut reader = Reader {
            formula,
            survey: Survey::new(
                formula,
                &Data::new(arrays),
                &box_constraints(&inside),
                false,
            ),
            function: Self {
                terms: Vec::new(),
                reads: Vec::new(),
                gains: Vec::new(),
                result: 0,
                tests: Vec::new(),
                arrays,
                axes,
            },
            terms: vec![None; formula.nodes.len()],
        };
        for (side, axis) in axes.iter().enumerate() {
            reader.terms[axis.parameter] = reader.function.push(Term::Parameter(side));
        }
        reader.block(&formula.body)?;
        let result = reader.term(formula.body.results[0])?;
        let mut function = Self {
            result,
            ..reader.function
        };
        function.find_tests()?;
        (function.gains[result] == 1).then_some(function)
    }

    /// Adds a term, unless its gain would depend on the values.
    fn push(&mut self, term: Term) -> Option<TermId> {
        if let Some(twin) = self.terms.iter().position(|&other| other == term) {
            return Some(twin);
        }
        // So a term that is not itself an infinity is always finite.
        let is_finite = |operand: TermId| !matches!(self.terms[operand], Term::Infinity(_));
        operands(term).all(is_finite).then_some(())?;
        let gain = |term: TermId| self.gains[term];
        let same = |a: TermId, b: TermId| (gain(a) == gain(b)).then_some(gain(a));
        let (own_reads, gain) = match term {
            Term::Int(_) | Term::Infinity(_) => (0, 0),
            Term::Parameter(side) => (1 << side, 0),
            Term::Above | Term::Left | Term::Diagonal => (CELLS, 1),
            Term::Binary(op @ (Op::Add | Op::Subtract), a, b) => (0, op.apply(gain(a), gain(b))?),
            Term::Binary(Op::Min | Op::Max, a, b) | Term::Select(_, a, b) => (0, same(a, b)?),
            Term::Binary(op, a, b) if op.is_comparison() => (0, same(a, b).map(|_| 0)?),
            Term::Binary(_, a, b) => (0, same(a, b).filter(|&gain| gain == 0)?),
            Term::Load(_, offset) => (0, (gain(offset) == 0).then_some(0)?),
        };
        let reads = operands(term).fold(own_reads, |reads, operand| reads | self.reads[operand]);
        self.terms.push(term);
        self.reads.push(reads);
        self.gains.push(gain);
        (self.terms.len() <= MOST_TERMS).then_some(self.terms.len() - 1)
    }

    /// An operation, worked out now if an operand is beyond anything that the other can be.
    fn binary(&mut self, op: Op, a: TermId, b: TermId) -> Option<TermId> {
        let beyond = |term: TermId, other: TermId| match (self.terms[term], self.terms[other]) {
            (_, Term::Infinity(_)) => None,
            (Term::Infinity(is_above), _) => Some(is_above),
            (Term::Int(value), _)
                if self.gains[other] == 1 && value.unsigned_abs() >= SENTINEL as u64 =>
            {
                Some(value > 0)
            }
            _ => None,
        };
        let is_less = beyond(b, a).or(beyond(a, b).map(|is_above| !is_above));
        match (op, is_less) {
            (Op::Min | Op::Max, Some(is_less)) => {
                Some(if is_less == (op == Op::Min) { a } else { b })
            }
            (Op::Less | Op::LessOrEqual, Some(is_less)) => self.push(Term::Int(is_less.into())),
            (Op::Equal, Some(_)) => self.push(Term::Int(0)),
            _ => match (self.terms[a], self.terms[b]) {
                (Term::Int(x), Term::Int(y)) => self.push(Term::Int(op.apply(x, y)?)),
                _ => self.push(Term::Binary(op, a, b)),
            },
        }
    }

    /// Finds the outermost comparisons of the data. The result may read the position only in them.
    fn find_tests(&mut self) -> Option<()> {
        let one = self.push(Term::Int(1))?;
        let mut is_needed = vec![false; self.terms.len()];
        is_needed[self.result] = true;
        for term in (0..=self.result).rev() {
            let reads = |term: TermId| self.reads[term];
            let sides = match self.terms[term] {
                _ if !is_needed[term] => continue,
                Term::Binary(op, ..) if op.is_comparison() && reads(term) == ROW => [term, one],
                Term::Binary(op, ..) if op.is_comparison() && reads(term) == COLUMN => [one, term],
                Term::Binary(Op::Equal, a, b) if [reads(a), reads(b)] == [ROW, COLUMN] => [a, b],
                Term::Binary(Op::Equal, a, b) if [reads(b), reads(a)] == [ROW, COLUMN] => [b, a],
                Term::Parameter(_) => return None,
                other => {
                    operands(other).for_each(|operand| is_needed[operand] = true);
                    continue;
                }
            };
            self.tests.push(Test { term, sides });
        }
        (self.tests.len() <= MOST_TESTS).then_some(())
    }

    pub fn reads_cells(&self, term: TermId) -> bool {
        self.reads[term] & CELLS != 0
    }

    /// The value of each term that follows from those that are `given`. A term has none if it
    /// needs one that is not given, or is infinite, or fails.
    fn evaluate(&self, given: impl Fn(TermId) -> Option<i64>, values: &mut Vec<Option<i64>>) {
        values.clear();
        for id in 0..self.terms.len() {
            values.push(given(id).or_else(|| self.value(id, values)));
        }
    }

    /// A term's value, from those of its operands.
    fn value(&self, id: TermId, values: &[Option<i64>]) -> Option<i64> {
        match self.terms[id] {
            Term::Int(value) => Some(value),
            Term::Load(array, offset) => {
                let offset = usize::try_from(values[offset]?).ok()?;
                self.arrays[array.0].get(offset)?.integer()
            }
            Term::Binary(op, a, b) => op.apply(values[a]?, values[b]?),
            Term::Select(test, yes, no) => values[if values[test]? != 0 { yes } else { no }],
            _ => None,
        }
    }

    /// Each term's value where the diagonal neighbour is zero, and test k has bit k of `outcomes`.
    pub fn apply(&self, [above, left]: [i64; 2], outcomes: usize, values: &mut Vec<Option<i64>>) {
        let given = |id: TermId| match self.terms[id] {
            Term::Above => Some(above),
            Term::Left => Some(left),
            Term::Diagonal => Some(0),
            _ => (self.tests.iter().position(|test| test.term == id))
                .map(|test| (outcomes >> test & 1) as i64),
        };
        self.evaluate(given, values);
    }

    /// What a test compares, for each row and for each column.
    pub fn sides(&self, test: &Test) -> Option<[Vec<i64>; 2]> {
        let mut values = Vec::new();
        self.evaluate(|_| None, &mut values);
        let [rows, columns] = [0, 1].map(|side| {
            let (axis, wanted) = (self.axes[side], test.sides[side]);
            let varying: Vec<TermId> = (0..=wanted)
                .filter(|&id| self.reads[id] == 1 << side)
                .collect();
            let value = |position: usize| {
                for &id in &varying {
                    values[id] = match self.terms[id] {
                        Term::Parameter(_) => Some(axis.at(position)),
                        _ => self.value(id, &values),
                    };
                }
                values[wanted]
            };
            (1..=axis.length).map(value).collect::<Option<_>>()
        });
        Some([rows?, columns?])
    }

    fn on_cells(&self) -> impl Iterator<Item = Term> {
        let ids = (0..self.terms.len()).filter(|&id| self.reads_cells(id));
        ids.map(|id| self.terms[id])
    }

    /// Whether 8-bit lanes have an instruction for each operation on cells.
    pub fn suits_bytes(&self) -> bool {
        use Op::{Add, And, Equal, Less, Max, Min, Or, Subtract, Xor};
        self.on_cells().all(|term| match term {
            Term::Binary(op, ..) => matches!(
                op,
                Add | Subtract | Min | Max | Less | Equal | And | Or | Xor
            ),
            _ => !matches!(term, Term::Load(..)),
        })
    }

    /// About how many instructions a cell takes in 8-bit lanes.
    pub fn operations(&self) -> usize {
        self.on_cells().count()
    }
}

pub fn operands(term: Term) -> impl Iterator<Item = TermId> {
    let operands = match term {
        Term::Load(_, a) => [Some(a), None, None],
        Term::Binary(_, a, b) => [Some(a), Some(b), None],
        Term::Select(a, b, c) => [Some(a), Some(b), Some(c)],
        _ => [None; 3],
    };
    operands.into_iter().flatten()
}

/// Turns a formula's steps into terms. `None` means that the formula is not such a function.
struct Reader<'a, 'f> {
    formula: &'f Formula,
    /// Of the states off the borders.
    survey: Survey,
    function: CellFunction<'a>,
    /// The term of each node.
    terms: Vec<Option<TermId>>,
}

impl Reader<'_, '_> {
    fn term(&mut self, node: NodeId) -> Option<TermId> {
        match self.formula.nodes[node] {
            Node::Int(value) => self.function.push(Term::Int(value)),
            Node::Float(bits) => {
                let value = Some(f64::from_bits(bits)).filter(|value| value.is_infinite())?;
                self.function.push(Term::Infinity(value > 0.0))
            }
            _ => self.terms[node],
        }
    }

    fn block(&mut self, block: &Block) -> Option<()> {
        block.steps.iter().try_for_each(|step| match step {
            Step::Let(node) => {
                self.terms[*node] = Some(self.evaluate(*node)?);
                Some(())
            }
            Step::Require(condition, _) => (!self.survey.doubtful[*condition]).then_some(()),
            Step::Branch(branch) => self.branch(branch),
            Step::Fault | Step::Loop(_) => None,
        })
    }

    fn evaluate(&mut self, node: NodeId) -> Option<TermId> {
        let term = match self.formula.nodes[node] {
            Node::Binary(op, a, b) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                return self.function.binary(op, a, b);
            }
            Node::Unary(Unary::Finite(_), operand) => return self.term(operand),
            Node::Load(array, offset) if self.formula.integral[node] => {
                Term::Load(array, self.term(offset)?)
            }
            Node::Call(_) => self.neighbour(node)?,
            _ => return None,
        };
        self.function.push(term)
    }

    fn neighbour(&self, call: NodeId) -> Option<Term> {
        let site = self.survey.sites.iter().find(|site| site.node == call)?;
        let distance = |axis: Axis| {
            let change = self.survey.change(site, &Linear::symbol(axis.parameter));
            Some(-change.as_point()? * i128::from(axis.step))
        };
        match self.function.axes.map(distance) {
            [Some(1), Some(0)] => Some(Term::Above),
            [Some(0), Some(1)] => Some(Term::Left),
            [Some(1), Some(1)] => Some(Term::Diagonal),
            _ => None,
        }
    }

    fn branch(&mut self, branch: &Branch) -> Option<()> {
        let test = self.term(branch.condition)?;
        let outcome = match self.function.terms[test] {
            Term::Int(value) => Some(value != 0),
            _ => self.survey.outcomes[branch.label],
        };
        let arms = outcome.map_or(0..2, |outcome| outcome as usize..outcome as usize + 1);
        let arms = &branch.arms[arms];
        arms.iter().try_for_each(|arm| self.block(arm))?;
        for (at, &merge) in branch.merges.iter().enumerate() {
            let no = self.term(arms.first()?.results[at])?;
            let yes = self.term(arms.last()?.results[at])?;
            self.terms[merge] = Some(match no == yes {
                true => no,
                false => self.function.push(Term::Select(test, yes, no))?,
            });
        }
        Some(())
    }
}
