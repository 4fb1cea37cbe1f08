//! Reading the data that a model file names.

mod codes;
mod direction;
mod files;
mod networks;
mod plausible;
mod response;
mod silence;
mod subset;

use std::cell::{Cell, RefCell};
use std::path::Path;

use tieflow_graph::{DyadicCovariate, Network, Panel, Suggestion};
use tieflow_io::{ActorTable, Cause, Ends, Roster, WaveLabel};
use tieflow_saom::limits;

pub(super) use self::direction::{is_one_way, lone_symmetric_wave};
pub(super) use self::plausible::{is_isolate, leaves_response_open};
pub(super) use self::response::unmark;
use super::attributes::Tables;
use super::event_waves::EventWaves;
use super::model_file::ModelFile;
use super::schema::{Name, NetworkTable};
use crate::error::{Error, ModelFileError};

pub(super) type Read<T> = Result<T, tieflow_io::Error>;

pub(super) struct Loader<'a> {
    pub file: &'a ModelFile,
    pub folder: &'a Path,
    /// Its place among the groups.
    pub group: usize,
    /// The most waves that a long table has had so far.
    waves: RefCell<Vec<WaveLabel>>,
    /// Whether a file of pairs has shown all the actors.
    has_all_actors: Cell<bool>,
}

/// The nodes of each two-mode network.
pub(super) type SecondModes<'a> = Vec<(&'a Name, Roster)>;

impl<'a> Loader<'a> {
    pub fn new(file: &'a ModelFile, folder: &'a Path, group: usize) -> Self {
        Self { file, folder, group, waves: RefCell::default(), has_all_actors: Cell::new(false) }
    }

    pub fn panel(&self) -> Result<Panel, Error> {
        let schema = &self.file.schema;
        let actors = schema
            .actors
            .as_ref()
            .map(|file| self.open(file, ActorTable::read_with_ids))
            .transpose()?;
        actors.as_ref().map_or(Ok(()), ActorTable::check_id_column)?;
        let events = schema.network.iter().map(|(name, table)| EventWaves::read(self, name, table));
        let events: Vec<_> = events.collect::<Result<_, _>>()?;
        let roster = match (&actors, events.iter().flatten().next()) {
            (Some(table), _) => table.roster()?,
            (None, Some(events)) => events.roster()?,
            (None, None) => self.roster()?,
        };
        let modes = self.second_modes()?;
        let tables =
            Tables { loader: self, actors: actors.as_ref(), roster: &roster, modes: &modes };
        let kept = tables.subset()?;
        if kept.len() > limits::ACTORS {
            return Err(self.file.trace(tieflow_saom::DataError::ActorCount(kept.len())));
        }

        let mut panel = Panel::new(roster.actors.clone());
        for ((name, table), events) in schema.network.iter().zip(events) {
            let nodes = self.nodes(&modes, Some(name).filter(|_| table.two_mode))?;
            let ends = Ends { actors: &roster, nodes };
            let waves = match events {
                Some(events) => {
                    panel.notes.extend_from_slice(&events.notes);
                    events.waves(&roster)?
                }
                None => tables.waves(name, table, ends)?,
            };
            let nodes = nodes.map(|nodes| nodes.actors.clone());
            panel.networks.push(Network { name: name.as_ref().clone(), waves, nodes });
        }
        let any_undirected = schema.network.values().any(|x| x.tie_rule.is_some());
        for (name, table) in &schema.dyadic {
            if let (Some(key), Some(_)) = (&table.among_nodes, &table.second_mode) {
                let hint = "its sources are the actors with `second_mode` and the nodes with \
                            `among_nodes`; drop one";
                let cause = ModelFileError::Syntax(hint.into());
                return Err(self.file.error(Some(key.span().start), cause));
            }
            let (among_nodes, has_all_actors) =
                (table.among_nodes.is_some(), self.has_all_actors.get());
            let ends = match self.nodes(&modes, table.network())? {
                Some(nodes) if among_nodes => nodes.into(),
                nodes => Ends { actors: &roster, nodes },
            };
            let periods = self.pair_files(&table.waves, ends, |file| {
                let file = file.undirected(any_undirected).with_columns(table.list_columns());
                Ok(file.matrix(ends, &table.codebook())?)
            })?;
            if among_nodes {
                self.has_all_actors.set(has_all_actors);
            }
            let second_mode = table.network().cloned().map(Name::into_inner);
            let covariate =
                DyadicCovariate { name: name.as_ref().clone(), periods, second_mode, among_nodes };
            if table.codes.is_none() {
                self.file.check_codes(
                    name,
                    &covariate.listed_values().collect(),
                    false,
                    &table.valid,
                )?;
            }
            panel.dyadic.push(covariate);
        }
        // A matrix or a graph vouches for every actor, and a list does not.
        if let Some(table) = actors.as_ref().filter(|_| {
            !schema.isolates && !self.has_all_actors.get() && !panel.networks.is_empty()
        }) {
            table.check_isolates(&roster, |actor| {
                is_isolate(&panel, actor) && kept.binary_search(&actor).is_ok()
            })?;
        }
        tables.add_to(&mut panel)?;
        self.add_changes(&mut panel, &roster, &modes)?;
        if kept.len() < roster.actors.len() {
            panel.retain(&kept);
        }
        self.check_networks(&mut panel)?;
        Ok(panel)
    }

