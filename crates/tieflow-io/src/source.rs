//! Where a table comes from: a file, a part of one, or memory.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Cause, Error};
use crate::file::open;
use crate::formats::{self, Part};
use crate::long::WaveColumn;
use crate::sheet::Sheet;
use crate::{limits, size};

/// A message lists no more parts than this.
const LISTED: usize = 30;

/// What stands for a file.
#[derive(Clone, Debug)]
pub enum InMemory {
    /// Its one table.
    Sheet(Arc<Sheet>),
    /// Its content, in any format but a store's. R's `serialize` gives that of an `.rds` file.
    Bytes(Arc<Vec<u8>>),
}

impl<S: Into<Arc<Sheet>>> From<S> for InMemory {
    fn from(sheet: S) -> Self {
        Self::Sheet(sheet.into())
    }
}

/// What a reader reads. A path may end in `#` and the name of a sheet or object, as in
/// `book.xlsx#wave1`.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) memory: Option<InMemory>,
    pub(crate) wave_column: WaveColumn,
    pub(crate) id_column: Option<String>,
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Source {
    fn from(path: &P) -> Self {
        Self {
            path: path.as_ref().into(),
            memory: None,
            wave_column: WaveColumn::default(),
            id_column: None,
        }
    }
}

impl From<&Source> for Source {
    fn from(source: &Source) -> Self {
        source.clone()
    }
}

impl Source {
    /// Data that messages call by `name`.
    pub fn in_memory(name: impl AsRef<Path>, data: impl Into<InMemory>) -> Self {
        Self { memory: Some(data.into()), ..Self::from(&name) }
    }

    /// Says how a long table marks its waves.
    #[must_use]
    pub fn with_wave_column(self, wave_column: WaveColumn) -> Self {
        Self { wave_column, ..self }
    }

    /// Names the column of ids, for an actor table that has a column of this name.
    #[must_use]
    pub fn with_id_column(self, id_column: Option<String>) -> Self {
        Self { id_column, ..self }
    }

    /// The path, or the name of a sheet in memory.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The one sheet that is meant, in cells.
    pub(crate) fn sheet(&self) -> Result<Sheet, Error> {
        let sheet = self.sheets(false)?.remove(0).1;
        sheet.into_cells().map_err(|cause| Error::new(&self.path, None, cause))
    }

    /// That sheet or, if `series` are wanted, the items of one list or array. Each has its path.
    pub(crate) fn sheets(&self, series: bool) -> Result<Vec<(PathBuf, Sheet)>, Error> {
        match &self.memory {
            Some(InMemory::Sheet(sheet)) => Ok(vec![(self.path.clone(), Sheet::clone(sheet))]),
            Some(InMemory::Bytes(bytes)) => sheets_in(&self.path, &bytes[..], series),
            None => sheets_in(&self.path, content(&self.path)?, series),
        }
    }
}

/// The file and the name after its `#`. A file whose own name has a `#` comes first.
pub(crate) fn split(path: &Path) -> (&Path, Option<&str>) {
    let text = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
    let mut splits =
        text.rmatch_indices('#').map(|(k, _)| (Path::new(&text[..k]), Some(&text[k + 1..])));
    splits.find(|(file, _)| file.is_file()).unwrap_or((path, None))
}

/// A path without the name of a sheet or object.
pub fn file_of(path: &Path) -> PathBuf {
    split(path).0.into()
}

/// Whether two paths lead to one existing file, or to sheets or objects of one.
pub fn same_file(a: &Path, b: &Path) -> bool {
    file_of(a).canonicalize().is_ok_and(|a| file_of(b).canonicalize().is_ok_and(|b| a == b))
}

pub(crate) fn content(path: &Path) -> Result<impl Read + use<>, Error> {
    let file = split(path).0;
    open(file).map_err(|cause| Error::new(file, None, cause))
}

pub(crate) fn address(file: &Path, name: &str) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    if !name.is_empty() {
        path.push(format!("#{name}"));
    }
    path.into()
}

/// A path for each sheet or object of a file, where a list or array of waves counts as one.
pub fn parts(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let (file, wanted) = split(path);
    let parts = chosen(file, wanted, content(path)?)?;
    let mut names: Vec<_> = parts.iter().map(|p| p.series.as_ref().unwrap_or(&p.name)).collect();
    names.dedup();
    Ok(match &names[..] {
        [_] => vec![path.into()],
        _ => names.iter().map(|name| address(file, name)).collect(),
    })
}

/// [`Source::sheets`] of a file that has been opened.
pub(crate) fn sheets_in(
    path: &Path,
    content: impl Read,
    series: bool,
) -> Result<Vec<(PathBuf, Sheet)>, Error> {
    let (file, wanted) = split(path);
    let parts = chosen(file, wanted, content)?;
    let is_single = parts.len() == 1;
    let is_series =
        parts.iter().all(|part| part.series.is_some() && part.series == parts[0].series);
    if !(is_single || series && is_series) {
        let example = address(file.file_name().unwrap_or_default().as_ref(), &parts[0].name);
        return Err(Error::new(path, None, Cause::SeveralParts { names: names(&parts), example }));
    }
    size::check(parts.len(), limits::WAVES, "waves").map_err(|c| Error::new(path, None, c))?;
    let read = |part: Part| {
        let path = if is_single { path.into() } else { address(file, &part.name) };
        let sheet = (part.read)().map_err(|fault| fault.in_file(&path))?;
        Ok((path, sheet))
    };
    parts.into_iter().map(read).collect()
}

/// The parts that have a name or lie under it, in any letter case: at least one.
fn chosen(file: &Path, wanted: Option<&str>, content: impl Read) -> Result<Vec<Part>, Error> {
    let mut parts = formats::parts(content, wanted).map_err(|fault| fault.in_file(file))?;
    if parts.is_empty() {
        return Err(Error::new(file, None, Cause::Empty));
    }
    let Some(wanted) = wanted else { return Ok(parts) };
    let tests: [fn(&str, &str) -> bool; 3] = [
        |name, wanted| name == wanted,
        |name, wanted| name.strip_prefix(wanted).is_some_and(|rest| rest.starts_with('#')),
        |name, wanted| name.trim().to_lowercase() == wanted.trim().to_lowercase(),
    ];
    let Some(test) = tests.iter().find(|test| parts.iter().any(|part| test(&part.name, wanted)))
    else {
        let cause = match &parts[..] {
            [only] if only.name.is_empty() => Cause::NoParts(wanted.into()),
            _ => Cause::UnknownPart { name: wanted.into(), names: names(&parts) },
        };
        return Err(Error::new(file, None, cause));
    };
    parts.retain(|part| test(&part.name, wanted));
    Ok(parts)
}

fn names(parts: &[Part]) -> String {
    list(parts.iter().map(|part| &part.name))
}

pub(crate) fn list<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more = (names.len() > LISTED).then(|| format!("and {} more", names.len() - LISTED));
    names.take(LISTED).map(|name| format!("`{name}`")).chain(more).collect::<Vec<_>>().join(", ")
}
