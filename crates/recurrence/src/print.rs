//! A recurrence as text, much like Python. A variable is named with its position, as in `room.1`.

use std::fmt::{Display, Formatter, Result};

use crate::{
    Array, BinaryOp, Comparison, Expr, Function, Local, Number, Recurrence, Statement, Type,
};

/// The elements of an array that are shown.
const SHOWN: usize = 8;

impl Display for Recurrence {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        for (id, array) in self.arrays.iter().enumerate() {
            print_array(formatter, id, array)?;
        }
        for function in &self.functions {
            let printer = Printer {
                recurrence: self,
                function,
            };
            let parameters = function.locals[..function.parameters].iter().enumerate();
            let parameters = list(parameters.map(|(position, variable)| {
                format!("{}: {}", printer.local(Local(position)), variable.holds)
            }));
            let (name, result) = (&function.name, function.result);
            writeln!(formatter, "def {name}({parameters}) -> {result}:")?;
            printer.block(formatter, &function.body, 1)?;
        }
        Ok(())
    }
}

impl Display for Type {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        let float = match Self::FLOAT.within(*self) {
            true => "float",
            false => "infinity",
        };
        let kinds = [
            (Self::BOOL, "bool"),
            (Self::INT, "int"),
            (Self::FLOAT, float),
        ];
        let held = kinds.into_iter().filter(|(kind, _)| self.overlaps(*kind));
        match held.map(|(_, name)| name).collect::<Vec<_>>().join(" | ") {
            names if names.is_empty() => formatter.write_str("never"),
            names => formatter.write_str(&names),
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn number(number: Number) -> String {
    match number {
        Number::Bool(true) => "True".into(),
        Number::Bool(false) => "False".into(),
        Number::Int(value) => value.to_string(),
        Number::Float(value) => format!("{value:?}"),
    }
}

fn print_array(formatter: &mut Formatter<'_>, id: usize, array: &Array) -> Result {
    let shown = (0..SHOWN).map_while(|offset| array.get(offset)).map(number);
    let rest = (array.len() > SHOWN).then(|| format!("and {} more", array.len() - SHOWN));
    writeln!(formatter, "array{id} = [{}]", list(shown.chain(rest)))
}

struct Printer<'a> {
    recurrence: &'a Recurrence,
    function: &'a Function,
}

impl Printer<'_> {
    fn local(&self, local: Local) -> String {
        match self.function.locals[local.0].name.as_str() {
            "" => format!("temporary.{}", local.0),
            name => format!("{name}.{}", local.0),
        }
    }

    fn block(&self, formatter: &mut Formatter<'_>, block: &[Statement], depth: usize) -> Result {
        let margin = "    ".repeat(depth);
        for statement in block {
            let (heading, body, otherwise) = self.parts(statement);
            writeln!(formatter, "{margin}{heading}")?;
            self.block(formatter, body, depth + 1)?;
            if !otherwise.is_empty() {
                writeln!(formatter, "{margin}else:")?;
                self.block(formatter, otherwise, depth + 1)?;
            }
        }
        Ok(())
    }

    /// A statement's first line, its body, and what runs in place of that.
    fn parts<'s>(&self, statement: &'s Statement) -> (String, &'s [Statement], &'s [Statement]) {
        let line = |text: String| (text, &[][..], &[][..]);
        match statement {
            Statement::Assign(target, value) => {
                line(format!("{} = {}", self.local(*target), self.expr(value)))
            }
            Statement::If(condition, yes, no) => (format!("if {}:", self.expr(condition)), yes, no),
            Statement::For {
                counter,
                start,
                stop,
                step,
                body,
            } => {
                let (counter, ends) = (self.local(*counter), self.operands([start, stop]));
                (
                    format!("for {counter} in range({ends}, {step}):"),
                    body,
                    &[],
                )
            }
            Statement::Loop(body) => ("loop:".into(), body, &[]),
            Statement::Choose {
                target,
                extremum,
                body,
                empty,
            } => (
                format!("{} = {extremum:?} of:", self.local(*target)),
                body,
                empty,
            ),
            Statement::Yield(value) => line(format!("yield {}", self.expr(value))),
            Statement::Return(value) => line(format!("return {}", self.expr(value))),
            Statement::Break => line("break".into()),
            Statement::Continue => line("continue".into()),
            Statement::Fault => line("fault".into()),
        }
    }

    fn operands<'e>(&self, operands: impl IntoIterator<Item = &'e Expr>) -> String {
        list(operands.into_iter().map(|operand| self.expr(operand)))
    }

    /// An expression, in brackets if it has an operator between its parts.
    fn term(&self, expr: &Expr) -> String {
        match expr {
            Expr::Binary(op, ..) if symbol(*op).is_none() => self.expr(expr),
            Expr::Binary(..)
            | Expr::Compare(..)
            | Expr::And(..)
            | Expr::Or(..)
            | Expr::Select(..) => {
                format!("({})", self.expr(expr))
            }
            _ => self.expr(expr),
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        let infix = |a, symbol, b| format!("{} {symbol} {}", self.term(a), self.term(b));
        match expr {
            Expr::Constant(value) => number(*value),
            Expr::Local(local) => self.local(*local),
            Expr::Unary(op, operand) => format!("{op:?}({})", self.expr(operand)),
            Expr::Binary(op, a, b) => match symbol(*op) {
                Some(symbol) => infix(a, symbol, b),
                None => format!("{op:?}({})", self.operands([&**a, b])),
            },
            Expr::Compare(comparison, a, b) => infix(a, relation(*comparison), b),
            Expr::And(a, b) => infix(a, "and", b),
            Expr::Or(a, b) => infix(a, "or", b),
            Expr::Select(condition, yes, no) => {
                format!("{} else {}", infix(yes, "if", condition), self.term(no))
            }
            Expr::Position(subscript, length) => {
                format!("Position({})", self.operands([&**subscript, length]))
            }
            Expr::Load(array, offset) => format!("array{}[{}]", array.0, self.expr(offset)),
            Expr::Call(function, arguments) => {
                let name = &self.recurrence.functions[function.0].name;
                format!("{name}({})", self.operands(arguments))
            }
            Expr::Builtin(builtin, operands) => format!("{builtin:?}({})", self.operands(operands)),
        }
    }
}

fn symbol(op: BinaryOp) -> Option<&'static str> {
    Some(match op {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::FloorDivide => "//",
        BinaryOp::Remainder => "%",
        BinaryOp::Power => "**",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
        BinaryOp::BitAnd => "&",
        BinaryOp::BitOr => "|",
        BinaryOp::BitXor => "^",
        BinaryOp::Min | BinaryOp::Max => return None,
    })
}

fn relation(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
    }
}
