//! Control flow and exceptions.

use subproblem_syntax::{Branch, Constant, Expr, ExprKind, Span, Stmt, StmtKind, Target, Try};

use super::hot::Exit;
use super::{Action, Block, Closure, Flow, Frame, Located, Operand, Store, Test, Translator};
use crate::loops::Head;
use crate::{Error, ErrorKind, ExceptionKind, Interpreter, Result, Value, deep};

struct Handler {
    class: Option<Operand>,
    variable: Option<(Store, Closure<()>)>,
    body: Block,
}

impl Translator<'_> {
    pub(super) fn block(&mut self, body: &[Stmt]) -> Block {
        deep(|| Block(body.iter().map(|stmt| self.statement(stmt)).collect()))
    }

    pub(super) fn statement(&mut self, stmt: &Stmt) -> Action {
        let span = stmt.span;
        match &stmt.kind {
            StmtKind::Expr(Expr {
                kind: ExprKind::Constant(Constant::Ellipsis),
                ..
            }) => Box::new(|_, _| Ok(Flow::Next)),
            StmtKind::Expr(expr) => {
                let operand = self.operand(expr);
                Box::new(move |vm, frame| operand.get(vm, frame).map(|_| Flow::Next))
            }
            StmtKind::Assign(targets, value) => self.assignment(targets, value),
            StmtKind::AugAssign(target, op, value) => self.update(target, *op, value, span),
            StmtKind::Delete(targets) => {
                let deletions: Vec<_> = targets.iter().map(|it| self.deletion(it)).collect();
                Box::new(move |vm, frame| {
                    deletions.iter().try_for_each(|delete| delete(vm, frame))?;
                    Ok(Flow::Next)
                })
            }
            StmtKind::Return(value) => {
                let value = self.optional(value.as_ref());
                Box::new(move |vm, frame| value.get(vm, frame).map(Flow::Return))
            }
            StmtKind::If(branches, otherwise) => self.choice(branches, otherwise),
            StmtKind::While {
                test,
                body,
                otherwise,
            } => self.while_loop(test, body, otherwise),
            StmtKind::For {
                target,
                iterable,
                body,
                otherwise,
            } => self.for_loop(target, iterable, body, otherwise),
            StmtKind::Break => Box::new(|_, _| Ok(Flow::Break)),
            StmtKind::Continue => Box::new(|_, _| Ok(Flow::Continue)),
            StmtKind::Def {
                variable,
                decorators,
                function,
            } => {
                let function = self.function(function);
                self.definition(variable, decorators, function)
            }
            StmtKind::Class(class) => {
                let value = self.class(class, span);
                self.definition(&class.variable, &class.decorators, value)
            }
            StmtKind::Try(attempt) => self.attempt(attempt),
            StmtKind::Raise(exception, cause) => {
                self.raise(exception.as_ref(), cause.as_ref(), span)
            }
            StmtKind::Assert(test, message) => self.assertion(test, message.as_ref(), span),
            StmtKind::Import(import) => self.import(import, span),
        }
    }

    fn choice(&mut self, branches: &[Branch], otherwise: &[Stmt]) -> Action {
        let branches = branches
            .iter()
            .map(|it| (self.test(&it.test), self.block(&it.body)));
        let branches: Vec<(Test, Block)> = branches.collect();
        let otherwise = self.block(otherwise);
        Box::new(move |vm, frame| {
            for (test, body) in &branches {
                if test(vm, frame)? {
                    return body.run(vm, frame);
                }
            }
            otherwise.run(vm, frame)
        })
    }

    fn while_loop(&mut self, test: &Expr, body: &[Stmt], otherwise: &[Stmt]) -> Action {
        let span = test.span;
        let hot = self.hot_loop(span, Head::While(test.clone()), body.to_vec());
        let (test, body) = self.in_loop(|this| (this.test(test), this.block(body)));
        let otherwise = self.block(otherwise);
        Box::new(move |vm, frame| {
            let mut clock = vm.work();
            loop {
                if hot.is_due(vm, &mut clock) {
                    match hot.offer_while(vm, frame)? {
                        Some(Exit::Exhausted) => break,
                        Some(Exit::Left(flow)) => return Ok(flow),
                        None => clock = vm.work(),
                    }
                }
                if !test(vm, frame)? {
                    break;
                }
                vm.poll().at(span)?;
                match body.run(vm, frame)? {
                    Flow::Next | Flow::Continue => {}
                    Flow::Break => return Ok(Flow::Next),
                    leaving => return Ok(leaving),
                }
            }
            otherwise.run(vm, frame)
        })
    }

    fn for_loop(&mut self, target: &Target, items: &Expr, body: &[Stmt], rest: &[Stmt]) -> Action {
        let span = items.span;
        let store = self.target(target);
        let (items, template) = self.resumable(items);
        let hot = self.hot_loop(span, Head::For(target.clone(), template), body.to_vec());
        let (body, otherwise) = (self.in_loop(|this| this.block(body)), self.block(rest));
        Box::new(move |vm, frame| {
            let mut items = items.start(vm, frame)?;
            let mut clock = vm.work();
            loop {
                if hot.is_due(vm, &mut clock) {
                    match hot.offer_for(vm, frame, &mut items, &mut Value::None)? {
                        Some(Exit::Left(flow)) => return Ok(flow),
                        _ => clock = vm.work(),
                    }
                }
                let Some(item) = items.next(vm).at(span)? else {
                    break;
                };
                store(vm, frame, item)?;
                match body.run(vm, frame)? {
                    Flow::Next | Flow::Continue => {}
                    Flow::Break => return Ok(Flow::Next),
                    leaving => return Ok(leaving),
                }
            }
            otherwise.run(vm, frame)
        })
    }

    fn raise(&mut self, exception: Option<&Expr>, cause: Option<&Expr>, span: Span) -> Action {
        let Some(exception) = exception else {
            return Box::new(move |vm, _| {
                let none = "No active exception to reraise";
                let none = || Error::raise(ExceptionKind::RuntimeError, none).at(span);
                Err(vm.handling.last().cloned().unwrap_or_else(none))
            });
        };
        let (exception, cause) = (self.operand(exception), self.optional(cause));
        Box::new(move |vm, frame| {
            let exception = exception.get(vm, frame)?;
            cause.get(vm, frame)?;
            Err(vm.raise(exception).at(span))
        })
    }

    fn assertion(&mut self, test: &Expr, message: Option<&Expr>, span: Span) -> Action {
        let (test, message) = (self.test(test), message.map(|it| self.operand(it)));
        Box::new(move |vm, frame| {
            if test(vm, frame)? {
                return Ok(Flow::Next);
            }
            let message = message.as_ref().map(|it| it.get(vm, frame)).transpose()?;
            let exception = vm.new_exception(ExceptionKind::AssertionError, message);
            Err(vm.raise(exception).at(span))
        })
    }

    fn attempt(&mut self, attempt: &Try) -> Action {
        let handlers = attempt.handlers.iter().map(|handler| Handler {
            class: handler.class.as_ref().map(|class| self.operand(class)),
            variable: (handler.variable.as_ref()).map(|it| (self.store(it), self.unbind(it))),
            body: self.block(&handler.body),
        });
        let handlers: Vec<Handler> = handlers.collect();
        let (body, otherwise) = (self.block(&attempt.body), self.block(&attempt.otherwise));
        let finally = self.block(&attempt.finally);
        Box::new(move |vm, frame| {
            let outcome = match body.run(vm, frame) {
                Ok(Flow::Next) => otherwise.run(vm, frame),
                Err(error) if is_python(&error) => handle(vm, frame, &handlers, error),
                other => other,
            };
            if outcome.as_ref().is_err_and(|error| !is_python(error)) {
                return outcome;
            }
            // A bare `raise` in the clause raises again what is passing through it.
            let depth = vm.handling.len();
            vm.handling.extend(outcome.as_ref().err().cloned());
            let flow = finally.run(vm, frame);
            vm.handling.truncate(depth);
            match flow? {
                Flow::Next => outcome,
                overriding => Ok(overriding),
            }
        })
    }
}

