//! Reading the data that a model file names.

use std::path::Path;

use tieflow_graph::{Behavior, Covariate, DyadicCovariate, Network, Panel};
use tieflow_io::{ActorTable, Cause, Code, ColumnName, PairFile, Roster, TieCodes};
use tieflow_saom::limits;

use super::event_waves::EventWaves;
use super::model_file::ModelFile;
use super::schema::{ActorVariable, Name};
use crate::error::{Error, ModelFileError};

type Read<T> = Result<T, tieflow_io::Error>;

pub(super) struct Loader<'a> {
    pub file: &'a ModelFile,
    pub folder: &'a Path,
}

impl Loader<'_> {
    pub fn panel(&self) -> Result<Panel, Error> {
        let schema = &self.file.schema;
        let actors = schema
            .actors
            .as_ref()
            .map(|file| self.open(file, ActorTable::read_with_ids))
            .transpose()?;
        let events = schema.network.iter().map(|(name, table)| EventWaves::read(self, name, table));
        let events: Vec<_> = events.collect::<Result<_, _>>()?;
        let roster = match (&actors, events.iter().flatten().next()) {
            (Some(table), _) => table.roster()?,
            (None, Some(events)) => events.roster()?,
            (None, None) => self.roster()?,
        };
        if roster.actors.len() > limits::ACTORS {
            return Err(self.file.trace(tieflow_saom::Error::ActorCount(roster.actors.len())));
        }

        let mut panel = Panel::new(roster.actors.clone());
        for ((name, table), events) in schema.network.iter().zip(events) {
            let codes = TieCodes { missing: table.missing.clone(), ties: table.ties.clone() };
            let waves = match events {
                Some(events) => events.waves(&roster)?,
                None => self.pair_files(&table.waves, |file| file.wave(&roster, &codes))?,
            };
            panel.networks.push(Network { name: name.as_ref().clone(), waves });
        }
        for (name, table) in &schema.dyadic {
            let periods =
                self.pair_files(&table.waves, |file| file.matrix(&roster, &table.missing))?;
            panel.dyadic.push(DyadicCovariate { name: name.as_ref().clone(), periods });
        }
        for (name, table) in &schema.behavior {
            let waves = self.columns(name, table, actors.as_ref(), &roster, ActorTable::scores)?;
            panel.behaviors.push(Behavior { name: name.as_ref().clone(), waves });
        }
        for (name, table) in &schema.covariate {
            let periods =
                self.columns(name, table, actors.as_ref(), &roster, ActorTable::values)?;
            panel.covariates.push(Covariate { name: name.as_ref().clone(), periods });
        }
        Ok(panel)
    }

    /// Without an actor table, the actors are those of the first file that has ids, or else the
    /// rows of the first file.
    fn roster(&self) -> Result<Roster, Error> {
        let schema = &self.file.schema;
        let waves = schema.network.values().flat_map(|table| &table.waves);
        let matrices = waves.chain(schema.dyadic.values().flat_map(|table| &table.waves));
        let tables =
            schema.behavior.values().chain(schema.covariate.values()).flat_map(|table| &table.file);
        let candidates = (matrices.map(|file| Ok(self.open(file, PairFile::read)?.roster())))
            .chain(tables.map(|file| Ok::<_, Error>(self.open(file, ActorTable::read)?.roster())));

        let mut fallback = None;
        for candidate in candidates {
            match candidate? {
                Ok(roster) if roster.has_ids => return Ok(roster),
                Err(error) if !matches!(error.cause, Cause::ListWithoutActors) => {
                    return Err(error.into());
                }
                without_ids => _ = fallback.get_or_insert(without_ids),
            }
        }
        Ok(fallback.ok_or_else(|| self.file.trace(tieflow_saom::Error::NoDependentVariable))??)
    }

    /// Opens a file. If it cannot be opened, the fault is on the line that names it.
    pub fn open<T>(&self, name: &Name, read: impl Fn(&Path) -> Read<T>) -> Result<T, Error> {
        read(&self.folder.join(name.as_ref())).map_err(|error| match error.cause {
            Cause::Io(_) => self.file.error(Some(name.span().start), Box::new(error)),
            _ => error.into(),
        })
    }

    fn pair_files<T>(
        &self,
        names: &[Name],
        convert: impl Fn(&PairFile) -> Read<T>,
    ) -> Result<Vec<T>, Error> {
        names.iter().map(|name| Ok(convert(&self.open(name, PairFile::read)?)?)).collect()
    }

    fn columns<T>(
        &self,
        name: &Name,
        variable: &ActorVariable,
        actors: Option<&ActorTable>,
        roster: &Roster,
        read: impl Fn(&ActorTable, Option<&[ColumnName]>, &Roster, &[Code]) -> Read<T>,
    ) -> Result<T, Error> {
        let own =
            variable.file.as_ref().map(|file| self.open(file, ActorTable::read)).transpose()?;
        let columns = variable.columns.as_ref();
        let Some(table) = own.as_ref().or(actors.filter(|_| columns.is_some())) else {
            return Err(self
                .file
                .error(Some(name.span().start), ModelFileError::NoSource(name.as_ref().clone())));
        };
        let chosen = columns.map(|columns| &columns.as_ref()[..]);
        read(table, chosen, roster, &variable.missing).map_err(|error| match error.cause {
            Cause::UnknownColumn { .. } | Cause::ColumnNumber { .. } | Cause::NoHeader(_) => {
                self.file.error(columns.map(|columns| columns.span().start), Box::new(error))
            }
            _ => error.into(),
        })
    }
}
