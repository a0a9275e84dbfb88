//! What the texts of one module share.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{FunctionId, GlobalId, Name};

#[derive(Clone, Debug, Default)]
pub(crate) struct Globals {
    names: Vec<Name>,
    ids: FxHashMap<Name, GlobalId>,
    interned: FxHashSet<Name>,
    /// The globals that some text binds.
    bound: FxHashSet<Name>,
    /// The builtins whose meaning is built into some tree.
    assumed: FxHashSet<Name>,
    functions: u32,
    /// Whether some text uses `id`, or `is` between two values that may be tuples.
    pub(crate) compares_identity: bool,
    /// The keywords in the calls of all texts. `None` stands for those that a `**` may spread.
    pub(crate) keywords: FxHashSet<Option<Name>>,
}

/// The globals of a file that is waiting for another to be imported.
#[derive(Debug)]
pub struct Namespace {
    ids: FxHashMap<Name, GlobalId>,
    bound: FxHashSet<Name>,
    assumed: FxHashSet<Name>,
    mentioned: FxHashSet<Name>,
}

impl Namespace {
    /// Whether any text so far had this name, as a variable or an attribute, when it was left.
    pub fn was_mentioned(&self, name: &str) -> bool {
        self.mentioned.contains(name)
    }
}

impl Globals {
    pub(crate) fn enter_namespace(&mut self) -> Namespace {
        Namespace {
            ids: mem::take(&mut self.ids),
            bound: mem::take(&mut self.bound),
            assumed: mem::take(&mut self.assumed),
            mentioned: self.interned.clone(),
        }
    }

    pub(crate) fn leave_namespace(&mut self, outer: Namespace) {
        (self.ids, self.bound, self.assumed) = (outer.ids, outer.bound, outer.assumed);
    }

    pub(crate) fn namespace(&self) -> Vec<(Name, GlobalId, bool)> {
        let globals = self
            .ids
            .iter()
            .map(|(name, &id)| (name.clone(), id, self.bound.contains(name)));
        let mut globals: Vec<_> = globals.collect();
        globals.sort_by_key(|&(_, id, _)| id);
        globals
    }

    pub(crate) fn names(&self) -> &[Name] {
        &self.names
    }

    pub(crate) fn get(&self, name: &str) -> Option<GlobalId> {
        self.ids.get(name).copied()
    }

    pub(crate) fn declare(&mut self, name: &str) -> GlobalId {
        self.get(name).unwrap_or_else(|| {
            let (name, id) = (self.intern(name), GlobalId(self.names.len() as u32));
            self.names.push(name.clone());
            self.ids.insert(name, id);
            id
        })
    }

    pub(crate) fn start_namespace(&mut self) {
        self.ids.clear();
    }

    pub(super) fn intern(&mut self, name: &str) -> Name {
        self.interned.get(name).cloned().unwrap_or_else(|| {
            let name = Name::from(name);
            self.interned.insert(name.clone());
            name
        })
    }

    /// Notes a binding. Fails if an earlier text relies on the builtin of that name.
    pub(crate) fn bind(&mut self, name: &Name) -> bool {
        self.bound.insert(name.clone());
        !self.assumed.contains(name)
    }

    /// Whether the name is still the builtin's; if so, it must stay so.
    pub(super) fn assume_builtin(&mut self, name: &Name) -> bool {
        let unbound = !self.bound.contains(name);
        if unbound {
            self.assumed.insert(name.clone());
        }
        unbound
    }

    pub(super) fn with_bindings_of(mut self, other: Self) -> Self {
        self.bound = other.bound;
        self
    }

    pub(super) fn next_function(&mut self) -> FunctionId {
        self.functions += 1;
        FunctionId(self.functions - 1)
    }
}
