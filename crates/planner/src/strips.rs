//! Vectors for the innermost loops of a program's own loops, by strip-mining.
//!
//! A loop whose rounds are alike gets a [`Strip`]: a kernel that does a vector of rounds at a time.
//! The scalar loop stays, and the two take turns. A kernel stops before any vector that it can't do
//! exactly, and it never gets a round with a subscript out of bounds, a dependence shorter than a
//! vector, or the last round, which leaves the loop's variables as they should be.

mod graph;
mod reduction;
mod vectors;

use rustc_hash::FxHashMap;
use subproblem_recurrence::{
    AliasClass, BinaryOp, Builtin, Comparison, Effects, Expr, Extremum, Format,
};
use subproblem_recurrence::{Function, Local, Number, Recurrence, ScratchOp, Statement};
use subproblem_recurrence::{Type, Variable};

use self::graph::{Graph, Target};
use crate::kernel::{Kernel, Lane};

/// The fewest rounds that repay the start of a kernel.
const FEWEST_ROUNDS: i64 = 24;
/// The most rounds, which keeps counters small and the looks at the limits frequent.
const MOST_ROUNDS: i64 = 1 << 25;
/// The most operands that a [`Builtin::Strip`] may have.
pub const MOST_OPERANDS: usize = 32;

/// The vector form of one loop.
///
/// Its [`Builtin::Strip`] takes the counter's next value and its bound, a handle and a subscript for
/// each access, then each uniform. It gives the counter's next value. [`Builtin::Stripped`] then gives
/// the value before which the scalar loop should pause, and for each reduction whether the strip has
/// a result and what that is.
///
/// The kernels' slots are: the least counter of the next vector, which they update; the one to stop
/// at; each access's address for a counter of zero; each uniform's bits; and a vector for each
/// reduction, which they set.
pub struct Strip {
    /// The kernel for small finite ints, if that differs, and then the one for all.
    pub kernels: Vec<Kernel>,
    /// The lane of the kernels' vectors.
    pub lane: Lane,
    /// The format of every cell that they touch.
    pub format: Format,
    /// 1 or -1.
    pub step: i64,
    /// The cells that a round touches.
    pub accesses: Vec<Access>,
    /// The numbers that are the same in every round.
    pub uniforms: Vec<Uniform>,
    /// How the lanes of each reduction are combined.
    pub reductions: Vec<Fold>,
}

/// A cell at `subscript + stride × counter`.
#[derive(Clone, Debug, PartialEq)]
pub struct Access {
    /// The class of the object.
    pub class: AliasClass,
    /// -1, 0 or 1.
    pub stride: i64,
    /// What is done there.
    pub usage: Usage,
}

/// What a round does with a cell. A kernel does a vector's loads before any of its stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// It reads it before it stores anything in the class.
    Load,
    /// It reads it after such a store.
    LateLoad,
    /// It may read it and write it.
    Store,
    /// It appends it. The subscript means nothing.
    Append,
}

/// What a kernel needs of a number that is the same in every round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uniform {
    /// That it is true. The kernel does not read it.
    Required,
    /// Only its truth, as a mask.
    Truth,
    /// That it fits a lane.
    Lanes,
    /// That it is a small int. This times the counter is added to it, and the sum must fit a lane
    /// if the flag is set.
    Offset(i64, bool),
}

/// How a reduction combines two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// The least. A lane with no value holds its greatest.
    Min,
    /// The greatest. A lane with no value holds its least.
    Max,
    /// The sum. For a sum modulo a number, the caller takes the remainder.
    Sum,
}

/// Rewrites the loops of a recurrence's first function that can use vectors, and gives their strips.
pub fn strip_mine(recurrence: &mut Recurrence, vector_bytes: usize) -> Vec<Strip> {
    let mut body = std::mem::take(&mut recurrence.functions[0].body);
    let mut miner = Miner {
        reads: count_reads(&body),
        recurrence,
        vector_bytes,
        extremum: None,
        strips: Vec::new(),
    };
    miner.block(&mut body);
    miner.recurrence.functions[0].body = body;
    miner.strips
}

fn count_reads(block: &[Statement]) -> FxHashMap<Local, usize> {
    let mut reads = FxHashMap::default();
    for statement in block {
        statement.walk(&mut |expr| {
            if let Expr::Local(local) = expr {
                *reads.entry(*local).or_default() += 1;
            }
        });
    }
    reads
}

struct Miner<'a> {
    recurrence: &'a mut Recurrence,
    vector_bytes: usize,
    /// How often each local is read in the whole function.
    reads: FxHashMap<Local, usize>,
    /// That of the innermost `Choose` around this point.
    extremum: Option<BinaryOp>,
    strips: Vec<Strip>,
}

