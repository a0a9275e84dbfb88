//! Has compiled code note which parts of NumPy's arrays it reads.
//!
//! A call that runs top-down reads what Python's would, and at most also what earlier calls read. So if
//! those parts are as they were in the copy, with all that lowering has looked at, its answer and its
//! states are Python's, whatever has happened to the rest. But Python runs an uncached function again
//! where compiled code remembers it, so with such a function each read lasts.

use subproblem_interpreter::PackedRow;
use subproblem_native::Oracle;
use subproblem_recurrence::{Builtin, Expr, FunctionId, Recurrence, Statement, Type};

/// Passes the offset of each load from a packed array through the oracle that it gives. `rows` has the
/// numbers of each such array.
pub fn note_reads(
    recurrence: &mut Recurrence,
    rows: Vec<Option<PackedRow>>,
    is_lasting: bool,
) -> Box<Oracle<'static>> {
    for function in &mut recurrence.functions {
        in_block(&mut function.body, &rows);
    }
    Box::new(move |FunctionId(array), operands, _| {
        let offset = *operands.first()?;
        rows[array]
            .as_ref()?
            .note_read(offset.bits().try_into().ok()?, is_lasting)?;
        Some(offset)
    })
}

fn in_block(block: &mut [Statement], rows: &[Option<PackedRow>]) {
    for statement in block {
        (statement.operands_mut().into_iter()).for_each(|operand| in_expr(operand, rows));
        (statement.blocks_mut().into_iter()).for_each(|inner| in_block(inner, rows));
    }
}

fn in_expr(expr: &mut Expr, rows: &[Option<PackedRow>]) {
    expr.operands_mut()
        .for_each(|operand| in_expr(operand, rows));
    if let Expr::Load(array, offset) = expr
        && rows[array.0].is_some()
    {
        let ask = Builtin::Ask(FunctionId(array.0), Type::INT);
        **offset = Expr::Builtin(ask, vec![Expr::clone(offset)]);
    }
}
