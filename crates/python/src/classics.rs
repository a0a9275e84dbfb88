//! The tuned solvers. Arguments and answers travel as JSON, which keeps every digit.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::exceptions::{PyMemoryError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;
use subproblem::ErrorKind;
use subproblem::catalogue::sheet::{self, Question, Remark, Sheet};
use subproblem::catalogue::{self, Budget, Error};

use crate::signals::Signals;

/// A sheet's path, its contents, its options as JSON, and the path for the chosen rows.
type SheetFile = (PathBuf, Vec<u8>, String, Option<PathBuf>);

/// Solves a classic problem. Gives the answer as JSON, as text for people, and the notes on a sheet.
#[pyfunction]
pub fn solve(
    py: Python<'_>,
    problem: &str,
    arguments: &str,
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
    file: Option<SheetFile>,
) -> PyResult<(String, String, Vec<String>)> {
    let mut sheet = py.detach(|| file.as_ref().map(|file| read(problem, file)).transpose())?;
    let arguments = serde_json::from_str(arguments).map_err(invalid)?;
    let signals = Signals::new();
    let watcher = signals.clone();
    let mut budget = Budget::default().with_cancellation(move || watcher.tick(None));
    if let Some(seconds) = time_limit {
        budget = budget.with_time_limit(Duration::try_from_secs_f64(seconds).map_err(invalid)?);
    }
    if let Some(bytes) = memory_limit {
        budget = budget.with_memory_limit(bytes);
    }
    let answer = py.detach(|| {
        let problem = catalogue::find(problem)?;
        match &mut sheet {
            Some(sheet) => problem.arguments_from(sheet, arguments)?.solve(&budget),
            None => problem.arguments(arguments)?.solve(&budget),
        }
    });
    signals.check(py)?;
    let answer = answer.map_err(|error| match (error.kind(), &error) {
        (ErrorKind::MemoryLimit, _) => PyMemoryError::new_err(error.to_string()),
        (ErrorKind::TimeLimit, _) => PyTimeoutError::new_err(error.to_string()),
        (_, Error::Sheet(remark)) => invalid(remark.with_keywords()),
        _ => invalid(error),
    })?;
    let json = serde_json::to_string(&answer).map_err(invalid)?;
    if let (Some(sheet), Some((.., Some(output)))) = (&sheet, &file) {
        std::fs::write(output, sheet.picks(&answer.solution))?;
    }
    let notes = sheet
        .iter()
        .flat_map(Sheet::notes)
        .map(Remark::with_keywords);
    Ok((json, answer.text, notes.collect()))
}

fn read(problem: &str, (path, bytes, options, output): &SheetFile) -> PyResult<Sheet> {
    let refuse = |path: &PathBuf, remark: Remark| {
        let line = remark
            .line()
            .map_or(String::new(), |line| format!(":{line}"));
        invalid(format!(
            "{}{line}: {}",
            path.display(),
            remark.with_keywords()
        ))
    };
    if let Some(output) = output {
        sheet::check_output(output, path).map_err(|remark| refuse(output, remark))?;
    }
    let question = Question::of(problem).ok_or_else(|| invalid("this problem reads no sheet"))?;
    let options = serde_json::from_str(options)
        .and_then(serde_json::from_value)
        .map_err(invalid)?;
    Sheet::read(bytes, question, &options).map_err(|remark| refuse(path, remark))
}

fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
