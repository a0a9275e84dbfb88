//! Living under a cap on address space, such as `ulimit -v` sets.
//!
//! A mapping that fails is an error that we can report, but an allocation on the heap that fails
//! aborts the process, and so does a new thread that can't map its signal stack. So a mapping is
//! kept, and a thread is started, only if [`has_headroom`] holds.

use memmap2::MmapMut;
use subproblem_limits::Ceiling;

/// Enough for a thread to start, or for a kernel to be planned and compiled.
const HEADROOM: usize = 16 << 20;

/// The bytes that may still be mapped, if that is limited.
pub fn room() -> Option<usize> {
    let caps = Ceiling::all().into_iter().filter(Ceiling::counts_mappings);
    caps.map(|cap| cap.room()).min()
}

/// Whether the heap still has room to grow.
pub fn has_headroom() -> bool {
    MmapMut::map_anon(HEADROOM).is_ok()
}
