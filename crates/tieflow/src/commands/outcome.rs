//! A command's result, and the files that it is saved as.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use tieflow_io::{Inputs, Protection, Staging, protect_inputs};
use tieflow_report::{Document, Format};

use super::session::{Listener, Remark, Session};
use crate::error::Error;
use crate::saom::CachedJobs;
use crate::save::{ResultFolder, TABLE_FORMATS, save_under_free_name};

/// Whether a result is what was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is.
    Done,
    /// An estimation failed or was interrupted, for this reason if there is a single one.
    NotConverged(Option<String>),
}

/// A result with its report. None of its files is in place until it is [saved](Self::save).
#[must_use = "its files are put in place by `finish` or `save`"]
pub struct Outcome<T> {
    /// The result.
    pub result: T,
    /// Its report, unless it is a file itself.
    pub report: Option<Document>,
    /// Whether it converged.
    pub status: Status,
    /// The notes in its report that the listener has not been told.
    pub untold: Vec<String>,
    files: Files,
    inputs: Inputs,
}

/// The files of a result.
pub(super) struct Files {
    stem: &'static str,
    pub staging: Arc<Staging>,
    pub folder: Option<ResultFolder>,
    pub formats: Vec<Format>,
    /// Where files went that would have replaced finished ones.
    pub diversions: Vec<String>,
    /// Finished fits that are no longer needed once the result is safe.
    pub cached: Option<CachedJobs>,
}

/// A command that is running. No file that its thread reads is replaced by its result.
pub(super) struct Pending<'a> {
    session: &'a Session<'a>,
    pub files: Files,
    pub status: Status,
    /// Those that are for the result too.
    pub notes: Vec<String>,
    protection: Protection,
}

impl<'a> Pending<'a> {
    /// The names of the result's files start with `stem`.
    pub fn new(stem: &'static str, session: &'a Session<'a>) -> Self {
        let staging = Arc::new(Staging::default());
        let files = Files {
            stem,
            folder: session.out.map(|out| ResultFolder::new(staging.clone(), out, stem)),
            staging,
            formats: TABLE_FORMATS.into(),
            diversions: Vec::new(),
            cached: None,
        };
        Self {
            session,
            files,
            status: Status::Done,
            notes: Vec::new(),
            protection: protect_inputs(),
        }
    }

    /// Refuses now, and not after a long computation, a folder that cannot take the result.
    pub fn check_folder(&self) -> Result<(), Error> {
        Ok(self.files.folder.as_ref().map_or(Ok(()), ResultFolder::check)?)
    }

    /// A file in the folder that the result goes to.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.files.folder.as_ref()?.path().join(name))
    }

    /// Tells a note, and keeps it for the result.
    pub fn note(&mut self, note: String) {
        self.session.note(&note);
        self.notes.push(note);
    }

    /// Marks the result as unfinished. It is then not saved over one that is finished.
    pub fn fail(&mut self, reason: Option<String>) {
        self.status = Status::NotConverged(reason);
        if let Some(usual) = &mut self.files.folder
            && let Some(other) = usual.for_unfinished()
        {
            let (folder, finished) = (other.path().display(), usual.path().display());
            let why =
                format!("in {folder}, as the result in {finished} is finished and this is not");
            self.files.diversions.push(why);
            *usual = other;
        }
    }

    pub fn end<T>(self, report: impl Into<Option<Document>>, result: T) -> Outcome<T> {
        let (status, files, inputs) = (self.status, self.files, self.protection.inputs());
        Outcome { result, report: report.into(), status, untold: Vec::new(), files, inputs }
    }
}

impl<T: Serialize> Outcome<T> {
    pub(super) fn with_untold(self, notes: impl FnOnce(&T) -> &[String]) -> Self {
        Self { untold: notes(&self.result).into(), ..self }
    }

    /// The result as JSON.
    pub fn json(&self) -> Result<String, Error> {
        Ok(serde_json::to_string_pretty(&self.result)? + "\n")
    }

    /// Where its JSON is saved, if the session has a folder.
    pub fn json_path(&self) -> Option<PathBuf> {
        self.files.folder.as_ref().map(ResultFolder::json)
    }

    /// Saves its files, and gives the result.
    pub fn finish(self) -> Result<T, Error> {
        self.save(&())?;
        Ok(self.into_result())
    }

    /// Puts all its files in place, or none.
    pub fn save(&self, listener: &dyn Listener) -> Result<(), Error> {
        let (_protection, files) = (self.inputs.protect(), &self.files);
        if let Some((folder, report)) = files.folder.as_ref().zip(self.report.as_ref()) {
            folder.finish(&self.json()?, report, &files.formats);
        }
        files.staging.commit()?;
        files.diversions.iter().for_each(|message| listener.tell(Remark::Saved, message.clone()));
        Ok(())
    }

    /// Keeps the JSON of a result that could not go where it should, and tells where it is.
    pub fn rescue(&self, listener: &dyn Listener) -> Result<(), Error> {
        let path = save_anywhere(&format!("{}.rescued", self.files.stem), &self.json()?)?;
        listener.tell(Remark::Rescued, format!("the result's JSON is in {}", path.display()));
        Ok(())
    }

    /// Gives the result, and removes the finished fits from which the command could have resumed.
    pub fn into_result(self) -> T {
        self.files.cached.into_iter().for_each(CachedJobs::discard);
        self.result
    }
}

/// Saves JSON under a free name in the working directory, or else among the temporary files.
pub fn save_anywhere(stem: &str, json: &str) -> Result<PathBuf, tieflow_io::Error> {
    save_under_free_name(Path::new(""), stem, json)
        .or_else(|error| save_under_free_name(&std::env::temp_dir(), stem, json).map_err(|_| error))
}
