//! What every command is run with.

use std::path::Path;
use std::sync::mpsc::Sender;

use rayon::ThreadPoolBuilder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_saom::jobs::Workers;
use tieflow_saom::{ComparedEnd, OwnValues};
use tieflow_stats::{DEFAULT_SEED, Run};

use crate::error::SettingError;

/// How a command is run, and where its result goes.
#[derive(Clone)]
pub struct Session<'a> {
    /// The seed, the threads and the monitor.
    pub run: Run<'a>,
    /// The folder for the JSON, the report, its tables and its plots.
    pub out: Option<&'a Path>,
    /// What does the jobs of an actor-oriented fit, meta-analysis or power study, if not the
    /// run's threads.
    pub workers: Option<&'a dyn Workers>,
    /// What receives the remarks.
    pub listener: &'a dyn Listener,
}

impl Default for Session<'_> {
    fn default() -> Self {
        Self { run: Run::new(), out: None, workers: None, listener: &() }
    }
}

impl Session<'_> {
    pub(super) fn note(&self, note: impl Into<String>) {
        self.listener.tell(Remark::Note, note.into());
    }
}

/// Receives what a command has to say beside its result. `()` ignores it.
pub trait Listener: Sync {
    /// Takes a message, on any thread.
    fn tell(&self, _remark: Remark, _message: String) {}

    /// Called when an estimation starts. If the run is cancelled from then on, the command still
    /// gives the estimates that it has reached.
    fn estimation_starts(&self) {}

    /// Takes a question. The command waits until it is answered, and fails if it is dropped.
    fn ask(&self, _question: Question) {}
}

/// A request for the values of a statistic that only the caller can compute.
pub struct Question {
    /// The statistic's place among those that the caller named.
    pub statistic: usize,
    /// What it is to be computed from.
    pub ends: Vec<ComparedEnd>,
    /// Takes the values for each.
    pub answer: Sender<Vec<OwnValues>>,
}

impl Listener for () {}

/// The kinds of message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    /// How the input was taken.
    Note,
    /// A guess that only the researcher can confirm.
    Check,
    /// Where an unfinished result went, so as not to replace a finished one.
    Saved,
    /// Where a result went that could not be saved as was asked.
    Rescued,
}

/// The setting of every command that draws random numbers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Seed {
    /// The seed of the random numbers
    pub seed: u64,
}

impl Default for Seed {
    fn default() -> Self {
        Self { seed: DEFAULT_SEED }
    }
}

/// The setting of every command.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Threads {
    /// Threads to use (default: all cores). The result does not depend on it
    pub threads: Option<usize>,
}

impl Threads {
    /// A pool of that many.
    pub fn pool(self) -> Result<ThreadPoolBuilder, SettingError> {
        self.threads
            .iter()
            .try_for_each(|&count| SettingError::check("threads", count, 1..=1024))?;
        // A whole command may run there, so they get the stack of a main thread.
        Ok(ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0)).stack_size(8 << 20))
    }
}
