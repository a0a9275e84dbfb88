//! Tells which of NumPy's functions give the bits that compiled code does, on this machine.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PySlice, PyTuple, PyType};
use subproblem::embedding::{Elementary, LONGEST_DOT, LONGEST_NORM};
use subproblem_interpreter::builtins::NUMPY;

/// NumPy calls the C library for these, except that it has routines of its own for AVX-512.
const DISPATCHED: [&str; 6] = ["exp", "expm1", "log", "log2", "log10", "log1p"];

/// Which of these NumPy leaves to the C library depends on its release and on the processor.
const TRIED: [&str; 10] = [
    "sin", "cos", "tan", "arcsin", "arccos", "arctan", "arctan2", "sinh", "cosh", "tanh",
];
/// The operands that such a function is tried on. Two routines differ for one in a few hundred at least.
const OPERANDS: i32 = 20_000;

/// The rows of each length that a BLAS is tried on. Another order of operations, or a fused one,
/// changes the last bit for about one row in four.
const TRIALS: usize = 64;

/// The engine's name for a value, if it is a function that it knows, and whether it is exact.
#[pyfunction]
pub fn numpy_function(value: &Bound<'_, PyAny>) -> PyResult<Option<(&'static str, bool)>> {
    let py = value.py();
    // A function that was put in NumPy's place has some other type.
    let class = value
        .cast::<PyType>()
        .cloned()
        .unwrap_or_else(|_| value.get_type());
    if !value.is_callable() || !class.module().is_ok_and(|module| module == "numpy") {
        return Ok(None);
    }
    let numpy = py.import("numpy")?;
    // Before 2.0, Python's numbers were promoted by other rules.
    if numpy
        .getattr("__version__")?
        .extract::<String>()?
        .starts_with("1.")
    {
        return Ok(None);
    }
    for name in NUMPY.functions.iter().map(|function| function.name) {
        let owner = match name {
            "norm" => numpy.getattr("linalg")?,
            _ => numpy.clone().into_any(),
        };
        if owner.getattr(name)?.is(value) {
            return Ok(Some((name, is_exact(&numpy, name)?)));
        }
    }
    Ok(None)
}

/// Whether an array has these bytes in row-major order. It is read in place, if they lie so.
#[expect(unsafe_code, reason = "PyO3's buffers need the type of the items")]
pub fn has_bytes(array: &Bound<'_, PyAny>, expected: &[u8]) -> PyResult<bool> {
    let mut view = ffi::Py_buffer::new();
    // SAFETY: the thread is attached, and `view` is a place for a buffer.
    if unsafe { ffi::PyObject_GetBuffer(array.as_ptr(), &raw mut view, ffi::PyBUF_SIMPLE) } != 0 {
        drop(PyErr::take(array.py()));
        let copy = array.call_method0("tobytes")?.cast_into::<PyBytes>()?;
        return Ok(copy.as_bytes() == expected);
    }
    let bytes: &[u8] = match view.len {
        0 => &[],
        // SAFETY: a simple buffer is so many contiguous bytes, which last until it is released.
        length => unsafe { std::slice::from_raw_parts(view.buf.cast(), length as usize) },
    };
    let result = bytes == expected;
    // SAFETY: it was filled above, and `bytes` is not used again.
    unsafe { ffi::PyBuffer_Release(&raw mut view) };
    Ok(result)
}

fn is_exact(numpy: &Bound<'_, PyModule>, name: &str) -> PyResult<bool> {
    static IS_PLAIN_BLAS: PyOnceLock<bool> = PyOnceLock::new();
    let py = numpy.py();
    if DISPATCHED.contains(&name) {
        let core = py.import("numpy._core._multiarray_umath")?;
        let features = core.getattr("__cpu_features__")?.cast_into::<PyDict>()?;
        (features.get_item("AVX512F")?).map_or(Ok(true), |has| Ok(!has.is_truthy()?))
    } else if let Some(at) = TRIED.iter().position(|&own| own == name) {
        static VERDICTS: [PyOnceLock<bool>; TRIED.len()] =
            [const { PyOnceLock::new() }; TRIED.len()];
        VERDICTS[at]
            .get_or_try_init(py, || calls_the_library(numpy, name))
            .copied()
    } else if ["dot", "norm"].contains(&name) {
        IS_PLAIN_BLAS
            .get_or_try_init(py, || adds_in_order(numpy))
            .copied()
    } else {
        // Which powers have a shortcut changes from release to release.
        Ok(name != "power")
    }
}

/// Whether `dot` rounds each product and adds them from the left. A BLAS chooses its operations by
/// the length and the strides, and never by the values, so a few rows show which it uses.
fn adds_in_order(numpy: &Bound<'_, PyModule>) -> PyResult<bool> {
    let mut numbers = (1..).map(|seed| f64::from(seed).sin());
    // `norm` makes its row contiguous first.
    let contiguous = (1..=LONGEST_NORM).map(|length| (length, 1));
    for (length, stride) in contiguous.chain((1..=LONGEST_DOT).map(|length| (length, 2))) {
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

/// Whether a function gives `math`'s bits on operands of many sizes, and so is the same routine.
fn calls_the_library(numpy: &Bound<'_, PyModule>, name: &str) -> PyResult<bool> {
    let Some(own) = Elementary::in_math(&name.replace("arc", "a")) else {
        return Ok(false);
    };
    let scales = if name.ends_with("csin") || name.ends_with("ccos") {
        1
    } else {
        8
    };
    let operand = |seed: i32| f64::from(seed).sin() * f64::from(1 << (seed % scales));
    let rows: Vec<Vec<f64>> = (0..own.arity() as i32)
        .map(|row| {
            (0..OPERANDS)
                .map(|seed| operand(row * OPERANDS + seed))
                .collect()
        })
        .collect();
    let found = numpy.call_method1(name, PyTuple::new(numpy.py(), &rows)?)?;
    let found: Vec<f64> = found.call_method0("tolist")?.extract()?;
    let expected = |at: usize| own.apply(rows.iter().map(|row| row[at]));
    Ok(found
        .iter()
        .enumerate()
        .all(|(at, &value)| Some(value) == expected(at)))
}
