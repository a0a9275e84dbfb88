//! The table of a call, as NumPy's arrays and as records.

use std::collections::HashMap;
use std::sync::Arc;

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyList, PyTuple};
use subproblem::embedding::CellKind;
use subproblem::{Column, Value};

use crate::explanation::to_python;

/// The largest int that every smaller one converts to a float exactly.
const EXACT_IN_FLOAT: u64 = 1 << 53;
/// What a place in a grid takes: a word and a mask.
const BYTES_PER_PLACE: usize = 9;

/// The value and the best choice of each state that a call reaches. Each view is made when it is read.
#[pyclass(frozen, module = "subproblem")]
pub struct Table {
    /// The tables of the call, of which this is one.
    all: Arc<[subproblem::Table]>,
    own: usize,
    memory_limit: usize,
}

/// An axis of the grids.
struct Axis<'a, 'py> {
    column: &'a Column,
    length: usize,
    ticks: Ticks<'py>,
}

enum Ticks<'py> {
    /// Every int from this one on.
    From(i64),
    /// The distinct values, and the position among them of each cell that the column has.
    Listed(Bound<'py, PyList>, HashMap<(u8, i64), usize>),
}

/// Where the rows go in an array.
struct Arrangement {
    shape: Vec<usize>,
    /// Without these, in order.
    places: Option<Vec<usize>>,
}

impl Table {
    pub fn new(all: Vec<subproblem::Table>, memory_limit: usize) -> Self {
        Self {
            all: all.into(),
            own: 0,
            memory_limit,
        }
    }

    fn table(&self) -> &subproblem::Table {
        &self.all[self.own]
    }

    fn all_axes<'py>(&self, py: Python<'py>) -> PyResult<Vec<Axis<'_, 'py>>> {
        let varies = |column: &&Column| cells(column).any(|cell| cell != column.cells.cell(0));
        let columns = self.table().arguments.iter().filter(varies);
        let axes = columns.map(|column| Axis::of(py, column));
        let axes = axes.collect::<PyResult<Vec<_>>>()?;
        let size: f64 = axes.iter().map(|axis| axis.length as f64).product();
        if size > (self.memory_limit / BYTES_PER_PLACE) as f64 {
            let rows = self.__len__();
            return Err(PyMemoryError::new_err(format!(
                "a grid for these {rows} states would have {size:.1e} places; use `columns` or `records`"
            )));
        }
        Ok(axes)
    }

    fn grid(&self, py: Python<'_>) -> PyResult<Arrangement> {
        let (axes, mut places) = (self.all_axes(py)?, vec![0; self.__len__()]);
        for axis in &axes {
            for (place, (kind, word)) in places.iter_mut().zip(cells(axis.column)) {
                let position = match &axis.ticks {
                    Ticks::From(first) => (word - first) as usize,
                    Ticks::Listed(_, positions) => positions[&(kind as u8, word)],
                };
                *place = *place * axis.length + position;
            }
        }
        Ok(Arrangement {
            shape: axes.iter().map(|axis| axis.length).collect(),
            places: Some(places),
        })
    }
}

#[pymethods]
impl Table {
    /// The name of the function whose states these are.
    #[getter]
    fn function(&self) -> &str {
        &self.table().function
    }

    /// The tables of the other cached functions that the call reaches, by name.
    #[getter]
    fn others(&self) -> HashMap<&str, Self> {
        let other = |own: usize| {
            let all = Arc::clone(&self.all);
            (&*self.all[own].function, Self { all, own, ..*self })
        };
        (0..self.all.len())
            .filter(|&at| at != self.own)
            .map(other)
            .collect()
    }

    /// For each argument that varies, its value at each position along its axis of the grids.
    #[getter]
    fn axes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (numpy, axes) = (py.import("numpy")?, PyDict::new(py));
        for axis in self.all_axes(py)? {
            let ticks = match axis.ticks {
                Ticks::From(first) => numpy
                    .call_method1("arange", (first, i128::from(first) + axis.length as i128))?,
                Ticks::Listed(values, _) => match dtype_of(axis.column) {
                    "object" => numpy.call_method1("fromiter", (values, "object"))?,
                    dtype => numpy.call_method1("array", (values, dtype))?,
                },
            };
            axes.set_item(&axis.column.name, ticks)?;
        }
        Ok(axes)
    }

    /// The values as a grid, in which the states that were not reached are masked.
    #[getter]
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.grid(py)?.array(py, &self.table().values, true)
    }

    /// A grid for each name in the choices, in which the states that have no such choice are masked.
    #[getter]
    fn choices<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (grid, choices) = (self.grid(py)?, PyDict::new(py));
        for column in &self.table().choices {
            choices.set_item(&column.name, grid.array(py, column, true)?)?;
        }
        Ok(choices)
    }

    /// An array for each argument, for `value` and for each name in the choices, with a row for each state.
    #[getter]
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (columns, shape, places) = (PyDict::new(py), vec![self.__len__()], None);
        let rows = Arrangement { shape, places };
        for (at, column) in self.table().columns().enumerate() {
            let is_choice = at > self.table().arguments.len();
            columns.set_item(&column.name, rows.array(py, column, is_choice)?)?;
        }
        Ok(columns)
    }

    /// A dict for each state, with the keys of `columns`. This alone needs no NumPy.
    #[getter]
    fn records<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let records: Vec<_> = (0..self.__len__()).map(|_| PyDict::new(py)).collect();
        for column in self.table().columns() {
            let name = column.name.as_str().into_pyobject(py)?;
            for (record, value) in records.iter().zip(objects(py, column)?) {
                record.set_item(&name, value?)?;
            }
        }
        Ok(records)
    }

    fn __len__(&self) -> usize {
        self.table().values.len()
    }

    fn __repr__(&self) -> String {
        let names: Vec<_> = self.table().columns().map(|column| &*column.name).collect();
        let (function, rows) = (self.function(), self.__len__());
        format!(
            "<table of {function}: {rows} states, with {}>",
            names.join(", ")
        )
    }
}

