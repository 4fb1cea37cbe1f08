//! Progress and remarks on standard error, and Ctrl-C.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::style::TemplateError;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tieflow_stats::{Monitor, Progress};

use super::signals;
use crate::commands::{Listener, Remark};
use crate::report::printable;

/// Standard error. Its bar draws nothing unless that is a terminal.
pub struct Terminal {
    pub bar: ProgressBar,
    catches_signals: AtomicBool,
}

impl Terminal {
    pub fn new() -> Result<Self, TemplateError> {
        let style = ProgressStyle::with_template(
            "{elapsed:>4} {bar:16} {human_pos}/{human_len} {wide_msg}",
        )?;
        let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, catches_signals: AtomicBool::new(false) })
    }
}

/// Writes a line to standard error. If nobody is there to read it, the work goes on.
pub fn print_line(label: &str, message: impl Display) {
    _ = writeln!(std::io::stderr(), "{label}: {}", printable(&message.to_string()));
}

impl Listener for Terminal {
    fn tell(&self, remark: Remark, message: String) {
        let label = match remark {
            Remark::Note => "note",
            Remark::Check => "check",
            Remark::Saved => "saved",
            Remark::Rescued => "kept",
        };
        print_line(label, message);
    }

    /// From now on a signal cancels the computation, and does not end the program.
    fn estimation_starts(&self) {
        signals::defer();
        self.catches_signals.store(true, Ordering::SeqCst);
    }
}

impl<A: Display> Monitor<A> for Terminal {
    fn report(&self, progress: &Progress<A>) {
        self.bar.set_length(progress.runs as u64);
        self.bar.set_position(progress.done as u64);
        self.bar.set_message(progress.activity.to_string());
    }

    fn is_cancelled(&self) -> bool {
        self.catches_signals.load(Ordering::SeqCst) && signals::is_stopped()
    }
}
