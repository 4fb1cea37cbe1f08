//! What the paths among a command's arguments stand for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::output::Output;
use crate::Error;
use crate::graph::Panel;
use crate::io::{Sheet, Source};
use crate::saom::ModelFile;

/// What a [`Host`](super::Host) has in place of files, by the names that stand for their paths.
#[derive(Default)]
pub struct Memory {
    /// Events, and the data that a model names.
    pub sheets: HashMap<String, Arc<Sheet>>,
    /// Model files and saved fits.
    pub texts: HashMap<String, String>,
}

impl Output {
    fn memory(&self) -> Option<&Memory> {
        self.host.as_ref().map(|host| host.memory())
    }

    fn text_in_memory(&self, path: &Path) -> Option<String> {
        self.memory()?.texts.get(path.to_str()?).cloned()
    }

    /// A list of events.
    pub fn source(&self, path: &Path) -> Source {
        let sheet = self.memory().and_then(|memory| memory.sheets.get(path.to_str()?));
        sheet.map_or_else(|| path.into(), |sheet| Source::in_memory(path, sheet.clone()))
    }

    /// The JSON of a fit.
    pub fn text(&self, path: &Path) -> Result<String, Error> {
        Ok(self.text_in_memory(path).map_or_else(|| crate::io::read_text(path), Ok)?)
    }

    /// A model, which finds the host's sheets under the names of its files.
    pub fn model_file(&self, path: &Path) -> Result<ModelFile, Error> {
        let Some(text) = self.text_in_memory(path) else { return ModelFile::read(path) };
        let sheets = self.memory().into_iter().flat_map(|memory| &memory.sheets);
        let add = |file: ModelFile, (name, sheet): (&String, &Arc<Sheet>)| {
            file.with_sheet(name, sheet.clone())
        };
        Ok(sheets.fold(ModelFile::parse(path, text)?, add))
    }

    /// A model's data. What is doubtful in them is told.
    pub fn groups(&self, file: &ModelFile) -> Result<Vec<Panel>, Error> {
        let groups = file.groups()?;
        groups.iter().flat_map(|panel| &panel.notes).for_each(|note| self.tell("note", note));
        Ok(groups)
    }
}
