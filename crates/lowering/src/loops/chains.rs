//! Shortens the rounds of a loop in which each cell needs the one before, as in an alignment.
//!
//! Such a loop gets no vectors. It waits on two things: a store that the next round loads again, and
//! branches on data. So the cell is carried in a local (predictive commoning), and a branch between
//! two short arms becomes a selection (if-conversion).

use subproblem_recurrence::{AliasClass, BinaryOp, Builtin, Effects, Expr, Local, Number};
use subproblem_recurrence::{ScratchOp, Statement};

use super::hoist::{Rewriter, is_cheap};

/// The most statements in an arm that is run whether or not it is picked.
const LONGEST_ARM: usize = 12;

/// The cell at `counter + offset` in an object that is the same in every round.
#[derive(Clone, PartialEq)]
struct Cell {
    class: AliasClass,
    handle: Local,
    offset: i64,
}

/// What a round has done to the objects of a class, on every path so far.
#[derive(Clone, Copy, PartialEq)]
enum Written {
    Nothing,
    /// The last store was to the carried cell.
    Carried,
    Unknown,
}

struct Carry {
    counter: Local,
    stored: Cell,
    /// The same cell, a round later.
    loaded: Cell,
    /// Holds `stored` once a round has set it.
    latest: Local,
    /// Holds `loaded` as the round starts.
    earlier: Local,
    loads: usize,
    /// Whether the next round may start without the cell.
    is_spoilt: bool,
}

impl Rewriter<'_> {
    /// Rewrites an innermost loop whose invariants have been hoisted into `prelude`.
    pub(super) fn shorten(&mut self, prelude: &mut Vec<Statement>, repetition: &mut Statement) {
        let effects = Effects::of(std::slice::from_ref(repetition));
        let Statement::For {
            counter,
            start,
            step: step @ (1 | -1),
            body,
            ..
        } = repetition
        else {
            return;
        };
        let mut stored = None;
        for statement in &*body {
            statement.walk(&mut |expr| {
                stored = cell_of(expr, ScratchOp::Set, *counter).or(stored.take())
            });
        }
        let Some(stored) = stored.filter(|cell| {
            !effects.assigned.contains_key(&cell.handle)
                && !effects.resized.contains(&cell.class.id)
        }) else {
            return;
        };
        let mut shorter = body.clone();
        self.convert_branches(&mut shorter, &effects);
        let mut carry = Carry {
            counter: *counter,
            loaded: Cell {
                offset: stored.offset - *step,
                ..stored.clone()
            },
            latest: self.local(stored.class.holds),
            earlier: self.local(stored.class.holds),
            stored,
            loads: 0,
            is_spoilt: false,
        };
        if carry.block(&mut shorter, Written::Nothing) != Some(Written::Carried)
            || carry.loads == 0
            || carry.is_spoilt
        {
            return;
        }
        let Cell {
            class,
            handle,
            offset,
        } = carry.loaded;
        let offset = Expr::Constant(Number::Int(offset));
        let first = Expr::Binary(BinaryOp::Add, start.clone().into(), offset.into());
        let load = Expr::Builtin(
            Builtin::Object(class, ScratchOp::Get),
            vec![Expr::Local(handle), first],
        );
        prelude.push(Statement::Assign(carry.latest, load));
        shorter.insert(
            0,
            Statement::Assign(carry.earlier, Expr::Local(carry.latest)),
        );
        *body = shorter;
    }

    fn convert_branches(&mut self, block: &mut [Statement], effects: &Effects) {
        for statement in block {
            match self.selection(statement, effects) {
                Some(fast) => {
                    let speculate = Expr::Builtin(Builtin::Speculate, Vec::new());
                    *statement = Statement::If(speculate, fast, vec![statement.clone()]);
                }
                None => (statement.blocks_mut().into_iter())
                    .for_each(|block| self.convert_branches(block, effects)),
            }
        }
    }

    /// Both arms of an `if` and then a selection, if they differ only in one value that they keep.
    fn selection(&mut self, statement: &Statement, effects: &Effects) -> Option<Vec<Statement>> {
        let Statement::If(condition, yes, no) = statement else {
            return None;
        };
        let ((first, yes), (second, no)) = (yes.split_last()?, no.split_last()?);
        let (mut last, mut other) = (first.clone(), second.clone());
        let values = [&mut last, &mut other].map(|statement| {
            Some(std::mem::replace(
                kept_value(statement)?,
                Expr::Constant(Number::Int(0)),
            ))
        });
        let [Some(first), Some(second)] = values else {
            return None;
        };
        let are_alike = match (&last, &other) {
            (Statement::Assign(_, store @ Expr::Builtin(..)), Statement::Assign(_, same)) => {
                store == same
            }
            _ => last == other,
        };
        if !are_alike
            || yes.len().max(no.len()) > LONGEST_ARM
            || !yes
                .iter()
                .chain(no)
                .all(|statement| self.is_temporary(statement, effects))
            || ![condition, &first, &second].into_iter().all(is_cheap)
        {
            return None;
        }
        let mut code = [yes, no].concat();
        let [first, second] = [first, second].map(|value| self.keep(&mut code, &value).into());
        *kept_value(&mut last)? = Expr::Select(condition.clone().into(), first, second);
        code.push(last);
        Some(code)
    }
}

