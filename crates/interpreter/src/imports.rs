//! `import`, of the standard library and of the program's other files.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_syntax::{Name, Namespace};

use crate::function::Binding;
use crate::{Error, Function, Interpreter, Result, Value, Wrapped, Wrapper, builtins};

/// Given the name of a module, gives the name and the text of its file, if there is one, or why
/// that can't be read.
pub type Finder = dyn Fn(&str) -> Option<Result<(String, String), String>> + Send + Sync;

#[derive(Default)]
pub(crate) struct Imports {
    finder: Option<Arc<Finder>>,
    /// Each file that has been imported. There is no module while its top level runs.
    loaded: FxHashMap<Name, Option<Value>>,
}

/// The globals of an imported file.
pub struct Exports {
    pub(crate) name: Name,
    variables: Vec<(Name, Binding)>,
}

impl Exports {
    pub(crate) fn variable(&self, name: &str) -> Option<&Binding> {
        let found = self.variables.iter().find(|(known, _)| &**known == name);
        found.map(|(_, binding)| binding)
    }

    pub(crate) fn get(&self, name: &str) -> Option<Value> {
        self.variable(name)?.borrow().clone()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let bound = self
            .variables
            .iter()
            .filter(|(_, value)| value.borrow().is_some());
        bound.map(|(name, _)| &**name)
    }
}

impl Value {
    /// The globals of the file that this module was imported from, if it was.
    pub(crate) fn exports(&self) -> Option<&Exports> {
        match self {
            Self::Wrapped(wrapped) => match &wrapped.wrapper {
                Wrapper::Module(exports) => Some(exports),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Interpreter {
    /// Lets the program import the files that `finder` gives.
    pub fn set_finder(&mut self, finder: Arc<Finder>) {
        self.imports.finder = Some(finder);
    }

    /// The module of this name. A file does not hide one that is implemented here.
    pub(crate) fn import(&mut self, name: &Name) -> Result<Value> {
        if let Some(module) = self.imports.loaded.get(name) {
            // A function that gets a module in this way reads data that nothing watches for it.
            self.world.borrow_mut();
            let circular = || Error::unsupported(format!("the circular import of `{name}`"));
            return module.clone().ok_or_else(circular);
        }
        let standard = builtins::import(name);
        let is_implemented = standard
            .as_ref()
            .is_ok_and(|module| module.names().next().is_some());
        let finder = self.imports.finder.as_ref().filter(|_| !is_implemented);
        let Some(found) = finder.and_then(|find| find(name)) else {
            return standard.map(Value::Module);
        };
        let (file, text) = found
            .map_err(|why| Error::unsupported(format!("this import of `{name}`")).advising(why))?;
        self.world.borrow_mut();
        self.imports.loaded.insert(name.clone(), None);
        let outer = self.module.enter_namespace();
        let module = self.nested(|vm| vm.run_module(name, &file, &text, &outer));
        self.module.leave_namespace(outer);
        match &module {
            Ok(module) => self
                .imports
                .loaded
                .insert(name.clone(), Some(module.clone())),
            Err(_) => self.imports.loaded.remove(name),
        };
        module
    }

    /// `from module import *`
    pub(crate) fn import_all(&mut self, name: &Name) -> Result<()> {
        let module = self.import(name)?;
        let names: Vec<String> = match (&module, module.exports()) {
            (Value::Module(module), _) => module.names().map(String::from).collect(),
            (_, Some(exports)) if let Some(listed) = exports.get("__all__") => {
                let listed = self.collect(&listed)?;
                listed
                    .iter()
                    .map(|name| self.str(name))
                    .collect::<Result<_>>()?
            }
            (_, exports) => (exports.into_iter().flat_map(Exports::names))
                .filter(|name| !name.starts_with('_'))
                .map(String::from)
                .collect(),
        };
        for name in names {
            let value = self.attribute(&module, &name)?;
            let is_new = self
                .builtin(&name)
                .is_none_or(|builtin| !builtin.is(&value));
            if is_new && !self.module.bind_global(&name) {
                return Err(Error::unsupported(format!(
                    "hiding the builtin `{name}` by `import *`"
                )));
            }
            self.set_global(&name, value);
        }
        Ok(())
    }

    /// Runs a file in the present namespace, which must be new.
    fn run_module(
        &mut self,
        name: &Name,
        file: &str,
        text: &str,
        outer: &Namespace,
    ) -> Result<Value> {
        self.set_global("__name__", (**name).into());
        let syntax = self.module.parse_file(file, text)?;
        let code = self.translate(&syntax, |memo| !outer.was_mentioned(memo));
        self.run_bound(
            &Rc::new(Function::new(Rc::clone(&code), Vec::new(), Vec::new())),
            &[],
        )?;
        let mut variables = Vec::new();
        for (name, id, is_bound) in self.module.namespace() {
            if is_bound || self.builtin(&name).is_none() {
                variables.push((name, self.global_binding(id)));
            }
        }
        // Whoever watches what a call can reach finds the variables as this function's captures.
        let captured = variables
            .iter()
            .map(|(_, binding)| Rc::clone(binding))
            .collect();
        let inner = Value::Function(Rc::new(Function::new(code, captured, Vec::new())));
        let name = name.clone();
        let wrapper = Wrapper::Module(Exports { name, variables });
        Ok(Value::Wrapped(Rc::new(Wrapped { wrapper, inner })))
    }
}