fn cells(column: &Column) -> impl Iterator<Item = (CellKind, i64)> {
    (0..column.len()).map(|row| column.cells.cell(row))
}

/// Each row's value, or `None`. Rows that share a string or a tuple share its object.
fn objects<'py>(
    py: Python<'py>,
    column: &Column,
) -> PyResult<impl Iterator<Item = PyResult<Bound<'py, PyAny>>>> {
    let others = column.cells.others.iter().map(|value| to_python(py, value));
    let others = others.collect::<PyResult<Vec<_>>>()?;
    Ok(
        (0..column.len()).map(move |row| match column.cells.cell(row) {
            (CellKind::Other, at) => Ok(others[at as usize].clone()),
            _ => to_python(py, &column.get(row).unwrap_or(Value::None)),
        }),
    )
}

/// The narrowest of NumPy's types that holds each value exactly.
fn dtype_of(column: &Column) -> &'static str {
    let mut has = [false; CellKind::Other as usize + 1];
    match column.cells.sole_kind() {
        Some(kind) => has[kind as usize] = true,
        None => cells(column).for_each(|(kind, _)| has[kind as usize] = true),
    }
    let has = |kind: CellKind| has[kind as usize];
    let is_long =
        |(kind, word): (_, i64)| kind == CellKind::Int && word.unsigned_abs() > EXACT_IN_FLOAT;
    match (has(CellKind::Float), has(CellKind::Int)) {
        _ if has(CellKind::Other) => "object",
        (true, true) if cells(column).any(is_long) => "object",
        (true, _) => "float64",
        (false, true) => "int64",
        (false, false) => "bool",
    }
}

impl<'a, 'py> Axis<'a, 'py> {
    fn of(py: Python<'py>, column: &'a Column) -> PyResult<Self> {
        if let "int64" | "bool" = dtype_of(column) {
            let ends = |(first, last): (i64, i64), (_, word)| (first.min(word), last.max(word));
            let (first, last) = cells(column).fold((0, i64::MIN), ends);
            return Ok(Self {
                column,
                length: (last.abs_diff(first) as usize).saturating_add(1),
                ticks: Ticks::From(first),
            });
        }
        let (found, mut objects_of) = (PyDict::new(py), HashMap::new());
        for ((kind, word), object) in cells(column).zip(objects(py, column)?) {
            let object = object?;
            found.set_item(&object, 0)?;
            objects_of.insert((kind as u8, word), object);
        }
        // Values that have no order stay as they came.
        let sorted = found.keys();
        let values = sorted.sort().map_or_else(|_| found.keys(), |()| sorted);
        for (position, value) in values.iter().enumerate() {
            found.set_item(value, position)?;
        }
        let position = |(cell, object)| Ok((cell, found.as_any().get_item(object)?.extract()?));
        let positions = objects_of.into_iter().map(position);
        Ok(Self {
            column,
            length: values.len(),
            ticks: Ticks::Listed(values, positions.collect::<PyResult<_>>()?),
        })
    }
}

impl Arrangement {
    fn place(&self, row: usize) -> usize {
        self.places.as_ref().map_or(row, |places| places[row])
    }

    /// An array with `WIDTH` bytes for each cell, and `blank` in each byte where there is none.
    fn packed<'py, const WIDTH: usize>(
        &self,
        numpy: &Bound<'py, PyModule>,
        (column, dtype, blank): (&Column, &str, u8),
        encode: impl Fn(CellKind, i64) -> [u8; WIDTH],
    ) -> PyResult<Bound<'py, PyAny>> {
        let size: usize = self.shape.iter().product();
        let bytes = PyByteArray::new_with(numpy.py(), size * WIDTH, |bytes| {
            if blank != 0 {
                bytes.fill(blank);
            }
            let items = bytes.as_chunks_mut().0;
            for (row, (kind, word)) in cells(column).enumerate() {
                items[self.place(row)] = encode(kind, word);
            }
            Ok(())
        })?;
        numpy.call_method1("frombuffer", (bytes, dtype))
    }

    fn array<'py>(
        &self,
        py: Python<'py>,
        column: &Column,
        is_masked: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (numpy, dtype) = (py.import("numpy")?, dtype_of(column));
        let form = (column, dtype, 0);
        let data = match dtype {
            "bool" => self.packed(&numpy, form, |_, word| [word as u8])?,
            "int64" => self.packed(&numpy, form, |_, word| word.to_ne_bytes())?,
            "float64" => self.packed(&numpy, form, |kind, word| match kind {
                CellKind::Float => word.to_ne_bytes(),
                _ => (word as f64).to_ne_bytes(),
            })?,
            _ => {
                let mut items = vec![py.None().into_bound(py); self.shape.iter().product()];
                for (row, object) in objects(py, column)?.enumerate() {
                    items[self.place(row)] = object?;
                }
                let count = items.len();
                numpy.call_method1("fromiter", (items, dtype, count))?
            }
        };
        let shape = PyTuple::new(py, &self.shape)?;
        let data = data.call_method1("reshape", (&shape,))?;
        if !is_masked {
            return Ok(data);
        }
        let is_missing = |kind, _| [u8::from(kind == CellKind::Missing)];
        let mask = self.packed(&numpy, (column, "bool", 1), is_missing)?;
        let mask = mask.call_method1("reshape", (shape,))?;
        (py.import("numpy.ma")?).call_method1("MaskedArray", (data, mask))
    }
}
