//! Loop-invariant code motion, for innermost loops.
//!
//! What is the same in every round, such as the row `dp[i - 1]` with its checks, is computed once
//! before the loop. That may fault where Python would never have evaluated it, so the original loop
//! is kept beside the new one, under a [`Builtin::Speculate`].

use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_recurrence::{BinaryOp, Builtin, Effects, Expr, Function, Local, Recurrence};
use subproblem_recurrence::{ScratchOp, Statement, Variable};

use super::chains::Chains;

/// Rewrites the innermost loops of `block`, which has been taken out of `function`. A local that is
/// not `reassigned` is read only after its own round has assigned it.
pub(super) fn hoist(
    block: &mut [Statement],
    function: &mut Function,
    recurrence: &Recurrence,
    reassigned: &FxHashSet<Local>,
) {
    for statement in block {
        let effects = Effects::of(std::slice::from_ref(statement));
        let original = statement.clone();
        let counter = match original {
            Statement::For { counter, .. } => Some(counter),
            _ => None,
        };
        match statement {
            Statement::For { body, .. } | Statement::Loop(body) if !Effects::of(body).has_loop => {
                let mut hoister = Hoister {
                    function,
                    recurrence,
                    reassigned,
                    counter,
                    effects,
                    prelude: Vec::new(),
                };
                hoister.block(body, &mut Copies::default());
                let mut fast = hoister.prelude;
                let mut chains = Chains {
                    function,
                    recurrence,
                    reassigned,
                };
                chains.shorten(&mut fast, statement);
                fast.push(statement.clone());
                let speculate = Expr::Builtin(Builtin::Speculate, Vec::new());
                *statement = Statement::If(speculate, fast, vec![original]);
            }
            _ => {
                for block in statement.blocks_mut() {
                    hoist(block, function, recurrence, reassigned);
                }
            }
        }
    }
}

/// The locals that hold the counter, or an invariant constant or local, at some point of a round.
type Copies = FxHashMap<Local, Expr>;

struct Hoister<'a> {
    function: &'a mut Function,
    recurrence: &'a Recurrence,
    reassigned: &'a FxHashSet<Local>,
    counter: Option<Local>,
    /// Those of the loop.
    effects: Effects,
    /// The assignments that go before it.
    prelude: Vec<Statement>,
}

impl Hoister<'_> {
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
                if self.effects.assigned[local] == 1 && !self.reassigned.contains(local) {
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
            Statement::Assign(local, value) if value == expr => Some(*local),
            _ => None,
        });
        let local = known.unwrap_or_else(|| {
            let holds = self.recurrence.type_of(self.function, expr);
            let (name, locals) = (String::new(), &mut self.function.locals);
            locals.push(Variable { name, holds });
            (self.prelude).push(Statement::Assign(Local(locals.len() - 1), expr.clone()));
            Local(locals.len() - 1)
        });
        *expr = Expr::Local(local);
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

fn substitute(expr: &mut Expr, copies: &Copies) {
    match expr {
        Expr::Local(local) if copies.contains_key(local) => *expr = copies[local].clone(),
        _ => (expr.operands_mut()).for_each(|operand| substitute(operand, copies)),
    }
}

fn forget_assigned(statement: &Statement, copies: &mut Copies) {
    let assigned = Effects::of(std::slice::from_ref(statement)).assigned;
    copies.retain(|local, _| !assigned.contains_key(local));
}
