//! Data out of CPython, and back into it.

use std::sync::Arc;

use dashu_int::IBig;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{
    PyBool, PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PyRange, PyRangeMethods, PySet,
    PyString, PyTuple,
};
use pyo3::{IntoPyObjectExt, intern};
use subproblem_interpreter::{Dtype, Pandas, Range, SharedBytes};

use super::{Array, DEEPEST, Datum};

/// The most items that are copied.
const MOST_ITEMS: usize = 1 << 26;

/// A string or a tuple that is longer than this has a twin.
const LONGEST_COPIED: usize = 16;

/// Copies a snapshot's data out of CPython.
pub struct Reader<'py> {
    /// The `Program`. Its `name_of` gives the global for a function, an instance or a class.
    program: Bound<'py, PyAny>,
    /// The objects that have twins, in order, and the number of each by its address.
    twins: Bound<'py, PyList>,
    numbers: Bound<'py, PyDict>,
    items: usize,
    /// Whether it has read a `float32`.
    pub has_singles: bool,
    /// The bytes of each array that it has read.
    pub arrays: Vec<Arc<SharedBytes>>,
}

impl<'py> Reader<'py> {
    pub fn new(program: &Bound<'py, PyAny>) -> PyResult<Self> {
        let py = program.py();
        Ok(Self {
            program: program.clone(),
            twins: program.getattr(intern!(py, "twins"))?.cast_into()?,
            numbers: program.getattr(intern!(py, "twin_numbers"))?.cast_into()?,
            items: 0,
            has_singles: false,
            arrays: Vec::new(),
        })
    }

    pub fn read(&mut self, value: &Bound<'py, PyAny>) -> PyResult<Datum> {
        self.datum(value, 0)
    }

