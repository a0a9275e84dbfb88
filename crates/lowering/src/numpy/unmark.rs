//! Takes the marks out of a recurrence, and folds the constants that they hid.

use subproblem_interpreter::Dtype;
use subproblem_recurrence::{BinaryOp, Builtin, Expr, Function, Recurrence, Statement, Type};

use super::flow::Flow;
use super::{Mark, narrow};
use crate::scalar::Scalar;

/// Below this modulus, millions of residues add up within 64 bits.
const SMALL_MODULUS: i64 = 1 << 40;

pub fn functions(recurrence: &Recurrence, flow: &Flow<'_>) -> Vec<Function> {
    let mut unmarker = Unmarker {
        recurrence,
        flow: flow.clone(),
        function: 0,
    };
    let unmark = |(index, function): (usize, &Function)| {
        unmarker.function = index;
        Function {
            body: unmarker.block(&function.body),
            ..function.clone()
        }
    };
    recurrence
        .functions
        .iter()
        .enumerate()
        .map(unmark)
        .collect()
}

struct Unmarker<'a> {
    recurrence: &'a Recurrence,
    flow: Flow<'a>,
    function: usize,
}

impl Unmarker<'_> {
    fn block(&mut self, block: &[Statement]) -> Vec<Statement> {
        let mut code = Vec::new();
        for statement in block {
            let mut statement = statement.clone();
            match &mut statement {
                Statement::Assign(_, value)
                | Statement::Yield(value)
                | Statement::Return(value) => {
                    *value = self.scalar(value).expr;
                }
                Statement::If(condition, yes, no) => {
                    if let Some(answer) = self.flow.answer(self.function, condition) {
                        code.extend(self.block(if answer { yes } else { no }));
                        continue;
                    }
                    *condition = self.scalar(condition).expr;
                    (*yes, *no) = (self.block(yes), self.block(no));
                }
                Statement::For {
                    start, stop, body, ..
                } => {
                    (*start, *stop) = (self.scalar(start).expr, self.scalar(stop).expr);
                    *body = self.block(body);
                }
                Statement::Loop(body) => *body = self.block(body),
                Statement::Choose { body, empty, .. } => {
                    (*body, *empty) = (self.block(body), self.block(empty));
                }
                _ => {}
            }
            code.push(statement);
        }
        code
    }

    fn scalar(&mut self, expr: &Expr) -> Scalar {
        match Mark::of(expr) {
            Some((Mark::IsInt, operand)) => {
                return Scalar::builtin(Builtin::Is(Type::FLOAT), [self.scalar(operand)]).negated();
            }
            Some((Mark::Routine, call @ Expr::Builtin(_, operands)))
                if let Some(routine) = self.flow.routine(self.function, call) =>
            {
                return routine.apply(operands.iter().map(|it| self.scalar(it)).collect());
            }
            Some((_, operand)) => return self.scalar(operand),
            None => {}
        }
        let of = (self.recurrence).type_of(&self.recurrence.functions[self.function], expr);
        if let Some(result) = self.in_fewer_bits(expr) {
            return result;
        }
        let mut expr = expr.clone();
        match &mut expr {
            Expr::Constant(_) | Expr::Local(_) => {}
            Expr::Unary(op, operand) => return self.scalar(operand).unary(*op),
            Expr::Binary(BinaryOp::Remainder, left, right) => return self.remainder(left, right),
            Expr::Binary(op, left, right) => {
                return self.scalar(left).binary(*op, self.scalar(right));
            }
            Expr::Load(_, offset) => **offset = self.scalar(offset).expr,
            Expr::Compare(_, left, right)
            | Expr::And(left, right)
            | Expr::Or(left, right)
            | Expr::Position(left, right) => {
                (**left, **right) = (self.scalar(left).expr, self.scalar(right).expr);
            }
            Expr::Select(condition, yes, no) => {
                for part in [condition, yes, no] {
                    **part = self.scalar(part).expr;
                }
            }
            Expr::Call(_, operands) | Expr::Builtin(_, operands) => {
                for operand in operands {
                    *operand = self.scalar(operand).expr;
                }
            }
        }
        Scalar::new(expr, of)
    }

    /// An operation that NumPy may do in a narrow type.
    fn in_fewer_bits(&mut self, expr: &Expr) -> Option<Scalar> {
        self.flow.narrow.numpy().next()?;
        let results = self.flow.origins(self.function, expr);
        let is_narrow = self.flow.narrow.numpy().any(|dtype| results.has(dtype));
        let mut side = |side| (self.scalar(side), self.flow.origins(self.function, side));
        match expr {
            Expr::Binary(BinaryOp::Min | BinaryOp::Max, ..) => None,
            Expr::Binary(op, left, right) if is_narrow => {
                Some(narrow::binary(*op, [side(left), side(right)], &results))
            }
            Expr::Unary(op, operand) if is_narrow => {
                Some(narrow::checked(side(operand).0.unary(*op), &results))
            }
            Expr::Compare(comparison, left, right) => {
                narrow::compare(*comparison, [side(left), side(right)])
            }
            _ => None,
        }
    }

    /// Back ends move `% m` into sums and products, and so get the true remainder of a number that
    /// NumPy would have wrapped around. It moves through no other operator, so `| 0` makes them
    /// compute that number, and fault if it overflows.
    fn remainder(&mut self, dividend: &Expr, divisor: &Expr) -> Scalar {
        let may_wrap = (self.flow.origins(self.function, dividend)).has(Dtype::Int64);
        let (mut dividend, divisor) = (self.scalar(dividend), self.scalar(divisor));
        let is_small = (divisor.int()).is_some_and(|divisor| (1..SMALL_MODULUS).contains(&divisor));
        if may_wrap && (self.flow.has_products || !is_small) {
            dividend = dividend.binary(BinaryOp::BitOr, 0);
        }
        dividend.binary(BinaryOp::Remainder, divisor)
    }
}
