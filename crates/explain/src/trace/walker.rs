//! Runs a function's statements as the interpreter would, with a tag on each value.
//!
//! Every operation is the interpreter's own, and whatever is not followed here is handed to it
//! whole. So tags can be lost, but values can't differ.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::{Flow, Frame, Interpreter, Result, Value};
use subproblem_syntax::{
    BinaryOp, Branch, Expr, ExprKind, Node, Place, Span, Stmt, StmtKind, Target, TargetKind, Try,
    Variable,
};

use super::Tracer;
use super::choices::{Attempt, Contest};
use super::iteration::Generator;
use super::naming::{Usages, assignments, reads, skips_rest, telling_name};
use super::term::{Kind, Tagged};

/// How a statement ends.
pub enum Exit {
    Next,
    Break,
    Continue,
    Return(Tagged, Span),
}

pub type Tags = FxHashMap<Place, Tagged>;

/// One call of one function.
pub struct Walker<'a> {
    pub tracer: &'a Tracer,
    pub vm: &'a mut Interpreter,
    pub frame: Frame,
    pub tags: Tags,
    usages: Rc<Usages>,
    /// The conditions so far that depended on a call.
    pub tests: Vec<Tagged>,
    /// The innermost of those whose branch is running.
    pub guard: Option<Tagged>,
    /// The comparisons in the latest condition that depended on a call.
    pub contests: Vec<Contest<'a>>,
    /// The assignments to come that replace the best so far.
    pub attempts: Vec<Attempt<'a>>,
    /// Whether the expression being evaluated is one that the program itself skips.
    pub is_peeking: bool,
    /// The generator expressions that wait in variables.
    pub named_generators: FxHashMap<Place, Generator<'a>>,
}

impl<'a> Walker<'a> {
    pub fn new(tracer: &'a Tracer, vm: &'a mut Interpreter, frame: Frame) -> Self {
        Self {
            tracer,
            vm,
            usages: tracer.usages_of(frame.function().written()),
            attempts: Vec::new(),
            is_peeking: false,
            named_generators: FxHashMap::default(),
            frame,
            tags: FxHashMap::default(),
            tests: Vec::new(),
            guard: None,
            contests: Vec::new(),
        }
    }

    /// Runs a function's body. Gives its result, and the statement that returned it.
    pub fn body(&mut self, function: &'a subproblem_syntax::Function) -> Result<(Tagged, Span)> {
        Ok(match self.block(&function.body)? {
            Exit::Return(result, span) => (result, span),
            _ => (Tagged::default(), function.span),
        })
    }

    pub fn derive(&self, value: Value, kind: Kind, operands: Vec<Tagged>, span: Span) -> Tagged {
        self.tracer
            .activation()
            .terms
            .derive(value, kind, operands, span)
    }

    pub fn tag(&mut self, place: Place, value: Tagged) {
        self.tags.insert(place, value);
    }

    /// Puts a variable on record for the current pass of a loop, unless it holds a result.
    pub fn note_loop_variable(&self, variable: &Variable) {
        let plain = self.read(variable).filter(|value| value.term.is_none());
        if let Some(plain) = plain.filter(|_| self.tracer.is_in_recurrence()) {
            let passes = &mut self.tracer.activation().terms.passes;
            passes.bind(&variable.name, &plain.value);
        }
    }

    /// A variable's value, with its tag unless something else has assigned to it since.
    pub fn read(&self, variable: &Variable) -> Option<Tagged> {
        let value = self.frame.get(variable)?;
        let tagged = self
            .tags
            .get(&variable.place)
            .filter(|tagged| tagged.value.is(&value));
        Some(tagged.cloned().unwrap_or_else(|| value.into()))
    }

    /// Whether a loop neither calls the program's functions nor touches a tagged value, so that
    /// the interpreter may as well run it.
    pub fn is_quiet(&self, node: Node) -> bool {
        let mut quiet = self.tracer.activation().stored.is_empty() && !self.tracer.watches_tables();
        node.walk(&mut |node| {
            match node {
                Node::Expr(Expr {
                    kind: ExprKind::Name(variable),
                    ..
                })
                | Node::Target(Target {
                    kind: TargetKind::Name(variable),
                    ..
                }) => {
                    let value = self.frame.get(variable);
                    quiet &= self
                        .tags
                        .get(&variable.place)
                        .is_none_or(|tag| tag.term.is_none())
                        && !matches!(
                            value,
                            Some(
                                Value::Function(_)
                                    | Value::Method(_)
                                    | Value::Instance(_)
                                    | Value::Class(_)
                            )
                        );
                }
                Node::Stmt(Stmt {
                    kind: StmtKind::Return(_),
                    ..
                })
                | Node::Function(_) => quiet = false,
                _ => {}
            }
            quiet
        });
        quiet
    }

    fn block(&mut self, body: &'a [Stmt]) -> Result<Exit> {
        let outer = self.guard.clone();
        let exit = self.statements(body);
        self.guard = outer;
        exit
    }

