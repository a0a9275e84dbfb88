//! A program for the engine: the text of some functions, and the data that they read.

use std::rc::Rc;
use std::sync::Arc;

use pyo3::prelude::*;
use subproblem_interpreter::{
    self as vm, Dialect, Function, Instance, Interpreter, Memoisation, NumPyTypes, SharedBytes,
    Summation, Value, builtins,
};

use crate::datum::{Datum, Import, Reader, global, longest_dot};

/// What messages call the text.
pub const FILE: &str = "<cached>";

type Named<'py> = Vec<(String, Bound<'py, PyAny>)>;

/// A program and its data, copied out of CPython.
#[pyclass(frozen, module = "subproblem._native")]
pub struct Script(pub Arc<Parts>);

pub struct Parts {
    pub text: String,
    pub dialect: Dialect,
    /// Whether a list or an array is among the arguments.
    pub takes_lists: bool,
    /// Which of NumPy's numbers must bear their types for a state to be traced.
    pub traced_types: NumPyTypes,
    /// The globals that hold its functions.
    pub functions: Arc<[String]>,
    /// The bytes of its arrays.
    pub arrays: Arc<[Arc<SharedBytes>]>,
    globals: Vec<(String, Datum)>,
    instances: Vec<Record>,
}

/// An instance, which is kept in a global of its own.
struct Record {
    name: String,
    class: String,
    attributes: Vec<(String, Datum)>,
}

/// What a script is made from.
#[derive(FromPyObject)]
struct Program<'py> {
    text: String,
    function_names: Vec<String>,
    variables: Named<'py>,
    /// The name of each one's global, the name of its class, and its attributes.
    instances: Vec<(String, String, Named<'py>)>,
    has_numpy: bool,
    takes_lists: bool,
    is_close: bool,
    is_contiguous: bool,
}

#[pymethods]
impl Script {
    #[new]
    fn new<'py>(program: &Bound<'py, PyAny>) -> PyResult<Self> {
        let (parts, mut reader): (Program<'py>, _) = (program.extract()?, Reader::new(program)?);
        let mut read = |named: Named<'py>| -> PyResult<Vec<_>> {
            let read = |(name, value)| Ok((name, reader.read(&value)?));
            named.into_iter().map(read).collect()
        };
        let globals = read(parts.variables)?;
        let instances = (parts.instances.into_iter()).map(|(name, class, attributes)| {
            Ok(Record {
                name,
                class,
                attributes: read(attributes)?,
            })
        });
        let summation = match program.py().version_info() {
            version if version >= (3, 14) => Summation::CompensatedWithInts,
            version if version >= (3, 12) => Summation::Compensated,
            _ => Summation::Plain,
        };
        let instances = instances.collect::<PyResult<_>>()?;
        // Only a sum of Python's own floats is compensated.
        let may_compensate = summation != Summation::Plain && parts.text.contains("sum");
        // Trying the BLAS takes some milliseconds.
        let text = parts.text.replace("@cache", "");
        let may_multiply = ["dot", "norm", "@"].iter().any(|word| text.contains(word));
        let longest_dot = (parts.has_numpy && may_multiply).then(|| longest_dot(program.py()));
        Ok(Self(Arc::new(Parts {
            instances,
            traced_types: match parts.has_numpy && (reader.has_singles || may_compensate) {
                true => NumPyTypes::Floats,
                false => NumPyTypes::None,
            },
            text: parts.text,
            dialect: Dialect {
                summation,
                lists_are_keys: true,
                has_numpy: parts.has_numpy,
                numpy_types: NumPyTypes::All,
                is_close: parts.is_close,
                longest_dot: longest_dot.transpose()?.unwrap_or(0),
                is_contiguous: parts.is_contiguous,
            },
            takes_lists: parts.takes_lists,
            functions: parts.function_names.into(),
            arrays: reader.arrays.into(),
            globals,
        })))
    }
}

impl Parts {
    /// Gives the data to an interpreter that has run the text. Twins get their numbers in the order
    /// in which they were read.
    pub fn install(&self, import: &mut Import<'_>) -> vm::Result<()> {
        // Instances may refer to each other, so all exist before any has attributes.
        let mut made = Vec::with_capacity(self.instances.len());
        for record in &self.instances {
            let Value::Class(class) = global(import.vm, &record.class)? else {
                return Err(vm::Error::unsupported("an instance with no class"));
            };
            let instance = Rc::new(Instance::new(class));
            (import.vm).set_global(&record.name, Value::Instance(Rc::clone(&instance)));
            made.push(instance);
        }
        for (name, datum) in &self.globals {
            let value = import.value(datum)?;
            import.vm.set_global(name, value);
        }
        for (record, instance) in self.instances.iter().zip(made) {
            for (name, datum) in &record.attributes {
                let value = import.value(datum)?;
                let mut attributes = instance.attributes.borrow_mut();
                attributes.set(&name.as_str().into(), value);
            }
        }
        Ok(())
    }

    /// The interpreter's `cache` refuses a list, as CPython's does. This puts each cached function
    /// under the memo of a plain recursion instead, which takes one.
    pub fn accept_lists(&self, vm: &mut Interpreter) -> vm::Result<()> {
        for (name, cached) in self.functions.iter().zip(functions(vm, &self.functions)?) {
            if cached.memoisation() != Memoisation::Cache {
                continue;
            }
            let memoised = Value::Function(Rc::new(cached.memoised_invisibly()));
            vm.set_global(name, memoised.clone());
            for record in &self.instances {
                if let Value::Class(class) = global(vm, &record.class)? {
                    let old = class.attributes.borrow().clone();
                    let is_it = |method: &Value| method.is(&Value::Function(Rc::clone(&cached)));
                    for (name, _) in old.iter().filter(|(_, method)| is_it(method)) {
                        class.attributes.borrow_mut().set(name, memoised.clone());
                    }
                }
            }
        }
        Ok(())
    }
}

pub fn functions(vm: &mut Interpreter, names: &[String]) -> vm::Result<Vec<Rc<Function>>> {
    names.iter().map(|name| function(vm, name)).collect()
}

pub fn function(vm: &mut Interpreter, name: &str) -> vm::Result<Rc<Function>> {
    match global(vm, name)? {
        Value::Function(function) => Ok(function),
        _ => Err(vm::Error::unsupported(format!("calling `{name}`"))),
    }
}

/// Whether the engine has this member of this module of the standard library.
#[pyfunction]
pub fn knows(module: &str, name: &str) -> bool {
    match module {
        "builtins" => Interpreter::has_builtin(name),
        _ => builtins::import(module).is_ok_and(|module| module.member(name).is_some()),
    }
}
