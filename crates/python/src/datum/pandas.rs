//! The numbers in a Series or a DataFrame.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::guard::Guard;

pyo3::import_exception!(subproblem._errors, UnsupportedError);

/// The bytes that could be compared while pandas finds a column.
const COLUMN_COST: usize = 1 << 19;

/// The name of a column, which a Series lacks, and its array.
pub type Column<'py> = (Option<String>, Bound<'py, PyAny>);

/// Whether its labels are its positions, and the columns that the engine can hold.
pub fn parts<'py>(table: &Bound<'py, PyAny>) -> PyResult<(bool, Vec<Column<'py>>)> {
    let py = table.py();
    let (pandas, index) = (py.import("pandas")?, table.getattr("index")?);
    let is_numbered = index.is_exact_instance(&pandas.getattr("RangeIndex")?)
        && index.getattr("start")?.eq(0)?
        && index.getattr("step")?.eq(1)?;
    let mut columns = Vec::new();
    if table.is_instance(&pandas.getattr("Series")?)? {
        columns.push((None, table.clone()));
    } else if table
        .getattr("columns")?
        .getattr("is_unique")?
        .is_truthy()?
    {
        for item in table.call_method0("items")?.try_iter()? {
            let (name, column): (Bound<'py, PyAny>, Bound<'py, PyAny>) = item?.extract()?;
            columns.extend(name.extract().ok().map(|name| (Some(name), column)));
        }
    }
    let (ndarray, mut arrays) = (py.import("numpy")?.getattr("ndarray")?, Vec::new());
    for (name, column) in columns {
        let array = column.getattr("values")?;
        if array.is_exact_instance(&ndarray) && super::python_side::dtype_of(&array).is_ok() {
            arrays.push((name, array));
        }
    }
    Ok((is_numbered, arrays))
}

/// If a value is exactly a Series or a DataFrame, has it watched, and gives the arrays of its columns.
#[pyfunction]
pub fn watch_pandas<'py>(
    value: &Bound<'py, PyAny>,
    guard: &Bound<'py, Guard>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (py, class) = (value.py(), value.get_type());
    let modules = py.import("sys")?.getattr("modules")?;
    let is_class = |name: &str| -> PyResult<bool> {
        (modules.get_item("pandas")?.getattr(name)).map(|own| own.is(&class))
    };
    let Some(name) = ["Series", "DataFrame"]
        .into_iter()
        .find(|name| is_class(name).is_ok_and(|is| is))
    else {
        return Ok(Vec::new());
    };
    let arrays: Vec<_> = parts(value)?.1.into_iter().map(|column| column.1).collect();
    if arrays.is_empty() {
        let reason = format!("it reads a `{name}` that has no column of NumPy's numbers");
        return Err(UnsupportedError::new_err(reason));
    }
    let costs = arrays
        .iter()
        .map(|array| Ok(array.getattr("nbytes")?.extract::<usize>()? + COLUMN_COST));
    let read = (py.import("functools")?)
        .call_method1("partial", (wrap_pyfunction!(content, py)?, value))?;
    (guard.borrow_mut()).watch_reading(read, costs.sum::<PyResult<usize>>()?)?;
    Ok(arrays)
}

/// All that compiled code can see of a Series or a DataFrame.
#[pyfunction]
fn content<'py>(table: &Bound<'py, PyAny>) -> PyResult<(bool, Bound<'py, PyTuple>)> {
    let (is_numbered, columns) = parts(table)?;
    let described = columns.into_iter().map(|(name, array)| {
        Ok((
            name,
            array.getattr("dtype")?.getattr("str")?,
            array.call_method0("tobytes")?,
        ))
    });
    Ok((
        is_numbered,
        PyTuple::new(table.py(), described.collect::<PyResult<Vec<_>>>()?)?,
    ))
}