    /// Networks whose nodes have the same ids get them in one order, and so share them.
    fn second_modes(&self) -> Result<SecondModes<'_>, Error> {
        let mut modes: SecondModes = Vec::new();
        for (name, table) in &self.file.schema.network {
            let Some(own) = self.own_nodes(table)? else { continue };
            let count = own.actors.len();
            if count > limits::NODES {
                let (variable, cause) =
                    (name.as_ref().clone(), tieflow_saom::VariableError::NodeCount(count));
                return Err(self.file.trace(tieflow_saom::DataError::Variable { variable, cause }));
            }
            let is_same = |other: &&Roster| {
                other.actors.len() == count
                    && own.actors.ids().iter().all(|id| other.actors.position(id).is_some())
            };
            let shared = modes.iter().map(|(_, nodes)| nodes).find(is_same).cloned();
            modes.push((name, shared.unwrap_or(own)));
        }
        Ok(modes)
    }

    fn own_nodes(&self, table: &NetworkTable) -> Result<Option<Roster>, Error> {
        Ok(match (table.two_mode, &table.nodes, table.waves.first()) {
            (false, Some(file), _) => {
                return Err(self
                    .file
                    .error(Some(file.span().start), ModelFileError::NodesOfOneMode));
            }
            (true, Some(file), _) => Some(self.open(file, ActorTable::read_with_ids)?.roster()?),
            (true, None, _) if let Some(columns) = &table.nominations => {
                return Err(self
                    .file
                    .error(Some(columns.span().start), ModelFileError::NominationNodes));
            }
            (true, None, Some(file)) => Some(self.pair_waves(file, true)?[0].nodes()?),
            _ => None,
        })
    }

    /// The nodes of the two-mode network that is named, if one is.
    pub fn nodes<'m>(
        &self,
        modes: &'m SecondModes,
        network: Option<&Name>,
    ) -> Result<Option<&'m Roster>, Error> {
        let Some(network) = network else { return Ok(None) };
        let found = modes.iter().find(|(name, _)| *name == network).ok_or_else(|| {
            let nearest =
                Suggestion::nearest(network.as_ref(), modes.iter().map(|(name, _)| name.get_ref()));
            let cause = ModelFileError::NotTwoMode { name: network.as_ref().clone(), nearest };
            self.file.error(Some(network.span().start), cause)
        });
        Ok(Some(&found?.1))
    }

    /// Without an actor table, the actors are those of the first file that has ids, or else the
    /// rows of the first file.
    fn roster(&self) -> Result<Roster, Error> {
        let schema = &self.file.schema;
        let (surveys, networks): (Vec<_>, Vec<_>) =
            schema.network.values().partition(|x| x.nominations.is_some());
        let surveys = surveys.iter().flat_map(|x| &x.waves);
        let networks = networks.iter().map(|x| (&x.waves, x.two_mode));
        let of_actors = schema.dyadic.values().filter(|w| w.among_nodes.is_none());
        let matrices = networks.chain(of_actors.map(|w| (&w.waves, w.second_mode.is_some())));
        let matrices =
            matrices.flat_map(|(files, two_mode)| files.iter().map(move |file| (file, two_mode)));
        let tables = schema.behavior.values().chain(schema.covariate.values());
        let tables =
            tables.filter(|table| table.second_mode.is_none()).flat_map(|table| &table.file);
        let candidates = (matrices
            .map(|(file, two_mode)| Ok(self.pair_waves(file, two_mode)?[0].roster())))
        .chain(surveys.map(|file| Ok(self.open(file, ActorTable::read_nominations)?.roster())))
        .chain(tables.map(|file| Ok::<_, Error>(self.open(file, ActorTable::read)?.roster())));

        let mut fallback = None;
        for candidate in candidates {
            match candidate? {
                Ok(roster) if roster.has_ids => return Ok(roster),
                Err(error) if !matches!(error.cause, Cause::ListWithoutActors) => {
                    return Err(error.into());
                }
                // Rows that can be counted come before a list, which shows no actors.
                Ok(counted) if !matches!(fallback, Some(Ok(_))) => fallback = Some(Ok(counted)),
                without_ids => _ = fallback.get_or_insert(without_ids),
            }
        }
        let nothing = || match schema.network.values().find_map(|x| x.nominations.as_ref()) {
            Some(own) => {
                self.file.error(Some(own.span().start), ModelFileError::NeedsActors("nominations"))
            }
            None => self.file.trace(tieflow_saom::DataError::NoDependentVariable),
        };
        Ok(fallback.ok_or_else(nothing)??)
    }
}
