//! Finds the type of a result that may or may not be NumPy's, as `max(a[i] + f(i - 1), f(i - 2) - 1)`
//! may.
//!
//! Compiled code knows each state's value but not its type. So the marked body is evaluated for the
//! root, with the values of its callees looked up. A callee's type is asked for only if the result's
//! depends on it, and one NumPy operand settles a sum, so this seldom goes far from the root.

use rustc_hash::FxHashMap;
use subproblem_interpreter::{Dialect, deep};
use subproblem_recurrence::{
    Array, BinaryOp, Builtin, Comparison, Expr, Extremum, Function, FunctionId, Number, ScratchId,
    ScratchOp, Statement, Type,
};

use super::origins::{Dtypes, Origin, Origins};
use super::routines::Routine;
use super::{Mark, narrow};
use crate::scalar::Scalar;

/// The most expressions that are evaluated for one result.
const MOST_STEPS: usize = 1 << 25;
/// Only the first function can be looked up. The others are evaluated, to this depth.
const MOST_NESTED: usize = 6;

/// The integers of a state. Equal arguments share an entry, whatever their types.
type State = Vec<i64>;

/// Gives the value of a state.
pub type LookUp<'a> = &'a mut dyn FnMut(&[Number]) -> Option<Number>;

/// A recurrence with its marks.
pub struct Witness {
    functions: Vec<Function>,
    arrays: Vec<Array>,
    /// What the parameters of each function may be.
    parameters: Vec<Vec<Origins>>,
    /// What the first function may give.
    result: Origins,
    dialect: Dialect,
}

/// A number, and what it may be.
#[derive(Clone)]
struct Traced {
    number: Number,
    origins: Origins,
    /// A callee whose type would help to settle this one's.
    awaits: Option<Vec<Number>>,
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(Traced),
}

struct Evaluation<'a, 'b> {
    witness: &'a Witness,
    look_up: LookUp<'b>,
    settled: FxHashMap<State, Origin>,
    /// The steps, and the nested calls, that are still allowed.
    steps: usize,
    depth: usize,
    locals: Vec<Option<Traced>>,
    lists: FxHashMap<ScratchId, Vec<Traced>>,
    /// The innermost choice, and its best candidate so far.
    choice: Option<(Extremum, Option<Traced>)>,
}

fn state_of(arguments: &[Number]) -> State {
    arguments.iter().map(|argument| argument.bits()).collect()
}

impl Traced {
    /// Keeps those of the origins that the number can have.
    fn new(number: Number, origins: &Origins, operands: &[&Self]) -> Self {
        let origins = origins.admitting(number);
        let awaited = operands.iter().find_map(|operand| operand.awaits.clone());
        Self {
            number,
            awaits: awaited.filter(|_| origins.sole().is_none()),
            origins,
        }
    }

    fn plain(number: Number) -> Self {
        Self::new(number, &Origin::constant(number).into(), &[])
    }

    fn operand(&self) -> (Scalar, Origins) {
        (self.number.into(), self.origins.clone())
    }

    fn compare(&self, comparison: Comparison, right: &Self) -> Option<Number> {
        narrow::compare(comparison, [self.operand(), right.operand()])?.constant()
    }

    /// The first, unless the second beats it.
    fn best(self, extremum: Extremum, next: Self) -> Option<Self> {
        let beats = extremum.beats();
        Some(if beats.apply(next.number, self.number)? {
            next
        } else {
            self
        })
    }
}

impl Witness {
    /// `None` if the code does something that isn't followed here.
    pub fn new(
        functions: &[Function],
        arrays: &[Array],
        parameters: Vec<Vec<Origins>>,
        result: Origins,
        dialect: Dialect,
    ) -> Option<Self> {
        use ScratchOp::{Clear, Get, Length, Push};
        let state = &functions[0].locals[..functions[0].parameters];
        let mut is_followed = state.iter().all(|variable| variable.holds.is_integral());
        for statement in functions.iter().flat_map(|function| &function.body) {
            statement.walk(&mut |expr| {
                is_followed &= match expr {
                    Expr::Builtin(Builtin::Scratch(_, op), _) => {
                        matches!(op, Clear | Get | Length | Push)
                    }
                    Expr::Builtin(builtin, _) => !matches!(
                        builtin,
                        Builtin::Pack
                            | Builtin::Intern
                            | Builtin::Locate
                            | Builtin::Length
                            | Builtin::Item
                            | Builtin::Slice
                    ),
                    _ => true,
                }
            });
        }
        is_followed.then(|| Self {
            functions: functions.to_vec(),
            arrays: arrays.to_vec(),
            parameters,
            result,
            dialect,
        })
    }

