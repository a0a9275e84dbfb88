//! Whether the type of an argument can reach a result.
//!
//! States such as `f(1, 0)` and `f(True, 0)` may share an entry, and then the first one called
//! decides it. If their results can't differ, no strategy need know which was first.

use rustc_hash::FxHashSet;
use subproblem_recurrence::{Builtin, Expr, Function, Local, Recurrence, Statement};

/// Whether equal arguments of different types may give different results, in a function whose
/// results `can_be_seen`.
pub fn echoes_argument_types(recurrence: &Recurrence, can_be_seen: impl Fn(usize) -> bool) -> bool {
    let mut echoes = Echoes {
        recurrence,
        locals: FxHashSet::default(),
        results: FxHashSet::default(),
    };
    for (index, function) in recurrence.functions.iter().enumerate() {
        let parameters = (0..function.parameters).map(|local| (index, Local(local)));
        echoes.locals.extend(parameters);
    }
    loop {
        let before = (echoes.locals.len(), echoes.results.len());
        for (index, function) in recurrence.functions.iter().enumerate() {
            echoes.follow(index, &function.body, None);
        }
        if before == (echoes.locals.len(), echoes.results.len()) {
            break;
        }
    }
    let mut functions = recurrence.functions.iter().enumerate();
    echoes.results.iter().copied().any(can_be_seen)
        || functions.any(|(index, it)| echoes.is_observed(index, it))
}

/// The locals and the results whose type may be that of an argument.
struct Echoes<'a> {
    recurrence: &'a Recurrence,
    locals: FxHashSet<(usize, Local)>,
    results: FxHashSet<usize>,
}

impl Echoes<'_> {
    fn follow(&mut self, function: usize, block: &[Statement], chosen: Option<Local>) {
        for statement in block {
            match statement {
                Statement::Assign(local, value) if self.echoes(function, value) => {
                    self.locals.insert((function, *local));
                }
                Statement::Yield(value) if self.echoes(function, value) => {
                    self.locals.extend(chosen.map(|local| (function, local)));
                }
                Statement::Return(value) if self.echoes(function, value) => {
                    self.results.insert(function);
                }
                Statement::If(_, yes, no) => {
                    self.follow(function, yes, chosen);
                    self.follow(function, no, chosen);
                }
                Statement::For { body, .. } | Statement::Loop(body) => {
                    self.follow(function, body, chosen);
                }
                Statement::Choose {
                    target,
                    body,
                    empty,
                    ..
                } => {
                    self.follow(function, body, Some(*target));
                    self.follow(function, empty, chosen);
                }
                _ => {}
            }
        }
    }

    fn echoes(&self, function: usize, expr: &Expr) -> bool {
        let echoes = |expr| self.echoes(function, expr);
        let of = (self.recurrence).type_of(&self.recurrence.functions[function], expr);
        !of.is_unambiguous()
            && match expr {
                Expr::Local(local) => self.locals.contains(&(function, *local)),
                Expr::Call(callee, _) => self.results.contains(&callee.0),
                Expr::Unary(_, operand) => echoes(operand),
                Expr::Binary(_, left, right)
                | Expr::And(left, right)
                | Expr::Or(left, right)
                | Expr::Select(_, left, right) => echoes(left) || echoes(right),
                Expr::Builtin(_, operands) => operands.iter().any(echoes),
                _ => false,
            }
    }

    /// Whether such a type is tested, or stored where it can't be followed.
    fn is_observed(&self, index: usize, function: &Function) -> bool {
        let mut is_observed = false;
        for statement in &function.body {
            statement.walk(&mut |expr| {
                use Builtin::{Intern, Is, Locate, Narrow, Pack, Scratch};
                if let Expr::Builtin(
                    Is(_) | Narrow(_) | Pack | Intern | Locate | Scratch(..),
                    operands,
                ) = expr
                {
                    is_observed |= operands.iter().any(|operand| self.echoes(index, operand));
                }
            });
        }
        is_observed
    }
}
