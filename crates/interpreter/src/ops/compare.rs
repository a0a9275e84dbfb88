//! Equality, order and membership.

use std::cmp::Ordering;
use std::rc::Rc;
use std::slice;

use subproblem_syntax::CompareOp;

use crate::value::order_numbers;
use crate::{Dict, DictKind, Error, Interpreter, Part, Result, Value};

/// Whether one of the six rich comparisons holds between values in this order.
#[inline(always)]
pub(crate) fn holds(op: CompareOp, order: Ordering) -> bool {
    match op {
        CompareOp::Eq | CompareOp::Is => order.is_eq(),
        CompareOp::Lt => order.is_lt(),
        CompareOp::Le => order.is_le(),
        CompareOp::Gt => order.is_gt(),
        CompareOp::Ge => order.is_ge(),
        _ => order.is_ne(),
    }
}

impl Interpreter {
    /// `left op right`
    #[inline]
    pub fn compare(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        match op {
            CompareOp::Is | CompareOp::IsNot => {
                if self.tells_from_copy(left) && self.tells_from_copy(right) {
                    self.has_compared_copies = true;
                }
                Ok(left.is(right) == matches!(op, CompareOp::Is))
            }
            CompareOp::In => self.contains(right, left),
            CompareOp::NotIn => Ok(!self.contains(right, left)?),
            _ => self.rich_compare(op, left, right),
        }
    }

    /// Equality as containers test it: the same object, or `==`.
    #[inline]
    pub fn equal(&mut self, left: &Value, right: &Value) -> Result<bool> {
        match (left, right) {
            (Value::Int(a), Value::Int(b)) => Ok(a == b),
            _ => Ok(left.is(right) || self.rich_compare(CompareOp::Eq, left, right)?),
        }
    }

    /// `left < right`
    #[inline]
    pub fn less(&mut self, left: &Value, right: &Value) -> Result<bool> {
        match (left, right) {
            (Value::Int(a), Value::Int(b)) => Ok(a < b),
            _ => self.rich_compare(CompareOp::Lt, left, right),
        }
    }

    /// `item in container`
    pub fn contains(&mut self, container: &Value, item: &Value) -> Result<bool> {
        match (container, item) {
            (Value::Dict(dict), _) => dict.borrow().table.contains(item),
            (Value::View(view), _) if view.part == Part::Keys => {
                view.dict.borrow().table.contains(item)
            }
            (Value::View(view), Value::Tuple(pair))
                if view.part == Part::Items
                    && let [key, value] = &pair[..] =>
            {
                let held = view.dict.borrow().table.get(key)?.cloned();
                held.map_or(Ok(false), |held| self.equal(&held, value))
            }
            (Value::Set(set) | Value::FrozenSet(set), Value::Set(inner)) => {
                set.borrow().contains(&Value::FrozenSet(Rc::clone(inner)))
            }
            (Value::Set(set) | Value::FrozenSet(set), _) => set.borrow().contains(item),
            (Value::Str(text), Value::Str(part)) | (Value::Bytes(text), Value::Bytes(part)) => {
                Ok(text.as_str().contains(part.as_str()))
            }
            (Value::Str(_), _) => Err(Error::type_error(format!(
                "'in <string>' requires string as left operand, not {}",
                item.type_name()
            ))),
            (Value::Bytes(_), _) if !matches!(item, Value::Int(0..256)) => {
                Err(Error::type_error(format!(
                    "a bytes-like object is required, not '{}'",
                    item.type_name()
                )))
            }
            (Value::Range(range), Value::Int(number)) => Ok(range.contains(*number)),
            (Value::Range(range), Value::Bool(truth)) => Ok(range.contains(i64::from(*truth))),
            (Value::Range(_), Value::Big(_)) => Ok(false),
            _ => self.search(container, item),
        }
    }

