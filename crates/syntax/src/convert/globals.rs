//! What the texts of one module share.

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
}

impl Globals {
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
    pub(super) fn bind(&mut self, name: &Name) -> bool {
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
