//! Streams that the caller keeps while a worker uses them.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) struct Shared<T: ?Sized>(Arc<Mutex<Box<T>>>);

impl<T: ?Sized> Shared<T> {
    pub fn new(stream: Box<T>) -> Self {
        Self(Arc::new(Mutex::new(stream)))
    }

    fn lock(&self) -> MutexGuard<'_, Box<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shared<Vec<u8>> {
    pub fn bytes(&self) -> Vec<u8> {
        self.lock().to_vec()
    }

    /// Removes the text that has been written so far.
    pub fn take_text(&self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut **self.lock())).into_owned()
    }
}

impl<T: Write + ?Sized> Shared<T> {
    /// Saves what it can of a failed run's output, without waiting for a worker that is stuck.
    #[cfg(not(target_family = "wasm"))]
    pub fn flush_if_idle(&self) {
        if let Ok(mut stream) = self.0.try_lock() {
            let _ = stream.flush();
        }
    }
}

/// A reader that keeps a copy of what it gives, so that a run can be repeated.
pub(crate) struct Recording<R> {
    pub reader: R,
    pub copy: Shared<Vec<u8>>,
}

impl<R: Read> Read for Recording<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.copy.write_all(&buffer[..count])?;
        Ok(count)
    }
}

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: Read + ?Sized> Read for Shared<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.lock().read(buffer)
    }
}

impl<T: Write + ?Sized> Write for Shared<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.lock().flush()
    }
}
