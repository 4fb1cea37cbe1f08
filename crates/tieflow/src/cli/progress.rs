//! Progress on a terminal, and Ctrl-C.

use std::fmt::Display;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tieflow_stats::{Monitor, Progress};

use crate::cli::output::Output;
use crate::cli::{Host, Outcome, signals};

/// A bar on standard error, which draws nothing unless that is a terminal, and goes when dropped.
pub struct Terminal<'a> {
    bar: ProgressBar,
    host: Option<&'a dyn Host>,
    catches_signals: bool,
}

impl<'a> Terminal<'a> {
    pub fn new(output: &'a Output) -> Outcome<Self> {
        let style = ProgressStyle::with_template(
            "{elapsed:>4} {bar:16} {human_pos}/{human_len} {wide_msg}",
        )?;
        let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, host: output.host.as_deref(), catches_signals: false })
    }

    /// Makes a signal cancel the computation, and not end the program. A host handles its own.
    pub fn catching_interrupts(self) -> Self {
        signals::defer();
        Self { catches_signals: true, ..self }
    }
}

impl<A: Display> Monitor<A> for Terminal<'_> {
    fn report(&self, progress: &Progress<A>) {
        self.bar.set_length(progress.runs as u64);
        self.bar.set_position(progress.done as u64);
        self.bar.set_message(progress.activity.to_string());
    }

    fn is_cancelled(&self) -> bool {
        self.host.map_or_else(|| self.catches_signals && signals::is_stopped(), Host::is_cancelled)
    }
}
