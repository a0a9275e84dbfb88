//! Reads a recurrence from its source: its state, its calls, its base cases and its transitions.

mod callers;
mod cases;
mod changes;
mod data;
mod effects;
mod endless;
mod exits;
mod flow;
mod fold;
mod lift;
mod mistakes;
mod outside;
mod show;
mod sym;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::HandMadeMemo;
use subproblem_syntax::{Function, SourceMap, Span};

pub use callers::{Callers, mentions};
pub use changes::assigned;
pub use data::Data;
pub use effects::is_pure;
pub use exits::with_exits;
pub use lift::{Lifter, parameter_place};
pub use mistakes::missing_returns;
pub use show::Binding;
pub use sym::{Head, Sym, opposite};

use flow::Flow;

/// A program whose recurrences have been seen to run.
pub struct Program<'a> {
    pub sources: &'a SourceMap,
    /// The file's top level.
    pub file: &'a Function,
    pub recurrences: &'a [Recurrence],
}

/// A recurrence, and what a run showed about it.
pub struct Recurrence {
    /// Its code, with its base cases as statements, and without a hand-made memo that is just a cache.
    pub function: Arc<Function>,
    pub written: Arc<Function>,
    /// The slot of the parameter that holds a hand-made memo.
    pub memo: Option<usize>,
    /// How the source names a hand-made memo.
    pub memo_text: Option<String>,
    /// The lines that return a value without putting it into that memo.
    pub unstored_lines: Vec<u32>,
    /// What the interpreter has proved of a hand-made memo, if it is in a form that it knows.
    pub known_memo: Option<HandMadeMemo>,
    /// The slots of the parameters that are no part of the state: `self` and a memo.
    pub hidden: Vec<usize>,
    /// Whether it has no effects.
    pub pure: bool,
    /// What it could read at its first call, by name: captured variables, globals and arguments.
    pub data: FxHashMap<String, Data>,
    /// The arguments of some of the calls from outside. `None` stands for any but an integer.
    pub roots: Vec<Vec<Option<i64>>>,
}

impl Recurrence {
    pub fn is_method(&self) -> bool {
        let first = self.function.parameters.positional.first();
        first.is_some_and(|parameter| matches!(&*parameter.name, "self" | "cls"))
    }

    /// Each parameter, as a symbol.
    pub fn parameters(&self) -> Vec<Sym> {
        let named = self.function.parameters.named().enumerate();
        named
            .map(|(slot, parameter)| Sym::leaf(Head::Param(slot, parameter.name.clone())))
            .collect()
    }
}

/// A place that calls a recurrence.
#[derive(Clone, Debug)]
pub struct Site {
    /// An index into [`Program::recurrences`].
    pub callee: usize,
    /// One for each of the callee's parameters.
    pub args: Vec<Sym>,
    /// The loops around the call and the conditions that lead to it, as clauses.
    pub context: Vec<Sym>,
    pub span: Span,
}

/// A `return` statement.
#[derive(Clone)]
pub struct Return {
    /// When it is reached, given that no earlier one was.
    clauses: Vec<Sym>,
    value: Sym,
    span: Span,
    after_call: bool,
    after_store: bool,
}

/// What a recurrence's source says.
pub struct Reading<'a> {
    pub program: &'a Program<'a>,
    pub recurrence: &'a Recurrence,
    /// Its index in [`Program::recurrences`].
    pub index: usize,
    /// The parameters that change from call to call.
    pub state: Vec<Sym>,
    /// Its calls of itself.
    pub sites: Vec<Site>,
    /// The other recurrences that it calls.
    pub uses: Vec<usize>,
    /// The clauses around each piece of its work.
    pub loops: Vec<Vec<Sym>>,
    /// The conditions of the base cases with which its body starts.
    pub exits: Vec<Sym>,
    /// The places outside it that call it.
    pub callers: Callers<'a>,
    /// Why `sites` may be incomplete.
    pub indirect: Option<String>,
    returns: Vec<Return>,
    stores: Vec<(Sym, Span)>,
    stored: Vec<Sym>,
    locals: Vec<Option<Span>>,
}

impl<'a> Reading<'a> {
    pub fn new(program: &'a Program<'a>, index: usize) -> Self {
        let recurrence = &program.recurrences[index];
        let mut lifter = Lifter::new(program);
        lifter.enter(&recurrence.function);
        let mut flow = Flow::new(lifter, true);
        flow.block(&recurrence.function.body);
        let (sites, others): (Vec<Site>, Vec<Site>) =
            (flow.lifter.sites.into_iter()).partition(|site| site.callee == index);
        let mut uses: Vec<usize> = others.iter().map(|site| site.callee).collect();
        uses.sort_unstable();
        uses.dedup();
        let indirect = callers::indirection(program, recurrence, &sites);
        let changes = |(slot, parameter): &(usize, Sym)| {
            let passed_on = !sites.is_empty() && sites.iter().all(|s| s.args[*slot] == *parameter);
            !recurrence.hidden.contains(slot) && (!passed_on || indirect.is_some())
        };
        let parameters = recurrence.parameters().into_iter().enumerate();
        Self {
            program,
            recurrence,
            index,
            state: parameters.filter(changes).map(|(_, p)| p).collect(),
            uses,
            loops: flow.lifter.loops,
            exits: exits::conditions(program, recurrence),
            callers: Callers::new(program, index),
            indirect,
            sites,
            returns: flow.returns,
            stores: flow.stores,
            stored: flow.stored,
            locals: flow.lifter.locals,
        }
    }

    pub fn name(&self) -> &str {
        &self.recurrence.function.name
    }

    pub fn line(&self, span: Span) -> u32 {
        self.program.sources.locate(span).line as u32
    }

    /// Whether an expression has the same value in every state.
    pub fn is_constant(&self, sym: &Sym) -> bool {
        !sym.parts().any(|part| match part.head {
            Head::Local(..) | Head::Recur(_) => true,
            _ => self.state.contains(part),
        })
    }

    /// Whether an expression holds a variable whose value was not followed.
    pub fn is_obscure(&self, sym: &Sym) -> bool {
        sym.has(|head| matches!(head, Head::Local(id, _) if self.locals[*id].is_some()))
    }
}

impl Sym {
    /// The slot of a parameter.
    pub fn slot(&self) -> usize {
        match self.head {
            Head::Param(slot, _) | Head::Entry(slot) => slot,
            _ => usize::MAX,
        }
    }
}
