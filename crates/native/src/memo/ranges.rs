//! The ints that each expression of a function may give, which spare the checks that can't fail.
//!
//! **Whenever an expression gives an int or a bool, that lies in its range.** A variable has one
//! range for the whole function. No access to memory is left unchecked on the strength of a range.

use subproblem_recurrence::{
    Array, BinaryOp, Builtin, Expr, Format, Function, Local, Number, Recurrence, ScratchOp,
    Statement, UnaryOp,
};

/// A variable that still grows after this many passes is taken to grow without end.
const PASSES_BEFORE_WIDENING: usize = 2;
/// A longer array is not worth scanning.
const LONGEST_SCANNED: usize = 1 << 16;

/// The ints from `low` to `high`. The ends are wide enough for any sum or product of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub const WORD: Self = Self::new(i64::MIN, i64::MAX);
    pub const NATURAL: Self = Self::new(0, i64::MAX);
    pub const POSITIVE: Self = Self::new(1, i64::MAX);
    /// The distances by which a word can be shifted.
    pub const SHIFT: Self = Self::new(0, i64::BITS as i64 - 1);
    const EMPTY: Self = Self::new(i64::MAX, i64::MIN);
    const BIT: Self = Self::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Self {
        Self {
            low: low as i128,
            high: high as i128,
        }
    }

    fn spanning(values: impl IntoIterator<Item = i128>) -> Self {
        let point = |low| Self { low, high: low };
        let hull = values.into_iter().map(point).reduce(Self::hull);
        hull.unwrap_or(Self::EMPTY)
    }

    fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Whether it has some int, and each of them is in `other`.
    pub fn within(self, other: Self) -> bool {
        !self.is_empty() && other.low <= self.low && self.high <= other.high
    }

    fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// The part that fits a word. An operation faults if its result does not.
    fn fitted(self) -> Self {
        let (low, high) = (self.low.max(Self::WORD.low), self.high.min(Self::WORD.high));
        if low > high {
            Self::EMPTY
        } else {
            Self { low, high }
        }
    }

    /// The results of an operation on two ints, fitting or not. `None` if they may be anything.
    pub fn of_operation(op: BinaryOp, left: Self, right: Self) -> Option<Self> {
        // A remainder may be taken of a product that fits no word.
        if right.is_empty() || left.is_empty() && op != BinaryOp::Remainder {
            return Some(Self::EMPTY);
        }
        let corners = |apply: fn(i128, i128) -> i128| {
            let pairs = [left.low, left.high].map(|a| [right.low, right.high].map(|b| apply(a, b)));
            Self::spanning(pairs.into_iter().flatten())
        };
        let up_to = |high: i128| Self { low: 0, high };
        let naturals = [left, right].into_iter().filter(|side| side.low >= 0);
        Some(match op {
            BinaryOp::Add => corners(|a, b| a + b),
            BinaryOp::Subtract => corners(|a, b| a - b),
            BinaryOp::Multiply => corners(|a, b| a * b),
            BinaryOp::Min => corners(i128::min),
            BinaryOp::Max => corners(i128::max),
            BinaryOp::FloorDivide if right.low > 0 => corners(i128::div_euclid),
            BinaryOp::Remainder if right.low >= 0 => up_to(right.high - 1),
            BinaryOp::ShiftLeft if right.within(Self::SHIFT) => corners(|a, b| a << b),
            BinaryOp::ShiftRight => left.hull(Self::new(left.low.min(0) as i64, 0)),
            BinaryOp::BitAnd => up_to(naturals.map(|side| side.high).min()?),
            BinaryOp::BitOr | BinaryOp::BitXor if left.low >= 0 && right.low >= 0 => {
                up_to((left.high.max(right.high) as u128 + 1).next_power_of_two() as i128 - 1)
            }
            _ => return None,
        })
    }
}

/// The ranges of one function's variables, and of the data.
pub struct Ranges<'r> {
    recurrence: &'r Recurrence,
    function: &'r Function,
    locals: Vec<Range>,
    arrays: Vec<Range>,
}

impl<'r> Ranges<'r> {
    pub fn new(recurrence: &'r Recurrence, function: &'r Function) -> Self {
        let scan = |array: &Array| match array {
            Array::Ints(ints) if ints.len() <= LONGEST_SCANNED => {
                Range::spanning(ints.iter().map(|&int| int.into()))
            }
            _ => Range::WORD,
        };
        let mut ranges = Self {
            recurrence,
            function,
            locals: vec![Range::EMPTY; function.locals.len()],
            arrays: recurrence.arrays.iter().map(scan).collect(),
        };
        ranges.locals[..function.parameters].fill(Range::WORD);
        for pass in 0.. {
            let before = ranges.locals.clone();
            ranges.block(&function.body, None, pass >= PASSES_BEFORE_WIDENING);
            if ranges.locals == before {
                break;
            }
        }
        ranges
    }

