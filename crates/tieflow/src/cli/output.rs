//! Where results go.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::io::Staging;
use crate::report::{Document, Format};
use crate::saom::jobs::Workers;
use crate::{ResultFolder, TABLE_FORMATS, save_under_free_name};
use serde::Serialize;

use crate::cli::{Host, Outcome, print_line, signals};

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
    /// Every file of the result. They are put in place when it is emitted.
    #[arg(skip)]
    pub staging: Arc<Staging>,
    #[arg(skip)]
    prepared: OnceLock<ResultFolder>,
    /// Takes the place of `prepared`, for an unfinished result.
    #[arg(skip)]
    diverted: OnceLock<ResultFolder>,
    #[arg(skip)]
    notes: Mutex<Vec<String>>,
}

impl Output {
    /// Refuses now, and not after a long computation, a folder in which the result cannot be saved.
    pub fn prepare(&self, stem: &str) -> Outcome<()> {
        Ok(self.open(stem).map_or(Ok(()), ResultFolder::check)?)
    }

    fn open(&self, stem: &str) -> Option<&ResultFolder> {
        let folder = self.out.as_ref()?;
        self.prepared.get_or_init(|| ResultFolder::new(self.staging.clone(), folder, stem));
        self.folder()
    }

    /// The result's files under `--out`, once that is prepared.
    pub fn folder(&self) -> Option<&ResultFolder> {
        self.diverted.get().or(self.prepared.get())
    }

    /// Says whether the result is finished. If not, it is not saved over one that is.
    pub fn set_finished(&self, is_finished: bool) {
        let usual = self.prepared.get().filter(|_| !is_finished);
        if let Some(folder) = usual.and_then(ResultFolder::for_unfinished) {
            _ = self.diverted.set(folder);
        }
    }

    /// Writes a line to standard error, or gives it to the host.
    pub fn tell(&self, label: &'static str, message: impl Display) {
        match &self.host {
            Some(host) => host.tell(label, message.to_string()),
            None => print_line(label, message),
        }
    }

    /// Tells a note that is to [travel with the result](Self::add_notes).
    pub fn note(&self, note: String) {
        self.tell("note", &note);
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(note);
    }

    /// Moves the notes so far to a result's own.
    pub fn add_notes(&self, notes: &mut Vec<String>) {
        notes.append(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// Those of the host, if it has any.
    pub fn workers(&self) -> Option<&dyn Workers> {
        self.host.as_ref()?.workers()
    }

    /// A file in the folder of `--out`, or where an unfinished result goes in its place.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder().map(ResultFolder::path).or(self.out.as_deref())?.join(name))
    }

    /// Saves a result with all that is staged, and prints it. If one of the two fails, the other is
    /// still done.
    pub fn emit(&self, stem: &str, result: &impl Serialize, report: &Document) -> Outcome<()> {
        let width = console::Term::stdout().size_checked().map(|(_, columns)| columns);
        self.finish(stem, to_json(result)?, report, TABLE_FORMATS, report.terminal(width))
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
        self.finish(stem, to_json(result)?, report, &formats, text)
    }

    /// Prints the text or the JSON of something that has no report to save.
    pub fn print(&self, result: &impl Serialize, text: String) -> Outcome<()> {
        self.show(&to_json(result)?, None, &text)
    }

    /// Refuses `--out` to a command that has no report.
    pub fn refuse_folder(&self, advice: &str) -> Outcome<()> {
        self.out
            .as_ref()
            .map_or(Ok(()), |_| Err(format!("--out is not used here; {advice}").into()))
    }

    fn finish(
        &self,
        stem: &str,
        json: String,
        report: &Document,
        formats: &[Format],
        text: String,
    ) -> Outcome<()> {
        if self.host.as_deref().is_some_and(Host::is_cancelled) {
            return self.show(&json, Some(report), &text);
        }
        let saved = signals::deferring(|| {
            self.open(stem).inspect(|folder| folder.finish(&json, report, formats));
            self.staging.commit().inspect_err(|_| self.rescue(stem, &json))
        });
        let shown = self.show(&json, Some(report), &text);
        saved?;
        if let Some((folder, finished)) = self.diverted.get().zip(self.prepared.get()) {
            let (folder, finished) = (folder.path().display(), finished.path().display());
            let message =
                format!("in {folder}, as the result in {finished} is finished and this is not");
            self.tell("saved", message);
        }
        if shown.is_err() && self.out.is_none() {
            self.rescue(stem, &json);
        }
        shown
    }

    fn show(&self, json: &str, report: Option<&Document>, text: &str) -> Outcome<()> {
        if let Some(host) = &self.host {
            host.show(json.into(), report);
            return Ok(());
        }
        let mut stdout = std::io::stdout();
        let printed = stdout.write_all(if self.json { json } else { text }.as_bytes());
        match printed.and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(format!("standard output: {error}").into())
            }
            _ => Ok(()),
        }
    }

    /// Keeps the JSON of a result that could not go where it should, and says where.
    fn rescue(&self, stem: &str, json: &str) {
        match save_anywhere(&format!("{stem}.rescued"), json) {
            Ok(path) => self.tell("kept", format!("the result's JSON is in {}", path.display())),
            Err(_) if self.json || self.host.is_some() => {}
            Err(_) => {
                self.tell("kept", "no file can be written, so the result's JSON follows");
                _ = std::io::stderr().write_all(json.as_bytes());
            }
        }
    }
}

/// Saves JSON under a free name in the working directory, or else among the temporary files.
pub fn save_anywhere(stem: &str, json: &str) -> Result<PathBuf, crate::io::Error> {
    save_under_free_name(Path::new(""), stem, json)
        .or_else(|error| save_under_free_name(&std::env::temp_dir(), stem, json).map_err(|_| error))
}

pub fn to_json(result: &impl Serialize) -> Outcome<String> {
    Ok(serde_json::to_string_pretty(result)? + "\n")
}
