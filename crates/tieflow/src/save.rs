//! A result as files in a folder.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;
use tieflow_io::{Error, Replace, Staging, check_output, write_file};
use tieflow_report::{Document, Format};

/// The formats in which a report's tables are usually saved.
pub const TABLE_FORMATS: &[Format] = &[Format::Csv, Format::Latex];

/// The subfolder for an unfinished result, where the folder has a finished one.
pub const UNFINISHED: &str = "unfinished";

/// A result's files in a folder, whose names start with a stem. They replace the files of an
/// earlier result with this stem, and no others, when their [`Staging`] is committed.
#[derive(Debug)]
pub struct ResultFolder {
    staging: Arc<Staging>,
    folder: PathBuf,
    stem: String,
    names: Mutex<Vec<String>>,
}

impl ResultFolder {
    /// A result that has no files yet.
    pub fn new(staging: Arc<Staging>, folder: &Path, stem: &str) -> Self {
        Self { staging, folder: folder.into(), stem: stem.into(), names: Mutex::default() }
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The path of the result's JSON.
    pub fn json(&self) -> PathBuf {
        self.folder.join(format!("{}.json", self.stem))
    }

    /// Makes the folder, and refuses one in which the result could not be saved.
    pub fn check(&self) -> Result<(), Error> {
        let earlier = self.earlier().unwrap_or_default();
        let names = ["json", "html"].map(|extension| format!("{}.{extension}", self.stem));
        let is_written_again = |name: &&String| !names.contains(name);
        for name in &names {
            check_output(&self.folder.join(name), self.replace(name))?;
        }
        // An input among the other files may not be written this time.
        let mut others = earlier.iter().filter(is_written_again).map(|name| self.folder.join(name));
        others.try_for_each(|path| match check_output(&path, Replace::Anything) {
            Err(Error { cause: tieflow_io::Cause::IsInput, .. }) => Ok(()),
            checked => checked,
        })
    }

    /// Where this result goes if it is unfinished, and the folder has a finished one.
    pub fn for_unfinished(&self) -> Option<Self> {
        let earlier = self.earlier_json()?;
        let is_finished = earlier["converged"] != false
            && earlier["parameters"].as_array().is_none_or(|parameters| !parameters.is_empty());
        let folder = self.folder.join(UNFINISHED);
        is_finished.then(|| Self::new(self.staging.clone(), &folder, &self.stem))
    }

    /// Stages a file, which `write` fills. Any fault is returned by the commit.
    pub fn add(&self, name: String, write: impl FnOnce(&Path) -> Result<(), Error>) {
        let staged = self.staging.write(&self.folder.join(&name), self.replace(&name), write);
        staged.unwrap_or_else(|refusal| self.staging.fail(refusal));
        self.names.lock().unwrap_or_else(PoisonError::into_inner).push(name);
    }

    /// Stages `STEM.json`, `STEM.html`, each table in these formats and each figure as SVG, and the
    /// removal of the earlier result's other files, which would pass for this one's.
    pub fn finish(&self, json: &str, report: &Document, formats: &[Format]) {
        let stem = &self.stem;
        let whole =
            [(format!("{stem}.json"), json.into()), (format!("{stem}.html"), report.html())];
        let parts = report.table_files(stem, formats).into_iter().chain(report.figure_files(stem));
        for (name, content) in whole.into_iter().chain(parts) {
            self.add(name, |draft| write_file(draft, content));
        }
        for name in self.earlier().unwrap_or_default() {
            self.staging.remove(&self.folder.join(name));
        }
        let names = self.names.lock().unwrap_or_else(PoisonError::into_inner).join("\n");
        let staged = self.staging.write_bytes(&self.list(), Replace::Anything, names);
        staged.unwrap_or_else(|refusal| self.staging.fail(refusal));
    }

    fn list(&self) -> PathBuf {
        self.folder.join(format!(".{}-files", self.stem))
    }

    /// The names of the earlier result's files.
    fn earlier(&self) -> Option<Vec<String>> {
        let is_own = |name: &&str| {
            name.starts_with(&self.stem) && Path::new(name).file_name() == Some(name.as_ref())
        };
        Some(read(&self.list())?.lines().filter(is_own).map(Into::into).collect())
    }

    fn earlier_json(&self) -> Option<Value> {
        serde_json::from_str(&read(&self.json())?).ok()
    }

    fn replace(&self, name: &str) -> Replace {
        let path = self.folder.join(name);
        let is_listed = match self.earlier() {
            Some(names) => names.iter().any(|earlier| earlier == name),
            // A copy of the folder may lack the hidden list.
            None => read(&self.folder.join(format!("{}.html", self.stem)))
                .is_some_and(|page| Document::is_page(&page)),
        };
        // A fit may also have been printed into the folder, or copied there alone.
        let is_fit = || self.earlier_json().is_some_and(|json| json["converged"].is_boolean());
        if is_listed || path == self.json() && is_fit() {
            Replace::Anything
        } else {
            Replace::Nothing
        }
    }
}

/// Unlike the readers of data, this makes no input of a file.
fn read(path: &Path) -> Option<String> {
    path.is_file().then(|| std::fs::read_to_string(path).ok())?
}

/// Saves JSON in a folder as `STEM.json`, or under the first free name of `STEM-2.json` and so on.
pub fn save_under_free_name(folder: &Path, stem: &str, json: &str) -> Result<PathBuf, Error> {
    let (mut path, mut number) = (folder.join(format!("{stem}.json")), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = folder.join(format!("{stem}-{number}.json"));
    }
    write_file(&path, json).map(|()| path)
}