    fn datum(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<Datum> {
        self.items += 1;
        if depth > DEEPEST || self.items > MOST_ITEMS {
            return Err(PyValueError::new_err("it is too large or too deep"));
        }
        if value.is_exact_instance_of::<PyInt>() {
            return integer(value);
        } else if let Ok(truth) = value.cast_exact::<PyBool>() {
            return Ok(Datum::Bool(truth.is_true()));
        } else if let Ok(number) = value.cast_exact::<PyFloat>() {
            return Ok(Datum::Float(number.value()));
        } else if value.is_none() {
            return Ok(Datum::None);
        }
        let is_immutable =
            value.is_exact_instance_of::<PyString>() || value.is_exact_instance_of::<PyTuple>();
        if is_immutable && value.len()? <= LONGEST_COPIED {
            return self.content(value, depth);
        }
        let address = value.as_ptr().addr();
        if let Some(number) = self.numbers.get_item(address)? {
            return Ok(Datum::Twin(number.extract()?));
        }
        let content = self.content(value, depth)?;
        if matches!(content, Datum::NumPy(..)) {
            return Ok(content);
        }
        self.numbers.set_item(address, self.twins.len())?;
        self.twins.append(value)?;
        Ok(Datum::NewTwin(content.into()))
    }

    fn content(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<Datum> {
        let py = value.py();
        Ok(if let Ok(text) = value.cast_exact::<PyString>() {
            Datum::Str(text.to_str()?.into())
        } else if let Ok(list) = value.cast::<PyList>() {
            self.list(list, depth)?
        } else if value.is_exact_instance_of::<PyTuple>() {
            Datum::Tuple(self.items(value, depth)?)
        } else if value.is_instance_of::<PyTuple>() {
            let class = self.name_of(&value.get_type())?;
            Datum::Record((class, self.items(value, depth)?).into())
        } else if value.is_instance_of::<PyFrozenSet>() {
            // A snapshot's copy of a `set` is a `frozenset` with no hash.
            match value.getattr(intern!(py, "__hash__"))?.is_none() {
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
        } else if value.get_type().module()? == "numpy" && !value.is_callable() {
            self.numpy(value)?
        } else if value.get_type().module()?.to_str()?.split('.').next() == Some("pandas") {
            self.pandas(value)?
        } else {
            Datum::Global(self.name_of(value)?.into())
        })
    }

    fn name_of(&self, value: &Bound<'py, PyAny>) -> PyResult<String> {
        let method = intern!(value.py(), "name_of");
        self.program.call_method1(method, (value,))?.extract()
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

    /// A Series or a DataFrame, in the form that [`Pandas`] describes.
    fn pandas(&mut self, value: &Bound<'py, PyAny>) -> PyResult<Datum> {
        let (is_numbered, columns) = super::pandas::parts(value)?;
        let (mut named, mut attributes) = (Vec::new(), Vec::new());
        for (name, array) in columns {
            let mut series = || -> PyResult<_> {
                Ok(Datum::Pandas(
                    Pandas::Series { is_numbered },
                    self.numpy(&array)?.into(),
                ))
            };
            let Some(name) = name else { return series() };
            if !name.starts_with('_') && !value.get_type().hasattr(&name)? {
                attributes.push((Datum::Str(name.as_str().into()), series()?));
            }
            named.push((Datum::Str(name.into()), series()?));
        }
        let length = Datum::Int(value.len()? as i64);
        let parts = Datum::Tuple(vec![length, Datum::Dict(named), Datum::Dict(attributes)]);
        Ok(Datum::Pandas(Pandas::Frame { is_numbered }, parts.into()))
    }

    /// An array, or a number, which has an empty shape.
    fn numpy(&mut self, value: &Bound<'py, PyAny>) -> PyResult<Datum> {
        let py = value.py();
        let dtype = dtype_of(value)?;
        self.has_singles |= dtype == Dtype::Float32;
        let shape: Vec<usize> = value.getattr(intern!(py, "shape"))?.extract()?;
        if shape.is_empty() {
            let number = self.read(&value.call_method0(intern!(py, "item"))?)?;
            return Ok(Datum::NumPy(dtype, number.into()));
        }
        self.items += shape.iter().product::<usize>();
        if self.items > MOST_ITEMS {
            return Err(PyValueError::new_err("it is too large"));
        }
        let array = py
            .import("numpy")?
            .call_method1("asarray", (value, dtype.name()))?;
        // A snapshot's array lies in `bytes`, which the engine can share.
        let base = array
            .getattr(intern!(py, "base"))?
            .cast_into::<PyBytes>()
            .ok();
        let size = shape.iter().product::<usize>() * dtype.width();
        let is_in_order = array
            .getattr("flags")?
            .getattr("c_contiguous")?
            .is_truthy()?;
        let bytes = match base.filter(|base| is_in_order && base.as_bytes().len() == size) {
            Some(base) => base,
            None => array.call_method0("tobytes")?.cast_into()?,
        };
        let bytes = SharedBytes::new(PyBackedBytes::from(bytes));
        self.arrays.push(Arc::clone(&bytes));
        Ok(Datum::Array(Box::new(Array {
            dtype,
            shape,
            bytes,
        })))
    }
}

/// The type of an array's numbers, or of one of NumPy's numbers.
pub fn dtype_of(value: &Bound<'_, PyAny>) -> PyResult<Dtype> {
    let py = value.py();
    let name = (value.getattr(intern!(py, "dtype"))?).getattr(intern!(py, "name"))?;
    let name: &str = name.extract()?;
    let dtype = Dtype::ALL.into_iter().find(|dtype| dtype.name() == name);
    dtype.ok_or_else(|| PyValueError::new_err(format!("it holds a {name}")))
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

/// Makes CPython's objects from the engine's data.
pub struct Builder<'py> {
    pub py: Python<'py>,
    /// The objects that have twins, in order.
    pub twins: Vec<Bound<'py, PyAny>>,
}

impl<'py> Builder<'py> {
    pub fn build(&mut self, datum: &Datum) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        match datum {
            Datum::None => py.None().into_bound_py_any(py),
            Datum::Bool(truth) => truth.into_bound_py_any(py),
            Datum::Int(number) => number.into_bound_py_any(py),
            Datum::Big(number) => (py.get_type::<PyInt>()).call1((format!("{:x}", **number), 16)),
            Datum::Float(number) => number.into_bound_py_any(py),
            Datum::Str(text) => (**text).into_bound_py_any(py),
            Datum::Tuple(items) => PyTuple::new(py, self.items(items)?).map(Bound::into_any),
            Datum::List(items) => PyList::new(py, self.items(items)?).map(Bound::into_any),
            Datum::Set(items) => PySet::new(py, self.items(items)?).map(Bound::into_any),
            Datum::Dict(entries) => {
                let dict = PyDict::new(py);
                for (key, value) in entries {
                    dict.set_item(self.build(key)?, self.build(value)?)?;
                }
                Ok(dict.into_any())
            }
            Datum::NumPy(dtype, number) => {
                let dtype = py.import("numpy")?.call_method1("dtype", (dtype.name(),))?;
                dtype.call_method1("type", (self.build(number)?,))
            }
            Datum::NewTwin(content) => {
                let object = self.build(content)?;
                self.twins.push(object.clone());
                Ok(object)
            }
            Datum::Twin(number) => Ok(self.twins[*number].clone()),
            _ => unreachable!("the engine exports no other data"),
        }
    }

    fn items(&mut self, items: &[Datum]) -> PyResult<Vec<Bound<'py, PyAny>>> {
        items.iter().map(|item| self.build(item)).collect()
    }
}
