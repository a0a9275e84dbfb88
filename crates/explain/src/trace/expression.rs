//! Evaluates expressions with tags.

use std::ops::ControlFlow;
use std::rc::Rc;

use subproblem_interpreter::{Result, Value};
use subproblem_syntax::{
    Argument, BinaryOp, BoolOp, Collection, CompareOp, Constant, Expr, ExprKind, Node, Span,
    Variable,
};

use super::term::{Kind, Tagged, is_number};
use super::walker::Walker;
use crate::model::Combine;

impl<'a> Walker<'a> {
    pub fn expr(&mut self, expr: &'a Expr) -> Result<Tagged> {
        self.evaluate(expr).map_err(|error| error.at(expr.span))
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Result<Tagged> {
        let span = expr.span;
        match &expr.kind {
            _ if self.shows_memo(expr) => self.plain(expr),
            ExprKind::Constant(Constant::Int(number)) => Ok(Value::Int(*number).into()),
            ExprKind::Name(variable) => self.read(variable).map_or_else(|| self.plain(expr), Ok),
            ExprKind::Unary(op, operand) => {
                let operand = self.expr(operand)?;
                let value = self.vm.unary(*op, &operand.value)?;
                Ok(self.derive(value, Kind::Unary(*op), vec![operand], span))
            }
            ExprKind::Binary(op, left, right) => {
                let operands = [self.expr(left)?, self.expr(right)?];
                let value = self
                    .vm
                    .binary(*op, &operands[0].value, &operands[1].value)?;
                Ok(self.arithmetic(value, *op, operands, span))
            }
            ExprKind::Bool(op, operands) => self.short_circuit(*op, operands, span),
            ExprKind::Compare(first, links) => self.comparison(first, links, span),
            ExprKind::If {
                test,
                then,
                otherwise,
            } => self.conditional(test, [then, otherwise], span),
            ExprKind::Named(variable, value) => {
                let value = self.expr(value)?;
                self.frame.set(variable, value.value.clone());
                self.tag(variable.place, value.clone());
                Ok(value)
            }
            ExprKind::Subscript(object, index) => {
                let (object, index) = (self.expr(object)?, self.expr(index)?);
                self.item(object, index, span)
            }
            ExprKind::Attribute(object, name) => {
                let object = self.expr(object)?;
                let value = self.vm.attribute(&object.value, name)?;
                Ok(self.derive(value, Kind::Apply(Rc::from(&**name)), vec![object], span))
            }
            ExprKind::Tuple(items) | ExprKind::List(items) if !items.iter().any(is_starred) => {
                let items = items
                    .iter()
                    .map(|item| self.expr(item))
                    .collect::<Result<_>>()?;
                Ok(self.sequence(items, matches!(expr.kind, ExprKind::List(_)), span))
            }
            ExprKind::Call(call)
                if call
                    .arguments
                    .iter()
                    .all(|a| !matches!(a, Argument::Keywords(_))) =>
            {
                self.call(call, span)
            }
            ExprKind::Comprehension(Collection::List, loops)
                if loops.fresh_cells.is_empty() && !self.is_quiet(Node::Expr(expr)) =>
            {
                let (mut outermost, mut items) =
                    (self.items(&loops.clauses[0].iterable)?, Vec::new());
                let _ = self.each(&loops.clauses, &mut outermost, &mut |walker| {
                    items.push(walker.expr(&loops.element)?);
                    Ok(ControlFlow::Continue(()))
                })?;
                Ok(self.sequence(items, true, span))
            }
            ExprKind::Reduce(reduction)
                if reduction.items.fresh_cells.is_empty() && !self.is_quiet(Node::Expr(expr)) =>
            {
                self.reduce(reduction, span)
            }
            _ => self.plain(expr),
        }
    }

    fn plain(&mut self, expr: &Expr) -> Result<Tagged> {
        let mark = self.tracer.activation().loose.len();
        let value = self.vm.eval(&mut self.frame, expr)?;
        Ok(self.result_of_calls(value, mark, expr.span))
    }

    /// Whether an expression reads or passes on another function's hand-made memo. The interpreter
    /// has to know of that, since compiled code leaves the memo unfilled.
    fn shows_memo(&self, expr: &Expr) -> bool {
        let is_memo = |expr: &Expr| match &expr.kind {
            ExprKind::Name(Variable { name, .. }) | ExprKind::Attribute(_, name) => {
                self.vm.is_memo_name(name)
                    && self
                        .frame
                        .function()
                        .hand_made_memo()
                        .is_none_or(|own| own.name != *name)
            }
            _ => false,
        };
        match &expr.kind {
            ExprKind::Call(call) => call
                .arguments
                .iter()
                .any(|argument| is_memo(argument.value())),
            _ => is_memo(expr),
        }
    }

    /// Tags a value that came from the calls made since `mark`.
    pub(super) fn result_of_calls(&self, value: Value, mark: usize, span: Span) -> Tagged {
        match self.tracer.sole_result(mark) {
            Some(result) if result.value.is(&value) => result,
            result => self.gathered(value, "from", Vec::from_iter(result), mark, span),
        }
    }

    /// Tags a value that the interpreter computed from `operands` and from the calls that it has
    /// made since `mark`.
    pub fn gathered(
        &self,
        value: Value,
        name: &str,
        mut operands: Vec<Tagged>,
        mark: usize,
        span: Span,
    ) -> Tagged {
        operands.extend(self.tracer.activation().loose.drain(mark..));
        if operands.iter().all(|operand| operand.term.is_none()) {
            return value.into();
        }
        self.derive(value, Kind::Apply(name.into()), operands, span)
    }

    pub fn arithmetic(
        &self,
        value: Value,
        op: BinaryOp,
        operands: [Tagged; 2],
        span: Span,
    ) -> Tagged {
        let kind = match (op, &value) {
            (BinaryOp::Add, sum) if is_number(sum) => Kind::Fold(Combine::Sum),
            (BinaryOp::BitOr, Value::Bool(_)) => Kind::Fold(Combine::Any),
            (BinaryOp::BitAnd, Value::Bool(_)) => Kind::Fold(Combine::All),
            _ => Kind::Binary(op),
        };
        self.derive(value, kind, operands.into(), span)
    }

    fn short_circuit(&mut self, op: BoolOp, operands: &'a [Expr], span: Span) -> Result<Tagged> {
        let mut seen: Vec<Tagged> = Vec::new();
        for operand in operands {
            if let Some(last) = seen.last()
                && self.vm.truth(&last.value)? == (op == BoolOp::Or)
            {
                break;
            }
            seen.push(self.expr(operand)?);
        }
        let value = seen
            .last()
            .map(|last| last.value.clone())
            .unwrap_or_default();
        let combine = if op == BoolOp::Or {
            Combine::Any
        } else {
            Combine::All
        };
        Ok(self.derive(value, Kind::Fold(combine), seen, span))
    }

    fn comparison(
        &mut self,
        first: &'a Expr,
        links: &'a [(CompareOp, Expr)],
        span: Span,
    ) -> Result<Tagged> {
        let mut left = (first, self.expr(first)?);
        let mut results = Vec::new();
        for (op, expr) in links {
            let right = (expr, self.expr(expr)?);
            let holds = self.vm.compare(*op, &left.1.value, &right.1.value)?;
            let operands = vec![left.1.clone(), right.1.clone()];
            results.push(self.derive(holds.into(), Kind::Compare(*op), operands, span));
            self.note_contest(*op, [left, right.clone()], holds);
            left = right;
            if !holds {
                break;
            }
        }
        let last = results.last().cloned().unwrap_or_default();
        Ok(match results.len() {
            1 => last,
            _ => self.derive(last.value, Kind::Fold(Combine::All), results, span),
        })
    }

    pub fn item(&mut self, object: Tagged, index: Tagged, span: Span) -> Result<Tagged> {
        let value = self.vm.item(&object.value, &index.value)?;
        if let Some(stored) = self.tracer.load(&object.value, &index.value, &value, span) {
            return Ok(stored);
        }
        let position = index.value.as_int().and_then(|at| usize::try_from(at).ok());
        let known = position.and_then(|at| {
            self.tracer
                .activation()
                .terms
                .items(&object)?
                .get(at)
                .cloned()
        });
        Ok(known.unwrap_or_else(|| self.derive(value, Kind::Item, vec![object, index], span)))
    }

    fn sequence(&mut self, items: Vec<Tagged>, is_list: bool, span: Span) -> Tagged {
        let values = items.iter().map(|item| item.value.clone());
        if !is_list {
            return self.derive(Value::tuple(values), Kind::Tuple, items, span);
        }
        let list = Value::list(values.collect());
        for (at, item) in items
            .iter()
            .enumerate()
            .filter(|(_, item)| item.term.is_some())
        {
            self.tracer.store(&list, &at.into(), item.clone());
        }
        self.derive(list, Kind::List, items, span)
    }
}

fn is_starred(item: &Expr) -> bool {
    matches!(item.kind, ExprKind::Starred(_))
}
