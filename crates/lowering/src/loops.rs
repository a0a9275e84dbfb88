//! Lowers the rest of a running loop, as a function that works on a copy of the program's data.
//!
//! Every list, set and dict that the loop uses is copied into a [`Heap`](subproblem_recurrence::Heap)
//! with its sharing intact, and copied back if the code succeeds. So a fault leaves no trace. The
//! code notes each round of the outermost loop as it starts, and can be told to pause before one:
//! after a fault, running it again up to that round gives the state that the interpreter needs.
//!
//! The code talks to its caller through the heap's first object, the *mailbox*: the round that is
//! running, the round to pause before, the inputs, and at the end the outputs.

mod callees;
mod chains;
mod containers;
mod export;
mod finite;
mod hoist;
mod import;
mod interface;
mod liveness;
mod objects;
mod outer;
mod roots;
mod survey;

use std::rc::Rc;

use rustc_hash::FxHashSet;
use subproblem_interpreter::loops::{Head, Running};
use subproblem_recurrence::{AliasClass, Builtin, Effects, Format, Function, Local, Recurrence};
use subproblem_recurrence::{ScratchOp, Statement, Type};
use subproblem_syntax::{Expr, FunctionId, Name, Stmt, Target};

pub use interface::{Imported, LoopInterface, Unfit};
pub use objects::{Classes, Reference};
pub use outer::Outer;
pub use survey::is_immutable;

use crate::control::{Jump, Rounds};
use crate::counted::count_loops;
use crate::facts::{Facts, Store};
use crate::lowerer::{Lower, Lowerer};
use crate::modulus::reduce_early;
use crate::passes::{MAX_PASSES, used_arrays};
use crate::refusal::{Cause, Refusal};
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::{Container, Kind, Term};
use crate::variables::{Frame, Home};

const MAILBOX: AliasClass = AliasClass {
    id: usize::MAX,
    holds: Type::ANY,
    format: Format::Tagged,
    has_handles: true,
};
/// The positions in the mailbox.
const ROUND: usize = 0;
const PAUSE: usize = 1;
const INPUTS: usize = 2;

/// The function's results. A `return` is a `BROKEN` with a result among the outputs.
const PAUSED: i64 = 0;
const EXHAUSTED: i64 = 1;
const BROKEN: i64 = 2;

/// The depth of the loop that is left to end the run.
const WHOLE: usize = 0;

/// The speculations that earlier code for a loop has lost.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lessons {
    /// The variables that must not be taken for constants.
    pub varying: Vec<Name>,
    /// Whether ints in containers need more than 32 bits.
    pub is_wide: bool,
    /// The types that recurrences have returned.
    results: Vec<(FunctionId, Type)>,
    /// The recurrences that have returned something other than a number.
    unfit: Vec<FunctionId>,
}

/// Lowers a loop for data of the kinds that it has now.
///
/// What can't be lowered is only a fault if it is under an `if`, since it may never be reached.
pub fn lower_loop(
    running: &Running<'_>,
    lessons: &Lessons,
) -> Result<(Recurrence, LoopInterface), Refusal> {
    let (mut facts, mut store) = (Facts::default(), Store::default());
    facts.functions.push(Rc::clone(running.function()));
    facts.outer.lessons = lessons.clone();
    facts.outer.exposed = liveness::exposed(running.function().written(), running.code.span);
    facts.classes.is_wide = lessons.is_wide;
    let refusal = |cause| Refusal {
        cause,
        span: running.code.span,
    };
    for _ in 0..MAX_PASSES {
        facts.has_grown = false;
        let mut lowerer = Lowerer::new(&mut facts, &mut store, 0);
        lowerer.running = Some(running);
        lowerer.frame = Rc::new(Frame {
            site: lowerer.frame.site,
            syntax: running.function().written().clone(),
            home: Home::Loop,
            exit: Some(WHOLE),
        });
        // Every path ends in a statement that leaves, and any refusal has been noted.
        let _ = lowerer.at(running.code.span, |this| this.whole_loop(running));
        let Lowerer {
            code: body,
            locals,
            reassigned,
            refusal: rare_refusal,
            certain_refusal,
            ..
        } = lowerer;
        facts.unite_classes(&mut store.data).map_err(refusal)?;
        if facts.has_grown {
            continue;
        }
        certain_refusal.map_or(Ok(()), Err)?;
        check(&facts, &store).map_err(refusal)?;
        let function = Function {
            name: running.function().name().to_owned(),
            parameters: 0,
            locals,
            result: Type::INT,
            body,
        };
        let mut recurrence = Recurrence {
            functions: [vec![function], facts.stand_ins().map_err(refusal)?].concat(),
            arrays: std::mem::take(&mut store.arrays),
            sequences: std::mem::take(&mut store.sequences),
            ..Recurrence::default()
        };
        improve(&mut recurrence, &reassigned);
        let written = Effects::of(&recurrence.functions[0].body).written;
        let interface = LoopInterface {
            callees: facts.signatures(),
            facts,
            data: store.data,
            written,
            rare_refusal,
        };
        return Ok((recurrence, interface));
    }
    Err(refusal(Cause::TooLarge))
}

