//! Tells the memory of one run from that of the rest of the process.
//!
//! The system says only how much the whole process holds. So each run has a meter, which counts what
//! its worker allocates and frees: the heap through [`MeteredAllocator`], and mappings and stacks
//! through a [`Charge`]. Pages that are never touched count too, so a run is charged the lesser of
//! its meter's growth and the process's.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

/// What the usual allocators round a block up to, once they have added a word to it.
const GRANULE: usize = 16;

thread_local! {
    /// The count of the run that this thread works for, or null. An allocator reads it, so it must
    /// have no destructor.
    static COUNT: Cell<*const AtomicIsize> = const { Cell::new(std::ptr::null()) };
}

/// The bytes that one thread has taken, less those that it has given back.
#[derive(Debug, Default)]
pub struct Meter {
    count: AtomicIsize,
    sees_heap: AtomicBool,
}

impl Meter {
    /// Counts this thread's memory during `work`. Only one thread may do so at a time.
    pub fn measure<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(*const AtomicIsize);
        impl Drop for Restore {
            fn drop(&mut self) {
                COUNT.set(self.0);
            }
        }
        let _outer = Restore(COUNT.replace(&self.count));
        let before = self.count.load(Relaxed);
        let probe = black_box(Box::new(0_u8));
        (self.sees_heap).store(self.count.load(Relaxed) != before, Relaxed);
        drop(probe);
        work()
    }

    /// The count, if the global allocator feeds it. Freeing what another thread made may take it
    /// below zero, so only its growth means anything.
    pub fn read(&self) -> Option<isize> {
        (self.sees_heap.load(Relaxed)).then(|| self.count.load(Relaxed))
    }
}

#[inline]
fn add(bytes: isize) {
    // SAFETY: the pointer is null, or else `measure` is running on this thread and borrows the count.
    if let Some(count) = unsafe { COUNT.get().as_ref() } {
        // No other thread writes it, which spares a locked instruction.
        count.store(count.load(Relaxed).wrapping_add(bytes), Relaxed);
    }
}

/// Memory outside the heap, which counts on this thread's meter until the charge is dropped.
#[derive(Debug, Default)]
pub struct Charge(isize);

impl Charge {
    /// Counts so many bytes.
    pub fn new(bytes: usize) -> Self {
        add(bytes.cast_signed());
        Self(bytes.cast_signed())
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        add(-self.0);
    }
}

/// Wraps a global allocator, so that a run's memory limit leaves out what other threads allocate.
#[derive(Debug, Default)]
pub struct MeteredAllocator<A>(pub A);

#[inline]
fn footprint(size: usize) -> isize {
    ((size + size_of::<usize>()).next_multiple_of(GRANULE)).cast_signed()
}

#[inline]
fn counted(block: *mut u8, change: isize) -> *mut u8 {
    if !block.is_null() {
        add(change);
    }
    block
}

// SAFETY: each method passes its arguments on unchanged, and neither allocates nor unwinds itself.
unsafe impl<A: GlobalAlloc> GlobalAlloc for MeteredAllocator<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        counted(unsafe { self.0.alloc(layout) }, footprint(layout.size()))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        let block = unsafe { self.0.alloc_zeroed(layout) };
        counted(block, footprint(layout.size()))
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and `block` came from the inner allocator.
        let block = unsafe { self.0.realloc(block, layout, size) };
        counted(
            block,
            footprint(size).wrapping_sub(footprint(layout.size())),
        )
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        add(footprint(layout.size()).wrapping_neg());
        // SAFETY: the caller keeps the same contract, and `block` came from the inner allocator.
        unsafe { self.0.dealloc(block, layout) }
    }
}
