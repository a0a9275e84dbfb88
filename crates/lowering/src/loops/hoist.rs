//! Loop-invariant code motion, for innermost loops.
//!
//! What is the same in every round, such as the row `dp[i - 1]` with its checks, is computed once
//! before the loop. That may fault where Python would never have evaluated it, so the original loop
//! is kept beside the new one, under a [`Builtin::Speculate`].

use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_recurrence::{BinaryOp, Builtin, Effects, Expr, Function, Local, Recurrence};
use subproblem_recurrence::{ScratchOp, Statement, Type, Variable};

/// Rewrites the innermost loops of a function whose body has been taken out.
pub(super) struct Rewriter<'a> {
    pub(super) function: &'a mut Function,
    pub(super) recurrence: &'a Recurrence,
    /// Any other local is read only after its own round has assigned it.
    pub(super) reassigned: &'a FxHashSet<Local>,
}

impl Rewriter<'_> {
    pub(super) fn rewrite(&mut self, block: &mut [Statement]) {
        for statement in block {
            let (original, counter) = match &*statement {
                Statement::For { counter, body, .. } if !Effects::of(body).has_loop => {
                    (statement.clone(), Some(*counter))
                }
                Statement::Loop(body) if !Effects::of(body).has_loop => (statement.clone(), None),
                _ => {
                    (statement.blocks_mut().into_iter()).for_each(|inner| self.rewrite(inner));
                    continue;
                }
            };
            let mut hoister = Hoister {
                rewriter: self,
                counter,
                effects: Effects::of(std::slice::from_ref(statement)),
                prelude: Vec::new(),
            };
            hoister.block(statement.blocks_mut().remove(0), &mut Copies::default());
            let mut fast = hoister.prelude;
            self.shorten(&mut fast, statement);
            let effects = Effects::of(std::slice::from_ref(statement));
            self.assume_finite(statement.blocks_mut().remove(0), &effects);
            fast.push(statement.clone());
            let speculate = Expr::Builtin(Builtin::Speculate, Vec::new());
            *statement = Statement::If(speculate, fast, vec![original]);
        }
    }

    pub(super) fn local(&mut self, holds: Type) -> Local {
        let name = String::new();
        self.function.locals.push(Variable { name, holds });
        Local(self.function.locals.len() - 1)
    }

    /// A new local that `code` sets to a value.
    pub(super) fn keep(&mut self, code: &mut Vec<Statement>, value: &Expr) -> Expr {
        let local = self.local(self.recurrence.type_of(self.function, value));
        code.push(Statement::Assign(local, value.clone()));
        Expr::Local(local)
    }

    /// Whether a statement of a loop with these effects may be run early or twice, if it may fault.
    pub(super) fn is_temporary(&self, statement: &Statement, effects: &Effects) -> bool {
        matches!(statement, Statement::Assign(local, value)
            if effects.assigned[local] == 1 && !self.reassigned.contains(local) && is_cheap(value))
    }
}

/// The locals that hold the counter, or an invariant constant or local, at some point of a round.
type Copies = FxHashMap<Local, Expr>;

struct Hoister<'a, 'r> {
    rewriter: &'a mut Rewriter<'r>,
    counter: Option<Local>,
    /// Those of the loop.
    effects: Effects,
    /// The assignments that go before it.
    prelude: Vec<Statement>,
}

impl Hoister<'_, '_> {
    fn block(&mut self, block: &mut Vec<Statement>, copies: &mut Copies) {
        block.retain_mut(|statement| self.statement(statement, copies));
    }

    /// Rewrites a statement, and says whether the loop still needs it.
    fn statement(&mut self, statement: &mut Statement, copies: &mut Copies) -> bool {
        match statement {
            Statement::Assign(local, value) => {
                self.expr(value, copies);
                copies.remove(local);
                if !self.is_invariant(value) {
                    if matches!(value, Expr::Local(source) if Some(*source) == self.counter) {
                        copies.insert(*local, value.clone());
                    }
                    return true;
                }
                copies.insert(*local, value.clone());
                if self.effects.assigned[local] == 1 && !self.rewriter.reassigned.contains(local) {
                    self.prelude.push(statement.clone());
                    return false;
                }
            }
            Statement::If(condition, yes, no) => {
                self.expr(condition, copies);
                self.block(yes, &mut copies.clone());
                self.block(no, &mut copies.clone());
                forget_assigned(statement, copies);
            }
            Statement::Choose { body, empty, .. } => {
                self.block(body, copies);
                self.block(empty, &mut copies.clone());
                forget_assigned(statement, copies);
            }
            Statement::Yield(value) | Statement::Return(value) => self.expr(value, copies),
            _ => {}
        }
        true
    }

    /// Replaces each greatest invariant part by a constant or a local.
    fn expr(&mut self, expr: &mut Expr, copies: &Copies) {
        substitute(expr, copies);
        self.lift(expr);
    }

    fn lift(&mut self, expr: &mut Expr) {
        if matches!(expr, Expr::Constant(_) | Expr::Local(_)) {
            return;
        }
        if !self.is_invariant(expr) {
            return expr.operands_mut().for_each(|operand| self.lift(operand));
        }
        let known = self.prelude.iter().find_map(|statement| match statement {
            Statement::Assign(local, value) if value == expr => Some(Expr::Local(*local)),
            _ => None,
        });
        *expr = known.unwrap_or_else(|| self.rewriter.keep(&mut self.prelude, expr));
    }

    /// Whether an expression is cheap, changes nothing, and gives the same in every round.
    fn is_invariant(&self, expr: &Expr) -> bool {
        let mut is_invariant = true;
        expr.walk(&mut |part| {
            is_invariant &= match part {
                Expr::Local(local) => !self.effects.assigned.contains_key(local),
                Expr::Builtin(Builtin::Object(class, ScratchOp::Get), _) => {
                    !self.effects.written.contains(&class.id)
                }
                Expr::Builtin(Builtin::Object(class, ScratchOp::Length), _) => {
                    !self.effects.resized.contains(&class.id)
                }
                Expr::Builtin(builtin, _) => matches!(
                    builtin,
                    Builtin::Is(_) | Builtin::Narrow(_) | Builtin::Length | Builtin::Item
                ),
                Expr::Call(..) | Expr::Binary(BinaryOp::Power, ..) => false,
                _ => true,
            };
        });
        is_invariant
    }
}

pub(super) fn substitute(expr: &mut Expr, copies: &Copies) {
    match expr {
        Expr::Local(local) if copies.contains_key(local) => *expr = copies[local].clone(),
        _ => (expr.operands_mut()).for_each(|operand| substitute(operand, copies)),
    }
}

fn forget_assigned(statement: &Statement, copies: &mut Copies) {
    let assigned = Effects::of(std::slice::from_ref(statement)).assigned;
    copies.retain(|local, _| !assigned.contains_key(local));
}

/// Whether an expression takes a few instructions and changes nothing.
pub(super) fn is_cheap(expr: &Expr) -> bool {
    let mut is_cheap = true;
    expr.walk(&mut |part| {
        is_cheap &= match part {
            Expr::Builtin(Builtin::Object(_, op), _) => {
                matches!(op, ScratchOp::Get | ScratchOp::Length)
            }
            Expr::Builtin(builtin, _) => matches!(
                builtin,
                Builtin::Narrow(_) | Builtin::Length | Builtin::Item
            ),
            Expr::Binary(op, ..) => !matches!(
                op,
                BinaryOp::Power | BinaryOp::Divide | BinaryOp::FloorDivide
            ),
            _ => !matches!(part, Expr::Call(..)),
        };
    });
    is_cheap
}