    /// What a state's result is, if that can be found.
    pub fn origin(&self, root: &[Number], look_up: LookUp) -> Option<Origin> {
        let mut evaluation = Evaluation {
            witness: self,
            look_up,
            settled: FxHashMap::default(),
            steps: MOST_STEPS,
            depth: MOST_NESTED,
            locals: Vec::new(),
            lists: FxHashMap::default(),
            choice: None,
        };
        let mut waiting = vec![root.to_vec()];
        while let Some(arguments) = waiting.last() {
            let result = evaluation.state(FunctionId(0), arguments)?;
            match result.origins.sole() {
                Some(origin) => {
                    evaluation.settled.insert(state_of(arguments), origin);
                    waiting.pop();
                }
                None => waiting.push(result.awaits?),
            }
        }
        evaluation.settled.get(&state_of(root)).copied()
    }
}

impl Evaluation<'_, '_> {
    fn state(&mut self, id: FunctionId, arguments: &[Number]) -> Option<Traced> {
        let function = &self.witness.functions[id.0];
        let given = (arguments.iter().zip(&self.witness.parameters[id.0]))
            .map(|(&number, origins)| Some(Traced::new(number, origins, &[])));
        let callers = (
            std::mem::replace(&mut self.locals, given.collect()),
            std::mem::take(&mut self.lists),
        );
        self.locals.resize(function.locals.len(), None);
        self.depth = self.depth.checked_sub(1)?;
        let Flow::Return(result) = deep(|| self.block(&function.body))? else {
            return None;
        };
        self.depth += 1;
        (self.locals, self.lists) = callers;
        Some(result)
    }

