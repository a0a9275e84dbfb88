//! Translates the IR's statements. A jump out of a branch pulls the code after it into the arms.

mod lists;
mod loops;

use subproblem_recurrence::{Expr, Extremum, FunctionId, Local, Statement, Type};

use super::builder::{Builder, Built, Slots, Typed};
use super::expressions::may_be_real;
use super::{Node, Op, Step, Unary};
use crate::{Construct, Decline};

/// Slots that follow the function's variables.
#[derive(Clone, Copy)]
enum Extra {
    /// The function's result.
    Result,
    /// 1 once a loop has returned.
    Returned,
    /// 1 once the innermost loop should stop.
    Stopped,
    /// The best candidate of the innermost choice.
    Best,
    /// 1 once it has had a candidate.
    Seen,
}

const EXTRAS: usize = 5;

fn slot(slots: &Slots, extra: Extra) -> usize {
    slots.len() - EXTRAS + extra as usize
}

/// Where the statements being translated stand.
#[derive(Clone, Copy)]
struct Place<'a> {
    in_loop: bool,
    extremum: Option<Extremum>,
    /// The statement lists still to run, innermost last.
    rest: &'a [&'a [Statement]],
    /// Whether running out of statements leaves the function, which is a fault.
    outermost: bool,
}

/// Whether any of the statements, however deep, passes the test; it is told if a loop lies between.
fn contains(statements: &[Statement], test: &dyn Fn(&Statement, bool) -> bool) -> bool {
    statements.iter().any(|statement| {
        test(statement, false)
            || match statement {
                Statement::If(_, a, b)
                | Statement::Choose {
                    body: a, empty: b, ..
                } => contains(a, test) || contains(b, test),
                Statement::For { body, .. } | Statement::Loop(body) => {
                    contains(body, &|inner, _| test(inner, true))
                }
                _ => false,
            }
    })
}

fn returns(statements: &[Statement]) -> bool {
    contains(statements, &|statement, _| {
        matches!(statement, Statement::Return(_))
    })
}

fn jumps(statements: &[Statement]) -> bool {
    returns(statements)
        || contains(statements, &|statement, nested| {
            !nested && matches!(statement, Statement::Break | Statement::Continue)
        })
}

