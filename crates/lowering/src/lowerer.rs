//! One pass over one function: the code made so far, and the means to add to it.

use std::mem;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_interpreter::loops::Running;
use subproblem_recurrence::{
    BinaryOp, Builtin, Expr, FunctionId, Local, Statement, Type, Variable,
};
use subproblem_syntax::Span;

use crate::choice::Choice;
use crate::control::{Exits, Loop};
use crate::facts::{Facts, Site, Store};
use crate::refusal::{Cause, Refusal};
use crate::scalar::Scalar;
use crate::term::Term;
use crate::variables::{Frame, Home, Scope, Storage};

/// The most nodes that one pass may visit, inlined copies included.
const MAX_STEPS: usize = 20_000;
/// The deepest nesting, which later stages follow by recursion.
const MAX_DEPTH: usize = 120;
/// The most nodes in an expression that is repeated, not kept in a variable.
const CHEAP: usize = 5;

/// Control does not get past this point: the code has jumped, faulted or been refused.
pub struct Left;

pub type Lower<T> = Result<T, Left>;

/// Code that runs only on some paths.
pub struct Arm<T> {
    pub code: Vec<Statement>,
    /// The variables and the value at its end, if control gets there.
    pub end: Option<(Scope, T)>,
}

pub struct Lowerer<'a> {
    pub facts: &'a mut Facts,
    pub store: &'a mut Store,
    /// The position of the function in the IR.
    pub function: usize,
    /// The loop that is being lowered, if it is not a recurrence.
    pub running: Option<&'a Running<'a>>,
    /// The site of the outermost frame.
    pub root: Site,
    pub code: Vec<Statement>,
    pub locals: Vec<Variable>,
    /// The locals that are assigned in more than one place.
    pub reassigned: FxHashSet<Local>,
    pub scratch_count: usize,
    /// Whether a function has been made that assigns a variable of another.
    pub has_shared_variable: bool,
    pub frame: Rc<Frame>,
    pub scope: Scope,
    pub storage: FxHashMap<usize, Storage>,
    /// Counts bindings, so that each can be told from the others.
    pub serial: usize,
    /// The IR's loops around this point.
    pub loops: Vec<Loop>,
    /// Where Python's `break` and `continue` go.
    pub exits: Option<Exits>,
    /// The innermost `Choose`.
    pub choice: Option<Choice>,
    /// The first thing that could not be lowered.
    pub refusal: Option<Refusal>,
    /// The first that is under no `if` statement.
    pub certain_refusal: Option<Refusal>,
    /// The `if` statements around this point.
    pub guards: usize,
    /// The node being lowered.
    span: Span,
    /// The nearest node around it that is the program's own.
    blame: Span,
    visits: FxHashMap<(Site, Span), usize>,
    steps: usize,
    depth: usize,
}

impl<'a> Lowerer<'a> {
    pub fn new(facts: &'a mut Facts, store: &'a mut Store, function: usize) -> Self {
        let owner = Rc::clone(&facts.functions[function]);
        let syntax = owner.guarded_definition();
        let span = syntax.span;
        store.origins.clear(FunctionId(function));
        let frame = Frame {
            site: facts.site(None, span, function),
            syntax,
            home: Home::Program(owner),
            exit: None,
        };
        Self {
            facts,
            store,
            function,
            running: None,
            root: frame.site,
            code: Vec::new(),
            locals: Vec::new(),
            reassigned: FxHashSet::default(),
            scratch_count: 0,
            has_shared_variable: false,
            frame: Rc::new(frame),
            scope: Scope::default(),
            storage: FxHashMap::default(),
            serial: 0,
            loops: Vec::new(),
            exits: None,
            choice: None,
            refusal: None,
            certain_refusal: None,
            guards: 0,
            span,
            blame: span,
            visits: FxHashMap::default(),
            steps: 0,
            depth: 0,
        }
    }

