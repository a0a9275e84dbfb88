//! Speculates that the cells of a table of ints and infinities are ints.
//!
//! Each operation on a number that may be infinite must first ask which it is. So a run of
//! assignments gets a version that asks once for each load, and falls back on the original.

use rustc_hash::FxHashMap;
use subproblem_recurrence::{Builtin, Effects, Expr, ScratchOp, Statement, Type};

use super::hoist::{Rewriter, substitute};

impl Rewriter<'_> {
    /// Rewrites a block of an innermost loop that has these effects.
    pub(super) fn assume_finite(&mut self, block: &mut Vec<Statement>, effects: &Effects) {
        let mut run = Vec::new();
        for mut statement in std::mem::take(block) {
            match statement {
                _ if self.is_temporary(&statement, effects) => run.push(statement),
                Statement::Assign(..) | Statement::Yield(_) if run.iter().any(loads_infinity) => {
                    run.push(statement);
                    let speculate = Expr::Builtin(Builtin::Speculate, Vec::new());
                    let fast = self.on_ints(&run);
                    block.push(Statement::If(speculate, fast, std::mem::take(&mut run)));
                }
                _ => {
                    if !matches!(
                        statement,
                        Statement::If(Expr::Builtin(Builtin::Speculate, _), ..)
                    ) {
                        (statement.blocks_mut().into_iter())
                            .for_each(|inner| self.assume_finite(inner, effects));
                    }
                    block.append(&mut run);
                    block.push(statement);
                }
            }
        }
        block.append(&mut run);
    }

    /// The same run, in which each temporary has a twin of a narrower type.
    fn on_ints(&mut self, run: &[Statement]) -> Vec<Statement> {
        let (mut code, mut twins) = (Vec::new(), FxHashMap::default());
        for (position, original) in run.iter().enumerate() {
            let mut statement = original.clone();
            if let Statement::Assign(_, value) | Statement::Yield(value) = &mut statement {
                substitute(value, &twins);
            }
            if let Statement::Assign(local, value) = &mut statement
                && position + 1 < run.len()
            {
                if loads_infinity(original) {
                    *value = Expr::Builtin(Builtin::Narrow(Type::INT), vec![value.clone()]);
                }
                *value = self.keep(&mut code, value);
                twins.insert(*local, value.clone());
            }
            code.push(statement);
        }
        code
    }
}

fn loads_infinity(statement: &Statement) -> bool {
    matches!(statement, Statement::Assign(_, Expr::Builtin(Builtin::Object(class, ScratchOp::Get), _))
        if class.holds == Type::INT | Type::INFINITY)
}