    /// `choice` is the target of the innermost `Choose`.
    fn block(&mut self, block: &[Statement], choice: Option<Local>, widens: bool) {
        for statement in block {
            match statement {
                Statement::Assign(local, value) => self.include(*local, self.of(value), widens),
                Statement::Yield(value) if let Some(target) = choice => {
                    self.include(target, self.of(value), widens);
                }
                Statement::If(_, yes, no) => {
                    self.block(yes, choice, widens);
                    self.block(no, choice, widens);
                }
                Statement::For {
                    counter,
                    start,
                    stop,
                    step,
                    body,
                } => {
                    let (start, stop) = (self.of(start), self.of(stop));
                    let (low, high) = match *step > 0 {
                        true => (start.low, stop.high - 1),
                        false => (stop.low + 1, start.high),
                    };
                    self.include(*counter, Range { low, high }.fitted(), widens);
                    self.block(body, choice, widens);
                }
                Statement::Loop(body) => self.block(body, choice, widens),
                Statement::Choose {
                    target,
                    body,
                    empty,
                    ..
                } => {
                    self.block(body, Some(*target), widens);
                    self.block(empty, choice, widens);
                }
                _ => {}
            }
        }
    }

    fn include(&mut self, local: Local, values: Range, widens: bool) {
        let old = self.locals[local.0];
        let mut new = old.hull(values);
        if widens && new.low < old.low {
            new.low = if new.low >= 0 { 0 } else { Range::WORD.low };
        }
        if widens && new.high > old.high {
            new.high = Range::WORD.high;
        }
        self.locals[local.0] = new;
    }

    pub fn of(&self, expr: &Expr) -> Range {
        let is_integral = |expr| self.recurrence.type_of(self.function, expr).is_integral();
        let range = match expr {
            Expr::Constant(Number::Float(_)) => Range::EMPTY,
            Expr::Constant(number) => Range::new(number.bits(), number.bits()),
            Expr::Local(local) => self.locals[local.0],
            Expr::Compare(..) | Expr::Unary(UnaryOp::Not | UnaryOp::ToBool, _) => Range::BIT,
            Expr::Unary(op, operand) if is_integral(operand) => unary(*op, self.of(operand)),
            // An infinity leaves the other operand as it is.
            Expr::Binary(BinaryOp::Min | BinaryOp::Max, left, right) if !is_integral(expr) => {
                self.of(left).hull(self.of(right))
            }
            Expr::Binary(op, left, right) => {
                Range::of_operation(*op, self.of(left), self.of(right)).unwrap_or(Range::WORD)
            }
            Expr::And(left, right) | Expr::Or(left, right) | Expr::Select(_, left, right) => {
                self.of(left).hull(self.of(right))
            }
            Expr::Position(_, length) => Range {
                low: 0,
                high: self.of(length).high - 1,
            },
            Expr::Load(array, _) => self.arrays[array.0],
            Expr::Builtin(builtin, operands) => self.builtin(*builtin, operands),
            Expr::Unary(..) | Expr::Call(..) => Range::WORD,
        };
        range.fitted()
    }

    fn builtin(&self, builtin: Builtin, operands: &[Expr]) -> Range {
        match (builtin, operands) {
            (Builtin::Narrow(_) | Builtin::Fits(..), [operand]) => self.of(operand),
            (Builtin::Object(class, ScratchOp::Get), _) => match class.format {
                Format::Byte => Range::BIT,
                Format::Int32 => Range::new(i32::MIN.into(), i32::MAX.into()),
                _ => Range::WORD,
            },
            (Builtin::Object(_, ScratchOp::Length), _) => Range::new(0, u32::MAX.into()),
            (Builtin::BitLength, _) => Range::new(0, i64::BITS.into()),
            (Builtin::Length | Builtin::Scratch(_, ScratchOp::Length), _) => Range::NATURAL,
            _ => Range::WORD,
        }
    }
}

fn unary(op: UnaryOp, operand: Range) -> Range {
    let Range { low, high } = operand;
    match op {
        _ if operand.is_empty() => operand,
        UnaryOp::ToInt => operand,
        UnaryOp::Negate => Range::spanning([-low, -high]),
        UnaryOp::Invert => Range::spanning([!low, !high]),
        UnaryOp::Abs => Range::spanning([0, low.abs(), high.abs()]),
        UnaryOp::BitCount => Range::new(0, i64::BITS.into()),
        _ => Range::WORD,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_is_within_its_range() {
        use BinaryOp::*;
        let ends = [i64::MIN, -70, -1, 0, 1, 2, 7, 63, 1 << 40, i64::MAX];
        let stretches =
            || (0..ends.len()).flat_map(|low| (low..ends.len()).map(move |high| low..=high));
        let range_of = |ints: &[i64]| Range::spanning(ints.iter().map(|&int| int.into()));
        let holds = |range: Range, result: Option<Number>| {
            (result.and_then(Number::integer)).is_none_or(|int| Range::new(int, int).within(range))
        };
        for left in stretches().map(|stretch| &ends[stretch]) {
            for op in [
                UnaryOp::Negate,
                UnaryOp::Invert,
                UnaryOp::Abs,
                UnaryOp::BitCount,
            ] {
                let range = unary(op, range_of(left));
                assert!(
                    left.iter().all(|&a| holds(range, op.apply(Number::Int(a)))),
                    "{op:?}"
                );
            }
            for right in stretches().map(|stretch| &ends[stretch]) {
                for op in [
                    Add,
                    Subtract,
                    Multiply,
                    FloorDivide,
                    Remainder,
                    ShiftLeft,
                    ShiftRight,
                    BitAnd,
                    BitOr,
                    BitXor,
                    Min,
                    Max,
                ] {
                    let range = Range::of_operation(op, range_of(left), range_of(right));
                    for (&a, &b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                        let result = op.apply(Number::Int(a), Number::Int(b));
                        assert!(
                            holds(range.unwrap_or(Range::WORD), result),
                            "{a} {op:?} {b}"
                        );
                    }
                }
            }
        }
    }
}