impl Builder<'_> {
    pub fn function_body(&mut self, index: usize) -> Built<Slots> {
        self.function = index;
        let function = &self.recurrence.functions[index];
        let mut slots: Slots = vec![None; function.locals.len() + EXTRAS];
        for (node, variable) in function.locals.iter().enumerate().take(function.parameters) {
            slots[node] = Some(Typed {
                node,
                kind: variable.holds,
            });
        }
        if self.seeds_variables {
            let unread = self.unread();
            let is_counter = |local: usize| {
                contains(
                    &function.body,
                    &|statement, _| matches!(statement, Statement::For { counter, .. } if counter.0 == local),
                )
            };
            for local in (function.parameters..function.locals.len()).filter(|&at| !is_counter(at))
            {
                slots[local] = Some(unread);
            }
        }
        self.set(&mut slots, Extra::Result, 0, Type::NEVER);
        self.set(&mut slots, Extra::Returned, 0, Type::BOOL);
        let place = Place {
            in_loop: false,
            extremum: None,
            rest: &[],
            outermost: true,
        };
        let slots = self.statements(&function.body, slots, place)?;
        Ok(vec![slots[slot(&slots, Extra::Result)]])
    }

    fn set(&mut self, slots: &mut Slots, extra: Extra, value: i64, kind: Type) {
        let at = slot(slots, extra);
        slots[at] = Some(Typed {
            node: self.int(value),
            kind,
        });
    }

    /// Translates statements that don't jump, or a loop's body, without what follows them.
    fn alone(&mut self, statements: &[Statement], slots: Slots, place: Place) -> Built<Slots> {
        self.statements(
            statements,
            slots,
            Place {
                rest: &[],
                outermost: false,
                ..place
            },
        )
    }

    fn statements(
        &mut self,
        statements: &[Statement],
        mut slots: Slots,
        place: Place,
    ) -> Built<Slots> {
        for (at, statement) in statements.iter().enumerate() {
            let after = &statements[at + 1..];
            match statement {
                Statement::Assign(local, value) => {
                    slots[local.0] = Some(self.expression(value, &slots)?)
                }
                Statement::If(condition, yes, no) if jumps(yes) || jumps(no) => {
                    let rest = [place.rest, &[after]].concat();
                    return self.test(condition, &slots, &mut |this, truthy| {
                        this.statements(
                            if truthy { yes } else { no },
                            slots.clone(),
                            Place {
                                rest: &rest,
                                ..place
                            },
                        )
                    });
                }
                Statement::If(condition, yes, no) => {
                    slots = self.test(condition, &slots, &mut |this, truthy| {
                        this.alone(if truthy { yes } else { no }, slots.clone(), place)
                    })?;
                }
                Statement::For {
                    counter,
                    start,
                    stop,
                    step,
                    body,
                } => {
                    slots = self.for_loop((*counter, start, stop, *step), body, slots, place)?;
                    if returns(body) {
                        let returned = slots[slot(&slots, Extra::Returned)].expect("set on entry");
                        return self.branch(returned.node, &mut |this, returned| {
                            if returned {
                                Ok(this.leave(slots.clone(), place))
                            } else {
                                this.statements(after, slots.clone(), place)
                            }
                        });
                    }
                }
                Statement::Choose {
                    target,
                    extremum,
                    body,
                    empty,
                } if !jumps(body) && !jumps(empty) => {
                    slots = self.choose(*target, *extremum, [body, empty], slots, place)?;
                }
                Statement::Yield(value) => self.offer(value, &mut slots, place)?,
                Statement::Return(value) => {
                    let result = slot(&slots, Extra::Result);
                    slots[result] = Some(self.expression(value, &slots)?);
                    return Ok(self.leave(slots, place));
                }
                Statement::Break => {
                    self.set(&mut slots, Extra::Stopped, 1, Type::BOOL);
                    return Ok(slots);
                }
                Statement::Continue => return Ok(slots),
                Statement::Fault => return Ok(self.fault(slots)),
                Statement::Loop(_) => return Err(self.refusal(Construct::OpenLoop, statement)),
                _ => return Err(self.refusal(Construct::Statement, statement)),
            }
        }
        match place.rest.split_last() {
            Some((next, rest)) => self.statements(next, slots, Place { rest, ..place }),
            None if place.outermost => Ok(self.fault(slots)),
            None => Ok(slots),
        }
    }

    fn refusal(&self, construct: Construct, statement: &Statement) -> Decline {
        let origins = &self.recurrence.origins;
        Decline::Unsupported(
            construct,
            origins.of_statement(FunctionId(self.function), statement),
        )
    }

    /// The value of a variable that is assigned before it is read.
    fn unread(&mut self) -> Typed {
        Typed {
            node: self.int(0),
            kind: Type::NEVER,
        }
    }

    /// Gives the variables that have no value one that is never read, so that merges keep theirs.
    fn fault(&mut self, slots: Slots) -> Slots {
        self.steps.push(Step::Fault);
        let unread = self.unread();
        slots
            .into_iter()
            .map(|value| value.or(Some(unread)))
            .collect()
    }

    /// Returns the value in the result slot.
    fn leave(&mut self, mut slots: Slots, place: Place) -> Slots {
        if place.in_loop {
            self.set(&mut slots, Extra::Returned, 1, Type::BOOL);
            self.set(&mut slots, Extra::Stopped, 1, Type::BOOL);
        } else if self.called && self.function == 0 {
            let result = slots[slot(&slots, Extra::Result)].expect("set on entry");
            self.formula.recursive_result = self.formula.recursive_result | result.kind;
        }
        slots
    }

    fn choose(
        &mut self,
        target: Local,
        extremum: Extremum,
        [body, empty]: [&[Statement]; 2],
        mut slots: Slots,
        place: Place,
    ) -> Built<Slots> {
        let (best, seen) = (slot(&slots, Extra::Best), slot(&slots, Extra::Seen));
        let outer = (slots[best], slots[seen]);
        let worst = self.float(if extremum == Extremum::Min {
            f64::INFINITY
        } else {
            f64::NEG_INFINITY
        });
        slots[best] = Some(Typed {
            node: worst,
            kind: Type::NEVER,
        });
        self.set(&mut slots, Extra::Seen, 0, Type::BOOL);
        slots = self.alone(
            body,
            slots,
            Place {
                extremum: Some(extremum),
                ..place
            },
        )?;
        let (mut winner, mut any) = (
            slots[best].expect("set above"),
            slots[seen].expect("set above").node,
        );
        (slots[best], slots[seen]) = outer;
        let finite = winner.kind.is_integral();
        if finite && self.formula.int(any).is_none() {
            // The winner itself shows whether there was one, which saves the loop a variable.
            let none = self.binary(Op::Equal, winner.node, worst);
            any = self.truth(none, false);
        }
        self.branch(any, &mut |this, any| {
            let mut slots = slots.clone();
            if !any {
                return this.alone(empty, slots, place);
            }
            if finite && !this.formula.integral[winner.node] {
                winner.node =
                    this.evaluate(Node::Unary(Unary::Finite(extremum), winner.node), true);
            }
            slots[target.0] = Some(winner);
            Ok(slots)
        })
    }

    fn offer(&mut self, value: &Expr, slots: &mut Slots, place: Place) -> Built<()> {
        let (best, seen) = (slot(slots, Extra::Best), slot(slots, Extra::Seen));
        let (Some(extremum), Some(old), Some(any)) = (place.extremum, slots[best], slots[seen])
        else {
            return Err(Construct::Statement.into());
        };
        let value = self.expression(value, slots)?;
        let op = if extremum == Extremum::Min {
            Op::Min
        } else {
            Op::Max
        };
        let kind = old.kind | value.kind;
        // Any first candidate beats the infinity that a choice starts from, except a NaN.
        let compares = if may_be_real(kind) || self.formula.int(any.node).is_some() {
            any.node
        } else {
            self.int(1)
        };
        slots[best] = self.branch(compares, &mut |this, compares| {
            let node = if compares {
                this.binary(op, old.node, value.node)
            } else {
                value.node
            };
            Ok(vec![Some(Typed { node, kind })])
        })?[0];
        let one = self.int(1);
        slots[seen] = Some(Typed {
            node: self.binary(Op::Or, any.node, one),
            ..any
        });
        Ok(())
    }
}
