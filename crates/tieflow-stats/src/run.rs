//! How a computation is run, apart from what it computes.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Cancelled, DEFAULT_SEED, Monitor, Progress};

/// A monitor of any activity that can be shown as text.
type AnyMonitor<'a> = dyn for<'b> Monitor<&'b (dyn Display + 'b)> + 'a;

/// The seed, the threads and the monitor of a computation. Only the seed affects its result.
///
/// It is itself a [`Monitor`] of any activity, which passes everything on.
///
/// ```
/// use tieflow_stats::Run;
///
/// let run = Run::new().seed(2).threads(3);
/// assert_eq!((run.seed, run.install(rayon::current_num_threads)), (2, 3));
/// ```
#[derive(Clone)]
pub struct Run<'a> {
    /// The seed of the random numbers.
    pub seed: u64,
    threads: usize,
    pool: Arc<OnceLock<Option<ThreadPool>>>,
    monitor: &'a AnyMonitor<'a>,
}

impl Default for Run<'_> {
    fn default() -> Self {
        Self { seed: DEFAULT_SEED, threads: 0, pool: Arc::default(), monitor: &() }
    }
}

impl<'a> Run<'a> {
    /// The default seed, rayon's current pool, and no monitor.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Gives it this many threads of its own. With 0 it uses rayon's current pool.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, pool: Arc::default(), ..self }
    }

    /// Sets what receives progress, and may cancel.
    #[must_use]
    pub fn monitor(self, monitor: &'a AnyMonitor<'a>) -> Self {
        Self { monitor, ..self }
    }

    /// Does some work on its threads, or on the current pool if the system has none to give.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        // The work may need the stack of a main thread.
        let builder = || ThreadPoolBuilder::new().num_threads(self.threads).stack_size(8 << 20);
        match self.pool.get_or_init(|| (self.threads > 0).then(|| builder().build().ok())?) {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Whether the monitor has cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.monitor.is_cancelled()
    }

    /// Fails if the monitor has cancelled.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// [`install`](Self::install), for work that stops early once the monitor has cancelled. Its
    /// value may then be incomplete, and is discarded.
    pub fn complete<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, Cancelled> {
        self.check()?;
        let value = self.install(work);
        self.check().map(|()| value)
    }

    /// The items until the monitor cancels, for a loop of short steps. It asks at every 256th.
    pub fn until_cancelled<I: IntoIterator>(&self, items: I) -> impl Iterator<Item = I::Item> {
        let numbered = items.into_iter().enumerate();
        numbered.take_while(|(k, _)| k % 256 != 0 || !self.is_cancelled()).map(|(_, item)| item)
    }
}

impl<A: Display> Monitor<A> for Run<'_> {
    fn report(&self, &Progress { ref activity, done, runs }: &Progress<A>) {
        self.monitor.report(&Progress { activity: activity as &dyn Display, done, runs });
    }

    fn is_cancelled(&self) -> bool {
        self.monitor.is_cancelled()
    }
}
