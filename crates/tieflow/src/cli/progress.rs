//! Progress on a terminal, and Ctrl-C.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tieflow_stats::{Monitor, Progress};

use crate::cli::Outcome;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A bar on standard error, which draws nothing unless that is a terminal, and goes when dropped.
pub struct Terminal(ProgressBar);

impl Terminal {
    pub fn new() -> Outcome<Self> {
        let style = ProgressStyle::with_template(
            "{elapsed:>4} {bar:16} {human_pos}/{human_len} {wide_msg}",
        )?;
        Ok(Self(ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear)))
    }

    /// Makes the first Ctrl-C cancel the computation, and the second end the program.
    pub fn catching_interrupts(self) -> Outcome<Self> {
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        })?;
        Ok(self)
    }
}

impl<A: Display> Monitor<A> for Terminal {
    fn report(&self, progress: &Progress<A>) {
        self.0.set_length(progress.runs as u64);
        self.0.set_position(progress.done as u64);
        self.0.set_message(progress.activity.to_string());
    }

    fn is_cancelled(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }
}
