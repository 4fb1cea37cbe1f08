//! Actors who did not respond: their ties are missing, and not absent.

use tieflow_graph::{TieValue, Wave};
use tieflow_io::limits::MISSING_PAIRS;

use crate::error::{Error, ModelFileError};
use crate::saom::attributes::Tables;
use crate::saom::schema::NetworkTable;

impl Tables<'_> {
    /// Makes missing the rows of those who are `absent` from each wave's file, and of those who
    /// did not respond by the model file.
    pub(super) fn mark_non_respondents(
        &self,
        network: &NetworkTable,
        waves: &mut [Wave],
        mut absent: Vec<Vec<usize>>,
    ) -> Result<(), Error> {
        let file = self.loader.file;
        absent.resize(waves.len(), Vec::new());
        let listed = network.non_respondents.as_ref().map(|ids| ids.span());
        let offset = listed.or(network.responded.as_ref().map(|c| c.span())).map(|span| span.start);
        for declared in [self.listed(network)?, self.flagged(network)?] {
            if ![0, waves.len()].contains(&declared.len()) {
                return Err(file.error(offset, ModelFileError::ResponseWaves(waves.len())));
            }
            absent.iter_mut().zip(declared).for_each(|(all, more)| all.extend(more));
        }
        for (m, (wave, mut actors)) in (1..).zip(waves.iter_mut().zip(absent)) {
            actors.sort_unstable();
            actors.dedup();
            if actors.len() * wave.ties().alter_count() > MISSING_PAIRS {
                let cause = ModelFileError::ManyNonRespondents { wave: m, count: actors.len() };
                return Err(file.error(offset, cause));
            }
            if let Err(actor) = mark(wave, &actors, network.tie_rule.is_some()) {
                let id = self.roster.actors.ids()[actor].clone();
                return Err(file.error(offset, ModelFileError::Responded { id, wave: m }));
            }
        }
        Ok(())
    }

    fn listed(&self, network: &NetworkTable) -> Result<Vec<Vec<usize>>, Error> {
        let Some(waves) = &network.non_respondents else { return Ok(Vec::new()) };
        if self.loader.group_count() > 1 && waves.as_ref().iter().any(|ids| !ids.is_empty()) {
            return self.refuse(waves, ModelFileError::NonRespondentsOfGroups);
        }
        let file = self.loader.file;
        let actor = |id: &tieflow_io::Code| {
            let unknown =
                |error: tieflow_io::Error| ModelFileError::Syntax(error.cause.to_string());
            let found = self.roster.actor(&file.path, &id.to_string());
            found.or_else(|error| self.refuse(waves, unknown(error)))
        };
        waves.as_ref().iter().map(|ids| ids.iter().map(actor).collect()).collect()
    }

    fn flagged(&self, network: &NetworkTable) -> Result<Vec<Vec<usize>>, Error> {
        let Some(columns) = &network.responded else { return Ok(Vec::new()) };
        let Some(table) = self.actors else {
            return self.refuse(columns, ModelFileError::NeedsActors("responded"));
        };
        self.loader.check_waves(table.wave_labels(), columns.span().start)?;
        let absent = table.non_respondents(columns.as_ref(), self.roster);
        absent.map_err(|error| self.locate(error, Some(columns)))
    }
}

/// Fails with an actor who has named somebody. An undirected tie is known from its other end.
fn mark(wave: &mut Wave, actors: &[usize], undirected: bool) -> Result<(), usize> {
    for &i in actors {
        for j in 0..wave.ties().alter_count() {
            match wave.get(i, j) {
                TieValue::Observed(true) if !undirected => return Err(i),
                TieValue::Observed(false) => wave.set(i, j, TieValue::Missing),
                _ => {}
            }
        }
    }
    for j in (0..wave.ties().actor_count()).filter(|_| undirected) {
        for &i in actors {
            if wave.missing().has_tie(i, j) && wave.get(j, i) == TieValue::Observed(false) {
                wave.set(j, i, TieValue::Missing);
            }
        }
    }
    Ok(())
}
