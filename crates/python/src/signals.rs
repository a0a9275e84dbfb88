//! Lets Python's signal handlers and a progress callback run, and raise, while a long call has let go of the GIL.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::progress::Reports;

/// The least time between two turns with the GIL, each of which holds up another thread.
const INTERVAL: Duration = Duration::from_millis(20);

struct State {
    checked: Instant,
    raised: Option<PyErr>,
    /// The decorator's `progress`.
    audience: Option<Arc<Py<PyAny>>>,
    reports: Option<Reports>,
}

/// Keeps what a handler raised, until the call that it stopped has returned.
#[derive(Clone)]
pub struct Signals(Arc<Mutex<State>>);

impl Signals {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State {
            checked: Instant::now(),
            raised: None,
            audience: None,
            reports: None,
        })))
    }

    pub fn with_audience(audience: Py<PyAny>) -> Self {
        let signals = Self::new();
        signals.with(|state| state.audience = Some(audience.into()));
        signals
    }

    /// Tells of any progress, and says whether the call should stop. Handlers run only if this is the
    /// main thread.
    pub fn tick(&self, progress: Option<&subproblem::Progress>) -> bool {
        if self.with(|state| state.raised.is_none() && state.checked.elapsed() >= INTERVAL) {
            let (audience, mut reports) =
                self.with(|state| (state.audience.clone(), state.reports.take()));
            let raised = Python::try_attach(|py| {
                py.check_signals()?;
                let Some((audience, progress)) = audience.zip(progress) else {
                    return Ok(());
                };
                reports
                    .get_or_insert_default()
                    .tell(audience.bind(py), progress)
            });
            self.with(|state| {
                (state.checked, state.reports) = (Instant::now(), reports);
                state.raised = state.raised.take().or(raised.and_then(Result::err));
            });
        }
        self.with(|state| state.raised.is_some())
    }

    /// Ends a call. It fails with what a handler or the callback has raised, if one has.
    pub fn check(&self, py: Python<'_>) -> PyResult<()> {
        let (reports, raised) = self.with(|state| (state.reports.take(), state.raised.take()));
        reports.into_iter().for_each(|reports| reports.finish(py));
        raised.map_or(Ok(()), Err)
    }

    fn with<T>(&self, act: impl FnOnce(&mut State) -> T) -> T {
        act(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