    fn statements(&mut self, body: &'a [Stmt]) -> Result<Exit> {
        for (at, stmt) in body.iter().enumerate() {
            self.note_statement(stmt);
            let exit = match &stmt.kind {
                StmtKind::If(branches, otherwise) => {
                    self.branches(branches, otherwise, &body[at + 1..])
                }
                _ => match self.name_generator(stmt, &body[at + 1..]) {
                    Ok(false) => self.statement(stmt),
                    named => named.map(|_| Exit::Next),
                },
            };
            match exit.map_err(|error| error.at(stmt.span))? {
                Exit::Next => {}
                exit => return Ok(exit),
            }
        }
        Ok(Exit::Next)
    }

    fn statement(&mut self, stmt: &'a Stmt) -> Result<Exit> {
        match &stmt.kind {
            StmtKind::Return(Some(expr)) => {
                let value = self.chosen(expr)?;
                return Ok(Exit::Return(self.decided(value, stmt.span), stmt.span));
            }
            StmtKind::For { .. } | StmtKind::While { .. } if !self.is_quiet(Node::Stmt(stmt)) => {
                return self.repeat(stmt);
            }
            StmtKind::Expr(expr) if !matches!(expr.kind, ExprKind::Constant(_)) => {
                drop(self.expr(expr)?)
            }
            StmtKind::Assign(targets, expr) => {
                let mut value = self.chosen(expr)?;
                if self.guard.is_some() {
                    value = self.decided(value, stmt.span);
                }
                for target in targets {
                    self.assign(target, value.clone())?;
                    self.name_values(target, expr);
                    match assignments(target, expr)[..] {
                        [(target, expr)] => self.note_assignment(target, expr, &value.value),
                        ref pairs => pairs.iter().zip(0..).for_each(|((target, expr), at)| {
                            self.note_assignment(
                                target,
                                expr,
                                &value.value.item_at(at).unwrap_or_default(),
                            );
                        }),
                    }
                }
                self.settle_attempts(stmt.span);
            }
            StmtKind::AugAssign(target, op, expr) => return self.update(stmt, target, *op, expr),
            StmtKind::Try(attempt)
                if attempt.finally.is_empty()
                    && attempt.handlers.iter().all(|own| own.variable.is_none()) =>
            {
                return self.attempt(attempt);
            }
            _ => return self.untraced(stmt),
        }
        Ok(Exit::Next)
    }

    fn attempt(&mut self, attempt: &'a Try) -> Result<Exit> {
        let pass = self.tracer.activation().terms.passes.current;
        let error = match self.block(&attempt.body) {
            Ok(Exit::Next) => return self.block(&attempt.otherwise),
            Err(error) => error,
            exit => return exit,
        };
        self.tracer.activation().terms.passes.current = pass;
        for handler in &attempt.handlers {
            if self
                .vm
                .start_handling(&mut self.frame, handler.class.as_ref(), &error)?
            {
                let exit = self.block(&handler.body);
                self.vm.finish_handling();
                return exit;
            }
        }
        Err(error)
    }

    /// Lets the variables that have just been assigned to name their values.
    fn name_values(&mut self, target: &Target, expr: &Expr) {
        for (target, expr) in assignments(target, expr) {
            if let TargetKind::Name(variable) = &target.kind
                && let Some(value) = self.tags.get_mut(&variable.place)
            {
                let is_plain = value.term.is_none();
                self.usages
                    .christen(&mut value.origin, variable, expr, is_plain);
            }
        }
    }

    fn untraced(&mut self, stmt: &Stmt) -> Result<Exit> {
        let mark = self.tracer.activation().loose.len();
        Ok(match self.vm.exec(&mut self.frame, stmt)? {
            Flow::Next => Exit::Next,
            Flow::Break => Exit::Break,
            Flow::Continue => Exit::Continue,
            Flow::Return(value) => Exit::Return(
                self.gathered(value, "from", Vec::new(), mark, stmt.span),
                stmt.span,
            ),
        })
    }

    /// Runs an `if`, which the statements of `after` follow.
    fn branches(
        &mut self,
        branches: &'a [Branch],
        otherwise: &'a [Stmt],
        after: &'a [Stmt],
    ) -> Result<Exit> {
        let Some((branch, rest)) = branches.split_first() else {
            return self.block(otherwise);
        };
        let (test, holds) = self.test(&branch.test)?;
        self.note_attempts(&branch.test, &branch.body, true, holds);
        if rest.is_empty() {
            let is_else = otherwise.is_empty() && skips_rest(&branch.body);
            let alternative = if is_else { after } else { otherwise };
            self.note_attempts(&branch.test, alternative, false, !holds);
        }
        let outer = self.guard.clone();
        // Loops keep no list of the tests that failed, so there a failure guards what it leads to.
        if test.term.is_some() && (holds || self.tracer.watches_tables()) {
            self.guard = Some(test);
        }
        let exit = match holds {
            true => self.block(&branch.body),
            false => self.branches(rest, otherwise, after),
        };
        if holds || !skips_rest(&branch.body) {
            self.guard = outer;
        }
        exit
    }

