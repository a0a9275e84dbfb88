//! Plain data on its way between CPython and the engine, which run on different threads.

use dashu_int::IBig;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PyRange, PyRangeMethods, PySet, PyString,
    PyTuple,
};
use pyo3::{IntoPyObjectExt, intern};
use subproblem_interpreter::{self as vm, DictKind, Interpreter, Range, Table, Value};

/// Keeps the recursions here, and the dropping of a datum, within a small stack.
const DEEPEST: usize = 200;

/// The most items that are copied. A list that appears in many places counts in each.
const MOST_ITEMS: usize = 1 << 26;

pub enum Datum {
    None,
    Bool(bool),
    Int(i64),
    Big(Box<IBig>),
    Float(f64),
    Str(Box<str>),
    Range(Box<Range>),
    Tuple(Vec<Datum>),
    List(Vec<Datum>),
    /// Lists of nothing but small ints, or floats, which are the commonest large data.
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    Set(Vec<Datum>),
    FrozenSet(Vec<Datum>),
    Dict(Vec<(Datum, Datum)>),
    Counter(Vec<(Datum, Datum)>),
    /// A global of the program, which is how data refers to a function or an instance.
    Global(Box<str>),
}

/// Copies data out of CPython.
pub struct Reader<'a, 'py> {
    /// Gives the name of the global that stands for any other object, or else a list or `None`.
    translate: &'a Bound<'py, PyAny>,
    items: usize,
}

impl<'a, 'py> Reader<'a, 'py> {
    pub fn new(translate: &'a Bound<'py, PyAny>) -> Self {
        Self {
            translate,
            items: 0,
        }
    }

    pub fn read(&mut self, value: &Bound<'py, PyAny>) -> PyResult<Datum> {
        self.datum(value, 0)
    }

    fn datum(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<Datum> {
        self.items += 1;
        if depth > DEEPEST || self.items > MOST_ITEMS {
            return Err(PyValueError::new_err("it is too large or too deep"));
        }
        Ok(if value.is_exact_instance_of::<PyInt>() {
            integer(value)?
        } else if let Ok(truth) = value.cast_exact::<PyBool>() {
            Datum::Bool(truth.is_true())
        } else if let Ok(number) = value.cast_exact::<PyFloat>() {
            Datum::Float(number.value())
        } else if let Ok(text) = value.cast_exact::<PyString>() {
            Datum::Str(text.to_str()?.into())
        } else if value.is_none() {
            Datum::None
        } else if let Ok(list) = value.cast::<PyList>() {
            self.list(list, depth)?
        } else if value.is_instance_of::<PyTuple>() {
            Datum::Tuple(self.items(value, depth)?)
        } else if value.is_instance_of::<PyFrozenSet>() {
            // A snapshot's copy of a `set` is a `frozenset` with no hash.
            match value.getattr(intern!(value.py(), "__hash__"))?.is_none() {
                true => Datum::Set(self.items(value, depth)?),
                false => Datum::FrozenSet(self.items(value, depth)?),
            }
        } else if let Ok(dict) = value.cast::<PyDict>() {
            self.mapping(dict, depth)?
        } else if let Ok(range) = value.cast::<PyRange>() {
            Datum::Range(Box::new(Range {
                start: range.start()? as i64,
                stop: range.stop()? as i64,
                step: range.step()? as i64,
            }))
        } else {
            let translated = self.translate.call1((value,))?;
            match translated.cast::<PyString>() {
                Ok(name) => Datum::Global(name.to_str()?.into()),
                Err(_) => self.datum(&translated, depth + 1)?,
            }
        })
    }

    fn items(&mut self, container: &Bound<'py, PyAny>, depth: usize) -> PyResult<Vec<Datum>> {
        let items = container.try_iter()?;
        items.map(|item| self.datum(&item?, depth + 1)).collect()
    }

    fn list(&mut self, list: &Bound<'py, PyList>, depth: usize) -> PyResult<Datum> {
        let small = |item: Bound<'_, PyAny>| item.cast_exact::<PyInt>().ok()?.extract().ok();
        let float = |item: Bound<'_, PyAny>| Some(item.cast_exact::<PyFloat>().ok()?.value());
        let numbers = if let Some(ints) = list.iter().map(small).collect() {
            Datum::Ints(ints)
        } else if let Some(floats) = list.iter().map(float).collect() {
            Datum::Floats(floats)
        } else {
            return Ok(Datum::List(self.items(list, depth)?));
        };
        self.items += list.len();
        Ok(numbers)
    }

    /// The one subclass of `dict` that a snapshot holds is `Counter`.
    fn mapping(&mut self, dict: &Bound<'py, PyDict>, depth: usize) -> PyResult<Datum> {
        let mut entries = Vec::with_capacity(dict.len());
        for (key, value) in dict {
            entries.push((self.datum(&key, depth + 1)?, self.datum(&value, depth + 1)?));
        }
        Ok(match dict.is_exact_instance_of::<PyDict>() {
            true => Datum::Dict(entries),
            false => Datum::Counter(entries),
        })
    }
}

/// The types of a list's items. It is ten times as fast as `set(map(type, items))`.
#[pyfunction]
pub fn types_in<'py>(items: &Bound<'py, PyList>) -> PyResult<Bound<'py, PySet>> {
    let (types, mut last) = (PySet::empty(items.py())?, std::ptr::null_mut());
    for item in items {
        if std::mem::replace(&mut last, item.get_type_ptr()) != last {
            types.add(item.get_type())?;
        }
    }
    Ok(types)
}

