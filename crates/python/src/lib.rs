//! The native half of subproblem's Python package, `subproblem._native`.
//!
//! It holds what must be fast or can't be written in Python: the memo's look-up, recursion at any
//! depth, the copying and watching of data, and the way into the engine. When to hand a call to the
//! engine is decided in `python/subproblem`.

mod classics;
mod command;
mod copy;
mod datum;
mod depth;
mod engine;
mod explanation;
mod guard;
mod key;
mod life;
mod memo;
mod progress;
mod roots;
mod script;
mod signals;
mod table;

use std::alloc::System;

use pyo3::prelude::*;
use subproblem::MeteredAllocator;
use subproblem_cli::Exiting;

#[global_allocator]
static ALLOCATOR: Exiting<MeteredAllocator<System>> = Exiting(MeteredAllocator(System));

#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("KEYWORDS", key::keywords_mark(py)?)?;
    module.add("EngineError", py.get_type::<engine::EngineError>())?;
    module.add("Overdue", py.get_type::<memo::Overdue>())?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<guard::Guard>()?;
    module.add_class::<memo::Memo>()?;
    module.add_class::<progress::Progress>()?;
    module.add_class::<script::Script>()?;
    module.add_class::<table::Table>()?;
    module.add_function(wrap_pyfunction!(classics::solve, module)?)?;
    module.add_function(wrap_pyfunction!(command::main, module)?)?;
    module.add_function(wrap_pyfunction!(copy::are_plain, module)?)?;
    module.add_function(wrap_pyfunction!(copy::copy_data, module)?)?;
    module.add_function(wrap_pyfunction!(datum::is_numpy_number, module)?)?;
    module.add_function(wrap_pyfunction!(datum::numpy_function, module)?)?;
    module.add_function(wrap_pyfunction!(engine::has_mapping_limit, module)?)?;
    module.add_function(wrap_pyfunction!(datum::watch_pandas, module)?)?;
    module.add_function(wrap_pyfunction!(guard::is_same, module)?)?;
    module.add_function(wrap_pyfunction!(script::knows, module)?)?;
    module.add_function(wrap_pyfunction!(explanation::explain, module)?)?;
    module.add_function(wrap_pyfunction!(explanation::table, module)?)?;
    module.add_function(wrap_pyfunction!(explanation::count_solutions, module)?)?;
    module.add_function(wrap_pyfunction!(explanation::solutions, module)?)
}
