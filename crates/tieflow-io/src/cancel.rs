//! Stopping the reading of a file.

use std::cell::RefCell;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static FLAG: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Runs `work`. Once the flag is set, the files that it reads and the sheets that it fills on this thread give an error.
pub fn with_cancellation<T>(flag: Arc<AtomicBool>, work: impl FnOnce() -> T) -> T {
    let outer = FLAG.replace(Some(flag));
    let result = work();
    FLAG.set(outer);
    result
}

/// Fails if this thread's flag is set.
pub(crate) fn check() -> io::Result<()> {
    FLAG.with_borrow(|flag| heed(flag.as_deref()))
}

fn heed(flag: Option<&AtomicBool>) -> io::Result<()> {
    match flag.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
        true => Err(io::Error::other("the reading was cancelled")),
        false => Ok(()),
    }
}

/// A reader that heeds the flag of the thread that made it.
pub(crate) struct Cancellable<R> {
    content: R,
    flag: Option<Arc<AtomicBool>>,
}

impl<R> Cancellable<R> {
    pub fn new(content: R) -> Self {
        Self { content, flag: FLAG.with_borrow(Clone::clone) }
    }
}

impl<R: Read> Read for Cancellable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        heed(self.flag.as_deref())?;
        self.content.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_stops_only_while_the_flag_is_set() {
        let flag = Arc::new(AtomicBool::new(false));
        let read = || crate::read_text("Cargo.toml".as_ref());
        with_cancellation(flag.clone(), read).unwrap();
        flag.store(true, Ordering::Relaxed);
        assert!(with_cancellation(flag, read).unwrap_err().to_string().contains("cancelled"));
        read().unwrap();
    }
}