    fn repeat(&mut self, stmt: &'a Stmt) -> Result<Exit> {
        let (mut items, body, otherwise) = match &stmt.kind {
            StmtKind::For {
                iterable,
                body,
                otherwise,
                ..
            } => (Some(self.items(iterable)?), body, otherwise),
            StmtKind::While {
                body, otherwise, ..
            } => (None, body, otherwise),
            _ => return self.untraced(stmt),
        };
        self.note_scalars(stmt);
        loop {
            self.vm.poll()?;
            let exit = match (&stmt.kind, &mut items) {
                (StmtKind::For { target, .. }, Some(items)) => match self.next(items)? {
                    Some(item) => {
                        self.note_pass(stmt, &item.value)?;
                        self.pass(target, item, |walker| walker.block(body))?
                    }
                    None => return self.block(otherwise),
                },
                (StmtKind::While { test, .. }, _) if self.test(test)?.1 => {
                    self.note_pass(stmt, &Value::None)?;
                    let outer = self.tracer.activation().terms.passes.current;
                    for counter in crate::equation::assigned(body) {
                        if reads(test, counter) {
                            self.note_loop_variable(counter);
                        }
                    }
                    let exit = self.block(body)?;
                    self.tracer.activation().terms.passes.current = outer;
                    exit
                }
                _ => return self.block(otherwise),
            };
            self.note_scalars(stmt);
            match exit {
                Exit::Next | Exit::Continue => {}
                Exit::Break => return Ok(Exit::Next),
                exit => return Ok(exit),
            }
        }
    }

    pub fn assign(&mut self, target: &'a Target, value: Tagged) -> Result<()> {
        match &target.kind {
            TargetKind::Name(variable) => {
                self.frame.set(variable, value.value.clone());
                // A hand-made memo is compiled only if nothing else holds it, as a tag would.
                let is_memo = self.vm.is_memo_name(&variable.name)
                    && value.term.is_none()
                    && matches!(value.value, Value::List(_) | Value::Dict(_));
                self.tag(
                    variable.place,
                    if is_memo { Tagged::default() } else { value },
                );
            }
            TargetKind::Subscript(object, index) => {
                let (object, index) = (self.expr(object)?.value, self.expr(index)?.value);
                self.set_item(&object, &index, value)?;
            }
            TargetKind::Unpack(targets, None)
                if value.value.length() == Some(targets.len()) && value.term.is_some() =>
            {
                let known = self
                    .tracer
                    .activation()
                    .terms
                    .items(&value)
                    .map(<[_]>::to_vec);
                for (at, item) in self.vm.collect(&value.value)?.into_iter().enumerate() {
                    let operands = vec![value.clone(), Value::from(at).into()];
                    let part = || self.derive(item, Kind::Item, operands, target.span);
                    let item = known.as_ref().map_or_else(part, |known| known[at].clone());
                    self.assign(&targets[at], item)?;
                }
            }
            _ => {
                self.vm.assign(&mut self.frame, target, value.value)?;
                Node::Target(target).walk(&mut |node| {
                    if let Node::Target(Target {
                        kind: TargetKind::Name(variable),
                        ..
                    }) = node
                    {
                        self.tags.remove(&variable.place);
                    }
                    true
                });
            }
        }
        Ok(())
    }

    fn update(
        &mut self,
        stmt: &Stmt,
        target: &'a Target,
        op: BinaryOp,
        expr: &'a Expr,
    ) -> Result<Exit> {
        let operate = |walker: &mut Self, old: Tagged| -> Result<Tagged> {
            let mut operand = walker.expr(expr)?;
            if walker.guard.is_some() && op == BinaryOp::Add {
                operand = walker.decided(operand, expr.span);
            }
            let value = walker.vm.in_place(op, &old.value, &operand.value)?;
            Ok(walker.arithmetic(value, op, [old, operand], stmt.span))
        };
        match &target.kind {
            TargetKind::Name(variable) => {
                let Some(old) = self.read(variable) else {
                    return self.untraced(stmt);
                };
                let mut new = operate(self, old)?;
                new.origin.text = stmt.span;
                new.origin.name = telling_name(variable);
                new.origin.pass = self.tracer.activation().terms.passes.current;
                self.assign(target, new)?;
            }
            TargetKind::Subscript(object, index) => {
                let (object, index) = (self.expr(object)?, self.expr(index)?);
                let mut old = self.item(object.clone(), index.clone(), target.span)?;
                if !old.origin.is_known() {
                    old.origin.text = target.span;
                    old.origin.pass = self.tracer.activation().terms.passes.current;
                }
                let mut new = operate(self, old)?;
                new.origin.text = stmt.span;
                new.origin.pass = self.tracer.activation().terms.passes.current;
                self.set_item(&object.value, &index.value, new)?;
            }
            _ => return self.untraced(stmt),
        }
        Ok(Exit::Next)
    }
}
