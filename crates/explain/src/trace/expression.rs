//! Evaluates expressions with tags.

use std::rc::Rc;

use subproblem_interpreter::builtins::format_field;
use subproblem_interpreter::{Error, Result, Value};
use subproblem_syntax::{
    Argument, BinaryOp, BoolOp, CompareOp, Constant, DictItem, Expr, ExprKind, FormatPart, Node,
    Span, UnaryOp, Variable,
};

use super::naming::{is_literal, one_line};
use super::term::{Kind, Tagged, is_number};
use super::walker::Walker;
use crate::model::Combine;

impl<'a> Walker<'a> {
    pub fn expr(&mut self, expr: &'a Expr) -> Result<Tagged> {
        let mut tagged = self.evaluate(expr).map_err(|error| error.at(expr.span))?;
        if matches!(expr.kind, ExprKind::Name(_) | ExprKind::Attribute(..)) {
            self.note_table(expr.span, &tagged.value);
        }
        // A `defaultdict` changes when it is read, and an object's operators are the program's code.
        if self.is_peeking && matches!(tagged.value, Value::Dict(_) | Value::Instance(_)) {
            return Err(Error::unsupported("looking ahead into a dict or an object"));
        }
        if !tagged.origin.is_known() {
            tagged.origin.text = expr.span;
            tagged.origin.pass = self.tracer.activation().terms.passes.current;
            tagged.origin.is_literal = tagged.term.is_none() && is_literal(expr);
        }
        Ok(tagged)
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
                let row = self.row_operator(&value, *op, operands.each_ref(), span)?;
                Ok(row.unwrap_or_else(|| self.arithmetic(value, *op, operands, span)))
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
            ExprKind::Subscript(object, written) => {
                let (object, index) = (self.expr(object)?, self.expr(written)?);
                self.check_index(&object.value, &index.value, written, span);
                self.item(object, index, span)
            }
            ExprKind::Dict(items) if items.iter().all(|item| item.key.is_some()) => {
                self.dict(items)
            }
            ExprKind::Set(items)
                if !items.iter().any(is_starred) && !items.iter().all(is_literal) =>
            {
                let items = items.iter().map(|item| self.expr(item));
                let items = items.collect::<Result<_>>()?;
                self.fold("set", items, span)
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
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                self.spread(items, matches!(expr.kind, ExprKind::List(_)), span)
            }
            ExprKind::Call(call)
                if call
                    .arguments
                    .iter()
                    .all(|a| !matches!(a, Argument::Keywords(_))) =>
            {
                self.call(call, span)
            }
            ExprKind::Comprehension(collection, loops)
                if loops.fresh_cells.is_empty() && !self.is_quiet(Node::Expr(expr)) =>
            {
                self.comprehension(*collection, loops, span)
            }
            ExprKind::Reduce(reduction)
                if reduction.items.fresh_cells.is_empty() && !self.is_quiet(Node::Expr(expr)) =>
            {
                self.reduce(reduction, span)
            }
            ExprKind::Format(parts) => self.format(parts, span),
            _ => self.plain(expr),
        }
    }

    fn format(&mut self, parts: &'a [FormatPart], span: Span) -> Result<Tagged> {
        let (mut text, mut fields) = (String::new(), Vec::new());
        for part in parts {
            match part {
                FormatPart::Text(piece) => text += piece,
                FormatPart::Field(field) => {
                    let (shown, spec) = (self.expr(&field.value)?, self.format(&field.spec, span)?);
                    let spec = spec.value.as_str().unwrap_or_default();
                    text += &format_field(self.vm, &shown.value, field.conversion, spec)?;
                    fields.push(shown);
                }
            }
        }
        Ok(self.derive(text.into(), Kind::Apply("format".into()), fields, span))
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
        let last = {
            let loose = &mut self.tracer.activation().loose;
            let is_result = loose.len() > mark && loose[loose.len() - 1].value.is(&value);
            is_result.then(|| loose.drain(mark..).next_back()).flatten()
        };
        last.unwrap_or_else(|| self.gathered(value, "from", Vec::new(), mark, span))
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
        if op == BinaryOp::Add && matches!(value, Value::List(_)) && value.array_dtype().is_none() {
            if !value.is(&operands[0].value) {
                for (at, item) in self.elements(&operands[0], span).into_iter().enumerate() {
                    self.tracer.store(&value, &at.into(), item);
                }
            }
            self.store_at_end(&value, &operands[1], span);
        }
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
            results.push(match (op, &left.1.value, &expr.kind) {
                (
                    CompareOp::Eq | CompareOp::Is,
                    Value::Bool(_),
                    ExprKind::Constant(Constant::Bool(true)),
                ) => left.1.clone(),
                _ => self.derive(holds.into(), Kind::Compare(*op), operands, span),
            });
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
        if let Some(best) = self.best_of(&object, &index, &value, span) {
            return Ok(best);
        }
        if let Some(stored) = self.tracer.load(&object.value, &index.value, &value, span) {
            return Ok(stored);
        }
        if matches!((&index.value, &value), (Value::Slice(_), Value::List(_)))
            && self.tracer.holds_tags(&object.value)
        {
            self.store_slice(&object.value, &index.value, &value, span)?;
        }
        if self.tracer.watches_tables() && object.term.is_none() {
            return Ok(value.into());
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

    /// Gives the items of a slice of a list the tags that they have in the list.
    fn store_slice(&mut self, list: &Value, slice: &Value, part: &Value, span: Span) -> Result<()> {
        let range = subproblem_interpreter::builtins::lookup("range").unwrap_or_default();
        let all = self.vm.call(&range, &[list.length().unwrap_or(0).into()])?;
        let places = self.vm.item(&all, slice)?;
        for (at, place) in self.vm.collect(&places)?.into_iter().enumerate() {
            let item = part
                .item_at(at)
                .and_then(|item| self.tracer.load(list, &place, &item, span));
            self.tracer
                .store(part, &at.into(), item.unwrap_or_default());
        }
        Ok(())
    }

    /// The choice that `sorted(options)[0]` makes, or `options[min(options, key=options.get)]`.
    fn best_of(
        &self,
        object: &Tagged,
        index: &Tagged,
        value: &Value,
        span: Span,
    ) -> Option<Tagged> {
        let terms = &mut self.tracer.activation().terms;
        let (combine, options) = match (terms.kind(object), terms.kind(index)) {
            (Some(&Kind::Sorted(first)), _) => {
                let options = terms.get(object)?.operands.clone();
                let count = object.value.length().filter(|&n| n == options.len())? as i64;
                match (index.value.as_int()?, first) {
                    (0, _) => (first, options),
                    (at, _) if at != -1 && at != count - 1 => return None,
                    (_, Combine::Min) => (Combine::Max, options),
                    _ => (Combine::Min, options),
                }
            }
            (_, Some(&Kind::Fold(combine))) => {
                let options = &terms.get(index)?.operands;
                let keys: Vec<Tagged> = options.iter().map(|o| terms.key(o).clone()).collect();
                let is_item = |(option, key): (&Tagged, &Tagged)| {
                    let item = match &object.value {
                        Value::Dict(dict) => dict.borrow().table.get(&option.value).ok()?.cloned(),
                        list => list.item_at(option.value.as_int()?.try_into().ok()?),
                    };
                    (terms.key_name(option).is_some() && item?.is(&key.value)).then_some(())
                };
                options.iter().zip(&keys).try_for_each(is_item)?;
                (combine, keys)
            }
            _ => return None,
        };
        let is_there = options
            .iter()
            .any(|o| terms.key(o).value.is(value) || o.value.is(value));
        is_there.then(|| terms.derive(value.clone(), Kind::Fold(combine), options, span))
    }

    /// Warns of an index that has gone below 0, unless it is written as a negative one.
    fn check_index(&self, object: &Value, index: &Value, written: &Expr, span: Span) {
        let is_sequence = matches!(object, Value::List(_) | Value::Tuple(_) | Value::Str(_));
        let Some(at @ ..0) = index.as_int().filter(|_| is_sequence) else {
            return;
        };
        let mut first = written;
        while let ExprKind::Binary(_, left, _) = &first.kind {
            first = left;
        }
        let is_meant = matches!(
            first.kind,
            ExprKind::Unary(UnaryOp::Neg | UnaryOp::Invert, _)
        );
        if !is_meant && !self.is_peeking && !is_literal(written) && self.tracer.is_in_recurrence() {
            let sources = self.vm.sources();
            self.tracer
                .recorder
                .borrow_mut()
                .warn("negative-index", span, || {
                    format!(
                        "`{}` is read with the index {at}. Python counts a negative index from the \
                     end, and raises no error. Unless that is meant, stop before the index falls \
                     below 0.",
                        one_line(sources.text(span))
                    )
                });
        }
    }

    /// A display with `*` in it. A call's whole result in it is shown as joined to the rest.
    fn spread(&mut self, written: &'a [Expr], is_list: bool, span: Span) -> Result<Tagged> {
        let (mut items, mut pieces, mut joins_result) = (Vec::new(), Vec::new(), false);
        for expr in written {
            let ExprKind::Starred(inner) = &expr.kind else {
                let item = self.expr(expr)?;
                pieces.push(self.sequence(vec![item.clone()], is_list, span));
                items.push(item);
                continue;
            };
            let source = self.expr(inner)?;
            joins_result |= source.term.is_some() && self.elements(&source, span).is_empty();
            let mut all = self.items_of(source.clone(), inner.span)?;
            while let Some(item) = self.next(&mut all)? {
                items.push(item);
            }
            pieces.push(source);
        }
        if !joins_result
            || pieces
                .iter()
                .any(|piece| piece.value.type_name() != if is_list { "list" } else { "tuple" })
        {
            return Ok(self.sequence(items, is_list, span));
        }
        let plain = items.into_iter().map(|item| item.value.into()).collect();
        let value = self.sequence(plain, is_list, span).value;
        Ok(self.derive(value, Kind::Binary(BinaryOp::Add), pieces, span))
    }

    fn dict(&mut self, items: &'a [DictItem]) -> Result<Tagged> {
        let mut pairs = Vec::new();
        for item in items {
            if let Some(key) = &item.key {
                pairs.push((self.expr(key)?.value, self.expr(&item.value)?));
            }
        }
        let table = Value::dict(Default::default());
        for (key, item) in pairs {
            self.set_item(&table, &key, item)?;
        }
        Ok(table.into())
    }

    pub(super) fn set_item(
        &mut self,
        object: &Value,
        index: &Value,
        mut item: Tagged,
    ) -> Result<()> {
        self.vm.set_item(object, index, item.value.clone())?;
        self.tracer.activation().has_stored = true;
        // The key of a memo is the state, and names no option.
        let is_memo =
            || self.frame.function().hand_made_memo().is_some() || self.tracer.watches_tables();
        if let Some(name) = index.as_str().filter(|_| !is_memo()) {
            item.origin.name = Some(name.into());
        }
        self.tracer.store(object, index, item);
        Ok(())
    }

    pub(super) fn sequence(&self, items: Vec<Tagged>, is_list: bool, span: Span) -> Tagged {
        let values = items.iter().map(|item| item.value.clone());
        if !is_list {
            return self.derive(Value::tuple(values), Kind::Tuple, items, span);
        }
        self.list_of(Value::list(values.collect()), items, span)
    }

    /// A new list, with the tags of its items.
    pub(super) fn list_of(&self, list: Value, items: Vec<Tagged>, span: Span) -> Tagged {
        if items.iter().any(|item| item.term.is_some()) {
            self.tracer.watch_container(&list);
            for (at, item) in items.iter().enumerate() {
                self.tracer.store(&list, &at.into(), item.clone());
            }
        }
        self.derive(list, Kind::List, items, span)
    }
}

fn is_starred(item: &Expr) -> bool {
    matches!(item.kind, ExprKind::Starred(_))
}
