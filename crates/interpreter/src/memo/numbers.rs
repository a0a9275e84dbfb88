//! Numbers that differ and yet are one key: `1`, `True` and `1.0`, or `0.0` and `-0.0`.

use std::mem::discriminant;
use std::rc::Rc;

use super::Recurrence;
use crate::{Args, Function, Interpreter, Result, Value};

/// For each parameter's slot, one number of each type that has been passed in it.
#[derive(Default)]
pub(super) struct Numbers(Vec<(usize, Value)>);

impl Numbers {
    /// Notes a root's numbers, and says whether any parameter has now had two types of them.
    pub(super) fn note(&mut self, slots: &[Value]) -> bool {
        let mut is_mixed = false;
        for (slot, value) in slots.iter().enumerate() {
            if matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_)) {
                let known = || self.0.iter().filter(|it| it.0 == slot);
                let is_alike = |it: &(usize, Value)| discriminant(&it.1) == discriminant(value);
                is_mixed |= !known().all(is_alike);
                if !known().any(is_alike) {
                    self.0.push((slot, value.clone()));
                }
            }
            // The types inside tuples are not followed, so any of them may have been met before.
            is_mixed |= matches!(value, Value::Tuple(items) if items.iter().any(may_equal_an_int));
        }
        is_mixed
    }
}

impl Interpreter {
    /// `-0.0` shares an entry with `0.0`, so a cache that meets it is kept exact and interpreted.
    #[inline]
    pub(super) fn note_minus_zero(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        args: Args<'_>,
    ) -> Result<()> {
        let mut values = args.iter().chain(args.keywords.iter().map(|it| &it.1));
        if !it.is_visible() || !values.any(has_minus_zero) {
            return Ok(());
        }
        it.state.borrow_mut().has_minus_zero = true;
        self.settle(function, it)
    }
}

#[inline]
fn has_minus_zero(value: &Value) -> bool {
    match value {
        Value::Float(number) => *number == 0.0 && number.is_sign_negative(),
        Value::Tuple(items) => crate::deep(|| items.iter().any(has_minus_zero)),
        _ => false,
    }
}

fn may_equal_an_int(value: &Value) -> bool {
    matches!(value, Value::Bool(_) | Value::Float(_) | Value::Tuple(_))
}

impl Function {
    /// Notes that compiled code may call this function with numbers of these types.
    pub fn note_passed(&self, slots: &[Value]) {
        if let Some(it) = &self.recurrence {
            it.state.borrow_mut().offering.numbers.note(slots);
        }
    }

    /// For each parameter's slot, one number of each type that roots or compiled code have passed in
    /// it. A cache may hold an entry for one that an equal number of another type would find.
    pub fn numbers_passed(&self) -> Vec<(usize, Value)> {
        let cache = self.recurrence.as_ref().filter(|it| it.is_visible());
        cache.map_or(Vec::new(), |it| {
            it.state.borrow().offering.numbers.0.clone()
        })
    }
}
