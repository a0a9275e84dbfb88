//! Finds how NumPy computes its functions on this machine, so that the engine can give the same bits.

use std::ops::Range;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyCFunction, PyDict, PyFloat, PySlice, PyTuple, PyType};
use subproblem::embedding::{Elementary, LONGEST_DOT, LONGEST_STRIDED_DOT};
use subproblem_interpreter::Dtype;
use subproblem_interpreter::builtins::{NUMPY, routines};

use super::ufunc;

/// NumPy calls the C library for these, except that it has routines of its own for AVX-512.
const DISPATCHED: [&str; 6] = ["exp", "expm1", "log", "log2", "log10", "log1p"];

/// The operands on which any other function is compared with the C library's. Two routines differ for
/// one in a few hundred at least.
const OPERANDS: i32 = 20_000;
/// The operands on which a borrowed loop is compared with the function that it was taken from.
const SPOT_CHECKS: i32 = 200;

/// The rows of each length that a BLAS is tried on. Another order of operations, or a fused one,
/// changes the last bit for about one row in four.
const TRIALS: usize = 64;

/// The engine's name for a value, if it is a function that it knows, and whether it is exact.
#[pyfunction]
pub fn numpy_function(value: &Bound<'_, PyAny>) -> PyResult<Option<(&'static str, bool)>> {
    let py = value.py();
    // A function that was put in NumPy's place comes from some other module.
    let class = value
        .cast::<PyType>()
        .cloned()
        .unwrap_or_else(|_| value.get_type());
    let module = if value.is_instance_of::<PyCFunction>() {
        value.getattr("__module__")
    } else if class.name()? == "function" {
        (value.getattr("__globals__")).and_then(|globals| globals.get_item("__package__"))
    } else {
        class.getattr("__module__")
    };
    let module = module
        .and_then(|module| module.extract::<String>())
        .unwrap_or_default();
    if !value.is_callable() || module.split('.').next() != Some("numpy") {
        return Ok(None);
    }
    let numpy = py.import("numpy")?;
    // Before 2.0, Python's numbers were promoted by other rules.
    if is_first_release(&numpy)? {
        return Ok(None);
    }
    for name in NUMPY.functions.iter().map(|function| function.name) {
        let owner = match name {
            "norm" => numpy.getattr("linalg")?,
            _ => numpy.clone().into_any(),
        };
        if owner.getattr(name)?.is(value) {
            // Before 2.1, these made a float of an int.
            if ["floor", "ceil"].contains(&name) && value.call1((1,))?.is_instance_of::<PyFloat>() {
                break;
            }
            return Ok(Some((name, is_exact(&numpy, name)?)));
        }
    }
    Ok(None)
}

/// Whether it is the class of one of NumPy's numbers that the engine has. NumPy is not imported for this.
#[pyfunction]
pub fn is_numpy_number(kind: &Bound<'_, PyType>) -> PyResult<bool> {
    let (py, name) = (kind.py(), kind.name()?);
    // Before 2.0, `bool` had another name, and a narrow number was promoted by other rules.
    let name = name.to_str()?.trim_end_matches('_');
    let Some(dtype) = Dtype::ALL.into_iter().find(|dtype| dtype.name() == name) else {
        return Ok(false);
    };
    if !kind.module().is_ok_and(|module| module == "numpy") {
        return Ok(false);
    }
    let numpy = py.import("numpy")?;
    let is_wide = [Dtype::Bool, Dtype::Int64, Dtype::Float64].contains(&dtype);
    let genuine = numpy.call_method1("dtype", (name,))?.getattr("type")?;
    Ok(genuine.is(kind) && (is_wide || !is_first_release(&numpy)?))
}

fn is_first_release(numpy: &Bound<'_, PyModule>) -> PyResult<bool> {
    Ok((numpy.getattr("__version__")?.extract::<String>()?).starts_with("1."))
}