/// Whether CPython has this error too, so that `except` and `finally` must see it.
fn is_python(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Exception(_) | ErrorKind::Exit(_))
}

#[inline(never)]
fn handle(
    vm: &mut Interpreter,
    frame: &mut Frame,
    handlers: &[Handler],
    error: Error,
) -> Result<Flow> {
    let exception = vm.exception_of(&error);
    for handler in handlers {
        if let Some(class) = &handler.class
            && !catches(&class.get(vm, frame)?, &exception)?
        {
            continue;
        }
        if let Some((store, _)) = &handler.variable {
            store(vm, frame, exception)?;
        }
        vm.handling.push(error);
        let outcome = handler.body.run(vm, frame);
        vm.handling.pop();
        if let Some((_, unbind)) = &handler.variable {
            unbind(vm, frame)?;
        }
        return outcome;
    }
    Err(error)
}

impl Interpreter {
    fn exception_of(&mut self, error: &Error) -> Value {
        match error.kind() {
            ErrorKind::Exception(exception) => self.caught(exception),
            _ => self.new_exception(ExceptionKind::BaseException, None),
        }
    }

    /// Whether `except class:` catches an error, for a caller that walks the tree itself. If so, the
    /// error is being handled until [`Self::finish_handling`].
    pub fn start_handling(
        &mut self,
        frame: &mut Frame,
        class: Option<&Expr>,
        error: &Error,
    ) -> Result<bool> {
        let is_caught = match class {
            _ if !is_python(error) => false,
            Some(class) => catches(&self.eval(frame, class)?, &self.exception_of(error))?,
            None => true,
        };
        self.handling.extend(is_caught.then(|| error.clone()));
        Ok(is_caught)
    }

    /// Ends what [`Self::start_handling`] began.
    pub fn finish_handling(&mut self) {
        self.handling.pop();
    }
}

fn catches(class: &Value, exception: &Value) -> Result<bool> {
    match (class, exception) {
        (Value::Class(class), Value::Instance(it)) if class.exception.is_some() => {
            Ok(it.class.is_subclass(class))
        }
        (Value::Tuple(classes), _) => (classes.iter()).try_fold(false, |found, it| {
            Ok(deep(|| catches(it, exception))? || found)
        }),
        _ => Err(Error::type_error(
            "catching classes that do not inherit from BaseException is not allowed",
        )),
    }
}
