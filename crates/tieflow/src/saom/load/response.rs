//! Actors who did not respond: their ties are missing, and not absent.

use tieflow_graph::{PairSet, TieValue, Wave};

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
    let has_named = |&&i: &&usize| {
        wave.ties().outgoing(i).iter().any(|j| wave.get(i, j) == TieValue::Observed(true))
    };
    if let Some(&actor) = actors.iter().filter(|_| !undirected).find(has_named) {
        return Err(actor);
    } else if actors.is_empty() {
        return Ok(());
    }
    let ties = wave.ties();
    let known = PairSet::from(ties.with_ties(ties.ties().chain(wave.structural().ties())));
    let mut unknown = PairSet::of_nodes(ties, actors, &[]).without(&known);
    if undirected && !ties.is_two_mode() {
        unknown = unknown.union(&unknown.reversed().without(&known));
    }
    wave.set_missing(wave.missing().union(&unknown));
    Ok(())
}

/// The reverse: those who did not respond, and a wave that gives this one once they are marked.
pub(in crate::saom) fn unmark(wave: &Wave, undirected: bool) -> (Vec<usize>, Wave) {
    let is_open = |i: usize| {
        let ties = wave.ties().outgoing(i).iter().filter(|&j| !wave.structural().has_tie(i, j));
        let known = wave.structural().outgoing(i).len() + if undirected { ties.count() } else { 0 };
        (wave.missing().count_from([i; 2]) + known) * wave.ties().actor_count()
            == wave.ties().pair_count()
    };
    let actors: Vec<_> = (0..wave.ties().actor_count()).filter(|&i| is_open(i)).collect();
    let (mut rest, targets) = (wave.clone(), if undirected { &actors[..] } else { &[] });
    rest.set_missing(wave.missing().without(&PairSet::of_nodes(wave.ties(), &actors, targets)));
    (actors, rest)
}
