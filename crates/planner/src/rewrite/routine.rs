//! The code that fills a table with shortcuts, for a back end to translate.
//!
//! A routine is memory-safe whatever the analyses got wrong: a back end checks each index and each
//! assigned value, unless the [`Bounds`] of its term settle the matter.

use super::bounds::Bounds;
use super::structures::Blueprint;
use super::term::{AtomId, BufferId, Term, Terms, Variable};

/// The buffer that holds the table.
pub const CELLS: BufferId = BufferId(0);

/// A step of a routine. A fault goes to the innermost [`Statement::Attempt`], or ends the routine.
#[derive(Clone, Debug)]
pub enum Statement {
    /// Evaluates a term, for its faults.
    Evaluate(Term),
    /// Faults if the value is outside the variable's bounds.
    Set(Variable, Term),
    /// An index and a value. Faults if either is outside the buffer's bounds.
    Store(BufferId, Term, Term),
    /// Marks the cell at an offset as one that faulted.
    Poison(Term),
    /// Runs the first block if the condition is 1, and the second if it is 0.
    If(Term, Vec<Statement>, Vec<Statement>),
    /// A block that seldom runs, and belongs out of the way.
    Seldom(Vec<Statement>),
    /// A counted loop.
    For(Box<Sweep>),
    /// Runs the first block, and then the second if that faulted.
    Attempt(Vec<Statement>, Vec<Statement>),
    /// Sets a variable to a structure's answer. The terms are the words of a
    /// [`Question`](super::Question).
    Ask(Variable, usize, Vec<Term>),
    /// Ends the routine if the run has been halted.
    Poll,
    /// Ends the routine: the cells do not satisfy the quadrangle inequality.
    Refute,
}

/// A loop over `from..to`, which faults at once if that leaves its variable's bounds.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The counter.
    pub variable: Variable,
    /// The least value.
    pub from: Term,
    /// One more than the greatest.
    pub to: Term,
    /// Whether the greatest comes first.
    pub descends: bool,
    /// A round.
    pub body: Vec<Statement>,
    /// Ends the loop if it is 1 after a round.
    pub until: Term,
    /// What it mostly does.
    pub habit: Habit,
}

/// What a loop mostly does, for which a back end may make a quicker copy of it.
#[derive(Clone, Debug)]
pub enum Habit {
    /// Nothing in particular.
    None,
    /// It has one round at most.
    OneRound,
    /// These variables are within these bounds, which leave out the base cases. The counter is last.
    Interior(Vec<(Variable, Bounds)>),
}

/// An array of words that start as zero.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    /// The number of words.
    pub length: usize,
    /// What they may be.
    pub bounds: Bounds,
}

/// A routine, with all that it needs but the data.
pub struct Routine {
    /// Its terms.
    pub terms: Terms,
    /// Its code.
    pub body: Vec<Statement>,
    /// Its buffers.
    pub buffers: Vec<Buffer>,
    /// The arrays that were derived from the data.
    pub tables: Vec<Vec<i64>>,
    /// The structures that it asks.
    pub structures: Vec<Blueprint>,
    /// The call of the state just before this one in its row, whose cell is the last that was stored.
    pub neighbour: Option<AtomId>,
}

impl Statement {
    /// Runs a block if a condition is 1.
    pub(super) fn when(condition: Term, block: Vec<Self>) -> Self {
        Self::If(condition, block, Vec::new())
    }

    /// A loop that runs to its end.
    pub(super) fn sweep(
        variable: Variable,
        [from, to]: [Term; 2],
        descends: bool,
        body: Vec<Self>,
    ) -> Self {
        let until = super::algebra::ZERO;
        Self::For(Box::new(Sweep {
            variable,
            from,
            to,
            descends,
            body,
            until,
            habit: Habit::None,
        }))
    }

    /// The same loop, with a habit.
    pub(super) fn with_habit(mut self, habit: Habit) -> Self {
        if let Self::For(sweep) = &mut self {
            sweep.habit = habit;
        }
        self
    }

    /// The [`Variable::mark`]s of all that a block may set.
    pub fn marks(block: &[Self]) -> u128 {
        let marks = block.iter().map(|statement| match statement {
            Self::Set(variable, _) | Self::Ask(variable, ..) => variable.mark(),
            Self::If(_, first, second) | Self::Attempt(first, second) => {
                Self::marks(first) | Self::marks(second)
            }
            Self::Seldom(block) => Self::marks(block),
            Self::For(sweep) => sweep.variable.mark() | Self::marks(&sweep.body),
            _ => 0,
        });
        marks.fold(0, |all, marks| all | marks)
    }
}
