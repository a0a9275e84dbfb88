//! Lists that one loop fills and that are then only read, as `terms` is in a log-sum-exp.
//!
//! A cell has nowhere to keep a list. So the loop runs for its calls and faults alone, and each item
//! is computed again where it is read. A call is only a load, which makes that cheap.

use subproblem_recurrence::{Builtin, Effects, Expr, Local, ScratchId, ScratchOp, Statement, Type};

use super::super::Op;
use super::super::builder::{Builder, Built, Slots, Typed};
use super::{Place, jumps};
use crate::Construct;

/// How a list is made: `preamble`, then `for counter in range(start, stop, step): rounds; push(item)`.
struct Recipe<'a> {
    preamble: &'a [Statement],
    counter: Local,
    start: &'a Expr,
    stop: &'a Expr,
    step: i64,
    rounds: &'a [Statement],
    item: &'a Expr,
}

/// The operations on a list in some statements, in order.
fn operations(list: ScratchId, statements: &[Statement]) -> Vec<ScratchOp> {
    let mut found = Vec::new();
    for statement in statements {
        statement.walk(&mut |expr| match *expr {
            Expr::Builtin(Builtin::Scratch(id, op), _) if id == list => found.push(op),
            _ => {}
        });
    }
    found
}

/// The operands of a statement that is just one operation on a list.
fn operands(statement: &Statement, list: ScratchId, op: ScratchOp) -> Option<&[Expr]> {
    match statement {
        Statement::Assign(_, Expr::Builtin(builtin, operands)) => {
            (*builtin == Builtin::Scratch(list, op)).then_some(operands)
        }
        _ => None,
    }
}

/// The statements that follow the making of a list in its own block.
fn lifetime(list: ScratchId, block: &[Statement]) -> Option<&[Statement]> {
    (block.iter().enumerate()).find_map(|(at, statement)| match statement {
        Statement::If(_, first, second)
        | Statement::Choose {
            body: first,
            empty: second,
            ..
        } => lifetime(list, first).or_else(|| lifetime(list, second)),
        Statement::For { body, .. } => lifetime(list, body),
        _ => operands(statement, list, ScratchOp::Clear).map(|_| &block[at + 1..]),
    })
}

impl<'a> Recipe<'a> {
    /// The recipe, if every other operation on the list is a read that comes after its loop.
    fn of(list: ScratchId, function: &'a [Statement]) -> Option<Self> {
        let life = lifetime(list, function)?;
        let uses = |statement| !operations(list, std::slice::from_ref(statement)).is_empty();
        let (preamble, rest) = life.split_at(life.iter().position(uses)?);
        let (
            Statement::For {
                counter,
                start,
                stop,
                step,
                body,
            },
            readers,
        ) = rest.split_first()?
        else {
            return None;
        };
        let (push, rounds) = body.split_last()?;
        let item = operands(push, list, ScratchOp::Push)?.first()?;
        let reads = operations(list, readers);
        let is_only_read = operations(list, function).len() == reads.len() + 2
            && (reads.iter()).all(|op| matches!(op, ScratchOp::Length | ScratchOp::Get));
        (is_only_read && !jumps(preamble) && !jumps(rounds)).then_some(Self {
            preamble,
            counter: *counter,
            start,
            stop,
            step: *step,
            rounds,
            item,
        })
    }
}

impl Builder<'_> {
    pub fn list_operation(
        &mut self,
        (list, op): (ScratchId, ScratchOp),
        operands: &[Expr],
        slots: &Slots,
    ) -> Built<Typed> {
        let function = &self.recurrence.functions[self.function];
        let recipe = Recipe::of(list, &function.body).ok_or(Construct::Builtin)?;
        let node = match op {
            ScratchOp::Clear => {
                self.scope.lists.push((list, slots.clone()));
                self.int(0)
            }
            ScratchOp::Push => {
                self.expression(recipe.item, slots)?;
                self.int(0)
            }
            ScratchOp::Length => {
                let before = self.before_loop(list, &recipe)?;
                let (start, stop) = (
                    self.integer(recipe.start, &before)?,
                    self.integer(recipe.stop, &before)?,
                );
                let (count, zero) = (self.rounds(start, stop, recipe.step)?, self.int(0));
                self.binary(Op::Max, count, zero)
            }
            _ => return self.item(list, &recipe, &operands[0], slots),
        };
        Ok(Typed {
            node,
            kind: Type::INT,
        })
    }

    fn replay(&mut self, statements: &[Statement], slots: Slots) -> Built<Slots> {
        let place = Place {
            in_loop: false,
            extremum: None,
            rest: &[],
            outermost: false,
        };
        self.statements(statements, slots, place)
    }

    /// The variables as they were when the loop that filled a list began.
    fn before_loop(&mut self, list: ScratchId, recipe: &Recipe) -> Built<Slots> {
        let made = self.scope.lists.iter().rfind(|made| made.0 == list);
        let slots = made.ok_or(Construct::Builtin)?.1.clone();
        self.replay(recipe.preamble, slots)
    }

    fn item(
        &mut self,
        list: ScratchId,
        recipe: &Recipe,
        position: &Expr,
        slots: &Slots,
    ) -> Built<Typed> {
        let position = self.integer(position, slots)?;
        let mut slots = self.before_loop(list, recipe)?;
        let (start, step) = (self.integer(recipe.start, &slots)?, self.int(recipe.step));
        // An item that depends on an earlier round then reads a variable with no value.
        for local in Effects::of(recipe.rounds).assigned.keys() {
            slots[local.0] = None;
        }
        let offset = self.binary(Op::Multiply, position, step);
        slots[recipe.counter.0] = Some(Typed {
            node: self.binary(Op::Add, start, offset),
            kind: Type::INT,
        });
        let slots = self.replay(recipe.rounds, slots)?;
        self.expression(recipe.item, &slots)
    }
}
