//! What a program prints, up to the most that is worth showing.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MOST_BYTES: usize = 200_000;

/// Clones share their text, so that it outlives a run that fails.
#[derive(Clone, Default)]
pub struct Printed(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    bytes: Vec<u8>,
    is_cut: bool,
}

impl Printed {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.kept().bytes).into_owned()
    }

    /// Whether the program printed more.
    pub fn is_cut(&self) -> bool {
        self.kept().is_cut
    }
}

impl Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = self.kept();
        let taken = bytes.len().min(MOST_BYTES - kept.bytes.len());
        kept.bytes.extend_from_slice(&bytes[..taken]);
        kept.is_cut |= taken < bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
