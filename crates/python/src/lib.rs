//! The native half of subproblem's Python package, `subproblem._native`.
//!
//! It holds what must be fast or can't be written in Python: the memo's look-up, recursion at any
//! depth, the check that data is unchanged, and the way into the engine. What to hand to the
//! engine, and when, is decided in `python/subproblem`.

mod classics;
mod datum;
mod depth;
mod engine;
mod explanation;
mod guard;
mod key;
mod memo;
mod script;
mod signals;
mod sweep;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("KEYWORDS", key::keywords_mark(py)?)?;
    module.add("EngineError", py.get_type::<engine::EngineError>())?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<guard::Guard>()?;
    module.add_class::<memo::Memo>()?;
    module.add_class::<script::Script>()?;
    module.add_function(wrap_pyfunction!(classics::solve, module)?)?;
    module.add_function(wrap_pyfunction!(datum::types_in, module)?)?;
    module.add_function(wrap_pyfunction!(explanation::explain, module)?)?;
    module.add_function(wrap_pyfunction!(explanation::solutions, module)?)
}
