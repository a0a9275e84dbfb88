//! Reading, writing and deleting `object[index]`.

use std::rc::Rc;
use std::slice;

use dashu_int::IBig;

use crate::{Dict, DictKind, Error, Interpreter, List, Pandas, Range, Result, Slice, Value, width};

/// The positions that a slice selects, all of them in bounds.
pub type Positions = Range;

impl Slice {
    /// The positions that it selects in a sequence of `length` items.
    pub fn positions(&self, length: usize) -> Result<Positions> {
        let step = slice_bound(&self.step)?.unwrap_or(1);
        if step == 0 {
            return Err(Error::value_error("slice step cannot be zero"));
        }
        let length = length as i64;
        let (low, high) = if step > 0 {
            (0, length)
        } else {
            (-1, length - 1)
        };
        let clamp = |at: i64| (if at < 0 { at + length } else { at }).clamp(low, high);
        let (first, last) = if step > 0 { (low, high) } else { (high, low) };
        Ok(Range {
            start: slice_bound(&self.start)?.map_or(first, clamp),
            stop: slice_bound(&self.stop)?.map_or(last, clamp),
            step,
        })
    }
}

fn slice_bound(bound: &Value) -> Result<Option<i64>> {
    match bound {
        Value::None => Ok(None),
        Value::Big(number) if **number < IBig::ZERO => Ok(Some(-i64::MAX)),
        Value::Big(_) => Ok(Some(i64::MAX)),
        _ => bound.as_int().map(Some).ok_or_else(|| {
            Error::type_error("slice indices must be integers or None or have an __index__ method")
        }),
    }
}

fn selected(positions: Positions) -> impl Iterator<Item = usize> {
    (0..positions.len()).map(move |count| positions.at(count) as usize)
}

#[inline]
fn wrap(index: i64, length: usize) -> Option<usize> {
    let position = width::position(if index < 0 {
        index.wrapping_add(length as i64)
    } else {
        index
    });
    (position < length).then_some(position)
}

#[cold]
fn out_of_range(kind: &str, use_: &str, index: i64, length: usize) -> Error {
    let error = Error::index_error(format!("{kind} {use_}index out of range"));
    error.advising(match (length, index) {
        (0, _) => format!("the index is {index}, but the {kind} is empty"),
        (_, ..0) => format!("the index is {index}, but the {kind} has length {length}"),
        _ => format!(
            "the index is {index}, but the {kind} has length {length}, so its last index is {}",
            length - 1
        ),
    })
}

impl Value {
    /// The item at a position of a list, tuple, string, deque or range.
    #[inline]
    pub fn item_at(&self, position: usize) -> Option<Value> {
        match self {
            Self::List(list) => list.borrow().get(position).cloned(),
            Self::Tuple(items) => items.get(position).cloned(),
            Self::Str(text) => (position < text.len()).then(|| text.char_at(position).into()),
            Self::Bytes(text) => text
                .as_str()
                .as_bytes()
                .get(position)
                .map(|&byte| Self::Int(byte.into())),
            Self::Deque(deque) => deque.borrow().items.get(position).cloned(),
            Self::Range(range) => (position < range.len()).then(|| range.at(position).into()),
            _ => self.as_packed_row()?.item(position),
        }
    }

    /// Refuses a range with more items than a `usize` counts, which only WebAssembly's can't.
    #[inline]
    pub(crate) fn require_positions(&self) -> Result<()> {
        match self {
            Self::Range(range) if usize::try_from(range.count()).is_err() => Err(
                Error::unsupported("in the browser, this use of a range of 2**32 numbers or more"),
            ),
            _ => Ok(()),
        }
    }

    /// The position that `index` means in a sequence. `use_` words the error, as in "assignment ".
    fn position(&self, index: &Value, use_: &str) -> Result<usize> {
        let kind = match self {
            Self::Str(_) => "string",
            Self::Range(_) => "range object",
            _ => self.type_name(),
        };
        let found = index.type_name();
        match (index.as_int(), index, self) {
            (Some(index), ..) => {
                let length = self.length().unwrap_or(0);
                wrap(index, length).ok_or_else(|| out_of_range(kind, use_, index, length))
            }
            (_, Value::Big(_), _) => Err(Error::index_error(
                "cannot fit 'int' into an index-sized integer",
            )),
            (.., Self::Str(_)) => Err(Error::type_error(format!(
                "string indices must be integers, not '{found}'"
            ))),
            (.., Self::Deque(_)) => Err(Error::type_error(format!(
                "sequence index must be integer, not '{found}'"
            ))),
            _ => Err(Error::type_error(format!(
                "{} indices must be integers or slices, not {found}",
                self.type_name()
            ))),
        }
    }
}

