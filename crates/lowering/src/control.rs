//! Branches, loops, and jumps out of several loops at once.

use subproblem_recurrence::{Expr, Local, Statement, Type};

use subproblem_syntax::BoolOp;

use crate::lowerer::{Arm, Left, Lower, Lowerer};
use crate::scalar::Scalar;
use crate::term::Term;
use crate::variables::Scope;

/// The loops that a Python loop's `break` leaves and its `continue` repeats, by depth.
#[derive(Clone, Copy)]
pub struct Exits {
    pub done: usize,
    pub next: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Break,
    Continue,
}

/// How a loop goes round.
pub enum Rounds {
    Counted {
        counter: Local,
        start: Scalar,
        stop: Scalar,
        step: i64,
    },
    Forever,
    /// It is only there to be left.
    Once,
}

/// A loop of the IR that is being lowered.
#[derive(Default)]
pub struct Loop {
    is_counted: bool,
    /// The serial of the last binding before it.
    start: usize,
    broken: Option<Scope>,
    continued: Option<Scope>,
    /// The jumps that pass through it: each one's flag and target.
    passing: Vec<(Local, Jump, usize)>,
}

impl Lowerer<'_> {
    /// Emits an `if` of two arms, and gives their values.
    pub fn join_arms<T>(
        &mut self,
        condition: Scalar,
        yes: Arm<T>,
        no: Arm<T>,
    ) -> Lower<[Option<T>; 2]> {
        self.emit(Statement::If(condition.expr, yes.code, no.code));
        let ((yes_scope, yes), (no_scope, no)) = (yes.end.unzip(), no.end.unzip());
        self.scope = self.merge(yes_scope, no_scope).ok_or(Left)?;
        Ok([yes, no])
    }

    pub fn branch(
        &mut self,
        condition: Scalar,
        yes: impl FnOnce(&mut Self) -> Lower<()>,
        no: impl FnOnce(&mut Self) -> Lower<()>,
    ) -> Lower<()> {
        match condition.truth() {
            Some(true) => yes(self),
            Some(false) => no(self),
            None => {
                let (yes, no) = (self.arm(yes), self.arm(no));
                self.join_arms(condition, yes, no).map(drop)
            }
        }
    }

    /// `yes if condition else no`
    pub fn either(
        &mut self,
        condition: Scalar,
        yes: impl FnOnce(&mut Self) -> Lower<Term>,
        no: impl FnOnce(&mut Self) -> Lower<Term>,
    ) -> Lower<Term> {
        match condition.truth() {
            Some(true) => yes(self),
            Some(false) => no(self),
            None => {
                let (yes, no) = (self.arm(yes), self.arm(no));
                self.join_values(condition, yes, no)
            }
        }
    }

    pub fn join_values(&mut self, condition: Scalar, yes: Arm<Term>, no: Arm<Term>) -> Lower<Term> {
        if let (Some(first), Some(second)) = (yes.expression(), no.expression()) {
            self.scope = self.merge(yes.scope(), no.scope()).ok_or(Left)?;
            return Ok(condition.select(first, second).into());
        }
        let (Some((_, first)), Some((_, second))) = (&yes.end, &no.end) else {
            let [yes, no] = [yes, no].map(|arm| self.extend(arm, |this, it| Ok(this.settle(it))));
            let [yes, no] = self.join_arms(condition, yes, no)?;
            return yes.or(no).ok_or(Left);
        };
        let (first, second) = (self.lasting_shape(first)?, self.lasting_shape(second)?);
        let shape = self.store.data.join(&first, &second);
        let shape = self.accept(shape)?;
        let locals: Vec<_> = shape.words().iter().map(|&of| self.local("", of)).collect();
        let [yes, no] = [yes, no].map(|arm| {
            self.extend(arm, |this, term| {
                for (&local, word) in locals.iter().zip(this.disassemble(term, &shape)?) {
                    this.set(local, word);
                }
                Ok(())
            })
        });
        self.join_arms(condition, yes, no)?;
        let words = locals.iter().map(|&local| self.get(local)).collect();
        self.assemble(&shape, words)
    }

    /// `left and right`, or `left or right`.
    pub fn short_circuit(
        &mut self,
        op: BoolOp,
        left: Term,
        right: impl FnOnce(&mut Self) -> Lower<Term>,
    ) -> Lower<Term> {
        let (left, truth) = match left {
            Term::Number(number) => (Term::Number(number.clone()), number),
            other => {
                let left = self.settle(other);
                (left.clone(), self.truth(left)?)
            }
        };
        match truth.truth() {
            Some(truth) if truth == (op == BoolOp::And) => return right(self),
            Some(_) => return Ok(left),
            None => {}
        }
        let right = self.arm(right);
        if let (Term::Number(left), Some(second)) = (&left, right.expression()) {
            self.scope = (self.merge(Some(self.scope.clone()), right.scope())).ok_or(Left)?;
            let combine = if op == BoolOp::And {
                Scalar::and
            } else {
                Scalar::or
            };
            return Ok(combine(left.clone(), second).into());
        }
        let (left, truth) = match (self.settle(left), op) {
            (Term::Number(number), _) => (Term::Number(number.clone()), number),
            (Term::Optional(_, present), BoolOp::Or) => (Term::clone(&present), truth),
            (left, _) => (left, truth),
        };
        let left = self.arm(|_| Ok(left));
        match op {
            BoolOp::And => self.join_values(truth, right, left),
            BoolOp::Or => self.join_values(truth, left, right),
        }
    }

    pub fn repeat(
        &mut self,
        rounds: Rounds,
        body: impl FnOnce(&mut Self) -> Lower<()>,
    ) -> Lower<()> {
        let site = self.site();
        self.receive_carried(site);
        if let Rounds::Counted { counter, .. } = rounds {
            self.note_loop(counter);
        }
        let is_counted = matches!(rounds, Rounds::Counted { .. });
        let (start, depth) = (self.serial, self.loops.len());
        self.loops.push(Loop {
            is_counted,
            start,
            ..Loop::default()
        });
        let round = self.arm(|this| {
            body(this)?;
            match rounds {
                Rounds::Once => Err(this.jump(Jump::Break, depth)),
                _ => Ok(()),
            }
        });
        let this = self.loops.pop().unwrap_or_default();
        if let Some(end) = self.merge(round.end.map(|(scope, ())| scope), this.continued) {
            self.record_carried(site, start, &end);
        }
        self.close_loop(rounds, round.code, this.passing);
        let exhausted = is_counted.then(|| self.scope.clone());
        self.scope = (self.merge(exhausted, this.broken)).ok_or_else(|| self.fault())?;
        Ok(())
    }

    fn close_loop(
        &mut self,
        rounds: Rounds,
        body: Vec<Statement>,
        passing: Vec<(Local, Jump, usize)>,
    ) {
        for &(flag, ..) in &passing {
            self.set(flag, false);
        }
        match rounds {
            Rounds::Counted {
                counter,
                start,
                stop,
                step,
            } => self.emit(Statement::For {
                counter,
                start: start.expr,
                stop: stop.expr,
                step,
                body,
            }),
            Rounds::Once if can_straighten(&body) => self.code.extend(straighten(body)),
            _ => self.emit(Statement::Loop(body)),
        }
        for (flag, jump, target) in passing {
            let onward = self.pass_on(flag, jump, target);
            self.emit(Statement::If(Expr::Local(flag), vec![onward], Vec::new()));
        }
    }

    /// The statement that takes a jump out of the innermost loop, or to it.
    fn pass_on(&mut self, flag: Local, jump: Jump, target: usize) -> Statement {
        let depth = self.loops.len() - 1;
        if depth > target {
            self.loops[depth].passing.push((flag, jump, target));
        } else if jump == Jump::Continue {
            return Statement::Continue;
        }
        Statement::Break
    }

    /// Leaves or repeats the loop at depth `target`.
    pub fn jump(&mut self, jump: Jump, target: usize) -> Left {
        let scope = match self.loops[target..].iter().find(|it| it.is_counted) {
            Some(counted) => self.scope_without_terms_after(counted.start),
            None => self.scope.clone(),
        };
        let mut slot = std::mem::take(&mut self.loops[target]);
        let arrivals = match jump {
            Jump::Break => &mut slot.broken,
            Jump::Continue => &mut slot.continued,
        };
        *arrivals = self.merge(arrivals.take(), Some(scope));
        self.loops[target] = slot;
        let statement = match jump {
            _ if target + 1 < self.loops.len() => {
                let flag = self.variable("", Type::BOOL);
                self.set(flag, true);
                self.pass_on(flag, jump, target)
            }
            Jump::Break => Statement::Break,
            Jump::Continue => Statement::Continue,
        };
        self.emit(statement);
        Left
    }
}

