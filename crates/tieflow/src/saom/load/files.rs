//! Opening the files that a model file names.

use std::path::Path;

use tieflow_io::{Cause, Ends, PairFile, Source, WaveColumn, WaveLabel};

use super::{Loader, Read};
use crate::error::{Error, ModelFileError};
use crate::saom::schema::Name;

impl Loader<'_> {
    pub(super) fn group_name(&self, group: usize) -> Option<&String> {
        self.file.schema.groups.as_ref().map(|all| all.as_ref()[group].as_ref())
    }

    pub fn group_count(&self) -> usize {
        self.file.schema.groups.as_ref().map_or(1, |groups| groups.as_ref().len())
    }

    /// The group's own sheet of this name, or the sheet of all groups, or else the file.
    fn source(&self, name: &str) -> Source {
        let (schema, sheets) = (&self.file.schema, &self.file.sheets);
        let own = self.group_name(self.group).map(|group| format!("{group}/{name}"));
        let sheet = own.and_then(|own| sheets.get_key_value(&own)).or(sheets.get_key_value(name));
        let source = match sheet {
            Some((name, sheet)) => Source::in_memory(name, sheet.clone()),
            None => Source::from(&self.folder.join(name)),
        };
        let (name, order) = (schema.wave_column.clone(), schema.wave_order.clone());
        source.with_wave_column(WaveColumn { name, order }).with_id_column(schema.id_column.clone())
    }

    /// Opens a file. If it cannot be opened, the fault is on the line that names it.
    pub fn open<T>(&self, name: &Name, read: impl FnOnce(Source) -> Read<T>) -> Result<T, Error> {
        read(self.source(name.as_ref())).map_err(|error| match error.cause {
            Cause::Io(_)
            | Cause::SeveralParts { .. }
            | Cause::UnknownPart { .. }
            | Cause::NoParts(_) => self.file.error(Some(name.span().start), Box::new(error)),
            _ => error.in_keys().into(),
        })
    }

    /// Opens another group's file of this name.
    pub fn open_in<T>(
        &self,
        group: usize,
        name: &Name,
        read: impl FnOnce(Source) -> Read<T>,
    ) -> Result<T, Error> {
        let mut folder = self.file.path.parent().unwrap_or(Path::new("")).to_owned();
        folder.extend(self.group_name(group));
        Loader::new(self.file, &folder, group).open(name, read)
    }

    /// Refuses the waves of a long table unless they start as those of the others do. Otherwise one
    /// table's second wave could pass for another's first.
    pub fn check_waves(&self, labels: &[WaveLabel], offset: usize) -> Result<(), Error> {
        let mut known = self.waves.borrow_mut();
        if known.iter().zip(labels).any(|(known, own)| known.rank != own.rank) {
            let [here, elsewhere] = [labels, &known].map(|labels| {
                labels.iter().map(|label| label.text.as_str()).collect::<Vec<_>>().join(", ")
            });
            return Err(self
                .file
                .error(Some(offset), ModelFileError::OtherWaves { here, elsewhere }));
        }
        if labels.len() > known.len() {
            *known = labels.into();
        }
        Ok(())
    }

    /// The waves that one name stands for: at least one.
    pub(super) fn pair_waves(&self, name: &Name, two_mode: bool) -> Result<Vec<PairFile>, Error> {
        let waves = self.open(name, |source| PairFile::read_waves(source, two_mode))?;
        let labels: Vec<_> = waves.iter().filter_map(|wave| wave.wave_label().cloned()).collect();
        if labels.len() > 1 {
            self.check_waves(&labels, name.span().start)?;
        }
        Ok(waves)
    }

    pub(super) fn pair_files<T>(
        &self,
        names: &[Name],
        ends: Ends,
        mut convert: impl FnMut(PairFile) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let (mut converted, mut last) = (Vec::new(), None::<WaveLabel>);
        for name in names {
            for file in self.pair_waves(name, ends.nodes.is_some())? {
                let pair = file.wave_label().zip(last.as_ref());
                if let Some((here, before)) = pair.filter(|(here, before)| here.rank < before.rank)
                {
                    let (here, before) = (here.text.clone(), before.text.clone());
                    let cause = ModelFileError::FileOrder { here, before };
                    return Err(self.file.error(Some(name.span().start), cause));
                }
                last = file.wave_label().cloned().or(last);
                self.has_all_actors.update(|has| has || !file.is_list());
                converted.push(convert(file)?);
            }
        }
        Ok(converted)
    }
}
