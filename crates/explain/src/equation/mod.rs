//! Reads a recurrence from its source: its state, its calls, its base cases and its transitions.

mod callers;
mod cases;
mod changes;
mod data;
mod derived;
mod effects;
mod endless;
mod exits;
mod flow;
mod fold;
mod idle;
mod lift;
mod mistakes;
mod outside;
mod show;
mod slips;
mod sym;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::HandMadeMemo;
use subproblem_syntax::{BinaryOp, ExprKind, Function, Node, Reducer, SourceMap, Span, StmtKind};

pub use callers::{Callers, mentions};
pub use changes::assigned;
pub use data::Data;
pub use derived::without_memo;
pub use effects::is_pure;
pub use exits::with_exits;
pub use lift::{Lifter, parameter_place};
pub use mistakes::{missing_returns, returns_value};
pub use show::Binding;
pub use slips::{shared_rows, single_passes};
pub use sym::{Head, Sym, opposite};

use flow::{Flow, Substitution};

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
    /// The parameters that a hand-made memo's key determines, each in terms of the key.
    pub derived: Vec<(Sym, Sym)>,
    /// Whether its results are lists or strings.
    pub gives_sequences: bool,
    /// Whether it has no effects.
    pub pure: bool,
    /// What it could read at its first call, by name: captured variables, globals and arguments.
    pub data: FxHashMap<String, Data>,
    /// The arguments of some of the calls from outside. `None` stands for any but an integer.
    pub roots: Vec<Vec<Option<i64>>>,
    /// Where the first of those was made.
    pub first_call: Span,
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

/// An assignment to an item.
pub struct Store {
    cell: Sym,
    value: Sym,
    /// As for a [`Return`].
    clauses: Vec<Sym>,
    span: Span,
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
    /// What those give.
    pub exit_values: Vec<Sym>,
    /// The clauses around each `+` that copies the result of a call.
    pub copies: Vec<Vec<Sym>>,
    /// The places outside it that call it.
    pub callers: Callers<'a>,
    /// Why `sites` may be incomplete.
    pub indirect: Option<String>,
    returns: Vec<Return>,
    stores: Vec<Store>,
    locals: Vec<Option<Span>>,
}

impl<'a> Reading<'a> {
    pub fn new(program: &'a Program<'a>, index: usize) -> Self {
        Self::of_group(program, index, &[], Substitution::All)
    }

    /// A recurrence and those that call it back, read as one, if they all take as many arguments.
    pub fn with_partners(program: &'a Program<'a>, index: usize) -> Option<Self> {
        let all = program.recurrences;
        let calls =
            |from: usize, to: usize| mentions(&all[from].function.body, &all[to].function.name) > 0;
        let reaches = |from: usize, to: usize| {
            calls(from, to) || (0..all.len()).any(|by| calls(from, by) && calls(by, to))
        };
        let is_partner =
            |&other: &usize| other != index && reaches(index, other) && reaches(other, index);
        let partners: Vec<usize> = (0..all.len()).filter(is_partner).collect();
        let is_alike =
            |&other: &usize| all[other].parameters().len() == all[index].parameters().len();
        (!partners.is_empty() && partners.iter().all(is_alike))
            .then(|| Self::of_group(program, index, &partners, Substitution::All))
    }

    /// The one function of a program, which does not call itself, so that all its data is constant.
    pub fn of_loops(program: &'a Program<'a>) -> Self {
        Self {
            state: Vec::new(),
            ..Self::of_group(program, 0, &[], Substitution::Sizes)
        }
    }

    fn of_group(
        program: &'a Program<'a>,
        index: usize,
        partners: &[usize],
        substitution: Substitution,
    ) -> Self {
        let recurrence = &program.recurrences[index];
        let mut flow = Flow::new(Lifter::new(program), substitution);
        for &member in partners.iter().chain([&index]) {
            let function = &program.recurrences[member].function;
            flow.lifter.scope = Default::default();
            for (slot, parameter) in recurrence.parameters().into_iter().enumerate() {
                flow.lifter
                    .scope
                    .values
                    .insert(parameter_place(function, slot), parameter);
            }
            flow.block(&function.body);
        }
        let is_own = |site: &Site| site.callee == index || partners.contains(&site.callee);
        let (mut sites, others): (Vec<Site>, Vec<Site>) =
            flow.lifter.sites.into_iter().partition(is_own);
        let mut uses: Vec<usize> = others.iter().map(|site| site.callee).collect();
        uses.sort_unstable();
        uses.dedup();
        let (indirect, (exits, exit_values)) = match partners {
            [] => (
                callers::indirection(program, recurrence, &sites),
                exits::leading(program, recurrence),
            ),
            _ => Default::default(),
        };
        // One function may hand its state to another as it is. The run has shown that to be no cycle.
        sites.retain(|site| partners.is_empty() || site.args != recurrence.parameters());
        let is_derived =
            |parameter: &Sym| recurrence.derived.iter().any(|(own, _)| own == parameter);
        let changes = |(slot, parameter): &(usize, Sym)| {
            let passed_on = !sites.is_empty() && sites.iter().all(|s| s.args[*slot] == *parameter);
            !recurrence.hidden.contains(slot)
                && !is_derived(parameter)
                && (!passed_on || indirect.is_some())
        };
        let parameters = recurrence.parameters().into_iter().enumerate();
        Self {
            program,
            recurrence,
            index,
            state: parameters.filter(changes).map(|(_, p)| p).collect(),
            uses,
            loops: flow.lifter.loops,
            exits,
            exit_values,
            copies: flow.lifter.copies,
            callers: Callers::new(program, index),
            indirect,
            sites,
            returns: flow.returns,
            stores: flow.stores,
            locals: flow.lifter.locals,
        }
    }

    /// The state, with the parameters that follow from it.
    pub fn full_state(&self) -> Vec<&Sym> {
        let derived = self
            .recurrence
            .derived
            .iter()
            .map(|(parameter, _)| parameter);
        self.state.iter().chain(derived).collect()
    }

    /// Whether the results of calls can decide which other calls are made, or a loop can end early.
    pub fn is_adaptive(&self) -> bool {
        let mut stops_early = self
            .returns
            .iter()
            .flat_map(|r| &r.clauses)
            .any(|c| c.head != Head::Filter);
        Node::Function(&self.recurrence.function).walk(&mut |node| {
            stops_early |= match node {
                Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Break),
                Node::Expr(expr) => match &expr.kind {
                    ExprKind::Reduce(all) => matches!(all.reducer, Reducer::Any | Reducer::All),
                    kind => matches!(kind, ExprKind::Generator(..)),
                },
                _ => false,
            };
            true
        });
        stops_early
            || self
                .sites
                .iter()
                .flat_map(|site| &site.context)
                .any(Sym::recurs)
    }

    /// Whether a parameter's own value can be returned.
    pub fn returns_parameter(&self, parameter: &Sym) -> bool {
        fn gives(value: &Sym, parameter: &Sym) -> bool {
            match value.head {
                Head::Recur(_) | Head::Compare(_) | Head::Index | Head::Filter | Head::Unary(_) => {
                    false
                }
                Head::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) => false,
                Head::If => value.args[1..].iter().any(|arm| gives(arm, parameter)),
                _ => value == parameter || value.args.iter().any(|part| gives(part, parameter)),
            }
        }
        self.returns.iter().any(|r| gives(&r.value, parameter))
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
