//! Makes a recurrence report where each of its results came from.
//!
//! Every value that depends on a call gets a *tag*, which travels with it. The tag has a bit for each
//! place where the value won a choice, was assigned or was returned, and a *slot* for each loop
//! variable, as that was when the value was computed. The bits of a result are its *signature*.
//!
//! **The aim** is that states with one signature have taken the same option, so that whoever has
//! named the choice of one can name the others' from their slots. Nothing here knows a name.
//!
//! **The guarantee** is only that the new code gives the values and makes the calls of the old.

mod cut;
mod expressions;
mod plain;
mod statements;
mod tags;

use std::ops::Range;

pub use self::cut::{ROUNDS, cut_loops};
use self::statements::Rewriter;
use crate::{Builtin, Comparison, Expr, Function, FunctionId, Local, Number};
use crate::{Recurrence, Statement, Type, Variable};

/// In a signature: the result was computed from a call.
pub const FROM_CALL: i64 = 1;
/// In a signature: the state made a call.
const MADE_CALL: i64 = 2;
/// In a signature: it does not show where the result came from, and so is none.
pub const UNSURE: i64 = 4;

/// The most operands of a report. Every back end can pass this many.
const MOST_OPERANDS: usize = 32;

/// A loop variable. Its words are assigned at the start of each round, and hold to the end of that
/// block.
#[derive(Clone, Debug)]
pub struct LoopVariable {
    /// The function whose loop it is.
    pub function: FunctionId,
    /// At least one.
    pub words: Vec<Local>,
}

/// The operands of a function's report: its parameters, its result, its signature, and then slots.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The position of the result.
    pub result: usize,
    /// Whether the signature means anything.
    pub has_signature: bool,
    /// Whether results are compared by more than `min` and `max`, so that any of a tie may win.
    pub has_own_comparisons: bool,
    /// The position of each loop variable among those given, and the operands that hold its words.
    pub variables: Vec<(usize, Range<usize>)>,
    /// For a probe, the operands that hold the arguments of each call that the result may come from.
    pub calls: Vec<Range<usize>>,
}

/// What a probe asks for the value of a callee. It reports as the first function.
pub const CALLEE: FunctionId = FunctionId(1);

/// Has each function `k` report every state that it solves, by [`Builtin::Ask`] of function `k`.
///
/// A new first function, with no parameters, calls the roots. It asks a function past the last for
/// the position of a root's function and then for each of its arguments, until the position is -1.
/// It reports the position and the result of each to that function.
pub fn tabulate(recurrence: &mut Recurrence, variables: &[LoopVariable]) -> Vec<Layout> {
    let rewrite = |index| Rewriter::rewrite(recurrence, FunctionId(index), variables, false);
    let (functions, layouts): (Vec<_>, _) = (0..recurrence.functions.len()).map(rewrite).unzip();
    recurrence.functions = [vec![caller_of_roots(&functions)], functions].concat();
    layouts
}

/// Has the only function report the state that it is called for, and ask for [`CALLEE`] in place of
/// calling itself.
pub fn probe(recurrence: &mut Recurrence, variables: &[LoopVariable]) -> Layout {
    let (function, layout) = Rewriter::rewrite(recurrence, FunctionId(0), variables, true);
    recurrence.functions = vec![function];
    layout
}

fn caller_of_roots(functions: &[Function]) -> Function {
    let ask = |of, operands| Expr::Builtin(Builtin::Ask(FunctionId(functions.len()), of), operands);
    let next = |of| ask(of, Vec::new());
    let (position, ignored) = (Local(0), Local(1));
    let is_at = |index: i64| compare(Comparison::Equal, &Expr::Local(position), &int(index));
    let mut round = vec![
        Statement::Assign(position, next(Type::INT)),
        Statement::If(is_at(-1), vec![Statement::Return(int(0))], Vec::new()),
    ];
    for (index, function) in functions.iter().enumerate() {
        let parameters = function.locals[..function.parameters].iter();
        let arguments = parameters.map(|parameter| next(parameter.holds)).collect();
        let report = vec![
            int(index as i64),
            Expr::Call(FunctionId(index + 1), arguments),
        ];
        let call = Statement::Assign(ignored, ask(Type::INT, report));
        round.push(Statement::If(is_at(index as i64), vec![call], Vec::new()));
    }
    Function {
        name: String::new(),
        parameters: 0,
        locals: [Type::INT; 2].map(temporary).into(),
        result: Type::INT,
        body: vec![Statement::Loop(round)],
    }
}

fn temporary(holds: Type) -> Variable {
    let name = String::new();
    Variable { name, holds }
}

fn int(value: i64) -> Expr {
    Expr::Constant(Number::Int(value))
}

fn compare(comparison: Comparison, left: &Expr, right: &Expr) -> Expr {
    Expr::Compare(comparison, left.clone().into(), right.clone().into())
}
