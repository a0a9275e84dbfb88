//! The `subproblem` command, on the engine that the package already holds.

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command on `sys.argv`, and ends the process with its status.
#[pyfunction]
pub fn main(py: Python<'_>) -> PyResult<()> {
    let arguments: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
    // Python's handler only notes Ctrl-C for the next bytecode, and none will run. The wrapper module
    // `signal` is slow to import.
    let signal = py.import("_signal")?;
    let interrupt = signal.getattr("SIGINT")?;
    let handler = signal.call_method1("getsignal", (&interrupt,))?;
    if handler.is(signal.getattr("default_int_handler")?) {
        signal.call_method1("signal", (interrupt, signal.getattr("SIG_DFL")?))?;
    }
    subproblem_cli::main(arguments.into_iter().skip(1))
}
