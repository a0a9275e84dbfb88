//! Ends the command cleanly when the system has no more memory to give.
//!
//! A run's own limit keeps it clear of the system's. This is for the step that jumps past both, and
//! for the work outside a run, where Rust would abort.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout};
use std::io::{self, Write};
use std::sync::OnceLock;

use crate::failure::Status;

/// Set once the process is the command's.
static MESSAGE: OnceLock<String> = OnceLock::new();

/// Words the message now, while there is memory for it.
pub fn prepare() {
    let message = match subproblem::mapping_limit() {
        Some(limit) => format!("error: {limit} was reached\n"),
        None => "error: the system has no more memory\n".to_owned(),
    };
    MESSAGE.get_or_init(|| message);
}

/// Wraps a global allocator. It changes nothing until [`main`](crate::main) has begun.
pub struct Exiting<A>(pub A);

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        exit_if_prepared();
    }
    block
}

#[cold]
fn exit_if_prepared() {
    if let Some(message) = MESSAGE.get() {
        let _ = io::stderr().write_all(message.as_bytes());
        std::process::exit(Status::Limit as i32);
    }
}

// SAFETY: each method passes its arguments on unchanged, and does not unwind.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Exiting<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { self.0.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { self.0.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and `block` came from the inner allocator.
        or_exit(unsafe { self.0.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and `block` came from the inner allocator.
        unsafe { self.0.dealloc(block, layout) }
    }
}
