//! Ends the command cleanly when the system has no more memory to give, and asks for huge pages.
//!
//! A run's own limit keeps it clear of the system's. The exit is for the step that jumps past both, and
//! for the work outside a run, where Rust would abort.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout};
use std::io::{self, Write};
use std::sync::OnceLock;

use crate::failure::Status;

const HUGE_PAGE: usize = 2 << 20;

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

/// Wraps a global allocator. It ends no process until [`main`](crate::main) has begun.
pub struct Exiting<A>(pub A);

#[inline]
fn received(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        exit_if_prepared();
    } else if size >= 2 * HUGE_PAGE {
        ask_for_huge_pages(block, size);
    }
    block
}

/// Page faults are otherwise a third of the time of a run over a large input.
#[cold]
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(block: *mut u8, size: usize) {
    // Advice for part of a mapping would split it, and the allocator could then not move it whole.
    let offset = block.addr() % region::page::size();
    // SAFETY: the advice changes no content and no protection, and a failure does no harm.
    unsafe {
        libc::madvise(
            block.wrapping_sub(offset).cast(),
            offset + size,
            libc::MADV_HUGEPAGE,
        )
    };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_block: *mut u8, _size: usize) {}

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
        received(unsafe { self.0.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        received(unsafe { self.0.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and `block` came from the inner allocator.
        received(unsafe { self.0.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and `block` came from the inner allocator.
        unsafe { self.0.dealloc(block, layout) }
    }
}
