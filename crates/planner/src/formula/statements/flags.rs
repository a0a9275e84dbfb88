//! Conditions that are computed into a bool and then tested, as a helper such as `is_inside` leaves.
//!
//! A merge forgets which comparisons led to it, and with them the bounds of the states. So the test
//! is *threaded*: it is translated on each way that sets the flag, as if it had been written there.

use subproblem_recurrence::{Expr, Function, Local, Statement, Type, UnaryOp};

use super::{contains, jumps};

/// How many of the statements after one must be threaded through it, to reach a test that guards a
/// call or a jump. Each of them copies a flag, or tests one that those before have set.
pub fn reach<'a>(
    function: &Function,
    first: &'a Statement,
    upcoming: impl Iterator<Item = &'a Statement>,
) -> Option<usize> {
    let is_flag = |local: Local| function.locals[local.0].holds == Type::BOOL;
    match first {
        Statement::Assign(local, Expr::And(..) | Expr::Or(..)) if is_flag(*local) => {}
        Statement::If(..) => {}
        _ => return None,
    }
    let mut passed = vec![first];
    for statement in upcoming {
        let sets = |local: Local| {
            let assigns =
                |it: &Statement, _| matches!(it, Statement::Assign(to, _) if *to == local);
            is_flag(local)
                && passed
                    .iter()
                    .any(|it| contains(std::slice::from_ref(it), &assigns))
        };
        let condition = match statement {
            Statement::If(condition, ..) => condition,
            Statement::Assign(_, Expr::Select(condition, ..))
            | Statement::Return(Expr::Select(condition, ..)) => condition,
            Statement::Assign(local, value) if is_flag(*local) => value,
            _ => return None,
        };
        tests(condition, &sets).then_some(())?;
        let mut has_call = false;
        statement.walk(&mut |expr| has_call |= matches!(expr, Expr::Call(..)));
        if has_call || jumps(std::slice::from_ref(statement)) {
            return Some(passed.len());
        }
        passed.push(statement);
    }
    None
}

/// Whether a condition turns directly on one of some variables.
fn tests(condition: &Expr, is_wanted: &dyn Fn(Local) -> bool) -> bool {
    match condition {
        Expr::Local(local) => is_wanted(*local),
        Expr::Unary(UnaryOp::Not | UnaryOp::ToBool, inner) => tests(inner, is_wanted),
        Expr::And(a, b) | Expr::Or(a, b) => tests(a, is_wanted) || tests(b, is_wanted),
        _ => false,
    }
}
