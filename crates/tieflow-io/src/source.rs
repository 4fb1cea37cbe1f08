//! Where a table comes from: a file, a part of one, or memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Cause, Error};
use crate::file::read_bytes;
use crate::formats::{self, Part};
use crate::limits;
use crate::long::WaveColumn;
use crate::sheet::Sheet;

/// A message lists no more parts than this.
const LISTED: usize = 30;

/// What a reader reads. A path may end in `#` and the name of a sheet or object, as in
/// `book.xlsx#wave1`.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) sheet: Option<Arc<Sheet>>,
    pub(crate) wave_column: WaveColumn,
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Source {
    fn from(path: &P) -> Self {
        Self { path: path.as_ref().into(), sheet: None, wave_column: WaveColumn::default() }
    }
}

impl From<&Source> for Source {
    fn from(source: &Source) -> Self {
        source.clone()
    }
}

impl Source {
    /// A sheet that messages call by `name`.
    pub fn in_memory(name: impl AsRef<Path>, sheet: impl Into<Arc<Sheet>>) -> Self {
        Self { sheet: Some(sheet.into()), ..Self::from(&name) }
    }

    /// Says how a long table marks its waves.
    #[must_use]
    pub fn with_wave_column(self, wave_column: WaveColumn) -> Self {
        Self { wave_column, ..self }
    }

    /// The path, or the name of a sheet in memory.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The one sheet that is meant.
    pub(crate) fn sheet(&self) -> Result<Sheet, Error> {
        Ok(self.sheets(false)?.remove(0).1)
    }

    /// That sheet or, if `series` are wanted, the items of one list or array. Each has its path.
    pub(crate) fn sheets(&self, series: bool) -> Result<Vec<(PathBuf, Sheet)>, Error> {
        match &self.sheet {
            Some(sheet) => Ok(vec![(self.path.clone(), Sheet::clone(sheet))]),
            None => sheets_in(&self.path, read_bytes(&file_of(&self.path))?, series),
        }
    }
}

/// The file and the name after its `#`. A file whose own name has a `#` comes first.
fn split(path: &Path) -> (&Path, Option<&str>) {
    let text = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
    let mut splits =
        text.rmatch_indices('#').map(|(k, _)| (Path::new(&text[..k]), Some(&text[k + 1..])));
    splits.find(|(file, _)| file.is_file()).unwrap_or((path, None))
}

/// A path without the name of a sheet or object.
pub fn file_of(path: &Path) -> PathBuf {
    split(path).0.into()
}

fn address(file: &Path, name: &str) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    if !name.is_empty() {
        path.push(format!("#{name}"));
    }
    path.into()
}

/// A path for each sheet or object of a file, where a list or array of waves counts as one.
pub fn parts(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let (file, wanted) = split(path);
    let parts = chosen(file, wanted, read_bytes(file)?)?;
    let mut names: Vec<_> = parts.iter().map(|p| p.series.as_ref().unwrap_or(&p.name)).collect();
    names.dedup();
    Ok(match &names[..] {
        [_] => vec![path.into()],
        _ => names.iter().map(|name| address(file, name)).collect(),
    })
}

/// [`Source::sheets`] of a file that has been read.
pub(crate) fn sheets_in(
    path: &Path,
    bytes: Vec<u8>,
    series: bool,
) -> Result<Vec<(PathBuf, Sheet)>, Error> {
    let (file, wanted) = split(path);
    let parts = chosen(file, wanted, bytes)?;
    let is_single = parts.len() == 1;
    let is_series =
        parts.iter().all(|part| part.series.is_some() && part.series == parts[0].series);
    if !(is_single || series && is_series) {
        let example = address(file.file_name().unwrap_or_default().as_ref(), &parts[0].name);
        return Err(Error::new(path, None, Cause::SeveralParts { names: list(&parts), example }));
    }
    limits::check(parts.len(), limits::WAVES, "waves").map_err(|c| Error::new(path, None, c))?;
    let read = |part: Part| {
        let path = if is_single { path.into() } else { address(file, &part.name) };
        let sheet = (part.read)().map_err(|fault| fault.in_file(&path))?;
        Ok((path, sheet))
    };
    parts.into_iter().map(read).collect()
}

/// The parts that have a name or lie under it, in any letter case: at least one.
fn chosen(file: &Path, wanted: Option<&str>, bytes: Vec<u8>) -> Result<Vec<Part>, Error> {
    let mut parts = formats::parts(bytes).map_err(|fault| fault.in_file(file))?;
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
            _ => Cause::UnknownPart { name: wanted.into(), names: list(&parts) },
        };
        return Err(Error::new(file, None, cause));
    };
    parts.retain(|part| test(&part.name, wanted));
    Ok(parts)
}

fn list(parts: &[Part]) -> String {
    let names = parts.iter().take(LISTED).map(|part| format!("`{}`", part.name));
    let more = (parts.len() > LISTED).then(|| format!("and {} more", parts.len() - LISTED));
    names.chain(more).collect::<Vec<_>>().join(", ")
}
