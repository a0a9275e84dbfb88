//! Tells how far a long call has come: to a callback, or on a line of a terminal or a notebook.

use std::time::Duration;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyBool;

/// A shorter call shows no line.
const PATIENCE: Duration = Duration::from_secs(2);
/// The time between two reports.
const INTERVAL: Duration = Duration::from_millis(100);

/// How far a call of the engine has come.
#[pyclass(frozen, get_all, module = "subproblem")]
pub struct Progress {
    /// The time since the engine took the call.
    seconds: f64,
    /// Roughly how many states the engine has solved for the function.
    states: u64,
    /// The bytes that count towards the memory limit.
    memory: usize,
}

#[pymethods]
impl Progress {
    fn __repr__(&self) -> String {
        let (seconds, states, memory) = (self.seconds, self.states, self.memory);
        format!("Progress(seconds={seconds:?}, states={states}, memory={memory})")
    }
}

/// The reports of one call.
#[derive(Default)]
pub struct Reports {
    /// The call's age at the latest.
    latest: Duration,
    /// The length of the line that is showing.
    shown: usize,
}

impl Reports {
    /// `audience` is the decorator's `progress`. A callback's exception is passed on.
    pub fn tell(
        &mut self,
        audience: &Bound<'_, PyAny>,
        progress: &subproblem::Progress,
    ) -> PyResult<()> {
        if progress.elapsed < self.latest + INTERVAL {
            return Ok(());
        }
        self.latest = progress.elapsed;
        let report = Progress {
            seconds: progress.elapsed.as_secs_f64(),
            states: progress.states,
            memory: progress.memory,
        };
        match audience.cast::<PyBool>() {
            Err(_) => drop(audience.call1((report,))?),
            // A stream that is closed, or is no real one, must not end the call.
            Ok(is_wanted) if is_wanted.is_true() && progress.elapsed >= PATIENCE => {
                let py = audience.py();
                let is_interruption = |error: &PyErr| !error.is_instance_of::<PyException>(py);
                return self
                    .show(py, &report)
                    .err()
                    .filter(is_interruption)
                    .map_or(Ok(()), Err);
            }
            Ok(_) => {}
        }
        Ok(())
    }

    fn show(&mut self, py: Python<'_>, report: &Progress) -> PyResult<()> {
        let stream = py.import("sys")?.getattr("stderr")?;
        let is_notebook = stream
            .get_type()
            .module()?
            .to_str()?
            .starts_with("ipykernel");
        if is_notebook || stream.call_method0("isatty")?.is_truthy()? {
            let states = report
                .states
                .into_pyobject(py)?
                .call_method1("__format__", (",",))?;
            let (seconds, megabytes, width) =
                (report.seconds as u64, report.memory >> 20, self.shown);
            let line = format!("subproblem: {seconds} s, {states} states, {megabytes} MiB");
            self.shown = width.max(line.len());
            write(py, &format!("\r{line:width$}"))?;
        }
        Ok(())
    }

    /// Removes the line, as the call ends.
    pub fn finish(self, py: Python<'_>) {
        if self.shown > 0 {
            drop(write(py, &format!("\r{}\r", " ".repeat(self.shown))));
        }
    }
}

fn write(py: Python<'_>, text: &str) -> PyResult<()> {
    let stream = py.import("sys")?.getattr("stderr")?;
    stream.call_method1("write", (text,))?;
    stream.call_method0("flush").map(drop)
}