impl Arm<Term> {
    fn scope(self) -> Option<Scope> {
        self.end.map(|(scope, _)| scope)
    }

    /// The number that the arm gives, if it needs no statements.
    pub fn expression(&self) -> Option<Scalar> {
        match &self.end {
            Some((_, Term::Number(number))) if self.code.is_empty() => Some(number.clone()),
            _ => None,
        }
    }
}

/// Whether a statement may leave the loop around it.
fn breaks(statement: &Statement) -> bool {
    match statement {
        Statement::Break => true,
        Statement::If(_, first, second)
        | Statement::Choose {
            body: first,
            empty: second,
            ..
        } => first.iter().chain(second).any(breaks),
        _ => false,
    }
}

fn falls_through(block: &[Statement]) -> bool {
    match block.last() {
        Some(Statement::Break | Statement::Return(_) | Statement::Fault) => false,
        Some(Statement::If(_, yes, no)) => falls_through(yes) || falls_through(no),
        _ => true,
    }
}

/// Whether every `Break` can go, with no copying, by moving what follows it into an `else`.
fn can_straighten(block: &[Statement]) -> bool {
    block.iter().all(|statement| match statement {
        Statement::If(_, yes, no) if breaks(statement) => {
            !(falls_through(yes) && falls_through(no)) && can_straighten(yes) && can_straighten(no)
        }
        Statement::Choose { .. } => !breaks(statement),
        _ => true,
    })
}

fn straighten(mut block: Vec<Statement>) -> Vec<Statement> {
    let Some(first) = block.iter().position(breaks) else {
        return block;
    };
    let rest = block.split_off(first + 1);
    if let Some(Statement::If(condition, mut yes, mut no)) = block.pop() {
        if falls_through(&yes) {
            yes.extend(rest);
        } else if falls_through(&no) {
            no.extend(rest);
        }
        block.push(Statement::If(condition, straighten(yes), straighten(no)));
    }
    block
}
