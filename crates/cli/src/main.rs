//! The subproblem command: write the recursion, get the dynamic program.

use std::alloc::System;

use subproblem_cli::Exiting;

#[global_allocator]
static ALLOCATOR: Exiting<System> = Exiting(System);

fn main() {
    subproblem_cli::main(std::env::args_os().skip(1))
}