impl Interpreter {
    /// `object[index]`
    #[inline]
    pub fn item(&mut self, object: &Value, index: &Value) -> Result<Value> {
        if let Value::Int(position @ 0..) = *index
            && let Some(item) = object.item_at(width::position(position))
        {
            return Ok(item);
        }
        self.any_item(object, index)
    }

    fn any_item(&mut self, object: &Value, index: &Value) -> Result<Value> {
        if let (Value::Range(range), Some(index)) = (object, index.as_int()) {
            return (range.get(index).map(Value::Int))
                .ok_or_else(|| Error::index_error("range object index out of range"));
        }
        object.require_positions()?;
        match (object, index) {
            (Value::Dict(dict), _) => self.dict_item(dict, index),
            (_, Value::Slice(slice)) if let Some(dtype) = object.array_dtype() => {
                let items = selected(slice.positions(object.length().unwrap_or(0))?);
                let items = items.filter_map(|position| object.item_at(position));
                Ok(Value::array(dtype, items.collect()))
            }
            (Value::Wrapped(_), _) if let Some((role, inner)) = object.as_pandas() => {
                self.pandas_item(object, role, inner, index)
            }
            (
                Value::List(_) | Value::Tuple(_) | Value::Str(_) | Value::Bytes(_),
                Value::Slice(slice),
            ) => {
                let part = cut(object, slice.positions(object.length().unwrap_or(0))?);
                self.count_copy(part.length().unwrap_or(0));
                Ok(part)
            }
            (Value::Range(range), Value::Slice(slice)) => cut_range(range, slice),
            (_, Value::Tuple(path)) if object.array_dtype().is_some() => {
                crate::builtins::numpy::item(self, object, path)
            }
            _ if object.array_dtype().and(index.array_dtype()).is_some() => {
                crate::builtins::numpy::item(self, object, slice::from_ref(index))
            }
            (
                Value::List(_)
                | Value::Tuple(_)
                | Value::Str(_)
                | Value::Bytes(_)
                | Value::Deque(_)
                | Value::Range(_),
                _,
            ) => {
                let position = object.position(index, "")?;
                Ok(object.item_at(position).unwrap_or_default())
            }
            _ if object.as_packed_row().is_some() => {
                Ok((object.item_at(object.position(index, "")?)).unwrap_or_default())
            }
            // A type alias, such as `Grid = List[List[int]]`.
            (Value::Builtin(builtin), _) if is_generic(builtin.name) => Ok(object.clone()),
            _ => (self.call_special(object, "__getitem__", slice::from_ref(index))?)
                .ok_or_else(|| lacks(object, "is not subscriptable")),
        }
    }

    fn pandas_item(
        &mut self,
        object: &Value,
        role: Pandas,
        inner: &Value,
        index: &Value,
    ) -> Result<Value> {
        match (role, index) {
            (Pandas::Cells, Value::Tuple(pair)) if pair.len() == 2 => {
                let column = self.item(inner, &pair[1])?;
                self.item(&column, &pair[0])
            }
            (Pandas::Frame { .. } | Pandas::Cells, _) => {
                let column = index.as_str().and_then(|name| object.pandas_column(name));
                column.ok_or_else(|| self.key_error(index))
            }
            (Pandas::Positions, _) | (_, Value::Int(0..)) => self.item(inner, index),
            _ => Err(self.key_error(index)),
        }
    }

    fn dict_item(&mut self, dict: &Rc<Dict>, key: &Value) -> Result<Value> {
        if let Some(value) = dict.borrow().table.get(key)? {
            return Ok(value.clone());
        }
        let kind = dict.borrow().kind.clone();
        match kind {
            DictKind::Counter => Ok(Value::Int(0)),
            DictKind::Default(factory) if !matches!(factory, Value::None) => {
                let value = self.call(&factory, &[])?;
                dict.borrow_mut().table.insert(key.clone(), value.clone())?;
                Ok(value)
            }
            _ => Err(self.key_error(key)),
        }
    }

    /// `object[index] = value`
    #[inline]
    pub fn set_item(&mut self, object: &Value, index: &Value, value: Value) -> Result<()> {
        if let (Value::List(list), &Value::Int(index)) = (object, index)
            && object.array_dtype().is_none()
        {
            let mut items = list.borrow_mut();
            if let Some(position) = wrap(index, items.len()) {
                items[position] = value;
                return Ok(());
            }
        }
        self.set_any_item(object, index, value)
    }

