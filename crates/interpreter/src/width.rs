//! From Python's ints to positions and counts, which have only 32 bits in WebAssembly.
//!
//! A plain cast would make `items[2**32]` the first item there.

use crate::{Error, Result};

/// The number as a position, or one past the end of anything if it is negative or too large.
#[inline]
pub(crate) fn position(number: i64) -> usize {
    usize::try_from(number as u64).unwrap_or(usize::MAX)
}

/// The number as a count: none if it is negative, and more than fit in memory if it is too large.
#[inline]
pub(crate) fn count(number: i64) -> usize {
    position(number.max(0))
}

/// A count that the program can read back, so that it must be exact. Gives nothing if it is negative.
pub(crate) fn exact(number: i64) -> Result<Option<usize>> {
    let too_large = |_| Error::unsupported("in the browser, a length of 2**32 or more");
    (number >= 0)
        .then(|| usize::try_from(number).map_err(too_large))
        .transpose()
}

/// As [`count`], where a negative number has a meaning of its own.
pub(crate) fn natural(number: i64) -> Option<usize> {
    (number >= 0).then(|| position(number))
}
