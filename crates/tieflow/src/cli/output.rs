//! Saving and printing a result.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use serde::Serialize;
use tieflow_stats::Run;

use super::flags::Flags;
use super::signals;
use super::terminal::{Terminal, print_line};
use crate::commands::{Outcome, Seed, Session, Status};

/// How a command ended, or why its input was refused.
pub type Exit<T = Status> = Result<T, Box<dyn std::error::Error>>;

/// The place in the help of the flags that every command has.
pub const LAST: usize = 100;

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Print one JSON value, and nothing else, on standard output
    #[arg(long, global = true, display_order = LAST)]
    json: bool,
    /// Also write into this folder: the JSON, an HTML report, its tables as CSV and LaTeX, and its plots as SVG
    #[arg(long, global = true, display_order = LAST, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub struct Output {
    flags: OutputFlags,
    terminal: Terminal,
}

impl Output {
    pub fn new(flags: OutputFlags) -> Exit<Self> {
        Ok(Self { flags, terminal: Terminal::new()? })
    }

    /// That of a command without random numbers.
    pub fn session(&self) -> Session<'_> {
        self.seeded(Flags(Seed::default()))
    }

    pub fn seeded(&self, Flags(Seed { seed }): Flags<Seed>) -> Session<'_> {
        let run = Run::new().seed(seed).monitor(&self.terminal);
        Session { run, out: self.flags.out.as_deref(), workers: None, listener: &self.terminal }
    }

    /// Saves a result and prints its report.
    pub fn emit<T: Serialize>(&self, outcome: Outcome<T>) -> Exit {
        let width = console::Term::stdout().size_checked().map(|(_, columns)| columns);
        let text = outcome.report.as_ref().map(|report| report.terminal(width));
        self.emit_as(&text.unwrap_or_default(), outcome)
    }

    /// Saves a result and prints `text`. If one of the two fails, the other is still done.
    pub fn emit_as<T: Serialize>(&self, text: &str, outcome: Outcome<T>) -> Exit {
        self.terminal.bar.finish_and_clear();
        let json = outcome.json()?;
        let rescue = || {
            if outcome.rescue(&self.terminal).is_err() && !self.flags.json {
                print_line("kept", "no file can be written, so the result's JSON follows");
                _ = std::io::stderr().write_all(json.as_bytes());
            }
        };
        let saved = signals::deferring(|| outcome.save(&self.terminal).inspect_err(|_| rescue()));
        let printed = self.print(&json, text);
        saved?;
        if printed.is_err() && self.flags.out.is_none() && outcome.report.is_some() {
            rescue();
        }
        printed?;
        let status = outcome.status.clone();
        outcome.into_result();
        if let Status::NotConverged(Some(reason)) = &status {
            print_line("not converged", reason);
        }
        Ok(status)
    }

    /// Prints the text or the JSON.
    pub fn print(&self, json: &str, text: &str) -> Exit<()> {
        let mut stdout = std::io::stdout();
        let printed = stdout.write_all(if self.flags.json { json } else { text }.as_bytes());
        match printed.and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(format!("standard output: {error}").into())
            }
            _ => Ok(()),
        }
    }

    /// Refuses `--out` to a command that has no report.
    pub fn refuse_folder(&self, advice: &str) -> Exit<()> {
        match self.flags.out {
            Some(_) => Err(format!("--out is not used here; {advice}").into()),
            None => Ok(()),
        }
    }
}