    fn set_any_item(&mut self, object: &Value, index: &Value, value: Value) -> Result<()> {
        match (object, index) {
            (Value::Dict(dict), _) => drop(dict.borrow_mut().table.insert(index.clone(), value)?),
            (Value::List(list), Value::Slice(slice)) => self.set_slice(list, slice, &value)?,
            (Value::List(list), _) => {
                let position = object.position(index, "assignment ")?;
                let value = match object.array_dtype() {
                    Some(_) => crate::builtins::numpy::to_float64(self, &value)?,
                    None => value,
                };
                list.borrow_mut()[position] = value;
            }
            (Value::Deque(deque), _) => {
                let position = object.position(index, "")?;
                deque.borrow_mut().items[position] = value;
            }
            _ => {
                self.call_special(object, "__setitem__", &[index.clone(), value])?
                    .ok_or_else(|| lacks(object, "does not support item assignment"))?;
            }
        }
        Ok(())
    }

    fn set_slice(&mut self, list: &List, slice: &Slice, value: &Value) -> Result<()> {
        if !value.is_iterable() {
            return Err(Error::type_error("can only assign an iterable"));
        }
        let new = self.collect(value)?;
        let mut items = list.borrow_mut();
        let positions = slice.positions(items.len())?;
        if positions.step == 1 {
            let start = positions.start as usize;
            items.splice(start..start + positions.len(), new);
        } else if new.len() == positions.len() {
            (selected(positions).zip(new)).for_each(|(position, item)| items[position] = item);
        } else {
            return Err(Error::value_error(format!(
                "attempt to assign sequence of size {} to extended slice of size {}",
                new.len(),
                positions.len()
            )));
        }
        Ok(())
    }

    /// `del object[index]`
    pub fn delete_item(&mut self, object: &Value, index: &Value) -> Result<()> {
        match (object, index) {
            (Value::Dict(dict), _) => {
                let removed = dict.borrow_mut().table.remove(index)?;
                if removed.is_none() && !matches!(dict.borrow().kind, DictKind::Counter) {
                    return Err(self.key_error(index));
                }
            }
            (Value::List(list), Value::Slice(slice)) => {
                let mut items = list.borrow_mut();
                let positions = slice.positions(items.len())?;
                let mut position = -1;
                items.retain(|_| {
                    position += 1;
                    !positions.contains(position)
                });
            }
            (Value::List(list), _) => {
                let position = object.position(index, "assignment ")?;
                list.borrow_mut().remove(position);
            }
            (Value::Deque(deque), _) => {
                let position = object.position(index, "")?;
                let mut queue = deque.borrow_mut();
                queue.items.remove(position);
                queue.moves += 1;
            }
            _ => {
                self.call_special(object, "__delitem__", slice::from_ref(index))?
                    .ok_or_else(|| lacks(object, "doesn't support item deletion"))?;
            }
        }
        Ok(())
    }
}

fn cut(sequence: &Value, positions: Positions) -> Value {
    let items = selected(positions).filter_map(|position| sequence.item_at(position));
    let start = positions.start as usize;
    match sequence {
        Value::Str(text) if text.is_ascii() && positions.step == 1 => {
            Value::Str(Rc::new(text.ascii_part(start..start + positions.len())))
        }
        Value::Str(text) => {
            String::from_iter(selected(positions).map(|at| text.char_at(at))).into()
        }
        Value::Bytes(text) => match cut(&Value::Str(Rc::clone(text)), positions) {
            Value::Str(part) => Value::Bytes(part),
            other => other,
        },
        Value::List(list) if positions.step == 1 => {
            Value::list(list.borrow()[start..start + positions.len()].to_vec())
        }
        Value::List(_) => Value::list(items.collect()),
        _ => Value::tuple(items),
    }
}

fn cut_range(range: &Range, slice: &Slice) -> Result<Value> {
    let too_wide = || Error::unsupported("a range beyond 64 bits");
    i64::try_from(range.len()).map_err(|_| too_wide())?;
    let positions = slice.positions(range.len())?;
    let item = |position: i64| position.checked_mul(range.step)?.checked_add(range.start);
    Ok(Value::from(Range {
        start: item(positions.start).ok_or_else(too_wide)?,
        stop: item(positions.stop).ok_or_else(too_wide)?,
        step: (range.step.checked_mul(positions.step)).ok_or_else(too_wide)?,
    }))
}

fn is_generic(name: &str) -> bool {
    let containers = [
        "list",
        "tuple",
        "dict",
        "set",
        "frozenset",
        "deque",
        "defaultdict",
    ];
    name.starts_with(char::is_uppercase) || containers.contains(&name)
}

fn lacks(object: &Value, ability: &str) -> Error {
    Error::type_error(format!("'{}' object {ability}", object.type_name()))
}