impl Miner<'_> {
    fn block(&mut self, block: &mut [Statement]) {
        for statement in block {
            if let Statement::If(Expr::Builtin(Builtin::Speculate, _), ..) = statement {
                let inside = count_reads(std::slice::from_ref(statement));
                if let Statement::If(_, fast, _) = statement
                    && let Some(turns) = fast.last().and_then(|last| self.mine(last, &inside))
                {
                    fast.pop();
                    fast.extend(turns);
                }
            } else {
                let outer = self.extremum;
                if let Statement::Choose { extremum, .. } = statement {
                    self.extremum = Some(match extremum {
                        Extremum::Min => BinaryOp::Min,
                        Extremum::Max => BinaryOp::Max,
                    });
                }
                for block in statement.blocks_mut() {
                    self.block(block);
                    self.extremum = outer;
                }
            }
        }
    }

    fn function(&mut self) -> &mut Function {
        &mut self.recurrence.functions[0]
    }

    /// A new local that `code` sets to a value.
    fn keep(&mut self, code: &mut Vec<Statement>, value: Expr) -> Local {
        let holds = self
            .recurrence
            .type_of(&self.recurrence.functions[0], &value);
        let (name, locals) = (String::new(), &mut self.function().locals);
        locals.push(Variable { name, holds });
        code.push(Statement::Assign(Local(locals.len() - 1), value));
        Local(locals.len() - 1)
    }

    /// The statements in which a kernel and a loop take turns, if it has one.
    fn mine(
        &mut self,
        scalar: &Statement,
        inside: &FxHashMap<Local, usize>,
    ) -> Option<Vec<Statement>> {
        let &Statement::For {
            counter,
            ref start,
            ref stop,
            step: step @ (1 | -1),
            ref body,
        } = scalar
        else {
            return None;
        };
        if let (Expr::Constant(start), Expr::Constant(stop)) = (start, stop)
            && start.bits().abs_diff(stop.bits()) <= FEWEST_ROUNDS as u64
        {
            return None;
        }
        let is_live = |local: Local| self.reads.get(&local) > inside.get(&local);
        let effects = Effects::of(body);
        let graph = Graph::new(
            self.recurrence,
            (counter, step),
            body,
            &effects,
            self.extremum,
            &is_live,
        )?;
        let (strip, operands) = vectors::strip(&graph, self.vector_bytes)?;
        let outcomes = graph.outcomes();

        let mut code = Vec::new();
        let [first, stop] = [start, stop].map(|end| self.keep(&mut code, end.clone()));
        let next = self.keep(&mut code, Expr::Local(first));
        let [low, high] = if step > 0 { [next, stop] } else { [stop, next] }.map(Expr::Local);
        let rounds = binary(BinaryOp::Subtract, high, low);
        let exceeds = |bound| {
            Expr::Compare(
                Comparison::Greater,
                rounds.clone().into(),
                int(bound).into(),
            )
        };
        code.push(Statement::If(
            exceeds(MOST_ROUNDS),
            vec![Statement::Fault],
            Vec::new(),
        ));
        let operands: Vec<_> = (operands.into_iter())
            .map(|operand| self.keep(&mut code, operand))
            .collect();

        let (mut turn, mut vectors) = (Vec::new(), Vec::new());
        let pause = self.keep(&mut turn, Expr::Local(stop));
        let operands = [next, stop].into_iter().chain(operands).map(Expr::Local);
        let run = Expr::Builtin(Builtin::Strip(self.strips.len()), operands.collect());
        let result = |position, of| Expr::Builtin(Builtin::Stripped(position, of), Vec::new());
        vectors.push(Statement::Assign(next, run));
        vectors.push(Statement::Assign(pause, result(1, Type::INT)));
        let mut updates = Vec::new();
        for (index, outcome) in outcomes.into_iter().enumerate() {
            let has_value = self.keep(&mut vectors, result(2 + 2 * index, Type::BOOL));
            let value = Expr::Local(self.keep(&mut vectors, result(3 + 2 * index, outcome.of)));
            let update = self.update(outcome, value);
            updates.push(Statement::If(Expr::Local(has_value), update, Vec::new()));
        }
        vectors.append(&mut updates);
        let lanes = (self.vector_bytes / strip.lane.bytes()) as i64;
        turn.push(Statement::If(
            exceeds(FEWEST_ROUNDS.max(lanes)),
            vectors,
            Vec::new(),
        ));
        // These change no value, but show a back end the range of the counter.
        let [later, earlier] = match step > 0 {
            true => [BinaryOp::Max, BinaryOp::Min],
            false => [BinaryOp::Min, BinaryOp::Max],
        };
        let scalar = Statement::For {
            counter,
            start: binary(later, Expr::Local(next), Expr::Local(first)),
            stop: binary(earlier, Expr::Local(pause), Expr::Local(stop)),
            step,
            body: body.clone(),
        };
        // A loop that is speculated on pays for all its rounds at once.
        let speculate = Expr::Builtin(Builtin::Speculate, Vec::new());
        turn.push(Statement::If(
            speculate,
            vec![scalar],
            vec![Statement::Fault],
        ));
        let is_done = Expr::Compare(
            Comparison::Equal,
            Expr::Local(pause).into(),
            Expr::Local(stop).into(),
        );
        turn.push(Statement::If(is_done, vec![Statement::Break], Vec::new()));
        turn.push(Statement::Assign(next, Expr::Local(pause)));
        code.push(Statement::Loop(turn));
        self.strips.push(strip);
        Some(code)
    }

    /// The statements that give a reduction's target the result of a strip.
    fn update(&mut self, outcome: reduction::Outcome, value: Expr) -> Vec<Statement> {
        let combined = |old| {
            let op = match outcome.fold {
                Fold::Min => BinaryOp::Min,
                Fold::Max => BinaryOp::Max,
                Fold::Sum => BinaryOp::Add,
            };
            let combined = binary(op, old, value.clone());
            (outcome.modulus.clone())
                .into_iter()
                .fold(combined, |sum, modulus| {
                    binary(BinaryOp::Remainder, sum, modulus)
                })
        };
        match &outcome.target {
            Target::Choice => vec![Statement::Yield(value.clone())],
            &Target::Local(local) => vec![Statement::Assign(local, combined(Expr::Local(local)))],
            Target::Cell(cell) => {
                let mut code = Vec::new();
                let mut operands = vec![cell.handle.clone(), cell.subscript.clone()];
                operands.push(combined(cell.load()));
                let store = Builtin::Object(cell.class, ScratchOp::Set);
                self.keep(&mut code, Expr::Builtin(store, operands));
                code
            }
        }
    }
}

fn int(value: i64) -> Expr {
    Expr::Constant(Number::Int(value))
}

fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    Expr::Binary(op, left.into(), right.into())
}
