//! The subproblem command: write the recursion, get the dynamic program.

#[cfg(not(target_os = "linux"))]
use std::alloc::System as Allocator;

// It keeps small blocks in huge pages too, which spares a table of many rows most of its page faults.
#[cfg(target_os = "linux")]
use mimalloc::MiMalloc as Allocator;
use subproblem_cli::Exiting;

#[global_allocator]
static ALLOCATOR: Exiting<Allocator> = Exiting(Allocator);

fn main() {
    subproblem_cli::main(std::env::args_os().skip(1))
}