    fn search(&mut self, container: &Value, item: &Value) -> Result<bool> {
        if let Some(found) = self.call_special(container, "__contains__", slice::from_ref(item))? {
            return self.truth(&found);
        }
        if !container.is_iterable() {
            let kind = container.type_name();
            let message = format!("argument of type '{kind}' is not iterable");
            return Err(Error::type_error(message));
        }
        let mut items = self.iterate(container)?;
        while let Some(candidate) = items.next(self)? {
            if self.equal(&candidate, item)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn rich_compare(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        match (left, right) {
            (Value::Int(a), Value::Int(b)) => Ok(holds(op, a.cmp(b))),
            _ => self.compare_others(op, left, right),
        }
    }

    fn compare_others(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        if let Some(order) = order_numbers(left, right) {
            return Ok(order.map_or(op == CompareOp::Ne, |order| holds(op, order)));
        }
        let equality = matches!(op, CompareOp::Eq | CompareOp::Ne);
        let verdict = |equal: bool| equal == (op == CompareOp::Eq);
        match (left, right) {
            (Value::Str(a), Value::Str(b)) | (Value::Bytes(a), Value::Bytes(b)) => {
                Ok(holds(op, a.as_str().cmp(b.as_str())))
            }
            (Value::Tuple(_), Value::Tuple(_))
            | (Value::List(_), Value::List(_))
            | (Value::Deque(_), Value::Deque(_)) => {
                self.nested(|vm| vm.compare_sequences(op, left, right))
            }
            (Value::Dict(a), Value::Dict(b)) if is_counter(a) && is_counter(b) => {
                self.compare_counters(op, left, right)
            }
            (Value::Dict(a), Value::Dict(b)) if equality => {
                self.nested(|vm| vm.equal_dicts(a, b)).map(verdict)
            }
            (Value::Instance(_), _) | (_, Value::Instance(_)) => {
                self.compare_instances(op, left, right)
            }
            (Value::Wrapped(_), _) | (_, Value::Wrapped(_))
                if order_numbers(left.plain(), right.plain()).is_some() =>
            {
                let (_, [left, right]) = crate::builtins::numpy::promoted(left, right)?;
                self.compare_others(op, &left, &right)
            }
            // Unlike a key, a NaN does not equal itself.
            (Value::Complex(a), Value::Complex(b)) if equality => Ok(verdict(**a == **b)),
            _ if is_set_like(left) && is_set_like(right) => self.compare_sets(op, left, right),
            _ if equality => Ok(verdict(left.same_key(right))),
            _ => Err(unordered(op, left, right)),
        }
    }

    fn compare_sequences(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        let equality = matches!(op, CompareOp::Eq | CompareOp::Ne);
        if equality && left.length() != right.length() {
            return Ok(op == CompareOp::Ne);
        }
        let mut position = 0;
        while let (Some(a), Some(b)) = (left.item_at(position), right.item_at(position)) {
            if !self.equal(&a, &b)? {
                return if equality {
                    Ok(op == CompareOp::Ne)
                } else {
                    self.rich_compare(op, &a, &b)
                };
            }
            position += 1;
        }
        Ok(holds(op, left.length().cmp(&right.length())))
    }

    fn equal_dicts(&mut self, left: &Rc<Dict>, right: &Rc<Dict>) -> Result<bool> {
        let (a, b) = (left.borrow(), right.borrow());
        let ordered = matches!((&a.kind, &b.kind), (DictKind::Ordered, DictKind::Ordered));
        let mut keys = a.table.keys().zip(b.table.keys());
        if a.table.len() != b.table.len() || ordered && !keys.all(|(a, b)| a.same_key(b)) {
            return Ok(false);
        }
        drop(keys);
        let mut pairs = Vec::with_capacity(a.table.len());
        for (key, value) in a.table.iter() {
            match b.table.get(key)? {
                Some(other) => pairs.push((value.clone(), other.clone())),
                None => return Ok(false),
            }
        }
        drop((a, b));
        for (a, b) in &pairs {
            if !self.equal(a, b)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Counters compare as multisets, in which a missing key counts zero.
    fn compare_counters(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        let (mut fewer, mut more) = (false, false);
        for key in [self.collect(left)?, self.collect(right)?].concat() {
            let (a, b) = (self.item(left, &key)?, self.item(right, &key)?);
            fewer |= self.less(&a, &b)?;
            more |= self.less(&b, &a)?;
        }
        Ok(partial_order_holds(op, !more, !fewer))
    }

    fn compare_sets(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        let within = !matches!(op, CompareOp::Ge) && self.is_within(left, right)?;
        let covers = match within {
            true => left.length() == right.length(),
            false => matches!(op, CompareOp::Ge | CompareOp::Gt) && self.is_within(right, left)?,
        };
        Ok(partial_order_holds(op, within, covers))
    }

    fn is_within(&mut self, part: &Value, whole: &Value) -> Result<bool> {
        if let (
            Value::Set(part) | Value::FrozenSet(part),
            Value::Set(whole) | Value::FrozenSet(whole),
        ) = (part, whole)
        {
            return Ok(part.borrow().is_subset(&whole.borrow()));
        } else if part.length() > whole.length() {
            return Ok(false);
        }
        let mut items = self.iterate(part)?;
        while let Some(item) = items.next(self)? {
            if !self.contains(whole, &item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn compare_instances(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        let (method, reflected) = match op {
            CompareOp::Eq => ("__eq__", "__eq__"),
            CompareOp::Lt => ("__lt__", "__gt__"),
            CompareOp::Le => ("__le__", "__ge__"),
            CompareOp::Gt => ("__gt__", "__lt__"),
            CompareOp::Ge => ("__ge__", "__le__"),
            _ => ("__ne__", "__ne__"),
        };
        let mut turns = [(left, method, right), (right, reflected, left)];
        if right.specialises(left) {
            turns.reverse();
        }
        for (receiver, name, other) in turns {
            if let Some(result) = self.call_special(receiver, name, slice::from_ref(other))? {
                return self.truth(&result);
            }
            // A named tuple inherits the comparisons that its class does not define.
            if let Value::Instance(_) = receiver
                && let Some(a) = as_tuple(left)
                && let Some(b) = as_tuple(right)
            {
                return self.rich_compare(op, &a, &b);
            }
        }
        match (left.record_fields(), right.record_fields()) {
            (Some(fields), _) => return self.rich_compare(op, &fields, right),
            (_, Some(fields)) => return self.rich_compare(op, left, &fields),
            (None, None) => {}
        }
        if op == CompareOp::Ne {
            return Ok(!self.compare_instances(CompareOp::Eq, left, right)?);
        }
        if let (Value::Instance(a), Value::Instance(b)) = (left, right)
            && Rc::ptr_eq(&a.class, &b.class)
            && (a.class.as_dataclass()).is_some_and(|it| it.ordered || op == CompareOp::Eq)
            && let (Some(a), Some(b)) = (a.fields(), b.fields())
        {
            self.expose_attributes(left)?;
            self.expose_attributes(right)?;
            return self.rich_compare(op, &a, &b);
        }
        match op {
            CompareOp::Eq => Ok(left.is(right)),
            _ => Err(unordered(op, left, right)),
        }
    }
}

fn as_tuple(value: &Value) -> Option<Value> {
    match value {
        Value::Tuple(_) => Some(value.clone()),
        _ => value.record_fields(),
    }
}

fn partial_order_holds(op: CompareOp, at_most: bool, at_least: bool) -> bool {
    match (at_most, at_least) {
        (true, true) => holds(op, Ordering::Equal),
        (true, false) => holds(op, Ordering::Less),
        (false, true) => holds(op, Ordering::Greater),
        (false, false) => op == CompareOp::Ne,
    }
}

fn is_counter(dict: &Dict) -> bool {
    matches!(dict.borrow().kind, DictKind::Counter)
}

fn is_set_like(value: &Value) -> bool {
    match value {
        Value::View(view) => view.part != Part::Values,
        _ => matches!(value, Value::Set(_) | Value::FrozenSet(_)),
    }
}

fn unordered(op: CompareOp, left: &Value, right: &Value) -> Error {
    Error::type_error(format!(
        "'{}' not supported between instances of '{}' and '{}'",
        op.symbol(),
        left.type_name(),
        right.type_name()
    ))
}
