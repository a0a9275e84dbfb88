//! Turns a `while` that counts into a `for`, since tables and vectors need the number of rounds.
//!
//! ```text
//! while j < n and more:          for counter in range(j, n):
//!     ...                  →         j = counter
//!     j += 1                         if not more: break
//!                                    ...
//!                                    j += 1
//! ```
//!
//! Each round must move the variable by the same constant, and the bound must stay the same. So the
//! counter equals the variable at the start of each round, and the variable ends as it did. The
//! `for` leaves out only the last test, which can't fault before it comes to the bound.

use subproblem_recurrence::{BinaryOp, Builtin, Comparison, Effects, Expr, Function, FunctionId};
use subproblem_recurrence::{
    Local, Number, Origin, Recurrence, Statement, Type, UnaryOp, Variable,
};

/// Rewrites the loops that count. Gives the new counters whose source is known.
pub fn count_loops(recurrence: &mut Recurrence) -> Vec<(FunctionId, Local, Origin)> {
    let mut counters = Vec::new();
    for index in 0..recurrence.functions.len() {
        let mut function = recurrence.functions[index].clone();
        let mut body = function.body.clone();
        let mut rewriter = Rewriter {
            recurrence,
            id: FunctionId(index),
            function: &mut function,
            counters: &mut counters,
        };
        rewriter.block(&mut body);
        recurrence.functions[index] = Function { body, ..function };
    }
    counters
}

struct Rewriter<'a> {
    recurrence: &'a Recurrence,
    id: FunctionId,
    /// It keeps its original body, and gains the counters.
    function: &'a mut Function,
    counters: &'a mut Vec<(FunctionId, Local, Origin)>,
}

/// The rounds that a comparison allows: those of `range(variable, stop, step)`.
struct Count {
    variable: Local,
    stop: Expr,
    step: i64,
}

