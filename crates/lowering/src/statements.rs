//! Statements.

use subproblem_interpreter::loops::Location;
use subproblem_recurrence::{Builtin, Statement};
use subproblem_syntax::{
    BinaryOp, Branch, Expr, ExprKind, Name, Node, Stmt, StmtKind, Target, TargetKind,
};

use crate::control::{Exits, Jump, Rounds};
use crate::facts::Meeting;
use crate::lowerer::{Left, Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::term::{Kind, Term};

impl Lowerer<'_> {
    pub fn block(&mut self, mut statements: &[Stmt]) -> Lower<()> {
        while let Some(first) = statements.first() {
            let lowered = self.at(first.span, |this| match this.collecting(statements) {
                Some(list) if this.collect_candidates(&list)? => Ok(1 + list.filling.len()),
                _ if this.defer_summands(statements)? => Ok(1),
                _ => this.statement(&first.kind).map(|()| 1),
            })?;
            statements = &statements[lowered..];
        }
        Ok(())
    }

    fn statement(&mut self, kind: &StmtKind) -> Lower<()> {
        match kind {
            StmtKind::Expr(expr) => self.parts([expr]).map(drop),
            StmtKind::Assign(targets, value) => {
                let value = match targets.len() {
                    1 => self.expr(value)?,
                    _ => self.parts([value])?.remove(0),
                };
                (targets.iter()).try_for_each(|target| self.assign(target, value.clone()))
            }
            StmtKind::AugAssign(target, op, value) => self.update(target, *op, value),
            StmtKind::Delete(targets) => targets.iter().try_for_each(|target| self.delete(target)),
            StmtKind::Return(value) => {
                let value = value.as_ref().map_or(Ok(Term::NONE), |it| self.expr(it))?;
                self.give(value)
            }
            StmtKind::If(branches, otherwise) => self.branches(branches, otherwise),
            StmtKind::While {
                test,
                body,
                otherwise,
            } => self.with_else(otherwise, |this, done| this.while_loop(test, body, done)),
            StmtKind::For {
                target,
                iterable,
                body,
                otherwise,
            } => self.with_else(otherwise, |this, done| {
                let iterable = this.expr(iterable)?;
                let (iterable, fold) = this.folding(iterable, target, body)?;
                this.each(iterable, &mut |this, item| {
                    this.assign(target, item)?;
                    this.note_loop_variables(Node::Target(target))?;
                    this.loop_body(body, done)
                })?;
                this.finish_fold(fold)
            }),
            StmtKind::Break => Err(self
                .exits
                .map_or(Left, |to| self.jump(Jump::Break, to.done))),
            StmtKind::Continue => {
                Err((self.exits).map_or(Left, |to| self.jump(Jump::Continue, to.next)))
            }
            StmtKind::Def {
                variable,
                decorators,
                function,
            } if decorators.is_empty() => {
                let closure = self.closure(function)?;
                self.write_variable(variable, closure)
            }
            StmtKind::Raise(..) => Err(self.fault()),
            StmtKind::Assert(test, _) => {
                let holds = self.condition(test)?;
                self.fault_if(holds.negated())
            }
            StmtKind::Def { .. } => Err(self.refuse(Cause::Statement("an inner decorator"))),
            StmtKind::Class(_) => Err(self.refuse(Cause::Statement("an inner class"))),
            StmtKind::Try(_) => Err(self.refuse(Cause::Statement("`try`"))),
            StmtKind::Import(_) => Err(self.refuse(Cause::Statement("`import`"))),
        }
    }

    /// Returns from the current frame.
    pub fn give(&mut self, value: Term) -> Lower<()> {
        if let Some(exit) = self.frame.exit {
            self.write_slot((self.frame.site, None), "", value)?;
            return Err(self.jump(Jump::Break, exit));
        }
        let function = self.function;
        let words = self.hand_over(Meeting::Result { function }, value)?;
        let result = match <[Scalar; 1]>::try_from(words) {
            Ok([word]) => word,
            Err(words) if words.is_empty() => 0.into(),
            Err(words) => Scalar::builtin(Builtin::Pack, words),
        };
        self.emit(Statement::Return(result.expr));
        Err(Left)
    }

    fn branches(&mut self, branches: &[Branch], otherwise: &[Stmt]) -> Lower<()> {
        let Some((first, rest)) = branches.split_first() else {
            return self.block(otherwise);
        };
        self.at(first.test.span, |this| {
            let test = this.condition(&first.test)?;
            let then = |this: &mut Self| this.block(&first.body);
            let guard = usize::from(test.truth().is_none());
            this.guards += guard;
            let lowered = this.branch(test, then, |this| this.branches(rest, otherwise));
            this.guards -= guard;
            lowered
        })
    }

    /// A loop and its `else`. The loop is told the depth that its `break` leaves.
    fn with_else(
        &mut self,
        otherwise: &[Stmt],
        run: impl FnOnce(&mut Self, usize) -> Lower<()>,
    ) -> Lower<()> {
        let done = self.loops.len();
        if otherwise.is_empty() {
            return run(self, done);
        }
        self.repeat(Rounds::Once, |this| {
            run(this, done)?;
            this.block(otherwise)
        })
    }

    fn while_loop(&mut self, test: &Expr, body: &[Stmt], done: usize) -> Lower<()> {
        let depth = self.loops.len();
        self.repeat(Rounds::Forever, |this| {
            let has_ended = this.condition(test)?.negated();
            let leave = |this: &mut Self| Err(this.jump(Jump::Break, depth));
            this.branch(has_ended, leave, |_| Ok(()))?;
            this.note_loop_variables(Node::Expr(test))?;
            this.loop_body(body, done)
        })
    }

    pub fn loop_body(&mut self, body: &[Stmt], done: usize) -> Lower<()> {
        let next = self.loops.len() - 1;
        let outer = self.exits.replace(Exits { done, next });
        let result = self.block(body);
        self.exits = outer;
        result
    }

    pub fn assign(&mut self, target: &Target, value: Term) -> Lower<()> {
        self.at(target.span, |this| match &target.kind {
            TargetKind::Name(variable) => this.write_variable(variable, value),
            TargetKind::Unpack(targets, None) => {
                let items = this.unpack(value, targets.len())?;
                (targets.iter().zip(items)).try_for_each(|(target, item)| this.assign(target, item))
            }
            TargetKind::Unpack(targets, Some(star)) => this.assign_starred(targets, *star, value),
            TargetKind::Subscript(container, index) => {
                let value = this.settle(value);
                if let (
                    ExprKind::Slice {
                        lower,
                        upper,
                        step: None,
                    },
                    true,
                ) = (&index.kind, this.is_in_loop())
                {
                    return this.store_slice(
                        container,
                        [lower, upper].map(Option::as_deref),
                        value,
                    );
                }
                let [container, index] = this.pair(container, index)?;
                if this.array_store(&container, &index, &value)? {
                    return Ok(());
                }
                let scratch = this.changeable(container)?;
                this.scratch_store(scratch, index, value)
            }
            TargetKind::Attribute(object, name) => {
                let value = this.settle(value);
                let location = this.attribute_location(object, name)?;
                this.write_outer(location, value)
            }
        })
    }

    fn assign_starred(&mut self, targets: &[Target], star: usize, value: Term) -> Lower<()> {
        let sequence = self.sequence(value)?.with_kind(Kind::List);
        let rest = self.steady(sequence.length.clone() - (targets.len() as i64 - 1));
        self.fault_if(rest.clone().below(0))?;
        let mut items = Vec::new();
        for index in 0..targets.len() {
            let position = Scalar::from(index as i64);
            let item = match index.cmp(&star) {
                std::cmp::Ordering::Less => self.item(&sequence, position)?,
                std::cmp::Ordering::Equal => {
                    self.copy_of(sequence.part(position, rest.clone(), 1))?
                }
                std::cmp::Ordering::Greater => self.item(&sequence, position - 1 + &rest)?,
            };
            items.push(self.settle(item));
        }
        (targets.iter().zip(items)).try_for_each(|(target, item)| self.assign(target, item))
    }

    /// `target op= value`
    fn update(&mut self, target: &Target, op: BinaryOp, value: &Expr) -> Lower<()> {
        match &target.kind {
            TargetKind::Name(variable) => {
                let old = self.read_variable(variable)?;
                match self.updated(old, op, value)? {
                    Some(new) => self.assign(target, new),
                    None => Ok(()),
                }
            }
            TargetKind::Subscript(container, index)
                if !matches!(index.kind, ExprKind::Slice { .. }) =>
            {
                let [container, index] = self.pair(container, index)?;
                if self.is_array(&container) {
                    let index = self.settle(index);
                    let old = self.subscript(container.clone(), index.clone())?;
                    let old = self.settle(old);
                    let new = self.updated(old, op, value)?.unwrap_or(Term::NONE);
                    let is_stored = self.array_store(&container, &index, &new)?;
                    return is_stored
                        .then_some(())
                        .ok_or_else(|| self.refuse(Cause::Impure));
                }
                let (scratch, index) = (self.changeable(container)?, self.settle(index));
                let old = self.scratch_subscript(scratch, index.clone())?;
                match self.updated(old, op, value)? {
                    Some(new) => self.scratch_store(scratch, index, new),
                    None => Ok(()),
                }
            }
            TargetKind::Attribute(object, name) => {
                let location = self.attribute_location(object, name)?;
                let old = self.read_outer(location.clone())?;
                match self.updated(old, op, value)? {
                    Some(new) => self.at(target.span, |this| this.write_outer(location, new)),
                    None => Ok(()),
                }
            }
            _ => Err(self.refuse(Cause::Impure)),
        }
    }

    /// An attribute that is about to be assigned to, which only a loop may do.
    fn attribute_location(&mut self, object: &Expr, name: &Name) -> Lower<Location> {
        match self.is_in_loop().then(|| self.expr(object)).transpose()? {
            Some(Term::Known(object)) => Ok(Location::Attribute(object, name.clone())),
            _ => Err(self.refuse(Cause::Impure)),
        }
    }

    /// The result of an augmented assignment, unless it changes a list in place.
    fn updated(&mut self, old: Term, op: BinaryOp, value: &Expr) -> Lower<Option<Term>> {
        let mut old = [self.present(old)?];
        let value = self.after(&mut old, |this| this.expr(value))?;
        let [old] = old;
        self.refuse_array(&old)?;
        match (self.kind(&old), op) {
            (Some(Kind::List), BinaryOp::Add) => {
                self.refuse_array(&value)?;
                let list = self.changeable(old)?;
                self.fill(list, value).map(|()| None)
            }
            (Some(Kind::List), _) => Err(self.refuse(Cause::Operands("this operator"))),
            _ => self.binary(op, old, value).map(Some),
        }
    }

    fn delete(&mut self, target: &Target) -> Lower<()> {
        let TargetKind::Subscript(container, index) = &target.kind else {
            return Err(self.refuse(Cause::Construct("`del`")));
        };
        let [container, index] = self.pair(container, index)?;
        let scratch = self.changeable(container)?;
        self.scratch_delete(scratch, index)
    }
}
