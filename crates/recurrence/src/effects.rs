//! What a block may change.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Builtin, Expr, Local, ScratchOp, Statement};

/// The variables and the objects that a block may change, at any depth.
#[derive(Debug, Default)]
pub struct Effects {
    /// How many places assign to each variable.
    pub assigned: FxHashMap<Local, usize>,
    /// The ids of the alias classes whose objects it changes in any way.
    pub written: FxHashSet<usize>,
    /// Those whose objects it may lengthen, shorten or move.
    pub resized: FxHashSet<usize>,
    /// Whether it has a loop.
    pub has_loop: bool,
    /// Whether it has a `Break`.
    pub has_break: bool,
}

impl Effects {
    /// The effects of a block.
    pub fn of(block: &[Statement]) -> Self {
        let mut effects = Self::default();
        effects.add_statements(block);
        for statement in block {
            statement.walk(&mut |expr| effects.add_operation(expr));
        }
        effects
    }

    fn add_statements(&mut self, block: &[Statement]) {
        for statement in block {
            if let Statement::Assign(local, _)
            | Statement::For { counter: local, .. }
            | Statement::Choose { target: local, .. } = statement
            {
                *self.assigned.entry(*local).or_default() += 1;
            }
            match statement {
                Statement::For { body, .. } | Statement::Loop(body) => {
                    self.has_loop = true;
                    self.add_statements(body);
                }
                Statement::If(_, first, second)
                | Statement::Choose {
                    body: first,
                    empty: second,
                    ..
                } => {
                    self.add_statements(first);
                    self.add_statements(second);
                }
                Statement::Break => self.has_break = true,
                _ => {}
            }
        }
    }

    fn add_operation(&mut self, expr: &Expr) {
        use ScratchOp::{Find, Get, Key, Length, Set};
        match expr {
            Expr::Builtin(Builtin::Object(_, Length | Get | Find | Key), _) => {}
            Expr::Builtin(Builtin::Object(class, Set), _) => {
                self.written.insert(class.id);
            }
            Expr::Builtin(
                Builtin::Object(class, _) | Builtin::Repeat(class) | Builtin::Copy(class),
                _,
            ) => {
                self.written.insert(class.id);
                self.resized.insert(class.id);
            }
            _ => {}
        }
    }
}