    /// Lowers the node at `span`.
    pub fn at<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Lower<T>) -> Lower<T> {
        let saved = (self.span, self.blame);
        self.span = span;
        if !self.frame.is_prelude() {
            self.blame = span;
            self.facts.reached.insert(span);
        }
        self.steps += 1;
        self.depth += 1;
        let result = if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            Err(self.refuse(Cause::TooLarge))
        } else {
            subproblem_interpreter::deep(|| lower(self))
        };
        self.depth -= 1;
        (self.span, self.blame) = saved;
        result
    }

    /// Records the program's own node that a counted loop comes from.
    pub fn note_loop(&mut self, counter: Local) {
        let loops = &mut self.facts.loop_spans;
        loops.insert((self.function, counter), self.blame);
    }

    pub fn span(&self) -> Span {
        self.span
    }

    /// A name for this step that later passes will give it too.
    pub fn site(&mut self) -> Site {
        let visits = self.visits.entry((self.frame.site, self.span)).or_default();
        *visits += 1;
        self.facts.site(Some(self.frame.site), self.span, *visits)
    }

    pub fn emit(&mut self, statement: Statement) {
        let (function, origin) = (
            FunctionId(self.function),
            [self.blame.start, self.blame.end],
        );
        self.store.origins.note(function, &statement, origin);
        self.code.push(statement);
    }

    /// Ends a path on which Python raises, or which the facts so far don't reach.
    pub fn fault(&mut self) -> Left {
        self.emit(Statement::Fault);
        Left
    }

    /// Ends a path that can't be lowered. A later pass, which knows more, may succeed.
    pub fn refuse(&mut self, cause: Cause) -> Left {
        let span = self.blame;
        let refusal = Refusal { cause, span };
        if self.guards == 0 || refusal.cause == Cause::TooLarge {
            self.certain_refusal.get_or_insert(refusal.clone());
        }
        self.refusal.get_or_insert(refusal);
        self.fault()
    }

    pub fn accept<T>(&mut self, result: Result<T, Cause>) -> Lower<T> {
        result.map_err(|cause| self.refuse(cause))
    }

    pub fn fault_if(&mut self, condition: Scalar) -> Lower<()> {
        match condition.truth() {
            Some(true) => return Err(self.fault()),
            Some(false) => {}
            None => self.emit(Statement::If(
                condition.expr,
                vec![Statement::Fault],
                vec![],
            )),
        }
        Ok(())
    }

    pub fn local(&mut self, name: &str, holds: Type) -> Local {
        let name = name.to_owned();
        self.locals.push(Variable { name, holds });
        Local(self.locals.len() - 1)
    }

    /// A local that will be assigned again after it is read.
    pub fn variable(&mut self, name: &str, holds: Type) -> Local {
        let local = self.local(name, holds);
        self.reassigned.insert(local);
        local
    }

    pub fn get(&self, local: Local) -> Scalar {
        Scalar::new(Expr::Local(local), self.locals[local.0].holds)
    }

    pub fn set(&mut self, local: Local, value: impl Into<Scalar>) {
        self.emit(Statement::Assign(local, value.into().expr));
    }

    /// Evaluates a number now, into a local of its own.
    pub fn keep(&mut self, name: &str, value: Scalar) -> Scalar {
        match value.expr {
            Expr::Constant(_) => value,
            Expr::Local(local) if !self.reassigned.contains(&local) => value,
            _ => {
                let local = self.local(name, value.of);
                self.set(local, value);
                self.get(local)
            }
        }
    }

    /// The same number, in a form that can be evaluated later, twice or never.
    pub fn steady(&mut self, value: Scalar) -> Scalar {
        let (mut size, mut is_steady) = (0, value.of.is_integral());
        value.expr.walk(&mut |part| {
            size += 1;
            is_steady &= match part {
                Expr::Constant(number) => number.integer().is_some(),
                Expr::Local(local) => {
                    self.locals[local.0].holds.is_integral() && !self.reassigned.contains(local)
                }
                Expr::Binary(op, ..) => {
                    matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply)
                }
                Expr::Load(..) | Expr::Builtin(Builtin::Length, _) => true,
                _ => false,
            };
        });
        if is_steady && size <= CHEAP {
            return value;
        }
        self.keep("", value)
    }

    pub fn settle(&mut self, term: Term) -> Term {
        map_scalar(term, |scalar| self.steady(scalar))
    }

    /// Lowers code that runs only on some paths, and leaves the variables as they were.
    pub fn arm<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lower<T>) -> Arm<T> {
        let start = Arm {
            code: Vec::new(),
            end: Some((self.scope.clone(), ())),
        };
        self.extend(start, |this, ()| lower(this))
    }

    /// Adds to the end of an arm.
    pub fn extend<T, U>(
        &mut self,
        arm: Arm<T>,
        lower: impl FnOnce(&mut Self, T) -> Lower<U>,
    ) -> Arm<U> {
        let Arm { code, end } = arm;
        let Some((scope, value)) = end else {
            return Arm { code, end: None };
        };
        let outer_code = mem::replace(&mut self.code, code);
        let outer_scope = mem::replace(&mut self.scope, scope);
        let result = lower(self, value);
        let scope = mem::replace(&mut self.scope, outer_scope);
        Arm {
            code: mem::replace(&mut self.code, outer_code),
            end: result.ok().map(|value| (scope, value)),
        }
    }

    /// Lowers one more operand. If that takes statements, the earlier ones are evaluated first.
    pub fn after<T>(
        &mut self,
        earlier: &mut [Term],
        lower: impl FnOnce(&mut Self) -> Lower<T>,
    ) -> Lower<T> {
        let start = self.code.len();
        let result = lower(self);
        if self.code.len() > start {
            let later = self.code.split_off(start);
            for term in earlier {
                *term = self.settle(term.clone());
            }
            self.code.extend(later);
        }
        result
    }
}

/// Replaces the number of a term that may be unsettled.
pub fn map_scalar(term: Term, change: impl FnOnce(Scalar) -> Scalar) -> Term {
    match term {
        Term::Number(number) => Term::Number(change(number)),
        Term::Char(code) => Term::Char(change(code)),
        Term::Bits(bits) => Term::Bits(change(bits)),
        Term::Entry(column, position) => Term::Entry(column, change(position)),
        settled => settled,
    }
}

impl Facts {
    pub fn site(&mut self, within: Option<Site>, span: Span, visit: usize) -> Site {
        let next = Site(self.sites.len());
        *self.sites.entry((within, span, visit)).or_insert(next)
    }
}
