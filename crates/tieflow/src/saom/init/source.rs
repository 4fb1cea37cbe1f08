//! The files, sheets and objects that a researcher names, and what each seems to hold.

use std::path::{Component, Path, PathBuf};

use tieflow_io::{Shape, file_of, inspect, parts};

use super::series::common_name;
use crate::extension::has_extension;

/// What lies beside data in a study's folder.
const NOT_DATA: [&str; 15] = [
    "toml", "json", "md", "html", "pdf", "doc", "docx", "tex", "svg", "png", "r", "rmd", "py",
    "do", "sps",
];

pub(super) struct Source {
    /// Where it is.
    pub path: PathBuf,
    /// Its path as the model file gives it.
    pub written: String,
    /// The name of its sheet or object, or else of its file.
    pub label: String,
    pub shape: Result<Shape, tieflow_io::Error>,
}

impl Source {
    /// Whether it is a list of ties, which does not show the actors who have none.
    pub fn is_list(&self) -> bool {
        matches!(self.shape, Ok(Shape::Pairs { has_actors: false, .. }))
    }
}

/// Each part of each file, in the order given. A folder stands for its files. `folder` is the model
/// file's.
pub(super) fn gather(paths: &[PathBuf], folder: &Path) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    for file in paths.iter().flat_map(|path| files(path)) {
        let found = match parts(&file) {
            Ok(parts) => parts
                .into_iter()
                .filter(|part| !has_extension(&file, &["zip"]) || !has_extension(part, &NOT_DATA))
                .map(|part| (inspect(&part), part))
                .collect(),
            Err(error) => vec![(Err(error), file)],
        };
        for (shape, path) in found {
            let (written, label) = names(&path, folder);
            if sources.iter().all(|source| source.written != written) {
                sources.push(Source { path, written, label, shape });
            }
        }
    }
    // A study's own name often starts all its files, and says nothing of any one variable.
    let first_word = |source: &Source| Some(source.label.split_once(['-', '_'])?.0.to_owned());
    let shared = sources.first().and_then(first_word);
    if let Some(shared) = shared.filter(|word| {
        let rest = |source: &Source| common_name(&[&source.label[word.len()..]]);
        sources.iter().all(|source| {
            first_word(source).as_ref() == Some(word)
                && rest(source).starts_with(char::is_alphabetic)
        }) && sources.iter().any(|source| matches!(source.shape, Ok(Shape::Actors { .. })))
    }) {
        sources.iter_mut().for_each(|source| drop(source.label.drain(..=shared.len())));
    }
    sources
}

pub(super) fn files(path: &Path) -> Vec<PathBuf> {
    let entries = path.read_dir().map(|entries| {
        let is_shown = |path: &PathBuf| {
            path.file_name().is_some_and(|name| !name.to_string_lossy().starts_with(['.', '~']))
        };
        let paths = entries.flatten().map(|entry| entry.path());
        paths.filter(|path| path.is_file() && is_shown(path)).collect()
    });
    let mut files = entries.unwrap_or_else(|_| vec![path.to_owned()]);
    files.retain(|file| !has_extension(file, &NOT_DATA));
    files.sort();
    files
}

/// A source's path from the folder, and its label.
pub(super) fn names(path: &Path, folder: &Path) -> (String, String) {
    let file = file_of(path);
    let whole = path.to_string_lossy();
    let part = whole.strip_prefix(&*file.to_string_lossy()).unwrap_or("");
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let bare = if has_extension(&file, &["gz", "bz2", "xz", "zst", "zip"]) {
        file.with_extension("")
    } else {
        file.clone()
    };
    let label = match part.strip_prefix('#') {
        Some(part) if has_extension(&file, &["zip"]) => {
            Path::new(part).file_stem().unwrap_or_default().to_string_lossy().into()
        }
        Some(part) => part.into(),
        None => bare.file_stem().unwrap_or_default().to_string_lossy().into(),
    };
    (format!("{}{name}{part}", way(folder, file.parent().unwrap_or(Path::new("")))), label)
}

/// The way from one folder to another, ending in a slash unless they are one. Far apart, they will
/// not be moved together, so it is absolute.
fn way(from: &Path, to: &Path) -> String {
    let real = |folder: &Path| Path::new(".").join(folder).canonicalize().unwrap_or(folder.into());
    let (from, to) = (real(from), real(to));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b);
    let is_near = shared.clone().any(|(step, _)| matches!(step, Component::Normal(_)));
    let shared = shared.count();
    if !is_near {
        return to.join("").to_string_lossy().into();
    }
    let down = to.components().skip(shared).map(|step| step.as_os_str().to_string_lossy() + "/");
    "../".repeat(from.components().count() - shared) + &down.collect::<String>()
}
