//! The engine, tested through the public library.

mod catalogue;
mod library;
mod loops;
mod programs;
mod random;
mod shortcuts;

use subproblem::Options;

/// Options whose memory limit leaves room for the tests that run beside this one.
fn roomy_options() -> Options {
    Options::new().memory_limit(8 << 30)
}
