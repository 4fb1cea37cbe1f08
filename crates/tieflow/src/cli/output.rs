//! Where results go.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::io::check_output;
use crate::report::{Document, Format};
use crate::saom::work::Workers;
use crate::{TABLE_FORMATS, save};
use serde::Serialize;

use crate::cli::{Host, Outcome, print_line};

#[derive(clap::Args)]
pub struct Output {
    /// Print one JSON value, and nothing else, on standard output
    #[arg(long, global = true)]
    json: bool,
    /// Also write into this folder: the JSON, an HTML report, its tables as CSV and LaTeX, and its plots as SVG
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
    #[arg(skip)]
    pub host: Option<Arc<dyn Host>>,
}

impl Output {
    /// Makes the folder now, so that a bad path is refused before a long computation, and so is a
    /// result that would replace what has been read.
    pub fn prepare(&self, stem: &str) -> Outcome<()> {
        let Some(folder) = &self.out else { return Ok(()) };
        std::fs::create_dir_all(folder)
            .map_err(|error| format!("{}: the folder cannot be made: {error}", folder.display()))?;
        Ok(check_output(&folder.join(format!("{stem}.json")))?)
    }

    /// Writes a line to standard error, or gives it to the host.
    pub fn tell(&self, label: &'static str, message: impl Display) {
        match &self.host {
            Some(host) => host.tell(label, message.to_string()),
            None => print_line(label, message),
        }
    }

    /// Those of the host, if it has any.
    pub fn workers(&self) -> Option<&dyn Workers> {
        self.host.as_ref()?.workers()
    }

    /// A file in the folder of `--out`.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.out.as_ref().map(|folder| folder.join(name))
    }

    /// Prints a result, and with `--out` saves it. If one of the two fails, the other is still done.
    pub fn emit(&self, stem: &str, result: &impl Serialize, report: &Document) -> Outcome<()> {
        self.emit_beside(stem, result, report, Vec::new())
    }

    /// [`emit`](Self::emit), for a result of which some tables are saved already.
    pub fn emit_beside(
        &self,
        stem: &str,
        result: &impl Serialize,
        report: &Document,
        saved: Vec<String>,
    ) -> Outcome<()> {
        let width = console::Term::stdout().size_checked().map(|(_, columns)| columns);
        self.finish(result, Some(report), report.terminal(width), |folder, json| {
            save(folder, stem, json, report, TABLE_FORMATS, saved)
        })
    }

    /// [`emit`](Self::emit), for a table that is printed as `text` and saved as Markdown too.
    pub fn emit_table(
        &self,
        stem: &str,
        result: &impl Serialize,
        report: &Document,
        text: String,
    ) -> Outcome<()> {
        let formats = [TABLE_FORMATS, &[Format::Markdown]].concat();
        self.finish(result, Some(report), text, |folder, json| {
            save(folder, stem, json, report, &formats, Vec::new())
        })
    }

    /// Prints the text or the JSON of something that has no report to save.
    pub fn print(&self, result: &impl Serialize, text: String) -> Outcome<()> {
        self.finish(result, None, text, |_, _| Ok(()))
    }

    /// Refuses `--out` to a command that has no report.
    pub fn refuse_folder(&self, advice: &str) -> Outcome<()> {
        self.out
            .as_ref()
            .map_or(Ok(()), |_| Err(format!("--out is not used here; {advice}").into()))
    }

    fn finish(
        &self,
        result: &impl Serialize,
        report: Option<&Document>,
        text: String,
        save: impl FnOnce(&Path, &str) -> Result<(), crate::Error>,
    ) -> Outcome<()> {
        let json = to_json(result)?;
        let is_cancelled = self.host.as_deref().is_some_and(Host::is_cancelled);
        let folder = self.out.as_ref().filter(|_| !is_cancelled);
        let saved = folder.map_or(Ok(()), |folder| save(folder, &json));
        if let Some(host) = &self.host {
            host.show(json, report);
            return Ok(saved?);
        }
        match std::io::stdout().write_all(if self.json { json } else { text }.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(saved?),
        }
    }
}

pub fn to_json(result: &impl Serialize) -> Outcome<String> {
    Ok(serde_json::to_string_pretty(result)? + "\n")
}
