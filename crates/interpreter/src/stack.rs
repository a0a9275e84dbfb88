//! A native stack that grows, so that no depth of recursion or of nesting overflows it.

/// The room that any code may use between two checks. Unoptimised frames are large.
const RED_ZONE: usize = 512 << 10;

/// The size of each added piece of stack. Only the pages that are touched take memory.
#[cfg(not(target_family = "wasm"))]
pub(crate) const SEGMENT: usize = 64 << 20;

/// In WebAssembly all of a piece counts towards the memory limit.
#[cfg(target_family = "wasm")]
pub(crate) const SEGMENT: usize = 4 << 20;

/// Runs one level of a recursion whose depth the user's program decides.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    counted(|| stacker::maybe_grow(RED_ZONE, SEGMENT, level))
}

/// WebAssembly has a second stack, the host's, which must be told of each level.
#[cfg(target_family = "wasm")]
pub(crate) use subproblem_limits::host::level as counted;

#[cfg(not(target_family = "wasm"))]
#[inline(always)]
pub(crate) fn counted<T>(level: impl FnOnce() -> T) -> T {
    level()
}

/// Whether the next level needs a new segment.
#[inline]
pub(crate) fn is_low() -> bool {
    stacker::remaining_stack().is_none_or(|room| room < RED_ZONE)
}