/// Large integers travel in hexadecimal, which is linear and has no limit on digits.
fn integer(value: &Bound<'_, PyAny>) -> PyResult<Datum> {
    if let Ok(small) = value.extract() {
        return Ok(Datum::Int(small));
    }
    let digits = value.call_method1(intern!(value.py(), "__format__"), ("x",))?;
    let big = IBig::from_str_radix(digits.extract()?, 16);
    let big = big.map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(Datum::Big(Box::new(big)))
}

impl Datum {
    /// The same data in the engine.
    pub fn to_value(&self, vm: &mut Interpreter) -> vm::Result<Value> {
        Ok(match self {
            Self::None => Value::None,
            Self::Bool(truth) => (*truth).into(),
            Self::Int(number) => (*number).into(),
            Self::Big(number) => IBig::clone(number).into(),
            Self::Float(number) => (*number).into(),
            Self::Str(text) => (**text).into(),
            Self::Range(range) => (**range).into(),
            Self::Tuple(items) => Value::tuple(values(items, vm)?),
            Self::List(items) => Value::list(values(items, vm)?),
            Self::Ints(numbers) => Value::list(numbers.iter().copied().map(Value::Int).collect()),
            Self::Floats(numbers) => {
                Value::list(numbers.iter().copied().map(Value::Float).collect())
            }
            Self::Set(items) => Value::set(members(items, vm)?),
            Self::FrozenSet(items) => Value::frozenset(members(items, vm)?),
            Self::Dict(entries) => Value::dict(table(entries, vm)?),
            Self::Counter(entries) => Value::dict_of_kind(table(entries, vm)?, DictKind::Counter),
            Self::Global(name) => global(vm, name)?,
        })
    }

    /// A result of the engine's, which must be immutable.
    pub fn of_result(value: &Value, depth: usize) -> vm::Result<Self> {
        Ok(match value {
            Value::None => Self::None,
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Int(number) => Self::Int(*number),
            Value::Big(number) => Self::Big(Box::new(IBig::clone(number))),
            Value::Float(number) => Self::Float(*number),
            Value::Str(text) => Self::Str(text.as_str().into()),
            Value::Tuple(items) if depth < DEEPEST => {
                let items = items.iter().map(|item| Self::of_result(item, depth + 1));
                Self::Tuple(items.collect::<vm::Result<_>>()?)
            }
            Value::Tuple(_) => return Err(vm::Error::unsupported("so deeply nested a result")),
            _ => {
                let kind = value.type_name();
                return Err(vm::Error::unsupported(format!("returning a {kind}")));
            }
        })
    }

    /// A result, in CPython.
    pub fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Self::None => py.None().into_bound_py_any(py),
            Self::Bool(truth) => truth.into_bound_py_any(py),
            Self::Int(number) => number.into_bound_py_any(py),
            Self::Big(number) => py
                .get_type::<PyInt>()
                .call1((format!("{:x}", **number), 16)),
            Self::Float(number) => number.into_bound_py_any(py),
            Self::Str(text) => (**text).into_bound_py_any(py),
            Self::Tuple(items) => {
                let items = items.iter().map(|item| item.to_python(py));
                PyTuple::new(py, items.collect::<PyResult<Vec<_>>>()?).map(Bound::into_any)
            }
            _ => Err(PyTypeError::new_err("a result must be immutable")),
        }
    }
}

pub fn global(vm: &mut Interpreter, name: &str) -> vm::Result<Value> {
    let missing = || vm::Error::unsupported(format!("the name `{name}`"));
    vm.global(name).ok_or_else(missing)
}

pub fn values(items: &[Datum], vm: &mut Interpreter) -> vm::Result<Vec<Value>> {
    items.iter().map(|item| item.to_value(vm)).collect()
}

fn members(items: &[Datum], vm: &mut Interpreter) -> vm::Result<Table<()>> {
    let mut table = Table::default();
    for item in values(items, vm)? {
        table.insert(item, ())?;
    }
    Ok(table)
}

fn table(entries: &[(Datum, Datum)], vm: &mut Interpreter) -> vm::Result<Table<Value>> {
    let mut table = Table::default();
    for (key, value) in entries {
        table.insert(key.to_value(vm)?, value.to_value(vm)?)?;
    }
    Ok(table)
}