/// Rewrites the code of a loop to run faster, and readies it for a back end.
fn improve(recurrence: &mut Recurrence, reassigned: &FxHashSet<Local>) {
    reduce_early(recurrence);
    count_loops(recurrence);
    let mut function = recurrence.functions[0].clone();
    let mut body = std::mem::take(&mut function.body);
    let mut rewriter = hoist::Rewriter {
        function: &mut function,
        recurrence,
        reassigned,
    };
    rewriter.rewrite(&mut body);
    roots::name_roots(&mut body, &function.locals);
    recurrence.functions[0] = Function { body, ..function };
    let arrays = std::mem::take(&mut recurrence.arrays);
    recurrence.arrays = used_arrays(recurrence, arrays);
}

/// Refuses code whose copies of the data the program could tell from the originals.
fn check(facts: &Facts, store: &Store) -> Result<(), Cause> {
    let is_tuple = |part: &Shape| store.data.kind(part) == Some(Kind::Tuple);
    let outputs = facts.outer.outputs.iter().map(|(_, shape)| shape);
    let mut shapes = facts.shapes.values().chain(outputs);
    if facts.functions[0].sees_identity() && shapes.any(|shape| shape.any(&is_tuple)) {
        return Err(Cause::Construct(
            "tuples, in a program that has `id` or `is` between objects",
        ));
    }
    // A recurrence may add to a `defaultdict`, which the loop's copy would miss.
    if !facts.outer.callees.is_empty() && facts.classes.has_default_dicts() {
        return Err(Cause::Construct(
            "both a `defaultdict` and a call of a recursion",
        ));
    }
    facts.outer.check()
}

impl Lowerer<'_> {
    fn whole_loop(&mut self, running: &Running<'_>) -> Lower<()> {
        self.enter_frame(Vec::new())?;
        self.receive_inputs()?;
        let ending = self.variable("", Type::INT);
        self.set(ending, BROKEN);
        let body = &running.code.body;
        self.repeat(Rounds::Once, |this| match &running.code.head {
            Head::For(target, items) => this.rest_of_for(target, items, body, ending),
            Head::While(test) => this.rounds(i64::MAX.into(), ending, |this, _| {
                let has_ended = this.condition(test)?.negated();
                this.end_if(has_ended, ending, EXHAUSTED)?;
                this.loop_body(body, WHOLE)
            }),
        })?;
        self.send_outputs(running)?;
        self.emit(Statement::Return(self.get(ending).expr));
        Ok(())
    }

    /// The interpreter finds for itself that the items have run out.
    fn rest_of_for(
        &mut self,
        target: &Target,
        items: &Expr,
        body: &[Stmt],
        ending: Local,
    ) -> Lower<()> {
        let items = self.expr(items)?;
        let sequence = self.sequence(items.clone())?;
        let list = match items {
            Term::Scratch(list) if list.container == Container::List => Some(list),
            _ => None,
        };
        // A list may grow as it is iterated over, as the queue of a search does.
        let length = list.map_or(sequence.length.clone(), |_| i64::MAX.into());
        self.rounds(length, ending, |this, position| {
            let item = match list {
                Some(list) => {
                    let length = this.scratch_length(list);
                    this.end_if(position.clone().at_least(length), ending, PAUSED)?;
                    this.scratch_item(list, position)?
                }
                None => this.item(&sequence, position)?,
            };
            this.assign(target, item)?;
            this.loop_body(body, WHOLE)
        })
    }

    /// The rounds from the mailbox's first, up to `count` or to the pause.
    fn rounds(
        &mut self,
        count: Scalar,
        ending: Local,
        round: impl FnOnce(&mut Self, Scalar) -> Lower<()>,
    ) -> Lower<()> {
        let [start, pause] = [ROUND, PAUSE].map(|position| {
            let word = mail(ScratchOp::Get, [(position as i64).into()]);
            self.keep("", word.narrow(Type::INT).max(0))
        });
        let stop = self.keep("", count.min(pause));
        let note = |this: &mut Self, round| {
            this.keep("", mail(ScratchOp::Set, [(ROUND as i64).into(), round]));
        };
        let counter = self.local("", Type::INT);
        let rounds = Rounds::Counted {
            counter,
            start: start.clone(),
            stop: stop.clone(),
            step: 1,
        };
        self.repeat(rounds, |this| {
            note(this, this.get(counter));
            round(this, this.get(counter))
        })?;
        note(self, stop.max(start));
        self.set(ending, PAUSED);
        Ok(())
    }

    fn end_if(&mut self, condition: Scalar, ending: Local, value: i64) -> Lower<()> {
        let end = |this: &mut Self| {
            this.set(ending, value);
            Err(this.jump(Jump::Break, WHOLE))
        };
        self.branch(condition, end, |_| Ok(()))
    }
}

/// An operation on the mailbox.
fn mail(op: ScratchOp, operands: impl IntoIterator<Item = Scalar>) -> Scalar {
    let operands = [0.into()].into_iter().chain(operands);
    Scalar::builtin(Builtin::Object(MAILBOX, op), operands)
}