impl Carry {
    /// Rewrites a block, and gives what it has written if control gets to its end.
    fn block(&mut self, block: &mut Vec<Statement>, mut written: Written) -> Option<Written> {
        for mut statement in std::mem::take(block) {
            let writes = Effects::of(std::slice::from_ref(&statement)).written;
            match &mut statement {
                Statement::Assign(_, value) => {
                    if written == Written::Nothing {
                        self.replace_loads(value);
                    }
                    if cell_of(value, ScratchOp::Set, self.counter).as_ref() == Some(&self.stored) {
                        let item = std::mem::replace(
                            kept_value(&mut statement)?,
                            Expr::Local(self.latest),
                        );
                        block.push(Statement::Assign(self.latest, item));
                        written = Written::Carried;
                    } else if writes.contains(&self.stored.class.id) {
                        written = Written::Unknown;
                    }
                }
                Statement::If(_, yes, no) => {
                    written = match (self.block(yes, written), self.block(no, written)) {
                        (Some(yes), Some(no)) if yes != no => Written::Unknown,
                        (yes, no) => yes.or(no).unwrap_or(Written::Unknown),
                    };
                }
                Statement::Fault | Statement::Continue | Statement::Break => {
                    self.is_spoilt |=
                        statement == Statement::Continue && written != Written::Carried;
                    block.push(statement);
                    return None;
                }
                _ => self.is_spoilt = true,
            }
            block.push(statement);
        }
        Some(written)
    }

    fn replace_loads(&mut self, expr: &mut Expr) {
        if cell_of(expr, ScratchOp::Get, self.counter).as_ref() == Some(&self.loaded) {
            *expr = Expr::Local(self.earlier);
            self.loads += 1;
        }
        expr.operands_mut()
            .for_each(|operand| self.replace_loads(operand));
    }
}

/// The cell that an expression applies `op` to, if it moves with the counter.
fn cell_of(expr: &Expr, op: ScratchOp, counter: Local) -> Option<Cell> {
    let Expr::Builtin(Builtin::Object(class, applied), operands) = expr else {
        return None;
    };
    match &operands[..] {
        [Expr::Local(handle), subscript, ..] if *applied == op => Some(Cell {
            class: *class,
            handle: *handle,
            offset: offset_from(counter, subscript)?,
        }),
        _ => None,
    }
}

fn offset_from(counter: Local, expr: &Expr) -> Option<i64> {
    match expr {
        Expr::Local(local) => (*local == counter).then_some(0),
        Expr::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) => match **right {
            Expr::Constant(Number::Int(step @ -64..=64)) => {
                Some(offset_from(counter, left)? + if *op == BinaryOp::Add { step } else { -step })
            }
            _ => None,
        },
        _ => None,
    }
}

/// The value that an assignment stores in a cell, or else in its local.
fn kept_value(statement: &mut Statement) -> Option<&mut Expr> {
    match statement {
        Statement::Assign(_, Expr::Builtin(Builtin::Object(_, ScratchOp::Set), operands)) => {
            operands.last_mut()
        }
        Statement::Assign(_, value) => Some(value),
        _ => None,
    }
}