    fn block(&mut self, block: &[Statement]) -> Option<Flow> {
        for statement in block {
            match self.statement(statement)? {
                Flow::Next => {}
                jump => return Some(jump),
            }
        }
        Some(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Option<Flow> {
        match statement {
            Statement::Assign(local, value) => self.locals[local.0] = Some(self.expr(value)?),
            Statement::If(condition, yes, no) => {
                let holds = self.expr(condition)?.number.is_truthy();
                return self.block(if holds { yes } else { no });
            }
            Statement::For {
                counter,
                start,
                stop,
                step,
                body,
            } => {
                let (mut next, stop) = (self.int(start)?, self.int(stop)?);
                return self.repeat(body, |this| {
                    let goes_on = if *step > 0 { next < stop } else { next > stop };
                    this.locals[counter.0] = Some(Traced::plain(Number::Int(next)));
                    next = next.saturating_add(*step);
                    goes_on
                });
            }
            Statement::Loop(body) => return self.repeat(body, |_| true),
            Statement::Choose {
                target,
                extremum,
                body,
                empty,
            } => {
                let outer = self.choice.replace((*extremum, None));
                let flow = self.block(body)?;
                match (flow, std::mem::replace(&mut self.choice, outer)?.1) {
                    (Flow::Next, None) => return self.block(empty),
                    (Flow::Next, best) => self.locals[target.0] = best,
                    (jump, _) => return Some(jump),
                }
            }
            Statement::Yield(value) => {
                let candidate = self.expr(value)?;
                let (extremum, best) = self.choice.as_mut()?;
                *best = Some(match best.take() {
                    Some(best) => best.best(*extremum, candidate)?,
                    None => candidate,
                });
            }
            Statement::Return(value) => return self.expr(value).map(Flow::Return),
            Statement::Break => return Some(Flow::Break),
            Statement::Continue => return Some(Flow::Continue),
            Statement::Fault => return None,
        }
        Some(Flow::Next)
    }

    fn repeat(
        &mut self,
        body: &[Statement],
        mut next: impl FnMut(&mut Self) -> bool,
    ) -> Option<Flow> {
        while next(self) {
            self.steps = self.steps.checked_sub(1)?;
            match self.block(body)? {
                Flow::Break => break,
                Flow::Return(result) => return Some(Flow::Return(result)),
                Flow::Next | Flow::Continue => {}
            }
        }
        Some(Flow::Next)
    }

    fn int(&mut self, expr: &Expr) -> Option<i64> {
        self.expr(expr)?.number.integer()
    }

    fn numbers(&mut self, exprs: &[Expr]) -> Option<Vec<Number>> {
        exprs
            .iter()
            .map(|expr| Some(self.expr(expr)?.number))
            .collect()
    }

    fn expr(&mut self, expr: &Expr) -> Option<Traced> {
        self.steps = self.steps.checked_sub(1)?;
        if let Some((mark, operand)) = Mark::of(expr) {
            return self.marked(mark, operand);
        }
        Some(match expr {
            Expr::Constant(number) => Traced::plain(*number),
            Expr::Local(local) => self.locals[local.0].clone()?,
            Expr::Unary(op, operand) => {
                let operand = self.expr(operand)?;
                let origins = operand.origins.unary(*op).ok()?;
                Traced::new(op.apply(operand.number)?, &origins, &[&operand])
            }
            Expr::Binary(op, left, right) => {
                let (left, right) = (self.expr(left)?, self.expr(right)?);
                match op {
                    BinaryOp::Min => left.best(Extremum::Min, right)?,
                    BinaryOp::Max => left.best(Extremum::Max, right)?,
                    _ => {
                        let origins = left.origins.binary(*op, &right.origins).ok()?;
                        let number =
                            narrow::binary(*op, [left.operand(), right.operand()], &origins);
                        Traced::new(number.constant()?, &origins, &[&left, &right])
                    }
                }
            }
            Expr::Compare(comparison, left, right) => {
                Traced::plain(self.expr(left)?.compare(*comparison, &self.expr(right)?)?)
            }
            Expr::And(left, right) | Expr::Or(left, right) => {
                let left = self.expr(left)?;
                let goes_on = left.number.is_truthy() == matches!(expr, Expr::And(..));
                if goes_on { self.expr(right)? } else { left }
            }
            Expr::Select(condition, yes, no) => {
                let holds = self.expr(condition)?.number.is_truthy();
                self.expr(if holds { yes } else { no })?
            }
            Expr::Position(subscript, length) => {
                let (subscript, length) = (self.int(subscript)?, self.int(length)?);
                Traced::plain(Number::Int(subscript.checked_rem_euclid(length)?))
            }
            Expr::Load(array, offset) => {
                let offset = self.int(offset)? as usize;
                Traced::plain(self.witness.arrays[array.0].get(offset)?)
            }
            Expr::Call(FunctionId(0), arguments) => self.call(arguments)?,
            Expr::Call(helper, arguments) => {
                let arguments = self.numbers(arguments)?;
                self.state(*helper, &arguments)?
            }
            Expr::Builtin(Builtin::Narrow(_), operands) => self.expr(&operands[0])?,
            Expr::Builtin(Builtin::Scratch(list, op), operands) => {
                let operand = operands.first().map(|operand| self.expr(operand));
                let items = self.lists.entry(*list).or_default();
                match (op, operand) {
                    (ScratchOp::Get, Some(at)) => {
                        return items.get(at?.number.bits() as usize).cloned();
                    }
                    (ScratchOp::Push, Some(item)) => items.push(item?),
                    (ScratchOp::Clear, _) => items.clear(),
                    _ => {}
                }
                Traced::plain(Number::Int(items.len() as i64))
            }
            Expr::Builtin(builtin, operands) => {
                Traced::plain(builtin.apply(&self.numbers(operands)?)?)
            }
        })
    }

    fn call(&mut self, arguments: &[Expr]) -> Option<Traced> {
        let arguments = self.numbers(arguments)?;
        let number = (self.look_up)(&arguments)?;
        Some(match self.settled.get(&state_of(&arguments)) {
            Some(&origin) => Traced::new(number, &origin.into(), &[]),
            None => {
                let result = Traced::new(number, &self.witness.result, &[]);
                let awaits = result.origins.sole().is_none().then_some(arguments);
                Traced { awaits, ..result }
            }
        })
    }

    fn marked(&mut self, mark: Mark, operand: &Expr) -> Option<Traced> {
        if let (Mark::Comparison, Expr::Compare(comparison, left, right)) = (mark, operand) {
            let (left, right) = (self.expr(left)?, self.expr(right)?);
            let holds = left.compare(*comparison, &right)?;
            let origins = Origins::of_comparison([&left.origins, &right.origins]);
            return Some(Traced::new(holds, &origins, &[&left, &right]));
        }
        if let (Mark::Routine, Expr::Builtin(Builtin::Elementary(callee), operands)) =
            (mark, operand)
        {
            let each = operands.iter().map(|it| Some(self.expr(it)?.operand()));
            let (numbers, origins): (Vec<_>, Vec<_>) = each.collect::<Option<_>>()?;
            let routine = Routine::of(*callee, &origins, self.witness.dialect).ok()?;
            let (number, origin) = (routine.apply(numbers), Origin::NumPy(routine.dtype));
            return Some(Traced::new(number.constant()?, &origin.into(), &[]));
        }
        let operand = self.expr(operand)?;
        let of = operand.number.type_of();
        let origins = match mark {
            Mark::IsInt => return Some(Traced::plain(Number::Bool(of.is_integral()))),
            Mark::IsPlainFloat => {
                let is_plain = of.within(Type::FLOAT) && operand.origins.has_plain();
                return Some(Traced::plain(Number::Bool(is_plain)));
            }
            Mark::Data(dtypes) => Origins::of_dtypes(dtypes, of),
            Mark::Signed => return Some(operand),
            Mark::Strong | Mark::Wide => operand.origins.strong(),
            _ => Origins::of_dtypes(Dtypes::PLAIN, of),
        };
        Some(Traced::new(operand.number, &origins, &[&operand]))
    }
}
