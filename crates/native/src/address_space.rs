//! Living under a cap on address space, such as `ulimit -v` sets.
//!
//! A mapping that fails is an error that we can report, but an allocation on the heap that fails
//! aborts the process, and so does a new thread that can't map its signal stack. So under a cap, a
//! mapping is kept, and a thread is started, only if [`has_headroom`] holds.

#![allow(unsafe_code)]

use memmap2::MmapMut;

/// Enough for a thread to start, or for a kernel to be planned and compiled.
const HEADROOM: usize = 16 << 20;

/// The most bytes that the process may have mapped, if that is limited.
pub fn cap() -> Option<usize> {
    #[cfg(all(unix, not(target_os = "openbsd")))]
    {
        let mut limit = libc::rlimit {
            rlim_cur: libc::RLIM_INFINITY,
            rlim_max: libc::RLIM_INFINITY,
        };
        // SAFETY: the pointer is to a live `rlimit`, which a failure leaves as it is.
        unsafe { libc::getrlimit(libc::RLIMIT_AS, &raw mut limit) };
        if limit.rlim_cur != libc::RLIM_INFINITY {
            return usize::try_from(limit.rlim_cur).ok();
        }
    }
    None
}

/// Whether the heap still has room to grow.
pub fn has_headroom() -> bool {
    cap().is_none() || MmapMut::map_anon(HEADROOM).is_ok()
}
