//! Ends the command cleanly when the system has no more memory to give.
//!
//! A run's own limit keeps it clear of the system's. This is for the step that jumps past both, and
//! for the work outside a run, where Rust would abort.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::OnceLock;

use crate::failure::Status;

#[global_allocator]
static ALLOCATOR: Exiting = Exiting;

static MESSAGE: OnceLock<String> = OnceLock::new();

/// Words the message now, while there is memory for it.
pub fn prepare() {
    if let Some(limit) = subproblem::mapping_limit() {
        MESSAGE.get_or_init(|| format!("error: {limit} was reached\n"));
    }
}

struct Exiting;

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        exit();
    }
    block
}

#[cold]
fn exit() -> ! {
    let message = MESSAGE
        .get()
        .map_or("error: the system has no more memory\n", String::as_str);
    let _ = io::stderr().write_all(message.as_bytes());
    std::process::exit(Status::Limit as i32)
}

// SAFETY: each method passes its arguments on to `System` unchanged, and does not unwind.
unsafe impl GlobalAlloc for Exiting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}
