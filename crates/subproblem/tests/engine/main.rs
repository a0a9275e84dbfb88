//! The engine, tested through the public library.

mod catalogue;
mod library;
mod loops;
mod memory;
mod programs;
mod random;
mod shortcuts;
mod tables;

use std::alloc::System;

use subproblem::{MeteredAllocator, Options};

/// Keeps the tests that run side by side from counting each other's memory.
#[global_allocator]
static ALLOCATOR: MeteredAllocator<System> = MeteredAllocator(System);

/// Options with room for the deepest programs, whose frames are large in an unoptimised build.
fn roomy_options() -> Options {
    Options::new().memory_limit(8 << 30)
}