/// Whether some parts of an array have those bytes, in row-major order. It is read in place, if they
/// lie so.
#[expect(unsafe_code, reason = "PyO3's buffers need the type of the items")]
pub fn has_bytes(
    array: &Bound<'_, PyAny>,
    expected: &[u8],
    mut parts: impl Iterator<Item = Range<usize>>,
) -> PyResult<bool> {
    let mut agrees = |bytes: &[u8]| parts.all(|part| bytes.get(part.clone()) == expected.get(part));
    let mut view = ffi::Py_buffer::new();
    // SAFETY: the thread is attached, and `view` is a place for a buffer.
    if unsafe { ffi::PyObject_GetBuffer(array.as_ptr(), &raw mut view, ffi::PyBUF_SIMPLE) } != 0 {
        drop(PyErr::take(array.py()));
        let copy = array.call_method0("tobytes")?.cast_into::<PyBytes>()?;
        return Ok(agrees(copy.as_bytes()));
    }
    let bytes: &[u8] = match view.len {
        0 => &[],
        // SAFETY: a simple buffer is so many contiguous bytes, which last until it is released.
        length => unsafe { std::slice::from_raw_parts(view.buf.cast(), length as usize) },
    };
    let result = agrees(bytes);
    // SAFETY: it was filled above, and `bytes` is not used again.
    unsafe { ffi::PyBuffer_Release(&raw mut view) };
    Ok(result)
}

fn is_exact(numpy: &Bound<'_, PyModule>, name: &str) -> PyResult<bool> {
    static VERDICTS: [PyOnceLock<bool>; routines::NAMES.len()] =
        [const { PyOnceLock::new() }; routines::NAMES.len()];
    if let Some(at) = routines::NAMES.iter().position(|&own| own == name) {
        let verdict = VERDICTS[at].get_or_try_init(numpy.py(), || {
            lend(numpy, name, Dtype::Float32)?;
            Ok::<_, PyErr>(calls_the_library(numpy, name)? || lend(numpy, name, Dtype::Float64)?)
        });
        return verdict.copied();
    }
    let trials = || (1..=TRIALS as i32).map(|seed| f64::from(seed).sin());
    let all: Vec<f64> = trials().collect();
    Ok(match name {
        // Where a row is not sorted, the answer depends on how it is searched.
        "searchsorted" => {
            let expected = numpy.py().import("bisect")?.getattr("bisect_left")?;
            trials().try_fold(true, |agrees, wanted| {
                let found = numpy.call_method1(name, (&all, wanted))?;
                Ok::<_, PyErr>(agrees && found.eq(expected.call1((&all, wanted))?)?)
            })?
        }
        // A compiler may have fused its product and its sum.
        "interp" => {
            let found = numpy.call_method1(name, (&all, [-1.0, 1.0], [0.3, 1.7]))?;
            let expected = trials().map(|x| (1.7 - 0.3) / 2.0 * (x + 1.0) + 0.3);
            expected.eq(found.call_method0("tolist")?.extract::<Vec<f64>>()?)
        }
        // Which powers have a shortcut changes from release to release.
        _ => name != "power",
    })
}

/// The longest contiguous rows whose products the BLAS adds as compiled code does.
pub fn longest_dot(py: Python<'_>) -> PyResult<usize> {
    static IS_PLAIN: PyOnceLock<bool> = PyOnceLock::new();
    let is_plain = IS_PLAIN.get_or_try_init(py, || adds_in_order(&py.import("numpy")?))?;
    Ok(if *is_plain { LONGEST_DOT } else { 0 })
}