impl Rewriter<'_> {
    fn block(&mut self, block: &mut [Statement]) {
        for statement in block {
            if let Statement::Loop(body) = statement
                && let Some(counted) = self.counted(body)
            {
                *statement = counted;
            }
            (statement.blocks_mut().into_iter()).for_each(|inner| self.block(inner));
        }
    }

    fn counted(&mut self, original: &[Statement]) -> Option<Statement> {
        let mut body = original.to_vec();
        let (test, goes_on_if) = match body.first_mut()? {
            Statement::If(ends, yes, _) if yes[..] == [Statement::Break] => (ends, false),
            Statement::Assign(flag, holds) if self.ends_unless(*flag, &original[1..]) => {
                (holds, true)
            }
            _ => return None,
        };
        let count = self.take_bound(test, goes_on_if, original)?;
        let counter = Local(self.function.locals.len());
        self.function.locals.push(Variable {
            name: self.function.locals[count.variable.0].name.clone(),
            holds: Type::INT,
        });
        let origin = self.recurrence.origins.of_statement(self.id, &original[0]);
        (self.counters).extend(origin.map(|origin| (self.id, counter, origin)));
        body.insert(0, Statement::Assign(count.variable, Expr::Local(counter)));
        Some(Statement::For {
            counter,
            start: Expr::Local(count.variable),
            stop: count.stop,
            step: count.step,
            body,
        })
    }

    /// Whether a round does nothing but end the loop if a flag is false. An `and` whose right side
    /// needs statements hands its flag on in this way, and nothing else reads it.
    fn ends_unless(&self, flag: Local, block: &[Statement]) -> bool {
        let (read, mut reads) = (Expr::Local(flag), 0);
        for statement in &self.function.body {
            statement.walk(&mut |expr| reads += usize::from(*expr == read));
        }
        match block {
            [Statement::If(Expr::Unary(UnaryOp::Not, test), yes, _), ..] => {
                **test == read && reads == 1 && yes[..] == [Statement::Break]
            }
            [Statement::If(test, yes, no), rest @ ..] if *test == read && reads == 2 => {
                matches!((yes.last(), &no[..]), (Some(Statement::Assign(set, _)), [Statement::Assign(next, value)])
                    if set == next && *value == read && self.ends_unless(*next, rest))
            }
            _ => false,
        }
    }

    /// Finds a comparison that a test needs in order to go on, and replaces it by its outcome.
    fn take_bound(&self, test: &mut Expr, goes_on_if: bool, body: &[Statement]) -> Option<Count> {
        match (&mut *test, goes_on_if) {
            (Expr::Unary(UnaryOp::Not, operand), _) => self.take_bound(operand, !goes_on_if, body),
            (Expr::And(left, right), true) | (Expr::Or(left, right), false) => {
                (self.take_bound(left, goes_on_if, body)).or_else(|| {
                    self.cannot_fault(left).then_some(())?;
                    self.take_bound(right, goes_on_if, body)
                })
            }
            (Expr::Compare(comparison, left, right), _) => {
                let (is_less, is_strict) = match comparison {
                    Comparison::Less => (true, true),
                    Comparison::LessOrEqual => (true, false),
                    Comparison::Greater => (false, true),
                    Comparison::GreaterOrEqual => (false, false),
                    Comparison::Equal | Comparison::NotEqual => return None,
                };
                let sides = if is_less == goes_on_if {
                    [&**left, &**right]
                } else {
                    [&**right, &**left]
                };
                if let Some(count) = self.count_to_root(sides, body) {
                    return Some(count);
                }
                let count = self.count(sides, is_strict == goes_on_if, body)?;
                *test = Expr::Constant(Number::Bool(goes_on_if));
                Some(count)
            }
            _ => None,
        }
    }

    fn is_int(&self, expr: &Expr) -> bool {
        self.recurrence.type_of(self.function, expr) == Type::INT
    }

    fn cannot_fault(&self, test: &Expr) -> bool {
        let is_plain = |side: &Expr| matches!(side, Expr::Local(_) | Expr::Constant(_));
        match test {
            Expr::Compare(_, left, right) => [left, right]
                .iter()
                .all(|side| is_plain(side) && self.is_int(side)),
            _ => is_plain(test),
        }
    }

    fn has_calls(&self) -> bool {
        let mut has_calls = false;
        for function in &self.recurrence.functions {
            for statement in &function.body {
                statement.walk(&mut |expr| has_calls |= matches!(expr, Expr::Call(..)));
            }
        }
        has_calls
    }

    /// At least the rounds of a loop that goes on while `k * k <= high`, so that its test must stay.
    fn count_to_root(&self, [low, high]: [&Expr; 2], body: &[Statement]) -> Option<Count> {
        let variable = match low {
            Expr::Binary(BinaryOp::Multiply, side, other) if side == other => side,
            _ => return None,
        };
        let &Expr::Local(variable) = &**variable else {
            return None;
        };
        let step = step_of(variable, body).filter(|&step| step > 0)?;
        let is_counted = self.is_int(&Expr::Local(variable)) && self.is_int(high);
        (is_counted && is_invariant(high, &Effects::of(body))).then_some(())?;
        // The root costs as much as several rounds, which only a table repays.
        self.has_calls().then_some(())?;
        let int = |value| Box::new(Expr::Constant(Number::Int(value)));
        let square = Expr::Binary(BinaryOp::Max, high.clone().into(), int(0));
        let root = Expr::Builtin(Builtin::Isqrt, vec![square]);
        Some(Count {
            variable,
            stop: Expr::Binary(BinaryOp::Add, root.into(), int(1)),
            step,
        })
    }

    /// The rounds of a loop that goes on while `low < high`, or while `low <= high`.
    fn count(&self, [low, high]: [&Expr; 2], is_strict: bool, body: &[Statement]) -> Option<Count> {
        let effects = Effects::of(body);
        (self.is_int(low) && self.is_int(high)).then_some(())?;
        let (mut moving, mut bound, mut rises) = match is_invariant(high, &effects) {
            true => (low, high.clone(), true),
            false if is_invariant(low, &effects) => (high, low.clone(), false),
            false => return None,
        };
        // Terms go to the bound's side until the variable stands alone.
        while let Expr::Binary(op, left, right) = moving {
            let is_left_fixed = is_invariant(left, &effects);
            let (fixed, rest) = match is_left_fixed {
                true => (left, right),
                false if is_invariant(right, &effects) => (right, left),
                false => return None,
            };
            let (fixed, old) = (fixed.clone(), Box::new(bound));
            bound = match (op, is_left_fixed) {
                (BinaryOp::Add, _) => Expr::Binary(BinaryOp::Subtract, old, fixed),
                (BinaryOp::Subtract, false) => Expr::Binary(BinaryOp::Add, old, fixed),
                (BinaryOp::Subtract, true) => {
                    rises = !rises;
                    Expr::Binary(BinaryOp::Subtract, fixed, old)
                }
                _ => return None,
            };
            moving = rest;
        }
        let &Expr::Local(variable) = moving else {
            return None;
        };
        let step = step_of(variable, body).filter(|&step| step != 0 && (step > 0) == rises)?;
        (self.is_int(moving) && self.is_int(&bound)).then_some(())?;
        let past = Box::new(Expr::Constant(Number::Int(step.signum())));
        let stop = match is_strict {
            true => bound,
            false => Expr::Binary(BinaryOp::Add, bound.into(), past),
        };
        Some(Count {
            variable,
            stop,
            step,
        })
    }
}

