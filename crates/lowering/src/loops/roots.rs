//! Tells each allocation which handles the code still needs, by an analysis of live variables.

use std::collections::BTreeSet;

use subproblem_recurrence::{Builtin, Expr, Local, Statement, Type, Variable};

/// The locals that may be read before they are next assigned.
type Live = BTreeSet<usize>;

/// What is live after a `Break` and after a `Continue`.
#[derive(Default)]
struct Exits {
    done: Live,
    next: Live,
}

/// Gives each [`Builtin::New`] the live int locals as its operands.
pub(super) fn name_roots(body: &mut [Statement], locals: &[Variable]) {
    flow(body, &mut Live::new(), &Exits::default(), Some(locals));
}

/// Takes `live` from the end of a block to its start. With `locals` it also names the roots, which
/// needs `live` and `exits` to be complete.
fn flow(block: &mut [Statement], live: &mut Live, exits: &Exits, locals: Option<&[Variable]>) {
    for statement in block.iter_mut().rev() {
        match statement {
            Statement::Assign(local, value) => {
                live.remove(&local.0);
                match (value, locals) {
                    (Expr::Builtin(Builtin::New(_), roots), Some(locals)) => {
                        let ints = live
                            .iter()
                            .filter(|&&index| locals[index].holds == Type::INT);
                        *roots = ints.map(|&index| Expr::Local(Local(index))).collect();
                    }
                    (value, _) => add_reads(value, live),
                }
            }
            Statement::If(condition, yes, no) => {
                let mut otherwise = live.clone();
                flow(no, &mut otherwise, exits, locals);
                flow(yes, live, exits, locals);
                live.append(&mut otherwise);
                add_reads(condition, live);
            }
            Statement::For {
                counter,
                start,
                stop,
                body,
                ..
            } => {
                flow_around(body, live, Some(*counter), locals);
                add_reads(start, live);
                add_reads(stop, live);
            }
            Statement::Loop(body) => flow_around(body, live, None, locals),
            Statement::Choose {
                target,
                body,
                empty,
                ..
            } => {
                let mut otherwise = live.clone();
                flow(empty, &mut otherwise, exits, locals);
                live.remove(&target.0);
                live.append(&mut otherwise);
                flow(body, live, exits, locals);
            }
            Statement::Break => live.clone_from(&exits.done),
            Statement::Continue => live.clone_from(&exits.next),
            Statement::Yield(value) => add_reads(value, live),
            Statement::Return(value) => {
                live.clear();
                add_reads(value, live);
            }
            Statement::Fault => live.clear(),
        }
    }
}

/// As [`flow`], for a loop. What one round reads before it assigns is live throughout.
fn flow_around(
    body: &mut [Statement],
    live: &mut Live,
    counter: Option<Local>,
    locals: Option<&[Variable]>,
) {
    let (done, mut exposed) = (live.clone(), Live::new());
    flow(body, &mut exposed, &Exits::default(), None);
    live.extend(
        exposed
            .into_iter()
            .filter(|&index| Some(Local(index)) != counter),
    );
    if locals.is_some() {
        let next = live.clone();
        flow(body, &mut live.clone(), &Exits { done, next }, locals);
    }
}

fn add_reads(expr: &Expr, live: &mut Live) {
    expr.walk(&mut |part| {
        if let Expr::Local(local) = part {
            live.insert(local.0);
        }
    });
}
