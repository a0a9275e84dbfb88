//! Keeps the tags of the values that are put into lists and dicts.

use rustc_hash::FxHashMap;
use subproblem_interpreter::Value;
use subproblem_syntax::Span;

use super::Tracer;
use super::term::{Kind, Tagged};

/// A container, which is kept alive, and the tags of its items by the hashes of their indexes.
pub type Container = (Value, FxHashMap<u64, Tagged>);

/// The address of a container, and the hash of an index into it.
pub fn cell(container: &Value, index: &Value) -> Option<(usize, u64)> {
    let hash = match (container, index.as_int()) {
        (Value::List(_), Some(at @ ..0)) => Value::Int(at + container.length()? as i64).key_hash(),
        _ => index.key_hash(),
    };
    Some((container.address()?, hash.ok()?))
}

impl Tracer {
    /// Starts to keep the tags of what is put into a container.
    pub(super) fn watch_container(&self, container: &Value) {
        let entry = || (container.clone(), FxHashMap::default());
        if let Some(address) = container.address() {
            self.activation()
                .stored
                .entry(address)
                .or_insert_with(entry);
        }
    }

    pub(super) fn holds_tags(&self, container: &Value) -> bool {
        let stored = &self.activation().stored;
        (container.address()).is_some_and(|address| stored.contains_key(&address))
            || (self.ledger.borrow().as_ref()).is_some_and(|ledger| ledger.holds(container))
    }

    pub(super) fn store(&self, container: &Value, index: &Value, value: Tagged) {
        if self.write_cell(container, index, &value).is_some() {
            return;
        }
        if value.term.is_some() {
            self.watch_container(container);
        }
        let Some(cell) = cell(container, index).filter(|_| self.holds_tags(container)) else {
            return;
        };
        let mut activation = self.activation();
        if let (Some(&Kind::Call(call)), Value::Dict(_)) =
            (activation.terms.kind(&value), container)
            && !self.watches_tables()
        {
            let state = activation.terms.calls[call as usize];
            self.remembered
                .borrow_mut()
                .insert(cell, (container.clone(), state));
        }
        if let Some((_, items)) = activation.stored.get_mut(&cell.0) {
            items.insert(cell.1, value);
        }
    }

    /// The tag of a value that was read from a container. Reading another state's result from a
    /// memo stands for a call of that state.
    pub(super) fn load(
        &self,
        container: &Value,
        index: &Value,
        value: &Value,
        span: Span,
    ) -> Option<Tagged> {
        if let Some(cell) = self.read_cell(container, index, value, span) {
            return Some(cell);
        }
        let (mut activation, remembered) = (self.activation(), self.remembered.borrow());
        if activation.stored.is_empty() && remembered.is_empty() {
            return None;
        }
        let cell = cell(container, index)?;
        let items = activation.stored.get(&cell.0);
        if let Some(stored) = items.and_then(|(_, items)| items.get(&cell.1)) {
            return Some(stored.clone()).filter(|stored| stored.value.is(value));
        }
        let state = remembered.get(&cell)?.1;
        let is_current = self.recorder.borrow().node(state).value.is(value);
        is_current.then(|| activation.terms.call(state, value.clone(), span))
    }
}