fn is_invariant(expr: &Expr, effects: &Effects) -> bool {
    let mut is_invariant = true;
    expr.walk(&mut |part| {
        is_invariant &= match part {
            Expr::Local(local) => !effects.assigned.contains_key(local),
            _ => !matches!(part, Expr::Call(..) | Expr::Builtin(..)),
        };
    });
    is_invariant
}

/// What every round that is followed by another adds to a variable.
fn step_of(variable: Local, body: &[Statement]) -> Option<i64> {
    let mut steps = Vec::new();
    let last = follow(variable, body, 0, &mut steps)?;
    steps.extend(last);
    steps.dedup();
    (steps.len() == 1).then(|| steps[0])
}

/// Follows what has been added to a variable through a block, and notes it at each `Continue`.
/// Gives `Some(None)` if the block's end is never reached, and `None` if the amount is not constant.
fn follow(
    variable: Local,
    block: &[Statement],
    mut added: i64,
    steps: &mut Vec<i64>,
) -> Option<Option<i64>> {
    for statement in block {
        match statement {
            Statement::Assign(target, Expr::Binary(op, left, right)) if *target == variable => {
                added = match (op, &**left, &**right) {
                    (BinaryOp::Add, read, &Expr::Constant(Number::Int(amount)))
                    | (BinaryOp::Add, &Expr::Constant(Number::Int(amount)), read)
                        if *read == Expr::Local(variable) =>
                    {
                        added.checked_add(amount)?
                    }
                    (BinaryOp::Subtract, read, &Expr::Constant(Number::Int(amount)))
                        if *read == Expr::Local(variable) =>
                    {
                        added.checked_sub(amount)?
                    }
                    _ => return None,
                };
            }
            Statement::If(_, yes, no) => {
                let [yes, no] = [yes, no].map(|arm| follow(variable, arm, added, steps));
                added = match (yes?, no?) {
                    (None, None) => return Some(None),
                    (Some(first), Some(second)) if first != second => return None,
                    (Some(end), _) | (_, Some(end)) => end,
                };
            }
            Statement::Continue => {
                steps.push(added);
                return Some(None);
            }
            Statement::Break | Statement::Return(_) | Statement::Fault => return Some(None),
            _ => {
                let effects = Effects::of(std::slice::from_ref(statement));
                if effects.assigned.contains_key(&variable) {
                    return None;
                }
                if let Statement::Choose { body, empty, .. } = statement {
                    follow(variable, body, added, steps)?;
                    follow(variable, empty, added, steps)?;
                }
            }
        }
    }
    Some(Some(added))
}
