//! Zeroed memory with a kernel's padding on both sides.

use std::ops::Range;

use memmap2::MmapMut;
use subproblem_limits::Charge;
use subproblem_planner::Guard;
use subproblem_planner::kernel::PADDING;

use super::Failure;
use crate::address_space;

/// From this size on, huge pages save more in faults than they waste.
#[cfg(target_os = "linux")]
const HUGE: usize = 2 << 20;

/// A mapping, whose pages cost nothing until they are touched.
pub struct Buffer {
    /// May have guard pages, so no reference is ever made to the whole of it.
    mapping: memmap2::MmapRaw,
    /// The buffer proper. The [`PADDING`] bytes on each side of it are readable too.
    inside: Range<usize>,
    _charge: Charge,
}

impl Buffer {
    pub fn new(bytes: usize, guard: Option<Guard>) -> Result<Self, Failure> {
        let padded = bytes + 2 * PADDING;
        let page = guard.map_or(0, |_| region::page::size());
        let readable = padded.next_multiple_of(page.max(1));
        let mapping = MmapMut::map_anon(readable + 2 * page).ok();
        let mapping = mapping.filter(|_| address_space::has_headroom());
        let mapping = memmap2::MmapRaw::from(mapping.ok_or(Failure::Unavailable)?);
        #[cfg(target_os = "linux")]
        if bytes >= HUGE {
            // Only advice: without huge pages it is slower, and no less right.
            let _ = mapping.advise(memmap2::Advice::HugePage);
        }
        for start in [0, page + readable].into_iter().filter(|_| guard.is_some()) {
            let start = mapping.as_ptr().wrapping_add(start);
            // SAFETY: the page is part of the mapping, and outside the buffer and its padding.
            unsafe { region::protect(start, page, region::Protection::NONE) }
                .map_err(|_| Failure::Unavailable)?;
        }
        let slack = match guard {
            Some(Guard::Above) => readable - padded,
            Some(Guard::Below) | None => 0,
        };
        let start = page + slack + PADDING;
        Ok(Self {
            mapping,
            inside: start..start + bytes,
            _charge: Charge::new(bytes),
        })
    }

    fn start(&self) -> *mut u8 {
        self.mapping.as_mut_ptr().wrapping_add(self.inside.start)
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: these bytes are mapped while `self` lives, and written only under `&mut self`.
        unsafe { std::slice::from_raw_parts(self.start(), self.inside.len()) }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `bytes`, and `self` is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.inside.len()) }
    }

    /// The address of the first byte, through which a kernel may also read the padding.
    pub fn address(&mut self) -> i64 {
        self.start().expose_provenance() as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_page_touches_the_padding() {
        let is_readable = |address: *mut u8| region::query(address).unwrap().is_readable();
        let below = Buffer::new(1001, Some(Guard::Below)).unwrap();
        let first = below.start().wrapping_sub(PADDING);
        assert!(is_readable(first) && !is_readable(first.wrapping_sub(1)));
        let above = Buffer::new(1001, Some(Guard::Above)).unwrap();
        let end = above.start().wrapping_add(1001 + PADDING);
        assert!(is_readable(end.wrapping_sub(1)) && !is_readable(end));
    }
}