/// Whether `dot` rounds each product and adds them from the left. A BLAS chooses its operations by
/// the length and the strides, and never by the values, so a few rows show which it uses.
fn adds_in_order(numpy: &Bound<'_, PyModule>) -> PyResult<bool> {
    let mut numbers = (1..).map(|seed| f64::from(seed).sin());
    let contiguous = (1..=LONGEST_DOT).map(|length| (length, 1));
    for (length, stride) in contiguous.chain((1..=LONGEST_STRIDED_DOT).map(|length| (length, 2))) {
        for _ in 0..TRIALS {
            let [left, right]: [Vec<f64>; 2] =
                [(); 2].map(|()| numbers.by_ref().take(length * stride).collect());
            let products = (left.iter().zip(&right).step_by(stride)).map(|(a, b)| a * b);
            let expected = products.fold(0.0, |total, product| total + product);
            let items = PySlice::new(numpy.py(), 0, isize::MAX, stride as isize);
            let row = |row: &[f64]| numpy.call_method1("array", (row,))?.get_item(&items);
            let dot = numpy.call_method1("dot", (row(&left)?, row(&right)?))?;
            if dot.extract::<f64>()? != expected {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Operands of many sizes: a row for each that a function takes.
fn operands(name: &str, count: i32) -> Vec<Vec<f64>> {
    let scales = if ["arcsin", "arccos"].contains(&name) {
        1
    } else {
        7
    };
    let is_positive = name.starts_with("log");
    let operand = |seed: i32| {
        let operand = f64::from(seed + 1).sin() * f64::from(1 << (seed % scales));
        if is_positive { operand.abs() } else { operand }
    };
    let rows = 0..1 + i32::from(["arctan2", "hypot"].contains(&name));
    (rows.map(|row| (row * count..(row + 1) * count).map(operand).collect())).collect()
}

/// Whether a function gives what `expected` does on some operands of a type.
fn agrees(
    function: &Bound<'_, PyAny>,
    (rows, dtype): (&[Vec<f64>], Dtype),
    expected: impl Fn(f64, f64) -> f64,
) -> PyResult<bool> {
    let py = function.py();
    let numpy = py.import("numpy")?;
    let array = |row| numpy.call_method1("array", (row, dtype.name()));
    let arrays = rows.iter().map(array).collect::<PyResult<Vec<_>>>()?;
    let found = function.call1(PyTuple::new(py, arrays)?)?;
    let expected = (rows[0].iter().zip(&rows[rows.len() - 1])).map(|(&x, &y)| expected(x, y));
    Ok(expected.eq(found.call_method0("tolist")?.extract::<Vec<f64>>()?))
}

/// Whether a function gives `math`'s bits, and so is the same routine.
fn calls_the_library(numpy: &Bound<'_, PyModule>, name: &str) -> PyResult<bool> {
    if DISPATCHED.contains(&name) {
        let core = numpy.py().import("numpy._core._multiarray_umath")?;
        let features = core.getattr("__cpu_features__")?.cast_into::<PyDict>()?;
        return (features.get_item("AVX512F")?).map_or(Ok(true), |has| Ok(!has.is_truthy()?));
    }
    let Some(own) = Elementary::in_math(&name.replace("arc", "a")) else {
        return Ok(name == "hypot");
    };
    let trial = (&*operands(name, OPERANDS), Dtype::Float64);
    agrees(&numpy.getattr(name)?, trial, |x, y| own.at([x, y, 0.0]))
}

/// Lends the engine a function's own loop, if that gives what the function does for rows and for lone
/// numbers alike. It says whether it has.
fn lend(numpy: &Bound<'_, PyModule>, name: &str, dtype: Dtype) -> PyResult<bool> {
    let (function, rows) = (numpy.getattr(name)?, operands(name, SPOT_CHECKS));
    let Some(routine) = ufunc::routine(&function, dtype)? else {
        return Ok(false);
    };
    let (class, mut is_same) = (numpy.getattr(dtype.name())?, true);
    for at in 0..rows[0].len() {
        let numbers = rows.iter().map(|row| class.call1((row[at],)));
        let numbers = PyTuple::new(numpy.py(), numbers.collect::<PyResult<Vec<_>>>()?)?;
        let found: f64 = function.call1(numbers)?.extract()?;
        is_same &= found == routine(rows[0][at], rows[rows.len() - 1][at]);
    }
    is_same &= agrees(&function, (&rows, dtype), &routine)?;
    if is_same {
        routines::lend(name, dtype, routine);
    }
    Ok(is_same)
}
