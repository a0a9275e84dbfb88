//! Borrows the inner loop of one of NumPy's universal functions, through NumPy 2's C interface.

#![expect(
    unsafe_code,
    reason = "it reads a C structure, and calls what that points to"
)]

use std::ffi::{c_char, c_int, c_void};

use pyo3::ffi;
use pyo3::prelude::*;
use subproblem_interpreter::Dtype;
use subproblem_interpreter::builtins::routines::Routine;

/// It takes the address of each operand and of the result, their count, their strides and its own data.
type Loop = unsafe extern "C" fn(*const *mut c_char, *const isize, *const isize, *mut c_void);

/// The first fields of a `PyUFuncObject`.
#[repr(C)]
struct Ufunc {
    head: ffi::PyObject,
    inputs: c_int,
    outputs: c_int,
    arguments: c_int,
    identity: c_int,
    loops: *const Option<Loop>,
    data: *const *mut c_void,
    loop_count: c_int,
}

/// The items between two operands. A loop may take a slower route, with other bits, if they are near.
const SPACING: usize = 16;

/// The loop that a function has for floats of one type.
pub fn routine(function: &Bound<'_, PyAny>, dtype: Dtype) -> PyResult<Option<Routine>> {
    let numpy = function.py().import("numpy")?;
    let version: String = numpy.getattr("__version__")?.extract()?;
    if !version.starts_with("2.") || !function.is_exact_instance(&numpy.getattr("ufunc")?) {
        return Ok(None);
    }
    // SAFETY: it is a ufunc, which is alive, and all of NumPy 2 lays one out so.
    let ufunc = unsafe { &*function.as_ptr().cast::<Ufunc>() };
    let code = if dtype == Dtype::Float32 { "f" } else { "d" };
    let inputs: usize = function.getattr("nin")?.extract()?;
    let signatures: Vec<String> = function.getattr("types")?.extract()?;
    let wanted = format!("{}->{code}", code.repeat(inputs));
    let is_whole = ufunc.loop_count as usize == signatures.len() && !ufunc.loops.is_null();
    let position = signatures.iter().position(|own| *own == wanted);
    let Some(at) = position.filter(|_| is_whole && inputs <= 2) else {
        return Ok(None);
    };
    // SAFETY: there is a loop for each signature, and so is there data if there is any.
    let (inner, data) = unsafe {
        let data = (!ufunc.data.is_null()).then(|| *ufunc.data.add(at));
        (*ufunc.loops.add(at), data.unwrap_or_default())
    };
    let data = data.expose_provenance();
    Ok(inner.map(|inner| -> Routine {
        match dtype {
            Dtype::Float32 => {
                Box::new(move |x, y| call((inner, data), inputs, [x as f32, y as f32]).into())
            }
            _ => Box::new(move |x, y| call((inner, data), inputs, [x, y])),
        }
    }))
}

/// Runs a loop over floats of its own type, once.
fn call<T: Copy>((inner, data): (Loop, usize), inputs: usize, [x, y]: [T; 2]) -> T {
    let mut cells = [[x; SPACING], [y; SPACING], [x; SPACING]];
    let places = cells.each_mut().map(|cell| cell.as_mut_ptr().cast());
    let strides = [size_of::<T>() as isize; 3];
    let data = std::ptr::with_exposed_provenance_mut(data);
    // SAFETY: each of its inputs, and the output after them, has a number. A loop over floats needs no
    // GIL, and NumPy is never unloaded.
    unsafe { inner(places.as_ptr(), &1, strides.as_ptr(), data) };
    cells[inputs][0]
}
